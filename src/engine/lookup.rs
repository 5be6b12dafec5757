//! Rolling any distribution of whole numbers at the cost of one table entry.

use fearless_simd::prelude::*;

use super::dice::unit_at;
use super::{Ints, Roll, gather};

/// The roll's top bits choose a cell. With fewer, too many cells hold a step; with more, the table crowds the cache.
const CELL_BITS: u32 = 12;
const CELL_SHIFT: u32 = u32::BITS - CELL_BITS;

/// Marks a cell within which the value changes.
const UNSETTLED: i32 = -1;

/// A function of a uniform number, tabulated. The result is always the function's own: a roll that falls in a cell
/// with a step in it calls the function.
pub(crate) struct Lookup {
    cells: Box<[i32; 1 << CELL_BITS]>,
    function: Box<dyn Fn(f64) -> i32 + Send + Sync>,
}

impl Lookup {
    /// From 0 to 1 the function must only rise or only fall, and never be negative.
    pub fn new(function: impl Fn(f64) -> i32 + Send + Sync + 'static) -> Self {
        let mut lookup = Self { cells: Box::new([UNSETTLED; _]), function: Box::new(function) };
        lookup.fill(0..1 << CELL_BITS, [lookup.at(0), lookup.at(u32::MAX)]);
        lookup
    }

    /// Bisects, so that the work follows the number of steps. `ends` are the values at the range's first roll and
    /// just past its last.
    fn fill(&mut self, cells: std::ops::Range<usize>, ends: [i32; 2]) {
        if ends[0] == ends[1] {
            self.cells[cells].fill(ends[0]);
        } else if cells.len() > 1 {
            let middle = cells.start.midpoint(cells.end);
            let value = self.at((middle as u32) << CELL_SHIFT);
            self.fill(cells.start..middle, [ends[0], value]);
            self.fill(middle..cells.end, [value, ends[1]]);
        }
    }

    /// The value for one of a roll's 2^32 outcomes, from 0.
    pub fn at(&self, place: u32) -> i32 {
        (self.function)(unit_at(place))
    }

    #[inline(always)]
    pub fn roll<S: Simd>(&self, roll: Roll<S>) -> Ints<S> {
        self.roll_where(roll, Ints::<S>::splat(roll.place().token(), -1))
    }

    /// Rolls in the lanes that have every bit set, and gives 0 in the others.
    #[inline(always)]
    pub fn roll_where<S: Simd>(&self, roll: Roll<S>, lanes: Ints<S>) -> Ints<S> {
        let places = roll.place();
        let values = gather::<S>(&*self.cells, (places >> CELL_SHIFT).cast_signed()) & lanes;
        let unsettled = values.simd_eq(UNSETTLED).to_bitmask();
        if unsettled == 0 {
            return values;
        }
        // With these copies, only this rare path needs the lanes in memory.
        let (mut settled, spilt) = (values, places);
        self.settle(unsettled, spilt.as_slice(), settled.as_mut_slice());
        settled
    }

    #[cold]
    #[inline(never)]
    fn settle(&self, mut lanes: u64, places: &[u32], values: &mut [i32]) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            values[lane] = self.at(places[lane]);
            lanes &= lanes - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn every_cell_gives_the_functions_own_value_from_end_to_end() {
        let functions: [fn(f64) -> i32; 5] = [
            |_| 7,
            |unit| (unit * 8.0) as i32,
            |unit| (unit * 1e9) as i32,
            |unit| (60.0 * (1.0 - unit.powf(0.2))) as i32,
            |unit| i32::from(unit > 1.0 - 2e-10),
        ];
        for function in functions {
            let lookup = Lookup::new(function);
            for cell in 0..1_u32 << CELL_BITS {
                for within in [0, 1, 1 << (CELL_SHIFT - 1), (1 << CELL_SHIFT) - 1] {
                    let place = cell << CELL_SHIFT | within;
                    let roll = Roll::fixed(Fallback::new(), place.cast_signed() ^ i32::MIN);
                    let expected = function((f64::from(place) + 0.5) / 2_f64.powi(32));
                    assert_eq!(*lookup.roll(roll), [expected; 4], "at {place}");
                }
            }
        }
    }
}
