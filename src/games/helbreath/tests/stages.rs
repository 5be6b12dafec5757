//! Each stage over all its ordinary inputs. Damage is read as the kernel reads it: from a table, by vector code.

use std::ops::RangeInclusive;

use super::{Bench, ME, THEM, in_lanes};
use crate::engine::contract::Role::{Hero, Monster};
use crate::games::helbreath::damage::{BLOCKED, BROKEN, COVER_BITS, DamageTable, Defences};
use crate::games::helbreath::formulas::HelbreathFormulas;
use crate::games::helbreath::stats::{SKILLS, Style};

const DAMAGES: RangeInclusive<i64> = 0..=500;

/// Asserts that a stage gives the expected damage for each input.
#[track_caller]
fn assert_stage(
    inputs: RangeInclusive<i64>,
    stage: impl FnMut(i64) -> f64,
    expected: impl Fn(i64) -> i64,
) {
    let damage = DamageTable::new(inputs.clone().map(stage).collect(), &Defences::None, 1);
    let rows: Vec<_> = (0..damage.incoming.len() as i32).collect();
    for (input, amount) in inputs.zip(in_lanes(&damage, &rows, 1)) {
        assert_eq!(amount, expected(input), "for {input}");
    }
}

/// The same for a stage that takes the damage so far.
#[track_caller]
fn assert_damage_stage(
    bench: &Bench,
    stage: impl Fn(&mut HelbreathFormulas<'_>, f64) -> f64,
    expected: impl Fn(i64) -> i64,
) {
    assert_stage(DAMAGES, |damage| bench.work(|it| stage(it, damage as f64)), expected);
}

/// The same for a swing, as one of the attacker's values runs through a range.
#[track_caller]
fn assert_swing(
    bench: &mut Bench,
    style: Style,
    path: &str,
    inputs: RangeInclusive<i64>,
    expected: impl Fn(i64) -> i64,
) {
    let swing = |input| bench.set(ME, path, input).work(|it| it.damage_before_roll(style));
    assert_stage(inputs, swing, expected);
}

#[test]
fn hit_ratio() {
    let mut bench = Bench::new(Monster);
    bench.skill("hammer").set(ME, "equipment.hit_ratio", -150);
    for (talents, percent) in
        [(&[][..], 100), (&["archery"], 105), (&["long_sword", "fencing"], 113)]
    {
        for (mastery, dex) in
            (0..=100).flat_map(|mastery| (45..=260).map(move |dex| (mastery, dex)))
        {
            bench.talents(ME, talents).set(ME, "weapon_mastery", mastery).set(ME, "dex", dex);
            let skill = 10 + 90 * mastery / 100;
            // A negative total is truncated as a whole, towards zero, as integer division does.
            let critical = ((skill - 150) * 200 + 135 * (100 + skill)) / 200;
            let total =
                if dex > 50 { (critical * 10 + 12 * (dex - 50) + 5) / 10 } else { critical };
            let expected = (total * percent / 100).max(1) as f64;
            assert_eq!(bench.work(|it| it.hit_ratio(Style::Critical)), expected);
        }
    }
}

#[test]
fn defence_ratio_and_threshold() {
    let mut bench = Bench::new(Hero);
    bench.talents(THEM, &["fencing", "short_sword"]).set(THEM, "dex", 7);
    for defence in -20..=2000 {
        let expected = ((14 + defence) * 95 / 100 * 95 / 100).max(1);
        let ratio = bench.set(THEM, "equipment.defence", defence).work(|it| it.defence_ratio());
        assert_eq!(ratio, expected as f64);
    }
    let mut bench = Bench::new(Monster);
    bench.sides.swap(ME, THEM);
    for hit_ratio in 1..=600 {
        bench.set(ME, "hit_ratio", hit_ratio);
        for defence in 1..=600 {
            let threshold = bench.work(|it| it.physical_threshold(Style::Normal, defence as f64));
            assert_eq!(i64::from(threshold.0), (62 * hit_ratio / defence).clamp(15, 99));
        }
    }
}

#[test]
fn starting_damage_with_talent_and_dash() {
    let mut bench = Bench::new(Monster);
    assert_swing(bench.skill("hand"), Style::Normal, "str", 0..=300, |strength| 1 + strength / 20);
    for weapon in 1..=50 {
        bench.set(ME, "weapon.damage", weapon).talents(ME, &["long_sword", "archery"]);
        for (skill, style, factor) in [
            ("axe", Style::Normal, 10_000),
            ("axe", Style::Dash, 12_500),
            ("long_sword", Style::Dash, 115 * 140),
        ] {
            let expected = |strength| weapon * (500 + strength) * factor / (500 * 10_000);
            assert_swing(bench.skill(skill), style, "str", 0..=300, expected);
        }
        let expected = |strength| (weapon + strength / 30) * (500 + strength) * 115 / (500 * 100);
        assert_swing(bench.skill("bow"), Style::Normal, "str", 0..=300, expected);
    }
}

#[test]
fn critical_damage() {
    let mut bench = Bench::new(Monster);
    let coefficients = [1000, 1188, 1063, 1146, 1104, 1083, 1000, 1083];
    for (skill, coefficient) in SKILLS.into_iter().zip(coefficients) {
        // A start of 40, or a hand's 10, makes many products whole.
        let (start, strength) = if skill == "hand" { (10, 180) } else { (40, 300) };
        bench.skill(skill).set(ME, "weapon.damage", 25).set(ME, "str", strength);
        for mastery in 0..=100 {
            let expected =
                |level| start * coefficient * (820 + level) * (700 + mastery) / (1000 * 400 * 800);
            bench.set(ME, "weapon_mastery", mastery);
            assert_swing(&mut bench, Style::Critical, "level", 1..=180, expected);
        }
    }
}

#[test]
fn berserk_between_the_hero_set_and_equipment() {
    let mut bench = Bench::new(Monster);
    bench.set(ME, "weapon.damage", 0).set(ME, "equipment.damage", 3).set(ME, "weapon.upgrade", 2);
    for (berserk, tenths) in [("none", 10), ("minor", 14), ("full", 20)] {
        bench.word(ME, "berserk", berserk);
        assert_swing(&mut bench, Style::Normal, "hero_set.damage", DAMAGES, |damage| {
            damage * tenths / 10 + 5
        });
        assert_swing(&mut bench, Style::Critical, "hero_set.damage", DAMAGES, |damage| damage + 5);
    }
}

#[test]
fn vitality_leaves_1_from_a_character_and_0_from_a_monster() {
    let (mut character, mut monster) = (Bench::new(Hero), Bench::new(Monster));
    character.set(ME, "weapon.damage", 0).set(ME, "reputation.damage", 2);
    monster.sides.swap(ME, THEM);
    for vit in 0..=300 {
        let expected = |damage: i64| (damage - vit / 20).max(1) + 2;
        character.set(THEM, "vit", vit);
        assert_swing(&mut character, Style::Normal, "equipment.damage", 0..=40, expected);
        monster.set(THEM, "vit", vit);
        let expected = |damage: i64| (damage - vit / 20).max(0);
        assert_damage_stage(&monster, |it, damage| it.strike_damage(damage), expected);
    }
}

#[test]
fn map_talent_and_crush_share_one_multiplier_before_the_specialty() {
    let mut bench = Bench::new(Monster);
    bench.talents(ME, &["hammer", "long_sword", "axe"]).set(ME, "specialty.damage", 4);
    for percent in -50..=100 {
        bench.set(ME, "map_bonus", percent).set(ME, "specialty.damage_percent", percent);
        for (multiplier, crush) in bench.work(|it| it.multipliers()).into_iter().zip([0, 65]) {
            let expected =
                |damage| ((damage + 3) * (106 + percent + crush) / 100 + 4) * (100 + percent) / 100;
            assert_damage_stage(&bench, |it, x| it.damage_after_hit(x, 3.0, multiplier), expected);
        }
    }
}

#[test]
fn armour_and_shield() {
    let mut bench = Bench::new(Hero);
    bench.set(THEM, "armour.legs.upgrade", 2);
    for (talents, hammer, tank) in [(&[][..], 100, 0), (&["hammer", "tank"], 92, 5)] {
        for absorption in 0..=100 {
            // Every shield percentage comes up, each beside a different piece.
            let shield = absorption * 37 % 101;
            bench.talents(ME, talents).talents(THEM, talents);
            bench.set(THEM, "armour.legs.absorption", absorption);
            bench.set(THEM, "shield.absorption", shield);
            let table = bench.damage(DAMAGES.map(|damage| damage as f64).collect(), 1);
            for flags in [0, BROKEN, BLOCKED, BROKEN | BLOCKED] {
                let (upgrade, piece) = if flags & BROKEN == 0 {
                    (2, (absorption + tank).min(80) * hammer)
                } else {
                    (0, 0)
                };
                let shield = if flags & BLOCKED == 0 { 0 } else { shield.min(80) };
                let blows: Vec<_> =
                    DAMAGES.map(|damage| (damage as i32) << COVER_BITS | flags | 1).collect();
                let expected = DAMAGES.map(|damage| (damage - upgrade).max(0)).map(|damage| {
                    (damage - damage * piece / 10_000 - damage * shield / 100).max(damage.min(1))
                });
                let amounts = in_lanes(&table, &blows, 1);
                assert_eq!(amounts, expected.collect::<Vec<_>>(), "{absorption}%");
            }
        }
    }
}

#[test]
fn a_monsters_physical_absorption_at_every_health() {
    let mut bench = Bench::new(Monster);
    let rows: Vec<_> = DAMAGES.map(|damage| damage as i32).collect();
    for absorption in 1..=100 {
        bench.set(THEM, "physical_absorption", absorption);
        let mut check = |talents, skill, [hammer, lost]: [i64; 2], full: i64, step: usize| {
            bench.talents(ME, talents).skill(skill);
            let table = bench.damage(DAMAGES.map(|it| it as f64).collect(), full as i32);
            for health in (1..=full).rev().step_by(step) {
                let (all, absorbed) =
                    (1_000_000 * full, absorption * hammer * (100 * full - lost * (full - health)));
                let expected: Vec<_> =
                    DAMAGES.map(|damage| (damage * (all - absorbed) / all).max(1)).collect();
                let amounts = in_lanes(&table, &rows, health as i32);
                assert_eq!(amounts, expected, "{absorption}% at {health} of {full}");
            }
        };
        check(&[], "hammer", [100, 0], 400, 200);
        check(&["hammer"], "axe", [92, 0], 400, 200);
        // 69 cancels the 23 of 0.92 and the 3 of 0.75, so that many products are whole.
        check(&["hammer"], "hammer", [92, 75], 69, 1);
        check(&["hammer"], "hammer", [92, 75], 400, if absorption == 30 { 1 } else { 25 });
        check(&["hammer"], "hammer", [92, 75], 10_000_019, 1_000_003);
    }
}

#[test]
fn magic_hit_ratio() {
    let mut bench = Bench::new(Monster);
    bench.talents(ME, &["fencing", "ice", "xelima"]);
    bench.set(ME, "magic_mastery", 60).set(ME, "rebirth", 5);
    let penalties = [5, 5, 8, 8, 10, 14, 28, 32, 36, 40];
    for (level, circle) in (1..=150).flat_map(|level| (1..=10).map(move |circle| (level, circle))) {
        bench.set(ME, "level", level).set(ME, "spell.circle", circle);
        let adjusted = (level + 5).min(140);
        let above = circle - adjusted / 10;
        let b = above * penalties[circle as usize - 1];
        let change = if above > 0 { adjusted % 10 * b / (10 * above) - b } else { -5 * above };
        for mag in (40 + level % 5..=300).step_by(5) {
            let ratio = (60 + (115 * (mag - 50).max(0) + 50) / 100 + change).max(1);
            let expected = ((ratio + 15) * 113 / 100) as f64;
            assert_eq!(bench.set(ME, "mag", mag).work(|it| it.magic_hit_ratio()), expected);
        }
    }
}

#[test]
fn magic_resistance() {
    let mut bench = Bench::new(Hero);
    bench.talents(THEM, &["xelima"]).set(THEM, "resistance_mastery", 33).set(THEM, "mag", 61);
    for flat in -60..=2000 {
        let excess = (flat - 200) as f64;
        let curved = if flat > 260 {
            (200.0 + 0.7 * excess + f64::from((excess as f32).log(1.27))) as i64
        } else {
            flat
        };
        let resistance =
            bench.set(THEM, "equipment.magic_resistance", flat).work(|it| it.magic_resistance());
        assert_eq!(resistance, ((curved + 33 + 11) * 9 / 10).max(1) as f64, "{flat}");
    }
}

#[test]
fn spell_damage_and_its_crush() {
    let mut bench = Bench::new(Monster);
    let spell =
        |bench: &mut Bench, base| bench.set(ME, "spell.damage", base).work(|it| it.spell_damage());
    for mag in 0..=300 {
        bench.set(ME, "mag", mag);
        let expected = |base| (base * (1000 + 3 * mag) + 500) / 1000;
        assert_stage(0..=150, |base| spell(&mut bench, base), expected);
    }
    bench.set(ME, "mag", 0).talents(ME, &["earth"]).word(ME, "spell.element", "earth");
    bench.word(THEM, "element", "lightning");
    for percent in -50..=100 {
        for path in ["specialty.damage_percent", "equipment.magic_damage_percent", "map_bonus"] {
            bench.set(ME, path, percent);
        }
        let expected =
            |base| base * (100 + percent) / 100 * (100 + percent) / 100 * (150 + percent) / 100;
        assert_stage(0..=300, |base| spell(&mut bench, base), expected);
    }
    let expected = |damage| (3 * damage + 1) / 2;
    assert_damage_stage(&bench, |it, damage| it.crushed_spell(damage), expected);
}

#[test]
fn magic_absorption() {
    let (mut monster, mut character) = (Bench::new(Monster), Bench::new(Hero));
    character.set(THEM, "vit", 45);
    for (talents, fire) in [(&[][..], 100), (&["fire"], 85)] {
        for absorption in 0..=100 {
            monster.talents(ME, talents).set(THEM, "magic_absorption", absorption);
            let expected = |damage| damage * (100 - absorption * fire / 100) / 100;
            assert_damage_stage(&monster, |it, damage| it.spell_after_defences(damage), expected);

            character.talents(ME, talents).set(THEM, "equipment.magic_absorption", absorption);
            let percent = (absorption.min(84) * fire + 50) / 100;
            let expected = |damage: i64| (damage - 2).max(1) - (damage - 2).max(1) * percent / 100;
            assert_damage_stage(&character, |it, damage| it.spell_after_defences(damage), expected);
        }
    }
}
