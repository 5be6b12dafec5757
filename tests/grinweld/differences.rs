//! The weights of the reference knight's stats, from the program and from the exact solver.

use std::collections::HashMap;

use super::exact::Exact;
use super::fighters::{Character, Duel};
use crate::support::{Project, Row, number};

pub const REFERENCE: &str = include_str!("../../scenarios/grinweld/reference.toml");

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
    let of = STATS.map(|(stat, _)| format!(" --of=heroes.knight.{stat}")).concat();
    let weights =
        format!("weights --threads=1 --metric={metric} --fights={fights} --seed={seed}{of}");
    let interval = |row: &Row| {
        let stat = row["path"].rsplit('.').next().unwrap().to_owned();
        (stat, ["weight_low", "weight_high"].map(|bound| number(row, bound)))
    };
    Project::with(REFERENCE).table(&weights).iter().map(interval).collect()
}
