//! The source keeps to the layers that docs/architecture.md draws.

use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom up.
const LAYERS: [&str; 10] = [
    "engine", "metrics", "language", "games", "scenario", "stats", "commands", "report", "files",
    "cli",
];

const CONSOLE_AND_PROCESS: &[&str] = &[
    "print!",
    "println!",
    "dbg!",
    "stdin(",
    "stdout(",
    "stderr(",
    "std::env",
    "env::",
    "process::",
];
const FILES_AND_CLOCKS: &[&str] =
    &["std::fs", "fs::", "std::io", "io::", "std::net", "Instant::", "SystemTime"];

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.file_stem() {
            Some(stem) if stem == "tests" => {}
            _ if path.is_dir() => found.extend(sources(&path)),
            _ if path.extension().is_some_and(|extension| extension == "rs") => found.push(path),
            _ => {}
        }
    }
    found
}

/// The lines that a layer may not hold, in a module this far below the crate's root. Comments and
/// tests are free.
fn breaches<'a>(layer: &str, depth: usize, source: &'a str) -> Vec<&'a str> {
    let allowed = &LAYERS[..=LAYERS.iter().position(|name| *name == layer).unwrap()];
    let banned = match layer {
        "cli" => Vec::new(),
        "output" | "scenario" => CONSOLE_AND_PROCESS.to_vec(),
        _ => [CONSOLE_AND_PROCESS, FILES_AND_CLOCKS].concat(),
    };
    let is_breach = |line: &&str| {
        let reaches_up = |path: &str| !allowed.iter().any(|layer| path.starts_with(layer));
        let stands_alone = |(at, word): (usize, &str)| {
            word.ends_with('!') || !line[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
        };
        line.split("crate::").skip(1).any(reaches_up)
            || line.contains(&"super::".repeat(depth))
            || banned.iter().any(|word| line.match_indices(word).any(stands_alone))
    };
    let code = source.lines().take_while(|line| *line != "mod tests {");
    code.filter(|line| !line.trim_start().starts_with("//")).filter(is_breach).collect()
}

#[test]
fn each_folder_keeps_to_its_layer() {
    let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for path in sources(&src).into_iter().filter(|path| path.parent() != Some(&src)) {
        let parts: Vec<_> = path.strip_prefix(&src).unwrap().iter().collect();
        let layer = parts[0].to_str().unwrap();
        assert!(LAYERS.contains(&layer), "src/{layer} is no layer");
        let depth = parts.len() - usize::from(path.ends_with("mod.rs"));
        let source = fs::read_to_string(&path).unwrap();
        assert_eq!(breaches(layer, depth, &source), [""; 0], "in {path:?}");
    }
}

#[test]
fn a_breach_is_seen() {
    for (layer, line) in [
        ("rules", "use crate::scenario::Scenario;"),
        ("engine", "use crate::{cli, engine};"),
        ("scenario", "use super::super::output::grouped;"),
        ("output", "eprintln!(\"oops\");"),
        ("scenario", "let home = std::env::var(\"HOME\");"),
        ("analysis", "let text = fs::read(path);"),
    ] {
        assert_eq!(breaches(layer, 2, line), [line]);
    }
    assert_eq!(breaches("analysis", 2, "use crate::scenario::Scenario;\nRatio::new()"), [""; 0]);
}
