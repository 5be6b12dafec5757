//! The fuzzer's entry point. It lives here so that the compiler can stay private.

use std::sync::LazyLock;

use super::vm::compiled::CompiledRules;
use super::{Remedy, RulesGame};
use crate::engine::contract::{
    CompiledMatchup, Field, FieldDefault, Fighter, Game, Kind, Record, Role, Setup, Value,
};
use crate::engine::{Control, FightSettings, Interrupted, Runner, SimdLevel, Simulation};

const SETTINGS: FightSettings = FightSettings { seed: 1, max_rounds: 3, damage_fights: FIGHTS };
const FIGHTS: u64 = 9;
/// Longer loops are sound, but the fuzzer would take them for a hang.
const MOST_PASSES: usize = 20_000;

static RUNNER: LazyLock<Runner> =
    LazyLock::new(|| Runner::new(Some(1), SimdLevel::Auto, Default::default()).unwrap());

/// Panics unless the text is refused with a place in it, or else compiles, explains itself and plays the same fights
/// in vectors as in a replay, both one against one and two against three.
pub fn fuzz_rules(text: &str) {
    let game = match RulesGame::read("fuzz.rules", "fuzz.rules", text) {
        Ok(game) => game,
        Err(error) => {
            for error in error.later.iter().chain([&*error]) {
                assert!(text.get(error.span.clone()).is_some());
                assert!(!matches!(&error.remedy, Remedy::OneOf(names) if names.is_empty()));
            }
            return;
        }
    };
    let stats = [[20.0, 12.0], [3.0, 0.0], [1e12, 7.0]][text.len() % 3];
    let [hero, monster] = stats.map(|wanted| filled(&game.fields.hero, wanted));
    let constants = filled(&game.fields.constants, 0.0);
    let is_valid = |values| {
        game.check_fighter(&Fighter { name: "", role: Role::Hero, values }, &constants).is_ok()
    };
    let most_passes = game.rules.routines.iter().map(|routine| routine.body.passes).max();
    if game.check_constants(&constants).is_err()
        || !is_valid(&hero)
        || !is_valid(&monster)
        || most_passes > Some(MOST_PASSES)
    {
        return;
    }
    let line_up = [hero.clone(), monster.clone(), monster, hero.clone(), hero];
    play(&matchup(&game, [&line_up[..1], &line_up[1..2]]));
    play(&matchup(&game, [&line_up[..2], &line_up[2..]]));
}

fn play(compiled: &CompiledRules) {
    let mut steps = compiled.explain().into_iter().flat_map(|section| section.steps);
    assert!(steps.all(|step| step.value.is_finite()));
    let replay = |fight| compiled.replay(SETTINGS, fight, &Control::default(), &mut drop);
    match RUNNER.records(compiled, SETTINGS, 0..FIGHTS) {
        Ok(records) => assert_eq!(records.last(), Some(&replay(FIGHTS - 1).unwrap().record)),
        Err(Interrupted::ByError(failed)) => {
            assert_eq!(replay(failed.fight), Err(Interrupted::ByError(failed)))
        }
        Err(Interrupted::OnRequest) => unreachable!("nothing stops the runner"),
    }
}

/// Compiles heroes against monsters, with the constants at their defaults.
pub(super) fn matchup(game: &RulesGame, [heroes, monsters]: [&[Record]; 2]) -> CompiledRules {
    let setup = Setup {
        constants: &filled(&game.fields.constants, 0.0),
        heroes: heroes
            .iter()
            .map(|values| Fighter { name: "hero", role: Role::Hero, values })
            .collect(),
        foes: monsters
            .iter()
            .map(|values| Fighter { name: "monster", role: Role::Monster, values })
            .collect(),
        options: &Record::default(),
    };
    CompiledRules::new(&game.rules, &setup)
}

/// Gives each field its default, or else the value nearest to `wanted` that it allows. A formula is left to the game.
fn filled(fields: &[Field], wanted: f64) -> Record {
    let value = |field: &Field| match (&field.default, &field.kind) {
        (FieldDefault::Value(value), _) => value.clone(),
        (_, Kind::Number(bounds)) => Value::Number(wanted.clamp(bounds.min, bounds.max)),
        (_, Kind::Table { fields, .. }) => Value::Table(filled(fields, wanted)),
        (_, Kind::Dice) => Value::Text("2d6+1".into()),
        (_, Kind::Choice(words)) => Value::Text(words[wanted as usize % words.len()].clone()),
        (_, Kind::List { .. }) => Value::List(Vec::new()),
        _ => Value::Flag(true),
    };
    let written = fields.iter().filter(|field| !matches!(field.default, FieldDefault::Absent(_)));
    Record(written.map(|field| (field.name.clone(), value(field))).collect())
}
