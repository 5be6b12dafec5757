//! Any scalar formula of a few columns, for every fight at once.
//!
//! The formula is worked out once for each combination of its inputs, so the vector code and `explain` share it, and
//! its rounding is exact however involved.

use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;

use crate::engine::{Column, FightSelection, Ints, Wave};

/// A larger table would take longer to fill than it saves; its formula is then worked out fight by fight.
const MOST_INDEX_BITS: u32 = 12;

/// Up to this many entries are picked among in registers.
const FEW: usize = 4;

/// A column as a formula sees it: read as unsigned, and held to `top`. With a `top` of 1 it is a flag.
#[derive(Clone, Copy, Debug)]
pub(super) struct FormulaInput {
    pub column: Column,
    pub top: u32,
}

impl FormulaInput {
    fn bits(self) -> u32 {
        u32::BITS - self.top.leading_zeros()
    }
}

type ScalarFunction = dyn Fn(&[u32]) -> i32 + Send + Sync;

#[derive(Clone)]
pub(super) struct TabulatedFormula {
    inputs: Vec<FormulaInput>,
    function: Arc<ScalarFunction>,
    /// The table is filled on first use, since a matchup may describe much that never happens. Each input has its
    /// own bits of the index, the first the highest.
    table: Arc<OnceLock<Vec<i32>>>,
}

impl TabulatedFormula {
    /// `function` gets the inputs' values in order. There is at least one.
    pub fn new(
        inputs: Vec<FormulaInput>,
        function: impl Fn(&[u32]) -> i32 + Send + Sync + 'static,
    ) -> Self {
        Self { inputs, function: Arc::new(function), table: Arc::default() }
    }

    /// Writes the formula's value to `into`, for the selected fights and perhaps for others.
    pub fn work_out<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
        into: Column,
    ) {
        let bits = self.inputs.iter().map(|input| input.bits()).sum();
        if bits > MOST_INDEX_BITS {
            return self.fight_by_fight(wave, selection, into);
        }
        let table = self.table.get_or_init(|| self.tabulate(bits));
        if table.len() <= FEW {
            let few = std::array::from_fn(|index| table[index % table.len()]);
            return match *self.inputs {
                [a] => pick([a], few, wave, selection, into),
                [a, b] => pick([a, b], few, wave, selection, into),
                _ => self.gather(table, wave, selection, into),
            };
        }
        self.gather(table, wave, selection, into);
    }

    fn tabulate(&self, bits: u32) -> Vec<i32> {
        let mut values = vec![0; self.inputs.len()];
        let entry = |mut index: u32| {
            for (value, input) in values.iter_mut().zip(&self.inputs).rev() {
                *value = index % (1 << input.bits());
                index >>= input.bits();
            }
            let occurs = values.iter().zip(&self.inputs).all(|(&value, input)| value <= input.top);
            if occurs { (self.function)(&values) } else { 0 }
        };
        (0..1 << bits).map(entry).collect()
    }

    fn gather<S: Simd>(
        &self,
        table: &[i32],
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
        into: Column,
    ) {
        wave.pass(
            #[inline(always)]
            |wave| {
                let (inputs, table, into) = (self.inputs.as_slice(), table, into);
                for at in selection.vectors::<S>() {
                    let mut index = S::u32s::splat(wave.simd(), 0);
                    for input in inputs {
                        let value = wave.get(input.column, at).cast_unsigned().min(input.top);
                        index = (index << input.bits()) | value;
                    }
                    wave.set(into, at, index.cast_signed());
                }
                // The length is a power of two. The mask lets the compiler drop the bounds checks.
                let Some(last) = table.len().checked_sub(1) else { return };
                for at in selection.vectors::<S>() {
                    for cell in wave.lanes_mut(into, at) {
                        *cell = table[cell.cast_unsigned() as usize & last];
                    }
                }
            },
        );
    }

    fn fight_by_fight<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
        into: Column,
    ) {
        let mut values = vec![0; self.inputs.len()];
        for at in selection.vectors::<S>() {
            for lane in 0..Ints::<S>::LEN {
                let mut result = 0;
                if wave.lanes_mut(selection.mask(), at)[lane] != 0 {
                    for (value, input) in values.iter_mut().zip(&self.inputs) {
                        *value =
                            wave.lanes_mut(input.column, at)[lane].cast_unsigned().min(input.top);
                    }
                    result = (self.function)(&values);
                }
                wave.lanes_mut(into, at)[lane] = result;
            }
        }
    }
}

/// Looks up a table of four entries in registers, for one input of up to two bits, or for two flags.
fn pick<S: Simd, const INPUTS: usize>(
    inputs: [FormulaInput; INPUTS],
    table: [i32; FEW],
    wave: &mut Wave<'_, S>,
    selection: &FightSelection,
    into: Column,
) {
    wave.pass(
        #[inline(always)]
        move |wave| {
            let (inputs, table, into, simd) = (inputs, table, into, wave.simd());
            for at in selection.vectors::<S>() {
                let mut index = S::u32s::splat(simd, 0);
                for input in inputs {
                    let value = wave.get(input.column, at).cast_unsigned().min(input.top);
                    index = (index << inputs[INPUTS - 1].bits()) | value;
                }
                let mut values = Ints::<S>::splat(simd, table[0]);
                for entry in 1..FEW {
                    values ^= index.simd_eq(entry as u32).to_vector() & (table[0] ^ table[entry]);
                }
                wave.set(into, at, values);
            }
        },
    );
}
