//! Dice that belong to a whole fight rather than to one round.

use fearless_simd::prelude::*;

use super::dice::Draw;
use super::layout::GENERATOR;
use super::{At, Key, Layout, Wave};

/// Takes the place of [`Wave::draw`]: the generator never steps, and two words of its first state serve throughout.
///
/// Where a clock decides the round that an action falls in, a round's own words would give it other rolls whenever a
/// speed changed. Here the key alone decides, so it must say which of the fighter's actions this is.
#[derive(Clone, Copy)]
pub(crate) struct FightDice(());

impl FightDice {
    pub fn new(layout: &mut Layout) -> Self {
        layout.rolls_by_round = false;
        Self(())
    }

    /// The same key gives the same rolls in any round.
    #[inline(always)]
    pub fn draw<S: Simd>(self, wave: &Wave<'_, S>, key: Key, at: At) -> Draw<S> {
        Draw::new([wave.word(GENERATOR[0], at), wave.word(GENERATOR[1], at)], key)
    }
}
