//! From a round's two random words to rolls.
//!
//! A roll depends on the fight, the round and its own key, never on which other rolls were made. That is what keeps
//! a fight's luck the same when a value changes.

use fearless_simd::prelude::*;

use super::{Ints, Mask, Reals};

/// A roll has this many outcomes.
pub(crate) const OUTCOMES: f64 = (1_u64 << 32) as f64;

/// Successive powers of this spread one word evenly over up to eight dimensions (Steele and Vigna, 2021).
const LATTICE_MULTIPLIER: u32 = 0x915f_77f5;

/// A [fine roll](fine_unit) has this many top bits in common with the plain roll of its key.
pub(crate) const SHARED_BITS: u32 = 8;

/// A fine roll has as many bits as a double has room for.
const FINE_BITS: u32 = 52;
pub(crate) const FINE_OUTCOMES: f64 = (1_u64 << FINE_BITS) as f64;

/// Names one action within a round, such as (actor, slot, repeat).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Key(u32);

impl Key {
    pub fn new(parts: &[usize]) -> Self {
        Self::of(parts.iter().copied())
    }

    pub fn of(parts: impl Iterator<Item = usize>) -> Self {
        let hash = parts.fold(0_u64, |hash, part| {
            // SplitMix64's step and finaliser.
            let mixed = (hash ^ part as u64).wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
            let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
            mixed ^ (mixed >> 31)
        });
        Self((hash >> 32) as u32 | 1)
    }

    /// Combines two keys into one that is as good as any other, in a way that vectors can follow lane by lane.
    #[inline(always)]
    pub fn times(self, factor: Self) -> Self {
        Self(self.0.wrapping_mul(factor.0))
    }

    /// The key as a lane holds it, for [`Wave::draw_each`](super::Wave::draw_each).
    #[inline(always)]
    pub fn lane(self) -> i32 {
        self.0.cast_signed()
    }

    pub fn from_lane(lane: i32) -> Self {
        Self(lane.cast_unsigned())
    }

    /// Two keys that give the same product with any even word.
    #[cfg(test)]
    pub fn apart_in_the_top_bit() -> [Self; 2] {
        [Self(1), Self(1 | 1 << 31)]
    }
}

/// One action's random word, good for four rolls.
#[derive(Clone, Copy)]
pub(crate) struct Draw<S: Simd>(S::u32s);

impl<S: Simd> Draw<S> {
    #[inline(always)]
    pub(super) fn new(words: [S::u32s; 2], key: Key) -> Self {
        Self((words[0] * key.0) ^ words[1])
    }

    #[inline(always)]
    pub(super) fn of_each(words: [S::u32s; 2], keys: Ints<S>) -> Self {
        Self((words[0] * keys.cast_unsigned()) ^ words[1])
    }

    /// The four rolls; those that go unused cost nothing, and the first is cheapest for a size.
    ///
    /// Each is exactly uniform. Together they are a lattice point rather than independent, which moves a joint
    /// chance by less than the bound that the tests hold it to.
    #[inline(always)]
    pub fn rolls(self) -> [Roll<S>; 4] {
        let roll =
            |power| Roll { draw: self.0, multiplier: LATTICE_MULTIPLIER.wrapping_pow(power) };
        [roll(0), roll(1), roll(2), roll(3)]
    }
}

/// A uniform number. Only its place in the range is random enough to use, never its low bits alone.
#[derive(Clone, Copy)]
pub(crate) struct Roll<S: Simd> {
    draw: S::u32s,
    multiplier: u32,
}

impl<S: Simd> Roll<S> {
    /// The roll spans all of `i32`, because only signed lanes compare and convert in one instruction before AVX-512.
    #[inline(always)]
    pub fn value(self) -> Ints<S> {
        (self.draw * self.multiplier).cast_signed()
    }

    #[inline(always)]
    pub fn passes(self, chance: Chance) -> Mask<S> {
        Self { multiplier: self.multiplier & chance.uncertain, ..self }
            .value()
            .simd_lt(chance.below)
    }

