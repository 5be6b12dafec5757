//! The rules' own figures, and each truncating stage against plain integer arithmetic.

mod figures;
mod stages;

use fearless_simd::prelude::*;
use fearless_simd::{Fallback as Scalar, Level};

use super::damage::{DamageTable, Defences};
use super::fields::fields;
use super::formulas::HelbreathFormulas;
use super::stats::HelbreathFighter;
use crate::engine::contract::explanation::Explanation;
use crate::engine::contract::{Field, FieldDefault, Kind, Record, Role, Value};
use crate::engine::{Ints, Layout};

/// An attacker and a defender whose values can be changed quickly.
struct Bench {
    sides: [HelbreathFighter; 2],
    constants: Record,
}

const ME: usize = 0;
const THEM: usize = 1;

impl Bench {
    /// A level 1 character with a staff and a spell, against a monster or against one in a chest piece and a shield.
    fn new(defender: Role) -> Self {
        let fields = fields();
        let sides = [Role::Hero, defender].map(|role| HelbreathFighter {
            name: String::new(),
            role,
            values: defaults(if role == Role::Hero { &fields.hero } else { &fields.monster }),
        });
        let mut bench = Self { sides, constants: defaults(&fields.constants) };
        bench.skill("staff");
        bench
    }

    fn put(&mut self, side: usize, path: &str, value: Value) -> &mut Self {
        let (mut record, mut path) = (&mut self.sides[side].values, path);
        while let Some((first, rest)) = path.split_once('.') {
            let Value::Table(inner) = &mut record.0[first] else { panic!("{first} is no table") };
            (record, path) = (inner, rest);
        }
        record.0.insert(path.into(), value);
        self
    }

    fn set(&mut self, side: usize, path: &str, number: i64) -> &mut Self {
        self.put(side, path, Value::Number(number as f64))
    }

    fn word(&mut self, side: usize, path: &str, word: &str) -> &mut Self {
        self.put(side, path, Value::Text(word.into()))
    }

    fn skill(&mut self, skill: &str) -> &mut Self {
        self.word(ME, "weapon.skill", skill)
    }

    fn talents(&mut self, side: usize, talents: &[&str]) -> &mut Self {
        let words = talents.iter().map(|&it| Value::Text(it.into())).collect();
        self.put(side, "talents", Value::List(words))
    }

    fn work<T>(&self, work: impl FnOnce(&mut HelbreathFormulas<'_>) -> T) -> T {
        let [attacker, defender] = self.sides.each_ref().map(|side| side.stats(&self.constants));
        let explanation = &mut Explanation::disabled();
        work(&mut HelbreathFormulas { attacker, defender, explanation })
    }

    /// The kernel's table for these inputs of the absorption stage.
    fn damage(&self, incoming: Vec<f64>, full_health: i32) -> DamageTable {
        let defences = self.work(|it| Defences::compile(it, &mut Layout::new(&[1], &[1])));
        DamageTable::new(incoming, &defences, full_health)
    }
}

/// Every default, with 1 for a required number and every optional table present.
fn defaults(fields: &[Field]) -> Record {
    let value = |field: &Field| match (&field.default, &field.kind) {
        (FieldDefault::Value(value), _) => Some(value.clone()),
        (_, Kind::Table { fields, .. }) => Some(Value::Table(defaults(fields))),
        (FieldDefault::Required, Kind::Number(_)) => Some(Value::Number(1.0)),
        _ => None,
    };
    Record(fields.iter().filter_map(|field| Some((field.name.clone(), value(field)?))).collect())
}

/// Gives the table's entries for these blows. A softening hide must give the same in scalar lanes and in this processor's best.
fn in_lanes(damage: &DamageTable, blows: &[i32], health: i32) -> Vec<i64> {
    #[inline(always)]
    fn with<S: Simd>(simd: S, damage: &DamageTable, blows: &[i32], health: i32) -> Vec<i64> {
        let Some(hide) = damage.softening else {
            return blows.iter().map(|&row| damage.table.entries()[row as usize].into()).collect();
        };
        let mut amounts = Vec::with_capacity(blows.len());
        for chunk in blows.chunks(Ints::<S>::LEN) {
            let mut lanes = Ints::<S>::splat(simd, -1);
            lanes.as_mut_slice()[..chunk.len()].copy_from_slice(chunk);
            let lanes = hide.amounts::<S>(&damage.incoming, lanes, Ints::<S>::splat(simd, health));
            amounts.extend(lanes.as_slice()[..chunk.len()].iter().map(|&it| i64::from(it)));
        }
        amounts
    }
    let amounts = fearless_simd::dispatch!(Level::new(), simd => with(simd, damage, blows, health));
    assert_eq!(amounts, with(Scalar::new(), damage, blows, health));
    amounts
}
