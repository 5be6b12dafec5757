//! One instruction as it runs: its inputs, and the blocks of fights that it is played for.

use fearless_simd::prelude::*;

use super::bytecode::{Bytecode, Instruction};
use super::compiled::CompiledRules;
use super::registers::{Kept, RegisterReader, Tiles};
use super::widths::with_lane;
use crate::engine::{Block, BlockStart, ByteBlock, Ints, Lane, WAVE_FIGHTS};

/// Writes a block of whole numbers for each of an execution's blocks. These are macros because a closure
/// might not be inlined, and would then miss the instruction set.
macro_rules! fill {
    ($execution:expr, $out:expr, |$lane:ident| $block:expr) => {
        for $lane in $execution.blocks() {
            $block.store($out, $lane);
        }
    };
}
pub(super) use fill;

/// Plays a statement for an execution's blocks. If `$width` is narrow, it plays every [`GROUP`] from the first listed
/// block to the last, since so short a loop gains more from being unrolled than from skipping blocks.
macro_rules! cover {
    ($execution:expr, $width:ty, |$lane:ident| $statement:expr) => {
        if const { size_of::<$width>() < 4 } {
            for first in $execution.groups() {
                for block in 0..$crate::language::vm::execution::GROUP {
                    let $lane = [first, block * $crate::engine::ByteBlock::<S>::LEN];
                    $statement;
                }
            }
        } else {
            for $lane in $execution.blocks() {
                $statement;
            }
        }
    };
}
pub(super) use cover;

/// This many blocks are played in one pass of a [`cover`] loop.
pub(super) const GROUP: usize = 4;

/// Works out the vectors of 32-bit lanes that make up the block from a lane on.
macro_rules! ints {
    ($first:expr, |$lane:ident| $vector:expr) => {{
        let first = $first;
        Block::<S, i32>::from_vectors([
            ints!(first, 0, $lane, $vector),
            ints!(first, 1, $lane, $vector),
            ints!(first, 2, $lane, $vector),
            ints!(first, 3, $lane, $vector),
        ])
    }};
    ($first:expr, $index:literal, $lane:ident, $vector:expr) => {{
        let $lane = $first + const { $index * Ints::<S>::LEN };
        $vector
    }};
}
pub(super) use ints;

#[derive(Clone, Copy)]
pub(super) struct Execution<'a, S> {
    pub simd: S,
    pub compiled: &'a CompiledRules,
    pub program: &'a Bytecode,
    pub instruction: &'a Instruction,
    pub tiles: &'a Tiles,
    pub passes: &'a [usize],
    pub listed: &'a [u8],
}

impl<'a, S: Simd> Execution<'a, S> {
    /// The input must have this width.
    #[inline(always)]
    pub fn input<T: Kept>(self, input: usize) -> RegisterReader<'a, S, T> {
        RegisterReader::new(self.simd, T::tiles(self.tiles), self.instruction.inputs[input])
    }

    /// Conditions and fighters are bytes.
    #[inline(always)]
    pub fn bytes(self, input: usize) -> RegisterReader<'a, S, i8> {
        self.input(input)
    }

    #[inline(always)]
    pub fn whole(self, input: usize) -> RegisterReader<'a, S, i32> {
        self.input(input)
    }

    #[inline(always)]
    pub fn real(self, input: usize) -> RegisterReader<'a, S, f64> {
        self.input(input)
    }

    /// Reads a block of an input of any whole width.
    #[inline(always)]
    pub fn converted<U: Lane>(self, input: usize, lane: impl BlockStart) -> Block<S, U> {
        let width = self.instruction.inputs[input].width;
        with_lane!(width, T => self.input::<T>(input).block(lane).to())
    }

    /// Gives the first lane of each block.
    #[inline(always)]
    pub fn blocks(self) -> impl Iterator<Item = usize> {
        // The remainder lets the compiler drop the bounds checks.
        self.listed.iter().map(|&block| usize::from(block) * ByteBlock::<S>::LEN % WAVE_FIGHTS)
    }

    /// Gives the first lane of each group, from that of the first block to that of the last.
    #[inline(always)]
    pub fn groups(self) -> impl Iterator<Item = usize> {
        let [first, last] = [self.listed[0], self.listed[self.listed.len() - 1]];
        (usize::from(first) / GROUP..usize::from(last) / GROUP + 1)
            .map(|group| group * GROUP * ByteBlock::<S>::LEN % WAVE_FIGHTS)
    }

    /// Gives the first lane of each vector of 32-bit lanes.
    #[inline(always)]
    pub fn vectors(self) -> impl Iterator<Item = usize> {
        (0..4 * self.listed.len()).map(move |vector| {
            let block = usize::from(self.listed[vector / 4]);
            (4 * block + vector % 4) * Ints::<S>::LEN % WAVE_FIGHTS
        })
    }

    /// Gives every lane of each block.
    #[inline(always)]
    pub fn single_lanes(self) -> impl Iterator<Item = usize> {
        self.blocks().flat_map(|lane| lane..lane + ByteBlock::<S>::LEN)
    }

    #[inline(always)]
    pub fn splat<T: Lane>(self, value: i32) -> Block<S, T> {
        Block::splat(self.simd, value)
    }

    /// This counts the heroes, and so is the first foe.
    #[inline(always)]
    pub fn heroes(self) -> ByteBlock<S> {
        self.fighter(self.compiled.values.heroes)
    }

    #[inline(always)]
    pub fn fighter(self, fighter: usize) -> ByteBlock<S> {
        self.splat((fighter as i8).into())
    }
}
