use super::{BASELINE, COINS, assert_has, coins, named};
use crate::harness::Project;

fn accepted(more: &str) -> Project {
    let project = coins(more);
    project.ok("check --accept");
    project
}

#[test]
fn only_accept_writes_a_baseline_and_always_the_same_one() {
    let project = coins("[[targets]]\nwin_rate.max = 0.9");
    project.ok("check");
    assert_eq!(project.names_in(""), ["fightlab.toml"]);
    project.ok("check --accept --threads 1");
    let before = project.snapshot("");
    project.exits(1, "check --set heroes.ace.dex=120");
    project.ok("check --accept --threads 3 --simd scalar");
    assert_eq!(project.snapshot(""), before);
    for flags in ["--set seed=2", "--hero ace", "--foe even", "--no-baseline"] {
        project.refuses(&format!("check --accept {flags}"), "cannot be used with");
    }
}

#[test]
fn an_unchanged_scenario_passes_under_any_seed_with_no_tolerance() {
    let project = accepted("[tolerances]\n'*' = { absolute = 0 }");
    for seed in 1..6 {
        project.ok(&format!("check --seed {seed} --fights {}", seed * 30_000));
    }
}

#[test]
fn a_move_fails_and_names_the_input() {
    let project = accepted("");
    // The hero's figure goes from 50.5 to 51.5.
    project.edit("fightlab.toml", "dex = 220", "dex = 216");
    let told = project.exits(1, "check").stdout;
    assert_has(&told, &["ace vs even", "win_rate", "monsters.even.dex  220  216", "--accept"]);
    assert!(!told.contains("ace vs hard"), "{told}");
    project.ok("check --foe hard");
    assert_has(&project.ok("check --accept").stdout, &["accepted", "ace vs even", "Wrote"]);
    project.ok("check");
}

#[test]
fn a_move_within_its_tolerance_passes() {
    let change = "check --set monsters.even.dex=200";
    accepted("[tolerances]\n'*' = { relative = '20%' }").ok(change);
    accepted("[tolerances]\n'*' = { relative = '20%' }\nwin_rate.absolute = 0.03").exits(1, change);
}

#[test]
fn a_noisy_baseline_warns_and_a_metric_of_few_fights_is_not_gated() {
    let project = coins("");
    assert_has(&project.ok("check --accept --fights 999").stderr, &["too noisy", "`win_rate`"]);
    let told = project.exits(1, "check --set heroes.ace.dex=200").stdout;
    assert_has(&told, &["not gated", "rounds_per_kill", "under 1,000 fights"]);

    project.ok("check --accept --fights 1500");
    let checks = project.checks(1, "--set heroes.ace.dex=150");
    assert_eq!(named(&checks, "baseline: ace vs even: win_rate")["status"], "failed");
    assert_eq!(named(&checks, "baseline: ace vs even: rounds_per_kill")["status"], "reported");
}

#[test]
fn fewer_fights_than_the_baseline_had_let_no_move_through_unsaid() {
    let project = accepted("");
    project.edit("fightlab.toml", "dex = 220", "dex = 210");
    project.exits(1, "check --fights 500");
    assert_has(&project.exits(3, "check --max-fights 1000").stderr, &["200,000 fights", "unseen"]);
    project.edit("fightlab.toml", "200_000", "1000");
    project.exits(1, "check");
}

#[test]
fn a_matchup_that_comes_or_goes_fails_but_a_new_tag_does_not() {
    let project = accepted("");
    project.edit("fightlab.toml", "'cruel'", "'harsh'");
    project.ok("check");
    project.edit("fightlab.toml", "wall =", "cliff =");
    let checks = project.checks(1, "");
    assert_has(&named(&checks, "baseline: ace vs cliff")["message"].to_string(), &["is new"]);
    assert_has(&named(&checks, "baseline: ace vs wall")["message"].to_string(), &["is gone"]);
}

#[test]
fn a_drop_that_goes_fails_only_where_it_fell() {
    let project = coins("[monsters.rich]\nextends = 'even'\ndrops.gem = 0.5");
    project.ok("check --accept");
    project.edit("fightlab.toml", "drops.gem = 0.5", "");
    let mut checks = project.checks(1, "");
    checks.retain(|check| check["status"] == "failed");
    assert_eq!(checks.len(), 1);
    assert_eq!(checks[0]["name"], "baseline: ace vs rich: drops_per_hour.gem");
}

