//! One scenario, from its files to its results.

use std::path::{Path, PathBuf};

use super::noise::noise_warning;
use super::outcome::{ScenarioResult, Status, display_name};
use super::request::{BaselineMode, Request};
use super::results::{add_drift_results, make_names_unique, target_result};
use super::since::EarlierBaseline;
use crate::commands::left_out::LeftOut;
use crate::commands::load::refuse_missing_default;
use crate::commands::wording::counted;
use crate::commands::{CommandError, Context};
use crate::engine::Interrupted;
use crate::scenario::{Baseline, Scenario, TargetCheck};
use crate::stats::sequential::{Drift, FEWEST_GATED, judge_targets, measure_drift};

/// A scenario that has loaded, and has passed every test that needs no fight.
pub(super) struct Job {
    name: String,
    pub scenario: Scenario,
    checks: Vec<TargetCheck>,
    baseline_path: PathBuf,
    baseline: Option<Baseline>,
    pub earlier: Option<EarlierBaseline>,
}

impl Job {
    pub fn load(path: &Path, request: &Request, context: &Context) -> Result<Self, CommandError> {
        refuse_missing_default(path)?;
        let name = display_name(path);
        let scenario = request.overrides.load(path, context)?;
        let checks = scenario.checks()?;
        if let Some(warning) = LeftOut::of(&scenario, &checks)?.warning() {
            context.warn(format!("{name}: {warning}"));
        }

        let baseline_path = Baseline::path_beside(path);
        let mut baseline = load_baseline(&baseline_path, request.baseline, context)?;
        baseline.iter_mut().for_each(|baseline| baseline.update_keys(&scenario.model));
        if request.baseline == BaselineMode::Accept {
            if scenario.matchups().len() < scenario.unfiltered_matchups().len() {
                return Err(CommandError::Message(format!(
                    "{name} keeps only some of its matchups, and a baseline needs them all\nAccept the scenario that it was saved from."
                )));
            }
            Baseline::check_recordable(&scenario.model)?;
        } else if let Some(baseline) = &baseline {
            check_fights(&name, baseline, request.max_fights, context)?;
        } else if request.baseline == BaselineMode::Require {
            return Err(CommandError::Message(format!(
                "{name} has no baseline, which {} demands\nRestore {} from version control, or record it with {}.",
                context.option("require_baseline"),
                display_name(&baseline_path),
                context.option("accept")
            )));
        } else if checks.is_empty() {
            return Err(nothing_to_check(&name, &scenario, request.baseline, context));
        }
        Ok(Self { name, scenario, checks, baseline_path, baseline, earlier: None })
    }

    /// Lists the files that the scenario was read from, besides its own.
    pub fn included_files(&self) -> &[PathBuf] {
        &self.scenario.files()[1..]
    }

    pub fn play(self, request: &Request, context: &Context) -> Result<ScenarioResult, Interrupted> {
        let Self { name, scenario, checks, baseline_path, baseline, earlier } = self;
        let warnings = &context.warn_before_fights(&scenario, scenario.matchups());
        let judgements =
            judge_targets(&scenario, &checks, request.max_fights, &context.runner, warnings)?;
        let accepts = request.baseline == BaselineMode::Accept;
        // This comes after the front end's probe, which refuses a file that is no baseline at all.
        if accepts && baseline.is_none() && baseline_path.exists() {
            let name = display_name(&baseline_path);
            context.warn(format!("{name} cannot be read, and will be replaced"));
        }
        let (mut drift, mut now) = (Drift::default(), None);
        let measure = |from: Option<&Baseline>, records| {
            measure_drift(&scenario, from, records, request.max_fights, &context.runner, warnings)
        };
        if baseline.is_some() || accepts {
            (now, drift) = measure(baseline.as_ref(), accepts)?;
        }
        let current = baseline.as_ref().map(|baseline| (baseline, &drift));
        let since = earlier
            .map(|earlier| earlier.review(&scenario, current, |from| measure(Some(from), true)))
            .transpose()?;
        let in_force = now.as_ref().or(baseline.as_ref());
        if let Some(warning) = in_force.and_then(|it| noise_warning(&name, it, &scenario)) {
            context.warn(warning);
        }
        drop(baseline);
        context.warn_once(warnings);
        let mut tests: Vec<_> = (checks.iter().zip(&judgements))
            .map(|(check, judgement)| target_result(check, judgement, &scenario, request.undecided))
            .collect();
        let changed_inputs = std::mem::take(&mut drift.inputs);
        add_drift_results(&mut tests, drift, request);
        make_names_unique(&mut tests);
        let statuses = tests.iter().map(|test| test.status);
        let status =
            statuses.filter(|&status| status >= Status::Undecided).max().unwrap_or_default();
        Ok(ScenarioResult {
            name,
            status,
            seed: Some(scenario.settings().seed),
            tests,
            changed_inputs,
            since,
            is_altered: request.overrides.alter_the_scenario(),
            new_baseline: now.map(|now| (baseline_path, now)),
            ..ScenarioResult::default()
        })
    }
}

