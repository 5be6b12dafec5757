//! Branches that skip idle vectors, so that a step which few fights take costs little.
//!
//! To play a branch, [`FightSelection::select`] the fights that take it from the enclosing selection, and skip the branch if
//! [`FightSelection::is_empty`]. Each pass within it visits [`FightSelection::vectors`], and changes only the lanes that are set
//! in [`FightSelection::mask`]. A loop selects again before each repeat. Each depth of nesting needs one mask column.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::wave::WAVE_FIGHTS;
use super::{At, Column, Count, Ints, Mask, Wave};

/// The narrowest vectors have four lanes.
const MOST_VECTORS: usize = WAVE_FIGHTS / 4;

/// The numbers of some vectors or blocks, in rising order. A pass over a list has no branch to mispredict.
#[derive(Clone, Copy)]
pub(crate) struct SelectedVectors {
    vectors: [u8; MOST_VECTORS],
    len: usize,
}

impl SelectedVectors {
    /// Lists the vectors from 0 up to a count.
    pub fn first(len: usize) -> Self {
        Self { vectors: std::array::from_fn(|vector| vector as u8), len }
    }

    /// Lists every vector of a wave.
    #[inline(always)]
    pub fn all<S: Simd>(wave: &Wave<'_, S>) -> Self {
        Self::first(wave.vectors().count())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Shortens or lengthens a list that [`first`](Self::first) made.
    #[inline(always)]
    pub fn resize(&mut self, len: usize) {
        self.len = len;
    }

    #[inline(always)]
    pub fn numbers(&self) -> &[u8] {
        &self.vectors[..self.len]
    }

    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> impl Iterator<Item = At> {
        self.numbers()
            .iter()
            .map(|&vector| Wave::<S>::vector_at(usize::from(vector) * Ints::<S>::LEN))
    }

    /// Takes the numbers in runs of this length, and gives the runs from the first that has any to the last.
    #[inline(always)]
    pub fn span(&self, run: usize) -> Range<usize> {
        match *self.numbers() {
            [] => 0..0,
            [first, ..] => {
                usize::from(first) / run..usize::from(self.vectors[self.len - 1]) / run + 1
            }
        }
    }

    /// Lists those of `from` that have a lane with every bit set. Mark `lanes` `#[inline(always)]`.
    #[inline(always)]
    pub fn select_where<S: Simd>(&mut self, from: &Self, mut lanes: impl FnMut(At) -> Ints<S>) {
        self.select(
            from,
            #[inline(always)]
            |vector| lanes(Wave::<S>::vector_at(vector * Ints::<S>::LEN)).simd_lt(0).any_true(),
        );
    }

    /// Lists those of `from` whose numbers pass a test. Mark it `#[inline(always)]`.
    #[inline(always)]
    pub fn select(&mut self, from: &Self, mut is_selected: impl FnMut(usize) -> bool) {
        let mut len = 0;
        for &vector in from.numbers() {
            // The remainder lets the compiler drop the bounds check.
            self.vectors[len % MOST_VECTORS] = vector;
            len += usize::from(is_selected(vector.into()));
        }
        self.len = len;
    }
}

/// Some of a wave's fights: a mask, and a list with at least the vectors in which it holds anywhere.
pub(crate) struct FightSelection {
    mask: Column,
    vectors: SelectedVectors,
}

impl FightSelection {
    /// Selects every fight. `all_ones` must be a column that has every bit set.
    pub fn all<S: Simd>(wave: &Wave<'_, S>, all_ones: Column) -> Self {
        Self { mask: all_ones, vectors: SelectedVectors::all(wave) }
    }

    /// Selects no fight, until [`select`](Self::select) writes to the `mask` column.
    pub fn empty(mask: Column) -> Self {
        Self { mask, vectors: SelectedVectors { vectors: [0; _], len: 0 } }
    }

    pub fn is_empty(&self) -> bool {
        self.vectors.len == 0
    }

    #[inline(always)]
    pub fn listed(&self) -> &SelectedVectors {
        &self.vectors
    }

    /// One pass over the listed vectors.
    #[inline(always)]
    pub fn vectors<S: Simd>(&self) -> impl Iterator<Item = At> {
        self.vectors.vectors::<S>()
    }

    /// The column that is all ones for a selected fight and 0 for another. It is valid only in the listed vectors.
    #[inline(always)]
    pub fn mask(&self) -> Column {
        self.mask
    }

    /// Whether the fight that an [`Observer`](super::Observer) watches is selected.
    pub fn is_watched<S: Simd>(&self, wave: &Wave<'_, S>) -> bool {
        self.vectors.numbers().first() == Some(&0) && wave.watched(self.mask) != 0
    }

    /// Replaces this selection with a part of `from`. For each vector of `from`, `mask_at` gives the new mask, which
    /// must lie within that of `from`. Mark it `#[inline(always)]`.
    pub fn select<S: Simd>(
        &mut self,
        wave: &mut Wave<'_, S>,
        from: &Self,
        mask_at: impl Fn(&Wave<'_, S>, At) -> Ints<S> + Copy,
    ) {
        wave.pass(
            #[inline(always)]
            move |wave| {
                // Local copies stay in registers.
                let (mask_at, mask, mut count) = (mask_at, self.mask, Count::new(wave.simd()));
                for at in from.vectors::<S>() {
                    let selected = mask_at(wave, at);
                    wave.set(mask, at, selected);
                    count.add(Mask::<S>::from_vector(selected));
                }
                // Listing costs more than the tests did, and pays only if it leaves out many vectors.
                match count.total() as usize {
                    0 => self.vectors.len = 0,
                    fights if fights >= from.vectors.len => self.vectors = from.vectors,
                    _ => self.vectors.select_where::<S>(
                        &from.vectors,
                        #[inline(always)]
                        |at| wave.get(mask, at),
                    ),
                }
            },
        );
    }

    /// Clears the fights of `part`, which was selected from this, out of the mask. What is left takes the `else`.
    pub fn remove<S: Simd>(&self, wave: &mut Wave<'_, S>, part: &Self) {
        wave.pass(
            #[inline(always)]
            |wave| {
                let (left, taken) = (self.mask, part.mask);
                for at in part.vectors::<S>() {
                    wave.set(left, at, wave.get(left, at) ^ wave.get(taken, at));
                }
            },
        );
    }
}
