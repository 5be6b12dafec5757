//! The commands in the manual, the starters and the scenarios mean the same in bash, zsh, PowerShell and cmd.
//!
//! A block marked `sh` or `console` is for all four. One marked `bash` must follow a paragraph that says it is for Linux.

#[path = "support/files.rs"]
mod files;

use std::fs;
use std::path::Path;

use files::files_under;

const PROGRAMS: [&str; 3] = ["fightlab", "cargo", "git"];

/// Splits a command at the spaces that are not within double quotes.
fn words(command: &str) -> Vec<&str> {
    let mut is_quoted = false;
    let is_gap = |character: char| {
        is_quoted ^= character == '"';
        character == ' ' && !is_quoted
    };
    command.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn is_portable_word(word: &str) -> bool {
    let is_flag = word.starts_with("--");
    let value = word.split_once('=').filter(|_| is_flag).map_or(word, |(_, value)| value);
    // After a space, a value with a dash in front would pass for a flag.
    if !is_flag && word.trim_start_matches('"').starts_with('-') && word.len() > "-q".len() {
        return false;
    }
    match value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // Some shell expands each of these even within quotes, and cmd does what stands between two percent signs.
        Some(quoted) => {
            !quoted.replace("!=", "").contains(['"', '$', '`', '\\', '!'])
                && quoted.matches('%').count() < 2
        }
        None => value.chars().all(|letter| letter.is_alphanumeric() || "_./:=+-".contains(letter)),
    }
}

/// It may also be a part of a command, from a flag on.
fn is_portable(command: &str) -> bool {
    let words = words(command);
    (PROGRAMS.contains(&words[0]) || words[0].starts_with("--"))
        && words.into_iter().all(is_portable_word)
}

/// Finds the commands and flags between backticks, but for patterns such as `--seed N` and `--format csv\|json`.
fn inline_commands(prose: &str) -> impl Iterator<Item = &str> {
    let is_command = |code: &&str| {
        code.starts_with("--")
            || PROGRAMS.iter().any(|program| code.contains(&format!("{program} ")))
    };
    let is_placeholder = |word: &str| {
        word.contains("\\|") || word.trim_start_matches('[').starts_with(char::is_uppercase)
    };
    let is_pattern = move |code: &str| words(code).into_iter().skip(1).any(is_placeholder);
    prose.split('`').skip(1).step_by(2).filter(is_command).filter(move |code| !is_pattern(code))
}

/// Gives each command of a page or a commented file, and whether it will work where the text says that it does.
fn commands(text: &str) -> Vec<(&str, bool)> {
    let mut found = Vec::new();
    let parts: Vec<&str> = text.split("```").collect();
    for pair in parts.chunks(2) {
        found.extend(inline_commands(pair[0]).map(|command| (command, is_portable(command))));
        let Some((fence, block)) = pair.get(1).and_then(|block| block.split_once('\n')) else {
            continue;
        };
        let is_for_linux = pair[0].trim_end().rsplit("\n\n").next().unwrap().contains("Linux");
        for line in block.lines().map(str::trim).filter(|line| !line.is_empty()) {
            match (fence.split(' ').next().unwrap(), line.strip_prefix("$ ")) {
                ("sh", _) => found.push((line, is_portable(line))),
                ("console", Some(command)) => found.push((command, is_portable(command))),
                // A comment that is pasted into zsh becomes arguments.
                ("bash", _) => found.push((line, is_for_linux && !line.contains('#'))),
                _ => {}
            }
        }
    }
    found
}

#[test]
fn every_documented_command_works_in_every_shell() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut files = vec![root.join("README.md")];
    for folder in ["docs", "scenarios", "src"] {
        files.extend(files_under(&root.join(folder), &["md", "toml", "rules"]));
    }
    let (mut checked, mut broken) = (0, Vec::new());
    for file in files {
        for (command, works) in commands(&fs::read_to_string(&file).unwrap()) {
            checked += 1;
            if !works {
                broken.push(format!("{}: {command}", file.display()));
            }
        }
    }
    assert!(checked > 100, "only {checked} commands were found");
    assert!(broken.is_empty(), "some shell would misread:\n{}", broken.join("\n"));
}

#[test]
fn what_some_shell_would_misread_is_noticed() {
    for command in [
        "fightlab run --set 'heroes.a.str+=1'",
        "fightlab run --foe ogre*",
        "fightlab run --foe -imp",
        "fightlab run --foe \"-big imp\"",
        "fightlab run --label \"$5\"",
        "fightlab run # plays",
        "fightlab init && fightlab run",
        "fightlab schema > a.json",
        "SEED=1 cargo test",
    ] {
        for text in [format!("```sh\n{command}\n```"), format!("Type `{command}`.")] {
            assert_eq!(commands(&text), [(command, false)]);
        }
    }
    assert_eq!(commands("On Linux:\n\nOr:\n\n```bash\n./run\n```"), [("./run", false)]);
    assert!(is_portable("fightlab run -q --foe=-imp --set \"monsters.'a b'.ac*=110%\""));
}
