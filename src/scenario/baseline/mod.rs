//! A baseline: the metrics of a scenario as they were accepted, and the inputs that gave them.
//!
//! It holds each metric's interval, and nothing of how that was made, so it serves under any seed
//! and any later version's dice.

mod diff;
mod inputs;
mod read;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

pub(crate) use self::diff::{EditKind, InputDiff, InputEdit};
pub(crate) use self::inputs::InputChange;
use self::inputs::stored;
use super::model::targets::targetable_metrics_of;
use super::model::{Entrants, Matchup, MatchupKey, Model};
use super::source::{Result, ScenarioError, quoted, wording};
use crate::metrics::Metric;

const MAX_BYTES: u64 = 1 << 30;

/// A matchup's metrics, by name.
pub(crate) type RecordedMetrics = IndexMap<String, RecordedMetric>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Baseline {
    /// Each input is listed under its path.
    pub inputs: IndexMap<String, String>,
    pub matchups: IndexMap<MatchupKey, RecordedMetrics>,
}

/// One metric of one matchup.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RecordedMetric {
    /// It is `None` where the metric was undefined.
    pub value: Option<f64>,
    /// The true value lies between these, which may be infinite.
    pub low: f64,
    pub high: f64,
    /// The value rests on this many fights.
    pub fights: u64,
}

impl Baseline {
    /// The newest format that this program reads, and the one that it writes.
    pub const FORMAT: u64 = 1;
    /// The most metrics that all its matchups may have together.
    pub const MAX_FIGURES: usize = 5_000_000;
    pub const SUFFIX: &str = ".baseline.csv";
    pub const COLUMNS: [&str; 9] =
        ["kind", "hero", "foe", "matchup", "name", "value", "low", "high", "fights"];

    pub fn path_beside(scenario: &Path) -> PathBuf {
        scenario.with_extension(&Self::SUFFIX[1..])
    }

    /// Gives the fights that each matchup played.
    pub fn fights(&self) -> impl Iterator<Item = u64> {
        let metrics = self.matchups.values();
        metrics.map(|metrics| metrics.values().map(|recorded| recorded.fights).max().unwrap_or(0))
    }

    /// Gives a metric's name as a baseline holds it.
    pub fn name(metric: &Metric) -> String {
        stored(&metric.name)
    }

    /// Gives a matchup's key as a baseline holds it.
    pub fn key(entrants: Entrants<'_>, matchup: &Matchup) -> MatchupKey {
        let key = matchup.key(entrants);
        let [hero, foe, name] = [key.hero, key.foe, key.name].map(|text| stored(&text));
        MatchupKey { hero, foe, name }
    }

    /// Lists a matchup's metrics. An item that only other foes drop is not among them, nor are the survivors of a
    /// lone fighter's side, which would fail a second time for each move of the win rate.
    pub fn metrics(model: &Model, matchup: &Matchup) -> Vec<Metric> {
        let sides = [&matchup.hero, &matchup.foe].into_iter();
        let fighters = sides.flat_map(|side| model.entrants().fighters_of(side));
        let (mut metrics, members) =
            (targetable_metrics_of(model, fighters), matchup.members(model.entrants()));
        metrics.retain(|metric| !metric.repeats_outcomes(members));
        metrics
    }

    /// Tells whether a metric comes with a fighter, as a drop does. Where it has no row, it was 0.
    pub fn omits_when_zero(model: &Model, metric: &Metric) -> bool {
        targetable_metrics_of(model, []).iter().all(|always| always.name != metric.name)
    }

    /// Lists the matchups foe by foe. A new monster's rows then stand together, so that branches which add
    /// monsters in different places merge.
    pub fn record(model: &Model, mut matchups: Vec<(&Matchup, RecordedMetrics)>) -> Self {
        matchups.sort_by_key(|&(matchup, _)| (&matchup.foe[..], &matchup.hero[..]));
        let keyed = |(matchup, metrics)| (Self::key(model.entrants(), matchup), metrics);
        Self { inputs: inputs::of(model), matchups: matchups.into_iter().map(keyed).collect() }
    }

    /// Refuses a scenario whose baseline could not be read back. It needs no fight.
    pub fn check_recordable(model: &Model) -> Result<()> {
        let inputs = inputs::of(model);
        let mut bytes: usize = inputs.iter().map(|(path, value)| row_bytes(&[path, value])).sum();
        let (mut keys, mut figures) = (HashSet::new(), 0);
        for matchup in model.matchups.all.iter() {
            let key = Self::key(model.entrants(), matchup);
            for metric in Self::metrics(model, matchup) {
                figures += 1;
                bytes += row_bytes(&[&key.hero, &key.foe, &key.name, &Self::name(&metric)]);
            }
            if figures > Self::MAX_FIGURES || bytes as u64 > MAX_BYTES {
                let limit = wording::number(Self::MAX_FIGURES as f64);
                let problem = format!(
                    "the baseline would be larger than the limit of {limit} figures or {} MiB",
                    MAX_BYTES >> 20
                );
                let remedy = "list fewer matchups, or split the scenario with `extends`";
                return Err(ScenarioError::new(problem).help(remedy));
            }
            if let Some(twice) = keys.replace(key) {
                let problem =
                    format!("a baseline would call two matchups {}", quoted(&twice.to_string()));
                return Err(ScenarioError::new(problem).help("rename one of them, or its fighter"));
            }
        }
        Ok(())
    }

    /// Version 0.1.0 quoted no foe's name. This gives its rows the keys that their matchups have now.
    pub fn update_keys(&mut self, model: &Model) {
        let (entrants, matchups) = (model.entrants(), &model.matchups);
        let keys: IndexMap<_, _> =
            matchups.all.iter().map(|matchup| (Self::key(entrants, matchup), matchup)).collect();
        for (key, matchup) in &keys {
            let foe = stored(&entrants.joined_name(&matchup.foe));
            let unquoted = MatchupKey { foe, ..key.clone() };
            if !self.matchups.contains_key(key)
                && !keys.contains_key(&unquoted)
                && let Some(metrics) = self.matchups.swap_remove(&unquoted)
            {
                self.matchups.insert(key.clone(), metrics);
            }
        }
    }

    /// Lists the inputs that a scenario has changed, and then those that it added or removed.
    pub fn input_changes(&self, model: &Model) -> Vec<InputChange> {
        inputs::changes(&self.inputs, &inputs::of(model))
    }
}

/// Overestimates the length of a row with these texts: quoting may double each, and 100 bytes hold the numbers.
fn row_bytes(texts: &[&String]) -> usize {
    texts.iter().map(|text| 2 * text.len()).sum::<usize>() + 100
}
