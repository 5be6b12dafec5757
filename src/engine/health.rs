//! Damage and healing, which work alike in every game.

use fearless_simd::prelude::*;

use super::{At, BlowCredit, Column, Ints, Side, Wave};

/// The health that is left after taking `amounts`. It is never below 0.
#[inline(always)]
fn damaged<S: Simd>(health: Ints<S>, amounts: Ints<S>) -> Ints<S> {
    health - amounts.min(health)
}

/// One fighter's health, as [`Layout::health_of`](super::Layout::health_of) gives it. The `amounts` that its methods
/// take are 0 in the fights where nothing happens.
#[derive(Clone, Copy)]
pub(crate) struct Health {
    pub side: Side,
    pub column: Column,
    pub full: i32,
}

impl Health {
    #[inline(always)]
    pub fn get<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        wave.get(self.column, at)
    }

    /// Deals damage that is not a blow, such as bleeding, and returns the health removed.
    #[inline(always)]
    pub fn hurt<S: Simd>(self, wave: &mut Wave<'_, S>, at: At, amounts: Ints<S>) -> Ints<S> {
        let health = wave.get(self.column, at);
        let left = damaged::<S>(health, amounts);
        wave.set(self.column, at, left);
        health - left
    }

    /// Deals the other side's blows, and returns the health removed. `missed` is 0 where one has landed, which it can
    /// only on the living, and negative elsewhere. `SMALL` promises that the health and the amounts fit 16 bits.
    #[inline(always)]
    pub fn take_blows<S: Simd, const SMALL: bool>(
        self,
        wave: &mut Wave<'_, S>,
        at: At,
        missed: Ints<S>,
        amounts: Ints<S>,
        credit: &mut BlowCredit,
    ) -> Ints<S> {
        let health = wave.get(self.column, at);
        let left = if SMALL {
            health.bitcast::<S::u16s>().saturating_sub(amounts.bitcast::<S::u16s>()).bitcast()
        } else {
            damaged::<S>(health, amounts)
        };
        wave.set(self.column, at, left);
        credit.add(wave, [amounts, missed, health]);
        health - left
    }

    /// Heals up to full health, and returns the health restored.
    #[inline(always)]
    pub fn heal<S: Simd>(self, wave: &mut Wave<'_, S>, at: At, amounts: Ints<S>) -> Ints<S> {
        let (health, full) = (wave.get(self.column, at), Ints::<S>::splat(wave.simd(), self.full));
        let restored = wave.heal(self.side, at, [health, full], amounts);
        wave.set(self.column, at, health + restored);
        restored
    }
}
