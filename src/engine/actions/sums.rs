//! Adds up what an action does in one pass over a wave.

use fearless_simd::prelude::*;

use super::ActionTotals;
use crate::engine::{At, Blows, Column, Count, Ints, Mask, MaskExt, Side, Sum, Wave};

#[derive(Clone, Copy)]
pub(crate) struct ActionSums<S: Simd> {
    pub uses: Count<S>,
    pub healing: Sum<S>,
    damage: Sum<S>,
    kills: Count<S>,
}

impl<S: Simd> ActionSums<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (count, sum) = (Count::new(simd), Sum::new(simd));
        Self { uses: count, healing: sum, damage: sum, kills: count }
    }

    /// Takes the health removed by what is no blow, and the health that this left. Each loss is a use.
    #[inline(always)]
    pub fn add_loss(&mut self, removed: Ints<S>, left: Ints<S>) {
        self.uses.add(removed.simd_gt(0));
        self.damage.add(removed);
        self.kills.add(left.simd_eq(0) & removed.simd_gt(0));
    }

    /// Takes the health restored, where each gain is a use.
    #[inline(always)]
    pub fn add_gain(&mut self, restored: Ints<S>) {
        self.uses.add(restored.simd_gt(0));
        self.healing.add(restored);
    }

    #[inline(always)]
    pub fn totals(&self) -> ActionTotals {
        ActionTotals {
            uses: self.uses.total(),
            hits: 0,
            crits: 0,
            damage: self.damage.total(),
            healing: self.healing.total(),
            kills: self.kills.total(),
        }
    }
}

/// Notes one pass's blows in a wave that is credited. In any other it costs a branch.
#[derive(Clone, Copy)]
pub(crate) struct BlowCredit {
    is_open: bool,
    lanes: usize,
}

impl BlowCredit {
    /// Takes whether the wave [is credited](Wave::is_credited). A constant spares a loop the branch.
    #[inline(always)]
    pub fn new(is_open: bool) -> Self {
        Self { is_open, lanes: 0 }
    }

    /// `missed` is negative where no blow has landed, and 0 elsewhere.
    #[inline(always)]
    pub(in crate::engine) fn add<S: Simd>(
        &mut self,
        wave: &mut Wave<'_, S>,
        [amounts, missed, health]: [Ints<S>; 3],
    ) {
        if self.is_open {
            let (at, noted) = (Wave::<S>::vector_at(self.lanes), wave.noted());
            noted.amounts.set::<S>(at, amounts | missed);
            noted.healths.set::<S>(at, health);
            self.lanes += Ints::<S>::LEN;
        }
    }

    /// Samples the blows of a side, and gives their totals with these counts. Gives `None` unless the wave is credited.
    #[inline(always)]
    pub fn totals<S: Simd>(
        self,
        side: Side,
        blows: Blows<S>,
        wave: &mut Wave<'_, S>,
    ) -> Option<ActionTotals> {
        if !self.is_open {
            return None;
        }
        wave.sample_blows(side, self.lanes);
        let all = self.totals_where(
            wave,
            #[inline(always)]
            |wave, _| Mask::<S>::splat(wave.simd(), true),
        );
        let [uses, hits, crits] = [blows.attempts.total(), blows.hits.total(), blows.crits.total()];
        Some(ActionTotals { uses, hits, crits, ..all })
    }

    /// Gives the damage and the kills in some lanes, each of which is a use. The vectors are numbered in the order in
    /// which they were noted. Mark `lanes` `#[inline(always)]`.
    #[inline(always)]
    pub fn totals_where<S: Simd>(
        self,
        wave: &mut Wave<'_, S>,
        lanes: impl Fn(&Wave<'_, S>, At) -> Mask<S>,
    ) -> ActionTotals {
        wave.pass(
            #[inline(always)]
            move |wave| {
                let (simd, mut sums) = (wave.simd(), ActionSums::new(wave.simd()));
                for at in At::all::<S>(self.lanes) {
                    let (is_own, noted) = (lanes(wave, at), wave.noted());
                    let (amount, health) =
                        (noted.amounts.get(simd, at), noted.healths.get(simd, at));
                    let removed = amount.min(health);
                    sums.uses.add(is_own);
                    sums.damage.add(is_own.keep(removed.max(0)));
                    sums.kills.add(is_own & removed.simd_eq(health));
                }
                sums.totals()
            },
        )
    }
}

/// A fighter's health before a pass, from which that pass's totals follow without a change to its loop.
pub(crate) struct HealthSnapshot {
    column: Column,
    before: Vec<i32>,
}

impl HealthSnapshot {
    /// Gives `None` unless the wave is credited.
    #[inline(always)]
    pub fn of<S: Simd>(fighter: usize, wave: &mut Wave<'_, S>) -> Option<Self> {
        if !wave.is_credited() {
            return None;
        }
        let column = wave.layout().health(fighter);
        let lanes = wave.fights().next_multiple_of(Ints::<S>::LEN);
        let before = wave.columns_mut(column, 1)[0].0[..lanes].to_vec();
        Some(Self { column, before })
    }

    /// Credits an action with the [changes](Self::changes).
    #[inline(always)]
    pub fn credit_changes<S: Simd>(&self, fighter: usize, action: &str, wave: &mut Wave<'_, S>) {
        let totals = self.changes(wave);
        wave.credit(fighter, action, totals);
    }

    /// Each change of the health is a use.
    #[inline(always)]
    pub fn changes<S: Simd>(&self, wave: &mut Wave<'_, S>) -> ActionTotals {
        wave.pass(
            #[inline(always)]
            |wave| {
                let mut sums = ActionSums::new(wave.simd());
                for at in wave.vectors() {
                    let before = &self.before[at.0..at.0 + Ints::<S>::LEN];
                    let left = wave.get(self.column, at);
                    let lost = wave
                        .holds_fight(at)
                        .keep(Ints::<S>::from_slice(wave.simd(), before) - left);
                    sums.add_loss(lost.max(0), left);
                    sums.add_gain((-lost).max(0));
                }
                sums.totals()
            },
        )
    }
}
