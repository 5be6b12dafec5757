//! `tune` and `ranges`: their answers are judged by `run`, on another seed.

use crate::harness::*;

fn duel_with(more: &str) -> String {
    let fighters = REFERENCE.split("[[").next().unwrap();
    format!("{fighters}{more}")
}

fn answer(project: &Project, arguments: &str) -> Vec<Row> {
    project.table(&format!("tune {arguments}"))
}

fn after(answer: &[Row], path: &str) -> f64 {
    number(answer.iter().find(|row| row["path"] == path).unwrap(), "after")
}

fn measured(project: &Project, changes: &str, metric: &str) -> Vec<f64> {
    let run = project.table(&format!("run --fights 200k --seed 99 --no-distributions {changes}"));
    run.iter().map(|row| number(row, metric)).collect()
}

/// Each fight takes 2,000 rounds, so even the first reading is far from done when the time is up.
fn slow_duel(band: &str) -> Project {
    Project::with(&format!(
        "rules = {{ file = 'a.rules', text = 'turn {{ hit(d2) }}' }}\nheroes.a.health = 3000\nmonsters.b.health = 3000\n\
         targets = [{{ win_rate = {band} }}]\nmax_rounds = 9000"
    ))
}

#[test]
fn a_search_that_is_out_of_time_says_so_and_writes_nothing() {
    let project = slow_duel("{ min = 0.5, max = 0.5001 }");
    let before = project.snapshot("");
    let tune = "tune --vary monsters.b.health=2000:4000 --max-fights 2000 --write --time";
    assert_has(&project.exits(3, &format!("{tune} 1ms")).stdout, &["The time ran out"]);
    assert_eq!(project.snapshot(""), before);
    for time in ["0", "-1", "soon", "5 days", "1e400"] {
        assert_eq!(finish(project.command(tune).arg(time)).code, Some(2), "{time}");
    }
}

#[test]
fn the_page_of_a_search_that_is_out_of_time_does_not_call_the_targets_impossible() {
    let project = slow_duel("{ min = 0.9, max = 0.9001 }");
    let tune = "tune --vary monsters.b.health=2000:4000 --max-fights 2000 --time 1ms --html t.html";
    assert_eq!(finish(&mut project.command(tune)).code, Some(3));
    let page = project.read("t.html");
    assert!(page.contains("The time ran out") && !page.contains("cannot be met"));
}

#[test]
fn a_search_that_is_cut_short_says_so_even_if_the_targets_are_met() {
    let project = slow_duel("{ min = 0.1 }");
    let tune = "tune --vary monsters.b.health=2000:4000 --max-fights 2000 --time 1ms";
    assert_has(&project.ok(tune).stdout, &["was cut short"]);
}

#[test]
fn the_answer_is_round_a_tenth_inside_and_no_further_than_need_be() {
    let project = Project::with(&duel_with("[[targets]]\nwin_rate = { min = 0.3, max = 0.5 }"));
    let before = project.snapshot("");
    let vary = "--vary monsters.ogre.power=100:900";
    let power = after(&answer(&project, vary), "monsters.ogre.power");
    assert_eq!(project.snapshot(""), before);
    assert_eq!(power % 5.0, 0.0);
    let win_rate = measured(&project, &format!("--set monsters.ogre.power={power}"), "win_rate")[0];
    assert!((0.44..=0.48).contains(&win_rate), "{power} gives {win_rate}");

    let [one, three] =
        [1, 3].map(|threads| project.ok(&format!("tune {vary} --threads {threads}")).stdout);
    assert_eq!(one, three);
    assert!(one.contains("All targets are met") && one.contains("30% to 50%"), "{one}");
    assert_fits_the_terminal(&one);
    assert_eq!(
        after(&answer(&project, &format!("{vary}:100")), "monsters.ogre.power") % 100.0,
        0.0
    );
}

#[test]
fn margins_that_many_targets_want_give_way_to_one_that_must_hold() {
    // All hold from 46 to 50%, but the five would have their margin only below 45.2%.
    let five = "[[targets]]\nwin_rate = { min = 0.02, max = 0.5 }\n".repeat(5);
    let project =
        Project::with(&duel_with(&(five + "[[targets]]\nwin_rate = { min = 0.46, max = 0.9 }")));
    let power =
        after(&answer(&project, "--vary monsters.ogre.power=100:900"), "monsters.ogre.power");
    let win_rate = measured(&project, &format!("--set monsters.ogre.power={power}"), "win_rate")[0];
    assert!((0.47..=0.49).contains(&win_rate), "{power} gives {win_rate}");
}

