//! The compiled rules against a plain walk of their tree.

mod programs;
mod walker;

use self::programs::random_rules;
use self::walker::Walker;
use super::*;
use crate::engine::{Control, Effect, Event, Interrupted, Plan, Runner, SimdLevel};
use crate::rules::custom::graph::Op;
use crate::rules::{Fallback, Field, Kind, Role, Value};

const PLAN: Plan = Plan { seed: 3, max_rounds: 6, damage_fights: 100 };

fn defaults(fields: &[Field]) -> Record {
    let value = |field: &Field| match (&field.fallback, &field.kind) {
        (Fallback::Value(value), _) => value.clone(),
        (_, Kind::Table { fields, .. }) => Value::Table(defaults(fields)),
        _ => Value::Number(1.0),
    };
    Record(fields.iter().map(|field| (field.name.clone(), value(field))).collect())
}

/// Each fighter has a health and an `a`; the hero alone is `keen`.
fn compiled(text: &str, fighters: [[f64; 2]; 2]) -> Script {
    let game = Custom::read("test.rules", "test.rules", text).unwrap_or_else(|mistake| {
        panic!("{mistake:?} at `{}` in\n{text}", &text[mistake.span.clone()])
    });
    let [hero, monster] = [0, 1].map(|side| {
        let [health, a] = fighters[side].map(Value::Number);
        let values = [("health", health), ("a", a), ("keen", Value::Flag(side == 0))];
        Record(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
    });
    game.script(&Setup {
        constants: &defaults(&game.fields.constants),
        hero: Fighter { name: "hero", role: Role::Hero, values: &hero },
        foes: vec![Fighter { name: "monster", role: Role::Monster, values: &monster }],
        options: &Record::default(),
    })
}

fn random_script(seed: u64) -> Script {
    let fighters =
        [[[40.0, 3.0], [55.0, 0.0]], [[900.0, 1.5], [300.0, -7.0]], [[2e9, 1e9], [2e9, 0.3]]];
    compiled(&random_rules(seed), fighters[seed as usize % 3])
}

fn runners() -> Vec<Runner> {
    let runner = |level| Runner::new(Some(1), level, Default::default()).unwrap();
    SimdLevel::available().into_iter().map(runner).collect()
}

#[test]
fn random_programs_play_as_their_trees_read_on_every_instruction_set() {
    // FIGHTLAB_PROGRAMS tries more of them.
    let count = std::env::var("FIGHTLAB_PROGRAMS").map_or(400, |count| count.parse().unwrap());
    let (runners, mut faults, mut mixed) = (runners(), 0, 0);
    let scalar = runners.last().unwrap();
    for seed in 0..count {
        // Neither is a whole number of vectors, and the first is more than a tile.
        let fights = if seed % 20 == 0 { 275 } else { 19 };
        let script = random_script(seed);
        let (walker, text) =
            (Walker::new(&script.file.rules, &script.values), &script.file.rules.text);
        let (sound, walked) = match scalar.tally(&walker, PLAN, 0..fights) {
            Err(Interrupted::ByFault(expected)) => {
                for runner in &runners {
                    let Err(Interrupted::ByFault(found)) = runner.tally(&script, PLAN, 0..fights)
                    else {
                        panic!("program {seed} misses {expected:?}\n{text}");
                    };
                    let is_same = (found.fight, found.round) == (expected.fight, expected.round)
                        && found.breakdown.problem.contains(&expected.breakdown.problem);
                    assert!(is_same, "program {seed}: {found:?} is not {expected:?}\n{text}");
                }
                faults += 1;
                (0..expected.fight, scalar.tally(&walker, PLAN, 0..expected.fight))
            }
            walked => (0..fights, walked),
        };
        // Merging no fights changes nothing but the width of the bins, which only the compiler can foresee.
        let mut walked = walked.unwrap();
        walked.merge(&scalar.tally(&script, PLAN, 0..0).unwrap());
        let records = scalar.records(&walker, PLAN, sound.clone());
        for runner in &runners {
            assert!(
                runner.tally(&script, PLAN, sound.clone()).as_ref() == Ok(&walked),
                "program {seed}\n{text}"
            );
            assert!(
                runner.records(&script, PLAN, sound.clone()) == records,
                "program {seed}\n{text}"
            );
        }
        mixed +=
            u64::from(records.unwrap().windows(2).any(|pair| pair[0].damage != pair[1].damage));
    }
    assert!(faults > count / 20 && mixed > count / 2, "{faults} faults, {mixed} with luck in them");
}

#[test]
fn a_watched_fight_is_the_one_that_was_played_and_its_events_add_up() {
    let (runner, mut events) = (runners().remove(0), 0);
    for seed in 0..200 {
        let script = random_script(seed);
        assert!(
            script
                .explain()
                .iter()
                .flat_map(|section| &section.steps)
                .all(|step| step.value.is_finite())
        );
        let mut health = script.full_health();
        let watched = script.replay(PLAN, seed, &Control::default(), &mut |event: Event| {
            match event.effect {
                Effect::Blow { removed, .. } | Effect::Damage { removed } => {
                    health[event.target] -= removed
                }
                Effect::Heal { restored } => health[event.target] += restored,
                Effect::Miss | Effect::Other => {}
            }
            assert_eq!(health, event.health, "program {seed}");
            assert!(
                !event.stages.concat().contains("NaN") && !event.stages.concat().contains("inf"),
                "{event:?}"
            );
            events += 1;
        });
        let played = runner.records(&script, PLAN, seed..seed + 1);
        assert_eq!(watched.map(|replay| vec![replay.record]), played, "program {seed}");
        assert!(played.is_err() || played.unwrap()[0].hero_health == health[0], "program {seed}");
    }
    assert!(events > 1500, "{events}");
}

#[test]
fn what_is_fixed_is_folded_and_whole_numbers_stay_in_32_bits() {
    let text = "stat a, keen: flag\nstate poison = 0, unused = 0
        turn {
            if d20 + self.a >= 10 + sqrt(foe.a) * 1.5 { hit(2d6 * floor(self.a / 2)); foe.poison = 3 }
            if self.a > 100 { self.unused = uniform(0, 1) }
            self.poison = max(0, self.poison - 1)
        }";
    let script = compiled(text, [[50.0, 5.0], [50.0, 4.0]]);
    let round = &script.programs[1];
    assert_eq!(round.registers[1], 0, "no doubles");
    let count = |is_it: fn(Op) -> bool| {
        round.instructions.iter().filter(|instruction| is_it(instruction.op)).count()
    };
    assert_eq!(count(|op| matches!(op, Op::Chance { .. })), 2, "each d20 is one comparison");
    assert_eq!(count(|op| matches!(op, Op::Load(_))), 4, "two healths and two poisons");
}
