//! What is carried and recovered, where nothing is left to chance.

use crate::support::{Project, assert_has, assert_metric, play};

/// Every blow lands on the chest, for 10. So a won fight takes 3 seconds and costs 20 of 1,000 HP. An HP tick is 5.
fn scenario(hero: &str, keys: &str) -> String {
    format!(
        "rules = 'helbreath'
        fights = 3
        monsters.rat = {{ health = 29, defence = 1, hit_ratio = 1, damage = 10 }}
        heroes.witch = {{ level = 1, health = 10, spell = {{ circle = 1, mana = 0, damage = 1 }} }}
        gauntlets.den.stages = ['rat', 'witch', 'rat']
        [constants]
        hit = {{ min = 100, max = 100 }}
        armour = {{ chest_to = 0, legs_to = 0, hauberk_to = 0, helm_to = 0 }}
        skills.staff = {{ consecutive = [0, 0, 0, 0], dash_damage = 3 }}
        [heroes.hero]
        level = 1
        health = 1000
        vit = 0
        recovery.red_slate = 5
        weapon = {{ skill = 'staff', damage = 10 }}
        {hero}
        [[matchups]]
        hero = 'hero'
        {keys}"
    )
}

fn rats(hero: &str, times: u32, between: &str) -> String {
    scenario(hero, &format!("foe = 'rat'\nin_a_row.times = {times}\nbetween = {{ {between} }}"))
}

#[test]
fn the_clock_of_hp_runs_on_through_fights_and_pauses() {
    for (scenario, left) in [
        (rats("", 4, ""), 920),
        // The first tick comes at 15 seconds, just before the fifth kill.
        (rats("", 5, ""), 905),
        // Two ticks fall in the pause, and one in the second fight. Only the first brings what is stored.
        (rats("", 2, "seconds = 40"), 975),
        (rats("recovery.stored = 7", 2, "seconds = 40"), 982),
    ] {
        assert_metric(&play(&scenario), "health_left_mean", f64::from(left) / 1000.0);
    }
}

#[test]
fn a_rest_ends_with_the_tick_that_fills_hp_and_counts_in_the_rates() {
    // The fourth tick comes at 60 seconds, whatever the pause.
    for (pause, resting) in [(0, 57.0), (20, 37.0)] {
        let scenario = rats("", 2, &format!("seconds = {pause}, rest_below = '99%'"));
        assert_metric(&play(&scenario), "resting_share", resting / 63.0);
        assert_metric(&play(&scenario), "kills_per_hour", 2.0 * 3600.0 / 63.0);
    }
}

#[test]
fn mp_and_sp_are_kept_and_tick_but_charges_do_not_return() {
    // A cast or a dash kills at once, and leaves too little for another until a tick. A critical saves a round.
    let (mage, dasher) = ("spell = { circle = 1, mana = 15, damage = 30 }", "dash_chance = 1");
    for (hero, pause, rounds) in [
        (mage, 0, 4.0),
        (mage, 17, 3.0),
        (mage, 18, 2.0),
        (dasher, 0, 4.0),
        (dasher, 8, 2.0),
        ("criticals = 1", 600, 5.0),
    ] {
        assert_metric(&play(&rats(hero, 2, &format!("seconds = {pause}"))), "rounds_mean", rounds);
    }
}

#[test]
fn wear_is_kept_even_past_a_foe_who_never_swings() {
    let armour = "armour.chest = { absorption = 50, endurance = 3 }";
    // The first three blows are halved.
    assert_metric(&play(&rats(armour, 3, "")), "health_left_mean", 0.955);
    assert_metric(&play(&scenario(armour, "foe = 'den'")), "health_left_mean", 0.975);
}

#[test]
fn a_wait_without_an_end_in_sight_is_refused_with_the_remedy() {
    let quick =
        |scenario: String| scenario.replace("[constants]", "[constants]\nsp.interval_ms = 1");
    for (scenario, cause, remedy) in [
        (
            rats("recovery.hp_max_penalty = 100", 2, "rest_below = '50%'"),
            "HP tick can be 0",
            "rest_per_second",
        ),
        (quick(rats("", 2, "rest_below = '50%'")), "a rest of 3000 seconds", "rest_per_second"),
        (quick(rats("", 2, "seconds = 101")), "`constants.sp.interval_ms`", "shorten the pause"),
    ] {
        assert_has(&Project::with(&scenario).exits(2, "run").stderr, &[cause, remedy]);
    }
}

#[test]
fn a_replay_shows_each_tick_at_its_time() {
    let events = Project::with(&rats("", 2, "seconds = 40")).table("replay");
    let ticks = events.iter().filter(|row| row["action"] == "HP tick");
    assert_eq!(
        Vec::from_iter(ticks.map(|row| &*row["rolls"])),
        [
            "at 12 s; rolls 5; 985 of 1000 HP",
            "at 27 s; rolls 5; 990 of 1000 HP",
            "at 2 s; rolls 5; 985 of 1000 HP"
        ]
    );
}
