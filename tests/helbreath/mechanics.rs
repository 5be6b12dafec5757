//! No mechanic can be missing from the kernel. For each there is a duel in which the product agrees with the twin, and
//! disagrees with the same twin once that mechanic alone is switched off.

use crate::judge::{play, sample};
use crate::twin::duel::Duel;

const FIGHTS: u64 = 8_000;

/// Changes that set the stage, and further changes that take the mechanic out.
type Case = (&'static str, &'static str);

const WARRIOR: &str = "level = 9, health = 150, str = 100, dex = 60, weapon_mastery = 60,
    weapon = { skill = 'staff', damage = 30 }";
const MAGE: &str = "level = 55, health = 150, mag = 80, magic_mastery = 60, criticals = 0,
    spell = { circle = 5, mana = 10, damage = 30 }";
const MONSTER: &str =
    "health = 140, defence = 70, hit_ratio = 130, damage = '3d20', magic_resistance = 70";
const RIVAL: &str =
    "level = 9, health = 140, dex = 35, weapon_mastery = 100, resistance_mastery = 70,
    weapon = { skill = 'staff', damage = 30 }";

fn assert_each_matters(hero: &str, foe: &str, cases: &[Case]) {
    let base = Duel::new(hero, foe).with("max_rounds = 8");
    let faults = cases.iter().filter_map(|(stage, taken_out)| {
        let duel = base.with(stage);
        let result = play(&duel, FIGHTS);
        let found = sample(&duel, FIGHTS, 1).disagreements(&result);
        if !found.is_empty() {
            return Some(format!("{stage}: {found:#?}"));
        }
        let unnoticed = sample(&duel.with(taken_out), FIGHTS, 1).disagreements(&result).is_empty();
        unnoticed.then(|| format!("{stage}: `{taken_out}` goes unnoticed"))
    });
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[rustfmt::skip]
fn hitting() {
    assert_each_matters(WARRIOR, MONSTER, &[
        ("", "constants.hit.skill_base = 0"),
        ("", "constants.hit.skill_span = 0"),
        ("", "constants.hit.per_dex = 0"),
        ("hero.dex = 20", "constants.hit.dex_above = 0"),
        ("", "constants.hit.defence_per_dex = 0"),
        ("foe.defence = 9000", "constants.hit.min = 0"),
        ("foe.defence = 1", "constants.hit.max = 100"),
        ("hero.equipment.hit_ratio = 20", "hero.equipment.hit_ratio = 0"),
        ("hero.hero_set.hit_ratio = 20", "hero.hero_set.hit_ratio = 0"),
        ("hero.specialty.hit_ratio = 20", "hero.specialty.hit_ratio = 0"),
        ("hero.specialty.hit_percent = 20", "hero.specialty.hit_percent = 0"),
        ("hero.equipment.defence = 30", "hero.equipment.defence = 0"),
        ("hero.armour.helm.defence = 30", "hero.armour.helm.defence = 0"),
        ("hero.shield.defence = 30", "hero.shield.defence = 0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn criticals_dashes_and_berserk() {
    assert_each_matters(WARRIOR, MONSTER, &[
        ("hero.level = 20", "hero.criticals = 0"),
        ("hero.criticals = 1", "hero.criticals = 99"),
        ("hero.criticals = 2", "constants.skills.staff.critical_hit = 0"),
        ("hero.criticals = 2", "constants.skills.staff.critical_damage = 1"),
        ("hero.level = 80", "constants.critical.level_divisor = 1000000"),
        ("hero.criticals = 2", "constants.critical.mastery_divisor = 1000000"),
        ("hero = { criticals = 2, manufacturing.critical_hit_ratio = -90 }", "hero.manufacturing.critical_hit_ratio = 0"),
        ("hero.dash_chance = 0.5", "constants.skills.staff.dash_hit = 0"),
        ("hero = { dash_chance = 0.5, weapon.skill = 'axe' }", "constants.skills.axe.dash_damage = 1"),
        ("hero.dash_chance = 1, constants.dash.sp = 100", "constants.dash.sp = 0"),
        ("hero = { dash_chance = 1, weapon.skill = 'bow' }", "hero.weapon.skill = 'staff'"),
        ("hero.berserk = 'minor'", "hero.berserk = 'none'"),
        ("hero = { berserk = 'full', criticals = 1 }", "hero.berserk = 'none'"),
    ]);
}

#[test]
#[rustfmt::skip]
fn damage_to_a_monster() {
    assert_each_matters(WARRIOR, MONSTER, &[
        ("", "constants.damage.per_str = 0"),
        ("hero.weapon.skill = 'hand'", "constants.damage.hand_str_divisor = 1000"),
        ("hero.weapon.upgrade = 1", "hero.weapon.upgrade = 0"),
        ("hero = { berserk = 'full', hero_set.damage = 2 }", "hero = { hero_set.damage = 0, equipment.damage = 2 }"),
        ("hero.equipment.damage = 1", "hero.equipment.damage = 0"),
        ("hero.weapon_effect.damage = 1", "hero.weapon_effect.damage = 0"),
        ("hero.reputation.damage = 1", "hero.reputation.damage = 0"),
        ("", "constants.skills.staff.consecutive = [0, 0, 0, 0]"),
        ("hero.equipment.consecutive_damage = 1", "hero.equipment.consecutive_damage = 0"),
        ("hero.map_bonus = 10", "hero.map_bonus = 0"),
        ("hero.luck = 30", "hero.luck = 0"),
        ("hero = { luck = 150, map_bonus = 50 }", "constants.crush.fraction = 0.75"),
        ("hero.specialty.damage = 1", "hero.specialty.damage = 0"),
        ("hero.specialty.damage_percent = 10", "hero.specialty.damage_percent = 0"),
        ("foe.physical_absorption = 30", "foe.physical_absorption = 0"),
        ("foe.physical_absorption = 100", "hero.weapon.damage = 0, foe.physical_absorption = 0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn damage_to_a_character() {
    let cases = [
        ("hero.vit = 40", "constants.damage.vit_divisor = 1000"),
        ("hero.armour.chest.absorption = 50", "hero.armour.chest.absorption = 0"),
        ("hero.armour.legs.absorption = 50", "hero.armour.legs.absorption = 0"),
        ("hero.armour.hauberk.absorption = 70", "hero.armour.hauberk.absorption = 0"),
        ("hero.armour.helm.absorption = 80", "hero.armour.helm.absorption = 0"),
        // The helm has the highest roll and no other.
        ("hero.armour.helm.absorption = 50, constants.armour = { chest_to = 0, legs_to = 1, hauberk_to = 2, helm_to = 3 }",
         "constants.armour.helm_to = 2"),
        ("hero.armour.chest.absorption = 95", "constants.armour.cap = 100"),
        ("hero.armour.chest.upgrade = 5", "constants.armour.per_upgrade = 0"),
        ("hero.shield.absorption = 80", "constants.shield.block_base = 0"),
        ("hero = { shield.absorption = 50, shield_mastery = 60 }", "constants.shield.block_per_mastery = 0"),
        ("hero = { shield.upgrade = 5, shield_mastery = 60 }, constants.shield.per_upgrade = 1", "constants.shield.per_upgrade = 0"),
        ("hero.armour.chest = { absorption = 70, endurance = 1 }", "constants.wear.per_hit = 0"),
        ("hero = { shield = { absorption = 50, endurance = 2 }, shield_mastery = 100 }", "constants.wear.blocked_shield = 0"),
        ("hero = { shield = { absorption = 50, endurance = 9 }, shield_mastery = 100 }, constants.wear.per_hit = 9",
         "constants.wear.blocked_shield = 1"),
        ("hero = { armour.chest = { absorption = 70, endurance = 8 }, shield = {}, shield_mastery = 100 }, constants.wear.per_hit = 9",
         "constants.wear.blocked_armour = 1"),
    ];
    for foe in [MONSTER, RIVAL] {
        assert_each_matters(WARRIOR, foe, &cases);
    }
}

#[test]
#[rustfmt::skip]
fn spells_at_a_monster() {
    assert_each_matters(MAGE, MONSTER, &[
        ("", "hero.magic_mastery = 0"),
        ("", "constants.magic.hit_per_mag = 0"),
        ("hero.spell.circle = 1", "constants.magic.lower_circle_bonus = 0"),
        ("hero.spell.circle = 7", "constants.magic.circle_penalties = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0]"),
        ("hero.spell.circle = 7", "hero.level = 50"),
        ("hero.rebirth = 30", "hero.rebirth = 0"),
        ("hero.rebirth = 200, foe.magic_resistance = 120", "constants.magic.level_cap = 999"),
        ("hero.equipment.magic_hit_ratio = 20", "hero.equipment.magic_hit_ratio = 0"),
        ("hero = { equipment.magic_hit_ratio = -500, hero_set.magic_hit_ratio = 80 }", "hero.hero_set.magic_hit_ratio = 0"),
        ("", "foe.magic_resistance = 1"),
        ("", "constants.magic.damage_per_mag = 0"),
        ("hero.hero_set.magic_damage = 1", "hero.hero_set.magic_damage = 0"),
        ("hero.weapon_effect.magic_damage = 1", "hero.weapon_effect.magic_damage = 0"),
        ("hero.reputation.magic_damage = 1", "hero.reputation.magic_damage = 0"),
        ("hero.equipment.magic_damage = 1", "hero.equipment.magic_damage = 0"),
        ("hero.equipment.magic_damage_percent = 10", "hero.equipment.magic_damage_percent = 0"),
        ("hero.specialty.damage = 1", "hero.specialty.damage = 0"),
        ("hero.specialty.damage_percent = 10", "hero.specialty.damage_percent = 0"),
        ("hero.map_bonus = 10", "hero.map_bonus = 0"),
        ("hero.luck = 30", "constants.crush.magic = 1"),
        ("foe.magic_absorption = 45", "foe.magic_absorption = 0"),
        ("hero.spell.element = 'earth', foe.element = 'lightning'", "constants.element.weak = 0"),
        ("hero.spell.element = 'lightning', foe.element = 'ice'", "constants.element.weak = 0"),
        ("hero.spell.element = 'ice', foe.element = 'fire'", "constants.element.weak = 0"),
        ("hero.spell.element = 'fire', foe.element = 'earth'", "constants.element.weak = 0"),
        ("hero.spell.element = 'ice', foe.element = 'ice'", "constants.element.same = 0"),
        ("hero.spell.mana = 100", "hero.spell.mana = 0"),
        ("hero = { spell.mana = 100, criticals = 2 }", "hero.criticals = 0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn spells_at_a_character() {
    assert_each_matters(MAGE, RIVAL, &[
        ("", "foe.resistance_mastery = 0"),
        ("foe.mag = 80", "constants.resistance.mag_above = 999"),
        ("foe.equipment.magic_resistance = 30", "foe.equipment.magic_resistance = 0"),
        ("foe.equipment.magic_resistance = 900, hero.equipment.magic_hit_ratio = 900", "constants.resistance.curve_above = 9999"),
        ("foe.equipment.magic_resistance = 300, hero.equipment.magic_hit_ratio = 500", "constants.resistance.log_base = 1000"),
        ("foe.vit = 40", "constants.resistance.vit_divisor = 1000"),
        ("foe.equipment.magic_absorption = 30", "foe.equipment.magic_absorption = 0"),
        ("foe.equipment.magic_absorption = 95", "constants.resistance.absorption_cap = 100"),
        ("foe.talents = ['xelima']", "constants.talents.xelima.resistance_penalty = 0"),
        ("hero.talents = ['fire'], foe.equipment.magic_absorption = 50", "hero.talents = []"),
    ]);
}

#[test]
#[rustfmt::skip]
fn talents_with_a_weapon() {
    assert_each_matters(WARRIOR, MONSTER, &[
        ("hero = { talents = ['short_sword'], weapon.skill = 'short_sword' }", "constants.talents.short_sword.weapon_damage = 0"),
        ("hero = { talents = ['long_sword'], weapon.skill = 'long_sword' }", "constants.talents.long_sword.weapon_damage = 0"),
        ("hero = { talents = ['fencing'], weapon.skill = 'fencing' }", "constants.talents.fencing.weapon_damage = 0"),
        ("hero = { talents = ['axe'], weapon.skill = 'axe' }", "constants.talents.axe.weapon_damage = 0"),
        ("hero = { talents = ['hammer'], weapon.skill = 'hammer' }", "constants.talents.hammer.weapon_damage = 0"),
        ("hero = { talents = ['archery'], weapon.skill = 'bow' }", "constants.talents.archery.weapon_damage = 0"),
        ("hero = { talents = ['archery'], weapon.skill = 'bow' }", "constants.talents.archery.str_divisor = 1000"),
        ("hero.talents = ['archery']", "constants.talents.archery.hit_percent = 0"),
        ("hero.talents = ['short_sword']", "constants.talents.short_sword.crush_chance = 0"),
        ("hero.talents = ['short_sword']", "constants.talents.short_sword.defence_penalty = 0"),
        ("hero.talents = ['short_sword']", "constants.talents.short_sword.consecutive = [0, 1, 2, 3]"),
        ("hero.talents = ['long_sword']", "constants.talents.long_sword.hit_percent = 0"),
        ("hero.talents = ['long_sword']", "constants.talents.long_sword.crush_chance = 0"),
        ("hero.talents = ['long_sword']", "constants.talents.long_sword.crush_fraction = 0"),
        ("hero.talents = ['fencing']", "constants.talents.fencing.hit_percent = 0"),
        ("hero.talents = ['fencing']", "constants.talents.fencing.defence_penalty = 0"),
        ("hero = { talents = ['fencing'], shield.absorption = 50, shield_mastery = 80 }", "constants.talents.fencing.shield_mastery = 1"),
        ("hero.talents = ['axe']", "constants.talents.axe.crush_chance = 0"),
        ("hero.talents = ['axe']", "constants.talents.axe.crush_fraction = 0"),
        ("hero.talents = ['hammer']", "constants.talents.hammer.damage_percent = 0"),
        ("hero.talents = ['hammer'], foe.physical_absorption = 50", "constants.talents.hammer.penetration = 1"),
        ("hero = { talents = ['hammer'], weapon.skill = 'hammer' }, foe.physical_absorption = 50",
         "constants.talents.hammer.wounded_penetration = 0"),
        ("hero.talents = ['earth']", "constants.talents.earth.crush_chance = 0"),
        ("hero.talents = ['xelima']", "constants.talents.xelima.hit_ratio = 0"),
    ]);
    assert_each_matters(WARRIOR, RIVAL, &[
        ("hero.talents = ['hammer'], foe.armour.chest.absorption = 60", "constants.talents.hammer.penetration = 1"),
        ("foe = { talents = ['tank'], armour.chest.absorption = 60 }", "constants.talents.tank.absorption = 0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn talents_with_a_spell() {
    assert_each_matters(MAGE, MONSTER, &[
        ("hero.talents = ['fencing']", "constants.talents.fencing.magic_hit_percent = 0"),
        ("hero.talents = ['ice']", "constants.talents.ice.magic_hit_percent = 0"),
        ("hero.talents = ['xelima']", "constants.talents.xelima.magic_hit_ratio = 0"),
        ("hero.talents = ['fire'], foe.magic_absorption = 45", "constants.talents.fire.magic_penetration = 1"),
        ("hero = { talents = ['earth'], spell.element = 'earth' }", "constants.talents.earth.earth_damage = 0"),
    ]);
}

#[test]
#[rustfmt::skip]
fn time_and_regeneration() {
    assert_each_matters(WARRIOR, MONSTER, &[
        ("hero.attack_ms = 700", "hero.attack_ms = 1000"),
        ("foe.attack_ms = 700", "foe.attack_ms = 1000"),
        ("foe.damage_bonus = 3", "foe.damage_bonus = 0"),
    ]);
    // Slow enough for the ticks to come at their own intervals.
    let slow = |fighter: &str| format!("{fighter}, attack_ms = 5000");
    let healer = slow(&format!("{WARRIOR}, vit = 39"));
    assert_each_matters(&healer, &slow(MONSTER), &[
        ("", "constants.hp.interval_ms = 999999"),
        ("", "constants.hp.exponent = 1"),
        ("hero.recovery.red_slate = 10", "hero.recovery.red_slate = 0"),
        ("hero.recovery.hp_max_penalty = 50", "hero.recovery.hp_max_penalty = 0"),
        ("hero.recovery.stored = 20", "hero.recovery.stored = 0"),
        ("hero.recovery.stored = 20", "hero.recovery = { stored = 0, red_slate = 20 }"),
        ("hero.equipment.hp_recovery = 50", "hero.equipment.hp_recovery = 0"),
        ("hero.talents = ['tank'], constants.talents.tank.hp_recovery = 50", "constants.talents.tank.hp_recovery = 0"),
        ("hero = { talents = ['xelima'], vit = 100 }, constants.talents.xelima.recovery_penalty = 50", "constants.talents.xelima.recovery_penalty = 0"),
        ("hero.dash_chance = 1, constants.dash.sp = 80", "constants.sp.interval_ms = 999999"),
        ("hero.dash_chance = 1, constants.dash.sp = 80", "constants.sp.low_level_bonus = 0"),
        ("hero = { dash_chance = 1, equipment.sp_recovery = 300 }, constants.dash.sp = 80", "hero.equipment.sp_recovery = 0"),
    ]);
    assert_each_matters(&slow(MAGE), &slow(MONSTER), &[
        ("hero.spell.mana = 105", "constants.mp.interval_ms = 999999"),
        ("hero.spell.mana = 105", "constants.mp.exponent = 1"),
        ("hero = { spell.mana = 105, equipment.mp_recovery = 30 }", "hero.equipment.mp_recovery = 0"),
    ]);
    assert_each_matters(WARRIOR, &format!("{RIVAL}, vit = 39"), &[
        ("constants.hp.interval_ms = 2000", "foe.equipment.hp_recovery = -100"),
    ]);
}
