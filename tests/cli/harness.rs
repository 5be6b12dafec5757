use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const FIGHTLAB: &str = env!("CARGO_BIN_EXE_fightlab");

/// Two heroes against two monsters. The cleric has heals and every gem that acts at the end of a round.
pub const ROSTER: &str = r#"
rules = "grinweld"
fights = 2000

[heroes.knight]
vit = 1200
str = 160
dex = 110
wc = 21
ac = 18
weapon_mastery = 40
armour_mastery = 20
doublehit = 35
slots = ["weapon", "weapon"]
tags = { build = "melee" }

[heroes.cleric]
extends = "knight"
vit = 700
ntl = 90
wis = 120
sc = 20
slots = [{ kind = "spell", class = 24, mastery = 40 }, "heal", "drain"]
gems = { bonus_damage = 9, lifesteal = 0.1, steal = 2 }
tags = { build = "healer" }

[monsters.ogre]
health = 2400
speed = 3200
power = 420
dex = 100
wis = 100
ac = 20
wc = 22
xp = 50
drops = { club = 0.25 }
tags = { tier = 3 }

[monsters.imp]
extends = "ogre"
health = 1500
power = 300
tags = { tier = -1 }
"#;

pub type Row = BTreeMap<String, String>;

/// A working directory with a fightlab.toml.
pub struct Project(TempDir);

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(scenario: &str) -> Self {
        let project = Self::empty();
        project.write("fightlab.toml", scenario);
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn rows(&self, path: &str) -> Vec<Row> {
        rows(&self.read(path))
    }

    /// Everything under a folder, hidden or not, by its path from there; folders have no text.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Option<String>> {
        let root = self.path(folder);
        let (mut found, mut folders) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(folder) = folders.pop() {
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                found.insert(
                    path.strip_prefix(&root).unwrap().into(),
                    fs::read_to_string(&path).ok(),
                );
                folders.extend(Some(path).filter(|path| path.is_dir()));
            }
        }
        found
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.snapshot(folder).keys().map(|path| Path::to_string_lossy(path).into()).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
        command
    }

    /// `fightlab` with these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(FIGHTLAB);
        command.args(arguments.split_whitespace());
        command
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Finished {
        let finished = finish(&mut self.command(arguments));
        assert_eq!(finished.code, Some(0), "{arguments}: {}", finished.stderr);
        finished
    }

    /// Gives the rows that a command prints as CSV.
    #[track_caller]
    pub fn table(&self, arguments: &str) -> Vec<Row> {
        rows(&self.ok(&format!("{arguments} --format csv")).stdout)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        let finished = finish(&mut self.command(arguments));
        assert_eq!(
            (finished.code, finished.stdout.as_str()),
            (Some(2), ""),
            "{arguments}: {}",
            finished.stderr
        );
        assert!(
            finished.stderr.contains(reason),
            "{arguments}: no `{reason}` in {}",
            finished.stderr
        );
    }
}

pub fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Finished { code: output.status.code(), stdout, stderr }
}

pub fn rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

pub fn total<'a>(rows: impl IntoIterator<Item = &'a Row>, column: &str) -> f64 {
    rows.into_iter().map(|row| number(row, column)).sum()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// Asserts that a scenario is refused with these words and a remedy, at the place that `§` marks.
#[track_caller]
pub fn assert_refused_at(marked: &str, words: &str) {
    let (before, _) = marked.split_once('§').unwrap();
    let line = before.rsplit('\n').next().unwrap();
    let place =
        format!("fightlab.toml:{}:{}", before.split('\n').count(), line.chars().count() + 1);
    let Finished { code, stderr, .. } =
        finish(&mut Project::with(&marked.replace('§', "")).command("run"));
    assert_eq!(code, Some(2), "{words}: {stderr}");
    assert!(stderr.contains(words) && stderr.contains(&place), "{words}, at {place}: {stderr}");
    assert!(stderr.contains("help:") || stderr.contains("expected"), "{stderr}");
}

/// This many heroes, each a little stronger than the last, against as many monsters.
pub fn crowd(size: usize) -> String {
    let pair = |index: usize| {
        let (vit, power) = (50 + index * 20, 20 + index * 5);
        format!(
            "heroes.h{index} = {{ vit = {vit}, str = 60 }}\nmonsters.m{index} = {{ health = 90, power = {power}, dex = 10 }}\n"
        )
    };
    format!("rules = 'grinweld'\nfights = 50\n{}", (0..size).map(pair).collect::<String>())
}

#[track_caller]
pub fn assert_fits_the_terminal(text: &str) {
    for line in text.lines() {
        assert!(unicode_width::UnicodeWidthStr::width(line) <= 80, "too wide: {line}");
        assert!(!line.contains(char::is_control), "unprintable: {line:?}");
    }
}
