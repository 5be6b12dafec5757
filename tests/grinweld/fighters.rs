//! A Grinweld fight as plain data, which the oracles read directly and the product reads as a scenario.
//!
//! The defaults here come from the rules, and a scenario leaves out whatever equals them, so the product's own defaults
//! are under test too.

use std::collections::BTreeMap;

use serde::Serialize;
use toml::{Table, Value};

#[derive(Clone, Debug)]
pub struct Duel {
    pub hero: Character,
    pub foe: Foe,
    pub constants: Constants,
    pub max_rounds: u32,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Foe {
    Monster(Monster),
    Character(Character),
}

impl From<Monster> for Foe {
    fn from(monster: Monster) -> Self {
        Self::Monster(monster)
    }
}

impl From<Character> for Foe {
    fn from(character: Character) -> Self {
        Self::Character(character)
    }
}

/// Declares structs whose fields each carry their default.
macro_rules! with_defaults {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $type:ty = $default:expr,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Serialize)]
        pub struct $name { $(pub $field: $type,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    )*};
}

with_defaults! {
    /// `vit` must be given.
    Character {
        vit: u32 = 0,
        str: u32 = 10,
        dex: u32 = 10,
        ntl: u32 = 10,
        wis: u32 = 10,
        wc: u32 = 0,
        sc: u32 = 0,
        ac: u32 = 0,
        weapon_mastery: f64 = 0.0,
        spell_mastery: f64 = 0.0,
        armour_mastery: f64 = 0.0,
        doublehit: f64 = 0.0,
        slots: Vec<Slot> = vec![SlotKind::Weapon.into()],
        shields: Vec<u32> = Vec::new(),
        gems: Gems = Gems::default(),
    }
    Gems {
        dragonfang: u32 = 0,
        demonfang: u32 = 0,
        azurite: f64 = 0.0,
        jade: f64 = 0.0,
        bonus_damage: u32 = 0,
        lifesteal: f64 = 0.0,
        steal: u32 = 0,
    }
    /// `health` and `power` must be given. `speed`, `dex` and `wis` fall back on `health`.
    Monster {
        health: u32 = 0,
        power: u32 = 0,
        speed: Option<u32> = None,
        ac: u32 = 0,
        wc: u32 = 0,
        sc: u32 = 0,
        dex: Option<u32> = None,
        wis: Option<u32> = None,
        spell_share: f64 = 0.0,
        xp: f64 = 0.0,
        gold: f64 = 0.0,
        drops: BTreeMap<String, f64> = BTreeMap::new(),
    }
    Constants {
        hit: Hit = Hit::default(),
        damage: Damage = Damage::default(),
        armour: Armour = Armour::default(),
        crit: Crit = Crit::default(),
        heal: Heal = Heal::default(),
        drain: Drain = Drain::default(),
        monster: MonsterTurn = MonsterTurn::default(),
        mastery: Mastery = Mastery::default(),
        round_seconds: f64 = 2.0,
    }
    Hit {
        melee_base: f64 = 55.0,
        spell_base: f64 = 50.0,
        shield_penalty_divisor: f64 = 6.0,
    }
    Damage {
        class_base: f64 = 1.2,
        melee_min_divisor: f64 = 8.0,
        melee_max_divisor: f64 = 1.7,
        spell_min_divisor: f64 = 7.0,
        spell_max_divisor: f64 = 1.4,
    }
    Armour {
        mastery_divisor: f64 = 5.0,
        shield_ic_bonus: f64 = 0.1,
    }
    Crit {
        sides: f64 = 20.0,
        threshold: f64 = 19.0,
        mastery_divisor: f64 = 10.0,
        weapon_mult: f64 = 5.0,
        spell_mult: f64 = 4.5,
        whole_steps: bool = false,
    }
    Heal {
        min_divisor: f64 = 10.0,
        max_divisor: f64 = 1.0,
        can_crit: bool = true,
    }
    Drain {
        lifesteal: f64 = 0.25,
    }
    MonsterTurn {
        can_crit: bool = true,
        max_extra_strikes: f64 = 1.0,
    }
    Mastery {
        gain_chance: f64 = 0.1,
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Slot {
    pub kind: SlotKind,
    pub class: Option<u32>,
    pub mastery: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SlotKind {
    Weapon,
    Spell,
    Heal,
    Drain,
}

impl From<SlotKind> for Slot {
    fn from(kind: SlotKind) -> Self {
        Self { kind, class: None, mastery: None }
    }
}

impl Duel {
    pub fn new(hero: Character, foe: impl Into<Foe>) -> Self {
        Self { hero, foe: foe.into(), constants: Constants::default(), max_rounds: 1000 }
    }

    /// The fight that speed is measured on. It is won 0.7267803 of the time and lasts 8.2806902 rounds on average.
    pub fn reference() -> Self {
        let knight = Character {
            vit: 1200,
            str: 160,
            dex: 110,
            wc: 21,
            ac: 18,
            weapon_mastery: 40.0,
            armour_mastery: 20.0,
            doublehit: 35.0,
            slots: vec![SlotKind::Weapon.into(); 2],
            ..Character::default()
        };
        let ogre = Monster {
            health: 2400,
            speed: Some(3200),
            power: 420,
            dex: Some(100),
            ac: 20,
            wc: 22,
            ..Monster::default()
        };
        Self::new(knight, ogre)
    }

    /// A scenario with this one matchup, between `hero` and `foe`.
    pub fn to_toml(&self, fights: u64, seed: u64) -> String {
        let mut heroes = Table::from_iter([("hero".to_owned(), changes(&self.hero))]);
        let mut tables = Table::from_iter([("constants".to_owned(), changes(&self.constants))]);
        match &self.foe {
            Foe::Character(character) => heroes.insert("foe".into(), changes(character)),
            Foe::Monster(monster) => tables.insert(
                "monsters".into(),
                Table::from_iter([("foe".to_owned(), changes(monster))]).into(),
            ),
        };
        tables.insert("heroes".into(), heroes.into());
        let max_rounds = self.max_rounds;
        format!(
            "rules = \"grinweld\"\nseed = {seed}\nfights = {fights}\nmax_rounds = {max_rounds}\n\
             matchups = [{{ hero = \"hero\", foe = \"foe\" }}]\n\n{tables}"
        )
    }
}

/// The values that differ from their defaults, as a table.
fn changes<T: Serialize + Default>(values: &T) -> Value {
    let table = |values: &T| Table::try_from(values).expect("fighters and constants are tables");
    let mut changed = table(values);
    remove_equal(&mut changed, &table(&T::default()));
    changed.into()
}

fn remove_equal(table: &mut Table, defaults: &Table) {
    table.retain(|key, value| defaults.get(key) != Some(value));
    for (key, value) in table.iter_mut() {
        if let (Value::Table(inner), Some(Value::Table(defaults))) = (value, defaults.get(key)) {
            remove_equal(inner, defaults);
        }
    }
}
