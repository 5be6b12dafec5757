//! The mean of a figure over a group of matchups, with its 95% interval.
//!
//! Matchups share their luck, so their errors are not independent. Those that play equally many fights have the same
//! batches, whose variance then shows how far their errors add up. Between the others the worst is assumed, and their
//! bounds are added.

use std::collections::BTreeMap;

use super::paired::{BatchEstimate, Difference};

/// Its size does not grow with the matchups.
#[derive(Clone, Default)]
pub(crate) struct GroupMean {
    matchups: usize,
    /// There is a sum for each number of fights.
    sums: BTreeMap<u64, BatchEstimate>,
    lacks_a_figure: bool,
}

impl GroupMean {
    pub fn add(&mut self, figure: Option<&BatchEstimate>, fights: u64) {
        self.matchups += 1;
        let Some(figure) = figure else { return self.lacks_a_figure = true };
        let sum = self.sums.entry(fights).and_modify(|it| *it = it.plus_in_the_same_fights(figure));
        sum.or_insert_with(|| figure.clone());
    }

    /// As for a target, it is undefined if any matchup's figure is. The interval is kept between `least` and `most`.
    pub fn within(&self, least: f64, most: f64) -> Option<Difference> {
        let parts = self.sums.values().map(|sum| sum.over(self.matchups as f64).difference());
        let Difference { value, bounds } = parts.fold(Difference::NONE, |sum, part| Difference {
            value: sum.value + part.value,
            bounds: sum.bounds.zip(part.bounds).map(|(a, b)| (a.0 + b.0, a.1 + b.1)),
        });
        let bounds = bounds.map(|(low, high)| (low.max(least), high.min(most)));
        (!self.lacks_a_figure).then_some(Difference { value, bounds })
    }
}
