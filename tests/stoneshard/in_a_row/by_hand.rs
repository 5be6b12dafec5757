//! What is carried and recovered, where nothing is left to chance.

use crate::judge::{duel, whole};
use crate::support::{Project, assert_has, assert_metric, play};

/// A won fight takes 3 rounds, and costs 20 of 100 health. `keys` are the entry's, and `top` the scenario's.
fn scenario(hero: &str, keys: &str, top: &str) -> String {
    let weapon = "main_hand.damage.slashing = 10";
    let (hero, foe) = (format!("health = 100; {weapon}; {hero}"), format!("health = 30; {weapon}"));
    whole(&format!("{}[[matchups]]; foe = 'foe'; {keys}", duel(&hero, &foe, top)), 3)
}

#[test]
fn health_returns_by_a_meter_that_carries_over() {
    for (keys, top, left) in [
        ("in_a_row.times = 3", "", 40),
        // 25 turns fill the meter two and a half times, and a full one restores 5.
        ("in_a_row.times = 2; between.seconds = 25", "", 70),
        ("in_a_row.times = 3; between.seconds = 25", "", 65),
        // Only the third pause fills it.
        ("in_a_row.times = 4; between.seconds = 4", "", 25),
        // These are 12 whole turns.
        ("in_a_row.times = 2; between.seconds = 25", "constants.round_seconds = 2", 65),
    ] {
        assert_metric(&play(&scenario("", keys, top)), "health_left_mean", f64::from(left) / 100.0);
    }
}

#[test]
fn a_rest_goes_on_from_the_meter_and_counts_in_the_rates() {
    // Two meters of 10 take 10 turns at 20 a turn, or 8 once a pause has put 40 into the first.
    for (pause, resting, seconds) in [(0, 10.0, 16.0), (4, 8.0, 18.0)] {
        let keys =
            format!("in_a_row.times = 2; between = {{ seconds = {pause}, rest_below = '90%' }}");
        let scenario = scenario("", &keys, "");
        assert_metric(&play(&scenario), "resting_share", resting / seconds);
        assert_metric(&play(&scenario), "kills_per_hour", 2.0 * 3600.0 / seconds);
    }
}

#[test]
fn energy_is_kept_and_returns_in_a_pause() {
    let mage = "skills = [{ kind = 'spell', damage.fire = 30, energy = 40 }]";
    // Two casts leave 20 energy. Pauses of 10 turns add 10 each, which pays for a third; pauses of 9 add 15 in all.
    for (pause, rounds) in [(0, 5.0), (9, 5.0), (10, 3.0)] {
        let keys = format!("in_a_row.times = 3; between.seconds = {pause}");
        assert_metric(&play(&scenario(mage, &keys, "")), "rounds_mean", rounds);
    }
}

#[test]
fn a_medicine_is_taken_once_and_pain_adds_up() {
    let hero = "tactics.medicines = { count = 1, below = 75 }; resistances.pain = 25";
    // The second fight spends a turn on it, which draws two more blows. The third has none.
    let scenario = scenario(hero, "in_a_row.times = 3", "");
    for (name, expected) in [("rounds_mean", 10.0), ("health_left_mean", 0.4), ("pain_mean", 60.0)]
    {
        assert_metric(&play(&scenario), name, expected);
    }
}

#[test]
fn a_single_fight_has_a_clock_only_if_a_turn_has_a_length() {
    assert_eq!(play(&scenario("", "", "")).metric("ttk_seconds_mean"), None);
    assert_metric(
        &play(&scenario("", "", "constants.round_seconds = 2.5")),
        "ttk_seconds_mean",
        7.5,
    );
}

#[test]
fn a_rest_that_restores_nothing_is_refused_with_the_remedy() {
    for (hero, top, cause) in [
        ("health_restoration = 0", "", "`health_restoration` is 0"),
        ("healing_efficiency = 0", "", "`healing_efficiency` is 0"),
        ("", "constants.rest.multiplier = 0", "`constants.rest.multiplier` is 0"),
        ("health_restoration = 0.0001", "", "over a week"),
    ] {
        let scenario = scenario(hero, "in_a_row.times = 2; between.rest_below = '50%'", top);
        assert_has(&Project::with(&scenario).exits(2, "run").stderr, &[cause, "rest_per_second"]);
    }
}

#[test]
fn a_replay_shows_the_recovery() {
    let keys = "in_a_row.times = 2; between = { seconds = 15, rest_below = '90%' }";
    let events = Project::with(&scenario("", keys, "")).table("replay");
    let told = events.iter().filter(|row| row["action"] == "health restoration");
    assert_eq!(
        Vec::from_iter(told.map(|row| [&*row["restored"], &*row["rolls"]])),
        [["5", "85 of 100 health; meter at 50%"], ["15", "100 of 100 health; meter at 10%"]]
    );
}
