//! Each case of which hand strikes. The weapons' sizes tell the hands apart: with two, the main hand's 40 makes 30 and
//! the off hand's 16 makes 8. The skill triples its blow.

use crate::by_hand::blows;

const MAIN_SKILL: u64 = 90;
const OFF_SKILL: u64 = 24;
const MAIN: u64 = 30;
const OFF: u64 = 8;

/// The blows of one turn. An empty name is an empty hand, or a skill that takes any weapon.
#[track_caller]
fn turn(main: &str, off: &str, skill_needs: Option<&str>, trained: bool) -> Vec<u64> {
    let mut hero = format!("dual_wielding_training = {trained}");
    for (hand, kind, damage) in [("main_hand", main, 40), ("off_hand", off, 16)] {
        if !kind.is_empty() {
            hero += &format!("; {hand} = {{ type = '{kind}', damage.piercing = {damage} }}");
        }
    }
    if let Some(kind) = skill_needs {
        let needs = if kind.is_empty() { String::new() } else { format!(", weapon = '{kind}'") };
        hero += &format!("; skills = [{{ kind = 'weapon', damage_percent = 300{needs} }}]");
    }
    blows(&hero, "", "max_rounds = 1; constants.dual_wield.fumble = 0")
}

#[test]
fn a_basic_attack_swings_both_and_a_lone_weapon_has_no_penalty() {
    assert_eq!(turn("sword", "dagger", None, false), [OFF, MAIN]);
    assert_eq!(turn("sword", "", None, false), [40]);
    assert_eq!(turn("", "dagger", None, false), [16]);
}

#[test]
fn a_dagger_skill_uses_a_lone_dagger_in_either_hand() {
    assert_eq!(turn("dagger", "", Some("dagger"), false), [120]);
    assert_eq!(turn("", "dagger", Some("dagger"), false), [48]);
}

#[test]
fn a_dagger_skill_with_two_daggers_uses_the_main_hand() {
    assert_eq!(turn("dagger", "dagger", Some("dagger"), false), [MAIN_SKILL]);
}

#[test]
fn a_dagger_skill_with_a_sword_and_a_dagger_uses_the_dagger() {
    assert_eq!(turn("sword", "dagger", Some("dagger"), false), [OFF_SKILL]);
    assert_eq!(turn("dagger", "sword", Some("dagger"), false), [MAIN_SKILL]);
}

#[test]
fn a_skill_for_any_weapon_uses_a_lone_one_in_either_hand() {
    assert_eq!(turn("sword", "", Some(""), false), [120]);
    assert_eq!(turn("", "sword", Some(""), false), [48]);
}

#[test]
fn a_skill_for_any_weapon_prefers_the_main_hand() {
    assert_eq!(turn("sword", "dagger", Some(""), false), [MAIN_SKILL]);
}

#[test]
fn training_with_two_daggers_follows_the_main_hand_with_the_off_hand() {
    assert_eq!(turn("dagger", "dagger", Some("dagger"), true), [OFF, MAIN_SKILL]);
}

#[test]
fn training_with_the_sword_in_the_main_hand_follows_the_dagger_with_it() {
    assert_eq!(turn("sword", "dagger", Some("dagger"), true), [OFF_SKILL, MAIN]);
}

#[test]
fn training_with_the_dagger_in_the_main_hand_follows_it_with_the_sword() {
    assert_eq!(turn("dagger", "sword", Some("dagger"), true), [OFF, MAIN_SKILL]);
}

#[test]
fn training_follows_a_skill_for_any_weapon_with_the_off_hand() {
    assert_eq!(turn("sword", "dagger", Some(""), true), [OFF, MAIN_SKILL]);
}

#[test]
fn training_adds_nothing_to_a_lone_weapon_or_a_basic_attack() {
    assert_eq!(turn("dagger", "", Some("dagger"), true), [120]);
    assert_eq!(turn("sword", "dagger", None, true), [OFF, MAIN]);
}
