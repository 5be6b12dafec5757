//! `[sweep]` and `--sweep`.

use crate::harness::{Project, ROSTER, Row, assert_fits_the_terminal, column, rows};

const FEW: &str = "--fights 200 --format csv";

fn with_sweep(sweep: &str) -> Project {
    Project::with(&format!("{ROSTER}\n[sweep]\n{sweep}"))
}

fn run(project: &Project, arguments: &str) -> Vec<Row> {
    rows(&project.ok(&format!("run {FEW} {arguments}")).stdout)
}

#[test]
fn each_point_is_the_run_of_its_values_and_they_come_in_order() {
    let project = with_sweep(
        r#"
        "constants.damage.class_base" = { from = 1.1, to = 1.2, step = 0.05 }
        "heroes.knight.wc" = { values = [20, 22], with = { "heroes.knight.ac" = [18, 20] } }
        "#,
    );
    let mut swept = run(&project, "").into_iter();
    for base in ["1.1", "1.15", "1.2"] {
        for (wc, ac) in [("20", "18"), ("22", "20")] {
            let point = [
                ("constants.damage.class_base", base),
                ("heroes.knight.wc", wc),
                ("heroes.knight.ac", ac),
            ];
            let sets: String = point.map(|(path, value)| format!(" --set {path}={value}")).concat();
            for mut alone in run(&project, &format!("--no-sweep {sets}")) {
                alone.extend(point.map(|(path, value)| (path.into(), value.into())));
                assert_eq!(swept.next(), Some(alone));
            }
        }
    }
    assert_eq!(swept.next(), None);
}

#[test]
fn any_value_can_be_swept() {
    let project = Project::with(ROSTER);
    let cases: [(&str, &str, &[&str]); 9] = [
        ("constants.hit.melee_base", "0.3:-0.05:-0.1", &["0.3", "0.2", "0.1", "0"]),
        ("monsters.ogre.spell_share", "10%:30%:10%", &["0.1", "0.2", "0.3"]),
        ("monsters.*.power", "100:220:50", &["100", "150", "200"]),
        ("monsters.ogre.power", "7:7:1", &["7"]),
        ("monsters.ogre.power", "9,5,9.0", &["9", "5"]),
        ("constants.monster.can_crit", "true,false", &["true", "false"]),
        ("heroes.knight.slots[0].kind", "weapon,spell", &["weapon", "spell"]),
        ("heroes.knight.shields", "[[],[5,6]]", &["[]", "[5,6]"]),
        ("seed", "1,18446744073709551615", &["1", "18446744073709551615"]),
    ];
    for (path, values, expected) in cases {
        let rows = run(&project, &format!("--hero knight --foe ogre --sweep {path}={values}"));
        assert_eq!(column(&rows, path), expected);
    }
    let rows = run(&project, "--hero knight --foe ogre --sweep fights=10,1k");
    assert_eq!([column(&rows, "fights"), column(&rows, "sweep.fights")], [["10", "1000"]; 2]);
}

#[test]
fn a_swept_tag_changes_who_fights_and_the_columns_cover_every_point() {
    let project = Project::with(&format!(
        "{ROSTER}
        [monsters.ghost]
        health = 9
        power = 9
        tags = {{ tier = 5, kind = 'undead' }}
        [[matchups]]
        hero = 'knight'
        where = 'foe.tier == hero.level'
        [sweep]
        'heroes.knight.tags.level' = {{ values = [3, 5], with = {{ 'monsters.ghost.drops.dust' = [0.1, 0.2] }} }}"
    ).replace("build = \"melee\"", "level = -1"));
    let rows = run(&project, "");
    assert_eq!(column(&rows, "foe"), ["ogre", "ghost"]);
    assert_eq!(column(&rows, "foe.kind"), ["", "undead"]);
    assert!(!rows[1]["drops_per_hour.dust"].is_empty());
}

#[test]
fn a_saved_sweep_repeats_with_what_inherits_and_follows_its_values() {
    // The cleric inherits the knight's values, and the troll's speed and dex default to its health.
    let project = with_sweep(
        r#"
        "heroes.knight.str" = { from = 100, to = 200, step = 100 }
        "heroes.knight.gems.jade" = [0, 50]
        "monsters.troll.health" = { values = [100, 300], with = { "monsters.ogre.ac" = { from = 19, to = 20, step = 1 } } }
        [monsters.troll]
        health = 200
        power = 900
        wc = 20
        [monsters.whelp]
        extends = "troll"
        power = 500
        "#,
    );
    project.ok(
        "run --fights 100 --distributions --sweep heroes.knight.slots[1].class=1,30 --out first",
    );
    project.ok("run first/run.json --distributions --threads 1 --out again");
    assert_eq!(project.names_in("first").len(), 8);
    assert_eq!(project.rows("first/summary.csv").len(), 16 * 8);
    assert!(project.snapshot("first") == project.snapshot("again"));
    assert!(project.rows("first/ttk.csv")[0].contains_key("monsters.ogre.ac"));
    project.ok("run --fights 10 --out first");
    assert_eq!(project.names_in("first"), ["report.html", "run.json", "summary.csv"]);
}

