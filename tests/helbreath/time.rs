//! Who acts when, what that means in rounds and seconds, and that speed changes nobody's luck.

use fightlab::Distribution;

use crate::judge::{play, replay, stage};
use crate::support::{disagreements_with_chances, metric};
use crate::twin::duel::Duel;

/// Both always hit, the hero for 10 and the monster for 7.
fn metronomes() -> Duel {
    Duel::new(
        "level = 1, health = 1000, weapon = { skill = 'staff', damage = 10 }",
        "health = 1000, defence = 1, hit_ratio = 1, damage = 7",
    )
    .with("constants = { hit = { min = 100, max = 100 }, skills.staff.consecutive = [0, 0, 0, 0] }")
}

#[test]
fn at_equal_times_regeneration_comes_first_then_the_hero_then_the_foe() {
    let duel = metronomes().with("hero.attack_ms = 7500, foe.attack_ms = 5000, max_rounds = 3");
    let events = replay(&duel, 0);
    let told = events
        .iter()
        .map(|it| format!("{} {} {}", it["round"], stage(it, "at ").unwrap(), it["action"]));
    let expected = [
        "1 5 s strike",
        "1 7.5 s swing",
        "2 10 s strike",
        "2 15 s HP tick",
        "2 15 s swing",
        "2 15 s strike",
        "3 20 s strike",
        "3 22.5 s swing",
    ];
    assert_eq!(told.collect::<Vec<_>>(), expected);
}

#[test]
fn time_to_kill_is_in_rounds_and_in_seconds() {
    let result = play(
        &metronomes().with("hero.attack_ms = 650, foe = { health = 41, attack_ms = 250 }"),
        100,
    );
    // The foe strikes twelve times before 3.25 s, and is dead when its thirteenth is due.
    let figures =
        ["ttk_mean", "ttk_seconds_mean", "health_left_mean"].map(|name| metric(&result, name));
    assert_eq!(figures, [5.0, 3.25, 0.916]);
}

#[test]
fn a_dead_hero_neither_regenerates_nor_acts() {
    let duel = metronomes().with("hero = { health = 14, attack_ms = 100000 }, foe.attack_ms = 1");
    let result = play(&duel, 100_000);
    assert_eq!(
        ["loss_rate", "ttd_mean", "foe_damage_per_round"].map(|name| metric(&result, name)),
        [1.0, 1.0, 14.0]
    );
    assert_eq!(result.metric("hero_hit_rate"), None);
    assert_eq!(replay(&duel, 0).len(), 2);
}

#[test]
fn each_action_keeps_its_rolls_whatever_the_speeds() {
    let duel = Duel::new(
        "level = 1, health = 9999, armour.chest.absorption = 40, shield.absorption = 20, shield_mastery = 50",
        "health = 9999, defence = 10, hit_ratio = 20, damage = '8d8'",
    );
    let first_twenty = |speeds: &str| {
        let events = replay(&duel.with(speeds).with("max_rounds = 80"), 3);
        ["swing", "strike"].map(|action| {
            let own = events.iter().filter(|event| event["action"] == action).take(20);
            own.map(|event| event["rolls"].split_once("; ").unwrap().1.to_owned())
                .collect::<Vec<_>>()
        })
    };
    let usual = first_twenty("");
    assert_eq!(usual.each_ref().map(Vec::len), [20, 20]);
    assert_eq!(first_twenty("foe.attack_ms = 330"), usual);
    assert_eq!(first_twenty("hero.attack_ms = 410"), usual);
}

/// All of a fight's rolls come from two words, so their sum is where a dependence would show.
#[test]
fn the_hits_of_a_long_fight_are_binomial() {
    const STRIKES: u64 = 120;
    let duel = Duel::new(
        "level = 1, health = 127, attack_ms = 120",
        "health = 9, defence = 1, hit_ratio = 1, damage = 1, attack_ms = 1",
    )
    .with("max_rounds = 1, constants.hit = { min = 50, max = 50 }");
    let mut chance = 0.5_f64.powi(STRIKES as i32);
    let binomial = (0..=STRIKES).map(|hits| {
        let this = chance;
        chance *= (STRIKES - hits) as f64 / (hits + 1) as f64;
        (hits, this)
    });
    let found = disagreements_with_chances(
        &play(&duel, 65_536),
        Distribution::FoeDamagePerFight,
        &binomial.collect(),
    );
    assert!(found.is_empty(), "{found:?}");
}
