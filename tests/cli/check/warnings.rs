//! Every warning reaches every report, under its scenario.

use serde_json::{Value, json};

use super::{COINS, assert_has};
use crate::harness::Project;

const REPORTS: &str = "--json a.json --junit a.xml --markdown a.md --html a.html";

#[test]
fn warnings_of_loading_and_of_playing_are_in_every_report() {
    let project = Project::empty();
    project.write("a.toml", &format!("version = '<b>'\n{}", COINS.replace("200_000", "1000")));
    project.write("b.toml", &format!("{COINS}[[targets]]\nwin_rate.max = 0.9"));
    project.ok("check --accept a.toml");
    let told = project.ok(&format!("check . {REPORTS}")).stderr;
    let [of_loading, of_playing] = ["its fights may differ", "points unseen"];
    assert_eq!(told.matches("warning:").count(), 2, "{told}");

    let report: Value = serde_json::from_str(&project.read("a.json")).unwrap();
    let warnings = &report["scenarios"][0]["warnings"];
    assert_has(warnings[0].as_str().unwrap(), &[of_loading, "<b>"]);
    assert_has(warnings[1].as_str().unwrap(), &[of_playing, "for the next baseline"]);
    assert_eq!([&report["scenarios"][1]["warnings"], &report["warnings"]], [&json!([]); 2]);
    for (file, second_scenario) in
        [("a.md", "b.toml: passed"), ("a.xml", "<testsuite name=\"b.toml"), ("a.html", "<section")]
    {
        let text = project.read(file);
        let (first, _) = text.split_once(second_scenario).unwrap();
        assert_has(first, &[of_loading, of_playing, "for the next baseline", "&lt;b&gt;"]);
    }
    assert_has(&project.read("a.html"), &["a.toml: warning"]);
    // GitLab shows the text of a skipped case.
    let junit = project.read("a.xml");
    let skipped = junit.split("<skipped").skip(1).map(|rest| rest.split("</skipped>").next());
    let skipped: Vec<_> = skipped.flatten().collect();
    assert_has(skipped[1], &["for the next baseline"]);
    let cases = junit.matches("<testcase").count();
    assert_has(&junit, &[&format!("check\" tests=\"{cases}\" skipped=\"{}\"", skipped.len())]);
}

#[test]
fn so_are_those_of_a_refused_scenario_and_of_none() {
    let project = Project::with(&format!("version = 'old'\n{COINS}"));
    project.write("lost.baseline.csv", "");
    project.exits(2, &format!("check fightlab.toml . --no-baseline {REPORTS}"));
    for file in ["a.json", "a.xml", "a.md", "a.html"] {
        assert_has(&project.read(file), &["its fights may differ", "lost.baseline.csv has no"]);
    }
}
