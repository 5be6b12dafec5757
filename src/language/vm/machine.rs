//! Steps through a program's instructions, and follows its loops.

use fearless_simd::prelude::*;

use super::bytecode::{Bytecode, Instruction, ONE_VECTOR};
use super::compiled::CompiledRules;
use super::registers::{RegisterReader, Registers, Scratch, TILE_FIGHTS};
use super::replay::{EventRecorder, Watched};
use super::{Execution, Tile};
use crate::engine::{Ints, Observer, Wave};
use crate::language::ir::graph::{Flow, Op, SideEffect};

/// Where an instruction is played.
#[derive(Clone, Copy)]
struct Place<'a> {
    compiled: &'a CompiledRules,
    program: &'a Bytecode,
    instruction: &'a Instruction,
    /// This is the tile's first lane within the wave.
    first: usize,
}

/// All that an instruction may write, besides the wave.
pub(super) struct Outputs<'a> {
    pub wholes: &'a mut Tile<i32>,
    pub reals: &'a mut Tile<f64>,
    pub scratch: &'a mut Scratch,
}

impl CompiledRules {
    /// Returns false if a run-time check failed.
    #[inline(always)]
    pub(super) fn run<S: Simd, O: Observer>(
        &self,
        program: &Bytecode,
        registers: &mut Registers,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) -> bool {
        registers.prepare(program);
        let mut recorder =
            O::WATCHING.then(|| EventRecorder::new(self, wave.round(), wave.watched_healths()));
        let mut is_sound = true;
        for first in (0..wave.fights()).step_by(TILE_FIGHTS) {
            let vectors = (wave.fights() - first).min(TILE_FIGHTS).div_ceil(Ints::<S>::LEN);
            registers.start_tile(vectors);
            let mut next = 0;
            while is_sound && let Some(instruction) = program.instructions.get(next) {
                let place = Place { compiled: self, program, instruction, first };
                let listed = registers.lists[instruction.list].len();
                next += 1;
                match instruction.op {
                    Op::Flow(flow) => next = place.follow(flow, registers, wave).unwrap_or(next),
                    _ if listed == 0 => {}
                    Op::Effect(SideEffect::Trace(point)) if O::WATCHING => {
                        if let Some((recorder, watched)) =
                            recorder.as_mut().zip(place.watch(registers, wave))
                        {
                            recorder.record(&program.traces[point], watched, observer);
                        }
                    }
                    _ if !O::WATCHING
                        && instruction.is_plain
                        && (listed == vectors || instruction.list == ONE_VECTOR) =>
                    {
                        is_sound = place.play_plain::<S, false>(registers, wave)
                    }
                    _ => is_sound = place.play_listed(registers, wave),
                }
            }
            registers.scratch.totals.report(self, wave);
        }
        if let Some(recorder) = &mut recorder {
            recorder.flush(observer);
        }
        is_sound
    }
}

impl<'a> Place<'a> {
    #[inline(always)]
    fn split<S: Simd, const LISTED: bool>(
        self,
        simd: S,
        registers: &'a mut Registers,
    ) -> (Execution<'a, S, LISTED>, Outputs<'a>) {
        let (
            Self { compiled, program, instruction, first },
            Registers { wholes, reals, lists, passes, scratch },
        ) = (self, registers);
        let execution = Execution {
            simd,
            compiled,
            program,
            wholes: &wholes.tiles,
            reals: &reals.tiles,
            passes,
            inputs: &instruction.inputs,
            first,
            vectors: lists[instruction.list].numbers(),
        };
        (execution, Outputs { wholes: &mut wholes.spare, reals: &mut reals.spare, scratch })
    }

    /// Returns false if a run-time check failed.
    #[inline(always)]
    fn play_plain<S: Simd, const LISTED: bool>(
        self,
        registers: &mut Registers,
        wave: &mut Wave<'_, S>,
    ) -> bool {
        let ((execution, out), instruction) =
            (self.split::<S, LISTED>(wave.simd(), registers), self.instruction);
        let mut is_sound = true;
        match instruction.op {
            Op::Effect(effect) => is_sound = execution.effect(effect, wave, out.wholes),
            ref op if instruction.output.wide => execution.real_operation(op, wave, out.reals),
            ref op => execution.whole_operation(op, wave, out.wholes),
        }
        registers.keep(instruction.output);
        is_sound
    }

