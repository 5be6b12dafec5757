//! Running the program on a scenario, as a designer does.

use std::collections::BTreeMap;
use std::process::Command;

/// A folder with one scenario, `fightlab.toml`, in which the program runs.
pub struct Project(pub tempfile::TempDir);

impl Project {
    /// Writes the scenario to a folder of its own.
    pub fn new(scenario: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("fightlab.toml"), scenario).unwrap();
        Self(folder)
    }

    /// The exit code, standard output and standard error.
    pub fn run(&self, arguments: &str) -> (Option<i32>, String, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fightlab"));
        let output = command.current_dir(&self.0).args(arguments.split(' ')).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code(), text(output.stdout), text(output.stderr))
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        let (code, stdout, stderr) = self.run(arguments);
        assert_eq!(code, Some(0), "{arguments}: {stderr}");
        stdout
    }

    /// The same, asked for as CSV.
    #[track_caller]
    pub fn rows(&self, arguments: &str) -> Vec<Row> {
        let text = self.ok(&format!("{arguments} --format csv"));
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }
}

/// A CSV row's cells by their columns' names.
pub type Row = BTreeMap<String, String>;
