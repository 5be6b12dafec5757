//! Games of parties, against exact answers, published ones and a plain twin.

use fightlab::{MatchupResult, RunOptions, Scenario, run};

use crate::support::{assert_share, metric, play, play_file};
use crate::twin::LineUp;

const FIGHTS: u64 = 100_000;
const SKIRMISH: &str = include_str!("data/skirmish.rules");

fn played(path: &str, changes: &[&str], fights: u64) -> Vec<MatchupResult> {
    play_file(path, &[&[format!("fights={fights}").as_str()], changes].concat())
}

/// `deviation` bounds the standard deviation of one fight's figure.
#[track_caller]
fn assert_mean(result: &MatchupResult, name: &str, expected: f64, deviation: f64) {
    let (found, error) = (metric(result, name), deviation / metric(result, "fights").sqrt());
    assert!((found - expected).abs() < 5.0 * error, "{name} is {found}, not {expected}");
}

#[test]
fn the_skirmish_has_its_exact_answers() {
    for (changes, [wins, rounds, cleric_survives, heals]) in [
        (&[][..], [0.586304, 4.631923, 0.307235, 0.678655]),
        (&["heroes.cleric.spells=0"], [0.553921, 4.381200, 0.206234, 0.0]),
        (&["monsters.goblin.picks_at_random=true"], [0.666648, 4.704712, 0.538355, 1.037950]),
    ] {
        let result = &played("tests/custom/data/skirmish.toml", changes, FIGHTS)[0];
        assert_share(metric(result, "win_rate"), FIGHTS, wins);
        assert_mean(result, "rounds_mean", rounds, 2.5);
        assert_mean(result, "hero_heals_per_fight", heals, 1.0);
        // A counter that `finish` keeps tells who survived.
        let finish = "counter cleric\nfinish { if self.position == 2 and self.health > 0 { self.cleric += 1 } }";
        let rules = format!("{{ file = 'a.rules', text = '''{SKIRMISH}{finish}''' }}");
        let text = include_str!("data/skirmish.toml").replace("\"skirmish.rules\"", &rules);
        let mut scenario = Scenario::parse(&format!("fights = {FIGHTS}\n{text}")).unwrap();
        changes.iter().for_each(|change| scenario.set(change).unwrap());
        let counted = &run(&scenario, &RunOptions::default().threads(1)).unwrap()[0];
        assert_share(metric(counted, "hero_cleric_per_fight"), FIGHTS, cleric_survives);
        assert_eq!(metric(counted, "win_rate"), metric(result, "win_rate"));
    }
}

#[test]
fn the_fleets_have_their_exact_answers() {
    let exact =
        [[0.311773, 0.584289, 0.103939, 3.318377], [0.129414, 0.748877, 0.121709, 2.626094]];
    let results = played("tests/custom/data/fleets.toml", &[], FIGHTS);
    assert_eq!(results.len(), 2);
    for (result, exact) in results.iter().zip(exact) {
        for (name, chance) in ["win_rate", "loss_rate", "draw_rate"].into_iter().zip(exact) {
            assert_share(metric(result, name), FIGHTS, chance);
        }
        assert_mean(result, "rounds_mean", exact[3], 1.5);
    }
}

#[test]
fn line_ups_of_any_size_agree_with_the_twin() {
    for (line_up, heroes, fights) in [
        (LineUp::skirmish(), 2, 50_000),
        (LineUp::five_against_eight(), 5, 20_000),
        (LineUp::armies(25), 25, 3000),
    ] {
        let text = line_up.to_toml(SKIRMISH);
        let (result, twin) =
            (play(&format!("fights = {fights}\n{text}")), line_up.run(1, 4 * fights));
        let mean = |total: u64| total as f64 / (4 * fights) as f64;
        let (own, other) = twin.survivals.split_at(heroes);
        assert_mean(&result, "win_rate", mean(twin.wins), 0.56);
        assert_mean(&result, "rounds_mean", mean(twin.rounds), 3.0);
        assert_mean(&result, "hero_heals_per_fight", mean(twin.heals[0]), 2.0);
        assert_mean(&result, "foe_heals_per_fight", mean(twin.heals[1]), 2.0);
        assert_mean(&result, "hero_survivors_mean", mean(own.iter().sum()), heroes as f64 / 2.0);
        assert_mean(&result, "foe_survivors_mean", mean(other.iter().sum()), heroes as f64 / 2.0);
        assert_mean(&result, "hero_hit_rate", twin.hits[0] as f64 / twin.attempts[0] as f64, 0.2);
        assert_mean(&result, "foe_crit_rate", twin.crits[1] as f64 / twin.hits[1] as f64, 0.2);
        let dealt = twin.damage_dealt[..heroes].iter().sum::<u64>() as f64 / twin.rounds as f64;
        assert_mean(&result, "hero_damage_per_round", dealt, dealt / 2.0);
    }
}

#[test]
fn the_wargames_give_their_published_answers() {
    const FIGHTS: u64 = 20_000;
    for (game, answers) in [
        ("axis_allies", include_str!("data/axis_allies.json")),
        ("wesnoth", include_str!("data/wesnoth.json")),
    ] {
        let answers: Vec<serde_json::Value> = serde_json::from_str(answers).unwrap();
        let results = played(&format!("scenarios/custom/{game}.toml"), &[], FIGHTS);
        assert_eq!(results.len(), answers.len());
        for (index, (result, answers)) in results.iter().zip(&answers).enumerate() {
            assert_eq!(metric(result, "timeout_rate"), 0.0);
            for (name, answer) in answers.as_object().unwrap() {
                let [expected, own_error] = [0, 1].map(|part| answer[part].as_f64().unwrap());
                let found = metric(result, name);
                let error = own_error.hypot((expected * (1.0 - expected) / FIGHTS as f64).sqrt());
                assert!(
                    (found - expected).abs() < 4.0 * error,
                    "{game} {index}: {name} is {found}"
                );
            }
        }
    }
}

#[test]
fn rules_for_a_duel_play_two_against_three_unchanged() {
    let rules = include_str!("../../scenarios/custom/d20.rules");
    let fighters = include_str!("../../scenarios/custom/d20.toml").split("[[").next().unwrap();
    let fighters = fighters
        .replace("\"d20.rules\"", &format!("{{ file = 'd20.rules', text = '''{rules}''' }}"));
    let against = |heroes: &str, foes: &str| {
        let entry = format!("[[matchups]]\nhero = {heroes}\nfoe = {foes}\nfights = 20_000");
        play(&format!("{fighters}{entry}"))
    };
    let (duel, party) = (
        against("'fighter'", "'owlbear'"),
        against("['fighter', 'fighter']", "['owlbear', 'owlbear', 'owlbear']"),
    );
    // Each attack has the odds that it has in the duel, and the side with more gains.
    assert_mean(&party, "hero_hit_rate", metric(&duel, "hero_hit_rate"), 0.4);
    assert_mean(&party, "foe_hit_rate", metric(&duel, "foe_hit_rate"), 0.4);
    assert!(metric(&party, "win_rate") < metric(&duel, "win_rate"));
    assert_eq!(metric(&party, "timeout_rate"), 0.0);
}
