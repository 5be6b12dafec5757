//! The report for a pull request.

use super::sentences::{advice, cut, scenario_counts, test_counts};
use super::tables::{TextTable, tables};
use crate::commands::check::{Outcome, ScenarioResult, Status};
use crate::report::table::markdown::escaped;
use crate::report::table::{Cell, Encoding, Table, TableWriter};

/// A comment on GitHub holds 65,536 characters, and a step summary 1 MiB.
const MOST_BYTES: usize = 60_000;

/// Each table is cut to the first of these lengths at which the report fits.
const ROW_LIMITS: [usize; 3] = [25, 8, 2];

const MOST_PASSED_OVER: usize = 10;

pub(crate) fn markdown(outcome: &Outcome) -> String {
    let mut text =
        format!("## Balance check: {}\n\n{}\n", outcome.status.word(), scenario_counts(outcome));
    if !outcome.passed_over.is_empty() {
        let names = outcome.passed_over.iter().take(MOST_PASSED_OVER);
        let names: Vec<_> = names.map(|name| escaped(&cut(name))).collect();
        let more = if outcome.passed_over.len() > names.len() { " and more" } else { "" };
        text += &format!(
            "Passed over, with neither targets nor a baseline: {}{more}.\n",
            names.join(", ")
        );
    }
    let mut parts: Vec<String> = Vec::new();
    for rows in ROW_LIMITS {
        parts = outcome.worst_first().into_iter().map(|scenario| part(scenario, rows)).collect();
        if text.len() + parts.iter().map(String::len).sum::<usize>() <= MOST_BYTES {
            break;
        }
    }
    for (done, part) in parts.iter().enumerate() {
        if text.len() + part.len() > MOST_BYTES {
            return text + &format!("\nAnd {} more scenarios.\n", parts.len() - done);
        }
        text += part;
    }
    text
}

fn part(scenario: &ScenarioResult, rows: usize) -> String {
    let status = scenario.status;
    let mark = match status {
        Status::Failed | Status::Error => "❌",
        Status::Undecided => "❔",
        _ => "✅",
    };
    let mut text = format!("\n### {mark} {}: {}\n\n", escaped(&cut(&scenario.name)), status.word());
    match &scenario.error {
        // An indented block shows text as it is, and nothing in the text can end it.
        Some(error) => {
            text.extend(error.lines().take(rows.max(8)).map(|line| format!("    {}\n", cut(line))))
        }
        None => text += &format!("{}\n", escaped(&test_counts(scenario))),
    }
    for section in tables(scenario, rows) {
        text += &format!("\n**{}**\n\n{}", section.heading, render(&section));
        text.extend(section.notes.iter().map(|note| format!("\n{}\n", escaped(note))));
    }
    text.extend(advice(scenario).into_iter().map(|advice| format!("\n{advice}\n")));
    text
}

fn render(section: &TextTable) -> String {
    let table = Table::new(Encoding::Markdown, section.columns.iter().copied());
    let mut rows = table.rows(&[]);
    for row in &section.rows {
        rows.push(&row.iter().map(Cell::text).collect::<Vec<_>>());
    }
    TableWriter::in_memory(&table, &mut rows)
}
