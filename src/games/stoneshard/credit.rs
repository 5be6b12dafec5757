//! Plays the steps of a round and credits them, under their names in a replay.

use fearless_simd::prelude::*;

use super::compile::StoneshardKernel;
use super::replay::ReplayNote;
use super::steps::Action;
use crate::engine::{ActionTotals, Count, FightSelection, HealthSnapshot, Ints, Wave};

pub(super) struct Credits<'a> {
    pub kernel: &'a StoneshardKernel,
    /// This names the last swing, whose damage may come in a later step.
    pub swing: String,
}

impl Credits<'_> {
    pub fn play<S: Simd>(
        &mut self,
        action: &Action,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) {
        let target = match action {
            Action::Swing(swing) => swing.site.attack.defender,
            Action::Land(land) => land.attack.defender,
            Action::Bleed(bleed) => bleed.fighter,
            Action::Heal(heal) => heal.fighter,
            Action::Note(_, ReplayNote::Opening(actor, skill)) => {
                let uses = self.count_fighting(*actor, wave, selection);
                return wave.credit(
                    *actor,
                    skill,
                    ActionTotals { uses, ..ActionTotals::default() },
                );
            }
            _ => return action.play(wave, selection),
        };
        let before = HealthSnapshot::of(target, wave).expect("the wave is credited");
        action.play(wave, selection);
        match action {
            Action::Swing(swing) => {
                self.swing = swing.site.name(&self.kernel.fighters);
                let totals = before.blows(wave);
                wave.credit(swing.site.attack.attacker, &self.swing, totals);
            }
            Action::Land(land) => {
                let totals = before.blows(wave);
                wave.credit(land.attack.attacker, &self.swing, totals);
            }
            Action::Bleed(bleed) => {
                for cause in self.kernel.fighters.opponents(target) {
                    let totals = before.changes_where(
                        wave,
                        #[inline(always)]
                        |wave, at| wave.get(bleed.wounded_by, at).simd_eq(cause as i32),
                    );
                    wave.credit(cause, &"bleeding", totals);
                }
            }
            Action::Heal(heal) => {
                let uses = self.count_fighting(target, wave, selection);
                let totals = ActionTotals { uses, ..before.changes(wave) };
                wave.credit(target, &heal.item, totals);
            }
            _ => {}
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
                    for opponent in self.kernel.fighters.opponents(fighter) {
                        opposed |= wave.get(wave.layout().health(opponent), at);
                    }
                    count.add(own.min(opposed).simd_gt(0));
                }
                count.total()
            },
        )
    }
}
