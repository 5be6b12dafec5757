//! The report for the terminal.

use super::sections::Section;
use super::{CheckReport, Status};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, printable, wrap};

const MOST_ROWS: usize = 30;

impl CheckReport {
    pub fn text(&self, width: usize) -> String {
        let line = |text: &str| wrap(&printable(text), width, 2) + "\n";
        let mut blocks = Vec::new();
        for checked in self.worst_first() {
            let verdict = checked.status().word().to_uppercase();
            let counts =
                if checked.error.is_some() { "Not checked.".into() } else { checked.counts() };
            blocks.push(line(&format!("{verdict} {}", checked.name)) + &line(&counts));
            for section in checked.sections(MOST_ROWS) {
                let notes: String = section.notes.iter().map(|note| line(note)).collect();
                blocks.push(line(&section.heading) + &table(&section, width) + &notes);
            }
            blocks.push(checked.advice().into_iter().map(line).collect());
        }
        if !self.passed_over.is_empty() {
            let names: String =
                self.passed_over.iter().map(|name| line(&format!("  {name}"))).collect();
            blocks.push(line("Passed over, with neither targets nor a baseline:") + &names);
        }
        if self.scenarios.len() > 1 {
            blocks.push(line(&self.tally()));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n")
    }

    /// `3 scenarios: 1 failed, 2 passed.`
    pub(super) fn tally(&self) -> String {
        let count = |status: Status| {
            let count = self.scenarios.iter().filter(|checked| checked.status() == status).count();
            let word = if status == Status::Error { "not checked" } else { status.word() };
            (count > 0).then(|| format!("{count} {word}"))
        };
        let statuses = [Status::Error, Status::Failed, Status::Undecided, Status::Passed];
        let counts: Vec<String> = statuses.into_iter().filter_map(count).collect();
        format!("{}: {}.", counted(self.scenarios.len() as u64, "scenario"), counts.join(", "))
    }
}

fn table(section: &Section, width: usize) -> String {
    let column = |(index, &heading): (usize, &&'static str)| {
        let cells = section.rows.iter().map(|row| row[index].clone());
        match heading {
            _ if index < section.text_columns => Column::text(heading, cells),
            "interval" | "tolerance" | "checks" => Column::figures(heading, cells).spare(0),
            _ => Column::figures(heading, cells),
        }
    };
    grid(section.columns.iter().enumerate().map(column).collect(), width)
}
