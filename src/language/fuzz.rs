//! The fuzzer's entry point. It lives here so that the compiler can stay private.

use std::sync::LazyLock;

use super::vm::compiled::CompiledRules;
use super::{Remedy, RulesGame};
use crate::engine::contract::{
    CompiledMatchup, Field, FieldDefault, Fighter, Kind, Record, Role, Setup, Value,
};
use crate::engine::{Control, FightSettings, Interrupted, Runner, SimdLevel, Simulation};

const PLAN: FightSettings = FightSettings { seed: 1, max_rounds: 3, damage_fights: FIGHTS };
const FIGHTS: u64 = 9;

static RUNNER: LazyLock<Runner> =
    LazyLock::new(|| Runner::new(Some(1), SimdLevel::Auto, Default::default()).unwrap());

/// Panics unless the text is refused with a place in it, or else compiles, explains itself and plays the same fights
/// in vectors as in a replay.
pub fn fuzz_rules(text: &str) {
    let game = match RulesGame::read("fuzz.rules", "fuzz.rules", text) {
        Ok(game) => game,
        Err(error) => {
            assert!(text.get(error.span.clone()).is_some());
            return assert!(!matches!(error.remedy, Remedy::OneOf(names) if names.is_empty()));
        }
    };
    let stats = [[20.0, 12.0], [3.0, 0.0], [1e12, 7.0]][text.len() % 3];
    let compiled = duel(&game, &stats.map(|wanted| filled(&game.fields.hero, wanted)));
    let mut steps = compiled.explain().into_iter().flat_map(|section| section.steps);
    assert!(steps.all(|step| step.value.is_finite()));
    let replay = |fight| compiled.replay(PLAN, fight, &Control::default(), &mut drop);
    match RUNNER.records(&compiled, PLAN, 0..FIGHTS) {
        Ok(records) => assert_eq!(records.last(), Some(&replay(FIGHTS - 1).unwrap().record)),
        Err(Interrupted::ByError(failed)) => {
            assert_eq!(replay(failed.fight), Err(Interrupted::ByError(failed)))
        }
        Err(Interrupted::OnRequest) => unreachable!("nothing stops the runner"),
    }
}

/// Compiles a hero against a monster, with the constants at their defaults.
pub(super) fn duel(game: &RulesGame, [hero, monster]: &[Record; 2]) -> CompiledRules {
    let setup = Setup {
        constants: &filled(&game.fields.constants, 0.0),
        heroes: vec![Fighter { name: "hero", role: Role::Hero, values: hero }],
        foes: vec![Fighter { name: "monster", role: Role::Monster, values: monster }],
        options: &Record::default(),
    };
    CompiledRules::new(&game.rules, &setup)
}

/// Gives each field its default, or else the value nearest to `wanted` that it allows.
fn filled(fields: &[Field], wanted: f64) -> Record {
    let value = |field: &Field| match (&field.default, &field.kind) {
        (FieldDefault::Value(value), _) => value.clone(),
        (_, Kind::Number(bounds)) => Value::Number(wanted.clamp(bounds.min, bounds.max)),
        (_, Kind::Table { fields, .. }) => Value::Table(filled(fields, wanted)),
        _ => Value::Flag(true),
    };
    Record(fields.iter().map(|field| (field.name.clone(), value(field))).collect())
}
