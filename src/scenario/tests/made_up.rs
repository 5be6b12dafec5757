//! A game with every kind of field, packs and matchup keys.

use std::sync::Arc;

use serde_json::json;

use super::{assert_refused, at, pairs, rows};
use crate::engine::contract::{
    Attempt, CompiledMatchup, Field, FieldDefault, Fields, Fighter, Game, GameMetric,
    InvalidValues, Kind, Number, OwnRest, Record, Setup, SideLimits, Timing, Value,
};
use crate::scenario::source::document::Document;
use crate::scenario::{Registry, Scenario, ScenarioError};

struct Skirmish(Fields);

impl Game for Skirmish {
    fn name(&self) -> &str {
        "skirmish"
    }

    fn fields(&self) -> &Fields {
        &self.0
    }

    fn starter(&self) -> &str {
        "rules = 'skirmish'\nheroes.a.health = 50\nmonsters.wolf = { health = 9, tags.size = 1 }\n\
         monsters.bear = { extends = 'a', tags.size = 2 }\n"
    }

    fn check_fighter(
        &self,
        fighter: &Fighter<'_>,
        constants: &Record,
    ) -> Result<(), InvalidValues> {
        let too_long =
            |dice: &Value| dice.as_text().unwrap().len() as f64 > constants.number("longest");
        fighter.values.list("dice").iter().position(too_long).map_or(Ok(()), |index| {
            let paths = vec!["armour".into(), format!("dice[{index}]")];
            Err(InvalidValues {
                paths,
                problem: "the dice are too long".into(),
                remedy: "shorten them".into(),
            })
        })
    }

