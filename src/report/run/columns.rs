//! The columns that several of a run's tables have: those of swept values, and those of metrics.

use crate::report::table::Cell;
use crate::report::table::terminal::Column;
use crate::report::text::printable;
use crate::scenario::SweepValue;

pub(super) fn swept_cells(levels: &[SweepValue]) -> impl Iterator<Item = Cell<'_>> {
    levels.iter().map(|level| match *level {
        SweepValue::Whole(whole) => Cell::Whole(whole),
        SweepValue::Number(number) => Cell::Exact(number),
        SweepValue::AmongText(number) => Cell::AmongText(number),
        SweepValue::Text(ref text) => Cell::text(text),
    })
}

pub(super) fn swept_columns(paths: &[String], rows: &[&[SweepValue]]) -> Vec<Column> {
    let column = |(index, path): (usize, &String)| {
        let cells = rows.iter().map(|row| row[index].to_string());
        let heading = path_heading(path);
        if cells.clone().all(|cell| cell.parse::<f64>().is_ok()) {
            Column::figures(&heading, cells)
        } else {
            Column::text(&heading, cells)
        }
    };
    paths.iter().enumerate().map(column).collect()
}

/// Puts `ogre` over `power`.
fn path_heading(path: &str) -> String {
    let sections = ["constants.", "heroes.", "monsters."];
    let short = sections.iter().find_map(|section| path.strip_prefix(section));
    let path = printable(short.filter(|short| !short.starts_with("*.")).unwrap_or(path));
    path.rsplit_once('.')
        .map_or_else(|| path.to_string(), |(owner, field)| format!("{owner}\n{field}"))
}

/// Breaks a metric's name into two lines, as evenly as its words allow.
pub(super) fn metric_heading(name: &str) -> String {
    let name = printable(name);
    if let Some(what) = name.strip_suffix("_per_hour") {
        return format!("{}\nan hour", what.replace('_', " "));
    }
    let gaps = name.match_indices(['_', '.']).map(|(at, _)| at);
    match gaps.min_by_key(|&at| at.max(name.len() - at - 1)) {
        Some(at) => format!("{}\n{}", &name[..at], &name[at + 1..]).replace('_', " "),
        None => name.into(),
    }
}
