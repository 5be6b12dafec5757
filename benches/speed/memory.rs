//! The command's peak memory, which must not grow with fights, with `max_rounds` or much with a sweep.

use crate::command::{REFERENCE, Run};

pub fn fights() {
    print_peaks(&[
        ("10^6 fights", "--fights 1e6"),
        ("10^9 fights", "--fights 1e9"),
        ("10^6 fights, max_rounds 10^6", "--fights 1e6 --set max_rounds=1_000_000"),
    ]);
}

pub fn sweep() {
    let points = |side: u32| {
        format!(
            "--fights 1 --sweep monsters.ogre.power=1:{side}:1 --sweep heroes.knight.str=1:{side}:1"
        )
    };
    print_peaks(&[("10,000 points", &points(100)), ("1,000,000 points", &points(1000))]);
}

fn print_peaks(runs: &[(&str, &str)]) {
    for (name, arguments) in runs {
        println!("  {name:<32}{}", Run::new(REFERENCE, arguments).peak_memory());
    }
}
