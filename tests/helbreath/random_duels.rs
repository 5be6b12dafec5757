//! Seeded random duels that use every field and constant, sized to be short and close.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use toml::{Table, Value};

use crate::twin::Twin;
use crate::twin::duel::{Duel, FIGURES, merge, table};

pub const SKILLS: [&str; 8] =
    ["hand", "short_sword", "long_sword", "fencing", "axe", "hammer", "bow", "staff"];
pub const TALENTS: [&str; 11] = [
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
pub const PIECES: [&str; 4] = ["chest", "legs", "hauberk", "helm"];
const ELEMENTS: [&str; 5] = ["none", "earth", "lightning", "ice", "fire"];

/// Each is set half the time, to a whole number within its bounds.
#[rustfmt::skip]
const OPTIONAL: &[(&str, i64, i64)] = &[
    ("rebirth", 0, 20), ("int", 10, 200), ("luck", 0, 120), ("criticals", 0, 3), ("map_bonus", -20, 50),
    ("shield_mastery", 0, 100), ("resistance_mastery", 0, 100), ("weapon.upgrade", 0, 15),
    ("equipment.hit_ratio", -40, 60), ("equipment.defence", -20, 60), ("equipment.damage", -5, 20),
    ("equipment.consecutive_damage", 0, 7), ("equipment.magic_hit_ratio", -30, 60), ("equipment.magic_damage", 0, 20),
    ("equipment.magic_damage_percent", 0, 40), ("equipment.magic_resistance", 0, 400),
    ("equipment.magic_absorption", 0, 95), ("equipment.hp_recovery", 0, 90), ("equipment.mp_recovery", 0, 90),
    ("equipment.sp_recovery", 0, 90), ("hero_set.hit_ratio", 0, 100), ("hero_set.damage", 0, 5),
    ("hero_set.magic_hit_ratio", 0, 50), ("hero_set.magic_damage", 0, 4), ("manufacturing.critical_hit_ratio", -20, 50),
    ("specialty.hit_ratio", 0, 30), ("specialty.hit_percent", 0, 20), ("specialty.damage", 0, 6),
    ("specialty.damage_percent", 0, 25), ("weapon_effect.damage", 0, 6), ("weapon_effect.magic_damage", 0, 6),
    ("reputation.damage", -4, 8), ("reputation.magic_damage", -4, 8), ("recovery.red_slate", 0, 10),
    ("recovery.hp_max_penalty", 0, 40), ("recovery.stored", 0, 30),
];

pub struct Random(pub Xoshiro256PlusPlus);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn whole(&mut self, low: i64, high: i64) -> i64 {
        self.0.random_range(low..=high)
    }

    pub fn often(&mut self, chance: f64) -> bool {
        self.0.random_bool(chance)
    }

    fn word(&mut self, words: &[&'static str]) -> &'static str {
        words.choose(&mut self.0).unwrap()
    }

    /// Successive kinds are with a spell or not, against a monster or a character, with each skill.
    pub fn duel(&mut self, kind: u64) -> Duel {
        let (foe_skill, foe_casts) = (self.word(&SKILLS), self.often(0.4));
        let foe = if kind & 2 == 0 { self.monster() } else { self.character(foe_skill, foe_casts) };
        let hero = self.character(SKILLS[kind as usize / 4 % SKILLS.len()], kind & 1 == 1);
        let mut duel = Duel::new(&hero, &foe);
        if self.often(0.5) {
            duel.constants = FIGURES.parse().unwrap();
            duel.constants.iter_mut().for_each(|(key, value)| self.retune(key, value));
        }
        duel
    }

    fn character(&mut self, skill: &str, casts: bool) -> String {
        let own = if skill == "bow" { "archery" } else { skill };
        let talents: Vec<_> =
            TALENTS.iter().filter(|&&it| self.often(if it == own { 0.7 } else { 0.3 })).collect();
        let mut text = format!(
            "talents = {talents:?}, berserk = '{}', weapon.skill = '{skill}', weapon.damage = {}",
            self.word(&["none", "none", "minor", "full"]),
            self.whole(6, 80) as f64 / 2.0,
        );
        let top_level = if self.often(0.5) { 45 } else { 140 };
        let always = [
            ("level", 1, top_level),
            ("str", 10, 200),
            ("vit", 10, 120),
            ("dex", 10, 200),
            ("mag", 10, 200),
            ("weapon_mastery", 0, 100),
            ("magic_mastery", 0, 100),
            ("attack_ms", 600, 1400),
        ];
        let optional: Vec<_> = OPTIONAL.iter().filter(|_| self.often(0.5)).collect();
        for &(path, low, high) in always.iter().chain(optional) {
            text += &format!(", {path} = {}", self.whole(low, high));
        }
        if self.often(0.6) {
            text += &format!(", dash_chance = {}", self.whole(10, 100) as f64 / 100.0);
        }
        for item in
            PIECES.map(|piece| format!("armour.{piece}")).into_iter().chain(["shield".into()])
        {
            if self.often(0.7) {
                text += &format!(", {item} = {{ {} }}", self.piece());
            }
        }
        if casts {
            let (circle, mana, damage) =
                (self.whole(1, 10), self.whole(20, 180), self.whole(10, 70));
            let element = self.word(&ELEMENTS);
            text += &format!(
                ", spell = {{ circle = {circle}, mana = {mana}, damage = {damage}, element = '{element}' }}"
            );
        }
        text
    }

    fn piece(&mut self) -> String {
        let [defence, absorption, upgrade] = [30, 90, 4].map(|most| self.whole(0, most));
        let endurance = if self.often(0.4) {
            format!(", endurance = {}", self.whole(0, 4))
        } else {
            String::new()
        };
        format!("defence = {defence}, absorption = {absorption}, upgrade = {upgrade}{endurance}")
    }

    fn monster(&mut self) -> String {
        let damage = match self.whole(0, 3) {
            0 => self.whole(10, 60).to_string(),
            1 => format!("'{}d{}{:+}'", self.whole(2, 4), self.whole(6, 30), self.whole(-3, 12)),
            _ => format!("'{}d{}'", self.whole(3, 8), self.whole(4, 10)),
        };
        let mut text =
            format!("health = 1, damage = {damage}, element = '{}'", self.word(&ELEMENTS));
        for (name, low, high) in [
            ("defence", 40, 400),
            ("hit_ratio", 70, 500),
            ("attack_ms", 500, 1500),
            ("damage_bonus", -2, 5),
            ("physical_absorption", -30, 70),
            ("magic_absorption", -30, 75),
            ("magic_resistance", 25, 200),
        ] {
            text += &format!(", {name} = {}", self.whole(low, high).max(0));
        }
        text
    }

    /// Moves every constant a little, within its bounds.
    fn retune(&mut self, key: &str, value: &mut Value) {
        // These must stay in order.
        let reach = if key.ends_with("_to") || key == "knee" { 0.04 } else { 0.2 };
        let factor = self.0.random_range(1.0 - reach..1.0 + reach);
        match value {
            Value::Table(table) => {
                table.iter_mut().for_each(|(key, value)| self.retune(key, value))
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.retune(key, item)),
            Value::Integer(whole @ 0..=3) => *whole += self.whole(0, 2),
            Value::Integer(whole) => {
                let most = if *whole < 100 { 100 } else { i64::MAX };
                *whole = ((*whole as f64 * factor) as i64).min(most);
            }
            Value::Float(real) => {
                let most = if *real < 1.0 { 1.0 } else { f64::MAX };
                *real = ((*real * factor * 1000.0).round() / 1000.0).min(most);
            }
            _ => unreachable!(),
        }
    }
}

/// A duel of a few rounds, in which ticks come fast enough to matter.
pub fn close_duel(seed: u64) -> Duel {
    const PLENTY: i64 = 1_000_000;
    const PILOTS: i64 = 40;
    let mut random = Random::new(seed);
    let mut duel = random.duel(seed);
    let [hp, mp, sp] =
        [(2500, 5000), (1200, 4000), (1200, 4000)].map(|(low, high)| random.whole(low, high));
    let pace = format!(
        "hp.interval_ms = {hp}, mp.interval_ms = {mp}, sp.interval_ms = {sp}, dash.sp = {}",
        random.whole(20, 120)
    );
    merge(&mut duel.constants, &table(&pace));
    let rounds = random.whole(3, 7);
    let pilot =
        duel.with(&format!("hero.health = {PLENTY}, foe.health = {PLENTY}, max_rounds = {rounds}"));
    let (mut twin, mut lost) = (Twin::new(&pilot, seed), [0; 2]);
    for _ in 0..PILOTS {
        let sides = twin.fight(|_, _| {}).sides;
        (0..2).for_each(|side| lost[side] += PLENTY - sides[side].health);
    }
    for (fighter, lost) in [&mut duel.hero, &mut duel.foe].into_iter().zip(lost) {
        // Some characters keep the health that their stats give them.
        if !fighter.contains_key("level") || random.often(0.85) {
            let health = (lost / PILOTS * random.whole(90, 110) / 100).max(1);
            merge(fighter, &Table::from_iter([("health".into(), health.into())]));
        }
    }
    duel.max_rounds = rounds as u32 + random.whole(1, 5) as u32;
    duel
}
