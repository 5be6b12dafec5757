//! Intervals that hold far out in the tails, where the normal approximation does not.
//!
//! They reach committed files, so their logarithms are `libm`'s, which are the same on every system.

use statrs::distribution::{ContinuousCDF, Normal};

use crate::engine::Tally;
use crate::metrics::{Fraction, Interval};

/// A significance level: how rarely an interval may miss on each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Significance {
    tail: f64,
    standard_errors: f64,
}

impl Significance {
    /// Splits `total` equally over both sides of so many intervals (Bonferroni's correction).
    pub fn shared(total: f64, intervals: usize) -> Self {
        Self::of_tail(total / 2.0 / intervals.max(1) as f64)
    }

    fn of_tail(tail: f64) -> Self {
        // The quantile passes through the system's logarithm, whose last bit may differ.
        let standard_errors = (-Normal::standard().inverse_cdf(tail) * 1e6).ceil() / 1e6;
        Self { tail, standard_errors }
    }

    /// Gives the part for one look, counted from 0: 1/2, 1/6, 1/12 and so on. These add up to 1, so there
    /// may be any number of looks, and the limit on fights changes no interval.
    pub fn at_look(self, look: u32) -> Self {
        Self::of_tail(self.tail / f64::from((look + 1) * (look + 2)))
    }

    /// Gives the largest expected count of an event that may plausibly not have happened at all.
    fn unseen_events(self) -> f64 {
        -libm::log(self.tail)
    }

    /// Bounds Student's quantile from above (Wallace's bound).
    pub fn student(self, degrees: f64) -> f64 {
        (degrees * libm::expm1(self.standard_errors * self.standard_errors / (degrees - 0.5)))
            .sqrt()
    }

    /// Whether so few successes rule out this chance, and any higher one.
    ///
    /// The binomial tail is below the normal tail of the signed likelihood ratio of one more success
    /// (Zubkov and Serov's inequality), for any counts and with hardly anything to spare.
    fn too_few(self, successes: u64, trials: u64, chance: f64) -> bool {
        let (seen, all) = (successes as f64 + 1.0, trials as f64);
        if successes == 0 {
            return all * libm::log1p(-chance) < -self.unseen_events();
        }
        // One failure among trials that could expect almost none; the inequality does not cover that.
        if successes + 1 >= trials {
            return successes < trials && all * (1.0 - chance) < self.tail;
        }
        let (share, excess) = (seen / all, chance - seen / all);
        let divergence = -share * libm::log1p(excess / share)
            - (1.0 - share) * libm::log1p(-excess / (1.0 - share));
        excess > 0.0 && 2.0 * all * divergence > self.standard_errors * self.standard_errors
    }

    /// Gives the interval of `successes` in at least one trial.
    pub fn of_share(self, successes: u64, trials: u64) -> Interval {
        let highest = |successes: u64| {
            let (mut plausible, mut ruled_out) = (successes as f64 / trials as f64, 1.0_f64);
            for _ in 0..BISECTIONS {
                let middle = plausible.midpoint(ruled_out);
                let is_too_high = self.too_few(successes, trials, middle);
                *(if is_too_high { &mut ruled_out } else { &mut plausible }) = middle;
            }
            ruled_out
        };
        // What has happened is not impossible, however far below a double's precision its bound lies.
        let least = if successes > 0 { self.tail / trials as f64 } else { 0.0 };
        let most = if successes < trials { 1_f64.next_down() } else { 1.0 };
        Interval {
            low: (1.0 - highest(trials - successes) - f64::EPSILON).max(least),
            estimate: successes as f64 / trials as f64,
            high: highest(successes).min(most),
        }
    }

    /// Gives the rounds that could be this percentile of the wins. One that lies between two rounds keeps
    /// both, however many fights there are.
    pub fn of_percentile(self, percent: u8, estimate: f64, tally: &Tally) -> Interval {
        let (wins, share) = (tally.wins(), f64::from(percent) / 100.0);
        // Nothing here bounds the rounds of an attempt.
        let most = if tally.attempts.is_some() { f64::INFINITY } else { tally.max_rounds.into() };
        let first_round = |reached: &dyn Fn(u64) -> bool| tally.first_round_when(reached);
        let width = tally.round_width();
        let low = first_round(&|so_far| !self.too_few(so_far, wins, share));
        let high = first_round(&|so_far| self.too_few(wins - so_far, wins, 1.0 - share));
        Interval {
            low: low.map_or(most, |round| ((round - 1) / width * width + 1) as f64),
            estimate,
            high: high.map_or(most, |round| round as f64),
        }
    }

    /// Gives the interval of one total over another, given the most that one fight adds to each.
    ///
    /// A total's margin is Student's over the batches, plus the fights that could plausibly have
    /// been missed: so it is never 0, and holds when few fights or none have varied. Dividing by the
    /// lowest plausible denominator leaves the quotient unbounded while that could be 0.
    pub(super) fn of_quotient(
        self,
        estimate: f64,
        moments: &BatchMoments,
        per_fight: Fraction,
    ) -> Interval {
        let degrees = moments.fights * moments.fights / moments.fights_squared - 1.0;
        let margin_of = |squares: f64, per_fight: f64| {
            let standard_error = (squares.max(0.0) * (degrees + 1.0) / degrees).sqrt();
            self.student(degrees) * standard_error + self.unseen_events() * per_fight
        };
        let BatchMoments { denominator, fights, .. } = *moments;
        let residuals = moments.of_quotient.around(estimate);
        let residual =
            margin_of(residuals, per_fight.numerator.max(estimate.abs() * per_fight.denominator));
        let unevenness = moments.of_denominator.around(denominator / fights);
        let lowest = denominator - margin_of(unevenness, per_fight.denominator);
        let margin = if degrees >= 1.0 && lowest > 0.0 { residual / lowest } else { f64::INFINITY };
        Interval { low: estimate - margin, estimate, high: estimate + margin }
    }
}

/// So many halvings narrow a share to a double's precision.
const BISECTIONS: usize = 64;

/// How a quotient's parts vary over batches of any sizes, in fixed memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BatchMoments {
    fights: f64,
    fights_squared: f64,
    denominator: f64,
    of_quotient: SumsOfSquares,
    /// This is the regression of the denominator on the batches' fights.
    of_denominator: SumsOfSquares,
}

impl BatchMoments {
    pub fn add(&mut self, batch: Fraction, fights: f64) {
        self.fights += fights;
        self.fights_squared += fights * fights;
        self.denominator += batch.denominator;
        self.of_quotient.add(batch.numerator, batch.denominator);
        self.of_denominator.add(batch.denominator, fights);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct SumsOfSquares {
    yy: f64,
    xy: f64,
    xx: f64,
}

impl SumsOfSquares {
    fn add(&mut self, y: f64, x: f64) {
        self.yy += y * y;
        self.xy += x * y;
        self.xx += x * x;
    }

    /// Gives the sum of the squares of `y - slope * x`.
    fn around(self, slope: f64) -> f64 {
        self.yy - 2.0 * slope * self.xy + slope * slope * self.xx
    }
}

#[cfg(test)]
mod tests;
