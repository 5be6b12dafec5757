//! Merging the bins of a distribution into few enough bars to draw.

use crate::stats::distribution::Bin;

const MOST_BARS: u64 = 32;

/// The last bar takes in a tail of one value in this many, which would otherwise squeeze the rest.
const TAIL: u64 = 2000;

/// Adjoining bars of one width, each with the shares of two series.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Bars {
    pub start: u64,
    pub width: u64,
    /// It is empty if nothing was counted.
    pub shares: Vec<[f64; 2]>,
    /// The highest value that the last bar takes in.
    pub last: u64,
}

impl Bars {
    /// The series have bins of the same width, lowest first.
    pub fn of(series: [&[Bin]; 2], total: u64) -> Self {
        let Some(first) = series.iter().filter_map(|bins| bins.first()).min_by_key(|bin| bin.low)
        else {
            return Self::default();
        };
        let (start, bin_width) = (first.low, first.high - first.low + 1);
        let end = series.iter().filter_map(|bins| before_tail(bins)).fold(start, u64::max);
        // Each bar has a whole number of bins, or some would stand taller for holding one more.
        let width = bin_width * ((end - start) / bin_width + 1).div_ceil(MOST_BARS);
        let mut counts = vec![[0; 2]; ((end - start) / width + 1) as usize];
        let (last_bar, mut last) = (counts.len() - 1, start);
        for (which, bins) in series.into_iter().enumerate() {
            for bin in bins {
                counts[last_bar.min(((bin.low - start) / width) as usize)][which] += bin.count;
                last = last.max(bin.high);
            }
        }
        let shares = |counts: [u64; 2]| counts.map(|count| count as f64 / total as f64);
        Self { start, width, shares: counts.into_iter().map(shares).collect(), last }
    }

    /// The lowest and highest value of a bar.
    pub fn span(&self, bar: usize) -> (u64, u64) {
        let low = self.start + bar as u64 * self.width;
        (low, if bar + 1 == self.shares.len() { self.last } else { low + self.width - 1 })
    }
}

fn before_tail(bins: &[Bin]) -> Option<u64> {
    let tail = bins.iter().map(|bin| bin.count).sum::<u64>() / TAIL;
    let mut beyond = 0;
    bins.iter().rev().find_map(|bin| {
        beyond += bin.count;
        (beyond > tail).then_some(bin.low)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_distribution_stays_even_and_a_far_tail_joins_the_last_bar() {
        let bin = |index: u64, count| Bin { low: index * 4, high: index * 4 + 3, count };
        let mut bins: Vec<_> = (10..100).map(|index| bin(index, 1000)).collect();
        bins.push(bin(5000, 1));
        let bars = Bars::of([&bins, &[]], 1000);
        assert_eq!((bars.span(0), bars.span(29)), ((40, 51), (388, 20_003)));
        assert_eq!(bars.shares[..29], [[3.0, 0.0]; 29]);
        assert_eq!(bars.shares[29..], [[3.001, 0.0]]);
    }
}
