//! A tree to TOML.

use super::{Item, Node, join_key};

/// Writes a value on one line, as a person would.
pub(crate) fn inline(node: &Node) -> String {
    match &node.item {
        Item::Integer(integer) => integer.to_string(),
        Item::Float(float) => float.to_string(),
        Item::Flag(_) | Item::Text(_) => node.to_json().to_string(),
        Item::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Item::Table(table) => {
            let entry =
                |(key, node): (&String, &Node)| format!("{} = {}", join_key("", key), inline(node));
            format!("{{ {} }}", table.iter().map(entry).collect::<Vec<_>>().join(", "))
        }
    }
}
