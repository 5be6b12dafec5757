use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::harness::*;

fn after_a_run() -> Project {
    let project = Project::with(ROSTER);
    project.ok("run --seed 9 --out out");
    project
}

/// Starts a run and waits until it has begun to write under `out`.
fn start(project: &Project, out: &str, flags: &str) -> Child {
    let mut command = project.command(&format!("run --threads 1 --out {out} {flags}"));
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let is_staged = |entry: fs::DirEntry| entry.path().join("summary.csv").exists();
    let deadline = Instant::now() + Duration::from_secs(60);
    while !fs::read_dir(project.path(out)).into_iter().flatten().flatten().any(is_staged) {
        assert!(Instant::now() < deadline, "the run never began");
        thread::sleep(Duration::from_millis(2));
    }
    child
}

fn stop(mut child: Child, signal: Signal) -> Option<i32> {
    kill(Pid::from_raw(child.id().cast_signed()), signal).unwrap();
    child.wait().unwrap().code()
}

fn in_a_shell(project: &Project, script: &str) -> Finished {
    finish(project.program("sh").args(["-c", script, FIGHTLAB]))
}

#[test]
fn an_interrupted_run_changes_nothing() {
    let project = after_a_run();
    let before = project.snapshot(".");
    for (signal, out) in
        [(Signal::SIGINT, "out"), (Signal::SIGTERM, "out"), (Signal::SIGINT, "new/folder")]
    {
        assert_eq!(stop(start(&project, out, "--fights 1e12"), signal), Some(130));
        assert!(project.snapshot(".") == before, "{signal} {out}");
    }
}

#[test]
fn ctrl_c_works_while_nobody_reads_standard_output() {
    let project = Project::with(&crowd(20));
    let mut child = start(&project, "out", "--format json --no-distributions");
    io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    assert_eq!(stop(child, Signal::SIGINT), Some(130));
    assert_eq!(project.names_in("."), ["fightlab.toml"]);
}

#[test]
fn a_later_run_sweeps_up_after_a_killed_one_but_not_a_living_one() {
    let project = after_a_run();
    let before = project.snapshot(".");
    let child = start(&project, "out", "--fights 1e12");
    let beside_it = project.run("run --seed 9 --out out");
    stop(child, Signal::SIGKILL);
    assert!(beside_it.code == Some(0) && project.snapshot(".").len() > before.len());
    project.ok("run --seed 9 --out out");
    assert!(project.snapshot(".") == before);
}

#[test]
fn a_lock_that_someone_holds_on_the_folder_does_not_hang_the_run() {
    let project = after_a_run();
    let folder = fs::File::open(project.path("out")).unwrap();
    folder.lock().unwrap();
    project.ok("run --out out --fights 7");
    assert_eq!(project.rows("out/summary.csv")[0]["fights"], "7");
}

#[test]
fn a_write_that_fails_changes_nothing() {
    let project = after_a_run();
    let before = project.snapshot(".");
    for blocks in [0, 24] {
        let run = in_a_shell(&project, &format!("ulimit -f {blocks}; exec \"$0\" run --out out"));
        assert_eq!(run.code, Some(2), "{}", run.stderr);
        assert!(run.stderr.starts_with("error: cannot write to out/"), "{}", run.stderr);
        assert!(project.snapshot(".") == before);
    }
}

const PRINTING_COMMANDS: [&str; 8] = [
    "run --out out",
    "run --out out --format json",
    "explain",
    "replay --hero knight --foe imp --count 1e9",
    "replay --hero knight --foe imp --format csv",
    "schema",
    "completions bash",
    "--help",
];

#[cfg(target_os = "linux")]
#[test]
fn a_full_standard_output_is_an_error() {
    let project = after_a_run();
    let before = project.snapshot(".");
    for command in PRINTING_COMMANDS {
        let run = finish(
            project
                .command(command)
                .stdout(fs::File::options().write(true).open("/dev/full").unwrap()),
        );
        assert_eq!(run.code, Some(2), "{command}");
        assert!(
            run.stderr.starts_with("error: cannot write to standard output"),
            "{command}: {}",
            run.stderr
        );
    }
    assert!(project.snapshot(".") == before);
}

#[test]
fn a_closed_pipe_is_no_error_and_the_files_are_written() {
    let closed = || io::pipe().unwrap().1;
    let project = Project::with(ROSTER);
    for command in PRINTING_COMMANDS {
        let run = finish(project.command(command).stdout(closed()));
        assert!(run.code == Some(0) && !run.stderr.contains("error"), "{command}: {}", run.stderr);
    }
    assert_eq!(
        finish(project.command("run --out both").stdout(closed()).stderr(closed())).code,
        Some(0)
    );
    assert_eq!(project.rows("out/summary.csv").len(), 4);
    assert!(project.snapshot("both") == project.snapshot("out"));
    assert_eq!(finish(project.command("run missing.toml").stderr(closed())).code, Some(2));
}

#[test]
fn files_get_ordinary_permissions() {
    let project = Project::with(ROSTER);
    assert_eq!(in_a_shell(&project, "umask 002; exec \"$0\" run --out out").code, Some(0));
    for name in project.names_in("out") {
        assert_eq!(
            project.path("out").join(name).metadata().unwrap().permissions().mode() & 0o777,
            0o664
        );
    }
}

#[test]
fn a_link_is_not_written_through() {
    let project = after_a_run();
    fs::create_dir(project.path("linked")).unwrap();
    std::os::unix::fs::symlink("../out/summary.csv", project.path("linked/summary.csv")).unwrap();
    project.refuses("run --out linked", "not a file that fightlab wrote");
}
