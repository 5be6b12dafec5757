//! The instructions that look a value up in a table.

use fearless_simd::prelude::*;

use super::{Execution, Tile, fill};
use crate::engine::Ints;
use crate::language::ir::graph::Table;

/// A byte shuffle looks among this many entries on every instruction set.
const BLOCK: usize = 16;
/// With more shuffles than this for each vector, looking lane by lane is faster.
const MOST_SHUFFLES: usize = 4;

pub(crate) struct PreparedTable {
    first: i32,
    reals: Vec<f64>,
    pub wholes: Vec<i32>,
    least: i32,
    /// For each block of entries, these are their excesses over the least, if those all fit a byte. The block is
    /// repeated to fill the widest vector.
    blocks: Vec<[u8; 4 * BLOCK]>,
}

impl PreparedTable {
    pub fn new(Table { first, entries }: &Table) -> Self {
        let reals = Vec::from_iter(entries.iter().map(|entry| entry.get()));
        let mut wholes = Vec::from_iter(reals.iter().map(|&entry| entry as i32));
        let least = wholes.iter().copied().min().unwrap_or(0);
        let excesses = Option::<Vec<_>>::from_iter(
            wholes.iter().map(|it| u8::try_from(it.abs_diff(least)).ok()),
        );
        let excesses =
            excesses.filter(|all| all.len() <= MOST_SHUFFLES * BLOCK).unwrap_or_default();
        let repeated =
            |block: &[u8]| std::array::from_fn(|at| block.get(at % BLOCK).copied().unwrap_or(0));
        // A length that is a power of two lets a mask keep any index within it.
        wholes.resize(wholes.len().next_power_of_two().max(BLOCK), 0);
        Self {
            first: *first,
            reals,
            wholes,
            least,
            blocks: excesses.chunks(BLOCK).map(repeated).collect(),
        }
    }
}

impl<S: Simd> Execution<'_, S, true> {
    /// An index is arbitrary in the lanes that do not reach it.
    #[inline(always)]
    pub(super) fn look_up(self, table: usize, out: &mut Tile<i32>) {
        let (table, indices) = (&self.program.tables[table], self.whole(0));
        let (first, least) = (table.first, table.least);
        for (number, block) in (0..).zip(&table.blocks) {
            let (block, start) = (
                S::u8s::from_slice(self.simd, &block[..S::u8s::LEN]),
                first + number * BLOCK as i32,
            );
            if number == 0 {
                fill!(self, out, |lane| shuffled::<S>(block, indices.at(lane) - start) + least);
                continue;
            }
            fill!(self, out, |lane| {
                let (within, earlier) = (
                    indices.at(lane) - start,
                    Ints::<S>::from_slice(self.simd, &out.0[lane..lane + Ints::<S>::LEN]),
                );
                within.simd_lt(0).select(earlier, shuffled::<S>(block, within) + least)
            })
        }
        if !table.blocks.is_empty() {
            return;
        }
        if table.reals.len() <= Ints::<S>::LEN {
            let entries = Ints::<S>::from_slice(self.simd, &table.wholes[..Ints::<S>::LEN])
                .bitcast::<S::u8s>();
            fill!(self, out, |lane| {
                let bytes = (indices.at(lane) - first) * 0x0404_0404 + 0x0302_0100;
                entries.swizzle_dyn(bytes.bitcast::<S::u8s>()).bitcast()
            });
            return;
        }
        let (entries, last) = (&table.wholes[..], table.wholes.len() - 1);
        for lane in self.lanes() {
            for lane in lane..lane + Ints::<S>::LEN {
                out.0[lane] = entries[indices.lane(lane).wrapping_sub(first) as usize & last];
            }
        }
    }

    #[inline(always)]
    pub(super) fn look_up_reals(self, table: usize, out: &mut Tile<f64>) {
        let (PreparedTable { first, reals, .. }, indices) =
            (&self.program.tables[table], self.whole(0));
        for lane in self.lanes() {
            for lane in lane..lane + Ints::<S>::LEN {
                out.0[lane] =
                    reals[(indices.lane(lane).wrapping_sub(*first) as usize).min(reals.len() - 1)];
            }
        }
    }
}

#[inline(always)]
fn shuffled<S: Simd>(block: S::u8s, indices: Ints<S>) -> Ints<S> {
    block.swizzle_dyn_within_blocks(indices.bitcast::<S::u8s>()).bitcast::<Ints<S>>() & 0xff
}
