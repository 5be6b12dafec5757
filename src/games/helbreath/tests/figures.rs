//! Each figure that the published rules give. Those for SP, and `explain`'s walk to 345, are in tests/helbreath.

use super::{Bench, ME, THEM, in_lanes};
use crate::engine::Chance;
use crate::engine::contract::Role::{Hero, Monster};
use crate::engine::contract::Value;
use crate::games::helbreath::formulas::{HitThreshold, drawn_chance};
use crate::games::helbreath::stats::Style;

/// How many of the 2^32 draws pass.
fn draws(chance: Chance) -> i64 {
    (chance.probability() * 2_f64.powi(32)) as i64
}

#[test]
fn the_worked_characters_hit_ratio_is_345() {
    let mut bench = Bench::new(Monster);
    bench.set(ME, "level", 70).set(ME, "rebirth", 10).set(ME, "dex", 120);
    bench.set(ME, "weapon_mastery", 100).skill("long_sword").talents(ME, &["xelima", "long_sword"]);
    assert_eq!(bench.work(|it| it.hit_ratio(Style::Critical)), 345.0);
}

#[test]
fn threshold_p_passes_42949672_p_plus_1_draws() {
    for percent in 0..=100 {
        let (chance, expected) =
            (HitThreshold(percent).chance(), 42_949_672 * i64::from(percent) + 1);
        assert_eq!(draws(chance), expected);
        assert_eq!(i64::from(chance.last_pass()) - i64::from(i32::MIN) + 1, expected);
    }
}

#[test]
fn a_real_chance_passes_one_more_draw_unless_the_draw_is_skipped() {
    assert_eq!(draws(drawn_chance(0.0)), 1);
    let mut bench = Bench::new(Monster);
    assert_eq!(bench.work(|it| it.crush_chance()), Chance::NEVER);
    for dice in 1..=400 {
        let expected = 4_294_967_295 * (33 * dice).min(10_000) / 10_000 + 1;
        assert_eq!(draws(bench.set(ME, "luck", dice).work(|it| it.crush_chance())), expected);
    }
}

#[test]
fn a_shield_blocks_from_one_blow_in_ten_to_every_blow() {
    let mut bench = Bench::new(Hero);
    for (talents, divisor) in [(&["fencing"][..], 2), (&[], 1)] {
        for mastery in 0..=100 {
            bench.talents(THEM, talents).set(THEM, "shield_mastery", mastery);
            let expected = 4_294_967_295 * (100 + 9 * (mastery / divisor)) / 1000 + 1;
            assert_eq!(draws(bench.work(|it| it.shield().unwrap().1)), expected);
        }
    }
    assert_eq!(bench.work(|it| it.shield().unwrap().1), Chance::ALWAYS);
}

#[test]
fn the_extra_endpoint_of_the_location_roll_is_the_helms() {
    let up_to = Bench::new(Hero).work(|it| it.locations()).map(draws);
    assert_eq!(up_to, [5000, 7500, 9000].map(|rolls: i64| ((rolls << 32) + 5000) / 10_001));
}

#[test]
fn a_block_wears_the_armour_by_two_fifths_and_the_shield_by_four() {
    let mut bench = Bench::new(Hero);
    for wear in 0..1000_u32 {
        let Value::Table(figures) = &mut bench.constants.0["wear"] else { panic!() };
        figures.0["per_hit"] = Value::Number(wear.into());
        let expected = [wear, (2 * wear).div_ceil(5), (4 * wear).div_ceil(5)];
        assert_eq!(bench.work(|it| it.wear()), expected.map(f64::from));
    }
}

#[test]
fn the_resistance_curve_dips_at_261() {
    let mut bench = Bench::new(Hero);
    let curved = [259, 260, 261, 262, 300, 500].map(|flat| {
        bench.set(THEM, "equipment.magic_resistance", flat).work(|it| it.magic_resistance())
    });
    assert_eq!(curved, [259.0, 260.0, 259.0, 260.0, 289.0, 433.0]);
}

#[test]
fn the_beholder_lets_70_and_55_of_101_through() {
    let mut bench = Bench::new(Monster);
    bench.set(THEM, "physical_absorption", 30).set(THEM, "magic_absorption", 45);
    let blow = |bench: &Bench, health| in_lanes(&bench.damage(vec![101.0], 400), &[0], health)[0];
    let spell = |bench: &Bench| bench.work(|it| it.spell_after_defences(101.0));
    assert_eq!((blow(&bench, 400), spell(&bench)), (70, 55.0));
    // A hammer without the talent gets neither reduction.
    assert_eq!(blow(bench.skill("hammer"), 100), 70);
    bench.talents(ME, &["hammer", "fire"]);
    assert_eq!([400, 200, 1].map(|health| blow(&bench, health)), [73, 83, 93]);
    assert_eq!((blow(bench.skill("axe"), 1), spell(&bench)), (73, 62.0));
}
