//! Counts of whole numbers in a fixed amount of memory.

const BINS: usize = 128;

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

    /// Does the same for values of which none is negative. It is faster, since the bins mostly cover them already.
    pub(super) fn add_lanes(&mut self, lanes: &[i32]) {
        let [low, high] = self.extent.unwrap_or([1, 0]).map(|it| it.min(i32::MAX as u64) as i32);
        let sign = |all, it: &i32| all | it.wrapping_sub(low) | high.wrapping_sub(*it);
        let values = lanes.iter().map(|value| value.cast_unsigned().into());
        if lanes.iter().fold(0, sign) < 0 {
            self.add_all(values);
        } else {
            self.count(values.map(|value| (value, 1)));
        }
    }

    /// Adds the values that are not 0, without a branch on which they are, and returns their count, their sum and the
    /// sum of their squares, which may wrap.
    #[inline(always)]
    pub(super) fn add_nonzero(&mut self, values: impl Iterator<Item = u64> + Clone) -> [u64; 3] {
        let (mut count, mut sum, mut squares, mut below_low, mut high) = (0, 0, 0, u64::MAX, 0);
        for value in values.clone() {
            (count, sum) = (count + u64::from(value != 0), sum + value);
            squares = (value * value).wrapping_add(squares);
            // Taking 1 from 0 wraps round, so that it is never the lowest.
            (below_low, high) = (below_low.min(value.wrapping_sub(1)), high.max(value));
        }
        if count > 0 {
            self.cover([below_low + 1, high], 0);
            self.count(values.map(|value| (value, u64::from(value != 0))));
        }
        [count, sum, squares]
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
    fn zeros_that_are_left_out_do_not_widen_the_bins() {
        let mut histogram = Histogram::empty();
        assert_eq!(histogram.add_nonzero([0, 9000, 0, 9001].into_iter()), [2, 18_001, 162_018_001]);
        assert_eq!(histogram, of(&[9000, 9001]));
    }
}
