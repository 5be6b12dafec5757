//! How the whole command's time grows with fights and with matchups, and how little it can be.

use std::path::Path;

use crate::command::{LAUNCH, REFERENCE, Run};

pub fn launch() {
    let text = std::fs::read_to_string(LAUNCH).unwrap();
    let scenario: toml::Table = text.parse().unwrap();
    let fights = scenario["fights"].as_integer().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let base = Run::new(LAUNCH, "").median_seconds(5);
    println!("  launch.toml takes {base:.2} s; times that:");
    for times in [10, 100] {
        let more_fights = Run::new(LAUNCH, &format!("--fights {}", fights * times)).seconds();
        let larger = folder.path().join("larger.toml");
        std::fs::write(&larger, with_each_hero(times, &scenario)).unwrap();
        let more_matchups = Run::new(larger.to_str().unwrap(), "").seconds();
        println!(
            "  {times:>3} times the fights: {:>5.1}    {times:>3} times the matchups: {:>5.1}",
            more_fights / base,
            more_matchups / base
        );
    }
}

/// launch.toml with this many of each of its heroes.
fn with_each_hero(times: i64, launch: &toml::Table) -> String {
    let mut text = format!("extends = {:?}\n", Path::new(LAUNCH).canonicalize().unwrap());
    for hero in launch["heroes"].as_table().unwrap().keys() {
        text.extend((1..times).map(|copy| format!("heroes.{hero}_{copy}.extends = {hero:?}\n")));
    }
    text
}

pub fn small_run() {
    let seconds = Run::new(REFERENCE, "--fights 1000").median_seconds(51);
    println!("  1,000 reference fights, with every file: {:.1} ms", seconds * 1e3);
}
