//! The generator's limit: a fight that did nothing but take a random word for each swing.

use std::hint::black_box;

use crate::race::Entrant;

/// The engine's own generator, which the library keeps private.
#[allow(dead_code, unused_imports, reason = "the library uses the rest")]
#[path = "../../src/engine"]
pub mod engine {
    mod generator;
    mod lanes;
    mod simd;

    use fearless_simd::prelude::*;
    use generator::Xoshiro;
    pub use simd::SimdLevel;

    /// Makes at least this many words with the best instruction set, and folds them into one.
    pub fn draw(words: u64) -> u32 {
        simd::with_simd!(SimdLevel::Auto.detect().unwrap(), simd => simd.vectorize(
            #[inline(always)]
            || draw_with(simd, words)
        ))
    }

    #[inline(always)]
    fn draw_with<S: Simd>(simd: S, words: u64) -> u32 {
        // Two generators, so that neither waits for its last step.
        let (mut first, mut second) =
            (Xoshiro::for_fights(simd, 1, 0), Xoshiro::for_fights(simd, 2, 0));
        let mut folded = S::u32s::splat(simd, 0);
        for _ in 0..words.div_ceil(2 * S::u32s::LEN as u64) {
            folded ^= first.next() ^ second.next();
        }
        folded.reduce_sum()
    }
}

const LAP_FIGHTS: u64 = 4_000_000;

/// Six swings in each of the reference fight's rounds.
const WORDS_A_FIGHT: f64 = 6.0 * 8.280_690_2;

pub fn entrant() -> Entrant<'static> {
    let lap = || {
        black_box(engine::draw(black_box((LAP_FIGHTS as f64 * WORDS_A_FIGHT) as u64)));
        LAP_FIGHTS
    };
    ("the generator alone".into(), Box::new(lap))
}
