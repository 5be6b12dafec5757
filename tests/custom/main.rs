//! Rules files: the shipped games against exact solutions, and the language against figures worked out by hand.

#[path = "../support/mod.rs"]
pub mod support;

mod chain;
mod dice;
mod games;
mod in_a_row;
mod meaning;
mod parties;
mod party_meaning;
mod refusals;
mod stats;
mod twin;

use fightlab::MatchupResult;

const SETTINGS: &str = "fights = 20\nmax_rounds = 1";

/// A scenario with these rules in it. The hero has 1,000 health, and the monster 1,000,000,000.
fn scenario(rules: &str) -> String {
    format!(
        "rules = {{ file = 'test.rules', text = '''{rules}''' }}\n{SETTINGS}\n\
         heroes.hero.health = 1000\nmonsters.monster.health = 1e9\n"
    )
}

/// Plays the hero's turn against a monster that does nothing. `settings` take the place of [`SETTINGS`].
fn turn(declarations: &str, body: &str, settings: &str) -> MatchupResult {
    let text = scenario(&format!("{declarations}\nhero turn {{ {body} }}\nmonster turn {{ }}"));
    support::play(&text.replace(SETTINGS, settings))
}
