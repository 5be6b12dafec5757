//! The generator's limit: a fight that did nothing but take a random word for each swing.

use std::hint::black_box;

use crate::race::Entrant;

const LAP_FIGHTS: u64 = 4_000_000;

/// Six swings in each of the reference fight's rounds.
const WORDS_A_FIGHT: f64 = 6.0 * 8.280_690_2;

pub fn entrant() -> Entrant<'static> {
    let lap = || {
        black_box(fightlab::fold_random_words(black_box(
            (LAP_FIGHTS as f64 * WORDS_A_FIGHT) as u64,
        )));
        LAP_FIGHTS
    };
    ("the generator alone".into(), Box::new(lap))
}
