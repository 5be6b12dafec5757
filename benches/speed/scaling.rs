//! How the whole command's time grows with fights and with matchups, and how little it can be.

use std::path::Path;
use std::time::Instant;

use crate::command::{LAUNCH, REFERENCE, Run};

pub fn launch() {
    let text = std::fs::read_to_string(LAUNCH).unwrap();
    let scenario: toml::Table = text.parse().unwrap();
    let fights = scenario["fights"].as_integer().unwrap();
    let base = Run::new(LAUNCH, "").median_seconds(5);
    println!("  launch.toml takes {base:.2} s; times that:");
    for times in [10, 100] {
        let more_fights = Run::new(LAUNCH, &format!("--fights {}", fights * times)).seconds();
        let more_matchups = Run::on_text(&with_each_hero(times, &scenario), "run").seconds();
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

const ONE_CHANGE: &str = "compare --set monsters.m1.power=500";

pub fn commands() {
    println!("  {:<10}{:>22}{:>22}", "", "1,000 matchups", "10,000 matchups");
    for arguments in ["run", "check --no-baseline", ONE_CHANGE, "tune --set monsters.*.power*=1.4"]
    {
        let [few, many] = [1_000, 10_000].map(|count| {
            let (mut run, start) = (Run::on_text(&bestiary(count), arguments), Instant::now());
            let memory = run.peak_memory();
            format!("{:.2} s, {memory}", start.elapsed().as_secs_f64())
        });
        println!("  {:<10}{few:>22}{many:>22}", arguments.split(' ').next().unwrap());
    }
}

pub fn compare() {
    let text = bestiary(100_000);
    let [run, compare] = ["run", ONE_CHANGE].map(|it| Run::on_text(&text, it).seconds());
    println!("  100,000 matchups: {compare:.1} s, or {:.2} of a run", compare / run);
}

/// One hero beats each of these monsters about three times in four.
fn bestiary(count: u32) -> String {
    let mut text = String::from(
        "rules = 'grinweld'
        fights = 2000
        heroes.knight = { vit = 1200, str = 160, dex = 110, wc = 21, ac = 22, slots = ['weapon', 'weapon'] }
        targets = [{ win_rate = { min = '60%', max = '95%' } }]
        tune = { 'monsters.*.power' = { scale = [0.5, 2] } }
        [monsters]\n",
    );
    for nth in 1..=count {
        let (health, power) = (1000 + nth % 50, 440 + nth % 31);
        text += &format!(
            "m{nth} = {{ health = {health}, power = {power}, dex = 100, ac = 20, wc = 22 }}\n"
        );
    }
    text
}

pub fn small_run() {
    let seconds = Run::new(REFERENCE, "--fights 1000").median_seconds(51);
    println!("  1,000 reference fights, with every file: {:.1} ms", seconds * 1e3);
}
