//! The columns that start a row about a group of matchups, for `run` and `compare` alike.

use super::number::grouped;
use super::table::terminal::Column;
use super::table::{Cell, tag_cell};
use super::text::printable;
use crate::commands::{Group, Grouping};
use crate::scenario::Tag;

pub(super) fn group_headings(by: &Grouping) -> impl Iterator<Item = &str> {
    by.columns.iter().map(String::as_str).chain(["matchups"])
}

pub(super) fn group_cells<T>(by: &Grouping, group: &Group<T>) -> Vec<Cell<'static>> {
    let tags = group.key.iter().zip(&by.holds_text).map(|(tag, &text)| tag_cell(tag, text));
    tags.chain([Cell::Whole(group.matchups)]).collect()
}

pub(super) fn group_columns<T>(by: &Grouping, groups: &[&Group<T>]) -> Vec<Column> {
    let column = |(index, name): (usize, &String)| {
        let label = |tag: &Option<Tag>| tag.as_ref().map_or("(none)".into(), Tag::to_string);
        Column::text(&printable(name), groups.iter().map(|group| label(&group.key[index])))
    };
    let sizes = Column::figures("matchups", groups.iter().map(|group| grouped(group.matchups)));
    by.columns.iter().enumerate().map(column).chain([sizes.spare(2)]).collect()
}
