use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;

const BATCHES: usize = 32;
const BATCH_FIGHTS: f64 = 1e4;
const FIGHTS: f64 = BATCHES as f64 * BATCH_FIGHTS;

fn share(successes: &[f64]) -> BatchEstimate {
    let batches: Vec<_> = successes
        .iter()
        .map(|&numerator| Fraction { numerator, denominator: BATCH_FIGHTS })
        .collect();
    let value = successes.iter().sum::<f64>() / FIGHTS;
    BatchEstimate::of_quotient(value, &batches, FIGHTS as u64, 1.0 / FIGHTS)
}

/// Adds a Poisson number of events, with this mean, to random batches.
fn with_events(successes: &[f64], mean: f64, rng: &mut Xoshiro256PlusPlus) -> Vec<f64> {
    let (mut successes, mut time) = (successes.to_vec(), 0.0);
    loop {
        time -= (1.0 - rng.random::<f64>()).ln() / mean;
        if time >= 1.0 {
            return successes;
        }
        successes[(time * BATCHES as f64) as usize] += 1.0;
    }
}

fn percent_covered(truth: f64, mut draw: impl FnMut() -> Difference) -> f64 {
    let covered = (0..2000).filter(|_| {
        let (low, high) = draw().bounds.unwrap();
        (low..=high).contains(&truth)
    });
    covered.count() as f64 / 20.0
}

#[test]
fn the_quantiles_are_the_ones_in_the_tables() {
    assert_eq!([1, 2, 30, 120].map(student), [12.7062, 4.3027, 2.0423, 1.9799]);
}

#[test]
fn intervals_cover_however_few_fights_differ() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for flips in [0.3, 1.0, 3.0, 4.2, 5.7, 8.0, 12.0, 20.0, 100.0, 1000.0] {
        let covered = percent_covered(flips / FIGHTS, || {
            let before = with_events(&[0.0; BATCHES], 300.0, &mut rng);
            share(&with_events(&before, flips, &mut rng)).minus(&share(&before)).difference()
        });
        // Counts are whole, so with few of them no interval can be both safe and tight.
        let most = if flips < 100.0 { 100.0 } else { 97.0 };
        assert!((93.5..=most).contains(&covered), "{flips} flips: {covered}%");
    }
}

#[test]
fn the_exchange_rate_covers_the_ratio_of_two_differences() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let covered = percent_covered(5.0, || {
        let before = with_events(&[0.0; BATCHES], 100.0, &mut rng);
        let little = with_events(&before, 80.0, &mut rng);
        let much = with_events(&little, 320.0, &mut rng);
        let [little, much] = [little, much].map(|after| share(&after).minus(&share(&before)));
        much.in_units_of(&little).unwrap()
    });
    assert!((93.5..=97.5).contains(&covered), "{covered}%");
}

#[test]
fn a_mean_of_one_batch_has_no_interval() {
    let mut batches = [Fraction::default(); BATCHES];
    batches[3] = Fraction { numerator: 17.0, denominator: 2.0 };
    let mean = BatchEstimate::of_quotient(8.5, &batches, 2, 0.5);
    assert_eq!(mean.minus(&mean).difference(), Difference { value: 0.0, bounds: None });
}
