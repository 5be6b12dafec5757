//! One round of a wave of fights. Time is the same in all of them, so the clocks decide the passes.

use fearless_simd::prelude::*;

use super::clock::{Occurrence, Schedule};
use super::compile::{ClockEvent, HelbreathKernel};
use super::damage::DamageTable;
use super::regeneration::Pool;
use super::{credit, replay};
use crate::engine::{
    AfterFight, At, BlowCredit, Column, Fight, FightDice, Health, HealthSnapshot, Ints, Key,
    Layout, Observer, Side, Wave,
};

impl Fight for HelbreathKernel {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        let mut caught_up_ms = u64::from(wave.round() - 1) * self.round_ms;
        for (&(side, ref event), occurrence) in
            Schedule::new(&self.clocks, wave.round(), self.round_ms)
        {
            if let Some(recovery) =
                self.recovery.as_ref().filter(|_| caught_up_ms < occurrence.time_ms)
            {
                let (span, hero) =
                    ([caught_up_ms, occurrence.time_ms], self.pass(Side::Hero, occurrence));
                let before = HealthSnapshot::of(0, wave);
                wave.pass(
                    #[inline(always)]
                    |wave| recovery.catch_up(span, hero, wave, observer),
                );
                credit::ticks(before, wave);
                caught_up_ms = occurrence.time_ms;
            }
            let pass = self.pass(side, occurrence);
            let attacks = match event {
                ClockEvent::Tick(tick) => {
                    tick.play(pass, wave, observer);
                    continue;
                }
                ClockEvent::Action(attacks) => attacks,
            };
            let mut anyone_acts = false;
            for attack in attacks {
                if occurrence.number < attack.first_action {
                    continue;
                }
                let blows = attack.kind.roll(pass, wave);
                if blows.attempts.total() == 0 {
                    continue;
                }
                anyone_acts = true;
                wave.add_blows(side, blows);
                if let Some(armour) = attack.damage.armour {
                    armour.cover(pass, wave);
                }
                let (credit, watched) = land(&attack.damage, pass, wave, O::WATCHING);
                if O::WATCHING {
                    observer.note(replay::attack(attack, pass, watched, wave));
                } else if let Some(totals) = credit.totals(side, blows, wave) {
                    wave.pass(
                        #[inline(always)]
                        |wave| credit::attack(attack, pass, (totals, credit), wave),
                    );
                }
            }
            // Every fight is decided, and a slow hero's round may have thousands of events to go.
            if !anyone_acts {
                return;
            }
        }
    }

    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        if let Some(recovery) = &self.recovery {
            let hero = self.pass(Side::Hero, Occurrence { number: 0, time_ms: 0 });
            let before = HealthSnapshot::of(0, wave);
            recovery.after_fight(after, self.round_ms, hero, wave, observer);
            credit::ticks(before, wave);
        }
    }
}

impl HelbreathKernel {
    #[inline(always)]
    fn pass(&self, side: Side, occurrence: Occurrence) -> PassContext {
        let [health, target_health] =
            [side, side.other()].map(|side| self.layout.health_of(side as usize));
        let Self { dice, blows, amounts, .. } = *self;
        PassContext { side, occurrence, dice, blows, amounts, health, target_health }
    }
}

/// One fighter's action or tick, and where its passes find what they need.
#[derive(Clone, Copy)]
pub(super) struct PassContext {
    pub side: Side,
    pub occurrence: Occurrence,
    pub dice: FightDice,
    /// These two are what one pass of an attack hands to the next.
    pub blows: Column,
    pub amounts: Column,
    pub health: Health,
    pub target_health: Health,
}

impl PassContext {
    /// The lower of the two healths, which is above 0 where the fight goes on.
    #[inline(always)]
    pub fn least_health<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        self.health.get(wave, at).min(self.target_health.get(wave, at))
    }

    /// The rolls to hit, to crush or for a monster's dice, and to dash.
    pub fn hit_key(self) -> Key {
        self.key(0)
    }

    /// The rolls for the location and to block.
    pub fn cover_key(self) -> Key {
        self.key(1)
    }

    pub fn tick_key(self, pool: Pool) -> Key {
        self.key(2 + pool as usize)
    }

    /// The key counts a fighter's own actions, not rounds, so its fifth swing has the same rolls at any speed.
    fn key(self, purpose: usize) -> Key {
        let [low, high] = [self.occurrence.number as u32, (self.occurrence.number >> 32) as u32];
        Key::new(&[self.side as usize, purpose, low as usize, high as usize])
    }
}

/// Takes the blows off the target's health. If `watching`, also returns the watched lane's blow and the health it removed.
#[inline(always)]
fn land<S: Simd>(
    damage: &DamageTable,
    pass: PassContext,
    wave: &mut Wave<'_, S>,
    watching: bool,
) -> (BlowCredit, [i32; 2]) {
    let (mut credit, mut watched) = (BlowCredit::new(wave.is_credited()), [0; 2]);
    damage.find_amounts(pass, wave);
    for at in wave.vectors() {
        let (missed, target) = (wave.get(pass.blows, at) >> 31, pass.target_health);
        let amounts = wave.get(pass.amounts, at) & !missed;
        let removed = target.take_blows::<S, false>(wave, at, missed, amounts, &mut credit);
        if watching {
            watched = [amounts[0], removed[0]];
        }
    }
    (credit, watched)
}
