//! The steps from a matchup's stats to its odds.

use std::io::{self, Write};

use super::number::brief;
use super::table::terminal::{Column, grid};
use super::table::{Cell, Encoding, Table, TableWriter, key_cells};
use super::text::paragraph;
use crate::commands::MatchupNames;
use crate::commands::explain::ExplanationSink;
use crate::engine::contract::{ExplanationSection, ExplanationStep, Unit};

const INDENT: &str = "    ";

/// Writes the steps for a terminal.
pub(crate) struct ExplanationText<W> {
    out: W,
    width: usize,
    gap: &'static str,
}

impl<W> ExplanationText<W> {
    pub fn new(out: W, width: usize) -> Self {
        Self { out, width, gap: "" }
    }
}

impl<W: Write> ExplanationSink for ExplanationText<W> {
    fn matchup(&mut self, names: &MatchupNames, sections: &[ExplanationSection]) -> io::Result<()> {
        let (gap, width) = (std::mem::replace(&mut self.gap, "\n\n"), self.width);
        write!(self.out, "{gap}{}", paragraph(&names.title, width, 0))?;
        for ExplanationSection { title, steps } in sections {
            write!(self.out, "\n{}", paragraph(&format!("  {title}"), width, 2))?;
            let working = |step: &ExplanationStep| {
                if step.formula.is_empty() { String::new() } else { format!("= {}", step.formula) }
            };
            let columns = vec![
                Column::text("", steps.iter().map(|step| &step.label)),
                Column::figures("", steps.iter().map(value_with_unit)),
                Column::text("", steps.iter().map(working)),
            ];
            let table = grid(columns, width - INDENT.len());
            table.lines().try_for_each(|line| writeln!(self.out, "{INDENT}{line}"))?;
        }
        Ok(())
    }

    fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub(super) fn value_with_unit(step: &ExplanationStep) -> String {
    match step.unit {
        Unit::Plain => brief(step.value),
        Unit::Share => brief(step.value * 100.0) + "%",
        Unit::Percent => brief(step.value) + "%",
        Unit::Seconds => brief(step.value) + " s",
    }
}

/// Writes the steps as a table for programs, one a row.
pub(crate) struct ExplanationTable<W>(Table, TableWriter<W>);

impl<W: Write> ExplanationTable<W> {
    pub fn start(out: W, encoding: Encoding, key_columns: &[String]) -> io::Result<Self> {
        let columns = ["section", "step", "value", "unit", "working"];
        let table = Table::keyed(encoding, key_columns, &columns);
        TableWriter::start(&table, out).map(|writer| Self(table, writer))
    }
}

impl<W: Write> ExplanationSink for ExplanationTable<W> {
    fn matchup(&mut self, names: &MatchupNames, sections: &[ExplanationSection]) -> io::Result<()> {
        let mut rows = self.0.rows(&key_cells(names));
        for section in sections {
            for step in &section.steps {
                let unit = match step.unit {
                    Unit::Plain => Cell::Empty,
                    Unit::Share => Cell::text("share"),
                    Unit::Percent => Cell::text("percent"),
                    Unit::Seconds => Cell::text("seconds"),
                };
                let [title, label, working] =
                    [&section.title, &step.label, &step.formula].map(Cell::text);
                rows.push(&[title, label, Cell::Exact(step.value), unit, working]);
            }
        }
        self.1.write(&mut rows)
    }

    fn finish(self) -> io::Result<()> {
        self.1.finish().map(drop)
    }
}
