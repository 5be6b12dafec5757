//! What a roster's columns probably mean. A guess only shapes the entry that a message offers.

use std::cmp::Reverse;
use std::collections::HashSet;

use serde_json::{Map, Value, json};

use super::grid::{Column, Grid};
use super::heading::{self, folded};
use super::numeral::{Mark, Numeral};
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
pub(super) fn names<'c, 'a>(grid: &Grid<'_>, free: &[&'c Column<'a>]) -> Option<&'c Column<'a>> {
    let is_word = |text: &&&str| {
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let is_file =
            (2..=4).contains(&extension.len()) && extension.chars().all(char::is_alphanumeric);
        Numeral::leading(text).is_none() && !is_file && !text.contains('/') && text.len() <= 80
    };
    let merit = |column: &&&Column<'_>| {
        let (sample, key) = (grid.sample(column), folded(column.heading));
        let are_words = 2 * sample.iter().filter(is_word).count() > sample.len();
        let says_so = (NAME_WORDS.contains(&&*key), key.contains("name"));
        (are_words, says_so, HashSet::<&str>::from_iter(sample).len(), Reverse(column.index))
    };
    free.iter().max_by_key(merit).copied()
}

/// Sorts the columns without a use into `columns` and `ignore`. `open` are the fields without a column. With
/// `is_desperate`, columns of numbers that nothing else explains go to those fields in order.
pub(super) fn mapping(
    grid: &Grid<'_>,
    spec: &RosterSpec<'_>,
    unused: &[&Column<'_>],
    open: &[(String, &Field)],
    is_desperate: bool,
) -> Value {
    let (mut left, mut mapped) = (unused.to_vec(), Map::new());
    let paths: Vec<&str> = open.iter().map(|(path, _)| path.as_str()).collect();
    let meant = |column: &Column<'_>| {
        let last_key = column.heading.rsplit('.').next().unwrap_or_default();
        let words = synonyms(last_key).unwrap_or_default();
        let synonym = paths.iter().find(|path| words.contains(path)).map(|path| (*path, 0));
        let alike = heading::lookalike(column.heading, &paths);
        synonym.or(alike.map(|path| (path, column.heading.len().abs_diff(path.len()) + 1)))
    };
    let mut likely = Vec::from_iter(unused.iter().filter_map(|&it| Some((meant(it)?, it))));
    likely.sort_by_key(|&((_, distance), _)| distance);
    for ((path, _), column) in likely {
        let is_it =
            |(open, field): &(String, &Field)| open == path && fits(grid, column, field, false);
        if !mapped.contains_key(path) && open.iter().any(is_it) {
            mapped.insert(path.into(), grid.name_of(column).into());
            left.retain(|other| other.index != column.index);
        }
    }
    if is_desperate {
        in_order(grid, spec, open, &mut left, &mut mapped);
    }
    let ignored = Vec::from_iter(left.iter().map(|column| ignoring(grid, spec, column)));
    json!({ "columns": mapped, "ignore": ignored })
}

/// The required fields get a column first. The others get one only if no heading says anything.
fn in_order(
    grid: &Grid<'_>,
    spec: &RosterSpec<'_>,
    open: &[(String, &Field)],
    left: &mut Vec<&Column<'_>>,
    mapped: &mut Map<String, Value>,
) {
    let is_stat = |column: &Column<'_>| !is_counter(grid, column);
    let is_required = |field: &Field| spec.required().any(|it| it.name == field.name);
    let is_open = |field: &&Field| open.iter().any(|(path, _)| *path == field.name);
    let wanted = spec.fields.iter().filter(is_open).filter(|it| !mapped.contains_key(&it.name));
    let wanted = Vec::from_iter(wanted.filter(|field| field.kind.number().is_some()));
    let says_nothing =
        left.iter().all(|it| !it.heading.contains(|c: char| c.is_ascii_alphabetic()));
    let is_usable =
        |it: &&&Column<'_>| is_stat(it) && wanted.iter().any(|field| fits(grid, it, field, true));
    let usable = left.iter().filter(is_usable).count();
    let required = wanted.iter().filter(|field| is_required(field)).count();
    let mut spare = if says_nothing { usable.saturating_sub(required) } else { 0 };
    for field in wanted {
        if !is_required(field) {
            let Some(fewer) = spare.checked_sub(1) else { continue };
            spare = fewer;
        }
        if let Some(at) = left.iter().position(|it| is_stat(it) && fits(grid, it, field, true)) {
            mapped.insert(field.name.clone(), grid.name_of(left.remove(at)).into());
        }
    }
}

/// Tells whether a column is headed like one that numbers the rows, or runs 1, 2, 3.
fn is_counter(grid: &Grid<'_>, column: &Column<'_>) -> bool {
    let sample = grid.sample(column);
    let counts_from = |first: u32| (first..).zip(&sample).all(|(at, it)| it.parse() == Ok(at));
    COUNTERS.contains(&&*folded(column.heading)) || sample.len() > 2 && (0..=1).any(counts_from)
}

/// Tells whether enough of a column's cells could be this field's. Bounds count only where no heading helps.
fn fits(grid: &Grid<'_>, column: &Column<'_>, field: &Field, needs_bounds: bool) -> bool {
    let is_value = |text: &&&str| match &field.kind {
        Kind::Number(bounds) => Numeral::leading(text).and_then(Numeral::parse).is_some_and(|it| {
            let is_in_bounds = |number| (bounds.min..=bounds.max).contains(&number);
            let mut readings =
                [Mark::Point, Mark::Comma].into_iter().filter_map(|mark| it.with(mark));
            !needs_bounds || bounds.unit == Unit::Share || readings.any(is_in_bounds)
        }),
        Kind::Dice => text.contains(char::is_numeric),
        // No sample shows that a column names parents, so only a word for that will do.
        Kind::Text if field.name == "extends" => {
            Numeral::parse(text).is_none() && synonyms(column.heading).is_some()
        }
        Kind::Flag | Kind::Choice(_) | Kind::Text => true,
        Kind::List { .. } | Kind::Table { .. } | Kind::Map(_) => false,
    };
    let sample = grid.sample(column);
    !sample.is_empty() && 2 * sample.iter().filter(is_value).count() >= sample.len()
}

/// Gives the item of `ignore` that passes over a column. In JSON, one key covers all that is nested in it.
pub(super) fn ignoring(grid: &Grid<'_>, spec: &RosterSpec<'_>, column: &Column<'_>) -> String {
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
