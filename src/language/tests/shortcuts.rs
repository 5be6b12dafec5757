//! Each of the compiler's shortcuts is taken where it should be, and changes nothing.

use super::{PLAN, assert_plays_as_it_reads, compile, count, runners};
use crate::engine::FightSettings;
use crate::language::ir::graph::{Op, SideEffect};
use crate::language::vm::compiled::CompiledRules;
use crate::language::vm::widths::Width;

/// Rules for two fighters who outlast the test, once they have been checked against the tree.
fn checked(text: &str, max_rounds: u32, fights: u64) -> CompiledRules {
    let text = format!("stat a, keen: flag\n{text}");
    let compiled = compile(&text, [[2e9, 5.0], [2e9, 4.0]]);
    let settings = FightSettings { max_rounds, ..PLAN };
    let (broke, _) = assert_plays_as_it_reads(&compiled, &runners(), settings, fights);
    assert!(!broke, "{text}");
    compiled
}

fn uses_doubles(compiled: &CompiledRules) -> bool {
    compiled.programs[1].registers[Width::Real as usize] > 0
        || count(compiled, |op| matches!(op, Op::Quantise { .. })) > 0
}

#[test]
fn what_is_fixed_is_folded_and_whole_numbers_stay_in_32_bits() {
    let text = "state poison = 0, unused = 0
        turn {
            if d20 + self.a >= 10 + sqrt(foe.a) * 1.5 { hit(2d6 * floor(self.a / 2)); foe.poison = 3 }
            if self.a > 100 { self.unused = uniform(0, 1) }
            self.poison = max(0, self.poison - 1)
        }";
    let compiled = checked(text, 6, 50);
    assert!(!uses_doubles(&compiled));
    assert_eq!(count(&compiled, |op| matches!(op, Op::Chance { .. })), 2, "one for each d20");
    assert_eq!(count(&compiled, |op| matches!(op, Op::Load(_))), 4, "two healths and two poisons");
}

#[test]
fn rounding_needs_no_doubles_up_to_the_sizes_that_single_precision_can_vouch_for() {
    // In the first two, about 20 of the rolls would be wrong if those in doubt were not worked out again.
    for (amount, is_narrow) in [
        ("d8190", true),
        ("ceil(20000 - uniform(0.3, 8000.7))", true),
        ("d8192", false),
        ("uniform(0, 100) + 1e6", true),
        ("uniform(0, 100) + 1e15 - 1e15", false),
        ("max(9.5, uniform(8, 12) * 1.7) * if chance(30%) { 1.5 } else { 1 }", true),
        ("floor(99 - min(uniform(0, 90), d100 / 7) * 1.1)", true),
        ("floor(d4000 * 0.21) + ceil(d100 * 1.1) + round(d1000 * 1.15)", true),
        ("floor(d4097 * 0.21)", false),
        // For 3 this is too far below 1 to be on it, but too near for single precision.
        ("floor(d100 * 0.33333333)", false),
    ] {
        let compiled = checked(&format!("turn {{ hit({amount}) }}"), 4, 600);
        assert_eq!(!uses_doubles(&compiled), is_narrow, "{amount}");
    }
}

#[test]
fn only_a_roll_whose_low_bits_can_be_read_is_a_fine_one() {
    for (amount, is_fine) in [
        ("mod(d256, 2) + d8000", false),
        ("uniform(9, 900)", false),
        ("if uniform(0, 2147483647) < 1e9 { 1 } else { 2 }", false),
        ("if random(0, 2147483647) < 1e9 { 1 } else { 2 }", true),
        ("if chance(round / 9) { dice(2, min(round, 20)) } else { 2 }", false),
        ("mod(d257 + 1, 2)", true),
        ("d10000", true),
        ("uniform(0, 1) * round", true),
    ] {
        let compiled = checked(&format!("turn {{ hit({amount}) }}"), 4, 100);
        assert_eq!(count(&compiled, |op| matches!(op, Op::FineUnit)) > 0, is_fine, "{amount}");
    }
}

#[test]
fn tests_of_one_roll_are_one_chance() {
    for (condition, share) in [
        ("r == 20", 0.05),
        ("r != 7", 0.95),
        ("r == 20 or r > 1 and r + 7 >= 13", 0.75),
        ("r < 3 or r > 18", 0.2),
        ("(r < 9 or r > 12) and not (r > 4 and r < 15)", 0.5),
        ("30 - r * 1.5 <= 6", 0.25),
        ("floor(r / 3) == 2", 0.15),
        ("uniform(1, 3) < 1.5", 0.25),
    ] {
        let text = format!("turn {{ let r = d20; if {condition} {{ hit(1) }} else {{ miss() }} }}");
        let compiled = checked(&text, 2, 100);
        let is_it = |op| {
            matches!(op, Op::Chance { outcomes, .. }
                if (f64::from(outcomes) / 4_294_967_296.0 - share).abs() < 1e-8)
        };
        assert_eq!(count(&compiled, is_it), 2, "{condition}");
        assert_eq!(count(&compiled, |_| true), 8, "a load, a chance, a blow and a store a side");
    }
    checked("turn { let r = d20; if r != 5 and r != 9 { hit(r) } }", 2, 100);
}

