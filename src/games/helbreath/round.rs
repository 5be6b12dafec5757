//! One round of a wave of fights. Time is the same in all of them, so the clocks decide the passes.

use fearless_simd::prelude::*;

use super::clock::{Beat, Beats};
use super::damage::Damage;
use super::script::{Happening, Pool, Script, Tick};
use super::story;
use crate::engine::{
    At, Column, Fight, Health, Ints, Key, Layout, Luck, MaskExt, Observer, Side, Wave,
};

impl Fight for Script {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        for (&(side, ref happening), beat) in Beats::new(&self.clocks, wave.round(), self.round_ms)
        {
            let [health, target_health] =
                [side, side.other()].map(|side| self.layout.health_of(side as usize));
            let moment =
                Moment { side, beat, luck: self.luck, blows: self.blows, health, target_health };
            let attacks = match happening {
                Happening::Tick(tick) => {
                    regenerate(tick, moment, wave, observer);
                    continue;
                }
                Happening::Action(attacks) => attacks,
            };
            let mut anyone_acts = false;
            for attack in attacks {
                if beat.number < attack.first_action {
                    continue;
                }
                let blows = attack.aim.roll(moment, wave);
                if blows.attempts.total() == 0 {
                    continue;
                }
                anyone_acts = true;
                wave.add_blows(side, blows);
                if let Some(armour) = attack.damage.armour {
                    armour.cover(moment, wave);
                }
                let watched = land(&attack.damage, moment, wave, O::WATCHING);
                if O::WATCHING {
                    observer.note(story::attack(attack, moment, watched, wave));
                }
            }
            // Every fight is decided, and a slow hero's round may have thousands of beats to go.
            if !anyone_acts {
                return;
            }
        }
    }
}

/// One fighter's action or tick, and where its passes find what they need.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub side: Side,
    pub beat: Beat,
    pub luck: Luck,
    /// What one pass of an attack hands to the next.
    pub blows: Column,
    pub health: Health,
    pub target_health: Health,
}

impl Moment {
    /// Above 0 where the fight goes on.
    #[inline(always)]
    pub fn least_health<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        wave.get(self.health.column, at).min(wave.get(self.target_health.column, at))
    }

    /// The rolls to hit, to crush or for a monster's dice, and to dash.
    pub fn aim_key(self) -> Key {
        self.key(0)
    }

    /// The rolls for the location and to block.
    pub fn cover_key(self) -> Key {
        self.key(1)
    }

    fn tick_key(self, pool: Pool) -> Key {
        self.key(2 + pool as usize)
    }

    /// Counting a fighter's own beats, not rounds, keeps its fifth swing's luck whatever the speeds.
    fn key(self, purpose: usize) -> Key {
        let [low, high] = [self.beat.number as u32, (self.beat.number >> 32) as u32];
        Key::new(&[self.side as usize, purpose, low as usize, high as usize])
    }
}

/// Takes the blows off the target's health. If `watching`, returns the watched lane's blow and the health it removed.
#[inline(always)]
fn land<S: Simd>(
    damage: &Damage,
    moment: Moment,
    wave: &mut Wave<'_, S>,
    watching: bool,
) -> [i32; 2] {
    let (sampled, mut watched) = (wave.is_sampled(), [0; 2]);
    for at in wave.vectors() {
        let (blows, target) = (wave.get(moment.blows, at), moment.target_health);
        let amounts = damage.amounts::<S>(blows, wave.get(target.column, at));
        let removed = target.take_blows::<S, false>(wave, at, blows.simd_gt(-1), amounts, sampled);
        if watching {
            watched = [amounts[0], removed[0]];
        }
    }
    watched
}

#[inline(always)]
fn regenerate<S: Simd, O: Observer>(
    tick: &Tick,
    moment: Moment,
    wave: &mut Wave<'_, S>,
    observer: &mut O,
) {
    let amounts = tick.first.as_ref().filter(|_| moment.beat.number == 1).unwrap_or(&tick.amounts);
    let (key, full) = (moment.tick_key(tick.pool), Ints::<S>::splat(wave.simd(), tick.full));
    for at in wave.vectors() {
        let rolled = amounts.roll(moment.luck.draw(wave, key, at).rolls()[0]);
        let goes_on = moment.least_health(wave, at).simd_gt(0);
        let restored = if tick.pool == Pool::Health {
            moment.health.heal(wave, at, goes_on.keep(rolled))
        } else {
            let level = wave.get(tick.column, at);
            let restored = goes_on.keep(rolled).min(full - level);
            wave.set(tick.column, at, level + restored);
            restored
        };
        if O::WATCHING && goes_on.test(0) {
            observer.note(story::tick(tick, moment, [rolled[0], restored[0]], wave));
        }
    }
}
