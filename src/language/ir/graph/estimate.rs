//! Evaluates a scaled and rounded value in single precision, where that provably gives the same result as doubles.
//!
//! One multiplication and one addition put the value between 2^23 and 2^24, where a float's low bits are a plain
//! integer: the whole part, followed by a fraction. The estimate is raised by more than it can be off, so it is never
//! too low, and can be a whole number too high only where its fraction is next to nothing.

use fearless_simd::prelude::*;

use super::arithmetic::{OUTCOMES, unit};
use super::{Bits, Rounding};
use crate::engine::Block;

const TWO_TO_23: f64 = (1 << 23) as f64;

/// This is measured in the float's last bit. Rounding the input, the scale, the product and the sum costs half a bit
/// each, and the offset one. Half a bit more covers the doubles' own errors and the rounding tolerance.
const MAX_ERROR: i32 = 4;

/// With fewer bits, too many rolls are in doubt. With more, the rounding tolerance would outgrow its half bit.
const FRACTION_BITS: std::ops::RangeInclusive<u32> = 10..=20;

/// An estimate over whole numbers is verified on every input, so it may have at most this many.
const MAX_INPUTS_TRIED: f64 = 4096.0;

/// One operation with a constant.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum LinearStep {
    Add(Bits),
    SubtractFrom(Bits),
    Multiply(Bits),
    Divide(Bits),
}

impl LinearStep {
    pub fn apply(self, value: f64) -> f64 {
        match self {
            Self::Add(term) => value + term.get(),
            Self::SubtractFrom(term) => term.get() - value,
            Self::Multiply(factor) => value * factor.get(),
            Self::Divide(divisor) => value / divisor.get(),
        }
    }

    pub fn slope(self) -> f64 {
        match self {
            Self::Add(_) => 1.0,
            Self::SubtractFrom(_) => -1.0,
            _ => self.apply(1.0),
        }
    }
}

/// A linear function as the steps that the rules wrote, followed by rounding down.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct RoundedLine {
    pub(super) steps: Vec<LinearStep>,
    pub(super) rounding: Rounding,
    /// This is the range of its input if that is a whole number, and `None` if it is a roll.
    pub(super) wholes: Option<[i32; 2]>,
}

#[derive(Clone, Copy)]
pub(crate) struct LineEstimate {
    scale: f32,
    offset: f32,
    fraction_bits: u32,
    base: i32,
}

impl RoundedLine {
    /// Gives the exact value, computed in doubles.
    pub(super) fn at(&self, input: f64) -> f64 {
        self.rounding.floor(self.steps.iter().fold(input, |value, step| step.apply(value)))
    }

    /// Gives the exact value for one of a roll's outcomes.
    #[cold]
    pub fn rolled(&self, place: u32) -> i32 {
        self.at(unit(place.into())) as i32
    }

    /// Gives the lowest and the highest result.
    pub(super) fn range(&self) -> [f64; 2] {
        let ends = self.wholes.map_or([0, OUTCOMES - 1].map(unit), |ends| ends.map(f64::from));
        let [first, last] = ends.map(|end| self.at(end));
        if first < last { [first, last] } else { [last, first] }
    }

    /// An estimate over whole numbers is right for all of them. One over a roll, which it takes as a number from
    /// -2^31 to 2^31, is right wherever it is not [in doubt](LineEstimate::doubts).
    pub(super) fn estimate(&self) -> Option<LineEstimate> {
        let (mut slope, mut middle, reach) = match self.wholes {
            Some([low, high]) => (1.0, 0.0, f64::from(high).max(-f64::from(low))),
            None => (1.0 / OUTCOMES as f64, unit(OUTCOMES / 2), (OUTCOMES / 2) as f64),
        };
        let mut error = 0.0;
        for step in &self.steps {
            (slope, middle) = (slope * step.slope(), step.apply(middle));
            let size = slope.abs() * reach + middle.abs();
            error = error * step.slope().abs() + 8.0 * f64::EPSILON * size;
            error += reach * f64::MIN_POSITIVE;
        }
        let [low, high] = self.range();
        let fits = |&bits: &u32| {
            let one = f64::from(1 << bits);
            (high - low + 2.0) * one <= TWO_TO_23
                && slope.abs() * reach * one <= TWO_TO_23
                && error * one < 0.125
        };
        let fraction_bits = FRACTION_BITS.rev().find(fits)?;
        let one = f64::from(1 << fraction_bits);
        let exponent = (TWO_TO_23 as f32).to_bits().cast_signed();
        let estimate = LineEstimate {
            scale: (slope * one) as f32,
            offset: ((middle - low) * one + TWO_TO_23 + f64::from(MAX_ERROR)) as f32,
            fraction_bits,
            base: (low as i32).wrapping_sub(exponent >> fraction_bits),
        };
        let is_right = |[first, last]: [i32; 2]| {
            f64::from(last) - f64::from(first) < MAX_INPUTS_TRIED
                && (first..=last)
                    .all(|input| f64::from(estimate.at(input)) == self.at(input.into()))
        };
        self.wholes.is_none_or(is_right).then_some(estimate)
    }
}

