use super::{assert_has, coins};
use crate::harness::Project;

fn target(body: &str) -> Project {
    coins(&format!("[[targets]]\n{body}\n"))
}

#[test]
fn clear_calls_stop_early_and_close_ones_get_more_fights() {
    let fights = |code, bounds: &str| {
        let checks = target(&format!("foe = 'even'\nwin_rate = {bounds}")).checks(code, "");
        let [low, high] = ["low", "high"].map(|end| checks[0][end].as_f64().unwrap());
        assert!(low < 0.5 && 0.5 < high, "{checks:?}");
        checks[0]["fights"].as_u64().unwrap()
    };
    assert!(
        fights(0, "{ min = 0.4, max = '60%' }") < 20_000 && fights(1, "{ min = 0.6 }") < 20_000
    );
    assert!(fights(0, "{ min = 0.497 }") > 200_000 && fights(1, "{ max = 0.497 }") > 200_000);
}

#[test]
fn a_value_on_its_bound_is_undecided_until_told() {
    let project = target("foe = 'even'\nwin_rate = { min = 0.5 }");
    let told = project.exits(3, "check --max-fights 100k").stdout;
    assert_has(&told, &["UNDECIDED", "after 100,000 fights", "--max-fights"]);
    project.exits(0, "check --max-fights 100k --undecided pass");
    project.exits(1, "check --max-fights 100k --undecided fail");
    project.exits(3, "check --max-fights 1");
}

#[test]
fn a_close_call_is_left_open_once_another_target_is_missed() {
    let project =
        target("foe = 'even'\nwin_rate.min = 0.5\n[[targets]]\nfoe = 'hard'\nwin_rate.min = 0.99");
    let checks = project.checks(1, "");
    assert_eq!([&checks[0]["status"], &checks[1]["status"]], ["undecided", "failed"]);
    assert_eq!(checks[0]["fights"], 1 << 20);
}

#[test]
fn the_matchups_of_a_large_group_share_the_fights_of_such_a_close_call() {
    let twins = String::from_iter((0..16).map(|nth| format!("twin{nth}.extends = 'even'\n")));
    let close = "[[targets]]\nfoe = 'twin*'\nmean_by = []\nwin_rate.min = 0.5\n";
    let missed = "[[targets]]\nfoe = 'hard'\nwin_rate.min = 0.99\n";
    let checks = coins(&format!("{twins}{close}{missed}")).checks(1, "");
    assert_eq!([&checks[0]["status"], &checks[1]["status"]], ["undecided", "failed"]);
    assert_eq!(checks[0]["fights"], (1 << 22) / 16);
    // Without the miss, the group decides the verdict and gets all that is allowed.
    assert_eq!(coins(&(twins + close)).checks(3, "--max-fights 600k")[0]["fights"], 600_000);
}

#[test]
fn groups_are_judged_by_their_means_and_spreads() {
    let by_kind =
        |code, aim: &str| target(&format!("mean_by = ['foe.kind']\n{aim}")).checks(code, "");
    // The fair foes average 40%, though one of them is at 50%, and the cruel one is at 0.
    by_kind(0, "win_rate = { max = 0.41 }");
    let checks = by_kind(1, "win_rate = { max = 0.39 }");
    assert_eq!([&checks[0]["status"], &checks[1]["status"]], ["failed", "passed"]);
    by_kind(0, "win_rate = { spread = 0.41 }");
    let checks = by_kind(1, "win_rate = { spread = 0.39 }");
    assert_has(checks[0]["message"].as_str().unwrap(), &["from foe.kind = cruel at 0.0%"]);
    target("win_rate = { spread = 0.49 }").exits(1, "check");
    target("win_rate = { spread = 0.51 }").exits(0, "check");
    target("win_rate = { spread = 0.5 }").exits(3, "check --max-fights 100k");
}

#[test]
fn a_target_for_each_monster_covers_that_monsters_matchups_in_order() {
    let targets = (0..30).map(|foe| format!("[[targets]]\nfoe = 'm{foe}'\nwin_rate.min = 0\n"));
    let last = "[[targets]]\nhero = 'h?'\nfoe = 'm2?'\nwin_rate.min = 0";
    let project = Project::with(&(crate::harness::crowd(30) + &targets.collect::<String>() + last));
    let of_each = (0..30).flat_map(|foe| (0..30).map(move |hero| (hero, foe)));
    let of_last = (0..10).flat_map(|hero| (20..30).map(move |foe| (hero, foe)));
    let expected = of_each.chain(of_last).map(|(hero, foe)| format!("h{hero} vs m{foe}"));
    let checks = project.checks(0, "--max-fights 1");
    assert!(checks.iter().map(|check| check["subject"].as_str().unwrap()).eq(expected));
}

#[test]
fn an_undefined_metric_fails_with_the_reason() {
    for scope in ["foe = 'wall'", "mean_by = []"] {
        let project = target(&format!("{scope}\nttk_mean = {{ max = 12 }}"));
        let told = project.exits(1, "check --undecided pass --max-fights 50k").stdout;
        assert_has(&told, &["undefined: no wins in 50,000 fights"]);
    }
}

#[test]
fn never_is_met_to_one_in_a_million_and_missed_by_one_event() {
    target("foe = 'wall'\nwin_rate = { max = 0 }").exits(3, "check --max-fights 1M");
    target("foe = 'wall'\nwin_rate = { max = 0 }").exits(0, "check");
    target("foe = 'hard'\nwin_rate = { max = 0 }").exits(1, "check --max-fights 20");
}

#[test]
fn a_median_between_two_rounds_is_never_called_either_way() {
    // A hero who cannot die wins half its fights in round 1, and 15 in 16 by round 4.
    let judged = |code, aim: &str| {
        let project = target(&format!("foe = 'even'\n{aim}"));
        project.exits(code, "check --set heroes.ace.vit=1000 --max-fights 200k");
    };
    judged(3, "ttk_p50 = { max = 1 }");
    judged(3, "ttk_p50 = { min = 2 }");
    judged(0, "ttk_p50 = { min = 1, max = 2 }\nttk_p95 = { min = 5, max = 5 }");
    judged(1, "ttk_p95 = { max = 4 }");
    judged(0, "ttk_mean = { min = 1.95, max = 2.05 }\nhero_hit_rate = { min = 0.49, max = 0.51 }");
    judged(1, "rounds_per_kill = { max = 1.95 }");
}

#[test]
fn threads_and_a_baseline_change_no_verdict_on_a_target() {
    let project = target("mean_by = 'foe.kind'\nwin_rate.max = 0.405\nhero_hit_rate.spread = 0.6");
    let alone = project.checks(0, "--threads 1");
    project.ok("check --accept --fights 2000");
    assert_eq!(project.checks(0, "--threads 3 --fights 2000")[..alone.len()], alone);
}

#[test]
fn a_filter_skips_the_groups_that_it_cuts_and_says_so() {
    let project = target("win_rate = { max = 0.6, spread = 0.1 }");
    assert_has(&project.ok("check --foe even").stderr, &["not checked"]);
    target("win_rate.spread = 0.1").refuses("check --foe even", "no target");
}

#[test]
fn bad_targets_and_having_nothing_to_check_are_bad_input() {
    target("win_rate = { min = 60 }").refuses("check", "write \"60%\"");
    target("win_rate = { min = 0.8, max = 0.6 }").refuses("check", "above its max");
    coins("").refuses("check", "fightlab check --accept fightlab.toml");
    coins("").refuses("check .", "nothing to check");
    coins("").refuses("check --no-baseline", "has no targets");
}
