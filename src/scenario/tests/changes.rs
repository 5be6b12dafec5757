//! Paths and changes.

use serde_json::{Value, json};

use super::{ROSTER, Scenario, assert_refused, at, pairs, parse};
use crate::scenario::InputDiff;

fn changed(changes: &[&str]) -> Scenario {
    let mut scenario = parse(ROSTER);
    scenario.set_all(changes).unwrap();
    scenario
}

/// Gives a field of the chief, the ogre, its twin and the rat, after these changes.
fn of_monsters(changes: &[&str], field: &str) -> Vec<f64> {
    changed(changes).fighters().iter().skip(3).map(|entry| entry.values.number(field)).collect()
}

#[test]
fn each_form_of_path_and_value() {
    let cases: [(&str, &str, Value); 20] = [
        ("constants.crit.whole_steps=true", "/constants/crit/whole_steps", json!(true)),
        ("constants.armour.shield_ic_bonus+=0.2", "/constants/armour/shield_ic_bonus", json!(0.3)),
        ("constants.hit.melee_base -= 5%", "/constants/hit/melee_base", json!(55)),
        ("constants.hit.*_base*=110%", "/constants/hit/spell_base", json!(55)),
        ("monsters.\"Lv. 1 Rat?\".ac=3", "/monsters/Lv. 1 Rat?/ac", json!(3)),
        ("monsters.'Lv. *'.spell_share=.5", "/monsters/Lv. 1 Rat?/spell_share", json!(0.5)),
        (
            "monsters.ogre.drops.big gem=5%",
            "/monsters/twin/drops",
            json!({ "club": 0.011, "big gem": 0.05 }),
        ),
        ("heroes.knight.str*=1.15", "/heroes/knight/str", json!(58)),
        ("heroes.knight.str+=0.5", "/heroes/knight/str", json!(51)),
        ("heroes.mage.dex*=2", "/heroes/mage/dex", json!(20)),
        ("heroes.veteran.shields[1]+=1", "/heroes/veteran/shields", json!([30, 11])),
        ("heroes.veteran.shields[1]+=1", "/heroes/knight/shields", json!([30, 10])),
        ("heroes.*.shields[*]*=2", "/heroes/veteran/shields", json!([60, 20])),
        ("heroes.mage.slots[0]=drain", "/heroes/mage/slots", json!([{ "kind": "drain" }])),
        (
            "heroes.knight.slots[0].class=4",
            "/heroes/knight/slots/0",
            json!({ "kind": "weapon", "class": 4 }),
        ),
        ("heroes.mage.gems.*=2", "/heroes/mage/gems/steal", json!(2)),
        ("heroes.knight.gems={ steal = 1 }", "/heroes/knight/gems/jade", json!(0)),
        ("heroes.veteran.tags.level+=0.5", "/heroes/veteran/tags/level", json!(2.5)),
        ("fights=10M", "/fights", json!(10_000_000)),
        ("seed+=18446744073709551608", "/seed", json!(u64::MAX)),
    ];
    for (change, pointer, expected) in cases {
        assert_eq!(at(&changed(&[change]), pointer), expected, "{change}");
    }
}

#[test]
fn selectors_pick_by_tag() {
    assert_eq!(of_monsters(&["monsters[archetype=fast].ac=1"], "ac"), [0.0, 0.0, 0.0, 1.0]);
    assert_eq!(
        of_monsters(&["monsters.*i*[tier<3, archetype='tank'].ac=1"], "ac"),
        [0.0, 0.0, 1.0, 0.0]
    );
}

#[test]
fn a_change_reaches_heirs_and_the_defaults_that_follow_it() {
    let changes = ["monsters.ogre.health=100"];
    assert_eq!(of_monsters(&changes, "health"), [3000.0, 100.0, 100.0, 10.0]);
    assert_eq!(of_monsters(&changes, "speed"), [3000.0, 100.0, 100.0, 15.0]);
}

#[test]
fn a_glob_adjusts_each_value_once() {
    assert_eq!(of_monsters(&["monsters.*.health*=2"], "health"), [6000.0, 4800.0, 4800.0, 20.0]);
    assert_eq!(of_monsters(&["monsters.*.speed*=2"], "speed"), [6000.0, 4800.0, 4800.0, 30.0]);
}

#[test]
fn an_heir_still_follows_its_parent_after_a_glob() {
    let changes = ["monsters.*.power+=1", "monsters.ogre.power=7"];
    assert_eq!(of_monsters(&changes, "power"), [7.0, 7.0, 7.0, 2.0]);
}

#[test]
fn only_the_outcome_of_several_changes_must_be_valid() {
    let changes = [
        "constants.heal.max_divisor=20",
        "constants.heal.min_divisor=15",
        "constants.heal.min_divisor*=2",
    ];
    assert!(parse(ROSTER).set(changes[0]).is_err());
    assert_eq!(at(&changed(&changes), "/constants/heal/min_divisor"), 30);
}

