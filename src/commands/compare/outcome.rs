//! What `compare` found.

use std::ops::RangeInclusive;

use serde::Serialize;

use crate::commands::review::Review;
use crate::commands::run::CheckResult;
use crate::commands::{Group, Grouping, MatchupNames};
use crate::metrics::{Metric, Scale};
use crate::scenario::ChangedInput;
use crate::stats::paired::Difference;

/// Every list of moves or differences in it has one for each metric.
#[derive(Debug, Serialize)]
pub(crate) struct Outcome {
    pub seed: u64,
    /// Each matchup played a number of fights in this range.
    pub fights: RangeInclusive<u64>,
    /// The first metric ranks the matchups.
    pub metrics: Vec<Metric>,
    pub key_columns: Vec<String>,
    /// The largest movers come first, then those that came or went, then the untouched.
    pub matchups: Vec<ComparedMatchup>,
    pub groups: Option<ComparedGroups>,
    pub targets: ComparedTargets,
    /// It is there if the request asked for it.
    #[serde(skip)]
    pub review: Option<Review>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct ComparedTargets {
    /// Each check of the later side is judged on the figures before, and on those after.
    pub checks: Vec<[CheckResult; 2]>,
    /// This counts the checks whose metric or matchups were not compared.
    pub unjudged: u64,
}

/// A group has only the matchups that both sides have, so that its two means are of the same matchups.
#[derive(Debug, Serialize)]
pub(crate) struct ComparedGroups {
    pub by: Grouping,
    /// These are the positions of the metrics that a person is shown.
    pub chief_metrics: Vec<usize>,
    pub groups: Vec<Group<Vec<Move>>>,
}

#[derive(Debug, Serialize)]
pub(crate) struct ComparedMatchup {
    pub names: MatchupNames,
    pub presence: Presence,
    pub moves: Vec<Move>,
    pub causes: Vec<MoveCause>,
    /// This is the whole move less what each cause does alone. It is there only if several were played alone.
    pub interplay: Option<Vec<Option<Difference>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Presence {
    Both,
    Added,
    Removed,
}

/// One metric of one matchup, before and after.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Move {
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub difference: Option<Difference>,
}

/// One changed value.
#[derive(Debug, Serialize)]
pub(crate) struct MoveCause {
    pub change: ChangedInput,
    /// It is `None` if the change was not played alone, or is not valid without the others.
    pub alone: Option<Vec<Option<Difference>>>,
}

impl ComparedMatchup {
    /// Pairs the metrics with their moves, without those that would only repeat the win rate. The first is always kept.
    pub fn distinct_moves<'a>(&self, metrics: &'a [Metric]) -> Vec<(&'a Metric, Move)> {
        let has_win_rate = metrics.iter().any(|metric| metric.name == "win_rate");
        let mut moves = Vec::from_iter(metrics.iter().zip(self.moves.iter().copied()));
        moves.retain(|(metric, _)| {
            metric.name == metrics[0].name
                || !(has_win_rate && metric.repeats_outcomes(self.names.members))
        });
        moves
    }
}

impl MoveCause {
    pub fn effect_on(&self, metric: usize) -> Option<Difference> {
        self.alone.as_ref()?[metric]
    }
}

impl Move {
    /// Whether it moved by more than noise, or came to be defined or ceased to be.
    pub fn is_clear(self) -> bool {
        self.difference.map_or(self.before.is_some() != self.after.is_some(), Difference::is_clear)
    }

    /// Gives a size from 0 to 1, to rank metrics by: a share's move as it is, and any other relative to the value.
    pub fn size(self, metric: &Metric) -> f64 {
        match self.before.zip(self.after) {
            _ if !self.is_clear() => 0.0,
            Some((before, after)) if metric.scale == Scale::Share => (after - before).abs(),
            Some((before, after)) => (after - before).abs() / before.abs().max(after.abs()),
            None => 1.0,
        }
    }
}
