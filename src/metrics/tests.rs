use std::sync::Arc;

use super::*;
use crate::engine::contract::{Ratio, Total};
use crate::engine::{Endings, MAX_FIGHTS, MAX_HEALTH, MAX_ROUNDS, Runner, SimdLevel, Tally};
use crate::scenario::Scenario;

const DUEL: &str = "rules = 'grinweld'\nheroes.a.vit = 200\nmonsters.b = { health = 1, power = 1 }";

/// A tally with these wins and losses by round, and every other total at 0.
fn tally_of(endings: &[(u32, u64, u64)]) -> Tally {
    let scenario = Scenario::parse(DUEL).unwrap();
    let compiled = scenario.compile(&scenario.matchups()[0]);
    let runner = Runner::new(Some(1), SimdLevel::Auto, Arc::default()).unwrap();
    let mut tally = runner.tally(compiled.simulation(), scenario.settings().plan(), 0..0).unwrap();
    for &(round, wins, losses) in endings {
        tally.endings.resize(round as usize, Endings::default());
        tally.endings[round as usize - 1] = Endings { wins, losses, draws: 0 };
    }
    tally
}

#[track_caller]
fn assert_metrics(tally: &Tally, expected: &[(&str, f64)]) {
    for &(name, value) in expected {
        let taken = Metric::take_common(name, tally).unwrap();
        assert!((taken - value).abs() <= value * 1e-12, "{name} is {taken}, not {value}");
    }
}

#[test]
fn ten_fights_worked_by_hand() {
    // Wins in rounds 2, 2, 3 and 5; losses in 1, 3, 3, 3 and 5; one timeout after 8.
    let mut tally = tally_of(&[(1, 0, 1), (2, 2, 0), (3, 1, 3), (5, 1, 1)]);
    (tally.timeouts, tally.max_rounds, tally.health_left_total) = (1, 8, 200);
    for (side, totals) in tally.sides.iter_mut().zip([(40, 30, 3, 700), (50, 10, 2, 1400)]) {
        (side.attempts, side.hits, side.crits, side.damage) = totals;
    }
    assert_metrics(&tally, &[("fights", 10.0), ("wins", 4.0), ("losses", 5.0), ("timeouts", 1.0)]);
    assert_metrics(&tally, &[("win_rate", 0.4), ("loss_rate", 0.5), ("timeout_rate", 0.1)]);
    assert_metrics(&tally, &[("ttk_mean", 3.0), ("ttk_se", 0.5_f64.sqrt()), ("ttd_mean", 3.0)]);
    assert_metrics(&tally, &[("ttk_p05", 2.0), ("ttk_p50", 2.0), ("ttk_p95", 5.0)]);
    assert_metrics(
        &tally,
        &[("rounds_mean", 3.5), ("rounds_per_kill", 8.75), ("health_left_mean", 0.25)],
    );
    assert_metrics(
        &tally,
        &[("hero_damage_per_round", 20.0), ("hero_hit_rate", 0.75), ("hero_crit_rate", 0.1)],
    );
    assert_metrics(
        &tally,
        &[("foe_damage_per_round", 40.0), ("foe_hit_rate", 0.2), ("foe_crit_rate", 0.2)],
    );
    let recipe = Ratio {
        numerator: vec![(10.0, Total::Wins), (2.5, Total::RoundsOfWins)],
        denominator: Total::Rounds,
    };
    assert_eq!(Fraction::of(&recipe, &tally).value(), Some(2.0));
}

#[test]
fn what_rests_on_nothing_is_undefined() {
    let hopeless = tally_of(&[(4, 0, 9)]);
    for name in [
        "ttk_mean",
        "ttk_se",
        "ttk_p05",
        "ttk_p95",
        "rounds_per_kill",
        "health_left_mean",
        "hero_crit_rate",
    ] {
        assert_eq!(Metric::take_common(name, &hopeless), None, "{name}");
    }
    let per_win = Ratio { numerator: vec![(2.0, Total::RoundsOfWins)], denominator: Total::Wins };
    assert_eq!(Fraction::of(&per_win, &hopeless).value(), None);
    let one_win = tally_of(&[(4, 1, 0)]);
    let taken = ["ttk_mean", "ttk_se", "ttd_mean"].map(|name| Metric::take_common(name, &one_win));
    assert_eq!(taken, [Some(4.0), None, None]);
}

#[test]
fn the_largest_tallies_neither_overflow_nor_cancel() {
    // One win of 10^12 comes a round early: the variance is 10^-12, beside a squared mean of 10^12.
    let mut tally = tally_of(&[(MAX_ROUNDS - 1, 1, 0), (MAX_ROUNDS, MAX_FIGHTS - 1, 0)]);
    tally.full_health = MAX_HEALTH.into();
    tally.health_left_total = u128::from(MAX_HEALTH) * u128::from(MAX_FIGHTS) - 1;
    tally.sides[0].damage = 2 * 10_u128.pow(27);
    assert_metrics(
        &tally,
        &[("fights", 1e12), ("ttk_mean", 1e6), ("ttk_se", 1e-12), ("hero_damage_per_round", 2e9)],
    );
    assert!(Metric::take_common("health_left_mean", &tally).unwrap() < 1.0);
}

#[test]
fn a_percentile_turns_on_a_single_fight_of_a_trillion() {
    let twentieth = MAX_FIGHTS / 20;
    assert_metrics(
        &tally_of(&[(1, twentieth, 0), (2, MAX_FIGHTS - twentieth, 0)]),
        &[("ttk_p05", 1.0)],
    );
    assert_metrics(
        &tally_of(&[(1, twentieth - 1, 0), (2, MAX_FIGHTS - twentieth + 1, 0)]),
        &[("ttk_p05", 2.0)],
    );
}

#[test]
fn a_target_may_name_just_the_metrics_that_describe_a_matchup() {
    for metric in Scenario::parse(DUEL).unwrap().metrics() {
        let loaded = Scenario::parse(&format!("{DUEL}\n[[targets]]\n{}.min = 0", metric.name));
        assert_eq!(loaded.is_ok(), metric.is_targetable(), "{}", metric.name);
        if let Err(error) = loaded {
            assert!(error.to_string().contains("help: use `"), "{error}");
        }
    }
}
