//! One round of a wave of fights.

use fearless_simd::Simd;

use super::compile::StoneshardKernel;
use super::replay::EventLog;
use super::steps::Action;
use crate::engine::{AfterFight, Fight, FightSelection, HealthSnapshot, Layout, Observer, Wave};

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
        } else if wave.is_credited() {
            self.steps.play(wave, &mut |action, wave, selection| {
                self.play_credited(action, wave, selection)
            });
        } else {
            self.steps.play(wave, &mut Action::play);
        }
    }

    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        if let Some(recovery) = &self.recovery {
            let before = HealthSnapshot::of(0, wave);
            recovery.play(after, wave, observer);
            before.iter().for_each(|it| it.credit_changes(0, "health restoration", wave));
        }
    }
}

impl Action {
    pub fn play<S: Simd>(&self, wave: &mut Wave<'_, S>, selection: &FightSelection) {
        macro_rules! pass {
            ($step:ident $(, $pack:literal)?) => {
                wave.pass(
                    #[inline(always)]
                    |wave| $step.play::<S $(, $pack)?>(wave, selection),
                )
            };
        }
        // A pack has its own copy of each pass that tallies members, so that a duel does not pay for it.
        let is_pack = wave.layout().tallies_members();
        match self {
            Self::Swing(swing) if is_pack => pass!(swing, true),
            Self::Swing(swing) => pass!(swing, false),
            Self::Block(block) => pass!(block),
            Self::Land(land) if is_pack => pass!(land, true),
            Self::Land(land) => pass!(land, false),
            Self::Inflict(inflict) if is_pack => pass!(inflict, true),
            Self::Inflict(inflict) => pass!(inflict, false),
            Self::Bleed(bleed) if is_pack => pass!(bleed, true),
            Self::Bleed(bleed) => pass!(bleed, false),
            Self::Heal(heal) if is_pack => pass!(heal, true),
            Self::Heal(heal) => pass!(heal, false),
            Self::Note(..) => {}
        }
    }
}
