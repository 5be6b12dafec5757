//! What each release wrote still opens, and its flags and columns are still there.
//!
//! tests/compat/record.sh made the folders of tests/compat. They must never be renewed.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::committed::ROOT;
use crate::harness::{Project, rows};

const GAMES: [&str; 4] = ["grinweld", "helbreath", "stoneshard", "custom"];

/// A copy of each release's folder.
fn releases() -> Vec<Project> {
    let entries = fs::read_dir(Path::new(ROOT).join("tests/compat")).unwrap();
    let folders = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    let projects: Vec<_> = folders.map(|folder| Project::copy_of(&folder)).collect();
    assert!(!projects.is_empty());
    projects
}

fn files_ending(project: &Project, suffix: &str) -> Vec<String> {
    let mut names = project.names_in("");
    names.retain(|name| name.ends_with(suffix));
    assert!(!names.is_empty(), "no file ends in {suffix}");
    names
}

#[track_caller]
fn assert_has_columns(now: &str, then: &str) {
    let [now, then] = [now, then].map(|text| text.lines().next().unwrap());
    for column in then.split(',') {
        assert!(now.split(',').any(|name| name == column), "no {column} in {now}");
    }
}

#[track_caller]
fn assert_has_keys(now: &Value, then: &Value) {
    match then {
        Value::Object(keys) => keys.iter().for_each(|(key, then)| {
            assert_has_keys(now.get(key).unwrap_or_else(|| panic!("no {key} in {now}")), then);
        }),
        Value::Array(items) => items.iter().take(1).for_each(|then| assert_has_keys(&now[0], then)),
        _ => assert_eq!(std::mem::discriminant(now), std::mem::discriminant(then), "{now}"),
    }
}

#[test]
fn scenarios_and_rules_files_still_run() {
    for project in releases() {
        for scenario in files_ending(&project, ".toml") {
            project.ok(&format!("run {scenario} --fights 20 --out out --no-report"));
        }
    }
}

/// The dice may change, so the figures are held to the old ones within noise.
#[test]
fn a_saved_run_gives_the_same_matchups_and_win_rates() {
    for project in releases() {
        for game in GAMES {
            let results = format!("games/{game}/results");
            let then = project.read(&format!("{results}/summary.csv"));
            let now = project.ok(&format!("run {results}/run.json --out {results} --format csv"));
            assert_has_columns(&now.stdout, &then);
            let (now, then) = (rows(&now.stdout), rows(&then));
            assert_eq!(now.len(), then.len());
            for (now, then) in now.iter().zip(&then) {
                for column in ["hero", "foe", "fights"] {
                    assert_eq!(now[column], then[column]);
                }
                let bound = |row, column| crate::harness::number(row, column);
                assert!(bound(now, "win_rate_low") < bound(then, "win_rate_high") + 0.1);
                assert!(bound(now, "win_rate_high") > bound(then, "win_rate_low") - 0.1);
            }
        }
    }
}

#[test]
fn every_win_rate_of_a_baseline_is_still_read() {
    for project in releases() {
        for baseline in files_ending(&project, ".baseline.csv") {
            let scenario = baseline.replace(".baseline.csv", ".toml");
            let check = format!("check {scenario} --max-fights 2k --format csv");
            let findings = rows(&project.run(&check).stdout);
            let held = findings.iter().filter(|row| row["metric"] == "win_rate");
            let read: Vec<f64> = held.filter_map(|row| row["baseline"].parse().ok()).collect();
            let text = project.read(&baseline);
            let written = text.lines().filter_map(|line| line.split_once(",win_rate,"));
            let written: Vec<f64> =
                written.map(|(_, rest)| rest.split(',').next().unwrap().parse().unwrap()).collect();
            assert!(!written.is_empty() && read.len() == written.len(), "{baseline}");
            for value in written {
                assert!(read.iter().any(|read| (read - value).abs() < 1e-6), "{baseline}: {value}");
            }
        }
    }
}

#[test]
fn shards_still_merge_to_the_whole_run() {
    for project in releases() {
        project.ok("merge shards --out merged");
        for file in ["summary.csv", "ttk.csv"] {
            let [now, then] = ["merged", "whole"].map(|run| project.rows(&format!("{run}/{file}")));
            assert_eq!(now.len(), then.len(), "{file}");
            for (now, then) in now.iter().zip(&then) {
                then.iter().for_each(|(column, cell)| assert_eq!(&now[column], cell, "{column}"));
            }
        }
    }
}

#[test]
fn results_and_reports_are_replaced_and_keep_their_columns_and_keys() {
    let duel = "scenarios/grinweld/reference.toml --fights 20";
    for project in releases() {
        let then = project.snapshot("whole");
        project.ok(&format!("run {duel} --out whole --per-fight --xlsx"));
        for (file, then) in then.iter().filter(|(file, _)| file.extension().unwrap() == "csv") {
            let now = project.read(&format!("whole/{}", file.display()));
            assert_has_columns(&now, then.as_ref().unwrap());
        }

        let json = || serde_json::from_str::<Value>(&project.read("reports/a.json")).unwrap();
        let then = json();
        project.ok(&format!(
            "check {duel} --junit reports/a.xml --markdown reports/a.md --json reports/a.json --html reports/a.html"
        ));
        assert_has_keys(&json(), &then);
    }
}

#[test]
fn every_flag_and_column_is_still_there() {
    for project in releases() {
        for line in project.read("flags.txt").lines() {
            let (command, flags) = line.split_once(' ').unwrap();
            let help = project.ok(&format!("{command} --help")).stdout;
            let lines = help.lines().map(str::trim_start).filter(|line| line.starts_with('-'));
            let listed: Vec<_> = lines.flat_map(|line| line.split([' ', ',']).take(3)).collect();
            flags.split(' ').for_each(|flag| assert!(listed.contains(&flag), "{command} {flag}"));
        }
        for line in project.read("columns.txt").lines() {
            let (command, columns) = line.split_once(": ").unwrap();
            assert_has_columns(&project.ok(command).stdout, columns);
        }
    }
}
