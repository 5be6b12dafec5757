//! One round of a wave of fights.

use fearless_simd::Simd;

use super::script::{Action, Script};
use super::story::Narrator;
use crate::engine::{Chosen, Fight, Layout, Observer, Player, Wave};

impl Fight for Script {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        if O::WATCHING {
            let mut narrator = Narrator::new(self);
            self.narrated.play(wave, &mut narrator);
            narrator.events.into_iter().for_each(|event| observer.note(event));
        } else {
            self.program.play(wave, &mut Silent);
        }
    }
}

/// Plays the steps, and tells nobody.
pub(super) struct Silent;

impl Player<Action> for Silent {
    fn play<S: Simd>(&mut self, action: &Action, wave: &mut Wave<'_, S>, chosen: &Chosen) {
        macro_rules! pass {
            ($step:expr) => {
                wave.pass(
                    #[inline(always)]
                    |wave| $step.play(wave, chosen),
                )
            };
        }
        match action {
            Action::Swing(swing) => pass!(swing),
            Action::Block(block) => pass!(block),
            Action::Land(land) => pass!(land),
            Action::Inflict(inflict) => pass!(inflict),
            Action::Bleed(bleed) => pass!(bleed),
            Action::Heal(heal) => pass!(heal),
            Action::Tell(..) => {}
        }
    }
}
