//! The commands, as a designer uses them on this game.

use crate::judge::{duel, play, whole};
use crate::random_matchups::random_matchup;
use crate::support::{Project, Row, assert_has, assert_share, metric, one_line, same_number};

fn project(scenario: &str) -> Project {
    Project::with(&whole(scenario, 100))
}

/// The error must point at the line that holds `culprit`, and say `reason`.
#[track_caller]
fn assert_refused(scenario: &str, culprit: &str, reason: &str) {
    let said = one_line(&project(scenario).exits(2, "run").stderr);
    let line = 1 + whole(scenario, 1).lines().position(|line| line.contains(culprit)).unwrap();
    assert_has(&said, &[&format!("fightlab.toml:{line}:"), reason]);
}

#[test]
fn bad_input_is_refused_at_its_place() {
    let sword = "main_hand = { type = 'sword', damage.slashing = 9 }";
    let cases = [
        ("main_hand.damage.slashng = 9".into(), "slashng", "`slashing`"),
        ("resistances.fier = 9".into(), "fier", "`fire`"),
        ("main_hand = { type = 'swrod', damage.fire = 9 }".into(), "swrod", "`sword`"),
        ("main_hand.type = 'axe'".into(), "axe", "needs `damage`"),
        (
            format!("{sword}; skills = [{{ kind = 'weapon', weapon = 'dagger' }}]"),
            "dagger",
            "needs a `dagger`, and the fighter holds `sword`",
        ),
        ("skills = [{ kind = 'weapon' }]".into(), "skills", "holds none"),
        ("skills = [{ kind = 'buff' }]".into(), "skills", "gives no buff"),
        (
            "buffs.rage = {}; skills = [{ kind = 'buff', buff = 'rag' }]".into(),
            "skills",
            "choose from `rage`",
        ),
        (
            "buffs.a = {}; skills = [{ kind = 'buff', buff = 'a', damage.fire = 1 }]".into(),
            "skills",
            "makes no attack",
        ),
        (
            format!("{sword}; skills = [{{ kind = 'weapon', crit.extra_turns = 1 }}]"),
            "skills",
            "only a spell",
        ),
        (
            "skills = [{ kind = 'spell', damage_percent = 150 }]".into(),
            "skills",
            "no damage for it",
        ),
        (
            "skills = [{ kind = 'spell', crit.damage_percent = 150 }]".into(),
            "skills",
            "no damage for it",
        ),
        ("buffs.a.health = 5".into(), "buffs", "unknown key `health`"),
        ("buffs.a.resistances.pain = 5".into(), "buffs", "unknown key `pain`"),
        ("triggers = [{ buff = 'rage' }]".into(), "triggers", "not among its buffs"),
        ("triggers = [{ with = 'Lunge' }]".into(), "triggers", "none of the fighter's attacks"),
        ("triggers = [{ on = 'kill', effects.stun = 5 }]".into(), "triggers", "dead"),
        ("buffs.a = { stacks = 3, max_stacks = 2 }".into(), "buffs", "at least 3"),
        (
            (0..17).map(|it| format!("buffs.b{it} = {{}};")).collect::<String>(),
            "buffs",
            "at most 16",
        ),
    ];
    for (fields, culprit, reason) in cases {
        assert_refused(&duel(&format!("health = 9; {fields}"), "health = 9", ""), culprit, reason);
    }
    let nine = format!("matchups = [{{ foe = {:?} }}]", ["foe"; 9]);
    assert_refused(&duel("health = 9", "health = 9", &nine), "matchups", "8");
}

#[test]
fn the_starter_works_as_its_comments_say() {
    let project = Project::empty();
    project.ok("init new --rules stoneshard");
    for command in ["run --fights 100", "explain", "replay --hero knight --foe wolf"] {
        project.ok(&format!("{command} new/fightlab.toml"));
    }
}

#[test]
fn the_pages_examples_work() {
    let page = include_str!("../../docs/stoneshard.md").replace("\r\n", "\n");
    let blocks = page.split("```toml\n").skip(1).map(|block| block.split("```").next().unwrap());
    let fighters = "[heroes.archer]; health = 9; [heroes.mage]; health = 9; [monsters.wolf]; health = 9; [monsters.boar]; health = 9";
    let result = play(&format!("max_rounds = 5; {fighters}\n{}", blocks.collect::<String>()), 1);
    assert_eq!(result.foe(), "wolf + wolf + boar");
}

fn every_stage() -> String {
    let hero = "health = 9; accuracy = 90; fumble = 20; crit = 50; crit_efficiency = 200
        main_hand = { type = 'sword', damage = { slashing = 20, fire = 8 }, efficiency = 150, effects.bleed = 10 }";
    let foe = "health = 999; dodge = 10; block = 40; block_power = 12; protection = 8; counter = 25
        resistances = { physical = 30, bleed = 50 }; main_hand.damage = {}";
    duel(hero, foe, "max_rounds = 1")
}

