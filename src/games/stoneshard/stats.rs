//! A fighter as plain structs. Percentages stay as the game shows them: 85 is 85%.

use super::skills::{Buff, Skill, Stacks, Trigger};
use super::terms::{
    CritBonus, DamageByType, Effects, Stat, StatValues, WEAPON_TYPES, WeaponType, damage, effects,
    text,
};
use crate::engine::contract::{Fighter, Record, Value};

pub(super) struct StoneshardFighter {
    pub name: String,
    pub health: f64,
    pub energy: f64,
    pub health_restoration: f64,
    pub pain_resistance: f64,
    /// The stats before any buff.
    pub stats: StatValues,
    pub shield: bool,
    /// The weapons, indexed by [`Hand`].
    pub weapons: [Option<Weapon>; 2],
    pub dual_wielding_training: bool,
    pub skills: Vec<Skill>,
    pub buffs: Vec<Buff>,
    pub triggers: Vec<Trigger>,
    pub tactics: Tactics,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Hand {
    Main,
    Off,
}

impl Hand {
    pub const BOTH: [Self; 2] = [Self::Main, Self::Off];

    pub fn key(self) -> &'static str {
        ["main_hand", "off_hand"][self as usize]
    }

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

pub(super) struct Weapon {
    pub kind: Option<&'static WeaponType>,
    pub crit_bonus: Option<(CritBonus, f64)>,
    pub damage: DamageByType,
    pub range: i32,
    pub efficiency: f64,
    pub durability: f64,
    pub effects: Effects,
}

pub(super) struct Tactics {
    pub bandages: i32,
    pub bandage_restores: f64,
    pub medicines: i32,
    pub medicine_restores: f64,
    pub medicine_below: f64,
    pub steps_away: i32,
    pub step_tiles: i32,
}

impl StoneshardFighter {
    pub fn read(fighter: &Fighter<'_>, constants: &Record) -> Self {
        let values = fighter.values;
        let buffs = values.table("buffs");
        let numbered = |key| (1..).zip(values.list(key).iter().filter_map(Value::as_table));
        let tactic = |path| values.table("tactics").number(path);
        Self {
            name: fighter.name.into(),
            health: values.number("health"),
            energy: values.number("energy"),
            health_restoration: values.number("health_restoration"),
            pain_resistance: values.number("resistances.pain"),
            stats: StatValues::read(values),
            shield: values.flag("shield"),
            weapons: Hand::BOTH
                .map(|hand| Some(Weapon::read(values.get(hand.key())?.as_table()?, constants))),
            dual_wielding_training: values.flag("dual_wielding_training"),
            skills: numbered("skills").map(|(place, it)| Skill::read(it, place, buffs)).collect(),
            buffs: (buffs.0.iter())
                .filter_map(|(name, buff)| Some(Buff::read(name, buff.as_table()?)))
                .collect(),
            triggers: (numbered("triggers").map(|(place, it)| Trigger::read(it, place, buffs)))
                .collect(),
            tactics: Tactics {
                bandages: tactic("bandages.count") as i32,
                bandage_restores: tactic("bandages.restores"),
                medicines: tactic("medicines.count") as i32,
                medicine_restores: tactic("medicines.restores"),
                medicine_below: tactic("medicines.below"),
                steps_away: tactic("steps_away.count") as i32,
                step_tiles: tactic("steps_away.tiles") as i32,
            },
        }
    }

    /// A stat with its buffs.
    pub fn stat(&self, stat: Stat, stacks: &Stacks) -> f64 {
        let change = |(buff, &stacks): (&Buff, _)| buff.changes.get(stat) * f64::from(stacks);
        self.buffs.iter().zip(stacks).map(change).fold(self.stats.get(stat), |sum, it| sum + it)
    }

    /// The stacks that take a stat furthest up, or with a negative `direction` furthest down.
    pub fn stacks_for_most(&self, stat: Stat, direction: f64) -> Stacks {
        let mut stacks = self.starting_stacks();
        for (index, buff) in self.buffs.iter().enumerate().filter(|&(it, _)| self.varies(it)) {
            let helps = buff.changes.get(stat) * direction > 0.0;
            stacks[index] = if helps { buff.max_stacks as u16 } else { 0 };
        }
        stacks
    }

    /// The highest that a stat can be in any fight.
    pub fn most(&self, stat: Stat) -> f64 {
        self.stat(stat, &self.stacks_for_most(stat, 1.0))
    }

    /// Whether a buff's stacks can change in a fight.
    pub fn varies(&self, index: usize) -> bool {
        let buff = &self.buffs[index];
        self.can_gain(index) || (buff.at_start && (buff.stance || buff.turns.is_some()))
    }

    pub fn starting_stacks(&self) -> Stacks {
        let of = |buff: &Buff| if buff.at_start { buff.stacks as u16 } else { 0 };
        std::array::from_fn(|index| self.buffs.get(index).map_or(0, of))
    }

    pub fn weapon(&self, hand: Hand) -> Option<&Weapon> {
        self.weapons[hand as usize].as_ref()
    }

    /// The hands that hold a weapon, the main hand first.
    pub fn armed_hands(&self) -> impl Iterator<Item = (Hand, &Weapon)> {
        Hand::BOTH.into_iter().filter_map(|hand| Some((hand, self.weapon(hand)?)))
    }

    pub fn dual_wields(&self) -> bool {
        self.armed_hands().count() == 2
    }

    /// The first hand that holds a weapon which the skill accepts. Every case that the game lists comes to this.
    pub fn hand_for(&self, skill: &Skill) -> Option<Hand> {
        let accepts = |weapon: &Weapon| {
            skill.weapon.is_none() || skill.weapon.as_deref() == weapon.kind.map(|kind| kind.name)
        };
        self.armed_hands().find(|(_, weapon)| accepts(weapon)).map(|(hand, _)| hand)
    }

    /// Whether a skill or a trigger gives this buff.
    pub fn can_gain(&self, buff: usize) -> bool {
        let by_skills = self.skills.iter().map(|skill| skill.buff);
        by_skills.chain(self.triggers.iter().map(|it| it.buff)).any(|given| given == Some(buff))
    }
}

impl Weapon {
    fn read(values: &Record, constants: &Record) -> Self {
        let kind = WEAPON_TYPES.iter().find(|kind| Some(kind.name) == text(values, "type"));
        let crit_bonus = kind.and_then(|kind| {
            Some((kind.crit_bonus?.0, constants.table("crit_bonus").number(kind.name)))
        });
        Self {
            kind,
            crit_bonus,
            damage: damage(values),
            range: values.number("range") as i32,
            efficiency: values.number("efficiency"),
            durability: values.number("durability"),
            effects: effects(values),
        }
    }

    pub fn is_ranged(&self) -> bool {
        self.range > 1 || self.kind.is_some_and(|kind| kind.shoots)
    }
}
