//! A duel as TOML, and the twin's own copy of the rules' figures. Every number is read as a whole count of
//! thousandths, so that the twin needs no floating point where the rules have none.

use toml::{Table, Value};

/// One, in thousandths.
pub const ONE: i64 = 1000;
/// A hundred percent, in thousandths of a percent.
pub const WHOLE: i64 = 100 * ONE;

pub const FIGURES: &str = r#"
hit = { skill_base = 10, skill_span = 90, dex_above = 50, per_dex = 1.2, defence_per_dex = 2, scale = 62, min = 15, max = 99 }
damage = { per_str = 0.002, hand_base = 1, hand_str_divisor = 20, vit_divisor = 20 }
critical = { levels_per_charge = 10, base = 2.05, level_divisor = 400, mastery_base = 175, mastery_divisor = 4 }
dash = { sp = 10 }
berserk = { minor = 1.4, full = 2 }
crush = { per_luck = 0.33, fraction = 0.5, magic = 1.5 }
armour = { chest_to = 4999, legs_to = 7499, hauberk_to = 8999, helm_to = 10000, cap = 80, per_upgrade = 1 }
shield = { block_base = 0.1, block_per_mastery = 0.009, per_upgrade = 0 }
wear = { per_hit = 1, blocked_armour = 0.4, blocked_shield = 0.8 }
resistance = { curve_above = 260, knee = 200, slope = 0.7, log_base = 1.27, mag_above = 50, vit_divisor = 20, absorption_cap = 84 }
element = { weak = 25, same = 25 }

[magic]
level_cap = 140
circle_penalties = [5, 5, 8, 8, 10, 14, 28, 32, 36, 40]
lower_circle_bonus = 5
mag_above = 50
hit_per_mag = 1.15
scale = 50
damage_per_mag = 0.003

[hp]
per_level = 2.5
per_vit = 2
str_divisor = 1.5
interval_ms = 15000
exponent = 0.2

[mp]
per_level = 2
per_mag = 2
int_divisor = 2
interval_ms = 20000
base_divisor = 3
span_divisor = 1.5
exponent = 0.35

[sp]
per_level = 2
per_str = 1
interval_ms = 10000
base = 13
dice = 3
vit_divisor = 15
low_level = 20
low_level_bonus = 10
middle_level = 40
middle_level_bonus = 7

[skills]
hand = { critical_hit = 100, critical_damage = 1.0, dash_hit = 20, dash_damage = 1.0, consecutive = [0, 1, 2, 3] }
short_sword = { critical_hit = 120, critical_damage = 1.188, dash_hit = 20, dash_damage = 1.5, consecutive = [0, 1, 2, 3] }
long_sword = { critical_hit = 130, critical_damage = 1.063, dash_hit = 40, dash_damage = 1.4, consecutive = [0, 1, 2, 3] }
fencing = { critical_hit = 105, critical_damage = 1.146, dash_hit = 20, dash_damage = 1.5, consecutive = [0, 1, 2, 3] }
axe = { critical_hit = 120, critical_damage = 1.104, dash_hit = 20, dash_damage = 1.25, consecutive = [0, 1, 2, 3] }
hammer = { critical_hit = 135, critical_damage = 1.083, dash_hit = 30, dash_damage = 1.3, consecutive = [0, 1, 2, 3] }
bow = { critical_hit = 100, critical_damage = 1.0, consecutive = [0, 1, 2, 3] }
staff = { critical_hit = 120, critical_damage = 1.083, dash_hit = 20, dash_damage = 1.0, consecutive = [0, 1, 2, 3] }

