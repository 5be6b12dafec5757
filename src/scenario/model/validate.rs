//! The one validator: a tree and a game's fields give a record, or an error at the value that was
//! written.

use super::{numbers, settings};
use crate::engine::contract::{
    DiceExpression, Field, FieldDefault, InvalidValues, Kind, Record, Value,
};
use crate::scenario::source::{Item, KeyPath, Node, Result, ScenarioError, Table, quoted, wording};

/// Validates a table. `other_keys` may stand in it too, and are the caller's to read.
pub(crate) fn record(
    node: &Node,
    fields: &[Field],
    other_keys: &[&str],
    key_path: KeyPath<'_>,
) -> Result<Record> {
    // A misspelt key is the likely cause of any other fault.
    check_keys(node.table(key_path)?, fields, other_keys, key_path)?;
    values(node, fields, key_path)
}

/// Validates these fields of a table, whatever else it holds.
pub(crate) fn values(node: &Node, fields: &[Field], key_path: KeyPath<'_>) -> Result<Record> {
    let table = node.table(key_path)?;
    let mut values = Record::default();
    values.0.reserve(fields.len());
    for field in fields {
        let found = match table.get(&field.name) {
            Some(node) => Some(value(node, &field.kind, KeyPath::Key(&key_path, &field.name))?),
            None => default_value(field, node, &values, key_path)?,
        };
        values.0.extend(found.map(|found| (field.name.clone(), found)));
    }
    Ok(values)
}

pub(crate) fn check_keys(
    table: &Table,
    fields: &[Field],
    other_keys: &[&str],
    key_path: KeyPath<'_>,
) -> Result<()> {
    let known = || fields.iter().map(|field| field.name.as_str()).chain(other_keys.iter().copied());
    let unknown = table.iter().find(|(key, _)| !known().any(|name| name == *key));
    let Some((key, node)) = unknown else { return Ok(()) };
    let error = node.key_span.error(format!("unknown key {} in `{key_path}`", quoted(key)));
    if node.span.is_argument() || !settings::is_setting(key) {
        return Err(with_nested_names(error, key, fields, known()));
    }
    Err(error.help(format!("`{key}` is a top-level key, so it goes above the first table")))
}

/// Gives the value of a field that a table leaves out.
fn default_value(
    field: &Field,
    table: &Node,
    Record(earlier): &Record,
    key_path: KeyPath<'_>,
) -> Result<Option<Value>> {
    let Field { name, kind, help, .. } = field;
    let read = |node: &Node| value(node, kind, KeyPath::Key(&key_path, name));
    match &field.default {
        FieldDefault::Value(value) => Ok(Some(value.clone())),
        FieldDefault::Absent(_) => Ok(None),
        FieldDefault::Empty if matches!(kind, Kind::Map(_)) => {
            Ok(Some(Value::Table(Record::default())))
        }
        FieldDefault::Empty => read(&empty(kind)).map(Some),
        FieldDefault::SameAs(other) => {
            let Some(same) = earlier.get(other) else {
                return Ok(None);
            };
            // The other field may allow more than this one does; the error then points at that field.
            let span = || table.get(other).map(|node| node.span.clone()).unwrap_or_default();
            let same = Node::from(same);
            read(&same).or_else(|_| read(&Node::new(same.item, span()))).map(Some)
        }
        FieldDefault::Required => Err(table
            .key_span
            .error(format!("`{key_path}` needs `{name}`"))
            .help(format!("add `{name}`, {}. {help}", wording::kind(kind)))),
    }
}

/// Suggests a name for an unknown key, which may be right but for the table that it stands in.
pub(crate) fn with_nested_names<'a>(
    error: ScenarioError,
    key: &str,
    fields: &[Field],
    known: impl Iterator<Item = &'a str>,
) -> ScenarioError {
    let mut homes = Vec::new();
    for field in fields {
        let Kind::Table { fields, .. } = &field.kind else { continue };
        let paths = fields.iter().map(|inner| (inner, format!("{}.{}", field.name, inner.name)));
        homes.extend(
            paths.filter(|(inner, path)| inner.name == key || path == key).map(|(_, path)| path),
        );
    }
    match homes.as_slice() {
        [] => error.suggest(key, known),
        [home] if home == key => error.help(format!("write `{home}` without quotes")),
        _ => error.help(format!("did you mean {}?", wording::choices(&homes))),
    }
}

/// Gives the node that [`FieldDefault::Empty`] stands for.
pub(crate) fn empty(kind: &Kind) -> Node {
    let is_list = matches!(kind, Kind::List { .. });
    if is_list { Node::unwritten(Item::List(Vec::new().into())) } else { Node::empty_table() }
}

