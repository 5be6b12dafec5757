//! Sorts each lane's fighters into the order of their turns.

use fearless_simd::prelude::*;

use super::Execution;
use super::sets::{FIGHTER_BITS, FIGHTER_MASK, OUTSIDER};
use crate::engine::contract::rounding::less;
use crate::engine::{MAX_MEMBERS, Side, Wave};
use crate::language::ir::graph::Columns;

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

impl<S: Simd> Execution<'_, S, true> {
    #[inline(always)]
    pub(super) fn sort(self, highest: Option<i32>, wave: &mut Wave<'_, S>) {
        let values = &self.compiled.values;
        let columns = Columns::new(values.slots.order(), 0..values.fighters.len());
        let Some(highest) = highest else { return self.sort_doubles(columns, wave) };
        let (cells, mut keys) = (self.cells(columns, 0, wave), [self.splat(0); 2 * MAX_MEMBERS]);
        // One vector's keys stay in the first-level cache, where a tile's would not.
        for lane in self.lanes() {
            for side in Side::BOTH {
                let mut word = self.whole(1 + side as usize).at(lane);
                for fighter in values.members(side) {
                    let key =
                        (self.splat(highest) - self.read(&cells[fighter], lane)) << FIGHTER_BITS;
                    let key = (word << 31).simd_lt(0).select(key, self.splat(OUTSIDER));
                    (keys[fighter], word) = (key | fighter as i32, word >> 1);
                }
            }
            for &[low, high] in &self.compiled.sorting_network {
                let [low, high] = [low % keys.len(), high % keys.len()];
                (keys[low], keys[high]) = (keys[low].min(keys[high]), keys[low].max(keys[high]));
            }
            for (cells, &key) in cells.iter_mut().zip(&keys) {
                self.write(cells, lane, key & FIGHTER_MASK);
            }
        }
    }

    /// Doubles are compared within a tolerance, so each lane is sorted by insertion.
    #[inline(never)]
    fn sort_doubles(self, columns: Columns, wave: &mut Wave<'_, S>) {
        let (values, [low, high]) = (&self.compiled.values, self.compiled.columns[columns.base]);
        let [low, high] = wave.two_runs_mut([(low, columns.count), (high, columns.count)]);
        let mut order = [(0.0, 0); 2 * MAX_MEMBERS];
        for lane in self.single_lanes() {
            let (at, words, mut len) =
                (self.in_wave(lane), [1, 2].map(|input| self.whole(input).lane(lane)), 0);
            for fighter in 0..columns.count {
                if words[values.side_of(fighter) as usize] >> values.position(fighter) & 1 != 0 {
                    let [low, high] = [&low[fighter], &high[fighter]]
                        .map(|it| u64::from(it.0[at].cast_unsigned()));
                    let (own, mut place) = (f64::from_bits(low | high << 32), len);
                    while place > 0 && less(order[place - 1].0, own) {
                        order[place] = order[place - 1];
                        place -= 1;
                    }
                    (order[place], len) = ((own, fighter as i32), len + 1);
                }
            }
            low.iter_mut().zip(&order).for_each(|(cells, &(_, fighter))| cells.0[at] = fighter);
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
