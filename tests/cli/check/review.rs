//! What a pull request shows: `check --since` and `compare --markdown`.

use serde_json::{Value, json};

use super::{BASELINE, COINS, assert_has, coins, named};
use crate::harness::{Project, assert_fits_the_terminal, crowd, finish};

const FILE: &str = "fightlab.toml";

fn git(project: &Project, arguments: &str) {
    let mut git = project.program("git");
    git.args(["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]);
    let finished = finish(git.args(arguments.split(' ')));
    assert_eq!(finished.code, Some(0), "{arguments}: {}", finished.stderr);
}

/// Commits the project with its baselines, and keeps its scenario as `old.txt`.
fn committed(project: Project, path: &str) -> Project {
    project.ok(&format!("check --accept {path}"));
    project.write("old.txt", &project.read(path));
    ["init -q", "add .", "commit -qm first"].into_iter().for_each(|it| git(&project, it));
    project
}

fn since(project: &Project, flags: &str) -> Value {
    let printed = project.ok(&format!("check --since HEAD --format json {flags}")).stdout;
    serde_json::from_str::<Value>(&printed).unwrap()["scenarios"][0]["since"].take()
}

/// Gives the headings of the tables, and the rows of the first.
fn outline(markdown: &str) -> Vec<&str> {
    let is_input = |line: &str| line.matches(" | ").count() == 1 && !line.starts_with("| input");
    markdown.lines().filter(|line| line.starts_with("**") || is_input(line)).collect()
}

#[test]
fn an_accepted_change_is_shown_by_cause_and_compare_shows_the_same() {
    let project = committed(coins("gone = { health = 1, power = 2, dex = 99_999 }\n"), FILE);
    project.edit(FILE, "dex = 220", "dex = 365");
    project.edit(FILE, "wall =", "'stone wall' =");
    project.edit(
        FILE,
        "gone = { health = 1, power = 2, dex = 99_999",
        "'<new>' = { health = 1, power = 1, dex = 220",
    );
    project.ok("check --accept");
    let printed = project.ok("check --since HEAD --markdown check.md").stdout;
    assert_fits_the_terminal(&printed);
    assert_has(
        &printed,
        &["Since HEAD\n", "1 moved, 1 new, 1 removed, 2 did not move", "220 → 365"],
    );

    project.write("old.toml", &project.read("old.txt"));
    (0..2).for_each(|_| drop(project.ok("compare old.toml fightlab.toml --markdown compare.md")));
    let expected = [
        "**Changed inputs**",
        "| monsters.even.dex | 220 → 365 |",
        "| monsters.wall | renamed to stone wall |",
        "| monsters.\"&lt;new&gt;\" | new |",
        "| monsters.gone | removed |",
        "**Moved by monsters.even.dex**",
        "**New matchups**",
        "**Removed matchups**",
    ];
    assert_eq!(outline(&project.read("check.md")), expected);
    assert_eq!(outline(&project.read("compare.md")), expected);

    let moves = since(&project, "")["moves"].take();
    let win_rate = |foe: &str, side: &str| {
        let mut moves = moves.as_array().unwrap().iter();
        moves.find(|it| it["foe"] == foe && it["metric"] == "win_rate").unwrap()[side].as_f64()
    };
    for (foe, side, odds) in [
        ("even", "baseline", 0.5),
        ("even", "value", 0.3),
        ("<new>", "value", 0.5),
        ("gone", "baseline", 0.0),
    ] {
        assert!((win_rate(foe, side).unwrap() - odds).abs() < 0.006, "{foe} {side}");
    }
}

#[test]
fn a_rename_is_followed_through_parties_entries_and_other_changes() {
    let project = committed(
        Project::with(
            "rules = 'grinweld'\nfights = 5000\nheroes.ace = { vit = 1, dex = 101, weapon_mastery = 100 }
            monsters.rat = { health = 1, power = 1, dex = 220 }\ngauntlets.sewer.stages = ['rat', { one_of.rat = 1 }]
            matchups = [{ name = 'duel', foe = 'rat' }, { name = 'run', foe = 'sewer' }]",
        ),
        FILE,
    );
    for (from, to) in [("rat", "mouse"), ("sewer", "drain"), ("duel", "single"), ("101", "61")] {
        project.edit(FILE, from, to);
    }
    let since = since(&project, "--accept");
    let inputs = since["inputs"].as_array().unwrap().iter();
    let inputs =
        Vec::from_iter(inputs.map(|it| json!([it["change"], it["baseline"], it["value"]])));
    let renamed = |from, to| json!(["renamed", from, to]);
    let changed = json!(["changed", "101", "61"]);
    assert_eq!(
        inputs,
        [changed, renamed("rat", "mouse"), renamed("sewer", "drain"), renamed("duel", "single")]
    );
    let moves = since["moves"].as_array().unwrap();
    assert!(moves.iter().all(|it| it["causes"] == json!(["heroes.ace.dex"])), "{moves:?}");
    assert!(["single", "run"].iter().all(|name| moves.iter().any(|it| it["matchup"] == *name)));
}

#[test]
fn what_an_own_metric_reads_is_a_cause_only_where_that_metric_moved() {
    // The ace never beats the wall, so there `cost` is undefined before and after.
    let scenario = "rules = 'grinweld'\nfights = 5000\nvariables = { price = 100, unread = 7 }
        heroes.ace = { vit = 200, dex = 101, weapon_mastery = 100, tags.level = 3 }
        monsters.rat = { health = 1, power = 1, dex = 220 }
        monsters.wall = { health = 1, power = 10, dex = 99_999 }
        metrics = { cost = '= gold / win_rate', gold = '= price * hero.level * ttk_mean' }";
    for (from, to, cause) in [
        ("price = 100, unread = 7", "price = 200, unread = 8", "variables.price"),
        ("level = 3", "level = 6", "heroes.ace.tags.level"),
        ("= price", "= 2 * price", "metrics.gold"),
    ] {
        let project = committed(Project::with(scenario), FILE);
        project.edit(FILE, from, to);
        project.edit(FILE, "power = 10,", "power = 20,");
        project.ok("check --accept --since HEAD --markdown check.md");
        project.ok("compare old.txt fightlab.toml --markdown compare.md");
        for report in ["check.md", "compare.md"].map(|name| project.read(name)) {
            assert_has(
                &report,
                &[&format!("**Moved by {cause}**"), "**Moved by monsters.wall.power**"],
            );
        }
    }
}

#[test]
fn a_filter_on_either_name_keeps_a_rename_whole() {
    let project = committed(coins(""), FILE);
    project.edit(FILE, "wall =", "rock =");
    for name in ["wall", "rock"] {
        project.ok(&format!("compare old.txt {FILE} --foe {name} --markdown m.md"));
        assert_has(&project.read("m.md"), &["Matchups: 1 did not move."]);
    }
}

#[test]
fn a_scenario_in_a_folder_may_be_unchanged_new_or_have_had_a_damaged_baseline() {
    let project = Project::empty();
    project.write("a/[b].toml", COINS);
    project.write(&format!("c/{BASELINE}"), "nonsense");
    let project = committed(project, "a/[b].toml");
    assert_has(
        &project.ok("check a --since HEAD").stdout,
        &["No input changed. Matchups: 3 did not move."],
    );

    project.write("a/new.toml", COINS);
    assert_has(
        &project.ok("check a/new.toml --accept --since HEAD").stdout,
        &["has no baseline", "3 new"],
    );
    project.write("c/fightlab.toml", COINS);
    project.write(&format!("c/{BASELINE}"), &project.read("a/new.baseline.csv"));
    assert_has(&project.ok("check c --since HEAD").stderr, &["is damaged"]);
}

#[test]
fn what_git_cannot_give_is_refused_before_anything_is_written() {
    let project = coins("");
    let mut outside = project.command("check --accept --since HEAD");
    let outside = finish(outside.env("GIT_CEILING_DIRECTORIES", project.path("..")));
    assert_eq!(outside.code, Some(2));
    assert_has(&outside.stderr, &["git cannot read"]);
    assert!(!project.path(BASELINE).exists());

    let project = committed(project, FILE);
    for revision in ["origin/mian", "--all", "HEAD..HEAD", "^HEAD", "", "HEAD:", &"1".repeat(40)] {
        project.refuses(&format!("check --since={revision}"), "git knows no revision");
    }
    assert_has(&project.ok("check --since HEAD --format csv").stderr, &["CSV has no place"]);
    let without = finish(project.command("check --since HEAD").env("PATH", project.path("")));
    assert_eq!(without.code, Some(2));
    assert_has(&without.stderr, &["needs git, which is not on the PATH"]);
    project.refuses("compare --markdown old.txt", "not a Markdown report that fightlab wrote");
}

#[test]
fn accepting_is_advised_only_while_the_targets_are_met() {
    let project = committed(coins("[[targets]]\nfoe = 'even'\nwin_rate.min = 0.4"), FILE);
    for (dex, flags, is_advised) in [
        (200, "", true),
        (365, "", false),
        (365, "--set monsters.even.dex=200", false),
        (365, "--foe hard --set monsters.hard.dex=200", false),
    ] {
        project.write(FILE, &project.read("old.txt").replace("dex = 220", &format!("dex = {dex}")));
        let flags = format!("check --since HEAD --markdown m.md {flags}");
        for report in [project.exits(1, &flags).stdout, project.read("m.md")] {
            assert_eq!(report.contains("--accept"), is_advised, "{report}");
            assert!(report.contains("Moved by") && !report.contains("Moved from"), "{report}");
        }
    }
}

#[test]
fn a_large_change_fills_a_comment_and_no_more() {
    let project = Project::with(&crowd(40));
    project.ok("compare --fights 1000 --set monsters.*.health*=2 --markdown m.md --format csv");
    let length = project.read("m.md").len();
    assert!((50_000..65_536).contains(&length), "{length}");
}

#[test]
fn a_check_has_the_hero_and_foe_that_its_matchups_share() {
    let project = coins(
        "[[targets]]\nname = 'all'\nwin_rate.spread = 0.9\n[[targets]]\nname = 'one'\nfoe = 'hard'\nwin_rate.max = 0.9",
    );
    project.ok("check --accept");
    let checks = project.checks(0, "");
    for (name, foe) in [
        ("target all: spread: win_rate", json!(null)),
        ("target one: ace vs hard: win_rate", json!("hard")),
        ("baseline: ace vs wall: win_rate", json!("wall")),
    ] {
        let check = named(&checks, name);
        assert_eq!([&check["hero"], &check["foe"]], [&json!("ace"), &foe]);
    }
}
