//! A table of whole numbers, in which each lane looks up its own entry.

use fearless_simd::prelude::*;

use super::{Block, ByteBlock, Cells, Column, Ints, LARGEST_BLOCK, Lane, SelectedVectors};

/// A byte shuffle looks among this many entries on every instruction set.
const RUN: usize = 16;
/// With more shuffles than this for each block, looking lane by lane is faster.
const MOST_SHUFFLES: usize = 24;
/// The index of a shuffle is a byte that is not negative.
const MOST_SHUFFLED: usize = 128;

/// This has the four bytes of a run of entries, each repeated to fill the largest block.
type Run = [[i8; LARGEST_BLOCK]; 4];

pub(crate) struct ValueTable {
    entries: Vec<i32>,
    /// Every entry fits a lane of so many bytes.
    bytes: usize,
    /// This is empty unless the table is looked up by shuffles.
    runs: Vec<Run>,
}

impl ValueTable {
    /// There must be at least one entry.
    pub fn new(entries: Vec<i32>) -> Self {
        let fits = |bytes: &usize| entries.iter().all(|it| matches!(it >> (8 * bytes - 1), -1 | 0));
        let bytes = [1, 2].into_iter().find(fits).unwrap_or(4);
        let is_shuffled =
            entries.len() <= MOST_SHUFFLED && entries.len().div_ceil(RUN) * bytes <= MOST_SHUFFLES;
        let split = |run: &[i32]| {
            let entry = |lane: usize| run.get(lane % RUN).copied().unwrap_or(0);
            [0, 8, 16, 24].map(|shift| std::array::from_fn(|lane| (entry(lane) >> shift) as i8))
        };
        let runs = entries.chunks(RUN).filter(|_| is_shuffled).map(split).collect();
        Self { entries, bytes, runs }
    }

    #[inline(always)]
    pub fn entries(&self) -> &[i32] {
        &self.entries
    }

    #[inline(always)]
    pub fn is_shuffled(&self) -> bool {
        !self.runs.is_empty()
    }

    /// The table must be [shuffled](Self::is_shuffled).
    #[inline(always)]
    pub fn shuffler<S: Simd>(&self, simd: S) -> Shuffler<'_, S> {
        let ([a, b, c, d], later) = (&self.runs[0], &self.runs[1..]);
        let first = [
            ByteBlock::of(simd, a),
            ByteBlock::of(simd, b),
            ByteBlock::of(simd, c),
            ByteBlock::of(simd, d),
        ];
        Shuffler { first, later }
    }

    /// This is [`Wave::look_up`](super::Wave::look_up).
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(
        &self,
        simd: S,
        columns: &mut [Cells],
        [from, to]: [Column; 2],
        listed: &SelectedVectors,
    ) {
        let (table, last) = (&*self.entries, self.entries.len() as u32 - 1);
        macro_rules! by_blocks {
            ($lane:ty) => {{
                let shuffler = self.shuffler(simd);
                for lane in listed.span(i32::VECTORS).map(|block| block * ByteBlock::<S>::LEN) {
                    let indices = Block::load(simd, &columns[from.0], lane).to::<i8>();
                    let entries = shuffler.entries::<$lane>(indices.at_most_unsigned(last as u8));
                    entries.to::<i32>().store(&mut columns[to.0], lane);
                }
            }};
        }
        match self.bytes {
            _ if !self.is_shuffled() => {
                for at in listed.vectors::<S>() {
                    let indices = columns[from.0].get(simd, at).cast_unsigned().min(last);
                    columns[to.0].set::<S>(at, indices.cast_signed());
                }
                // In a pass of its own, this reads each index from memory, which is cheaper than from a vector.
                for at in listed.vectors::<S>() {
                    let cells = &mut columns[to.0];
                    let entries = Ints::<S>::from_fn(
                        simd,
                        #[inline(always)]
                        |lane| table[cells.0[at.0 + lane].cast_unsigned() as usize],
                    );
                    cells.set::<S>(at, entries);
                }
            }
            1 => by_blocks!(i8),
            2 => by_blocks!(i16),
            _ => by_blocks!(i32),
        }
    }
}

/// Looks up a block at a time, and keeps the table's first run in registers.
#[derive(Clone, Copy)]
pub(crate) struct Shuffler<'a, S: Simd> {
    first: [ByteBlock<S>; 4],
    later: &'a [Run],
}

impl<S: Simd> Shuffler<'_, S> {
    /// Returns it if the table has one run, rebuilt so that the compiler can drop the loop over the others.
    #[inline(always)]
    pub fn as_short(self) -> Option<Self> {
        if self.later.is_empty() { Some(Self { later: &[], ..self }) } else { None }
    }

    /// An index beyond the table gives anything.
    #[inline(always)]
    pub fn entries<T: Lane>(self, mut indices: ByteBlock<S>) -> Block<S, T> {
        let (simd, mut found) = (indices.token(), self.first);
        for byte in &mut found[..T::VECTORS] {
            *byte = byte.entries(indices);
        }
        for run in self.later {
            indices = indices - Block::splat(simd, RUN as i32);
            for byte in 0..T::VECTORS {
                let own = ByteBlock::of(simd, &run[byte]).entries(indices);
                found[byte] = indices.is_negative().select(found[byte], own);
            }
        }
        Block::from_bytes(found)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simd::with_simd;
    use crate::engine::{SimdLevel, WAVE_FIGHTS};

    fn looked_up<S: Simd>(simd: S, table: &ValueTable, indices: &Cells) -> Vec<i32> {
        let mut columns = [indices.clone(), Cells::ZERO];
        let all = SelectedVectors::first(WAVE_FIGHTS / Ints::<S>::LEN);
        table.look_up(simd, &mut columns, [Column(0), Column(1)], &all);
        columns[1].0[..WAVE_FIGHTS].to_vec()
    }

    #[test]
    fn every_size_and_width_gives_its_entries_and_the_last_for_any_other_index() {
        let indices = Cells(std::array::from_fn(|lane| lane as i32 % 700 - 300));
        for len in [1, 4, 16, 17, 96, 97, 128, 129, 300] {
            for largest in [127, 128, 32_767, 32_768, i32::MAX] {
                let entry = |index: i32| (largest - index % 120) ^ -(index % 2);
                let table = ValueTable::new((0..len).map(entry).collect());
                let clamped = |&it: &i32| entry(if (0..len).contains(&it) { it } else { len - 1 });
                let expected = Vec::from_iter(indices.0[..WAVE_FIGHTS].iter().map(clamped));
                for level in SimdLevel::available().iter().filter_map(|it| it.detect()) {
                    let found = with_simd!(level, simd => looked_up(simd, &table, &indices));
                    assert_eq!(found, expected, "{len} entries up to {largest}");
                }
            }
        }
    }
}
