//! `--watch`: running again whenever a scenario, or a file that it names, is saved.
//!
//! It looks at the files by name, ten times a second. That works on any file system, and follows
//! editors that save by replacing a file.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::{CliError, Session, console};
use crate::scenario::Scenario;

const PAUSE: Duration = Duration::from_millis(100);

/// It has the time of the last save and the length, and is `None` while the file is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

/// Ends only when it is interrupted or cannot print. `own_output` is a file that `run` itself
/// rewrites, and that a scenario could name.
pub(super) fn watch(
    scenario: &Path,
    variants: Option<&PathBuf>,
    own_output: &Path,
    session: &Session,
    mut run: impl FnMut() -> Result<(), CliError>,
) -> Result<(), CliError> {
    if !scenario.is_file() {
        let path = scenario.display();
        return Err(CliError::Message(format!(
            "cannot watch {path}, since it is not a file\nName a scenario file, or start one with `fightlab init`."
        )));
    }
    let mut files = vec![scenario.to_owned()];
    loop {
        let load_error = match Scenario::load(scenario) {
            Ok(loaded) => {
                files = loaded.files().iter().chain(variants).cloned().collect();
                None
            }
            Err(error) => Some(error.to_string()),
        };
        let own_output = own_output.canonicalize().ok();
        files.retain(|file| own_output.is_none() || file.canonicalize().ok() != own_output);
        // They are taken before the run, so that a save during it is not missed.
        let before = stamps(&files);
        match run() {
            Err(failure @ (CliError::Interrupted | CliError::Stdout(_))) => return Err(failure),
            Err(failure) => _ = failure.report(),
            Ok(()) => {}
        }
        console::note(&format!("\nWatching {} for a save. Ctrl-C stops.", scenario.display()));
        wait(scenario, &files, before, load_error.as_deref(), session)?;
        session.control.restart_count();
        console::note("");
    }
}

fn wait(
    scenario: &Path,
    files: &[PathBuf],
    mut seen: Vec<Stamp>,
    load_error: Option<&str>,
    session: &Session,
) -> Result<(), CliError> {
    let (mut has_changed, mut next_try) = (false, Instant::now());
    loop {
        std::thread::sleep(PAUSE);
        session.control.check()?;
        let now = stamps(files);
        if now != seen {
            (seen, has_changed) = (now, true);
        } else if has_changed {
            // A save may take several writes, so it counts once the files have been still.
            return Ok(());
        } else if load_error.is_some() && Instant::now() >= next_try {
            // A broken scenario does not say which files it names, and one may not exist yet.
            let started = Instant::now();
            has_changed = Scenario::load(scenario).err().map(|error| error.to_string()).as_deref()
                != load_error;
            next_try = Instant::now() + started.elapsed() * 4;
        }
    }
}

fn stamps(files: &[PathBuf]) -> Vec<Stamp> {
    let stamp =
        |file: &PathBuf| file.metadata().ok().map(|data| (data.modified().ok(), data.len()));
    files.iter().map(stamp).collect()
}
