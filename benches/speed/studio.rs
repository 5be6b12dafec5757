//! How soon the studio has a new picture after a slider moves, and whether its memory grows.

#[path = "../../tests/support/studio.rs"]
mod client;

use std::process::Command;
use std::time::Instant;

use client::Studio;

use crate::command::{LAUNCH, Run, memory_of};
use crate::support::FIGHTLAB;

/// Each has a slider's name, its saved value and the size of a move.
type Slider = (&'static str, f64, f64);
const EVERYWHERE: Slider = ("constants.hit.melee_base", 55.0, 1.0 / 128.0);
const ONE_MONSTER: Slider = ("monsters.mudback.power", 115.0, 1.0);

const TRIES: usize = 11;
const MOVES: usize = 1000;

fn open() -> Studio {
    let arguments = ["studio", LAUNCH, "--port", "0", "--no-open"];
    let mut studio = Studio::start(Command::new(FIGHTLAB).args(arguments));
    studio.settled();
    studio
}

/// Moves a slider to a value that it has not had, and waits until the first picture of that has been read.
fn first_picture(studio: &mut Studio, (name, value, step): Slider, nth: usize) {
    let revision = studio.slide(name, value + (nth + 1) as f64 * step);
    studio.until(|status| status["picture"]["revision"] == revision);
}

/// The studio has only just opened, so the first moves share the cores with its search for safe ranges.
pub fn speed() {
    let run = Run::new(LAUNCH, "").median_seconds(3);
    for slider in [EVERYWHERE, ONE_MONSTER] {
        let mut studio = open();
        let mut times = [Vec::new(), Vec::new()];
        for nth in 0..TRIES {
            let start = Instant::now();
            first_picture(&mut studio, slider, nth);
            times[0].push(start.elapsed().as_secs_f64() / run);
            studio.settled();
            times[1].push(start.elapsed().as_secs_f64() / run);
        }
        times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
        let (first, slowest, exact) =
            (times[0][TRIES / 2], times[0][TRIES - 1], times[1][TRIES / 2]);
        println!(
            "  {}: first picture in {first:.3} (at worst {slowest:.3}) and exact in {exact:.2} of the run's {run:.2} s",
            slider.0
        );
    }
}

pub fn memory() {
    let mut studio = open();
    studio.until(|status| status["draft"]["ranges_note"].is_null());
    for nth in 0..MOVES {
        first_picture(&mut studio, EVERYWHERE, nth);
        if [MOVES / 10, MOVES / 2, MOVES].contains(&(nth + 1)) {
            studio.settled();
            let megabytes = memory_of(studio.child.id(), "VmRSS:").unwrap_or(f64::NAN) / 1e3;
            println!("  after {:>5} moves: {megabytes:.1} MB", nth + 1);
        }
    }
}
