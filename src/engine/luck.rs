//! Rolls that belong to a whole fight rather than to one round.

use fearless_simd::prelude::*;

use super::dice::Draw;
use super::layout::WORDS;
use super::{At, Column, Key, Layout, Wave};

/// A fight's first two random words, kept to its end.
///
/// Where a clock decides the round that an action falls in, a round's own words would give it other luck whenever a
/// speed changed. Here the key alone decides, so it must say which of the fighter's actions this is.
#[derive(Clone, Copy)]
pub(crate) struct Luck([Column; 2]);

impl Luck {
    pub fn new(layout: &mut Layout) -> Self {
        Self([layout.add_column(0), layout.add_column(0)])
    }

    /// Needed at the start of every round.
    #[inline(always)]
    pub fn prepare<S: Simd>(self, wave: &mut Wave<'_, S>) {
        if wave.round() == 1 {
            for at in wave.vectors() {
                wave.set(self.0[0], at, wave.get(WORDS[0], at));
                wave.set(self.0[1], at, wave.get(WORDS[1], at));
            }
        }
    }

    /// The same key gives the same rolls in any round.
    #[inline(always)]
    pub fn draw<S: Simd>(self, wave: &Wave<'_, S>, key: Key, at: At) -> Draw<S> {
        let [first, second] = self.0;
        Draw::new([wave.get(first, at).cast_unsigned(), wave.get(second, at).cast_unsigned()], key)
    }
}
