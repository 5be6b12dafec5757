//! Sorts each lane's fighters into the order of their turns.

use fearless_simd::prelude::*;

use super::execution::{Execution, cover};
use super::places::{NarrowColumns, Whole};
use super::sets::bit_at;
use super::widths::Width;
use crate::engine::contract::rounding::less;
use crate::engine::{Block, Cells, MAX_MEMBERS, Side, Wave};
use crate::language::ir::graph::{Bounds, Columns};

/// Lists the pairs that Batcher's merge exchange compares, which sort any values.
pub(super) fn sorting_network(count: usize) -> Vec<[usize; 2]> {
    let (mut pairs, top) = (Vec::new(), count.next_power_of_two() / 2);
    for bit in std::iter::successors(Some(top), |bit| Some(bit / 2)).take_while(|&bit| bit > 0) {
        let (mut span, mut wanted, mut distance) = (top, 0, bit);
        while distance > 0 {
            pairs.extend(
                (0..count - distance)
                    .filter(|low| low & bit == wanted)
                    .map(|low| [low, low + distance]),
            );
            (distance, span, wanted) = (span - bit, span / 2, bit);
        }
    }
    pairs
}

/// An initiative and a fighter's number are compared as one key, with the number in so many low bits.
fn number_bits(fighters: usize) -> u32 {
    fighters.next_power_of_two().ilog2()
}

/// The keys rise from the least value of their width. They leave room at the top for those who do not stand.
pub(super) fn key_width([lowest, highest]: [i32; 2], fighters: usize) -> Width {
    let keys = f64::from(highest - lowest + 2) * f64::from(1 << number_bits(fighters));
    Width::of(Bounds::whole(-keys / 2.0, 0.0))
}

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    fn order_columns(self) -> Columns {
        let values = &self.compiled.values;
        Columns::new(values.slots.order(), 0..values.fighters.len())
    }

    #[inline(always)]
    pub(super) fn sort<T: Whole>(
        self,
        [_, highest]: [i32; 2],
        (narrow, standing): (&mut NarrowColumns, &mut Cells<i8>),
        wave: &mut Wave<'_, S>,
    ) {
        let (values, simd) = (&self.compiled.values, self.simd);
        let highest = self.splat::<T>(highest);
        let columns = T::columns(self, self.order_columns().slots(), narrow, wave);
        let bits = number_bits(columns.len());
        let (numbers, least) = (self.splat::<T>((1 << bits) - 1), self.splat(i32::MIN));
        for side in Side::BOTH {
            for (position, fighter) in values.members(side).enumerate() {
                if position % 8 == 0 {
                    self.eight_bits(1 + side as usize, position, standing);
                }
                let (cells, bit, number) = (
                    &mut columns[fighter],
                    self.splat(bit_at(position)),
                    self.splat(fighter as i32),
                );
                cover!(self, T, |lane| {
                    let is_out = (Block::load(simd, standing, lane) & bit).is_zero();
                    let rank = (highest - Block::load(simd, cells, lane)) | is_out.mask();
                    ((rank << bits ^ least) | number).store(cells, lane)
                })
            }
        }
        for &pair in &self.compiled.sorting_network {
            let [low, high] = columns.get_disjoint_mut(pair).expect("two of the fighters");
            cover!(self, T, |lane| {
                let (one, other) = (Block::load(simd, low, lane), Block::load(simd, high, lane));
                one.max(other).store(high, lane);
                one.min(other).store(low, lane)
            })
        }
        for cells in columns {
            cover!(self, T, |lane| (Block::load(simd, cells, lane) & numbers).store(cells, lane))
        }
    }

    /// Doubles are compared within a tolerance, so each lane is sorted by insertion.
    #[inline(never)]
    pub(super) fn sort_doubles(self, wave: &mut Wave<'_, S>) {
        let columns = self.order_columns();
        let (values, [low, high]) = (&self.compiled.values, self.compiled.columns[columns.base]);
        let [low, high] = wave.two_runs_mut([(low, columns.count), (high, columns.count)]);
        let mut order = [(0.0, 0); 2 * MAX_MEMBERS];
        for lane in self.single_lanes() {
            let (words, mut len) = ([1, 2].map(|input| self.whole(input).lane(lane)), 0);
            for fighter in 0..columns.count {
                if words[values.side_of(fighter) as usize] >> values.position(fighter) & 1 != 0 {
                    let [low, high] = [&low[fighter], &high[fighter]]
                        .map(|it| u64::from(it.0[lane].cast_unsigned()));
                    let (own, mut place) = (f64::from_bits(low | high << 32), len);
                    while place > 0 && less(order[place - 1].0, own) {
                        order[place] = order[place - 1];
                        place -= 1;
                    }
                    (order[place], len) = ((own, fighter as i32), len + 1);
                }
            }
            low.iter_mut().zip(&order).for_each(|(cells, &(_, fighter))| cells.0[lane] = fighter);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::sorting_network;

    /// A network that sorts all zeros and ones sorts anything. The larger ones get every rotation of a shuffle.
    #[test]
    fn the_network_sorts_every_size() {
        for count in 2..=64 {
            let patterns = (0..1 << count.min(10))
                .map(|bits| Vec::from_iter((0..count).map(|at| bits >> (at % 10) & 1)));
            let shuffles =
                (0..count).map(|turn| Vec::from_iter((0..count).map(|at| (at + turn) * 37 % 67)));
            let network = sorting_network(count);
            for mut values in patterns.chain(shuffles) {
                for &[low, high] in &network {
                    (values[low], values[high]) =
                        (values[low].min(values[high]), values[low].max(values[high]));
                }
                assert!(values.is_sorted(), "{count}");
            }
        }
    }
}
