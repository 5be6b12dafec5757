//! The reference fight in numba and numpy, each in a process of its own that plays a lap when asked.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::race::Entrant;

const LAP_FIGHTS: u64 = 200_000;

/// The exact solver's win rate and mean rounds, and how far a lap may be from each: about five standard errors.
const EXACT: [(f64, f64); 2] = [(0.726_780_3, 0.005), (8.280_690_2, 0.035)];

/// None, unless `benches/python/run` has named an interpreter.
pub fn entrants() -> Vec<Entrant<'static>> {
    let Some(python) = std::env::var_os("FIGHTLAB_PYTHON") else { return Vec::new() };
    let entrant = |library: &str| -> Entrant<'static> {
        let player = RefCell::new(Player::start(&python, library));
        // The first lap imports and compiles.
        player.borrow_mut().lap();
        (library.into(), Box::new(move || player.borrow_mut().lap()))
    };
    vec![entrant("numpy"), entrant("numba")]
}

struct Player {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Player {
    fn start(python: &OsStr, library: &str) -> Self {
        let mut command = Command::new(python);
        command.args(["-B", "benches/python/laps.py", library]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn lap(&mut self) -> u64 {
        writeln!(self.child.stdin.as_ref().unwrap(), "{LAP_FIGHTS}").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let figures: Vec<f64> = answer.split_whitespace().flat_map(str::parse).collect();
        let is_near = |(figure, (exact, room)): (&f64, (f64, f64))| (figure - exact).abs() < room;
        assert!(
            figures.len() == EXACT.len() && figures.iter().zip(EXACT).all(is_near),
            "not the reference fight: {answer}"
        );
        LAP_FIGHTS
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        _ = self.child.wait();
    }
}
