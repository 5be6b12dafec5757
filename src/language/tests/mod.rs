//! Holds the compiled rules against a plain walk of their tree.

mod parties;
mod programs;
mod shortcuts;
mod walker;

use self::programs::random_rules;
use self::walker::Walker;
use super::ir::graph::{Op, QuantiseInput};
use super::*;
use crate::engine::contract::{Record, Value};
use crate::engine::{
    ActionTotals, Control, Effect, Event, FightRecord, FightSettings, Interrupted, Runner, Side,
    SimdLevel, Tally,
};

const PLAN: FightSettings = FightSettings { seed: 3, max_rounds: 6, damage_fights: 100 };

/// Each fighter has a health and an `a`; the hero alone is `keen`.
fn compile(text: &str, fighters: [[f64; 2]; 2]) -> CompiledRules {
    let game = RulesGame::read("test.rules", "test.rules", text)
        .unwrap_or_else(|error| panic!("{error:?} at `{}` in\n{text}", &text[error.span.clone()]));
    let fighters = [0, 1].map(|side| {
        let [health, a] = fighters[side].map(Value::Number);
        let values = [("health", health), ("a", a), ("keen", Value::Flag(side == 0))];
        Record(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
    });
    fuzz::matchup(&game, [&fighters[..1], &fighters[1..]])
}

fn random_matchup(seed: u64) -> CompiledRules {
    let fighters =
        [[[40.0, 3.0], [55.0, 0.0]], [[900.0, 1.5], [300.0, -7.0]], [[2e9, 1e9], [2e9, 0.3]]];
    compile(&program_that_fits(seed, false), fighters[seed as usize % 3])
}

fn program_that_fits(seed: u64, for_parties: bool) -> String {
    let fits = |text: &String| {
        !syntax::parser::parse("test.rules", text)
            .is_err_and(|error| error.problem.contains("the limit of"))
    };
    (0..).map(|attempt| random_rules(seed + (attempt << 32), for_parties)).find(fits).unwrap()
}

/// None is a whole number of vectors. They are more than a wave, more than a group of blocks, and less than a block.
fn fights_for(seed: u64) -> u64 {
    match seed % 81 {
        0 => 1061,
        20 | 40 | 60 => 277,
        _ => 19,
    }
}

fn runners() -> Vec<Runner> {
    let runner = |level| Runner::new(Some(1), level, Default::default()).unwrap();
    SimdLevel::available().into_iter().map(runner).collect()
}

/// Gives whether a fight failed a check, and the records of the fights before it.
fn assert_plays_as_it_reads(
    compiled: &CompiledRules,
    runners: &[Runner],
    plan: FightSettings,
    fights: u64,
) -> (bool, Vec<FightRecord>) {
    let (walker, text) = (Walker::new(compiled), &compiled.rules.text);
    let scalar = runners.last().unwrap();
    let (sound, walked) = match scalar.tally(&walker, plan, 0..fights) {
        Err(Interrupted::ByError(expected)) => {
            for runner in runners {
                let Err(Interrupted::ByError(found)) = runner.tally(compiled, plan, 0..fights)
                else {
                    panic!("{expected:?} is missed in\n{text}");
                };
                let is_same = (found.fight, found.round) == (expected.fight, expected.round)
                    && found.error.problem.contains(&expected.error.problem);
                assert!(is_same, "{found:?} is not {expected:?} in\n{text}");
            }
            (0..expected.fight, scalar.tally(&walker, plan, 0..expected.fight))
        }
        walked => (0..fights, walked),
    };
    let walked = walked.unwrap();
    for (total, most) in compiled.most_added(plan.max_rounds) {
        let fights = sound.end as f64;
        assert!(total.over(&walked) as f64 <= most * fights, "{total:?} passes {most} in\n{text}");
    }
    let records = scalar.records(&walker, plan, sound.clone());
    // Sampled fights have a program of their own.
    let unsampled = FightSettings { damage_fights: 0, ..plan };
    let walked_unsampled = scalar.tally(&walker, unsampled, sound.clone());
    for runner in runners {
        let mut tally = runner.tally(compiled, plan, sound.clone()).unwrap();
        if sound.end <= plan.damage_fights {
            assert_actions_add_up(&tally, text);
        }
        tally.actions.totals.clear();
        assert!(tally == walked, "{text}");
        assert!(runner.tally(compiled, unsampled, sound.clone()) == walked_unsampled, "{text}");
        assert!(runner.records(compiled, unsampled, sound.clone()) == records, "{text}");
    }
    (sound.end < fights, records.unwrap())
}

fn assert_actions_add_up(tally: &Tally, text: &str) {
    for side in Side::BOTH {
        let own = tally.actions.totals.iter().filter(|((actor, _), _)| actor.side == side);
        let sum =
            own.flat_map(|(_, totals)| *totals).fold(ActionTotals::default(), ActionTotals::plus);
        let all = tally.side(side);
        assert_eq!([sum.hits, sum.crits, sum.damage], [all.hits, all.crits, all.damage], "{text}");
    }
}

/// Counts the round's instructions of one kind.
fn count(compiled: &CompiledRules, is_it: impl Fn(Op) -> bool) -> usize {
    compiled.programs[1].instructions.iter().filter(|instruction| is_it(instruction.op)).count()
}

#[test]
fn random_programs_play_as_their_trees_read_on_every_instruction_set() {
    // FIGHTLAB_PROGRAMS tries more of them.
    let total = std::env::var("FIGHTLAB_PROGRAMS").map_or(400, |total| total.parse().unwrap());
    let (runners, mut faults, mut mixed) = (runners(), 0, 0);
    let kinds: [fn(Op) -> bool; 7] = [
        |op| matches!(op, Op::Estimate { key: Some(_), .. }),
        |op| matches!(op, Op::Estimate { key: None, .. }),
        |op| matches!(op, Op::FineUnit),
        |op| matches!(op, Op::Quantise { source: QuantiseInput::Whole, .. }),
        |op| matches!(op, Op::Quantise { source: QuantiseInput::Real, .. }),
        |op| op == Op::MultiplyIf,
        |op| matches!(op, Op::Damage(_)),
    ];
    let mut used = kinds.map(|_| 0);
    for seed in 0..total {
        let (compiled, fights) = (random_matchup(seed), fights_for(seed));
        let (broke, records) = assert_plays_as_it_reads(&compiled, &runners, PLAN, fights);
        faults += u64::from(broke);
        mixed += u64::from(records.windows(2).any(|pair| pair[0].damage != pair[1].damage));
        for (used, kind) in used.iter_mut().zip(kinds) {
            *used += u64::from(count(&compiled, kind) > 0);
        }
    }
    assert!(faults > total / 20 && mixed > total / 2, "{faults} faults, {mixed} with luck in them");
    assert!(used.iter().all(|&programs| programs > total / 40), "{used:?}");
}

#[test]
fn a_watched_fight_is_the_one_that_was_played_and_its_events_add_up() {
    let (runner, mut events) = (runners().remove(0), 0);
    for seed in 0..200 {
        let compiled = random_matchup(seed);
        let mut steps = compiled.explain().into_iter().flat_map(|section| section.steps);
        assert!(steps.all(|step| step.value.is_finite()));
        let mut health = compiled.full_health();
        let watched = compiled.replay(PLAN, seed, &Control::default(), &mut |event: Event| {
            match event.effect {
                Effect::Blow { removed, .. } | Effect::Damage { removed } => {
                    health[event.target] -= removed
                }
                Effect::Heal { restored } => health[event.target] += restored,
                _ => {}
            }
            assert_eq!(health, event.health, "program {seed}");
            let stages = event.stages.concat();
            assert!(!stages.contains("NaN") && !stages.contains("inf"), "{event:?}");
            events += 1;
        });
        let played = runner.records(&compiled, PLAN, seed..seed + 1);
        assert_eq!(watched.map(|replay| vec![replay.record]), played, "program {seed}");
        assert!(
            played.is_err() || played.unwrap()[0].hero_health == u64::from(health[0]),
            "program {seed}"
        );
    }
    assert!(events > 1500, "{events}");
}

#[test]
fn lanes_that_an_instruction_skips_reach_no_result() {
    for text in [
        // The conversion of `power` in the loop is seldom played.
        "counter n\nturn { let power = floor(d20 ^ 1.1)\n\
         repeat if chance(0.01%) { d6 } else { 0 } { if chance(50%) { self.n += power + d3 } }\n\
         hit(power + 1) }",
        // A pool is not rolled in a fight that is over.
        "action burn() { damage(foe, successes(9, 30%)) }\n\
         turn { if uniform(0, 1) < 0.5 + self.health / 500 { hit(d20) }\nburn() }",
        "turn { repeat d6 { if chance(50%) { damage(self, successes(9, 30%)) } } }",
    ] {
        let plan = FightSettings { max_rounds: 50, ..PLAN };
        assert_plays_as_it_reads(&compile(text, [[100.0, 0.0]; 2]), &runners(), plan, 5000);
    }
}

#[test]
fn the_fuzzer_finds_nothing_in_a_rules_file_cut_short_at_any_point() {
    let text = include_str!("../starter.rules");
    text.char_indices().for_each(|(end, _)| fuzz_rules(&text[..end]));
}