#[test]
fn accepting_does_not_hide_a_missed_target() {
    let project = coins("[[targets]]\nwin_rate.min = 0.4");
    assert_has(&project.exits(1, "check --accept").stdout, &["Targets missed", "Wrote"]);
    project.exits(1, "check");
}

#[test]
fn a_damaged_baseline_is_refused_with_the_cause_and_accept_mends_it() {
    let project = coins("[[targets]]\nwin_rate.max = 0.9");
    project.ok("check --accept --fights 2000");
    let whole = project.read(BASELINE);
    let row = whole.lines().find(|row| row.contains("even,,win_rate")).unwrap();
    let with_row = |other: &str| whole.replace(row, other);
    for (text, cause) in [
        (String::new(), "is empty"),
        ("hero,foe\nace,even\n".into(), "a baseline's header"),
        (whole[..whole.len() / 2].into(), "truncated"),
        (whole[..whole.find("end,").unwrap()].into(), "truncated"),
        (whole[..whole.len() - 3].into(), "cells, and not 9"),
        (with_row(""), "it was written with"),
        (with_row(&row.replace("win_rate", "loss_rate")), "there twice"),
        (with_row(&row.replace("metric", "metrik")), "no kind of row"),
        (with_row("metric,ace,even,,win_rate,0.9,0.4,0.6,2000"), "does not lie between"),
        (with_row("metric,ace,even,,win_rate,NaN,0.4,0.6,2000"), "is not a number"),
        (with_row("metric,ace,even,,win_rate,,0.4,0.6,2000"), "has no `value`"),
        (with_row("metric,ace,even,,win_rate,0.5,0.4,0.6,"), "not a count"),
        (with_row("metric,ace,even,,win_rate,0.5,0.4,,2000"), "lacks a bound"),
        (with_row(&format!("<<<<<<< HEAD\n{row}\n=======\n{row}\n>>>>>>> b")), "merge conflict"),
        (whole.repeat(2), "it was written with"),
    ] {
        project.write(BASELINE, &text);
        project.refuses("check", cause);
    }
    project.ok("check --no-baseline");
    assert_has(&project.ok("check --accept --fights 2000").stderr, &["will be replaced"]);
    assert_eq!(project.read(BASELINE), whole);
}

#[test]
fn a_newer_baseline_is_neither_read_nor_replaced() {
    let project = coins("");
    let newer = "value,kind,more\n2,format,\n";
    project.write(BASELINE, newer);
    project.refuses("check", "format 2 is newer");
    project.refuses("check --accept", "format 2 is newer");
    assert_eq!(project.read(BASELINE), newer);
}

/// Every later version must go on reading this, so it is never to be recorded again.
#[test]
fn format_1_loads_however_it_was_saved() {
    let format_1 = "kind,hero,foe,matchup,name,value,low,high,fights
format,,,,fightlab baseline,1,,,
input,,,,heroes.ace.dex,101,,,
metric,ace,even,,win_rate,0.5,0.498,0.502,1000000
metric,ace,hard,,win_rate,0.3,0.298,0.302,1000000
metric,ace,wall,,win_rate,0,0,0.00002,1000000
metric,ace,wall,,ttk_mean,,,,0
end,,,,rows,5,,,
";
    let project = coins("");
    let (crlf, semicolons) = (format_1.replace('\n', "\r\n"), format_1.replace(',', ";"));
    for text in [format_1, &crlf, &format!("\u{feff}{crlf}"), &semicolons, format_1.trim_end()] {
        project.write(BASELINE, text);
        project.ok("check");
        let checks = project.checks(1, "--set heroes.ace.dex=110");
        assert_eq!(named(&checks, "baseline: ace vs even: win_rate")["baseline"], 0.5);
    }
}

#[test]
fn any_name_survives_a_baseline() {
    let names =
        ["=1+1", "'=1+1", "a,\\\"b", "two\\nlines", "<<<<<<< x", "e\\u0301", " pad ", "\\u001b[1m"];
    let monsters = names.map(|name| format!("\"{name}\" = {{ extends = 'even', tags.n = -1 }}\n"));
    let project = Project::with(&(COINS.replace("200_000", "2000") + &monsters.concat()));
    project.ok("check --accept");
    assert_has(&project.read(BASELINE), &["ace,'=1+1,", "ace,''=1+1,", ".n\",-1,"]);
    project.write(BASELINE, &project.read(BASELINE).replace('\n', "\r\n"));
    assert!(!project.ok("check").stdout.contains("Inputs"));
}
