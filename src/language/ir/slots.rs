//! Numbers the slots, which hold what outlasts a round or a loop's pass. Each that changes gets a column of the wave.

use std::ops::Range;

use crate::engine::Side;
use crate::language::syntax::tree::Rules;

/// The slots come in the order of these methods. One that gives a *base* has a slot for each fighter from there on.
#[derive(Clone)]
pub(crate) struct Slots {
    pub fighters: usize,
    states: usize,
    fight_states: usize,
    /// This counts the locals of the routines before each one, and lastly all of them.
    earlier_locals: Vec<usize>,
}

impl Slots {
    /// This is a base.
    pub const HEALTH: usize = 0;

    pub fn new(rules: &Rules, fighters: usize) -> Self {
        let mut earlier_locals = vec![0];
        for (index, routine) in rules.routines.iter().enumerate() {
            earlier_locals.push(earlier_locals[index] + routine.locals.len());
        }
        let (states, fight_states) = (rules.names.states.len(), rules.names.fight_states.len());
        Self { fighters, states, fight_states, earlier_locals }
    }

    /// Gives a base.
    pub fn max_health(&self) -> usize {
        self.fighters
    }

    /// Gives a base.
    pub fn state(&self, state: usize) -> usize {
        (2 + state) * self.fighters
    }

    pub fn fight_state(&self, state: usize) -> usize {
        self.state(self.states) + state
    }

    /// This holds the code of an outcome that the healths do not show, or 0. No later slot outlasts its round.
    pub fn ending(&self) -> usize {
        self.fight_state(self.fight_states)
    }

    /// This holds a bit for each of the side's members that stands.
    pub fn standing(&self, side: Side) -> usize {
        self.ending() + 1 + side as usize
    }

    /// For `between`, these hold whether another fight follows, and the rounds of the last.
    pub fn after_fight(&self) -> [usize; 2] {
        [self.ending() + 3, self.ending() + 4]
    }

    /// Gives a base. It holds the initiatives, and then the fighters in the order of their turns.
    pub fn order(&self) -> usize {
        self.ending() + 5
    }

    /// This holds a number that a loop carries from pass to pass.
    pub fn local(&self, routine: usize, local: usize) -> usize {
        self.order() + self.fighters + self.earlier_locals[routine] + local
    }

    pub fn locals(&self) -> Range<usize> {
        self.local(0, 0)..self.temporary(0)
    }

    /// This holds any other value that a loop carries. Its bounds are known beforehand, and differ from loop to loop.
    pub fn temporary(&self, index: usize) -> usize {
        self.local(self.earlier_locals.len() - 1, index)
    }

    /// Gives the slots that hold the same thing for all the fighters, or else the slot alone.
    pub fn family(&self, slot: usize) -> Range<usize> {
        let base = slot - slot % self.fighters;
        if slot < self.fight_state(0) { base..base + self.fighters } else { slot..slot + 1 }
    }
}

pub(crate) fn counter_slot(counter: usize, side: Side) -> usize {
    2 * counter + side as usize
}