/// Refuses a comparison in which some matchup could not fail, and warns of one that the limit weakens.
fn check_fights(
    name: &str,
    baseline: &Baseline,
    max_fights: u64,
    context: &Context,
) -> Result<(), CommandError> {
    let [limit, accept, no_baseline] =
        ["max_fights", "accept", "no_baseline"].map(|option| context.option(option));
    let needed = counted(FEWEST_GATED, "fight");
    if let Some(fewest) = baseline.fights().min().filter(|&fights| fights < FEWEST_GATED) {
        return Err(CommandError::Message(format!(
            "{name}: its baseline has only {}, so there is nothing to check: it takes {needed} to judge a move\nRecord it again with {accept}.",
            counted(fewest, "fight")
        )));
    }
    if max_fights < FEWEST_GATED {
        return Err(CommandError::Message(format!(
            "{name}: {limit} is so low that there is nothing to check: it takes {needed} to judge a move\nRaise it, or check the targets alone with {no_baseline}."
        )));
    }
    if let Some(most) = baseline.fights().max().filter(|&fights| fights > max_fights) {
        context.warn(format!(
            "{name}: {limit} is below its baseline's {}, so a move could go unseen\nRaise it to at least that.",
            counted(most, "fight")
        ));
    }
    Ok(())
}

fn load_baseline(
    path: &Path,
    mode: BaselineMode,
    context: &Context,
) -> Result<Option<Baseline>, CommandError> {
    if mode == BaselineMode::Ignore || path.symlink_metadata().is_err() {
        return Ok(None);
    }
    let mut warnings = Vec::new();
    let loaded =
        Baseline::load(path, &format!("check {}", context.option("accept")), &mut warnings);
    warnings.into_iter().for_each(|warning| context.warn(warning));
    // Accepting is how a damaged baseline is mended, but one from a later version must not be replaced.
    if loaded.is_err() && mode == BaselineMode::Accept && !Baseline::is_newer(path) {
        return Ok(None);
    }
    Ok(Some(loaded?))
}

fn nothing_to_check(
    name: &str,
    scenario: &Scenario,
    mode: BaselineMode,
    context: &Context,
) -> CommandError {
    let [no_baseline, accept] = ["no_baseline", "accept"].map(|option| context.option(option));
    CommandError::Message(if !scenario.targets.is_empty() {
        format!("no target of {name} can be judged on these matchups alone\nLeave out the filters.")
    } else if mode == BaselineMode::Ignore {
        format!(
            "{name} has no targets, so with {no_baseline} there is nothing to check\nAdd [[targets]] to it."
        )
    } else {
        format!(
            "{name} has neither targets nor a baseline, so there is nothing to check\nAdd [[targets]] to it, or record a baseline with `fightlab check {accept} {}`.",
            context.path_argument(Path::new(name))
        )
    })
}
