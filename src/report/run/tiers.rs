//! The tiers of round robins, for people and for programs.

use super::columns::swept_cells;
use crate::commands::run::TierList;
use crate::report::number::{percent, rounded};
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Rows, Table};
use crate::report::text::{counted, printable, wrap};
use crate::stats::ratings::RatedUnit;

pub(super) fn tiers_text(list: &TierList, width: usize) -> String {
    let line = |text: &str| wrap(&printable(text), width, 0) + "\n";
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
    let mut text = line(&title) + &grid(columns, width);
    for (index, cycle) in list.ratings.cycles.iter().enumerate() {
        let beaten = Vec::from_iter(cycle[1..].iter().chain(&cycle[..1]).map(|&unit| name(unit)));
        let more = match rated.iter().filter(|it| it.cycle == Some(index)).count() - cycle.len() {
            0 => String::new(),
            more => {
                format!(" Cycles that join this one take in {}.", counted(more as u64, "more unit"))
            }
        };
        text += &line(&format!(
            "A cycle: {} beats {}.{more}",
            name(cycle[0]),
            beaten.join(", which beats ")
        ));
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
