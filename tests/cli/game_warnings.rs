//! What a game warns of: limits that cut, values that are never read, and Grinweld's doubtful matchups.

use std::path::Path;

use fightlab::Scenario;

use crate::committed::{ROOT, scenarios_under};
use crate::harness::{Project, finish, rows};

const KNIGHT_AND_RATS: &str = "rules = 'game.rules'
fights = 2000
heroes.knight = { health = 300, strikes = 12 }
monsters = { rat = { health = 60 }, mouse = { health = 70 } }
targets = [{ win_rate.min = 0.5 }]
[tune]
'monsters.rat.health' = { min = 59, max = 61 }";

fn with_rules(body: &str) -> Project {
    let project = Project::with(KNIGHT_AND_RATS);
    project.write("game.rules", &format!("stat strikes: whole = 1\n{body}"));
    project
}

/// Gives the text of each warning of a command that succeeds.
#[track_caller]
fn warnings(project: &Project, arguments: &str) -> Vec<String> {
    let stderr = project.ok(&format!("{arguments} --quiet")).stderr;
    stderr.split("warning: ").skip(1).map(String::from).collect()
}

#[track_caller]
fn assert_warns_once(project: &Project, arguments: &str, parts: &[&str]) {
    let found = warnings(project, arguments);
    assert_eq!(found.len(), 1, "{arguments}: {found:?}");
    for part in parts {
        assert!(found[0].contains(part), "{arguments}: no `{part}` in {}", found[0]);
    }
}

const PLAYING: [&str; 8] = [
    "run",
    "replay --foe rat --count 50",
    "compare --set monsters.rat.health=61",
    "weights --of foe --metric hero_damage_per_round",
    "tune",
    "ranges",
    "check",
    "check --accept",
];

#[test]
fn a_fixed_count_past_its_limit_is_told_once_by_every_command() {
    let project = with_rules("turn { repeat self.strikes at most 10 { hit(1) } }");
    for command in PLAYING.into_iter().chain(["explain"]) {
        assert_warns_once(&project, command, &["game.rules:2:15", "reaches 12", "stops at 10"]);
    }
    let mut scenario = Scenario::load(project.path("fightlab.toml")).unwrap();
    assert!(scenario.warnings().concat().contains("`self.strikes` reaches 12 for knight"));
    scenario.set("heroes.knight.strikes=10").unwrap();
    assert_eq!(scenario.warnings(), [""; 0]);

    assert_eq!(warnings(&project, "run --sweep heroes.knight.strikes=9,10"), [""; 0]);
    assert_warns_once(&project, "run --sweep heroes.knight.strikes=9,14,11", &["reaches 14"]);
}

#[test]
fn a_rolled_count_is_told_with_its_largest_value_on_any_threads_and_shards() {
    let project = with_rules("turn { repeat self.strikes - d4 at most 9 { hit(1) } }");
    for command in PLAYING {
        assert_warns_once(&project, command, &["game.rules:2:15", "reaches 11 for knight"]);
    }
    let single = warnings(&project, "run --fights 40k --threads 1");
    assert_eq!(warnings(&project, "run --fights 40k --threads 5 --simd scalar"), single);
    for shard in 1..=3 {
        let arguments = format!("run --fights 40k --shard {shard}/3 --out parts/{shard}");
        assert_warns_once(&project, &arguments, &["reaches 11"]);
    }
    assert_eq!(warnings(&project, "merge parts --out whole"), single);
}

#[test]
fn a_count_from_a_state_is_told() {
    let project = with_rules(
        "state troops = 0
        start { self.troops = 3 * self.strikes }
        turn { repeat self.troops at most 28 { hit(1) }; self.troops = max(1, self.troops - 1) }",
    );
    assert_warns_once(&project, "run", &["game.rules:4:", "`self.troops` reaches 36"]);
}

#[test]
fn a_limit_that_never_cuts_is_not_told() {
    for body in [
        "turn { repeat min(self.strikes, 10) at most 10 { hit(1) } }",
        // These could pass their limits, but every fight ends within seven rounds.
        "turn { hit(self.strikes); repeat round at most 7 { hit(0) } }",
        "turn { hit(self.strikes); if round > 7 { repeat 12 at most 10 { hit(1) } } }",
        // The foe falls before the limit is met.
        "hero turn { repeat self.strikes + d4 at most 10 { hit(7) } }\nmonster turn { }",
    ] {
        assert_eq!(warnings(&with_rules(body), "run"), [""; 0], "{body}");
    }
}

