//! A bar chart of how often each value came up, with its bins merged into few enough bars to draw.

use std::fmt::Write;
use std::ops::RangeInclusive;

use maud::{Markup, html};

use super::axis::Axis;
use super::frame::{chart, hover_strip};
use crate::report::number::{grouped, percent};
use crate::report::unit::DisplayUnit;
use crate::stats::distribution::Bin;

const MOST_BARS: u64 = 32;

/// The axis has room for this many bars, so that a single value does not fill the chart.
const LEAST_BARS: usize = 8;

/// The last bar takes in a tail of one value in this many, which would otherwise squeeze the rest.
const TAIL: u64 = 2000;

/// A chart stacks wins, losses and draws at most.
const MOST_SERIES: usize = 3;

/// Adjoining bars of one width, each with the share of each series.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Bars {
    pub start: u64,
    pub width: u64,
    /// It is empty if nothing was counted.
    pub shares: Vec<[f64; MOST_SERIES]>,
    /// The highest value that the last bar takes in.
    pub last: u64,
}

impl Bars {
    /// The series have bins of the same width, lowest first.
    pub fn of(series: &[&[Bin]], total: u64) -> Self {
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
        let shares = |counts: [u64; MOST_SERIES]| counts.map(|count| count as f64 / total as f64);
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

pub(crate) struct BarChart<'a> {
    pub bars: &'a Bars,
    pub x_title: &'a str,
    pub y_title: &'a str,
    /// The class of each series, and what follows its share on hover. They are stacked.
    pub series: &'a [(&'a str, &'a str)],
    /// The highest value that can occur, where a bin may reach past it.
    pub ceiling: u64,
}

impl BarChart<'_> {
    pub fn draw(&self, if_empty: &str) -> Markup {
        self.draw_over(None, if_empty)
    }

    /// Gives the axis exactly these values, where they are known beforehand.
    pub fn draw_over(&self, values: Option<RangeInclusive<u64>>, if_empty: &str) -> Markup {
        let Bars { start, width, shares, .. } = self.bars;
        if shares.is_empty() {
            return html! { p.empty { (if_empty) } };
        }
        // A whole number lies in the middle of its own stretch of the axis.
        let edge = |bar: usize| (start + bar as u64 * width) as f64 - 0.5;
        let room = (LEAST_BARS.saturating_sub(shares.len()) as u64 * width) as f64 / 2.0;
        let (low, high) = match values {
            Some(all) => {
                (*all.start() as f64 - 0.5, edge(shares.len()).max(*all.end() as f64 + 0.5))
            }
            None => ((edge(0) - room).max(-0.5), edge(shares.len()) + room),
        };
        let x = Axis::between(self.x_title, DisplayUnit::Plain, low, high).whole();
        let heights = shares.iter().map(|shares| shares.iter().sum::<f64>().min(1.0));
        let y = Axis::around(self.y_title, DisplayUnit::Share, heights.chain([0.0]));

        let outline = |series: usize| {
            let mut path = String::new();
            for (bar, shares) in shares.iter().enumerate() {
                let foot: f64 = shares[..series].iter().sum();
                let (bottom, top) = (y.down(foot), y.down(foot + shares[series]));
                if shares[series] > 0.0 {
                    let (left, right) = (x.at(edge(bar)), x.at(edge(bar) + *width as f64 * 0.92));
                    _ = write!(path, "M{left} {bottom}V{top}H{right}V{bottom}");
                }
            }
            path
        };
        let marks = html! {
            @for (series, (class, _)) in self.series.iter().enumerate() {
                path class=(class) d=(outline(series)) {}
            }
            g.hover {
                @for bar in (0..shares.len()).filter(|&bar| shares[bar] != [0.0; MOST_SERIES]) {
                    (hover_strip(&x, (edge(bar), edge(bar + 1)), &self.values(bar)))
                }
            }
        };
        chart(&x, &y, marks, html! {})
    }

    fn values(&self, bar: usize) -> String {
        let (low, high) = self.bars.span(bar);
        let span = match high.min(self.ceiling) {
            high if high > low => format!("{} to {}", grouped(low), grouped(high)),
            _ => grouped(low),
        };
        let shares =
            self.series.iter().zip(self.bars.shares[bar]).filter(|(_, share)| *share > 0.0);
        let shares: Vec<_> =
            shares.map(|((_, words), share)| format!("{} {words}", percent(share))).collect();
        format!("{span}: {}", shares.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_even_distribution_stays_even_and_a_far_tail_joins_the_last_bar() {
        let bin = |index: u64, count| Bin { low: index * 4, high: index * 4 + 3, count };
        let mut bins: Vec<_> = (10..100).map(|index| bin(index, 1000)).collect();
        bins.push(bin(5000, 1));
        let bars = Bars::of(&[&bins], 1000);
        assert_eq!((bars.span(0), bars.span(29)), ((40, 51), (388, 20_003)));
        assert_eq!(bars.shares[..29], [[3.0, 0.0, 0.0]; 29]);
        assert_eq!(bars.shares[29..], [[3.001, 0.0, 0.0]]);
    }
}
