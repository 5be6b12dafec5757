//! `fightlab studio`, through its server. `browser` uses its page.

#[path = "../../support/studio.rs"]
mod client;
mod figures;
mod guards;
mod saving;

pub use client::Studio;
use serde_json::{Value, json};

use crate::harness::*;

pub const POWER: &str = "monsters.ogre.power";

/// The knight wins nine fights in ten.
pub const DUEL: &str = "\
rules = 'grinweld'
fights = 20_000
heroes.knight = { vit = 1200, str = 160, dex = 110, wc = 21, ac = 22 }

[monsters.ogre]
health = 800
power = 420 # hits hard
dex = 100
ac = 20
wc = 22
";

pub fn open(project: &Project) -> Studio {
    let mut studio = Studio::start(&mut project.command("studio --port 0 --no-open"));
    studio.settled();
    studio
}

#[track_caller]
fn assert_refused(studio: &Studio, action: Value, words: &str) {
    let answer = studio.json("act", action);
    assert!(answer["error"].as_str().is_some_and(|error| error.contains(words)), "{answer}");
}

/// Lists the unsaved changes as `PATH=VALUE`.
fn changes(studio: &mut Studio) -> Vec<String> {
    let all = studio.until(|_| true)["draft"]["changes"].as_array().unwrap().iter();
    all.map(|it| format!("{}={}", it["path"].as_str().unwrap(), it["value"].as_f64().unwrap()))
        .collect()
}

fn sliders(studio: &Studio, words: &str) -> Vec<Value> {
    studio.act(json!({ "do": "search", "words": words }))["sliders"].as_array().unwrap().clone()
}

/// Saves a file as an editor would, and waits until the studio has read it.
fn edit(project: &Project, studio: &mut Studio, file: &str, text: &str) {
    let state = |status: &Value| [status["revision"].clone(), status["load_error"].clone()];
    let before = state(studio.until(|_| true));
    project.write(file, text);
    studio.until(|status| state(status) != before);
}

#[test]
fn search_finds_constants_variables_stats_and_items() {
    let project = Project::with(&format!(
        "variables.growth = 1.5\nitems.Club = {{ str = 7 }}\n{}",
        DUEL.replace("health = 800", "health = '= 400 * growth'")
    ));
    let studio = open(&project);
    for (words, name, value) in [
        ("grow", "variables.growth", 1.5),
        ("club STR", "items.Club.str", 7.0),
        ("power ogre", POWER, 420.0),
        ("melee_base", "constants.hit.melee_base", 55.0),
        ("ogre.health", "monsters.ogre.health", 600.0),
    ] {
        let found = sliders(&studio, words).remove(0);
        assert_eq!((&found["name"], &found["value"]), (&json!(name), &json!(value)));
        assert!(found["min"].as_f64() < Some(value) && Some(value) < found["max"].as_f64());
    }
    assert!(sliders(&studio, "unicorn").is_empty());
    studio.slide("variables.growth", 2.0);
    studio.slide("constants.hit.melee_base", 50.0);
    let listed = Vec::from_iter(sliders(&studio, "").iter().take(3).map(|it| it["name"].clone()));
    assert_eq!(listed, ["constants.hit.melee_base", "variables.growth", "items.Club.str"]);
    assert_eq!(sliders(&studio, "ogre.health")[0]["value"], 800.0);
}

#[test]
fn a_drag_is_undone_whole_and_a_bad_value_changes_nothing() {
    let project = Project::with(DUEL);
    let mut studio = open(&project);
    for (value, drag) in [(430, 1), (440, 1), (450, 2), (460, 2)] {
        studio.act(json!({ "do": "move", "name": POWER, "value": value, "drag": drag }));
    }
    assert_refused(&studio, json!({ "do": "move", "name": POWER, "value": -1 }), "power");
    for (action, left) in [
        ("undo", &["monsters.ogre.power=440"][..]),
        ("undo", &[]),
        ("redo", &["monsters.ogre.power=440"]),
        ("reset", &[]),
        ("undo", &["monsters.ogre.power=440"]),
    ] {
        studio.act(json!({ "do": action }));
        assert_eq!(changes(&mut studio), left, "{action}");
    }
    studio.slide(POWER, 420.0);
    assert!(changes(&mut studio).is_empty());
    assert_eq!(project.names_in(""), ["fightlab.toml"]);
}

#[test]
fn the_sliders_of_tune_move_their_values_and_show_the_range_that_ranges_finds() {
    let project = Project::with(&format!(
        "{DUEL}[[targets]]\nttk_mean = {{ min = 1, max = 500 }}\nwin_rate = {{ min = 0.02 }}\n[tune]\n\
         'monsters.ogre.health' = {{ scale = [0.5, 2], with = ['power'] }}\n\
         'heroes.knight.?c' = {{ scale = [0.9, 2], shared = true }}"
    ));
    let mut studio = open(&project);
    studio.until(|status| status["draft"]["safe_ranges"] == 2);
    for (slider, range) in sliders(&studio, "").iter().zip(project.table("ranges")) {
        assert_eq!(slider["safe"], json!([number(&range, "low"), number(&range, "high")]));
    }
    studio.slide("monsters.ogre.health", 1200.0);
    studio.slide("heroes.knight.?c", 2.0);
    let mut made = changes(&mut studio);
    made.sort();
    let wanted = ["heroes.knight.ac=44", "heroes.knight.wc=42", "monsters.ogre.health=1200"];
    assert_eq!(made, [&wanted[..], &["monsters.ogre.power=630"]].concat());
    assert_eq!(sliders(&studio, "")[1]["value"], 2.0);
}

#[test]
fn an_empty_folder_is_offered_the_starters_of_init() {
    let (project, twin) = (Project::empty(), Project::empty());
    let mut studio = Studio::start(&mut project.command("studio --port 0 --no-open --fights 100"));
    assert_eq!(
        studio.until(|_| true)["starters"],
        json!(["grinweld", "helbreath", "stoneshard", "custom"])
    );
    assert_refused(&studio, json!({ "do": "start", "starter": "chess" }), "not on offer");
    studio.act(json!({ "do": "start", "starter": "custom" }));
    assert!(studio.settled()["starters"].is_null());
    assert_refused(&studio, json!({ "do": "start", "starter": "grinweld" }), "not on offer");
    twin.ok("init --rules custom");
    assert_eq!(project.snapshot(""), twin.snapshot(""));
    project.refuses("studio missing.toml --no-open", "missing.toml");
}
