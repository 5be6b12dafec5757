//! All that the twin can work out before its first fight.

use super::super::sheet::{self, Fighter, Named, Sheet};
use super::scaled;

pub const TYPES: [(&str, &str); 13] = [
    ("slashing", "physical"),
    ("piercing", "physical"),
    ("crushing", "physical"),
    ("rending", "physical"),
    ("fire", "nature"),
    ("frost", "nature"),
    ("shock", "nature"),
    ("poison", "nature"),
    ("caustic", "nature"),
    ("arcane", "magic"),
    ("sacred", "magic"),
    ("unholy", "magic"),
    ("psionic", "magic"),
];

pub const BLEED: usize = 0;
pub const STUN: usize = 1;
pub const DAZE: usize = 2;
pub const IMMOBILISE: usize = 3;
pub const CONDITIONS: [&str; 4] = ["bleed", "stun", "daze", "immobilise"];

pub struct Constants {
    pub fumble_damage: f64,
    pub fumble_energy: f64,
    pub fumble_cooldown: i64,
    pub block_other: f64,
    pub block_is_pool: bool,
    pub block_recovery: f64,
    pub resistance_cap: f64,
    pub turns: [i64; 4],
    pub immobilise_dodge: f64,
    pub stance_stacks: i64,
    pub stance_turns: i64,
}

impl Constants {
    pub fn new(sheet: &Sheet) -> Self {
        Self {
            fumble_damage: sheet.constant("fumble", "damage", 50.0),
            fumble_energy: sheet.constant("fumble", "spell_energy", 50.0),
            fumble_cooldown: sheet.constant("fumble", "spell_cooldown", 1.0) as i64,
            block_other: sheet.constant("block", "other_damage", 50.0) / 100.0,
            block_is_pool: sheet.given("block", "pool").unwrap_or(false),
            block_recovery: sheet.constant("block", "recovery", 100.0),
            resistance_cap: sheet.constant("resistance", "cap", 100.0),
            turns: [("bleed", 5.0), ("stun", 1.0), ("daze", 5.0), ("immobilise", 2.0)]
                .map(|(name, turns)| sheet.constant(name, "turns", turns) as i64),
            immobilise_dodge: sheet.constant("immobilise", "dodge", -25.0),
            stance_stacks: sheet.constant("stance", "stacks_taken", 1.0) as i64,
            stance_turns: sheet.constant("stance", "turns_added", 1.0) as i64,
        }
    }
}

/// The stats that buffs change.
#[derive(Clone, Copy)]
pub struct Stats {
    pub accuracy: f64,
    pub dodge: f64,
    pub fumble: f64,
    pub crit: f64,
    pub crit_efficiency: f64,
    pub counter: f64,
    pub block: f64,
    pub block_power: i64,
    pub protection: i64,
    pub energy_restoration: f64,
    pub healing_efficiency: f64,
    pub damage_percent: f64,
    /// A type's and its group's together.
    pub resistances: [f64; 13],
    pub condition_resistances: [f64; 4],
    pub effects: [f64; 4],
}

/// Fighters and buffs name their stats alike.
macro_rules! stats {
    ($of:expr, $damage_percent:expr, $effects:expr) => {
        Stats {
            accuracy: $of.accuracy,
            dodge: $of.dodge,
            fumble: $of.fumble,
            crit: $of.crit,
            crit_efficiency: $of.crit_efficiency,
            counter: $of.counter,
            block: $of.block,
            block_power: $of.block_power,
            protection: $of.protection,
            energy_restoration: $of.energy_restoration,
            healing_efficiency: $of.healing_efficiency,
            damage_percent: $damage_percent,
            resistances: TYPES
                .map(|(own, group)| of(&$of.resistances, own) + of(&$of.resistances, group)),
            condition_resistances: ["bleed", "control", "control", "move"]
                .map(|it| of(&$of.resistances, it)),
            effects: $effects,
        }
    };
}

impl Stats {
    pub fn add(&mut self, buff: &Self, stacks: i64) {
        let times = stacks as f64;
        self.accuracy += buff.accuracy * times;
        self.dodge += buff.dodge * times;
        self.fumble += buff.fumble * times;
        self.crit += buff.crit * times;
        self.crit_efficiency += buff.crit_efficiency * times;
        self.counter += buff.counter * times;
        self.block += buff.block * times;
        self.block_power += buff.block_power * stacks;
        self.protection += buff.protection * stacks;
        self.energy_restoration += buff.energy_restoration * times;
        self.healing_efficiency += buff.healing_efficiency * times;
        self.damage_percent += buff.damage_percent * times;
        for kind in 0..13 {
            self.resistances[kind] += buff.resistances[kind] * times;
        }
        for condition in 0..4 {
            self.condition_resistances[condition] += buff.condition_resistances[condition] * times;
            self.effects[condition] += buff.effects[condition] * times;
        }
    }
}

