//! Credits the steps of a round that are no blows, under their names in a replay.

use fearless_simd::prelude::*;

use super::compile::StoneshardKernel;
use super::replay::ReplayNote;
use super::steps::Action;
use crate::engine::{ActionTotals, Count, FightSelection, HealthSnapshot, Ints, Wave};

impl StoneshardKernel {
    /// A blow credits itself.
    pub(super) fn play_credited<S: Simd>(
        &self,
        action: &Action,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        match action {
            Action::Note(_, ReplayNote::Opening(actor, skill)) => {
                let uses = self.count_fighting(*actor, wave, selection);
                wave.credit(*actor, skill, ActionTotals { uses, ..ActionTotals::default() });
            }
            Action::Heal(heal) => {
                let before = HealthSnapshot::of(heal.fighter, wave).expect("the wave is credited");
                action.play(wave, selection);
                let uses = self.count_fighting(heal.fighter, wave, selection);
                let totals = ActionTotals { uses, ..before.changes(wave) };
                wave.credit(heal.fighter, heal.item, totals);
            }
            _ => action.play(wave, selection),
        }
    }

    /// The kernel also plays the steps of the dead, to no effect, and those are no uses.
    fn count_fighting<S: Simd>(
        &self,
        fighter: usize,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) -> u128 {
        wave.pass(
            #[inline(always)]
            |wave| {
                let mut count = Count::new(wave.simd());
                for at in selection.vectors::<S>() {
                    let own = wave.get(wave.layout().health(fighter), at)
                        & wave.get(selection.mask(), at);
                    let mut opposed = Ints::<S>::splat(wave.simd(), 0);
                    for opponent in self.fighters.opponents(fighter) {
                        opposed |= wave.get(wave.layout().health(opponent), at);
                    }
                    count.add(own.min(opposed).simd_gt(0));
                }
                count.total()
            },
        )
    }
}
