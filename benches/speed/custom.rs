//! The reference fight on a rules file, against Grinweld's twin.

use crate::grinweld::oracle::fighters::Duel;
use crate::grinweld::oracle::twin::Twin;
use crate::race;

pub fn reference() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios/custom/reference.toml");
    let duel = Duel::reference();
    race::against_twin(&format!("extends = {path:?}"), |seed, fights| {
        Twin::new(&duel, seed).run(fights)
    });
}
