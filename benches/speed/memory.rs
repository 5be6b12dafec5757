//! The command's peak memory, which must not grow with the number of fights.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub fn peak() {
    for fights in ["1e6", "1e9"] {
        match peak_kilobytes(&format!("--fights {fights}")) {
            Some(peak) => println!("  {fights} reference fights: {:.1} MB", peak as f64 / 1e3),
            None => return println!("  measured on Linux only"),
        }
    }
}

/// `fightlab run` on the reference fight.
pub fn run(arguments: &str, out: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fightlab"));
    command.args(["run", "scenarios/grinweld/reference.toml", "--quiet", "--out"]).arg(out);
    command.args(arguments.split_whitespace()).stdout(Stdio::null());
    command
}

pub fn peak_kilobytes(arguments: &str) -> Option<u64> {
    std::fs::metadata("/proc/self/status").ok()?;
    let out = tempfile::tempdir().unwrap();
    let mut child = run(arguments, out.path()).spawn().unwrap();
    let mut peak = None;
    loop {
        // The kernel keeps the high-water mark, but only while the process lives.
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        peak = line.and_then(|line| line.trim_end_matches("kB").trim().parse().ok()).or(peak);
        if let Some(exit) = child.try_wait().unwrap() {
            assert!(exit.success());
            return peak;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}
