//! `fightlab check`.

mod baselines;
mod comparing;
mod rare;
mod reports;
mod review;
mod rows;
mod targets;
mod unjudged;
mod warnings;

use serde_json::Value;

use crate::harness::{Project, assert_has};

/// Fights of one round, with odds that follow from the rules of hitting. The hero's figure is
/// `110 * 101 / dex`, any blow kills, and the monsters never miss: so the hero beats `even` in
/// exactly 50 fights of 100, `hard` in 30 and `wall` in none.
const COINS: &str = "
rules = 'grinweld'
fights = 200_000
[heroes.ace]
vit = 1
dex = 101
weapon_mastery = 100
[monsters]
even = { health = 1, power = 1, dex = 220, tags.kind = 'fair' }
hard = { health = 1, power = 1, dex = 365, tags.kind = 'fair' }
wall = { health = 1, power = 1, dex = 99_999, tags.kind = 'cruel' }
";

const BASELINE: &str = "fightlab.baseline.csv";

fn coins(more: &str) -> Project {
    Project::with(&format!("{COINS}{more}"))
}

#[track_caller]
fn named<'a>(checks: &'a [Value], name: &str) -> &'a Value {
    checks.iter().find(|check| check["name"] == name).unwrap()
}
