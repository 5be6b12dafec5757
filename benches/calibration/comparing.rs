//! Targets that compare groups, and metrics of one's own, against the exact solver.

use rayon::prelude::*;
use serde_json::Value;

use crate::oracle::exact::Exact;
use crate::oracle::fighters::{Character, Duel, Monster};
use crate::support::Project;

const SEEDS: u64 = 200;

/// A met bound has this part of the exact answer to spare, and a missed one lacks as much.
const GAP: f64 = 0.03;

const HEROES: [(&str, u32); 2] = [("squire", 1000), ("knight", 1150)];
const FOES: [(u32, u32); 3] = [(300, 1500), (400, 2500), (600, 2500)];
const OWN: &str = "[metrics]\neffort = '= foe.tier * ttk_mean / win_rate'\n";

fn duel(strength: u32, (health, power): (u32, u32)) -> Duel {
    let hero = Character { vit: 1000, str: strength, dex: 1010, ..Character::default() };
    Duel::new(hero, Monster { health, power, dex: Some(1100), ..Monster::default() })
}

fn roster() -> String {
    let mut scenario = toml::Table::new();
    let (mut heroes, mut monsters) = (toml::Table::new(), toml::Table::new());
    for ((name, strength), (tier, foe)) in HEROES.into_iter().cycle().zip((1..).zip(FOES)) {
        scenario = duel(strength, foe).to_toml(10_000, 1).parse().unwrap();
        heroes.insert(name.into(), scenario["heroes"]["hero"].clone());
        let mut monster = scenario["monsters"]["foe"].as_table().unwrap().clone();
        monster.insert("tags".into(), toml::toml! { tier = tier }.into());
        monsters.insert(format!("tier_{tier}"), monster.into());
    }
    scenario.remove("matchups");
    scenario.extend([("heroes".into(), heroes.into()), ("monsters".into(), monsters.into())]);
    format!("{scenario}\n{OWN}")
}

/// Gives the exact `win_rate` and `effort`, each by hero and then by tier.
fn exact() -> [[[f64; 3]; 2]; 2] {
    let solved = HEROES.map(|(_, strength)| FOES.map(|foe| Exact::solve(&duel(strength, foe))));
    let effort = |tier: usize, exact: &Exact| {
        let rounds: f64 = exact.wins.iter().map(|(&round, chance)| round as f64 * chance).sum();
        (tier + 1) as f64 * rounds / exact.win_rate().powi(2)
    };
    [
        solved.each_ref().map(|row| row.each_ref().map(Exact::win_rate)),
        solved.each_ref().map(|row| [0, 1, 2].map(|tier| effort(tier, &row[tier]))),
    ]
}

/// Each target makes one check, and ends where its upper bound goes. It comes with its exact answer.
fn targets() -> Vec<(String, f64)> {
    let extreme = |row: [f64; 3], pick: fn(f64, f64) -> f64| row.into_iter().reduce(pick).unwrap();
    let mut targets = Vec::new();
    for (metric, [squire, knight]) in ["win_rate", "effort"].into_iter().zip(exact()) {
        let [lowest, highest] = [f64::min, f64::max].map(|pick| extreme(squire, pick));
        let means = [squire, knight].map(|row| row.iter().sum::<f64>());
        let step = (squire[2] + knight[2]) / (squire[1] + knight[1]);
        let step_of_lowest = squire[1].min(knight[1]) / squire[0].min(knight[0]);
        let all = [
            ("where = 'foe.tier > 1'\nmean_by = 'foe.tier'", "step.max", step),
            ("where = 'foe.tier < 3'\nmin_by = 'foe.tier'", "step.max", step_of_lowest),
            ("mean_by = 'hero'", "ratio", means[0].max(means[1]) / means[0].min(means[1])),
            ("hero = 'squire'\nwithin = 'hero'", "ratio", highest / lowest),
            ("hero = 'squire'\nwithin = 'hero'", "spread", highest - lowest),
            ("hero = 'squire'\nmin_by = 'hero'", "max", lowest),
            ("hero = 'knight'\nmax_by = 'hero'", "max", extreme(knight, f64::max)),
        ];
        targets.extend(all.map(|(scope, key, truth)| (format!("{scope}\n{metric}.{key}"), truth)));
    }
    targets
}

fn fightlab(scenario: &str, seed: u64, arguments: &str) -> Value {
    let arguments = format!("{arguments} --threads 1 --format json --seed {seed}");
    serde_json::from_str(&Project::with(scenario).verdict(&arguments).stdout).unwrap()
}

/// Each target is set on its exact answer, a little above it and a little below.
pub fn verdicts() {
    let (targets, mut scenario) = (targets(), roster());
    for (target, truth) in &targets {
        for factor in [1.0, 1.0 + GAP, 1.0 - GAP] {
            scenario += &format!("[[targets]]\n{target} = {:e}\n", truth * factor);
        }
    }
    let trial = |seed| {
        let report = fightlab(&scenario, seed, "check --max-fights 131072");
        let checks = report["scenarios"][0]["checks"].as_array().unwrap();
        assert_eq!(checks.len(), 3 * targets.len());
        let judge = |(checks, (_, truth)): (&[Value], &(String, f64))| {
            let [low, high] = ["low", "high"].map(|end| checks[0][end].as_f64().unwrap());
            let is = |nth: usize, status: &str| checks[nth]["status"] == status;
            let is_wrong = is(0, "failed") || is(1, "failed") || is(2, "passed");
            [(low..=high).contains(truth), is_wrong, is(1, "passed") && is(2, "failed")]
        };
        Vec::from_iter(checks.chunks(3).zip(&targets).map(judge))
    };
    let all: Vec<_> = (1..=SEEDS).into_par_iter().flat_map_iter(trial).collect();
    let [covered, wrong, decided] = [0, 1, 2].map(|kind| all.iter().filter(|it| it[kind]).count());
    println!(
        "  of {} targets in {SEEDS} seeds: {covered} intervals hold the truth, {wrong} have a wrong verdict, \
         and {decided} are decided on both sides",
        all.len()
    );
    // Endless intervals would also cover and never be wrong, so many verdicts must be reached.
    assert!(covered == all.len() && wrong == 0 && decided * 3 > all.len());
}

pub fn paired() {
    let (scenario, [_, [squire, knight]]) = (roster(), exact());
    let change = format!("--set heroes.squire.str={}", HEROES[1].1);
    let command = format!("compare --hero squire --foe tier_2 --metric effort {change}");
    let holds = |&seed: &u64| {
        let row = &fightlab(&scenario, seed, &command)[0];
        let [low, high] =
            ["difference_low", "difference_high"].map(|end| row[end].as_f64().unwrap());
        (low..=high).contains(&(knight[1] - squire[1]))
    };
    let covered = (1..=SEEDS).into_par_iter().filter(holds).count() as u64;
    println!(
        "  the 95% interval of an own metric's difference holds the truth in {covered} of {SEEDS} seeds"
    );
    assert!((91 * SEEDS..=99 * SEEDS).contains(&(100 * covered)));
}
