use std::collections::HashSet;

use serde_json::Value;

use super::{COINS, assert_has, coins};
use crate::harness::{Project, assert_fits_the_terminal, crowd, rows};

const PASSES: &str = "[[targets]]\nwin_rate.max = 0.9\n";
const FAILS: &str = "[[targets]]\nwin_rate.max = 0.4\n";
const UNDECIDED: &str = "[[targets]]\nwin_rate.max = 0.5\n";

fn folder(files: &[(&str, &str)]) -> Project {
    let project = Project::empty();
    files.iter().for_each(|(path, more)| project.write(path, &format!("{COINS}{more}")));
    project
}

/// The name of each test, from a reader that refuses what is not well-formed.
fn test_names(xml: &str) -> Vec<String> {
    let (mut reader, mut names) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        use quick_xml::events::Event::{Empty, Eof, Start};
        match reader.read_event().unwrap() {
            Start(tag) | Empty(tag) if format!("{tag:?}").contains("testcase") => {
                names.push(format!("{:?}", tag.try_get_attribute("name").unwrap().unwrap().value));
            }
            Eof => return names,
            _ => {}
        }
    }
}

#[test]
fn folders_are_searched_to_any_depth_with_failures_first() {
    let project = folder(&[("s/a.toml", PASSES), ("s/x/y/b.toml", FAILS), ("s/plain.toml", "")]);
    project.write("s/base.toml", "rules = 'grinweld'");
    let finished = project.exits(1, "check s ./s/a.toml");
    assert!(finished.stdout.starts_with("FAILED s/x/y/b.toml\n"), "{}", finished.stdout);
    let ending = "baseline:\n  s/base.toml\n  s/plain.toml\n\n2 scenarios: 1 failed, 1 passed.\n";
    assert_has(&finished.stdout, &["PASSED s/a.toml", ending]);
    assert_fits_the_terminal(&finished.stdout);

    project.ok("check --accept --fights 2000 s/plain.toml");
    assert_has(&project.exits(1, "check s").stdout, &["PASSED s/plain.toml"]);
}

#[test]
fn a_base_of_targets_is_checked_through_those_that_extend_it() {
    let project = Project::empty();
    project.write("base.toml", FAILS);
    project.refuses("check .", "which game");
    project.write("s/heir.toml", &format!("extends = '../base.toml'{COINS}"));
    let told = project.exits(1, "check .").stdout;
    assert!(told.starts_with("FAILED s/heir.toml") && !told.contains("base.toml"), "{told}");

    // A whole scenario answers for itself, even if an heir covers up its mistake.
    project.write("base.toml", &format!("{}{PASSES}", COINS.replace("200_000", "0")));
    assert_has(&project.exits(2, "check .").stdout, &["ERROR base.toml", "PASSED s/heir.toml"]);
}

#[test]
fn bad_input_beats_a_failure_which_beats_undecided() {
    let project =
        folder(&[("u.toml", UNDECIDED), ("f.toml", FAILS), ("p.toml", PASSES), ("x.toml", "= 1")]);
    project.exits(3, "check --max-fights 20k p.toml u.toml");
    project.exits(1, "check --max-fights 20k u.toml f.toml p.toml");
    let finished =
        project.exits(2, "check --max-fights 20k . --junit j.xml --markdown m.md --json j.json");
    assert_has(&finished.stdout, &["1 not checked, 1 failed, 1 undecided, 1 passed"]);
    assert_has(&project.read("j.xml"), &["<error", "<failure", "classname=\"x.toml\""]);
    assert_has(&project.read("m.md"), &["x.toml: error", "f.toml: failed", "p.toml: passed"]);
    assert_eq!(serde_json::from_str::<Value>(&project.read("j.json")).unwrap()["status"], "error");
}

#[test]
fn test_names_are_unique_and_outlast_a_change() {
    let project = coins(&[PASSES, PASSES].concat());
    project.ok("check --accept --fights 5000");
    project.ok("check --fights 5000 --junit reports/before.xml");
    project.edit("fightlab.toml", "max = 0.9", "max = 0.2");
    project.exits(1, "check --fights 5000 --seed 9 --set heroes.ace.dex=140 --junit after.xml");
    let names = test_names(&project.read("reports/before.xml"));
    assert_eq!(names, test_names(&project.read("after.xml")));
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    assert_eq!(
        names.iter().filter(|name| !name.contains("warning 1: ")).count(),
        rows(&project.exits(1, "check --fights 5000 --format csv").stdout).len()
    );
}

#[test]
fn text_stays_text_in_every_report() {
    let project = coins("[[targets]]\nname = \"=<b>|*x*\\u001b\\uffff&\"\nwin_rate.max = 0.4");
    let finished = project.exits(1, "check --junit j.xml --markdown m.md --json j.json");
    assert_fits_the_terminal(&finished.stdout);
    assert_has(&project.read("m.md"), &["=&lt;b&gt;\\|\\*x\\*"]);
    assert_eq!(test_names(&project.read("j.xml")).len(), 3);
    assert!(!project.read("j.xml").contains(['\u{1b}', '\u{ffff}']));
    let report: Value = serde_json::from_str(&project.read("j.json")).unwrap();
    assert_eq!(report["scenarios"][0]["checks"][0]["target"], "=<b>|*x*\u{1b}\u{ffff}&");
    assert!(rows(&project.exits(1, "check --format csv").stdout)[0]["target"].starts_with("'="));
}

#[test]
fn the_markdown_stays_short_at_any_size() {
    let project = Project::empty();
    let name = "long ".repeat(100);
    let scenario = format!("{}[[targets]]\nname = '{name}'\nrounds_mean.min = 5000", crowd(6));
    (0..100).for_each(|number| project.write(&format!("{number}.toml"), &scenario));
    project.exits(1, "check . --max-fights 64 --markdown m.md");
    assert!(project.read("m.md").len() < 65_536);
    assert_has(&project.read("m.md"), &["100 scenarios: ", "more scenarios"]);
}

#[test]
fn a_bad_report_path_is_refused_before_anything_is_written() {
    let project = folder(&[("fightlab.toml", PASSES), ("other.toml", PASSES)]);
    let before = project.snapshot("");
    project.refuses("check --accept --json ok.json --junit other.toml/j.xml", "cannot write to");
    project.refuses("check --json .", "it is a folder");
    project.refuses("check --junit other.toml", "not a JUnit report that fightlab wrote");
    project.refuses("check --junit r --json ./r", "a file of its own");
    assert_eq!(project.snapshot(""), before);
}

#[test]
fn a_report_replaces_no_roster_rules_file_or_saved_run() {
    let project = Project::with(
        "rules = 'game.rules'\nheroes.a.health = 1\nrosters.monsters = 'beasts.txt'\ntargets = [{ win_rate.min = 0.5 }]",
    );
    project.write("game.rules", "turn { hit(1) }");
    project.write("beasts.txt", "name,health\nrat,1\n");
    project.ok("run --fights 10 --out out");
    let before = project.snapshot("");
    for file in ["game.rules", "beasts.txt", "out/run.json", "out/summary.csv"] {
        project.refuses(&format!("check --json {file}"), "not a JSON report that fightlab wrote");
    }
    assert_eq!(project.snapshot(""), before);
}

#[test]
fn a_closed_pipe_does_not_turn_a_failure_into_a_pass() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(coins(FAILS).command("check -q").stdout(writer).status().unwrap().code(), Some(1));
}
