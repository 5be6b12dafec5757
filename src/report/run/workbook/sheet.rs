//! One table as a worksheet of typed cells.

use std::sync::LazyLock;

use rust_xlsxwriter::{Format, FormatBorder, Worksheet, XlsxError};
use unicode_width::UnicodeWidthStr;

use crate::report::table::Cell;
use crate::report::text::truncated;

pub(super) const SPREADSHEET_COLUMNS: usize = 1 << 14;
const CELL_CHARACTERS: usize = 32_767;
/// A spreadsheet keeps 15 digits.
const LARGEST_WHOLE: u64 = 999_999_999_999_999;
const WIDEST_COLUMN: usize = 40;

static WHOLE: LazyLock<Format> = LazyLock::new(|| Format::new().set_num_format("#,##0"));
static REAL: LazyLock<Format> = LazyLock::new(|| Format::new().set_num_format("#,##0.000"));
static SHARE: LazyLock<Format> = LazyLock::new(|| Format::new().set_num_format("0.00%"));
/// This is for a share that two decimals would show as never or always.
static EXTREME: LazyLock<Format> = LazyLock::new(|| Format::new().set_num_format("0.00000000%"));

pub(super) struct TableSheet {
    pub worksheet: Worksheet,
    /// Each column is as wide as its widest text.
    widths: Vec<usize>,
    pub rows: u32,
}

impl TableSheet {
    pub fn new(name: &str, columns: &[String]) -> Result<Self, XlsxError> {
        let mut worksheet = Worksheet::new();
        worksheet.set_name(name)?;
        let heading = Format::new().set_bold().set_border_bottom(FormatBorder::Thin);
        for (column, name) in (0..).zip(columns) {
            let name = truncated(name, CELL_CHARACTERS, "");
            worksheet.write_string_with_format(0, column, name, &heading)?;
        }
        // A heading shares its cell with the filter's button.
        let widths = columns.iter().map(|name| name.width() + 3).collect();
        Ok(Self { worksheet, widths, rows: 1 })
    }

    pub fn push(&mut self, cells: &[Cell<'_>]) -> Result<(), XlsxError> {
        self.rows += 1;
        (0..).zip(cells).try_for_each(|(column, cell)| self.put(self.rows - 1, column, cell))
    }

    pub fn put(&mut self, row: u32, column: u16, cell: &Cell<'_>) -> Result<(), XlsxError> {
        // A number that is wider than its column shows as ####.
        let digits = |number: f64| libm::log10(number.abs().max(1.0)) as usize * 4 / 3 + 2;
        let (number, format, width) = match *cell {
            Cell::Text(ref text) => return self.put_text(row, column, text),
            Cell::Whole(whole) if whole > LARGEST_WHOLE => {
                return self.put_text(row, column, &whole.to_string());
            }
            Cell::Whole(whole) => (whole as f64, Some(&*WHOLE), digits(whole as f64)),
            Cell::Share(share) if (f64::MIN_POSITIVE..0.0001).contains(&share.min(1.0 - share)) => {
                (share, Some(&*EXTREME), "99.99999999%".len())
            }
            Cell::Share(share) => (share, Some(&*SHARE), "100.00%".len()),
            Cell::Real(real) => (real, Some(&*REAL), digits(real) + ".000".len()),
            Cell::Exact(exact) | Cell::AmongText(exact) => (exact, None, digits(exact)),
            Cell::Empty => return Ok(()),
        };
        self.widen(column, width);
        match format {
            _ if !number.is_finite() => Ok(()),
            Some(format) => {
                self.worksheet.write_number_with_format(row, column, number, format).map(drop)
            }
            None => self.worksheet.write_number(row, column, number).map(drop),
        }
    }

    fn put_text(&mut self, row: u32, column: u16, text: &str) -> Result<(), XlsxError> {
        self.widen(column, text.width());
        self.worksheet.write_string(row, column, truncated(text, CELL_CHARACTERS, "")).map(drop)
    }

    fn widen(&mut self, column: u16, width: usize) {
        let widest = &mut self.widths[usize::from(column)];
        *widest = width.max(*widest);
    }

    /// Keeps the header and this many columns in view.
    pub fn finish(mut self, frozen_columns: usize) -> Result<Worksheet, XlsxError> {
        for (column, &width) in (0..).zip(&self.widths) {
            self.worksheet.set_column_width(column, width.min(WIDEST_COLUMN) as f64 + 2.0)?;
        }
        self.worksheet.set_freeze_panes(1, frozen_columns as u16)?;
        self.worksheet.autofilter(0, 0, self.rows - 1, self.widths.len() as u16 - 1)?;
        Ok(self.worksheet)
    }
}
