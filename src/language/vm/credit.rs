//! Counts blows, and credits the stages and actions of sampled fights with what they did.

use fearless_simd::prelude::*;

use super::execution::Execution;
use super::places::Whole;
use crate::engine::{ActionTotals, BlockCount, ByteBlock, Side, Sum, Wave};
use crate::language::ir::graph::CreditKind;
use crate::language::ir::lower::CreditPoint;

/// The attempts, the hits and the crits of one pass.
#[derive(Clone, Copy)]
pub(super) struct BlowCounts<S: Simd>([BlockCount<S>; 3]);

impl<S: Simd> BlowCounts<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([BlockCount::new(simd); 3])
    }

    #[inline(always)]
    pub fn add(&mut self, tries: ByteBlock<S>, aimed: ByteBlock<S>, critical: ByteBlock<S>) {
        self.0[0].add(tries);
        self.0[1].add(tries & aimed);
        self.0[2].add(tries & aimed & critical);
    }

    #[inline(always)]
    pub fn totals(self) -> [u128; 3] {
        [self.0[0].total(), self.0[1].total(), self.0[2].total()]
    }
}

impl<S: Simd> Execution<'_, S> {
    /// Reports the amounts of a blow or a strike, if the fights are sampled. Mark `tries` `#[inline(always)]`.
    #[inline(always)]
    pub(super) fn sample_blows(
        self,
        side: Side,
        wave: &mut Wave<'_, S>,
        tries: impl Fn(usize) -> ByteBlock<S>,
    ) {
        if wave.is_sampled() {
            let (aimed, noted, mut len) = (self.bytes(5), wave.noted_blows(), 0);
            for lane in self.blocks() {
                let missed = !(tries(lane) & aimed.block(lane));
                (self.converted(3, lane) | missed.mask()).store(noted, len);
                len += ByteBlock::<S>::LEN;
            }
            wave.sample_blows(side, len);
        }
    }

    #[inline(always)]
    pub(super) fn credit<T: Whole>(self, point: usize, kind: CreditKind, wave: &mut Wave<'_, S>) {
        let (mask, actors, targets) = (self.bytes(0), self.bytes(1), self.bytes(2));
        let (changes, left, point) =
            (self.input::<T>(3), self.input::<T>(4), &self.program.credits[point]);
        for actor in self.instruction.inputs[1].fighters() {
            let ([mut uses, mut kills], mut sum) =
                ([BlockCount::new(self.simd); 2], Sum::new(self.simd));
            for lane in self.blocks() {
                let mut is_own = mask.block(lane) & actors.block(lane).equals(self.fighter(actor));
                if kind != CreditKind::Call {
                    // Without this, an amount of 0 would be a use of `damage` or `heal` in every round.
                    is_own = is_own & changes.block(lane).is_positive().to();
                    (is_own.mask() & changes.block(lane)).add_to(&mut sum);
                    kills.add(is_own & left.block(lane).is_zero().to());
                }
                uses.add(is_own);
            }
            let used = ActionTotals { uses: uses.total(), ..ActionTotals::default() };
            match kind {
                CreditKind::Call => wave.credit(actor, &point.action, used),
                CreditKind::Heal => {
                    let totals = ActionTotals { healing: sum.total(), ..used };
                    wave.credit(actor, &point.action, point.counted(totals));
                }
                CreditKind::Damage => {
                    let target = self.compiled.values.side_of(targets.lane(0) as usize);
                    let totals = ActionTotals { damage: sum.total(), kills: kills.total(), ..used };
                    point.credit_damage(actor, target, totals, wave);
                }
            }
        }
    }
}

impl CreditPoint {
    /// An action is used when it is called. A stage is played regardless, so there each effect counts instead.
    #[inline(always)]
    fn counted(&self, totals: ActionTotals) -> ActionTotals {
        ActionTotals { uses: if self.is_stage { totals.uses } else { 0 }, ..totals }
    }

    /// What a fighter does to its own side counts for the other.
    #[inline(always)]
    pub(super) fn credit_damage<S: Simd>(
        &self,
        actor: usize,
        target: Side,
        totals: ActionTotals,
        wave: &mut Wave<'_, S>,
    ) {
        wave.credit_to(target.other(), actor, &self.action, self.counted(totals));
    }

    /// The blows themselves always count for the actor's side.
    #[inline(always)]
    pub(super) fn credit_blows<S: Simd>(
        &self,
        actor: usize,
        target: Side,
        mut totals: ActionTotals,
        wave: &mut Wave<'_, S>,
    ) {
        if target == wave.layout().side_of(actor) {
            let harm = ActionTotals { uses: 0, hits: 0, crits: 0, ..totals };
            self.credit_damage(actor, target, harm, wave);
            totals = totals.minus(harm);
        }
        wave.credit(actor, &self.action, self.counted(totals));
    }
}
