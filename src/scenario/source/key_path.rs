//! The way from a table to one of its values, such as `heroes.knight.shields[0]`.

use std::fmt;
use std::sync::Arc;

use super::{Item, Node, wording};

/// The path of the value that is being read. It lives on the stack, and is printed only for an error.
#[derive(Clone, Copy)]
pub(crate) enum KeyPath<'a> {
    Top(&'a str),
    Key(&'a KeyPath<'a>, &'a str),
    Index(&'a KeyPath<'a>, usize),
}

impl fmt::Display for KeyPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Top(name) => f.write_str(name),
            Self::Key(parent, key) => write!(f, "{parent}.{}", wording::key(key)),
            Self::Index(parent, index) => write!(f, "{parent}[{index}]"),
        }
    }
}

/// One key of a table, or one index of a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Key(String),
    Index(usize),
}

impl Member {
    pub fn of<'a>(&self, container: &'a Node) -> Option<&'a Node> {
        match self {
            Self::Key(key) => container.get(key),
            Self::Index(index) => container.as_list()?.get(*index),
        }
    }

    /// Gives its place in a container of its kind, which grows by unwritten values if it must.
    pub fn place_in<'a>(&self, container: &'a mut Node) -> &'a mut Node {
        let gap = || Node::unwritten(Item::Flag(false));
        match (self, &mut container.item) {
            (Self::Key(key), Item::Table(table)) => {
                Arc::make_mut(table).entry(key.clone()).or_insert_with(gap)
            }
            (&Self::Index(index), Item::List(items)) => {
                let items = Arc::make_mut(items);
                items.resize_with(items.len().max(index + 1), gap);
                &mut items[index]
            }
            _ => unreachable!("the container is of the kind that its member needs"),
        }
    }
}

impl Node {
    /// Follows keys and indices down to a value.
    pub fn at<'a>(&self, members: impl IntoIterator<Item = &'a Member>) -> Option<&Node> {
        members.into_iter().try_fold(self, |node, member| member.of(node))
    }
}

/// Appends a key to a path, in quotes if it needs them. Unlike a message, it never shortens a name.
pub(crate) fn join_key(path: &str, key: &str) -> String {
    let dot = if path.is_empty() { "" } else { "." };
    let key =
        if wording::key(key) == key { key.into() } else { serde_json::json!(key).to_string() };
    format!("{path}{dot}{key}")
}

pub(crate) fn join_members<'a>(
    path: &str,
    members: impl IntoIterator<Item = &'a Member>,
) -> String {
    members.into_iter().fold(path.into(), |path, member| match member {
        Member::Key(key) => join_key(&path, key),
        Member::Index(index) => format!("{path}[{index}]"),
    })
}
