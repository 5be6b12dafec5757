//! The report as text: for the terminal, and as Markdown for a pull request.

use std::io::{self, Write};

use super::sentences::{LONGEST_WARNING, advice, cut, scenario_counts, test_counts};
use super::tables::{TextTable, tables};
use crate::commands::check::{Outcome, ScenarioResult, Status};
use crate::report::table::markdown::escaped;
use crate::report::table::terminal::{Column, grid};
use crate::report::table::{Cell, Encoding, Table, TableWriter};
use crate::report::text::{counted, printable, truncated, wrap};

const TERMINAL_ROWS: usize = 30;

/// A comment on GitHub holds 65,536 characters, and a step summary 1 MiB.
const MOST_BYTES: usize = 60_000;

/// Each table is cut to the first of these lengths at which the report fits.
const ROW_LIMITS: [usize; 3] = [25, 8, 2];

/// Warnings give way later than tables do.
const WARNINGS_PER_ROW: usize = 4;

const PASSED_OVER: &str = "Passed over, with neither targets nor a baseline:";
const MOST_PASSED_OVER: usize = 10;

pub(crate) fn text(outcome: &Outcome, width: usize) -> String {
    let line = |text: &str| wrap(&printable(text), width, 2) + "\n";
    let mut blocks = Vec::new();
    for scenario in outcome.worst_first() {
        let verdict = scenario.status.word().to_uppercase();
        let counts =
            if scenario.error.is_some() { "Not checked.".into() } else { test_counts(scenario) };
        blocks.push(line(&format!("{verdict} {}", scenario.name)) + &line(&counts));
        for table in tables(scenario, TERMINAL_ROWS) {
            let notes: String = table.notes.iter().map(|note| line(note)).collect();
            blocks.push(line(&table.heading) + &terminal_table(&table, width) + &notes);
        }
        blocks.push(advice(scenario).into_iter().map(line).collect());
    }
    if !outcome.passed_over.is_empty() {
        let names: String =
            outcome.passed_over.iter().map(|name| line(&format!("  {name}"))).collect();
        blocks.push(line(PASSED_OVER) + &names);
    }
    if outcome.scenarios.len() > 1 {
        blocks.push(line(&scenario_counts(outcome)));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn terminal_table(table: &TextTable, width: usize) -> String {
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

pub(crate) fn markdown(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(markdown_that_fits(outcome).as_bytes())
}

fn markdown_that_fits(outcome: &Outcome) -> String {
    let mut text =
        format!("## Balance check: {}\n\n{}\n", outcome.status.word(), scenario_counts(outcome));
    if !outcome.passed_over.is_empty() {
        let names = outcome.passed_over.iter().take(MOST_PASSED_OVER);
        let names: Vec<_> = names.map(|name| escaped(&cut(name))).collect();
        let more = if outcome.passed_over.len() > names.len() { " and more" } else { "" };
        text += &format!("{PASSED_OVER} {}{more}.\n", names.join(", "));
    }
    text += &markdown_warnings(&outcome.warnings, ROW_LIMITS[ROW_LIMITS.len() - 1]);
    let mut parts: Vec<String> = Vec::new();
    for rows in ROW_LIMITS {
        parts = outcome
            .worst_first()
            .into_iter()
            .map(|scenario| markdown_part(scenario, rows))
            .collect();
        if text.len() + parts.iter().map(String::len).sum::<usize>() <= MOST_BYTES {
            break;
        }
    }
    for (done, part) in parts.iter().enumerate() {
        if text.len() + part.len() > MOST_BYTES {
            let rest = &outcome.worst_first()[done..];
            let warnings = rest.iter().map(|scenario| scenario.warnings.len() as u64).sum();
            let (count, warnings) = (rest.len(), counted(warnings, "warning"));
            return text + &format!("\nAnd {count} more scenarios, with {warnings}.\n");
        }
        text += part;
    }
    text
}

fn markdown_part(scenario: &ScenarioResult, rows: usize) -> String {
    let status = scenario.status;
    let mark = match status {
        Status::Failed | Status::Error => "❌",
        Status::Undecided => "❔",
        _ if !scenario.warnings.is_empty() => "⚠️",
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
    text += &markdown_warnings(&scenario.warnings, rows);
    for section in tables(scenario, rows) {
        text += &format!("\n**{}**\n\n{}", section.heading, markdown_table(&section));
        text.extend(section.notes.iter().map(|note| format!("\n{}\n", escaped(note))));
    }
    text.extend(advice(scenario).into_iter().map(|advice| format!("\n{advice}\n")));
    text
}

/// Each warning stays on one line of Markdown, so that none of its own lines can start a list or a heading.
fn markdown_warnings(warnings: &[String], rows: usize) -> String {
    let most = rows * WARNINGS_PER_ROW;
    let mut text = String::new();
    for warning in warnings.iter().take(most) {
        let warning = truncated(warning, LONGEST_WARNING, "...");
        let lines: Vec<_> = warning.lines().map(|line| escaped(line.trim())).collect();
        text += &format!("\n> **Warning:** {}\n", lines.join("<br>"));
    }
    if let more @ 1.. = warnings.len().saturating_sub(most) as u64 {
        text += &format!("\nAnd {}; --json FILE has them all.\n", counted(more, "more warning"));
    }
    text
}

fn markdown_table(section: &TextTable) -> String {
    let table = Table::new(Encoding::Markdown, section.columns.iter().copied());
    let mut rows = table.rows(&[]);
    for row in &section.rows {
        rows.push(&row.iter().map(Cell::text).collect::<Vec<_>>());
    }
    TableWriter::in_memory(&table, &mut rows)
}
