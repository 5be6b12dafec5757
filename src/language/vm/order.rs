//! Sorts each lane's fighters into the order of their turns.

use fearless_simd::prelude::*;

use super::Execution;
use super::sets::{FIGHTER_BITS, FIGHTER_MASK};
use crate::engine::contract::rounding::less;
use crate::engine::{MAX_MEMBERS, Wave};
use crate::language::ir::graph::Columns;

/// The key of one who has no turn is above all others.
const NO_TURN: i32 = 1 << 30;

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
        let cells = self.cells(columns, 0, wave);
        for (fighter, cells) in cells.iter_mut().enumerate() {
            let (word, bit) =
                (self.whole(1 + values.side_of(fighter) as usize), 1 << values.position(fighter));
            for lane in self.lanes() {
                let key = (self.splat(highest) - self.read(cells, lane)) << FIGHTER_BITS;
                let has_none = (word.at(lane) & bit).simd_eq(0);
                self.write(cells, lane, has_none.select(self.splat(NO_TURN), key) | fighter as i32);
            }
        }
        for &[low, high] in &self.compiled.sorting_network {
            let (before, after) = cells.split_at_mut(high);
            let (low, high) = (&mut before[low], &mut after[0]);
            for lane in self.lanes() {
                let (one, other) = (self.read(low, lane), self.read(high, lane));
                self.write(low, lane, one.min(other));
                self.write(high, lane, one.max(other));
            }
        }
        for cells in cells {
            for lane in self.lanes() {
                self.write(cells, lane, self.read(cells, lane) & FIGHTER_MASK);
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
