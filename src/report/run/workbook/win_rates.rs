//! The coloured sheet of heroes against foes.

use indexmap::{IndexMap, IndexSet};
use rust_xlsxwriter::{ConditionalFormat3ColorScale, ConditionalFormatType, Worksheet, XlsxError};

use super::sheet::{SPREADSHEET_COLUMNS, TableSheet};
use crate::report::table::Cell;

/// The summary's win rates, with a row for each hero and a column for each foe.
pub(super) struct WinRateSheet {
    /// These are the summary's columns that tell such rows apart: the hero, the matchup and what is swept.
    labels: Vec<(usize, String)>,
    pub foe_column: usize,
    rate_column: usize,
    rows: IndexMap<String, Vec<Cell<'static>>>,
    foes: IndexSet<String>,
    rates: Vec<(usize, usize, Cell<'static>)>,
}

impl WinRateSheet {
    pub fn new(columns: &[String]) -> Self {
        let position = |name: &str| columns.iter().position(|column| column == name);
        // The metrics begin with `fights`, which a swept column may be called too.
        let metrics = columns.iter().rposition(|name| name == "fights").unwrap_or(0);
        let is_label = |(_, name): &(usize, String)| {
            !["run", "foe"].contains(&&**name)
                && !name.starts_with("hero.")
                && !name.starts_with("foe.")
        };
        Self {
            labels: columns[..metrics].iter().cloned().enumerate().filter(is_label).collect(),
            foe_column: position("foe").expect("every table names the foe"),
            rate_column: position("win_rate").expect("the summary has a win rate"),
            rows: IndexMap::new(),
            foes: IndexSet::new(),
            rates: Vec::new(),
        }
    }

    pub fn add(&mut self, summary_row: &[Cell<'static>]) {
        let labels: Vec<_> = self.labels.iter().map(|&(at, _)| summary_row[at].clone()).collect();
        let (row, _) = self.rows.insert_full(format!("{labels:?}"), labels);
        if let Cell::Text(foe) = &summary_row[self.foe_column] {
            let (foe, _) = self.foes.insert_full(foe.to_string());
            self.rates.push((row, foe, summary_row[self.rate_column].clone()));
        }
    }

    pub fn sheet(&self) -> Result<Option<Worksheet>, XlsxError> {
        let labels = self.labels.iter().map(|(_, name)| name);
        let columns: Vec<String> = labels.chain(&self.foes).cloned().collect();
        if columns.len() > SPREADSHEET_COLUMNS {
            return Ok(None);
        }
        let mut sheet = TableSheet::new("win rates", &columns)?;
        self.rows.values().try_for_each(|labels| sheet.push(labels))?;
        let first = self.labels.len();
        for (row, foe, rate) in &self.rates {
            sheet.put(*row as u32 + 1, (first + foe) as u16, rate)?;
        }
        // Orange and blue differ to every kind of colour blindness, and fixed ends let runs be compared.
        let scale = ConditionalFormat3ColorScale::new()
            .set_minimum(ConditionalFormatType::Number, 0)
            .set_midpoint(ConditionalFormatType::Number, 0.5)
            .set_maximum(ConditionalFormatType::Number, 1)
            .set_minimum_color("#F1A340")
            .set_midpoint_color("#F7F7F7")
            .set_maximum_color("#67A9CF");
        let (last_row, last_column) = (sheet.rows - 1, columns.len() as u16 - 1);
        sheet.worksheet.add_conditional_format(1, first as u16, last_row, last_column, &scale)?;
        sheet.finish(first).map(Some)
    }
}
