//! Reads and writes the slots. A slot is loaded when it is first read, and stored only when something else needs its column.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Lowering;
use crate::language::ir::graph::{Bounds, Columns, FALSE, NodeId, Op, SideEffect, TRUE, ZERO};

/// A state is read by choosing among its values, rather than from its columns, if it can change for so few fighters.
const MOST_CHOICES: usize = 2;

#[derive(Clone, Copy)]
pub(crate) struct SlotBounds<'a> {
    /// These hold as the phase starts.
    pub before: &'a [Bounds],
    /// These hold whenever a slot is stored.
    pub during: &'a [Bounds],
}

impl SlotBounds<'_> {
    /// A local that a loop carries is never taken for a constant, so that its growth shows at the first try.
    pub const LEAST_LOCAL: Bounds = Bounds::whole(0.0, 1.0);
}

/// A value that may be stored in any of some slots, whose bounds must therefore allow for it.
pub(crate) struct Write {
    pub slots: Range<usize>,
    pub value: NodeId,
    /// This is how often that can happen in a phase, or for a local in its lifetime.
    pub times: f64,
}

pub(super) struct Memory<'a> {
    pub bounds: SlotBounds<'a>,
    pub writes: Vec<Write>,
    /// This holds the slots whose values are at hand.
    held: BTreeMap<usize, Held>,
    /// These are some columns, a fighter, and the value that was read for it since they last changed.
    gathered: Vec<(Columns, NodeId, NodeId)>,
    /// Each slot has whether its column may have been written in this phase.
    is_stored: Vec<bool>,
}

#[derive(Clone, Copy)]
pub(super) struct Held {
    value: NodeId,
    is_in_column: bool,
}

impl<'a> Memory<'a> {
    pub fn new(bounds: SlotBounds<'a>) -> Self {
        let is_stored = vec![false; bounds.before.len()];
        Self { bounds, writes: Vec::new(), held: BTreeMap::new(), gathered: Vec::new(), is_stored }
    }

    /// Notes that the columns of some slots have changed.
    pub fn forget(&mut self, slots: Range<usize>) {
        self.held.retain(|slot, _| !slots.contains(slot));
        self.note_stored(slots);
    }

    fn note_stored(&mut self, slots: Range<usize>) {
        let is_apart = |own: Range<usize>| own.end <= slots.start || slots.end <= own.start;
        self.gathered.retain(|(columns, ..)| is_apart(columns.slots()));
        self.is_stored[slots].fill(true);
    }

    pub fn snapshot(&self) -> BTreeMap<usize, Held> {
        self.held.clone()
    }

    pub fn restore(&mut self, held: BTreeMap<usize, Held>) {
        self.held = held;
        self.gathered.clear();
    }

    fn column_bounds(&self, slot: usize) -> Bounds {
        let SlotBounds { before, during } = self.bounds;
        // The column's form follows the whole fight's bounds.
        if self.is_stored[slot] {
            during[slot]
        } else {
            Bounds { wide: during[slot].wide || before[slot].wide, ..before[slot] }
        }
    }
}

