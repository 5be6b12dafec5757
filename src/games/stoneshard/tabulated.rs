//! Any scalar formula of a few columns, for every fight at once.
//!
//! The formula is worked out once for each combination of its inputs, so the vector code and `explain` share it, and
//! its rounding is exact however involved.

use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;

use crate::engine::{At, Column, FightSelection, Ints, ValueTable, Wave, small_product};

/// A larger table would take longer to fill than it saves; its formula is then worked out fight by fight.
const MOST_ENTRIES: u32 = 4096;

/// A column as a formula sees it: read as unsigned, and held to `top`. With a `top` of 1 it is a flag.
#[derive(Clone, Copy, Debug)]
pub(super) struct FormulaInput {
    pub column: Column,
    pub top: u32,
}

impl FormulaInput {
    fn values(self) -> u32 {
        self.top.saturating_add(1)
    }

    /// Numbers each combination of two inputs in a column, and gives that as one input.
    fn join<S: Simd>(
        self,
        next: Self,
        into: Column,
        wave: &mut Wave<'_, S>,
        selection: &FightSelection,
    ) -> Self {
        wave.pass(
            #[inline(always)]
            move |wave| {
                let (high, low, into) = (self, next, into);
                let factor = Ints::<S>::splat(wave.simd(), low.values().cast_signed());
                for at in selection.vectors::<S>() {
                    let index =
                        small_product::<S>(high.read(wave, at), factor) + low.read(wave, at);
                    wave.set(into, at, index);
                }
            },
        );
        Self { column: into, top: self.values() * next.values() - 1 }
    }

    #[inline(always)]
    fn read<S: Simd>(self, wave: &Wave<'_, S>, at: At) -> Ints<S> {
        wave.get(self.column, at).cast_unsigned().min(self.top).cast_signed()
    }
}

type ScalarFunction = dyn Fn(&[u32]) -> i32 + Send + Sync;

#[derive(Clone)]
pub(super) struct TabulatedFormula {
    inputs: Vec<FormulaInput>,
    function: Arc<ScalarFunction>,
    /// The table is filled on first use, since a matchup may describe much that never happens.
    table: Arc<OnceLock<ValueTable>>,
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
        let entries = self.inputs.iter().fold(1, |all, it| it.values().saturating_mul(all));
        if entries > MOST_ENTRIES {
            return self.fight_by_fight(wave, selection, into);
        }
        let table = self.table.get_or_init(|| self.tabulate(entries));
        let index =
            self.inputs.iter().copied().reduce(|it, next| it.join(next, into, wave, selection));
        wave.look_up(table, [index.expect("there is an input").column, into], selection.listed());
    }

    fn tabulate(&self, entries: u32) -> ValueTable {
        let mut values = vec![0; self.inputs.len()];
        let entry = |mut index: u32| {
            for (value, input) in values.iter_mut().zip(&self.inputs).rev() {
                (*value, index) = (index % input.values(), index / input.values());
            }
            (self.function)(&values)
        };
        ValueTable::new((0..entries).map(entry).collect())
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
