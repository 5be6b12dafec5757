//! What `run` and `merge` found, as tables, text, a workbook and a page.

mod columns;
pub(crate) mod data;
mod groups;
mod html;
pub(crate) mod labels;
mod page;
mod result_file;
mod rows;
mod sweep_html;
mod terminal;
mod tiers;
mod workbook;

pub(crate) use groups::groups_table;
pub(crate) use page::PageData;
pub(crate) use result_file::{FileOptions, ResultFile};
pub(crate) use rows::{FormattedMatchup, RunTables};
pub(crate) use terminal::run_text;
pub(crate) use workbook::{SIGNATURE as WORKBOOK_SIGNATURE, SPREADSHEET_ROWS, Workbook};
