//! What a file appears to hold, without validating it: a base for others to extend need not be whole.

use std::path::Path;

use super::loaded::top_level_keys;
use super::model::matchups::table_list;
use super::model::{ROLES, section};
use super::source::{Document, Node};

/// A file's tree, laid over those of the files that it extends.
pub(crate) struct Outline(Node);

impl Outline {
    /// Gives `None` for a file that cannot be parsed.
    pub fn of(path: &Path) -> Option<Self> {
        Document::load(path).ok().map(|document| Self(document.root))
    }

    /// In a scenario, any unknown key may be its targets misspelt. Another program's file may hold any key.
    pub fn may_have_targets(&self) -> bool {
        let has_unknown_key = self.0.as_table().is_some_and(|table| {
            table.keys().any(|key| top_level_keys().all(|known| known != key))
        });
        !table_list(&self.0, "targets").is_ok_and(<[Node]>::is_empty)
            || self.names_rules() && (has_unknown_key || holds_targets(&self.0))
    }

    /// Tells whether it has rules, fighters and someone for them to fight.
    pub fn is_whole(&self) -> bool {
        let [heroes, monsters] = self.sides();
        let has_matchups = self.0.get("matchups").is_some();
        self.names_rules() && (heroes && monsters || (heroes || monsters) && has_matchups)
    }

    pub fn lacks_a_side(&self) -> bool {
        self.sides().contains(&false)
    }

    /// A saved run holds its rules file in a table.
    fn names_rules(&self) -> bool {
        self.0
            .get("rules")
            .is_some_and(|rules| rules.get("text").unwrap_or(rules).as_text().is_some())
    }

    /// Tells whether it has heroes and whether it has monsters, in tables or in a roster.
    fn sides(&self) -> [bool; 2] {
        let tables = || [Some(&self.0), self.0.get("rosters")].into_iter().flatten();
        ROLES.map(|role| tables().any(|table| table.get(section(role)).is_some()))
    }
}

/// Looks at any depth, since `targets = [...]` at the end of a TOML file belongs to the table above it.
fn holds_targets(node: &Node) -> bool {
    let mut tables = node.one_or_many().iter().filter_map(Node::as_table);
    tables.any(|table| {
        let list = table.get("targets").and_then(Node::as_list);
        list.is_some_and(|list| list.iter().any(|item| item.as_table().is_some()))
            || table.values().any(holds_targets)
    })
}
