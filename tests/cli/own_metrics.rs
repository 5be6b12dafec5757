//! `[metrics]` in every command, against odds that follow from the rules.

use crate::harness::{Project, number, rows};
use crate::report::{assert_has_the_summary, items, model_of};

/// Fights of one round and one second, which the hero wins if `110 × its dex / the foe's dex` is above a roll of 1 to 100:
/// half of them against the rat, for 18,000 XP an hour, and never against the wall.
const GRIND: &str = "
rules = 'grinweld'
fights = 20_000
constants.round_seconds = 1
variables.hours_a_day = 2
heroes.ace = { vit = 1, dex = 101, weapon_mastery = 100, tags = { xp_needed = 90_000, build = 'quick' } }
monsters.rat = { health = 1, power = 1, dex = 220, xp = 10, tags.tier = 1 }
monsters.wall = { health = 1, power = 1, dex = 99_999, xp = 10, tags.tier = 2 }
[metrics]
days = '= hours / hours_a_day'
hours = '= hero.xp_needed / xp_per_hour'
";

fn grind(more: &str) -> Project {
    Project::with(&format!("{GRIND}{more}\n"))
}

#[test]
fn they_are_columns_that_follow_from_the_others_and_are_empty_where_undefined() {
    let project = grind(
        "slow = '= ttk_mean * foe.tier'\nguarded = '= if win_rate > 0 { ttk_mean } else { -7 }'\n\
         quick = \"= if hero.build == 'quick' { 3 } else { 4 }\"",
    );
    let summary = project.table("run");
    let (rat, wall) = (&summary[0], &summary[1]);
    let hours = 90_000.0 / (number(rat, "wins") / 20_000.0 * 36_000.0);
    assert!((number(rat, "hours") - hours).abs() < 1e-6 && (hours - 5.0).abs() < 0.2);
    assert!((number(rat, "days") - hours / 2.0).abs() < 1e-6);
    assert_eq!(["slow", "guarded", "quick"].map(|name| number(rat, name)), [1.0, 1.0, 3.0]);
    assert_eq!(
        ["hours", "days", "slow", "guarded"].map(|name| &wall[name]),
        ["", "", "", "-7.000000"]
    );

    let scenario = fightlab::Scenario::parse(GRIND).unwrap();
    let results = fightlab::run(&scenario, &fightlab::RunOptions::default()).unwrap();
    assert!((results[0].metric("hours").unwrap() - hours).abs() < 1e-9);
    assert_eq!(results[1].metric("days"), None);
}

#[test]
fn the_page_shows_them_and_the_metrics_that_targets_name_without_being_asked() {
    let project =
        grind("pay = '= 7 * foe.tier'\n[[targets]]\nrounds_mean.max = 5\nwin_rate.max = 1");
    project.ok("run --out out");
    let model = model_of(&project.read("out/report.html"));
    assert_has_the_summary(&model, &project.rows("out/summary.csv"));
    for name in ["rounds_mean", "days", "hours", "pay"] {
        assert!(
            items(&model["metrics"]).iter().any(|it| it["name"] == name && it["isChief"] == true)
        );
    }
}

#[test]
fn a_saved_run_and_shards_give_the_same_summary() {
    let project = grind("");
    project.ok("run --out whole");
    project.ok("run whole/run.json --out again");
    project.ok("run --shard 1/2 --out parts/1");
    project.ok("run --shard 2/2 --out parts/2");
    project.ok("merge parts --out merged");
    let summary = project.read("whole/summary.csv");
    assert!(summary.lines().next().unwrap().ends_with(",days,hours"));
    assert_eq!(project.read("again/summary.csv"), summary);
    assert_eq!(project.read("merged/summary.csv"), summary);
}

#[test]
fn each_point_of_a_sweep_has_its_own_tags_and_variables() {
    let sweep =
        "[sweep]\n'heroes.ace.tags.xp_needed' = [1000, 3000]\n'variables.hours_a_day' = [1, 4]";
    let summary = grind(sweep).table("run --foe rat");
    let days = Vec::from_iter(summary.iter().map(|row| number(row, "days")));
    for (found, factor) in days.iter().zip([1.0, 0.25, 3.0, 0.75]) {
        assert!((found / days[0] / factor - 1.0).abs() < 1e-3, "{days:?}");
    }
    assert_eq!(days.len(), 4);
}

