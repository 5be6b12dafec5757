//! What fighting pays, per hour of all fights, lost ones too.

use indexmap::IndexSet;

use super::stats::GrinweldConstants;
use crate::engine::Counter;
use crate::engine::contract::{Fighter, GameMetric, Ratio, Record, Role, Total, Value};

const XP: &str = "xp_per_hour";
const GOLD: &str = "gold_per_hour";
const MASTERY: &str = "mastery_gains_per_hour";
const DOUBLEHIT: &str = "doublehit_gains_per_hour";
const DROPS: &str = "drops_per_hour.";

pub(super) fn metrics(fighters: &[Fighter<'_>]) -> Vec<GameMetric> {
    let monsters = fighters.iter().filter(|fighter| fighter.role == Role::Monster);
    let items: IndexSet<_> =
        monsters.flat_map(|monster| monster.values.table("drops").0.keys()).collect();
    let drops = items.into_iter().map(|item| format!("{DROPS}{item}"));
    let names = [XP, GOLD, MASTERY, DOUBLEHIT].map(String::from).into_iter().chain(drops);
    names.map(|name| GameMetric { name, is_share: false }).collect()
}

/// What one kill pays.
pub(super) struct Loot {
    xp: f64,
    gold: f64,
    drops: Record,
}

impl Loot {
    /// A character pays nothing.
    pub fn read(&Fighter { role, values, .. }: &Fighter<'_>) -> Option<Self> {
        (role == Role::Monster).then(|| Self {
            xp: values.number("xp"),
            gold: values.number("gold"),
            drops: values.table("drops").clone(),
        })
    }

    fn drop_chance(&self, item: &str) -> f64 {
        self.drops.0.get(item).and_then(Value::as_number).unwrap_or(0.0)
    }

    pub fn per_hour(
        &self,
        name: &str,
        constants: &GrinweldConstants,
        one_shot_kills: Option<Counter>,
    ) -> Option<Ratio> {
        let per_kill = match name {
            XP => self.xp,
            GOLD => self.gold,
            MASTERY | DOUBLEHIT => constants.mastery_gain_chance,
            _ => self.drop_chance(name.strip_prefix(DROPS)?),
        };
        let weight = per_kill * 3600.0 / constants.round_seconds;
        let mut numerator = vec![(weight, Total::Wins)];
        if let (DOUBLEHIT, Some(one_shot_kills)) = (name, one_shot_kills) {
            numerator.push((-weight, Total::Counter(one_shot_kills)));
        }
        Some(Ratio { numerator, denominator: Total::Rounds })
    }
}
