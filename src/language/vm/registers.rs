//! The registers. Each holds one value for every fight of a wave, in a tile of its own width.

use std::mem;

use fearless_simd::prelude::*;

use super::bytecode::{ALL_BLOCKS, Bytecode, ONE_GROUP, Register};
use super::execution::GROUP;
use super::places::NarrowColumns;
use super::pools::Pools;
use super::widths::Width;
use crate::engine::{
    Block, BlockStart, ByteBlock, Cells, Ints, Lane, Mask, Reals, SelectedVectors, WAVE_FIGHTS,
    position,
};

#[derive(Default)]
#[expect(clippy::vec_box, reason = "a tile is swapped with the spare one")]
pub(super) struct Tiles {
    bytes: Vec<Box<Cells<i8>>>,
    shorts: Vec<Box<Cells<i16>>>,
    ints: Vec<Box<Cells>>,
    reals: Vec<Box<Cells<f64>>>,
}

/// An instruction writes to a spare tile, which is then swapped with its register, so that inputs and output are
/// never borrowed from the same place.
#[derive(Default)]
pub(super) struct Spares {
    pub bytes: Box<Cells<i8>>,
    shorts: Box<Cells<i16>>,
    pub ints: Box<Cells>,
    pub reals: Box<Cells<f64>>,
}

/// What a register can hold.
pub(super) trait Kept: Copy {
    fn tiles(tiles: &Tiles) -> &[Box<Cells<Self>>];
    fn spare(spares: &mut Spares) -> &mut Cells<Self>;
}

macro_rules! kept {
    ($($width:ident: $lane:ty => $bank:ident),*) => {
        $(impl Kept for $lane {
            #[inline(always)]
            fn tiles(tiles: &Tiles) -> &[Box<Cells<Self>>] {
                &tiles.$bank
            }

            #[inline(always)]
            fn spare(spares: &mut Spares) -> &mut Cells<Self> {
                &mut spares.$bank
            }
        })*

        impl Registers {
            /// Makes room for a program's registers, and fills so many lanes with each constant.
            #[inline(always)]
            fn fill_constants(&mut self, program: &Bytecode, lanes: usize) {
                $(let (tiles, width) = (&mut self.tiles.$bank, Width::$width as usize);
                tiles.resize_with(program.registers[width].max(tiles.len()), Box::default);
                for &(index, value) in &program.constants[width] {
                    tiles[index as usize].0[..lanes].fill(value as $lane);
                })*
            }

            #[inline(always)]
            pub fn keep(&mut self, Register { index, width, .. }: Register) {
                match width {
                    $(Width::$width => {
                        mem::swap(&mut self.tiles.$bank[index as usize], &mut self.spares.$bank)
                    })*
                }
            }
        }
    };
}
kept!(Byte: i8 => bytes, Short: i16 => shorts, Int: i32 => ints, Real: f64 => reals);

#[derive(Default)]
pub(super) struct Registers {
    pub tiles: Tiles,
    pub spares: Spares,
    /// Each region has the blocks that it is played for.
    pub lists: Vec<SelectedVectors>,
    /// Each loop has its current pass.
    pub passes: Vec<usize>,
    pub narrow: NarrowColumns,
    pub scratch: Scratch,
}

/// What some instructions keep for themselves.
#[derive(Default)]
pub(super) struct Scratch {
    pub lanes: Cells,
    pub bytes: [Cells<i8>; 4],
    pub pools: Pools,
}

impl Registers {
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, program: &Bytecode, fights: usize) {
        self.fill_constants(program, GROUP * ByteBlock::<S>::LEN);
        self.lists.resize_with(program.lists.max(self.lists.len()), || SelectedVectors::first(0));
        self.lists[ALL_BLOCKS].resize(fights.div_ceil(ByteBlock::<S>::LEN));
        self.lists[ONE_GROUP].resize(GROUP);
        self.passes.resize(program.loops.len(), 0);
    }
}

/// One input of an instruction. A uniform value fills the first group of blocks, to which every lane is masked.
#[derive(Clone, Copy)]
pub(super) struct RegisterReader<'a, S, T> {
    simd: S,
    tile: &'a Cells<T>,
    lane_mask: usize,
}

impl<'a, S: Simd, T: Copy> RegisterReader<'a, S, T> {
    #[inline(always)]
    pub fn new(simd: S, tiles: &'a [Box<Cells<T>>], register: Register) -> Self {
        Self { simd, tile: &tiles[register.index as usize], lane_mask: register.lane_mask.into() }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> T {
        self.tile.0[position::<S, T>(lane) & self.lane_mask & (WAVE_FIGHTS - 1)]
    }

    /// The second mask lets the compiler drop the bounds check.
    #[inline(always)]
    fn lanes(self, lane: usize, count: usize) -> &'a [T] {
        let start = lane & (self.lane_mask & (WAVE_FIGHTS - count));
        &self.tile.0[start..start + count]
    }
}

impl<S: Simd, T: Lane> RegisterReader<'_, S, T> {
    #[inline(always)]
    pub fn block(self, lane: impl BlockStart) -> Block<S, T> {
        Block::load(self.simd, self.tile, lane.masked(self.lane_mask))
    }

    #[inline(always)]
    pub fn copy_block(self, out: &mut Cells<T>, lane: impl BlockStart) {
        Block::<S, T>::copy(self.tile, lane.masked(self.lane_mask), out, lane);
    }
}

impl<S: Simd> RegisterReader<'_, S, i32> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> Ints<S> {
        Ints::<S>::from_slice(self.simd, self.lanes(lane, Ints::<S>::LEN))
    }

    #[inline(always)]
    pub fn mask(self, lane: usize) -> Mask<S> {
        Mask::<S>::from_vector(self.at(lane))
    }
}

impl<S: Simd> RegisterReader<'_, S, f64> {
    #[inline(always)]
    pub fn at(self, lane: usize) -> S::f64s {
        S::f64s::from_slice(self.simd, self.lanes(lane, S::f64s::LEN))
    }

    /// Gives the two vectors of doubles that cover one vector of whole numbers.
    #[inline(always)]
    pub fn pair(self, lane: usize) -> Reals<S> {
        Reals(self.at(lane), self.at(lane + S::f64s::LEN))
    }
}
