//! The numbers that one matchup gives the rules.

use std::collections::HashSet;

use crate::engine::contract::{Fighter, Role, Setup};
use crate::engine::{Key, MAX_ROUNDS, Side};
use crate::language::syntax::tree::{Rules, TextRange, Type};
use crate::language::syntax::values::{OwnValues, SharedValues};

/// Each list is in the order of the file's declarations. A flag is -1 or 0, as in a mask.
#[derive(Clone)]
pub(crate) struct MatchupValues {
    pub shared: SharedValues,
    pub heroes: usize,
    pub constants: Vec<f64>,
    pub tables: Vec<Vec<(f64, f64)>>,
    pub initial_states: Vec<f64>,
    pub fighters: [FighterValues; 2],
    /// These rolls are lowered as fine ones: see [`fine_rolls`](super::fine_rolls).
    pub fine_rolls: HashSet<Key>,
    pub fine_places: HashSet<usize>,
    /// This is the most that `round` can be.
    pub last_round: u32,
}

#[derive(Clone)]
pub(crate) struct FighterValues {
    pub name: String,
    pub role: Role,
    pub stats: Vec<f64>,
    pub own: OwnValues,
}

impl MatchupValues {
    pub fn read(rules: &Rules, setup: &Setup<'_>) -> Self {
        let names = &rules.names;
        let shared = SharedValues::read(rules, setup.constants).expect("checked constants");
        let own = |fighter: Fighter<'_>| {
            OwnValues::read(rules, fighter.values, setup.constants).expect("a checked fighter")
        };
        let numbers = |entries: &[Vec<f64>], types: &[Type]| {
            entries.iter().zip(types).map(|(entries, &ty)| number(entries[0], ty)).collect()
        };
        let firsts = own(setup.heroes[0]).states.into_iter().zip(&names.states);
        Self {
            constants: numbers(&shared.constants, &names.constant_types),
            tables: shared.tables.clone(),
            shared,
            heroes: 1,
            initial_states: firsts.map(|(first, state)| number(first, state.ty)).collect(),
            fighters: [setup.heroes[0], setup.foes[0]].map(|fighter| FighterValues {
                name: fighter.name.into(),
                role: fighter.role,
                own: own(fighter),
                stats: numbers(&own(fighter).stats, &names.stat_types),
            }),
            fine_rolls: HashSet::new(),
            fine_places: HashSet::new(),
            last_round: MAX_ROUNDS,
        }
    }

    /// Whether the roll at a place in the text is a fine one, when it has this key.
    pub fn is_fine(&self, key: Key, roll: &TextRange) -> bool {
        self.fine_rolls.contains(&key) || self.fine_places.contains(&roll.start)
    }

    pub fn of(&self, side: Side) -> &FighterValues {
        &self.fighters[side as usize]
    }

    pub fn full_health(&self, side: Side) -> f64 {
        self.of(side).stats[0]
    }
}

fn number(value: f64, ty: Type) -> f64 {
    if ty == Type::Flag { 0.0 - value } else { value }
}