pub struct Actor {
    pub health: i64,
    pub energy: i64,
    pub energy_per_meter: i64,
    pub bleed_damage: i64,
    pub stats: Stats,
    pub shield: bool,
    /// A basic attack's blows, the main hand's first.
    pub hands: Vec<Strike>,
    /// 0 without a weapon.
    pub reach: i64,
    pub skills: Vec<Skill>,
    pub buffs: Vec<Buff>,
    pub tactics: sheet::Tactics,
}

pub struct Strike {
    pub is_spell: bool,
    pub is_ranged: bool,
    pub range: i64,
    /// Each type that it has, and its amount after the hand's efficiency.
    pub damage: Vec<(usize, i64)>,
    pub percent: f64,
    pub fumble: f64,
    /// Added to a weapon's crit efficiency; all of a spell's.
    pub crit_percent: f64,
    pub effects: [f64; 4],
    pub crit_effects: [f64; 4],
    pub crit_turns: i64,
    pub triggers: Vec<Trigger>,
}

pub struct Skill {
    pub energy: i64,
    pub cooldown: i64,
    pub range: i64,
    pub strike: Option<Strike>,
    /// The hand whose blow Dual Wielding Training adds.
    pub follow_up: Option<usize>,
    pub buff: Option<usize>,
}

pub struct Buff {
    pub turns: Option<i64>,
    pub stacks: i64,
    pub max_stacks: i64,
    pub at_start: bool,
    pub stance: bool,
    pub stats: Stats,
}

pub struct Trigger {
    pub needs_crit: bool,
    pub needs_kill: bool,
    pub target_has: Option<usize>,
    pub energy_below: f64,
    pub health_below: f64,
    pub chance: f64,
    pub effects: [f64; 4],
    pub buff: Option<usize>,
    pub energy: i64,
}

fn of(named: &Named, name: &str) -> f64 {
    named.get(name).copied().unwrap_or(0.0)
}

fn chances(named: &Named) -> [f64; 4] {
    CONDITIONS.map(|name| of(named, name))
}

/// What a meter restores is whole, and something.
pub fn restored(maximum: i64, percent: f64) -> i64 {
    if maximum > 0 && percent > 0.0 { scaled(maximum, percent).max(1) } else { 0 }
}

type Held<'a> = (&'static str, &'a sheet::Weapon);

impl Actor {
    pub fn new(fighter: &Fighter, sheet: &Sheet) -> Self {
        let slots = [("main_hand", &fighter.main_hand), ("off_hand", &fighter.off_hand)];
        let held: Vec<Held> =
            slots.into_iter().filter_map(|(slot, it)| Some((slot, it.as_ref()?))).collect();
        let buff = |buff: &sheet::Buff| Buff {
            turns: buff.turns,
            stacks: buff.stacks,
            max_stacks: buff.max_stacks.unwrap_or(buff.stacks),
            at_start: buff.at_start,
            stance: buff.stance,
            stats: stats!(buff, buff.damage_percent, chances(&buff.effects)),
        };
        Self {
            health: fighter.health,
            energy: fighter.energy,
            energy_per_meter: restored(fighter.energy, sheet.constant("restoration", "share", 5.0)),
            bleed_damage: sheet.constant("bleed", "damage", 3.0) as i64
                + scaled(fighter.health, sheet.constant("bleed", "health_share", 1.0)),
            stats: stats!(fighter, 0.0, [0.0; 4]),
            shield: fighter.shield,
            hands: held.iter().map(|&hand| strike(fighter, Some(hand), None, sheet)).collect(),
            reach: held.iter().map(|(_, weapon)| weapon.range).max().unwrap_or(0),
            skills: fighter.skills.iter().map(|it| skill(fighter, &held, it, sheet)).collect(),
            buffs: fighter.buffs.values().map(buff).collect(),
            tactics: fighter.tactics.clone(),
        }
    }
}

