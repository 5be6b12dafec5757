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

use crate::harness::{Finished, Project, finish};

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

impl Project {
    #[track_caller]
    fn exits(&self, code: i32, arguments: &str) -> Finished {
        let finished = finish(&mut self.command(arguments));
        assert_eq!(
            finished.code,
            Some(code),
            "{arguments}: {}{}",
            finished.stdout,
            finished.stderr
        );
        finished
    }

    /// The checks of the first scenario's JSON report.
    #[track_caller]
    fn checks(&self, code: i32, flags: &str) -> Vec<Value> {
        let finished = self.exits(code, &format!("check --format json {flags}"));
        let report: Value = serde_json::from_str(&finished.stdout).unwrap();
        report["scenarios"][0]["checks"].as_array().unwrap().clone()
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        assert!(self.read(path).contains(from), "{path} lacks {from}");
        self.write(path, &self.read(path).replace(from, to));
    }
}

#[track_caller]
fn named<'a>(checks: &'a [Value], name: &str) -> &'a Value {
    checks.iter().find(|check| check["name"] == name).unwrap()
}

#[track_caller]
fn assert_has(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no `{word}` in:\n{text}");
    }
}
