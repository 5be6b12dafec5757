//! Plays a round of a wave of fights. Each `bytecode` instruction is a short vector loop over blocks of fights.

mod allocation;
mod bytecode;
mod columns;
pub(super) mod compiled;
mod credit;
mod doubles;
mod effects;
mod execution;
mod limits;
mod machine;
mod members;
mod operations;
mod order;
mod places;
mod pools;
mod reals;
mod regain;
mod regions;
mod registers;
mod replay;
mod rolls;
mod schedule;
mod sets;
mod steps;
mod strikes;
mod tables;
pub(super) mod widths;

use std::ops::Range;

use fearless_simd::prelude::*;

use self::compiled::CompiledRules;
use super::ir::lower::{Detail, Phase};
use crate::engine::{AfterFight, AfterStep, Event, Fight, Layout, Observer, Wave};

impl Fight for CompiledRules {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        let first = if wave.round() > 1 { Phase::Round } else { Phase::Opening };
        self.play(first as usize..Phase::Between as usize, wave, observer);
    }

    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let AfterStep::Recover { .. } = after.step else { return };
        let [goes_further, rounds] =
            self.values.slots.after_fight().map(|slot| self.columns[slot][0]);
        for at in wave.vectors() {
            wave.set(goes_further, at, wave.get(after.chosen, at));
            wave.set(rounds, at, wave.get(after.rounds, at));
        }
        let fights = wave.fights();
        wave.columns_mut(goes_further, 1)[0].clear_from(fights);
        self.play(Phase::Between as usize..Phase::ALL.len(), wave, observer);
    }
}

impl CompiledRules {
    /// Rounds, what follows a fight and replays all share one copy of the machine.
    #[inline(always)]
    fn play<S: Simd, O: Observer>(
        &self,
        phases: Range<usize>,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let programs = self.programs_with(match (O::WATCHING, wave.is_credited()) {
            (true, _) => Detail::Traces,
            (_, true) => Detail::Credits,
            _ => Detail::None,
        });
        let watcher: &mut dyn FnMut(Event) = &mut |event| observer.note(event);
        self.run_all(&programs[phases], wave, O::WATCHING.then_some(watcher));
    }
}
