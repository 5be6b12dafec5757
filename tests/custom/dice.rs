//! The rolls of one round, taken together, against the chances of independent dice.

use std::collections::BTreeMap;

use fightlab::{Distribution, MatchupResult};

use crate::support::{assert_share, disagreements_with_chances, metric};
use crate::turn;

const FIGHTS: u64 = 65_536;
const ROUNDS: u64 = 4;

/// Nobody dies, so each round of each fight is one trial.
fn trials(declarations: &str, body: &str) -> MatchupResult {
    turn(declarations, body, &format!("fights = {FIGHTS}\nmax_rounds = {ROUNDS}"))
}

/// `is_multiple` is a condition on `x` and `divisor`. It must hold for one to four rolls at once as often as it would
/// for independent rolls from 0 to `values - 1`.
fn assert_remainders_are_independent(roll: &str, is_multiple: &str, values: u64) {
    for divisor in [2, 3, 8] {
        let declarations = format!(
            "const values = {values}\nconst divisor = {divisor}\ncounter run1, run2, run3, run4\n\
             fn is_multiple(x) {{ {is_multiple} }}"
        );
        let step = |rest, run| format!("if is_multiple({roll}) {{ self.run{run} += 1; {rest} }}");
        let result = trials(&declarations, &(1..=4).rev().fold("miss()".into(), step));
        let chance = values.div_ceil(divisor) as f64 / values as f64;
        for run in 1..=4 {
            println!("{run} of {roll} with {values} values, divided by {divisor}");
            let share = metric(&result, &format!("hero_run{run}_per_fight")) / ROUNDS as f64;
            assert_share(share, FIGHTS * ROUNDS, chance.powi(run));
        }
    }
}

#[test]
fn remainders_are_independent_at_every_range() {
    // Two thirds of 2^32 would give every other value two of a 32-bit roll's outcomes.
    let uneven = [6, 100, 1000, 8190, 10_000, 1_000_000, 2_863_311_531, 1_000_000_000_000];
    for values in
        [1, 8, 12, 13, 16, 20, 24, 28, 31, 32, 33].map(|bits| 1 << bits).into_iter().chain(uneven)
    {
        assert_remainders_are_independent("random(0, values - 1)", "mod(x, divisor) == 0", values);
    }
}

#[test]
fn remainders_are_independent_however_the_roll_and_the_remainder_are_written() {
    for roll in [
        "dice(1, values) - 1",
        "floor(uniform(0, 1) * values)",
        "floor(uniform(0, values))",
        "random(0, values * round - 1)",
    ] {
        for is_multiple in ["mod(x, divisor) == 0", "floor(x / divisor) * divisor == x"] {
            assert_remainders_are_independent(roll, is_multiple, 1 << 31);
        }
    }
}

/// Gives the chances of a sum of `count` independent rolls from 0 to `sides - 1`.
fn sum_of_dice(count: usize, sides: usize) -> BTreeMap<u64, f64> {
    let mut chances = vec![1.0];
    for _ in 0..count {
        let mut next = vec![0.0; chances.len() + sides - 1];
        for (sum, chance) in chances.iter().enumerate() {
            next[sum..sum + sides].iter_mut().for_each(|it| *it += chance / sides as f64);
        }
        chances = next;
    }
    (0..).zip(chances).collect()
}

#[test]
fn hundreds_of_rolls_in_one_round_add_up_as_independent_ones_do() {
    let changes = "let last = d2; repeat 300 { let next = d2; n += abs(next - last); last = next }";
    for (statements, count, sides) in [
        ("n = 100d6 + 100d6 + 100d6 - 300", 300, 6),
        ("repeat 400 { if chance(50%) { n += 1 } }", 400, 2),
        (changes, 300, 2),
        ("repeat 200 { n += mod(d256, 2) }", 200, 2),
        ("repeat 200 { n += mod(d4096, 4) }", 200, 4),
        ("repeat 200 { n += mod(random(0, 2147483647), 2) }", 200, 2),
        ("repeat 200 { n += mod(floor(uniform(0, 1) * 2 ^ 28), 4) }", 200, 4),
    ] {
        let result = trials(
            "counter odd",
            &format!("let n = 0; {statements}; hit(n); self.odd += mod(n, 2)"),
        );
        let exact = sum_of_dice(count, sides);
        let found = disagreements_with_chances(&result, Distribution::HeroDamagePerHit, &exact);
        assert!(found.is_empty(), "{statements}: {found:?}");
        assert_share(metric(&result, "hero_odd_per_fight") / ROUNDS as f64, FIGHTS * ROUNDS, 0.5);
    }
}

#[test]
fn a_roll_keeps_its_place_as_its_range_grows_wide() {
    for seed in 1..=50 {
        let place = |top: f64| {
            let settings = format!("fights = 1\nmax_rounds = 1\nseed = {seed}");
            let result = turn("", &format!("hit(random(1, {top}))"), &settings);
            metric(&result, "hero_damage_per_round") / top
        };
        let [narrow, wide, wider] = [8000.0, 9000.0, 9e8].map(place);
        assert!((narrow - wide).abs() < 1.0 / 256.0 + 1.0 / 8000.0, "{narrow} and {wide}");
        assert!((wide - wider).abs() < 1.0 / 8000.0, "{wide} and {wider}");
    }
}

/// Gives the chances of a function of `count` dice, by going through every throw.
fn of_every_throw(count: u32, sides: u64, total: impl Fn(Vec<u64>) -> u64) -> BTreeMap<u64, f64> {
    let (mut chances, throws) = (BTreeMap::new(), sides.pow(count));
    for throw in 0..throws {
        let faces = (0..count).map(|die| throw / sides.pow(die) % sides + 1).collect();
        *chances.entry(total(faces)).or_default() += 1.0 / throws as f64;
    }
    chances
}

#[test]
fn kept_and_exploding_dice_and_pools_have_their_exact_chances() {
    let exploded = |faces: &[u64], sides| {
        let last = faces.iter().position(|&face| face < sides).unwrap_or(faces.len() - 1);
        faces[..=last].iter().sum::<u64>()
    };
    for (roll, exact) in [
        ("4d6kh3", of_every_throw(4, 6, |it| it.iter().sum::<u64>() - it.iter().min().unwrap())),
        ("2d20kl1", of_every_throw(2, 20, |it| it[0].min(it[1]))),
        ("d2!", of_every_throw(11, 2, |it| exploded(&it, 2))),
        ("2d4!2", of_every_throw(6, 4, |it| exploded(&it[..3], 4) + exploded(&it[3..], 4))),
        ("if d6!=5 { 1 } else { 0 }", of_every_throw(1, 6, |it| u64::from(it[0] != 5))),
        ("roll(\"3d4+2\")", of_every_throw(3, 4, |it| it.iter().sum::<u64>() + 2)),
        ("successes(8, 1 / 3)", of_every_throw(8, 3, |it| it.iter().map(|face| face / 3).sum())),
        (
            "successes(d3, 50%)",
            of_every_throw(4, 6, |it| {
                it[1..=1 + it[0] as usize % 3].iter().map(|face| face % 2).sum()
            }),
        ),
        ("successes(1000, 50%)", sum_of_dice(1000, 2)),
    ] {
        let result = trials("", &format!("hit({roll})"));
        let found = disagreements_with_chances(&result, Distribution::HeroDamagePerHit, &exact);
        assert!(found.is_empty(), "{roll}: {found:?}");
    }
}
