//! A tick of HP, MP or SP, and its pass where it comes at the same time in every fight.

use fearless_simd::prelude::*;

use super::credit::HP_TICK;
use super::replay;
use super::round::PassContext;
use crate::engine::{ActionSums, At, Column, Health, Ints, Lookup, MaskExt, Observer, Wave};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Pool {
    Health,
    Mana,
    Stamina,
}

pub(super) struct Tick {
    pub pool: Pool,
    pub column: Column,
    pub full: i32,
    pub amounts: Lookup,
    /// The first tick, where it differs.
    pub first: Option<Lookup>,
}

impl Tick {
    #[inline(always)]
    pub fn play<S: Simd, O: Observer>(
        &self,
        pass: PassContext,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let amounts = self
            .first
            .as_ref()
            .filter(|_| pass.occurrence.number == 1)
            .unwrap_or(&self.amounts)
            .table();
        let (key, mut sums) = (pass.tick_key(self.pool), ActionSums::new(wave.simd()));
        for at in wave.vectors() {
            let rolled = amounts.roll(pass.dice.draw(wave, key, at).rolls()[0]);
            let goes_on = pass.least_health(wave, at).simd_gt(0);
            let restored = self.restore(pass.health, wave, at, goes_on.keep(rolled));
            sums.add_gain(restored);
            if O::WATCHING && goes_on.test(0) {
                observer.note(replay::tick(self, pass, [rolled[0], restored[0]], wave));
            }
        }
        if self.pool == Pool::Health && wave.is_credited() {
            wave.credit(pass.side as usize, HP_TICK, sums.totals());
        }
    }

    /// Fills the pool of the fighter with this health, and returns how much of the amounts it took.
    #[inline(always)]
    pub fn restore<S: Simd>(
        &self,
        health: Health,
        wave: &mut Wave<'_, S>,
        at: At,
        amounts: Ints<S>,
    ) -> Ints<S> {
        if self.pool == Pool::Health {
            return health.heal(wave, at, amounts);
        }
        let level = wave.get(self.column, at);
        let restored = amounts.min(Ints::<S>::splat(wave.simd(), self.full) - level);
        wave.set(self.column, at, level + restored);
        restored
    }
}