#[test]
fn an_interval_holds_the_exact_answer_whatever_the_formula() {
    for (formula, truth) in [
        ("days", 2.5),
        ("win_rate - loss_rate - timeout_rate + 1", 1.0),
        ("abs(win_rate - 0.5) + 1", 1.0),
        ("(win_rate - 0.5) ^ 2 + 1", 1.0),
        ("-1 / (win_rate - 1)", 2.0),
        ("log(win_rate, 2) * -ttk_p50", 1.0),
        ("2 ^ sqrt(8 * win_rate)", 4.0),
        ("min(win_rate, 0.5) + max(win_rate, 0.5)", 1.0),
        ("floor(2 * win_rate)", 1.0),
        ("if win_rate > 0.5 { 2 } else { 1 }", 1.0),
        ("if win_rate == 0.5 { 2 } else { 1 }", 2.0),
    ] {
        let target = format!("[[targets]]\nfoe = 'rat'\nx = {{ min = {truth}, max = {truth} }}");
        let project = grind(&format!("x = '= {formula}'\n{target}"));
        let check = &project.checks(3, "--max-fights 16384")[0];
        let [low, high] = ["low", "high"].map(|end| check[end].as_f64().unwrap());
        assert!(low <= truth && truth <= high && high - low <= 1.0, "{formula}: {check}");
    }
}

#[test]
fn a_target_passes_or_fails_but_never_passes_what_may_be_undefined() {
    let target = |more: &str, body: &str| grind(&format!("{more}\n[[targets]]\n{body}"));
    target("", "foe = 'rat'\nhours = { min = 4.9, max = 5.1 }").checks(0, "");
    target("", "foe = 'rat'\nhours.max = 4.9").checks(1, "");
    target("x = '= 0.1 * 3 * foe.tier'", "foe = 'rat'\nx.max = 0.3").checks(0, "");
    let check = &target("", "foe = 'wall'\nhours.min = 1").checks(1, "--max-fights 20k")[0];
    assert!(check["message"].to_string().contains("no value for its formula"), "{check}");
    // The divisor is 0 in truth, though no estimate is.
    let project = target("x = '= min(1, abs(1 / (win_rate - 0.5)))'", "foe = 'rat'\nx.max = 2");
    project.checks(3, "--max-fights 20k");
}

#[test]
fn check_writes_a_huge_value_as_it_does_the_bound() {
    let project = grind("x = '= 2.52e29'\n[[targets]]\nx.min = 1e30");
    let said = project.exits(1, "check").stdout;
    assert!(said.contains("2.520e29") && !said.contains("2520000"), "{said}");
}

#[test]
fn a_baseline_guards_them_within_their_tolerance() {
    let project = grind("[tolerances]\ndays.relative = '60%'");
    project.ok("check --accept");
    project.ok("check --seed 7");
    project.exits(1, "check --set variables.hours_a_day=0");
    project.write(
        "fightlab.toml",
        &project.read("fightlab.toml").replace("= hero.xp", "= 1.5 * hero.xp"),
    );
    let report = rows(&project.run("check --format csv").stdout);
    let failed = report.iter().filter(|row| row["status"] == "failed").map(|row| &row["name"]);
    assert_eq!(Vec::from_iter(failed), ["baseline: ace vs rat: hours"]);
    assert!(project.run("check").stdout.contains("metrics.hours"));
}

#[test]
fn a_baseline_can_hold_an_interval_that_is_open_on_one_side() {
    for more in [
        "far = '= 1 / abs(win_rate - 0.5)'\nbelow = '= -far'\nacross = '= far - 1e6'",
        // So few attempts are won that nothing bounds their 95th percentile from above.
        "[[matchups]]\nfights = 1000\nin_a_row.times = 2",
    ] {
        let project = grind(more);
        project.ok("check --accept");
        let baseline = project.rows("fightlab.baseline.csv");
        assert!(baseline.iter().any(|row| row["low"] == "0" && row["high"].is_empty()));
        project.ok("check");
    }
}

#[test]
fn compare_pairs_them_and_sees_a_change_that_no_fight_feels() {
    let project = grind("");
    let moved = |change: &str| {
        let row = &project.table(&format!("compare --foe rat --metric hours --set {change}"))[0];
        ["difference_low", "difference_high"].map(|end| number(row, end))
    };
    // Unpaired, the margin would be 0.1.
    for (change, truth) in [
        ("heroes.ace.dex=103", 2.5 / 0.51 - 5.0),
        ("heroes.ace.tags.xp_needed=99000", 0.5),
        ("monsters.rat.xp=11", 5.0 / 1.1 - 5.0),
    ] {
        let [low, high] = moved(change);
        assert!(low < truth && truth < high && high - low < 0.05, "{change}: {low} to {high}");
    }
    project.write("after.toml", "extends = 'fightlab.toml'\nmetrics.hours = '= 1'");
    let row = &project.table("compare fightlab.toml after.toml --foe rat --metric days")[0];
    assert!(
        number(row, "difference_low") < -2.0 && -2.0 < number(row, "difference_high"),
        "{row:?}"
    );
}

