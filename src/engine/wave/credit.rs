//! What a game reports of its actions, for [`actions`](crate::engine::actions).

use fearless_simd::prelude::*;

use super::{At, Cells, Wave};
use crate::engine::recorder::NotedBlows;
use crate::engine::{ActionTotals, Actor, Count, Mask, Side};

impl<S: Simd> Wave<'_, S> {
    /// Whether [`credit`](Self::credit) keeps anything of these fights. It does whenever they are sampled.
    #[inline(always)]
    pub fn is_credited(&self) -> bool {
        self.recorder.actions.is_open
    }

    /// Adds to an action of a fighter, under the name that it has in a replay.
    #[inline(always)]
    pub fn credit(&mut self, fighter: usize, action: &str, totals: ActionTotals) {
        self.credit_to(self.layout.side_of(fighter), fighter, action, totals);
    }

    /// Does the same for totals that may count for the fighter's opponents.
    #[inline(always)]
    pub fn credit_to(&mut self, side: Side, fighter: usize, action: &str, totals: ActionTotals) {
        let log = &mut self.recorder.actions;
        let line_up = if self.layout.side_of(fighter) == Side::Foe { log.line_up } else { 0 };
        log.add(Actor { side, line_up, fighter }, action, totals);
    }

    /// Whether [`sample_blows`](Self::sample_blows) keeps anything of these fights. If not, skip it: it is not free.
    #[inline(always)]
    pub fn is_sampled(&self) -> bool {
        self.recorder.is_sampling()
    }

    /// In a credited wave, this takes the size of each landed blow, after defences and before it is cut to the
    /// target's health. Other lanes must be negative.
    #[inline(always)]
    pub fn noted_blows(&mut self) -> &mut Cells {
        self.recorder.noted().amounts
    }

    /// Reports the first lanes of the [noted blows](Self::noted_blows), which must fill whole vectors.
    #[inline(always)]
    pub fn sample_blows(&mut self, side: Side, lanes: usize) {
        self.recorder.sample_blows(self.simd, side, lanes);
    }

    #[inline(always)]
    pub(in crate::engine) fn noted(&mut self) -> NotedBlows<'_> {
        self.recorder.noted()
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
}
