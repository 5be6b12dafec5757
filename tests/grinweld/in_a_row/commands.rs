//! Attempts through the commands.

use super::fighters;
use crate::support::{Project, Row, assert_has, number};

/// A grind through the den, with pay-outs, rests and deaths.
fn grind(minutes: u32, rest: &str) -> Project {
    let loot = "wc = 22, xp = 12.5, drops = { pelt = 0.3 } }";
    Project::with(&format!(
        "{}[[matchups]]
        foe = 'den'
        in_a_row.minutes = {minutes}
        between = {{ seconds = 4, heal = '5%', rest_below = '50%', rest_per_second = '2%' }}
        on_death.seconds = 60
        {rest}",
        fighters().replace("wc = 22 }", loot)
    ))
}

#[test]
fn a_replay_adds_up_to_the_run() {
    let project = grind(10, "");
    let summary = project.table("run --fights 20 --per-fight --out out").remove(0);
    let events = project.table("replay --count 20");
    let sum = |column: &str, wanted: &dyn Fn(&Row) -> bool| -> f64 {
        events.iter().filter(|row| wanted(row)).map(|row| number(row, column)).sum()
    };
    let count = |effect: &str| events.iter().filter(|row| row["effect"] == effect).count() as f64;
    let paid = |action: &str| sum("amount", &|row| row["action"] == action);
    let rounds = sum("round", &|row| ["win", "loss"].contains(&&*row["effect"]));
    let seconds = 2.0 * rounds + sum("seconds", &|row| row["effect"] == "wait");
    let rests = sum("seconds", &|row| row["effect"] == "wait" && row["action"] == "rest");
    for (name, expected) in [
        ("kills_mean", count("win") / 20.0),
        ("deaths_mean", count("loss") / 20.0),
        ("rounds_mean", rounds / 20.0),
        ("xp_per_hour", paid("xp") * 3600.0 / seconds),
        ("drops_per_hour.pelt", paid("drop pelt") * 3600.0 / seconds),
        ("mastery_gains_per_hour", paid("mastery gain") * 3600.0 / seconds),
        ("resting_share", rests / seconds),
        ("foe_damage_per_round", sum("removed", &|row| row["side"] == "foe") / rounds),
    ] {
        assert!(expected > 0.0 && (number(&summary, name) - expected).abs() < 1e-6, "{name}");
    }
    for attempt in project.rows("out/fights.csv") {
        let last = events.iter().rfind(|row| row["fight"] == attempt["fight"]).unwrap();
        assert_eq!(
            [&last["outcome"], &last["hero_health"]],
            [&attempt["outcome"], &attempt["health_left"]]
        );
    }
    assert_has(&project.ok("replay").stdout, &["Fight 3, stage 3: chief", "pause: takes 4 s"]);
}

#[test]
fn shards_of_long_attempts_merge_to_the_same_files() {
    // Attempts of over 4,096 rounds share their bins, and some timeouts end others early.
    let (project, flags) = (grind(600, "max_rounds = 13"), "--fights 40 --xlsx");
    project.ok(&format!("run {flags} --threads 1 --out whole"));
    for shard in 1..=3 {
        project.ok(&format!("run {flags} --shard {shard}/3 --out shards/{shard}"));
    }
    project.ok("merge shards --out merged");
    let [whole, merged] = ["whole", "merged"].map(|folder| project.files(folder));
    for file in [
        "summary.csv",
        "stages.csv",
        "ttk.csv",
        "damage_per_hit.csv",
        "results.xlsx",
        "report.html",
    ] {
        assert!(whole[file] == merged[file], "{file} differs");
    }
    let endings = project.rows("whole/ttk.csv");
    let total = |column| endings.iter().map(|row| number(row, column)).sum::<f64>();
    assert_eq!(total("wins") + total("losses") + total("timeouts"), 40.0);
    assert!(total("timeouts") > 0.0 && number(endings.last().unwrap(), "rounds") > 4096.0);
}

#[test]
fn an_attempt_keeps_its_luck_when_a_value_changes() {
    let project = grind(10, "");
    let row = project.table(
        "compare --fights 2000 --set monsters.whelp.xp=25 --metric xp_per_hour --metric kills_mean",
    );
    let difference =
        |name: &str| number(row.iter().find(|row| row["metric"] == name).unwrap(), "difference");
    assert!(difference("kills_mean") == 0.0 && difference("xp_per_hour") > 0.0);
}

#[test]
fn a_percentile_of_few_won_attempts_has_no_interval() {
    let rows =
        grind(1, "").table("compare --fights 20 --set heroes.knight.str=200 --metric ttk_p95");
    assert!(!rows[0]["before"].is_empty() && rows[0]["difference_high"].is_empty(), "{rows:?}");
}

#[test]
fn check_decides_targets_on_rates_per_hour() {
    let summary = grind(10, "").table("run --fights 4000 --out out").remove(0);
    for (metric, factor, code) in
        [("xp_per_hour", 1.05, 0), ("deaths_per_hour", 1.2, 0), ("deaths_per_hour", 0.8, 1)]
    {
        let target = format!("[[targets]]\n{metric}.max = {}", number(&summary, metric) * factor);
        let stdout = grind(10, &target).exits(code, "check --max-fights 8192 --format json").stdout;
        assert!(!stdout.contains("\"status\": \"undecided\""), "{stdout}");
    }
}

#[test]
fn a_baseline_of_a_grind_holds_on_another_seed_and_catches_a_move() {
    let project = grind(10, "fights = 4000");
    project.ok("check --accept");
    project.ok("check --seed 2");
    let moved = project.exits(1, "check --set monsters.whelp.xp=14 --set monsters.chief.xp=16");
    assert_has(&moved.stdout, &["xp_per_hour"]);
}

#[test]
fn explain_covers_each_line_up_and_the_recovery() {
    let text = grind(10, "").ok("explain").stdout;
    assert_has(&text, &["against whelp", "against brute", "against chief"]);
    assert_has(&text, &["a kill pays", "round(5% of 1200)"]);
}
