//! `check`: whether scenarios meet their targets, and whether anything has drifted from their baselines.

mod job;
mod noise;
mod outcome;
mod request;
mod results;
mod search;
mod since;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::job::Job;
use self::outcome::display_name;
pub(crate) use self::outcome::{Outcome, ScenarioResult, Status, TestKind, TestResult};
pub(crate) use self::request::{BaselineMode, Request};
use self::search::FolderSearch;
use self::since::EarlierBaseline;
pub(crate) use self::since::Since;
use crate::commands::fault::traced_in;
use crate::commands::wording::counted;
use crate::commands::{CommandError, Context};
use crate::engine::Interrupted;
use crate::scenario::{Baseline, Outline};
use crate::stats::sequential::FEWEST_GATED;

pub(crate) struct Plan {
    request: Request,
    /// A scenario that is refused does not keep the others from being checked.
    entries: Vec<Entry>,
    passed_over: Vec<String>,
    /// These belong to no scenario.
    warnings: Vec<String>,
}

/// A file that will have a result, and the warnings of loading it.
struct Entry {
    path: PathBuf,
    job: Result<Job, CommandError>,
    warnings: Vec<String>,
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let [accept, set, hero] = ["accept", "set", "hero"].map(|name| context.option(name));
        if self.baseline == BaselineMode::Accept && self.overrides.alter_the_scenario() {
            return Err(CommandError::Message(format!(
                "{accept} cannot be used with {set}, or a filter such as {hero}\nA baseline records the whole scenario as it is written: edit the file, then accept."
            )));
        }
        if self.baseline == BaselineMode::Accept && self.max_fights < FEWEST_GATED {
            return Err(CommandError::Message(format!(
                "a baseline needs {}, or it could show no move\nRaise {}.",
                counted(FEWEST_GATED, "fight"),
                context.option("max_fights")
            )));
        }
        let use_baselines = self.baseline != BaselineMode::Ignore;
        let found = FolderSearch::under(&self.paths, self.baseline)?;
        let mut orphans = Vec::new();
        for path in found.orphans {
            let message = format!(
                "{} has no scenario, so it checks nothing\nRename it after its scenario, or delete it.",
                display_name(&path)
            );
            if matches!(self.baseline, BaselineMode::Enforce | BaselineMode::Require) {
                let job = Err(CommandError::Message(message));
                orphans.push(Entry { path, job, warnings: Vec::new() });
            } else {
                context.warn(message);
            }
        }
        let passed_over: Vec<_> = found.passed_over.iter().map(|path| display_name(path)).collect();
        if found.scenarios.is_empty() && orphans.is_empty() {
            let names = passed_over.iter().map(|name| format!("\nPassed over {name}"));
            return Err(CommandError::Message(format!(
                "no scenario there has targets{}, so there is nothing to check\nAdd [[targets]] to one, or record its baseline with `fightlab check {accept} FILE`.{}",
                if use_baselines { " or a baseline" } else { "" },
                names.collect::<String>()
            )));
        }
        let warnings = context.take_warnings();
        let load = |path: PathBuf| {
            let job = Job::load(&path, &self, context);
            Entry { path, job, warnings: context.take_warnings() }
        };
        let entries = found.scenarios.into_iter().map(load).chain(orphans).collect();
        Ok(Plan { request: self, entries, passed_over, warnings })
    }
}

impl Plan {
    fn included_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.entries.iter().flat_map(|entry| &entry.job).flat_map(Job::included_files)
    }

    /// Refuses each scenario whose new baseline has a path that `probe` rejects, so that no fight is wasted on it.
    pub fn probe_baselines(&mut self, probe: impl Fn(&Path) -> Result<(), CommandError>) {
        for Entry { path, job, .. } in &mut self.entries {
            if self.request.baseline == BaselineMode::Accept
                && job.is_ok()
                && let Err(error) = probe(&Baseline::path_beside(path))
            {
                *job = Err(error);
            }
        }
    }

    /// Has each scenario report what changed since a revision. `read` gives a file as it was then, if it was there.
    pub fn look_back(
        &mut self,
        revision: &str,
        context: &Context,
        read: impl Fn(&str, &Path) -> Result<Option<Vec<u8>>, CommandError>,
    ) -> Result<(), CommandError> {
        for Entry { path, job, warnings } in &mut self.entries {
            let Ok(job) = job else { continue };
            let path = Baseline::path_beside(path);
            let bytes = read(revision, &path)?;
            // A scenario with targets alone has nothing to hold a change against.
            if bytes.is_some() || path.exists() || self.request.baseline == BaselineMode::Accept {
                job.earlier = Some(EarlierBaseline::new(revision, &path, bytes, context));
            }
            warnings.extend(context.take_warnings());
        }
        Ok(())
    }

    pub fn execute(mut self, context: &Context) -> Result<Outcome, CommandError> {
        self.drop_partial_bases();
        let refuse = |path: &Path, error| {
            ScenarioResult::refused(display_name(path), context.report_error(error))
        };
        // Every refusal is reported at once, and not after the fights of the scenarios before it.
        let jobs: Vec<_> = (self.entries.into_iter())
            .map(|it| (it.job.map_err(|error| refuse(&it.path, error)), it.path, it.warnings))
            .collect();
        let play = |job: Job| {
            let scenario = job.scenario.clone();
            job.play(&self.request, context).map_err(traced_in(&scenario))
        };
        let mut scenarios = Vec::new();
        self.warnings.extend(context.take_warnings());
        for (job, path, mut warnings) in jobs {
            let result = match job.map(play) {
                Ok(Ok(result)) | Err(result) => result,
                Ok(Err(stop @ CommandError::Interrupted(Interrupted::OnRequest))) => {
                    return Err(stop);
                }
                Ok(Err(runtime_error)) => refuse(&path, runtime_error),
            };
            warnings.extend(context.take_warnings());
            scenarios.push(ScenarioResult { warnings, ..result });
        }
        context.control.check()?;
        let status = scenarios.iter().map(|scenario| scenario.status).max().unwrap_or_default();
        Ok(Outcome { status, scenarios, passed_over: self.passed_over, warnings: self.warnings })
    }

    /// A base that holds targets for other scenarios, and is not whole alone, is checked only as a part of those.
    fn drop_partial_bases(&mut self) {
        let bases: HashSet<_> =
            self.included_files().flat_map(|path| path.canonicalize()).collect();
        let is_partial_base = |path: &Path| {
            path.canonicalize().is_ok_and(|path| bases.contains(&path))
                && !Baseline::path_beside(path).exists()
                && Outline::of(path).is_some_and(|outline| outline.lacks_a_side())
        };
        let dropped =
            self.entries.extract_if(.., |it| it.job.is_err() && is_partial_base(&it.path));
        self.warnings.extend(dropped.flat_map(|entry| entry.warnings));
    }
}
