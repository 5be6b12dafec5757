//! From files to validated matchups.
//!
//! Each folder uses only those above it in this list:
//!
//! - `source` turns files and arguments into trees whose values know where they were written.
//! - `model` validates those trees against a game's fields, and keeps them.
//! - `schema` describes the same keys for editors.
//! - `roster` adds the rows of spreadsheets to a tree, and `baseline` reads recorded metrics.
//! - `edit` writes changes into the trees, and validates again what they reached.
//!
//! [`Scenario`] is the face of them all: `loaded` reads one, `editing` changes it and `save` stores it.

mod baseline;
mod edit;
mod editing;
mod loaded;
mod model;
mod outline;
mod roster;
mod save;
mod save_curves;
mod schema;
mod source;
#[cfg(test)]
mod tests;
mod warnings;

pub(crate) use baseline::{
    Baseline, EditKind, InputChange, InputDiff, InputEdit, RecordedMetric, RecordedMetrics,
};
pub(crate) use edit::rewrite::{CsvStyle, Edit, Rewrite, RosterCopy};
pub(crate) use edit::sweep::{Sweep, SweepValue};
pub(crate) use edit::tuning::{Domain, Roundness, SearchVariable, VariableKind};
pub(crate) use edit::{Parameter, ValuePath};
pub use loaded::Scenario;
pub(crate) use model::changed_input::ChangedInput;
pub(crate) use model::contest::Contest;
pub(crate) use model::entrant::side_key;
pub(crate) use model::filter::FilterKey;
pub(crate) use model::inputs::Inputs;
pub(crate) use model::key_columns::KeyColumns;
pub(crate) use model::numbers::parse_count;
pub(crate) use model::own_metrics::{OwnFormula, OwnFormulas};
pub(crate) use model::rules::Registry;
pub(crate) use model::settings::PRECISION;
pub(crate) use model::targets::{Aggregate, Band, Evidence, Statistic, TargetCheck, Tolerance};
pub(crate) use model::{Entrant, Matchup, MatchupKey, MatchupSide, Owner, Settings, Tag, composed};
pub(crate) use outline::Outline;
pub(crate) use schema::{combined_schema, game_schema};
pub use source::error::ScenarioError;
pub(crate) use source::wording::{
    counted, escape_controls, grouped, is_unprintable, printable, truncated,
};
pub(crate) use source::{Document, Span};
pub(crate) use warnings::GameWarnings;
