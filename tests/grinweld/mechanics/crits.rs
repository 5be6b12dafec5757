use super::Setup;
use crate::fighters::SlotKind::{Drain, Spell};

const HERO: &str = "hero_crit_rate";
const FOE: &str = "foe_crit_rate";

/// Every blow lands, so every round is a trial.
fn launch_crits() -> Setup {
    Setup::scripted().with(|it| it.constants.crit.threshold = 19.0)
}

#[test]
fn the_chance_rises_with_mastery_alike_for_weapons_and_spells() {
    for (mastery, chance) in
        [(0.0, 1.0 / 20.0), (19.0, 2.9 / 21.9), (50.0, 6.0 / 25.0), (100.0, 11.0 / 30.0)]
    {
        launch_crits().with(|it| it.hero.weapon_mastery = mastery).assert_chance(HERO, chance);
        launch_crits()
            .slots(&[Spell])
            .with(|it| it.hero.spell_mastery = mastery)
            .assert_chance(HERO, chance);
    }
}

#[test]
fn whole_steps_floor_the_mastery_term() {
    let whole = || launch_crits().with(|it| it.constants.crit.whole_steps = true);
    whole().with(|it| it.hero.weapon_mastery = 19.0).assert_chance(HERO, 2.0 / 21.0);
    // 0.3 / 0.1 is 2.9999999999999996 in a double.
    whole()
        .with(|it| (it.hero.weapon_mastery, it.constants.crit.mastery_divisor) = (0.3, 0.1))
        .assert_chance(HERO, 4.0 / 23.0);
}

#[test]
fn azurite_adds_points_up_to_always() {
    for (azurite, chance) in [(10.0, 0.15), (95.0, 1.0), (400.0, 1.0)] {
        launch_crits().with(|it| it.hero.gems.azurite = azurite).assert_chance(HERO, chance);
    }
}

#[test]
fn a_threshold_beyond_the_die_is_never_and_eats_into_azurite() {
    let beyond = || launch_crits().with(|it| it.constants.crit.threshold = 22.0);
    beyond().assert_chance(HERO, 0.0);
    beyond().with(|it| it.hero.gems.azurite = 30.0).assert_chance(HERO, 0.2);
}

#[test]
fn monsters_crit_one_time_in_twenty_unless_switched_off() {
    launch_crits().assert_chance(FOE, 0.05);
    launch_crits().with(|it| it.constants.monster.can_crit = false).assert_chance(FOE, 0.0);
}

#[test]
fn weapons_crit_for_five_and_spells_for_four_and_a_half() {
    let always = || Setup::scripted().with(|it| it.constants.crit.threshold = 0.0);
    assert_eq!(always().first_round(), [500, 500]);
    assert_eq!(
        always().slots(&[Spell]).with(|it| it.monster.spell_share = 1.0).first_round(),
        [450, 450]
    );
    assert_eq!(always().slots(&[Drain]).with(|it| it.hero.ntl = 101).first_round()[0], 455);
}

#[test]
fn any_multiplier_rounds_as_by_hand() {
    for (blow, factor, crit) in [
        (1000, 1.15, 1150),
        (10, 1.15, 12),
        (50, 1.15, 58),
        (1_000_000_010, 1.15, 1_150_000_012),
        (1_000_000_009, 1.15, 1_150_000_010),
        (100, 1.005, 101),
        (16_777_217, 3.0, 50_331_651),
        (300, 0.21, 63),
        // A half that single precision misses.
        (15, 2.1, 32),
        (7, 0.0, 1),
    ] {
        let setup = Setup::scripted().crits_by(factor).with(|it| it.hero.str = blow);
        assert_eq!(setup.first_round()[0], crit, "{blow} * {factor}");
    }
}

#[test]
fn a_crit_multiplies_the_rounded_blow_before_it_is_raised_to_one() {
    let crit = |str, ac| {
        Setup::scripted()
            .crits_by(5.0)
            .with(|it| (it.hero.str, it.monster.ac) = (str, ac))
            .first_round()
    };
    // 8.33 rounds to 8, and 0.16 to 0.
    assert_eq!((crit(10, 1)[0], crit(1, 10)[0]), (40, 1));
}
