//! What a roster's columns probably mean. A guess only shapes the entry that a message offers.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::grid::{Column, Grid};
use super::heading::{self, folded};
use super::numeral::Numeral;
use super::spec::RosterSpec;
use crate::engine::contract::{Field, Kind, Unit};
use crate::scenario::model::Glob;

/// Games use the words of each list for one and the same stat.
const SYNONYMS: [&[&str]; 8] = [
    &["health", "hp", "hitpoints", "life", "maxhp", "hpmax", "mhp", "vit", "vitality"],
    &["dex", "agility", "agi"],
    &["power", "attack", "atk", "damage", "dmg"],
    &["ac", "armour", "armor", "armourclass", "armorclass", "defence", "defense", "def"],
    &["wc", "weaponclass"],
    &["ntl", "int", "intelligence"],
    &["xp", "exp", "experience"],
    &["extends", "parent", "base", "inherits"],
];

const NAME_WORDS: [&str; 10] =
    ["name", "title", "enemy", "monster", "creature", "unit", "mob", "hero", "character", "label"];

/// These head numbers that are no stat.
const COUNTERS: [&str; 7] = ["id", "no", "nr", "index", "number", "level", "tier"];

pub(super) fn synonyms(heading: &str) -> Option<&'static [&'static str]> {
    let word = folded(heading);
    SYNONYMS.into_iter().find(|words| words.contains(&&*word))
}

/// Names are words rather than numbers or files, may be headed like names, and differ from each other.
pub(super) fn names<'c>(grid: &Grid<'_>, free: &[&'c Column]) -> Option<&'c Column> {
    let is_word = |text: &&&str| {
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_file =
            (2..=4).contains(&extension.len()) && extension.chars().all(char::is_alphanumeric);
        Numeral::leading(text).is_none() && !is_file && !text.contains('/') && text.len() <= 80
    };
    let merit = |column: &&&Column| {
        let (sample, key) = (grid.sample(column), folded(&column.heading));
        let are_words = 2 * sample.iter().filter(is_word).count() > sample.len();
        let says_so = (NAME_WORDS.contains(&&*key), key.contains("name"));
        (are_words, says_so, HashSet::<&str>::from_iter(sample).len(), Reverse(column.index))
    };
    free.iter().max_by_key(merit).copied()
}

/// Tells whether a column is headed like one that numbers the rows, or runs 1, 2, 3.
pub(super) fn is_counter(grid: &Grid<'_>, column: &Column) -> bool {
    let sample = grid.sample(column);
    let counts_from = |first: u32| (first..).zip(&sample).all(|(at, it)| it.parse() == Ok(at));
    COUNTERS.contains(&&*folded(&column.heading)) || sample.len() > 2 && (0..=1).any(counts_from)
}

/// Tells whether enough of a column's cells could be this field's. Bounds count only where no heading helps.
pub(super) fn fits(grid: &Grid<'_>, column: &Column, field: &Field, needs_bounds: bool) -> bool {
    let is_value = |text: &&&str| match &field.kind {
        Kind::Number(bounds) => Numeral::leading(text).and_then(Numeral::parse).is_some_and(|it| {
            let is_in_bounds = |number: &f64| (bounds.min..=bounds.max).contains(number);
            !needs_bounds || bounds.unit == Unit::Share || it.readings().iter().any(is_in_bounds)
        }),
        Kind::Dice => text.contains(char::is_numeric),
        // No sample shows that a column names parents, so only a word for that will do.
        Kind::Text if field.name == "extends" => {
            Numeral::parse(text).is_none() && synonyms(&column.heading).is_some()
        }
        Kind::Flag | Kind::Choice(_) | Kind::Text => true,
        Kind::List { .. } | Kind::Table { .. } | Kind::Map(_) => false,
    };
    let sample = grid.sample(column);
    !sample.is_empty() && 2 * sample.iter().filter(is_value).count() >= sample.len()
}

/// Gives the item of `ignore` that passes over a column. In JSON, one key covers all that is nested in it.
pub(super) fn ignoring(grid: &Grid<'_>, spec: &RosterSpec<'_>, column: &Column) -> String {
    let (name, is_json) = (grid.name_of(column), grid.sheet.json.is_some());
    let outer = name.split(['.', '[']).next().filter(|it| is_json && !it.is_empty());
    escaped(outer.filter(|key| heading::resolve(key, spec.fields).is_none()).unwrap_or(name))
}

/// Gives the glob that matches this text alone.
pub(super) fn escaped(text: &str) -> String {
    let is_plain =
        !Glob::is_pattern(text) && !text.contains("\\\\") || text.chars().all(|it| it == '?');
    if is_plain {
        text.into()
    } else {
        text.replace('\\', "\\\\").replace('*', "\\*").replace('?', "\\?")
    }
}
