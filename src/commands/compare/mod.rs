//! `compare`: what a change did to each matchup, and how much of that each changed value does alone.

mod choice;
mod groups;
mod outcome;
mod review;
mod targets;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::HashMap;

use indexmap::IndexSet;
use rayon::prelude::*;

use self::choice::chosen_matchups;
use self::groups::Gains;
use self::outcome::ComparedTargets;
pub(crate) use self::outcome::{
    ComparedGroups, ComparedMatchup, Move, MoveCause, Outcome, Presence,
};
use crate::commands::duration::warn_of_hours;
use crate::commands::fault::traced_to;
use crate::commands::metric_choice::suggested_metrics;
use crate::commands::wording::{grouped, range_of};
use crate::commands::{CommandError, Context, Grouping, MatchupNames, Overrides, choose_metrics};
use crate::engine::{Interrupted, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{ChangedInput, GameWarnings, InputDiff, Inputs, Matchup, Scenario, Settings};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, Difference, PairedFights, PairedSample};

pub(crate) struct Request {
    /// Both scenarios are as they were loaded, with no overrides yet.
    pub before: Scenario,
    pub after: Scenario,
    /// Its changes apply to `after` alone, and the rest to both sides.
    pub overrides: Overrides,
    /// With no names, all metrics are compared.
    pub metrics: Vec<String>,
    /// With any of these key columns, the outcome also has the mean move of each group.
    pub by: Vec<String>,
    /// Where several values changed, this plays each change alone as well.
    pub with_causes: bool,
    /// The outcome then has a review, for which a filter picks a renamed matchup under both its names.
    pub with_review: bool,
}

pub(crate) struct Plan {
    seed: u64,
    metrics: Vec<Metric>,
    key_columns: Vec<String>,
    groups: Option<ComparedGroups>,
    pairs: Vec<MatchupPair>,
    sides: [Scenario; 2],
    /// Only a review needs this.
    diff: Option<InputDiff>,
    warnings: GameWarnings,
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let Self { mut before, mut after, overrides, metrics: names, by, with_causes, .. } = self;
        overrides.change_values(&mut after, context)?;
        [&mut before, &mut after].into_iter().for_each(|it| overrides.change_settings(it));
        let diff = self.with_review.then(|| InputDiff::between(&before.model, &after.model));
        let [old, new] = &chosen_matchups([&before, &after], &overrides, diff.as_ref(), context)?;
        // This only keeps the estimate of the time to the chosen matchups.
        _ = overrides.filter(&mut before, context);
        warn_of_sides(&before, &after, context);
        let warnings = GameWarnings::default();
        for (scenario, matchups) in [(&before, old), (&after, new)] {
            context.runner.install(|| scenario.find_game_warnings(matchups, &warnings));
        }
        context.warn_once(&warnings);
        let metrics = choose_metrics(&[&after, &before], &names, &context.option("metric"))?;

        let columns = after.key_columns().joined(&before.key_columns());
        let groups = Grouping::new(&by, &columns, &[], context)?.map(|by| {
            let suggested = suggested_metrics(&metrics, &after);
            let is_suggested = |at: usize| suggested.iter().any(|it| it.name == metrics[at].name);
            let is_chief = |&at: &usize| at == 0 || !names.is_empty() || is_suggested(at);
            let chief_metrics = (0..metrics.len()).filter(is_chief).collect();
            ComparedGroups { by, chief_metrics, groups: Vec::new() }
        });
        let mut unmatched: HashMap<_, _> =
            old.iter().map(|old| (old.key(before.entrants()), old)).collect();
        let (mut pairs, mut differ_in_fights) = (Vec::new(), false);
        for new in new {
            let old = unmatched.remove(&new.key(after.entrants()));
            let own_fights = |matchup: &Matchup| matchup.options.get("fights").cloned();
            differ_in_fights |= old.is_some_and(|old| own_fights(old) != own_fights(new));
            let names = MatchupNames::new(&after, new, &columns);
            pairs.push(MatchupPair::new(names, [&before, &after], [old, Some(new)], with_causes));
        }
        for old in old.iter().filter(|old| unmatched.contains_key(&old.key(before.entrants()))) {
            let names = MatchupNames::new(&before, old, &columns);
            pairs.push(MatchupPair::new(names, [&before, &after], [Some(old), None], with_causes));
        }
        if differ_in_fights {
            context.warn(format!(
                "a matchup's own `fights` differs between the two sides, which must have the same luck\nBoth play as many as in BEFORE. {} chooses another number.",
                context.option("fights")
            ));
        }
        let seed = before.settings().seed;
        let key_columns = columns.columns().into();
        let sides = [before, after];
        Ok(Plan { seed, metrics, key_columns, groups, pairs, sides, diff, warnings })
    }
}

