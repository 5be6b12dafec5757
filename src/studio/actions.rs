//! What the page can ask for. No request names a file.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Draft, UnsavedChange};
use super::picture;
use super::session::{Browser, Notice, Session, State};
use crate::commands::{CommandError, Context, init};
use crate::files::download::result_file;
use crate::files::starter::write_starter;
use crate::files::tuned::TunedFiles;
use crate::report::run::ResultFile;
use crate::report::table::Encoding;
use crate::scenario::CsvStyle;

/// The sliders that were moved last stay in the list, up to this many.
const MOST_MOVED: usize = 100;

/// Each is quick, and plays no fight itself.
#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Action {
    /// Lists the sliders that these words find.
    Search {
        words: String,
    },
    /// Moves a slider. Moves with the same `drag` are undone together.
    Move {
        name: String,
        value: f64,
        drag: Option<u64>,
    },
    /// Sets one value without those that its slider would move too, or with `None` takes its change back.
    Set {
        path: String,
        value: Option<f64>,
    },
    /// Puts one slider back, or all.
    Reset {
        name: Option<String>,
    },
    Undo,
    Redo,
    Restore {
        changes: Vec<UnsavedChange>,
    },
    Tune,
    StopTuning,
    /// Tells what saving would write, and where.
    Review,
    /// Saves, unless the draft has changed since the review at this revision.
    Save {
        revision: u64,
    },
    Start {
        starter: String,
    },
}

/// Each plays fights of the shown scenario, and changes nothing.
#[derive(Deserialize)]
#[serde(tag = "for", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Question {
    Detail { matchup: usize },
    Fight { matchup: usize, fight: picture::Which },
    Csv,
    Xlsx,
}

pub(super) enum Answer {
    Json(Value),
    File(Vec<u8>),
}

impl Session {
    pub fn act(self: &Arc<Self>, action: Action) -> Result<Value, CommandError> {
        match action {
            Action::Search { words } => {
                let State { loaded, moved, .. } = &*self.state();
                Ok(json!(loaded.as_ref().map(|it| it.sliders.list(&words, moved, &it.draft))))
            }
            Action::Move { name, value, drag } => self.change(|state| {
                let loaded = state.loaded()?;
                loaded.draft.set(loaded.sliders.values(&name, Some(value)), drag)?;
                if state.moved.insert(name) && state.moved.len() > MOST_MOVED {
                    state.moved.shift_remove_index(0);
                }
                Ok(Vec::new())
            }),
            Action::Set { path, value } => self.change(|state| {
                state.loaded()?.draft.set(vec![(path, value)], None).map(|()| Vec::new())
            }),
            Action::Reset { name } => self.change(|state| {
                let loaded = state.loaded()?;
                let values = match name {
                    Some(name) => loaded.sliders.values(&name, None),
                    None => loaded.draft.changes.iter().map(|it| (it.path.clone(), None)).collect(),
                };
                loaded.draft.set(values, None).map(|()| Vec::new())
            }),
            Action::Undo => self.change(|state| Ok(state.loaded()?.draft.step(true))),
            Action::Redo => self.change(|state| Ok(state.loaded()?.draft.step(false))),
            Action::Restore { changes } => {
                self.change(|state| Ok(state.loaded()?.draft.restore(&changes)))
            }
            Action::Tune => self.update(|state| {
                state.notice = None;
                self.tune(state).map(|()| json!({}))
            }),
            Action::StopTuning => {
                self.state().tuning.iter().for_each(|job| job.0.stop());
                Ok(json!({}))
            }
            Action::Review => self.review(),
            Action::Save { revision } => self.save(revision),
            Action::Start { starter } => self.start(&starter),
        }
    }

    pub fn answer(&self, question: Question, context: &Context) -> Result<Answer, CommandError> {
        let shown = self.shown()?;
        Ok(match question {
            Question::Detail { matchup } => Answer::Json(picture::detail(shown, matchup, context)?),
            Question::Fight { matchup, fight } => {
                Answer::Json(picture::fight(shown, matchup, fight, context)?)
            }
            Question::Csv => Answer::File(result_file(shown, ResultFile::Summary, context)?),
            Question::Xlsx => Answer::File(result_file(shown, ResultFile::Workbook, context)?),
        })
    }

