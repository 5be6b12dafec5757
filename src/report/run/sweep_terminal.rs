//! A sweep's results for the terminal.

use super::terminal::{bar, win_rate};
use crate::commands::run::overview::{Headline, Overview, Standing};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, printable, wrap};
use crate::scenario::Sweep;

/// A column for each swept path.
pub(super) fn swept_columns(sweep: &Sweep, headlines: &[Headline]) -> Vec<Column> {
    let levels: Vec<_> = headlines.iter().map(|headline| sweep.levels(headline.point)).collect();
    let column = |(index, path): (usize, _)| {
        let cells = levels.iter().map(|levels| levels[index].to_string());
        let heading = heading(path);
        if cells.clone().all(|cell| cell.parse::<f64>().is_ok()) {
            Column::figures(&heading, cells)
        } else {
            Column::text(&heading, cells)
        }
    };
    sweep.columns().enumerate().map(column).collect()
}

/// `ogre` over `power`.
fn heading(path: &str) -> String {
    let sections = ["constants.", "heroes.", "monsters."];
    let path =
        printable(sections.iter().find_map(|section| path.strip_prefix(section)).unwrap_or(path));
    path.rsplit_once('.')
        .map_or_else(|| path.to_string(), |(owner, field)| format!("{owner}\n{field}"))
}

/// For a sweep with too many rows to list: a map of two axes, or else each axis by itself.
pub(super) fn landscape(overview: &Overview<'_>, width: usize) -> String {
    let sweep = overview.scenario.sweep();
    let paths: Vec<_> = sweep.axes().map(|(path, _)| printable(path)).collect();
    let line = |text: String| wrap(&text, width, 0) + "\n";
    let labels = |axis: usize| {
        overview.marks[axis].iter().map(move |&place| sweep.level(axis, place).to_string())
    };
    let rate = |standing: &Standing| win_rate(standing.win_rate());
    let is_mean = overview.landscape.values().any(|standing| standing.matchups > 1);
    let figure = if is_mean { "Hero wins, on average" } else { "Hero wins" };

    let mut parts = Vec::new();
    if let [down, across] = &paths[..] {
        let mut columns = vec![Column::text("", labels(0))];
        for (index, (label, &column)) in labels(1).zip(&overview.marks[1]).enumerate() {
            let cells =
                overview.marks[0].iter().map(|&row| rate(&overview.landscape[&[row, column]]));
            // On a narrow terminal every other one goes first.
            columns.push(Column::figures(&printable(&label), cells).spare(index as u8 % 2));
        }
        parts.push(line(format!("{figure}: {down} down, {across} across")) + &grid(columns, width));
    } else {
        for (axis, path) in paths.iter().enumerate() {
            let standings =
                || overview.marks[axis].iter().map(|&place| &overview.landscape[&[axis, place]]);
            let columns = vec![
                Column::text(path, labels(axis)),
                Column::figures(&figure.to_lowercase(), standings().map(rate)),
                Column::figures("", standings().map(|standing| bar(standing.win_rate().estimate)))
                    .spare(1),
            ];
            parts.push(grid(columns, width));
        }
    }
    let rows = counted(overview.matchups as u64, "row");
    parts.push(line(format!("{rows} are too many to list. All are in summary.csv.")));
    parts.join("\n")
}
