//! The report as text: for the terminal, and as Markdown for a pull request.

use std::io::{self, Write};

use super::sentences::{advice, scenario_counts, test_counts};
use super::tables::tables;
use crate::commands::check::{Outcome, ScenarioResult, Since, Status};
use crate::report::review;
use crate::report::table::markdown::escaped;
use crate::report::table::text::{
    COMMENT_BYTES, FEWEST_ROWS, TextTable, cut, markdown_warnings, rows_that_fit,
};
use crate::report::text::{counted, paragraph};

const TERMINAL_ROWS: usize = 30;

const PASSED_OVER: &str = "Passed over, with neither targets nor a baseline:";
const MOST_PASSED_OVER: usize = 10;

pub(crate) fn text(outcome: &Outcome, width: usize) -> String {
    let line = |text: &str| paragraph(text, width, 2);
    let mut blocks = Vec::new();
    for scenario in outcome.worst_first() {
        let verdict = scenario.status.word().to_uppercase();
        let counts =
            if scenario.error.is_some() { "Not checked.".into() } else { test_counts(scenario) };
        blocks.push(line(&format!("{verdict} {}", scenario.name)) + &line(&counts));
        blocks.extend(tables(scenario, TERMINAL_ROWS).iter().map(|table| table.terminal(width)));
        blocks.push(advice(scenario).into_iter().map(line).collect());
        blocks.extend(scenario.since.iter().map(|since| {
            line(&since_heading(since)) + &review::text(&since.review, TERMINAL_ROWS, width)
        }));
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

fn since_heading(since: &Since) -> String {
    let lack = if since.had_baseline { "" } else { ", which has no baseline of this scenario" };
    format!("Since {}{lack}", cut(&since.revision))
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
    text += &warnings(&outcome.warnings, FEWEST_ROWS);
    let scenarios = outcome.worst_first();
    let parts = |rows| scenarios.iter().map(move |scenario| markdown_part(scenario, rows));
    let rows = rows_that_fit(|rows| text.len() + parts(rows).map(|it| it.len()).sum::<usize>());
    for (done, part) in parts(rows).enumerate() {
        if text.len() + part.len() > COMMENT_BYTES {
            let rest = &scenarios[done..];
            let warnings = rest.iter().map(|scenario| scenario.warnings.len() as u64).sum();
            let more = counted(rest.len() as u64, "more scenario");
            return text + &format!("\nAnd {more}, with {}.\n", counted(warnings, "warning"));
        }
        text += &part;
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
    text += &warnings(&scenario.warnings, rows);
    text.extend(tables(scenario, rows).iter().map(TextTable::markdown));
    text.extend(advice(scenario).into_iter().map(|advice| format!("\n{advice}\n")));
    if let Some(since) = &scenario.since {
        text += &format!("\n#### {}\n", escaped(&since_heading(since)));
        text += &review::markdown(&since.review, rows);
    }
    text
}

fn warnings(warnings: &[String], rows: usize) -> String {
    match markdown_warnings(warnings, rows) {
        (text, 0) => text,
        (text, more) => {
            format!("{text}\nAnd {}; --json FILE has them all.\n", counted(more, "more warning"))
        }
    }
}
