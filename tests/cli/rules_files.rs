//! A game of the designer's own, through the commands.

use std::fs;

use crate::harness::{Project, assert_fits_the_terminal, number, one_line, total};

fn starter() -> Project {
    let project = Project::empty();
    project.ok("init --rules custom");
    project.write("fightlab.toml", &project.read("fightlab.toml").replace("1_000_000", "2000"));
    project
}

#[test]
fn init_writes_all_its_files_or_none() {
    assert_eq!(starter().names_in(""), ["fightlab.toml", "game.rules", "game.schema.json"]);
    let project = Project::empty();
    project.write("game.rules", "mine");
    project.refuses("init --rules custom", "game.rules");
    assert_eq!(
        (project.names_in(""), project.read("game.rules")),
        (vec!["game.rules".into()], "mine".into())
    );
}

#[test]
fn an_unfinished_line_does_not_take_the_block_below_for_its_value() {
    let project = Project::with("rules = 'game.rules'\nheroes.a.health = 9\nmonsters.b.health = 9");
    for line in ["state a =", "fight state a =", "stat a = 1 +", "stat b = 1, a =", "const a ="] {
        for block in ["turn { hit(1) }", "hero turn { hit(1) }\nmonster turn { hit(1) }"] {
            project.write("game.rules", &format!("{line}\n{block}"));
            let said = project.exits(2, "run").stderr;
            assert!(said.contains("a value is missing after"), "{said}");
            assert_eq!(said.matches("game.rules:").count(), 1, "{said}");
            assert!(said.contains(&format!("game.rules:1:{}", line.len())), "{said}");
        }
    }
    // The name of a stage is free for a constant.
    let rules = "const end = 2\nstate a = if 3 >\nend { 1 } else { 2 }\nturn { hit(self.a) }";
    project.write("game.rules", rules);
    project.ok("run --fights 10");
}

#[test]
fn a_saved_run_repeats_after_its_rules_have_changed_or_gone() {
    let project = starter();
    project.ok("run --out first --set constants.crit_mult=3");
    project.write("game.rules", "turn { hit(1) }");
    project.ok("run first/run.json --out second");
    fs::remove_file(project.path("game.rules")).unwrap();
    project.ok("run second/run.json --out first");
    assert_eq!(project.snapshot("first"), project.snapshot("second"));
    project.refuses("run", "cannot read `game.rules`");
}

#[test]
fn the_path_is_relative_to_the_file_that_says_it_however_the_rules_were_saved() {
    let project = starter();
    let expected = project.ok("run --format csv").stdout;
    project.write("base/base.toml", &project.read("fightlab.toml"));
    project.write(
        "base/game.rules",
        &format!("\u{feff}{}", project.read("game.rules").replace('\n', "\r\n")),
    );
    project.write("game.rules", "not these");
    project.write("other/child.toml", "extends = '../base/base.toml'");
    assert_eq!(project.ok("run other/child.toml --format csv").stdout, expected);
    project.refuses("run", "game.rules:1:1");
}

#[test]
fn explain_replay_and_schema_know_the_files_own_names() {
    let project = starter();
    let steps = project.table("explain --hero knight --foe ogre");
    let value = |step: &str| {
        number(steps.iter().find(|row| row["step"].starts_with(step)).unwrap(), "value")
    };
    // d20 + 5 reaches 11 from a 6; 2d6 + 3, doubled.
    assert_eq!(
        ["if d20", "critical", "blow, at least", "hit, at most"].map(value),
        [0.75, 0.05, 5.0, 30.0]
    );

    let pair = "--hero rogue --foe spider";
    let events = project.table(&format!("replay {pair} --count 200"));
    let summary = project.table(&format!("run {pair} --fights 200")).remove(0);
    let crits =
        events.iter().filter(|row| row["side"] == "hero" && row["effect"] == "crit").count();
    assert_eq!(crits as f64, (number(&summary, "hero_crits_per_fight") * 200.0).round());
    let dealt = total(events.iter().filter(|row| row["target"] == "spider"), "removed");
    let rounds = number(&summary, "rounds_mean") * 200.0;
    assert!((dealt / rounds - number(&summary, "hero_damage_per_round")).abs() < 1e-4);
    let story = project.ok(&format!("replay {pair}")).stdout;
    assert!(story.contains("d20 rolls") && story.contains("blow = "), "{story}");
    assert_fits_the_terminal(&story);

    assert!(
        project.ok("schema --rules game.rules").stdout.contains("Poison that a blow leaves behind")
    );
    project.refuses("run --set constants.crit_chance=5", "a share from 0 to 1");
}

