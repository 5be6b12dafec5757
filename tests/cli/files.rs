use crate::harness::*;

const ALL_FILES: [&str; 8] = [
    "actions.csv",
    "damage_per_fight.csv",
    "damage_per_hit.csv",
    "health_left.csv",
    "report.html",
    "run.json",
    "summary.csv",
    "ttk.csv",
];

/// More fights than could ever be played, so a command that ends has not begun to play them.
const ENDLESS: &str = "--fights 1e12";

#[test]
fn the_default_folder_follows_the_scenarios_path() {
    let (project, outside) = (Project::empty(), Project::with(ROSTER));
    let run = |scenario: &std::path::Path, folder: &str| {
        assert_eq!(finish(project.command("run --fights 1").arg(scenario)).code, Some(0));
        assert_eq!(project.names_in(folder), ALL_FILES);
    };
    for (scenario, folder) in [
        ("scenarios/grinweld/launch.toml", "results/grinweld/launch"),
        ("./scenarios/v1.2.toml", "results/v1.2"),
        ("design/scenarios/boss.toml", "results/design/scenarios/boss"),
        ("design/../scenarios/back.toml", "results/back"),
        ("scenarios.toml", "results/scenarios"),
    ] {
        project.write(scenario, ROSTER);
        run(scenario.as_ref(), folder);
    }
    project.write("scenarios/absolute/a.toml", ROSTER);
    run(&project.path("scenarios/absolute/a.toml"), "results/absolute/a");
    run(&outside.path("fightlab.toml"), "results/fightlab");
}

#[test]
fn a_bad_output_path_fails_before_any_fight() {
    let project = Project::with(ROSTER);
    project.refuses(&format!("run {ENDLESS} --out fightlab.toml"), "not a folder");
    project.refuses(&format!("run {ENDLESS} --out fightlab.toml/below"), "cannot write to");
    project.refuses(&format!("run {ENDLESS} --out new/{}", "x".repeat(300)), "cannot write to");
    assert_eq!(project.names_in("."), ["fightlab.toml"]);
}

#[test]
fn a_file_that_only_has_one_of_our_names_is_refused() {
    for (name, text) in [
        ("summary.csv", "hero,foe,notes\nknight,ogre,too easy\n"),
        ("run.json", r#"{ "format": 1, "task": "build" }"#),
        ("ttk.csv", "rounds\n"),
        ("report.html", "<!DOCTYPE html><title>fightlab notes</title>"),
        ("health_left.csv/notes.txt", "a folder"),
    ] {
        let project = Project::with(ROSTER);
        project.write(&format!("out/{name}"), text);
        let before = project.snapshot(".");
        project.refuses(&format!("run {ENDLESS} --out out"), "not a file that fightlab wrote");
        assert_eq!(project.snapshot("."), before);
    }
}

#[test]
fn the_scenario_is_never_replaced() {
    let project = Project::empty();
    project.write("summary.csv", ROSTER);
    project.refuses("run summary.csv --out .", "summary.csv");
    assert_eq!(project.read("summary.csv"), ROSTER);
}

#[test]
fn a_committed_summary_is_ours_without_its_run_json() {
    let project = Project::with(ROSTER);
    let summary = project.ok("run --format csv --label old").stdout;
    for saved in
        [summary.clone(), format!("\u{feff}{}", summary.replace(',', ";").replace('\n', "\r\n"))]
    {
        let clone = Project::with(ROSTER);
        clone.write("out/summary.csv", &saved);
        assert_eq!(clone.ok("run --format csv --out out").stdout, clone.read("out/summary.csv"));
    }
}

#[test]
fn a_run_removes_its_own_stale_files_and_no_others() {
    let project = Project::with(ROSTER);
    project.ok("run --out out");
    project.write("out/notes.txt", "mine");
    project.write("out/ttk.csv", "mine too");
    project.ok("run --out out --no-distributions --no-report");
    assert_eq!(project.names_in("out"), ["notes.txt", "run.json", "summary.csv", "ttk.csv"]);
    assert_eq!(project.read("out/ttk.csv"), "mine too");
}
