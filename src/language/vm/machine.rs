//! Steps through a program's instructions, and follows its loops.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::bytecode::{Bytecode, Instruction};
use super::compiled::CompiledRules;
use super::execution::Execution;
use super::places::NarrowColumns;
use super::registers::{Kept, RegisterReader, Registers, Scratch, Spares};
use super::replay::{EventRecorder, Watched};
use super::widths::{Width, with_lane};
use crate::engine::{ByteBlock, Event, Wave};
use crate::language::ir::graph::{Flow, Op, SideEffect};

thread_local! {
    /// The registers are kept from round to round only to save allocating them.
    static REGISTERS: Cell<Option<Box<Registers>>> = const { Cell::new(None) };
}

/// Where an instruction is played.
#[derive(Clone, Copy)]
struct Place<'a> {
    compiled: &'a CompiledRules,
    program: &'a Bytecode,
    instruction: &'a Instruction,
}

/// All that an instruction may write, besides the wave.
pub(super) struct Outputs<'a> {
    pub spares: &'a mut Spares,
    pub narrow: &'a mut NarrowColumns,
    pub scratch: &'a mut Scratch,
}

impl CompiledRules {
    /// Stops at a run-time check that fails.
    #[inline(always)]
    pub(super) fn run_all<S: Simd>(
        &self,
        programs: &[Bytecode],
        wave: &mut Wave<'_, S>,
        mut watcher: Option<&mut dyn FnMut(Event)>,
    ) {
        wave.pass(
            #[inline(always)]
            |wave| {
                let mut registers = REGISTERS.take().unwrap_or_default();
                for program in programs.iter().filter(|it| !it.instructions.is_empty()) {
                    let mut recorder = watcher.as_mut().map(|watcher| {
                        EventRecorder::new(self, wave.round(), wave.watched_healths(), *watcher)
                    });
                    let is_sound = self.run(program, &mut registers, wave, &mut recorder);
                    recorder.iter_mut().for_each(EventRecorder::flush);
                    if !is_sound {
                        break;
                    }
                }
                REGISTERS.set(Some(registers));
            },
        );
    }

    /// Returns false if a run-time check failed.
    #[inline(always)]
    fn run<'a, S: Simd>(
        &self,
        program: &'a Bytecode,
        registers: &mut Registers,
        wave: &mut Wave<'_, S>,
        recorder: &mut Option<EventRecorder<'a>>,
    ) -> bool {
        registers.prepare::<S>(program, wave.fights());
        registers.narrow.load(self, &program.slots, wave);
        let mut next = 0;
        while let Some(instruction) = program.instructions.get(next) {
            let place = Place { compiled: self, program, instruction };
            next += 1;
            match instruction.op {
                Op::Flow(flow) => next = place.follow(flow, registers, wave.simd()).unwrap_or(next),
                _ if registers.lists[instruction.list].len() == 0 => {}
                Op::Effect(SideEffect::Trace(point)) => {
                    if let Some((recorder, watched)) =
                        recorder.as_mut().zip(place.watch(registers, wave))
                    {
                        recorder.record(&program.traces[point], watched);
                    }
                }
                Op::Effect(SideEffect::Check(check)) => {
                    let (execution, _) = place.split(wave.simd(), registers);
                    if execution.holds_anywhere() {
                        wave.fail(execution.error(check));
                        return false;
                    }
                }
                _ => {
                    place.play(registers, wave);
                    registers.keep(instruction.output);
                }
            }
        }
        registers.narrow.store(self, &program.slots, wave);
        true
    }
}

impl<'a> Place<'a> {
    #[inline(always)]
    fn split<S: Simd>(
        self,
        simd: S,
        registers: &'a mut Registers,
    ) -> (Execution<'a, S>, Outputs<'a>) {
        let Self { compiled, program, instruction } = self;
        let Registers { tiles, spares, lists, passes, narrow, scratch } = registers;
        let listed = lists[instruction.list].numbers();
        let execution = Execution { simd, compiled, program, instruction, tiles, passes, listed };
        (execution, Outputs { spares, narrow, scratch })
    }