    /// Compares with a [`Chance::last_pass`], which suits several chances of one roll, or a chance for each lane.
    #[inline(always)]
    pub fn fails(self, last_pass: impl SimdInto<Ints<S>, S>) -> Mask<S> {
        self.value().simd_gt(last_pass)
    }

    /// The roll as a whole number from 0 to below 2^32.
    #[inline(always)]
    pub fn place(self) -> S::u32s {
        (self.value() ^ i32::MIN).cast_unsigned()
    }

    /// The roll as a float from -2^31 to 2^31, with 24 significant bits.
    #[inline(always)]
    pub fn centred(self) -> S::f32s {
        self.value().to_float()
    }

    /// The roll as a double strictly between 0 and 1.
    #[inline(always)]
    pub fn unit(self) -> Reals<S> {
        (Reals::from_unsigned(self.value() ^ i32::MIN) + 0.5) * (1.0 / OUTCOMES)
    }

    /// The watched lane's [`unit`](Self::unit) value. It passes the chances that exceed it.
    pub fn watched(self) -> f64 {
        unit_at(self.place()[0])
    }

    #[cfg(test)]
    pub fn fixed(simd: S, value: i32) -> Self {
        Self { draw: S::u32s::splat(simd, value.cast_unsigned()), multiplier: 1 }
    }
}

/// Rolls a double strictly between 0 and 1, all of whose bits are random enough to use.
///
/// The low bits of a draw depend on few bits of its words, so the draws of one round are alike there. This roll hashes
/// them with two further words. It keeps the top bits, so a fight's luck stays when a plain roll becomes a fine one.
#[inline(always)]
pub(super) fn fine_unit<S: Simd>([a, b, c, d]: [S::u32s; 4], keys: Ints<S>) -> Reals<S> {
    let hash = scrambled::<S>(c * keys.cast_unsigned() + a);
    let high = Draw::<S>::of_each([a, b], keys).rolls()[0].place() ^ (hash >> SHARED_BITS);
    let low = scrambled::<S>(hash ^ d) >> (2 * u32::BITS - FINE_BITS);
    Reals::<S>::from_unsigned(high.cast_signed()) * (1.0 / OUTCOMES)
        + (Reals::<S>::from_unsigned(low.cast_signed()) + 0.5) * (1.0 / FINE_OUTCOMES)
}

/// This is MurmurHash3's finaliser.
#[inline(always)]
pub(super) fn scrambled<S: Simd>(words: S::u32s) -> S::u32s {
    let words = (words ^ (words >> 16)) * 0x85eb_ca6b_u32;
    let words = (words ^ (words >> 13)) * 0xc2b2_ae35_u32;
    words ^ (words >> 16)
}

/// The middle of one of a roll's 2^32 steps from 0 to 1.
pub(super) fn unit_at(place: u32) -> f64 {
    (f64::from(place) + 0.5) / OUTCOMES
}

/// A probability in steps of 2^-32.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Chance {
    below: i32,
    /// This is all ones unless the chance is certain. No threshold covers both never and always, so certainty turns
    /// every roll into 0, which costs the vector loop nothing.
    uncertain: u32,
}

impl Chance {
    pub const NEVER: Self = Self { below: i32::MIN, uncertain: !0 };
    pub const ALWAYS: Self = Self { below: i32::MAX, uncertain: 0 };

    /// Rounds to the nearest step, after clamping the probability to between 0 and 1.
    pub fn new(probability: f64) -> Self {
        let passing = libm::round(probability.clamp(0.0, 1.0) * OUTCOMES) as i64;
        i32::try_from(i64::from(i32::MIN) + passing)
            .map_or(Self::ALWAYS, |below| Self { below, uncertain: !0 })
    }

    /// The highest roll that passes, for [`Roll::fails`]. [`NEVER`](Self::NEVER) has none, and must not ask.
    pub fn last_pass(self) -> i32 {
        assert_ne!(self, Self::NEVER, "no roll passes");
        if self == Self::ALWAYS { i32::MAX } else { self.below - 1 }
    }

    pub fn probability(self) -> f64 {
        if self == Self::ALWAYS { 1.0 } else { f64::from(self.below) / OUTCOMES + 0.5 }
    }
}

#[cfg(test)]
mod tests;
