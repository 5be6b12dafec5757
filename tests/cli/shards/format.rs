//! Shards of format 1. Every release must merge them, so they must never be changed.

use std::path::Path;

use super::*;

const SCENARIO: &str = r#"{"format":1,"version":"0.1.0","rules":"grinweld","seed":1,"fights":4,"max_rounds":3,"heroes":{"knight":{"vit":100,"str":50}},"monsters":{"ogre":{"health":90,"power":20}}}
"#;

const PIECES: [&str; 2] = [
    r#"{"matchup":0,"fights":[3,4],"wins":[],"losses":[],"timeouts":1,"max_rounds":3,"full_health":100,"health_left":0,"hero":[3,1,0,30],"foe":[3,0,0,0],"counters":[0,0,0,0],"bins":{"health_left":{"width":1,"counts":[]},"damage_per_hit":[{"width":16,"counts":[0,1]},{"width":1,"counts":[]}],"damage_per_fight":[{"width":16,"counts":[0,1]},{"width":1,"counts":[1]}]}}"#,
    r#"{"matchup":0,"fights":[0,3],"wins":[1,1],"losses":[0,1],"timeouts":0,"max_rounds":3,"full_health":100,"health_left":5,"hero":[5,3,1,210],"foe":[5,4,2,295],"counters":[0,0,0,0],"bins":{"health_left":{"width":1,"counts":[0,0,1,1]},"damage_per_hit":[{"width":32,"counts":[1,0,2]},{"width":64,"counts":[2,2]}],"damage_per_fight":[{"width":32,"counts":[1,0,2]},{"width":64,"counts":[0,3]}]}}"#,
];

#[test]
fn format_1_still_merges() {
    let project = Project::empty();
    let scenario = crc32fast::hash(SCENARIO.as_bytes());
    for (shard, piece) in (1..).zip(PIECES) {
        let header = format!(
            r#"{{"fightlab_shard":1,"shard":{shard},"of":2,"scenario":"{scenario:08x}","dice":"00000000","options":{{"label":"old","csv_dialect":"plain","distributions":true,"report":true,"xlsx":false}}}}"#
        );
        let lines = format!("{header}\n{SCENARIO}{piece}\n");
        project.write(&format!("s/{shard}/shard.jsonl"), &sealed(&lines));
    }
    project.ok("merge s --out out");

    let summary = &project.rows("out/summary.csv")[0];
    assert_eq!(summary["run"], "old");
    for (column, expected) in [
        ("wins", 2.0),
        ("losses", 1.0),
        ("timeouts", 1.0),
        ("ttk_mean", 1.5),
        ("rounds_mean", 2.0),
        ("health_left_mean", 0.025),
        ("hero_damage_per_round", 30.0),
        ("hero_hit_rate", 0.5),
        ("hero_crit_rate", 0.25),
        ("foe_crit_rate", 0.5),
    ] {
        assert_eq!(number(summary, column), expected, "{column}");
    }
    assert_eq!(["draws", "hero_survivors_mean"].map(|column| &summary[column]), ["0", ""]);
    let bins = project.rows("out/damage_per_hit.csv");
    let bins = bins
        .iter()
        .map(|bin| ["side", "bin_low", "bin_high", "count"].map(|key| &*bin[key]).join(" "));
    assert_eq!(Vec::from_iter(bins), ["hero 0 31 2", "hero 64 95 2", "foe 0 63 2", "foe 64 127 2"]);
}

/// Each folder of tests/stored has a shard of format 1, and the summary of the same run in one piece. They pin what
/// each game's counters mean.
#[test]
fn every_games_stored_shard_still_gives_its_summary() {
    for game in ["grinweld", "helbreath", "stoneshard", "custom"] {
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(game);
        let project = Project::empty();
        let finished = finish(project.command("merge --out out").arg(stored.join("shard.jsonl")));
        assert_eq!(finished.code, Some(0), "{game}: {}", finished.stderr);
        let then = rows(&fs::read_to_string(stored.join("summary.csv")).unwrap());
        let now = project.rows("out/summary.csv");
        assert_eq!(now.len(), then.len(), "{game}");
        for (now, then) in now.iter().zip(&then) {
            // More columns may come.
            then.iter()
                .for_each(|(column, cell)| assert_eq!(&now[column], cell, "{game}: {column}"));
        }
    }
}
