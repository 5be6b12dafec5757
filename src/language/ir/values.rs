//! The numbers that one matchup gives the rules.

use std::collections::HashSet;

use crate::engine::contract::{Field, Record, Role, Setup, Value};
use crate::engine::{Key, MAX_ROUNDS, Side};
use crate::language::syntax::fields;
use crate::language::syntax::tree::{Rules, TextRange};

/// Each list is in the order of the file's declarations. A flag is -1 or 0, as in a mask.
#[derive(Clone)]
pub(crate) struct MatchupValues {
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
}

impl MatchupValues {
    pub fn read(rules: &Rules, setup: &Setup<'_>) -> Self {
        let names = &rules.names;
        let numbers = |fields: &[Field], record: &Record| {
            fields.iter().map(|field| number(record.get(&field.name))).collect()
        };
        let first = |state: &Field| number(state.default.value());
        Self {
            constants: numbers(&names.constants, setup.constants),
            tables: names.tables.iter().map(|table| fields::rows(table, setup.constants)).collect(),
            initial_states: names.states.iter().map(first).collect(),
            fighters: [setup.heroes[0], setup.foes[0]].map(|fighter| FighterValues {
                name: fighter.name.into(),
                role: fighter.role,
                stats: numbers(&names.stats, fighter.values),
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

fn number(value: Option<&Value>) -> f64 {
    match value {
        Some(Value::Number(number)) => *number,
        Some(Value::Flag(true)) => -1.0,
        _ => 0.0,
    }
}
