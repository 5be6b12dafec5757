//! What a running command shares with its front end: threads, warnings, progress and cancelling.

use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::CommandError;
use crate::engine::{Control, Runner, RunnerError, SimdLevel};
use crate::scenario::{GameWarnings, Matchup, Scenario};

/// The ways in which front ends differ. The defaults suit a caller that only reads outcomes.
pub(crate) trait FrontEnd: Send + Sync {
    /// Hears each warning as it arises, while there may still be time to cancel.
    fn warn(&self, _warning: &str) {}

    /// Hears an error that ends only a part of a command, and gives its text for the outcome.
    fn report_error(&self, error: CommandError) -> String {
        match error {
            CommandError::Scenario(error) => error.to_string(),
            other => format!("error: {other}"),
        }
    }

    /// Spells a request's option, such as `max_fights`, as this front end's users know it.
    fn option(&self, name: &str) -> String {
        format!("`{name}`")
    }

    /// Spells a path within a command that a message suggests.
    fn path_argument(&self, path: &Path) -> String {
        path.display().to_string()
    }
}

impl FrontEnd for () {}

/// How far a command has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Progress {
    pub done: u64,
    /// It is `None` for a search, where `done` counts fights and the end is not known.
    pub total: Option<u64>,
}

/// One command's context. Any thread may read its progress, or cancel it with `control.stop()`.
pub(crate) struct Context {
    pub runner: Runner,
    pub control: Arc<Control>,
    front_end: Box<dyn FrontEnd>,
    state: Mutex<State>,
    steps: AtomicU64,
}

#[derive(Default)]
struct State {
    warnings: Vec<String>,
    total: Option<u64>,
    counts_only_steps: bool,
}

impl Context {
    /// With no number of threads, takes one for each core.
    pub fn new(
        threads: Option<usize>,
        simd: SimdLevel,
        control: Arc<Control>,
        front_end: impl FrontEnd + 'static,
    ) -> Result<Self, RunnerError> {
        let runner = Runner::new(threads, simd, control.clone())?;
        let front_end = Box::new(front_end);
        Ok(Self { runner, control, front_end, state: Mutex::default(), steps: AtomicU64::new(0) })
    }

    /// Records a warning: the problem on the first line, and what to try on the others.
    pub fn warn(&self, warning: impl Into<String>) {
        let warning = warning.into();
        self.front_end.warn(&warning);
        self.state().warnings.push(warning);
    }

    /// Warns of what the game finds doubtful in these matchups before any fight. A command adds what its fights
    /// show to the result, and ends with [`Self::warn_once`].
    pub fn warn_before_fights(&self, scenario: &Scenario, matchups: &[Matchup]) -> GameWarnings {
        let warnings = GameWarnings::default();
        self.runner.install(|| scenario.find_game_warnings(matchups, &warnings));
        self.warn_once(&warnings);
        warnings
    }

    /// Warns of each of a game's topics that has not been told yet.
    pub fn warn_once(&self, warnings: &GameWarnings) {
        warnings.take_untold().into_iter().for_each(|warning| self.warn(warning));
    }

    /// Tells the front end of an error that the command will outlive, and gives its text for the outcome.
    pub fn report_error(&self, error: CommandError) -> String {
        self.front_end.report_error(error)
    }

    /// Hands over the warnings recorded since the last call, for an outcome.
    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut self.state().warnings)
    }

    /// Spells an option for a message: on the command line, `max_fights` is `--max-fights`.
    pub fn option(&self, name: &str) -> String {
        self.front_end.option(name)
    }

    /// Spells a path for a suggested command: on the command line, one with a space gets quotes.
    pub fn path_argument(&self, path: &Path) -> String {
        self.front_end.path_argument(path)
    }

    /// Measures progress in fights. Those that turn out not to be needed are counted with [`Self::advance`].
    pub fn expect_fights(&self, total: u64) {
        self.state().total = Some(total);
    }

    /// Measures progress by [`Self::advance`] alone.
    pub fn expect_steps(&self, total: u64) {
        let mut state = self.state();
        (state.total, state.counts_only_steps) = (Some(total), true);
    }

    pub fn advance(&self, steps: u64) {
        self.steps.fetch_add(steps, Ordering::Relaxed);
    }

    pub fn progress(&self) -> Progress {
        let state = self.state();
        let fights = if state.counts_only_steps { 0 } else { self.control.fights_played() };
        Progress { done: fights + self.steps.load(Ordering::Relaxed), total: state.total }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
