//! Seeded random scenarios that mix every mechanic.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::sheet::Sheet;
use crate::twin::{All, CONDITIONS, TYPES, Twin};

const WEAPONS: [&str; 12] = [
    "sword",
    "claws",
    "greatsword",
    "mace",
    "two_handed_mace",
    "dagger",
    "spear",
    "axe",
    "two_handed_axe",
    "staff",
    "bow",
    "crossbow",
];

/// With the conditions and the weapon types, all that bears on a roll.
const CHANCES: [&str; 9] =
    ["accuracy", "dodge", "fumble", "crit", "counter", "block", "chance", "control", "move"];

/// A scenario without its `rules` and `fights`. The hero's health is set to make the fight close.
pub fn random_matchup(seed: u64) -> String {
    matchup(seed, false)
}

/// The same, but every chance is never or always.
pub fn certain_matchup(seed: u64) -> String {
    matchup(seed, true)
}

fn matchup(seed: u64, is_certain: bool) -> String {
    let mut dice = Dice { rng: Xoshiro256PlusPlus::seed_from_u64(seed), scale: 1, is_certain };
    // Some have numbers too large for the kernel's tables.
    dice.scale = dice.pick(&[1, 1, 1, 1, 1, 1, 3, 100_003]);
    let pack = dice.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 8]);
    let foes: Vec<_> = (0..pack).map(|_| dice.pick(&["'a'", "'b'"])).collect();
    let distance = dice.pick(&[1, 1, 1, 2, 3]);
    let mut rest = format!("seed = {seed}\nmax_rounds = {}\n", dice.pick(&[5, 14, 14, 14]) + pack);
    rest += &format!("matchups = [{{ foe = [{}], distance = {distance} }}]\n", foes.join(", "));
    rest += &dice.constants(seed.is_multiple_of(2));
    for name in ["a", "b"] {
        let health = (dice.number(30, 60) / pack).max(3) * dice.scale;
        rest += &format!("[monsters.{name}]\nhealth = {health}\n{}", dice.fighter());
    }
    let hero = dice.fighter();
    let scenario = |health: i64| format!("{rest}[heroes.hero]\nhealth = {health}\n{hero}");
    let mut sheet = Sheet::read(&scenario(1));
    let mut healths =
        [5, 10, 16, 25, 40, 60, 90, 140].map(|health| health * dice.scale).into_iter();
    let wins_enough = |&health: &i64| {
        sheet.heroes.get_mut("hero").unwrap().health = health;
        let mut twin = Twin::new(&sheet, 0, All);
        let fights = if is_certain { 1 } else { 100 };
        (0..fights).filter(|_| twin.fight(|_, _| ()).won).count() * 100 > fights * 35
    };
    scenario(healths.find(wins_enough).unwrap_or(60 * dice.scale))
}

struct Dice {
    rng: Xoshiro256PlusPlus,
    /// Of health, damage and the flat defences.
    scale: i64,
    is_certain: bool,
}

