//! What report.html adds to the time of a run.

use std::process::{Command, Stdio};
use std::time::Instant;

const TRIES: usize = 5;

pub fn cost() {
    let out = tempfile::tempdir().unwrap();
    for scenario in ["scenarios/grinweld/reference.toml", "scenarios/grinweld/launch.toml"] {
        let seconds = |flags: &[&str]| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_fightlab"));
            command.args(["run", scenario, "--quiet", "--out"]).arg(out.path()).args(flags);
            let started = Instant::now();
            assert!(command.stdout(Stdio::null()).status().unwrap().success());
            started.elapsed().as_secs_f64()
        };
        let (mut with, mut without) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..TRIES {
            without = without.min(seconds(&["--no-report"]));
            with = with.min(seconds(&[]));
        }
        println!("  {scenario}: {:.2} times the {without:.3} s without it", with / without);
    }
}
