//! Dividing a run among machines that cannot talk to each other.
//!
//! Every matchup's fights are cut into the same number of slices. The slices, in order, are dealt in rounds of one
//! to each shard. Nobody knows beforehand what a matchup costs, so evenness comes from each shard having many.

use std::fmt;
use std::str::FromStr;

const MOST_SHARDS: u32 = 100_000;

/// With this many slices a shard, costs even out. More would only make the files larger.
const ENOUGH_SLICES: u64 = 1024;

/// This is 2^64 over the golden ratio. Its multiples spread evenly and fall in step with no axis of a sweep.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// One part of a run: `2/8` is the second of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// The first shard has number 1.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub fn new(number: u32, count: u32) -> Option<Self> {
        ((1..=count).contains(&number) && count <= MOST_SHARDS).then_some(Self { number, count })
    }

    /// How many slices each matchup has.
    pub(super) fn cuts(self, matchups: usize) -> u64 {
        let count = u64::from(self.count);
        (count * ENOUGH_SLICES).div_ceil(matchups.max(1) as u64).min(count)
    }

    /// Lists this shard's slices in order, each as a matchup and the number of a slice of it.
    pub(super) fn slices(self, matchups: usize) -> impl Iterator<Item = (usize, u64)> {
        let (count, cuts) = (u64::from(self.count), self.cuts(matchups));
        let dealt = move |round: u64| {
            // Were each round to start with the same shard, one could get the same slow matchup at every point.
            let turn = ((round.wrapping_mul(GOLDEN) >> 32) * count) >> 32;
            round * count + (u64::from(self.number - 1) + turn) % count
        };
        let slices = (0..).map(dealt).map(move |slice| ((slice / cuts) as usize, slice % cuts));
        slices.take_while(move |&(matchup, _)| matchup < matchups)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let whole = |text: &str| text.trim().parse::<u32>().ok();
        let both = text.split_once('/').and_then(|(number, count)| whole(number).zip(whole(count)));
        both.and_then(|(number, count)| Self::new(number, count)).ok_or_else(|| {
            format!("expected I/N, such as 2/8, with I from 1 to N and N at most {MOST_SHARDS}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn all_of(count: u32) -> impl Iterator<Item = Shard> {
        (1..=count).map(move |number| Shard { number, count })
    }

    #[test]
    fn every_slice_is_dealt_once_and_in_order() {
        for (matchups, count) in [(1, 1), (1, 7), (3, 1000), (1025, 3), (5000, 7), (99_991, 64)] {
            let mut all = Vec::new();
            for shard in all_of(count) {
                let own = Vec::from_iter(shard.slices(matchups));
                assert!(own.is_sorted());
                all.extend(own);
            }
            all.sort_unstable();
            let cuts = Shard { number: 1, count }.cuts(matchups);
            let expected =
                (0..matchups).flat_map(|matchup| (0..cuts).map(move |cut| (matchup, cut)));
            assert!(all.into_iter().eq(expected), "{matchups} matchups in {count}");
        }
    }

    #[test]
    fn slopes_and_repeating_slow_matchups_are_shared_evenly() {
        let costs: [fn(usize) -> f64; 5] = [
            |matchup| (matchup as f64).powi(3),
            |matchup| if matchup % 2 == 0 { 50.0 } else { 1.0 },
            |matchup| if matchup % 8 == 3 { 50.0 } else { 1.0 },
            |matchup| if matchup % 10 == 0 { 50.0 } else { 1.0 },
            |matchup| if matchup % 1000 < 100 { 50.0 } else { 1.0 },
        ];
        for (matchups, count) in [(45, 8), (3000, 8), (100_000, 2), (100_000, 8), (100_000, 50)] {
            for (which, cost) in costs.iter().enumerate() {
                let load =
                    |shard: Shard| shard.slices(matchups).map(|(at, _)| cost(at)).sum::<f64>();
                let loads = Vec::from_iter(all_of(count).map(load));
                let mean = loads.iter().sum::<f64>() / f64::from(count);
                assert!(
                    loads.iter().all(|load| *load < 1.1 * mean),
                    "{matchups} {which} {loads:?}"
                );
            }
        }
    }
}
