//! A change may add a tag, or a key to a table of the designer's own names. So may a misspelling.

use indexmap::IndexSet;

use super::locate::{Located, locate};
use super::path::ValuePath;
use crate::scenario::model::Model;
use crate::scenario::source::{Member, printable, quoted, wording};

/// There is no warning if anything that the path matches has the key already.
pub(crate) fn new_key_warning(model: &Model, path: &ValuePath) -> Option<String> {
    let matches = locate(model, path).ok()?;
    let depth = |located: &Located<'_>| located.steps.iter().position(|step| step.is_new);
    if !matches.iter().all(|located| depth(located).is_some()) {
        return None;
    }
    let (table, rest) = matches[0].steps.split_at(depth(&matches[0])?);
    let Member::Key(key) = &rest[0].member else { return None };

    let trees = model.fighters.iter().map(|entry| &entry.merged).chain([&model.constants.tree]);
    let tables = trees.filter_map(|tree| {
        table.iter().try_fold(tree, |node, step| step.member.of(node))?.as_table()
    });
    let known: IndexSet<&str> = tables.flat_map(|table| table.keys()).map(String::as_str).collect();
    let others: Vec<&str> = known.into_iter().filter(|name| name != key).collect();
    let remedy = match wording::nearest(key, &others) {
        Some(name) => format!("Did you mean {}?", quoted(name)),
        None if others.is_empty() => "Check its spelling.".into(),
        None => format!("Check its spelling: it is not {}.", wording::choices(&others)),
    };
    let noun = if matches[0].field.name == "tags" { "tag" } else { "key" };
    let problem = format!("{} adds the new {noun} {}", quoted(&path.text), quoted(key));
    Some(format!("{}\n{}", printable(&problem), printable(&remedy)))
}
