//! A sweep against one large matchup, both as whole commands.

use crate::command::{REFERENCE, Run};

const LAPS: usize = 3;

const GRID: &str = "--sweep monsters.ogre.power=321:519:2 --sweep heroes.knight.str=111:210:1";

/// The same 200 values as a file of variants may take at most 1.5 times as long.
pub fn variants() {
    let folder = tempfile::tempdir().unwrap();
    let rows = (301..=500).map(|power| format!("power {power},{power}\n"));
    let file = folder.path().join("variants.csv");
    std::fs::write(&file, format!("variant,monsters.ogre.power\n{}", String::from_iter(rows)))
        .unwrap();
    println!("  {:>8}{:>12}{:>14}   ratio", "fights", "sweep, ms", "variants, ms");
    for fights in [100, 10_000] {
        let run = |flags: &str| Run::new(REFERENCE, &format!("--fights {fights} {flags}"));
        let swept = run("--sweep monsters.ogre.power=301:500:1").median_seconds(9);
        let varied = run("--variants").with_path(&file).median_seconds(9);
        println!(
            "  {fights:>8}{:>12.1}{:>14.1}   {:.2}",
            swept * 1e3,
            varied * 1e3,
            varied / swept
        );
    }
}

pub fn speed() {
    println!("  {:>22}{:>26}   ratio", "one matchup, M/s", "100 × 100 × 10,000, M/s");
    for _ in 0..LAPS {
        let large = 3e7 / Run::new(REFERENCE, "--fights 3e7").seconds();
        let swept = 1e8 / Run::new(REFERENCE, &format!("--fights 1e4 {GRID}")).seconds();
        println!("  {:>22.2}{:>26.2}   {:.2}", large / 1e6, swept / 1e6, swept / large);
    }
}
