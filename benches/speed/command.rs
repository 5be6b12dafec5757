//! Timing and weighing the whole command, from start to exit.

use std::ffi::OsStr;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{FIGHTLAB, Project};

pub const REFERENCE: &str = "scenarios/grinweld/reference.toml";
pub const LAUNCH: &str = "scenarios/grinweld/launch.toml";

/// Reads one of the kernel's figures for a process, in kilobytes. Only Linux has them.
pub fn memory_of(process: u32, figure: &str) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix(figure))?;
    line.trim_end_matches("kB").trim().parse().ok()
}

/// `fightlab run`, into a folder of its own.
pub struct Run {
    command: Command,
    _folder: Project,
}

impl Run {
    pub fn new(scenario: &str, arguments: &str) -> Self {
        Self::with(FIGHTLAB.as_ref(), scenario, arguments)
    }

    pub fn with(program: &OsStr, scenario: &str, arguments: &str) -> Self {
        let (folder, mut command) = (Project::empty(), Command::new(program));
        command.args(["run", scenario, "--quiet", "--out"]).arg(folder.path(""));
        command.args(arguments.split_whitespace()).stdout(Stdio::null());
        Self { command, _folder: folder }
    }

    /// Any command, in a folder whose `fightlab.toml` has this text.
    pub fn on_text(scenario: &str, arguments: &str) -> Self {
        let folder = Project::with(scenario);
        let mut command = folder.command(arguments);
        command.arg("--quiet").stdout(Stdio::null());
        Self { command, _folder: folder }
    }

    /// Adds an argument that may hold spaces.
    pub fn with_path(mut self, path: &std::path::Path) -> Self {
        self.command.arg(path);
        self
    }

    pub fn seconds(&mut self) -> f64 {
        let start = Instant::now();
        assert!(self.command.status().unwrap().success());
        start.elapsed().as_secs_f64()
    }

    pub fn median_seconds(&mut self, tries: usize) -> f64 {
        let mut times: Vec<_> = (0..tries).map(|_| self.seconds()).collect();
        times.sort_by(f64::total_cmp);
        times[tries / 2]
    }

    /// The most memory in use at once, in words.
    pub fn peak_memory(&mut self) -> String {
        let mut child = self.command.spawn().unwrap();
        let mut kilobytes: Option<f64> = None;
        loop {
            // The kernel keeps the high-water mark, but only while the process lives.
            kilobytes = memory_of(child.id(), "VmHWM:").or(kilobytes);
            if let Some(exit) = child.try_wait().unwrap() {
                assert!(exit.success());
                let megabytes = |kilobytes: f64| format!("{:.1} MB", kilobytes / 1e3);
                return kilobytes.map_or("measured on Linux only".into(), megabytes);
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
