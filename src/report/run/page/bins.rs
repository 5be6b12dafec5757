//! A matchup's distributions, with their bins merged into few enough bars to draw.

use serde::Serialize;

use crate::engine::Tally;
use crate::report::number::grouped;
use crate::stats::distribution::{Bin, Distribution};

const MOST_BARS: u64 = 32;

/// The last bar takes in a tail of one value in this many, which would otherwise squeeze the rest.
const TAIL: u64 = 2000;

/// A chart stacks wins, losses and draws at most.
const MOST_SERIES: usize = 3;

/// Adjoining bars of one width, each with the count of each series.
#[derive(Clone, Default, Serialize)]
struct Bars {
    start: u64,
    width: u64,
    /// It is empty if nothing was counted.
    counts: Vec<[u64; MOST_SERIES]>,
    /// The highest value that the last bar takes in.
    last: u64,
    /// A bar's height is its share of this.
    total: u64,
}

impl Bars {
    /// The series have bins of the same width, lowest first.
    fn of(series: &[&[Bin]]) -> Self {
        let Some(first) = series.iter().filter_map(|bins| bins.first()).min_by_key(|bin| bin.low)
        else {
            return Self::default();
        };
        let (start, bin_width) = (first.low, first.high - first.low + 1);
        let end = series.iter().filter_map(|bins| before_tail(bins)).fold(start, u64::max);
        // Each bar has a whole number of bins, or some would stand taller for holding one more.
        let width = bin_width * ((end - start) / bin_width + 1).div_ceil(MOST_BARS);
        let mut counts = vec![[0; MOST_SERIES]; ((end - start) / width + 1) as usize];
        let (last_bar, mut last) = (counts.len() - 1, start);
        for (which, bins) in series.iter().enumerate() {
            for bin in *bins {
                counts[last_bar.min(((bin.low - start) / width) as usize)][which] += bin.count;
                last = last.max(bin.high);
            }
        }
        Self { start, width, total: counts.iter().flatten().sum(), counts, last }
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

#[derive(Clone, Default)]
pub(crate) struct ChartBins {
    /// Its series are the wins, the losses and the draws, as shares of all fights.
    rounds: Bars,
    health_left: Bars,
    blows: [Bars; 2],
    /// It is `None` where the maximum is rolled.
    full_health: Option<u64>,
}

#[derive(Serialize)]
pub(crate) struct Histogram {
    caption: String,
    axis: String,
    /// Each has a class, and the words that follow its share. They are stacked.
    series: &'static [[&'static str; 2]],
    #[serde(flatten)]
    bars: Bars,
}

impl ChartBins {
    pub fn of(tally: &Tally) -> Self {
        use Distribution::*;
        let alone = |distribution: Distribution| Bars::of(&[&distribution.bins(tally)]);
        let [wins, losses, draws] =
            [RoundsOfWins, RoundsOfLosses, RoundsOfDraws].map(|rounds| rounds.bins(tally));
        let full_health = (tally.full_health_shortfall == 0).then_some(tally.full_health);
        let mut health_left = alone(HealthLeft);
        health_left.last = health_left.last.min(full_health.unwrap_or(u64::MAX));
        Self {
            rounds: Bars { total: tally.fights(), ..Bars::of(&[&wins, &losses, &draws]) },
            health_left,
            blows: [HeroDamagePerHit, FoeDamagePerHit].map(alone),
            full_health,
        }
    }

    /// Leaves out what never happened. `noun` is `fight` or `attempt`.
    pub(super) fn histograms(&self, noun: &str) -> Vec<Histogram> {
        let chart = |caption: &str, axis: &str, series, bars: &Bars| Histogram {
            caption: caption.into(),
            axis: axis.into(),
            series,
            bars: bars.clone(),
        };
        let endings: &[_] = &[["hero", "won"], ["foe", "lost"], ["draw", "drawn"]];
        let maximum = self.full_health.map(|it| format!(", of {}", grouped(it)));
        let health = format!("Health left{}", maximum.unwrap_or_default());
        let dealt = "Damage after defences";
        let mut all = vec![
            chart(&format!("When {noun}s end"), "Rounds", endings, &self.rounds),
            chart("Health after a win", &health, &[["hero", "of wins"]], &self.health_left),
            chart("The hero's blows", dealt, &[["hero", "of blows"]], &self.blows[0]),
            chart("The foe's blows", dealt, &[["foe", "of blows"]], &self.blows[1]),
        ];
        all.retain(|chart| !chart.bars.counts.is_empty());
        all
    }
}
