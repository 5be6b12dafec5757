//! The report for the terminal.

use super::sentences::{advice, scenario_counts, test_counts};
use super::tables::{TextTable, tables};
use crate::commands::check::Outcome;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{printable, wrap};

const MOST_ROWS: usize = 30;

pub(crate) fn text(outcome: &Outcome, width: usize) -> String {
    let line = |text: &str| wrap(&printable(text), width, 2) + "\n";
    let mut blocks = Vec::new();
    for scenario in outcome.worst_first() {
        let verdict = scenario.status.word().to_uppercase();
        let counts =
            if scenario.error.is_some() { "Not checked.".into() } else { test_counts(scenario) };
        blocks.push(line(&format!("{verdict} {}", scenario.name)) + &line(&counts));
        for table in tables(scenario, MOST_ROWS) {
            let notes: String = table.notes.iter().map(|note| line(note)).collect();
            blocks.push(line(&table.heading) + &render(&table, width) + &notes);
        }
        blocks.push(advice(scenario).into_iter().map(line).collect());
    }
    if !outcome.passed_over.is_empty() {
        let names: String =
            outcome.passed_over.iter().map(|name| line(&format!("  {name}"))).collect();
        blocks.push(line("Passed over, with neither targets nor a baseline:") + &names);
    }
    if outcome.scenarios.len() > 1 {
        blocks.push(line(&scenario_counts(outcome)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn render(table: &TextTable, width: usize) -> String {
    let column = |(index, &heading): (usize, &&'static str)| {
        let cells = table.rows.iter().map(|row| row[index].clone());
        match heading {
            _ if index < table.text_columns => Column::text(heading, cells),
            "interval" | "tolerance" | "checks" => Column::figures(heading, cells).spare(0),
            _ => Column::figures(heading, cells),
        }
    };
    grid(table.columns.iter().enumerate().map(column).collect(), width)
}