    fn metrics(&self, _: &[Fighter<'_>]) -> Vec<GameMetric> {
        Vec::new()
    }

    fn compile(&self, _: &Setup<'_>) -> Box<dyn CompiledMatchup> {
        unreachable!("it is only ever loaded")
    }

    fn timing(&self, _: &Setup<'_>) -> Timing {
        Timing { round_seconds: None, own_rest: OwnRest::Absent }
    }

    fn compile_line_ups(&self, _: &Attempt<'_>) -> Vec<Box<dyn CompiledMatchup>> {
        unreachable!("it is only ever loaded")
    }
}

fn games() -> Vec<Arc<dyn Game>> {
    let small = Number::whole(1.0, 100.0);
    let spell = vec![Field::new("circle", small, ""), Field::new("mana", small, "")];
    let weapon =
        vec![Field::new("skill", Kind::Text, ""), Field::new("upgrade", small, "").or(1.0)];
    let hands = Record(
        [("skill".into(), Value::Text("hand".into())), ("upgrade".into(), Value::Number(1.0))]
            .into_iter()
            .collect(),
    );
    let fighter = vec![
        Field::new("health", Number::whole(1.0, 1000.0), ""),
        Field::new("armour", small, "").or(FieldDefault::SameAs("health".into())),
        Field::new("dice", Kind::list(Kind::Text, 0, 3), "").or(FieldDefault::Empty),
        Field::new("spell", Kind::Table { fields: spell, shorthand: None }, "")
            .or(FieldDefault::Absent("none".into())),
        Field::new("weapon", Kind::Table { fields: weapon, shorthand: Some("skill".into()) }, "")
            .or(FieldDefault::Value(Value::Table(hands))),
    ];
    let game = Skirmish(Fields {
        hero: fighter.clone(),
        monster: fighter,
        constants: vec![Field::new("longest", small, "").or(5.0)],
        matchup: vec![Field::new("distance", small, "").or(1.0)],
        sides: SideLimits { max_foes: 3, ..SideLimits::DUEL },
    });
    vec![Arc::new(game)]
}

fn parse(text: &str) -> Result<Scenario, ScenarioError> {
    let registry = Registry { built_in: games, ..crate::commands::REGISTRY };
    Scenario::read(Document::parse(text)?, registry)
}

fn with(more: &str) -> String {
    format!("{}{more}", games()[0].starter())
}

#[test]
fn a_list_of_foes_is_one_pack() {
    let text = "matchups = [{ foe = ['wolf', 'wolf'] }, { foe = ['wolf', 'b*'] }, { foe = ['wolf'] }, { foe = 'wolf' }]";
    let mut scenario = parse(&with(text)).unwrap();
    assert_eq!(rows(&scenario), ["a,wolf + wolf,1", "a,wolf + bear,1 + 2", "a,wolf,1"]);
    scenario.keep_sides(None, Some("bear")).unwrap();
    assert_eq!(pairs(&scenario), ["a v wolf + bear"]);
    assert_eq!(parse(&scenario.to_json().to_string()).unwrap().matchups(), scenario.matchups());
}

const PACKS: &str =
    "matchups = [{ foe = 'wolf' }, { foe = ['wolf', 'wolf'] }, { foe = ['bear', 'wolf'] }]";

#[test]
fn a_target_takes_a_pack_by_its_whole_name() {
    let covered = |foe: &str| -> Vec<usize> {
        let target = format!("targets = [{{ foe = {foe}, win_rate.min = 0.5 }}]");
        let checks = parse(&with(&format!("{PACKS}\n{target}"))).unwrap().checks().unwrap();
        checks.iter().flat_map(|check| check.matchups()).collect()
    };
    assert_eq!(covered("'wolf'"), [0]);
    assert_eq!(covered("'monsters.*'"), [0]);
    assert_eq!(covered("'wolf*'"), [0, 1]);
    assert_eq!(covered("'bear + wolf'"), [2]);
    assert_eq!(covered("['wolf', 'wolf']"), [1]);
}

#[test]
fn a_filter_takes_a_pack_by_a_member_too() {
    let kept = |foe: &str| {
        let mut scenario = parse(&with(PACKS)).unwrap();
        scenario.keep_sides(None, Some(foe)).ok()?;
        Some(scenario.matchups().len())
    };
    assert_eq!(
        ["wolf", "b*", "wolf + wolf", "monsters.*"].map(kept),
        [Some(3), Some(1), Some(1), None]
    );
}

#[test]
fn a_pack_is_not_the_fighter_that_is_named_like_it() {
    let text = "monsters.'wolf + wolf'.health = 1\nmatchups = [{ foe = 'wolf + wolf' }, { foe = ['wolf', 'wolf'] }]";
    let scenario = parse(&with(text)).unwrap();
    let [one, pack] = [0, 1].map(|at| scenario.matchups()[at].key(scenario.entrants()));
    assert_eq!([one.to_string(), pack.to_string()], [r#"a vs "wolf + wolf""#, "a vs wolf + wolf"]);
    assert_ne!(one, pack);
}

#[test]
fn matchup_keys_have_paths_and_are_saved() {
    let mut scenario =
        parse(&with("matchups = [{ name = 'far', distance = 5 }, { foe = 'wolf' }]")).unwrap();
    scenario.set_all(&["matchups.far.distance*=1.5", "matchups[1].distance+=1"]).unwrap();
    let distances = scenario.matchups().iter().map(|matchup| matchup.options.number("distance"));
    assert_eq!(distances.collect::<Vec<_>>(), [8.0, 8.0, 2.0]);
    assert_eq!(parse(&scenario.to_json().to_string()).unwrap().matchups(), scenario.matchups());
}

#[test]
fn a_change_inside_a_default_or_shorthand_keeps_the_rest() {
    let mut scenario = parse(&with(
        "heroes.b = { health = 1, weapon = 'axe', dice = [7] }\nheroes.c.extends = 'b'",
    ))
    .unwrap();
    scenario.set_all(&["heroes.a.weapon.upgrade+=2", "heroes.c.weapon.upgrade=4"]).unwrap();
    assert_eq!(at(&scenario, "/monsters/bear/weapon"), json!({ "skill": "hand", "upgrade": 3 }));
    assert_eq!(at(&scenario, "/heroes/c/weapon"), json!({ "skill": "axe", "upgrade": 4 }));
    assert_eq!(at(&scenario, "/heroes/c/dice"), json!(["7"]));
}

#[test]
fn an_absent_table_can_be_filled_key_by_key() {
    let mut scenario = parse(&with("")).unwrap();
    assert_refused("§heroes.a.spell.circle=2", "needs `mana`", |change| scenario.set(change));
    scenario.set_all(&["heroes.a.spell.circle=2", "heroes.a.spell.mana=9"]).unwrap();
    assert_eq!(at(&scenario, "/heroes/a/spell"), json!({ "circle": 2, "mana": 9 }));
}

#[test]
fn a_new_constant_is_checked_against_every_fighter() {
    let mut scenario = parse(&with("heroes.a.dice = ['2d6']")).unwrap();
    assert!(scenario.set("constants.longest=2").unwrap_err().to_string().contains("too long"));
}

#[test]
fn refusals_name_their_place() {
    for (text, words) in [
        ("heroes.a.dice = ['2d6', §'1000d6']", "in `heroes.a`, the dice are too long"),
        ("heroes.b.health = §101", "`heroes.b.armour` cannot be 101"),
        (
            "matchups = [{ foe = §['wolf', 'wolf', 'wolf', 'wolf'] }]",
            "plays at most 3 on the foe's side",
        ),
        ("matchups = [{ foe = ['wolf', §'*'] }]", "name each member"),
        ("matchups = [{ foe = ['wolf', 'bear'], where = §'foe.size == 1' }]", "matches no"),
        ("matchups = [{ distance = 2 }, §{ foe = 'wolf' }]", "`a` against `wolf` is listed twice"),
    ] {
        assert_refused(&with(text), words, parse);
    }
}
