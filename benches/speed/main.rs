//! `cargo bench` runs every benchmark; `cargo bench -- WORD` those whose name holds the word.

mod custom;
mod grinweld;
mod helbreath;
mod memory;
mod race;
mod report;
mod rosters;
mod stoneshard;
mod sweep;
mod tune;

// The exact solver looks for these at the root.
use grinweld::oracle::{fighters, odds};

const BENCHMARKS: &[(&str, fn())] = &[
    ("grinweld reference fight", grinweld::reference),
    ("grinweld long fight with healing", grinweld::healing),
    ("helbreath against a monster", helbreath::monster),
    ("helbreath between characters", helbreath::characters),
    ("stoneshard plain duel", stoneshard::duel),
    ("stoneshard plain pack of three", stoneshard::pack),
    ("stoneshard duel with skills", stoneshard::duel_with_skills),
    ("stoneshard pack of three with skills", stoneshard::pack_with_skills),
    ("rules file reference fight", custom::reference),
    ("threads", grinweld::threads),
    ("report", report::cost),
    ("rosters", rosters::load),
    ("memory", memory::peak),
    ("sweep speed", sweep::speed),
    ("sweep of a million points", sweep::memory),
    ("tune the ogre", tune::ogre),
    ("tune to restore launch", tune::restore_launch),
    ("tune to rebalance launch", tune::rebalance_launch),
    ("tune to restore helbreath", tune::restore_helbreath),
    ("tune to restore stoneshard", tune::restore_stoneshard),
];

fn main() {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    for (name, benchmark) in BENCHMARKS {
        if words.iter().all(|word| name.contains(word)) {
            println!("\n{name}");
            benchmark();
        }
    }
}
