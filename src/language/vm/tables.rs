//! The instructions that look a value up in a table.

use fearless_simd::prelude::*;

use super::execution::{Execution, cover, fill};
use crate::engine::{ByteBlock, Cells, Lane, ValueTable};
use crate::language::ir::graph::Table;

pub(crate) struct PreparedTable {
    first: i32,
    reals: Vec<f64>,
    pub wholes: ValueTable,
}

impl PreparedTable {
    pub fn new(Table { first, entries }: &Table) -> Self {
        let reals = Vec::from_iter(entries.iter().map(|entry| entry.get()));
        let wholes = ValueTable::new(reals.iter().map(|&entry| entry as i32).collect());
        Self { first: *first, reals, wholes }
    }

    /// Whether it is looked up by bytes, a block at a time.
    #[inline(always)]
    pub fn is_shuffled(&self) -> bool {
        self.wholes.is_shuffled() && (-128..=128 - self.reals.len() as i32).contains(&self.first)
    }

    /// An index is arbitrary in the lanes that do not reach it.
    #[inline(always)]
    fn entry<T: Copy>(&self, entries: &[T], index: i32) -> T {
        entries[(index.wrapping_sub(self.first) as usize).min(entries.len() - 1)]
    }
}

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn look_up<T: Lane>(self, table: usize, out: &mut Cells<T>) {
        let table = &self.program.tables[table];
        if const { T::VECTORS == 4 } && !table.is_shuffled() {
            let (indices, entries) = (self.whole(0), table.wholes.entries());
            for first in self.blocks() {
                for lane in first..first + ByteBlock::<S>::LEN {
                    out.0[lane] = T::saturated(table.entry(entries, indices.lane(lane)));
                }
            }
            return;
        }
        let (indices, first) = (self.bytes(0), self.splat(table.first));
        let shuffler = table.wholes.shuffler(self.simd);
        match shuffler.as_short() {
            Some(short) => {
                cover!(self, T, |lane| short.entries(indices.block(lane) - first).store(out, lane))
            }
            None => fill!(self, out, |lane| shuffler.entries::<T>(indices.block(lane) - first)),
        }
    }

    #[inline(always)]
    pub(super) fn look_up_reals(self, table: usize, out: &mut Cells<f64>) {
        let (table, indices) = (&self.program.tables[table], self.whole(0));
        for first in self.blocks() {
            for lane in first..first + ByteBlock::<S>::LEN {
                out.0[lane] = table.entry(&table.reals, indices.lane(lane));
            }
        }
    }
}
