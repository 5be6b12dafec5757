//! The commands that fightlab prints work in bash, zsh, PowerShell and cmd.

use crate::harness::*;
use crate::report::{between, unescaped};

/// Splits a command into its arguments, and fails on anything that the four shells would not all read alike.
#[track_caller]
fn arguments(command: &str) -> Vec<String> {
    let rest = command.trim().strip_prefix("fightlab ").expect(command);
    assert!(!rest.contains("\"\"") && rest.matches('%').count() < 2, "{command}");
    let (mut words, mut is_quoted) = (vec![String::new()], false);
    for character in rest.chars() {
        let is_safe = match is_quoted {
            true => !"$`\\!“”".contains(character) && !character.is_control(),
            false => character.is_alphanumeric() || "\" _-./=:+".contains(character),
        };
        assert!(is_safe, "{character:?} in {command}");
        match character {
            '"' => is_quoted = !is_quoted,
            ' ' if !is_quoted => words.push(String::new()),
            _ => words.last_mut().unwrap().push(character),
        }
    }
    assert!(!is_quoted && !words.contains(&String::new()), "{command}");
    words
}

fn paste(project: &Project, folder: &str, command: &str) -> Finished {
    finish(project.program(FIGHTLAB).current_dir(project.path(folder)).args(arguments(command)))
}

fn last_line(text: &str) -> &str {
    text.lines().last().unwrap()
}

#[test]
fn the_examples_of_each_help_page_are_portable() {
    let project = Project::empty();
    for command in [
        "", "run", "explain", "replay", "check", "compare", "weights", "tune", "ranges", "merge",
        "init", "schema",
    ] {
        let help = project.ok(&format!("{command} --help")).stdout;
        let examples = Vec::from_iter(help.lines().filter(|line| line.starts_with("  fightlab ")));
        assert!(!examples.is_empty(), "{command}");
        for example in examples {
            assert!(example.len() <= 80, "a terminal would break it in two: {example}");
            let example = example.split(" > ").next().unwrap();
            assert_eq!(
                paste(&project, "", &format!("{example} -h").replace("--help -h", "-h")).code,
                Some(0),
                "{example}"
            );
        }
    }
}

/// The rules fail, now and then, where a foe's guard equals the hero's ward.
const RULES: &str = "stat guard: whole = 5
stat ward: whole = 2
turn { if d20 == 1 { hit(10 / abs(self.guard - foe.ward)) } else { hit(d6) } }";

const SCENARIO: &str = r#"rules = "game.rules"
fights = 500
heroes."Sir \"Kay\"!" = { health = 20 }
monsters."-imp" = { health = 20 }
monsters.ogre = { health = 20 }
matchups = [{ name = "first try" }, {}]
targets = [{ win_rate.min = 0.01 }]
"#;

#[test]
fn the_command_after_a_fault_repeats_that_fault() {
    let project = Project::empty();
    project.write("my game/game.rules", RULES);
    project.write("my game/sound.toml", SCENARIO);
    project.write(
        "my game/broken.toml",
        &format!("{SCENARIO}monsters.rat = {{ health = 9, guard = 2 }}"),
    );
    let [sound, broken] = ["sound", "broken"].map(|name| format!("\"my game/{name}.toml\""));
    let change = "--set monsters.-imp.guard=2";
    for command in [
        format!(
            "run {sound} --set \"heroes.*.ward+=1\" --sweep monsters.-imp.guard=4:1:-1 --seed 7"
        ),
        format!(
            "run {sound} --sweep \"monsters.-imp.gua* =[4, 2]\" --sweep \"seed=8,9\" --shard 5/5"
        ),
        format!("check {sound} {change}"),
        format!("weights {sound} {change}"),
        format!("tune {sound} {change} --vary monsters.ogre.health=10:30"),
        format!("ranges {sound} {change} --vary monsters.ogre.health=10:30"),
        format!("compare {sound} {change}"),
        format!("compare {sound} {broken}"),
        format!("compare {broken} --set monsters.rat.guard=3"),
        format!("replay {broken} --foe rat --matchup= --find timeout"),
    ] {
        let failed = paste(&project, "", &format!("fightlab {command} --quiet"));
        assert!(failed.stderr.contains("divides by zero"), "{command}: {}", failed.stderr);
        let replayed = paste(&project, "", last_line(&failed.stderr));
        assert_eq!((replayed.code, replayed.stderr), (Some(2), failed.stderr), "{command}");
    }
}

#[test]
fn a_report_replays_matchups_whose_names_need_quoting() {
    let project = Project::with(
        r#"rules = "grinweld"
        fights = 50
        heroes."Boom!" = { vit = 90, str = 40 }
        heroes."-$5 “knight”" = { vit = 90, str = 40 }
        monsters."50% imp, 50% \\" = { health = 50, power = 30, dex = 10 }
        matchups = [{}, { name = "it's again" }]"#,
    );
    project.ok("run --out out");
    let (report, summary) = (project.read("out/report.html"), project.rows("out/summary.csv"));
    let model = crate::report::model_of(&report);
    assert_eq!(summary.len(), 4);
    for (at, row) in summary.into_iter().enumerate() {
        let command = model["details"][at.to_string()]["commands"][0].as_str().unwrap();
        let event = &rows(&paste(&project, "out", &format!("{command} --format csv")).stdout)[0];
        assert!(["hero", "foe", "matchup"].iter().all(|&key| event[key] == row[key]), "{command}");
    }
}

#[test]
fn a_sweeps_report_runs_a_point_whose_values_are_no_numbers() {
    let sweep = r#"[sweep]
    'heroes."knight".slots' = [["weapon"], ["weapon", "weapon"]]
    'heroes.knight.gems' = [{ bonus_damage = 1 }, { bonus_damage = 30 }]"#;
    let project = Project::with(&format!("{ROSTER}{sweep}"));
    project.ok("run --hero knight --foe ogre --out out");
    let (report, swept) = (project.read("out/report.html"), project.rows("out/summary.csv"));
    let commands = between(&report, "<code>", "</code>");
    for (command, row) in [(commands[0], &swept[0]), (commands[1], &swept[3])] {
        let pasted = paste(&project, "out", &unescaped(command));
        assert_eq!(pasted.code, Some(0), "{command}: {}", pasted.stderr);
        assert_eq!(project.rows("out/point/summary.csv")[0]["rounds_mean"], row["rounds_mean"]);
    }
}

#[test]
fn a_suggested_command_quotes_its_path() {
    let project = Project::empty();
    for folder in ["my game", "-game"] {
        let said = paste(&project, "", &format!("fightlab init -- \"{folder}\"")).stderr;
        assert_eq!(paste(&project, "", &format!("{} --fights 9", last_line(&said))).code, Some(0));
    }
    project.write("my game/bare.toml", ROSTER);
    let said = paste(&project, "", "fightlab check \"my game/bare.toml\"").stderr;
    assert_eq!(paste(&project, "", said.split('`').nth(1).unwrap()).code, Some(0));
}
