//! Fights without luck, against figures worked out by hand from the rules.

use fightlab::{Distribution, MatchupResult};

use crate::judge::{duel, play};
use crate::support::{assert_share, metric};

const ONCE: &str = "max_rounds = 1";

/// The sizes of the blows that the hero lands on a sturdy foe, smallest first.
#[track_caller]
pub fn blows(hero: &str, foe: &str, rest: &str) -> Vec<u64> {
    let result =
        play(&duel(&format!("health = 1000; {hero}"), &format!("health = 5000; {foe}"), rest), 1);
    let bins = result.distribution(Distribution::HeroDamagePerHit);
    assert!(bins.iter().all(|bin| bin.low == bin.high), "blows above 127 share bins");
    bins.iter().flat_map(|bin| vec![bin.low; bin.count as usize]).collect()
}

#[track_caller]
fn blow(damage: &str, hero: &str, foe: &str) -> u64 {
    let [size] = blows(&format!("main_hand.damage = {{ {damage} }}; {hero}"), foe, ONCE)[..] else {
        panic!("not one blow");
    };
    size
}

/// The health that the hero and the foe remove in some rounds.
#[track_caller]
fn removed(hero: &str, foe: &str, rounds: u32, rest: &str) -> [u64; 2] {
    totals(&play(&duel(hero, foe, &format!("max_rounds = {rounds}; {rest}")), 1))
}

fn totals(result: &MatchupResult) -> [u64; 2] {
    let total = |name| (metric(result, name) * metric(result, "rounds_mean")).round() as u64;
    ["hero_damage_per_round", "foe_damage_per_round"].map(total)
}

#[test]
fn a_block_of_30_leaves_3_of_17_crushing_and_10_unholy() {
    let block = "block = 100; block_power = 30";
    assert_eq!(blow("crushing = 17, unholy = 10", "", block), 3);
    assert_eq!(
        blow("crushing = 17, unholy = 10", "", &format!("{block}; resistances.unholy = 100")),
        0
    );
}

#[test]
fn protection_10_leaves_7_of_17_crushing_and_all_of_10_fire() {
    assert_eq!(blow("crushing = 17", "", "protection = 10"), 7);
    assert_eq!(blow("fire = 10", "", "protection = 10"), 10);
}

#[test]
fn the_wet_take_5_of_10_fire() {
    assert_eq!(blow("fire = 10", "", "resistances.fire = 50"), 5);
    assert_eq!(blow("fire = 10", "", "buffs.wet = { at_start = true, resistances.fire = 50 }"), 5);
}

#[test]
fn accuracy_100_against_dodge_10_hits_nine_times_in_ten() {
    let rate = |accuracy: f64, dodge: f64| {
        let hero = format!("health = 1; accuracy = {accuracy}; main_hand.damage.slashing = 1");
        metric(
            &play(&duel(&hero, &format!("health = 9; dodge = {dodge}"), ONCE), 500_000),
            "hero_hit_rate",
        )
    };
    assert_share(rate(100.0, 10.0), 500_000, 0.9);
    assert_eq!(
        [rate(100.1, 0.1), rate(75.0, -25.0), rate(30.0, 30.0), rate(5.0, 60.0)],
        [1.0, 1.0, 0.0, 0.0]
    );
}

#[test]
fn crits_and_fumbles_leave_the_8_fire_alone() {
    assert_eq!(blow("slashing = 20, fire = 8", "crit = 100; crit_efficiency = 150", ""), 30 + 8);
    assert_eq!(blow("slashing = 21, fire = 8", "fumble = 100; crit = 100", ""), 11 + 8);
    assert_eq!(blow("piercing = 20", "crit = 100; main_hand.type = 'dagger'", ""), 35);
}

#[test]
fn each_type_is_rounded_at_each_stage_with_halves_up() {
    assert_eq!(blow("slashing = 45", "", "resistances.physical = 30"), 32);
    assert_eq!(blow("slashing = 1, fire = 1, arcane = 1", "main_hand.efficiency = 50", ""), 3);
    assert_eq!(blow("slashing = 10", "crit = 100; crit_efficiency = 115", ""), 12);
    // 5, then 3, then 2; rounded once it would be 1.
    assert_eq!(
        blow(
            "slashing = 9",
            "main_hand.efficiency = 50; fumble = 100",
            "resistances.slashing = 50"
        ),
        2
    );
}