#[test]
fn a_flag_replaces_the_files_axis_of_the_same_path() {
    let project = with_sweep("'monsters.ogre.power' = [1, 2]\n'heroes.knight.wc' = [3, 4]");
    let rows = run(&project, "--hero knight --foe ogre --sweep monsters.ogre.power=7");
    assert_eq!(
        [column(&rows, "monsters.ogre.power"), column(&rows, "heroes.knight.wc")],
        [["7", "7"], ["3", "4"]]
    );
    assert!(
        project
            .ok(&format!("run {FEW} --set monsters.*.power=9"))
            .stderr
            .contains("replaces what --set")
    );
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause_before_anything_runs() {
    let project = Project::with(ROSTER);
    for (sweep, cause) in [
        ("monsters.ogre.power=1:5:0", "the step is 0"),
        ("monsters.ogre.power=5:1:1", "this range is empty"),
        ("monsters.ogre.power=[]", "at least one value"),
        ("monsters.ogre.power=1:5", "three parts"),
        ("monsters.ogre.power=1,,2", "a value is missing"),
        ("monsters.ogre.power=1:nan:1", "`to` cannot be"),
        ("monsters.ogre.power", "needs a path, `=` and its values"),
        ("heroes.knight.slots[0].kind=1:3:1", "is text, not a number"),
        ("monsters.dragon*.power=1:3:1", "no monster matches"),
        ("monsters.ogre.powr=1:3:1", "did you mean `power`?"),
        ("monsters.ogre.power=1:2:0.5", "point monsters.ogre.power = 1.5"),
        ("monsters.ogre.xp=1e14:1.0000000000001e14:0.001", "too small"),
        ("monsters.ogre.power=1:1e300:1", "limit of 1,000,000"),
        ("monsters.ogre.power=1:300000:1", "limit of 1,000,000"),
        ("monsters.ogre.power=1,2 --sweep monsters.*.power=3,4", "swept twice"),
        ("monsters.ogre.power*=1,2 --sweep monsters.ogre.power*=3,4", "swept twice"),
        // Each value is valid by itself, and only the last pair is not.
        ("constants.heal.min_divisor=9,3 --sweep constants.heal.max_divisor=1,4", "upside down"),
    ] {
        project.refuses(&format!("run --fights 1e12 --sweep {sweep}"), cause);
    }
    assert_eq!(project.names_in(""), ["fightlab.toml"]);
    for (sweep, cause) in [
        ("monsters.ogre.power = [1, 2]", "stands in quotes"),
        ("'monsters.ogre.power' = 5", "a list of values"),
        ("'monsters.ogre.power' = { from = 1, to = 2 }", "needs `step`"),
        ("'monsters.ogre.power' = { from = 1, to = 2, stepp = 1 }", "did you mean `step`?"),
        ("'monsters.ogre.power' = { from = 1, values = [1] }", "not both"),
        (
            "'monsters.ogre.power' = { values = [1, 2], with = { 'monsters.ogre.ac' = [1] } }",
            "2, not 1",
        ),
    ] {
        with_sweep(sweep).refuses("run", cause);
    }
}

#[test]
fn other_commands_say_that_they_leave_a_sweep_aside() {
    let (swept, plain) = (with_sweep("'monsters.ogre.power' = [1, 2]"), Project::with(ROSTER));
    for command in
        ["explain", "replay", "weights --of heroes.knight.wc", "compare --set heroes.knight.wc=1"]
    {
        let command = format!("{command} --hero knight --foe ogre");
        let finished = swept.ok(&command);
        assert!(finished.stderr.contains("only `run` follows [sweep]"), "{command}");
        assert_eq!(finished.stdout, plain.ok(&command).stdout);
    }
}

#[test]
fn the_library_follows_a_sweep() {
    let run = |values| {
        let text = format!("{ROSTER}\n[sweep]\n'monsters.ogre.power' = {values}");
        fightlab::run(&fightlab::Scenario::parse(&text).unwrap(), &Default::default())
    };
    let results = run("[1, 900]").unwrap();
    assert_eq!(results[4].swept().collect::<Vec<_>>(), [("monsters.ogre.power", "900")]);
    assert!(results[0].metric("win_rate") > results[4].metric("win_rate"));
    assert!(run("[1, 0]").unwrap_err().to_string().contains("power = 0"));
}

#[test]
fn sweeps_of_any_size_fit_the_terminal() {
    let project = Project::with(ROSTER);
    let power = "--sweep monsters.ogre.power=100:900:10";
    for (sweeps, words) in [
        ("--sweep monsters.ogre.power=100,900".into(), "knight"),
        (power.into(), "324 rows"),
        (format!("{power} --sweep heroes.knight.wc=10:22:1"), "heroes.knight.wc across"),
    ] as [(String, _); 3]
    {
        let text = project.ok(&format!("run --fights 2 {sweeps}")).stdout;
        assert_fits_the_terminal(&text);
        assert!(text.contains(words) && text.contains("900"), "{text}");
    }
}

#[test]
fn a_change_that_adds_a_tag_or_a_key_warns() {
    let project = Project::with(ROSTER);
    let warnings = |change: &str| project.ok(&format!("run --fights 1 --quiet {change}")).stderr;
    assert!(warnings("--set heroes.knight.tags.biuld=x").contains("Did you mean `build`?"));
    assert!(warnings("--set monsters.*.drops.clob=0.5").contains("new key `clob`"));
    assert!(warnings("--sweep monsters.ogre.tags.teir=1,2").contains("new tag `teir`"));
    assert_eq!(warnings("--set monsters.imp.drops.club=0.5 --set heroes.*.tags.build=x"), "");
}
