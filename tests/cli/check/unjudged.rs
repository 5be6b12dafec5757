//! What could not be judged never passes.

use super::{BASELINE, COINS, assert_has, coins, named};
use crate::harness::Project;

const LOOSE_TARGET: &str = "[[targets]]\nwin_rate.max = 0.9\n";

/// The hero then beats `even` as often as it beats `wall`: never.
const COLLAPSE: &str = "--set monsters.even.dex=99999";

fn rename(project: &Project, from: &str, to: &str) {
    std::fs::rename(project.path(from), project.path(to)).unwrap();
}

#[test]
fn a_scenario_of_few_fights_still_gets_a_baseline_that_gates() {
    for fights in ["1", "999"] {
        let project = Project::with(&COINS.replace("200_000", fights));
        project.ok("check --accept");
        project.ok("check");
        let checks = project.checks(1, COLLAPSE);
        assert_eq!(named(&checks, "baseline: ace vs even: win_rate")["status"], "failed");
    }
}

#[test]
fn too_few_fights_on_either_side_are_refused() {
    let project = coins(LOOSE_TARGET);
    project.refuses("check --accept --max-fights 999", "a baseline needs 1,000 fights");
    project.ok("check --accept --fights 1000");
    project.refuses(&format!("check --max-fights 999 --undecided pass {COLLAPSE}"), "--max-fights");
    project.ok("check --max-fights 999 --no-baseline");
    project.edit(BASELINE, ",1000\n", ",999\n");
    project.refuses(&format!("check {COLLAPSE}"), "only 999 fights");
    project.ok("check --accept --fights 1000");
    project.ok("check --fights 1000");
}

#[test]
fn a_move_that_the_limit_hides_is_undecided() {
    let project = coins("");
    project.ok("check --accept");
    // The win rate goes from 50% to 55%, which is three standard errors of 1,000 fights.
    let flags = "--foe even --set monsters.even.dex=200 --max-fights 1000";
    let checks = project.checks(3, flags);
    assert_eq!(named(&checks, "baseline: ace vs even: win_rate")["status"], "undecided");
    let told = project.exits(3, &format!("check {flags}")).stdout;
    assert_has(&told, &["May have moved", "raise --max-fights"]);
    project.exits(1, &format!("check {flags} --undecided fail"));
    project.exits(0, &format!("check {flags} --undecided pass"));
}

#[test]
fn a_renamed_scenario_does_not_leave_its_baseline_behind() {
    for targets in [LOOSE_TARGET, ""] {
        let project = coins(targets);
        project.ok("check --accept --fights 2000");
        rename(&project, "fightlab.toml", "renamed.toml");
        // A file of the old name is no scenario.
        project.write("fightlab.rules", "turn { hit(1) }");
        for place in [".", "renamed.toml", "renamed.toml ."] {
            let told = project.exits(2, &format!("check {place} {COLLAPSE}")).stderr;
            assert_eq!(told.matches("fightlab.baseline.csv has no scenario").count(), 1, "{told}");
        }
        rename(&project, BASELINE, "renamed.baseline.csv");
        project.exits(1, &format!("check . {COLLAPSE}"));
    }
}

#[test]
fn a_saved_run_keeps_its_baseline() {
    let project = Project::with("rules = 'a.rules'\nheroes.a.health = 1\nmonsters.b.health = 1");
    project.write("a.rules", "turn { hit(1) }");
    project.ok("run --fights 1000 --out out");
    project.ok("check --accept out/run.json");
    assert_has(&project.ok("check out").stdout, &["PASSED out/run.json"]);
}

#[test]
fn a_folder_does_not_pass_over_misspelt_or_misplaced_targets() {
    let project = coins(LOOSE_TARGET);
    project.write("Cargo.toml", "[package]\nname = 'game'\n[[target]]\nname = 'x'");
    project.write("data.toml", "[monsters.rat]\nhealth = 1\n[items.sword]\nprice = 2");
    assert_has(&project.ok("check .").stdout, &["Passed over", "Cargo.toml", "data.toml"]);
    for targets in [
        "[[target]]\nwin_rate.min = 0.99",
        "[[Targets]]\nwin_rate.min = 0.99",
        "[[goals]]\nwin_rate.min = 0.99",
        "[monsters.last]\nextends = 'even'\ntargets = [{ win_rate.min = 0.99 }]",
    ] {
        project.write("typo.toml", &format!("{COINS}{targets}"));
        assert_has(&project.exits(2, "check .").stdout, &["ERROR typo.toml"]);
    }
}

#[test]
fn a_deleted_baseline_is_refused_on_request() {
    for targets in [LOOSE_TARGET, ""] {
        let project = coins(targets);
        project.write("other.toml", COINS);
        project.write("base.toml", "rules = 'grinweld'");
        project.ok("check --accept --fights 2000 fightlab.toml other.toml");
        project.ok("check . --require-baseline --fights 2000");
        std::fs::remove_file(project.path(BASELINE)).unwrap();
        project.ok("check . --fights 2000");
        let told = project.exits(2, "check . --require-baseline --fights 2000").stderr;
        assert_has(&told, &["fightlab.toml has no baseline", BASELINE]);
    }
}

#[test]
fn a_baseline_over_the_limit_is_refused_before_any_fight() {
    // Nobody could wait for these fights. Each of the 250,000 matchups has over 20 metrics.
    let project = Project::with(&crate::harness::crowd(500));
    project.refuses("check --accept --fights 1e8", "limit of 5,000,000 figures");
}
