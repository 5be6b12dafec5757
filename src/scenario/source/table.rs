//! The keys and values of a table in the tree.

use std::iter::Zip;
use std::slice;
use std::sync::Arc;

use indexmap::{IndexSet, set};

use super::tree::Node;

/// Among this many keys, comparing with each is quicker than hashing.
const FEW: usize = 16;

/// Keys can be shared, so that each of a roster's rows holds only its values.
pub(crate) type Keys = Arc<IndexSet<String>>;

/// A map in written order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    keys: Keys,
    nodes: Vec<Node>,
}

/// The place of a key that may have no value yet.
pub(crate) struct Slot<'a> {
    table: &'a mut Table,
    key: String,
}

impl Table {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(len: usize) -> Self {
        Self { keys: IndexSet::with_capacity(len).into(), nodes: Vec::with_capacity(len) }
    }

    pub fn of(keys: Keys, nodes: Vec<Node>) -> Self {
        assert_eq!(keys.len(), nodes.len());
        Self { keys, nodes }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn position(&self, key: &str) -> Option<usize> {
        if self.len() <= FEW {
            self.keys.iter().position(|known| known == key)
        } else {
            self.keys.get_index_of(key)
        }
    }

    pub fn contains_key(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.position(key).map(|index| &self.nodes[index])
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.position(key).map(|index| &mut self.nodes[index])
    }

    pub fn iter(&self) -> <&Self as IntoIterator>::IntoIter {
        self.into_iter()
    }

    pub fn keys(&self) -> set::Iter<'_, String> {
        self.keys.iter()
    }

    pub fn values(&self) -> slice::Iter<'_, Node> {
        self.nodes.iter()
    }

    pub fn values_mut(&mut self) -> slice::IterMut<'_, Node> {
        self.nodes.iter_mut()
    }

    pub fn reserve(&mut self, more: usize) {
        Arc::make_mut(&mut self.keys).reserve(more);
        self.nodes.reserve(more);
    }

    /// Gives back the value that it replaces. A key that is already there keeps its position.
    pub fn insert(&mut self, key: String, node: Node) -> Option<Node> {
        let (index, is_new) = Arc::make_mut(&mut self.keys).insert_full(key);
        if is_new {
            self.nodes.push(node);
            return None;
        }
        Some(std::mem::replace(&mut self.nodes[index], node))
    }

    pub fn entry(&mut self, key: String) -> Slot<'_> {
        Slot { table: self, key }
    }

    pub fn remove(&mut self, key: &str) {
        if let Some(index) = self.position(key) {
            Arc::make_mut(&mut self.keys).shift_remove_index(index);
            self.nodes.remove(index);
        }
    }
}

impl<'a> Slot<'a> {
    pub fn or_insert_with(self, node: impl FnOnce() -> Node) -> &'a mut Node {
        let index = self.table.position(&self.key).unwrap_or_else(|| {
            self.table.insert(self.key, node());
            self.table.len() - 1
        });
        &mut self.table.nodes[index]
    }
}

impl<'a> IntoIterator for &'a Table {
    type Item = (&'a String, &'a Node);
    type IntoIter = Zip<set::Iter<'a, String>, slice::Iter<'a, Node>>;

    fn into_iter(self) -> Self::IntoIter {
        self.keys().zip(self.values())
    }
}

impl FromIterator<(String, Node)> for Table {
    fn from_iter<I: IntoIterator<Item = (String, Node)>>(members: I) -> Self {
        let members = members.into_iter();
        let mut table = Self::with_capacity(members.size_hint().0);
        members.for_each(|(key, node)| drop(table.insert(key, node)));
        table
    }
}
