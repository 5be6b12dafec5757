//! The instructions with side effects, other than a strike.

use fearless_simd::prelude::*;

use super::credit::BlowCounts;
use super::execution::{Execution, fill};
use super::machine::Outputs;
use super::places::Whole;
use super::widths::Width;
use crate::engine::{ActionTotals, Block, BlockCount, Cells, Ints, RuntimeError, Side, Sum, Wave};
use crate::language::ir::graph::SideEffect;

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn effect<T: Whole>(
        self,
        effect: SideEffect,
        wave: &mut Wave<'_, S>,
        out: Outputs<'_>,
    ) {
        let Outputs { spares, narrow, scratch } = out;
        match effect {
            SideEffect::Blow { side, point } => self.blow(side, point, wave, T::spare(spares)),
            SideEffect::Miss { side, point } => self.miss::<T>(side, point, wave),
            SideEffect::Heal(side) => self.heal(side, wave, T::spare(spares)),
            SideEffect::Regain { sides, is_healing } => {
                self.regain::<T>(sides, is_healing, wave, &mut scratch.lanes)
            }
            SideEffect::Credit { point, kind } => self.credit::<T>(point, kind, wave),
            SideEffect::Count(counter) => {
                let (guard, amounts, mut sum) = (self.bytes(0), self.input(1), Sum::new(self.simd));
                for lane in self.blocks() {
                    (guard.block(lane).mask::<T>() & amounts.block(lane)).add_to(&mut sum);
                }
                wave.add(self.compiled.counters[counter], sum.total());
            }
            SideEffect::Scatter(columns) if self.instruction.inputs[2].width < Width::Real => self
                .scatter(
                    columns,
                    T::columns(self, columns.slots(), narrow, wave),
                    &mut scratch.lanes,
                ),
            SideEffect::Sort { range: Some(range) } => {
                self.sort::<T>(range, (narrow, &mut scratch.bytes[0]), wave)
            }
            _ if const { T::VECTORS < 4 } => unreachable!("{effect:?} works on doubles"),
            SideEffect::Scatter(columns) => self.scatter_reals(columns, wave, scratch),
            SideEffect::Sort { .. } => self.sort_doubles(wave),
            SideEffect::Store(slot) => self.store_reals(slot, wave),
            SideEffect::Cut(limit) if self.holds_anywhere() => self.note_cuts(limit),
            SideEffect::Cut(_) => {}
            _ => unreachable!("{effect:?} is played elsewhere"),
        }
    }

    #[cold]
    pub(super) fn error(self, check: usize) -> RuntimeError {
        let (mask, compiled) = (self.bytes(0), self.compiled);
        let lane = self.single_lanes().find(|&lane| mask.lane(lane) != 0).unwrap_or(0);
        let (operand, actor) = (self.real(1).lane(lane), self.whole(2).lane(lane) as usize);
        self.program.checks[check].error(&compiled.rules, &compiled.values, actor, operand)
    }

    #[inline(always)]
    fn blow<T: Whole>(self, side: Side, point: usize, wave: &mut Wave<'_, S>, out: &mut Cells<T>) {
        let (guard, target, other) = (self.bytes(0), self.input::<T>(1), self.input(2));
        let (amounts, critical, aimed) = (self.input(3), self.bytes(4), self.bytes(5));
        macro_rules! tries {
            ($lane:expr) => {
                guard.block($lane) & target.block($lane).min(other.block($lane)).is_positive().to()
            };
        }
        let mut counts = BlowCounts::new(self.simd);
        fill!(self, out, |lane| {
            let (health, tries, aimed) = (target.block(lane), tries!(lane), aimed.block(lane));
            counts.add(tries, aimed, critical.block(lane));
            health - ((tries & aimed).mask() & amounts.block(lane)).min(health)
        });
        let [uses, hits, crits] = counts.totals();
        wave.add_blow_counts(side, [uses, hits, crits]);
        let Some(point) = self.program.credits.get_index(point) else { return };
        let (mut damage, mut kills) = (Sum::new(self.simd), BlockCount::new(self.simd));
        for lane in self.blocks() {
            let (health, left) = (target.block(lane), Block::load(self.simd, out, lane));
            (health - left).add_to(&mut damage);
            kills.add((left.is_zero() & health.is_positive()).to());
        }
        self.sample_blows(
            side,
            wave,
            #[inline(always)]
            |lane| tries!(lane),
        );
        let (damage, kills) = (damage.total(), kills.total());
        let totals = ActionTotals { uses, hits, crits, damage, healing: 0, kills };
        point.credit_blows(side as usize, side.other(), totals, wave);
    }

    #[inline(always)]
    fn miss<T: Whole>(self, side: Side, point: usize, wave: &mut Wave<'_, S>) {
        let (guard, hero, foe) = (self.bytes(0), self.input::<T>(1), self.input(2));
        let mut uses = BlockCount::new(self.simd);
        for lane in self.blocks() {
            let both_stand = hero.block(lane).min(foe.block(lane)).is_positive();
            uses.add(guard.block(lane) & both_stand.to());
        }
        wave.add_blow_counts(side, [uses.total(), 0, 0]);
        if let Some(point) = self.program.credits.get_index(point) {
            let totals = ActionTotals { uses: uses.total(), ..ActionTotals::default() };
            point.credit_blows(side as usize, side.other(), totals, wave);
        }
    }

    #[inline(always)]
    fn heal<T: Whole>(self, side: Side, wave: &mut Wave<'_, S>, out: &mut Cells<T>) {
        let (guard, healths, full, amounts) =
            (self.bytes(0), self.input::<T>(1), self.input(2), self.input(3));
        fill!(self, out, |lane| {
            let health = healths.block(lane);
            let amounts = guard.block(lane).mask() & health.is_positive() & amounts.block(lane);
            let restored = amounts.min(full.block(lane) - health);
            for (vector, amounts) in restored.to::<i32>().vectors().into_iter().enumerate() {
                wave.note_regained(
                    side,
                    Wave::<S>::vector_at(lane + vector * Ints::<S>::LEN),
                    amounts,
                );
            }
            health + restored
        })
    }

    fn note_cuts(self, limit: usize) {
        let (mask, values, actors) = (self.bytes(0), self.real(1), self.whole(2));
        for lane in self.single_lanes().filter(|&lane| mask.lane(lane) != 0) {
            self.program.limits[limit].note(actors.lane(lane) as usize, values.lane(lane));
        }
    }

    #[inline(always)]
    pub(super) fn holds_anywhere(self) -> bool {
        let (mask, mut any) = (self.bytes(0), self.splat(0));
        for lane in self.blocks() {
            any = any | mask.block(lane);
        }
        any.bits() != 0
    }
}
