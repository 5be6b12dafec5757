//! How often the intervals of fights in a row hold exact answers.
//!
//! A hero who rests to full health after every fight, and goes on after a death, plays independent fights. So the exact
//! solution of one gives the means of a whole attempt.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::oracle::exact::Exact;
use crate::oracle::fighters::{Duel, Foe};
use crate::support::{Project, Row, checks, number};

const SEEDS: u64 = 300;
const TIMES: f64 = 8.0;

/// A rest restores a point of health in 0.05 seconds.
const RULES: &str = "in_a_row.times = 8, on_death.seconds = 60, \
    between = { seconds = 4, rest_below = 1, rest_per_second = 0.02 }";

/// At the higher strength, deaths are rare.
const STRENGTHS: [u32; 2] = [170, 900];

fn duel(strength: u32) -> Duel {
    let mut duel = Duel::reference();
    (duel.hero.vit, duel.hero.str) = (1000, strength);
    if let Foe::Monster(ogre) = &mut duel.foe {
        (ogre.xp, ogre.drops) = (10.0, [("club".into(), 0.01)].into());
    }
    duel
}

fn exact(duel: &Duel) -> BTreeMap<&'static str, f64> {
    let one = Exact::solve(duel).metrics(duel);
    let (won, lost) = (one["win_rate"], one["loss_rate"]);
    let resting = (TIMES - 1.0) * won * (1.0 - one["health_left_mean"]) / 0.02;
    let pauses = (TIMES - 1.0) * (won * 4.0 + lost * 60.0);
    let seconds = TIMES * one["rounds_mean"] * 2.0 + pauses + resting;
    let per_hour = |of_a_fight: f64| TIMES * of_a_fight * 3600.0 / seconds;
    BTreeMap::from([
        ("win_rate", won.powf(TIMES)),
        ("kills_mean", TIMES * won),
        ("deaths_mean", TIMES * lost),
        ("kills_per_hour", per_hour(won)),
        ("deaths_per_hour", per_hour(lost)),
        ("resting_share", resting / seconds),
        ("xp_per_hour", per_hour(10.0 * won)),
        ("drops_per_hour.club", per_hour(0.01 * won)),
    ])
}

fn project(duel: &Duel, targets: &str, seed: u64) -> Project {
    let scenario =
        duel.to_toml(4000, seed).replace("foe = \"foe\"", &format!("foe = \"foe\", {RULES}"));
    Project::with(&(scenario + targets))
}

pub fn exact_targets() {
    for duel in STRENGTHS.map(duel) {
        let bands = exact(&duel)
            .into_iter()
            .map(|(name, it)| format!("'{name}' = {{ min = {it:e}, max = {it:e} }}\n"));
        let targets = format!("\n[[targets]]\n{}", String::from_iter(bands));
        let statuses = (1..=SEEDS).into_par_iter().flat_map_iter(|seed| {
            let check = "check --max-fights=32768 --format=json --threads=1";
            checks(&project(&duel, &targets, seed).verdict(check).stdout)
        });
        let failed: Vec<_> = statuses.map(|check| check["status"] == "failed").collect();
        let count = failed.iter().filter(|&&failed| failed).count();
        println!("  at str {}, {count} of {} checks failed", duel.hero.str, failed.len());
        assert!(count == 0 && !failed.is_empty());
    }
}

pub fn differences() {
    for strength in STRENGTHS {
        let (before, stronger) = (duel(strength), strength + strength / 20);
        let (from, to) = (exact(&before), exact(&duel(stronger)));
        let arguments = format!("compare --set=heroes.hero.str={stronger} --threads=1");
        let compared = |seed| project(&before, "", seed).table(&arguments);
        let rows: Vec<_> = (1..=SEEDS).into_par_iter().flat_map_iter(compared).collect();
        for (name, from) in from {
            let covers = |row: &&Row| {
                let [low, high] = ["difference_low", "difference_high"].map(|end| number(row, end));
                (low..=high).contains(&(to[name] - from))
            };
            let covered =
                rows.iter().filter(|row| row["metric"] == name).filter(covers).count() as u64;
            println!("  at str {strength}, {name:<22}{covered} of {SEEDS} seeds");
            // This is three standard errors below 95%.
            assert!(covered * 100 >= SEEDS * 91);
        }
    }
}
