//! The instructions that read and write the column of a fighter that each lane has chosen.

use fearless_simd::prelude::*;

use super::doubles::split;
use super::execution::{Execution, fill};
use super::places::Whole;
use super::registers::{RegisterReader, Scratch};
use crate::engine::{
    Block, BlockStart, ByteBlock, Cells, Lane, WAVE_FIGHTS, Wave, lane_numbers, position,
};
use crate::language::ir::graph::Columns;

/// With no more lanes than this for each block, going lane by lane is faster.
const FEW_LANES: usize = 4;

impl<S: Simd> Execution<'_, S> {
    /// Lists the lanes in which a mask holds, so that scalar code has no branch to mispredict.
    #[inline(always)]
    pub(super) fn lanes_where<'b>(
        self,
        mask: RegisterReader<'_, S, i32>,
        buffer: &'b mut Cells,
    ) -> &'b [i32] {
        let mut len = 0;
        for lane in self.vectors() {
            let numbers = lane_numbers(self.simd) + lane as i32;
            len = buffer.append::<S>(len % WAVE_FIGHTS, mask.mask(lane), numbers);
        }
        &buffer.0[..len]
    }

    /// Lists the lanes in which the instruction's mask holds, if they are few.
    #[inline(always)]
    pub(super) fn few_lanes(self, buffer: &mut Cells) -> Option<&[i32]> {
        let (mask, mut len) = (self.bytes(0), 0);
        for first in self.blocks() {
            let mut bits = mask.block(first).bits();
            let count = bits.count_ones() as usize;
            if len + count > FEW_LANES * self.listed.len() {
                return None;
            }
            // Writing more than there are spares most blocks a branch that cannot be predicted.
            for index in len..len + count.max(FEW_LANES) {
                buffer.0[index % WAVE_FIGHTS] =
                    (first + ByteBlock::<S>::fight_of_lowest_bit(bits)) as i32;
                bits &= bits.wrapping_sub(1);
            }
            len += count;
        }
        Some(&buffer.0[..len])
    }

    /// Reads one block of the columns of some neighbouring fighters, by their index among them.
    #[inline(always)]
    pub(super) fn chosen<T: Lane>(
        self,
        index: ByteBlock<S>,
        columns: &[Cells<T>],
        lane: impl BlockStart,
    ) -> Block<S, T> {
        let (mut index, minus_one) = (index.to::<T>(), self.splat(-1));
        let mut value = Block::load(self.simd, &columns[0], lane);
        for cells in &columns[1..] {
            index = index + minus_one;
            value = index.is_negative().select(value, Block::load(self.simd, cells, lane));
        }
        value
    }

    #[inline(always)]
    pub(super) fn gather<T: Lane>(self, columns: Columns, cells: &[Cells<T>], out: &mut Cells<T>) {
        let who = self.bytes(0);
        if self.instruction.inputs[0].is_uniform() {
            self.copy(&cells[among(columns, who.lane(0).into())], out)
        } else {
            let first = self.fighter(columns.first);
            fill!(self, out, |lane| self.chosen(who.block(lane) - first, cells, lane))
        }
    }

    #[inline(always)]
    pub(super) fn scatter<T: Whole>(
        self,
        columns: Columns,
        cells: &mut [Cells<T>],
        buffer: &mut Cells,
    ) {
        let (mask, who, values) = (self.bytes(0), self.bytes(1), self.input::<T>(2));
        let mut due = 0..columns.count;
        if self.instruction.inputs[1].is_uniform() {
            due.start = among(columns, who.lane(0).into());
            due.end = due.start + 1;
        } else if let Some(lanes) = self.few_lanes(buffer) {
            for lane in lanes.iter().map(|&lane| lane as usize) {
                let cells = &mut cells[among(columns, who.lane(lane).into())];
                cells.0[position::<S, T>(lane)] = values.lane(lane);
            }
            return;
        }
        for index in due {
            let (cells, fighter) = (&mut cells[index], self.fighter(columns.first + index));
            fill!(self, cells, |lane| {
                let is_due = mask.block(lane) & who.block(lane).equals(fighter);
                is_due.mask().select(values.block(lane), Block::load(self.simd, cells, lane))
            })
        }
    }

    /// Gives the columns of the slots' low bits, and those of their high bits.
    #[inline(always)]
    fn halves<'w>(self, columns: Columns, wave: &'w mut Wave<'_, S>) -> [&'w mut [Cells]; 2] {
        let [low, high] = self.compiled.columns[columns.slots().start];
        wave.two_runs_mut([(low, columns.count), (high, columns.count)])
    }

    #[inline(always)]
    pub(super) fn gather_reals(
        self,
        columns: Columns,
        wave: &mut Wave<'_, S>,
        out: &mut Cells<f64>,
    ) {
        let (who, [low, high]) = (self.whole(0), self.halves(columns, wave));
        for lane in self.single_lanes() {
            let index = among(columns, who.lane(lane));
            let bits = |cells: &[Cells]| u64::from(cells[index].0[lane].cast_unsigned());
            out.0[lane] = f64::from_bits(bits(low) | bits(high) << 32);
        }
    }

    #[inline(always)]
    pub(super) fn scatter_reals(
        self,
        columns: Columns,
        wave: &mut Wave<'_, S>,
        scratch: &mut Scratch,
    ) {
        let (who, values, [low, high]) = (self.whole(1), self.real(2), self.halves(columns, wave));
        for lane in
            self.lanes_where(self.whole(0), &mut scratch.lanes).iter().map(|&it| it as usize)
        {
            let (index, bits) = (among(columns, who.lane(lane)), values.lane(lane).to_bits());
            (low[index].0[lane], high[index].0[lane]) = (bits as i32, (bits >> 32) as i32);
        }
    }

    #[inline(always)]
    pub(super) fn store_reals(self, slot: usize, wave: &mut Wave<'_, S>) {
        let (columns, values) = (self.compiled.columns[slot], self.real(1));
        for lane in self.vectors() {
            let (at, [low, high]) = (Wave::<S>::vector_at(lane), split::<S>(values.pair(lane)));
            wave.set(columns[0], at, low);
            wave.set(columns[1], at, high);
        }
    }
}

/// Gives a fighter's index among some columns. A lane that does not reach the instruction may hold any number.
#[inline(always)]
fn among(columns: Columns, fighter: i32) -> usize {
    (fighter.cast_unsigned() as usize).wrapping_sub(columns.first).min(columns.count - 1)
}