[talents]
short_sword = { weapon_damage = 15, crush_chance = 8, defence_penalty = 5, consecutive = [0, 1, 3, 5] }
long_sword = { weapon_damage = 15, hit_percent = 5, crush_chance = 5, crush_fraction = 0.05 }
fencing = { weapon_damage = 15, hit_percent = 8, magic_hit_percent = 8, defence_penalty = 5, shield_mastery = 0.5 }
axe = { weapon_damage = 15, crush_chance = 15, crush_fraction = 0.1 }
hammer = { weapon_damage = 15, damage_percent = 6, penetration = 0.92, wounded_penetration = 0.75 }
archery = { weapon_damage = 15, hit_percent = 5, str_divisor = 30 }
tank = { absorption = 5, hp_recovery = 0 }
fire = { magic_penetration = 0.85 }
ice = { magic_hit_percent = 5 }
earth = { earth_damage = 25, crush_chance = 10 }
xelima = { hit_ratio = 15, magic_hit_ratio = 15, resistance_penalty = 10, recovery_penalty = 10 }
"#;

#[derive(Clone, Debug)]
pub struct Duel {
    pub hero: Table,
    /// A character if it has a level, else a monster.
    pub foe: Table,
    /// Only those that differ from [`FIGURES`].
    pub constants: Table,
    pub max_rounds: u32,
}

impl Duel {
    pub fn new(hero: &str, foe: &str) -> Self {
        Self { hero: table(hero), foe: table(foe), constants: Table::new(), max_rounds: 1000 }
    }

    pub fn to_toml(&self, fights: u64, seed: u64) -> String {
        let Self { hero, foe, constants, max_rounds } = self.clone();
        let foes = if foe.contains_key("level") { "heroes" } else { "monsters" };
        let [hero, foe, constants] = [hero, foe, constants].map(Value::Table);
        format!(
            "rules = 'helbreath'\nfights = {fights}\nseed = {seed}\nmax_rounds = {max_rounds}\n\
             constants = {constants}\nheroes.hero = {hero}\n{foes}.foe = {foe}\n\
             matchups = [{{ hero = 'hero', foe = 'foe' }}]\n"
        )
    }
}

/// Reads the inside of an inline table: `level = 3, weapon.skill = 'axe'`.
pub fn table(pairs: &str) -> Table {
    let text = format!("it = {{ {} }}", pairs.replace('\n', " "));
    let mut outer: Table = text.parse().unwrap_or_else(|error| panic!("{error}"));
    outer.remove("it").unwrap().try_into().unwrap()
}

pub fn merge(into: &mut Table, changes: &Table) {
    for (key, value) in changes {
        match (into.get_mut(key), value) {
            (Some(Value::Table(old)), Value::Table(new)) => merge(old, new),
            _ => drop(into.insert(key.clone(), value.clone())),
        }
    }
}

/// A fighter or the constants. A number that was left out is 0, unless the rules say otherwise.
#[derive(Clone, Copy)]
pub struct Sheet<'a>(pub &'a Table);

impl<'a> Sheet<'a> {
    pub fn find(self, path: &str) -> Option<&'a Value> {
        let mut keys = path.split('.');
        let first = self.0.get(keys.next()?)?;
        keys.try_fold(first, |value, key| value.get(key))
    }

    pub fn thousandths(self, path: &str) -> i64 {
        match self.find(path) {
            Some(Value::Integer(whole)) => whole * ONE,
            Some(number) => (number.as_float().unwrap() * 1000.0).round() as i64,
            None if ["str", "vit", "dex", "int", "mag"].contains(&path) => 10 * ONE,
            None if path == "attack_ms" => 1000 * ONE,
            None => 0,
        }
    }

    pub fn real(self, path: &str) -> f64 {
        self.thousandths(path) as f64 / 1000.0
    }

    pub fn whole(self, path: &str) -> i64 {
        self.thousandths(path) / ONE
    }

    pub fn optional(self, path: &str) -> Option<i64> {
        self.find(path).map(|_| self.whole(path))
    }

    pub fn word(self, path: &str) -> Option<&'a str> {
        self.find(path)?.as_str()
    }

    pub fn item(self, path: &str, index: usize) -> i64 {
        self.find(path).unwrap()[index].as_integer().unwrap()
    }

    pub fn has(self, talent: &str) -> bool {
        let talents = self.find("talents").and_then(Value::as_array);
        talents.is_some_and(|talents| talents.contains(&talent.into()))
    }

    pub fn is_character(self) -> bool {
        self.0.contains_key("level")
    }
}
