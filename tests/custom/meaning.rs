//! What each part of the language means, by figures worked out by hand.

use fightlab::Distribution;

use crate::support::{assert_share, metric, play};
use crate::{SETTINGS, scenario, turn};

fn dealt(declarations: &str, body: &str) -> f64 {
    metric(&turn(declarations, body, SETTINGS), "hero_damage_per_round")
}

#[test]
fn arithmetic_gives_what_a_person_gets_whether_it_is_folded_or_not() {
    for (formula, expected) in [
        ("ceil(50 * X * 1.1)", 55.0),
        ("floor(300 * X * 0.21)", 63.0),
        ("floor(90 * (X - 0.3))", 63.0),
        ("round(10 * X * 1.15)", 12.0),
        ("round(1000 * X * 1.15)", 1150.0),
        ("16777217 * X", 16_777_217.0),
        ("10 + round(-2.5 * X) + trunc(-2.7 * X) + floor(-0.5 * X) + ceil(-0.5 * X)", 5.0),
        ("floor(log(1000 * X, 10)) + round(100 * ln(2 * X))", 72.0),
        ("2 ^ 3 ^ (2 * X) + -X ^ 2 + 8 * 2 ^ -X", 515.0),
        ("20 - 6 / (2 * X) * 3 - 1", 10.0),
        ("mod(-7 * X, 3) + 10 * mod(0.9 * X, 0.3) + sqrt(49 * X) + abs(-X)", 10.0),
        ("min(9, 4 * X, 6) + max(X, 2) + clamp(50 * X, 1, 10)", 16.0),
        (
            "if 0.1 * X + 0.2 == 0.3 and not 55 < 50 * X * 1.1 and 30% * 100 * X >= 30 { 1 } else { 2 }",
            1.0,
        ),
        ("if X > 1 { 1 } else if true or false and false { 2 } else { 3 }", 2.0),
        ("bonus(X) + bonus(4.9 * X) + bonus(50 * X * 0.1) + bonus(99 * X)", 44.0),
        ("round(1000 * exp(X))", 2718.0),
        ("1 + sqrt(0.3 * X - 0.1 * 3) + (0.3 * X - 0.1 * 3) ^ 1.5", 1.0),
        ("1 + 1e18 * mod(0.3 * X, 0.1) - 1e18 * mod(-0.3 * X, -0.1)", 1.0),
        ("10 + mod(7 * X, -3)", 8.0),
        ("-5 * X", 0.0),
        ("1e300 * X", 1e9),
    ] {
        for one in ["1", "round"] {
            let body = format!("hit({})", formula.replace('X', one));
            assert_eq!(dealt("table bonus { 1: 2, 5: 20 }", &body), expected, "{body}");
        }
    }
}

#[test]
fn rolls_have_their_chances() {
    for (condition, chance) in [
        ("d20 >= 15", 0.3),
        ("max(d20, d20) == 20", 0.0975),
        ("2d6 == 7", 1.0 / 6.0),
        ("3d6 == 18", 1.0 / 216.0),
        ("10d2 == 20", 1.0 / 1024.0),
        ("dice(d2, 4) == 2", 0.5 / 4.0 + 0.5 / 16.0),
        ("random(-2, 2) == 0", 0.2),
        ("random(1, 3000000000) > 1e9", 2.0 / 3.0),
        ("uniform(1, 3) < 1.5", 0.25),
        ("chance(1%) and chance(10%)", 0.001),
        ("chance(round / 8)", 0.125),
        ("chance(round)", 1.0),
        ("chance(round - 1) or d6 > 6", 0.0),
    ] {
        let result = turn(
            "",
            &format!("if {condition} {{ hit(1) }} else {{ miss() }}"),
            "fights = 400_000\nmax_rounds = 1",
        );
        assert_share(metric(&result, "hero_hit_rate"), 400_000, chance);
    }
}

#[test]
fn stages_come_in_order_and_initiative_decides_who_leads() {
    let order = |initiative: &str| {
        let rules = format!(
            "state log = 0\naction mark(digit) {{ self.log = self.log * 10 + digit; foe.log = self.log }}
             hero start {{ mark(1) }}\nmonster start {{ mark(2) }}\nhero turn {{ mark(3) }}\nturn {{ mark(4) }}
             hero end {{ mark(5) }}\nmonster end {{ damage(self, self.log) }}\n{initiative}"
        );
        metric(&play(&scenario(&rules)), "hero_damage_per_round")
    };
    assert_eq!(order(""), 12345.0);
    assert_eq!(order("initiative { round }"), 12345.0);
    assert_eq!(order("initiative { self.health }"), 12435.0);
}

