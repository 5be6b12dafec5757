//! Files and arguments as text, as trees whose values know where they were written, and as errors
//! that point there.

pub(crate) mod cursor;
pub(crate) mod document;
pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod file;
pub(crate) mod from_json;
pub(crate) mod from_toml;
pub(crate) mod key_path;
pub(crate) mod limits;
pub(crate) mod sheet;
pub(crate) mod span;
pub(crate) mod to_toml;
pub(crate) mod tree;
pub(crate) mod wording;

pub(crate) use cursor::Cursor;
pub(crate) use document::{Document, FORMAT, VERSION};
pub(crate) use error::{Result, ScenarioError};
pub(crate) use key_path::{KeyPath, Member, join_key, join_members};
pub(crate) use limits::{MAX_DEPTH, MAX_FILE_BYTES};
pub(crate) use sheet::{
    Content, JsonPlaces, MAX_COLUMNS, MergedCells, Sheet, SheetCell, in_column, letters,
};
pub(crate) use span::{SourceKind, Span};
pub(crate) use tree::{Item, Node, Table};
pub(crate) use wording::{printable, quoted};
