//! What single fights pay on average, per hour of all of them, lost ones too.

use indexmap::IndexSet;

use super::compile::OneShotKills;
use super::stats::GrinweldConstants;
use crate::engine::contract::{Fighter, GameMetric, Ratio, Record, Role, Total, Value};

pub(super) const XP: &str = "xp_per_hour";
pub(super) const GOLD: &str = "gold_per_hour";
pub(super) const MASTERY: &str = "mastery_gains_per_hour";
pub(super) const DOUBLEHIT: &str = "doublehit_gains_per_hour";
pub(super) const DROPS: &str = "drops_per_hour.";

pub(super) fn metrics(fighters: &[Fighter<'_>]) -> Vec<GameMetric> {
    let drops = items(fighters.iter().copied()).into_iter().map(|item| format!("{DROPS}{item}"));
    let names = [XP, GOLD, MASTERY, DOUBLEHIT].map(String::from).into_iter().chain(drops);
    names.map(|name| GameMetric { name, is_share: false }).collect()
}

/// Lists all that any of the fighters drops.
pub(super) fn items<'a>(fighters: impl Iterator<Item = Fighter<'a>>) -> IndexSet<&'a String> {
    let monsters = fighters.filter(|fighter| fighter.role == Role::Monster);
    monsters.flat_map(|monster| monster.values.table("drops").0.keys()).collect()
}

/// What one kill pays.
pub(super) struct Loot {
    pub xp: f64,
    pub gold: f64,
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

    pub fn drop_chance(&self, item: &str) -> f64 {
        self.drops.0.get(item).and_then(Value::as_number).unwrap_or(0.0)
    }

    pub fn per_hour(
        &self,
        name: &str,
        constants: &GrinweldConstants,
        one_shot_kills: Option<OneShotKills>,
    ) -> Option<Ratio> {
        let per_kill = match name {
            XP => self.xp,
            GOLD => self.gold,
            MASTERY | DOUBLEHIT => constants.mastery_gain_chance,
            _ => self.drop_chance(name.strip_prefix(DROPS)?),
        };
        let weight = per_kill * 3600.0 / constants.round_seconds;
        let mut numerator = vec![(weight, Total::Wins)];
        if let (DOUBLEHIT, Some(OneShotKills::Counted(one_shot_kills))) = (name, one_shot_kills) {
            numerator.push((-weight, Total::Counter(one_shot_kills)));
        }
        Some(Ratio { numerator, denominator: Total::Rounds })
    }
}
