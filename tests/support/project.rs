//! Running the program in a folder of its own, as a designer does, and reading what it gives.

#![allow(dead_code, missing_docs, reason = "each test suite and benchmark uses a part of it")]

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const FIGHTLAB: &str = env!("CARGO_BIN_EXE_fightlab");

/// A CSV row's cells by their columns' names.
pub type Row = BTreeMap<String, String>;

/// A working directory, which is removed with this value.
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

    /// The scenario becomes `fightlab.toml`.
    pub fn with(scenario: &str) -> Self {
        let project = Self::empty();
        project.write("fightlab.toml", scenario);
        project
    }

    pub fn copy_of(folder: &Path) -> Self {
        let project = Self::empty();
        for path in paths_under(folder) {
            let (from, to) = (folder.join(&path), project.0.path().join(&path));
            if from.is_dir() { fs::create_dir(to) } else { fs::copy(from, to).map(drop) }.unwrap();
        }
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, text: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), text).unwrap();
    }

    pub fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} lacks {from}");
        self.write(path, &self.read(path).replace(from, to));
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn rows(&self, path: &str) -> Vec<Row> {
        rows(&self.read(path))
    }

    /// Gives everything under a folder, hidden or not, by its path from there. A folder has no text.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Option<String>> {
        let root = self.path(folder);
        let read = |path: PathBuf| (path.clone(), fs::read_to_string(root.join(path)).ok());
        paths_under(&root).into_iter().map(read).collect()
    }

    pub fn names_in(&self, folder: &str) -> Vec<String> {
        self.snapshot(folder).keys().map(|path| Path::to_string_lossy(path).into()).collect()
    }

    /// Gives the bytes of each file in a folder that holds no other folders.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let read = |name: String| (name.clone(), fs::read(self.path(folder).join(name)).unwrap());
        self.names_in(folder).into_iter().map(read).collect()
    }

    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("COLUMNS").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Gives `fightlab` these arguments, split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(FIGHTLAB);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments))
    }

    #[track_caller]
    pub fn exits(&self, code: i32, arguments: &str) -> Finished {
        let ran = self.run(arguments);
        assert_eq!(ran.code, Some(code), "{arguments}: {}{}", ran.stdout, ran.stderr);
        ran
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Finished {
        self.exits(0, arguments)
    }

    /// Runs a command that may miss a target or leave one undecided, but must not be refused.
    #[track_caller]
    pub fn verdict(&self, arguments: &str) -> Finished {
        let ran = self.run(arguments);
        assert!(matches!(ran.code, Some(0 | 1 | 3)), "{arguments}: {}", ran.stderr);
        ran
    }

    /// Gives the rows that a command prints as CSV.
    #[track_caller]
    pub fn table(&self, arguments: &str) -> Vec<Row> {
        rows(&self.ok(&format!("{arguments} --format csv")).stdout)
    }

    /// Runs `check`, and gives the checks of the first scenario.
    #[track_caller]
    pub fn checks(&self, code: i32, flags: &str) -> Vec<Value> {
        checks(&self.exits(code, &format!("check --format json {flags}")).stdout)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, reason: &str) {
        let Finished { stdout, stderr, .. } = self.exits(2, arguments);
        assert_eq!(stdout, "", "{arguments}");
        assert!(stderr.contains(reason), "{arguments}: no `{reason}` in {stderr}");
    }
}

/// Lists every file and folder by its path from `root`. A folder comes before its contents.
fn paths_under(root: &Path) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            found.push(path.strip_prefix(root).unwrap().into());
            folders.extend(Some(path).filter(|path| path.is_dir()));
        }
    }
    found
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

/// Gives the checks of the first scenario in a JSON report.
pub fn checks(report: &str) -> Vec<Value> {
    let report: Value = serde_json::from_str(report).unwrap();
    report["scenarios"][0]["checks"].as_array().unwrap().clone()
}

#[track_caller]
pub fn number(row: &Row, column: &str) -> f64 {
    let Ok(number) = row[column].parse() else { panic!("{column} is no number in {row:?}") };
    number
}

pub fn total<'a>(rows: impl IntoIterator<Item = &'a Row>, column: &str) -> f64 {
    rows.into_iter().map(|row| number(row, column)).sum()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

/// Undoes the wrapping and the padding of a message.
pub fn one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[track_caller]
pub fn assert_has(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(text.contains(phrase), "no `{phrase}` in:\n{text}");
    }
}