impl LineEstimate {
    /// This is [`whole`](Self::whole) of [`fixed`](Self::fixed) for a single input.
    fn at(self, input: i32) -> i32 {
        let fixed = (input as f32 * self.scale + self.offset).to_bits().cast_signed();
        (fixed >> self.fraction_bits).wrapping_add(self.base)
    }

    /// Raises the result by a whole number.
    #[inline(always)]
    pub fn plus(self, term: i32) -> Self {
        Self { base: self.base.wrapping_add(term), ..self }
    }

    #[inline(always)]
    pub fn fixed<S: Simd>(self, inputs: Block<S, i32>) -> Block<S, i32> {
        let mut vectors = inputs.vectors();
        for vector in &mut vectors {
            *vector = (vector.to_float::<S::f32s>() * self.scale + self.offset).bitcast();
        }
        Block::from_vectors(vectors)
    }

    #[inline(always)]
    pub fn whole<S: Simd>(self, fixed: Block<S, i32>) -> Block<S, i32> {
        (fixed >> self.fraction_bits) + Block::splat(fixed.token(), self.base)
    }

    /// This is 0 in the lanes whose fraction is too small to trust.
    #[inline(always)]
    fn trusted<S: Simd>(self, fixed: Block<S, i32>) -> Block<S, i32> {
        fixed & Block::splat(fixed.token(), (1 << self.fraction_bits) - 2 * MAX_ERROR)
    }

    /// Sets a bit for each lane that is in doubt.
    #[inline(always)]
    pub fn doubts<S: Simd>(self, fixed: Block<S, i32>) -> u64 {
        self.trusted(fixed).is_zero().to::<i8>().bits()
    }

    #[inline(always)]
    pub fn has_doubt<S: Simd>(self, fixed: Block<S, i32>) -> bool {
        let [a, b, c, d] = self.trusted(fixed).vectors();
        a.min(b).min(c.min(d)).simd_eq(0).any_true()
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;
    use rand::{RngExt, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::LinearStep::*;
    use super::*;
    use crate::language::ir::graph::conditions::first_where;

    #[test]
    fn beside_every_boundary_a_roll_is_right_or_in_doubt() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let (mut trusted, mut wrong) = (0, 0);
        for _ in 0..3000 {
            let mut step = || {
                let size = libm::exp2(random.random_range(-8.0..14.0));
                let size = if random.random() { size.ceil() } else { size };
                let kinds = [Add, SubtractFrom, Multiply, Divide];
                kinds[random.random_range(0..4)](Bits::new(size))
            };
            let steps = vec![Multiply(Bits::new(100.0)), step(), step(), step()];
            let rounding = if random.random() { Rounding::Tolerant } else { Rounding::Exact };
            let line = RoundedLine { steps, rounding, wholes: None };
            let Some(estimate) = line.estimate() else { continue };
            for start in [0, random.random::<u32>(), u32::MAX - (1 << 20)] {
                let differs = |place| line.rolled(place as u32) != line.rolled(start);
                let boundary = first_where(start.into()..OUTCOMES, differs);
                let distances = (0..=16).map(|power| 1 << power).chain((1..20).map(|n| n * 256));
                for place in distances.flat_map(|far| [boundary - far, boundary + far - 1]) {
                    let place = place.clamp(0, OUTCOMES - 1) as u32;
                    let input = Block::splat(Fallback::new(), place.cast_signed() ^ i32::MIN);
                    let fixed = estimate.fixed(input);
                    let is_right = estimate.whole(fixed).vectors()[0][0] == line.rolled(place);
                    let is_trusted = !estimate.has_doubt(fixed);
                    assert_eq!(is_trusted, estimate.doubts(fixed) == 0);
                    assert!(is_right || !is_trusted, "outcome {place}");
                    trusted += u32::from(is_trusted);
                    wrong += u32::from(!is_right);
                }
            }
        }
        assert!(trusted > 50_000 && wrong > 50_000, "{trusted} trusted, {wrong} wrong");
    }
}
