//! Files that another program holds open, and disks that cannot sync. Linux has neither, so share.c plays the part.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Command, Stdio};

use nix::libc::{EINVAL, EIO, ENOTSUP};

use crate::harness::*;

const TARGET: &str = "[[targets]]\nwin_rate.min = 0";

fn after_a_run(scenario: &str) -> Project {
    let project = Project::with(scenario);
    project.write("share.c", include_str!("share.c"));
    let built = finish(project.program("cc").args(["-shared", "-fPIC", "share.c", "-oshare.so"]));
    assert_eq!(built.code, Some(0), "{}", built.stderr);
    project.ok("run --fights 9 --out out");
    project
}

fn on_a_share(project: &Project, arguments: &str) -> Command {
    let mut command = project.command(arguments);
    command.env("LD_PRELOAD", project.path("share.so"));
    command
}

#[test]
fn a_file_that_is_open_is_refused_before_any_fight() {
    let project = after_a_run(ROSTER);
    project.ok("weights --fights 9 --html page.html");
    project.write("out/ttk.csv.open", "");
    project.write("page.html.open", "");
    let before = project.snapshot(".");
    for (command, file) in [
        ("run --out out", "out/ttk.csv"),
        ("run --out out --no-distributions", "out/ttk.csv"),
        ("weights --html page.html", "page.html"),
    ] {
        let run = finish(&mut on_a_share(&project, &format!("{command} --fights 1e12")));
        assert_eq!(run.code, Some(2));
        let problem = format!("{file} is open in another program");
        assert!(run.stderr.contains(&problem) && run.stderr.contains("Close it"), "{}", run.stderr);
    }
    assert!(project.snapshot(".") == before);
}

#[test]
fn an_open_file_that_the_run_leaves_alone_is_no_obstacle() {
    let project = after_a_run(ROSTER);
    project.write("out/results.xlsx", "saved from Excel");
    project.write("out/results.xlsx.open", "");
    assert_eq!(finish(&mut on_a_share(&project, "run --out out")).code, Some(0));
}

#[test]
fn results_wait_for_a_file_that_was_opened_during_the_run() {
    let project = after_a_run(&crowd(20));
    // The summary is more than a pipe holds, so the run cannot end before it is read.
    let mut command = on_a_share(&project, "run --fights 7 --out out --format json --quiet");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdout = child.stdout.take().unwrap();
    stdout.read_exact(&mut [0]).unwrap();
    project.write("out/summary.csv.open", "");
    std::thread::spawn(move || std::io::copy(&mut stdout, &mut std::io::sink()));
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line == "warning: out/summary.csv is open in another program"));
    fs::remove_file(project.path("out/summary.csv.open")).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(0));
    assert_eq!(project.rows("out/summary.csv")[0]["fights"], "7");
}

#[test]
fn a_rename_is_tried_again_briefly_and_then_undone() {
    let project = after_a_run(ROSTER);
    let run = |fights: u32, failures: usize| {
        project.write("out/run.json.scanned", &"x".repeat(failures));
        let run = finish(&mut on_a_share(&project, &format!("run --fights {fights} --out out")));
        (run.code, project.rows("out/summary.csv")[0]["fights"].clone())
    };
    assert_eq!(run(7, 3), (Some(0), "7".into()));
    assert_eq!(run(5, 1000), (Some(2), "7".into()));
}

#[test]
fn a_sync_that_is_not_supported_is_no_error_but_one_that_fails_is() {
    let project = after_a_run(&format!("{ROSTER}{TARGET}"));
    for command in ["run --xlsx", "run --shard 1/2", "check --accept", "check --json report.json"] {
        for (error, code) in [(ENOTSUP, 0), (EINVAL, 0), (EIO, 2)] {
            let run = finish(on_a_share(&project, command).env("SYNC_ERROR", error.to_string()));
            assert_eq!(run.code, Some(code), "{command}, error {error}: {}", run.stderr);
        }
    }
}
