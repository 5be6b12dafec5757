//! What a fighter can do besides a basic attack: its skills, buffs and triggers.

use super::fields::MOST_BUFFS;
use super::terms::{Ailment, DamageByType, Effects, StatValues, damage, effects, optional, text};
use crate::engine::contract::Record;

pub(super) struct Skill {
    pub name: String,
    pub kind: SkillKind,
    /// The type of weapon that it needs.
    pub weapon: Option<String>,
    /// The skill's own damage. With `None` it deals the weapon's.
    pub damage: Option<DamageByType>,
    pub damage_percent: f64,
    pub energy: i32,
    pub cooldown: i32,
    pub range: Option<i32>,
    pub effects: Effects,
    pub crit: SpellCrit,
    pub buff: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SkillKind {
    Weapon,
    Spell,
    Buff,
}

#[derive(PartialEq)]
pub(super) struct SpellCrit {
    pub damage_percent: f64,
    pub effects: Effects,
    pub extra_turns: f64,
}

impl SpellCrit {
    pub const NONE: Self = Self { damage_percent: 100.0, effects: [0.0; _], extra_turns: 0.0 };
}

pub(super) struct Buff {
    pub name: String,
    pub turns: Option<i32>,
    pub stacks: i32,
    pub max_stacks: i32,
    pub at_start: bool,
    pub stance: bool,
    /// What each stack adds to the stats.
    pub changes: StatValues,
}

/// How many stacks a fighter has of each of its buffs.
pub(super) type Stacks = [u16; MOST_BUFFS];

pub(super) struct Trigger {
    pub name: String,
    pub on: On,
    pub with: Option<String>,
    pub target_has: Option<Ailment>,
    pub energy_below: Option<f64>,
    pub health_below: Option<f64>,
    pub durability_above: Option<f64>,
    pub chance: f64,
    pub effects: Effects,
    pub buff: Option<usize>,
    pub restores_energy: i32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum On {
    Hit,
    Crit,
    Kill,
}

impl Skill {
    pub fn read(values: &Record, place: usize, buffs: &Record) -> Self {
        Self {
            name: text(values, "name").map_or_else(|| format!("skill {place}"), Into::into),
            kind: match values.text("kind") {
                "weapon" => SkillKind::Weapon,
                "spell" => SkillKind::Spell,
                _ => SkillKind::Buff,
            },
            weapon: text(values, "weapon").map(Into::into),
            damage: values.get("damage").map(|_| damage(values)),
            damage_percent: values.number("damage_percent"),
            energy: values.number("energy") as i32,
            cooldown: values.number("cooldown") as i32,
            range: optional(values, "range").map(|tiles| tiles as i32),
            effects: effects(values),
            crit: SpellCrit {
                damage_percent: values.number("crit.damage_percent"),
                effects: effects(values.table("crit")),
                extra_turns: values.number("crit.extra_turns"),
            },
            buff: text(values, "buff").and_then(|name| buffs.0.get_index_of(name)),
        }
    }
}

impl Buff {
    pub fn read(name: &str, values: &Record) -> Self {
        Self {
            name: name.into(),
            turns: optional(values, "turns").map(|turns| turns as i32),
            stacks: values.number("stacks") as i32,
            max_stacks: values.number("max_stacks") as i32,
            at_start: values.flag("at_start"),
            stance: values.flag("stance"),
            changes: StatValues::read(values),
        }
    }
}

impl Trigger {
    pub fn read(values: &Record, place: usize, buffs: &Record) -> Self {
        let target_has = text(values, "target_has");
        Self {
            name: text(values, "name").map_or_else(|| format!("trigger {place}"), Into::into),
            on: match values.text("on") {
                "hit" => On::Hit,
                "crit" => On::Crit,
                _ => On::Kill,
            },
            with: text(values, "with").map(Into::into),
            target_has: Ailment::ALL.into_iter().find(|it| Some(it.name()) == target_has),
            energy_below: optional(values, "energy_below"),
            health_below: optional(values, "health_below"),
            durability_above: optional(values, "durability_above"),
            chance: values.number("chance"),
            effects: effects(values),
            buff: text(values, "buff").and_then(|name| buffs.0.get_index_of(name)),
            restores_energy: values.number("restores_energy") as i32,
        }
    }
}
