//! The weights of the reference knight's stats, from the program and from the exact solver.

use std::collections::HashMap;
use std::process::Command;

use super::exact::Exact;
use super::fighters::{Character, Duel};

type OneMore = fn(&mut Character);

/// The stats whose next point counts, less the gems, which only repeat them or slow the solver.
const STATS: [(&str, OneMore); 7] = [
    ("vit", |hero| hero.vit += 1),
    ("str", |hero| hero.str += 1),
    ("dex", |hero| hero.dex += 1),
    ("wc", |hero| hero.wc += 1),
    ("ac", |hero| hero.ac += 1),
    ("weapon_mastery", |hero| hero.weapon_mastery += 1.0),
    ("doublehit", |hero| hero.doublehit += 1.0),
];

/// Each stat, and what one more point of it truly does to the metric.
pub fn exact_weights(metric: &str) -> Vec<(&'static str, f64)> {
    let solved = |duel: &Duel| Exact::solve(duel).metrics(duel)[metric];
    let before = solved(&Duel::reference());
    let weight = |(stat, one_more): (_, OneMore)| {
        let mut duel = Duel::reference();
        one_more(&mut duel.hero);
        (stat, solved(&duel) - before)
    };
    STATS.map(weight).into()
}

/// Each stat's interval, by `fightlab weights`.
pub fn intervals(metric: &str, fights: u64, seed: u64) -> HashMap<String, [f64; 2]> {
    let output = Command::new(env!("CARGO_BIN_EXE_fightlab"))
        .args(["weights", "scenarios/grinweld/reference.toml", "--format=csv", "--threads=1"])
        .args([
            format!("--metric={metric}"),
            format!("--fights={fights}"),
            format!("--seed={seed}"),
        ])
        .args(STATS.map(|(stat, _)| format!("--of=heroes.knight.{stat}")))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let interval = |row: csv::Result<HashMap<String, String>>| {
        let row = row.unwrap();
        let stat = row["path"].rsplit('.').next().unwrap().to_owned();
        (stat, ["weight_low", "weight_high"].map(|bound| row[bound].parse().unwrap()))
    };
    csv::Reader::from_reader(&output.stdout[..]).deserialize().map(interval).collect()
}