fn skill(fighter: &Fighter, held: &[Held], skill: &sheet::Skill, sheet: &Sheet) -> Skill {
    let hand = (skill.kind == "weapon").then(|| match (held, &skill.weapon) {
        ([(_, main), _], Some(wanted)) if main.r#type != *wanted => 1,
        _ => 0,
    });
    Skill {
        energy: skill.energy,
        cooldown: skill.cooldown,
        range: skill.range.unwrap_or(hand.map_or(i64::MAX, |hand| held[hand].1.range)),
        strike: (skill.kind != "buff")
            .then(|| strike(fighter, hand.map(|it| held[it]), Some(skill), sheet)),
        follow_up: hand
            .filter(|_| fighter.dual_wielding_training && held.len() == 2)
            .map(|it| 1 - it),
        buff: buff_number(fighter, skill.buff.as_ref()),
    }
}

fn buff_number(fighter: &Fighter, name: Option<&String>) -> Option<usize> {
    fighter.buffs.keys().position(|known| Some(known) == name)
}

fn strike(
    fighter: &Fighter,
    hand: Option<Held>,
    skill: Option<&sheet::Skill>,
    sheet: &Sheet,
) -> Strike {
    let (none, plain) = (sheet::Weapon::default(), sheet::Skill::default());
    let (weapon, skill) = (hand.map_or(&none, |(_, weapon)| weapon), skill.unwrap_or(&plain));
    let (mut efficiency, mut fumble) = (weapon.efficiency, 0.0);
    if let (Some((slot, _)), Some(_), Some(_)) = (hand, &fighter.main_hand, &fighter.off_hand) {
        efficiency +=
            sheet.constant("dual_wield", slot, if slot == "main_hand" { -25.0 } else { -50.0 });
        fumble = sheet.constant("dual_wield", "fumble", 7.5);
    }
    let bonus = |default| sheet.constant("crit_bonus", &weapon.r#type, default);
    let mut crit_effects = chances(&skill.crit.effects);
    let mut crit_percent = if hand.is_none() { skill.crit.damage_percent } else { 0.0 };
    match weapon.r#type.as_str() {
        "sword" | "claws" => crit_effects[BLEED] += bonus(50.0),
        "greatsword" => crit_effects[BLEED] += bonus(75.0),
        "mace" => crit_effects[DAZE] += bonus(50.0),
        "two_handed_mace" => crit_effects[DAZE] += bonus(75.0),
        "spear" => crit_effects[IMMOBILISE] += bonus(75.0),
        "bow" => crit_effects[IMMOBILISE] += bonus(50.0),
        "dagger" => crit_percent += bonus(50.0),
        _ => {}
    }
    let listed = skill.damage.as_ref().unwrap_or(&weapon.damage);
    let amounts = TYPES.map(|(name, _)| scaled(of(listed, name) as i64, efficiency));
    let applies = |trigger: &&sheet::Trigger| {
        let with = match trigger.with.as_deref() {
            None => true,
            Some("weapon") => hand.is_some(),
            Some("spell") => hand.is_none(),
            Some(other) => other == skill.name || hand.is_some_and(|(slot, _)| slot == other),
        };
        with && trigger
            .durability_above
            .is_none_or(|least| hand.is_some() && weapon.durability > least)
    };
    let below =
        |percent: Option<f64>, full: i64| percent.map_or(f64::MAX, |it| it * full as f64 / 100.0);
    let trigger = |trigger: &sheet::Trigger| Trigger {
        needs_crit: trigger.on == "crit",
        needs_kill: trigger.on == "kill",
        target_has: CONDITIONS.iter().position(|&name| Some(name) == trigger.target_has.as_deref()),
        energy_below: below(trigger.energy_below, fighter.energy),
        health_below: below(trigger.health_below, fighter.health),
        chance: trigger.chance,
        effects: chances(&trigger.effects),
        buff: buff_number(fighter, trigger.buff.as_ref()),
        energy: trigger.restores_energy,
    };
    Strike {
        is_spell: hand.is_none(),
        is_ranged: weapon.range > 1 || weapon.r#type.ends_with("bow"),
        range: weapon.range,
        damage: amounts.into_iter().enumerate().filter(|&(_, amount)| amount > 0).collect(),
        percent: skill.damage_percent,
        fumble,
        crit_percent,
        effects: CONDITIONS.map(|name| of(&weapon.effects, name) + of(&skill.effects, name)),
        crit_effects,
        crit_turns: skill.crit.extra_turns,
        triggers: fighter.triggers.iter().filter(applies).map(trigger).collect(),
    }
}
