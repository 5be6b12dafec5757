//! The frame of a chart with two axes.
//!
//! Labels are placed by percentages, and only the marks are stretched, so that text keeps its size
//! at any width.

use maud::{Markup, html};

use super::axis::Axis;

/// `marks` are drawn in a square from 0 to 100, with 0 at the top.
/// `text` lies over the marks, and is placed by percentages.
pub(crate) fn chart(x: &Axis, y: &Axis, marks: Markup, text: Markup) -> Markup {
    let grid: String = y.ticks().map(|(value, _)| format!("M0 {}h100", y.down(value))).collect();
    html! {
        div.chart {
            p.y { (y.title) }
            svg role="img" aria-label={ (y.title) " by " (x.title) } {
                g.y {
                    @for (value, label) in y.ticks() { text y={ (y.down(value)) "%" } { (label) } }
                }
                g.x {
                    @for (value, label) in x.ticks() {
                        text x={ (x.at(value)) "%" } y="100%" { (label) }
                    }
                }
                svg viewBox="0 0 100 100" preserveAspectRatio="none" {
                    path.grid d=(grid) {}
                    (marks)
                }
                (text)
            }
            p.x { (x.title) }
        }
    }
}

/// Draws a strip from top to bottom that shows its values on hover.
pub(crate) fn hover_strip(x: &Axis, (from, to): (f64, f64), values: &str) -> Markup {
    let (left, right) = (x.at(from), x.at(to));
    html! { path d={ "M" (left) " 0V100H" (right) "V0" } { title { (values) } } }
}

/// Each entry is a class, which gives the swatch its look, and its meaning.
pub(crate) fn legend(entries: &[(&str, &str)]) -> Markup {
    html! {
        ul.legend { @for (class, meaning) in entries { li { i class=(class) {} (meaning) } } }
    }
}
