use fightlab::SimdLevel;

use crate::harness::*;

#[test]
fn files_are_the_same_on_any_threads_and_instruction_set() {
    let project = Project::with(ROSTER);
    let levels = SimdLevel::available().into_iter().map(|level| format!("--simd {}", level.name()));
    let machines: Vec<_> =
        ["--threads 2".into(), "--threads 7".into()].into_iter().chain(levels).collect();
    // Several batches, the last of them ragged, and damage files that rest on only some.
    for fights in
        ["--fights 35_001 --set damage_fights=20000", "--precision 0.006 --foe ogre --fights 1M"]
    {
        let stdout = project.ok(&format!("run {fights} --threads 1 --out one")).stdout;
        for machine in &machines {
            assert_eq!(project.ok(&format!("run {fights} {machine} --out other")).stdout, stdout);
            assert!(project.snapshot("one") == project.snapshot("other"), "{fights} {machine}");
        }
    }
}

#[test]
fn many_matchups_keep_their_order_on_any_threads() {
    let project = Project::with(&crowd(17));
    project.ok("run --threads 1 --out one");
    project.ok("run --threads 7 --out seven");
    assert!(project.snapshot("one") == project.snapshot("seven"));
    let pairs: Vec<_> = project
        .rows("one/summary.csv")
        .iter()
        .map(|row| row["hero"].clone() + &row["foe"])
        .collect();
    assert_eq!(
        pairs,
        (0..17 * 17).map(|index| format!("h{}m{}", index / 17, index % 17)).collect::<Vec<_>>()
    );
}

#[test]
fn a_matchup_is_the_same_alone_or_among_others() {
    let project = Project::with(ROSTER);
    project.ok("run --out all");
    project.ok("run --hero cleric --foe imp --out alone");
    for file in ["summary", "ttk", "damage_per_hit", "damage_per_fight", "health_left"] {
        let mut among_others = project.rows(&format!("all/{file}.csv"));
        among_others.retain(|row| row["hero"] == "cleric" && row["foe"] == "imp");
        assert!(!among_others.is_empty());
        assert_eq!(project.rows(&format!("alone/{file}.csv")), among_others);
    }
}

#[test]
fn seeds_1_and_2_share_no_fight() {
    let project = Project::with(ROSTER);
    let fights = |seed: u64| {
        let events = project
            .ok(&format!("replay --hero knight --foe ogre --count 50 --format csv --seed {seed}"));
        let rolls =
            |fight: &[Row]| fight.iter().map(|event| event["rolls"].clone()).collect::<String>();
        rows(&events.stdout)
            .chunk_by(|a, b| a["fight"] == b["fight"])
            .map(rolls)
            .collect::<Vec<_>>()
    };
    let first = fights(1);
    assert!(first.len() == 50 && fights(2).iter().all(|fight| !first.contains(fight)));
    assert_ne!(
        project.ok("run --format csv --seed 1").stdout,
        project.ok("run --format csv --seed 2").stdout
    );
}

#[test]
fn run_json_repeats_a_run() {
    let project = Project::with(ROSTER);
    project.ok("run --seed 18446744073709551615 --fights 9k --precision 2% --hero c* --set constants.damage.class_base*=1.01 --out first");
    let first = project.snapshot("first");
    project.ok("run first/run.json --out again");
    assert!(project.snapshot("again") == first);
    project.ok("run first/run.json --out first");
    assert!(project.snapshot("first") == first);
}

#[test]
fn precision_stops_each_matchup_with_the_row_of_a_plain_run() {
    let project = Project::with(ROSTER);
    let run = project.ok("run --precision 0.004 --fights 1e9 --format csv");
    assert!(!run.stderr.contains("warning"));
    for row in rows(&run.stdout) {
        let [low, rate, high] =
            ["win_rate_low", "win_rate", "win_rate_high"].map(|column| number(&row, column));
        let margin = (rate - low).max(high - rate);
        assert!(
            margin <= 0.004_001 && (margin > 0.0036 || number(&row, "fights") <= 5000.0),
            "{row:?}"
        );
        let plain = format!(
            "run --hero {} --foe {} --fights {} --format csv",
            row["hero"], row["foe"], row["fights"]
        );
        assert_eq!(rows(&project.ok(&plain).stdout), [row]);
    }
}

#[test]
fn precision_that_is_out_of_reach_stops_at_fights_and_says_so() {
    let run = Project::with(ROSTER).ok("run --precision 0.0001 --fights 3000 --format csv --quiet");
    assert!(rows(&run.stdout).iter().all(|row| row["fights"] == "3000"));
    assert!(
        run.stderr.contains("4 matchups did not reach the precision")
            && run.stderr.contains("--fights")
    );
}
