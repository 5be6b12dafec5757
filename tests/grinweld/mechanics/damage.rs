use fightlab::Distribution;

use super::{Setup, lost, won};
use crate::fighters::SlotKind::{Drain, Spell, Weapon};
use crate::judge::play;
use crate::support::assert_share;

/// Asserts that blows are a real number, even between two whole bounds, rounded: so each end is half as likely.
#[track_caller]
fn assert_even(setup: Setup, which: Distribution, low: u64, high: u64) {
    let setup = setup.with(|it| {
        (it.constants.hit.melee_base, it.constants.hit.spell_base, it.constants.crit.threshold) =
            (101.0, 101.0, 20.0);
        // A crit is then no larger than any other blow.
        (it.constants.crit.weapon_mult, it.constants.crit.spell_mult) = (1.0, 1.0);
    });
    let bins = play(&setup.duel(1), 60_000).distribution(which);
    assert!(bins.iter().map(|bin| bin.low).eq(low..=high), "{bins:?}");
    for bin in bins {
        let width = if bin.low == low || bin.low == high { 0.5 } else { 1.0 };
        assert_share(bin.count as f64 / 60_000.0, 60_000, width / (high - low) as f64);
    }
}

#[test]
fn a_weapon_rolls_between_an_eighth_of_str_and_str_over_one_point_seven() {
    assert_even(
        Setup::launch().with(|it| it.hero.str = 136),
        Distribution::HeroDamagePerHit,
        17,
        80,
    );
}

#[test]
fn a_spell_rolls_between_a_seventh_of_ntl_and_ntl_over_one_point_four() {
    for kind in [Spell, Drain] {
        assert_even(
            Setup::launch().slots(&[kind]).with(|it| it.hero.ntl = 70),
            Distribution::HeroDamagePerHit,
            10,
            50,
        );
    }
}

#[test]
fn power_stands_in_for_str_and_ntl() {
    assert_even(
        Setup::launch().with(|it| it.monster.power = 136),
        Distribution::FoeDamagePerHit,
        17,
        80,
    );
    let caster = Setup::launch().with(|it| (it.monster.power, it.monster.spell_share) = (70, 1.0));
    assert_even(caster, Distribution::FoeDamagePerHit, 10, 50);
}

#[test]
fn half_a_point_rounds_up() {
    // 3.5, 2.5 and 3.49; then 100.5, which a double makes 100.49999999999999.
    for (str, divisor, base, blow) in
        [(7, 2.0, 1.0, 4), (5, 2.0, 1.0, 3), (349, 100.0, 1.0, 3), (100, 1.0, 1.005, 101)]
    {
        let setup = Setup::scripted().with(|Setup { hero, constants, .. }| {
            (hero.str, hero.wc, constants.damage.class_base) = (str, 1, base);
            (constants.damage.melee_min_divisor, constants.damage.melee_max_divisor) =
                (divisor, divisor);
        });
        assert_eq!(setup.first_round()[0], blow, "{str} / {divisor} * {base}");
    }
}

#[test]
fn a_blow_does_at_least_one() {
    assert_eq!(
        Setup::scripted().with(|it| (it.monster.ac, it.hero.ac) = (40, 40)).first_round(),
        [1, 1]
    );
}

#[test]
fn a_blow_removes_no_more_than_the_target_has_but_is_listed_whole() {
    let setup = || Setup::scripted().with(|it| it.monster.health = 250);
    assert_eq!(setup().story(), won(3, 800, [250, 200]));
    let bins = play(&setup().duel(9), 10).distribution(Distribution::HeroDamagePerHit);
    assert!(
        matches!(bins[..], [bin] if (bin.low..=bin.high).contains(&100) && bin.count == 30),
        "{bins:?}"
    );
}

#[test]
fn the_hero_moves_first_and_death_ends_the_fight_at_once() {
    assert_eq!(Setup::scripted().story(), won(10, 100, [1000, 900]));
    assert_eq!(
        Setup::scripted().with(|it| it.monster.health = 1001).story(),
        lost(10, [1000, 1000])
    );

    let overkill = Setup::scripted()
        .slots(&[Weapon; 4])
        .with(|it| (it.monster.health, it.hero.doublehit) = (150, 100.0));
    let blows = play(&overkill.duel(9), 10).distribution(Distribution::HeroDamagePerHit);
    assert_eq!(blows.iter().map(|bin| bin.count).sum::<u64>(), 2 * 10);
}

#[test]
fn a_kill_in_the_last_round_is_no_timeout() {
    assert_eq!(play(&Setup::scripted().duel(10), 5).metric("wins"), Some(5.0));
    assert_eq!(play(&Setup::scripted().duel(9), 5).metric("timeouts"), Some(5.0));
}
