//! A bar chart of how often each value came up.

use std::fmt::Write;

use maud::{Markup, html};

use super::axis::Axis;
use super::bars::Bars;
use super::frame::{chart, hover_strip};
use crate::report::number::{grouped, percent};
use crate::report::unit::DisplayUnit;

/// The axis has room for this many bars, so that a single value does not fill the chart.
const LEAST_BARS: usize = 8;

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
    pub fn draw(&self) -> Markup {
        let Bars { start, width, shares, .. } = self.bars;
        // A whole number lies in the middle of its own stretch of the axis.
        let edge = |bar: usize| (start + bar as u64 * width) as f64 - 0.5;
        let room = (LEAST_BARS.saturating_sub(shares.len()) as u64 * width) as f64 / 2.0;
        let (low, high) = ((edge(0) - room).max(-0.5), edge(shares.len()) + room);
        let x = Axis::between(self.x_title, DisplayUnit::Plain, low, high).whole();
        let heights = shares.iter().map(|[first, second]| (first + second).min(1.0));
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
                @for bar in (0..shares.len()).filter(|&bar| shares[bar] != [0.0; 2]) {
                    (hover_strip(&x, (edge(bar), edge(bar + 1)), &self.values(bar)))
                }
            }
        };
        chart(&x, &y, marks)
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
