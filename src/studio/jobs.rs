//! What takes time: loading, drawing, finding safe ranges and tuning. Each of the last three has a thread.

use std::sync::Arc;

use super::draft::Draft;
use super::picture;
use super::session::{Browser, Job, Loaded, Notice, Picture, Session, State, describe};
use super::sliders::Sliders;
use crate::commands::wording::{counted, grouped};
use crate::commands::{CommandError, Context, ranges, tune};
use crate::engine::Control;
use crate::report::tune::tuned_text;
use crate::scenario::Scenario;
use crate::stats::sequential::{DEFAULT_MAX_FIGHTS, Verdict};

/// The studio keeps the fights of each matchup, in some tens of kilobytes.
const MOST_MATCHUPS: usize = 10_000;

/// The tuner's own account is this many characters wide.
const TEXT_WIDTH: usize = 90;

impl Session {
    /// Reads the scenario again, and keeps the unsaved changes. A broken one leaves all else as it was.
    pub fn reload(self: &Arc<Self>) {
        let read = self.read();
        self.update(|state| {
            let (saved, warnings) = match read {
                Ok(read) => read,
                Err(error) => return state.load_error = Some(describe(error)),
            };
            let sliders = Sliders::of(&saved);
            let mut draft =
                state.loaded.take().map_or_else(|| Draft::new(saved.clone()), |it| it.draft);
            let misfits = draft.reload(saved);
            state.loaded =
                Some(Loaded { draft, sliders, warnings, ranging: None, ranges_note: None });
            state.load_error = None;
            self.redraw(state, &misfits);
        });
    }

    fn read(&self) -> Result<(Scenario, Vec<String>), CommandError> {
        let context = self.context(Arc::default())?;
        let scenario = self.options.overrides.load(&self.options.path, &context)?;
        if scenario.matchups().len() > MOST_MATCHUPS {
            let [count, most] =
                [scenario.matchups().len(), MOST_MATCHUPS].map(|it| grouped(it as u64));
            return Err(CommandError::Message(format!(
                "the scenario has {count} matchups, and the studio takes {most}\nKeep some of them with an [only] table, or use `fightlab run`."
            )));
        }
        Ok((scenario, context.take_warnings()))
    }

    /// Starts on the pictures of a changed draft, and stops what was for the earlier one. `misfits` are the paths of
    /// changes that had to be left out.
    pub fn redraw(self: &Arc<Self>, state: &mut State, misfits: &[String]) {
        let Some(Loaded { draft, .. }) = &state.loaded else { return };
        let (saved, shown) = (draft.saved.clone(), draft.shown.clone());
        state.revision += 1;
        if state.tuning.take().is_some() {
            state.warn("Tuning has stopped, since the scenario changed.".into());
        }
        if !misfits.is_empty() {
            let paths = misfits.join(", ");
            state.warn(format!(
                "The files no longer allow your change of {paths}, so it is left out."
            ));
        }
        state.drawing = Some(self.spawn(move |session, control| {
            if let Err(error) = session.draw(&saved, &shown, control) {
                session.unless_stopped(control, |state| state.play_error = Some(describe(error)));
            }
        }));
    }

    fn draw(
        self: &Arc<Self>,
        saved: &Scenario,
        shown: &Scenario,
        control: &Arc<Control>,
    ) -> Result<(), CommandError> {
        let mut preview = self.preview();
        control.check()?;
        let context = self.context(control.clone())?;
        preview.start(saved, shown);
        loop {
            preview.refine(shown, &context)?;
            let (json, rough_fights) =
                (picture::model(shown, &preview, &context)?, preview.rough_fights());
            self.unless_stopped(control, |state| {
                let number = state.picture.as_ref().map_or(0, |last| last.number) + 1;
                let (revision, json) = (state.revision, json.into());
                state.picture = Some(Picture { number, revision, rough_fights, json });
                state.play_error = None;
                if rough_fights.is_none() {
                    state.loaded.iter_mut().for_each(|loaded| self.find_ranges(loaded));
                }
            });
            if rough_fights.is_none() {
                return Ok(());
            }
        }
    }

