//! The instructions that change the health of a fighter that each lane has chosen.

use fearless_simd::prelude::*;

use super::compiled::CompiledRules;
use super::members::among;
use super::registers::{Scratch, TILE_FIGHTS};
use super::sets::bit_of;
use super::{Execution, Tile, fill};
use crate::engine::{Ints, MAX_MEMBERS, MaskExt, MemberTotal, Side, Sum, Wave, lane_numbers};
use crate::language::ir::graph::Columns;
use crate::language::ir::slots::Slots;

const MOST_FIGHTERS: usize = 2 * MAX_MEMBERS;

/// What each fighter has done in the current tile.
pub(super) struct MemberTotals {
    /// This is the health that each has removed from each side.
    removed: [[u64; 2]; MOST_FIGHTERS],
    taken: [u64; MOST_FIGHTERS],
    healing: [u64; MOST_FIGHTERS],
}

impl MemberTotals {
    pub const ZERO: Self = Self { removed: [[0; 2]; _], taken: [0; _], healing: [0; _] };

    /// Hands the totals to the engine, if it keeps them, and starts again.
    #[inline(always)]
    pub fn report<S: Simd>(&mut self, compiled: &CompiledRules, wave: &mut Wave<'_, S>) {
        let values = &compiled.values;
        for fighter in 0..if values.usage.tracks_standing { values.fighters.len() } else { 0 } {
            let dealt = std::mem::take(&mut self.removed[fighter])
                [values.side_of(fighter).other() as usize];
            let [taken, healing] =
                [&mut self.taken[fighter], &mut self.healing[fighter]].map(std::mem::take);
            if compiled.layout.tallies_members() {
                wave.add_to_member(fighter, MemberTotal::DamageDealt, dealt.into());
                wave.add_to_member(fighter, MemberTotal::DamageTaken, taken.into());
                wave.add_to_member(fighter, MemberTotal::Healing, healing.into());
            }
        }
    }
}