#[test]
fn a_changed_tag_pairs_anew_within_the_filters() {
    let mut scenario = parse(&format!("{ROSTER}[[matchups]]\nwhere = 'foe.tier == hero.level'"));
    scenario.keep_sides(Some("knight"), None).unwrap();
    scenario.set("heroes.knight.tags.level=3").unwrap();
    assert_eq!(pairs(&scenario), ["knight v chief"]);
}

#[test]
fn a_flag_outlives_a_later_change_to_another_setting() {
    let mut scenario = parse(ROSTER);
    scenario.set_fights(5);
    scenario.set("max_rounds*=2").unwrap();
    assert_eq!((scenario.settings().fights, scenario.settings().max_rounds), (5, 2000));
}

#[test]
fn a_change_shares_all_that_it_does_not_reach() {
    let before = parse(ROSTER);
    let mut after = before.clone();
    after.set("heroes.knight.vit=1").unwrap();
    let shared =
        before.fighters().iter().zip(after.fighters().iter()).map(|(a, b)| std::ptr::eq(a, b));
    assert_eq!(shared.collect::<Vec<_>>(), [false, false, true, true, true, true, true]);
    assert!(std::ptr::eq(before.matchups(), after.matchups()));
    assert_eq!(at(&before, "/heroes/knight/vit"), 1200);
}

#[test]
fn an_entry_that_comes_or_goes_is_a_cause_for_the_matchups_that_stay() {
    let (plain, limited) = (parse(ROSTER), parse(&format!("{ROSTER}[[matchups]]\nmax_rounds = 1")));
    for (before, after) in [(&plain, &limited), (&limited, &plain)] {
        let diff = InputDiff::between(&before.model, &after.model);
        assert_eq!(diff.causes(&after.model, &after.matchups()[0], &[]), ["matchups[all]"]);
    }
}

#[test]
fn a_bad_change_points_into_its_text_and_changes_nothing() {
    let mut scenario = parse(&format!("{ROSTER}[[matchups]]\nwhere = 'foe.tier == 3'"));
    let before = scenario.to_json();
    for (change, words) in [
        ("§", "a key is missing"),
        ("heroes.knight.vit§", "expected `=`"),
        ("heroes.knight.vit§/=2", "expected `=`"),
        ("heroes.knight.vit=§", "a value is missing"),
        ("§monster.ogre.power=1", "did you mean `monsters`?"),
        ("§ogre.power=1", "did you mean `monsters.ogre.power`?"),
        ("§hit.melee_base=1", "did you mean `constants.hit.melee_base`?"),
        ("constants.§melee_base=1", "did you mean `hit.melee_base`?"),
        ("monsters.§orge.power=1", "did you mean `ogre`?"),
        ("monsters.§knight.power=1", "one of the heroes"),
        ("monsters.§z*.power=1", "no monster matches"),
        ("monsters.ogre.§powr=1", "did you mean `power`?"),
        ("§monsters.ogre=1", "needs a field"),
        ("heroes.knight.§each.level.to=3", "it decides which fighters there are"),
        ("monsters.twin.§extends=chief", "it decides what a fighter inherits"),
        ("monsters[§teir=1].power=1", "did you mean `tier`?"),
        ("monsters[§tier=9].power=1", "`3`, `2` or `1`"),
        ("monsters.§\"ogre.power=1", "never closed"),
        ("heroes.knight.shields[§2]=1", "no such item"),
        ("heroes.knight.shields[§-1]=1", "neither an index"),
        ("heroes.knight.vit.§max=1", "no such part"),
        ("heroes.knight.vit=§lots", "a whole number from 1"),
        ("heroes.knight.vit=§1.5", "a whole number from 1"),
        ("heroes.knight.vit*=§0", "cannot be 0"),
        ("heroes.knight.vit*=§1e308", "not finite"),
        ("heroes.knight.vit+=§nan", "cannot adjust"),
        ("heroes.knight.vit+=§10%", "`*=1.1`"),
        ("§heroes.knight.shields+=1", "`[*]`"),
        ("§heroes.knight.slots[0].class+=1", "no value to adjust"),
        ("heroes.knight.slots=[§weapon]", "a shell strips quotes"),
        ("heroes.knight.tags.level=§true", "text in quotes, or a number"),
        ("constants.heal.max_divisor=§11", "upside down"),
        ("fights=§0", "from 1 to 1,000,000,000,000"),
    ] {
        assert_refused(change, words, |change| scenario.set(change));
    }
    assert!(scenario.set_all(&["seed=2", "monsters.chief.tags.tier=4"]).is_err());
    assert_eq!(scenario.to_json(), before);
}