#[test]
fn it_finds_its_way_from_a_fight_that_is_never_won() {
    let targets = "[[targets]]\nwin_rate = { min = 0.6, max = 0.8 }\nttk_p50 = { min = 4, max = 5 }\nttk_mean = { max = 9 }\n";
    let tune = "[tune]\n'monsters.ogre.health' = { min = 100, max = 1e6, with = ['speed'] }\nmonsters.ogre.power = { min = 10, max = 1e5 }";
    let hopeless =
        duel_with(&format!("{targets}{tune}")).replace("2400", "240000").replace("3200", "320000");
    let project = Project::with(&hopeless.replace("420", "9000"));
    project.ok("tune --write");
    assert!((0.62..=0.78).contains(&measured(&project, "", "win_rate")[0]));
    assert!((4.0..=5.0).contains(&measured(&project, "", "ttk_p50")[0]));
    assert!(project.ok("tune").stdout.starts_with("Nothing needs to change."));
}

#[test]
fn a_shared_scale_keeps_a_curve_in_shape_and_a_spread_is_closed() {
    let project = Project::with(&duel_with(
        r#"
[monsters.troll]
extends = "ogre"
health = 2000
speed = 3000
[heroes.squire]
extends = "knight"
str = 120
[[targets]]
hero = "knight"
mean_by = ["hero"]
win_rate = { min = 0.5, max = 0.6 }
[[targets]]
mean_by = ["hero"]
win_rate = { spread = 0.1 }
[tune]
"monsters.*.health" = { scale = [0.7, 1.5], shared = true, with = ["speed"] }
"heroes.squire.str" = { offset = [-50, 50] }
"#,
    ));
    let answer = answer(&project, "--write");
    let scale = after(&answer, "monsters.*.health");
    for (path, before) in [
        ("ogre.health", 2400.0),
        ("ogre.speed", 3200.0),
        ("troll.health", 2000.0),
        ("troll.speed", 3000.0),
    ] {
        assert!(
            (after(&answer, &format!("monsters.{path}")) - before * scale).abs() <= 5.0,
            "{path}"
        );
    }
    let wins = measured(&project, "", "win_rate");
    let [knight, squire] = [0, 2].map(|first| (wins[first] + wins[first + 1]) / 2.0);
    assert!((0.51..=0.59).contains(&knight) && (knight - squire).abs() <= 0.09, "{wins:?}");
}

#[test]
fn targets_that_cannot_be_met_are_named_with_the_bound_that_binds() {
    let text = duel_with(
        r#"
[monsters.troll]
extends = "ogre"
power = 100
[[targets]]
name = "hard"
foe = "ogre"
win_rate = { max = 0.3 }
[[targets]]
name = "innocent"
foe = "ogre"
ttk_mean = { max = 30 }
[[targets]]
name = "easy"
foe = "ogre"
loss_rate = { max = 0.2 }
[[targets]]
name = "deadly"
foe = "troll"
win_rate = { max = 0.5 }
[tune]
"monsters.*.power" = { scale = [0.5, 2] }
"#,
    );
    let project = Project::with(&text);
    let finished = project.run("tune --write");
    assert_eq!((finished.code, project.read("fightlab.toml")), (Some(1), text));
    assert_fits_the_terminal(&finished.stdout);
    let said = one_line(&finished.stdout);
    for part in [
        r#""hard: win_rate of knight vs ogre" conflicts with "easy: loss_rate of knight vs ogre" ""#,
        r#""deadly: win_rate of knight vs troll" is out of reach"#,
        "monsters.troll.power is at its upper bound, 200",
    ] {
        assert!(said.contains(part), "no {part} in {}", finished.stdout);
    }
}

#[test]
fn a_range_ends_where_its_target_breaks() {
    let targets = "[[targets]]\nname = 'fair'\nwin_rate = { min = 0.6, max = 0.9 }\n[[targets]]\nname = 'brisk'\nttk_mean = { max = 9 }";
    let project = Project::with(&duel_with(targets));
    let ranges = "ranges --vary monsters.ogre.power=400:900 --vary heroes.knight.wc=1:40";
    assert_fits_the_terminal(&project.ok(ranges).stdout);
    let found = project.table(ranges);
    let (power, class) = (&found[0], &found[1]);
    assert_eq!(
        [&power["low"], &power["low_stop"], &power["high_target"]],
        ["400", "bound", "fair"]
    );
    let at = |path: &str, value: &str| {
        measured(&project, &format!("--set {path}={value}"), "win_rate")[0]
    };
    assert!((at(&power["path"], &power["high"]) - 0.6).abs() < 0.012, "{power:?}");
    assert_eq!(number(class, "high_breaks_at"), number(class, "high") + 1.0);
    assert!(
        at(&class["path"], &class["high"]) <= 0.9
            && at(&class["path"], &class["high_breaks_at"]) > 0.9
    );

    let failing = project.run(&format!("{ranges} --set monsters.ogre.power=800"));
    assert_eq!((failing.code, failing.stdout.as_str()), (Some(1), ""));
    assert!(failing.stderr.contains("fair: win_rate"), "{}", failing.stderr);
}

