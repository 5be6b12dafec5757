//! Parties on a rules file against their twin, and what the largest line-ups cost to compile.

#[allow(dead_code, reason = "shared with the tests, which read the totals")]
#[path = "../../tests/custom/twin.rs"]
mod twin;

use std::hint::black_box;
use std::time::Instant;

use fightlab::{RunOptions, Scenario, run};

use self::twin::LineUp;
use crate::command::Run;
use crate::race;

const RULES: &str = include_str!("../../tests/custom/data/skirmish.rules");

pub fn speed() {
    println!("  {:<22}{:<8}{:>14}{:>14}   times the twin", "", "", "twin fights/s", "fightlab");
    for (name, line_up, fights) in [
        ("skirmish", LineUp::skirmish(), 500_000),
        ("five against eight", LineUp::five_against_eight(), 100_000),
        ("25 against 25", LineUp::armies(25), 20_000),
    ] {
        let scenario = scenario(&line_up, fights);
        let levels = race::vector_levels();
        let play_twin = || {
            black_box(line_up.run(black_box(1), fights));
            fights
        };
        let mut contenders: Vec<race::Contender<'_>> = vec![Box::new(play_twin)];
        contenders.extend(levels.iter().map(|&level| race::product(&scenario, 1, level)));
        let laps = race::race(&contenders);
        for (level, own) in levels.iter().zip(&laps[1..]) {
            let (level, ratio) = (level.name(), own.over(&laps[0]).summary(2));
            println!(
                "  {name:<22}{level:<8}{:>14.0}{:>14.0}   {ratio}",
                laps[0].median(),
                own.median()
            );
        }
    }
}

pub fn largest() {
    let (line_up, options) = (LineUp::armies(32), RunOptions::default().threads(1));
    let scenario = scenario(&line_up, 1);
    let time = |_| {
        let start = Instant::now();
        black_box(run(&scenario, &options).unwrap());
        start.elapsed().as_secs_f64()
    };
    let mut times = Vec::from_iter((0..15).map(time));
    times.sort_by(f64::total_cmp);
    println!("  {:<44}{:.1} ms", "compiling 32 against 32, and one fight", times[7] * 1e3);

    let peak = Run::on_text(&line_up.to_toml(&large_rules()), "run --fights 2000").peak_memory();
    println!("  {:<44}{peak}", "32 against 32 with 100 states and skills");
}

fn scenario(line_up: &LineUp, fights: u64) -> Scenario {
    Scenario::parse(&format!("fights = {fights}\n{}", line_up.to_toml(RULES))).unwrap()
}

/// Each skill has a cooldown and a choice of target of its own.
fn large_rules() -> String {
    let (mut text, mut uses) = (RULES.to_owned(), String::new());
    for skill in 0..100 {
        text += &format!(
            "state ready{skill} = 0\naction skill{skill}() {{\n\
             let victim = highest(foes, it.health + it.ready{skill})\n\
             if d20 + self.to_hit >= victim.ac {{ hit(victim, d4 + self.bonus) }} else {{ miss(victim) }}\n\
             self.ready{skill} = round + 3\n}}\n"
        );
        uses += &format!("if round >= self.ready{skill} and chance(1%) {{ skill{skill}() }}\n");
    }
    text + &format!("end {{\n{uses}}}\n")
}
