//! Gauntlets and fights in a row, as a scenario names them and as the commands change them.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::harness::*;

const EXAMPLE: &str = include_str!("../grinweld/in_a_row/gauntlet.toml");

/// The example's fighters and its gauntlet, with other matchups.
fn scenario(more: &str) -> String {
    format!("fights = 2000\n{}{more}\n", EXAMPLE.split_once("[[matchups]]").unwrap().0)
}

fn example() -> Project {
    Project::with(&format!("fights = 2000\n{EXAMPLE}"))
}

#[test]
fn a_gauntlet_within_another_plays_as_its_stages() {
    let project = Project::with(&scenario(
        "[gauntlets]\nouter.stages = ['brute', 'den', ['whelp']]\n\
         flat.stages = ['brute', 'whelp', { one_of = ['whelp', 'whelp', 'whelp', 'brute'] }, 'chief', 'whelp']\n\
         [[matchups]]\nfoe = 'gauntlets.*'\nbetween.heal = '30%'",
    ));
    let rows = project.table("run");
    assert_eq!(column(&rows, "foe"), ["den", "outer", "flat"]);
    for metric in ["wins", "rounds_mean"] {
        assert!(rows[1][metric] == rows[2][metric] && rows[0][metric] != rows[1][metric]);
    }
}

#[test]
fn every_value_of_an_attempt_reaches_its_matchup_with_the_same_luck() {
    let project = example();
    let win_rate =
        |flags: &str| number(&project.table(&format!("run --foe den {flags}"))[0], "win_rate");
    let before = win_rate("");
    for (path, point) in [
        ("monsters.chief.wc", "1"),
        ("monsters.brute.wc", "1"),
        ("gauntlets.den.stages[1].one_of.chief", "1"),
        ("matchups.den.between.heal", "0.01"),
    ] {
        let change = format!("--set {path}+={point}");
        let gain = win_rate(&change) - before;
        let weight = number(&project.table(&format!("weights --foe den --of {path}"))[0], "weight");
        let causes =
            project.table(&format!("compare --foe den --metric win_rate --causes {change}"));
        assert!(gain != 0.0 && (weight - gain).abs() < 1e-9, "{path}");
        assert!((number(&causes[0], "difference") - gain).abs() < 1e-9, "{path}");
        assert!(causes[0].values().any(|cell| cell.contains(path)), "{causes:?}");
    }
    // With the same luck, more healing loses none of the attempts that were won.
    let outcomes = |flags: &str| {
        project.ok(&format!("run --foe den --per-fight --out each {flags}"));
        project.rows("each/fights.csv")
    };
    let (plain, healed) = (outcomes(""), outcomes("--set matchups.den.between.heal=0.2"));
    let wins = |rows: &[Row]| Vec::from_iter(rows.iter().map(|row| row["outcome"] == "win"));
    assert!(wins(&plain).into_iter().zip(wins(&healed)).all(|(plain, healed)| healed || !plain));
}

#[test]
fn an_entry_goes_by_its_name_unless_another_shares_it() {
    let entry =
        |name, foe| format!("[[matchups]]\nname = '{name}'\nfoe = '{foe}'\nin_a_row.times = 3\n");
    let entries = [entry("a b", "den"), entry("c", "whelp"), entry("c", "brute")];
    let project = Project::with(&scenario(&entries.concat()));
    let rows = project.table(
        "weights --fights 50 --of matchups[*].in_a_row.times --per matchups[0].in_a_row.times",
    );
    let entries = ["matchups.\"a b\"", "matchups[1]", "matchups[2]"];
    assert_eq!(column(&rows, "path"), entries.map(|entry| format!("{entry}.in_a_row.times")));
}

#[test]
fn a_run_has_stages_only_if_it_plays_some() {
    let project =
        Project::with(&scenario("[[matchups]]\nfoe = 'den'\n[[matchups]]\nfoe = 'whelp'"));
    for (foe, has_stages) in [("den", true), ("whelp", false)] {
        project.ok(&format!("run --foe {foe} --out out"));
        assert_eq!(project.path("out/stages.csv").exists(), has_stages);
    }
}

