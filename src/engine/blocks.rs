//! Whole numbers in lanes of 8, 16 or 32 bits. A narrower lane plays more fights with each instruction.
//!
//! A block has as many lanes as a vector has bytes, so one of wider lanes takes two or four vectors.

mod order;
mod widths;

use std::ops::{Add, BitAnd, BitOr, BitXor, Mul, Not, Shl, Shr, Sub};

use fearless_simd::prelude::*;

pub(crate) use self::order::position;
pub(crate) use self::widths::Lane;
use super::wave::WAVE_FIGHTS;
use super::{Cells, Ints, Sum};

/// The lanes of a block with the widest vectors.
pub(crate) const LARGEST_BLOCK: usize = 64;

type Vector<S, T> = <T as Lane>::Vector<S>;

/// A condition is -1 where it holds and 0 elsewhere, in a block of any width.
#[derive(Clone, Copy)]
pub(crate) struct Block<S: Simd, T: Lane>(T::Vectors<S>);

pub(crate) type ByteBlock<S> = Block<S, i8>;

/// The first lane of a block.
pub(crate) trait BlockStart: Copy {
    /// Gives the lane with only these bits.
    fn masked(self, bits: usize) -> usize;
}

impl BlockStart for usize {
    #[inline(always)]
    fn masked(self, bits: usize) -> usize {
        self & bits
    }
}

/// This is the first lane of a group of blocks, and an offset within it. The offset escapes the mask, so that an
/// unrolled loop works out one address for the whole group.
impl BlockStart for [usize; 2] {
    #[inline(always)]
    fn masked(self, bits: usize) -> usize {
        (self[0] & bits) + self[1]
    }
}

/// Builds a block from an expression for each of its vectors.
macro_rules! each_vector {
    (|$index:ident| $vector:expr) => {{
        let $index = 0;
        let mut vectors = T::repeated::<S>($vector);
        if const { T::VECTORS > 1 } {
            let $index = 1;
            vectors[1] = $vector;
        }
        if const { T::VECTORS > 2 } {
            let $index = 2;
            vectors[2] = $vector;
            let $index = 3;
            vectors[3] = $vector;
        }
        Block(vectors)
    }};
}

impl<S: Simd, T: Lane> Block<S, T> {
    pub const LEN: usize = S::i8s::LEN;

    /// A value that does not fit becomes the nearest that does.
    #[inline(always)]
    pub fn splat(simd: S, value: i32) -> Self {
        Self(T::repeated::<S>(Vector::<S, T>::splat(simd, T::saturated(value))))
    }

    #[inline(always)]
    pub fn load(simd: S, cells: &Cells<T>, lane: impl BlockStart) -> Self {
        // The mask lets the compiler drop the bounds checks.
        let (start, len) = (lane.masked(WAVE_FIGHTS - Self::LEN), Vector::<S, T>::LEN);
        each_vector!(|it| Vector::<S, T>::from_slice(simd, &cells.0[start + it * len..][..len]))
    }

    #[inline(always)]
    pub fn store(self, cells: &mut Cells<T>, lane: impl BlockStart) {
        let (start, len) = (lane.masked(WAVE_FIGHTS - Self::LEN), Vector::<S, T>::LEN);
        for it in 0..T::VECTORS {
            let vector = self.0[it];
            vector.store_slice(&mut cells.0[start + it * len..][..len]);
        }
    }

    /// Does the same as a load and a store, which the compiler would take through the stack.
    #[inline(always)]
    pub fn copy(from: &Cells<T>, lane: impl BlockStart, to: &mut Cells<T>, at: impl BlockStart) {
        let from = &from.0[lane.masked(WAVE_FIGHTS - Self::LEN)..][..Self::LEN];
        to.0[at.masked(WAVE_FIGHTS - Self::LEN)..][..Self::LEN].copy_from_slice(from);
    }

    #[inline(always)]
    pub fn token(self) -> S {
        self.0[0].token()
    }

    /// Changes the width, like [`Self::splat`].
    #[inline(always)]
    pub fn to<U: Lane>(self) -> Block<S, U> {
        if const { U::VECTORS > T::VECTORS } {
            self.mask() >> (U::BITS - T::BITS) as u32
        } else {
            self.mask()
        }
    }

    /// Does the same, but widens a lane by repeating it. That is cheaper, and right for a condition.
    #[inline(always)]
    pub fn mask<U: Lane>(self) -> Block<S, U> {
        U::converted(self)
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        each_vector!(|it| self.0[it].min(other.0[it]))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        each_vector!(|it| self.0[it].max(other.0[it]))
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        each_vector!(|it| self.0[it].simd_lt(other.0[it]).to_vector())
    }