/// Gives the field of a table that a bare value stands for.
pub(crate) fn shorthand_field(kind: &Kind) -> Option<&Field> {
    let Kind::Table { fields, shorthand: Some(key) } = kind else { return None };
    fields.iter().find(|field| field.name == *key)
}

/// Gives the table that a bare value stands for.
pub(crate) fn expand_shorthand(node: &Node, shorthand: &str) -> Node {
    let table = Table::from_iter([(shorthand.to_owned(), node.clone())]);
    Node { item: Item::Table(table.into()), ..node.clone() }
}

pub(crate) fn value(node: &Node, kind: &Kind, key_path: KeyPath<'_>) -> Result<Value> {
    let mismatch = || node.mismatch(key_path, wording::kind(kind));
    Ok(match (kind, &node.item) {
        (Kind::Number(bounds), _) => Value::Number(numbers::read(node, bounds, key_path)?),
        (Kind::Flag, Item::Flag(flag)) => Value::Flag(*flag),
        (Kind::Text, Item::Text(text)) => Value::Text(text.to_string()),
        (Kind::Dice, Item::Text(text)) => {
            DiceExpression::parse(text).map_err(|remedy| mismatch().help(remedy))?;
            Value::Text(text.to_string())
        }
        (Kind::Dice, Item::Integer(_) | Item::Float(_)) => {
            Value::Number(numbers::read(node, &DiceExpression::NUMBER, key_path)?)
        }
        // Text such as a label may well be a plain number.
        (Kind::Text, Item::Integer(_) | Item::Float(_)) => Value::Text(
            node.as_number().filter(|number| number.is_finite()).ok_or_else(mismatch)?.to_string(),
        ),
        (Kind::Choice(words), Item::Text(text)) if words.iter().any(|word| **word == **text) => {
            Value::Text(text.to_string())
        }
        (Kind::Choice(words), Item::Text(text)) => {
            // The label already lists the words, so only a near one adds anything.
            let words: Vec<&str> = words.iter().map(String::as_str).collect();
            return Err(mismatch().suggest(text, wording::nearest(text, &words)));
        }
        (Kind::List { item, min_len, max_len }, Item::List(items)) => {
            if !(*min_len..=*max_len).contains(&items.len()) {
                let length = wording::length(*min_len, *max_len);
                return Err(node.mismatch(key_path, format!("a list of {length}")));
            }
            let read = |(index, node)| value(node, item, KeyPath::Index(&key_path, index));
            let values = items.iter().enumerate().map(read);
            Value::List(values.collect::<Result<_>>()?)
        }
        (Kind::List { .. }, _) => {
            return Err(mismatch().help("a list stands in square brackets, even a list of one"));
        }
        (Kind::Table { fields, .. }, Item::Table(_)) => {
            Value::Table(record(node, fields, &[], key_path)?)
        }
        (Kind::Table { fields, shorthand: Some(key) }, _) => {
            Value::Table(record(&expand_shorthand(node, key), fields, &[], key_path)?)
        }
        (Kind::Map(item), Item::Table(table)) => {
            let values = table.iter().map(|(key, node)| {
                Ok((key.clone(), value(node, item, KeyPath::Key(&key_path, key))?))
            });
            Value::Table(Record(values.collect::<Result<_>>()?))
        }
        _ => return Err(mismatch()),
    })
}

/// Points a game's complaint about a record at the tree that the record was read from.
pub(crate) fn locate_error(
    invalid: InvalidValues,
    tree: &Node,
    key_path: KeyPath<'_>,
) -> ScenarioError {
    let mut written: Vec<&Node> =
        invalid.paths.iter().filter_map(|path| written_at(tree, path)).collect();
    // An argument is the likelier cause, since the file was valid without it.
    written.sort_by_key(|node| !node.span.is_argument());
    let span = written.first().map_or(&tree.key_span, |node| &node.span);
    let error = span.error(format!("in `{key_path}`, {}", invalid.problem)).help(invalid.remedy);
    written.iter().skip(1).fold(error, |error, other| error.also(&other.span, "together with this"))
}

fn written_at<'a>(tree: &'a Node, path: &str) -> Option<&'a Node> {
    let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
    let node = steps.try_fold(tree, |node, step| match &node.item {
        Item::Table(table) => table.get(step),
        Item::List(items) => items.get(step.parse::<usize>().ok()?),
        _shorthand => Some(node),
    });
    node.filter(|node| node.span.is_written())
}
