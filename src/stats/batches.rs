//! Metrics over consecutive batches of fights. Their variance gives intervals with no fight kept.

use std::ops::Range;

use rayon::prelude::*;

use crate::engine::contract::CompiledMatchup;
use crate::engine::{FightSettings, Interrupted, Runner, Tally};
use crate::metrics::{Fraction, Metric};

/// With fewer batches, the variance itself is so uncertain that intervals grow noticeably.
const FEWEST_BATCHES: u64 = 32;
pub(crate) const MOST_BATCHES: u64 = 128;

/// Below this, a batch leaves vector lanes idle.
const FULL_BATCH_FIGHTS: u64 = 2048;

/// One matchup's fights, as a whole and batch by batch.
pub(crate) struct Batches {
    pub total: Tally,
    /// Each metric's fraction in each batch. The list is empty for a metric that is no quotient.
    pub fractions: Vec<Vec<Fraction>>,
}

impl Batches {
    /// Plays at least one fight. The batches depend on the range alone, so those of two variants
    /// hold the same fights, and their sizes differ by at most one.
    pub fn play(
        runner: &Runner,
        compiled: &dyn CompiledMatchup,
        plan: FightSettings,
        fights: Range<u64>,
        metrics: &[Metric],
    ) -> Result<Self, Interrupted> {
        let size = fights.end - fights.start;
        let count = (size / FULL_BATCH_FIGHTS).clamp(FEWEST_BATCHES, MOST_BATCHES).min(size);
        let edge = |batch: u64| fights.start + size * batch / count;
        let play_one = |batch: u64| {
            let fights = edge(batch)..edge(batch + 1);
            let total = runner.tally_part(compiled.simulation(), plan, fights, count)?;
            let fractions =
                metrics.iter().map(|metric| Vec::from_iter(metric.fraction(&total, compiled)));
            Ok(Self { fractions: fractions.collect(), total })
        };
        // `try_reduce` would give any one of several errors, and not always the first.
        let joined = runner.install(|| {
            (0..count).into_par_iter().map(play_one).reduce_with(|a, b| Ok(a?.followed_by(b?)))
        });
        joined.expect("there is at least one fight")
    }

    fn followed_by(mut self, later: Self) -> Self {
        self.total.merge(&later.total);
        for (mine, theirs) in self.fractions.iter_mut().zip(later.fractions) {
            mine.extend(theirs);
        }
        self
    }
}
