//! The instructions with side effects that a duel needs.

use fearless_simd::prelude::*;

use super::doubles::split;
use super::{Execution, Tile};
use crate::engine::{Blows, Ints, MaskExt, Side, Sum, Wave, damaged};
use crate::language::ir::graph::SideEffect;

impl<S: Simd, const LISTED: bool> Execution<'_, S, LISTED> {
    /// Returns false if a run-time check failed.
    #[inline(always)]
    pub(super) fn effect(
        self,
        effect: SideEffect,
        wave: &mut Wave<'_, S>,
        out: &mut Tile<i32>,
    ) -> bool {
        match effect {
            SideEffect::Blow(side) => self.blow(side, wave, out),
            SideEffect::Miss(side) => self.miss(side, wave),
            SideEffect::Heal(side) => self.heal(side, wave, out),
            SideEffect::Count(counter) => wave.add(self.compiled.counters[counter], self.sum()),
            SideEffect::Store(slot) => self.store(slot, wave),
            SideEffect::Check(check) if self.holds_anywhere() => {
                self.fail(check, wave);
                return false;
            }
            SideEffect::Cut(limit) if self.holds_anywhere() => self.note_cuts(limit),
            _ => {}
        }
        true
    }

    #[cold]
    fn fail(self, check: usize, wave: &mut Wave<'_, S>) {
        let (mask, compiled) = (self.whole(0), self.compiled);
        let lane = self.single_lanes().find(|&lane| mask.lane(lane) != 0).unwrap_or(0);
        let (operand, actor) = (self.real(1).lane(lane), self.whole(2).lane(lane) as usize);
        wave.fail(self.program.checks[check].error(
            &compiled.rules,
            &compiled.values,
            actor,
            operand,
        ));
    }

    #[inline(always)]
    fn blow(self, side: Side, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let (guard, target, actor) = (self.whole(0), self.whole(1), self.whole(2));
        let (amounts, critical, aimed) = (self.whole(3), self.whole(4), self.whole(5));
        let mut blows = Blows::new(self.simd);
        for lane in self.lanes() {
            let health = target.at(lane);
            let tries = (guard.at(lane) & health.min(actor.at(lane))).simd_gt(0);
            let lands = tries & aimed.mask(lane);
            let left = damaged::<S>(health, lands.keep(amounts.at(lane)));
            left.store_slice(&mut out.0[lane..lane + Ints::<S>::LEN]);
            blows.attempts.add(tries);
            blows.hits.add(lands);
            blows.crits.add(lands & critical.mask(lane));
        }
        wave.add_blows(side, blows);
        if wave.is_sampled() {
            for lane in self.lanes() {
                let weaker = target.at(lane).min(actor.at(lane));
                let lands = (guard.at(lane) & aimed.at(lane) & weaker).simd_gt(0);
                wave.sample_blows(side, lands, amounts.at(lane));
            }
        }
    }

    #[inline(always)]
    fn miss(self, side: Side, wave: &mut Wave<'_, S>) {
        let (guard, hero, foe) = (self.whole(0), self.whole(1), self.whole(2));
        let mut blows = Blows::new(self.simd);
        for lane in self.lanes() {
            blows.attempts.add((guard.at(lane) & hero.at(lane).min(foe.at(lane))).simd_gt(0));
        }
        wave.add_blows(side, blows);
    }

    #[inline(always)]
    fn heal(self, side: Side, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let (guard, healths, full, amounts) =
            (self.whole(0), self.whole(1), self.whole(2), self.whole(3));
        for lane in self.lanes() {
            let health = healths.at(lane);
            let amounts = (guard.at(lane) & health).simd_gt(0).keep(amounts.at(lane));
            let restored = wave.heal(side, self.at(lane), [health, full.at(lane)], amounts);
            (health + restored).store_slice(&mut out.0[lane..lane + Ints::<S>::LEN]);
        }
    }

    #[inline(always)]
    fn sum(self) -> u128 {
        let (guard, amounts, mut sum) = (self.whole(0), self.whole(1), Sum::new(self.simd));
        for lane in self.lanes() {
            sum.add(guard.at(lane) & amounts.at(lane));
        }
        sum.total()
    }

    #[inline(always)]
    fn store(self, slot: usize, wave: &mut Wave<'_, S>) {
        let columns = self.compiled.columns[slot];
        if self.inputs[1].wide {
            let values = self.real(1);
            for lane in self.lanes() {
                let [low, high] = split::<S>(values.pair(lane));
                wave.set(columns[0], self.at(lane), low);
                wave.set(columns[1], self.at(lane), high);
            }
        } else {
            let values = self.whole(1);
            for lane in self.lanes() {
                wave.set(columns[0], self.at(lane), values.at(lane));
            }
        }
    }

    fn note_cuts(self, limit: usize) {
        let (mask, values, actors) = (self.whole(0), self.real(1), self.whole(2));
        for lane in self.single_lanes().filter(|&lane| mask.lane(lane) != 0) {
            self.program.limits[limit].note(actors.lane(lane) as usize, values.lane(lane));
        }
    }

    #[inline(always)]
    fn holds_anywhere(self) -> bool {
        let (mask, mut any) = (self.whole(0), Ints::<S>::splat(self.simd, 0));
        for lane in self.lanes() {
            any |= mask.at(lane);
        }
        any.simd_lt(0).any_true()
    }
}
