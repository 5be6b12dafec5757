//! Rolling any distribution of whole numbers at the cost of one table entry.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::prelude::*;

use super::dice::unit_at;
use super::{Ints, Roll};

/// The roll's top bits choose a cell. With fewer, too many cells hold a step; with more, the table crowds the cache.
const CELL_BITS: u32 = 12;
const CELL_SHIFT: u32 = u32::BITS - CELL_BITS;

/// This many rolls fall in each cell.
const CELL: u64 = 1 << CELL_SHIFT;

/// Marks a cell that cannot give its values.
const UNSETTLED: i32 = i32::MIN;

type CellValues = [i32; 1 << CELL_BITS];

/// A function of a uniform number, tabulated on first use. The result is always the function's own: a roll that falls in
/// a cell with too many steps in it calls the function.
pub(crate) struct Lookup {
    function: Box<dyn Fn(f64) -> i32 + Send + Sync>,
    cells: OnceLock<Box<CellValues>>,
    /// If the values leave room, a cell has a fraction of this many bits. Adding the roll's low bits then carries
    /// exactly where the value is higher by one.
    fraction_bits: u32,
    /// This turns those bits over if the function falls.
    flip: i32,
}

/// This is what a loop needs of a [`Lookup`], in a form that stays in registers.
#[derive(Clone, Copy)]
pub(crate) struct LookupTable<'a> {
    lookup: &'a Lookup,
    cells: &'a CellValues,
    fraction_bits: u32,
    flip: i32,
}

impl Lookup {
    /// From 0 to 1 the function must only rise or only fall, and never be negative.
    pub fn new(function: impl Fn(f64) -> i32 + Send + Sync + 'static) -> Self {
        let [first, last] = [0, u32::MAX].map(|place| function(unit_at(place)));
        let fraction_bits = if first.max(last) <= i32::MAX >> CELL_SHIFT { CELL_SHIFT } else { 0 };
        let flip = -i32::from(last < first);
        Self { function: Box::new(function), cells: OnceLock::new(), fraction_bits, flip }
    }

    /// The value for one of a roll's 2^32 outcomes, from 0.
    pub fn at(&self, place: u32) -> i32 {
        (self.function)(unit_at(place))
    }

    #[inline(always)]
    pub fn table(&self) -> LookupTable<'_> {
        let cells = self.cells.get_or_init(|| {
            let mut cells = Box::new([UNSETTLED; _]);
            self.fill(&mut cells, 0..CELL << CELL_BITS, [self.at(0), self.at(u32::MAX)]);
            cells
        });
        LookupTable { lookup: self, cells, fraction_bits: self.fraction_bits, flip: self.flip }
    }

    /// Bisects, so that the work follows the number of steps. It takes the values at the range's first roll and just
    /// past its last.
    fn fill(
        &self,
        cells: &mut CellValues,
        Range { start, end }: Range<u64>,
        [first, next]: [i32; 2],
    ) {
        let (cell, len) = ((start / CELL) as usize, end - start);
        if first == next {
            cells[cell..][..(len / CELL) as usize].fill(first << self.fraction_bits);
        } else if len == 1 {
            let before_step = start % CELL + 1;
            let higher_rolls = if first > next { before_step } else { CELL - before_step };
            cells[cell] = (first.min(next) << self.fraction_bits) + higher_rolls as i32;
        } else if len > CELL || self.fraction_bits > 0 && first.abs_diff(next) == 1 {
            let middle = start.midpoint(end);
            let value = self.at(middle as u32);
            self.fill(cells, start..middle, [first, value]);
            self.fill(cells, middle..end, [value, next]);
        }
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

impl LookupTable<'_> {
    #[inline(always)]
    pub fn roll<S: Simd>(self, roll: Roll<S>) -> Ints<S> {
        self.roll_where(roll, Ints::<S>::splat(roll.place().token(), -1))
    }

    /// Rolls in the lanes that have every bit set, and gives 0 in the others.
    #[inline(always)]
    pub fn roll_where<S: Simd>(self, roll: Roll<S>, lanes: Ints<S>) -> Ints<S> {
        let places = roll.place();
        let mut cells = (places >> CELL_SHIFT).cast_signed();
        for lane in cells.as_mut_slice() {
            *lane = self.cells[lane.cast_unsigned() as usize];
        }
        let low_bits = (places.cast_signed() ^ self.flip) & ((1 << self.fraction_bits) - 1);
        let values = (cells + low_bits) >> self.fraction_bits & lanes;
        let unsettled = values.simd_lt(0).to_bitmask();
        if unsettled == 0 {
            return values;
        }
        // With these copies, only this rare path needs the lanes in memory.
        let (mut settled, spilt) = (values, places);
        self.lookup.settle(unsettled, spilt.as_slice(), settled.as_mut_slice());
        settled
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn a_step_within_a_cell_comes_at_its_own_roll() {
        for step in [1, 77, CELL as u32 - 1, CELL as u32, CELL as u32 + 1, 3 << 30 | 9, u32::MAX] {
            for [before, after] in
                [[0, 1], [1, 0], [2046, 2047], [2047, 2046], [2047, 2048], [5, 7]]
            {
                let lookup =
                    Lookup::new(move |unit| if unit < unit_at(step) { before } else { after });
                for (place, expected) in [(step - 1, before), (step, after)] {
                    let roll = Roll::fixed(Fallback::new(), place.cast_signed() ^ i32::MIN);
                    assert_eq!(
                        *lookup.table().roll(roll),
                        [expected; 4],
                        "{before}, {after} and {place}"
                    );
                }
            }
        }
    }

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
                    assert_eq!(*lookup.table().roll(roll), [expected; 4], "at {place}");
                }
            }
        }
    }
}
