use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use statrs::distribution::{Binomial, Discrete, StudentsT};

use super::*;

/// The exact chances that a share's interval lies below the truth, and above it.
fn misses(risk: Significance, trials: u64, chance: f64) -> [f64; 2] {
    let binomial = Binomial::new(chance, trials).unwrap();
    let mut misses = [0.0; 2];
    for successes in (0..=trials).filter(|&successes| binomial.pmf(successes) > 1e-18) {
        let interval = risk.of_share(successes, trials);
        misses[0] += binomial.pmf(successes) * f64::from(interval.high < chance);
        misses[1] += binomial.pmf(successes) * f64::from(interval.low > chance);
    }
    misses
}

#[test]
fn a_share_misses_no_more_often_than_its_risk() {
    for tail in [0.025, 1e-4, 1e-9] {
        for trials in [1, 2, 3, 20, 500, 20_000] {
            for chance in [1e-12, 1e-5, 0.0007, 0.03, 0.5, 0.73, 0.999, 1.0 - 1e-7] {
                let misses = misses(Significance::of_tail(tail), trials, chance);
                assert!(
                    misses.iter().all(|&miss| miss <= tail),
                    "{chance} of {trials}: {misses:?}"
                );
            }
        }
    }
}

#[test]
fn a_share_has_little_to_spare() {
    let misses = misses(Significance::of_tail(1e-6), 20_000, 0.3);
    assert!(misses.iter().all(|&miss| miss > 0.8e-6), "{misses:?}");
}

#[test]
fn one_event_rules_out_never_and_always() {
    let risk = Significance::of_tail(1e-12);
    for trials in [2, 1000, 1_000_000_000_000] {
        assert!(risk.of_share(1, trials).low > 0.0 && risk.of_share(trials - 1, trials).high < 1.0);
        assert_eq!((risk.of_share(0, trials).low, risk.of_share(trials, trials).high), (0.0, 1.0));
    }
}

#[test]
fn all_the_looks_together_stay_within_the_risk() {
    let risk = Significance::shared(1e-4, 50);
    let spent: f64 = (0..1000).map(|look| risk.at_look(look).tail * 2.0 * 50.0).sum();
    assert!((0.99e-4..=1e-4).contains(&spent), "{spent}");
}

#[test]
fn students_quantile_errs_a_little_on_the_safe_side() {
    for (tail, freedom) in [(0.025, 31.0), (1e-6, 31.0), (1e-10, 31.0), (1e-8, 300.0), (1e-4, 5.0)]
    {
        let quantile = Significance::of_tail(tail).student(freedom);
        let beyond = StudentsT::new(0.0, 1.0, freedom).unwrap().sf(quantile);
        assert!((0.75 * tail..=tail).contains(&beyond), "{tail}, {freedom}: {beyond}");
    }
}

/// Of 1,000 samples of 32 batches, how many intervals of 95% miss, and their median margin.
fn quotients(truth: f64, reach: Fraction, fight: impl Fn(f64) -> (f64, f64)) -> (usize, f64) {
    const BATCH: usize = 100;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut intervals = Vec::new();
    for _ in 0..1000 {
        let (mut scatter, mut total) = (BatchMoments::default(), 0.0);
        for _ in 0..32 {
            let fights = (0..BATCH).map(|_| fight(rng.random()));
            let (numerator, denominator) = fights.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
            scatter.add(Fraction { numerator, denominator }, BATCH as f64);
            total += numerator;
        }
        if scatter.denominator > 0.0 {
            let estimate = total / scatter.denominator;
            intervals.push(Significance::of_tail(0.025).of_quotient(estimate, &scatter, reach));
        }
    }
    intervals.sort_by(|a, b| a.margin().total_cmp(&b.margin()));
    let missed = intervals.iter().filter(|each| !(each.low..=each.high).contains(&truth));
    (missed.count(), intervals[intervals.len() / 2].margin())
}

#[test]
fn a_mean_is_about_as_wide_as_the_textbooks() {
    let reach = Fraction { numerator: 1.0, denominator: 1.0 };
    let (missed, margin) = quotients(0.5, reach, |roll| (roll, 1.0));
    let textbook = 1.96 * (1.0 / 12.0 / 3200.0_f64).sqrt();
    assert!((10..=50).contains(&missed) && margin < 1.25 * textbook, "{missed}, {margin}");
}

#[test]
fn a_quotient_holds_when_either_part_is_rare() {
    for chance in [1e-5, 3e-4, 1e-3, 1e-2] {
        let rare = |roll: f64| f64::from(roll < chance);
        let reach = Fraction { numerator: 9.0, denominator: 1.0 };
        // Most of the first kind's samples have no variance at all.
        let (jumps, _) = quotients(1.0 + 8.0 * chance, reach, |roll| (1.0 + 8.0 * rare(roll), 1.0));
        let (per_win, _) = quotients(9.0 / chance, reach, |roll| (9.0, rare(roll)));
        assert!(jumps <= 50 && per_win <= 50, "{chance}: {jumps}, {per_win}");
    }
}