#[test]
fn each_of_the_thirteen_types_has_its_own_resistance_and_its_groups() {
    let groups = [
        ("physical", "slashing piercing crushing rending"),
        ("nature", "fire frost shock poison caustic"),
        ("magic", "arcane sacred unholy psionic"),
    ];
    for (group, types) in groups {
        for kind in types.split(' ') {
            let damage = format!("{kind} = 100");
            let all_groups = "resistances = { physical = 10, nature = 20, magic = 30, ";
            let expected = match group {
                "physical" => 80 * 85 / 100,
                "nature" => 75,
                _ => 65,
            };
            assert_eq!(
                blow(&damage, "", &format!("protection = 20; {all_groups}{kind} = 5 }}")),
                expected,
                "{kind}"
            );
        }
    }
    assert_eq!(blow("sacred = 10", "", "resistances.sacred = -50"), 15);
    assert_eq!(blow("fire = 10", "", "resistances = { fire = 80, nature = 80 }"), 0);
}

#[test]
fn protection_comes_once_and_takes_the_types_in_order() {
    let foe = "protection = 12; resistances.crushing = 50";
    assert_eq!(blow("crushing = 10, slashing = 10", "", foe), 4);
}

#[test]
fn only_a_shield_blocks_an_arrow_and_nothing_blocks_a_spell() {
    let (blocker, shield) =
        ("block = 100; block_power = 8", "block = 100; block_power = 8; shield = true");
    for bow in ["main_hand.range = 5", "main_hand.type = 'crossbow'"] {
        assert_eq!([blocker, shield].map(|foe| blow("piercing = 20", bow, foe)), [20, 12]);
    }
    let mage = "accuracy = 0; skills = [{ kind = 'spell', damage.crushing = 20 }]";
    assert_eq!(blows(mage, &format!("{shield}; dodge = 100; protection = 3"), ONCE), [17]);
}

#[test]
fn a_skills_own_damage_replaces_the_weapons_even_at_0() {
    let kick =
        |damage| blow("slashing = 20", &format!("skills = [{{ kind = 'weapon'{damage} }}]"), "");
    assert_eq!(["", ", damage.crushing = 1", ", damage.crushing = 0"].map(kick), [20, 1, 0]);
}

#[test]
fn a_stun_sets_even_a_negative_dodge_to_0() {
    let hero = "accuracy = 0; main_hand = { damage.slashing = 5, effects.stun = 100 }";
    // The stun of round 1 lasts through round 2, in which accuracy 0 meets dodge 0.
    assert_eq!(blows(hero, "dodge = -100", "max_rounds = 3; constants.stun.turns = 2"), [5, 5]);
}

#[test]
fn a_cooldown_is_whole_turns_without_the_skill() {
    let hero = "main_hand.damage.slashing = 1; skills = [{ kind = 'weapon', damage_percent = 900, cooldown = 2 }]";
    assert_eq!(blows(hero, "", "max_rounds = 6"), [1, 1, 1, 1, 9, 9]);
    assert_eq!(blows(hero, "", "max_rounds = 7"), [1, 1, 1, 1, 9, 9, 9]);
}

#[test]
fn a_fumbled_spell_does_all_its_damage_and_costs_more() {
    let casts = |fumble, figures, rounds| {
        let spell = format!("skills = [{{ kind = 'spell', damage.crushing = 9, {figures} }}]");
        blows(
            &format!("fumble = {fumble}; energy_restoration = 0; {spell}"),
            "",
            &format!("max_rounds = {rounds}"),
        )
    };
    assert_eq!([0, 100].map(|fumble| casts(fumble, "energy = 20", 20)), [vec![9; 5], vec![9; 3]]);
    assert_eq!([0, 100].map(|fumble| casts(fumble, "cooldown = 1", 12).len()), [6, 4]);
}

#[test]
fn the_energy_meter_carries_over() {
    // After the first cast it needs 20 meters of 5. At 30 a turn the twentieth fills as turn 67 ends.
    let mage =
        "energy_restoration = 30; skills = [{ kind = 'spell', damage.fire = 1, energy = 100 }]";
    assert_eq!(
        [67, 68].map(|rounds| blows(mage, "", &format!("max_rounds = {rounds}")).len()),
        [1, 2]
    );
}

#[test]
fn a_bleeding_takes_3_and_a_hundredth_for_five_turns() {
    let hero = "health = 9; skills = [{ kind = 'spell', effects.bleed = 100, cooldown = 99 }]";
    let foe = "health = 250; protection = 50; resistances.physical = 100";
    assert_eq!([1, 4, 5, 9].map(|rounds| removed(hero, foe, rounds, "")[0]), [6, 24, 30, 30]);
}

#[test]
fn what_begins_in_its_bearers_turn_does_not_tick_in_it() {
    let hero = "health = 100; main_hand.damage = {}";
    let foe = "health = 9; counter = 100; main_hand = { damage = {}, effects.bleed = 100 }";
    assert_eq!([1, 2, 3].map(|rounds| removed(hero, foe, rounds, "")[1]), [0, 4, 8]);
}