    /// Changes the draft, and answers with its new revision. `edit` gives the paths of changes that it left out.
    fn change(
        self: &Arc<Self>,
        edit: impl FnOnce(&mut State) -> Result<Vec<String>, CommandError>,
    ) -> Result<Value, CommandError> {
        self.update(|state| {
            let misfits = edit(state)?;
            state.notice = None;
            self.redraw(state, &misfits);
            Ok(json!({ "revision": state.revision }))
        })
    }

    fn review(&self) -> Result<Value, CommandError> {
        let state = self.state();
        let Draft { saved, edits, .. } = saveable(&state)?;
        let values = Vec::from_iter(edits.iter().map(|edit| (&edit.parameter, edit.value)));
        let style = CsvStyle { is_for_excel: false, has_decimal_comma: false };
        let elsewhere = saved.rewrite(&values, style)?.elsewhere;
        let rows = values.iter().map(|(parameter, value)| {
            let foreign = elsewhere.iter().find(|(edit, ..)| edit.parameter.path == parameter.path);
            let file = foreign.map_or(&self.options.path, |(_, file, _)| file);
            json!({
                "path": parameter.path,
                "saved": parameter.value,
                "value": value,
                "file": file.to_string_lossy(),
                "is_elsewhere": foreign.is_some(),
                "is_formula": parameter.is_formula,
            })
        });
        let folder = self.options.folder.to_string_lossy();
        Ok(json!({ "revision": state.revision, "values": Vec::from_iter(rows), "folder": folder }))
    }

    fn save(self: &Arc<Self>, revision: u64) -> Result<Value, CommandError> {
        let mut state = self.state();
        let Draft { saved, edits, .. } = saveable(&state)?;
        if revision != state.revision {
            return refuse(
                "the values or the files have changed since this list was made\nNothing was written. Press Save again to see the new list.",
            );
        }
        let parameters = edits.iter().map(|edit| &edit.parameter).collect();
        let files = TunedFiles::of(saved, parameters, &self.options.path, &self.options.folder)?;
        let notes = files.save(edits.iter().map(|edit| edit.value), Encoding::Csv)?;
        let text = Vec::from_iter(notes.iter().map(|note| &*note.text)).join("\n");
        let is_warning = notes.iter().any(|note| note.is_warning);
        state.notice = Some(Notice { text, is_warning, details: None });
        // The history is of changes to a file that is now gone.
        let draft = &mut state.loaded()?.draft;
        (draft.undo, draft.redo) = Default::default();
        drop(state);
        self.reload();
        Ok(json!({}))
    }

    fn start(self: &Arc<Self>, starter: &str) -> Result<Value, CommandError> {
        let is_offered = self.offers_starters(&self.state());
        let Some(game) = init::starter(starter).filter(|_| is_offered) else {
            return refuse("that starter is not on offer\nReload the page.");
        };
        write_starter(Path::new(""), &init::Request { game }.execute(&Browser))?;
        self.reload();
        Ok(json!({}))
    }
}

/// Gives the draft, unless saving it could undo an edit of the files.
fn saveable(state: &State) -> Result<&Draft, CommandError> {
    let Some(loaded) = state.loaded.as_ref().filter(|_| state.load_error.is_none()) else {
        return refuse(
            "the scenario has an error\nMend it in your editor first. Your changes are kept.",
        );
    };
    let draft = &loaded.draft;
    match draft.changes.iter().zip(draft.conflicts()).find(|(_, is_conflict)| *is_conflict) {
        Some((UnsavedChange { path, .. }, _)) => refuse(&format!(
            "{path} was edited in its file after you changed it here\nUnder \"Unsaved changes\", choose which value to keep."
        )),
        None if draft.changes.is_empty() => refuse("there is nothing to save"),
        None => Ok(draft),
    }
}

fn refuse<T>(message: &str) -> Result<T, CommandError> {
    Err(CommandError::Message(message.into()))
}
