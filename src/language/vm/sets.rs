//! The instructions on sets of fighters. A set is two words, one for each side, with a bit for each position.

use fearless_simd::prelude::*;

use super::execution::{Execution, cover, fill};
use super::machine::Outputs;
use super::places::Whole;
use super::registers::Kept;
use super::widths::with_lane;
use crate::engine::{Block, ByteBlock, Cells, LARGEST_BLOCK, Lane, Wave};
use crate::language::ir::graph::{Columns, Op};

/// Of every 16 entries, the first eight have the bit of their place.
const BITS: [i8; LARGEST_BLOCK] = {
    let (mut bits, mut lane) = ([0; LARGEST_BLOCK], 0);
    while lane < LARGEST_BLOCK {
        bits[lane] = (1_u16 << (lane % 16)) as i8;
        lane += 1;
    }
    bits
};

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn set_operation<T: Whole>(self, op: &Op, wave: &mut Wave<'_, S>, out: Outputs<'_>) {
        let Outputs { spares, narrow, scratch } = out;
        match *op {
            Op::Below { columns, limits, flipped } => {
                let cells = T::columns(self, columns.slots(), narrow, wave);
                self.below(cells, limits, &mut scratch.bytes);
                let members = (u32::MAX >> (32 - columns.count)).cast_signed();
                with_lane!(self.instruction.output.width, W => {
                    self.join(&scratch.bytes, [members, flipped], W::spare(spares))
                })
            }
            Op::Best { columns, is_highest } => {
                let cells = T::columns(self, columns.slots(), narrow, wave);
                let [leaders, bits, ..] = &mut scratch.bytes;
                self.best(columns, cells, is_highest, (T::spare(spares), leaders, bits));
                self.copy(leaders, &mut spares.bytes)
            }
            Op::Size => {
                let (of_heroes, of_foes, out) =
                    (self.input::<T>(0), self.input(1), &mut *spares.bytes);
                fill!(self, out, |lane| {
                    (of_heroes.block(lane).count_ones() + of_foes.block(lane).count_ones())
                        .to::<i8>()
                })
            }
            Op::Has => {
                let (of_heroes, of_foes, who) = (self.input::<T>(0), self.input(1), self.bytes(2));
                let (out, heroes) = (&mut *spares.bytes, self.heroes());
                cover!(self, T, |lane| {
                    let words = [of_heroes.block(lane), of_foes.block(lane)];
                    (!held(words, who.block(lane), heroes).is_zero().to::<i8>()).store(out, lane)
                })
            }
            Op::First | Op::Nth => self.nth(T::spare(spares)),
            _ => unreachable!("{op:?} is no operation on sets"),
        }
    }

    /// Takes eight bits of a word of any width, from a position that is a multiple of eight.
    #[inline(always)]
    pub(super) fn eight_bits(self, input: usize, position: usize, out: &mut Cells<i8>) {
        with_lane!(self.instruction.inputs[input].width, W => {
            let (words, above) = (self.input::<W>(input), W::BITS - 8);
            match above.checked_sub(position as u32) {
                None => fill!(self, out, |lane| self.splat::<i8>(0)),
                Some(_) if above == 0 => cover!(self, W, |lane| self.bytes(input).copy_block(out, lane)),
                Some(shift) => fill!(self, out, |lane| (words.block(lane) << shift >> above).to::<i8>()),
            }
        })
    }

    /// Gives each byte of the word its own tile.
    #[inline(always)]
    fn below<T: Whole>(self, cells: &[Cells<T>], limits: usize, bytes: &mut [Cells<i8>; 4]) {
        for (position, (cells, &limit)) in
            cells.iter().zip(self.program.tables[limits].wholes.entries()).enumerate()
        {
            let (out, limit) = (&mut bytes[position / 8], self.splat(limit));
            let (bit, earlier) =
                (self.splat(bit_at(position)), self.splat(-i32::from(position % 8 > 0)));
            cover!(self, T, |lane| {
                let own = Block::load(self.simd, cells, lane).less(limit).to() & bit;
                (Block::load(self.simd, out, lane) & earlier | own).store(out, lane)
            })
        }
    }

    /// Joins the bytes of a word, keeps some of its bits, and turns some over.
    #[inline(always)]
    fn join<W: Whole>(
        self,
        [a, b, c, d]: &[Cells<i8>; 4],
        [members, flipped]: [i32; 2],
        out: &mut Cells<W>,
    ) {
        let (members, flipped) = (self.splat(members), self.splat(flipped));
        cover!(self, W, |lane| {
            let simd = self.simd;
            let bytes = [
                Block::load(simd, a, lane),
                Block::load(simd, b, lane),
                Block::load(simd, c, lane),
                Block::load(simd, d, lane),
            ];
            (Block::from_bytes(bytes) & members ^ flipped).store(out, lane)
        })
    }

    /// Takes the word that holds the member, and clears the bits of those before it.
    #[inline(always)]
    fn nth<T: Whole>(self, out: &mut Cells<T>) {
        let (of_heroes, of_foes, wanted) = (self.input::<T>(0), self.input(1), self.input(2));
        let values = &self.compiled.values;
        let widest = values.heroes.max(values.fighters.len() - values.heroes);
        let most_before = (widest - 1).min(self.instruction.inputs[2].fighters().end - 1);
        let (heroes, minus_one) = (self.splat(values.heroes as i32), self.splat(-1));
        fill!(self, out, |lane| {
            let passed = of_heroes.block(lane).count_ones();
            let is_foe = !wanted.block(lane).less(passed);
            let mut word = is_foe.select(of_foes.block(lane), of_heroes.block(lane));
            let mut before = wanted.block(lane) - (is_foe & passed);
            for _ in 0..most_before {
                (word, before) = (word & (word + before.is_positive()), before + minus_one);
            }
            (((word + minus_one) & !word).count_ones() + (is_foe & heroes)) | word.is_zero()
        })
    }

    /// Goes from the last member down, so that an earlier one wins a tie. It works in the three tiles.
    #[inline(always)]
    fn best<T: Whole>(
        self,
        columns: Columns,
        cells: &[Cells<T>],
        is_highest: bool,
        (least, leaders, bits): (&mut Cells<T>, &mut Cells<i8>, &mut Cells<i8>),
    ) {
        let (simd, values) = (self.simd, &self.compiled.values);
        let (flip, worst) = (self.splat::<T>(-i32::from(is_highest)), self.splat::<T>(i32::MAX));
        cover!(self, T, |lane| {
            worst.store(least, lane);
            self.splat(-1).store(leaders, lane)
        });
        let mut at_hand = None;
        for (index, cells) in cells.iter().enumerate().rev() {
            let fighter = columns.first + index;
            let (side, position) = (values.side_of(fighter) as usize, values.position(fighter));
            if at_hand.replace((side, position / 8)) != Some((side, position / 8)) {
                self.eight_bits(side, position / 8 * 8, bits);
            }
            let (bit, number) = (self.splat(bit_at(position)), self.splat(fighter as i32));
            cover!(self, T, |lane| {
                let (value, so_far) =
                    (Block::load(simd, cells, lane) ^ flip, Block::load(simd, least, lane));
                let trails =
                    (Block::load(simd, bits, lane) & bit).is_zero().mask() | so_far.less(value);
                trails.select(so_far, value).store(least, lane);
                trails.to().select(Block::load(simd, leaders, lane), number).store(leaders, lane)
            })
        }
    }
}

/// Gives a position's bit within its byte, as a signed lane holds it.
#[inline(always)]
pub(super) fn bit_at(position: usize) -> i32 {
    (1_i8 << (position % 8)).into()
}

/// Gives the bit at each position, or none where that is negative or beyond the width.
#[inline(always)]
pub(super) fn bit_of<S: Simd, W: Lane>(mut positions: ByteBlock<S>) -> Block<S, W> {
    let (bits, eight) =
        (ByteBlock::of(positions.token(), &BITS), Block::splat(positions.token(), 8));
    let mut bytes = [eight; 4];
    for byte in &mut bytes[..W::VECTORS] {
        (*byte, positions) = (bits.entries(positions.at_most_unsigned(8)), positions - eight);
    }
    Block::from_bytes(bytes)
}

/// This is not 0 where a set has the fighter. A foe's bit in the heroes' word lies beyond those of their members.
#[inline(always)]
pub(super) fn held<S: Simd, W: Lane>(
    words: [Block<S, W>; 2],
    who: ByteBlock<S>,
    heroes: ByteBlock<S>,
) -> Block<S, W> {
    words[0] & bit_of(who) | words[1] & bit_of(who - heroes)
}
