//! A baseline's row belongs to one matchup, and depends on no other.

use std::collections::HashSet;

use super::{BASELINE, assert_has, coins, named};
use crate::harness::{Project, finish};

/// Two heroes against these monsters. With `has_entries`, each monster has a `[[matchups]]` entry of its own.
fn accepted(monsters: &[&str], has_entries: bool) -> Project {
    let mut scenario = "rules = 'grinweld'\nfights = 2000\n".to_owned();
    scenario += "heroes.a = { vit = 90, str = 60 }\nheroes.b = { vit = 120, str = 50 }\n";
    for name in monsters {
        let drops = match *name {
            "rich" => "gem = 0.5, club = 0.1, rope = 0.2",
            "ogre" => "rope = 0.3, club = 0.25",
            _ => "",
        };
        scenario += &format!("[monsters.{name}]\nhealth = 90\npower = 30\ndrops = {{ {drops} }}\n");
        if has_entries {
            scenario += &format!("[[matchups]]\nfoe = '{name}'\n");
        }
    }
    let project = Project::with(&scenario);
    project.ok("check --accept");
    project
}

fn without_count(baseline: &str) -> Vec<&str> {
    baseline.lines().filter(|line| !line.starts_with("end,")).collect()
}

#[test]
fn a_new_monster_changes_no_other_row() {
    for has_entries in [false, true] {
        let before = accepted(&["ogre", "imp"], has_entries).read(BASELINE);
        let after = accepted(&["rich", "ogre", "imp"], has_entries).read(BASELINE);
        let mut others = without_count(&after);
        others.retain(|line| !line.contains("rich"));
        assert_eq!(others, without_count(&before));
    }
}

#[test]
fn branches_that_add_monsters_conflict_only_on_the_count() {
    for (ours, theirs, both) in [
        (["rich", "ogre", "imp"], ["ogre", "imp", "rat"], ["rich", "ogre", "imp", "rat"]),
        (["ogre", "rat", "imp"], ["ogre", "imp", "rich"], ["ogre", "rat", "imp", "rich"]),
    ] {
        for has_entries in [false, true] {
            let project = accepted(&["ogre", "imp"], has_entries);
            project.write("ours", &accepted(&ours, has_entries).read(BASELINE));
            project.write("theirs", &accepted(&theirs, has_entries).read(BASELINE));
            let merge = ["merge-file", "--stdout", "ours", BASELINE, "theirs"];
            let merged = finish(project.program("git").args(merge)).stdout;
            let (clean, conflict) = merged.split_once("<<<<<<<").unwrap();
            let is_expected =
                |line: &str| line.starts_with(['=', '>', '|']) || line.starts_with("end,");
            assert!(conflict.lines().skip(1).all(is_expected), "{conflict}");
            let whole = accepted(&both, has_entries).read(BASELINE);
            assert_eq!(without_count(clean), without_count(&whole));
        }
    }
}

#[test]
fn a_drop_without_a_row_was_zero() {
    let project = coins("");
    project.ok("check --accept --fights 2000");
    project.edit("fightlab.toml", "dex = 220,", "dex = 220, drops.gem = 0.5,");
    let mut checks = project.checks(1, "--fights 2000");
    checks.retain(|check| check["status"] == "failed");
    assert_eq!(checks.len(), 1);
    assert_eq!(named(&checks, "baseline: ace vs even: drops_per_hour.gem")["baseline"], 0.0);
}

#[test]
fn a_win_rate_is_gated_by_the_size_of_its_scenario_and_not_by_its_stored_interval() {
    let project = coins("");
    let row = "metric,ace,even,,win_rate,0.49,0.47,0.51,1000000";
    project.ok("check --accept --fights 2000");
    let baseline = project.read(BASELINE);
    project.edit(BASELINE, baseline.lines().find(|it| it.contains("even,,win_rate")).unwrap(), row);
    // The true 50% is twenty standard errors from 490,000 wins in a million.
    let checks = project.checks(1, "--foe even");
    assert_eq!(named(&checks, "baseline: ace vs even: win_rate")["status"], "failed");
}

#[test]
fn entries_that_an_older_baseline_numbered_are_not_listed_as_changed() {
    let project = accepted(&["ogre"], true);
    project.edit(BASELINE, "matchups[ogre]", "matchups[0]");
    assert!(!project.ok("check").stdout.contains("Inputs"));
}

/// No foe is armed. The hero has time to kill a pack of wolves, but not the monster that is named like one.
fn wolves(foes: &[&str]) -> Project {
    let mut scenario = "rules = 'stoneshard'\nfights = 1000\nmax_rounds = 50
        heroes.a = { health = 100, main_hand = { type = 'sword', damage.slashing = 50 } }
        monsters.wolf.health = 1
        monsters.'wolf + wolf'.health = 100_000\n"
        .to_owned();
    scenario.extend(foes.iter().map(|foe| format!("[[matchups]]\nfoe = {foe}\n")));
    Project::with(&scenario)
}

#[test]
fn a_monster_named_like_a_pack_has_rows_of_its_own() {
    let project = wolves(&[
        "'wolf + wolf'",
        "['wolf', 'wolf']",
        "['wolf + wolf', 'wolf']",
        "['wolf', 'wolf + wolf']",
    ]);
    project.ok("check --accept");
    let rows = project.rows(BASELINE);
    let win_rates: Vec<_> = rows.iter().filter(|row| row["name"] == "win_rate").collect();
    assert_eq!(win_rates.iter().map(|row| &row["foe"]).collect::<HashSet<_>>().len(), 4);
    let checks = project.checks(0, "");
    assert_eq!(named(&checks, "baseline: a vs wolf + wolf: win_rate")["baseline"], 1.0);
    assert_eq!(named(&checks, "baseline: a vs \"wolf + wolf\": win_rate")["baseline"], 0.0);
}

#[test]
fn an_older_baseline_that_did_not_quote_such_a_name_still_gates() {
    let project = wolves(&["'wolf + wolf'"]);
    project.ok("check --accept");
    project.edit(BASELINE, "a,\"\"\"wolf + wolf\"\"\",", "a,wolf + wolf,");
    project.ok("check");
    project.edit("fightlab.toml", "100_000", "1");
    assert_has(&project.exits(1, "check").stdout, &["Moved from the baseline", "win_rate"]);
}

#[test]
fn names_that_a_baseline_would_confuse_are_refused() {
    let project = coins("\"a\\nb\".extends = 'even'\n'a\\nb'.extends = 'hard'");
    project.refuses("check --accept", "would call two matchups");
}
