//! Attempts whose results are known without the twin.

use fightlab::{Distribution, MatchupResult};

use super::{GAUNTLET, fighters};
use crate::support::{Project, assert_share, metric, number, play, same_number};

#[test]
fn the_example_has_its_exact_answers() {
    const ATTEMPTS: u64 = 100_000;
    let project = Project::with(GAUNTLET);
    let rows = project.table(&format!("run --fights {ATTEMPTS} --out out"));
    // An attempt has from 0 to so many kills, which bounds their standard deviation.
    let exact = [(0.394492, 3.678519, 5.0), (0.666662, 4.213198, 5.0), (0.862791, 2.853558, 3.0)];
    assert_eq!(rows.len(), exact.len());
    for (row, (win_rate, kills, most)) in rows.iter().zip(exact) {
        assert_share(number(row, "win_rate"), ATTEMPTS, win_rate);
        let error = f64::sqrt(kills * (most - kills) / ATTEMPTS as f64);
        assert!((number(row, "kills_mean") - kills).abs() < 5.0 * error, "{row:?}");
    }
    let stages = project.rows("out/stages.csv");
    let stages = Vec::from_iter(stages.iter().filter(|row| row["foe"] == "den"));
    assert_eq!(
        Vec::from_iter(stages.iter().map(|row| &row["foes"])),
        ["whelp", "whelp or brute", "chief"]
    );
    for (row, reach) in stages.iter().zip([1.0, 0.999526, 0.991241]) {
        assert_share(number(row, "reach_rate"), ATTEMPTS, reach);
    }
    assert_share(number(stages[2], "win_rate"), 99_124, 0.862791 / 0.991241);
    assert_eq!(number(stages[0], "health_on_entry_mean"), 1.0);
}

#[test]
fn a_gauntlet_of_one_stage_is_the_plain_fight() {
    let against = |foe| {
        let matchup = format!("[gauntlets.one]\nstages = ['chief']\n[[matchups]]\nfoe = '{foe}'");
        play(&format!("fights = 20_000\nmax_rounds = 9\n{}{matchup}", fighters()))
    };
    let (plain, gauntlet) = (against("chief"), against("one"));
    assert!(metric(&plain, "timeouts") > 0.0 && metric(&plain, "losses") > 0.0);
    for (name, value) in plain.metrics() {
        let (value, again) = (value.unwrap(), metric(&gauntlet, name));
        // Only an attempt rolls its gains, of which there are about 2,000.
        let is_rolled = name.contains("gains") && (again / value - 1.0).abs() < 0.11;
        assert!(is_rolled || same_number(value, again), "{name} is {again}, not {value}");
    }
    for &distribution in Distribution::ALL {
        assert_eq!(plain.distribution(distribution), gauntlet.distribution(distribution));
    }
}

/// Every blow lands for 10. So a won fight takes 3 rounds, which are 6 seconds, and costs 20 of 100 health.
fn without_luck(keys: &str) -> MatchupResult {
    play(&format!(
        "rules = 'grinweld'
        fights = 3
        [constants]
        hit.melee_base = 200
        crit.weapon_mult = 1
        damage = {{ melee_min_divisor = 1, melee_max_divisor = 1 }}
        [heroes]
        hero = {{ vit = 100, str = 10, dex = 10 }}
        [monsters]
        rat = {{ health = 30, power = 10, dex = 10, xp = 5 }}
        [[matchups]]
        foe = 'rat'
        {keys}"
    ))
}

#[test]
fn time_rest_and_death_add_up_as_by_hand() {
    let rest = "between = { seconds = 4, rest_below = '60%', rest_per_second = '8%' }";
    for (keys, kills, deaths, seconds, resting) in [
        // The fifth fight starts at 20, and is lost in its second round.
        ("in_a_row.times = 9".to_owned(), 4.0, 1.0, 28.0, 0.0),
        ("in_a_row.times = 6\non_death.seconds = 7".into(), 5.0, 1.0, 41.0, 0.0),
        // No death is waited for after the last fight.
        ("in_a_row.times = 5\non_death.seconds = 7".into(), 4.0, 1.0, 28.0, 0.0),
        // A heal of 9.5 is 10, so fights start at 100, 90 and so on down to 20.
        ("in_a_row.times = 20\nbetween.heal = '9.5%'".into(), 8.0, 1.0, 52.0, 0.0),
        // 60 is not below 60%, but 40 is, and takes 7.5 seconds.
        (format!("in_a_row.times = 4\n{rest}"), 4.0, 0.0, 43.5, 7.5),
        // The third fight would start just as the time is up.
        ("in_a_row.minutes = 0.2".into(), 2.0, 0.0, 12.0, 0.0),
        ("in_a_row.minutes = 0.21".into(), 3.0, 0.0, 18.0, 0.0),
        (format!("in_a_row.minutes = 0.55\n{rest}"), 3.0, 0.0, 37.5, 7.5),
    ] {
        let result = without_luck(&keys);
        for (name, expected) in [
            ("kills_mean", kills),
            ("deaths_mean", deaths),
            ("win_rate", 1.0 - deaths),
            ("xp_per_hour", 5.0 * kills * 3600.0 / seconds),
            ("deaths_per_hour", deaths * 3600.0 / seconds),
            ("resting_share", resting / seconds),
        ] {
            assert!(same_number(metric(&result, name), expected), "{name} of {keys}: {result:?}");
        }
    }
}

#[test]
fn a_long_attempt_keeps_exact_totals_in_few_bins() {
    let result = without_luck("in_a_row.times = 5_001\nbetween.heal = '20%'");
    assert_eq!(
        ["ttk_mean", "ttk_p50", "ttk_se"].map(|it| metric(&result, it)),
        [15_003.0, 15_003.0, 0.0]
    );
    let bins = result.distribution(Distribution::RoundsOfWins);
    assert_eq!(
        Vec::from_iter(bins.iter().map(|it| (it.low, it.high, it.count))),
        [(15_001, 15_004, 3)]
    );
}
