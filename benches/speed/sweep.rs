//! A sweep against one large matchup, both as whole commands.

use crate::command::{REFERENCE, Run};

const LAPS: usize = 3;

const GRID: &str = "--sweep monsters.ogre.power=321:519:2 --sweep heroes.knight.str=111:210:1";

pub fn speed() {
    println!("  {:>22}{:>26}   ratio", "one matchup, M/s", "100 × 100 × 10,000, M/s");
    for _ in 0..LAPS {
        let large = 3e7 / Run::new(REFERENCE, "--fights 3e7").seconds();
        let swept = 1e8 / Run::new(REFERENCE, &format!("--fights 1e4 {GRID}")).seconds();
        println!("  {:>22.2}{:>26.2}   {:.2}", large / 1e6, swept / 1e6, swept / large);
    }
}
