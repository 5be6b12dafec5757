use serde_json::{Value, json};

use super::Request;
use crate::commands::fixtures::{context, drill};
use crate::commands::ranges;
use crate::scenario::Scenario;

fn request(blow: u32, bounds: &str) -> Request {
    let vary = vec![format!("heroes.knight.blow={bounds}")];
    Request { scenario: drill(blow), is_altered: false, vary, max_fights: 100_000 }
}

fn tuned(request: Request) -> Value {
    let context = context();
    json!(request.prepare(&context).unwrap().execute(&context).unwrap())
}

#[test]
fn it_takes_the_nearest_value_that_meets_the_target() {
    // Blows of 20 to 23 take six rounds.
    let outcome = tuned(request(10, "1:100"));
    let value = json!({ "path": "heroes.knight.blow", "before": 10.0, "after": 20.0 });
    assert_eq!(outcome["variables"][0]["values"], json!([value]));
    assert_eq!([&outcome["before"][0]["value"], &outcome["after"][0]["value"]], [12.0, 6.0]);
    assert_eq!([&outcome["before"][0]["verdict"], &outcome["verdict"]], ["fail", "pass"]);
}

#[test]
fn a_target_out_of_reach_comes_with_the_bound_that_binds() {
    let outcome = tuned(request(10, "1:15"));
    assert_eq!([&outcome["variables"][0]["number"], &outcome["after"][0]["value"]], [15.0, 8.0]);
    let why = json!([outcome["verdict"], outcome["conflicts"], outcome["binding"]]);
    assert_eq!(why, json!(["fail", [[[0]]], [[0, "up"]]]));
}

#[test]
fn a_range_holds_just_the_values_that_meet_the_target() {
    let context = context();
    let plan = ranges::Request(request(22, "1:100")).prepare(&context).unwrap();
    let end = |value, at| json!({ "value": value, "stop": { "breaks": { "check": 0, "at": at } } });
    let outcome = json!(plan.execute(&context).unwrap());
    assert_eq!(outcome["ranges"][0]["ends"], json!([end(20.0, 19.0), end(23.0, 24.0)]));
}

#[test]
fn a_trial_validates_only_the_matchups_that_its_values_reach() {
    let text = "
        rules = 'grinweld'
        heroes.a.vit = 200
        monsters.b = { health = 9, power = 9 }
        monsters.c = { health = 9, power = 9 }
        targets = [{ win_rate = { min = 0.5 } }]
    ";
    let scenario = Scenario::parse(text).unwrap();
    let vary = ["b", "c"].map(|monster| format!("monsters.{monster}.power=1:20")).into();
    let request = Request { scenario, is_altered: false, vary, max_fights: 100_000 };
    let problem = request.prepare(&context()).unwrap().problem;
    let (trial, all) =
        (problem.trial_scenario(&problem.subproblems()[1]), problem.pinned.matchups());
    assert_eq!([trial.matchups(), trial.unfiltered_matchups()], [all, &all[1..]]);
}

#[test]
fn a_search_that_is_stopped_at_once_says_so_and_changes_nothing() {
    let context = context();
    let plan = request(10, "1:100").prepare(&context).unwrap();
    context.control.stop();
    let outcome = json!(plan.execute(&context).unwrap());
    let found = json!([outcome["stop"], outcome["verdict"], outcome["variables"][0]["number"]]);
    assert_eq!(found, json!(["request", "fail", 10.0]));
}
