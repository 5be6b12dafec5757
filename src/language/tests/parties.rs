//! Holds random programs for parties against the walker.

use std::collections::HashSet;
use std::mem::discriminant;

use super::{PLAN, assert_plays_as_it_reads, program_that_fits, runners};
use crate::engine::contract::{Record, Value};
use crate::language::syntax::tree::{Expr, ExprKind};
use crate::language::{RulesGame, fuzz};

const SIDES: [[usize; 2]; 7] = [[2, 3], [1, 1], [3, 1], [1, 4], [2, 2], [4, 5], [3, 3]];

fn game(seed: u64) -> RulesGame {
    let text = program_that_fits(seed, true);
    RulesGame::read("test.rules", "test.rules", &text)
        .unwrap_or_else(|error| panic!("{error:?} at `{}` in\n{text}", &text[error.span.clone()]))
}

/// Fighters with the same number are alike.
fn fighter(number: usize) -> Record {
    let word = |index: usize| Value::Text(["fire", "ice", "wood"][index % 3].into());
    let values = [
        ("health", Value::Number([40.0, 25.0, 90.0, 7.0, 300.0][number % 5])),
        ("a", Value::Number([3.0, 0.0, 1.5, -7.0][number % 4])),
        ("keen", Value::Flag(number.is_multiple_of(2))),
        ("kind", word(number)),
        ("skills", Value::List((number..number + number % 3).map(word).collect())),
        ("weapon", Value::Text(["1d8+2", "3d4", "5", "2d6-3"][number % 4].into())),
    ];
    Record(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
}

#[test]
fn random_party_programs_play_as_their_trees_read_on_every_instruction_set() {
    // FIGHTLAB_PROGRAMS tries more of them.
    let total = std::env::var("FIGHTLAB_PROGRAMS").map_or(140, |total| total.parse().unwrap());
    let (runners, mut faults, mut mixed, mut outcomes) = (runners(), 0, 0, HashSet::new());
    for seed in 0..total {
        let [heroes, foes] = if seed % 70 == 69 { [32, 17] } else { SIDES[seed as usize % 7] };
        // In every third program the foes are all alike, so that their stats fold.
        let number =
            |index: usize| seed as usize + if seed % 3 == 0 { index.min(heroes) } else { index };
        let fighters = Vec::from_iter((0..heroes + foes).map(number).map(fighter));
        let compiled = fuzz::matchup(&game(seed), [&fighters[..heroes], &fighters[heroes..]]);
        let fights = if seed % 70 == 0 { 531 } else { 19 };
        println!("program {seed}, {heroes} against {foes}");
        let (broke, records) = assert_plays_as_it_reads(&compiled, &runners, PLAN, fights);
        faults += u64::from(broke);
        mixed += u64::from(records.windows(2).any(|pair| pair[0].damage != pair[1].damage));
        outcomes.extend(records.iter().map(|record| record.outcome.code()));
    }
    assert!(faults > total / 50 && faults < total / 3, "{faults} faults");
    assert!(mixed > total / 2 && outcomes.len() == 4, "{mixed} with luck in them, {outcomes:?}");
}

#[test]
fn random_party_programs_use_every_kind_of_expression_and_roll() {
    fn note(expr: &Expr, kinds: &mut Vec<ExprKind>) {
        kinds.push(expr.kind);
        expr.parts.iter().for_each(|part| note(part, kinds));
    }
    let mut kinds = Vec::new();
    for game in (0..140).map(game) {
        game.rules.routines.iter().for_each(|routine| note(&routine.body, &mut kinds));
    }
    let roll =
        |kind: &ExprKind| if let ExprKind::Roll(roll, _) = kind { Some(*roll as u8) } else { None };
    let rolls: HashSet<_> = kinds.iter().filter_map(roll).collect();
    let kinds: HashSet<_> = kinds.iter().map(discriminant).collect();
    assert_eq!((kinds.len(), rolls.len()), (53, 8));
}

// TEMP
#[test]
#[ignore]
fn reduce() {
    std::panic::set_hook(Box::new(|_| {}));
    let var = |n: &str, d: u64| std::env::var(n).map_or(d, |t| t.parse().unwrap());
    let runners = runners();
    let mut shown = 0;
    for seed in var("FROM", 0)..var("TO", 140) {
        let [heroes, foes] = if seed % 70 == 69 { [32, 17] } else { SIDES[seed as usize % 7] };
        let number =
            |index: usize| seed as usize + if seed % 3 == 0 { index.min(heroes) } else { index };
        let fighters = Vec::from_iter((0..heroes + foes).map(number).map(fighter));
        let fails = |text: &str| -> Option<String> {
            let game = RulesGame::read("t.rules", "t.rules", text).ok()?;
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
                let c = fuzz::matchup(&game, [&fighters[..heroes], &fighters[heroes..]]);
                let w = super::Walker::new(&c);
                if let (Ok(a), Ok(b)) =
                    (runners[0].tally(&w, PLAN, 0..19), runners[0].tally(&c, PLAN, 0..19))
                {
                    let (a, b) = (format!("{a:?}"), format!("{b:?}"));
                    if let Some(at) = a.bytes().zip(b.bytes()).position(|(x, y)| x != y) {
                        let f = at.saturating_sub(90);
                        panic!(
                            "walker {}\ncompil {}",
                            &a[f..a.len().min(at + 60)],
                            &b[f..b.len().min(at + 60)]
                        );
                    }
                }
                assert_plays_as_it_reads(&c, &runners, PLAN, 19);
                use crate::engine::{Simulation, contract::CompiledMatchup};
                let r = c.replay(PLAN, 3, &Default::default(), &mut drop).map(|r| vec![r.record]);
                assert!(r == runners[0].records(&c, PLAN, 3..4), "replay differs");
                if heroes < 9 {
                    c.explain();
                }
            }))
            .err()
            .map(|e| {
                e.downcast_ref::<String>()
                    .cloned()
                    .unwrap_or_else(|| format!("{:?}", e.downcast_ref::<&str>()))
            })
        };
        let mut lines: Vec<String> =
            program_that_fits(seed, true).lines().map(String::from).collect();
        let Some(first) = fails(&lines.join("\n")) else { continue };
        shown += 1;
        if shown > var("SHOW", 6) {
            println!(
                "seed {seed}: {}",
                first.chars().take(100).collect::<String>().replace('\n', " ")
            );
            continue;
        }
        for _ in 0..2 {
            let mut i = 0;
            while i < lines.len() {
                let (mut depth, mut j) = (0, i);
                loop {
                    depth +=
                        lines[j].matches('{').count() as i32 - lines[j].matches('}').count() as i32;
                    j += 1;
                    if depth <= 0 || j == lines.len() {
                        break;
                    }
                }
                let tries = [
                    [&lines[..i], &lines[j..]].concat(),
                    [&lines[..i], &lines[(i + 1).min(j - 1)..j - 1], &lines[j..]].concat(),
                ];
                match tries.into_iter().find(|t| fails(&t.join("\n")).is_some()) {
                    Some(t) => lines = t,
                    None => i += 1,
                }
            }
        }
        let text = lines.join("\n");
        println!(
            "=== seed {seed} {heroes}v{foes}\n{text}\n--> {}",
            fails(&text).unwrap().replace(&text, "").chars().take(700).collect::<String>()
        );
    }
}
