//! The order of the lanes in a narrow block.
//!
//! Every change of width stays within each 128 bits of a vector, since crossing them costs several times as much. So
//! only 32-bit lanes are in the order of their fights.

use fearless_simd::prelude::*;

use super::{ByteBlock, LARGEST_BLOCK};
use crate::engine::Ints;

/// Gives where a fight's value lies in a column of this type.
#[inline(always)]
pub(crate) fn position<S: Simd, T>(fight: usize) -> usize {
    // So many vectors of 32-bit lanes share one of this type, four lanes at a time.
    let (sharing, len) = ((4 / size_of::<T>()).max(1), Ints::<S>::LEN);
    let (vector, lane) = (fight / len, fight % len);
    if sharing == 1 {
        return fight;
    }
    (vector - vector % sharing) * len + (lane / 4 * sharing + vector % sharing) * 4 + lane % 4
}

impl<S: Simd> ByteBlock<S> {
    /// Gives the fight of the lowest of these [bits](Self::bits), counted from the block's first.
    #[inline(always)]
    pub fn fight_of_lowest_bit(bits: u64) -> usize {
        let position = bits.trailing_zeros() as usize;
        position % 16 / 4 * Ints::<S>::LEN + position / 16 * 4 + position % 4
    }
}

/// Reorders the result of narrowing two vectors. The compiler cancels this against the narrowing's own reordering.
#[inline(always)]
pub(super) fn unordered<S: Simd>(narrowed: S::u64s) -> S::u64s {
    S::u64s::from_fn(
        narrowed.token(),
        #[inline(always)]
        |half| narrowed[half / 2 + half % 2 * S::u64s::LEN / 2],
    )
}

/// Widens lanes of so many bytes by repeating each.
#[inline(always)]
pub(super) fn doubled<S: Simd, const BYTES: usize>(vector: S::u8s) -> [S::u8s; 2] {
    let ([low, high], simd) = (&const { [sources(BYTES, 0), sources(BYTES, 8)] }, vector.token());
    [
        vector.swizzle_dyn_within_blocks(S::u8s::from_slice(simd, &low[..S::u8s::LEN])),
        vector.swizzle_dyn_within_blocks(S::u8s::from_slice(simd, &high[..S::u8s::LEN])),
    ]
}

const fn sources(bytes: usize, first: usize) -> [u8; LARGEST_BLOCK] {
    let (mut sources, mut byte) = ([0; LARGEST_BLOCK], 0);
    while byte < LARGEST_BLOCK {
        sources[byte] = (first + byte % 16 / (2 * bytes) * bytes + byte % bytes) as u8;
        byte += 1;
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::simd::with_simd;
    use crate::engine::{Block, Cells, Lane, SimdLevel};

    fn fights_are_found<S: Simd, T: Lane>(simd: S) {
        let (len, values) = (ByteBlock::<S>::LEN, Cells(std::array::from_fn(|it| it as i32 - 100)));
        let (mut narrow, mut wide) = (Cells::<T>::default(), Cells::ZERO);
        let block = Block::load(simd, &values, len);
        block.to::<T>().store(&mut narrow, len);
        block.to::<T>().to::<i32>().store(&mut wide, len);
        for fight in len..2 * len {
            let value = values.0[fight];
            assert_eq!([narrow.0[position::<S, T>(fight)].into(), wide.0[fight]], [value; 2]);
            let bits = block.to::<T>().equals(Block::splat(simd, value)).to::<i8>().bits();
            assert_eq!(len + ByteBlock::<S>::fight_of_lowest_bit(bits), fight);
        }
    }

    #[test]
    fn each_fight_is_found_again_in_every_width() {
        for level in SimdLevel::available() {
            with_simd!(level.detect().unwrap(), simd => {
                fights_are_found::<_, i8>(simd);
                fights_are_found::<_, i16>(simd);
                fights_are_found::<_, i32>(simd);
            });
        }
    }
}
