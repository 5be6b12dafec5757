//! A matchup pays only for the mechanics that it uses.

use super::*;
use crate::engine::contract::{Field, FieldDefault, Fighter, Kind, Record, Role, Setup, Value};
use crate::games::stoneshard::terms::Ailment;

/// The fields' defaults, with numbers at some paths. A table that has none of them is left out if it may be.
fn record(fields: &[Field], prefix: &str, numbers: &[(&str, f64)]) -> Record {
    let value = |field: &Field| {
        let path = format!("{prefix}{}", field.name);
        let is_given = numbers.iter().any(|(given, _)| given.starts_with(&path));
        let number = numbers.iter().find(|(given, _)| *given == path);
        let value = match (number, &field.kind, &field.default) {
            (Some(&(_, number)), ..) => Value::Number(number),
            (_, _, FieldDefault::Value(value)) => value.clone(),
            (_, _, FieldDefault::Absent(_)) if !is_given => return None,
            (_, Kind::Table { fields, .. }, _) => {
                Value::Table(record(fields, &format!("{path}."), numbers))
            }
            (_, Kind::List { .. }, _) => Value::List(Vec::new()),
            _ => Value::Table(Record::default()),
        };
        Some((field.name.clone(), value))
    };
    Record(fields.iter().filter_map(value).collect())
}

/// Two fighters with a plain weapon, and these figures besides.
fn kernel(hero: &[(&str, f64)], foe: &[(&str, f64)]) -> StoneshardKernel {
    let fields = crate::games::stoneshard::fields::fields();
    let plain = [("health", 50.0), ("main_hand.damage.slashing", 9.0)];
    let [hero, foe] = [hero, foe].map(|own| record(&fields.hero, "", &[own, &plain].concat()));
    let fighter = |values| Fighter { name: "", role: Role::Hero, values };
    StoneshardKernel::compile(MatchupFighters::read(
        &Setup {
            constants: &record(&fields.constants, "", &[]),
            heroes: vec![fighter(&hero)],
            foes: vec![fighter(&foe)],
            options: &record(&fields.matchup, "", &[]),
        },
        false,
    ))
}

#[test]
fn a_plain_duel_is_two_passes_over_two_healths() {
    let stats = [
        ("accuracy", 80.0),
        ("dodge", 10.0),
        ("fumble", 20.0),
        ("crit", 5.0),
        ("protection", 2.0),
        ("resistances.physical", 15.0),
        ("main_hand.damage.fire", 3.0),
    ];
    let plain = kernel(&stats, &stats);
    assert_eq!((plain.steps.count(), plain.layout.further_state()), (2, 0));
}

#[test]
fn what_cannot_happen_is_left_out() {
    type Figures<'a> = &'a [(&'a str, f64)];
    let idle: [(Figures, Figures); 6] = [
        (&[("main_hand.effects.bleed", 50.0)], &[("resistances.bleed", 100.0)]),
        (&[("main_hand.range", 5.0)], &[("block", 50.0), ("block_power", 5.0), ("counter", 50.0)]),
        (&[("block", 50.0)], &[("block_power", 5.0)]),
        (&[("tactics.bandages.count", 3.0)], &[]),
        (&[("energy_restoration", 90.0)], &[("energy", 500.0)]),
        (&[], &[("resistances.control", -50.0)]),
    ];
    for (hero, foe) in idle {
        let kernel = kernel(hero, foe);
        assert_eq!(
            (kernel.steps.count(), kernel.layout.further_state()),
            (2, 0),
            "{hero:?} {foe:?}"
        );
    }
}

#[test]
fn a_condition_costs_a_column_and_two_passes_for_its_bearer_alone() {
    let kernel = kernel(&[("main_hand.effects.bleed", 50.0)], &[]);
    assert_eq!((kernel.steps.count(), kernel.layout.further_state()), (4, 1));
    assert!(kernel.states[1].ailment(Ailment::Bleed).is_some());
}
