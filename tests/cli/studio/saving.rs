//! Tuning, saving, and edits that are made meanwhile.

use serde_json::json;

use super::{DUEL, POWER, Studio, assert_refused, changes, edit, open};
use crate::harness::*;

const TUNABLE: &str = "[[targets]]\nwin_rate = { min = 0.2, max = 0.4 }\n[tune]\n'monsters.ogre.power' = { min = 100, max = 2000 }\n";

fn save(studio: &Studio) {
    let revision = studio.act(json!({ "do": "review" }))["revision"].take();
    studio.act(json!({ "do": "save", "revision": revision }));
}

fn tune(studio: &mut Studio) -> String {
    studio.act(json!({ "do": "tune" }));
    studio.until(|status| status["tuning_fights"].is_null())["notice"]["text"].to_string()
}

#[test]
fn tuning_and_saving_write_what_tune_writes() {
    let in_roster =
        "rosters.monsters = 'foes.csv'\n".to_owned() + DUEL.split("[monsters").next().unwrap();
    let heir = format!("{DUEL}[monsters.heir]\nextends = 'ogre'\n");
    for scenario in [DUEL, &in_roster, &heir] {
        let tunable = TUNABLE.replace("monsters.ogre", "monsters.*");
        let [project, twin] = [(); 2].map(|()| Project::with(&format!("{scenario}{tunable}")));
        for project in [&project, &twin] {
            project.write("foes.csv", "name,health,power,dex,ac,wc\nogre,800,420,100,20,22\n");
        }
        let (mut studio, before) = (open(&project), project.snapshot(""));
        assert!(tune(&mut studio).contains("All targets are met"));
        assert_eq!(project.snapshot(""), before);
        let review = studio.act(json!({ "do": "review" }));
        let file = if scenario == in_roster { "foes.csv" } else { "fightlab.toml" };
        assert_eq!(
            (&review["values"][0]["saved"], &review["values"][0]["file"]),
            (&json!(420.0), &json!(file))
        );
        save(&studio);
        twin.ok("tune --write");
        assert_eq!(project.snapshot(""), twin.snapshot(""));
        // A roster's value stays unsaved until its copy has taken the roster's place.
        if scenario == in_roster {
            assert_eq!(changes(&mut studio).len(), 1);
            edit(
                &project,
                &mut studio,
                "foes.csv",
                &project.read("results/fightlab/tuned-foes.csv"),
            );
        }
        assert!(changes(&mut studio).is_empty());
    }
}

#[test]
fn tuning_says_what_it_lacks_and_can_be_stopped() {
    let project = Project::with(DUEL);
    let mut studio = open(&project);
    assert!(tune(&mut studio).contains("the scenario has no targets"));

    let endless =
        format!("{}{}", DUEL.replace("20_000", "1e12"), TUNABLE.replace("0.4", "0.200001"));
    edit(&project, &mut studio, "fightlab.toml", &endless);
    studio.act(json!({ "do": "tune" }));
    assert!(studio.until(|_| true)["tuning_fights"].is_u64());
    studio.act(json!({ "do": "stop_tuning" }));
    let notice = &studio.until(|status| status["tuning_fights"].is_null())["notice"];
    assert!(notice["text"].as_str().unwrap().contains("stopped"), "{notice}");
    assert_eq!(project.read("fightlab.toml"), endless);
}

#[test]
fn changes_outlast_edits_and_a_broken_save() {
    let project = Project::with(DUEL);
    let mut studio = open(&project);
    studio.slide(POWER, 450.0);
    studio.settled();
    let last_good = studio.model.clone();

    edit(&project, &mut studio, "fightlab.toml", &DUEL.replace("dex = 100", "dex = "));
    assert!(studio.status["load_error"].as_str().unwrap().contains("fightlab.toml:8"));
    assert_eq!(studio.model, last_good);
    assert_refused(&studio, json!({ "do": "review" }), "has an error");

    edit(&project, &mut studio, "fightlab.toml", &DUEL.replace("ogre", "troll"));
    assert!(studio.status["notice"]["text"].as_str().unwrap().contains(POWER));
    let edited = DUEL.replace("dex = 100", "dex = 90 # slower");
    edit(&project, &mut studio, "fightlab.toml", &edited);
    studio.act(json!({ "do": "undo" }));
    edit(&project, &mut studio, "fightlab.toml", &format!("# mine\n{edited}"));
    assert_eq!(changes(&mut studio), ["monsters.ogre.power=450"]);
    save(&studio);
    assert_eq!(project.read("fightlab.toml"), format!("# mine\n{}", edited.replace("420", "450")));
}

