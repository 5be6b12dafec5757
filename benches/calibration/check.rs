//! How often `check` fails by chance, and how often it misses a change. These drive the program itself.

use rayon::prelude::*;
use serde_json::Value;

use crate::oracle::exact::Exact;
use crate::oracle::fighters::{Character, Duel, Monster};
use crate::support::{Project, checks};

const SEEDS: u64 = 1000;

/// Short fights of one hero, with the cases that mislead a normal approximation.
fn duels() -> [(&'static str, Duel); 3] {
    let hero = Character { vit: 1000, str: 1000, dex: 1010, ..Character::default() };
    let against = |health, power, dex| {
        let monster = Monster { health, power, dex: Some(dex), xp: 10.0, ..Monster::default() };
        Duel::new(hero.clone(), monster)
    };
    [
        ("even", against(400, 2500, 1100)),
        // Only a high crit on the first swing wins, and one swing in a hundred lands.
        ("rare", against(2895, 10_000, 37_000)),
        // Every other swing lands and kills, so exactly half the wins come in the first round.
        ("median", against(1, 1, 1100)),
    ]
}

fn roster(fights: u64) -> String {
    let mut scenario = toml::Table::new();
    let mut monsters = toml::Table::new();
    for (name, duel) in duels() {
        scenario = duel.to_toml(fights, 1).parse().unwrap();
        monsters.insert(name.into(), scenario["monsters"]["foe"].clone());
    }
    scenario.remove("matchups");
    scenario.insert("monsters".into(), monsters.into());
    scenario.to_string()
}

impl Project {
    /// Runs `check` on this scenario, beside any baseline that an earlier call accepted.
    fn check(&self, scenario: &str, seed: u64, flags: &str) -> (i32, Vec<Value>) {
        self.write("fightlab.toml", scenario);
        let ran = self.verdict(&format!("check --threads 1 --format json --seed {seed} {flags}"));
        (ran.code.unwrap(), checks(&ran.stdout))
    }
}

fn for_each_seed<T: Send>(trial: impl Fn(&Project, u64) -> T + Sync) -> Vec<T> {
    (1..=SEEDS).into_par_iter().map(|seed| trial(&Project::empty(), seed)).collect()
}

pub fn false_alarms() {
    let [_, rare, median] = duels().map(|(_, duel)| Exact::solve(&duel));
    println!("  one matchup is won once in {:.0}", 1.0 / rare.win_rate());
    println!("  another has {:.9} of its wins in round 1", median.wins[&1] / median.win_rate());
    let defaults = roster(100_000);
    let strict = format!("{defaults}\n[tolerances]\n'*' = {{ absolute = 0 }}\n");
    let alarms = for_each_seed(|project, seed| {
        project.check(&defaults, SEEDS + seed, "--accept");
        [&strict, &defaults].map(|scenario| project.check(scenario, seed, "").0 != 0)
    });
    let [strict, defaults] = [0, 1].map(|kind| alarms.iter().filter(|alarm| alarm[kind]).count());
    println!(
        "  alarms in {SEEDS} seeds: {strict} with tolerances of 0, {defaults} with the defaults"
    );
    assert!(strict <= 4 && defaults == 0);
}

/// No target is closer to failing by chance than one whose band is the true value alone.
pub fn exact_targets() {
    let mut scenario = roster(1);
    for (name, duel) in duels() {
        scenario += &format!("\n[[targets]]\nfoe = '{name}'\n");
        for (metric, exact) in Exact::solve(&duel).metrics(&duel) {
            // The solver's own rounding must not carry a share past 1, nor a constant off its value.
            let exact: f64 = format!("{exact:.9e}").parse().unwrap();
            scenario += &format!("{metric} = {{ min = {exact:e}, max = {exact:e} }}\n");
        }
    }
    let counts = for_each_seed(|project, seed| {
        let (_, mut checks) = project.check(&scenario, seed, "--max-fights 131072");
        checks.retain(|check| !check["value"].is_null());
        let failed = checks.iter().filter(|check| check["status"] == "failed");
        (
            checks.len(),
            failed.inspect(|check| println!("  seed {seed}: {}", check["message"])).count(),
        )
    });
    let (checks, failed) = counts.iter().fold((0, 0), |sum, each| (sum.0 + each.0, sum.1 + each.1));
    println!("  {failed} of {checks} checks failed, over {SEEDS} seeds with four looks each");
    assert!(failed <= 1);
}

/// A fight pays 10 gold, or 100,000 once in 25,000 fights, so most first looks see no jackpot. The mean is 13.9996.
pub fn jackpot() {
    let scenario = "
        rules = { file = 'jackpot.rules', text = '''
            counter gold
            turn { self.gold += if chance(0.004%) { 100000 } else { 10 }; hit(1) }''' }
        fights = 100_000
        heroes.hero.health = 1
        monsters.chest.health = 1
    ";
    let verdicts = for_each_seed(|project, seed| {
        let [met, missed] = ["min = 12, max = 16", "max = 11"].map(|band| {
            let target = format!("[[targets]]\nhero_gold_per_fight = {{ {band} }}");
            project.check(&format!("{scenario}{target}"), seed, "").0
        });
        project.check(scenario, SEEDS + seed, "--accept");
        [met == 0, missed == 1, project.check(scenario, seed, "").0 == 0]
    });
    let right = [0, 1, 2].map(|kind| verdicts.iter().filter(|right| right[kind]).count() as u64);
    let [met, missed, unchanged] = right;
    println!(
        "  right in {SEEDS} seeds: {met} for a target that is met, {missed} for one that is missed, \
         {unchanged} for a baseline"
    );
    assert_eq!(right, [SEEDS; 3]);
}

/// At a win rate of a half, where noise is greatest, and with the default fights and tolerances.
pub fn one_point() {
    let [before, after] = [101, 103].map(|dex| {
        let hero = Character { vit: 1, dex, weapon_mastery: 100.0, ..Character::default() };
        Duel::new(hero, Monster { health: 1, power: 1, dex: Some(220), ..Monster::default() })
    });
    let [from, to] = [&before, &after].map(|duel| Exact::solve(duel).win_rate());
    println!("  the exact win rate moves from {from:.6} to {to:.6}");
    let [before, after] = [before, after].map(|duel| duel.to_toml(1_000_000, 1));
    let caught = for_each_seed(|project, seed| {
        project.check(&before, SEEDS + seed, "--accept");
        let (code, checks) = project.check(&after, seed, "");
        code == 1
            && checks
                .iter()
                .any(|check| check["metric"] == "win_rate" && check["status"] == "failed")
    });
    let caught = caught.into_iter().filter(|&caught| caught).count() as u64;
    println!("  caught by win_rate itself in {caught} of {SEEDS} seeds");
    assert!(caught * 100 >= SEEDS * 99);
}