#[test]
fn a_blow_counts_the_misses_of_the_other_branch_only_where_that_is_the_same() {
    for (body, misses) in [
        ("if d6 > 2 { heal(self, hit(d6)) } else { miss() }", 0),
        ("if d6 > 2 { miss() } else { damage(foe, 2); hit(d6) }", 0),
        ("if d6 > 2 { hit(d6) } else { damage(foe, 4); miss() }", 2),
        ("if d6 > 2 { miss(); damage(self, 4) } else { hit(d6) }", 2),
        ("if d6 > 2 { if d6 > 2 { hit(d6) } } else { miss() }", 2),
        ("if d6 > 2 { hit(d6) } else if d6 > 2 { miss() }", 2),
    ] {
        let compiled = compile(&format!("stat a, keen: flag\nturn {{ {body} }}"), [[9.0, 0.0]; 2]);
        assert_plays_as_it_reads(&compiled, &runners(), PLAN, 100);
        let is_miss = |op| matches!(op, Op::Effect(SideEffect::Miss { .. }));
        assert_eq!(count(&compiled, is_miss), misses, "{body}");
    }
}

fn widest_lanes(compiled: &CompiledRules, op: Op) -> Option<Width> {
    compiled.programs[1].instructions.iter().filter(|it| it.op == op).map(|it| it.width).max()
}

#[test]
fn arithmetic_takes_the_narrowest_lanes_that_hold_every_result() {
    for (roll, step, width) in [
        ("d100", 27, Width::Byte),
        ("d100", 28, Width::Short),
        ("-d100", -28, Width::Byte),
        ("-d100", -29, Width::Short),
        ("d100", 32_667, Width::Short),
        ("d100", 32_668, Width::Int),
    ] {
        let turn = format!("hit(abs(self.x)); self.x = self.y + {step}; self.y = {roll}");
        let compiled = checked(&format!("state x = 0, y = 0\nturn {{ {turn} }}"), 4, 600);
        assert_eq!(widest_lanes(&compiled, Op::Add), Some(width), "{turn}");
    }
}

/// Shards of a release would not merge if the same fights had other luck.
#[test]
fn tighter_bounds_leave_a_duel_the_fine_rolls_that_it_has_in_every_release() {
    for change in ["if self.x < 100 { self.x += 20 }", "self.x -= min(d6, self.x)"] {
        let text = format!("state x = 50\nturn {{ {change}; hit(random(0, abs(self.x))) }}");
        assert!(count(&checked(&text, 6, 100), |op| op == Op::FineUnit) > 0, "{change}");
    }
}

#[test]
fn a_state_that_guards_its_own_changes_stays_in_8_bits() {
    for (change, is_narrow) in [
        ("if self.x >= 5 { self.x -= 5 }", true),
        ("let cost = d6; if self.x >= cost and d2 == 1 { self.x -= cost }", true),
        ("self.x -= min(self.x, d6)", true),
        ("if self.x < 100 { self.x += 28 }", true),
        ("if self.x < 101 { self.x += 28 }", false),
        ("if self.x >= 5 or d2 == 1 { self.x -= 5 }", false),
        ("if foe.x >= 5 { self.x -= 5 }", false),
    ] {
        let compiled = checked(&format!("state x = 72\nturn {{ {change}; hit(self.x) }}"), 90, 40);
        let is_stored_narrow = compiled.programs[1]
            .instructions
            .iter()
            .any(|it| matches!(it.op, Op::Effect(SideEffect::Store(_))) && it.width == Width::Byte);
        assert_eq!(is_stored_narrow, is_narrow, "{change}");
    }
}

#[test]
fn a_state_stays_in_32_bits_only_if_a_million_rounds_cannot_take_it_out() {
    for (change, is_narrow) in [
        ("if self.x > 0 { self.x -= 1 }; if d6 == 1 { self.x = 3 }; hit(self.x)", true),
        ("self.x += d6; hit(self.x * 100)", true),
        ("self.x = min(self.x + 1, 5); hit(self.x * 1.3)", true),
        ("self.x -= 500; hit(-self.x)", true),
        ("self.x += 3000", false),
        ("self.x += self.x + 1; hit(mod(self.x, 7))", false),
        ("self.x += foe.x + 1; hit(mod(self.x, 7))", false),
        ("self.x = max(self.x, foe.x * 9) + 1; hit(mod(self.x, 7))", false),
    ] {
        let compiled = checked(&format!("state x = 0\nturn {{ {change} }}"), 40, 5);
        assert_eq!(!uses_doubles(&compiled), is_narrow, "{change}");
    }
}
