//! Reading the values that fighters, weapons, skills and buffs have in common.

use super::terms::{Ailment, DAMAGE_TYPES, DamageByType, Effects, StatValues};
use crate::engine::contract::Record;

pub(super) fn stats(values: &Record) -> StatValues {
    StatValues::read(|path| optional(values, path).unwrap_or(0.0))
}

pub(super) fn damage(values: &Record) -> DamageByType {
    DAMAGE_TYPES.map(|name| values.table("damage").number(name))
}

pub(super) fn effects(values: &Record) -> Effects {
    Ailment::ALL.map(|ailment| values.table("effects").number(ailment.name()))
}

pub(super) fn optional(values: &Record, path: &str) -> Option<f64> {
    values.get(path)?.as_number()
}

pub(super) fn text<'a>(values: &'a Record, path: &str) -> Option<&'a str> {
    values.get(path)?.as_text()
}
