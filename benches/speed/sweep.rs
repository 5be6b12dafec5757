//! A sweep against one large matchup, both as whole commands, and a sweep's memory.

use std::time::Instant;

use crate::memory::{peak_kilobytes, run};

const LAPS: usize = 3;

const GRID: &str = "--sweep monsters.ogre.power=321:519:2 --sweep heroes.knight.str=111:210:1";
const MILLION: &str = "--sweep monsters.ogre.power=1:1000:1 --sweep heroes.knight.str=101:1100:1";

pub fn speed() {
    let fights_per_second = |arguments: &str, fights: f64| {
        let out = tempfile::tempdir().unwrap();
        let start = Instant::now();
        assert!(run(arguments, out.path()).status().unwrap().success());
        fights / start.elapsed().as_secs_f64()
    };
    println!("  {:>22}{:>26}   ratio", "one matchup, M/s", "100 × 100 × 10,000, M/s");
    for _ in 0..LAPS {
        let large = fights_per_second("--fights 3e7", 3e7);
        let swept = fights_per_second(&format!("--fights 1e4 {GRID}"), 1e8);
        println!("  {:>22.2}{:>26.2}   {:.2}", large / 1e6, swept / 1e6, swept / large);
    }
}

pub fn memory() {
    for (points, sweeps) in [("10,000", GRID), ("1,000,000", MILLION)] {
        match peak_kilobytes(&format!("--fights 1 {sweeps}")) {
            Some(peak) => println!("  {points} points: {:.1} MB", peak as f64 / 1e3),
            None => return println!("  measured on Linux only"),
        }
    }
}
