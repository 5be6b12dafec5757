//! The values that a `[[matchups]]` entry may set: the game's own, and those that every game has.

use std::sync::Arc;

use super::curves::{Curves, Sources, Subject};
use super::{numbers, settings};
use crate::engine::contract::{
    Attempt, AttemptRules, Between, Field, FieldDefault, Game, InARow, Kind, Number, Record, Unit,
    Value,
};
use crate::scenario::source::{Item, KeyPath, Node, Result};

/// These keys say which matchups an entry stands for. No path leads to them.
pub(crate) const SELECTING_KEYS: [&str; 4] = ["name", "hero", "foe", "where"];

/// An entry may have its own value for these top-level settings.
pub(crate) const OWN_SETTINGS: [&str; 2] = ["max_rounds", "fights"];

/// Lists the game's own keys, and then the common ones, which stay out of an entry's values unless it has them.
pub(crate) fn fields(game: &dyn Game) -> Vec<Field> {
    let settings = settings::FIELDS.iter().filter(|it| OWN_SETTINGS.contains(&it.name.as_str()));
    let settings = settings.map(|it| optional(it.clone(), "the scenario's"));
    let help = "With `both`, each side takes the hero's place in half of the fights";
    let seats = optional(Field::new("seats", Kind::choice(&["fixed", "both"]), help), "fixed");
    let common = settings.chain([seats]).chain(attempt_fields());
    game.fields().matchup.iter().cloned().chain(common).collect()
}

/// `meaning` says what holds if the field is left out.
fn optional(field: Field, meaning: &str) -> Field {
    field.or(FieldDefault::Absent(meaning.into()))
}

pub(crate) fn swaps_seats(options: &Record) -> bool {
    matches!(options.get("seats"), Some(Value::Text(seats)) if seats == "both")
}

fn attempt_fields() -> [Field; 3] {
    let table = |name, help, fields, meaning| {
        optional(Field::new(name, Kind::Table { fields, shorthand: None }, help), meaning)
    };
    let seconds = |help| {
        Field::new("seconds", Number::real(0.0, Attempt::MAX_SECONDS).unit(Unit::Seconds), help)
            .or(0.0)
    };
    let share = |name, help| Field::new(name, Number::SHARE, help);
    let times = Number::whole(1.0, Attempt::MAX_FIGHTS.into());
    let minutes = Number::real(0.001, Attempt::MAX_SECONDS / 60.0);
    let times = Field::new("times", times, "How often the foe is met");
    let minutes = Field::new("minutes", minutes, "No fight starts after so long");
    let in_a_row = vec![optional(times, "`minutes` decides"), optional(minutes, "`times` decides")];
    let rest_help = "A side with less than this share of its health rests until it is full";
    let rest_rate = share("rest_per_second", "The share that a second of rest restores");
    let between = vec![
        seconds("The pause after a won fight"),
        share("heal", "The share of its maximum health that each standing hero gets back").or(0.0),
        share("rest_below", rest_help).or(0.0),
        optional(rest_rate, "the game's own rest"),
    ];
    let on_death = vec![seconds("How long a death takes")];
    let repeat_help = "Repeats the foe, while the hero's side keeps its wounds";
    let death_help = "Goes on after a death, at full health from the first stage";
    [
        table("in_a_row", repeat_help, in_a_row, "once"),
        table("between", "What follows each won fight but the last", between, "nothing"),
        table("on_death", death_help, on_death, "a death ends the attempt"),
    ]
}

pub(crate) fn attempt_rules(options: &Record) -> AttemptRules {
    let number = |path| options.get(path).and_then(Value::as_number);
    let times = number("in_a_row.times").map(|times| InARow::Times(times as u32));
    AttemptRules {
        in_a_row: times.or(number("in_a_row.minutes").map(InARow::Minutes)),
        between: Between {
            seconds: number("between.seconds").unwrap_or(0.0),
            heal: number("between.heal").unwrap_or(0.0),
            rest_below: number("between.rest_below").unwrap_or(0.0),
            rest_per_second: number("between.rest_per_second"),
        },
        on_death: number("on_death.seconds"),
    }
}

pub(crate) fn subject<'a>(tree: &'a Node, index: usize, fields: &'a [Field]) -> Subject<'a> {
    let key_path = KeyPath::Index(&KeyPath::Top("matchups"), index);
    Subject { tree, fields, fighter: None, key_path }
}

/// Reads the values of the entry with this index.
pub(crate) fn read(
    tree: &Node,
    index: usize,
    fields: &[Field],
    curves: &Curves,
) -> Result<(Arc<Record>, Sources)> {
    let mut tree = tree.clone();
    if let Item::Table(table) = &mut tree.item {
        for key in OWN_SETTINGS {
            if let Some(count) = table.get(key).map(numbers::counted) {
                Arc::make_mut(table).insert(key.into(), count);
            }
        }
    }
    tree.get("in_a_row").map_or(Ok(()), check_in_a_row)?;
    let (values, sources) = curves.record(subject(&tree, index, fields), &SELECTING_KEYS)?;
    tree.get("between").map_or(Ok(()), check_between)?;
    Ok((values.into(), sources))
}

/// Refuses the rate of a rest that nobody would take, which is easily meant as healing in the pause.
fn check_between(node: &Node) -> Result<()> {
    let Some(rate) = node.get("rest_per_second").filter(|_| node.get("rest_below").is_none())
    else {
        return Ok(());
    };
    let error = rate.key_span.error("`rest_per_second` does nothing, since nobody ever rests");
    Err(error
        .help("say when to rest, as in `rest_below = \"50%\"`, or use `heal` after every fight"))
}

fn check_in_a_row(node: &Node) -> Result<()> {
    let forms = "{ times = 20 } or { minutes = 60 }";
    match (node.get("times"), node.get("minutes")) {
        (Some(times), Some(minutes)) => {
            let error = minutes.span.error("`in_a_row` takes `times` or `minutes`, not both");
            Err(error
                .also(&times.span, "the other")
                .help(format!("set the whole table, to {forms}")))
        }
        _ if node.as_table().is_none_or(|table| table.is_empty()) => {
            Err(node.span.error("`in_a_row` must say how often or how long").expected(forms))
        }
        _ => Ok(()),
    }
}
