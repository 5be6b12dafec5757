//! Holds random programs for parties against the walker.

use std::collections::HashSet;
use std::mem::discriminant;

use super::{PLAN, assert_plays_as_it_reads, fights_for, program_that_fits, runners};
use crate::engine::contract::{Record, Value};
use crate::language::syntax::tree::{Expr, ExprKind};
use crate::language::{RulesGame, fuzz};

const SIDES: [[usize; 2]; 7] = [[2, 3], [1, 1], [3, 1], [1, 4], [2, 2], [4, 5], [3, 3]];
/// These lie on both sides of the sizes at which a set needs wider lanes.
const LARGE_SIDES: [[usize; 2]; 5] = [[7, 7], [2, 8], [15, 3], [1, 16], [32, 17]];
/// The highest healths that lanes of 8 and 16 bits hold, and the next.
const TOP_HEALTHS: [f64; 4] = [127.0, 128.0, 32_767.0, 32_768.0];

fn game(seed: u64) -> RulesGame {
    let text = program_that_fits(seed, true);
    RulesGame::read("test.rules", "test.rules", &text)
        .unwrap_or_else(|error| panic!("{error:?} at `{}` in\n{text}", &text[error.span.clone()]))
}

/// Fighters with the same number are alike.
fn fighter(number: usize, top_health: f64) -> Record {
    let word = |index: usize| Value::Text(["fire", "ice", "wood"][index % 3].into());
    let values = [
        ("health", Value::Number([40.0, 25.0, 90.0, 7.0, top_health][number % 5])),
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
        let (index, top_health) = (seed as usize, TOP_HEALTHS[seed as usize / 5 % 4]);
        let [heroes, foes] =
            if index % 14 == 13 { LARGE_SIDES[index / 14 % 5] } else { SIDES[index % 7] };
        // In every third program the foes are all alike, so that their stats fold.
        let number = |place: usize| index + if index % 3 == 0 { place.min(heroes) } else { place };
        let fighters = Vec::from_iter((0..heroes + foes).map(|it| fighter(number(it), top_health)));
        let compiled = fuzz::matchup(&game(seed), [&fighters[..heroes], &fighters[heroes..]]);
        let fights = fights_for(seed);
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
fn a_whole_side_keeps_all_its_members_at_every_width() {
    let text = "stat a, keen: flag
        counter seen
        initiative { d6 }
        fn holds(group: set, who: fighter) { any(group where it == who) }
        opening {
            self.seen += pick(all_foes).position + 100 * count(all_allies)
            self.seen += lowest(all_foes, it.health).position + highest(all_allies, it.health).position
            self.seen += (pick(all_foes where it.position > 8) or self).position
            self.seen += count(all_allies where it.position > 7) + (first(all_foes where it.position > 16) or self).position
            if holds(all_foes, pick(everyone)) { self.seen += 1 }
        }
        turn { hit(pick(foes), d20); self.seen += highest(all_foes, it.health).position }";
    let (game, runners) = (RulesGame::read("t.rules", "t.rules", text).unwrap(), runners());
    for [heroes, foes] in [[32, 32], [32, 2], [1, 32], [31, 16], [8, 15]] {
        let fighters = Vec::from_iter((0..heroes + foes).map(|it| fighter(it, 127.0)));
        let compiled = fuzz::matchup(&game, [&fighters[..heroes], &fighters[heroes..]]);
        let (broke, _) = assert_plays_as_it_reads(&compiled, &runners, PLAN, 19);
        assert!(!broke, "{heroes} against {foes}");
    }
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
