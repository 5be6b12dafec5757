//! Helbreath through the commands.

use crate::judge::{replay, stage};
use crate::random_duels::close_duel;
use crate::support::{self, Project, Row, metric};
use crate::twin::duel::Duel;

fn steps(rows: &[Row], section: &str) -> Vec<String> {
    let own = rows.iter().filter(|row| row["section"] == section);
    own.map(|row| format!("{} {}", row["step"], row["value"])).collect()
}

#[test]
fn explain_walks_the_worked_character_to_345() {
    let rows =
        Project::with(include_str!("../../scenarios/helbreath/worked.toml")).table("explain");
    let expected = [
        "skill term 100",
        "critical 230",
        "DEX 314",
        "Xelima 329",
        "hit ratio 345",
        "threshold 99",
    ];
    assert_eq!(steps(&rows, "worked: critical, to hit")[..6], expected);
}

#[test]
fn explain_shows_the_maximum_of_each_pool() {
    let hero = "level = 71, vit = 33, str = 50, mag = 44, int = 27, dash_chance = 0.1, spell = { circle = 1, mana = 4, damage = 9 }";
    let rows = Project::with(&Duel::new(hero, "level = 1").to_toml(1, 1)).table("explain");
    let steps = steps(&rows, "hero: at the start");
    for pool in ["HP 276", "MP 243", "SP 192", "critical charges 7"] {
        assert!(steps.contains(&pool.into()), "no {pool} in {steps:?}");
    }
}

#[test]
fn init_writes_a_scenario_that_every_command_takes() {
    let project = Project::empty();
    project.ok("init new --rules helbreath");
    assert_eq!(project.table("run new/fightlab.toml --fights 1000").len(), 4);
    assert!(project.ok("explain new/fightlab.toml").stdout.contains("magic hit ratio"));
    let story =
        project.ok("replay new/fightlab.toml --hero mage --foe troll --fights 1000 --find loss");
    support::assert_has(&story.stdout, &["mage loses"]);
}

#[test]
fn a_replay_tells_the_fight_that_a_run_counts() {
    for seed in 0..24 {
        let duel = close_duel(seed);
        let (events, result) = (replay(&duel, 0), support::play(&duel.to_toml(1, 1)));
        for side in ["hero", "foe"] {
            let blows = events
                .iter()
                .filter(|event| event["side"] == side && !event["action"].ends_with("tick"));
            let removed: f64 =
                blows.clone().map(|event| event["removed"].parse::<f64>().unwrap()).sum();
            let per_round = metric(&result, &format!("{side}_damage_per_round"));
            assert!(support::same_number(removed, per_round * metric(&result, "rounds_mean")));
            let hits = blows.clone().filter(|event| event["effect"] != "miss").count() as f64;
            let hit_rate = Some(hits / blows.clone().count() as f64).filter(|rate| !rate.is_nan());
            assert_eq!(hit_rate, result.metric(&format!("{side}_hit_rate")));
            for event in blows {
                let words: Vec<_> = stage(event, "hit ").unwrap().split(' ').collect();
                let [roll, threshold] =
                    [words[0], words[2]].map(|word| word.parse::<u8>().unwrap());
                assert_eq!(roll > threshold, event["effect"] == "miss", "{event:?}");
            }
        }
    }
}

#[test]
fn a_cast_spends_no_charge_and_leaves_a_run_of_hits_as_it_is() {
    // 25 MP, of which a cast takes all and the tick at 4 s gives all back.
    let duel = Duel::new(
        "level = 1, criticals = 3, spell = { circle = 1, mana = 25, damage = 1 }, equipment.mp_recovery = 1000, int = 6",
        "health = 999, defence = 1, hit_ratio = 1, damage = 0, attack_ms = 99999",
    )
    .with("max_rounds = 7, constants = { hit = { min = 100, max = 100 }, mp.interval_ms = 4000 }");
    let events = replay(&duel, 0);
    let told = events.iter().map(|event| {
        let run = event["rolls"].split("; ").find_map(|stage| stage.strip_suffix(" of 4 in a row"));
        format!("{} {}", event["action"], run.unwrap_or("-"))
    });
    let expected = [
        "spell -",
        "critical hit 1",
        "critical hit 2",
        "MP tick -",
        "spell -",
        "critical hit 3",
        "swing hit 4",
        "swing hit 1",
    ];
    assert_eq!(told.collect::<Vec<_>>(), expected);
}
