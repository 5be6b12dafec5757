//! The instructions that look a value up in a table.

use fearless_simd::prelude::*;

use super::execution::{Execution, cover, fill};
use crate::engine::{Block, ByteBlock, Cells, LARGEST_BLOCK, Lane};
use crate::language::ir::graph::Table;

/// A byte shuffle looks among this many entries on every instruction set.
const SHUFFLED: usize = 16;
/// With more entries than this, looking lane by lane is faster.
const MOST_SHUFFLED: usize = 4 * SHUFFLED;

pub(crate) struct PreparedTable {
    first: i32,
    reals: Vec<f64>,
    pub wholes: Vec<i32>,
    /// A table that is looked up by bytes has the four bytes of each run of entries, repeated to fill the largest block.
    runs: Vec<[[i8; LARGEST_BLOCK]; 4]>,
}

impl PreparedTable {
    pub fn new(Table { first, entries }: &Table) -> Self {
        let reals = Vec::from_iter(entries.iter().map(|entry| entry.get()));
        let wholes = Vec::from_iter(reals.iter().map(|&entry| entry as i32));
        let is_shuffled =
            wholes.len() <= MOST_SHUFFLED && (-128..=128 - wholes.len() as i32).contains(first);
        let bytes = |run: &[i32]| {
            let entry = |lane: usize| run.get(lane % SHUFFLED).copied().unwrap_or(0);
            [0, 8, 16, 24].map(|shift| std::array::from_fn(|lane| (entry(lane) >> shift) as i8))
        };
        let runs = wholes.chunks(SHUFFLED).filter(|_| is_shuffled).map(bytes).collect();
        Self { first: *first, reals, wholes, runs }
    }

    /// Whether it is looked up by bytes, a block at a time.
    #[inline(always)]
    pub fn is_shuffled(&self) -> bool {
        !self.runs.is_empty()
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
            let indices = self.whole(0);
            for first in self.blocks() {
                for lane in first..first + ByteBlock::<S>::LEN {
                    out.0[lane] = T::saturated(table.entry(&table.wholes, indices.lane(lane)));
                }
            }
            return;
        }
        let (indices, first) = (self.bytes(0), self.splat(table.first));
        macro_rules! each_byte {
            (|$byte:ident| $value:expr) => {{
                let mut bytes = [first; 4];
                for $byte in 0..T::VECTORS {
                    bytes[$byte] = $value;
                }
                bytes
            }};
        }
        let first_run = each_byte!(|byte| ByteBlock::of(self.simd, &table.runs[0][byte]));
        let later_runs = &table.runs[1..];
        if later_runs.is_empty() {
            return cover!(self, T, |lane| {
                let index = indices.block(lane) - first;
                Block::from_bytes(each_byte!(|byte| first_run[byte].entries(index)))
                    .store(out, lane)
            });
        }
        fill!(self, out, |lane| {
            let mut index = indices.block(lane) - first;
            let mut found = each_byte!(|byte| first_run[byte].entries(index));
            for run in later_runs {
                index = index - self.splat(SHUFFLED as i32);
                found = each_byte!(|byte| {
                    let own = ByteBlock::of(self.simd, &run[byte]).entries(index);
                    index.is_negative().select(found[byte], own)
                });
            }
            Block::<S, T>::from_bytes(found)
        })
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
