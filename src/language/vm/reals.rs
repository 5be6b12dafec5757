//! The instructions that work on doubles, or on 32-bit lanes alone.

use fearless_simd::prelude::*;

use super::doubles::{join, narrow, narrow_mask, nudged, widen};
use super::execution::Execution;
use super::machine::Outputs;
use super::rolls::unit;
use crate::engine::{Cells, Ints, Reals, Wave};
use crate::language::ir::graph::{Op, QuantiseInput, power};

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn int_operation(self, op: &Op, wave: &Wave<'_, S>, out: Outputs<'_>) {
        let (scratch, out) = (out.scratch, &mut *out.spares.ints);
        macro_rules! each {
            (|$lane:ident| $value:expr) => {
                for $lane in self.vectors() {
                    let value: Ints<S> = $value;
                    value.store_slice(&mut out.0[$lane..$lane + Ints::<S>::LEN]);
                }
            };
        }
        match *op {
            Op::Key(recipe) => self.keyed::<false>(recipe, wave, out),
            Op::Draw(recipe) => self.keyed::<true>(recipe, wave, out),
            Op::Successes => self.successes(out, scratch),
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
    pub(super) fn real_operation(self, op: &Op, wave: &mut Wave<'_, S>, out: Outputs<'_>) {
        let out = &mut *out.spares.reals;
        macro_rules! each {
            (|$lane:ident| $pair:expr) => {
                for $lane in self.vectors() {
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
            Op::Unit(source) => match (self.shared_key(source), self.whole(0)) {
                (Some(key), _) => {
                    each!(|lane| wave.draw(key, Wave::<S>::vector_at(lane)).rolls()[0].unit())
                }
                (None, rolls) => each!(|lane| unit::<S>(rolls.at(lane))),
            },
            Op::FineUnit => {
                let keys = self.whole(0);
                each!(|lane| wave.fine_unit(keys.at(lane), Wave::<S>::vector_at(lane)))
            }
            Op::Load(slot) => {
                let [low, high] = self.compiled.columns[slot];
                each!(|lane| join::<S>(
                    wave.get(low, Wave::<S>::vector_at(lane)),
                    wave.get(high, Wave::<S>::vector_at(lane))
                ))
            }
            Op::Gather(columns) => self.gather_reals(columns, wave, out),
            Op::Table(table) => self.look_up_reals(table, out),
            _ => unreachable!("{op:?} gives no double"),
        }
    }

    /// Applies a function of `libm`, which has no vector form but is the same on every platform. Such functions are
    /// slow and often see few inputs, as in `1.1 ^ stacks`, so the latest answers are cached.
    #[inline(never)]
    fn lane_by_lane(self, function: fn(f64, f64) -> f64, out: &mut Cells<f64>) {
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
