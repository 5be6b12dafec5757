//! What it takes to keep a tally in a file and to make it again.

use super::histogram::BINS;
use super::{Counter, Histogram, Tally};

impl Histogram {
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
}

impl Tally {
    pub fn has(&self, counter: Counter) -> bool {
        counter.0 < self.counters.len()
    }
}
