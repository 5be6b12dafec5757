//! The instructions that roll. A roll has 32 bits, and what it decides is narrowed to the lanes that it fits.

use fearless_simd::prelude::*;

use super::doubles::widen;
use super::execution::{Execution, fill, ints};
use super::registers::{RegisterReader, Scratch};
use crate::engine::{
    Block, ByteBlock, Cells, Ints, Key, Lane, OUTCOMES, Reals, WAVE_FIGHTS, Wave, position,
};
use crate::language::ir::graph::{Op, RoundedLine, Source};

/// Gives each lane's outcome of one roll, as a signed number from -2^31 to 2^31.
trait Outcomes<S: Simd>: Copy {
    fn centred(self, lane: usize) -> Block<S, i32>;
}

/// A roll whose key is fixed, and which is quicker to make again than to keep.
#[derive(Clone, Copy)]
struct Keyed<'a, 'w, S: Simd> {
    wave: &'a Wave<'w, S>,
    key: Key,
}

impl<S: Simd> Outcomes<S> for Keyed<'_, '_, S> {
    #[inline(always)]
    fn centred(self, lane: usize) -> Block<S, i32> {
        ints!(lane, |lane| self.wave.draw(self.key, Wave::<S>::vector_at(lane)).rolls()[0].value())
    }
}

impl<S: Simd> Outcomes<S> for RegisterReader<'_, S, i32> {
    #[inline(always)]
    fn centred(self, lane: usize) -> Block<S, i32> {
        self.block(lane)
    }
}

