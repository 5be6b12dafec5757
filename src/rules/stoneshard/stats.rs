//! A scenario's values as plain structs. Percentages stay as the game shows them: 85 is 85%.

use super::fields::MOST_BUFFS;
use super::terms::{
    Ailment, CritBonus, DAMAGE_TYPES, Damage, Effects, Stat, Stats, WEAPON_TYPES, WeaponType,
};
use crate::rules::{Fighter, Record, Value};

pub(super) struct Constants {
    pub fumble_damage: f64,
    pub fumble_spell_energy: f64,
    pub fumble_spell_cooldown: i32,
    /// Added to each [`Hand`]'s efficiency when both hold a weapon.
    pub dual_efficiency: [f64; 2],
    pub dual_fumble: f64,
    pub block_other_damage: f64,
    pub block_recovery: f64,
    pub resistance_cap: f64,
    pub bleed_damage: f64,
    pub bleed_health_share: f64,
    /// For each [`Ailment`].
    pub turns: [f64; 4],
    pub immobilise_dodge: f64,
    pub stance_stacks_taken: i32,
    pub stance_turns_added: i32,
    pub restoration_share: f64,
    pub rest_multiplier: f64,
}

impl Constants {
    pub fn read(values: &Record) -> Self {
        let number = |path| values.number(path);
        Self {
            fumble_damage: number("fumble.damage"),
            fumble_spell_energy: number("fumble.spell_energy"),
            fumble_spell_cooldown: number("fumble.spell_cooldown") as i32,
            dual_efficiency: ["dual_wield.main_hand", "dual_wield.off_hand"].map(number),
            dual_fumble: number("dual_wield.fumble"),
            block_other_damage: number("block.other_damage"),
            block_recovery: number("block.recovery"),
            resistance_cap: number("resistance.cap"),
            bleed_damage: number("bleed.damage"),
            bleed_health_share: number("bleed.health_share"),
            turns: Ailment::ALL.map(|ailment| values.table(ailment.name()).number("turns")),
            immobilise_dodge: number("immobilise.dodge"),
            stance_stacks_taken: number("stance.stacks_taken") as i32,
            stance_turns_added: number("stance.turns_added") as i32,
            restoration_share: number("restoration.share"),
            rest_multiplier: number("rest.multiplier"),
        }
    }
}

pub(super) struct Combatant {
    pub name: String,
    pub health: f64,
    pub energy: f64,
    pub health_restoration: f64,
    pub pain_resistance: f64,
    /// Before buffs.
    pub stats: Stats,
    pub shield: bool,
    /// For each [`Hand`].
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
    pub damage: Damage,
    pub range: i32,
    pub efficiency: f64,
    pub durability: f64,
    pub effects: Effects,
}

pub(super) struct Skill {
    pub name: String,
    pub kind: SkillKind,
    /// The type of weapon that it needs.
    pub weapon: Option<String>,
    pub damage: Option<Damage>,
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
    /// For each stack.
    pub changes: Stats,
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

pub(super) struct Tactics {
    pub bandages: i32,
    pub bandage_restores: f64,
    pub medicines: i32,
    pub medicine_restores: f64,
    pub medicine_below: f64,
    pub steps_away: i32,
    pub step_tiles: i32,
}

impl Combatant {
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
            stats: stats(values),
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

impl Skill {
    fn read(values: &Record, place: usize, buffs: &Record) -> Self {
        Self {
            name: text(values, "name").map_or_else(|| format!("skill {place}"), Into::into),
            kind: match values.text("kind") {
                "weapon" => SkillKind::Weapon,
                "spell" => SkillKind::Spell,
                _ => SkillKind::Buff,
            },
            weapon: text(values, "weapon").map(Into::into),
            damage: Some(damage(values)).filter(|damage| damage.iter().any(|&it| it > 0.0)),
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
    fn read(name: &str, values: &Record) -> Self {
        Self {
            name: name.into(),
            turns: optional(values, "turns").map(|turns| turns as i32),
            stacks: values.number("stacks") as i32,
            max_stacks: values.number("max_stacks") as i32,
            at_start: values.flag("at_start"),
            stance: values.flag("stance"),
            changes: stats(values),
        }
    }
}

impl Trigger {
    fn read(values: &Record, place: usize, buffs: &Record) -> Self {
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

fn stats(values: &Record) -> Stats {
    Stats::read(|path| optional(values, path).unwrap_or(0.0))
}

fn damage(values: &Record) -> Damage {
    DAMAGE_TYPES.map(|name| values.table("damage").number(name))
}

fn effects(values: &Record) -> Effects {
    Ailment::ALL.map(|ailment| values.table("effects").number(ailment.name()))
}

fn optional(values: &Record, path: &str) -> Option<f64> {
    values.get(path)?.as_number()
}

fn text<'a>(values: &'a Record, path: &str) -> Option<&'a str> {
    values.get(path)?.as_text()
}