    #[inline(always)]
    pub fn equals(self, other: Self) -> Self {
        each_vector!(|it| self.0[it].simd_eq(other.0[it]).to_vector())
    }

    #[inline(always)]
    pub fn is_zero(self) -> Self {
        self.equals(Self::splat(self.token(), 0))
    }

    #[inline(always)]
    pub fn is_positive(self) -> Self {
        Self::splat(self.token(), 0).less(self)
    }

    #[inline(always)]
    pub fn is_negative(self) -> Self {
        self.less(Self::splat(self.token(), 0))
    }

    /// Takes `then` where this condition holds.
    #[inline(always)]
    pub fn select(self, then: Self, otherwise: Self) -> Self {
        each_vector!(|it| {
            <Vector<S, T> as SimdBase<S>>::Mask::from_vector(self.0[it])
                .select(then.0[it], otherwise.0[it])
        })
    }

    #[inline(always)]
    pub fn count_ones(self) -> Self {
        each_vector!(|it| self.0[it].count_ones())
    }

    /// Adds lanes of which none is negative.
    #[inline(always)]
    pub fn add_to(self, sum: &mut Sum<S>) {
        T::add_to(self, sum);
    }

    /// Joins each lane's bytes, of which the lowest is first. Those beyond its width are ignored.
    #[inline(always)]
    pub fn from_bytes(bytes: [ByteBlock<S>; 4]) -> Self {
        T::from_bytes(bytes)
    }
}

impl<S: Simd> ByteBlock<S> {
    /// Loads a constant that is long enough for any block.
    #[inline(always)]
    pub fn of(simd: S, lanes: &[i8; LARGEST_BLOCK]) -> Self {
        Self([S::i8s::from_slice(simd, &lanes[..Self::LEN])])
    }

    /// Has a bit for each lane in which this condition holds, at its [`position`].
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0[0].simd_lt(0).to_bitmask()
    }

    /// Looks indices below 16 up in this table, which must repeat every 16 lanes. Other indices give anything.
    #[inline(always)]
    pub fn entries(self, indices: Self) -> Self {
        Self([self.0[0].swizzle_dyn_within_blocks(indices.0[0].cast_unsigned())])
    }

    /// Lowers each lane to a limit, and takes a negative one to be above it.
    #[inline(always)]
    pub fn at_most_unsigned(self, limit: u8) -> Self {
        Self([self.0[0].cast_unsigned().min(limit).cast_signed()])
    }
}

/// Counts the lanes in which a condition holds, during one pass over a wave's blocks.
#[derive(Clone, Copy)]
pub(crate) struct BlockCount<S: Simd>(ByteBlock<S>);

impl<S: Simd> BlockCount<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self(Block::splat(simd, 0))
    }

    /// A wave has too few blocks for a lane's count to outgrow its byte.
    #[inline(always)]
    pub fn add(&mut self, holds: ByteBlock<S>) {
        self.0 = self.0 - holds;
    }

    #[inline(always)]
    pub fn total(self) -> u128 {
        let mut sum = Sum::new(self.0.token());
        self.0.add_to(&mut sum);
        sum.total()
    }
}

impl<S: Simd> Block<S, i32> {
    #[inline(always)]
    pub fn from_vectors(vectors: [Ints<S>; 4]) -> Self {
        Self(vectors)
    }

    #[inline(always)]
    pub fn vectors(self) -> [Ints<S>; 4] {
        self.0
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident::$method:ident($other:ident: $ty:ty, |$index:ident| $operand:expr),)*) => {$(
        impl<S: Simd, T: Lane> $operator<$ty> for Block<S, T> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $ty) -> Self {
                each_vector!(|$index| self.0[$index].$method($operand))
            }
        }
    )*};
}

lane_by_lane! {
    Add::add(other: Self, |it| other.0[it]),
    Sub::sub(other: Self, |it| other.0[it]),
    Mul::mul(other: Self, |it| other.0[it]),
    BitAnd::bitand(other: Self, |it| other.0[it]),
    BitOr::bitor(other: Self, |it| other.0[it]),
    BitXor::bitxor(other: Self, |it| other.0[it]),
    Shl::shl(bits: u32, |it| bits),
    Shr::shr(bits: u32, |it| bits),
}

impl<S: Simd, T: Lane> Not for Block<S, T> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        each_vector!(|it| !self.0[it])
    }
}
