//! The instructions on sets of fighters. A set is two words, one for each side, with a bit for each position.

use fearless_simd::prelude::*;

use super::{Execution, Tile, fill};
use crate::engine::{Ints, Mask, MaskExt, Wave};
use crate::language::ir::graph::{Columns, Op};
use crate::language::ir::slots::Slots;

/// A value and a fighter's number are compared as one, with the number in this many low bits.
pub(super) const FIGHTER_BITS: u32 = 6;
pub(super) const FIGHTER_MASK: i32 = (1 << FIGHTER_BITS) - 1;

/// Gives a fighter's bit in its side's word, and whether that side is the foe's.
#[inline(always)]
pub(super) fn bit_of<S: Simd>(who: Ints<S>, heroes: i32) -> (Ints<S>, Mask<S>) {
    let is_foe = who.simd_gt(heroes - 1);
    let position = who - (is_foe.to_vector() & heroes);
    (Ints::<S>::splat(who.token(), 1) << (position & 31), is_foe)
}

impl<S: Simd> Execution<'_, S, true> {
    #[inline(always)]
    pub(super) fn heroes(self) -> i32 {
        self.compiled.values.heroes as i32
    }

    #[inline(always)]
    pub(super) fn set_operation(self, op: &Op, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let (of_heroes, of_foes, third, heroes) =
            (self.whole(0), self.whole(1), self.whole(2), self.heroes());
        match *op {
            Op::Pass(of) => fill!(self, out, |lane| self.splat(self.passes[of] as i32)),
            Op::LastRound => fill!(self, out, |lane| self.splat(-i32::from(wave.is_last_round()))),
            Op::HoldsFight => fill!(self, out, |lane| wave.holds_fight(self.at(lane)).to_vector()),
            Op::WithHealth(side) => {
                let cells = &*self.cells(
                    Columns::new(Slots::HEALTH, self.compiled.values.members(side)),
                    0,
                    wave,
                );
                fill!(self, out, |lane| {
                    let mut word = self.splat(0);
                    for cells in cells.iter().rev() {
                        word = word + word - self.read(cells, lane).simd_gt(0).to_vector();
                    }
                    word
                })
            }
            Op::Below { columns, limits, flipped } => {
                let (cells, limits) = (
                    &*self.cells(columns, 0, wave),
                    &self.program.tables[limits].wholes[..columns.count],
                );
                fill!(self, out, |lane| {
                    let mut word = self.splat(0);
                    for (cells, &limit) in cells.iter().zip(limits).rev() {
                        word = word + word - self.read(cells, lane).simd_lt(limit).to_vector();
                    }
                    word ^ flipped
                })
            }
            Op::BothSides => fill!(self, out, |lane| {
                !of_heroes
                    .at(lane)
                    .cast_unsigned()
                    .min(of_foes.at(lane).cast_unsigned())
                    .simd_eq(0)
                    .to_vector()
            }),
            Op::Size => fill!(self, out, |lane| of_heroes.at(lane).count_ones()
                + of_foes.at(lane).count_ones()),
            Op::Has => fill!(self, out, |lane| {
                let (bit, is_foe) = bit_of::<S>(third.at(lane), heroes);
                let held = is_foe.select(of_foes.at(lane), of_heroes.at(lane)) & bit;
                !(held.simd_eq(0).to_vector() | third.at(lane) >> 31)
            }),
            Op::First => fill!(self, out, |lane| {
                let has_no_hero = of_heroes.at(lane).simd_eq(0);
                let word = has_no_hero.select(of_foes.at(lane), of_heroes.at(lane));
                // A power of two shows its place in a float's exponent.
                let exponent =
                    (word & -word).to_float::<S::f32s>().bitcast::<Ints<S>>() >> 23 & 0xff;
                (exponent - 127 + has_no_hero.keep(self.splat(heroes))).max(-1)
            }),
            Op::Nth => self.nth(out),
            Op::Best { columns, is_highest } => self.best(columns, is_highest, wave, out),
            _ => unreachable!("{op:?} is no operation on a set"),
        }
    }

    /// Halves the word that holds the member until one bit is left.
    #[inline(always)]
    fn nth(self, out: &mut Tile<i32>) {
        let (of_heroes, of_foes, wanted, heroes) =
            (self.whole(0), self.whole(1), self.whole(2), self.heroes());
        let widest = heroes.max(self.compiled.values.fighters.len() as i32 - heroes);
        let halvings = widest.cast_unsigned().next_power_of_two().ilog2();
        fill!(self, out, |lane| {
            let (first_word, wanted) = (of_heroes.at(lane), wanted.at(lane));
            let passed = first_word.count_ones();
            let is_hero = wanted.simd_lt(passed);
            let (mut word, mut left) = (
                is_hero.select(first_word, of_foes.at(lane)),
                is_hero.select(wanted, wanted - passed),
            );
            let (is_empty, mut who) = (word.simd_eq(0).to_vector(), !is_hero.to_vector() & heroes);
            for halving in (0..halvings).rev() {
                let half = 1_u32 << halving;
                let below = (word & ((1 << half) - 1)).count_ones();
                let is_above = !left.simd_lt(below);
                (word, left) = (is_above.select(word >> half, word), left - is_above.keep(below));
                who += is_above.to_vector() & half.cast_signed();
            }
            who | is_empty
        })
    }

    #[inline(always)]
    fn best(self, columns: Columns, is_highest: bool, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let heroes = self.compiled.values.heroes;
        let (of_heroes, of_foes) = self
            .cells(columns, 0, wave)
            .split_at(heroes.saturating_sub(columns.first).min(columns.count));
        let runs = [
            (of_heroes, columns.first, columns.first),
            (of_foes, columns.first.max(heroes), columns.first.saturating_sub(heroes)),
        ];
        let (words, flip) =
            ([self.whole(0), self.whole(1)], -i32::from(is_highest) << FIGHTER_BITS);
        fill!(self, out, |lane| {
            let mut least = S::u32s::splat(self.simd, u32::MAX);
            for side in 0..2 {
                let (cells, first, position) = runs[side];
                // From the last member down, each one's bit is shifted to the sign. The key's sign is turned over, so that
                // an unsigned comparison keeps its order and all ones can stand for an outsider.
                let mut outside =
                    !words[side].at(lane) << (32 - position - cells.len()).min(31) as u32;
                let mut tag = self.splat((flip ^ i32::MIN) + (first + cells.len()) as i32);
                for cells in cells.iter().rev() {
                    tag -= 1;
                    least = least.min(
                        (self.read(cells, lane) << FIGHTER_BITS ^ tag | outside >> 31)
                            .cast_unsigned(),
                    );
                    outside += outside;
                }
            }
            least.cast_signed() & FIGHTER_MASK | least.simd_eq(u32::MAX).to_vector()
        })
    }
}
