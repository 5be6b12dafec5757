//! The steps from a matchup's stats to its odds.

use super::number::brief;
use super::run::rows::Key;
use super::table::terminal::{Column, grid};
use super::table::{Cell, Encoding, Rows, Table};
use super::text::{matchup_title, printable, wrap};
use crate::engine::contract::{ExplanationStep, Unit};
use crate::scenario::{Matchup, Scenario};

const INDENT: &str = "    ";

/// One matchup's steps for the terminal.
pub(crate) fn explanation_text(scenario: &Scenario, matchup: &Matchup, width: usize) -> String {
    let mut text = wrap(&matchup_title(scenario, matchup), width, 0) + "\n";
    for section in scenario.compile(matchup).explain() {
        text += &format!("\n{}\n", wrap(&format!("  {}", printable(&section.title)), width, 2));
        let working = |step: &ExplanationStep| {
            if step.formula.is_empty() { String::new() } else { format!("= {}", step.formula) }
        };
        let columns = vec![
            Column::text("", section.steps.iter().map(|step| &step.label)),
            Column::figures("", section.steps.iter().map(value_with_unit)),
            Column::text("", section.steps.iter().map(working)),
        ];
        text.extend(
            grid(columns, width - INDENT.len()).lines().map(|line| format!("{INDENT}{line}\n")),
        );
    }
    text
}

fn value_with_unit(step: &ExplanationStep) -> String {
    match step.unit {
        Unit::Plain => brief(step.value),
        Unit::Share => brief(step.value * 100.0) + "%",
        Unit::Percent => brief(step.value) + "%",
        Unit::Seconds => brief(step.value) + " s",
    }
}

/// The steps as a table for programs, one a row.
pub(crate) struct ExplanationTable<'a> {
    scenario: &'a Scenario,
    key: Key<'a>,
    pub table: Table,
}

impl<'a> ExplanationTable<'a> {
    pub fn new(scenario: &'a Scenario, encoding: Encoding) -> Self {
        let key = Key::new(scenario, None);
        let table = key.table(encoding, &["section", "step", "value", "unit", "working"]);
        Self { scenario, key, table }
    }

    pub fn rows(&self, matchup: &Matchup) -> Rows<'_> {
        let mut rows = self.table.rows(&self.key.cells(matchup));
        for section in self.scenario.compile(matchup).explain() {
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
        rows
    }
}
