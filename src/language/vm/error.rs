//! What to tell a designer whose rules cannot be worked out in some fight.

use super::compiled::Script;
use super::replay::shown;
use crate::engine::contract::Field;
use crate::engine::contract::explanation::CompactNumber;
use crate::engine::{RuntimeError, Side};
use crate::language::ir::lower::{Hazard, Trouble};
use crate::language::syntax::error::quoted;
use crate::language::syntax::fields::type_of;
use crate::language::syntax::tree::{MAX_DICE, Type};

const MOST_VALUES: usize = 24;

#[cold]
pub(super) fn breakdown(script: &Script, hazard: &Hazard, witness: f64) -> RuntimeError {
    let (rules, values) = (&script.file.rules, &script.values);
    let number = CompactNumber(witness + 0.0);
    let (problem, remedy) = match hazard.trouble {
        Trouble::Division if witness == 0.0 => {
            ("divides by zero".into(), "Guard it with `if`, or divide by `max(1, ...)`.")
        }
        Trouble::Division | Trouble::NotFinite => (
            "is not a finite number".into(),
            "Look for a root or logarithm of what is not positive, or a value that grows without end.",
        ),
        Trouble::NoRow => (
            format!("looks up {number}, which is below the table's first key"),
            "Add a row, or raise the key with `max`.",
        ),
        Trouble::EmptyRange => (
            "has nothing between its low and high end".into(),
            "Put the low end first, or raise the high one with `max`.",
        ),
        Trouble::DiceCount => (
            format!("rolls {number} dice, and the limit is 0 to {MAX_DICE}"),
            "Hold the count with `clamp`.",
        ),
        Trouble::DiceSides => {
            (format!("rolls dice with {number} sides"), "Give them at least one, or roll none.")
        }
        Trouble::NegativeCount => (
            format!("adds {number} to a counter, which can only grow"),
            "Count losses in a counter of their own.",
        ),
    };
    let (line, column) = rules.line_and_column(&hazard.span);
    let (code, actor) = (quoted(&rules.excerpt(&hazard.span)), &values.of(hazard.actor).name);
    // A sweep or the tuner may have chosen these, and replaying the fight needs them.
    let listed = [
        list("constants", &rules.names.constants, &values.constants),
        list(&values.of(Side::Hero).name, &rules.names.stats, &values.of(Side::Hero).stats),
        list(&values.of(Side::Foe).name, &rules.names.stats, &values.of(Side::Foe).stats),
    ];
    let [hero, foe] = Side::BOTH.map(|side| values.of(side).name.clone());
    RuntimeError {
        problem: format!(
            "{}:{line}:{column}: {code} {problem}, with {actor} as `self`",
            script.file.path
        ),
        remedy: format!("The values were:\n{}{remedy}", listed.concat()),
        hero,
        foe,
    }
}

fn list(owner: &str, fields: &[Field], values: &[f64]) -> String {
    let pair = |(field, &value): (&Field, &f64)| match type_of(field) {
        Type::Number => format!("{} = {value}", field.name),
        other => format!("{} = {}", field.name, shown(value, other)),
    };
    let pairs: Vec<String> = fields.iter().zip(values).take(MOST_VALUES).map(pair).collect();
    let more = if fields.len() > MOST_VALUES { ", ..." } else { "" };
    if pairs.is_empty() {
        String::new()
    } else {
        format!("  {owner}: {}{more}\n", pairs.join(", "))
    }
}
