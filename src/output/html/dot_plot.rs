//! Labelled values on one axis, a row each: rankings, targets and changes.

use maud::{Markup, html};

use super::axis::{Axis, Position};
use super::page::{Tone, linked};
use super::unit::Unit;

#[derive(Default)]
pub(super) struct Dot {
    pub label: String,
    pub anchor: Option<String>,
    /// Small print under the label.
    pub note: String,
    /// The value in words, at the end of the row.
    pub figure: String,
    pub hover: String,
    pub tone: Tone,
    pub value: Option<f64>,
    /// A line through the dot.
    pub range: Option<(f64, f64)>,
    /// Where the value should lie; either end may be infinite.
    pub band: Option<(f64, f64)>,
}

/// The axis that takes in all that these rows draw, and also `anchors`.
pub(super) fn axis_for(title: &str, unit: Unit, dots: &[Dot], anchors: &[f64]) -> Axis {
    let spans = dots.iter().flat_map(|dot| dot.range.into_iter().chain(dot.band));
    let values = dots.iter().filter_map(|dot| dot.value).chain(spans.flat_map(<[f64; 2]>::from));
    Axis::around(title, unit, values.chain(anchors.iter().copied()))
}

pub(super) fn dot_plot(axis: &Axis, dots: &[Dot]) -> Markup {
    let grid: String = axis.ticks().map(|(value, _)| format!("M{} 0v1", axis.at(value))).collect();
    html! {
        div.dots {
            @for dot in dots {
                div class=(dot.tone.class()) title=(dot.hover) {
                    span {
                        (linked(&dot.label, dot.anchor.as_deref()))
                        @if !dot.note.is_empty() { small { (dot.note) } }
                    }
                    svg role="img" aria-label=(dot.hover) { (marks(axis, dot, &grid)) }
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
        @if let Some((low, high)) = dot.range {
            line.range x1=(at(low)) x2=(at(high)) y1="50%" y2="50%" {}
        }
        @if let Some(value) = dot.value { circle cx=(at(value)) cy="50%" r="5" {} }
    }
}
