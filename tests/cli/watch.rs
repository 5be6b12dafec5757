//! `run --watch` and `--open`.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::harness::*;

struct Watcher {
    child: Child,
    messages: Receiver<String>,
}

impl Watcher {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, messages }
    }

    /// Waits until it has said this, and then that it is watching again.
    #[track_caller]
    fn says(&self, words: &str) {
        let mut said = String::new();
        while !said.split_once(words).is_some_and(|(_, after)| after.contains("Watching")) {
            match self.messages.recv_timeout(Duration::from_secs(60)) {
                Ok(line) => said += &line,
                Err(_) => panic!("no `{words}` in {said}"),
            }
        }
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A command whose browser adds the path that it is given to opened.txt.
fn with_browser(project: &Project, arguments: &str) -> Command {
    project.write("my browser", "#!/bin/sh\necho \"$1\" >> opened.txt\n");
    fs::set_permissions(project.path("my browser"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = project.command(arguments);
    command.env("BROWSER", project.path("my browser"));
    command
}

#[test]
fn each_save_runs_again_and_a_broken_one_loses_nothing() {
    let project = Project::with("extends = 'base.toml'");
    project.write("base.toml", ROSTER);
    let mut watcher = Watcher::start(&mut with_browser(&project, "run --watch --open --out out"));
    watcher.says("8,000 fights");

    // As editors do that write another file and rename it.
    project.write("draft", &ROSTER.replace("fights = 2000", "fights = 100"));
    fs::rename(project.path("draft"), project.path("base.toml")).unwrap();
    watcher.says("400 fights");
    let before = project.snapshot("out");

    project.write("base.toml", "rules = ");
    watcher.says("base.toml:1");
    project.write("fightlab.toml", "extends = 'not yet.toml'");
    watcher.says("no such file");
    assert!(project.snapshot("out") == before);

    project.write("not yet.toml", &ROSTER.replace("fights = 2000", "fights = 50"));
    watcher.says("200 fights");
    assert!(project.read("out/report.html").contains("200 fights"));
    let report = project.path("out/report.html").canonicalize().unwrap();
    assert_eq!(project.read("opened.txt"), format!("{}\n", report.display()));

    Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", watcher.child.id())])
        .status()
        .unwrap();
    assert_eq!(watcher.child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_save_drops_the_run_that_it_has_outdated() {
    let project = Project::with(&ROSTER.replace("fights = 2000", "fights = 1e12"));
    let watcher = Watcher::start(&mut project.command("run --watch --threads 1 --out out"));
    // The folder is made once the scenario has been read.
    while !project.path("out").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    project.write("fightlab.toml", &ROSTER.replace("fights = 2000", "fights = 100"));
    watcher.says("outdated this run");
    assert_eq!(column(&project.rows("out/summary.csv"), "fights"), ["100"; 4]);
}

#[test]
fn there_must_be_a_file_to_watch() {
    Project::empty().refuses("run --watch", "cannot watch fightlab.toml");
}

#[test]
fn a_missing_browser_is_only_a_warning() {
    let project = Project::with(ROSTER);
    let run = finish(project.command("run --open --out out").env("BROWSER", project.path("none")));
    assert_eq!(run.code, Some(0));
    assert!(run.stderr.contains("warning: cannot open out/report.html"), "{}", run.stderr);
}