impl<S: Simd> Execution<'_, S, true> {
    #[inline(always)]
    pub(super) fn strike(
        self,
        [is_blow, can_fell, is_allowed]: [bool; 3],
        wave: &mut Wave<'_, S>,
        out: &mut Tile<i32>,
        scratch: &mut Scratch,
    ) {
        if is_allowed {
            fill!(self, out, |lane| self.whole(0).at(lane));
        } else {
            self.find_tries(wave, out);
        }
        self.find_landings(is_blow, wave, out);
        let (actors, amounts, heroes) = (self.whole(2), self.whole(3), self.heroes());
        if is_blow && wave.is_sampled() {
            for lane in self.lanes() {
                let (lands, by_foe) =
                    (self.landed(out, lane).simd_lt(0), actors.at(lane).simd_gt(heroes - 1));
                wave.sample_blows(Side::Hero, lands & !by_foe, amounts.at(lane));
                wave.sample_blows(Side::Foe, lands & by_foe, amounts.at(lane));
            }
        }
        if self.inputs[1].is_uniform && self.inputs[2].is_uniform {
            self.hurt_one(can_fell, wave, out, &mut scratch.totals);
        } else {
            self.hurt_each(can_fell, wave, out, scratch);
        }
    }

    #[inline(always)]
    fn landed(self, out: &Tile<i32>, lane: usize) -> Ints<S> {
        Ints::<S>::from_slice(self.simd, &out.0[lane..lane + Ints::<S>::LEN])
    }

    #[inline(always)]
    fn standing_slots(self) -> Columns {
        Columns::new(self.compiled.values.slots.standing(Side::Hero), 0..2)
    }

    /// Leaves in `out` the strike's mask, for the lanes in which the target stands and the fight goes on.
    #[inline(always)]
    fn find_tries(self, wave: &Wave<'_, S>, out: &mut Tile<i32>) {
        let (guard, targets, heroes) = (self.whole(0), self.whole(1), self.heroes());
        let (values, columns) = (&self.compiled.values, &self.compiled.columns);
        let [of_heroes, of_foes] = [0, 1].map(|side| columns[self.standing_slots().base + side][0]);
        let ending = values.usage.has_endings.then(|| columns[values.slots.ending()][0]);
        fill!(self, out, |lane| {
            let (at, (bit, is_foe)) = (self.at(lane), bit_of::<S>(targets.at(lane), heroes));
            let words = [wave.get(of_heroes, at), wave.get(of_foes, at)];
            let (own, other) =
                (is_foe.select(words[1], words[0]), is_foe.select(words[0], words[1]));
            let fails = (own & bit).cast_unsigned().min(other.cast_unsigned()).simd_eq(0);
            let mut tries = guard.at(lane) & !fails.to_vector();
            if let Some(ending) = ending {
                tries &= wave.get(ending, at).simd_eq(0).to_vector();
            }
            tries
        });
    }

    /// Narrows the mask in `out` to the lanes in which the strike lands, and counts the blows.
    #[inline(always)]
    fn find_landings(self, is_blow: bool, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let (actors, critical, aimed) = (self.whole(2), self.whole(4), self.whole(5));
        // A lane counts a hero's blow in its low half, and a foe's in its high half.
        let ([mut attempts, mut hits, mut crits], heroes) = ([self.splat(0); 3], self.heroes());
        fill!(self, out, |lane| {
            let tries = self.landed(out, lane);
            let lands = tries & aimed.at(lane);
            let one = (actors.at(lane).simd_gt(heroes - 1).to_vector() & 0xffff) + 1;
            attempts += tries & one;
            hits += lands & one;
            crits += lands & one & critical.at(lane);
            lands
        });
        if is_blow {
            let [attempts, hits, crits] =
                [attempts.reduce_sum(), hits.reduce_sum(), crits.reduce_sum()];
            for (side, shift) in [(Side::Hero, 0), (Side::Foe, 16)] {
                let half = |both: i32| (both >> shift & 0xffff).cast_unsigned().into();
                wave.add_blow_counts(side, [half(attempts), half(hits), half(crits)]);
            }
        }
    }

    /// Every lane has the same target and actor.
    #[inline(always)]
    fn hurt_one(
        self,
        can_fell: bool,
        wave: &mut Wave<'_, S>,
        out: &mut Tile<i32>,
        totals: &mut MemberTotals,
    ) {
        let (values, amounts, mut sum) =
            (&self.compiled.values, self.whole(3), Sum::new(self.simd));
        let everyone = Columns::new(Slots::HEALTH, 0..values.fighters.len());
        let [target, actor] = [1, 2].map(|input| among(everyone, self.whole(input).lane(0)));
        let (side, bit) = (values.side_of(target), i32::from(can_fell) << values.position(target));
        let [[healths, _], [standing, _]] =
            [target, values.slots.standing(side)].map(|slot| self.compiled.columns[slot]);
        fill!(self, out, |lane| {
            let (at, lands) = (self.at(lane), self.landed(out, lane));
            let health = wave.get(healths, at);
            let removed = (lands & amounts.at(lane)).min(health);
            wave.set(healths, at, health - removed);
            wave.set(
                standing,
                at,
                wave.get(standing, at) & !removed.simd_eq(health).keep(lands & bit),
            );
            sum.add(removed);
            removed
        });
        totals.removed[actor][side as usize] += sum.total() as u64;
        totals.taken[target] += sum.total() as u64;
    }

    /// Goes lane by lane through those in which the strike lands, so its cost does not grow with the fighters.
    #[inline(always)]
    fn hurt_each(
        self,
        can_fell: bool,
        wave: &mut Wave<'_, S>,
        out: &mut Tile<i32>,
        scratch: &mut Scratch,
    ) {
        let (Scratch { lanes, totals, .. }, mut len) = (scratch, 0);
        let (targets, actors, amounts, values) =
            (self.whole(1), self.whole(2), self.whole(3), &self.compiled.values);
        let heroes = self.heroes();
        for lane in self.lanes() {
            // Vector code works out all that the scalar loop needs, and packs it into one word.
            let (target, numbers) = (targets.at(lane), lane_numbers(self.simd) + lane as i32);
            let is_foe = target.simd_gt(heroes - 1).to_vector();
            let credit = actors.at(lane) + actors.at(lane) - is_foe;
            let packed = target | credit << 8 | numbers << 16 | (target - (is_foe & heroes)) << 27;
            len = lanes.append::<S>(len % TILE_FIGHTS, self.landed(out, lane).simd_lt(0), packed);
        }
        let [[healths, _], [standing, _]] =
            [Slots::HEALTH, self.standing_slots().base].map(|slot| self.compiled.columns[slot]);
        let [healths, standing] =
            wave.two_runs_mut([(healths, values.fighters.len()), (standing, 2)]);
        let fallen = if can_fell { 0 } else { -1 };
        for &packed in &lanes.0[..len] {
            let packed = packed.cast_unsigned() as usize;
            let (target, credit) = (packed % MOST_FIGHTERS, (packed >> 8) % (2 * MOST_FIGHTERS));
            let (lane, position) = ((packed >> 16) % TILE_FIGHTS, packed >> 27);
            let (at, side) = (self.in_wave(lane), credit % 2);
            let health = &mut healths[target].0[at];
            let removed = amounts.lane(lane).min(*health);
            *health = health.wrapping_sub(removed);
            standing[side].0[at] ^= i32::from(*health == fallen) << position;
            out.0[lane] = removed;
            totals.removed.as_flattened_mut()[credit] += u64::from(removed.cast_unsigned());
            totals.taken[target] += u64::from(removed.cast_unsigned());
        }
    }

    #[inline(always)]
    pub(super) fn regain(
        self,
        sides: [bool; 2],
        is_healing: bool,
        wave: &mut Wave<'_, S>,
        scratch: &mut Scratch,
    ) {
        let (mask, targets, actors, changes) =
            (self.whole(0), self.whole(1), self.whole(2), self.whole(3));
        for side in Side::BOTH.into_iter().filter(|&side| sides[side as usize]) {
            let flip = -i32::from(side == Side::Hero);
            for lane in self.lanes() {
                let is_on_side = targets.at(lane).simd_gt(self.heroes() - 1).to_vector() ^ flip;
                let change = mask.at(lane) & is_on_side & changes.at(lane);
                wave.note_set_health(side, self.at(lane), [self.splat(0), change]);
            }
        }
        if is_healing && self.compiled.layout.tallies_members() {
            for lane in self.lanes_where(mask, &mut scratch.lanes).iter().map(|&lane| lane as usize)
            {
                scratch.totals.healing[actors.lane(lane) as usize % MOST_FIGHTERS] +=
                    changes.lane(lane) as u64;
            }
        }
    }
}
