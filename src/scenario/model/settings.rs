//! The top-level settings, such as the seed and the number of fights.

use std::sync::{Arc, LazyLock};

use super::numbers;
use crate::engine::contract::{Field, FieldDefault, Number, Record, Unit, Value};
use crate::engine::{FightSettings, MAX_FIGHTS, MAX_ROUNDS};
use crate::scenario::source::{Item, KeyPath, Node, Result};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub seed: u64,
    /// Each matchup plays this many fights, or with a `precision` at most this many.
    pub fights: u64,
    pub max_rounds: u32,
    pub damage_fights: u64,
    /// A matchup stops once its win rate's interval is this narrow on each side.
    pub precision: Option<f64>,
}

const DEFAULT: Settings = Settings {
    seed: 1,
    fights: 1_000_000,
    max_rounds: 1000,
    damage_fights: 65_536,
    precision: None,
};

const SEED: Number = Number::whole(0.0, u64::MAX as f64);
const FIGHTS: Number = Number::whole(1.0, MAX_FIGHTS as f64);
const ROUNDS: Number = Number::whole(1.0, MAX_ROUNDS as f64);
const DAMAGE_FIGHTS: Number = Number::whole(0.0, MAX_FIGHTS as f64);
pub(crate) const PRECISION: Number = Number::real(1e-9, 0.5).unit(Unit::Share);

/// Up to here a double holds every whole number.
const EXACT_IN_A_DOUBLE: f64 = (1u64 << 53) as f64;

/// This declares the settings as fields, for paths and the JSON Schema.
pub(crate) static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let damage_help = "How many of a matchup's fights fill the damage files";
    let precision_help = "Stop a matchup once its win rate's interval is this narrow on each side";
    vec![
        Field::new("seed", SEED, "Decides every roll").or(DEFAULT.seed as f64),
        Field::new("fights", FIGHTS, "Fights per matchup").or(DEFAULT.fights as f64),
        Field::new("max_rounds", ROUNDS, "A fight still going after this round is a timeout")
            .or(f64::from(DEFAULT.max_rounds)),
        Field::new("damage_fights", DAMAGE_FIGHTS, damage_help).or(DEFAULT.damage_fights as f64),
        Field::new("precision", PRECISION, precision_help)
            .or(FieldDefault::Absent("play all fights".into())),
    ]
});

impl Settings {
    pub fn plan(&self) -> FightSettings {
        FightSettings {
            seed: self.seed,
            max_rounds: self.max_rounds,
            damage_fights: self.damage_fights,
        }
    }

    /// Gives the settings of a matchup, given the values of its entry.
    pub fn with_entry(&self, options: &Record) -> Self {
        let own = |name| options.get(name).and_then(Value::as_number);
        Self {
            fights: own("fights").map_or(self.fights, |fights| fights as u64),
            max_rounds: own("max_rounds").map_or(self.max_rounds, |rounds| rounds as u32),
            ..*self
        }
    }

    pub fn read(root: &Node) -> Result<Self> {
        let count = |name: &str, bounds: &Number, default: u64| -> Result<u64> {
            let Some(node) = root.get(name) else { return Ok(default) };
            Ok(numbers::read(&numbers::counted(node), bounds, KeyPath::Top(name))? as u64)
        };
        let precision = |node| numbers::read(node, &PRECISION, KeyPath::Top("precision"));
        Ok(Self {
            seed: root.get("seed").map_or(Ok(DEFAULT.seed), seed)?,
            fights: count("fights", &FIGHTS, DEFAULT.fights)?,
            max_rounds: count("max_rounds", &ROUNDS, DEFAULT.max_rounds.into())? as u32,
            damage_fights: count("damage_fights", &DAMAGE_FIGHTS, DEFAULT.damage_fights)?,
            precision: root.get("precision").map(precision).transpose()?,
        })
    }
}

pub(crate) fn is_setting(key: &str) -> bool {
    FIELDS.iter().any(|field| field.name == key)
}

/// Picks the settings from a scenario's top-level table.
pub(crate) fn written(root: &Node) -> Node {
    let members = root.as_table().into_iter().flatten().filter(|(key, _)| is_setting(key));
    let table = members.map(|(key, node)| (key.clone(), node.clone())).collect();
    Node::unwritten(Item::Table(Arc::new(table)))
}

/// Turns any spelling of a whole number into an integer, which keeps all the digits of a seed.
pub(crate) fn as_integer(node: &Node) -> Node {
    match node.item {
        Item::Float(float) if float.fract() == 0.0 && (0.0..EXACT_IN_A_DOUBLE).contains(&float) => {
            Node { item: Item::Integer(float as i128), ..node.clone() }
        }
        _ => numbers::counted(node),
    }
}

fn seed(node: &Node) -> Result<u64> {
    if let Item::Integer(integer) = as_integer(node).item
        && let Ok(seed) = integer.try_into()
    {
        return Ok(seed);
    }
    Err(node.mismatch("seed", format!("a whole number from 0 to {}, in digits", u64::MAX)))
}
