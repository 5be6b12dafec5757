//! The simple instructions on whole numbers, in lanes of any width.

use fearless_simd::prelude::*;

use super::execution::{Execution, cover, fill, ints};
use super::machine::Outputs;
use super::places::Whole;
use super::widths::with_lane;
use crate::engine::{Block, Cells, Ints, Lane, Wave};
use crate::language::ir::graph::{Op, SideEffect};

impl<S: Simd> Execution<'_, S> {
    #[inline(always)]
    pub(super) fn simple_operation<T: Whole>(
        self,
        op: &Op,
        wave: &mut Wave<'_, S>,
        out: Outputs<'_>,
    ) {
        let Outputs { spares, narrow, .. } = out;
        macro_rules! each {
            (|$lane:ident| $block:expr) => {{
                let out = T::spare(spares);
                cover!(self, T, |$lane| $block.store(out, $lane))
            }};
        }
        macro_rules! binary {
            ($out:expr, |$a:ident, $b:ident| $block:expr) => {{
                let (first, second, out) = (self.input::<T>(0), self.input::<T>(1), $out);
                cover!(self, T, |lane| {
                    let ($a, $b) = (first.block(lane), second.block(lane));
                    $block.store(out, lane)
                })
            }};
        }
        match *op {
            Op::Add => binary!(T::spare(spares), |a, b| a + b),
            Op::Subtract => binary!(T::spare(spares), |a, b| a - b),
            Op::Multiply => binary!(T::spare(spares), |a, b| a * b),
            Op::Min => binary!(T::spare(spares), |a, b| a.min(b)),
            Op::Max => binary!(T::spare(spares), |a, b| a.max(b)),
            Op::And => binary!(T::spare(spares), |a, b| a & b),
            Op::AndNot => binary!(T::spare(spares), |a, b| a & !b),
            Op::Or => binary!(T::spare(spares), |a, b| a | b),
            Op::Less => binary!(&mut *spares.bytes, |a, b| a.less(b).to::<i8>()),
            Op::Unequal => binary!(&mut *spares.bytes, |a, b| !a.equals(b).to::<i8>()),
            Op::BothPositive => {
                binary!(&mut *spares.bytes, |a, b| a.min(b).is_positive().to::<i8>())
            }
            Op::BothSides => {
                binary!(&mut *spares.bytes, |a, b| !(a.is_zero() | b.is_zero()).to::<i8>())
            }
            Op::Select => {
                let (holds, then, otherwise) = (self.bytes(0), self.input(1), self.input(2));
                each!(|lane| holds
                    .block(lane)
                    .mask::<T>()
                    .select(then.block(lane), otherwise.block(lane)))
            }
            Op::MultiplyIf => {
                let (holds, values, factors) = (self.bytes(0), self.input(1), self.input(2));
                each!(|lane| {
                    let value = values.block(lane);
                    holds.block(lane).mask::<T>().select(value * factors.block(lane), value)
                })
            }
            Op::Damage(_) => {
                let (guard, target, other) = (self.bytes(0), self.input(1), self.input(2));
                let amounts = self.input(3);
                each!(|lane| {
                    let health = target.block(lane);
                    // Once either has fallen, the amount may be anything.
                    let applies =
                        guard.block(lane).mask::<T>() & health.min(other.block(lane)).is_positive();
                    health - (applies & amounts.block(lane)).min(health)
                })
            }
            Op::Include => {
                let (word, some, bits) = (self.input::<T>(0), self.input(1), self.input(2));
                each!(|lane| word.block(lane) | some.block(lane) & bits.block(lane))
            }
            Op::Convert => with_lane!(self.instruction.inputs[0].width, U => {
                let (values, out) = (self.input::<U>(0), T::spare(spares));
                match const { U::VECTORS < 4 } {
                    true => cover!(self, T, |lane| values.block(lane).to::<T>().store(out, lane)),
                    false => fill!(self, out, |lane| values.block(lane).to::<T>()),
                }
            }),
            Op::Round => each!(|lane| self.splat::<T>(wave.round().cast_signed())),
            Op::Pass(of) => each!(|lane| self.splat::<T>(self.passes[of] as i32)),
            Op::LastRound => each!(|lane| self.splat::<T>(-i32::from(wave.is_last_round()))),
            Op::HoldsFight => {
                let out = T::spare(spares);
                fill!(self, out, |first| {
                    ints!(first, |lane| wave.holds_fight(Wave::<S>::vector_at(lane)).to_vector())
                        .to::<T>()
                })
            }
            Op::Load(slot) => {
                let cells = &T::columns(self, slot..slot + 1, narrow, wave)[0];
                self.copy(cells, T::spare(spares))
            }
            Op::Effect(SideEffect::Store(slot)) => {
                let cells = &mut T::columns(self, slot..slot + 1, narrow, wave)[0];
                let values = self.input::<T>(1);
                for lane in self.blocks() {
                    values.copy_block(cells, lane);
                }
            }
            Op::Gather(columns) => self.gather(
                columns,
                T::columns(self, columns.slots(), narrow, wave),
                T::spare(spares),
            ),
            Op::Table(table) => self.look_up(table, T::spare(spares)),
            _ => unreachable!("{op:?} is no simple operation"),
        }
    }

    #[inline(always)]
    pub(super) fn copy<T: Lane>(self, from: &Cells<T>, to: &mut Cells<T>) {
        cover!(self, T, |lane| Block::<S, T>::copy(from, lane, to, lane))
    }
}
