//! The instruction that credits a stage or an action with what it did.

use fearless_simd::prelude::*;

use super::Execution;
use super::registers::Scratch;
use crate::engine::{ActionSums, ActionTotals, MaskExt, Side, Wave};
use crate::language::ir::lower::{CreditKind, CreditPoint};

impl<S: Simd> Execution<'_, S, true> {
    #[inline(always)]
    pub(super) fn credit(self, point: usize, wave: &mut Wave<'_, S>, scratch: &mut Scratch) {
        let (mask, actors, targets) = (self.whole(0), self.whole(1), self.whole(2));
        let (changes, critical, left) = (self.whole(3), self.whole(4), self.whole(5));
        let (point, values) = (&self.program.credits[point], &self.compiled.values);
        // Without this, an amount of 0 would be a use of `damage` or `heal` in every round.
        let least = i32::from(matches!(point.kind, CreditKind::Damage | CreditKind::Heal));
        if self.inputs[1].is_uniform && self.inputs[2].is_uniform {
            let mut sums = ActionSums::new(self.simd);
            if matches!(point.kind, CreditKind::Call | CreditKind::Miss) {
                for lane in self.lanes() {
                    sums.uses.add(mask.mask(lane));
                }
            } else {
                for lane in self.lanes() {
                    let counts = mask.mask(lane) & changes.at(lane).simd_gt(least - 1);
                    sums.uses.add(counts);
                    sums.crits.add(counts & critical.mask(lane));
                    sums.add_damage::<false>(counts.keep(changes.at(lane)), left.at(lane));
                }
            }
            let target_side = values.side_of(targets.lane(0) as usize);
            return report(point, actors.lane(0) as usize, target_side, sums.totals(), wave);
        }
        let mut by_actor = vec![[ActionTotals::default(); 2]; values.fighters.len()];
        for lane in self.lanes_where(mask, &mut scratch.lanes).iter().map(|&lane| lane as usize) {
            let (change, side) = (changes.lane(lane), values.side_of(targets.lane(lane) as usize));
            let totals = &mut by_actor[actors.lane(lane) as usize][side as usize];
            totals.uses += u128::from(change >= least);
            totals.crits += u128::from(critical.lane(lane) != 0);
            totals.damage += u128::from(change.cast_unsigned());
            totals.kills += u128::from(change > 0 && left.lane(lane) == 0);
        }
        for (actor, by_side) in by_actor.into_iter().enumerate() {
            for (side, totals) in Side::BOTH.into_iter().zip(by_side) {
                report(point, actor, side, totals, wave);
            }
        }
    }
}

/// `counted` has the point's lanes as its uses, and any change of health as damage.
#[inline(always)]
fn report<S: Simd>(
    point: &CreditPoint,
    actor: usize,
    target_side: Side,
    counted: ActionTotals,
    wave: &mut Wave<'_, S>,
) {
    let ActionTotals { uses: lanes, crits, damage, kills, .. } = counted;
    if lanes == 0 {
        return;
    }
    let none = ActionTotals::default();
    let used = ActionTotals { uses: if point.is_a_use { lanes } else { 0 }, ..none };
    let (own, harm) = match point.kind {
        CreditKind::Call | CreditKind::Miss => (used, none),
        CreditKind::Heal => (ActionTotals { healing: damage, ..used }, none),
        CreditKind::Blow => {
            (ActionTotals { hits: lanes, crits, ..used }, ActionTotals { damage, kills, ..none })
        }
        CreditKind::Damage => (none, ActionTotals { damage, kills, ..used }),
    };
    wave.credit(actor, &point.action, own);
    wave.credit_to(target_side.other(), actor, &point.action, harm);
}
