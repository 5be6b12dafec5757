//! `cargo bench` runs every benchmark; `cargo bench -- WORD` those whose name holds the word.

mod command;
mod custom;
mod earlier;
mod grinds;
mod grinweld;
mod helbreath;
mod limit;
mod memory;
#[path = "../support/menu.rs"]
mod menu;
mod parties;
mod python;
mod race;
mod report;
mod rosters;
mod scaling;
mod stoneshard;
mod studio;
#[path = "../../tests/support/project.rs"]
mod support;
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
    ("grinds against their single fight", grinds::speed),
    ("grinds and their memory", grinds::memory),
    ("parties against their twin", parties::speed),
    ("parties of 32: compiling and memory", parties::largest),
    ("runs against an earlier build", earlier::runs),
    ("idle game against an earlier build", earlier::idle),
    ("threads", grinweld::threads),
    ("report", report::cost),
    ("rosters", rosters::load),
    ("scaling of launch", scaling::launch),
    ("scaling of each command", scaling::commands),
    ("compare with one change", scaling::compare),
    ("small run", scaling::small_run),
    ("memory by fights and rounds", memory::fights),
    ("memory by points", memory::sweep),
    ("studio after a slider moves", studio::speed),
    ("studio memory", studio::memory),
    ("sweep speed", sweep::speed),
    ("variants against a sweep", sweep::variants),
    ("tune the ogre", tune::ogre),
    ("tune to restore launch", tune::restore_launch),
    ("tune to rebalance launch", tune::rebalance_launch),
    ("tune the curves of a launch", tune::curves),
    ("tune to restore helbreath", tune::restore_helbreath),
    ("tune to restore stoneshard", tune::restore_stoneshard),
];

fn main() {
    menu::run_chosen(BENCHMARKS);
}
