//! The instruction that takes health from a fighter that each lane has chosen.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::credit::BlowCounts;
use super::execution::{Execution, cover, fill};
use super::machine::Outputs;
use super::places::{NarrowColumns, Whole};
use super::sets::{bit_of, held};
use super::widths::with_lane;
use crate::engine::{
    ActionTotals, Block, BlockCount, Cells, MAX_MEMBERS, MemberTotal, Side, Sum, Wave,
};
use crate::language::ir::graph::{Op, SideEffect};
use crate::language::ir::slots::Slots;

/// This is added to an actor's number in the lanes in which it strikes its own side.
const OWN_SIDE: usize = 2 * MAX_MEMBERS;

/// What the passes of a strike hand on to each other. They all [`cover`] the same blocks, and change nothing in those
/// that are not listed, since no strike is tried there.
struct Notes<'a, T> {
    tries: &'a mut Cells<i8>,
    kills: &'a mut Cells<i8>,
    /// These are the actors, with [`OWN_SIDE`] where it is due.
    actors: &'a mut Cells<i8>,
    removed: &'a mut Cells<T>,
}

impl<S: Simd> Execution<'_, S> {
    /// Gives the health removed.
    #[inline(always)]
    pub(super) fn strike<T: Whole>(self, op: &Op, wave: &mut Wave<'_, S>, out: Outputs<'_>) {
        let Op::Effect(SideEffect::Strike { is_blow, can_fell, is_allowed, reads_ending, point }) =
            *op
        else {
            unreachable!("{op:?} is no strike")
        };
        let ([tries, kills, actors, _], narrow, guard) =
            (&mut out.scratch.bytes, out.narrow, self.bytes(0));
        cover!(self, i8, |lane| self.splat(0).store(tries, lane));
        for lane in self.blocks() {
            guard.copy_block(tries, lane);
        }
        if !is_allowed {
            self.keep_allowed(reads_ending, tries, narrow, wave);
        }
        let notes = &mut Notes { tries, kills, actors, removed: T::spare(out.spares) };
        let targets = self.instruction.inputs[1].fighters();
        let slots = Slots::HEALTH + targets.start..Slots::HEALTH + targets.end;
        let strikes_own_side = self.find_damage(T::columns(self, slots, narrow, wave), notes);
        for target in targets {
            let healths =
                T::columns(self, Slots::HEALTH + target..Slots::HEALTH + target + 1, narrow, wave);
            let taken = self.take_damage(target, &mut healths[0], notes.removed);
            if self.compiled.layout.tallies_members() {
                wave.add_to_member(target, MemberTotal::DamageTaken, taken);
            }
        }
        if can_fell {
            self.fell(notes, narrow, wave);
        }
        if is_blow {
            self.count_blows(notes, wave);
        } else if wave.is_credited() {
            // Damage that removes nothing is no use.
            cover!(self, T, |lane| {
                Block::load(self.simd, notes.removed, lane)
                    .is_positive()
                    .to()
                    .store(notes.tries, lane)
            });
        }
        for own_side in [0, OWN_SIDE].into_iter().take(1 + usize::from(strikes_own_side)) {
            for actor in self.instruction.inputs[2].fighters() {
                self.credit_actor([actor, own_side], (is_blow, point), notes, wave);
            }
        }
    }

    #[inline(always)]
    fn standing_slots(self) -> Range<usize> {
        let first = self.compiled.values.slots.standing(Side::Hero);
        first..first + 2
    }

    /// Narrows a mask to the lanes in which the target stands and the fight goes on.
    #[inline(always)]
    fn keep_allowed(
        self,
        reads_ending: bool,
        tries: &mut Cells<i8>,
        narrow: &mut NarrowColumns,
        wave: &mut Wave<'_, S>,
    ) {
        let (targets, standing, heroes) = (self.bytes(1), self.standing_slots(), self.heroes());
        with_lane!(self.program.slots.width(standing.start), W => {
            let [of_heroes, of_foes] = &*W::columns(self, standing, narrow, wave) else { unreachable!() };
            fill!(self, tries, |lane| {
                let words = [Block::load(self.simd, of_heroes, lane), Block::load(self.simd, of_foes, lane)];
                let has_fallen = held(words, targets.block(lane), heroes).is_zero();
                let fails = has_fallen | words[0].is_zero() | words[1].is_zero();
                Block::load(self.simd, tries, lane) & !fails.to()
            })
        });
        if reads_ending {
            let ending = self.compiled.values.slots.ending();
            with_lane!(self.program.slots.width(ending), W => {
                let codes = &W::columns(self, ending..ending + 1, narrow, wave)[0];
                fill!(self, tries, |lane| {
                    Block::load(self.simd, tries, lane) & Block::load(self.simd, codes, lane).is_zero().to()
                })
            })
        }
    }

    /// Works out the health to remove, and notes the kills and the actors. Returns whether any strikes its own side.
    #[inline(always)]
    fn find_damage<T: Whole>(self, healths: &[Cells<T>], notes: &mut Notes<'_, T>) -> bool {
        let (targets, actors, aimed) = (self.bytes(1), self.bytes(2), self.bytes(5));
        let (first, heroes) =
            (self.fighter(self.instruction.inputs[1].fighters().start), self.heroes());
        let mut any_own_side = self.splat(0);
        cover!(self, T, |lane| {
            let (target, actor) = (targets.block(lane), actors.block(lane));
            let lands = Block::load(self.simd, notes.tries, lane) & aimed.block(lane);
            let health = self.chosen(target - first, healths, lane);
            let removed = lands.mask() & self.converted(3, lane).min(health);
            (removed.equals(health) & removed.is_positive()).to().store(notes.kills, lane);
            let is_own_side = lands & target.less(heroes).equals(actor.less(heroes));
            (actor | is_own_side & self.fighter(OWN_SIDE)).store(notes.actors, lane);
            any_own_side = any_own_side | is_own_side;
            removed.store(notes.removed, lane)
        });
        any_own_side.bits() != 0
    }

    /// Returns all that the target loses.
    #[inline(always)]
    fn take_damage<T: Whole>(
        self,
        target: usize,
        healths: &mut Cells<T>,
        removed: &Cells<T>,
    ) -> u128 {
        let (targets, target, mut taken) =
            (self.bytes(1), self.fighter(target), Sum::new(self.simd));
        cover!(self, T, |lane| {
            let own =
                targets.block(lane).equals(target).mask() & Block::load(self.simd, removed, lane);
            own.add_to(&mut taken);
            (Block::load(self.simd, healths, lane) - own).store(healths, lane)
        });
        taken.total()
    }

    /// Takes the killed out of those who stand.
    #[inline(always)]
    fn fell<T>(self, notes: &Notes<'_, T>, narrow: &mut NarrowColumns, wave: &mut Wave<'_, S>) {
        let (targets, standing, values) =
            (self.bytes(1), self.standing_slots(), &self.compiled.values);
        with_lane!(self.program.slots.width(standing.start), W => {
            let words = W::columns(self, standing, narrow, wave);
            for side in values.sides_of(self.instruction.inputs[1].fighters()) {
                let (words, first) = (&mut words[side as usize], self.fighter(values.members(side).start));
                cover!(self, T, |lane| {
                    let fallen = (targets.block(lane) - first) | !Block::load(self.simd, notes.kills, lane);
                    (Block::load(self.simd, words, lane) & !bit_of::<S, W>(fallen)).store(words, lane)
                })
            }
        })
    }

    #[inline(always)]
    fn count_blows<T>(self, notes: &Notes<'_, T>, wave: &mut Wave<'_, S>) {
        let (actors, critical, aimed, heroes) =
            (self.bytes(2), self.bytes(4), self.bytes(5), self.heroes());
        for side in self.compiled.values.sides_of(self.instruction.inputs[2].fighters()) {
            let (flip, mut counts) =
                (self.splat(-i32::from(side == Side::Foe)), BlowCounts::new(self.simd));
            macro_rules! tries {
                ($lane:expr) => {
                    Block::load(self.simd, notes.tries, $lane)
                        & (actors.block($lane).less(heroes) ^ flip)
                };
            }
            cover!(self, T, |lane| counts.add(
                tries!(lane),
                aimed.block(lane),
                critical.block(lane)
            ));
            wave.add_blow_counts(side, counts.totals());
            self.sample_blows(
                side,
                wave,
                #[inline(always)]
                |lane| tries!(lane),
            );
        }
    }

    /// Adds what an actor did to one side to its own totals, and in a sampled fight to those of its action.
    #[inline(always)]
    fn credit_actor<T: Whole>(
        self,
        [actor, own_side]: [usize; 2],
        (is_blow, point): (bool, usize),
        notes: &Notes<'_, T>,
        wave: &mut Wave<'_, S>,
    ) {
        let (simd, own, mut damage) =
            (self.simd, self.fighter(actor + own_side), Sum::new(self.simd));
        cover!(self, T, |lane| {
            let is_own = Block::load(simd, notes.actors, lane).equals(own);
            (is_own.mask() & Block::load(simd, notes.removed, lane)).add_to(&mut damage)
        });
        let damage = damage.total();
        if own_side == 0 && self.compiled.layout.tallies_members() {
            wave.add_to_member(actor, MemberTotal::DamageDealt, damage);
        }
        let Some(point) = self.program.credits.get_index(point) else { return };
        let (critical, aimed) = (self.bytes(4), self.bytes(5));
        let (mut counts, mut kills) = (BlowCounts::new(simd), BlockCount::new(simd));
        cover!(self, T, |lane| {
            let is_own = Block::load(simd, notes.actors, lane).equals(own);
            let tries = Block::load(simd, notes.tries, lane);
            counts.add(is_own & tries, aimed.block(lane), critical.block(lane));
            kills.add(is_own & Block::load(simd, notes.kills, lane))
        });
        let ([uses, hits, crits], side) = (counts.totals(), self.compiled.values.side_of(actor));
        let totals = ActionTotals { uses, hits, crits, damage, healing: 0, kills: kills.total() };
        let target = if own_side == 0 { side.other() } else { side };
        match is_blow {
            true => point.credit_blows(actor, target, totals, wave),
            false => point.credit_damage(actor, target, ActionTotals { hits: 0, ..totals }, wave),
        }
    }
}
