use super::Setup;
use crate::fighters::SlotKind::{Spell, Weapon};
use crate::fighters::{Character, Slot};

/// What a monster's blow of a million comes to against this hero.
fn blow_against(edit: impl FnOnce(&mut Character)) -> u64 {
    Setup::scripted()
        .with(|it| it.monster.power = 1_000_000)
        .with(|it| edit(&mut it.hero))
        .first_round()[1]
}

#[test]
fn each_class_multiplies_or_divides_by_one_point_two() {
    for (wc, blow) in [(18, 694), (19, 833), (20, 1000), (21, 1200), (22, 1440), (23, 1728)] {
        let setup =
            Setup::scripted().with(|it| (it.hero.str, it.hero.wc, it.monster.ac) = (1000, wc, 20));
        assert_eq!(setup.first_round()[0], blow);
    }
}

#[test]
fn ten_classes_short_is_about_a_sixth() {
    assert_eq!(blow_against(|hero| hero.ac = 10), 161_506);
}

#[test]
fn armour_mastery_100_is_20_ac_and_divides_by_38() {
    assert_eq!(blow_against(|hero| hero.armour_mastery = 100.0), 26_084);
    assert_eq!(blow_against(|hero| hero.ac = 20), 26_084);
}

#[test]
fn half_an_armour_class_rounds_up() {
    for (mastery, blow) in
        [(2.49, 1_000_000), (2.5, 833_333), (7.49, 833_333), (7.5, 694_444), (12.5, 578_704)]
    {
        assert_eq!(blow_against(|hero| hero.armour_mastery = mastery), blow, "{mastery}");
    }
}

#[test]
fn a_half_that_floating_point_misses_rounds_up_too() {
    // 0.35 / 0.1 is 3.4999999999999996 in a double.
    let setup = Setup::scripted().with(|it| {
        (it.monster.power, it.hero.armour_mastery, it.constants.armour.mastery_divisor) =
            (20_736, 0.35, 0.1);
    });
    assert_eq!(setup.first_round()[1], 10_000);
}

#[test]
fn the_summed_shield_bonus_is_floored() {
    for (shields, blow) in
        [(vec![9], 1_000_000), (vec![5, 5], 833_333), (vec![29], 694_444), (vec![30], 578_704)]
    {
        assert_eq!(blow_against(|hero| hero.shields = shields), blow);
    }
    assert_eq!(blow_against(|hero| hero.shields = vec![1; 10]), 833_333);
    // Floored before mastery joins it: 0 + 0.4, not 0.9 + 0.4.
    assert_eq!(
        blow_against(|hero| (hero.shields, hero.armour_mastery) = (vec![9], 2.0)),
        1_000_000
    );
}

#[test]
fn a_shield_bonus_that_floating_point_misses_is_whole() {
    // 100 * 0.29 is 28.999999999999996 in a double.
    let setup = Setup::scripted().with(|it| {
        (it.hero.shields, it.constants.armour.shield_ic_bonus, it.monster.wc) =
            (vec![100], 0.29, 29)
    });
    assert_eq!(setup.first_round()[1], 100);
}

#[test]
fn weapons_use_wc_and_spells_sc() {
    let setup = || {
        Setup::scripted()
            .with(|it| (it.hero.wc, it.hero.sc, it.monster.wc, it.monster.sc) = (1, 2, 2, 1))
    };
    assert_eq!(setup().first_round(), [120, 144]);
    assert_eq!(
        setup().slots(&[Spell]).with(|it| it.monster.spell_share = 1.0).first_round(),
        [144, 120]
    );
}

#[test]
fn a_slots_own_class_replaces_the_characters() {
    let slots = vec![Slot { class: Some(0), ..Weapon.into() }, Weapon.into()];
    assert_eq!(
        Setup::scripted().with(|it| (it.hero.slots, it.hero.wc) = (slots, 2)).first_round()[0],
        100 + 144
    );
}
