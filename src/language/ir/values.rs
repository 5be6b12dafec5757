//! The numbers that one matchup gives the rules, and what the compiler has decided for it.

use std::collections::HashSet;
use std::ops::Range;

use super::slots::Slots;
use super::usage::Usage;
use crate::engine::contract::{Fighter, Role, Setup};
use crate::engine::{Key, MAX_ROUNDS, Side};
use crate::language::syntax::tree::{Rules, TextRange};
use crate::language::syntax::values::{OwnValues, SharedValues};

#[derive(Clone)]
pub(crate) struct MatchupValues {
    pub shared: SharedValues,
    /// The heroes come first, as in the engine.
    pub fighters: Vec<FighterValues>,
    pub heroes: usize,
    pub slots: Slots,
    pub usage: Usage,
    /// Whether this is one of some fights in a row, so that the heroes may start it as another left them.
    pub is_in_a_row: bool,
    /// Whether every loop is written out, so that each roll has a fixed key.
    pub is_written_out: bool,
    /// Whether the bounds of a sum or a difference follow from those of its inputs alone.
    pub has_plain_bounds: bool,
    /// These rolls are lowered as [fine ones](super::fine_rolls). They go by key if every loop is written out, and
    /// otherwise by their place in the text.
    pub fine_rolls: HashSet<Key>,
    pub fine_places: HashSet<usize>,
    /// This is the most that `round` can be.
    pub last_round: u32,
    /// For `explain`, only this member of each side acts, and each is the other's foe.
    pub pair: Option<[usize; 2]>,
}

#[derive(Clone)]
pub(crate) struct FighterValues {
    pub name: String,
    pub role: Role,
    pub own: OwnValues,
}

impl MatchupValues {
    pub fn read(rules: &Rules, setup: &Setup<'_>) -> Self {
        const CHECKED: &str = "a matchup's values have passed the game's checks";
        let read = |fighter: &Fighter<'_>| FighterValues {
            name: fighter.name.into(),
            role: fighter.role,
            own: OwnValues::read(rules, fighter.values, setup.constants).expect(CHECKED),
        };
        let fighters = Vec::from_iter(setup.heroes.iter().chain(&setup.foes).map(read));
        let mut usage = Usage::of(rules);
        usage.tracks_standing |= fighters.len() > 2;
        usage.is_classic &= !usage.tracks_standing;
        Self {
            shared: SharedValues::read(rules, setup.constants).expect(CHECKED),
            heroes: setup.heroes.len(),
            slots: Slots::new(rules, fighters.len()),
            fighters,
            usage,
            is_in_a_row: false,
            is_written_out: usage.is_classic,
            has_plain_bounds: usage.is_classic,
            fine_rolls: HashSet::new(),
            fine_places: HashSet::new(),
            last_round: MAX_ROUNDS,
            pair: None,
        }
    }

    /// Makes this one of some fights in a row. If any of them tracks who stands, all do, so that they carry alike.
    pub fn in_a_row(mut self, tracks_standing: bool) -> Self {
        self.usage = Usage { tracks_standing, is_classic: false, ..self.usage };
        Self { is_in_a_row: true, is_written_out: false, has_plain_bounds: false, ..self }
    }

    /// Lists the slots besides the healths that the heroes take into their next fight.
    pub fn carried_slots(&self) -> impl Iterator<Item = usize> + use<> {
        let (fighters, heroes) =
            (self.fighters.len(), if self.is_in_a_row { self.heroes } else { 0 });
        (self.slots.max_health()..self.slots.fight_state(0))
            .filter(move |slot| slot % fighters < heroes)
    }

    /// Whether the roll at a place in the text is a fine one, when it has this key.
    pub fn is_fine(&self, key: Key, roll: &TextRange) -> bool {
        self.fine_rolls.contains(&key) || self.fine_places.contains(&roll.start)
    }

    pub fn members(&self, side: Side) -> Range<usize> {
        if side == Side::Hero { 0..self.heroes } else { self.heroes..self.fighters.len() }
    }

    pub fn side_of(&self, fighter: usize) -> Side {
        if fighter < self.heroes { Side::Hero } else { Side::Foe }
    }

    /// Positions count from 0 here.
    pub fn position(&self, fighter: usize) -> usize {
        fighter - self.members(self.side_of(fighter)).start
    }

    /// Lists the sides that some neighbouring fighters belong to.
    pub fn sides_of(&self, fighters: Range<usize>) -> impl Iterator<Item = Side> + use<> {
        let has = [fighters.start < self.heroes, fighters.end > self.heroes];
        Side::BOTH.into_iter().filter(move |&side| has[side as usize])
    }

    pub fn full_health(&self, fighter: usize) -> f64 {
        self.fighters[fighter].own.stats[0][0]
    }

    /// Gives `wolf` for a lone fighter, and `wolf+wolf+bear` for several.
    pub fn side_name(&self, side: Side) -> String {
        Vec::from_iter(self.fighters[self.members(side)].iter().map(|it| &*it.name)).join("+")
    }
}
