//! The instruction that tells the engine of changes in health that were no damage.

use fearless_simd::prelude::*;

use super::execution::Execution;
use super::places::Whole;
use crate::engine::{Cells, Ints, MemberTotal, Side, Sum, Wave};

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn regain<T: Whole>(
        self,
        sides: [bool; 2],
        is_healing: bool,
        wave: &mut Wave<'_, S>,
        buffer: &mut Cells,
    ) {
        let (mask, targets, actors, changes) =
            (self.bytes(0), self.bytes(1), self.bytes(2), self.input::<T>(3));
        let has_healers = is_healing && self.compiled.layout.tallies_members();
        if let Some(lanes) = self.few_lanes(buffer) {
            for lane in lanes.iter().map(|&lane| lane as usize) {
                let (target, change) = (targets.lane(lane) as usize, changes.lane(lane).into());
                wave.note_set_health_in(self.compiled.values.side_of(target), lane, change);
                if has_healers {
                    wave.add_to_member(
                        actors.lane(lane) as usize,
                        MemberTotal::Healing,
                        change as u128,
                    );
                }
            }
            return;
        }
        let (heroes, zero) = (self.heroes(), Ints::<S>::splat(self.simd, 0));
        for side in Side::BOTH.into_iter().filter(|&side| sides[side as usize]) {
            let flip = self.splat(-i32::from(side == Side::Foe));
            for lane in self.blocks() {
                let is_due = mask.block(lane) & (targets.block(lane).less(heroes) ^ flip);
                let changes = (is_due.mask() & changes.block(lane)).to::<i32>();
                for (vector, change) in changes.vectors().into_iter().enumerate() {
                    let at = Wave::<S>::vector_at(lane + vector * Ints::<S>::LEN);
                    wave.note_set_health(side, at, [zero, change]);
                }
            }
        }
        for actor in self.instruction.inputs[2].fighters().filter(|_| has_healers) {
            let (mut healing, fighter) = (Sum::new(self.simd), self.fighter(actor));
            for lane in self.blocks() {
                let is_own = mask.block(lane) & actors.block(lane).equals(fighter);
                (is_own.mask() & changes.block(lane)).add_to(&mut healing);
            }
            wave.add_to_member(actor, MemberTotal::Healing, healing.total());
        }
    }
}
