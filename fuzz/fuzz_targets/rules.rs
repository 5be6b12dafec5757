//! Any text is either refused with a place in it, or compiles, explains itself and plays the same fights in
//! vectors as it does when watched one by one.

#![no_main]
#![allow(dead_code, unused_imports, reason = "the layers above these two are left out")]

// By path, so that nothing has to be public and the rest of the program is not built.
#[path = "../../src/engine/mod.rs"]
mod engine;
#[path = "../../src/games/mod.rs"]
mod rules;

use std::sync::LazyLock;

use engine::{Control, Interrupted, Plan, Runner, SimdLevel};
use rules::custom::{Custom, Remedy};
use rules::{Fallback, Field, Fighter, Game, Kind, Record, Role, Setup, Value};

const PLAN: Plan = Plan { seed: 1, max_rounds: 3, damage_fights: 9 };
const FIGHTS: u64 = 9;

static RUNNER: LazyLock<Runner> =
    LazyLock::new(|| Runner::new(Some(1), SimdLevel::Auto, Default::default()).unwrap());

/// Each field's default, or else the nearest that it allows to `wanted`.
fn filled(fields: &[Field], wanted: f64) -> Record {
    let value = |field: &Field| match (&field.fallback, &field.kind) {
        (Fallback::Value(value), _) => value.clone(),
        (_, Kind::Number(bounds)) => Value::Number(wanted.clamp(bounds.min, bounds.max)),
        (_, Kind::Table { fields, .. }) => Value::Table(filled(fields, wanted)),
        _ => Value::Flag(true),
    };
    Record(fields.iter().map(|field| (field.name.clone(), value(field))).collect())
}

fn play(game: &Custom, [hero, monster]: [f64; 2]) {
    let fields = game.fields();
    let (hero, monster) = (filled(&fields.hero, hero), filled(&fields.monster, monster));
    let matchup = game.compile(&Setup {
        constants: &filled(&fields.constants, 0.0),
        hero: Fighter { name: "hero", role: Role::Hero, values: &hero },
        foes: vec![Fighter { name: "monster", role: Role::Monster, values: &monster }],
        options: &Record::default(),
    });
    let sections = matchup.explain();
    assert!(sections.iter().flat_map(|section| &section.steps).all(|step| step.value.is_finite()));
    let simulation = matchup.simulation();
    let watch = |fight| simulation.replay(PLAN, fight, &Control::default(), &mut drop);
    match RUNNER.records(simulation, PLAN, 0..FIGHTS) {
        Ok(records) => assert_eq!(records.last(), Some(&watch(FIGHTS - 1).unwrap().record)),
        Err(Interrupted::ByFault(fault)) => {
            assert_eq!(watch(fault.fight), Err(Interrupted::ByFault(fault)))
        }
        Err(Interrupted::OnRequest) => unreachable!("nobody asks"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    match Custom::read("fuzz.rules", "fuzz.rules", &text) {
        Ok(game) => play(&game, [[20.0, 12.0], [3.0, 0.0], [1e12, 7.0]][text.len() % 3]),
        Err(mistake) => {
            assert!(text.get(mistake.span.clone()).is_some());
            assert!(!matches!(mistake.remedy, Remedy::OneOf(names) if names.is_empty()));
        }
    }
});
