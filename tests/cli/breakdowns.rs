//! Rules that break down at some values. That is an error only where somebody asked for those values.

use crate::harness::{Project, finish, number, rows};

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
    let vary = "--vary monsters.b.guard=2:9 --format csv";
    let tuned =
        rows(&project("targets = [{ win_rate.min = 0.9 }]").ok(&format!("tune {vary}")).stdout);
    assert!((3.0..5.0).contains(&number(&tuned[0], "after")), "{tuned:?}");

    let project = project("targets = [{ win_rate.min = 0.3 }]");
    let range = &rows(&project.ok(&format!("ranges {vary}")).stdout)[0];
    assert_eq!([&range["low"], &range["low_stop"]], ["3", "invalid"]);
    project.refuses(&format!("tune {vary} --set monsters.b.guard=2"), "divides by zero");
}

#[test]
fn compare_leaves_out_a_cause_that_breaks_down_alone() {
    let changes = "--set monsters.b.guard=2 --set monsters.b.ward=1";
    let compare = format!("compare {changes} --causes --metric win_rate --format csv");
    let causes = rows(&project("").ok(&compare).stdout);
    assert_eq!([&causes[0]["cause"], &causes[0]["difference"]], ["monsters.b.guard", ""]);
    assert!(number(&causes[1], "difference") < 0.0);
}

#[test]
fn check_goes_on_to_the_other_scenarios_and_writes_its_reports() {
    let project = project("targets = [{ win_rate.min = 0.3 }]");
    project.write("broken.toml", "extends = 'fightlab.toml'\nmonsters.b.guard = 2");
    let finished = finish(&mut project.command("check . --markdown report.md"));
    assert_eq!(finished.code, Some(2));
    let report = project.read("report.md");
    assert!(
        report.contains("divides by zero") && report.contains("fightlab.toml: passed"),
        "{report}"
    );
}
