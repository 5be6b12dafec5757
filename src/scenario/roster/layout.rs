//! What a scenario remembers of a roster, so that new values can go back into its cells.

use std::sync::Arc;

use super::columns::RosterColumns;
use super::numeral::Convention;
use crate::scenario::source::{Node, Sheet};

pub(in crate::scenario) struct RosterLayout {
    pub sheet: Arc<Sheet>,
    pub columns: Vec<LaidOutColumn>,
    /// These paths have a column, even if it is ignored.
    pub headed_paths: Vec<String>,
    pub defaults: Option<Node>,
    pub decimal_mark: char,
    pub is_mark_stated: bool,
}

pub(in crate::scenario) struct LaidOutColumn {
    pub path: String,
    pub index: u32,
    pub is_number: bool,
    pub says_percent: bool,
    pub may_be_factor: bool,
}

impl RosterLayout {
    pub(super) fn of(
        sheet: &Arc<Sheet>,
        columns: &RosterColumns<'_>,
        convention: Convention,
    ) -> Self {
        let used = columns.used.iter().map(|column| LaidOutColumn {
            path: column.path.clone(),
            index: column.source.index,
            is_number: column.target.kind.number().is_some(),
            says_percent: column.says_percent,
            may_be_factor: column.may_be_factor(),
        });
        let headed =
            columns.grid.columns.iter().filter_map(|it| Some(columns.target_of(it)?.path()));
        Self {
            sheet: sheet.clone(),
            columns: used.collect(),
            headed_paths: headed.chain(columns.used.iter().map(|it| it.path.clone())).collect(),
            defaults: columns.spec.defaults.cloned(),
            decimal_mark: convention.likely().sign(),
            is_mark_stated: columns.spec.decimal.is_some(),
        }
    }
}
