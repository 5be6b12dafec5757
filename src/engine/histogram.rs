//! Counts of whole numbers in a fixed amount of memory.

const BINS: usize = 128;

/// 128 inclusive bins from 0, of the smallest power-of-two width that covers every value.
///
/// The width starts from the largest value expected and doubles when a larger one comes, so it does not depend on
/// the order of adding and merging.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Histogram {
    width_log2: u32,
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
    pub(super) fn covering(largest: u64) -> Self {
        Self { width_log2: width_log2_for(largest), counts: Box::new([0; BINS]) }
    }

    #[inline(always)]
    pub(super) fn add_all(&mut self, values: impl Iterator<Item = u64> + Clone) {
        self.widen(width_log2_for(values.clone().fold(0, |bits, value| bits | value)));
        let (width_log2, counts) = (self.width_log2, &mut *self.counts);
        values.for_each(|value| counts[(value >> width_log2) as usize % BINS] += 1);
    }

    /// Adds the values that are not 0, without a branch on which they are, and returns their count and their sum.
    /// None may exceed the largest value expected.
    #[inline(always)]
    pub(super) fn add_nonzero(&mut self, values: impl Iterator<Item = u64>) -> (u64, u64) {
        let (width_log2, counts) = (self.width_log2, &mut *self.counts);
        values.fold((0, 0), |(count, sum), value| {
            counts[(value >> width_log2) as usize] += u64::from(value != 0);
            (count + u64::from(value != 0), sum + value)
        })
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.widen(other.width_log2);
        let coarser_by = self.width_log2 - other.width_log2;
        for (bin, count) in (0_u64..).zip(other.counts.iter()) {
            self.counts[(bin >> coarser_by) as usize] += count;
        }
    }

    fn widen(&mut self, width_log2: u32) {
        if width_log2 > self.width_log2 {
            let narrow = std::mem::replace(self, Self { width_log2, counts: Box::new([0; BINS]) });
            self.merge(&narrow);
        }
    }

    pub fn empty() -> Self {
        Self::covering(0)
    }

    pub fn width(&self) -> u64 {
        1 << self.width_log2
    }

    /// Each bin's count, up to the last that holds anything.
    pub fn counts(&self) -> &[u64] {
        let used = self.counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1);
        &self.counts[..used]
    }

    /// `None` unless a histogram could have this width and these counts.
    pub fn from_counts(width: u64, counts: &[u64]) -> Option<Self> {
        let width_log2 = width.checked_ilog2().filter(|_| width.is_power_of_two())?;
        let mut histogram = Self { width_log2, ..Self::empty() };
        histogram.counts.get_mut(..counts.len())?.copy_from_slice(counts);
        (width_log2 + BINS.ilog2() <= u64::BITS).then_some(histogram)
    }

    /// A value above all that were expected or added.
    pub fn ceiling(&self) -> f64 {
        BINS as f64 * self.width() as f64
    }

    /// The bins that hold anything, lowest first.
    pub fn bins(&self) -> impl Iterator<Item = Bin> {
        let width = self.width();
        (0..).zip(self.counts.iter()).filter(|&(_, &count)| count > 0).map(move |(bin, &count)| {
            Bin { low: bin * width, high: bin * width + (width - 1), count }
        })
    }
}

fn width_log2_for(largest: u64) -> u32 {
    (u64::BITS - largest.leading_zeros()).saturating_sub(BINS.ilog2())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn width_is_the_smallest_power_of_two_that_covers() {
        for (largest, width) in
            [(0, 1), (127, 1), (128, 2), (255, 2), (256, 4), (2_000_000_000, 1 << 24)]
        {
            let mut histogram = Histogram::covering(largest);
            histogram.add_all([0].into_iter());
            assert_eq!(
                histogram.bins().collect::<Vec<_>>(),
                [Bin { low: 0, high: width - 1, count: 1 }]
            );
        }
    }

    #[test]
    fn widening_does_not_depend_on_order() {
        let mut growing = Histogram::covering(0);
        growing.add_all([3, 8, 127].into_iter());
        growing.add_all([1000].into_iter());
        let (mut large, mut small) = (Histogram::covering(0), Histogram::covering(0));
        large.add_all([1000, 3].into_iter());
        small.add_all([127, 8].into_iter());
        small.merge(&large);
        assert_eq!(growing, small);
        let bins: Vec<_> = growing.bins().map(|bin| (bin.low, bin.high)).collect();
        assert_eq!(bins, [(0, 7), (8, 15), (120, 127), (1000, 1007)]);
    }
}
