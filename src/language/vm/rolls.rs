//! The instructions that roll.

use fearless_simd::prelude::*;

use super::doubles::widen;
use super::registers::{RegisterReader, Scratch};
use super::{Execution, Tile, fill};
use crate::engine::{Ints, Key, Reals, Wave};
use crate::language::ir::graph::{LineEstimate, Op};

const OUTCOMES: f64 = (1_u64 << 32) as f64;

/// Gives each lane's outcome of one roll, as a signed number from -2^31 to 2^31.
pub(super) trait Outcomes<S: Simd>: Copy {
    fn centred(self, lane: usize) -> Ints<S>;
}

/// A roll whose key is fixed, and which is quicker to make again than to keep.
#[derive(Clone, Copy)]
pub(super) struct Keyed<'a, 'w, S: Simd> {
    pub wave: &'a Wave<'w, S>,
    pub key: Key,
    pub first: usize,
}

impl<S: Simd> Outcomes<S> for Keyed<'_, '_, S> {
    #[inline(always)]
    fn centred(self, lane: usize) -> Ints<S> {
        let at = Wave::<S>::vector_at(self.first + lane);
        self.wave.draw(self.key, at).rolls()[0].place().cast_signed() ^ i32::MIN
    }
}

impl<S: Simd> Outcomes<S> for RegisterReader<'_, S, i32> {
    #[inline(always)]
    fn centred(self, lane: usize) -> Ints<S> {
        self.at(lane)
    }
}

/// Turns signed outcomes into numbers strictly between 0 and 1.
#[inline(always)]
pub(super) fn unit<S: Simd>(centred: Ints<S>) -> Reals<S> {
    (widen::<S>(centred) + (OUTCOMES / 2.0 + 0.5)) * (1.0 / OUTCOMES)
}

impl<S: Simd, const LISTED: bool> Execution<'_, S, LISTED> {
    #[inline(always)]
    pub(super) fn whole_roll(self, op: &Op, roll: impl Outcomes<S>, out: &mut Tile<i32>) {
        match *op {
            Op::Chance { first, outcomes, .. } => {
                let (first, below) = (first.cast_signed(), outcomes.cast_signed() ^ i32::MIN);
                fill!(self, out, |lane| (roll.centred(lane) - first).simd_lt(below).to_vector())
            }
            Op::Estimate { line, plus, .. } => self.rounded_roll(roll, line, plus, out),
            _ => {
                let sides = self.whole(1);
                // This is the top half of `(place + 0.5) × sides`, from the place's two halves.
                fill!(self, out, |lane| {
                    let (place, sides) = (
                        (roll.centred(lane) ^ i32::MIN).cast_unsigned(),
                        sides.at(lane).cast_unsigned(),
                    );
                    let low = ((place & 0xffff) * sides + (sides >> 1)) >> 16;
                    (((place >> 16) * sides + low) >> 16).cast_signed()
                })
            }
        }
    }

    /// Estimates every lane, and then computes the few that are in doubt exactly.
    #[inline(always)]
    fn rounded_roll(self, roll: impl Outcomes<S>, line: usize, plus: i32, out: &mut Tile<i32>) {
        let (line, estimate) = self.program.line(line);
        let (estimate, mut least) = (estimate.plus(plus), self.splat(i32::MAX));
        fill!(self, out, |lane| {
            let fixed = estimate.fixed::<S>(roll.centred(lane));
            least = least.min(estimate.fraction::<S>(fixed));
            estimate.whole::<S>(fixed)
        });
        if LineEstimate::in_doubt::<S>(least) == 0 {
            return;
        }
        for lane in self.lanes() {
            let centred = roll.centred(lane);
            let mut doubts =
                LineEstimate::in_doubt::<S>(estimate.fraction::<S>(estimate.fixed::<S>(centred)));
            while doubts != 0 {
                let index = doubts.trailing_zeros() as usize;
                out.0[lane + index] =
                    line.rolled((centred[index] ^ i32::MIN).cast_unsigned()) + plus;
                doubts &= doubts - 1;
            }
        }
    }
}

impl<S: Simd> Execution<'_, S, true> {
    /// Works out each lane's key, and if `DRAWS`, its roll.
    #[inline(always)]
    pub(super) fn keyed<const DRAWS: bool>(
        self,
        recipe: usize,
        wave: &Wave<'_, S>,
        out: &mut Tile<i32>,
    ) {
        let (recipe, fixed) = &self.program.keys[recipe];
        let [of_heroes, of_foes] = fixed.unwrap_or_else(|| recipe.keys(self.passes));
        let (of_heroes, difference) = (of_heroes.lane(), of_heroes.lane() ^ of_foes.lane());
        let (factors, is_foe_side) = (self.whole(0), self.whole(1));
        fill!(self, out, |lane| {
            let keys = (is_foe_side.at(lane) & difference ^ of_heroes) * factors.at(lane);
            if DRAWS {
                wave.draw_each(keys, self.at(lane)).rolls()[0].place().cast_signed() ^ i32::MIN
            } else {
                keys
            }
        })
    }

    #[inline(always)]
    pub(super) fn successes(self, out: &mut Tile<i32>, scratch: &mut Scratch) {
        let (rolls, counts, chances) = (self.whole(1), self.whole(2), self.real(3));
        let Scratch { lanes, pools, .. } = scratch;
        for &lane in self.lanes_where(self.whole(0), lanes) {
            let lane = lane as usize % super::TILE_FIGHTS;
            let place = (rolls.lane(lane) ^ i32::MIN).cast_unsigned();
            out.0[lane] = pools.roll(counts.lane(lane), chances.lane(lane), place);
        }
    }
}
