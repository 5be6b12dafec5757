//! Watching one fight, roll by roll.

use fearless_simd::prelude::*;

use super::{Chance, FightOutcome, FightRecord, Roll, Wave};

/// Is told of every event in the first lane of a wave, which is called the watched lane.
pub(crate) trait Observer {
    /// Games ask this before they describe anything, so that the describing compiles away.
    const WATCHING: bool;

    fn note(&mut self, event: Event);
}

/// The observer of ordinary runs.
pub(super) struct NoObserver;

impl Observer for NoObserver {
    const WATCHING: bool = false;

    fn note(&mut self, _: Event) {}
}

/// Passes events on as they happen, since a fight may have millions.
impl Observer for &mut dyn FnMut(Event) {
    const WATCHING: bool = true;

    fn note(&mut self, event: Event) {
        self(event);
    }
}

/// One action and what came of it. Fighters are numbered: from 0, the heroes first and then the foes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Event {
    pub round: u32,
    pub actor: usize,
    pub target: usize,
    /// The action's name in the game's words, such as `weapon 2 (doublehit)`.
    pub action: String,
    /// Each roll and step on the way, in the game's words: `hit: rolled 37, needs 84 or less`.
    pub stages: Vec<String>,
    pub effect: Effect,
    /// Every fighter's health afterwards.
    pub health: Vec<u32>,
}

impl<S: Simd> Wave<'_, S> {
    /// An event of this round in the watched fight, with the healths as they now are.
    pub fn event(
        &self,
        [actor, target]: [usize; 2],
        action: &str,
        stages: Vec<String>,
        effect: Effect,
    ) -> Event {
        let (round, health) = (self.round(), self.watched_healths());
        Event { round, actor, target, action: action.into(), stages, effect, health }
    }
}

impl<S: Simd> Roll<S> {
    /// The watched fight's roll against a chance, both in percent, such as `crit 3.2 ≤ 5.0`.
    pub fn describe(self, name: &str, chance: Chance) -> String {
        let sign = if self.passes(chance).test(0) { '≤' } else { '>' };
        format!("{name} {:.1} {sign} {:.1}", self.watched() * 100.0, chance.probability() * 100.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Effect {
    /// An attempt at a blow that did not land.
    Miss,
    /// A landed blow: `amount` after defences, of which the target could lose `removed`.
    Blow {
        amount: u32,
        removed: u32,
        critical: bool,
    },
    /// Health removed by something that is no blow.
    Damage {
        removed: u32,
    },
    Heal {
        restored: u32,
    },
    /// Nothing that shows in a health or a hit rate; the stages tell the rest.
    Other,
    /// A fight of an attempt begins. All three are counted from 0.
    FightStarts {
        number: u32,
        stage: u32,
        line_up: usize,
    },
    /// It ends, and the events up to the next fight have round 0.
    FightEnds {
        outcome: FightOutcome,
        rounds: u32,
    },
    /// Time passes between two fights.
    Wait {
        milliseconds: u32,
    },
    /// A won fight pays so much of what the action names.
    Reward {
        amount: f64,
    },
}

/// What `replay` needs besides the events.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ReplayedFight {
    /// Every fighter's health at the start.
    pub full_health: Vec<u32>,
    pub record: FightRecord,
}