#[test]
fn a_number_replaces_a_formula_unless_that_was_edited_meanwhile() {
    let project = Project::with(&DUEL.replace("420", "'= 400 + 20'"));
    let mut studio = open(&project);
    studio.slide(POWER, 450.0);
    edit(&project, &mut studio, "fightlab.toml", &DUEL.replace("420", "'= 400 + 30%'"));
    assert_refused(&studio, json!({ "do": "review" }), "was edited in its file");
    studio.act(json!({ "do": "set", "path": POWER, "value": 450 }));
    save(&studio);
    assert_eq!(project.read("fightlab.toml"), DUEL.replace("420", "450"));
}

#[test]
fn a_number_replaces_a_formula_in_a_rosters_copy() {
    let scenario = DUEL.split("[monsters").next().unwrap();
    let project = Project::with(&format!("{scenario}rosters.monsters = 'foes.csv'"));
    let header = "name,health,power,dex,spell_share\n";
    project.write("foes.csv", &format!("{header}ogre,= 2 * 400,'= 400 + 20,= 5 + 5,= 2 * 10%\n"));
    let studio = open(&project);
    for (field, value) in [("health", 900.0), ("power", 450.0), ("spell_share", 0.5)] {
        studio.slide(&format!("monsters.ogre.{field}"), value);
    }
    save(&studio);
    let copy = project.read("results/fightlab/tuned-foes.csv");
    assert_eq!(copy, format!("{header}ogre,900,450,'= 5 + 5,0.5\n"));
}

#[test]
fn a_rosters_copy_lacks_no_edit_and_outlasts_a_save_of_other_values() {
    let scenario = DUEL.split("[monsters").next().unwrap();
    let project = Project::with(&format!("{scenario}rosters.monsters = 'foes.csv'"));
    let roster = "name,health,power,dex\nogre,800,420,100\n";
    project.write("foes.csv", roster);
    let mut studio = open(&project);
    let revision = studio.slide(POWER, 450.0);
    project.write("foes.csv", &roster.replace("800", "900"));
    assert_refused(&studio, json!({ "do": "save", "revision": revision }), "changed since");

    studio.until(|status| status["revision"] != json!(revision));
    save(&studio);
    studio.act(json!({ "do": "reset" }));
    studio.slide("heroes.knight.vit", 1300.0);
    save(&studio);
    let copy = project.read("results/fightlab/tuned-foes.csv");
    assert_eq!(copy, roster.replace("800,420", "900,450"));
}

#[test]
fn an_edit_made_meanwhile_is_never_overwritten() {
    let project = Project::with(DUEL);
    let mut studio = open(&project);
    let revision = studio.slide(POWER, 450.0);
    // Whether or not the studio has noticed the edit yet, the review is out of date.
    let edited = DUEL.replace("420", "5_00");
    project.write("fightlab.toml", &edited);
    assert_refused(&studio, json!({ "do": "save", "revision": revision }), "");

    studio.until(|status| status["draft"]["changes"][0]["is_conflict"] == true);
    let revision = studio.status["revision"].clone();
    assert_refused(
        &studio,
        json!({ "do": "save", "revision": revision }),
        "was edited in its file",
    );
    assert_eq!(project.read("fightlab.toml"), edited);

    studio.act(json!({ "do": "set", "path": POWER, "value": 450 }));
    assert_refused(&studio, json!({ "do": "save", "revision": revision }), "have changed since");
    save(&studio);
    assert!(project.read("fightlab.toml").contains("power = 450 # hits hard"));
}
