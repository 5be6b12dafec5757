//! The fights of a scenario that keeps changing, played roughly at first and in the end exactly as `run` plays them.
//!
//! A matchup keeps its fights for as long as its values stay the same. Where they differ from the saved scenario's,
//! both play the same fights, which gives the paired change.

use std::collections::HashMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::fault::traced_to;
use super::run::TallySource;
use super::{CommandError, Context};
use crate::engine::{Interrupted, Runner, Tally, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{GameWarnings, Inputs, Matchup, MatchupKey, Scenario, Settings};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, Difference, PairedSample};
use crate::stats::precision;

/// A pass gives each matchup one of these numbers of fights. They are fixed, so that the saved scenario plays each once.
const LEVELS: [u64; 6] = [1 << 7, 1 << 11, 1 << 15, 1 << 19, 1 << 23, u64::MAX];

/// The first pass takes the finest level that needs no more fights than this, and each later one 16 times as many.
const FIRST_PASS_FIGHTS: f64 = 131_072.0;

/// A level counts single fights, so it gives long attempts only this many.
const FEWEST_ATTEMPTS: u64 = 32;

/// A rough sample of fewer fights gets no intervals, since their batches would take far longer than the fights.
const FEWEST_BATCHED: u64 = 1024;

/// With a `precision`, each change may ask the saved scenario for another number of fights.
const MOST_SAMPLES: usize = LEVELS.len() + 1;

#[derive(Default)]
pub(crate) struct Preview {
    /// The samples are of no use once these metrics or the text of the rules change.
    metrics: Vec<Metric>,
    rules: Option<String>,
    /// These are in the order of the shown scenario's matchups.
    entries: Vec<Entry>,
    next_level: usize,
    passes: i32,
}

struct Entry {
    key: MatchupKey,
    shown: Variant,
    /// It is `None` if the saved scenario has the same values, lacks the matchup or cannot play it.
    saved: Option<Variant>,
    /// An attempt takes up to this many single fights.
    weight: f64,
    /// The latest pass played this many.
    fights: u64,
}

/// One set of a matchup's values, and its samples by their number of fights.
struct Variant {
    inputs: Inputs,
    settings: Settings,
    samples: IndexMap<u64, PairedSample>,
    /// `run` plays this many. It is known once they have been played.
    exact_fights: Option<u64>,
}

impl Preview {
    /// Turns to new scenarios, and forgets all the fights that neither has.
    pub fn start(&mut self, saved: &Scenario, shown: &Scenario) {
        let (metrics, rules) = (shown.metrics(), shown.game().rules_text());
        if !metrics.iter().map(|it| &it.name).eq(self.metrics.iter().map(|it| &it.name))
            || rules != self.rules.as_deref()
        {
            (self.rules, self.entries) = (rules.map(String::from), Vec::new());
        }
        let variants =
            |old: Entry| (old.key, Vec::from_iter(old.saved.into_iter().chain([old.shown])));
        let mut known: HashMap<_, _> = self.entries.drain(..).map(variants).collect();
        let in_saved: HashMap<_, _> =
            saved.matchups().iter().map(|it| (it.key(saved.entrants()), it)).collect();
        let entry = |matchup: &Matchup| {
            let key = matchup.key(shown.entrants());
            let mut known = known.remove(&key).unwrap_or_default();
            let mut reuse = |new: Variant| match known.iter().position(|old| old.is_same(&new)) {
                Some(at) => known.swap_remove(at),
                None => new,
            };
            let weight = shown.contest(matchup).most_fights(shown.game());
            let shown = reuse(Variant::of(shown, matchup));
            let saved = in_saved.get(&key).map(|matchup| Variant::of(saved, matchup));
            let saved = saved.filter(|saved| !saved.is_same(&shown)).map(reuse);
            Entry { key, shown, saved, weight, fights: 0 }
        };
        self.entries = shown.matchups().iter().map(entry).collect();
        (self.metrics, self.next_level, self.passes) = (metrics, 0, 0);
    }

    /// Plays the next pass over the scenario that is shown. After a cancelled one, [`Self::start`] must come first.
    pub fn refine(&mut self, shown: &Scenario, context: &Context) -> Result<(), CommandError> {
        let most = FIRST_PASS_FIGHTS * 16f64.powi(self.passes);
        let cost = |level: usize| self.entries.iter().map(|it| it.cost(LEVELS[level])).sum::<f64>();
        let mut levels = self.next_level..LEVELS.len();
        let level = levels.rfind(|&level| cost(level) <= most).unwrap_or(self.next_level);
        (self.next_level, self.passes) = (level + 1, self.passes + 1);
        let (metrics, runner) = (&self.metrics, &context.runner);
        let play = |(entry, matchup): (&mut Entry, &Matchup)| {
            entry.play(LEVELS[level], metrics, runner).map_err(traced_to(shown, matchup))
        };
        let entries = self.entries.par_iter_mut().zip(shown.matchups()).with_max_len(1);
        runner.install(|| try_map_in_order(entries, play)).map(drop)
    }

