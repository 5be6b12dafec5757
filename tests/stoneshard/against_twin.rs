//! The product agrees with the twin: within chance on random matchups, and exactly where nothing is left to chance.

use crate::judge::{REST_METRICS, disagreements, play, whole};
use crate::random_matchups::{certain_matchup, random_matchup};
use crate::sheet::Sheet;
use crate::support::{FIGHTS, assert_agreement, assert_same_on_any_machine, metric};
use crate::twin::{All, Twin};

#[test]
fn random_matchups_agree_on_every_metric() {
    assert_agreement(50, |seed| {
        let scenario = random_matchup(seed);
        (whole(&scenario, FIGHTS), move |result: &_| disagreements(result, &scenario, All))
    });
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    for seed in 0..16 {
        // One is long enough for a second batch.
        let fights = if seed == 0 { 20_000 } else { 1500 };
        let scenario = format!("damage_fights = 700\n{}", random_matchup(seed));
        assert_same_on_any_machine(&whole(&scenario, fights));
    }
}

/// Mechanics that seldom meet move no metric by five standard errors, but they move these totals.
#[test]
fn without_luck_every_total_is_the_twins_to_the_point() {
    let mut exchanges = 0;
    for scenario in (0..300).map(certain_matchup) {
        let result = play(&scenario, 1);
        let fight = Twin::new(&Sheet::read(&scenario), 0, All).fight(|_, _| ());
        let rounds = metric(&result, "rounds_mean");
        let damage = ["hero", "foe"]
            .map(|side| (metric(&result, &format!("{side}_damage_per_round")) * rounds).round());
        assert_eq!(
            (rounds as u32, metric(&result, "wins") > 0.0, damage.map(|it| it as u64)),
            (fight.rounds, fight.won, fight.deeds.map(|it| it.damage)),
            "{scenario}"
        );
        let rests = REST_METRICS.map(|name| result.metric(name).unwrap_or(0.0) as u64);
        assert_eq!(rests, fight.rest_turns, "{scenario}");
        exchanges += u32::from(rounds > 1.0 && !damage.contains(&0.0));
    }
    assert!(exchanges >= 100, "only {exchanges} fights last beyond a round and hurt both sides");
}
