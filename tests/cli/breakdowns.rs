//! Rules that break down at some values. That is an error only where somebody asked for those values.

use crate::harness::{Project, assert_has, number};

/// Divides by zero where a foe's `guard` equals its `ward`.
const RULES: &str = "stat guard: whole = 5
stat ward: whole = 2
turn { hit(d6 * 10 / abs(foe.guard - foe.ward)) }";

const SCENARIO: &str = "rules = 'game.rules'
fights = 2000
heroes.a = { health = 100 }
monsters.b = { health = 100 }
";

fn project(more: &str) -> Project {
    let project = Project::with(&format!("{SCENARIO}{more}"));
    project.write("game.rules", RULES);
    project
}

#[test]
fn tune_and_ranges_pass_over_such_a_value() {
    let vary = "--vary monsters.b.guard=2:9";
    let tuned = project("targets = [{ win_rate.min = 0.9 }]").table(&format!("tune {vary}"));
    assert!((3.0..5.0).contains(&number(&tuned[0], "after")), "{tuned:?}");

    let project = project("targets = [{ win_rate.min = 0.3 }]");
    let range = &project.table(&format!("ranges {vary}"))[0];
    assert_eq!([&range["low"], &range["low_stop"]], ["3", "invalid"]);
    project.refuses(&format!("tune {vary} --set monsters.b.guard=2"), "divides by zero");
}

#[test]
fn compare_leaves_out_a_cause_that_breaks_down_alone() {
    let changes = "--set monsters.b.guard=2 --set monsters.b.ward=1";
    let causes = project("").table(&format!("compare {changes} --causes --metric win_rate"));
    assert_eq!([&causes[0]["cause"], &causes[0]["difference"]], ["monsters.b.guard", ""]);
    assert!(number(&causes[1], "difference") < 0.0);
}

#[test]
fn check_goes_on_to_the_other_scenarios_and_writes_its_reports() {
    let project = project("targets = [{ win_rate.min = 0.3 }]");
    project.write("broken.toml", "extends = 'fightlab.toml'\nmonsters.b.guard = 2");
    project.exits(2, "check . --markdown report.md");
    assert_has(&project.read("report.md"), &["divides by zero", "fightlab.toml: passed"]);
}
