//! A sweep of two long axes as heat maps.

use std::fmt::Write;

use maud::{Markup, html};

use super::{Ruler, meets_targets, sheet_title};
use crate::analysis::{Atlas, Sheet};
use crate::output::html::chart::{chart, legend};
use crate::output::html::heat_map::{colour_key, shade};
use crate::output::overview::win_rate;

/// How to read them, and a figure for each sheet.
pub(super) fn maps(atlas: &Atlas<'_>) -> (Markup, Vec<Markup>) {
    let [across, up] =
        [atlas.across, atlas.up.unwrap_or(atlas.across)].map(|axis| Ruler::of(atlas, axis));
    let lead = html! {
        div.keys {
            (colour_key())
            (legend(&[("s even", "an even fight")]))
            @if atlas.meets_targets.contains(&true) { (legend(&[("ringed", "every target is met")])) }
        }
    };
    (lead, atlas.sheets.iter().map(|sheet| map(atlas, sheet, &across, &up)).collect())
}

fn map(atlas: &Atlas<'_>, sheet: &Sheet, across: &Ruler, up: &Ruler) -> Markup {
    let (x, y) = (&across.axis, &up.axis);
    let sample = |row: usize, column: usize| *sheet.samples.get(row)?.get(column)?;
    let (mut even, mut met, mut cells) = (String::new(), String::new(), Vec::new());
    for row in 0..up.spots.len() {
        let (bottom, top) = up.edges(row);
        let (bottom, top) = (y.down(bottom), y.down(top));
        for (column, here) in
            (0..across.spots.len()).filter_map(|column| Some((column, sample(row, column)?)))
        {
            let (left, right) = across.edges(column);
            let (left, right) = (x.at(left), x.at(right));
            let neighbours = [
                (sample(row, column + 1), format!("M{right} {bottom}V{top}")),
                (sample(row + 1, column), format!("M{left} {top}H{right}")),
            ];
            for (neighbour, side) in neighbours {
                if neighbour.is_some_and(|there| {
                    (there.win_rate.estimate < 0.5) != (here.win_rate.estimate < 0.5)
                }) {
                    even += &side;
                }
            }
            if meets_targets(atlas, &here) {
                _ = write!(met, "M{} {}h0", x.at(across.spots[column]), y.down(up.spots[row]));
            }
            cells.push(html! {
                path class=(shade(here.win_rate.estimate)) d={ "M" (left) " " (bottom) "V" (top) "H" (right) "V" (bottom) } {
                    title { (across.labels[column]) ", " (up.labels[row]) ": " (win_rate(here.win_rate)) }
                }
            });
        }
    }
    let marks = html! {
        g.cells { @for cell in cells { (cell) } }
        path.even d=(even) {}
        path.ringed d=(met) {}
    };
    html! { figure.tall { figcaption { (sheet_title(atlas, sheet)) } (chart(x, y, marks)) } }
}