    fn find_ranges(self: &Arc<Self>, loaded: &mut Loaded) {
        if loaded.ranging.is_some() || !loaded.sliders.has_tunable() {
            return;
        }
        let request = ranges::Request(tune_request(loaded.draft.saved.clone()));
        loaded.ranges_note = Some("Looking for the safe ranges…".into());
        loaded.ranging = Some(self.spawn(move |session, control| {
            // It can take minutes, so it leaves half of the threads to the sliders.
            let (threads, simd) = (session.options.threads.div_ceil(2), session.options.simd);
            let context = Context::new(Some(threads), simd, control.clone(), Browser);
            let outcome = context
                .map_err(CommandError::from)
                .and_then(|context| request.prepare(&context)?.execute(&context));
            session.unless_stopped(control, |state| {
                let Some(Loaded { sliders, ranges_note, .. }) = &mut state.loaded else { return };
                *ranges_note = match outcome {
                    Ok(ranges::Outcome { verdict: Verdict::Pass, ranges, .. }) => {
                        let ends = |it: ranges::SafeRange| {
                            (it.variable.name, it.ends.map(|end| end.value))
                        };
                        sliders.safe = ranges.into_iter().map(ends).collect();
                        None
                    }
                    Ok(_) => {
                        Some("No range is safe until the saved file meets its targets.".into())
                    }
                    Err(error) => Some(format!("No safe ranges: {}", describe(error))),
                };
            });
        }));
    }

    /// Tunes from where the sliders stand, and moves them to what it finds.
    pub fn tune(self: &Arc<Self>, state: &mut State) -> Result<(), CommandError> {
        let request = tune_request(state.loaded()?.draft.shown.clone());
        state.tuning = Some(self.spawn(move |session, control| {
            let context = session.context(control.clone());
            let outcome = context.and_then(|context| request.prepare(&context)?.execute(&context));
            session.update(|state| {
                // The user's Stop leaves the job in place, since a stopped search may still have an answer.
                let is_own = |job: &mut Job| Arc::ptr_eq(&job.0, control);
                let was_stopped = control.check().is_err();
                if state.tuning.take_if(is_own).is_none() {
                    return;
                }
                match outcome.and_then(|outcome| session.propose(state, &outcome)) {
                    Ok(()) => {}
                    Err(_) if was_stopped => {
                        state.warn("Tuning has stopped, and changed nothing.".into())
                    }
                    Err(error) => state.warn(format!("Cannot tune: {}", describe(error))),
                }
            });
        }));
        Ok(())
    }

    fn propose(
        self: &Arc<Self>,
        state: &mut State,
        outcome: &tune::Outcome,
    ) -> Result<(), CommandError> {
        let values = outcome.values().map(|value| (value.path.clone(), Some(value.after)));
        state.loaded()?.draft.set(values.collect(), None)?;
        let moved = match outcome.changed_values().count() as u64 {
            0 => "Tuning changed nothing.".into(),
            count => format!("Tuning moved {}.", counted(count, "value")),
        };
        let verdict = match outcome.verdict {
            _ if outcome.stop.is_some() => {
                "It was stopped, and this is the best that it had found."
            }
            Verdict::Pass => "All targets are met.",
            Verdict::Fail => "It found no values that meet all targets, and these come closest.",
            Verdict::Undecided => "Some targets are too close to call.",
        };
        state.notice = Some(Notice {
            text: format!("{moved} {verdict}"),
            is_warning: outcome.verdict != Verdict::Pass,
            details: Some(tuned_text(outcome, TEXT_WIDTH)),
        });
        self.redraw(state, &[]);
        Ok(())
    }

    fn spawn(
        self: &Arc<Self>,
        work: impl FnOnce(&Arc<Self>, &Arc<Control>) + Send + 'static,
    ) -> Job {
        let (session, job) = (self.clone(), Job::default());
        let control = job.0.clone();
        std::thread::spawn(move || work(&session, &control));
        job
    }

    /// A job is stopped under the same lock, so an outdated one changes nothing.
    fn unless_stopped(&self, control: &Control, change: impl FnOnce(&mut State)) {
        self.update(|state| control.check().is_ok().then(|| change(state)));
    }
}

fn tune_request(scenario: Scenario) -> tune::Request {
    let is_altered = !scenario.changes().is_empty();
    tune::Request { scenario, is_altered, vary: Vec::new(), max_fights: DEFAULT_MAX_FIGHTS }
}
