//! What a game reports of its actions, for [`actions`](crate::engine::actions).

use std::fmt::Display;

use fearless_simd::prelude::*;

use super::{At, Wave};
use crate::engine::{ActionTotals, Actor, Count, Mask, Side};

impl<S: Simd> Wave<'_, S> {
    /// Whether [`credit`](Self::credit) keeps anything of these fights. It does whenever they are sampled.
    #[inline(always)]
    pub fn is_credited(&self) -> bool {
        self.recorder.actions.is_open
    }

    /// Adds to an action of a fighter, under the name that it has in a replay.
    #[inline(always)]
    pub fn credit(&mut self, fighter: usize, action: &dyn Display, totals: ActionTotals) {
        self.credit_to(self.layout.side_of(fighter), fighter, action, totals);
    }

    /// Does the same for totals that may count for the fighter's opponents.
    #[inline(always)]
    pub fn credit_to(
        &mut self,
        side: Side,
        fighter: usize,
        action: &dyn Display,
        totals: ActionTotals,
    ) {
        let log = &mut self.recorder.actions;
        let line_up = if self.layout.side_of(fighter) == Side::Foe { log.line_up } else { 0 };
        log.add(Actor { side, line_up, fighter }, action, totals);
    }

    /// Counts the lanes in which a mask holds. Mark `lanes` `#[inline(always)]`.
    pub fn count_where(&mut self, lanes: impl Fn(&Wave<'_, S>, At) -> Mask<S>) -> u128 {
        self.pass(
            #[inline(always)]
            |wave| {
                let mut count = Count::new(wave.simd());
                for at in wave.vectors() {
                    count.add(lanes(wave, at));
                }
                count.total()
            },
        )
    }

    #[inline(always)]
    pub(in crate::engine) fn blow_counts(&self, side: Side) -> [u128; 3] {
        let tally = self.recorder.tally.side(side);
        [tally.attempts, tally.hits, tally.crits]
    }
}