/// Both matchups break down about once in 40,000 fights.
const BRITTLE: &str = "stat luck: whole = 0
turn {
    hit(d6)
    let die = random(1, 400000)
    hit(6 / (die - 1))
}";

const BRITTLE_SCENARIO: &str = "rules = 'game.rules'
heroes.'Sir A' = { health = 30 }
monsters = { b = { health = 30 }, c = { health = 31 } }
[[targets]]
# Only more fights than are sound can settle this.
timeout_rate = { max = 0.000001 }
ttk_mean = { min = 1 }
[tune]
'monsters.*.health' = { min = 20, max = 40 }";

#[test]
fn a_fault_names_the_same_lowest_fight_on_any_threads_and_that_fight_replays() {
    let project = Project::with(BRITTLE_SCENARIO);
    project.write("game.rules", BRITTLE);
    let message = |arguments: &str| project.exits(2, &format!("{arguments} --quiet")).stderr;
    let first = message("run --threads 1 --fights 1e12");
    assert!(first.contains("game.rules:5:9: `6 / (die - 1)` divides by zero"), "{first}");
    assert!(first.contains(r#"--hero "Sir A" --foe b --seed 1 --fight "#), "{first}");
    for other in
        ["run --threads 5", "run --threads 2 --simd scalar", "replay --foe b --find timeout"]
    {
        assert_eq!(message(other), first, "{other}");
    }
    let fight = first.split_whitespace().last().unwrap();
    project.ok(&format!("run --foe b --fights {fight} --out sound"));
    let replayed = project.run(&format!("replay --foe b --fight {fight}"));
    assert_eq!((replayed.code, replayed.stderr), (Some(2), first));
    assert!(replayed.stdout.trim_end().ends_with("die = 1"), "{}", replayed.stdout);
    for command in
        ["check", "check --accept", "compare --set monsters.b.health=33", "weights", "tune"]
    {
        let first = message(&format!("{command} --threads 1"));
        assert!(first.contains("divides by zero"), "{command}: {first}");
        assert_eq!(message(&format!("{command} --threads 6")), first, "{command}");
    }
    assert!(!project.path("results/fightlab/summary.csv").exists());

    project.write("game.rules", "stat luck = 0\nturn { hit(1 / self.luck) }");
    assert!(message("explain").contains("luck = 0"));
}

#[test]
fn the_commands_that_change_values_work_on_its_own() {
    let project = starter();
    project.ok("run --out before");
    let swept = project.table("run --hero knight --foe ogre --sweep constants.crit_mult=2:4:1");
    assert_eq!(swept.len(), 3);
    assert!(project.ok("weights --hero knight --foe ogre").stdout.contains("power"));
    // Other stats than the saved run's, under the same file name.
    project.write(
        "game.rules",
        &format!("{}stat bulk = 1", project.read("game.rules").replace("2d6", "2d8")),
    );
    assert!(project.ok("compare before/run.json fightlab.toml").stdout.contains("checksum"));
}

/// A block whose fence names a file is that file, or with a `+` the rest of it. In a console block, each line after
/// a command is one that it prints.
#[test]
fn the_tutorial_does_what_it_says() {
    let (project, mut commands) = (Project::empty(), 0);
    let page =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/tutorial.md")).unwrap();
    for block in page.split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split(' ').collect::<Vec<_>>()[..] {
            [_, file] => project.write(file, body),
            [_, file, "+"] => project.write(file, &(project.read(file) + body)),
            ["console"] => {
                for session in body.split("$ fightlab ").skip(1) {
                    let (arguments, shown) = session.split_once('\n').unwrap();
                    let finished = project.run(arguments);
                    let printed = finished.stdout + &finished.stderr;
                    let fails = shown.contains("error:") || shown.contains("FAIL");
                    assert_eq!(finished.code == Some(0), !fails, "{arguments}: {printed}");
                    for line in shown.lines().filter(|&line| line != "...") {
                        assert!(
                            one_line(&printed).contains(&one_line(line)),
                            "{arguments}: no `{line}` in\n{printed}"
                        );
                    }
                    commands += 1;
                }
            }
            _ => panic!("the test cannot follow a `{fence}` block"),
        }
    }
    assert!(commands >= 5);
}
