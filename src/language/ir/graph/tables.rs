//! Values that are looked up by a small index, such as a stat of a fighter that each lane has chosen.

use super::{Bits, Bounds, Graph, NodeId, Op};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Table {
    /// This is the index of the first entry.
    pub first: i32,
    pub entries: Vec<Bits>,
}

impl Graph {
    /// Gives a function of an index, which must have narrow bounds. It folds if the function is the same for them all.
    pub fn table(&mut self, index: NodeId, mut entry: impl FnMut(usize) -> f64) -> NodeId {
        self.mapped(index, |index| entry(index as usize))
    }

    /// Gives a function of a constant, of a table's entry, or of a whole number with narrow bounds.
    pub fn mapped(&mut self, id: NodeId, mut function: impl FnMut(f64) -> f64) -> NodeId {
        if let Some(value) = self.value(id) {
            return self.constant(function(value));
        }
        let index = self.index_of(id).unwrap_or(id);
        let Bounds { low, high, .. } = self[index].bounds;
        let input = |at: i32| if index == id { at.into() } else { self.entry(id, at) };
        let entries = Vec::from_iter((low as i32..=high as i32).map(|at| function(input(at))));
        self.tabulated(index, &entries)
    }

    /// There must be an entry for each value within the index's bounds.
    pub fn tabulated(&mut self, index: NodeId, entries: &[f64]) -> NodeId {
        let bounds = entries.iter().fold(Bounds::NONE, |all, &it| all.join(Bounds::exactly(it)));
        if bounds.low == bounds.high {
            return self.constant(bounds.low);
        }
        let table = self.add_table(self[index].bounds.low as i32, entries);
        self.node(Op::Table(table), &[index], bounds)
    }

    pub fn add_table(&mut self, first: i32, entries: &[f64]) -> usize {
        let entries = entries.iter().map(|&entry| Bits::new(entry + 0.0)).collect();
        self.tables.insert_full(Table { first, entries }).0
    }

    /// Gives the index of a node that is a table's entry.
    pub fn index_of(&self, id: NodeId) -> Option<NodeId> {
        matches!(self[id].op, Op::Table(_)).then_some(self[id].inputs[0])
    }

    /// Gives the value of a constant, or of a table at an index.
    pub fn entry(&self, id: NodeId, index: i32) -> f64 {
        let Op::Table(table) = self[id].op else { return self[id].bounds.low };
        let Table { first, entries } = &self.tables[table];
        entries[(index - first) as usize].get()
    }
}
