//! Block Power with and without `block.pool`, against figures worked out by hand.

use crate::by_hand::blows;
use crate::judge::{duel, whole};
use crate::support::Project;

/// Each hand strikes for 20.
const HANDS: &str = "main_hand = { damage.slashing = 20, efficiency = 125 }; off_hand = { damage.slashing = 20, efficiency = 150 }";
const BLOCKER: &str = "block = 100; block_power = 30";

fn two_rounds(hero: &str, block: &str) -> Vec<u64> {
    let rest =
        format!("max_rounds = 2; constants = {{ dual_wield.fumble = 0, block = {{ {block} }} }}");
    blows(hero, BLOCKER, &rest)
}

#[test]
fn each_block_has_the_whole_power() {
    assert_eq!(two_rounds(HANDS, ""), [0; 4]);
    assert_eq!(two_rounds(HANDS, "recovery = 0"), [0; 4]);
    // Power 30 stops 15 of each 20 fire.
    assert_eq!(two_rounds(&HANDS.replace("slashing", "fire"), ""), [5; 4]);
}

#[test]
fn a_pool_runs_down_and_refills_at_its_bearers_turn() {
    assert_eq!(two_rounds(HANDS, "pool = true"), [0, 0, 10, 10]);
    assert_eq!(two_rounds(HANDS, "pool = true, recovery = 20"), [0, 10, 14, 20]);
    // 8 fire costs 16 power, and the 14 that is left stops 7.
    let fiery = HANDS.replace("slashing = 20", "fire = 8");
    assert_eq!(two_rounds(&fiery, "pool = true, recovery = 0"), [0, 1, 8, 8]);
}

#[test]
fn explain_and_replay_speak_of_a_pool_only_where_there_is_one() {
    for (pool, working, power_left) in [
        (false, "of hits, with 30 power for each block", "block power 30"),
        (true, "of hits, with a pool of 30 power", "block power 10"),
    ] {
        let rest =
            format!("max_rounds = 1; constants = {{ dual_wield.fumble = 0, block.pool = {pool} }}");
        let scenario =
            duel(&format!("health = 9; {HANDS}"), &format!("health = 99; {BLOCKER}"), &rest);
        let project = Project::with(&whole(&scenario, 1));
        let steps = project.table("explain");
        let step = |label| steps.iter().find(|row| row["step"] == label);
        assert_eq!(step("block chance").unwrap()["working"], working);
        assert_eq!(step("block power regained").is_some(), pool);
        let off_hand = &project.table("replay")[1]["rolls"];
        assert!(off_hand.contains(power_left), "{off_hand}");
    }
}

#[test]
fn a_recovery_without_the_pool_draws_a_warning() {
    for (block, warns) in
        [("recovery = 50", true), ("recovery = 50, pool = true", false), ("recovery = 100", false)]
    {
        let scenario =
            duel("health = 9", "health = 9", &format!("constants.block = {{ {block} }}"));
        let stderr = Project::with(&whole(&scenario, 1)).ok("run").stderr;
        assert_eq!(stderr.contains("`block.recovery` changes"), warns, "{stderr}");
    }
}
