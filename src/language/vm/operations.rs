//! The instructions that only compute a value.

use fearless_simd::prelude::*;

use super::doubles::{join, narrow, narrow_mask, nudged, widen};
use super::rolls::{Keyed, unit};
use super::{Execution, Tile, fill};
use crate::engine::{Ints, MaskExt, Reals, Wave};
use crate::language::ir::graph::{Op, QuantiseInput, Source, power};

impl<S: Simd, const LISTED: bool> Execution<'_, S, LISTED> {
    #[inline(always)]
    pub(super) fn whole_operation(self, op: &Op, wave: &Wave<'_, S>, out: &mut Tile<i32>) {
        macro_rules! each {
            (|$lane:ident| $value:expr) => {
                fill!(self, out, |$lane| $value)
            };
        }
        macro_rules! binary {
            (|$a:ident, $b:ident| $value:expr) => {{
                let (first, second) = (self.whole(0), self.whole(1));
                each!(|lane| {
                    let ($a, $b) = (first.at(lane), second.at(lane));
                    $value
                })
            }};
        }
        match *op {
            Op::Add => binary!(|a, b| a + b),
            Op::Subtract => binary!(|a, b| a - b),
            Op::Multiply => binary!(|a, b| a * b),
            Op::Min => binary!(|a, b| a.min(b)),
            Op::Max => binary!(|a, b| a.max(b)),
            Op::Less => binary!(|a, b| a.simd_lt(b).to_vector()),
            Op::And => binary!(|a, b| a & b),
            Op::AndNot => binary!(|a, b| a & !b),
            Op::Or => binary!(|a, b| a | b),
            Op::Select => {
                let (condition, then, otherwise) = (self.whole(0), self.whole(1), self.whole(2));
                each!(|lane| condition.mask(lane).select(then.at(lane), otherwise.at(lane)))
            }
            Op::MultiplyIf => {
                let (condition, values, factors) = (self.whole(0), self.whole(1), self.whole(2));
                each!(|lane| {
                    let value = values.at(lane);
                    condition.mask(lane).select(value * factors.at(lane), value)
                })
            }
            Op::BothPositive => binary!(|a, b| a.min(b).simd_gt(0).to_vector()),
            Op::Damage(_) => {
                let (guard, target, other) = (self.whole(0), self.whole(1), self.whole(2));
                let amounts = self.whole(3);
                each!(|lane| {
                    let health = target.at(lane);
                    let applies = (guard.at(lane) & health.min(other.at(lane))).simd_gt(0);
                    health - applies.keep(amounts.at(lane)).min(health)
                })
            }
            Op::Include => {
                let (word, some, bits) = (self.whole(0), self.whole(1), self.whole(2));
                each!(|lane| word.at(lane) | some.at(lane) & bits.at(lane))
            }
            Op::Round => each!(|lane| Ints::<S>::splat(self.simd, wave.round().cast_signed())),
            Op::Load(slot) => {
                let [column, _] = self.compiled.columns[slot];
                each!(|lane| wave.get(column, self.at(lane)))
            }
            Op::Estimate { key: None, line, plus } => {
                let (values, estimate) = (self.whole(0), self.program.line(line).1.plus(plus));
                each!(|lane| estimate.whole::<S>(estimate.fixed::<S>(values.at(lane))))
            }
            Op::Chance { key: source, .. }
            | Op::Estimate { key: Some(source), .. }
            | Op::Die(source) => match source {
                Source::Key(key) => {
                    self.whole_roll(op, Keyed { wave, key, first: self.first }, out)
                }
                Source::Drawn(_) => self.whole_roll(op, self.whole(0), out),
            },
            Op::Quantise { source, scale, offset, half, rounding } => {
                let (scale, offset, half) = (scale.get(), offset.get(), half.get());
                macro_rules! quantise {
                    (|$lane:ident| $pair:expr) => {
                        each!(|$lane| {
                            let Reals(low, high) = $pair;
                            let low = nudged::<S>(low * scale + offset + half, rounding);
                            let high = nudged::<S>(high * scale + offset + half, rounding);
                            narrow(Reals::<S>(low, high).floor())
                        })
                    };
                }
                match source {
                    QuantiseInput::Whole => {
                        let values = self.whole(0);
                        quantise!(|lane| widen::<S>(values.at(lane)))
                    }
                    QuantiseInput::Real => {
                        let values = self.real(0);
                        quantise!(|lane| values.pair(lane))
                    }
                }
            }
            Op::LessReal(rounding) => {
                let (first, second) = (self.real(0), self.real(1));
                each!(|lane| {
                    let (a, b) = (first.pair(lane), second.pair(lane));
                    narrow_mask::<S>(
                        nudged::<S>(a.0, rounding).simd_lt(b.0),
                        nudged::<S>(a.1, rounding).simd_lt(b.1),
                    )
                })
            }
            Op::NotFinite => {
                let values = self.real(0);
                each!(|lane| {
                    let Reals(low, high) = values.pair(lane);
                    !narrow_mask::<S>(low.abs().simd_le(f64::MAX), high.abs().simd_le(f64::MAX))
                })
            }
            _ => unreachable!("{op:?} gives no whole number"),
        }
    }

    #[inline(always)]
    pub(super) fn real_operation(self, op: &Op, wave: &Wave<'_, S>, out: &mut Tile<f64>) {
        macro_rules! each {
            (|$lane:ident| $pair:expr) => {
                for $lane in self.lanes() {
                    let Reals::<S>(low, high) = $pair;
                    let middle = $lane + S::f64s::LEN;
                    low.store_slice(&mut out.0[$lane..middle]);
                    high.store_slice(&mut out.0[middle..middle + S::f64s::LEN]);
                }
            };
        }
        macro_rules! map {
            (|$($input:ident = $index:literal),+| $value:expr) => {{
                $(let $input = self.real($index);)+
                each!(|lane| Reals(
                    { $(let $input = $input.at(lane);)+ $value },
                    { $(let $input = $input.at(lane + S::f64s::LEN);)+ $value },
                ))
            }};
        }
        match *op {
            Op::Add => map!(|a = 0, b = 1| a + b),
            Op::Subtract => map!(|a = 0, b = 1| a - b),
            Op::Multiply => map!(|a = 0, b = 1| a * b),
            Op::Divide => map!(|a = 0, b = 1| a / b),
            Op::Min => map!(|a = 0, b = 1| a.min(b)),
            Op::Max => map!(|a = 0, b = 1| a.max(b)),
            Op::Sqrt => map!(|a = 0| a.sqrt()),
            Op::Floor(rounding) => map!(|a = 0| nudged::<S>(a, rounding).floor()),
            Op::Power => self.lane_by_lane(power, out),
            Op::Ln => self.lane_by_lane(|value, _| libm::log(value), out),
            Op::Select => {
                let (condition, then, otherwise) = (self.whole(0), self.real(1), self.real(2));
                each!(|lane| {
                    let ((low, high), then, otherwise) =
                        (condition.mask(lane).widen(), then.pair(lane), otherwise.pair(lane));
                    Reals(low.select(then.0, otherwise.0), high.select(then.1, otherwise.1))
                })
            }
            Op::Widen => {
                let values = self.whole(0);
                each!(|lane| widen::<S>(values.at(lane)))
            }
            Op::Unit(Source::Key(key)) => {
                each!(|lane| wave.draw(key, self.at(lane)).rolls()[0].unit())
            }
            Op::Unit(Source::Drawn(_)) => {
                let rolls = self.whole(0);
                each!(|lane| unit::<S>(rolls.at(lane)))
            }
            Op::FineUnit => {
                let keys = self.whole(0);
                each!(|lane| wave.fine_unit(keys.at(lane), self.at(lane)))
            }
            Op::Load(slot) => {
                let [low, high] = self.compiled.columns[slot];
                each!(|lane| join::<S>(wave.get(low, self.at(lane)), wave.get(high, self.at(lane))))
            }
            _ => unreachable!("{op:?} gives no double"),
        }
    }

    /// Applies a function of `libm`, which has no vector form but is the same on every platform. Such functions are
    /// slow and often see few inputs, as in `1.1 ^ stacks`, so the latest answers are cached.
    #[inline(never)]
    fn lane_by_lane(self, function: fn(f64, f64) -> f64, out: &mut Tile<f64>) {
        let (first, second) = (self.real(0), self.real(1));
        let mut known = [([f64::NAN; 2], 0.0); 64];
        for lane in self.single_lanes() {
            let [a, b] = [first.lane(lane), second.lane(lane)];
            let bits = (a.to_bits() >> 32) ^ (b.to_bits() >> 28);
            let entry = &mut known[(bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 58) as usize];
            if entry.0 != [a, b] {
                *entry = ([a, b], function(a, b));
            }
            out.0[lane] = entry.1;
        }
    }
}
