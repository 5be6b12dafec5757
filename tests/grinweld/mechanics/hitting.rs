use super::Setup;
use crate::fighters::Slot;
use crate::fighters::SlotKind::{Drain, Spell, Weapon};

const HERO: &str = "hero_hit_rate";
const FOE: &str = "foe_hit_rate";

#[test]
fn a_figure_of_55_lands_54_times_and_one_of_50_lands_49() {
    Setup::launch().assert_chance(HERO, 0.54);
    Setup::launch().assert_chance(FOE, 0.54);
    Setup::launch().slots(&[Spell]).assert_chance(HERO, 0.49);
    Setup::launch().slots(&[Drain]).assert_chance(HERO, 0.49);
    Setup::launch().with(|it| it.monster.spell_share = 1.0).assert_chance(FOE, 0.49);
}

#[test]
fn the_figure_must_exceed_a_whole_roll() {
    for (figure, chance) in
        [(0.0, 0.0), (1.0, 0.0), (1.5, 0.01), (55.5, 0.55), (100.0, 0.99), (100.001, 1.0)]
    {
        Setup::launch().with(|it| it.constants.hit.melee_base = figure).assert_chance(HERO, chance);
    }
}

#[test]
fn weapons_set_dex_against_dex_and_spells_wis_against_wis() {
    let setup = || Setup::launch().with(|it| (it.hero.dex, it.hero.wis) = (15, 5));
    setup().assert_chance(HERO, 0.82);
    setup().assert_chance(FOE, 0.36);
    setup().slots(&[Spell]).assert_chance(HERO, 0.24);
    setup().with(|it| it.monster.spell_share = 1.0).assert_chance(FOE, 0.99);
}

#[test]
fn mastery_100_doubles_the_base_term() {
    Setup::launch()
        .with(|it| (it.hero.weapon_mastery, it.hero.dex) = (100.0, 5))
        .assert_chance(HERO, 0.54);
    Setup::launch()
        .slots(&[Spell])
        .with(|it| it.hero.spell_mastery = 100.0)
        .assert_chance(HERO, 0.99);
}

#[test]
fn fifty_times_one_point_one_is_55_and_no_more() {
    Setup::launch()
        .slots(&[Spell])
        .with(|it| it.hero.spell_mastery = 10.0)
        .assert_chance(HERO, 0.54);
}

#[test]
fn a_slots_own_mastery_replaces_the_characters() {
    let slot = Slot { mastery: Some(20.0), ..Weapon.into() };
    Setup::launch()
        .with(|it| (it.hero.slots, it.hero.weapon_mastery) = (vec![slot], 60.0))
        .assert_chance(HERO, 0.65);
}

#[test]
fn every_shield_takes_a_sixth_of_its_ic_off_weapons_and_spells() {
    let setup = || Setup::launch().with(|it| it.hero.shields = vec![40, 20]);
    setup().assert_chance(FOE, 0.44);
    setup().with(|it| it.monster.spell_share = 1.0).assert_chance(FOE, 0.39);
    setup().assert_chance(HERO, 0.54);
}

#[test]
fn a_large_shield_stops_every_blow() {
    Setup::launch().with(|it| it.hero.shields = vec![324]).assert_chance(FOE, 0.0);
    Setup::launch().with(|it| it.hero.shields = vec![323]).assert_chance(FOE, 0.01);
    Setup::launch().with(|it| it.hero.shields = vec![9000]).assert_chance(FOE, 0.0);
}

#[test]
fn a_monsters_aim_defaults_to_its_health() {
    let setup = || {
        Setup::launch().with(|it| {
            (it.monster.dex, it.monster.wis) = (None, None);
            (it.hero.dex, it.hero.wis) = (1_000_000, 500_000);
        })
    };
    setup().assert_chance(HERO, 0.54);
    setup().slots(&[Spell]).assert_chance(HERO, 0.24);
}