#[test]
fn the_values_that_weights_tries_raise_no_warning() {
    let project = with_rules("turn { repeat self.strikes + d2 at most 14 { hit(1) } }");
    let arguments = "weights --metric ttk_mean --foe mouse --set heroes.knight.strikes=11";
    assert_eq!(warnings(&project, arguments), [""; 0]);

    // Only 14 passes in every round kill the mouse in five, so 13 strikes are the first to be sure of it.
    let capped =
        "weights --metric ttk_mean --foe mouse --set heroes.knight.strikes=20 --format csv";
    let weights = rows(&project.ok(capped).stdout);
    let strikes = weights.iter().find(|row| row["path"].ends_with("strikes")).unwrap();
    assert_eq!(strikes["note"], "capped from 13 up");
}

#[test]
fn an_amount_too_large_for_a_counter_is_told() {
    let project = with_rules("counter gold\nturn { hit(self.strikes); self.gold += d2 * 2e9 }");
    assert_warns_once(&project, "run", &["game.rules:3:", "reaches 4000000000"]);
}

#[test]
fn a_stat_or_state_that_is_never_read_is_told() {
    let project = with_rules(
        "stat luck = 0
        stat blows = strikes
        state rage = 0
        state combo = 0
        fn unused() { self.luck }
        turn { self.rage += 1; self.combo = hit(self.blows + self.combo / 99) }",
    );
    let expected =
        "game.rules:2:6: the stat `luck` is never read, nor the state `rage` on line 4\n";
    for command in ["run", "explain", "check"] {
        assert_warns_once(&project, command, &[expected]);
    }
}

const GRINWELD: &str = "rules = 'grinweld'
fights = 10
heroes.knight = { vit = 100, dex = 100, wis = 100, slots = ['weapon', 'weapon'] }
monsters.ogre = { health = 100, power = 400 }
monsters.troll = { health = 100, power = 400 }";

#[test]
fn grinweld_warns_of_weapons_and_spells_in_one_round() {
    let project = Project::with(GRINWELD);
    let mixed = "run --set heroes.knight.slots[1].kind=heal";
    assert_warns_once(&project, mixed, &["`knight` uses weapons and spells in one round"]);
    let magic = format!("{mixed} --set heroes.knight.slots[0].kind=drain");
    assert_eq!(warnings(&project, &magic), [""; 0]);
}

#[test]
fn grinweld_warns_of_an_assumed_stat_that_leaves_under_5_percent_to_hit() {
    let project = Project::with(GRINWELD);
    // 100 / 1100 × 55 is 5, which a whole roll stays below 4 times in 100. Any less health makes that 5 times.
    let tough = "explain --set monsters.*.health=1100";
    let parts = ["DEX of `ogre`", "1100", "a 4% chance", "The same goes for `troll`."];
    assert_warns_once(&project, tough, &parts);
    assert_eq!(warnings(&project, "explain --set monsters.*.health=1099"), [""; 0]);
    assert_eq!(warnings(&project, &format!("{tough} --set monsters.*.dex=1100")), [""; 0]);
    let spells = format!("{tough} --set heroes.knight.slots=['spell'] --set monsters.*.dex=9");
    assert_warns_once(&project, &spells, &["WIS of `ogre`"]);
}

#[test]
fn shipped_scenarios_and_starters_raise_no_warning() {
    for scenario in scenarios_under(&Path::new(ROOT).join("scenarios")) {
        assert_eq!(Scenario::load(&scenario).unwrap().warnings(), [""; 0], "{scenario:?}");
        let project = Project::empty();
        let run = finish(project.command("run --fights 500 --quiet --out out").arg(&scenario));
        assert!(!run.stderr.contains(".rules:"), "{scenario:?}: {}", run.stderr);
    }
    for game in ["grinweld", "helbreath", "stoneshard", "custom"] {
        let project = Project::empty();
        project.ok(&format!("init --rules {game}"));
        assert_eq!(warnings(&project, "run --fights 500"), [""; 0], "{game}");
    }
}
