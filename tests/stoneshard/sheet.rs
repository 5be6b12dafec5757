//! A scenario of one matchup as the twin reads it, with the rules' defaults written out again.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Figures by name: damage types, conditions or resistances.
pub type Named = BTreeMap<String, f64>;

/// A struct whose every field has a default.
macro_rules! table {
    ($name:ident { $($field:ident: $kind:ty = $default:expr,)* }) => {
        #[derive(Clone, Deserialize)]
        #[serde(default)]
        pub struct $name { $(pub $field: $kind,)* }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    };
}

table!(Sheet {
    max_rounds: u32 = 1000,
    constants: BTreeMap<String, toml::Table> = BTreeMap::new(),
    heroes: BTreeMap<String, Fighter> = BTreeMap::new(),
    monsters: BTreeMap<String, Fighter> = BTreeMap::new(),
    matchups: Vec<Matchup> = vec![Matchup::default()],
});

table!(Matchup {
    foe: Option<Vec<String>> = None,
    distance: i64 = 1,
});

table!(Fighter {
    health: i64 = 0,
    energy: i64 = 100,
    energy_restoration: f64 = 20.0,
    health_restoration: f64 = 10.0,
    healing_efficiency: f64 = 100.0,
    accuracy: f64 = 100.0,
    dodge: f64 = 0.0,
    fumble: f64 = 0.0,
    crit: f64 = 0.0,
    crit_efficiency: f64 = 125.0,
    counter: f64 = 0.0,
    block: f64 = 0.0,
    block_power: i64 = 0,
    protection: i64 = 0,
    shield: bool = false,
    resistances: Named = Named::new(),
    main_hand: Option<Weapon> = None,
    off_hand: Option<Weapon> = None,
    dual_wielding_training: bool = false,
    skills: Vec<Skill> = Vec::new(),
    buffs: BTreeMap<String, Buff> = BTreeMap::new(),
    triggers: Vec<Trigger> = Vec::new(),
    tactics: Tactics = Tactics::default(),
});

table!(Weapon {
    r#type: String = String::new(),
    damage: Named = Named::new(),
    range: i64 = 1,
    efficiency: f64 = 100.0,
    durability: f64 = 100.0,
    effects: Named = Named::new(),
});

table!(Skill {
    name: String = String::new(),
    kind: String = String::new(),
    weapon: Option<String> = None,
    damage: Option<Named> = None,
    damage_percent: f64 = 100.0,
    energy: i64 = 0,
    cooldown: i64 = 0,
    range: Option<i64> = None,
    effects: Named = Named::new(),
    crit: SpellCrit = SpellCrit::default(),
    buff: Option<String> = None,
});

table!(SpellCrit {
    damage_percent: f64 = 100.0,
    effects: Named = Named::new(),
    extra_turns: i64 = 0,
});

table!(Buff {
    turns: Option<i64> = None,
    stacks: i64 = 1,
    max_stacks: Option<i64> = None,
    at_start: bool = false,
    stance: bool = false,
    accuracy: f64 = 0.0,
    dodge: f64 = 0.0,
    fumble: f64 = 0.0,
    crit: f64 = 0.0,
    crit_efficiency: f64 = 0.0,
    counter: f64 = 0.0,
    block: f64 = 0.0,
    block_power: i64 = 0,
    protection: i64 = 0,
    energy_restoration: f64 = 0.0,
    healing_efficiency: f64 = 0.0,
    damage_percent: f64 = 0.0,
    resistances: Named = Named::new(),
    effects: Named = Named::new(),
});

table!(Trigger {
    on: String = "hit".into(),
    with: Option<String> = None,
    target_has: Option<String> = None,
    energy_below: Option<f64> = None,
    health_below: Option<f64> = None,
    durability_above: Option<f64> = None,
    chance: f64 = 100.0,
    effects: Named = Named::new(),
    buff: Option<String> = None,
    restores_energy: i64 = 0,
});

table!(Tactics {
    bandages: Tactic = Tactic::default(),
    medicines: Tactic = Tactic::default(),
    steps_away: Tactic = Tactic::default(),
});

table!(Tactic {
    count: i64 = 0,
    restores: Option<i64> = None,
    below: f64 = 30.0,
    tiles: i64 = 1,
});

impl Sheet {
    /// Tactics must be written as tables, and a matchup's `foe` as a list.
    pub fn read(scenario: &str) -> Self {
        toml::from_str(scenario).unwrap_or_else(|error| panic!("{error}\n\n{scenario}"))
    }

    /// The hero, then the foes.
    pub fn fighters(&self) -> Vec<&Fighter> {
        let foes: Vec<&Fighter> = match &self.matchups[0].foe {
            Some(names) => names.iter().map(|name| &self.monsters[name]).collect(),
            None => self.monsters.values().collect(),
        };
        self.heroes.values().chain(foes).collect()
    }

    pub fn constant(&self, group: &str, name: &str, default: f64) -> f64 {
        self.given(group, name).unwrap_or(default)
    }

    pub fn given<T: DeserializeOwned>(&self, group: &str, name: &str) -> Option<T> {
        Some(self.constants.get(group)?.get(name)?.clone().try_into().unwrap())
    }
}
