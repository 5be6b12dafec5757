//! A baseline as CSV: one figure a line, so that a diff shows which moved.

use crate::report::table::{Cell, Encoding, Table, TableWriter};
use crate::scenario::Baseline;

pub(crate) fn baseline_csv(baseline: &Baseline) -> String {
    let table = Table::new(Encoding::Csv, Baseline::COLUMNS);
    let mut rows = table.rows(&[]);
    let plain = |kind, name, value| {
        let mut cells = [const { Cell::Empty }; Baseline::COLUMNS.len()];
        (cells[0], cells[4], cells[5]) = (Cell::text(kind), Cell::text(name), value);
        cells
    };
    rows.push(&plain("format", "fightlab baseline", Cell::Whole(Baseline::FORMAT)));
    for (key, metrics) in &baseline.matchups {
        for (name, recorded) in metrics {
            rows.push(&[
                Cell::text("metric"),
                Cell::text(&key.hero),
                Cell::text(&key.foe),
                Cell::text(&key.name),
                Cell::text(name),
                recorded.value.map_or(Cell::Empty, Cell::Exact),
                Cell::Exact(recorded.low),
                Cell::Exact(recorded.high),
                Cell::Whole(recorded.fights),
            ]);
        }
    }
    // The inputs come last. They keep a new matchup's rows away from the count, which every branch changes.
    for (path, value) in &baseline.inputs {
        // As text, a negative number would be guarded like a formula.
        let is_negative = |&n: &f64| n < 0.0 && n.is_finite() && n.to_string() == *value;
        let number = value.parse().ok().filter(is_negative);
        rows.push(&plain("input", path, number.map_or(Cell::text(value), Cell::Exact)));
    }
    let count =
        baseline.inputs.len() + baseline.matchups.values().map(|it| it.len()).sum::<usize>();
    rows.push(&plain("end", "rows", Cell::Whole(count as u64)));
    TableWriter::in_memory(&table, &mut rows)
}