/// Gives each warning once, though both sides may have it.
fn warn_of_sides(before: &Scenario, after: &Scenario, context: &Context) {
    let [fights_option, seed_option] = ["fights", "seed"].map(|name| context.option(name));
    let mut warnings = IndexSet::<String>::new();
    for scenario in [before, after] {
        warnings.extend(scenario.reading_warnings().iter().cloned());
        warnings.extend(scenario.sweep().ignored_warning(&context.option("set")));
        if scenario.settings().precision.is_some() {
            warnings.insert(format!("`precision` has no part in a comparison, which plays all its fights\nChoose how many with {fights_option}."));
        }
    }
    let Settings { seed, fights, .. } = *before.settings();
    if (seed, fights) != (after.settings().seed, after.settings().fights) {
        warnings.insert(format!(
            "the two sides differ in `seed` or `fights`, but must have the same luck\nBoth play as BEFORE does: {} fights of seed {seed}. {fights_option} and {seed_option} choose others.",
            grouped(fights)
        ));
    }
    warnings.into_iter().for_each(|warning| context.warn(warning));
}

impl Plan {
    pub fn execute(self, context: &Context) -> Result<Outcome, CommandError> {
        let Self { seed, metrics, key_columns, mut groups, pairs, sides, diff, warnings } = self;
        let runner = &context.runner;
        let work = pairs.iter().map(|pair| pair.variants().saturating_mul(pair.fights));
        let variants: u64 = pairs.iter().map(MatchupPair::variants).sum();
        let repeats = variants as f64 / pairs.len() as f64;
        warn_of_hours(&sides[0], sides[0].matchups(), repeats, context)?;
        context.expect_fights(work.fold(0, u64::saturating_add));
        let fights = range_of(pairs.iter().map(|pair| pair.fights));
        let chosen = Vec::from_iter(pairs.iter().filter_map(|pair| pair.matchups[1].clone()));
        let play = |pair: MatchupPair| {
            let paired = PairedFights { runner, seed, fights: pair.fights };
            pair.play(&sides, &metrics, paired, groups.is_some(), &warnings)
        };
        let played = runner.install(|| try_map_in_order(pairs.into_par_iter(), play))?;
        groups.iter_mut().for_each(|groups| groups.fill(&played, &metrics));
        let mut matchups = Vec::from_iter(played.into_iter().map(|(matchup, _)| matchup));
        let targets = ComparedTargets::new(&sides[1], &chosen, &matchups, &metrics);
        matchups.sort_by_cached_key(|matchup| Reverse(importance(matchup, &metrics)));
        context.warn_once(&warnings);
        let (review, warnings) = (None, context.take_warnings());
        let outcome = Outcome {
            seed,
            fights,
            metrics,
            key_columns,
            matchups,
            groups,
            targets,
            review,
            warnings,
        };
        Ok(Outcome { review: diff.map(|diff| outcome.reviewed(&diff, &sides[1])), ..outcome })
    }
}

fn importance(matchup: &ComparedMatchup, metrics: &[Metric]) -> impl Ord + use<> {
    let first = matchup.moves[0].difference.map_or(0.0, |difference| difference.value.abs());
    let sizes =
        matchup.distinct_moves(metrics).into_iter().map(|(metric, moved)| moved.size(metric));
    // Sizes are never negative, so their bits sort as they do.
    let sizes = [first, sizes.fold(0.0, f64::max)].map(f64::to_bits);
    (!matchup.causes.is_empty(), matchup.presence != Presence::Both, sizes)
}

struct MatchupPair {
    names: MatchupNames,
    /// These are the matchup and its values before and after. At least one side has them.
    matchups: [Option<Matchup>; 2],
    inputs: [Option<Inputs>; 2],
    fights: u64,
    changes: Vec<ChangedInput>,
    plays_causes: bool,
}

impl MatchupPair {
    fn new(
        names: MatchupNames,
        scenarios: [&Scenario; 2],
        matchups: [Option<&Matchup>; 2],
        with_causes: bool,
    ) -> Self {
        let inputs = [0, 1].map(|side| Some(scenarios[side].inputs_of(matchups[side]?)));
        // Both sides must have the same luck, so they play as many fights as the earlier one says.
        let first = matchups[0].or(matchups[1]).expect("one side has the matchup");
        let fights = scenarios[0].settings_of(first).fights;
        let changes = match &inputs {
            [Some(before), Some(after)] => before.differences(after),
            _ => Vec::new(),
        };
        let (matchups, plays_causes) =
            (matchups.map(|it| it.cloned()), with_causes && changes.len() > 1);
        Self { names, matchups, inputs, fights, changes, plays_causes }
    }

