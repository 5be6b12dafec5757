//! Results to bytes: typed cells in an [`Encoding`] for programs, and text that fits the terminal for people.

mod check;
mod comparison;
mod csv;
mod explanation;
mod fight_log;
mod fights;
mod folder;
mod grid;
mod html;
mod json;
mod markdown;
mod number;
mod overview;
mod result_file;
mod results;
mod run_options;
mod run_writer;
mod shard;
mod shift;
mod sweep;
mod table;
mod text;
mod tuning;
mod warnings;
mod weights;
mod whole_file;
mod workbook;

pub(crate) use check::{CheckReport, Checked, Policy, Status, baseline_csv};
pub(crate) use comparison::{comparison_html, comparison_text, write_causes, write_moves};
pub(crate) use explanation::{ExplanationTable, explanation_text};
pub(crate) use fight_log::FightLog;
pub(crate) use fights::{Fights, row_limit_warning};
pub(crate) use folder::{Cleanup, FolderError, OutputFolder};
pub(crate) use html::{is_report, run_report, weights_html};
pub(crate) use number::grouped;
pub(crate) use overview::overview_text;
pub(crate) use result_file::ResultFile;
pub(crate) use results::Results;
pub(crate) use run_options::RunOptions;
pub(crate) use run_writer::RunWriter;
pub(crate) use shard::{ShardError, ShardSet, ShardWriter, dice_mark, piece_line};
pub(crate) use table::{Encoding, TableWriter};
pub(crate) use text::{counted, matchup_title, printable, wrap};
pub(crate) use tuning::{
    is_tuned_csv, missed_checks, ranges_rows, ranges_text, tuned_csv, tuned_html, tuned_rows,
    tuned_text,
};
pub(crate) use warnings::run_warnings;
pub(crate) use weights::{weights_text, write_weights};
pub(crate) use whole_file::WholeFile;
