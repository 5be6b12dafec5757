//! All that the studio knows, and the status that its page is sent.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use indexmap::IndexSet;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::draft::Draft;
use super::sliders::Sliders;
use crate::commands::init::starters;
use crate::commands::preview::Preview;
use crate::commands::{CommandError, Context, DEFAULT_SCENARIO, FrontEnd, Overrides};
use crate::engine::{Control, SimdLevel};
use crate::report::shell;
use crate::scenario::Scenario;

pub(crate) struct Options {
    /// These are the only places that the studio writes to: the scenario, and the folder for tuned.csv.
    pub path: PathBuf,
    pub folder: PathBuf,
    /// These say how many fights to play, and on which seed.
    pub overrides: Overrides,
    pub threads: usize,
    pub simd: SimdLevel,
}

pub(super) struct Session {
    pub options: Options,
    state: Mutex<State>,
    /// The job that draws holds this, and so the next one waits until it has stopped.
    preview: Mutex<Preview>,
    /// It counts the changes of the state.
    pub version: watch::Sender<u64>,
}

#[derive(Default)]
pub(super) struct State {
    /// This is from the last save that could be loaded.
    pub loaded: Option<Loaded>,
    pub load_error: Option<String>,
    /// It counts the changes of the shown scenario.
    pub revision: u64,
    /// These sliders stay in the list, once a search has found them.
    pub moved: IndexSet<String>,
    pub notice: Option<Notice>,
    pub picture: Option<Picture>,
    /// This error kept the shown scenario from being played.
    pub play_error: Option<String>,
    pub drawing: Option<Job>,
    pub tuning: Option<Job>,
    pub has_stopped: bool,
}

pub(super) struct Loaded {
    pub draft: Draft,
    pub sliders: Sliders,
    pub warnings: Vec<String>,
    /// The search for safe ranges starts after the first exact picture, and this says how it stands.
    pub ranging: Option<Job>,
    pub ranges_note: Option<String>,
}

/// What came of the last thing that the user did.
#[derive(serde::Serialize)]
pub(super) struct Notice {
    pub text: String,
    pub is_warning: bool,
    /// This is laid out for a fixed-width font.
    pub details: Option<String>,
}

/// The page's model of one pass over the shown scenario.
pub(super) struct Picture {
    pub number: u64,
    pub revision: u64,
    /// It is `None` once the figures are those of `run`.
    pub rough_fights: Option<u64>,
    pub json: Arc<str>,
}

/// Work on another thread, which stops when this is dropped.
#[derive(Default)]
pub(super) struct Job(pub Arc<Control>);

impl Drop for Job {
    fn drop(&mut self) {
        self.0.stop();
    }
}

/// A message can only suggest a command for the terminal, so it spells options as that does.
pub(super) struct Browser;

impl FrontEnd for Browser {
    fn option(&self, name: &str) -> String {
        shell::flag(name)
    }

    fn path_argument(&self, path: &Path) -> String {
        shell::path(path)
    }
}

impl Session {
    pub fn new(options: Options) -> Arc<Self> {
        let (state, preview) = Default::default();
        Arc::new(Self { options, state, preview, version: watch::Sender::new(0) })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn preview(&self) -> MutexGuard<'_, Preview> {
        self.preview.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the state, and wakes the pages that wait for that.
    pub fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state();
        let result = change(&mut state);
        self.version.send_modify(|version| *version += 1);
        result
    }

    pub fn context(&self, control: Arc<Control>) -> Result<Context, CommandError> {
        Ok(Context::new(Some(self.options.threads), self.options.simd, control, Browser)?)
    }

    pub fn shown(&self) -> Result<Scenario, CommandError> {
        Ok(self.state().loaded()?.draft.shown.clone())
    }

    pub fn offers_starters(&self, state: &State) -> bool {
        let path = &self.options.path;
        state.loaded.is_none()
            && path == Path::new(DEFAULT_SCENARIO)
            && path.symlink_metadata().is_err()
    }

    /// Gives the command whose figures the page shows, if there are unsaved changes.
    pub fn command(&self, state: &State) -> Option<String> {
        let changes = state.loaded.as_ref()?.draft.shown.changes();
        let Options { path, overrides: Overrides { fights, seed, .. }, .. } = &self.options;
        let mut command = format!("fightlab run {}", shell::path(path));
        for (flag, number) in [("--fights", fights), ("--seed", seed)] {
            command.extend(number.map(|number| shell::option(flag, &number.to_string())));
        }
        (!changes.is_empty()).then(|| command + &shell::set_options(&changes))
    }

    /// Gives the status as JSON. It has the page's model too, unless the page has that `picture` already.
    pub fn status(&self, picture: u64) -> String {
        let state = self.state();
        let path = &self.options.path;
        let status = json!({
            "version": *self.version.borrow(),
            "revision": state.revision,
            "file": std::path::absolute(path).as_ref().unwrap_or(path).to_string_lossy(),
            "starters": self.offers_starters(&state).then(starters),
            "load_error": state.load_error,
            "play_error": state.play_error,
            "notice": state.notice,
            "draft": state.loaded.as_ref().map(Loaded::status),
            "command": self.command(&state),
            "picture": state.picture.as_ref().map(|it| {
                json!({ "number": it.number, "revision": it.revision, "rough_fights": it.rough_fights })
            }),
            "tuning_fights": state.tuning.as_ref().map(|job| job.0.fights_played()),
            "has_stopped": state.has_stopped,
        });
        let new = state.picture.as_ref().filter(|it| it.number != picture);
        let model = new.map(|picture| picture.json.clone());
        drop(state);
        format!("{{\"status\":{status},\"model\":{}}}", model.as_deref().unwrap_or("null"))
    }
}

impl State {
    pub fn loaded(&mut self) -> Result<&mut Loaded, CommandError> {
        let message = "no scenario has been loaded yet\nMend the file, or choose a starter.";
        self.loaded.as_mut().ok_or_else(|| CommandError::Message(message.into()))
    }

    pub fn warn(&mut self, text: String) {
        self.notice = Some(Notice { text, is_warning: true, details: None });
    }
}

impl Loaded {
    fn status(&self) -> Value {
        let Self { draft, sliders, warnings, ranges_note, .. } = self;
        let changes = draft.changes.iter().zip(&draft.edits).zip(draft.conflicts());
        let changes = changes.map(|((change, edit), is_conflict)| {
            let (path, value, over, saved) = (&change.path, change.value, change.over, edit.parameter.value);
            json!({ "path": path, "value": value, "over": over, "saved": saved, "is_conflict": is_conflict })
        });
        json!({
            "changes": Vec::from_iter(changes),
            "can_undo": !draft.undo.is_empty(),
            "can_redo": !draft.redo.is_empty(),
            "ranges_note": ranges_note,
            "safe_ranges": sliders.safe.len(),
            "warnings": warnings,
        })
    }
}

/// Words an error for the page, as the terminal would.
pub(super) fn describe(error: CommandError) -> String {
    match error {
        CommandError::Fault(fault) => shell::fault_message(&fault),
        other => Browser.report_error(other).trim_start_matches("error: ").into(),
    }
}