impl Dice {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.rng).unwrap()
    }

    fn number(&mut self, low: i64, high: i64) -> i64 {
        self.rng.random_range(low..=high)
    }

    fn often(&mut self, percent: u32) -> bool {
        self.rng.random_ratio(percent, 100)
    }

    /// Each of the figures `percent` of the time, as `name = value`.
    fn some(&mut self, percent: u32, figures: &[(&str, i64, i64)]) -> Vec<String> {
        let mut fields = Vec::new();
        for &(name, low, high) in figures {
            if self.often(percent) {
                let is_flat = ["block_power", "protection", "restores"].contains(&name);
                let is_chance = [&CHANCES[..], &CONDITIONS, &WEAPONS].concat().contains(&name);
                let value = if is_chance && self.is_certain {
                    self.certainty(name, low)
                } else {
                    self.number(low, high) * if is_flat { self.scale } else { 1 }
                };
                fields.push(format!("{name} = {value}"));
            }
        }
        fields
    }

    /// A whole multiple of 100%, negative only where the figure may be.
    fn certainty(&mut self, name: &str, low: i64) -> i64 {
        self.pick(match name {
            "accuracy" if low > 0 => &[100, 200],
            "fumble" | "dodge" if low < 0 => &[-100, 0, 0, 100],
            "fumble" => &[0, 0, 0, 0, 100],
            _ if low < 0 => &[-100, 100],
            _ => &[0, 100, 100][..],
        })
    }

    fn table(&mut self, name: &str, percent: u32, figures: &[(&str, i64, i64)]) -> String {
        format!("{name} = {}", braced(&self.some(percent, figures)))
    }

    fn constants(&mut self, block_pool: bool) -> String {
        // Some of the defaults are chances.
        let percent = if self.is_certain { 100 } else { self.pick(&[0, 50]) };
        let bonuses: Vec<_> = WEAPONS[..7].iter().chain(&["bow"]).map(|&it| (it, 0, 120)).collect();
        let groups: [(&str, &[_]); 12] = [
            ("fumble", &[("damage", 0, 90), ("spell_energy", 0, 200), ("spell_cooldown", 0, 3)]),
            ("crit_bonus", &bonuses),
            ("dual_wield", &[("main_hand", -40, 10), ("off_hand", -70, 0), ("fumble", 0, 30)]),
            ("block", &[("other_damage", 0, 100), ("recovery", 0, 60)]),
            ("resistance", &[("cap", 10, 80)]),
            ("bleed", &[("damage", 0, 6), ("health_share", 0, 9), ("turns", 1, 3)]),
            ("stun", &[("turns", 1, 3)]),
            ("daze", &[("turns", 1, 3)]),
            ("immobilise", &[("turns", 1, 3), ("dodge", -50, 0)]),
            ("stance", &[("stacks_taken", 0, 2), ("turns_added", 0, 2)]),
            ("restoration", &[("share", 0, 40)]),
            ("rest", &[("multiplier", 0, 4)]),
        ];
        let group = |(name, figures): (&str, &[_])| {
            let mut fields = self.some(percent, figures);
            fields.extend((name == "block" && block_pool).then(|| "pool = true".into()));
            format!("constants.{name} = {}\n", braced(&fields))
        };
        groups.map(group).concat()
    }

    fn fighter(&mut self) -> String {
        let mut fields =
            self.some(70, &[("accuracy", 70, 115), ("fumble", 0, 30), ("crit", 0, 50)]);
        fields.extend(self.some(
            45,
            &[
                ("energy", 20, 70),
                ("energy_restoration", 0, 260),
                ("health_restoration", 0, 40),
                ("healing_efficiency", 40, 160),
                ("dodge", -15, 30),
                ("crit_efficiency", 90, 200),
                ("counter", 5, 70),
                ("protection", 1, 6),
            ],
        ));
        if self.often(45) {
            fields.extend(self.some(100, &[("block", 10, 80), ("block_power", 3, 25)]));
            fields.push(format!("shield = {}", self.often(50)));
        }
        fields.push(self.resistances(25, &[("pain", -20, 90)]));
        let mut held = Vec::new();
        let hands: &[_] = self.pick(&[
            &["main_hand"][..],
            &["main_hand"],
            &["off_hand"],
            &["main_hand", "off_hand"],
        ]);
        for hand in hands {
            held.push(self.pick(&WEAPONS));
            fields.push(format!("{hand} = {}", self.weapon(held[held.len() - 1])));
        }
        fields.push(format!("dual_wielding_training = {}", self.often(70)));
        if self.often(65) {
            let skills: Vec<_> = (0..self.number(1, 3)).map(|it| self.skill(it, &held)).collect();
            let triggers: Vec<_> = (0..self.number(0, 3)).map(|_| self.trigger()).collect();
            fields.push(format!(
                "skills = [{}]\ntriggers = [{}]",
                skills.join(", "),
                triggers.join(", ")
            ));
            fields.extend(["x", "y"].map(|name| format!("buffs.{name} = {}", self.buff())));
        }
        let tactics: [(_, &[_]); 3] = [
            ("bandages", &[("count", 1, 2), ("restores", 0, 8)]),
            ("medicines", &[("count", 1, 2), ("restores", 5, 30), ("below", 20, 70)]),
            ("steps_away", &[("count", 1, 2), ("tiles", 1, 3)]),
        ];
        for (name, figures) in tactics {
            if self.often(25) {
                fields.push(format!("tactics.{}", self.table(name, 80, figures)));
            }
        }
        fields.join("\n") + "\n"
    }

    fn resistances(&mut self, percent: u32, more: &[(&str, i64, i64)]) -> String {
        let others = ["physical", "nature", "magic", "bleed", "control", "move"];
        let names = TYPES.into_iter().map(|(name, _)| name).chain(others);
        let figures: Vec<_> =
            names.map(|name| (name, -30, 45)).chain(more.iter().copied()).collect();
        self.table("resistances", percent, &figures)
    }

    fn effects(&mut self, percent: u32) -> String {
        self.table("effects", percent, &CONDITIONS.map(|name| (name, 10, 60)))
    }

    fn damage(&mut self) -> String {
        let (count, first) = (self.number(1, 3), self.number(0, 4));
        let mut fields = Vec::new();
        for part in 0..count {
            let kind = if part == 0 { first } else { (first + part * 6 - self.number(0, 5)) % 13 };
            let amount = self.number(14, 28) * self.scale / count;
            fields.push(format!("{} = {amount}", TYPES[kind as usize].0));
        }
        format!("damage = {}", braced(&fields))
    }

    fn weapon(&mut self, kind: &str) -> String {
        let mut fields = vec![format!("type = '{kind}'"), self.damage(), self.effects(18)];
        fields.extend(self.some(40, &[("efficiency", 70, 140), ("durability", 20, 100)]));
        fields.extend(self.some(if kind.ends_with("bow") { 90 } else { 10 }, &[("range", 2, 4)]));
        braced(&fields)
    }

    fn skill(&mut self, number: i64, held: &[&str]) -> String {
        // The first is an attack, so that a trigger can name it.
        let kind = self.pick(
            &["weapon", "weapon", "spell", "buff", "buff"][..if number == 0 { 3 } else { 5 }],
        );
        let mut fields = vec![format!("name = 's{number}', kind = '{kind}'")];
        fields.extend(self.some(85, &[("energy", 5, 45), ("cooldown", 1, 4)]));
        fields.extend(self.some(25, &[("range", 1, 3)]));
        if kind == "buff" || self.often(40) {
            fields.push(format!("buff = '{}'", self.pick(&["x", "y"])));
        }
        if kind != "buff" {
            fields.extend(self.some(50, &[("damage_percent", 60, 170)]));
            fields.push(self.effects(20));
        }
        if kind == "spell" {
            let mut crit = self.some(60, &[("damage_percent", 110, 180), ("extra_turns", 1, 2)]);
            crit.push(self.effects(25));
            fields.extend([self.damage(), format!("crit = {}", braced(&crit))]);
        } else if kind == "weapon" && self.often(60) {
            fields.push(format!("weapon = '{}'", self.pick(held)));
        } else if kind == "weapon" && self.often(40) {
            fields.push(self.damage());
        }
        braced(&fields)
    }

    fn buff(&mut self) -> String {
        let mut fields = self.some(80, &[("turns", 1, 3)]);
        fields.extend(self.some(50, &[("stacks", 1, 2), ("max_stacks", 2, 4)]));
        fields.push(format!("at_start = {}, stance = {}", self.often(35), self.often(35)));
        fields.extend(self.some(
            25,
            &[
                ("accuracy", -15, 15),
                ("dodge", -15, 15),
                ("fumble", -15, 15),
                ("crit", -10, 25),
                ("crit_efficiency", -20, 40),
                ("counter", -10, 30),
                ("block", -10, 40),
                ("block_power", -4, 12),
                ("protection", -3, 3),
                ("energy_restoration", -30, 120),
                ("healing_efficiency", -30, 50),
                ("damage_percent", -10, 30),
            ],
        ));
        fields.extend([self.resistances(12, &[]), self.effects(8)]);
        braced(&fields)
    }

    fn trigger(&mut self) -> String {
        let on = self.pick(&["hit", "hit", "crit", "kill"]);
        let mut fields = vec![format!("on = '{on}'")];
        fields.extend(self.some(
            20,
            &[
                ("energy_below", 40, 100),
                ("health_below", 40, 100),
                ("durability_above", 20, 90),
                ("chance", 20, 90),
                ("restores_energy", 5, 40),
            ],
        ));
        let words: [(_, _, &[_]); 3] = [
            (30, "with", &["weapon", "spell", "main_hand", "off_hand", "s0"]),
            (25, "target_has", &CONDITIONS),
            (60, "buff", &["x", "y"]),
        ];
        for (percent, name, choices) in words {
            if self.often(percent) {
                fields.push(format!("{name} = '{}'", self.pick(choices)));
            }
        }
        fields.extend((on != "kill").then(|| self.effects(25)));
        braced(&fields)
    }
}

fn braced(fields: &[String]) -> String {
    format!("{{ {} }}", fields.join(", "))
}
