use std::collections::BTreeMap;

use crate::harness::*;

fn fights(events: &[Row]) -> impl Iterator<Item = &[Row]> {
    events.chunk_by(|a, b| a["fight"] == b["fight"])
}

/// Works out the summary and the distributions from the events alone.
fn assert_replays_add_up(matchup: &str, full_health: f64) {
    let project = Project::with(ROSTER);
    project.ok(&format!("run {matchup} --fights 1000 --out out"));
    let summary = project.rows("out/summary.csv").remove(0);
    let events = project.table(&format!("replay {matchup} --count 1000"));
    let expect = |column: &str, value: f64| {
        assert!((number(&summary, column) - value).abs() < 1e-6, "{column}: {value}")
    };
    let by = |events: &[Row], side: &str, column| {
        total(events.iter().filter(|event| event["side"] == side), column)
    };

    let (mut endings, mut health_left) = (BTreeMap::new(), Vec::new());
    for fight in fights(&events) {
        let last = fight.last().unwrap();
        let health = full_health - by(fight, "foe", "removed") + by(fight, "hero", "restored");
        assert_eq!(health, number(last, "hero_health"));
        assert_eq!(last["outcome"], if health > 0.0 { "win" } else { "loss" });
        endings.entry(number(last, "round") as u32).or_insert([0.0; 2])
            [usize::from(health == 0.0)] += 1.0;
        health_left.extend(Some(health).filter(|&health| health > 0.0));
    }
    let ttk_row =
        |row: &Row| (number(row, "rounds") as u32, [number(row, "wins"), number(row, "losses")]);
    assert_eq!(
        project.rows("out/ttk.csv").iter().map(ttk_row).collect::<BTreeMap<_, _>>(),
        endings
    );
    let rounds = total(fights(&events).filter_map(<[Row]>::last), "round");
    expect("wins", health_left.len() as f64);
    expect("rounds_mean", rounds / 1000.0);
    expect(
        "health_left_mean",
        health_left.iter().sum::<f64>() / health_left.len() as f64 / full_health,
    );
    assert_binned(&project.rows("out/health_left.csv"), None, &health_left);

    for side in ["hero", "foe"] {
        let with = |effect: &'static str| {
            events.iter().filter(move |event| event["side"] == side && event["effect"] == effect)
        };
        let [misses, hits, crits] =
            ["miss", "hit", "crit"].map(|effect| with(effect).count() as f64);
        expect(&format!("{side}_hit_rate"), (hits + crits) / (misses + hits + crits));
        expect(&format!("{side}_crit_rate"), crits / (hits + crits));
        expect(&format!("{side}_damage_per_round"), by(&events, side, "removed") / rounds);
        let blows: Vec<_> =
            with("hit").chain(with("crit")).map(|event| number(event, "damage")).collect();
        assert_binned(&project.rows("out/damage_per_hit.csv"), Some(side), &blows);
        let per_fight: Vec<_> = fights(&events).map(|fight| by(fight, side, "removed")).collect();
        assert_binned(&project.rows("out/damage_per_fight.csv"), Some(side), &per_fight);
    }

    let alone = project.table(&format!("replay {matchup} --fight 999"));
    assert_eq!(alone, fights(&events).last().unwrap());
}

fn assert_binned(file: &[Row], side: Option<&str>, values: &[f64]) {
    let bins: Vec<_> =
        file.iter().filter(|bin| bin.get("side").map(String::as_str) == side).collect();
    assert_eq!(total(bins.iter().copied(), "count"), values.len() as f64);
    for bin in bins {
        let range = number(bin, "bin_low")..=number(bin, "bin_high");
        let count = values.iter().filter(|value| range.contains(value)).count() as f64;
        assert_eq!(number(bin, "count"), count);
        assert!((number(bin, "share") - count / values.len() as f64).abs() < 1e-6);
    }
}

#[test]
fn a_thousand_replays_add_up_to_the_run() {
    assert_replays_add_up("--hero knight --foe ogre", 1200.0);
}

#[test]
fn they_add_up_with_heals_and_gems_too() {
    assert_replays_add_up("--hero cleric --foe ogre", 700.0);
}

#[test]
fn find_picks_the_first_fight_of_its_kind() {
    let project = Project::with(ROSTER);
    let replay = |flags: &str| {
        let command = format!(
            "replay --hero knight --foe ogre --set max_rounds=10 --fights 200 --format csv {flags}"
        );
        rows(&project.ok(&command).stdout)
    };
    let events = replay("--count 200");
    let rounds = |fight: &&[Row]| number(fight.last().unwrap(), "round") as i64;
    for outcome in ["win", "loss", "timeout"] {
        assert_eq!(
            replay(&format!("--find {outcome}")),
            fights(&events).find(|fight| fight[0]["outcome"] == outcome).unwrap()
        );
    }
    assert_eq!(replay("--find shortest"), fights(&events).min_by_key(rounds).unwrap());
    assert_eq!(
        replay("--find longest"),
        fights(&events).min_by_key(|fight| -rounds(fight)).unwrap()
    );
    project.refuses("replay --hero knight --foe ogre --find timeout", "no timeout in 2,000 fights");
}

#[test]
fn find_searches_all_of_a_long_run() {
    let project = Project::with(ROSTER);
    project.ok("run --hero knight --foe ogre --fights 70k --out out");
    let longest = project.table("replay --hero knight --foe ogre --fights 70k --find longest");
    assert_eq!(
        longest.last().unwrap()["round"],
        project.rows("out/ttk.csv").last().unwrap()["rounds"]
    );
}

#[test]
fn a_fight_reads_round_by_round() {
    let story = Project::with(ROSTER).ok("replay --hero cleric --foe ogre --find loss").stdout;
    assert!(
        story.contains("Round 1: cleric 700, ogre 2,400") && story.contains("cleric loses in"),
        "{story}"
    );
    assert_fits_the_terminal(&story);
}

#[test]
fn among_several_matchups_it_says_how_to_choose() {
    let named =
        "[[matchups]]\nname = 'duel'\nhero = 'knight'\nfoe = 'imp'\n[[matchups]]\nname = 'all'\n";
    let project = Project::with(&format!("{ROSTER}{named}"));
    project.refuses("replay", "--hero NAME --foe NAME");
    project.refuses("replay --matchup dual", "`duel`");
    assert!(
        project
            .ok("replay --matchup duel")
            .stdout
            .starts_with("knight vs imp (duel): fight 0 of seed 1")
    );
}
