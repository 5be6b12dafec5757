use fearless_simd::{Fallback, u32x4};
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::*;
use crate::engine::generator::Xoshiro;

#[test]
fn never_and_always_are_exact_and_the_steps_beside_them_are_not() {
    let passes =
        |roll, chance| Roll::fixed(Fallback::new(), roll).passes(Chance::new(chance)).test(0);
    for roll in [i32::MIN, -1, 0, i32::MAX] {
        assert!(!passes(roll, 0.0) && !passes(roll, -3.0));
        assert!(passes(roll, 1.0) && passes(roll, 7.0));
    }
    let step = 1.0 / OUTCOMES;
    assert!(passes(i32::MIN, step) && !passes(i32::MIN + 1, step));
    assert!(passes(i32::MAX - 1, 1.0 - step) && !passes(i32::MAX, 1.0 - step));
}

/// The top four bits of each roll of eight keys in two rounds, for each of some fights.
fn roll_table(seed: u64, fights: u64) -> Vec<Vec<u8>> {
    let keys: Vec<_> = (0..8).map(|bits| Key::new(&[bits >> 2, bits >> 1 & 1, bits & 1])).collect();
    let mut series = vec![Vec::new(); 2 * keys.len() * 4];
    for first in (0..fights).step_by(4) {
        let mut generator = Xoshiro::for_fights(Fallback::new(), seed, first);
        let rounds = [(); 2].map(|()| generator.round_words());
        let rolls = rounds.iter().flat_map(|&words| {
            keys.iter().flat_map(move |&key| Draw::<Fallback>::new(words, key).rolls())
        });
        for (series, roll) in series.iter_mut().zip(rolls) {
            series.extend(roll.value().iter().map(|value| (value.cast_unsigned() >> 28) as u8));
        }
    }
    series
}

/// Whether cells that should be equally likely fail a chi-squared test at one in a hundred million.
fn is_uneven(cells: impl Iterator<Item = usize>, cell_count: usize) -> bool {
    let mut counts = vec![0_u32; cell_count];
    cells.for_each(|cell| counts[cell] += 1);
    let expected = f64::from(counts.iter().sum::<u32>()) / cell_count as f64;
    let statistic =
        counts.iter().map(|&count| (f64::from(count) - expected).powi(2) / expected).sum();
    ChiSquared::new(cell_count as f64 - 1.0).unwrap().sf(statistic) < 1e-8
}

fn are_dependent(first: &[u8], second: &[u8]) -> bool {
    is_uneven(first.iter().zip(second).map(|(&a, &b)| usize::from(a << 4 | b)), 256)
}

#[test]
fn rolls_are_independent_across_keys_rounds_fights_and_seeds() {
    let (rolls, next_seed) = (roll_table(1, 1 << 16), roll_table(2, 1 << 16));
    assert!(are_dependent(&rolls[0], &rolls[0]));
    for (index, series) in rolls.iter().enumerate() {
        for (other, earlier) in rolls[..index].iter().enumerate() {
            assert!(!are_dependent(series, earlier), "rolls {index} and {other}");
        }
        assert!(!are_dependent(series, &series[1..]), "roll {index} of neighbouring fights");
        for shift in [0, 1] {
            assert!(
                !are_dependent(&series[shift..], &next_seed[index]),
                "roll {index} of neighbouring seeds"
            );
        }
    }
}

#[test]
fn all_keys_of_a_round_are_independent_together() {
    let rolls = roll_table(3, 1 << 19);
    for (first, second) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        let top_bits = |fight: usize| {
            let series = (0..8).flat_map(|key| [4 * key + first, 4 * key + second]).take(14);
            series.fold(0, |cell, series| cell << 1 | usize::from(rolls[series][fight] >> 3))
        };
        assert!(!is_uneven((0..1 << 19).map(top_bits), 1 << 14), "rolls {first} and {second}");
    }
}

/// Counts, among all 2^32 draws, those whose second roll passes 1%, so the figures are exact.
#[test]
fn rare_joint_events_of_one_draw_are_within_a_hundred_millionth() {
    let simd = Fallback::new();
    let inverse = LATTICE_MULTIPLIER.wrapping_pow((1 << 30) - 1);
    let (hit, crit, repeat) = (Chance::new(0.01), Chance::new(0.001), Chance::new(0.35));
    let (mut crits, mut repeated_crits, mut crits_by_size) = (0_u32, 0_u32, [0_u32; 16]);
    for value in i32::MIN..hit.below {
        let rolls =
            Draw::<Fallback>(u32x4::splat(simd, value.cast_unsigned().wrapping_mul(inverse)))
                .rolls();
        if rolls[2].value()[0] < crit.below {
            assert!(rolls[1].passes(hit).test(0));
            crits += 1;
            repeated_crits += u32::from(rolls[3].passes(repeat).test(0));
            crits_by_size[(rolls[0].watched() * 16.0) as usize] += 1;
        }
    }
    let check = |count: u32, ideal: f64| {
        let error = f64::from(count) / OUTCOMES - ideal;
        assert!(error.abs() < 1e-8, "a chance of {ideal} is off by {error}");
    };
    check(crits, 1e-5);
    check(repeated_crits, 1e-5 * 0.35);
    for sixteenths in 1..16 {
        check(crits_by_size[..sixteenths].iter().sum(), 1e-5 * sixteenths as f64 / 16.0);
    }
}