#[test]
fn a_sweep_of_attempts_is_saved_and_played_again() {
    let project = example();
    let sweeps =
        "--sweep matchups[0].in_a_row.times=1,5 --sweep gauntlets.den.stages[0]=whelp,chief";
    let rows = project.table(&format!("run --fights 200 {sweeps} --out first"));
    let wins = |row: usize| number(&rows[row], "wins");
    assert!(wins(0) > wins(6) && wins(2) > wins(5) && wins(1) == wins(10), "{rows:?}");
    project.ok("run first/run.json --out again");
    assert_eq!(project.snapshot("first"), project.snapshot("again"));
}

#[test]
fn tune_writes_a_rest_and_a_weight() {
    let project = example();
    let targets = "[[targets]]\nmatchups = 'no rest'\nwin_rate = { min = 0.55, max = 0.85 }\n\
        [[targets]]\nfoe = 'den'\nwin_rate = { min = 0.5, max = 0.82 }\n\
        [tune]\n'matchups[0].between.heal' = { min = 0, max = 0.5 }\n\
        'gauntlets.den.stages[1].one_of.chief' = { min = 0, max = 10 }\n";
    project.write("fightlab.toml", &(project.read("fightlab.toml") + targets));
    project.ok("tune --write");
    let tuned = project.read("fightlab.toml");
    assert!(
        tuned.contains("between.heal = 0.") && tuned.contains("brute = 1, chief = "),
        "{tuned}"
    );
    project.ok("check --accept");
    let baseline = project.read("fightlab.baseline.csv");
    assert!(
        baseline.contains("gauntlets.den.stages[1].one_of.chief")
            && baseline.contains("in_a_row.times")
    );
}

#[test]
fn bad_attempts_are_refused_at_their_place() {
    let entry = |keys: &str| format!("[[matchups]]\nfoe = 'brute'\n{keys}");
    let rest = |keys: &str| entry(&format!("in_a_row.times = 2\nbetween = {keys}"));
    let long =
        format!("[gauntlets]\na.stages = [{}]\nb.stages = §['a', 'a']", "'den', ".repeat(200));
    for (text, words) in [
        ("[gauntlets]\na.stages = ['whelp', §'a']".into(), "holds itself: a -> a"),
        (
            "[gauntlets]\na.stages = [{ one_of = §{ whelp = 0, brute = 0 } }]".into(),
            "no weight above 0",
        ),
        ("[gauntlets]\na.stages = §[]".into(), "has no stages"),
        ("[gauntlets]\na.stages = [{ one_of = { §den = 1 } }]".into(), "is a gauntlet"),
        ("[gauntlets]\na.stages = [{ §whelp = 3 }]".into(), "one_of"),
        ("[parties]\na.members = [§'den']".into(), "is a gauntlet"),
        (long, "has 1200 stages"),
        ("[[matchups]]\nhero = §'den'".into(), "cannot be the hero"),
        ("[[matchups]]\nfoe = [§'den', 'whelp']".into(), "is a gauntlet"),
        (
            "[gauntlets]\na.stages = [['whelp', 'whelp']]\n[[matchups]]\nfoe = §'a'".into(),
            "`whelp + whelp` is 2",
        ),
        (entry("in_a_row = §5"), "how often or how long"),
        (entry("in_a_row = { times = 2, minutes = §3 }"), "not both"),
        (entry("in_a_row.minutes = §20_000"), "10,080"),
        (entry("between = §{ heal = 0.1 }"), "only one fight"),
        (rest("{ rest_below = 0.5, rest_per_second = §0 }"), "never ends"),
        (rest("{ rest_below = §0.5 }"), "never ends"),
        ("[[matchups]]\nfoe = 'den'\nin_a_row.times = §500_000".into(), "the limit is a million"),
    ] {
        assert_refused_at(&scenario(&text), words);
    }
    example().refuses("run --set gauntlets.den.stages[0].one_of.brute=1", "not a `one_of`");
    Project::with(&scenario("")).refuses("run --foe den", "`foe = \"den\"`");
}