    /// Counts the variants that [`Self::play`] plays at most.
    fn variants(&self) -> u64 {
        let alone = if self.plays_causes { self.changes.len() as u64 } else { 0 };
        if self.changes.is_empty() { 1 } else { 2 + alone }
    }

    fn play(
        self,
        scenarios: &[Scenario; 2],
        metrics: &[Metric],
        fights: PairedFights<'_>,
        keeps_gains: bool,
        warnings: &GameWarnings,
    ) -> Result<(ComparedMatchup, Gains), CommandError> {
        let Self { names, matchups, inputs: [old, new], changes, plays_causes, .. } = self;
        let presence = match (&old, &new) {
            (None, _) => Presence::Added,
            (_, None) => Presence::Removed,
            _ => Presence::Both,
        };
        let is_untouched = presence == Presence::Both && changes.is_empty();
        if is_untouched
            && !keeps_gains
            && let (Some(inputs), Some(matchup)) = (&old, &matchups[0])
        {
            let moves = unmoved(inputs, metrics, fights, warnings);
            let moves = moves.map_err(traced_to(&scenarios[0], matchup))?;
            let matchup =
                ComparedMatchup { names, presence, moves, causes: Vec::new(), interplay: None };
            return Ok((matchup, Gains { fights: fights.fights, estimates: Vec::new() }));
        }
        let sample = |inputs: &Option<Inputs>| {
            inputs.as_ref().map(|inputs| fights.sample(inputs, metrics)).transpose()
        };
        let as_written = |side: usize, inputs: &Option<Inputs>| match &matchups[side] {
            Some(matchup) => sample(inputs).map_err(traced_to(&scenarios[side], matchup)),
            None => Ok(None),
        };
        let before = as_written(0, &old)?;
        let after = if is_untouched { before.clone() } else { as_written(1, &new)? };
        warnings.add(before.iter().chain(&after).flat_map(|sample| sample.warnings.clone()));

        let gains_of = |inputs: &Option<Inputs>, sample: &Option<PairedSample>| {
            let inputs = [old.as_ref()?, inputs.as_ref()?];
            Some(sample.as_ref()?.gains_over(before.as_ref()?, inputs, metrics))
        };
        let gains = gains_of(&new, &after).unwrap_or_else(|| vec![None; metrics.len()]);
        let difference = |gains: &[Option<BatchEstimate>], metric: usize| {
            Some(gains[metric].as_ref()?.difference_in(&metrics[metric]))
        };
        let moves = (0..metrics.len()).map(|metric| Move {
            before: value(&before, metric),
            after: value(&after, metric),
            difference: difference(&gains, metric),
        });

        let play_alone = |change: &ChangedInput| match (&old, &new) {
            _ if changes.len() == 1 => Ok(Some(gains.clone())),
            (Some(old), Some(new)) if plays_causes => {
                let mixed = old.with_difference(change, new);
                Ok(gains_of(&mixed, &unless_faulty(sample(&mixed))?.flatten()))
            }
            _ => Ok(None),
        };
        let alone: Vec<_> = changes.iter().map(play_alone).collect::<Result<_, Interrupted>>()?;
        let interplay = |metric: usize| {
            let mut rest = gains[metric].clone()?;
            for gains in alone.iter().flatten() {
                rest = rest.minus(gains[metric].as_ref()?);
            }
            Some(rest.difference())
        };
        let causes = changes.into_iter().zip(&alone).map(|(change, gains)| {
            let effects = |gains| (0..metrics.len()).map(|at| difference(gains, at)).collect();
            MoveCause { change, alone: gains.as_deref().map(effects) }
        });
        let interplay = plays_causes.then(|| (0..metrics.len()).map(interplay).collect());
        let (moves, causes) = (moves.collect(), causes.collect());
        let estimates = if keeps_gains { gains } else { Vec::new() };
        let gains = Gains { fights: fights.fights, estimates };
        Ok((ComparedMatchup { names, presence, moves, causes, interplay }, gains))
    }
}

/// A matchup that no change reaches needs no intervals, and so no batches.
fn unmoved(
    inputs: &Inputs,
    metrics: &[Metric],
    paired: PairedFights<'_>,
    warnings: &GameWarnings,
) -> Result<Vec<Move>, Interrupted> {
    let compiled = inputs.compile();
    let tally =
        paired.runner.tally(compiled.simulation(), paired.plan(inputs), 0..paired.fights)?;
    warnings.add(compiled.warnings());
    let values = metrics.iter().map(|metric| inputs.own_formulas.take(metric, &tally, &*compiled));
    Ok(values
        .map(|it| Move { before: it, after: it, difference: it.and(Some(Difference::NONE)) })
        .collect())
}

fn value(sample: &Option<PairedSample>, metric: usize) -> Option<f64> {
    Some(sample.as_ref()?.estimates[metric].as_ref()?.value)
}