    /// Each kind of instruction is a function of its own here, which keeps the loop of a duel small.
    #[inline(always)]
    fn play_listed<S: Simd>(self, registers: &mut Registers, wave: &mut Wave<'_, S>) -> bool {
        if self.instruction.is_plain {
            return wave.pass(
                #[inline(always)]
                |wave| self.play_plain::<S, true>(registers, wave),
            );
        }
        wave.pass(
            #[inline(always)]
            |wave| {
                let (execution, out) = self.split::<S, true>(wave.simd(), registers);
                execution.party_operation(self.instruction, wave, out);
                registers.keep(self.instruction.output);
            },
        );
        true
    }

    /// Gives the next instruction, if that is not the one after this.
    #[inline(always)]
    fn follow<S: Simd>(
        self,
        flow: Flow,
        registers: &mut Registers,
        wave: &mut Wave<'_, S>,
    ) -> Option<usize> {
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
        let is_empty = wave.pass(
            #[inline(always)]
            |wave| self.select(wave.simd(), list, is_negated, registers),
        );
        match flow {
            Flow::Enter { of, is_last } if is_empty => Some(loops[of].end + usize::from(is_last)),
            _ => None,
        }
    }

    /// Fills a list, which always comes after the one that it is taken from. Returns whether it is empty.
    #[inline(always)]
    fn select<S: Simd>(
        self,
        simd: S,
        list: usize,
        is_negated: bool,
        registers: &mut Registers,
    ) -> bool {
        let mask = RegisterReader::new(simd, &registers.wholes.tiles, self.instruction.inputs[0]);
        let (earlier, later) = registers.lists.split_at_mut(list);
        let (from, list, flip) =
            (&earlier[self.instruction.list], &mut later[0], -i32::from(is_negated));
        list.select::<S>(
            from,
            #[inline(always)]
            |lane| mask.at(lane) ^ flip,
        );
        // Skipping a few vectors saves less than a list costs.
        if list.len() * 8 > from.len() * 7 {
            *list = *from;
        }
        list.len() == 0
    }

    /// Reads a trace point, if the watched lane passes it.
    fn watch<S: Simd>(self, registers: &mut Registers, wave: &Wave<'_, S>) -> Option<Watched> {
        let (execution, _) = self.split::<S, true>(wave.simd(), registers);
        (execution.whole(0).lane(0) != 0).then(|| {
            let [actor, target] = [3, 4].map(|input| execution.whole(input).lane(0) as usize);
            let values = [1, 2].map(|input| execution.real(input).lane(0));
            Watched { values, actor, target, health: wave.watched_healths() }
        })
    }
}

impl<S: Simd> Execution<'_, S, true> {
    #[inline(always)]
    fn party_operation(self, instruction: &Instruction, wave: &mut Wave<'_, S>, out: Outputs<'_>) {
        let Outputs { wholes, reals, scratch } = out;
        match instruction.op {
            Op::Effect(SideEffect::Strike { is_blow, can_fell, is_allowed }) => {
                self.strike([is_blow, can_fell, is_allowed], wave, wholes, scratch)
            }
            Op::Effect(SideEffect::Regain { sides, is_healing }) => {
                self.regain(sides, is_healing, wave, scratch)
            }
            Op::Effect(SideEffect::Credit(point)) => self.credit(point, wave, scratch),
            Op::Effect(SideEffect::Scatter(columns)) => self.scatter(columns, wave, scratch),
            Op::Effect(SideEffect::Sort { highest }) => self.sort(highest, wave),
            Op::Gather(columns) if instruction.output.wide => {
                self.gather_reals(columns, wave, reals)
            }
            Op::Gather(columns) => self.gather(columns, wave, wholes),
            Op::Table(table) if instruction.output.wide => self.look_up_reals(table, reals),
            Op::Table(table) => self.look_up(table, wholes),
            Op::Key(recipe) => self.keyed::<false>(recipe, wave, wholes),
            Op::Draw(recipe) => self.keyed::<true>(recipe, wave, wholes),
            Op::Successes => self.successes(wholes, scratch),
            ref op => self.set_operation(op, wave, wholes),
        }
    }
}
