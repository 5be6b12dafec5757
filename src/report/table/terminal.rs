//! Tables for the terminal, which give up their least needed columns before they wrap a name.

use comfy_table::{
    CellAlignment, ColumnConstraint, ContentArrangement, LineStyle, Table, TableStyle, Width,
};
use unicode_width::UnicodeWidthStr;

use crate::report::text::printable;

const GAP: u16 = 2;

pub(crate) struct Column {
    /// It is empty, or has up to two lines.
    heading: String,
    cells: Vec<String>,
    is_text: bool,
    /// Columns with a rank may be left out, highest first.
    spare_rank: Option<u8>,
}

impl Column {
    /// Text is aligned left, and wrapped if need be.
    pub fn text(heading: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let cells = cells.into_iter().map(|cell| printable(cell.as_ref()).into()).collect();
        Self { heading: heading.into(), cells, is_text: true, spare_rank: None }
    }

    /// Figures are aligned right, and never wrapped.
    pub fn figures(heading: &str, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { is_text: false, ..Self::text(heading, cells) }
    }

    pub fn spare(self, rank: u8) -> Self {
        Self { spare_rank: Some(rank), ..self }
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.heading.lines().chain(self.cells.iter().map(String::as_str))
    }

    fn width(&self) -> usize {
        self.lines().map(str::width).max().unwrap_or(0)
    }

    /// A narrower column would break a word or a figure.
    fn least_width(&self) -> usize {
        let parts = self.lines().flat_map(|line| line.split(|it| it == ' ' && self.is_text));
        parts.map(str::width).max().unwrap_or(0)
    }
}

/// Lays out columns of equal length, leaving out those with nothing in them.
pub(crate) fn grid(mut columns: Vec<Column>, width: usize) -> String {
    columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
    let gap = usize::from(GAP);
    let fit = |widths: &[usize]| widths.iter().map(|it| it + gap).sum::<usize>() <= width + gap;
    let mut widths = Vec::from_iter(columns.iter().map(Column::width));
    while !fit(&widths) {
        let ranked =
            columns.iter().zip(0..).filter_map(|(column, at)| Some((column.spare_rank?, at)));
        let Some((_, least_needed)) = ranked.max() else { break };
        columns.remove(least_needed);
        widths.remove(least_needed);
    }
    // Left alone, columns that wrap share the room evenly, which breaks a long path beside a note that could give way.
    let keeps_words =
        !fit(&widths) && fit(&Vec::from_iter(columns.iter().map(Column::least_width)));

    let mut table = Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('─')));
    table
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width(width.try_into().unwrap_or(u16::MAX));
    if let Some(lines @ 1..) = columns.iter().map(|column| column.heading.lines().count()).max() {
        let sunk = |heading: &str| "\n".repeat(lines - heading.lines().count().max(1)) + heading;
        table.set_header(columns.iter().map(|column| sunk(&column.heading)));
    }
    for row in 0..columns.first().map_or(0, |column| column.cells.len()) {
        table.add_row(columns.iter().map(|column| &column.cells[row]));
    }
    for (index, (laid_out, column)) in table.column_iter_mut().zip(&columns).enumerate() {
        let padding = if index == 0 { 0 } else { GAP };
        laid_out.set_padding((padding, 0));
        if !column.is_text {
            laid_out
                .set_constraint(ColumnConstraint::ContentWidth)
                .set_cell_alignment(CellAlignment::Right);
        } else if keeps_words && let Ok(least) = u16::try_from(column.least_width()) {
            let least = Width::Fixed(least.saturating_add(padding));
            laid_out.set_constraint(ColumnConstraint::LowerBoundary(least));
        }
    }
    table.trim_fmt() + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_wraps_before_a_path_is_broken() {
        let columns = vec![
            Column::text("", ["equipment.consecutive_damage"]),
            Column::figures("", ["+0.50"]),
            Column::text("", ["next step at 401, then at 415"]),
        ];
        // The path, the figure and the gaps take 37 columns, which leaves 17 for the note.
        let first = "equipment.consecutive_damage  +0.50  next step at 401,";
        assert_eq!(grid(columns, 54), format!("{first}\n{:37}then at 415\n", ""));
    }
}
