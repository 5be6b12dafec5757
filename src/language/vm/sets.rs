//! The instructions on sets of fighters. A set is two words, one for each side, with a bit for each position.

use fearless_simd::prelude::*;

use super::{Execution, Tile, fill};
use crate::engine::{Ints, Mask, MaskExt, Wave};
use crate::language::ir::graph::{Columns, Op};
use crate::language::ir::slots::Slots;

/// A value and a fighter's number are compared as one, with the number in this many low bits.
pub(super) const FIGHTER_BITS: u32 = 6;
pub(super) const FIGHTER_MASK: i32 = (1 << FIGHTER_BITS) - 1;

/// The key of one who is not in a set is above all others.
pub(super) const OUTSIDER: i32 = 1 << 30;

/// Gives a fighter's bit in its side's word, and whether that side is the foe's.
#[inline(always)]
pub(super) fn bit_of<S: Simd>(who: Ints<S>, heroes: i32) -> (Ints<S>, Mask<S>) {
    let is_foe = who.simd_gt(heroes - 1);
    let position = who - (is_foe.to_vector() & heroes);
    (Ints::<S>::splat(who.token(), 1) << (position & 31), is_foe)
}

/// Gives the first member in the word of a side whose fighters are numbered from `start`, or nobody.
#[inline(always)]
fn first_of<S: Simd>(word: Ints<S>, start: Ints<S>) -> Ints<S> {
    // A power of two shows its place in a float's exponent.
    let exponent = (word & -word).to_float::<S::f32s>().bitcast::<Ints<S>>() >> 23 & 0xff;
    (exponent - 127 + start).max(-1)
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
                first_of::<S>(word, has_no_hero.keep(self.splat(heroes)))
            }),
            Op::Nth => self.nth(out),
            Op::Best { columns, is_highest } => self.best(columns, is_highest, wave, out),
            _ => unreachable!("{op:?} is no operation on a set"),
        }
    }

    /// Takes the word that holds the member, and clears the bits of those before it.
    #[inline(always)]
    fn nth(self, out: &mut Tile<i32>) {
        let (of_heroes, of_foes, wanted, heroes) =
            (self.whole(0), self.whole(1), self.whole(2), self.heroes());
        let widest = heroes.max(self.compiled.values.fighters.len() as i32 - heroes);
        fill!(self, out, |lane| {
            let passed = of_heroes.at(lane).count_ones();
            let is_foe = !wanted.at(lane).simd_lt(passed);
            let mut word = is_foe.select(of_foes.at(lane), of_heroes.at(lane));
            let mut before = wanted.at(lane) - is_foe.keep(passed);
            for _ in 1..widest {
                word &= word + before.simd_gt(0).to_vector();
                before -= 1;
            }
            first_of::<S>(word, is_foe.keep(self.splat(heroes)))
        })
    }

    #[inline(always)]
    fn best(self, columns: Columns, is_highest: bool, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let heroes = self.compiled.values.heroes;
        let (of_heroes, of_foes) = self
            .cells(columns, 0, wave)
            .split_at(heroes.saturating_sub(columns.first).min(columns.count));
        let runs = [
            (of_foes, self.whole(1), columns.first.saturating_sub(heroes)),
            (of_heroes, self.whole(0), columns.first),
        ];
        let (flip, outsider) = (self.splat(-i32::from(is_highest)), self.splat(OUTSIDER));
        fill!(self, out, |lane| {
            // This goes from the last member down. The low bits of `least` count the members passed since its own, so an
            // earlier one wins a tie. Each member's bit is shifted to the sign in turn.
            let mut least = outsider;
            for (cells, words, position) in runs {
                let skipped = 32_usize.saturating_sub(position + cells.len()).min(31);
                let mut word = words.at(lane) << skipped as u32;
                for cells in cells.iter().rev() {
                    let key = (self.read(cells, lane) ^ flip) << FIGHTER_BITS;
                    least = (least + 1).min(word.simd_lt(0).select(key, outsider));
                    word += word;
                }
            }
            ((least & FIGHTER_MASK) + columns.first as i32) | least.simd_eq(outsider).to_vector()
        })
    }
}
