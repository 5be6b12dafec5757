//! The report for a pull request.

use super::sections::{Section, cut};
use super::{CheckReport, Checked, Status};
use crate::report::table::markdown::escaped;
use crate::report::table::{Cell, Encoding, Table, TableWriter};

/// A comment on GitHub holds 65,536 characters, and a step summary 1 MiB.
const MOST_BYTES: usize = 60_000;

/// The rows of each table: the first of these at which the report fits.
const ROW_LIMITS: [usize; 3] = [25, 8, 2];

const MOST_PASSED_OVER: usize = 10;

impl CheckReport {
    pub fn markdown(&self) -> String {
        let mut text = format!("## Balance check: {}\n\n{}\n", self.status().word(), self.tally());
        if !self.passed_over.is_empty() {
            let names = self.passed_over.iter().take(MOST_PASSED_OVER);
            let names: Vec<_> = names.map(|name| escaped(&cut(name.clone()))).collect();
            let more = if self.passed_over.len() > names.len() { " and more" } else { "" };
            text += &format!(
                "Passed over, with neither targets nor a baseline: {}{more}.\n",
                names.join(", ")
            );
        }
        let mut parts: Vec<String> = Vec::new();
        for rows in ROW_LIMITS {
            parts = self.worst_first().into_iter().map(|checked| part(checked, rows)).collect();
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
}

fn part(checked: &Checked, rows: usize) -> String {
    let status = checked.status();
    let mark = match status {
        Status::Failed | Status::Error => "❌",
        Status::Undecided => "❔",
        _ => "✅",
    };
    let mut text =
        format!("\n### {mark} {}: {}\n\n", escaped(&cut(checked.name.clone())), status.word());
    match &checked.error {
        // An indented block shows text as it is, and nothing in the text can end it.
        Some(error) => text.extend(
            error.lines().take(rows.max(8)).map(|line| format!("    {}\n", cut(line.into()))),
        ),
        None => text += &format!("{}\n", escaped(&checked.counts())),
    }
    for section in checked.sections(rows) {
        text += &format!("\n**{}**\n\n{}", section.heading, table(&section));
        text.extend(section.notes.iter().map(|note| format!("\n{}\n", escaped(note))));
    }
    text.extend(checked.advice().into_iter().map(|advice| format!("\n{advice}\n")));
    text
}

fn table(section: &Section) -> String {
    let table = Table::new(Encoding::Markdown, section.columns.iter().copied());
    let mut rows = table.rows(&[]);
    for row in &section.rows {
        rows.push(&row.iter().map(Cell::text).collect::<Vec<_>>());
    }
    TableWriter::in_memory(&table, &mut rows)
}
