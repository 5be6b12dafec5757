//! How many fights are played, and with which luck.

use std::sync::{Arc, LazyLock};

use super::validate::{self, KeyPath};
use crate::engine::contract::{Field, FieldDefault, Number, Unit};
use crate::engine::{MAX_FIGHTS, MAX_ROUNDS, Plan};
use crate::scenario::source::{Item, Node, Result, printable, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub seed: u64,
    /// Per matchup; the most, if there is a `precision`.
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

/// The settings as fields, for paths and the JSON Schema.
pub(crate) static FIELDS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    vec![
        Field::new("seed", SEED, "Decides every roll").or(DEFAULT.seed as f64),
        Field::new("fights", FIGHTS, "Fights per matchup").or(DEFAULT.fights as f64),
        Field::new("max_rounds", ROUNDS, "A fight still going after this round is a timeout")
            .or(f64::from(DEFAULT.max_rounds)),
        Field::new(
            "damage_fights",
            DAMAGE_FIGHTS,
            "How many of a matchup's fights fill the damage files",
        )
        .or(DEFAULT.damage_fights as f64),
        Field::new(
            "precision",
            PRECISION,
            "Stop a matchup once its win rate's interval is this narrow on each side",
        )
        .or(FieldDefault::Absent("play all fights".into())),
    ]
});

impl Settings {
    pub fn plan(&self) -> Plan {
        Plan { seed: self.seed, max_rounds: self.max_rounds, damage_fights: self.damage_fights }
    }

    pub fn read(root: &Node) -> Result<Self> {
        let count = |name: &str, bounds: &Number, default: u64| match root.get(name) {
            Some(node) => validate::number(&counted(node), bounds, KeyPath::Top(name))
                .map(|number| number as u64),
            None => Ok(default),
        };
        let precision = root
            .get("precision")
            .map(|node| validate::number(node, &PRECISION, KeyPath::Top("precision")));
        Ok(Self {
            seed: root.get("seed").map_or(Ok(DEFAULT.seed), seed)?,
            fights: count("fights", &FIGHTS, DEFAULT.fights)?,
            max_rounds: count("max_rounds", &ROUNDS, DEFAULT.max_rounds.into())? as u32,
            damage_fights: count("damage_fights", &DAMAGE_FIGHTS, DEFAULT.damage_fights)?,
            precision: precision.transpose()?,
        })
    }

    /// The tree that [`Self::read`] would make these settings from, with the places that `written`
    /// has.
    pub fn to_tree(&self, written: &Node) -> Node {
        let counts = [
            ("seed", self.seed),
            ("fights", self.fights),
            ("max_rounds", self.max_rounds.into()),
            ("damage_fights", self.damage_fights),
        ];
        let items = counts.into_iter().map(|(name, count)| (name, Item::Integer(count.into())));
        let items =
            items.chain(self.precision.map(|precision| ("precision", Item::Float(precision))));
        let span = |name| written.get(name).map(|node| node.span.clone()).unwrap_or_default();
        let table =
            items.map(|(name, item)| (name.to_owned(), Node::new(item, span(name)))).collect();
        Node::unwritten(Item::Table(Arc::new(table)))
    }
}

/// Reads text such as `"10M"` as its number, and leaves all else as it is.
pub(crate) fn counted(node: &Node) -> Node {
    match node.as_text().map(parse_count) {
        Some(Ok(count)) => Node { item: Item::Integer(count.into()), ..node.clone() },
        _ => node.clone(),
    }
}

fn seed(node: &Node) -> Result<u64> {
    let seed = match counted(node).item {
        Item::Integer(integer) => u64::try_from(integer).ok(),
        Item::Float(float) if float.fract() == 0.0 && (0.0..EXACT_IN_A_DOUBLE).contains(&float) => {
            Some(float as u64)
        }
        _ => None,
    };
    seed.ok_or_else(|| {
        node.mismatch("seed", format!("a whole number from 0 to {}, in digits", u64::MAX))
    })
}

/// Reads a count as people write one: `1000000`, `1_000_000`, `1e6`, `2.5k`, `10M`, `5B`.
pub(crate) fn parse_count(text: &str) -> Result<u64, String> {
    let refuse = |reason: &str| printable(&format!("{} {reason}", quoted(text)));
    let malformed =
        || refuse("is not a count; write a whole number such as 1000000, 1_000_000, 1e6 or 10M");
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let suffixes = [('k', 3), ('m', 6), ('b', 9), ('g', 9), ('t', 12)];
    let suffixed =
        suffixes.iter().find_map(|&(suffix, zeros)| Some((plain.strip_suffix(suffix)?, zeros)));
    let (mantissa, zeros) = match (suffixed, plain.split_once('e')) {
        (Some(suffixed), _) => suffixed,
        (None, Some((mantissa, exponent))) => {
            (mantissa, exponent.parse::<u8>().map_err(|_| malformed())?.into())
        }
        (None, None) => (plain.as_str(), 0),
    };
    // Working on the digits keeps all of a 64-bit count, which a double would not.
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    if whole.is_empty() || !whole.chars().chain(fraction.chars()).all(|c| c.is_ascii_digit()) {
        return Err(malformed());
    }
    let fraction = fraction.trim_end_matches('0');
    if fraction.len() > zeros {
        return Err(refuse("is not a whole number"));
    }
    format!("{whole}{fraction:0<zeros$}").parse().map_err(|_| refuse("is too large"))
}
