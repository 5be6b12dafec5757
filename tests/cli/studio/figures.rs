//! The studio's figures are those of the commands.

use serde_json::{Value, json};

use super::{DUEL, POWER, Studio, edit, open};
use crate::harness::*;

fn metric<'a>(studio: &'a Studio, name: &str) -> &'a Value {
    studio.model["metrics"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
}

/// The page keeps six digits.
#[track_caller]
fn assert_shows_the_run(studio: &mut Studio, project: &Project) {
    let command = studio.settled()["command"].as_str().unwrap_or("fightlab run").replace('"', "");
    let rows = project.table(&format!("{} --no-files", &command["fightlab ".len()..]));
    for metric in studio.model["metrics"].as_array().unwrap() {
        let (name, values) =
            (metric["name"].as_str().unwrap(), metric["values"].as_array().unwrap());
        assert_eq!(values.len(), rows.len());
        for (shown, row) in values.iter().zip(&rows) {
            let is_same = match (shown.as_f64(), row[name].parse::<f64>().ok()) {
                (Some(shown), Some(run)) => (shown - run).abs() <= 1e-5 * run.abs() + 1e-6,
                (shown, run) => shown == run,
            };
            assert!(is_same, "{command}: {name} is {shown}, not {}", row[name]);
        }
    }
}

#[test]
fn every_kind_of_matchup_ends_at_the_figures_of_run() {
    let matchups = "
        gauntlets.cave.stages = ['imp', 'imp']
        metrics.worth = '= win_rate * bounty'
        variables.bounty = 3
        matchups = [
            {},
            { name = 'cave', foe = 'cave', fights = 600 },
            { name = 'duel', hero = 'knight', foe = 'cleric', seats = 'both' },
        ]";
    for settings in ["", "precision = 0.015\n"] {
        let scenario = format!("{settings}{matchups}\n{}", ROSTER.replace("2000", "9000"));
        let project = Project::with(&scenario);
        let mut studio = open(&project);
        assert_shows_the_run(&mut studio, &project);
        for (name, value) in [
            ("monsters.imp.power", 150.0),
            ("constants.hit.melee_base", 50.0),
            ("variables.bounty", 4.5),
            ("heroes.knight.str", 400.0),
        ] {
            studio.slide(name, value);
            assert_shows_the_run(&mut studio, &project);
        }
        edit(&project, &mut studio, "fightlab.toml", &format!("seed = 5\n{scenario}"));
        assert_shows_the_run(&mut studio, &project);
    }
}

#[test]
fn the_change_is_that_of_compare_and_only_where_a_value_reaches() {
    let project = Project::with(&format!("{DUEL}[monsters.rat]\nhealth = 50\npower = 9"));
    let mut studio = open(&project);
    studio.slide(POWER, 500.0);
    studio.settled();
    let compared =
        project.table("compare --set monsters.ogre.power=500 --metric win_rate").remove(0);
    let changes = &metric(&studio, "win_rate")["changes"];
    let shown = [&changes[0]["value"], &changes[0]["bounds"][0], &changes[0]["bounds"][1]];
    for (shown, column) in
        shown.into_iter().zip(["difference", "difference_low", "difference_high"])
    {
        assert!((shown.as_f64().unwrap() - number(&compared, column)).abs() < 1e-5, "{changes}");
    }
    assert!(number(&compared, "difference") < 0.0 && changes[1].is_null());
}

/// No machine plays the ogre's fights within the test, so each picture proves that the work before it was cancelled.
#[test]
fn a_rough_picture_comes_first_and_what_a_value_does_not_reach_is_kept() {
    let matchups = "matchups = [{ foe = 'ogre', fights = 1e12 }, { foe = 'rat' }]";
    let project =
        Project::with(&format!("{matchups}\n{DUEL}[monsters.rat]\nhealth = 50\npower = 9"));
    let mut studio = Studio::start(&mut project.command("studio --port 0 --no-open --threads 1"));
    studio.until(|status| status["picture"]["rough_fights"].as_u64() > Some(20_000));
    for power in [450.0, 480.0] {
        let revision = studio.slide(POWER, power);
        studio.until(|status| status["picture"]["revision"] == revision);
        let fights = &metric(&studio, "fights")["values"];
        assert!(fights[0].as_f64() < Some(1e8) && fights[1] == 20_000.0, "{fights}");
    }
}

#[test]
fn downloads_details_and_fights_are_those_of_the_changed_scenario() {
    let project = Project::with(ROSTER);
    let studio = open(&project);
    studio.slide(POWER, 333.0);
    project.ok("run --set monsters.ogre.power=333 --xlsx --out out");
    for (kind, file) in [("csv", "out/summary.csv"), ("xlsx", "out/results.xlsx")] {
        let written = std::fs::read(project.path(file)).unwrap();
        assert!(studio.post("ask", json!({ "for": kind })) == written, "{file}");
    }
    let detail = studio.json("ask", json!({ "for": "detail", "matchup": 2 })).to_string();
    assert!(detail.contains("cleric") && detail.contains(r#"["power","333"]"#), "{detail}");

    for (fight, flag) in [(json!({ "number": 7 }), "--fight 7"), (json!("loss"), "--find loss")] {
        let fight = studio.json("ask", json!({ "for": "fight", "matchup": 2, "fight": fight }));
        let steps = fight["steps"].as_array().unwrap();
        let log = String::from_iter(steps.iter().map(|step| step["text"].as_str().unwrap()));
        let replay =
            project.ok(&format!("replay --set {POWER}=333 --hero cleric --foe ogre {flag}"));
        assert!(log.split_whitespace().eq(replay.stdout.split_whitespace()), "{log}");
        assert_eq!(steps[0]["health"], fight["line_ups"][0]["full"]);
        assert!(steps[steps.len() - 1]["health"].as_array().unwrap().contains(&json!(0)));
    }
}
