//! Labelled values on one axis, a row each: rankings, targets and changes.

use maud::{Markup, html};

use super::axis::{Axis, Position};
use crate::metrics::Metric;
use crate::report::page::Tone;
use crate::report::shift::Notation;
use crate::report::text::counted;
use crate::report::unit::DisplayUnit;
use crate::stats::paired::Difference;

const MOST_PLOTS: usize = 24;

#[derive(Default)]
pub(crate) struct Dot {
    pub label: String,
    /// This is printed small, under the label.
    pub note: String,
    /// The value is written like this at the end of the row.
    pub figure: String,
    /// Without this, hovering shows the label and the figure.
    pub hover: Option<String>,
    pub tone: Tone,
    pub value: Option<f64>,
    /// An earlier value is drawn as a ring, joined to the dot.
    pub before: Option<f64>,
    /// An interval is drawn as a line through the dot.
    pub range: Option<(f64, f64)>,
    /// The value should lie in this band. Either end may be infinite.
    pub band: Option<(f64, f64)>,
}

impl Dot {
    /// Shows a change in a metric, with its interval.
    pub fn of_shift(label: String, metric: &Metric, shift: Option<Difference>) -> Self {
        let (notation, scale) =
            (Notation::of(metric, [shift]), DisplayUnit::of(metric).change_scale());
        let figure = match (notation.shift(shift), notation.margin(shift)) {
            (change, margin) if margin.is_empty() => change,
            (change, margin) => format!("{change} ±{margin}"),
        }
        .replace('-', "−");
        let bounds = shift.and_then(|shift| shift.bounds);
        Self {
            tone: if shift.is_some_and(Difference::is_clear) { Tone::Plain } else { Tone::Faint },
            value: shift.map(|shift| shift.value * scale),
            range: bounds.map(|(low, high)| (low * scale, high * scale)),
            label,
            figure,
            ..Self::default()
        }
    }
}

/// Dots with a caption and an axis.
pub(crate) struct Plot {
    caption: String,
    note: String,
    axis: Axis,
    dots: Vec<Dot>,
    pub footnote: String,
}

impl Plot {
    /// Its axis takes in all that the dots draw, but for a range that would squeeze the rest.
    pub fn new(
        caption: String,
        note: String,
        title: String,
        unit: DisplayUnit,
        dots: Vec<Dot>,
    ) -> Self {
        let values = dots.iter().flat_map(|dot| dot.value.into_iter().chain(dot.before));
        let bands = || dots.iter().filter_map(|dot| dot.band);
        let core = values.chain(bands().flat_map(<[f64; 2]>::from));
        let core =
            core.chain((unit == DisplayUnit::Change).then_some(0.0)).filter(|end| end.is_finite());
        let [low, high] = [f64::min, f64::max].map(|pick| core.clone().reduce(pick).unwrap_or(0.0));
        let (span, largest) = (high - low, low.abs().max(high.abs()));
        // A range that sticks out by less than a dot's width is not worth another tick.
        let ranges = dots.iter().filter_map(|dot| dot.range).flat_map(<[f64; 2]>::from);
        let ranges = ranges.filter(|&end| (low - end).max(end - high) > span / 100.0);
        let ranges = ranges.filter(|end| largest == 0.0 || end.abs() <= 3.0 * largest);
        // Some of a band that is open at one end has to show, even if every dot lies past the other.
        let (floor, ceiling) =
            (low.min(0.0), if unit == DisplayUnit::Share { 1.0 } else { f64::MAX });
        let insides = bands().flat_map(|(min, max)| {
            [(max - span / 10.0).max(floor).max(min), (min + span / 10.0).min(ceiling).min(max)]
        });
        let axis = Axis::around(title, unit, core.chain(ranges).chain(insides));
        Self { caption, note, axis, dots, footnote: String::new() }
    }

    pub fn draw(&self) -> Markup {
        html! {
            figure {
                figcaption { (self.caption) @if !self.note.is_empty() { small { (self.note) } } }
                @if !self.dots.is_empty() { (dot_plot(&self.axis, &self.dots)) }
                @if !self.footnote.is_empty() { p.aside { (self.footnote) } }
            }
        }
    }
}

pub(crate) fn plots(plots: Vec<Plot>) -> Markup {
    html! {
        div.figures { @for plot in plots.iter().take(MOST_PLOTS) { (plot.draw()) } }
        @if let more @ 1.. = plots.len().saturating_sub(MOST_PLOTS) {
            p.aside { "Not drawn: " (counted(more as u64, "more chart")) "." }
        }
    }
}

fn dot_plot(axis: &Axis, dots: &[Dot]) -> Markup {
    let grid: String = axis.ticks().map(|(value, _)| format!("M{} 0v1", axis.at(value))).collect();
    html! {
        div.dots {
            @for dot in dots {
                @let hover = dot.hover.clone().unwrap_or_else(|| format!("{}: {}", dot.label, dot.figure));
                div class=(dot.tone.class()) title=(hover) {
                    span {
                        (dot.label)
                        @if !dot.note.is_empty() { small { (dot.note) } }
                    }
                    svg role="img" aria-label=(hover) { (marks(axis, dot, &grid)) }
                    b { (dot.figure) }
                }
            }
            div.axis {
                svg {
                    @for (value, label) in axis.ticks() {
                        text x={ (axis.at(value)) "%" } y="14" { (label) }
                    }
                    text.title x="50%" y="33" { (axis.title) }
                }
            }
        }
    }
}

fn marks(axis: &Axis, dot: &Dot, grid: &str) -> Markup {
    let at = |value| format!("{}%", axis.at(value));
    html! {
        @if let Some((min, max)) = dot.band {
            @let width = Position((axis.at(max).0 - axis.at(min).0).max(0.3));
            rect.band x=(at(min)) width={ (width) "%" } height="100%" {}
        }
        svg viewBox="0 0 100 1" preserveAspectRatio="none" { path.grid d=(grid) {} }
        @if axis.unit == DisplayUnit::Change { line.zero x1=(at(0.0)) x2=(at(0.0)) y2="100%" {} }
        @if let Some(before) = dot.before {
            line.trail x1=(at(before)) x2=(at(dot.value.unwrap_or(before))) y1="50%" y2="50%" {}
            circle.before cx=(at(before)) cy="50%" r="4" {}
        }
        @if let Some((low, high)) = dot.range {
            line.range x1=(at(low)) x2=(at(high)) y1="50%" y2="50%" {}
        }
        @if let Some(value) = dot.value { circle cx=(at(value)) cy="50%" r="5" {} }
    }
}
