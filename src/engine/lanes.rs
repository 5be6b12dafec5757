//! The vector types that rules are written in: one lane a fight.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;

pub(crate) type Ints<S> = <S as Simd>::i32s;
pub(crate) type Mask<S> = <S as Simd>::mask32s;

pub(crate) trait MaskExt<S: Simd>: SimdMask<S> {
    /// `values` where the mask holds, and 0 elsewhere.
    #[inline(always)]
    fn keep(self, values: Self::Ints) -> Self::Ints {
        values & self.to_vector()
    }
}

impl<S: Simd, M: SimdMask<S>> MaskExt<S> for M {}

/// Each lane's own index.
#[inline(always)]
pub(crate) fn lane_numbers<S: Simd>(simd: S) -> Ints<S> {
    const NUMBERS: [i32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    Ints::<S>::from_slice(simd, &NUMBERS[..Ints::<S>::LEN])
}

/// The product, where it and both factors are from 0 to 65,535. On most processors that costs a fraction of a full one.
#[inline(always)]
pub(crate) fn small_product<S: Simd>(a: Ints<S>, b: Ints<S>) -> Ints<S> {
    (a.bitcast::<S::u16s>() * b.bitcast::<S::u16s>()).bitcast()
}

/// Counts lanes during one pass over a wave.
#[derive(Clone, Copy)]
pub(crate) struct Count<S: Simd>(Ints<S>);

impl<S: Simd> Count<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(Ints::<S>::splat(simd, 0))
    }

    #[inline(always)]
    pub fn add(&mut self, lanes: Mask<S>) {
        // A lane that holds is -1.
        self.0 -= lanes.to_vector();
    }

    #[inline(always)]
    pub fn total(self) -> u128 {
        self.0.reduce_sum().cast_unsigned().into()
    }
}

/// Adds up amounts that are never negative. It holds 65,536 lanes, or 64 passes over a wave.
#[derive(Clone, Copy)]
pub(crate) struct Sum<S: Simd> {
    wrapped: S::u32s,
    /// The sum of the top 16 bits tells how often the other has wrapped round.
    high: S::u32s,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { wrapped: S::u32s::splat(simd, 0), high: S::u32s::splat(simd, 0) }
    }

    #[inline(always)]
    pub fn add(&mut self, amounts: Ints<S>) {
        self.wrapped += amounts.cast_unsigned();
        self.high += amounts.cast_unsigned() >> 16;
    }

    /// Adds amounts that fit 16 bits.
    #[inline(always)]
    pub fn add_small(&mut self, amounts: Ints<S>) {
        self.wrapped += amounts.cast_unsigned();
    }

    #[inline(always)]
    pub fn total(self) -> u128 {
        let low = (self.wrapped - (self.high << 16)).reduce_sum();
        u128::from(low) + (u128::from(self.high.reduce_sum()) << 16)
    }
}

/// A double for each lane of an [`Ints`]: the wide path, for arithmetic that 32 bits would round wrongly.
#[derive(Clone, Copy)]
pub(crate) struct Reals<S: Simd>(pub S::f64s, pub S::f64s);

/// From here up to twice this, a double's low bits are a plain integer. Before AVX-512, converting through it is
/// several times faster than a true conversion.
const TWO_TO_52: f64 = (1_u64 << 52) as f64;

impl<S: Simd> Reals<S> {
    /// Reads each lane as unsigned.
    #[inline(always)]
    pub fn from_unsigned(values: Ints<S>) -> Self {
        let (low, high) = values.cast_unsigned().widen();
        // `bitcast` always inlines; the vectors' `from_bits` and `to_bits` do not.
        let exponent = TWO_TO_52.to_bits();
        Self(
            (low | exponent).bitcast::<S::f64s>() - TWO_TO_52,
            (high | exponent).bitcast::<S::f64s>() - TWO_TO_52,
        )
    }

    /// Each lane's entry of a table.
    #[inline(always)]
    pub fn gather(simd: S, table: &[f64], indices: Ints<S>) -> Self {
        let mut halves = [S::f64s::splat(simd, 0.0); 2];
        for lane in 0..Ints::<S>::LEN {
            halves[lane / S::f64s::LEN][lane % S::f64s::LEN] =
                table[indices[lane].cast_unsigned() as usize];
        }
        Self(halves[0], halves[1])
    }

    /// The lanes must be whole numbers from 0 to below 2^32.
    #[inline(always)]
    pub fn to_ints(self) -> Ints<S> {
        let low: S::u64s = (self.0 + TWO_TO_52).bitcast();
        low.narrow((self.1 + TWO_TO_52).bitcast()).bitcast()
    }

    #[inline(always)]
    pub fn floor(self) -> Self {
        Self(self.0.floor(), self.1.floor())
    }

    #[inline(always)]
    pub fn at_most(self, limit: f64) -> Self {
        Self(self.0.min(limit), self.1.min(limit))
    }
}

macro_rules! lane_by_lane {
    ($operator:ident, $method:ident) => {
        impl<S: Simd> $operator for Reals<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0), self.1.$method(other.1))
            }
        }

        impl<S: Simd> $operator<f64> for Reals<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f64) -> Self {
                Self(self.0.$method(other), self.1.$method(other))
            }
        }
    };
}
lane_by_lane!(Add, add);
lane_by_lane!(Sub, sub);
lane_by_lane!(Mul, mul);
lane_by_lane!(Div, div);