#[test]
fn replay_shows_each_stage_of_a_blow() {
    let events = project(&every_stage()).table("replay --count 200");
    let has_all = |row: &&Row| {
        ["crit 200%", "block spends", "bleeding"].iter().all(|it| row["rolls"].contains(it))
    };
    let blow = events.iter().find(has_all).unwrap();
    let stages: Vec<&str> = blow["rolls"].split("; ").collect();
    let expected = [
        ("hit ", "≤ 80"),
        ("fumble ", "> 20"),
        ("crit ", "≤ 50"),
        ("block ", "≤ 40"),
        ("block power 12", ""),
        ("20 slashing + 8 fire", ""),
        ("efficiency 150%", "30 slashing + 12 fire"),
        ("crit 200%", "60 slashing + 12 fire"),
        ("block spends 12", "48 slashing + 12 fire"),
        ("Protection 8", "40 slashing + 12 fire"),
        ("resistance (slashing 30%)", "28 slashing + 12 fire"),
        ("bleed ", "≤ 30"),
        ("bleeding for 5 turns", ""),
        ("counter ", " 25"),
    ];
    assert_eq!(stages.len(), expected.len(), "{stages:?}");
    for (stage, (start, end)) in stages.iter().zip(expected) {
        assert!(
            stage.starts_with(start) && stage.ends_with(end),
            "{stage:?} is not {start:?} to {end:?}"
        );
    }
    assert_eq!((blow["effect"].as_str(), blow["damage"].as_str()), ("crit", "40"));
}

#[test]
fn explain_shows_the_same_stages_as_odds() {
    let steps = project(&every_stage()).table("explain");
    let value = |label: &str| -> f64 {
        let step =
            steps.iter().find(|row| row["step"] == label).unwrap_or_else(|| panic!("no {label}"));
        step["value"].parse().unwrap()
    };
    let expected = [
        ("hit chance", 80.0),
        ("fumble chance", 20.0),
        ("crit chance", 50.0),
        ("block chance", 40.0),
        ("normal hit", 15.0 + 12.0),
        ("blocked normal hit", 7.0 + 12.0),
        ("fumble", 5.0 + 12.0),
        ("blocked fumble", 12.0),
        ("crit", 36.0 + 12.0),
        ("blocked crit", 28.0 + 12.0),
        ("mean damage", 0.8 * (0.4 * 23.8 + 0.2 * 15.0 + 0.4 * 44.8)),
        ("bleed chance", 5.0),
        ("bleed chance on a crit", 30.0),
        ("counter chance", 25.0),
    ];
    for (label, expected) in expected {
        assert!(same_number(value(label), expected), "{label} is {}", value(label));
    }
    assert_share(
        metric(&play(&every_stage(), 100_000), "hero_hit_rate"),
        100_000,
        value("hit chance") / 100.0,
    );
}

#[test]
fn explain_says_what_can_never_come_into_play() {
    let hero = "health = 9; main_hand.damage.fire = 1; buffs.wet.resistances.fire = 50
        triggers = [{ target_has = 'stun' }, { energy_below = 50 }, { health_below = 50 }]";
    let steps = project(&duel(hero, "health = 9", "")).table("explain");
    let never = steps.iter().filter(|row| row["working"].starts_with("never"));
    let never: Vec<_> = never.map(|row| format!("{} {}", row["step"], row["value"])).collect();
    assert_eq!(never, ["trigger 1 0", "trigger 2 0", "stacks of wet 0"]);
}

#[test]
fn replayed_fights_add_up_to_the_runs_totals() {
    for scenario in (0..24).map(random_matchup) {
        let (events, result) = (project(&scenario).table("replay --count 40"), play(&scenario, 40));
        assert!(!project(&scenario).table("explain").is_empty());
        for side in ["hero", "foe"] {
            let own = || events.iter().filter(|row| row["side"] == side);
            let count = |effects: &[&str]| {
                own().filter(|row| effects.contains(&row["effect"].as_str())).count() as f64
            };
            let removed: f64 = own().map(|row| row["removed"].parse::<f64>().unwrap()).sum();
            let hits = count(&["hit", "crit"]);
            for (name, replayed) in [
                ("damage_per_round", removed / 40.0 / metric(&result, "rounds_mean")),
                ("hit_rate", hits / (hits + count(&["miss"]))),
                ("crit_rate", count(&["crit"]) / hits),
            ] {
                let run = result.metric(&format!("{side}_{name}"));
                assert!(
                    run.map_or(replayed.is_nan(), |run| same_number(run, replayed)),
                    "{side}_{name}\n{scenario}"
                );
            }
        }
        // The narrator works out a blow's size for itself, so it must be what the kernel removed.
        for blow in events.iter().filter(|row| !row["damage"].is_empty()) {
            let [size, removed] = ["damage", "removed"].map(|it| blow[it].parse::<u64>().unwrap());
            let is_told_again = |later: &&Row| {
                // The one who caused a bleeding may be dead, but the one who bleeds is not.
                let living = if later["action"] == "bleeding" { "target" } else { "actor" };
                later["fight"] == blow["fight"] && later[living] == blow["target"]
            };
            let place = events.iter().position(|row| std::ptr::eq(row, blow)).unwrap();
            let lives = events[place + 1..].iter().any(|later| is_told_again(&later));
            assert!(size == removed || (size > removed && !lives), "{blow:?}\n{scenario}");
        }
    }
}
