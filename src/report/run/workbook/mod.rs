//! results.xlsx: a sheet for each table of a run, and one of win rates.

mod sheet;
mod win_rates;

use std::io;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, XlsxError};

use super::result_file::ResultFile;
use crate::report::number::grouped;
use crate::report::table::{Cell, Table};
use sheet::{SPREADSHEET_COLUMNS, TableSheet};
use win_rates::WinRateSheet;

/// The rows of a spreadsheet, its header's included.
pub(crate) const SPREADSHEET_ROWS: u64 = 1 << 20;

/// A workbook is built in memory, so a sheet gets no more cells than this.
const SHEET_CELLS: u64 = 5_000_000;

/// This is the archive's comment. A spreadsheet drops it on saving, so a workbook that somebody has worked
/// in is no longer taken for fightlab's, and is never replaced.
pub(crate) const SIGNATURE: &[u8] = b"Written by fightlab";

pub(crate) struct Workbook {
    /// The summary comes first. A sheet that has outgrown the limits is `None`.
    sheets: Vec<(ResultFile, Option<TableSheet>)>,
    win_rates: WinRateSheet,
}

/// Whether a sheet can hold a table of this size.
fn fits_a_sheet(rows: u64, columns: usize) -> bool {
    rows < SPREADSHEET_ROWS
        && columns <= SPREADSHEET_COLUMNS
        && rows * columns as u64 <= SHEET_CELLS
}

impl Workbook {
    /// `tables` start with the summary.
    pub fn new(tables: &[(ResultFile, Table)]) -> io::Result<Self> {
        let mut sheets = Vec::new();
        for &(file, Table { ref columns, .. }) in tables {
            let name = file.name().trim_end_matches(".csv");
            let sheet = fits_a_sheet(1, columns.len()).then(|| TableSheet::new(name, columns));
            sheets.push((file, sheet.transpose().map_err(io::Error::other)?));
        }
        Ok(Self { sheets, win_rates: WinRateSheet::new(&tables[0].1.columns) })
    }

    /// Adds rows to a file's sheet, if it has one.
    pub fn add(&mut self, file: ResultFile, rows: Vec<Vec<Cell<'static>>>) -> io::Result<()> {
        let Some((_, slot)) = self.sheets.iter_mut().find(|(own, _)| *own == file) else {
            return Ok(());
        };
        for row in rows {
            // A part of a table would pass for the whole.
            slot.take_if(|sheet| !fits_a_sheet(sheet.rows.into(), row.len()));
            if let Some(sheet) = slot {
                sheet.push(&row).map_err(io::Error::other)?;
            }
            if file == ResultFile::Summary {
                self.win_rates.add(&row);
            }
        }
        Ok(())
    }

    /// Gives the file's bytes, and a warning for each sheet that it lacks.
    pub fn finish(self) -> io::Result<(Vec<u8>, Vec<String>)> {
        let (mut bytes, warnings) = self.assemble().map_err(io::Error::other)?;
        // An archive ends with the length of its comment, which so far is none, and then the comment.
        bytes.truncate(bytes.len() - 2);
        bytes.extend((SIGNATURE.len() as u16).to_le_bytes());
        bytes.extend(SIGNATURE);
        Ok((bytes, warnings))
    }

    fn assemble(self) -> Result<(Vec<u8>, Vec<String>), XlsxError> {
        let mut book = rust_xlsxwriter::Workbook::new();
        // The format demands a date, and the default is the present one.
        let epoch = ExcelDateTime::from_ymd(1980, 1, 1)?;
        book.set_properties(&DocProperties::new().set_creation_datetime(&epoch));
        let (mut warnings, workbook) = (Vec::new(), ResultFile::Workbook.name());
        let [rows, cells] = [SPREADSHEET_ROWS, SHEET_CELLS].map(grouped);
        for (file, sheet) in self.sheets {
            match sheet {
                // Every table starts with the same columns, and the names should stay in view.
                Some(sheet) => book.push_worksheet(sheet.finish(self.win_rates.foe_column + 1)?),
                None => warnings.push(format!(
                    "{workbook} leaves out {}, which is past a sheet's limit of {rows} rows and {cells} cells\n\
                     Use that file, or run fewer matchups with --hero and --foe.",
                    file.name()
                )),
            }
            if file == ResultFile::Summary {
                match self.win_rates.sheet()? {
                    Some(sheet) => book.push_worksheet(sheet),
                    None => warnings.push(format!(
                        "{workbook} leaves out its sheet of win rates, for want of a column for each foe\n\
                         Run fewer with --foe."
                    )),
                }
            }
        }
        Ok((book.save_to_buffer()?, warnings))
    }
}
