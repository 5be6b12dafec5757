//! Whole commands against those of an earlier build, which `FIGHTLAB_EARLIER` names.

use std::cell::RefCell;
use std::env;
use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;

use crate::command::Run;
use crate::race::{Contender, LAPS, race_for};
use crate::support::FIGHTLAB;

/// These are the release's own copies, which both builds can read.
const FOLDER: &str = "tests/compat/af5c74b/scenarios";

const SCENARIOS: [(&str, &str); 8] = [
    ("grinweld/reference.toml", "--fights 4e6"),
    ("grinweld/launch.toml", ""),
    ("stoneshard/builds.toml", ""),
    ("helbreath/builds.toml", ""),
    ("custom/reference.toml", "--fights 2e6"),
    ("custom/d20.toml", ""),
    ("custom/arpg.toml", ""),
    ("custom/tactics.toml", ""),
];

/// These are the commands of a designer whose first draft misses its targets. They take seconds, so the laps are few.
const IDLE_COMMANDS: [&str; 3] = ["check --no-baseline", "tune", "weights --mean --hero cleric_*"];
const IDLE_LAPS: usize = 3;

/// `FIGHTLAB_SCENARIOS` may list other scenarios in place of these, as `PATH` lists folders.
pub fn runs() {
    let Some(earlier) = earlier_program() else { return };
    let scenarios = match env::var_os("FIGHTLAB_SCENARIOS") {
        Some(paths) => Vec::from_iter(env::split_paths(&paths).map(|path| (path, ""))),
        None => SCENARIOS.map(|(name, flags)| (PathBuf::from(FOLDER).join(name), flags)).into(),
    };
    print_header("one thread");
    for (path, flags) in scenarios {
        let (path, flags) = (path.to_str().unwrap(), format!("--threads 1 {flags}"));
        let name = path.trim_start_matches(FOLDER).trim_start_matches('/');
        print_race(name, LAPS, &earlier, |program| {
            let run = RefCell::new(Run::with(program, path, &flags));
            Box::new(move || {
                run.borrow_mut().seconds();
                1
            })
        });
    }
}

/// `FIGHTLAB_IDLE` names the scenario, which needs targets, a `[tune]` table and heroes named `cleric_*`.
pub fn idle() {
    let Some(earlier) = earlier_program() else { return };
    let Some(scenario) = &env::var_os("FIGHTLAB_IDLE") else {
        return println!("  not timed: set FIGHTLAB_IDLE to the scenario's file");
    };
    print_header("two threads");
    for words in IDLE_COMMANDS {
        print_race(words, IDLE_LAPS, &earlier, |program| {
            let program = program.to_owned();
            Box::new(move || {
                let mut command = Command::new(&program);
                command.args(words.split(' ')).arg(scenario).args(["--quiet", "--threads", "2"]);
                let output = command.output().unwrap();
                // A missed target has the exit code 1, and is no error here.
                let error = String::from_utf8_lossy(&output.stderr);
                assert!(matches!(output.status.code(), Some(0 | 1)), "{error}");
                1
            })
        });
    }
}

fn earlier_program() -> Option<OsString> {
    let program = env::var_os("FIGHTLAB_EARLIER");
    if program.is_none() {
        println!("  not timed: set FIGHTLAB_EARLIER to the program of an earlier build");
    }
    program
}

fn print_header(threads: &str) {
    println!("  {threads:<32}{:>12}{:>12}   times as fast", "earlier, s", "now, s");
}

fn print_race<'a>(
    name: &str,
    laps: usize,
    earlier: &OsStr,
    contender: impl Fn(&OsStr) -> Contender<'a>,
) {
    let laps = race_for(laps, &[contender(earlier), contender(FIGHTLAB.as_ref())]);
    let [before, now] = [0, 1].map(|at| 1.0 / laps[at].median());
    println!("  {name:<32}{before:>12.3}{now:>12.3}   {}", laps[1].over(&laps[0]).summary(2));
}
