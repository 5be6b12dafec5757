//! Follows pages of the manual as a reader would. `FIGHTLAB_ACCEPT=1 cargo test` rewrites the output that they show.

use std::fs;
use std::path::Path;

use crate::committed::{ROOT, assert_current};
use crate::harness::{Project, REFERENCE};

/// TOML is added to the scenario, commands are run, and text is what the last of them printed.
fn follow(page: &str, project: &Project) {
    let path = Path::new(ROOT).join("docs").join(page);
    let page = fs::read_to_string(&path).unwrap();
    let mut parts: Vec<String> = page.split("```").map(String::from).collect();
    let mut printed = String::new();
    for block in parts.iter_mut().skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", more) => {
                project.write("fightlab.toml", &(project.read("fightlab.toml") + more))
            }
            (fence @ ("sh" | "sh fails"), lines) => {
                let code = i32::from(fence == "sh fails");
                lines.lines().for_each(|line| printed = carry_out(line, code, project));
            }
            ("csv", rows) => project.write("variants.csv", rows),
            ("text", _) => *block = format!("text\n{printed}"),
            (language, _) => panic!("a block of `{language}` is not followed"),
        }
    }
    assert_current(&path, &parts.join("```"));
}

fn carry_out(line: &str, code: i32, project: &Project) -> String {
    if let Some(files) = line.strip_prefix("git add ") {
        assert!(files.split(' ').all(|file| project.path(file).is_file()), "{line}");
        return String::new();
    }
    let arguments = line.strip_prefix("fightlab ").unwrap().replace('"', "");
    project.exits(code, &arguments).stdout
}

#[test]
fn the_first_page_works_in_an_empty_folder() {
    follow("getting-started.md", &Project::empty());
}

#[test]
fn the_tuning_page_leads_to_a_baseline() {
    let project = Project::with("");
    follow("tuning.md", &project);
    assert!(project.path("fightlab.baseline.csv").is_file());
    assert!(project.read("fightlab.toml").contains("# a guess"));
}

#[test]
fn the_curves_page_tunes_a_variable() {
    let project = Project::with("");
    follow("curves.md", &project);
    assert!(!project.read("fightlab.toml").contains("ogre_power = 100"));
}

#[test]
fn the_comparing_page_shows_what_is_printed() {
    follow("comparing.md", &Project::with(REFERENCE));
}
