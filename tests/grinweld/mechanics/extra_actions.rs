//! Doublehit and monster speed.

use super::{Setup, TRIALS, won};
use crate::fighters::SlotKind::{Heal, Weapon};
use crate::judge::play;
use crate::support::{assert_share, metric};

/// Asserts the chance that a side lands a second blow of 100 in a round.
#[track_caller]
fn assert_second_blow(setup: Setup, damage_per_round: &str, chance: f64) {
    assert_share(
        metric(&play(&setup.duel(1), TRIALS), damage_per_round) / 100.0 - 1.0,
        TRIALS,
        chance,
    );
}

#[test]
fn doublehit_and_jade_are_a_whole_percentage() {
    for (doublehit, jade, chance) in [
        (0.0, 0.0, 0.0),
        (0.99, 0.0, 0.0),
        (35.9, 0.0, 0.35),
        (20.5, 10.5, 0.31),
        (99.0, 0.0, 0.99),
        (70.0, 70.0, 1.0),
    ] {
        let setup =
            Setup::scripted().with(|it| (it.hero.doublehit, it.hero.gems.jade) = (doublehit, jade));
        assert_second_blow(setup, "hero_damage_per_round", chance);
    }
}

#[test]
fn two_weapons_at_doublehit_100_swing_four_times() {
    assert_eq!(
        Setup::scripted().slots(&[Weapon; 2]).with(|it| it.hero.doublehit = 100.0).first_round()[0],
        400
    );
}

#[test]
fn a_miss_may_be_repeated() {
    let setup = Setup::scripted().with(|it| {
        (it.hero.doublehit, it.constants.hit.melee_base, it.monster.health) = (100.0, 51.0, 100);
    });
    setup.assert_chance("win_rate", 0.75);
}

#[test]
fn repeats_come_after_all_the_first_actions() {
    // In the second round the weapon, the heal and the weapon again, which kills before a second heal.
    let setup = Setup::scripted()
        .slots(&[Weapon, Heal])
        .with(|it| (it.hero.doublehit, it.monster.health, it.monster.power) = (100.0, 400, 600));
    assert_eq!(setup.story(), won(2, 500, [400, 600]));
}

#[test]
fn speed_above_health_is_the_chance_of_a_second_strike() {
    for (speed, chance) in [(0, 0.0), (1000, 0.0), (1670, 0.67), (2000, 1.0), (9000, 1.0)] {
        assert_second_blow(
            Setup::scripted().with(|it| it.monster.speed = Some(speed)),
            "foe_damage_per_round",
            chance,
        );
    }
}

#[test]
fn speed_is_set_against_maximum_health() {
    assert_eq!(
        Setup::scripted().with(|it| it.monster.speed = Some(1000)).story(),
        won(10, 100, [1000, 900])
    );
}

#[test]
fn the_cap_on_extra_strikes_can_be_moved() {
    for (cap, speed, blows) in
        [(0.0, 9000, 1), (3.0, 9000, 4), (5.0, 3000, 3), (100.0, 900_000, 101)]
    {
        let setup = Setup::scripted().with(|it| {
            (it.monster.speed, it.monster.power, it.constants.monster.max_extra_strikes) =
                (Some(speed), 1, cap);
        });
        assert_eq!(super::story(&setup.duel(1)).removed[1], blows);
    }
    let capped = Setup::scripted()
        .with(|it| (it.monster.speed, it.constants.monster.max_extra_strikes) = (Some(9000), 0.25));
    assert_second_blow(capped, "foe_damage_per_round", 0.25);
}

#[test]
fn each_strike_is_a_spell_or_not_by_itself() {
    // Only a spell lands, and it takes two to kill.
    let setup = Setup::scripted().with(|it| {
        (it.monster.speed, it.monster.spell_share, it.constants.hit.melee_base, it.hero.vit) =
            (Some(2000), 0.3, 0.0, 200);
    });
    setup.assert_chance("loss_rate", 0.09);
}
