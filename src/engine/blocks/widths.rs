//! The three widths of a block's lanes, and the conversions between them.

use std::ops::IndexMut;

use fearless_simd::SimdIntElement;
use fearless_simd::prelude::*;

use super::order::{doubled, unordered};
use super::{Block, ByteBlock};
use crate::engine::Sum;

/// What differs between the widths. Use it through [`Block`]. A conversion here widens a lane by repeating it.
pub(crate) trait Lane: SimdIntElement + Into<i32> {
    type Vector<S: Simd>: SimdInt<S, Element = Self, Mask: SimdMask<S, Ints = Self::Vector<S>>>;
    type Vectors<S: Simd>: Copy + IndexMut<usize, Output = Self::Vector<S>>;
    const VECTORS: usize = size_of::<Self>();

    fn repeated<S: Simd>(vector: Self::Vector<S>) -> Self::Vectors<S>;
    fn saturated(value: i32) -> Self;
    fn converted<S: Simd, U: Lane>(block: Block<S, U>) -> Block<S, Self>;
    fn from_bytes<S: Simd>(bytes: [ByteBlock<S>; 4]) -> Block<S, Self>;
    fn add_to<S: Simd>(block: Block<S, Self>, sum: &mut Sum<S>);
    fn to_shorts<S: Simd>(block: Block<S, Self>) -> Block<S, i16>;

    #[inline(always)]
    fn to_bytes<S: Simd>(block: Block<S, Self>) -> ByteBlock<S> {
        let [low, high] = Self::to_shorts(block).0;
        Block([unordered::<S>(low.saturating_narrow(high).bitcast()).bitcast()])
    }

    #[inline(always)]
    fn to_ints<S: Simd>(block: Block<S, Self>) -> Block<S, i32> {
        let [low, high] = Self::to_shorts(block).0;
        let ([a, b], [c, d]) = (doubled::<S, 2>(low.bitcast()), doubled::<S, 2>(high.bitcast()));
        Block([a.bitcast(), b.bitcast(), c.bitcast(), d.bitcast()])
    }
}

impl Lane for i8 {
    type Vector<S: Simd> = S::i8s;
    type Vectors<S: Simd> = [S::i8s; 1];

    #[inline(always)]
    fn repeated<S: Simd>(vector: S::i8s) -> Self::Vectors<S> {
        [vector; _]
    }

    #[inline(always)]
    fn saturated(value: i32) -> Self {
        value.clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }

    #[inline(always)]
    fn converted<S: Simd, U: Lane>(block: Block<S, U>) -> Block<S, Self> {
        U::to_bytes(block)
    }

    #[inline(always)]
    fn from_bytes<S: Simd>(bytes: [ByteBlock<S>; 4]) -> Block<S, Self> {
        bytes[0]
    }

    #[inline(always)]
    fn add_to<S: Simd>(block: Block<S, Self>, sum: &mut Sum<S>) {
        sum.add_small(block.0[0].pairwise_widening_add().pairwise_widening_add());
    }

    #[inline(always)]
    fn to_shorts<S: Simd>(block: Block<S, Self>) -> Block<S, i16> {
        let [low, high] = doubled::<S, 1>(block.0[0].bitcast());
        Block([low.bitcast(), high.bitcast()])
    }

    #[inline(always)]
    fn to_bytes<S: Simd>(block: Block<S, Self>) -> ByteBlock<S> {
        block
    }
}

impl Lane for i16 {
    type Vector<S: Simd> = S::i16s;
    type Vectors<S: Simd> = [S::i16s; 2];

    #[inline(always)]
    fn repeated<S: Simd>(vector: S::i16s) -> Self::Vectors<S> {
        [vector; _]
    }

    #[inline(always)]
    fn saturated(value: i32) -> Self {
        value.clamp(Self::MIN.into(), Self::MAX.into()) as Self
    }

    #[inline(always)]
    fn converted<S: Simd, U: Lane>(block: Block<S, U>) -> Block<S, Self> {
        U::to_shorts(block)
    }

    #[inline(always)]
    fn from_bytes<S: Simd>([low, high, ..]: [ByteBlock<S>; 4]) -> Block<S, Self> {
        let low_bits = Block::splat(low.token(), 0xff);
        low.mask() & low_bits | high.mask() & !low_bits
    }

    #[inline(always)]
    fn add_to<S: Simd>(block: Block<S, Self>, sum: &mut Sum<S>) {
        sum.add_small(block.0[0].pairwise_widening_add() + block.0[1].pairwise_widening_add());
    }

    #[inline(always)]
    fn to_shorts<S: Simd>(block: Block<S, Self>) -> Block<S, i16> {
        block
    }
}

impl Lane for i32 {
    type Vector<S: Simd> = S::i32s;
    type Vectors<S: Simd> = [S::i32s; 4];

    #[inline(always)]
    fn repeated<S: Simd>(vector: S::i32s) -> Self::Vectors<S> {
        [vector; _]
    }

    #[inline(always)]
    fn saturated(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn converted<S: Simd, U: Lane>(block: Block<S, U>) -> Block<S, Self> {
        U::to_ints(block)
    }

    #[inline(always)]
    fn from_bytes<S: Simd>([a, b, c, d]: [ByteBlock<S>; 4]) -> Block<S, Self> {
        let (low, high) = (i16::from_bytes([a, b, a, a]), i16::from_bytes([c, d, c, c]));
        let low_bits = Block::splat(a.token(), 0xffff);
        low.mask() & low_bits | high.mask() & !low_bits
    }

    #[inline(always)]
    fn add_to<S: Simd>(Block([a, b, c, d]): Block<S, Self>, sum: &mut Sum<S>) {
        // Two amounts that are not negative still fit an unsigned lane.
        sum.add(a + b);
        sum.add(c + d);
    }

    #[inline(always)]
    fn to_shorts<S: Simd>(Block([a, b, c, d]): Block<S, Self>) -> Block<S, i16> {
        let (low, high) = (a.saturating_narrow(b), c.saturating_narrow(d));
        Block([unordered::<S>(low.bitcast()).bitcast(), unordered::<S>(high.bitcast()).bitcast()])
    }

    #[inline(always)]
    fn to_ints<S: Simd>(block: Block<S, Self>) -> Block<S, i32> {
        block
    }
}
