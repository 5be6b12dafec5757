//! A sweep's results for the terminal.

use super::labels::{bar, win_rate};
use crate::commands::run::{MatchupSummary, Overview, WinRates};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, printable, wrap};

pub(super) fn swept_columns(paths: &[String], rows: &[MatchupSummary]) -> Vec<Column> {
    let column = |(index, path): (usize, &String)| {
        let cells = rows.iter().map(|row| row.swept[index].to_string());
        let heading = heading(path);
        if cells.clone().all(|cell| cell.parse::<f64>().is_ok()) {
            Column::figures(&heading, cells)
        } else {
            Column::text(&heading, cells)
        }
    };
    paths.iter().enumerate().map(column).collect()
}

/// Puts `ogre` over `power`.
fn heading(path: &str) -> String {
    let sections = ["constants.", "heroes.", "monsters."];
    let path =
        printable(sections.iter().find_map(|section| path.strip_prefix(section)).unwrap_or(path));
    path.rsplit_once('.')
        .map_or_else(|| path.to_string(), |(owner, field)| format!("{owner}\n{field}"))
}

/// Sums up a sweep with too many rows to list, as a map of two axes or else axis by axis.
pub(super) fn sweep_overview(overview: &Overview, width: usize) -> String {
    let line = |text: String| wrap(&printable(&text), width, 0) + "\n";
    let rate = |rates: &WinRates| win_rate(rates.mean_interval());
    let is_mean = overview.sweep_rates.iter().flatten().any(|rates| rates.matchups > 1);
    let figure = if is_mean { "Hero wins, on average" } else { "Hero wins" };

    let mut parts = Vec::new();
    if let [down, across] = &overview.axes[..] {
        let mut columns = vec![Column::text("", &down.labels)];
        for (index, label) in across.labels.iter().enumerate() {
            let cells = overview.sweep_rates.iter().map(|row| rate(&row[index]));
            // On a narrow terminal every other one goes first.
            columns.push(Column::figures(&printable(label), cells).spare(index as u8 % 2));
        }
        let heading = line(format!("{figure}: {} down, {} across", down.path, across.path));
        parts.push(heading + &grid(columns, width));
    } else {
        for (axis, rates) in overview.axes.iter().zip(&overview.sweep_rates) {
            let columns = vec![
                Column::text(&printable(&axis.path), &axis.labels),
                Column::figures(&figure.to_lowercase(), rates.iter().map(rate)),
                Column::figures("", rates.iter().map(|rates| bar(rates.mean()))).spare(1),
            ];
            parts.push(grid(columns, width));
        }
    }
    let rows = counted(overview.matchups as u64, "row");
    parts.push(line(format!("{rows} are too many to list. All are in summary.csv.")));
    parts.join("\n")
}