    /// Gives the fewest fights of any matchup that has not yet played all of its own, or `None` once all have.
    pub fn rough_fights(&self) -> Option<u64> {
        let rough = self.entries.iter().filter(|it| it.shown.exact_fights.is_none());
        rough.map(|it| it.fights).min()
    }

    /// Gives a matchup's change from the saved scenario in each metric, unless its values are the saved ones.
    pub fn changes(&self, matchup: usize) -> Option<Vec<Option<Difference>>> {
        let Entry { shown, saved, fights, .. } = &self.entries[matchup];
        let [after, before] = [shown, saved.as_ref()?].map(|it| &it.samples[fights].estimates);
        let change = |(at, metric): (usize, &Metric)| {
            Some(after[at].as_ref()?.minus(before[at].as_ref()?).difference_in(metric))
        };
        Some(self.metrics.iter().enumerate().map(change).collect())
    }
}

impl TallySource for &Preview {
    fn tally(&mut self, matchup: usize, warnings: &GameWarnings) -> Result<Tally, CommandError> {
        let Entry { shown, fights, .. } = &self.entries[matchup];
        let sample = &shown.samples[fights];
        warnings.add(sample.warnings.clone());
        Ok(sample.tally.clone())
    }

    fn misfit(&self) -> Option<String> {
        None
    }
}

impl Entry {
    /// Gives `None` for all the fights, which are also played in place of a large part of them.
    fn rough_fights(&self, level: u64) -> Option<u64> {
        let fights = ((level as f64 / self.weight) as u64).max(FEWEST_ATTEMPTS);
        let is_rough = level < u64::MAX && fights <= self.shown.settings.fights / 4;
        (is_rough && self.shown.exact_fights.is_none()).then_some(fights)
    }

    /// Counts the single fights that a level still needs.
    fn cost(&self, level: u64) -> f64 {
        let Variant { exact_fights, settings, .. } = &self.shown;
        let fights = self.rough_fights(level).or(*exact_fights).unwrap_or(settings.fights);
        let variants = self.saved.iter().chain([&self.shown]);
        let unplayed = variants.filter(|it| !it.samples.contains_key(&fights)).count();
        unplayed as f64 * fights as f64 * self.weight
    }

    fn play(&mut self, level: u64, metrics: &[Metric], runner: &Runner) -> Result<(), Interrupted> {
        let rough = self.rough_fights(level);
        self.fights = rough.map_or_else(|| self.shown.count_exact_fights(runner), Ok)?;
        self.shown.play(self.fights, metrics, runner)?;
        if let Some(saved) = &mut self.saved
            && unless_faulty(saved.play(self.fights, metrics, runner))?.is_none()
        {
            self.saved = None;
        }
        self.shown.exact_fights = rough.is_none().then_some(self.fights);
        Ok(())
    }
}

impl Variant {
    fn of(scenario: &Scenario, matchup: &Matchup) -> Self {
        let settings = Settings { damage_fights: 0, ..scenario.settings_of(matchup) };
        let inputs = scenario.inputs_of(matchup);
        Self { inputs, settings, samples: IndexMap::new(), exact_fights: None }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.settings == other.settings && self.inputs.differences(&other.inputs).is_empty()
    }

    fn count_exact_fights(&self, runner: &Runner) -> Result<u64, Interrupted> {
        match (self.exact_fights, self.settings.precision) {
            (Some(fights), _) => Ok(fights),
            (None, None) => Ok(self.settings.fights),
            (None, Some(_)) => {
                let (compiled, plan) = (self.inputs.compile(), self.settings.plan());
                Ok(precision::play(runner, &*compiled, plan, &self.settings)?.fights())
            }
        }
    }

    fn play(
        &mut self,
        fights: u64,
        metrics: &[Metric],
        runner: &Runner,
    ) -> Result<(), Interrupted> {
        if self.samples.contains_key(&fights) {
            return Ok(());
        }
        let (compiled, own) = (&*self.inputs.compile(), &self.inputs.own_formulas);
        let plan = self.settings.plan();
        let sample = if fights >= FEWEST_BATCHED.min(self.settings.fights) {
            PairedSample::play(runner, compiled, plan, fights, metrics, own)?
        } else {
            let tally = runner.tally(compiled.simulation(), plan, 0..fights)?;
            let estimate = |metric| own.take(metric, &tally, compiled).map(BatchEstimate::bare);
            let estimates = metrics.iter().map(estimate).collect();
            PairedSample { tally, estimates, warnings: compiled.warnings() }
        };
        self.samples.truncate(MOST_SAMPLES - 1);
        self.samples.insert(fights, sample);
        Ok(())
    }
}
