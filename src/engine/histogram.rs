//! Counts of whole numbers in a fixed amount of memory.

use fearless_simd::Level;
use fearless_simd::prelude::*;

use super::simd::with_simd;
use super::{At, Block, BlockCount, ByteBlock, Cells, Ints, LARGEST_BLOCK};

const BINS: usize = 128;

/// With more bins in use than this, counting lane by lane is faster.
const FEW_BINS: usize = 35;

/// At most 128 adjoining bins, of the smallest power-of-two width at which they cover every value.
///
/// Each bin starts at a multiple of the width, which doubles when the values outgrow it. So the bins do not depend on
/// the order of adding and merging.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Histogram {
    width_log2: u32,
    /// These are the start of the first bin and the inclusive end of the last.
    extent: Option<[u64; 2]>,
    /// The bins wrap round this array, so that a new lowest value moves nothing.
    counts: Box<[u64; BINS]>,
}

/// How often a value lay in a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bin {
    /// The lowest value of the range.
    pub low: u64,
    /// The highest value of the range, inclusive.
    pub high: u64,
    /// How many values lay in it.
    pub count: u64,
}

impl Histogram {
    pub fn empty() -> Self {
        Self { width_log2: 0, extent: None, counts: Box::new([0; BINS]) }
    }

    #[inline(always)]
    pub(super) fn add_all(&mut self, values: impl Iterator<Item = u64> + Clone) {
        let [low, high] =
            values.clone().fold([u64::MAX, 0], |[low, high], it| [low.min(it), high.max(it)]);
        if low <= high {
            self.cover([low, high], 0);
            self.count(values.map(|value| (value, 1)));
        }
    }

    /// Does the same faster for the first lanes of a column, and passes over the negative ones. It may change the others.
    pub(super) fn add_lanes(&mut self, level: Level, lanes: &mut Cells, len: usize) {
        lanes.0[len..len + LARGEST_BLOCK].fill(-1);
        let mut bins = Cells::default();
        let is_counted = with_simd!(level, simd => simd.vectorize(
            #[inline(always)]
            || {
                self.find_bins(simd, lanes, len, &mut bins);
                self.count_in_few_bins(simd, &bins, len)
            }
        ));
        if is_counted {
            return;
        }
        // With four counts for each bin, a run of one value does not wait for its own last count.
        let mut counts = [[0_u32; 2 * BINS]; 4];
        for four in bins.0[..len.next_multiple_of(LARGEST_BLOCK)].as_chunks::<4>().0 {
            for (counts, bin) in counts.iter_mut().zip(four) {
                let count = &mut counts[usize::from(bin.cast_unsigned())];
                *count = count.wrapping_add(1);
            }
        }
        for (bin, count) in self.counts.iter_mut().enumerate() {
            *count += u64::from(counts[0][bin] + counts[1][bin] + counts[2][bin] + counts[3][bin]);
        }
    }

    /// Counts the lanes by a pass for every four bins that are in use, if those are few and hold them all.
    #[inline(always)]
    fn count_in_few_bins<S: Simd>(&mut self, simd: S, bins: &Cells<i8>, len: usize) -> bool {
        if self.counts.iter().filter(|&&count| count > 0).count() > FEW_BINS {
            return false;
        }
        // The first stands for every negative lane, and the spare ones for no lane.
        let (mut used, mut counts, mut end) = ([i8::MIN; BINS + 4], [0; BINS + 4], 1);
        for (bin, &count) in self.counts.iter().enumerate() {
            (used[end], end) = (bin as i8, end + usize::from(count > 0));
        }
        (used[0], used[end]) = (-1, i8::MIN);
        let blocks = len.div_ceil(ByteBlock::<S>::LEN);
        for first in (0..end).step_by(4) {
            let mut found = [BlockCount::new(simd); 4];
            for block in 0..blocks {
                let lanes = Block::load(simd, bins, block * ByteBlock::<S>::LEN);
                for (found, &bin) in found.iter_mut().zip(&used[first..first + 4]) {
                    found.add(lanes.equals(Block::splat(simd, bin.into())));
                }
            }
            for (count, found) in counts[first..].iter_mut().zip(found) {
                *count = found.total() as u64;
            }
        }
        let holds_all = counts[..end].iter().sum::<u64>() == (blocks * ByteBlock::<S>::LEN) as u64;
        for index in (1..end).filter(|_| holds_all) {
            self.counts[used[index] as usize] += counts[index];
        }
        holds_all
    }

