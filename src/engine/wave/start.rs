//! Fills the columns for the start of a wave. It is the same for every game, and so is compiled once.

use fearless_simd::prelude::*;

use super::{At, Cells};
use crate::engine::generator::Xoshiro;
use crate::engine::layout::{GENERATOR, HERO_HEALTH, ROUND_WORD};
use crate::engine::simd::with_simd;
use crate::engine::simulation::{Batch, Purpose};
use crate::engine::{ByteBlock, Layout};

/// Gives a generator to each of the `live` fights of a batch that follow the `done` ones.
pub fn seed(batch: &Batch<'_>, layout: &Layout, columns: &mut [Cells], done: usize, live: usize) {
    // This column is free until a round begins.
    let offsets = &mut columns[ROUND_WORD.0].0[..live];
    match batch.purpose {
        Purpose::Repeat(fights) => offsets.copy_from_slice(&fights[done..][..live]),
        _ => number(offsets, done),
    }
    with_simd!(batch.level, simd => simd.vectorize(
        #[inline(always)]
        || seed_with(simd, batch, layout, columns, live)
    ));
}

#[inline(always)]
fn seed_with<S: Simd>(
    simd: S,
    batch: &Batch<'_>,
    layout: &Layout,
    columns: &mut [Cells],
    live: usize,
) {
    let (seed, first, within) =
        (batch.settings.seed, batch.fights.start, [S::u32s::splat(simd, 0); 2]);
    // Lanes without a fight roll too, and with words of 0 each of their rolls would lie on a boundary.
    for at in At::all::<S>(live.next_multiple_of(ByteBlock::<S>::LEN)) {
        let offsets = columns[ROUND_WORD.0].get(simd, at).cast_unsigned();
        set_generator(layout, columns, at, Xoshiro::for_lanes(simd, seed, first, offsets, within));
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

/// Gives the layout's columns their first values. If there is a column for their numbers, they follow `done` fights.
pub fn fill(layout: &Layout, columns: &mut [Cells], done: usize, live: usize) {
    for (cells, &start) in columns[HERO_HEALTH.0..].iter_mut().zip(&layout.starts) {
        cells.0[..live].fill(start);
    }
    if let Some(numbers) = columns.get_mut(layout.numbers().0) {
        number(&mut numbers.0[..live], done);
    }
}

fn number(cells: &mut [i32], first: usize) {
    cells.iter_mut().enumerate().for_each(|(lane, cell)| *cell = (first + lane) as i32);
}
