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

/// A scenario with these rules in it. The hero has 1,000 health, and the monster 1,000,000,000.
fn scenario(rules: &str) -> String {
    format!(
        "rules = {{ file = 'test.rules', text = '''{rules}''' }}\nfights = 20\nmax_rounds = 1\n\
         heroes.hero.health = 1000\nmonsters.monster.health = 1e9\n"
    )
}
