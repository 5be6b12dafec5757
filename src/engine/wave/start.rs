//! Fills the columns for the start of a wave. It is the same for every game, and so is compiled once.

use fearless_simd::prelude::*;

use super::{At, Cells};
use crate::engine::Layout;
use crate::engine::generator::Xoshiro;
use crate::engine::layout::{GENERATOR, HERO_HEALTH};
use crate::engine::simd::with_simd;
use crate::engine::simulation::Batch;

/// Gives each of so many consecutive fights its generator.
pub fn seed(batch: &Batch<'_>, layout: &Layout, columns: &mut [Cells], first: u64, live: usize) {
    with_simd!(batch.level, simd => simd.vectorize(
        #[inline(always)]
        || seed_with(simd, batch.settings.seed, layout, columns, first, live)
    ));
}

#[inline(always)]
fn seed_with<S: Simd>(
    simd: S,
    seed: u64,
    layout: &Layout,
    columns: &mut [Cells],
    first: u64,
    live: usize,
) {
    for at in At::all::<S>(live) {
        set_generator(layout, columns, at, Xoshiro::for_fights(simd, seed, first + at.0 as u64));
    }
}

#[inline(always)]
pub fn set_generator<S: Simd>(
    layout: &Layout,
    columns: &mut [Cells],
    at: At,
    mut generator: Xoshiro<S>,
) {
    // Keys multiply this word for a whole fight under `FightDice`. Were it 0, or nearly all trailing zeros, a few
    // fights in a billion would roll the same numbers over and over.
    generator.0[0] |= u32::from(!layout.rolls_by_round);
    for (column, word) in GENERATOR.into_iter().zip(generator.0) {
        columns[column.0].set::<S>(at, word.cast_signed());
    }
}

/// Gives the layout's columns their first values, and numbers the fights in the column after those, if there is one.
pub fn fill(layout: &Layout, columns: &mut [Cells], live: usize) {
    for (cells, &start) in columns[HERO_HEALTH.0..].iter_mut().zip(&layout.starts) {
        cells.0[..live].fill(start);
    }
    if let Some(numbers) = columns.get_mut(layout.columns()) {
        for (number, cell) in numbers.0[..live].iter_mut().enumerate() {
            *cell = number as i32;
        }
    }
}
