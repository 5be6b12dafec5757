//! What a change did, arranged for whoever reviews it. `check` makes one from an earlier baseline, and `compare` from its
//! two sides.

use indexmap::IndexMap;
use serde::Serialize;

use crate::metrics::{Metric, Scale};
use crate::scenario::{InputEdit, MatchupKey};

#[derive(Debug, Default, Serialize)]
pub(crate) struct Review {
    pub inputs: Vec<InputEdit>,
    /// The group with the largest move comes first.
    pub groups: Vec<CauseGroup>,
    /// Each has one move, which is that of the leading metric from nothing or to nothing.
    pub added: Vec<MatchupMoves>,
    pub removed: Vec<MatchupMoves>,
    /// This counts the matchups that both sides have, and in which nothing moved.
    pub unmoved: u64,
}

/// The matchups that moved, and that the same changed inputs reach. The largest move comes first.
#[derive(Debug, Serialize)]
pub(crate) struct CauseGroup {
    /// These are paths. There are none if fightlab itself has changed.
    pub causes: Vec<String>,
    pub matchups: Vec<MatchupMoves>,
}

#[derive(Debug, Serialize)]
pub(crate) struct MatchupMoves {
    pub key: MatchupKey,
    /// The leading metric comes first if it moved, and then the largest moves.
    pub moves: Vec<MetricMove>,
}

#[derive(Debug, Serialize)]
pub(crate) struct MetricMove {
    pub metric: Metric,
    pub before: Option<f64>,
    pub after: Option<f64>,
}

impl Review {
    /// Takes the matchups that both sides have, with only their clear moves. `lead` names the metric that ranks them.
    /// `causes` is given a matchup and the names of its metrics that moved.
    pub(super) fn new(
        inputs: Vec<InputEdit>,
        mut matchups: Vec<MatchupMoves>,
        lead: &str,
        causes: impl Fn(&MatchupKey, &[&str]) -> Vec<String>,
    ) -> Self {
        let unmoved = matchups.extract_if(.., |matchup| matchup.moves.is_empty()).count() as u64;
        // Sizes are never negative, so their bits sort as they do.
        let rank = |it: &MetricMove| {
            let size = if it.metric.name == lead { it.change().map(f64::abs) } else { it.size() };
            std::cmp::Reverse((it.metric.name == lead, size.map(f64::to_bits)))
        };
        for MatchupMoves { moves, .. } in &mut matchups {
            let win_rate = moves.iter().find(|it| it.metric.name == "win_rate");
            if let Some(gain) = win_rate.and_then(MetricMove::change) {
                // A baseline keeps seven digits.
                let mirrors = |change: f64| (change + gain).abs() < 1e-6;
                moves.retain(|it| {
                    it.metric.name != "loss_rate" || !it.change().is_some_and(mirrors)
                });
            }
            moves.sort_by_key(rank);
        }
        matchups.sort_by_key(|matchup| rank(&matchup.moves[0]));
        let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
        for matchup in matchups {
            let moved = Vec::from_iter(matchup.moves.iter().map(|it| it.metric.name.as_str()));
            groups.entry(causes(&matchup.key, &moved)).or_default().push(matchup);
        }
        let groups = groups.into_iter().map(|(causes, matchups)| CauseGroup { causes, matchups });
        Self { inputs, groups: groups.collect(), unmoved, ..Self::default() }
    }
}

impl MetricMove {
    pub fn change(&self) -> Option<f64> {
        Some(self.after? - self.before?)
    }

    /// A percentile has none, since its whole rounds would always put it on top.
    fn size(&self) -> Option<f64> {
        let (before, after) = self.before.zip(self.after)?;
        match self.metric.scale {
            Scale::Whole => None,
            Scale::Share => Some((after - before).abs()),
            _ => Some((after - before).abs() / before.abs().max(after.abs())),
        }
    }
}