#[test]
fn a_run_of_years_says_so_before_it_starts() {
    let week =
        "[[matchups]]\nfoe = 'whelp'\nfights = 1e9\nin_a_row.minutes = 10_000\non_death = {}";
    let project = Project::with(&scenario(week));
    let search = |outcome: &str| {
        format!("replay --find {outcome} --fights 1e11 --set matchups[0].in_a_row.minutes=120")
    };
    // Over two hours the knight nearly always dies once, and no fight is ever drawn.
    for (command, warns) in [
        ("run", true),
        ("replay --find longest", true),
        (&search("draw"), true),
        (&search("loss"), false),
    ] {
        let mut run = project.command(&format!("{command} --threads 1"));
        let mut run = run.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut first = String::new();
        let read = BufReader::new(run.stderr.take().unwrap()).read_line(&mut first);
        run.kill().unwrap();
        run.wait().unwrap();
        assert!(read.is_ok() && !first.contains("error"), "{command}: {first}");
        assert_eq!(first.contains("this may take about"), warns, "{command}: {first}");
    }
}

#[test]
fn a_run_that_stops_at_a_precision_does_not_warn_of_years() {
    let hour = "[[matchups]]\nfoe = 'whelp'\nfights = 1e11\nin_a_row.minutes = 60\non_death = {}";
    let ran = Project::with(&scenario(hour)).ok("run --precision 0.05");
    assert!(!ran.stderr.contains("may take"), "{}", ran.stderr);
}

#[test]
fn a_party_waits_as_a_whole_and_every_row_has_its_deaths_an_hour() {
    let project = Project::with(
        "rules = { file = 'a.rules', text = '''const round_seconds = 1\nturn { hit(5) }''' }
         fights = 10
         heroes.a.health = 10
         monsters.b.health = 15
         parties.duo.members = { a = 2 }
         [[matchups]]
         name = 'once'
         hero = 'duo'
         foe = 'b'
         in_a_row.times = 9
         between.seconds = 4
         [[matchups]]
         name = 'again'
         hero = 'duo'
         foe = 'b'
         in_a_row.times = 9
         on_death = {}",
    );
    let replay = project.ok("replay --matchup once").stdout;
    assert!(replay.contains("  heroes, pause: takes 4 s"), "{replay}");
    let rate = number(&project.table("run")[0], "deaths_per_hour");
    let text = project.ok("run").stdout;
    let row = text.lines().find(|line| line.contains("once")).unwrap();
    assert!(rate > 100.0 && row.contains(&format!(" {rate:.0}")), "{rate} in\n{text}");
}

#[test]
fn damage_beyond_32_bits_stays_with_its_attempt() {
    let project = Project::with(
        "rules = { file = 'a.rules', text = '''hero turn { if chance(80%) { hit(2e9) } }\nmonster turn { hit(1) }''' }
         fights = 5000
         heroes.a.health = 1
         monsters.b.health = 2e9
         [[matchups]]
         foe = 'b'
         in_a_row.times = 9",
    );
    let rows = project.table("run");
    let figure = |metric: &str| number(&rows[0], metric);
    assert!((figure("hero_damage_per_fight_mean") / 2e9 - figure("kills_mean")).abs() < 1e-5);
    // With k kills, the spread follows from the chance 0.8^k of getting so far.
    let moment =
        |weight: fn(f64) -> f64| (1..=9).map(|k| weight(k.into()) * 0.8_f64.powi(k)).sum::<f64>();
    let spread = (moment(|k| 2.0 * k - 1.0) - moment(|_| 1.0).powi(2)).sqrt();
    assert!((figure("hero_damage_per_fight_sd") / 2e9 / spread - 1.0).abs() < 0.03);
}

#[test]
fn the_manuals_example_and_paths_work() {
    let page = include_str!("../../docs/gauntlets.md");
    let project =
        Project::with(page.split_once("```toml\n").unwrap().1.split_once("```").unwrap().0);
    let paths = page
        .split_once("| Path |")
        .unwrap()
        .1
        .lines()
        .filter_map(|row| row.strip_prefix("| `")?.split_once('`'));
    let changes: String = paths.map(|(path, _)| format!(" --set {path}*=2")).collect();
    assert_eq!(changes.matches("--set").count(), 3);
    assert_eq!(
        column(&project.table(&format!("run --fights 20{changes}")), "matchup"),
        ["dungeon", "grind"]
    );
}
