//! The instructions with side effects, which write to the wave or report to an observer.

use fearless_simd::prelude::*;

use super::bytecode::Bytecode;
use super::compiled::CompiledRules;
use super::doubles::split;
use super::replay::EventRecorder;
use super::{Execution, Tile};
use crate::engine::{Blows, Ints, MaskExt, Observer, Side, Wave, damaged};
use crate::language::ir::graph::SideEffect;

impl<S: Simd> Execution<'_, S> {
    /// Returns false if a run-time check failed.
    #[inline(always)]
    pub(super) fn effect<'p, O: Observer>(
        self,
        effect: SideEffect,
        compiled: &CompiledRules,
        program: &'p Bytecode,
        wave: &mut Wave<'_, S>,
        out: &mut Tile<i32>,
        watcher: Option<(&mut EventRecorder<'p>, &mut O)>,
    ) -> bool {
        match effect {
            SideEffect::Blow(side) => self.blow(side, wave, out),
            SideEffect::Miss(side) => self.miss(side, wave),
            SideEffect::Heal(side) => self.heal(side, wave, out),
            SideEffect::Count(counter) => wave.add(compiled.counters[counter], self.sum()),
            SideEffect::Store(slot) => self.store(slot, compiled, wave),
            SideEffect::Check(check) if self.holds_anywhere() => {
                if let Some((recorder, observer)) = watcher {
                    recorder.flush(observer);
                }
                let operand = self.real(1).lane(0);
                wave.fail(program.checks[check].error(&compiled.rules, &compiled.values, operand));
                return false;
            }
            SideEffect::Cut(limit) if self.holds_anywhere() => {
                program.limits[limit].note(self.largest())
            }
            SideEffect::Check(_) | SideEffect::Cut(_) => {}
            SideEffect::Trace(point) => {
                if let Some((recorder, observer)) = watcher.filter(|_| self.whole(0).lane(0) != 0) {
                    let values = [1, 2, 3, 4].map(|input| self.real(input).lane(0));
                    recorder.record(&program.traces[point], values, observer);
                }
            }
        }
        true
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

    /// Sums the masked amounts in halves of 16 bits, whose sums over a tile cannot overflow.
    #[inline(always)]
    fn sum(self) -> u128 {
        let (guard, amounts) = (self.whole(0), self.whole(1));
        let [mut low, mut high] = [S::u32s::splat(self.simd, 0); 2];
        for lane in self.lanes() {
            let counted = (guard.at(lane) & amounts.at(lane)).cast_unsigned();
            low += counted & 0xffff;
            high += counted >> 16;
        }
        u128::from(low.reduce_sum()) + (u128::from(high.reduce_sum()) << 16)
    }

    #[inline(always)]
    fn store(self, slot: usize, compiled: &CompiledRules, wave: &mut Wave<'_, S>) {
        let columns = compiled.columns[slot];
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

    /// Finds the largest double among the lanes in which the mask holds.
    #[inline(always)]
    fn largest(self) -> f64 {
        let (mask, values) = (self.whole(0), self.real(1));
        let lanes = (0..self.vectors * Ints::<S>::LEN).filter(|&lane| mask.lane(lane) != 0);
        lanes.map(|lane| values.lane(lane)).fold(0.0, f64::max)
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