    /// Widens the bins for the lanes, and gives each its own. A negative lane gets the bin -1.
    #[inline(always)]
    fn find_bins<S: Simd>(&mut self, simd: S, lanes: &Cells, len: usize, bins: &mut Cells<i8>) {
        let (mut low, mut high) = (S::u32s::splat(simd, u32::MAX), Ints::<S>::splat(simd, -1));
        for at in At::all::<S>(len) {
            let values = lanes.get(simd, at);
            (low, high) = (low.min(values.cast_unsigned()), high.max(values));
        }
        if let Ok(high) = high.reduce_max().try_into() {
            self.cover([low.reduce_min().into(), high], 0);
        }
        let (shift, kept) =
            (self.width_log2.min(31), Block::splat(simd, i32::MIN | (BINS as i32 - 1)));
        for lane in (0..len.next_multiple_of(LARGEST_BLOCK)).step_by(ByteBlock::<S>::LEN) {
            let own = (Block::load(simd, lanes, lane) >> shift & kept).to::<i8>();
            own.max(Block::splat(simd, -1)).store(bins, lane);
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        if let Some(extent) = other.extent {
            self.cover(extent, other.width_log2);
            self.count(other.all_bins().map(|bin| (bin.low, bin.count)));
        }
    }

    /// Widens the bins until they also reach from 0 to `largest`.
    pub fn cover_from_zero(&mut self, largest: u64) {
        self.cover([0, largest], 0);
    }

    fn cover(&mut self, [low, high]: [u64; 2], least_width_log2: u32) {
        let [first, last] = self.extent.unwrap_or([low, high]);
        let (low, high) = (low.min(first), high.max(last));
        let mut width_log2 = self.width_log2.max(least_width_log2);
        while (high >> width_log2) - (low >> width_log2) >= BINS as u64 {
            width_log2 += 1;
        }
        if width_log2 > self.width_log2 {
            let narrow = std::mem::replace(self, Self { width_log2, ..Self::empty() });
            self.count(narrow.all_bins().map(|bin| (bin.low, bin.count)));
        }
        let within_bin = self.width() - 1;
        self.extent = Some([low & !within_bin, high | within_bin]);
    }

    /// Takes values that the bins cover, each with how often it occurred.
    #[inline(always)]
    fn count(&mut self, values: impl Iterator<Item = (u64, u64)>) {
        let (width_log2, counts) = (self.width_log2, &mut *self.counts);
        values.for_each(|(value, count)| counts[(value >> width_log2) as usize % BINS] += count);
    }

    pub fn width(&self) -> u64 {
        1 << self.width_log2
    }

    /// The lowest value of the first bin.
    pub fn start(&self) -> u64 {
        self.extent.map_or(0, |[start, _]| start)
    }

    /// Each bin's count, from the first to the last that holds anything.
    pub fn counts(&self) -> Vec<u64> {
        let mut counts: Vec<u64> = self.all_bins().map(|bin| bin.count).collect();
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1));
        counts
    }

    /// `None` unless a histogram could have this start, this width and these counts.
    pub fn from_counts(start: u64, width: u64, counts: &[u64]) -> Option<Self> {
        if !width.is_power_of_two() || !start.is_multiple_of(width) || counts.len() > BINS {
            return None;
        }
        start.checked_add(width.checked_mul(BINS as u64)?)?;
        let mut histogram = Self::empty();
        for (bin, &count) in (0..).zip(counts).filter(|&(_, &count)| count > 0) {
            let low = start + bin * width;
            histogram.cover([low, low], width.ilog2());
            histogram.count([(low, count)].into_iter());
        }
        Some(histogram)
    }

    /// The bins that hold anything, lowest first.
    pub fn bins(&self) -> impl Iterator<Item = Bin> {
        self.all_bins().filter(|bin| bin.count > 0)
    }

    fn all_bins(&self) -> impl Iterator<Item = Bin> {
        let (width, width_log2) = (self.width(), self.width_log2);
        let numbers = move |[low, high]: [u64; 2]| (low >> width_log2)..=(high >> width_log2);
        self.extent.into_iter().flat_map(numbers).map(move |number| {
            let low = number * width;
            Bin { low, high: low + (width - 1), count: self.counts[number as usize % BINS] }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::SimdLevel;

    fn of(values: &[u64]) -> Histogram {
        let mut histogram = Histogram::empty();
        histogram.add_all(values.iter().copied());
        histogram
    }

    #[test]
    fn width_is_the_smallest_power_of_two_that_covers() {
        for (values, width) in [
            ([0, 0], 1),
            ([0, 127], 1),
            ([0, 128], 2),
            ([0, 255], 2),
            ([1, 256], 4),
            ([1_000_000, 1_000_127], 1),
            ([0, 2_000_000_000], 1 << 24),
        ] {
            assert_eq!(of(&values).width(), width, "{values:?}");
        }
    }

    #[test]
    fn widening_does_not_depend_on_order() {
        let mut growing = of(&[508, 627]);
        growing.add_all([1500, 503].into_iter());
        let mut merged = of(&[627]);
        merged.merge(&Histogram::empty());
        merged.merge(&of(&[503, 1500, 508]));
        assert_eq!(growing, merged);
        let bins: Vec<_> = growing.bins().map(|bin| (bin.low, bin.high)).collect();
        assert_eq!(bins, [(496, 503), (504, 511), (624, 631), (1496, 1503)]);
        let read = Histogram::from_counts(merged.start(), merged.width(), &merged.counts());
        assert_eq!(read, Some(merged));
    }

    #[test]
    fn lanes_are_counted_as_single_values_are_and_negative_ones_are_left_out() {
        for level in SimdLevel::available() {
            let (mut by_lanes, mut plainly) = (Histogram::empty(), Histogram::empty());
            for (len, low, step) in [
                (0, 0, 0),
                (1, -1, 0),
                (5, 9000, 1),
                (1024, 9003, 0),
                (70, 9004, -9005),
                (40, 9004, 1),
                (777, -40, 13),
                (2, 0, i32::MAX),
            ] {
                let mut lanes = Cells::ZERO;
                (0..len).for_each(|lane| lanes.0[lane] = low + lane as i32 * step);
                plainly.add_all(lanes.0[..len].iter().filter_map(|&it| u64::try_from(it).ok()));
                by_lanes.add_lanes(level.detect().unwrap(), &mut lanes, len);
                assert_eq!(by_lanes, plainly, "{len} lanes with {}", level.name());
            }
        }
    }
}
