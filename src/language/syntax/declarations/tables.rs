//! Parses tables, by number or by words, into the fields that a scenario sets.

use super::choices::{find_choice, find_word};
use super::fields::{number, of_any_size};
use crate::engine::contract::Field;
use crate::language::syntax::error::{Result, quoted, refuse};
use crate::language::syntax::tokens::{Token, Tokens};
use crate::language::syntax::tree::{Chart, Choice, Names};

const MAX_ROWS: usize = 200;
const MAX_CELLS: usize = 2500;
const CHART_ADVICE: &str =
    "a table by words is written `table weakness(element, element) = 1 { fire: { ice: 2 } }`";

/// A number, and whether it was written as a percentage.
type Cell = (f64, bool);

/// Parses `{ KEY: VALUE, ... }` after a table's name.
pub(super) fn table(tokens: &mut Tokens<'_>, name: &Token<'_>) -> Result<Field> {
    const ADVICE: &str = "a table is written `table bonus { 1: 2, 5: 3 }`";
    tokens.expect("{", ADVICE)?;
    let help = tokens.comment().unwrap_or("A table of the rules file");
    let (mut rows, mut last_key) = (Vec::new(), f64::MIN);
    while rows.is_empty() || !tokens.eat("}") {
        let start = tokens.peek().span.start;
        let (key, span) = (number(tokens)?.0, tokens.since(start));
        if key.fract() != 0.0 || key <= last_key {
            let advice = "a table's keys are whole numbers, each above the last";
            return refuse(&span, format!("{key} cannot be the next key"), advice);
        }
        if rows.len() == MAX_ROWS {
            let problem = format!("this table is longer than the limit of {MAX_ROWS} rows");
            let advice = "a row holds until the next, so leave out those that repeat a value";
            return refuse(&span, problem, advice);
        }
        tokens.expect(":", ADVICE)?;
        let (value, is_share) = number(tokens)?;
        let help = format!("The value from {key} on");
        rows.push(Field::new(&key.to_string(), of_any_size(is_share), &help).or(value));
        last_key = key;
        if !tokens.eat(",") {
            tokens.end_statement()?;
        }
    }
    Ok(Field::group(name.text, help, rows))
}

/// Parses `CHOICE[, CHOICE]) [= DEFAULT] { WORD: ..., ... }` after a table's name and its `(`.
pub(super) fn chart(tokens: &mut Tokens<'_>, name: &Token<'_>, names: &Names) -> Result<Chart> {
    let mut keys = vec![find_choice(names, &tokens.name()?)?];
    if tokens.eat(",") {
        keys.push(find_choice(names, &tokens.name()?)?);
    }
    tokens.expect(")", CHART_ADVICE)?;
    let choices: Vec<&Choice> = keys.iter().map(|&key| &names.choices[key]).collect();
    if choices.iter().map(|choice| choice.words.len()).product::<usize>() > MAX_CELLS {
        let problem = format!("this table has more than the limit of {MAX_CELLS} cells");
        return refuse(&name.span, problem, "key it by choices that have fewer words");
    }
    let default = if tokens.eat("=") { Some(number(tokens)?) } else { None };
    let help = tokens.comment().unwrap_or("A table of the rules file");
    let fields = rows(tokens, &choices, default)?;
    Ok(Chart { field: Field::group(name.text, help, fields), keys })
}

/// Parses `{ WORD: ..., ... }`, and gives a field for every word of the first choice.
fn rows(tokens: &mut Tokens<'_>, choices: &[&Choice], default: Option<Cell>) -> Result<Vec<Field>> {
    let (opening, choice, inner) = (tokens.peek().span.clone(), choices[0], &choices[1..]);
    tokens.expect("{", CHART_ADVICE)?;
    let mut written = vec![None; choice.words.len()];
    while !tokens.eat("}") {
        let key = tokens.take();
        let index = find_word(choice, key.text.trim_matches('"'), &key.span)?;
        let word = &choice.words[index];
        tokens.expect(":", CHART_ADVICE)?;
        let field = if inner.is_empty() {
            let (value, is_share) = number(tokens)?;
            cell(word, (value, is_share || default.is_some_and(|default| default.1)))
        } else {
            row(word, rows(tokens, inner, default)?)
        };
        if written[index].replace(field).is_some() {
            return refuse(&key.span, format!("{} is here twice", quoted(word)), "remove one");
        }
        if !tokens.eat(",") {
            tokens.end_statement()?;
        }
    }
    let filled = |(word, written): (&String, Option<Field>)| match (written, default) {
        (Some(field), _) => Ok(field),
        (None, Some(default)) => Ok(unwritten(word, inner, default)),
        (None, None) => {
            let advice = "add it, or give the table a default: `= 1` before its first `{`";
            refuse(&opening, format!("this has nothing for {}", quoted(word)), advice)
        }
    };
    choice.words.iter().zip(written).map(filled).collect()
}

fn unwritten(word: &str, inner: &[&Choice], default: Cell) -> Field {
    match inner.first() {
        Some(choice) => row(word, choice.words.iter().map(|word| cell(word, default)).collect()),
        None => cell(word, default),
    }
}

fn row(word: &str, cells: Vec<Field>) -> Field {
    Field::group(word, &format!("The values for {word}"), cells)
}

fn cell(word: &str, (value, is_share): Cell) -> Field {
    Field::new(word, of_any_size(is_share), &format!("The value for {word}")).or(value)
}
