//! A sweep of two long axes as heat maps.

use std::fmt::Write;

use maud::{Markup, html};

use super::axis::SweptAxis;
use crate::report::chart::axis::Position;
use crate::report::chart::frame::{chart, legend};
use crate::report::chart::heat_map::{colour_key, shade, whole_percent};
use crate::report::run::data::{Panel, PanelPoint, SweepData};
use crate::report::run::labels::win_rate;

/// The share of a map's side, in percent, that a cell needs to have its number in it.
const ROOM_FOR_A_NUMBER: f64 = 8.0;

/// Gives a key to read them by, and a figure for each panel.
pub(super) fn maps(data: &SweepData<'_>) -> (Markup, Vec<Markup>) {
    let [across, up] =
        [data.across, data.up.unwrap_or(data.across)].map(|axis| SweptAxis::of(data, axis));
    let has_even_line = data.panels.values().any(|panel| {
        let samples = || panel.samples.iter().flatten().flatten();
        samples().any(is_mostly_lost) && !samples().all(is_mostly_lost)
    });
    let lead = html! {
        div.keys {
            (colour_key())
            @if has_even_line { (legend(&[("s even", "an even fight")])) }
            @if data.meets_targets.contains(&true) { (legend(&[("ringed", "every target is met")])) }
        }
    };
    (lead, data.panels.values().map(|panel| map(data, panel, &across, &up)).collect())
}

fn is_mostly_lost(sample: &PanelPoint) -> bool {
    sample.win_rate.estimate < 0.5
}

fn has_room_for_numbers(swept: &SweptAxis) -> bool {
    (0..swept.coordinates.len())
        .map(|mark| swept.edges(mark))
        .all(|(from, to)| (swept.axis.at(to).0 - swept.axis.at(from).0).abs() >= ROOM_FOR_A_NUMBER)
}

fn map(data: &SweepData<'_>, panel: &Panel, across: &SweptAxis, up: &SweptAxis) -> Markup {
    let (x, y) = (&across.axis, &up.axis);
    let sample = |row: usize, column: usize| *panel.samples.get(row)?.get(column)?;
    let (mut even, mut met, mut cells) = (String::new(), String::new(), Vec::new());
    let (has_numbers, mut numbers) =
        ([across, up].into_iter().all(has_room_for_numbers), Vec::new());
    for row in 0..up.coordinates.len() {
        let (bottom, top) = up.edges(row);
        let (bottom, top) = (y.down(bottom), y.down(top));
        for (column, here) in
            (0..across.coordinates.len()).filter_map(|column| Some((column, sample(row, column)?)))
        {
            let (left, right) = across.edges(column);
            let (left, right) = (x.at(left), x.at(right));
            let neighbours = [
                (sample(row, column + 1), format!("M{right} {bottom}V{top}")),
                (sample(row + 1, column), format!("M{left} {top}H{right}")),
            ];
            for (neighbour, side) in neighbours {
                if neighbour.is_some_and(|there| is_mostly_lost(&there) != is_mostly_lost(&here)) {
                    even += &side;
                }
            }
            let (middle, level) = (left.0.midpoint(right.0), top.0.midpoint(bottom.0));
            if data.meets_targets_at(&here) {
                // The ring stands above the number, if there is one.
                let lift = if has_numbers { (bottom.0 - top.0).abs() / 3.0 } else { 0.0 };
                _ = write!(met, "M{} {}h0", Position(middle), Position(level - lift));
            }
            let rate = here.win_rate.estimate;
            numbers.extend(has_numbers.then(|| html! {
                text class=(shade(rate)) x={ (Position(middle)) "%" } y={ (Position(level)) "%" } { (whole_percent(rate)) }
            }));
            cells.push(html! {
                path class=(shade(rate)) d={ "M" (left) " " (bottom) "V" (top) "H" (right) "V" (bottom) } {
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
    let numbers = html! { g.values { @for number in numbers { (number) } } };
    html! {
        figure.tall { figcaption { (data.title(panel)) } (chart(x, y, marks, numbers)) }
    }
}
