//! One round of a wave of fights.

use fearless_simd::Simd;

use super::compile::StoneshardKernel;
use super::replay::EventLog;
use super::steps::Action;
use crate::engine::{Fight, FightSelection, Layout, Observer, Wave};

impl Fight for StoneshardKernel {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        if O::WATCHING {
            let mut log = EventLog::new(self);
            self.steps_with_notes
                .play(wave, &mut |action, wave, selection| log.play(action, wave, selection));
            log.events.into_iter().for_each(|event| observer.note(event));
        } else {
            self.steps.play(wave, &mut Action::play);
        }
    }
}

impl Action {
    pub fn play<S: Simd>(&self, wave: &mut Wave<'_, S>, selection: &FightSelection) {
        macro_rules! pass {
            ($step:expr) => {
                wave.pass(
                    #[inline(always)]
                    |wave| $step.play(wave, selection),
                )
            };
        }
        match self {
            Self::Swing(swing) => pass!(swing),
            Self::Block(block) => pass!(block),
            Self::Land(land) => pass!(land),
            Self::Inflict(inflict) => pass!(inflict),
            Self::Bleed(bleed) => pass!(bleed),
            Self::Heal(heal) => pass!(heal),
            Self::Note(..) => {}
        }
    }
}
