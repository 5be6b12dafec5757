//! How often the statistics are right, over many seeds. Each calibration fails if it misses its goal.
//!
//! `cargo bench --bench calibration` runs them all; add `-- WORD` for those whose name holds the word.

mod attempts;
mod check;
mod comparing;
mod coverage;
#[path = "../support/menu.rs"]
mod menu;
mod paired;
#[path = "../../tests/support/project.rs"]
mod support;

#[allow(dead_code, reason = "shared with the tests, which use all of it")]
#[path = "../../tests/grinweld"]
mod oracle {
    pub mod differences;
    pub mod exact;
    pub mod fighters;
    pub mod odds;
}

// The exact solver looks for these at the root.
use oracle::{fighters, odds};

const CALIBRATIONS: &[(&str, fn())] = &[
    ("coverage of the summary's 95% intervals", coverage::summary),
    ("check: false alarms against a fresh baseline", check::false_alarms),
    ("check: targets that sit on the exact answer", check::exact_targets),
    ("check: a rare jackpot", check::jackpot),
    ("check: catching a move of one point", check::one_point),
    ("comparing: verdicts on ratios, steps and extremes", comparing::verdicts),
    ("comparing: differences in an own metric", comparing::paired),
    ("attempts: targets that sit on the exact answer", attempts::exact_targets),
    ("attempts: coverage of differences", attempts::differences),
    ("paired intervals: width", paired::width),
    ("paired intervals: coverage of weights", paired::weights),
];

fn main() {
    menu::run_chosen(CALIBRATIONS);
}
