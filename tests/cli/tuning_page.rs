//! Follows the walk-through of docs/tuning.md as a reader would.

use crate::harness::{Project, finish};

#[test]
fn the_walk_through_does_what_it_says() {
    let page = include_str!("../../docs/tuning.md").replace("\r\n", "\n");
    let project = Project::with("");
    let (mut printed, mut committed) = (String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("toml", more) => {
                project.write("fightlab.toml", &(project.read("fightlab.toml") + more))
            }
            ("text", shown) => assert_eq!(printed, shown),
            ("sh", commands) => {
                for line in commands.lines() {
                    if let Some(files) = line.strip_prefix("git add ") {
                        committed =
                            files.split(' ').filter(|file| project.path(file).is_file()).count();
                        continue;
                    }
                    let (command, code) = line.split_once("# exits ").unwrap_or((line, "0"));
                    let finished =
                        finish(&mut project.command(command.strip_prefix("fightlab ").unwrap()));
                    assert_eq!(finished.code, code.parse().ok(), "{line}: {}", finished.stderr);
                    printed = finished.stdout;
                }
            }
            (language, _) => panic!("a block of `{language}` is not followed"),
        }
    }
    assert_eq!(committed, 2);
    assert!(project.read("fightlab.toml").contains("# a guess"));
}
