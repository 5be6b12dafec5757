//! Reading a fighter's values and the constants by the names that a designer writes.

use crate::engine::contract::{DiceExpression, Fighter, Record, Role, Value};

pub(super) const SKILLS: [&str; 8] =
    ["hand", "short_sword", "long_sword", "fencing", "axe", "hammer", "bow", "staff"];

pub(super) const TALENTS: [&str; 11] = [
    "short_sword",
    "long_sword",
    "fencing",
    "axe",
    "hammer",
    "archery",
    "tank",
    "fire",
    "ice",
    "earth",
    "xelima",
];

/// The pieces of armour, in the order of the location roll.
pub(super) const PIECES: [&str; 4] = ["chest", "legs", "hauberk", "helm"];

/// Each element beats the next, and the last the first.
pub(super) const ELEMENTS: [&str; 4] = ["earth", "lightning", "ice", "fire"];

/// How a weapon is swung.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    Normal,
    Critical,
    Dash,
}

impl Style {
    pub const ALL: [Self; 3] = [Self::Normal, Self::Critical, Self::Dash];

    pub fn name(self) -> &'static str {
        ["swing", "critical", "dash"][self as usize]
    }
}

/// A fighter, kept so that its matchup can be explained later.
pub(super) struct HelbreathFighter {
    pub name: String,
    pub role: Role,
    pub values: Record,
}

impl HelbreathFighter {
    pub fn read(fighter: &Fighter<'_>) -> Self {
        Self { name: fighter.name.into(), role: fighter.role, values: fighter.values.clone() }
    }

    pub fn stats<'a>(&'a self, constants: &'a Record) -> FighterView<'a> {
        let fighter = Fighter { name: &self.name, role: self.role, values: &self.values };
        FighterView::of(&fighter, constants)
    }
}

/// A fighter under a scenario's constants.
#[derive(Clone, Copy)]
pub(super) struct FighterView<'a> {
    pub name: &'a str,
    pub is_monster: bool,
    pub values: &'a Record,
    pub constants: &'a Record,
}

impl<'a> FighterView<'a> {
    pub fn of(fighter: &Fighter<'a>, constants: &'a Record) -> Self {
        let Fighter { name, role, values } = *fighter;
        Self { name, is_monster: role == Role::Monster, values, constants }
    }

    pub fn get(self, path: &str) -> f64 {
        self.values.number(path)
    }

    /// A number that may be left out, or whose table may be.
    pub fn optional(self, path: &str) -> Option<f64> {
        self.values.get(path).and_then(Value::as_number)
    }

    pub fn monster_dice(self) -> DiceExpression {
        let dice = DiceExpression::read(self.values.get("damage").expect("a required field"));
        DiceExpression { bonus: dice.bonus + self.get("damage_bonus") as i64, ..dice }
    }

    pub fn constant(self, path: &str) -> f64 {
        self.constants.number(path)
    }

    pub fn skill(self) -> &'a str {
        self.values.get("weapon.skill").and_then(Value::as_text).unwrap_or("hand")
    }

    /// The constants of the weapon's skill.
    pub fn skill_figures(self) -> &'a Record {
        self.constants.table("skills").table(self.skill())
    }

    /// A talent's constants, if the fighter has it.
    pub fn talent(self, name: &str) -> Option<&'a Record> {
        let Some(Value::List(talents)) = self.values.get("talents") else { return None };
        let has_it = talents.iter().any(|talent| talent.as_text() == Some(name));
        has_it.then(|| self.constants.table("talents").table(name))
    }

    /// Each of the fighter's talents that has this effect, with its size. The order is the rules', not the designer's.
    pub fn effects(self, effect: &str) -> impl Iterator<Item = (&'static str, f64)> {
        let size = move |name| Some((name, self.talent(name)?.get(effect)?.as_number()?));
        TALENTS.into_iter().filter_map(size)
    }

    pub fn talent_sum(self, effect: &str) -> f64 {
        self.effects(effect).fold(0.0, |sum, (_, size)| sum + size)
    }

    pub fn talent_factor(self, effect: &str) -> f64 {
        self.effects(effect).map(|(_, size)| size).product()
    }
}
