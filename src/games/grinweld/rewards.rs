//! What fighting pays, per hour of all fights, lost ones too.

use indexmap::IndexSet;

use super::stats::GrinweldConstants;
use crate::engine::Counter;
use crate::engine::contract::{Fighter, GameMetric, Ratio, Record, Role, TTK_SECONDS_MEAN, Total};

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

pub(super) struct Rewards {
    round_seconds: f64,
    /// A character pays nothing.
    loot: Option<Loot>,
}

struct Loot {
    xp: f64,
    gold: f64,
    drops: Record,
    gain_chance: f64,
    one_shot_kills: Option<Counter>,
}

impl Rewards {
    pub fn read(
        foe: &Fighter<'_>,
        constants: &GrinweldConstants,
        one_shot_kills: Option<Counter>,
    ) -> Self {
        let loot = (foe.role == Role::Monster).then(|| Loot {
            xp: foe.values.number("xp"),
            gold: foe.values.number("gold"),
            drops: foe.values.table("drops").clone(),
            gain_chance: constants.mastery_gain_chance,
            one_shot_kills,
        });
        Self { round_seconds: constants.round_seconds, loot }
    }

    pub fn metric(&self, name: &str) -> Option<Ratio> {
        if name == TTK_SECONDS_MEAN {
            return Some(Ratio {
                numerator: vec![(self.round_seconds, Total::RoundsOfWins)],
                denominator: Total::Wins,
            });
        }
        let loot = self.loot.as_ref()?;
        let per_kill = match name {
            XP => loot.xp,
            GOLD => loot.gold,
            MASTERY | DOUBLEHIT => loot.gain_chance,
            _ => loot
                .drops
                .0
                .get(name.strip_prefix(DROPS)?)
                .and_then(|chance| chance.as_number())
                .unwrap_or(0.0),
        };
        let weight = per_kill * 3600.0 / self.round_seconds;
        let mut numerator = vec![(weight, Total::Wins)];
        if let (DOUBLEHIT, Some(one_shot_kills)) = (name, loot.one_shot_kills) {
            numerator.push((-weight, Total::Counter(one_shot_kills)));
        }
        Some(Ratio { numerator, denominator: Total::Rounds })
    }
}
