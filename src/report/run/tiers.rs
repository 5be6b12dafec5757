//! The tiers of round robins, for people and for programs.

use super::columns::swept_cells;
use super::labels::cycle_text;
use crate::commands::run::TierList;
use crate::report::number::{percent, rounded};
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Rows, Table};
use crate::report::text::{counted, paragraph};
use crate::stats::ratings::RatedUnit;

pub(super) fn tiers_text(list: &TierList, width: usize) -> String {
    let (rated, name) = (&list.ratings.units, |unit: usize| list.units[unit].as_str());
    let figures =
        |heading, cell: fn(&RatedUnit) -> String| Column::figures(heading, rated.iter().map(cell));
    let columns = vec![
        figures("tier", |it| it.tier.to_string()),
        Column::text("unit", rated.iter().map(|it| name(it.unit))),
        figures("rating", |it| format!("{:.0}", it.rating.estimate)),
        figures("±", |it| rounded(it.rating.margin(), 0, f64::ceil)),
        figures("scores", |it| percent(it.score)),
        Column::text("best counter", rated.iter().map(|it| name(it.best_counter.0))),
        figures("which scores", |it| percent(it.best_counter.1)),
    ];
    let title = list.name.as_ref().map_or("Round robin".into(), |it| format!("Round robin ({it})"));
    let mut text = paragraph(&title, width, 0) + &grid(columns, width);
    for (index, cycle) in list.ratings.cycles.iter().enumerate() {
        let mut line = format!("A cycle: {}.", cycle_text(cycle, |unit| name(unit).into()));
        let joined = rated.iter().filter(|it| it.cycle == Some(index)).count();
        if let more @ 1.. = (joined - cycle.len()) as u64 {
            line += &format!(" Cycles that join this one take in {}.", counted(more, "more unit"));
        }
        text += &paragraph(&line, width, 0);
    }
    text
}

/// Gives the rows of tiers.csv, whose table has a `matchup` column if `has_names`.
pub(super) fn tier_rows<'a>(
    table: &'a Table,
    lists: &[TierList],
    label: Option<&str>,
    has_names: bool,
) -> Rows<'a> {
    let mut rows = table.rows(&Vec::from_iter(label.map(Cell::text)));
    for list in lists {
        for RatedUnit { unit, tier, rating, score, best_counter, cycle } in &list.ratings.units {
            let name = list.name.as_ref().map_or(Cell::Empty, Cell::text);
            let mut cells = Vec::from_iter(has_names.then_some(name));
            cells.extend(swept_cells(&list.swept));
            cells.extend([Cell::text(&list.units[*unit]), Cell::Whole(*tier)]);
            cells.extend([rating.estimate, rating.low, rating.high].map(Cell::Real));
            cells.extend([Cell::Share(*score), Cell::text(&list.units[best_counter.0])]);
            cells.push(Cell::Share(best_counter.1));
            cells.push(cycle.map_or(Cell::Empty, |index| Cell::Whole(index as u64 + 1)));
            rows.push(&cells);
        }
    }
    rows
}
