//! A step towards one enemy and away from another, against fights worked out by hand.

use crate::judge::whole;
use crate::support::Project;

/// What happens in round 2. In round 1 the runner, whom the hero cannot hurt, has stepped away from it.
fn second_round(guard: &str) -> Vec<String> {
    let scenario = format!(
        "max_rounds = 2; matchups = [{{ foe = ['runner', 'guard'] }}]
        heroes.hero = {{ health = 100, main_hand.damage = {{}} }}
        monsters.runner = {{ health = 9, tactics.steps_away = {{ count = 1, tiles = 3 }} }}
        monsters.guard = {{ health = 9, {guard} }}"
    );
    let events = Project::with(&whole(&scenario, 1)).table("replay");
    let events = events.iter().filter(|row| row["round"] == "2" && row["actor"] != "runner");
    events.map(|row| format!("{} {} {}", row["actor"], row["action"], row["removed"])).collect()
}

#[test]
fn a_step_closer_draws_an_attack_from_the_enemy_that_it_leaves() {
    assert_eq!(
        second_round("main_hand.damage.slashing = 10"),
        ["guard attack of opportunity (weapon) 10", "hero steps closer 0", "guard steps closer 0"]
    );
}

#[test]
fn an_archer_gets_no_opportunity() {
    assert_eq!(
        second_round("main_hand = { damage.piercing = 10, range = 2 }"),
        ["hero steps closer 0", "guard weapon 10"]
    );
}

#[test]
fn an_opportunity_that_immobilises_or_stuns_stops_the_step() {
    for effect in ["immobilise", "stun"] {
        // The guard spends round 1 on its buff, so the hero starts round 2 free.
        let guard = format!(
            "main_hand = {{ damage.slashing = 10, effects.{effect} = 100 }}, buffs.b = {{}}, skills = [{{ kind = 'buff', buff = 'b' }}]"
        );
        assert_eq!(
            second_round(&guard),
            ["guard attack of opportunity (weapon) 10", "guard weapon 10"],
            "{effect}"
        );
    }
}