/// Turns signed outcomes into numbers strictly between 0 and 1.
#[inline(always)]
pub(super) fn unit<S: Simd>(centred: Ints<S>) -> Reals<S> {
    (widen::<S>(centred) + (OUTCOMES / 2.0 + 0.5)) * (1.0 / OUTCOMES)
}

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn roll<T: Lane>(self, op: &Op, wave: &Wave<'_, S>, out: &mut Cells<T>) {
        match *op {
            Op::Estimate { key: None, line, plus } => {
                let (values, estimate) = (self.whole(0), self.program.line(line).1.plus(plus));
                fill!(self, out, |lane| estimate
                    .whole(estimate.fixed(values.block(lane)))
                    .to::<T>())
            }
            Op::Chance { key: source, .. }
            | Op::Estimate { key: Some(source), .. }
            | Op::Die(source) => match self.shared_key(source) {
                Some(key) => self.roll_with(op, Keyed { wave, key }, out),
                None => self.roll_with(op, self.whole(0), out),
            },
            _ => unreachable!("{op:?} is no roll"),
        }
    }

    /// Gives a roll's key, unless the first input has its outcomes.
    #[inline(always)]
    pub(super) fn shared_key(self, source: Source) -> Option<Key> {
        match source {
            Source::Key(key) => Some(key),
            Source::Shared(_) => Some(Key::from_lane(self.whole(0).lane(0))),
            Source::Drawn(_) => None,
        }
    }

    #[inline(always)]
    fn roll_with<T: Lane>(self, op: &Op, roll: impl Outcomes<S>, out: &mut Cells<T>) {
        match *op {
            Op::Chance { first, outcomes, .. } if const { T::VECTORS == 1 } => {
                let first = self.splat(first.cast_signed());
                let below = self.splat(outcomes.cast_signed() ^ i32::MIN);
                fill!(self, out, |lane| (roll.centred(lane) - first).less(below).to::<T>())
            }
            Op::Estimate { line, plus, .. } => self.rounded_roll(roll, line, plus, out),
            _ => {
                let sides = self.whole(1);
                // This is the top half of `(place + 0.5) × sides`, from the place's two halves.
                fill!(self, out, |lane| {
                    let (centred, sides) =
                        (roll.centred(lane).vectors(), sides.block(lane).vectors());
                    let die = ints!(0, |lane| {
                        let vector = lane / Ints::<S>::LEN;
                        let place = (centred[vector] ^ i32::MIN).cast_unsigned();
                        let sides = sides[vector].cast_unsigned();
                        let low = ((place & 0xffff) * sides + (sides >> 1)) >> 16;
                        (((place >> 16) * sides + low) >> 16).cast_signed()
                    });
                    die.to::<T>()
                })
            }
        }
    }

    /// Estimates every lane, and then computes the few that are in doubt exactly.
    #[inline(always)]
    fn rounded_roll<T: Lane>(
        self,
        roll: impl Outcomes<S>,
        line: usize,
        plus: i32,
        out: &mut Cells<T>,
    ) {
        let (line, estimate) = self.program.line(line);
        let (estimate, mut doubts) = (estimate.plus(plus), 0_u64);
        for lane in self.blocks() {
            let fixed = estimate.fixed(roll.centred(lane));
            estimate.whole(fixed).to::<T>().store(out, lane);
            doubts |= u64::from(estimate.has_doubt(fixed)) << (lane / Block::<S, T>::LEN);
        }
        while doubts != 0 {
            let lane = doubts.trailing_zeros() as usize * Block::<S, T>::LEN;
            let centred = roll.centred(lane);
            let (lanes, vectors) = (estimate.doubts(estimate.fixed(centred)), centred.vectors());
            settle::<S, T>(line, plus, lanes, &vectors, &mut out.0[lane..]);
            doubts &= doubts - 1;
        }
    }

    /// Works out each lane's key, and if `DRAWS`, its roll.
    #[inline(always)]
    pub(super) fn keyed<const DRAWS: bool>(
        self,
        recipe: usize,
        wave: &Wave<'_, S>,
        out: &mut Cells,
    ) {
        let (recipe, fixed) = &self.program.keys[recipe];
        let [of_heroes, of_foes] = fixed.unwrap_or_else(|| recipe.keys(self.passes));
        let difference = self.splat(of_heroes.lane() ^ of_foes.lane());
        let (of_heroes, factors, is_foe_side) =
            (self.splat(of_heroes.lane()), self.whole(0), self.whole(1));
        macro_rules! keys {
            ($lane:expr) => {
                (is_foe_side.block($lane) & difference ^ of_heroes) * factors.block($lane)
            };
        }
        if !DRAWS {
            fill!(self, out, |lane| keys!(lane))
        } else {
            fill!(self, out, |first| {
                let keys = keys!(first).vectors();
                ints!(0, |lane| {
                    let at = Wave::<S>::vector_at(first + lane);
                    wave.draw_each(keys[lane / Ints::<S>::LEN], at).rolls()[0].value()
                })
            })
        }
    }

    #[inline(always)]
    pub(super) fn successes(self, out: &mut Cells, scratch: &mut Scratch) {
        let (rolls, counts, chances) = (self.whole(1), self.whole(2), self.real(3));
        let Scratch { lanes, pools, .. } = scratch;
        for &lane in self.lanes_where(self.whole(0), lanes) {
            let lane = lane as usize % WAVE_FIGHTS;
            let place = (rolls.lane(lane) ^ i32::MIN).cast_unsigned();
            out.0[lane] = pools.roll(counts.lane(lane), chances.lane(lane), place);
        }
    }
}

/// Works out exactly the lanes of one block that have their bit set.
#[cold]
fn settle<S: Simd, T: Lane>(
    line: &RoundedLine,
    plus: i32,
    mut lanes: u64,
    centred: &[Ints<S>; 4],
    out: &mut [T],
) {
    while lanes != 0 {
        let lane = ByteBlock::<S>::fight_of_lowest_bit(lanes);
        let place = centred[lane / Ints::<S>::LEN][lane % Ints::<S>::LEN] ^ i32::MIN;
        out[position::<S, T>(lane)] = T::saturated(line.rolled(place.cast_unsigned()) + plus);
        lanes &= lanes - 1;
    }
}