impl Lowering<'_> {
    pub(super) fn load(&mut self, slot: usize) -> NodeId {
        if let Some(held) = self.memory.held.get(&slot) {
            return held.value;
        }
        let bounds = self.memory.column_bounds(slot);
        let value = self.graph.read(Op::Load(slot), &[], bounds, self.is_loose(slot));
        self.memory.held.insert(slot, Held { value, is_in_column: true });
        value
    }

    /// The value must be right in every lane, also in those that do not reach this code.
    pub(super) fn set(&mut self, slot: usize, value: NodeId) {
        if self.memory.held.get(&slot).is_none_or(|held| held.value != value) {
            self.memory.held.insert(slot, Held { value, is_in_column: false });
        }
    }

    pub(super) fn set_where(&mut self, mask: NodeId, slot: usize, value: NodeId) {
        let before = self.load(slot);
        let after = self.graph.select(mask, value, before);
        self.set(slot, after);
    }

    /// Reads the slot of a fighter who is somebody.
    pub(super) fn load_member(&mut self, base: usize, who: NodeId) -> NodeId {
        let columns = Columns::new(base, self.graph[who].bounds.indices());
        if columns.count == 1 {
            return self.load(columns.slots().start);
        }
        let bounds = Vec::from_iter(columns.slots().map(|slot| self.bounds_now(slot)));
        let varying =
            Vec::from_iter((0..columns.count).filter(|&it| bounds[it].low != bounds[it].high));
        if varying.len() <= MOST_CHOICES {
            let fixed = bounds.iter().find(|it| it.low == it.high).map(|it| it.low);
            let entry = |it: &Bounds| if it.low == it.high { Some(it.low) } else { fixed };
            let entries = Option::<Vec<_>>::from_iter(bounds.iter().map(entry));
            let mut value = entries.map(|entries| self.graph.tabulated(who, &entries));
            for fighter in varying.into_iter().map(|it| columns.first + it) {
                let is_it = self.graph.table(who, |it| -f64::from(it == fighter));
                let own = self.load(base + fighter);
                value = Some(value.map_or(own, |others| self.graph.select(is_it, own, others)));
            }
            return value.unwrap_or(ZERO);
        }
        let bounds = self.in_columns(columns);
        let known = self.memory.gathered.iter().find(|it| (it.0, it.1) == (columns, who));
        known.map(|it| it.2).unwrap_or_else(|| {
            let value = self.graph.read(Op::Gather(columns), &[who], bounds, self.is_loose(base));
            self.memory.gathered.push((columns, who, value));
            value
        })
    }

    /// Writes the slot of a fighter who is somebody, where the mask holds.
    pub(super) fn set_member(&mut self, mask: NodeId, base: usize, who: NodeId, value: NodeId) {
        let columns = Columns::new(base, self.graph[who].bounds.indices());
        if columns.count == 1 {
            self.set_where(mask, columns.slots().start, value);
        } else if mask != FALSE {
            self.flush(columns.slots());
            let value = self.note_write(columns.slots(), value);
            self.graph.effect(SideEffect::Scatter(columns), &[mask, who, value]);
            self.memory.forget(columns.slots());
        }
    }

    /// Makes some columns hold their slots, and gives the bounds of them all.
    pub(super) fn in_columns(&mut self, columns: Columns) -> Bounds {
        self.flush(columns.slots());
        let wide = self.memory.bounds.during[columns.slots().start].wide;
        let bounds =
            columns.slots().map(|slot| self.bounds_now(slot)).fold(Bounds::NONE, Bounds::join);
        Bounds { wide: wide || bounds.wide, ..bounds }
    }

    fn bounds_now(&self, slot: usize) -> Bounds {
        let held = self.memory.held.get(&slot);
        held.map_or(self.memory.column_bounds(slot), |held| self.graph[held.value].bounds)
    }

    pub(super) fn flush(&mut self, slots: Range<usize>) {
        let due = self.memory.held.range(slots).filter(|(_, held)| !held.is_in_column);
        for (slot, value) in Vec::from_iter(due.map(|(&slot, held)| (slot, held.value))) {
            let stored = self.note_write(slot..slot + 1, value);
            self.graph.effect(SideEffect::Store(slot), &[TRUE, stored]);
            self.memory.held.insert(slot, Held { value, is_in_column: true });
            self.memory.note_stored(slot..slot + 1);
        }
    }

    /// Gives the value in the form that the slots' columns hold.
    fn note_write(&mut self, slots: Range<usize>, value: NodeId) -> NodeId {
        let (wide, all) = (self.memory.bounds.during[slots.start].wide, &self.values.slots);
        if (all.max_health()..all.ending()).contains(&slots.start) {
            self.memory.writes.push(Write { slots, value, times: self.times_since(0) });
        }
        if wide { self.graph.widen(value) } else { value }
    }

    /// Gives how often the current code can be played for each time that it comes through this many enclosing loops.
    pub(super) fn times_since(&self, loops: usize) -> f64 {
        self.passes[loops..].iter().map(|&passes| passes as f64).product()
    }

    /// Stores what outlasts the phase, and gives the bounds of what may have changed.
    pub(super) fn close_memory(&mut self) -> Vec<(usize, Bounds)> {
        let lasting = 0..self.values.slots.ending() + 1;
        self.flush(lasting.clone());
        let changed = lasting.filter(|&slot| self.memory.is_stored[slot]);
        changed.map(|slot| (slot, self.bounds_now(slot))).collect()
    }

    /// The bounds of a state may be far from what occurs, unlike those of a health.
    fn is_loose(&self, slot: usize) -> bool {
        slot >= self.values.slots.state(0)
    }
}
