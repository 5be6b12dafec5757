//! `check`: whether scenarios meet their targets, and whether anything has drifted from their baselines.

mod job;
mod outcome;
mod request;
mod results;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use self::job::Job;
use self::outcome::display_name;
pub(crate) use self::outcome::{Outcome, ScenarioResult, Status, TestKind, TestResult};
pub(crate) use self::request::{BaselineMode, Request};
use self::search::FolderSearch;
use crate::commands::fault::traced_to;
use crate::commands::{CommandError, Context};
use crate::engine::Interrupted;
use crate::scenario::{Baseline, Scenario};

pub(crate) struct Plan {
    request: Request,
    /// A scenario that is refused does not keep the others from being checked.
    jobs: Vec<(PathBuf, Result<Job, CommandError>)>,
    passed_over: Vec<String>,
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let [accept, set, hero, foe] = ["accept", "set", "hero", "foe"].map(|o| context.option(o));
        if self.baseline == BaselineMode::Accept && self.overrides.alter_the_scenario() {
            return Err(CommandError::Message(format!(
                "{accept} cannot be used with {set}, {hero} or {foe}\nA baseline records the whole scenario as it is written: edit the file, then accept."
            )));
        }
        let use_baselines = self.baseline != BaselineMode::Ignore;
        let found = FolderSearch::under(&self.paths, use_baselines, context)?;
        let passed_over: Vec<_> = found.passed_over.iter().map(|path| display_name(path)).collect();
        if found.scenarios.is_empty() {
            let names = passed_over.iter().map(|name| format!("\nPassed over {name}"));
            return Err(CommandError::Message(format!(
                "no scenario there has targets{}, so there is nothing to check\nAdd [[targets]] to one, or record its baseline with `fightlab check {accept} FILE`.{}",
                if use_baselines { " or a baseline" } else { "" },
                names.collect::<String>()
            )));
        }
        let load = |path: &PathBuf| (path.clone(), Job::load(path, &self, context));
        Ok(Plan { jobs: found.scenarios.iter().map(load).collect(), request: self, passed_over })
    }
}

impl Plan {
    fn included_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.jobs.iter().flat_map(|(_, job)| job).flat_map(Job::included_files)
    }

    /// Refuses each scenario whose new baseline has a path that `probe` rejects, so that no fight is wasted on it.
    pub fn probe_baselines(&mut self, probe: impl Fn(&Path) -> Result<(), CommandError>) {
        for (path, job) in &mut self.jobs {
            if self.request.baseline == BaselineMode::Accept
                && job.is_ok()
                && let Err(error) = probe(&Baseline::path_beside(path))
            {
                *job = Err(error);
            }
        }
    }

    pub fn execute(mut self, context: &Context) -> Result<Outcome, CommandError> {
        self.drop_partial_bases();
        let refuse = |path: &Path, error| {
            ScenarioResult::refused(display_name(path), context.report_error(error))
        };
        // Every refusal is reported at once, and not after the fights of the scenarios before it.
        let jobs: Vec<_> = (self.jobs.into_iter())
            .map(|(path, job)| (job.map_err(|error| refuse(&path, error)), path))
            .collect();
        let play = |job: Job| {
            let scenario = job.scenario.clone();
            job.play(&self.request, context).map_err(traced_to([&scenario]))
        };
        let mut scenarios = Vec::new();
        for (job, path) in jobs {
            scenarios.push(match job.map(play) {
                Ok(Ok(result)) | Err(result) => result,
                Ok(Err(stop @ CommandError::Interrupted(Interrupted::OnRequest))) => {
                    return Err(stop);
                }
                Ok(Err(runtime_error)) => refuse(&path, runtime_error),
            });
        }
        context.control.check()?;
        let status = scenarios.iter().map(|scenario| scenario.status).max().unwrap_or_default();
        let warnings = context.take_warnings();
        Ok(Outcome { status, scenarios, passed_over: self.passed_over, warnings })
    }

    /// A base that holds targets for other scenarios, and is not whole alone, is checked only as a part of those.
    fn drop_partial_bases(&mut self) {
        let bases: HashSet<_> =
            self.included_files().flat_map(|path| path.canonicalize()).collect();
        let is_partial_base = |path: &Path| {
            path.canonicalize().is_ok_and(|path| bases.contains(&path))
                && !Baseline::path_beside(path).exists()
                && Scenario::lacks_a_side(path)
        };
        self.jobs.retain(|(path, job)| job.is_ok() || !is_partial_base(path));
    }
}
