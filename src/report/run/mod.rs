//! What `run` and `merge` found, as tables, text, a workbook and a page.

mod columns;
mod groups;
mod labels;
pub(crate) mod page;
mod result_file;
mod rows;
mod terminal;
mod tiers;
mod workbook;

pub(crate) use groups::groups_table;
pub(crate) use page::PageData;
pub(crate) use result_file::{FileOptions, ResultFile};
pub(crate) use rows::{FormattedMatchup, RunTables};
pub(crate) use terminal::run_text;
pub(crate) use workbook::{SIGNATURE as WORKBOOK_SIGNATURE, SPREADSHEET_ROWS, Workbook};
