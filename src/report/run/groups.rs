//! The means of a run's groups, for people and for programs.

use super::columns::{metric_heading, swept_cells, swept_columns};
use crate::commands::run::{GroupedRun, Overview};
use crate::report::groups::{group_cells, group_columns, group_headings};
use crate::report::shift::{Notation, figure_cell};
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Encoding, Table, TableWriter};
use crate::report::text::paragraph;
use crate::stats::paired::Difference;

pub(super) fn groups_text(overview: &Overview, run: &GroupedRun, width: usize) -> String {
    let rows = || run.points.iter().flat_map(|at| at.groups.iter().map(move |it| (at, it)));
    let swept = Vec::from_iter(rows().map(|(point, _)| &point.swept[..]));
    let groups = Vec::from_iter(rows().map(|(_, group)| group));
    let mut columns = swept_columns(&overview.swept_columns, &swept);
    columns.extend(group_columns(&run.by, &groups));
    let mut note = String::from("Each figure is a mean over matchups, and ± its 95% margin.");
    let mut has_gaps = false;
    for (index, metric) in run.metrics.iter().enumerate() {
        let means = || groups.iter().map(|group| group.figures[index]);
        let is_optional = !overview.chosen.are_named && index > 0;
        if is_optional && means().flatten().all(|mean| mean.value == 0.0) {
            continue;
        }
        has_gaps |= means().any(|mean| mean.is_none());
        let notation = Notation::of_means(metric, means());
        let values = means().map(|mean| notation.value(mean.map(|it| it.value)));
        let values = Column::figures(&metric_heading(&metric.name), values);
        let margins = Column::figures("±", means().map(|mean| notation.margin(mean)));
        columns.extend([values, margins].map(|it| if is_optional { it.spare(1) } else { it }));
    }
    if has_gaps {
        note += " A group has none if any of its matchups has none.";
    }
    grid(columns, width) + "\n" + &paragraph(&note, width, 0)
}

/// Each group is a row, in which each metric has its mean and the bounds of that.
pub(crate) fn groups_table(
    overview: &Overview,
    run: &GroupedRun,
    label: Option<&str>,
    encoding: Encoding,
) -> String {
    let mut columns = Vec::from_iter(label.map(|_| String::from("run")));
    columns.extend(overview.swept_columns.iter().cloned());
    columns.extend(group_headings(&run.by).map(String::from));
    for metric in &run.metrics {
        columns.extend(["", "_low", "_high"].map(|suffix| format!("{}{suffix}", metric.name)));
    }
    let table = Table::new(encoding, columns);
    let mut rows = table.rows(&[]);
    for point in &run.points {
        for group in &point.groups {
            let mut cells = Vec::from_iter(label.map(Cell::text));
            cells.extend(swept_cells(&point.swept).chain(group_cells(&run.by, group)));
            for (metric, mean) in run.metrics.iter().zip(&group.figures) {
                let (low, high) = mean.and_then(|Difference { bounds, .. }| bounds).unzip();
                let figures = [mean.map(|it| it.value), low, high];
                cells.extend(figures.map(|figure| figure_cell(metric.scale, figure)));
            }
            rows.push(&cells);
        }
    }
    TableWriter::in_memory(&table, &mut rows)
}
