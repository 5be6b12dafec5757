use super::*;

/// Merges on another machine, as it were: without the scenario, and with the shards in reverse.
#[track_caller]
fn assert_merges_to_a_single_run(project: &Project, flags: &str, count: u32) {
    let single = project.ok(&format!("run {flags} --out single --quiet"));
    let elsewhere = Project::empty();
    assert!(play(project, flags, count, "shards").iter().all(|shard| shard.stdout.is_empty()));
    fs::rename(project.path("shards"), elsewhere.path("shards")).unwrap();
    let folders: String = (1..=count).rev().map(|shard| format!("shards/{shard} ")).collect();
    let merged = elsewhere.ok(&format!("merge {folders} --out merged --quiet"));
    assert_eq!((merged.stdout, merged.stderr), (single.stdout, single.stderr), "{flags}");
    let [single, merged] = [project.files("single"), elsewhere.files("merged")];
    assert!(single.keys().eq(merged.keys()), "{flags}: {:?}", merged.keys());
    for (name, bytes) in single {
        assert!(merged[&name] == bytes, "{flags} in {count}: {name}");
    }
}

#[test]
fn one_matchup_in_any_number_of_shards() {
    let project = Project::with(ROSTER);
    // The damage files' sample ends inside a shard.
    let flags = "--hero cleric --foe ogre --fights 50_001 --set damage_fights=20000";
    for count in [1, 2, 7] {
        assert_merges_to_a_single_run(&project, flags, count);
    }
    assert_merges_to_a_single_run(&project, "--hero cleric --fights 2", 7);
}

#[test]
fn every_game_and_a_rules_file() {
    for game in ["grinweld", "helbreath", "stoneshard", "custom"] {
        let project = Project::empty();
        project.ok(&format!("init --rules {game}"));
        assert_merges_to_a_single_run(&project, "--fights 301", 3);
    }
}

#[test]
fn every_flag_that_shapes_the_files() {
    let project = Project::with(&format!("{ROSTER}{}", crate::report::TARGETS));
    for flags in [
        "--label =Fée --csv-dialect excel-eu --xlsx --seed 18446744073709551615",
        "--no-distributions --set monsters.*.power*=1.1 --set max_rounds=6",
        "--no-distributions --no-report --hero k*",
        "--sweep fights=1,2,300 --sweep monsters.ogre.power=300,400 --distributions",
    ] {
        assert_merges_to_a_single_run(&project, flags, 3);
    }
}

#[test]
fn a_sweep_so_wide_that_shards_take_whole_matchups_or_halves() {
    let project = Project::with(ROSTER);
    for flags in [
        "--hero knight --fights 3 --sweep monsters.ogre.power=1:1600:1",
        "--hero knight --foe ogre --fights 5 --sweep monsters.ogre.power=1:1600:1",
    ] {
        assert_merges_to_a_single_run(&project, flags, 3);
    }
}

#[test]
fn a_sweep_whose_points_have_different_matchups() {
    let project = Project::with(&format!("{ROSTER}[[matchups]]\nwhere = 'foe.tier < 3'"));
    assert_merges_to_a_single_run(&project, "--sweep monsters.ogre.tags.tier=1:4:1", 3);
    assert_eq!(project.rows("single/summary.csv").len(), 4 + 4 + 2 + 2);
}

#[test]
fn merge_can_change_how_the_results_are_written() {
    let project = Project::with(ROSTER);
    play(&project, "--label old --csv-dialect excel", 2, "shards");
    let flags = "--label new --csv-dialect excel-eu --xlsx --format csv";
    let merged = project.ok(&format!("merge shards {flags} --out merged")).stdout;
    assert_eq!(merged, project.ok(&format!("run {flags} --out single")).stdout);
    assert!(project.files("merged") == project.files("single"));
}

#[test]
fn the_fights_of_one_matchup_are_shared_evenly() {
    let project = Project::with(ROSTER);
    for shard in play(&project, "--hero knight --foe ogre --fights 3000", 3, "shards") {
        assert!(shard.stderr.contains(": 1,000 fights took"), "{}", shard.stderr);
    }
}

#[cfg(unix)]
#[test]
fn more_shards_than_files_may_be_open() {
    let project = Project::with(ROSTER);
    play(&project, "--fights 30 --threads 1", 24, "shards");
    let script = "ulimit -n 20; exec \"$0\" merge shards --out merged";
    let merge = finish(project.program("sh").args(["-c", script, FIGHTLAB]));
    assert_eq!(merge.code, Some(0), "{}", merge.stderr);
    assert_eq!(total(&project.rows("merged/summary.csv"), "fights"), 120.0);
}
