//! An event that is too rare to have been seen must not decide a verdict.

use crate::harness::{Project, number, rows};

/// Gives 10 gold, or 100,000 once in 25,000 fights. The mean is 13.9996.
const JACKPOT: &str = "self.gold += if chance(0.004%) { 100000 } else { 10 }; hit(1e6)";

fn game(turn: &str, rounds: u32, target: &str) -> Project {
    let project = Project::with(&format!(
        "rules = 'game.rules'\nfights = 20_000\nmax_rounds = {rounds}\n\
         heroes.h.health = 10\nmonsters.m.health = 1e6\n{target}"
    ));
    let declarations = "counter gold\nstate stake = 0\nmonster turn { }";
    project.write("game.rules", &format!("{declarations}\nhero turn {{ {turn} }}\n"));
    project
}

#[test]
fn an_interval_allows_for_a_rare_event_of_any_kind() {
    let rarely = |statement| format!("if chance(0.001%) {{ {statement} }}");
    let staked = format!("self.stake += 1e5; {}", rarely("self.gold += self.stake"));
    for (turn, rounds, metric, truth) in [
        (JACKPOT.into(), 1, "hero_gold_per_fight", 13.9996),
        (staked, 2, "hero_gold_per_fight", 3.0),
        (rarely("damage(foe, 5e5)"), 1, "hero_damage_per_round", 5.0),
        (rarely("hit(1e9)"), 1, "hero_damage_per_round", 10.0),
        (rarely("hit(5e5 * round)"), 1, "hero_damage_per_round", 5.0),
        (format!("hit(1); {}", rarely("repeat 2000 { miss() }")), 1, "hero_hit_rate", 1.0 / 1.02),
    ] {
        let target = format!("[[targets]]\n{metric} = {{ min = {truth}, max = {truth} }}");
        let project = game(&turn, rounds, &target);
        for seed in 1..=4 {
            project.exits(3, &format!("check --max-fights 16384 --seed {seed}"));
        }
    }
}

#[test]
fn a_jackpot_gets_the_right_verdict_with_more_fights() {
    for (band, code) in [("min = 12, max = 16", 0), ("max = 11", 1)] {
        let target = format!("[[targets]]\nhero_gold_per_fight = {{ {band} }}");
        game(JACKPOT, 1, &target).exits(code, "check --seed 2");
    }
}

#[test]
fn a_baseline_that_saw_no_jackpot_does_not_fail_a_run_that_does() {
    let project = game(JACKPOT, 1, "");
    project.exits(0, "check --accept --seed 15");
    assert!(project.read(super::BASELINE).contains("hero_gold_per_fight,10,"));
    project.exits(0, "check --seed 1015 --fights 1M");
}

/// Over a million rounds the stake could pass a million, but these fights have ten.
#[test]
fn a_counter_that_follows_a_growing_state_is_still_decided() {
    let turn = "self.stake += 1.5; self.gold += 2 * self.stake + round";
    let target = "[[targets]]\nhero_gold_per_fight = { min = 219, max = 221 }";
    game(turn, 10, target).exits(0, "check --max-fights 16384");
}

/// The compiler cannot rule out a fraction near 0, so such a quotient has no bound but the counter's own.
#[test]
fn a_baseline_that_cannot_guard_a_counter_warns_of_it() {
    const WARNING: &str = "`hero_gold_per_fight` of h vs m could move";
    for (divisor, warns) in
        [("(self.health / 3)", true), ("max(1, self.health / 3)", false), ("self.health", false)]
    {
        let project = game(&format!("self.gold += 100 / {divisor}"), 1, "");
        for command in ["check --accept", "check"] {
            let told = project.exits(0, command).stderr;
            assert_eq!(told.contains(WARNING), warns, "{told}");
        }
    }
}

#[test]
fn a_baseline_warns_that_a_jackpot_hides_the_ordinary_pay_out() {
    let project = game(JACKPOT, 1, "");
    project.exits(0, "check --accept --fights 500k");
    project.edit("game.rules", "else { 10 }", "else { 0 }");
    let told = project.exits(0, "check").stderr;
    super::assert_has(
        &told,
        &["`hero_gold_per_fight` of h vs m could move from 1", "its own counter"],
    );

    // The remedy leaves no warning, and the fall is caught.
    let apart = "if chance(0.004%) { self.jackpot += 100000 }; self.gold += 10; hit(1e6)";
    let project = game(apart, 1, "[tolerances]\nhero_jackpot_per_fight.absolute = 20");
    project.edit("game.rules", "counter gold", "counter gold\ncounter jackpot");
    assert!(!project.exits(0, "check --accept --fights 500k").stderr.contains("unseen"));
    project.edit("game.rules", "gold += 10", "gold += 0");
    project.exits(1, "check");
}

/// The hero wins in round 3, and loses half its health if the adder's first bite lands.
#[test]
fn a_built_in_game_allows_for_a_rare_wound_and_the_rest_after_it() {
    let scenario = "
        rules = 'stoneshard'
        fights = 1000
        heroes.h = { health = 1e6, main_hand = { type = 'sword', damage.slashing = 5 } }
        constants.bleed.health_share = 50
        [monsters.adder]
        health = 15
        accuracy = 0.001
        main_hand = { type = 'claws', damage.rending = 1, effects.bleed = 100 }
    ";
    let always = "run --set monsters.adder.accuracy=100 --format csv";
    let bitten = rows(&Project::with(scenario).ok(always).stdout).remove(0);
    for metric in ["pain_mean", "rest_turns_mean"] {
        // A thousand fights without a bite cannot rule out one bite in a thousand.
        let plausible = number(&bitten, metric) / 1000.0;
        let project = Project::with(&format!("{scenario}[[targets]]\n{metric}.min = 1e-9"));
        let checks = project.checks(3, "--max-fights 1000");
        assert!(checks[0]["high"].as_f64().unwrap() > plausible, "{plausible}: {checks:?}");
    }
}
