use fightlab::Distribution;

use super::{Setup, TRIALS, won};
use crate::fighters::SlotKind::{Drain, Heal, Weapon};
use crate::judge::play;
use crate::support::{assert_share, metric};

/// The hero falls to 400, heals once in the second round and kills. Its first heal finds nothing missing.
fn one_heal() -> Setup {
    Setup::scripted()
        .slots(&[Heal, Weapon])
        .with(|it| (it.monster.health, it.monster.power) = (200, 600))
}

#[test]
fn a_heal_restores_no_more_than_is_missing() {
    assert_eq!(one_heal().story(), won(2, 500, [200, 600]));
    assert_eq!(one_heal().with(|it| it.hero.ntl = 601).story(), won(2, 1000, [200, 600]));
}

#[test]
fn a_heal_rolls_between_a_tenth_of_ntl_and_all_of_it() {
    let setup = one_heal().with(|it| {
        (it.hero.vit, it.monster.power, it.constants.heal.min_divisor) = (120, 110, 10.0)
    });
    let bins = play(&setup.duel(2), TRIALS).distribution(Distribution::HealthLeft);
    assert!(bins.iter().map(|bin| bin.low).eq(20..=110), "{bins:?}");
    assert_share(bins[0].count as f64 / TRIALS as f64, TRIALS, 0.5 / 90.0);
    assert_share(bins[45].count as f64 / TRIALS as f64, TRIALS, 1.0 / 90.0);
}

#[test]
fn a_heal_scales_with_sc_against_the_foes_ac_and_may_be_nothing() {
    assert_eq!(one_heal().with(|it| it.hero.sc = 2).story(), won(2, 544, [200, 600]));
    assert_eq!(
        one_heal().with(|it| (it.hero.wc, it.monster.ac) = (40, 40)).story(),
        won(2, 400, [200, 600])
    );
}

#[test]
fn a_heal_rolls_to_hit_as_a_spell_but_is_no_blow() {
    let result = play(&one_heal().with(|it| it.constants.hit.spell_base = 50.0).duel(2), TRIALS);
    assert_share((metric(&result, "health_left_mean") - 0.4) / 0.1, TRIALS, 0.49);
    assert_eq!(metric(&result, "hero_hit_rate"), 1.0);
}

#[test]
fn a_heal_crits_as_a_spell_unless_switched_off() {
    let setup = || {
        one_heal().crits_by(1.0).with(|it| (it.hero.ntl, it.constants.crit.spell_mult) = (101, 4.5))
    };
    assert_eq!(setup().story(), won(2, 855, [200, 600]));
    assert_eq!(
        setup().with(|it| it.constants.heal.can_crit = false).story(),
        won(2, 501, [200, 600])
    );
    assert_eq!(
        setup().with(|it| it.constants.crit.spell_mult = 0.0).story(),
        won(2, 400, [200, 600])
    );
}

#[test]
fn no_heal_follows_the_killing_blow() {
    assert_eq!(one_heal().slots(&[Weapon, Heal]).story(), won(2, 400, [200, 600]));
}

#[test]
fn a_drain_heals_a_quarter_of_what_it_removes_even_in_the_kill() {
    // The first drain finds the hero whole. The last removes only 50, for 12.5.
    let setup = Setup::scripted().slots(&[Drain]).with(|it| it.monster.health = 250);
    assert_eq!(setup.story(), won(3, 1000 - 200 + 25 + 13, [250, 200]));
}

#[test]
fn a_drains_share_rounds_as_by_hand() {
    // 90 * 0.35 is 31.499999999999996 in a double.
    for (ntl, share, healed) in
        [(90, 0.35, 32), (300, 0.21, 63), (1, 0.25, 0), (2, 0.25, 1), (100, 10.0, 600)]
    {
        let setup = one_heal().slots(&[Drain]).with(|it| {
            (it.hero.ntl, it.monster.health, it.constants.drain.lifesteal) = (ntl, 2 * ntl, share);
        });
        assert_eq!(
            setup.story(),
            won(2, 400 + healed, [2 * u64::from(ntl), 600]),
            "{ntl} * {share}"
        );
    }
}
