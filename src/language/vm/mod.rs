//! Plays a round of a wave of fights. Each `bytecode` instruction is a short vector loop over a tile of fights.

mod bytecode;
mod columns;
pub(super) mod compiled;
mod credit;
mod doubles;
mod effects;
mod limits;
mod machine;
mod members;
mod operations;
mod order;
mod pools;
mod regions;
mod registers;
mod replay;
mod rolls;
mod schedule;
mod sets;
mod strikes;
mod tables;

use std::cell::Cell;
use std::ops::Range;

use fearless_simd::prelude::*;

use self::bytecode::{Bytecode, Register};
use self::compiled::CompiledRules;
use self::registers::{RegisterReader, Registers, TILE_FIGHTS, Tile};
use super::ir::graph::INPUTS;
use super::ir::lower::{Detail, Phase};
use crate::engine::{AfterFight, AfterStep, At, Fight, Ints, Layout, MaskExt, Observer, Wave};

thread_local! {
    /// The registers are kept from round to round only to save allocating them.
    static REGISTERS: Cell<Option<Registers>> = const { Cell::new(None) };
}

/// Writes a vector of whole numbers for each of an execution's vectors. It is a macro because a closure might not be
/// inlined, and would then miss the instruction set.
macro_rules! fill {
    ($execution:expr, $out:expr, |$lane:ident| $value:expr) => {
        for $lane in $execution.lanes() {
            let value: Ints<S> = $value;
            value.store_slice(&mut $out.0[$lane..$lane + Ints::<S>::LEN]);
        }
    };
}
use fill;

impl Fight for CompiledRules {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline(always)]
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O) {
        let first = if wave.round() > 1 { Phase::Round } else { Phase::Opening };
        self.play(first as usize..Phase::Between as usize, wave, observer);
    }

    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(
        &self,
        after: AfterFight,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let AfterStep::Recover { .. } = after.step else { return };
        let [goes_further, rounds] =
            self.values.slots.after_fight().map(|slot| self.columns[slot][0]);
        for at in wave.vectors() {
            wave.set(goes_further, at, wave.holds_fight(at).keep(wave.get(after.chosen, at)));
            wave.set(rounds, at, wave.get(after.rounds, at));
        }
        self.play(Phase::Between as usize..Phase::ALL.len(), wave, observer);
    }
}

impl CompiledRules {
    /// This makes a pass, so that rounds and what follows a fight share one copy of the machine.
    #[inline(always)]
    fn play<S: Simd, O: Observer>(
        &self,
        phases: Range<usize>,
        wave: &mut Wave<'_, S>,
        observer: &mut O,
    ) {
        let programs = self.programs_with(match (O::WATCHING, wave.is_credited()) {
            (true, _) => Detail::Traces,
            (_, true) => Detail::Credits,
            _ => Detail::None,
        });
        wave.pass(
            #[inline(always)]
            |wave| {
                let mut registers = REGISTERS.take().unwrap_or_default();
                for program in &programs[phases] {
                    if !program.instructions.is_empty()
                        && !self.run(program, &mut registers, wave, observer)
                    {
                        break;
                    }
                }
                REGISTERS.set(Some(registers));
            },
        );
    }
}

/// One instruction as it runs over one tile. If `LISTED`, it runs over the listed vectors, and otherwise over as many
/// from the first on, which is a little faster.
#[derive(Clone, Copy)]
struct Execution<'a, S, const LISTED: bool> {
    simd: S,
    compiled: &'a CompiledRules,
    program: &'a Bytecode,
    wholes: &'a [Box<Tile<i32>>],
    reals: &'a [Box<Tile<f64>>],
    passes: &'a [usize],
    inputs: &'a [Register; INPUTS],
    /// This is the tile's first lane within the wave.
    first: usize,
    vectors: &'a [u8],
}

impl<'a, S: Simd, const LISTED: bool> Execution<'a, S, LISTED> {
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
    fn lanes(self) -> Lanes<'a, S, LISTED> {
        // The limit lets the compiler drop the bounds checks.
        let count = self.vectors.len().min(TILE_FIGHTS / Ints::<S>::LEN);
        Lanes { vectors: &self.vectors[..count], next: 0, _simd: self.simd }
    }

    /// Gives every lane of each vector.
    #[inline(always)]
    fn single_lanes(self) -> impl Iterator<Item = usize> {
        self.lanes().flat_map(|lane| lane..lane + Ints::<S>::LEN)
    }

    #[inline(always)]
    fn at(self, lane: usize) -> At {
        Wave::<S>::vector_at(self.first + lane)
    }

    /// Gives a lane's place in a column.
    #[inline(always)]
    fn in_wave(self, lane: usize) -> usize {
        (self.first & TILE_FIGHTS) + lane % TILE_FIGHTS
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Ints<S> {
        Ints::<S>::splat(self.simd, value)
    }
}

struct Lanes<'a, S, const LISTED: bool> {
    vectors: &'a [u8],
    next: usize,
    _simd: S,
}

impl<S: Simd, const LISTED: bool> Iterator for Lanes<'_, S, LISTED> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let (index, &listed) = (self.next, self.vectors.get(self.next)?);
        self.next += 1;
        let vector =
            if LISTED { usize::from(listed) % (TILE_FIGHTS / Ints::<S>::LEN) } else { index };
        Some(vector * Ints::<S>::LEN)
    }
}
