//! Plays a round of a wave of fights. Each `bytecode` instruction is a short vector loop over a tile of fights.

mod bytecode;
pub(super) mod compiled;
mod doubles;
mod effects;
mod limits;
mod operations;
mod registers;
mod replay;

use std::cell::Cell;

use fearless_simd::prelude::*;

use self::bytecode::{Bytecode, Register};
use self::compiled::CompiledRules;
use self::registers::{RegisterReader, Registers, TILE_FIGHTS, Tile};
use self::replay::EventRecorder;
use super::ir::graph::{INPUTS, Op};
use crate::engine::{At, Fight, Ints, Key, Layout, Observer, Roll, Wave};

thread_local! {
    /// The registers are kept from round to round only to save allocating them.
    static REGISTERS: Cell<Option<Registers>> = const { Cell::new(None) };
}

impl Fight for CompiledRules {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        let programs = if O::WATCHING { self.traced_programs() } else { &self.programs };
        let mut registers = REGISTERS.take().unwrap_or_default();
        for program in &programs[usize::from(wave.round() > 1)..] {
            if !self.run(program, &mut registers, wave, observer) {
                break;
            }
        }
        REGISTERS.set(Some(registers));
    }
}

impl CompiledRules {
    /// Returns false if a run-time check failed.
    #[inline(always)]
    fn run<S: Simd, O: Observer>(
        &self,
        program: &Bytecode,
        registers: &mut Registers,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) -> bool {
        registers.prepare(program);
        let mut recorder = O::WATCHING
            .then(|| EventRecorder::new(&self.rules, wave.round(), wave.watched_healths()));
        for first in (0..wave.fights()).step_by(TILE_FIGHTS) {
            let vectors = (wave.fights() - first).min(TILE_FIGHTS).div_ceil(Ints::<S>::LEN);
            for instruction in &program.instructions {
                let Registers { wholes, reals } = &mut *registers;
                let execution = Execution {
                    simd: wave.simd(),
                    wholes: &wholes.tiles,
                    reals: &reals.tiles,
                    inputs: &instruction.inputs,
                    first,
                    vectors,
                };
                match instruction.op {
                    Op::Effect(effect) => {
                        let watcher = recorder.as_mut().map(|recorder| (recorder, &mut *observer));
                        let out = &mut wholes.spare;
                        if !execution.effect(effect, self, program, wave, out, watcher) {
                            return false;
                        }
                    }
                    ref op if instruction.output.wide => {
                        execution.real_operation(op, self, wave, &mut reals.spare)
                    }
                    ref op => execution.whole_operation(op, self, program, wave, &mut wholes.spare),
                }
                registers.keep(instruction.output);
            }
        }
        true
    }
}

/// One instruction as it runs over one tile.
#[derive(Clone, Copy)]
struct Execution<'a, S> {
    simd: S,
    wholes: &'a [Box<Tile<i32>>],
    reals: &'a [Box<Tile<f64>>],
    inputs: &'a [Register; INPUTS],
    /// This is the tile's first lane within the wave.
    first: usize,
    vectors: usize,
}

impl<'a, S: Simd> Execution<'a, S> {
    #[inline(always)]
    fn whole(self, input: usize) -> RegisterReader<'a, S, i32> {
        RegisterReader::new(self.simd, self.wholes, self.inputs[input])
    }

    #[inline(always)]
    fn real(self, input: usize) -> RegisterReader<'a, S, f64> {
        RegisterReader::new(self.simd, self.reals, self.inputs[input])
    }

    /// Gives the first lane of each vector.
    #[inline(always)]
    fn lanes(self) -> impl Iterator<Item = usize> + use<S> {
        // The limit lets the compiler drop the bounds checks.
        (0..self.vectors.min(TILE_FIGHTS / Ints::<S>::LEN)).map(|vector| vector * Ints::<S>::LEN)
    }

    #[inline(always)]
    fn at(self, lane: usize) -> At {
        Wave::<S>::vector_at(self.first + lane)
    }

    #[inline(always)]
    fn roll(self, wave: &Wave<'_, S>, key: Key, lane: usize) -> Roll<S> {
        wave.draw(key, self.at(lane)).rolls()[0]
    }

    /// Gives a roll's outcome as a signed number, from -2^31 to 2^31.
    #[inline(always)]
    fn centred(self, wave: &Wave<'_, S>, key: Key, lane: usize) -> Ints<S> {
        self.roll(wave, key, lane).place().cast_signed() ^ i32::MIN
    }
}
