//! Adds up what an action does in one pass over a wave.

use std::fmt::Display;

use fearless_simd::prelude::*;

use super::ActionTotals;
use crate::engine::{At, Column, Count, Ints, Mask, MaskExt, Side, Sum, Wave};

#[derive(Clone, Copy)]
pub(crate) struct ActionSums<S: Simd> {
    pub uses: Count<S>,
    pub hits: Count<S>,
    pub crits: Count<S>,
    pub healing: Sum<S>,
    damage: Sum<S>,
    kills: Count<S>,
}

impl<S: Simd> ActionSums<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let (count, sum) = (Count::new(simd), Sum::new(simd));
        Self { uses: count, hits: count, crits: count, healing: sum, damage: sum, kills: count }
    }

    /// Takes the health removed, and what that left. `SMALL` promises that it fits 16 bits.
    #[inline(always)]
    pub fn add_damage<const SMALL: bool>(&mut self, removed: Ints<S>, left: Ints<S>) {
        if SMALL {
            self.damage.add_small(removed)
        } else {
            self.damage.add(removed)
        }
        self.kills.add(left.simd_eq(0) & removed.simd_gt(0));
    }

    #[inline(always)]
    pub fn totals(&self) -> ActionTotals {
        ActionTotals {
            uses: self.uses.total(),
            hits: self.hits.total(),
            crits: self.crits.total(),
            damage: self.damage.total(),
            healing: self.healing.total(),
            kills: self.kills.total(),
        }
    }
}

/// A fighter's health before a pass, from which that pass's totals follow without a change to its loop.
pub(crate) struct HealthSnapshot {
    column: Column,
    before: Vec<i32>,
    /// These are the other side's attempts, hits and crits so far.
    blows: (Side, [u128; 3]),
}

impl HealthSnapshot {
    /// Gives `None` unless the wave is credited.
    #[inline(always)]
    pub fn of<S: Simd>(fighter: usize, wave: &mut Wave<'_, S>) -> Option<Self> {
        if !wave.is_credited() {
            return None;
        }
        let (column, side) =
            (wave.layout().health(fighter), wave.layout().side_of(fighter).other());
        let lanes = wave.fights().next_multiple_of(Ints::<S>::LEN);
        let before = wave.columns_mut(column, 1)[0].0[..lanes].to_vec();
        Some(Self { column, before, blows: (side, wave.blow_counts(side)) })
    }

    /// Credits an action with the [changes](Self::changes).
    #[inline(always)]
    pub fn credit_changes<S: Simd>(
        &self,
        fighter: usize,
        action: &dyn Display,
        wave: &mut Wave<'_, S>,
    ) {
        let totals = self.changes(wave);
        wave.credit(fighter, action, totals);
    }

    /// Each change of the health is a use.
    #[inline(always)]
    pub fn changes<S: Simd>(&self, wave: &mut Wave<'_, S>) -> ActionTotals {
        self.changes_where(
            wave,
            #[inline(always)]
            |wave, at| wave.holds_fight(at),
        )
    }

    /// Each blow that the other side has since attempted is a use.
    pub fn blows<S: Simd>(&self, wave: &mut Wave<'_, S>) -> ActionTotals {
        let (side, before) = self.blows;
        let now = wave.blow_counts(side);
        let [uses, hits, crits] = [0, 1, 2].map(|count| now[count] - before[count]);
        ActionTotals { uses, hits, crits, ..self.changes(wave) }
    }

    /// Does the same as [`Self::changes`] for some lanes. Mark `lanes` `#[inline(always)]`.
    #[inline(always)]
    pub fn changes_where<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        lanes: impl Fn(&Wave<'_, S>, At) -> Mask<S>,
    ) -> ActionTotals {
        wave.pass(
            #[inline(always)]
            |wave| {
                let mut sums = ActionSums::new(wave.simd());
                for at in wave.vectors() {
                    let before = &self.before[at.0..at.0 + Ints::<S>::LEN];
                    let left = wave.get(self.column, at);
                    let lost =
                        lanes(wave, at).keep(Ints::<S>::from_slice(wave.simd(), before) - left);
                    sums.uses.add(!lost.simd_eq(0));
                    sums.add_damage::<false>(lost.max(0), left);
                    sums.healing.add((-lost).max(0));
                }
                sums.totals()
            },
        )
    }
}
