//! The source keeps to the layers that docs/architecture.md draws.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Each folder may use only those before it.
const LAYERS: [&str; 11] = [
    "engine", "metrics", "language", "games", "scenario", "stats", "commands", "report", "files",
    "studio", "cli",
];

/// No files import each other in these layers, directly or through others.
const WITHOUT_CYCLES: [&str; 5] = ["scenario", "stats", "commands", "report", "files"];

const TERMINAL: &[&str] = &[
    "print!",
    "println!",
    "eprint!",
    "eprintln!",
    "dbg!",
    "stdin(",
    "stdout(",
    "stderr(",
    "env::",
    "process::",
    "clap::",
];
const WRITING: &[&str] =
    &["fs::write", "fs::create", "fs::remove", "fs::rename", "File::create", "tempfile::"];
const READING: &[&str] = &[
    "std::fs",
    "fs::",
    "File::",
    "std::net",
    ".exists(",
    ".is_file(",
    ".is_dir(",
    ".read_dir(",
    ".metadata(",
    ".symlink_metadata(",
    ".canonicalize(",
];
const FIGHTING: &[&str] = &["Runner", "Simulation", ".simulation(", ".compile(", "Context"];
const FLAGS: &[&str] = &["\"--", " --", "`--"];

fn banned_in(layer: &str) -> Vec<&'static str> {
    match layer {
        "cli" => Vec::new(),
        "studio" => [TERMINAL, WRITING].concat(),
        "files" => TERMINAL.to_vec(),
        "report" => [TERMINAL, WRITING, READING, FIGHTING].concat(),
        "commands" => [TERMINAL, WRITING, FLAGS].concat(),
        // A scenario gets its games through a registry.
        "scenario" => [TERMINAL, WRITING, FLAGS, &["crate::games", "crate::language"]].concat(),
        _ => [TERMINAL, WRITING, READING, FLAGS, &["std::io", "Instant::", "SystemTime"]].concat(),
    }
}

/// The code of each module by its path, such as `scenario::model`, without comments or tests.
struct Crate(BTreeMap<String, String>);

