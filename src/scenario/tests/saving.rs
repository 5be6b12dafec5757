//! `run.json` as a scenario.

use super::{DUEL, ROSTER, Scenario, parse, rows};

#[track_caller]
pub(super) fn assert_round_trips(scenario: &Scenario) {
    let saved = serde_json::to_string_pretty(&scenario.to_json()).unwrap();
    let again = parse(&saved);
    assert_eq!(serde_json::to_string_pretty(&again.to_json()).unwrap(), saved);
    assert_eq!((again.settings(), again.matchups()), (scenario.settings(), scenario.matchups()));
    assert_eq!(rows(&again), rows(scenario));
    assert_eq!(again.model.constants.values, scenario.model.constants.values);
    let values = |scenario: &Scenario| {
        Vec::from_iter(scenario.fighters().iter().map(|entry| entry.values.clone()))
    };
    assert_eq!(values(&again), values(scenario));
}

#[test]
fn changes_flags_and_filters_are_saved() {
    let mut scenario = parse(&format!(
        "{ROSTER}[[matchups]]\nname = 'up'\nwhere = 'foe.tier > hero.level'\n[[matchups]]"
    ));
    assert_round_trips(&scenario);
    scenario
        .set_all(&["constants.damage.class_base=1.2000000000000002", "monsters.*.xp=1e15"])
        .unwrap();
    scenario.set_seed(u64::MAX - 1);
    scenario.set_precision(1e-9);
    scenario.keep_sides(Some("*t*"), Some("Lv. 1 Rat?")).unwrap();
    assert_eq!(scenario.matchups().len(), 2);
    assert_round_trips(&scenario);
}

#[test]
fn awkward_names_survive() {
    for name in [
        "*",
        "o?re",
        "a.b",
        "=1+1",
        "\"'\\",
        "a + b",
        "Fée 🐉",
        "\u{1b}\n\0",
        " x ",
        "heroes.*",
        "tags",
        "1",
    ] {
        let key = serde_json::to_string(name).unwrap();
        let monster =
            format!("[monsters.{key}]\nextends = 'ogre'\ndrops.{key} = 1\ntags.{key} = {key}");
        let mut scenario = parse(&format!(
            "{DUEL}{monster}\n[[matchups]]\nname = {key}\nfoe = {key}\n[[matchups]]"
        ));
        scenario.keep_sides(None, Some(name)).unwrap();
        scenario.set(&format!("monsters.{key}.ac=5")).unwrap();
        let foes = scenario.matchups().iter().map(|matchup| scenario.side_name(&matchup.foe));
        assert_eq!(foes.collect::<Vec<_>>(), [name, name]);
        assert_eq!(
            [1, 2].map(|monster| scenario.fighters()[monster].values.number("ac")),
            [0.0, 5.0]
        );
        assert_round_trips(&scenario);
    }
}

#[test]
fn each_starter_survives() {
    for game in crate::games::built_in() {
        assert_round_trips(&parse(game.starter()));
    }
}

#[test]
fn a_run_of_another_version_loads_with_a_warning() {
    let mut saved = parse(DUEL).to_json();
    assert!(parse(&saved.to_string()).warnings().is_empty());
    saved["version"] = "0.0.1".into();
    assert!(parse(&saved.to_string()).warnings()[0].contains("`0.0.1`"));
}
