//! The registers. Each holds one value for a tile of fights, which is small enough for the first-level cache.

use std::mem;

use fearless_simd::prelude::*;

use super::bytecode::{ALL_VECTORS, Bytecode, ONE_VECTOR, Register};
use super::pools::Pools;
use super::strikes::MemberTotals;
use crate::engine::{Cells, Ints, Mask, Reals, SelectedVectors};

/// A tile is large enough to spread the cost of dispatching an instruction.
pub(super) const TILE_FIGHTS: usize = 512;

/// The widest vector has this many lanes.
const MAX_LANES: usize = 16;

#[repr(align(64))]
pub(super) struct Tile<T>(pub [T; TILE_FIGHTS]);

/// An instruction writes to the spare tile, which is then swapped with its register, so that inputs and output are
/// never borrowed from the same place.
pub(super) struct RegisterBank<T> {
    pub tiles: Vec<Box<Tile<T>>>,
    pub spare: Box<Tile<T>>,
}

impl<T: Copy + Default> RegisterBank<T> {
    fn tile() -> Box<Tile<T>> {
        Box::new(Tile([T::default(); TILE_FIGHTS]))
    }

    fn reserve(&mut self, count: usize) {
        self.tiles.resize_with(count.max(self.tiles.len()), Self::tile);
    }
}

impl<T: Copy + Default> Default for RegisterBank<T> {
    fn default() -> Self {
        Self { tiles: Vec::new(), spare: Self::tile() }
    }
}

#[derive(Default)]
pub(super) struct Registers {
    pub wholes: RegisterBank<i32>,
    pub reals: RegisterBank<f64>,
    /// Each region has the vectors that it is played for.
    pub lists: Vec<SelectedVectors>,
    /// Each loop has its current pass.
    pub passes: Vec<usize>,
    pub scratch: Box<Scratch>,
}

/// What the instructions that work lane by lane keep for themselves.
pub(super) struct Scratch {
    pub lanes: Cells,
    pub totals: MemberTotals,
    pub pools: Pools,
}

impl Default for Scratch {
    fn default() -> Self {
        Self { lanes: Cells::ZERO, totals: MemberTotals::ZERO, pools: Pools::default() }
    }
}

impl Registers {
    pub fn prepare(&mut self, program: &Bytecode) {
        self.wholes.reserve(program.registers[0]);
        self.reals.reserve(program.registers[1]);
        self.lists.resize_with(program.lists.max(self.lists.len()), || SelectedVectors::first(0));
        self.lists[ONE_VECTOR].resize(1);
        self.passes.resize(program.loops.len(), 0);
        for &(Register { index, wide, .. }, value) in &program.constants {
            if wide {
                self.reals.tiles[index as usize].0[..MAX_LANES].fill(value);
            } else {
                self.wholes.tiles[index as usize].0[..MAX_LANES].fill(value as i32);
            }
        }
    }

    #[inline(always)]
    pub fn start_tile(&mut self, vectors: usize) {
        self.lists[ALL_VECTORS].resize(vectors);
    }

    #[inline(always)]
    pub fn keep(&mut self, output: Register) {
        if output.wide {
            mem::swap(&mut self.reals.tiles[output.index as usize], &mut self.reals.spare);
        } else {
            mem::swap(&mut self.wholes.tiles[output.index as usize], &mut self.wholes.spare);
        }
    }
}

/// One input of an instruction. A uniform value fills one vector, and every lane number is masked to 0 for it.
#[derive(Clone, Copy)]
pub(super) struct RegisterReader<'a, S, T> {
    simd: S,
    tile: &'a Tile<T>,
    lane_mask: usize,
}

impl<'a, S: Simd, T: Copy> RegisterReader<'a, S, T> {
    #[inline(always)]
    pub fn new(simd: S, tiles: &'a [Box<Tile<T>>], register: Register) -> Self {
        let lane_mask = if register.is_uniform { 0 } else { TILE_FIGHTS - 1 };
        Self { simd, tile: &tiles[register.index as usize], lane_mask }
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> T {
        self.tile.0[lane & self.lane_mask]
    }

    /// The second mask lets the compiler drop the bounds check.
    #[inline(always)]
    fn lanes(self, lane: usize, count: usize) -> &'a [T] {
        let start = lane & (self.lane_mask & (TILE_FIGHTS - count));
        &self.tile.0[start..start + count]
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