#[test]
fn a_shared_value_has_no_range_until_its_matches_are_equal() {
    let project = Project::with(&duel_with(
        "[monsters.troll]\nextends = 'ogre'\npower = 300\n[[targets]]\nwin_rate.min = 0.1\n\
         [tune]\n'monsters.*.power' = { min = 300, max = 420, shared = true }",
    ));
    project.refuses("ranges", "its matches differ");
    project.ok("tune --write");
    project.ok("ranges");
}

#[test]
fn bad_bounds_are_refused_with_their_cause() {
    let target = "[[targets]]\nwin_rate = { min = 0.5 }\n";
    for (entry, cause) in [
        ("'monsters.ogre.power' = { min = 100, max = 900, step = 0 }", "a step of 0"),
        ("'monsters.ogre.power' = { min = 900, max = 100 }", "is empty"),
        ("'monsters.ogre.wc' = { min = 20.2, max = 20.8 }", "holds no whole number"),
        ("'monsters.ogre.wc' = { offset = [-90, -80] }", "holds no value that its field allows"),
        ("'monsters.ogre.wc' = { min = 21, max = 24, step = 5 }", "holds no multiple of 5"),
        ("'heroes.knight.slots[0].kind' = { min = 1, max = 2 }", "is text, not a number"),
        ("'monsters.orge.power' = { min = 1, max = 2 }", "did you mean `ogre`?"),
        ("'monsters[tier=9].power' = { min = 1, max = 2 }", "has the tag `tier`"),
        ("'monsters.ogre.power' = { min = 1 }", "needs both"),
        ("'monsters.ogre.power' = 5", "has no bounds"),
        ("'monsters.ogre.power' = { min = 1, max = 2, scale = [1, 2] }", "two kinds of bounds"),
        ("'monsters.ogre.power' = { scale = [1, 2], shard = true }", "did you mean `shared`?"),
        ("'monsters.ogre.power' = { scale = [1, 2], with = ['sped'] }", "did you mean `speed`?"),
        ("'monsters.ogre.power' = { scale = [1, 2], with = ['power'] }", "set twice"),
        ("'monsters.ogre.power' = { scale = [1, nan] }", "not finite"),
        ("'monsters.ogre.sc' = { scale = [1, 2] }", "no scale can change"),
        ("'monsters.ogre.spell_share' = { min = 0, max = 60 }", "write \"60%\""),
        ("seed = { min = 1, max = 2 }", "is a setting"),
    ] {
        Project::with(&duel_with(&format!("{target}[tune]\n{entry}"))).refuses("tune", cause);
    }
    let project = Project::with(&duel_with(target));
    for command in ["tune", "ranges"] {
        for (flags, cause) in [
            ("", "no value may vary"),
            ("--vary monsters.ogre.power=100:900:0", "a step of 0"),
            ("--vary monsters.ogre.power=5:5", "is empty"),
            ("--vary monsters.ogre.power=100", "PATH=MIN:MAX"),
            ("--vary monsters.ogre.power=low:high", "cannot be the text"),
            ("--vary monsters.z*.power=1:2", "no monster matches"),
        ] {
            project.refuses(&format!("{command} {flags}"), cause);
        }
    }
    project.refuses(
        "tune --vary monsters.ogre.power=1:2 --write --set heroes.knight.wc=3",
        "--write cannot",
    );
    Project::with(&duel_with("")).refuses("tune --vary monsters.ogre.power=1:2", "has no targets");
}

#[test]
fn a_saved_run_can_be_tuned_like_its_scenario() {
    let more = "[[targets]]\nwin_rate = { max = 0.5 }\n[tune]\n'monsters.*.power' = { scale = ['50%', 2] }";
    let project = Project::with(&duel_with(more));
    project.ok("run --fights 1 --out saved");
    assert_eq!(answer(&project, "saved/run.json"), answer(&project, ""));
    let saved = project.read("saved/run.json");
    project.ok("tune saved/run.json --write --out saved");
    assert_eq!((project.read("saved/run.json"), project.rows("saved/tuned.csv").len()), (saved, 1));
}