impl Crate {
    fn read() -> Self {
        let mut modules = Self(BTreeMap::new());
        for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src")).unwrap() {
            let path = entry.unwrap().path();
            if path.is_dir() {
                modules.add_folder(&path, path.file_name().unwrap().to_str().unwrap());
            }
        }
        modules
    }

    fn add_folder(&mut self, folder: &Path, module: &str) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = match path.file_stem().unwrap().to_str().unwrap() {
                "tests" => continue,
                "mod" => module.into(),
                stem => format!("{module}::{stem}"),
            };
            if path.is_dir() {
                self.add_folder(&path, &name);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let source = fs::read_to_string(&path).unwrap();
                let code = source.lines().take_while(|line| *line != "mod tests {");
                let code = code.filter(|line| !line.trim_start().starts_with("//"));
                self.0.insert(name, code.collect::<Vec<_>>().join("\n"));
            }
        }
    }

    /// Every path that the module's `use` items name, from the crate's root.
    fn uses(&self, module: &str) -> Vec<String> {
        let code = format!("\n{}", self.0[module]);
        let starts = code.match_indices("use ").filter(|&(at, _)| {
            let before = code[..at].rsplit('\n').next().unwrap().trim();
            before.is_empty() || before.starts_with("pub")
        });
        let trees = starts.map(|(at, _)| code[at + 4..].split(';').next().unwrap());
        trees.flat_map(flatten).filter_map(|path| self.absolute(module, &path)).collect()
    }

    fn absolute(&self, module: &str, path: &str) -> Option<String> {
        match path.split_once("::")? {
            ("crate", rest) => Some(rest.into()),
            ("super", rest) => match module.rsplit_once("::") {
                Some((parent, _)) if rest.starts_with("super::") => self.absolute(parent, rest),
                Some((parent, _)) => Some(format!("{parent}::{rest}")),
                None => Some(rest.into()),
            },
            (child, _) => {
                let is_child = self.0.contains_key(&format!("{module}::{child}"));
                is_child.then(|| format!("{module}::{path}"))
            }
        }
    }

    /// The module that defines an item, past any that only import it.
    fn home(&self, item: &str) -> String {
        let item = item.split(" as ").next().unwrap();
        let Some((module, name)) = item.rsplit_once("::").filter(|_| !self.0.contains_key(item))
        else {
            return item.into();
        };
        if !self.0.contains_key(module) {
            return self.home(module);
        }
        let is_that_name = |path: &String| path.rsplit([':', ' ']).next() == Some(name);
        let import = self.uses(module).into_iter().find(is_that_name);
        import.map_or_else(|| module.into(), |path| self.home(&path))
    }

    /// The other modules whose items a module's own code uses. A re-export is no use.
    fn dependencies(&self, module: &str) -> BTreeSet<String> {
        let words =
            Vec::from_iter(self.0[module].split(|c: char| !c.is_alphanumeric() && c != '_'));
        let is_used = |path: &String| {
            let name = path.rsplit([':', ' ']).next().unwrap();
            let is_private = name == "*" || !module_reexports(&self.0[module], name);
            is_private || words.iter().filter(|word| **word == name).count() > 1
        };
        let imported = self.uses(module).into_iter().filter(is_used).map(|path| self.home(&path));
        let children = self.0.keys().filter(|other| {
            let child = other.strip_prefix(&format!("{module}::"));
            child.is_some_and(|child| calls_into(&self.0[module], child))
        });
        imported.chain(children.cloned()).filter(|other| other != module).collect()
    }

    fn breaches(&self) -> Vec<String> {
        let rank = |path: &str| LAYERS.iter().position(|&layer| layer == layer_of(path));
        let mut found = Vec::new();
        for (module, code) in &self.0 {
            let own = rank(module).unwrap_or_else(|| panic!("{module} is in no layer"));
            let written_out = code.split("crate::").skip(1).filter(|rest| !rest.starts_with('{'));
            let paths = self.uses(module).into_iter().chain(written_out.map(String::from));
            let above: BTreeSet<_> = (paths.filter(|path| rank(path).is_none_or(|it| it > own)))
                .map(|path| format!("{module} uses {}", layer_of(&path)))
                .collect();
            found.extend(above);
            // A formula is no game, so every layer above the language may use it.
            let code = &code.replace("crate::language::formula", "");
            let banned = banned_in(LAYERS[own]).into_iter().filter(|word| mentions(code, word));
            found.extend(banned.map(|word| format!("{module} has {word}")));
        }
        found
    }

    /// One cycle for each module that is the first of one in alphabetical order.
    fn cycles(&self) -> Vec<String> {
        let modules = self.0.keys().filter(|module| WITHOUT_CYCLES.contains(&layer_of(module)));
        let graph: BTreeMap<_, _> =
            modules.map(|module| (module.as_str(), self.dependencies(module))).collect();
        graph.keys().filter_map(|start| shortest_cycle(&graph, start)).collect()
    }
}

fn shortest_cycle(graph: &BTreeMap<&str, BTreeSet<String>>, start: &str) -> Option<String> {
    let (mut routes, mut seen) = (vec![vec![start]], BTreeSet::new());
    while !routes.is_empty() {
        let route = routes.remove(0);
        for next in graph.get(route[route.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(route.join(" > "));
            } else if next.as_str() > start && seen.insert(next) {
                routes.push([&route[..], &[next]].concat());
            }
        }
    }
    None
}