#[test]
fn the_last_death_ends_the_fight_before_anyone_bleeds() {
    let hero = "health = 4; main_hand.damage.slashing = 5";
    let foe = "health = 10; main_hand = { damage = {}, effects.bleed = 100 }";
    assert_eq!(metric(&play(&duel(hero, foe, ""), 9), "win_rate"), 1.0);
}

#[test]
fn a_stun_costs_one_turn_and_a_second_daze_stuns() {
    let foe = "health = 9; main_hand.damage.slashing = 1";
    let hero = |effect, cooldown| {
        format!(
            "health = 99; skills = [{{ kind = 'spell', effects.{effect} = 100, cooldown = {cooldown} }}]"
        )
    };
    assert_eq!(removed(&hero("stun", 99), foe, 10, "")[1], 9);
    assert_eq!([3, 4].map(|cooldown| removed(&hero("daze", cooldown), foe, 7, "")[1]), [6, 7]);
}

#[test]
fn control_resistance_shortens_a_daze_to_at_least_a_turn() {
    let hero = "health = 99; skills = [{ kind = 'spell', effects.daze = 100000, cooldown = 99 }]";
    let casts = |resistance| {
        let foe = format!(
            "health = 9; resistances.control = {resistance}; skills = [{{ kind = 'spell', damage.fire = 1 }}]"
        );
        removed(hero, &foe, 10, "")[1]
    };
    assert_eq!([0, 50, 99, 100].map(casts), [5, 7, 9, 10]);
}

#[test]
fn an_archer_shoots_while_its_foe_walks() {
    let hero = "health = 99; main_hand = { damage.piercing = 1, range = 4 }";
    let foe = "health = 99; main_hand.damage.slashing = 1";
    // Both step, to 4; it shoots from round 2, and the foe is adjacent after round 4.
    assert_eq!(removed(hero, foe, 6, "matchups = [{ distance = 6 }]"), [5, 2]);
}

#[test]
fn medicine_draws_an_attack_from_each_adjacent_enemy_with_a_melee_weapon() {
    let scenario = "max_rounds = 2; matchups = [{ foe = ['a', 'a', 'b'] }]
        heroes.hero = { health = 100, healing_efficiency = 150, tactics.medicines = { count = 1, below = 100, restores = 2 } }
        monsters.a = { health = 9, main_hand.damage.slashing = 10 }
        monsters.b = { health = 9, main_hand = { damage.piercing = 1, range = 2 } }";
    assert_eq!(totals(&play(scenario, 1)), [0, 21 + 20 + 21]);
}

#[test]
fn a_stance_gives_a_stack_for_a_turn() {
    let hero = |figures| {
        format!(
            "main_hand.damage.slashing = 10; buffs.rage = {{ at_start = true, stacks = 3, turns = 2, damage_percent = 100, {figures} }}"
        )
    };
    assert_eq!(blows(&hero("stance = false"), "", "max_rounds = 4"), [10, 10, 40, 40]);
    assert_eq!(blows(&hero("stance = true"), "", "max_rounds = 4"), [10, 20, 30, 40]);
}

#[test]
fn two_who_always_counter_trade_one_counter_a_turn() {
    let fighter =
        |health| format!("health = {health}; counter = 100; main_hand.damage.slashing = 1");
    assert_eq!(removed(&fighter(99), &fighter(99), 5, ""), [10, 10]);
    // Hero, foe's counter, foe, hero's counter: the foe's tenth blow comes first.
    let result = play(&duel(&fighter(10), &fighter(10), ""), 1000);
    assert_eq!((metric(&result, "loss_rate"), metric(&result, "ttd_mean")), (1.0, 5.0));
}

#[test]
fn two_whose_protection_stops_all_damage_time_out() {
    let fighter =
        "health = 10; protection = 99; counter = 100; crit = 50; main_hand.damage.slashing = 20";
    let result = play(&duel(fighter, fighter, ""), 100);
    let figures = ["timeouts", "rounds_mean", "hero_hit_rate", "hero_damage_per_round"]
        .map(|it| metric(&result, it));
    assert_eq!(figures, [100.0, 1000.0, 1.0, 0.0]);
    assert_eq!(result.metric("rest_turns_mean"), None);
}

#[test]
fn the_largest_figures_saturate() {
    let giant = "health = 2000000000; crit = 100; crit_efficiency = 1000000; block = 100; block_power = 2000000000
        main_hand.damage = { slashing = 2000000000, fire = 2000000000 }; resistances.fire = -1000000";
    assert_eq!(removed(giant, giant, 9, ""), [2_000_000_000, 0]);
}
