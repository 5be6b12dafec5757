//! `--watch`: running again whenever a scenario, or a file that it names, is saved.

use std::path::{Path, PathBuf};

use super::{CliError, Session, console};
use crate::files::watch::Watcher;

/// Ends only when it is interrupted or cannot print. `own_output` is a file that `run` itself
/// rewrites, and that a scenario could name.
pub(super) fn watch(
    scenario: &Path,
    variants: Option<&PathBuf>,
    own_output: &Path,
    session: &Session,
    mut run: impl FnMut(&Session) -> Result<(), CliError>,
) -> Result<(), CliError> {
    refuse_unless_file(scenario)?;
    let others = Vec::from_iter(variants.cloned());
    let mut watcher = Watcher::new(scenario, others, Some(own_output.into()));
    loop {
        watcher.start();
        // Each run has a control of its own, which the next save stops as well as Ctrl-C does.
        let one_run = Session { control: Default::default(), cleanup: session.cleanup.clone() };
        let (program, outdated) = (session.control.clone(), one_run.control.clone());
        let next_save = std::thread::spawn(move || {
            let saved = watcher.wait(&program);
            outdated.stop();
            saved.map(|()| watcher)
        });
        match run(&one_run) {
            Err(failure @ CliError::Stdout(_)) => return Err(failure),
            Err(CliError::Interrupted) => {
                session.control.check()?;
                console::note("A new save has outdated this run, so it starts again.");
            }
            finished => {
                _ = finished.map_err(CliError::report);
                let path = scenario.display();
                console::note(&format!("\nWatching {path} for a save. Ctrl-C stops."));
            }
        }
        watcher = next_save.join().expect("waiting does not panic")?;
        console::note("");
    }
}

pub(super) fn refuse_unless_file(scenario: &Path) -> Result<(), CliError> {
    if scenario.is_file() {
        return Ok(());
    }
    let path = scenario.display();
    Err(CliError::Message(format!(
        "cannot watch {path}, since it is not a file\nName a scenario file, or start one with `fightlab init`."
    )))
}
