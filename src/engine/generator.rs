//! Each fight's own stream of random words: a xoshiro128++ whose state comes from Threefry.

use fearless_simd::prelude::*;

use super::SimdLevel;
use super::dice::scrambled;
use super::lanes::lane_numbers;
use super::simd::with_simd;

/// One generator a lane.
#[derive(Clone, Copy)]
pub(super) struct Xoshiro<S: Simd>(pub [S::u32s; 4]);

impl<S: Simd> Xoshiro<S> {
    /// The word of the state that, after a step, is independent of both that step's output and the next one's. It
    /// serves as a round's second random word, at half the cost of a second step.
    pub const FRESH: usize = 2;

    /// The generators of fight `first` and those after it.
    ///
    /// The seed is the cipher's key and the fight its block, so no two seeds share a sequence of fights.
    #[inline(always)]
    pub fn for_fights(simd: S, seed: u64, first: u64) -> Self {
        let within = [S::u32s::splat(simd, 0); 2];
        Self::for_lanes(simd, seed, first, lane_numbers(simd).cast_unsigned(), within)
    }

    /// The generators of the fights at these offsets from `first`. The rest of the block tells apart the generators
    /// `within` an attempt.
    #[inline(always)]
    pub fn for_lanes(
        simd: S,
        seed: u64,
        first: u64,
        offsets: S::u32s,
        within: [S::u32s; 2],
    ) -> Self {
        let zero = S::u32s::splat(simd, 0);
        let low = offsets + first as u32;
        let carry = low.simd_lt(first as u32).select(zero + 1, zero);
        let block = [low, carry + (first >> 32) as u32, within[0], within[1]];
        Self(threefry::<S, 3>([seed as u32, (seed >> 32) as u32, 0, 0], block))
    }

    /// Another generator, for a fraction of the cipher's cost. The hash leaves its rolls unrelated to this one's.
    #[inline(always)]
    pub fn scrambled(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([scrambled::<S>(a), scrambled::<S>(b), scrambled::<S>(c), scrambled::<S>(d)])
    }

    /// The two words of a round, as a wave finds them in its columns.
    #[cfg(test)]
    pub fn round_words(&mut self) -> [S::u32s; 2] {
        [self.next(), self.0[Self::FRESH]]
    }

    #[inline(always)]
    pub fn next(&mut self) -> S::u32s {
        let [a, b, c, d] = self.0;
        let word = rotate::<S>(a + d, 7) + a;
        let (c, d) = (c ^ a, d ^ b);
        self.0 = [a ^ d, b ^ c, c ^ (b << 9), rotate::<S>(d, 11)];
        word
    }
}

#[inline(always)]
fn rotate<S: Simd>(words: S::u32s, bits: u32) -> S::u32s {
    (words << bits) | (words >> (32 - bits))
}

const ODD_ROTATIONS: [u32; 8] = [10, 26, 11, 21, 13, 27, 23, 5];
const EVEN_ROTATIONS: [u32; 8] = [6, 20, 17, 11, 25, 10, 18, 20];

/// Threefry4x32 (Salmon and others, 2011) with `4 × GROUPS` rounds, for an odd number of groups.
#[inline(always)]
fn threefry<S: Simd, const GROUPS: usize>(key: [u32; 4], block: [S::u32s; 4]) -> [S::u32s; 4] {
    let parity = key.iter().fold(0x1bd1_1bda, |parity, word| parity ^ word);
    let schedule = [key[0], key[1], key[2], key[3], parity];
    let mut words = add_subkey::<S>(block, &schedule, 0);
    words = add_subkey::<S>(four_rounds::<S>(words, ODD_ROTATIONS), &schedule, 1);
    // Each iteration does two groups, so that every rotation is a constant.
    for pair in 0..GROUPS / 2 {
        words = add_subkey::<S>(four_rounds::<S>(words, EVEN_ROTATIONS), &schedule, 2 * pair + 2);
        words = add_subkey::<S>(four_rounds::<S>(words, ODD_ROTATIONS), &schedule, 2 * pair + 3);
    }
    words
}