#[test]
fn a_change_that_no_fight_feels_is_as_sure_as_the_metric_itself() {
    let project = grind(
        "shifted = '= win_rate + hours_a_day'\nscaled = '= win_rate * hours_a_day'\n\
         traded = '= hours_a_day * win_rate - hours_a_day * loss_rate'\nsteps = '= floor(2 * win_rate)'",
    );
    let interval = |flags: &str, change: &str| {
        let row = &project.table(&format!("compare --fights 1000 {flags} --set {change}"))[0];
        ["difference_low", "difference_high"].map(|end| number(row, end))
    };
    let moved = |flags: &str| interval(flags, "variables.hours_a_day=2.002");
    assert_eq!(moved("--foe rat --metric win_rate"), [0.0; 2]);
    assert!(!project.ok("compare --set variables.hours_a_day=3").stdout.contains("within noise"));
    assert_eq!(moved("--foe rat --metric steps"), [0.0; 2]);
    assert_eq!(moved("--foe rat --metric shifted"), [0.002; 2]);
    for grouping in ["", "--by hero"] {
        let [low, high] = moved(&format!("--foe rat --metric scaled {grouping}"));
        assert!(0.0008 < low && low < 0.001 && 0.001 < high && high < 0.0012, "{low} to {high}");
    }
    // No win was seen, but about four in 1,000 are not ruled out. Each would also be a loss less.
    for (metric, middle, margin) in [("scaled", 0.0, 8e-6), ("traded", -0.002, 16e-6)] {
        let [_, high] = moved(&format!("--foe wall --metric {metric}"));
        assert!(((high - middle) / margin - 1.0).abs() < 0.1, "{metric}: {high}");
    }
    let [low, high] = interval("--foe wall --metric win_rate", "heroes.ace.dex=102");
    assert!(low < -0.003 && 0.003 < high, "{low} to {high}");

    let weights = "weights --fights 100 --foe rat --metric scaled --of variables.hours_a_day";
    let row = &project.table(weights)[0];
    let [low, high] = ["weight_low", "weight_high"].map(|end| number(row, end));
    assert!(0.02 < low && low < 0.05 && 0.05 < high && high < 0.08, "{row:?}");
}

#[test]
fn weights_and_tune_move_them_through_fights_and_through_variables() {
    let project = grind("[[targets]]\nfoe = 'rat'\ndays = { min = 0.9, max = 1.1 }");
    for (path, truth) in
        [("monsters.rat.xp", 2.5 / 1.1 - 2.5), ("variables.hours_a_day", 5.0 / 2.1 - 2.5)]
    {
        let row = &project.table(&format!("weights --foe rat --metric days --of {path}"))[0];
        assert!((number(row, "weight") / truth - 1.0).abs() < 0.03, "{row:?}");
    }
    for (path, low, high) in [("monsters.rat.xp", 23.0, 27.0), ("variables.hours_a_day", 4.6, 5.5)]
    {
        let found = number(&project.table(&format!("tune --vary {path}=1:100"))[0], "after");
        assert!((low..=high).contains(&found), "{path}: {found}");
    }
}

#[test]
fn mistakes_are_refused_at_their_place_with_a_remedy() {
    for (line, words) in [
        ("a = '= b'\nb = '= 1 + a'", ["`a` reads `b` reads `a`", "without the next"]),
        ("a = '= 1 / xp_per_huor'", ["fightlab.toml:12:12", "did you mean `xp_per_hour`?"]),
        ("a = '= xp_needed'", ["no metric or variable", "`hero.xp_needed`"]),
        ("a = '= wins'", ["only the fights that were played", "use `win_rate`"]),
        ("a = '= hero.build'", ["is the text `quick`", "without quotes"]),
        ("a = '= foe.teir'", ["`ace vs rat` has no tag", "did you mean `foe.tier`?"]),
        ("a = '= 1 +'", ["fightlab.toml:12", "finish it"]),
        ("a = '= d6'", ["cannot roll", "average"]),
        ("a = 'win_rate'", ["metrics.a", "a formula in quotes"]),
        ("win_rate = '= 1'", ["already a metric", "another name"]),
        ("kills_per_hour = '= 1'", ["already a metric of fights in a row", "another name"]),
        ("a = '= kills_mean'", ["has no `kills_mean`", "add `in_a_row"]),
        ("[[targets]]\ndeaths_per_hour.max = 1", ["has no `deaths_per_hour`", "add `in_a_row"]),
        ("hero = '= 1'", ["already a column", "another name"]),
        ("within = '= 1'", ["already a key of a target", "another name"]),
        ("hours_a_day = '= 1'", ["already a variable", "another name"]),
        ("'per day' = '= 1'", ["no formula could read", "letters, digits"]),
    ] {
        let project = grind(line);
        words.into_iter().for_each(|words| project.refuses("run", words));
    }
    grind("").refuses("run --set heroes.ace.tags.xp_needed=lots", "is the text `lots`");
    let with_formula = GRIND.replace("90_000", "'= 100 * level'");
    Project::with(&with_formula).refuses("run", "a tag takes no formula");
    grind("").refuses("weights --metric kills_mean", "add `in_a_row");
}