/// Turns `a::{b, c::{self, d}}` into `a::b`, `a::c` and `a::c::d`.
fn flatten(tree: &str) -> Vec<String> {
    let (mut paths, mut prefixes, mut word) = (Vec::new(), vec![String::new()], String::new());
    for character in tree.chars().chain([',']) {
        if !"{},".contains(character) {
            word.push(character);
            continue;
        }
        let path = format!("{}{}", prefixes[prefixes.len() - 1], word.trim());
        match character {
            '{' => prefixes.push(path),
            _ if !word.trim().is_empty() => paths.push(path.trim_end_matches("::self").into()),
            _ => {}
        }
        if character == '}' {
            prefixes.pop();
        }
        word.clear();
    }
    paths
}

fn layer_of(path: &str) -> &str {
    path.split(|character: char| !character.is_alphanumeric()).next().unwrap()
}

fn module_reexports(code: &str, name: &str) -> bool {
    let items = code.split(';').map(str::trim).filter(|item| item.starts_with("pub"));
    let mut paths = items.filter_map(|item| item.split_once(" use ")).flat_map(|it| flatten(it.1));
    paths.any(|path| path.rsplit([':', ' ']).next() == Some(name))
}

/// Whether the code names something of a child module outside its `use` items.
fn calls_into(code: &str, child: &str) -> bool {
    let is_import = |line: &&str| line.starts_with("use ") || line.contains(" use ");
    code.lines().filter(|line| !is_import(line)).any(|line| mentions(line, &format!("{child}::")))
}

fn mentions(code: &str, word: &str) -> bool {
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    code.match_indices(word).any(|(at, _)| {
        let is_flag = word.ends_with("--");
        let goes_on = code[at + word.len()..].starts_with(char::is_alphabetic);
        (goes_on || !is_flag)
            && !(word.starts_with(is_in_a_name) && code[..at].ends_with(is_in_a_name))
    })
}

#[test]
fn each_folder_keeps_to_its_layer() {
    let breaches = Crate::read().breaches();
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn no_files_import_each_other() {
    let cycles = Crate::read().cycles();
    assert!(cycles.is_empty(), "{cycles:#?}");
}

fn made_of(modules: &[(&str, &str)]) -> Crate {
    Crate(modules.iter().map(|&(name, code)| (name.into(), code.into())).collect())
}

#[test]
fn a_breach_is_seen() {
    for (module, code) in [
        ("games::a", "use crate::scenario::Scenario;"),
        ("engine::a", "use crate::{cli, engine};"),
        ("scenario::a", "use super::super::report::text;"),
        ("scenario::a", "let games = crate::games::built_in();"),
        ("scenario::a", "use crate::language::RulesGame;"),
        ("scenario::a", "let help = \"leave out --hero\";"),
        ("stats::a", "let text = fs::read(path);"),
        ("commands::a", "use clap::Args;"),
        ("commands::a", "fs::write(path, text)"),
        ("report::a", "if path.exists() {}"),
        ("report::a", "let compiled = scenario.compile(matchup);"),
        ("files::a", "eprintln!(\"oops\");"),
        ("studio::a", "fs::write(path, text)"),
        ("studio::a", "use crate::cli::console;"),
    ] {
        assert_eq!(made_of(&[(module, code)]).breaches().len(), 1, "{code}");
    }
    let fine = made_of(&[("stats::a", "use crate::scenario::Scenario;\nRatio::new()")]);
    assert_eq!(fine.breaches(), [""; 0]);
}

#[test]
fn a_cycle_is_seen_through_a_re_export() {
    let root = ("report", "pub(crate) use a::A;\npub(crate) use b::B;");
    let a = ("report::a", "use super::B;\nstruct A(B);");
    assert_eq!(made_of(&[root, a, ("report::b", "struct B;")]).cycles(), [""; 0]);
    let b = ("report::b", "use crate::report::{A};\nstruct B(A);");
    assert_eq!(made_of(&[root, a, b]).cycles(), ["report::a > report::b"]);
    let parent = ("report", "mod a;\nstruct B;\nfn draw() { a::draw() }");
    assert_eq!(made_of(&[parent, a]).cycles(), ["report > report::a"]);
}