#[inline(always)]
fn add_subkey<S: Simd>(
    [a, b, c, d]: [S::u32s; 4],
    schedule: &[u32; 5],
    group: usize,
) -> [S::u32s; 4] {
    let key = |word: usize| schedule[(group + word) % 5];
    [a + key(0), b + key(1), c + key(2), d + key(3).wrapping_add(group as u32)]
}

#[inline(always)]
fn four_rounds<S: Simd>(words: [S::u32s; 4], rotations: [u32; 8]) -> [S::u32s; 4] {
    let words = round::<S>(words, rotations[0], rotations[1]);
    let words = round::<S>(words, rotations[2], rotations[3]);
    let words = round::<S>(words, rotations[4], rotations[5]);
    round::<S>(words, rotations[6], rotations[7])
}

#[inline(always)]
fn round<S: Simd>([a, b, c, d]: [S::u32s; 4], rotate_b: u32, rotate_d: u32) -> [S::u32s; 4] {
    let (a, c) = (a + b, c + d);
    [a, rotate::<S>(d, rotate_d) ^ c, c, rotate::<S>(b, rotate_b) ^ a]
}

/// Makes at least this many random words with the best instruction set, and folds them into one. The speed benchmark
/// measures fights against this.
pub fn fold_random_words(words: u64) -> u32 {
    let level = SimdLevel::Auto.detect().expect("every processor has the scalar level");
    with_simd!(level, simd => simd.vectorize(
        #[inline(always)]
        || {
            // With two generators, neither waits for its last step.
            let mut first = Xoshiro::for_fights(simd, 1, 0);
            let mut second = Xoshiro::for_fights(simd, 2, 0);
            let mut folded = first.next() ^ second.next();
            for _ in 1..words.div_ceil(2 * folded.as_slice().len() as u64) {
                folded ^= first.next() ^ second.next();
            }
            folded.reduce_sum()
        }
    ))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Fallback, u32x4};
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro128PlusPlus;

    use super::*;

    #[test]
    fn threefry_gives_the_published_answers_for_twenty_rounds() {
        let encrypt = |key, block: [u32; 4]| {
            threefry::<Fallback, 5>(key, block.map(|word| u32x4::splat(Fallback::new(), word)))
                .map(|word| word[0])
        };
        assert_eq!(encrypt([0; 4], [0; 4]), [0x9c6c_a96a, 0xe17e_ae66, 0xfc10_ecd4, 0x5256_a7d8]);
        assert_eq!(
            encrypt([u32::MAX; 4], [u32::MAX; 4]),
            [0x2a88_1696, 0x5701_2287, 0xf6c7_446e, 0xa16a_6732]
        );
    }

    fn lanes_follow_the_reference<S: Simd>(simd: S) {
        // These lanes straddle fight 2^32.
        let (seed, first) = (0x0123_4567_89ab_cdef_u64, (1_u64 << 32) - 2);
        for lane in 0..S::u32s::LEN {
            let fight = first + lane as u64;
            let block = [fight as u32, (fight >> 32) as u32, 0, 0]
                .map(|word| u32x4::splat(Fallback::new(), word));
            let state = threefry::<Fallback, 3>([0x89ab_cdef, 0x0123_4567, 0, 0], block);
            let bytes: Vec<u8> = state.iter().flat_map(|word| word[0].to_le_bytes()).collect();
            let mut reference = Xoshiro128PlusPlus::from_seed(bytes.try_into().unwrap());
            let mut lanes = Xoshiro::for_fights(simd, seed, first);
            for _ in 0..100 {
                assert_eq!(lanes.next()[lane], reference.next_u32());
            }
        }
    }

    #[test]
    fn each_lane_gives_the_stream_of_rand_xoshiro() {
        for level in SimdLevel::available() {
            with_simd!(level.detect().unwrap(), simd => lanes_follow_the_reference(simd));
        }
    }
}
