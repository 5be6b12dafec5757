//! The instructions that read and write the column of a fighter that each lane has chosen.

use fearless_simd::prelude::*;

use super::doubles::split;
use super::registers::{RegisterReader, Scratch, TILE_FIGHTS};
use super::{Execution, Tile, fill};
use crate::engine::{Cells, Ints, Wave, lane_numbers};
use crate::language::ir::graph::Columns;

/// Up to this many columns for each lane, choosing among their vectors is faster than reading lane by lane.
const MOST_CHOSEN: usize = 2;

impl<S: Simd> Execution<'_, S, true> {
    /// Lists the lanes in which a mask holds, so that scalar code has no branch to mispredict.
    #[inline(always)]
    pub(super) fn lanes_where<'b>(
        self,
        mask: RegisterReader<'_, S, i32>,
        buffer: &'b mut Cells,
    ) -> &'b [i32] {
        let mut len = 0;
        for lane in self.lanes() {
            len = buffer.append::<S>(
                len % TILE_FIGHTS,
                mask.mask(lane),
                lane_numbers(self.simd) + lane as i32,
            );
        }
        &buffer.0[..len]
    }

    /// Gives the columns of the slots' low or high bits.
    #[inline(always)]
    pub(super) fn cells<'w>(
        self,
        columns: Columns,
        half: usize,
        wave: &'w mut Wave<'_, S>,
    ) -> &'w mut [Cells] {
        wave.columns_mut(self.compiled.columns[columns.slots().start][half], columns.count)
    }

    #[inline(always)]
    pub(super) fn read(self, cells: &Cells, lane: usize) -> Ints<S> {
        let start = self.in_wave(lane) & !(Ints::<S>::LEN - 1);
        Ints::<S>::from_slice(self.simd, &cells.0[start..start + Ints::<S>::LEN])
    }

    #[inline(always)]
    pub(super) fn write(self, cells: &mut Cells, lane: usize, values: Ints<S>) {
        let start = self.in_wave(lane) & !(Ints::<S>::LEN - 1);
        values.store_slice(&mut cells.0[start..start + Ints::<S>::LEN]);
    }

    #[inline(always)]
    pub(super) fn gather(self, columns: Columns, wave: &mut Wave<'_, S>, out: &mut Tile<i32>) {
        let (who, cells) = (self.whole(0), &*self.cells(columns, 0, wave));
        if self.inputs[0].is_uniform {
            let cells = &cells[among(columns, who.lane(0))];
            fill!(self, out, |lane| self.read(cells, lane))
        } else if columns.count <= MOST_CHOSEN * Ints::<S>::LEN {
            fill!(self, out, |lane| {
                let mut index = who.at(lane) - (columns.first as i32 + 1);
                let mut value = self.read(&cells[0], lane);
                for cells in &cells[1..] {
                    value = index.simd_lt(0).select(value, self.read(cells, lane));
                    index -= 1;
                }
                value
            })
        } else {
            for lane in self.lanes() {
                for lane in lane..lane + Ints::<S>::LEN {
                    out.0[lane] = cells[among(columns, who.lane(lane))].0[self.in_wave(lane)];
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn gather_reals(
        self,
        columns: Columns,
        wave: &mut Wave<'_, S>,
        out: &mut Tile<f64>,
    ) {
        let (who, [low, high]) = (self.whole(0), self.compiled.columns[columns.slots().start]);
        let [low, high] = wave.two_runs_mut([(low, columns.count), (high, columns.count)]);
        for lane in self.single_lanes() {
            let (index, at) = (among(columns, who.lane(lane)), self.in_wave(lane));
            let bits = |cells: &[Cells]| u64::from(cells[index].0[at].cast_unsigned());
            out.0[lane] = f64::from_bits(bits(low) | bits(high) << 32);
        }
    }

    #[inline(always)]
    pub(super) fn scatter(self, columns: Columns, wave: &mut Wave<'_, S>, scratch: &mut Scratch) {
        let (mask, who, is_wide) = (self.whole(0), self.whole(1), self.inputs[2].wide);
        if self.inputs[1].is_uniform {
            for half in 0..=usize::from(is_wide) {
                let cells = &mut self.cells(columns, half, wave)[among(columns, who.lane(0))];
                for lane in self.lanes() {
                    let values = if is_wide {
                        split::<S>(self.real(2).pair(lane))[half]
                    } else {
                        self.whole(2).at(lane)
                    };
                    self.write(cells, lane, mask.mask(lane).select(values, self.read(cells, lane)));
                }
            }
            return;
        }
        let lanes = self.lanes_where(mask, &mut scratch.lanes);
        for half in 0..=usize::from(is_wide) {
            let cells = self.cells(columns, half, wave);
            for lane in lanes.iter().map(|&lane| lane as usize) {
                let value = if is_wide {
                    (self.real(2).lane(lane).to_bits() >> (32 * half)) as i32
                } else {
                    self.whole(2).lane(lane)
                };
                cells[among(columns, who.lane(lane))].0[self.in_wave(lane)] = value;
            }
        }
    }
}

/// Gives a fighter's index among some columns. A lane that does not reach the instruction may hold any number.
#[inline(always)]
pub(super) fn among(columns: Columns, fighter: i32) -> usize {
    (fighter.cast_unsigned() as usize).wrapping_sub(columns.first).min(columns.count - 1)
}
