//! Fields as data. A game declares each of its fields once; validation, paths, the JSON Schema and the docs'
//! tables all work from that declaration.

use super::Value;
use crate::engine::MAX_MEMBERS;

/// Everything that a scenario may say about one game.
#[derive(Debug)]
pub(crate) struct Fields {
    pub hero: Vec<Field>,
    pub monster: Vec<Field>,
    pub constants: Vec<Field>,
    /// These are the game's own keys in a `[[matchups]]` entry.
    pub matchup: Vec<Field>,
    pub sides: SideLimits,
}

/// Who may stand on the two sides of a fight. The foe's side may always hold either role.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SideLimits {
    pub max_heroes: usize,
    pub max_foes: usize,
    /// Whether the hero's side may hold monsters.
    pub monsters_as_heroes: bool,
}

impl SideLimits {
    /// One hero meets one foe.
    pub const DUEL: Self = Self { max_heroes: 1, max_foes: 1, monsters_as_heroes: false };

    /// No game has more than this: a rules file's parties, of either role.
    pub const PARTIES: Self =
        Self { max_heroes: MAX_MEMBERS, max_foes: MAX_MEMBERS, monsters_as_heroes: true };
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    /// The name has no dots, since nested keys belong to a [`Kind::Table`].
    pub name: String,
    pub kind: Kind,
    pub default: FieldDefault,
    /// The help is one line, written for a designer.
    pub help: String,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(Number),
    Flag,
    Text,
    /// A [`DiceExpression`](super::DiceExpression) as text, or a plain number.
    Dice,
    /// One of a fixed set of words.
    Choice(Vec<String>),
    List {
        item: Box<Kind>,
        min_len: usize,
        max_len: usize,
    },
    /// A table has fixed keys. With a `shorthand`, a bare value stands for a table that holds it under that key.
    Table {
        fields: Vec<Field>,
        shorthand: Option<String>,
    },
    /// A map has keys that the designer chooses.
    Map(Box<Kind>),
}

/// A finite number within inclusive bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Number {
    pub whole: bool,
    pub min: f64,
    pub max: f64,
    pub unit: Unit,
}

/// What a number measures. It decides how `"25%"` is read: 0.25 as a share, 25 as a percentage, else an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Plain,
    Share,
    Percent,
    Seconds,
}

/// What holds when a field is left out.
#[derive(Clone, Debug)]
pub(crate) enum FieldDefault {
    Required,
    Value(Value),
    /// The value of an earlier field of the same table.
    SameAs(String),
    /// An empty list or map, or a table of its fields' own defaults.
    Empty,
    /// The field stays out of the record; the text tells a designer what that means.
    Absent(String),
}

/// Where a field's meaning, and a constant's figure, come from. If its parts differ, it is the least certain of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The game's published rules.
    Source,
    /// The game's wiki or its players' data, outside the published rules.
    Wiki,
    /// The original game, of which the published rules describe a remake.
    Classic,
    /// No source gives it.
    Assumed,
}

impl Field {
    /// Makes a required field that comes from the published rules.
    pub fn new(name: &str, kind: impl Into<Kind>, help: &str) -> Self {
        Self {
            name: name.into(),
            kind: kind.into(),
            default: FieldDefault::Required,
            help: help.into(),
            origin: Origin::Source,
        }
    }

    /// Makes a table that may be left out, because all its fields have defaults.
    pub fn group(name: &str, help: &str, fields: Vec<Field>) -> Self {
        Self::new(name, Kind::Table { fields, shorthand: None }, help).or(FieldDefault::Empty)
    }

    pub fn or(self, default: impl Into<FieldDefault>) -> Self {
        Self { default: default.into(), ..self }
    }

    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    pub fn assumed(self) -> Self {
        self.origin(Origin::Assumed)
    }
}

impl Kind {
    pub fn choice(words: &[&str]) -> Self {
        Self::Choice(words.iter().map(|&word| word.into()).collect())
    }

    /// Gives the bounds of a kind whose value can be a number.
    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(bounds) => Some(*bounds),
            Self::Dice => Some(super::DiceExpression::NUMBER),
            _ => None,
        }
    }

    pub fn list(item: impl Into<Kind>, min_len: usize, max_len: usize) -> Self {
        Self::List { item: Box::new(item.into()), min_len, max_len }
    }
}

impl Number {
    pub const SHARE: Self = Self::real(0.0, 1.0).unit(Unit::Share);

    pub const fn whole(min: f64, max: f64) -> Self {
        Self { whole: true, min, max, unit: Unit::Plain }
    }

    pub const fn real(min: f64, max: f64) -> Self {
        Self { whole: false, min, max, unit: Unit::Plain }
    }

    pub const fn unit(self, unit: Unit) -> Self {
        Self { unit, ..self }
    }
}

impl FieldDefault {
    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }
}

impl From<Number> for Kind {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl From<f64> for FieldDefault {
    fn from(number: f64) -> Self {
        Self::Value(Value::Number(number))
    }
}

impl From<bool> for FieldDefault {
    fn from(flag: bool) -> Self {
        Self::Value(Value::Flag(flag))
    }
}