    /// The simple instructions are inlined, and each family of the others is a function of its own.
    #[inline(always)]
    fn play<S: Simd>(self, registers: &mut Registers, wave: &mut Wave<'_, S>) {
        use Op::*;
        use SideEffect::*;
        macro_rules! apart {
            (|$it:ident, $wave:ident, $out:ident| $body:expr) => {
                wave.pass(
                    #[inline(always)]
                    |$wave| {
                        let ($it, $out) = self.split($wave.simd(), registers);
                        $body
                    },
                )
            };
        }
        let Instruction { ref op, ref inputs, width, .. } = *self.instruction;
        match *op {
            _ if width == Width::Real => apart!(|it, wave, out| it.real_operation(op, wave, out)),
            Chance { .. } | Die(_) | Estimate { .. } => {
                apart!(
                    |it, wave, out| with_lane!(width, T => it.roll(op, wave, T::spare(out.spares)))
                )
            }
            Key(_) | Draw(_) | Successes | Quantise { .. } | LessReal(_) | NotFinite => {
                apart!(|it, wave, out| it.int_operation(op, wave, out))
            }
            Size | Has | First | Nth | Best { .. } | Below { .. } => {
                apart!(|it, wave, out| with_lane!(width, T => it.set_operation::<T>(op, wave, out)))
            }
            Effect(Strike { .. }) => {
                apart!(|it, wave, out| with_lane!(width, T => it.strike::<T>(op, wave, out)))
            }
            Effect(effect) if !matches!(effect, Store(_)) || inputs[1].width == Width::Real => {
                apart!(|it, wave, out| with_lane!(width, T => it.effect::<T>(effect, wave, out)))
            }
            _ => {
                let (it, out) = self.split(wave.simd(), registers);
                with_lane!(width, T => it.simple_operation::<T>(op, wave, out))
            }
        }
    }

    /// Gives the next instruction, if that is not the one after this.
    #[inline(always)]
    fn follow<S: Simd>(self, flow: Flow, registers: &mut Registers, simd: S) -> Option<usize> {
        let loops = &self.program.loops;
        let (list, is_negated) = match flow {
            Flow::Start(of) => {
                registers.passes[of] = 0;
                return None;
            }
            Flow::End(of) => {
                registers.passes[of] += 1;
                return (registers.passes[of] < loops[of].passes).then_some(loops[of].start + 1);
            }
            Flow::Select { list, is_negated } => (list, is_negated),
            Flow::Enter { of, .. } => (loops[of].list, false),
        };
        let mask =
            RegisterReader::new(simd, i8::tiles(&registers.tiles), self.instruction.inputs[0]);
        // A list always comes after the one that it is taken from.
        let (earlier, later) = registers.lists.split_at_mut(list);
        let flip = ByteBlock::splat(simd, -i32::from(is_negated));
        later[0].select(
            &earlier[self.instruction.list],
            #[inline(always)]
            |block| (mask.block(block * ByteBlock::<S>::LEN) ^ flip).bits() != 0,
        );
        match flow {
            Flow::Enter { of, is_last } if later[0].len() == 0 => {
                Some(loops[of].end + usize::from(is_last))
            }
            _ => None,
        }
    }

    /// Reads a trace point, if the watched lane passes it.
    #[inline(always)]
    fn watch<S: Simd>(self, registers: &mut Registers, wave: &mut Wave<'_, S>) -> Option<Watched> {
        wave.pass(
            #[inline(always)]
            |wave| {
                let (execution, out) = self.split(wave.simd(), registers);
                if execution.whole(0).lane(0) == 0 {
                    return None;
                }
                out.narrow.store(self.compiled, &self.program.slots, wave);
                let [actor, target] = [3, 4].map(|input| execution.whole(input).lane(0) as usize);
                let values = [1, 2].map(|input| execution.real(input).lane(0));
                Some(Watched { values, actor, target, health: wave.watched_healths() })
            },
        )
    }
}