#[test]
fn after_a_fall_the_action_in_hand_ends_and_nothing_new_starts() {
    let declarations =
        "counter swings, after\naction swing() { self.swings += 1; heal(self, hit(6e8) / 1e8) }";
    let body = "damage(self, 100); repeat 3 { swing() }; swing(); miss(); damage(self, 5); heal(foe, 5); self.after += 1";
    let result = turn(declarations, body, SETTINGS);
    let names = [
        "win_rate",
        "hero_swings_per_fight",
        "hero_after_per_fight",
        "hero_hit_rate",
        "health_left_mean",
        "foe_damage_per_round",
    ];
    assert_eq!(names.map(|name| metric(&result, name)), [1.0, 2.0, 1.0, 1.0, 0.91, 100.0]);
}

#[test]
fn a_state_lasts_and_the_bins_fit_the_blows_that_it_gives() {
    let result =
        turn("state rage = 0.5", "self.rage *= 2; hit(self.rage)", "fights = 9\nmax_rounds = 7");
    assert_eq!(metric(&result, "hero_damage_per_round"), 127.0 / 7.0);
    let bins = result.distribution(Distribution::HeroDamagePerHit);
    assert_eq!(Vec::from_iter(bins.iter().map(|bin| bin.high)), [1, 2, 4, 8, 16, 32, 64]);
}

#[test]
fn repeats_locals_and_functions() {
    let sum = "fn sum(to) { let total = 0; let i = 0; repeat to at most 10 { i += 1; total += i }; total }";
    assert_eq!(dealt(sum, "hit(sum(4.9 * round) + sum(99) + sum(-1))"), 65.0);
    assert_eq!(
        dealt("fn floor(x) { 7 }\nconst round = 3", "let hit = floor(1) + round; hit(hit)"),
        10.0
    );
}

#[test]
fn only_a_number_gives_the_game_a_clock() {
    for (value, seconds) in [("= 6", Some(6.0)), ("= true", None), (": dice = \"2d6\"", None)] {
        let result = turn(&format!("const round_seconds {value}"), "hit(1e9)", SETTINGS);
        assert_eq!(result.metric("ttk_seconds_mean"), seconds, "{value}");
    }
}

#[test]
fn a_formula_may_start_with_an_if() {
    let declarations = "fn f(x) { if x > 1 { 1 } else { 2 } * 3\n + 4 }";
    assert_eq!(dealt(declarations, "hit(f(1) * f(2))"), 70.0);
}

#[test]
fn a_default_may_have_a_plus_sign_or_follow_a_share() {
    let declarations = "table t { +1: +2 }\nstat a = 5%, b = a, c = 150%, d = c, e = +3";
    let settings = "max_rounds = 1\nfights = 1\nheroes.hero.b = '25%'\nheroes.hero.d = '200%'";
    let result = turn(declarations, "hit(100 * (self.b + self.d) + self.e + t(1))", settings);
    assert_eq!(metric(&result, "hero_damage_per_round"), 230.0);
}

#[test]
fn a_state_that_counts_up_is_right_in_the_last_round() {
    let body = "self.x += 500; self.y += 3000; if round == 1e6 { hit(self.x + self.y / 10) }";
    let result = turn("state x = 0, y = 0", body, "fights = 1\nmax_rounds = 1_000_000");
    assert_eq!(metric(&result, "hero_damage_per_round"), 800.0);
}

#[test]
fn a_roll_keeps_its_luck_through_other_edits_and_values() {
    let luck = |declarations, body| {
        turn(declarations, body, "fights = 999\nmax_rounds = 3")
            .distribution(Distribution::HeroDamagePerHit)
    };
    let plain = luck("", "hit(d100)");
    assert_eq!(
        luck(
            "fn other() { d100 }",
            "\n# A comment\nif chance(50%) { heal(self, other()) }; hit(d100)"
        ),
        plain
    );
    assert_eq!(luck("", "hit(dice(1, 100 + 0 ^ round))"), plain);
    assert_ne!(luck("", "heal(self, d4); hit(d100)"), plain);
}

#[test]
fn what_is_not_reached_cannot_break() {
    let body = "let zero = round - 1
        if zero != 0 { hit(1 / zero) } else if false { hit(1 / 0) }
        if zero > 0 and ln(zero) > 1 or zero == 0 or sqrt(-1) > 0 { hit(3) }
        repeat zero at most 2 { hit(dice(-1, 6)) }";
    assert_eq!(dealt("", body), 3.0);
}
