use crate::harness::*;

/// Each side's chance to hit is under 1%, which on a roll of 1 to 100 never lands.
const STALEMATE: &str = "
rules = 'grinweld'
fights = 100
max_rounds = 20
constants.hit.melee_base = 0.5
heroes.a.vit = 10
monsters.b = { health = 10, power = 10 }
";

#[test]
fn a_stalemate_gives_timeouts_and_a_warning() {
    let project = Project::with(STALEMATE);
    let run = project.ok("run --quiet --out out");
    let summary = &project.rows("out/summary.csv")[0];
    assert_eq!(
        ["wins", "losses", "timeouts", "hero_crit_rate"].map(|column| &summary[column]),
        ["0", "0", "100", ""]
    );
    assert_eq!(
        project.read("out/ttk.csv"),
        "hero,foe,rounds,wins,losses,draws,timeouts\na,b,20,0,0,0,100\n"
    );
    assert!(
        run.stderr.starts_with("warning: 1 matchup had timeouts")
            && run.stderr.contains("neither side")
    );
}

#[test]
fn many_timeouts_give_one_short_warning() {
    let stderr = Project::with(&crowd(7)).ok("run --quiet --set max_rounds=1").stderr;
    assert!(
        stderr.contains("49 matchups")
            && stderr.contains("--set max_rounds=10")
            && stderr.lines().count() <= 6
    );
}

#[test]
fn a_hero_who_never_wins_has_empty_cells_and_a_bound() {
    let project = Project::with(ROSTER);
    let run = project.ok("run --hero knight --foe ogre --set heroes.knight.ac=0 --set monsters.ogre.health=1e6 --fights 1M --set monsters.ogre.dex=999 --out out");
    let summary = &project.rows("out/summary.csv")[0];
    for column in [
        "ttk_mean",
        "ttk_se",
        "ttk_p05",
        "ttk_p50",
        "ttk_p95",
        "ttk_seconds_mean",
        "rounds_per_kill",
        "health_left_mean",
    ] {
        assert_eq!(summary[column], "", "{column}");
    }
    let rates =
        ["win_rate_low", "win_rate", "win_rate_high", "loss_rate"].map(|column| &summary[column]);
    assert_eq!(rates, ["0.000000", "0.000000", "0.00000384", "1.000000"]);
    assert_eq!(project.rows("out/health_left.csv"), []);
    assert!(run.stdout.contains("<0.0004%"), "{}", run.stdout);
}

#[test]
fn the_games_own_metrics_follow_from_the_common_ones() {
    let row = Project::with(ROSTER).table("run").remove(0);
    let kills_per_hour = 3600.0 / (2.0 * number(&row, "rounds_per_kill"));
    let expected = [
        ("ttk_seconds_mean", 2.0 * number(&row, "ttk_mean")),
        ("xp_per_hour", 50.0 * kills_per_hour),
        ("drops_per_hour.club", 0.25 * kills_per_hour),
    ];
    for (column, value) in expected {
        assert!((number(&row, column) / value - 1.0).abs() < 1e-6, "{column}");
    }
}

#[test]
fn every_format_and_the_library_give_the_same_summary() {
    let project = Project::with(ROSTER);
    let csv = project.ok("run --format csv --quiet --out out");
    assert_eq!((&csv.stdout, csv.stderr.as_str()), (&project.read("out/summary.csv"), ""));
    let json: serde_json::Value =
        serde_json::from_str(&project.ok("run --format json").stdout).unwrap();
    let markdown = project.ok("run --format markdown").stdout;
    let library =
        fightlab::run(&fightlab::Scenario::parse(ROSTER).unwrap(), &Default::default()).unwrap();
    for (index, row) in rows(&csv.stdout).iter().enumerate() {
        assert_eq!(
            (json[index]["hero"].as_str(), library[index].foe()),
            (Some(&*row["hero"]), &*row["foe"])
        );
        assert!(
            markdown.lines().nth(index + 2).unwrap().contains(&format!("| {} |", row["win_rate"]))
        );
        for (name, value) in library[index].metrics() {
            let in_file = row[name].parse::<f64>().ok();
            assert_eq!(
                (json[index][name].as_f64(), value.is_some()),
                (in_file, in_file.is_some()),
                "{name}"
            );
            assert!(
                value.zip(in_file).is_none_or(|(value, in_file)| (value - in_file).abs() < 1e-6),
                "{name}"
            );
        }
    }
}

#[test]
fn the_table_lists_some_matchups_and_sums_up_many() {
    let listed = Project::with(&crowd(7)).ok("run").stdout;
    assert_eq!(
        listed.lines().filter(|line| line.starts_with('h') && line.contains('%')).count(),
        49
    );
    let summed_up = Project::with(&crowd(30)).ok("run --no-distributions").stdout;
    assert!(summed_up.contains("900 matchups") && summed_up.lines().count() < 45, "{summed_up}");
    assert_fits_the_terminal(&(listed + &summed_up));
}
