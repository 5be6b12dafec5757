//! A change may add a tag, or a key to a table of the designer's own names. So may a misspelling.

use indexmap::IndexSet;

use super::locate::{Located, Member};
use super::path::ValuePath;
use crate::scenario::Scenario;
use crate::scenario::source::{printable, quoted, wording};

impl Scenario {
    /// `None` if anything that the path matches has the key already.
    pub(crate) fn new_key_warning(&self, path: &ValuePath) -> Option<String> {
        let matches = self.locate(path).ok()?;
        let depth = |located: &Located<'_>| located.steps.iter().position(|step| step.is_new);
        if !matches.iter().all(|located| depth(located).is_some()) {
            return None;
        }
        let (table, rest) = matches[0].steps.split_at(depth(&matches[0])?);
        let Member::Key(key) = &rest[0].member else { return None };

        let trees = self.fighters.iter().map(|entry| &entry.merged).chain([&self.constants.tree]);
        let tables = trees.filter_map(|tree| {
            table.iter().try_fold(tree, |node, step| step.member.of(node))?.as_table()
        });
        let known: IndexSet<&str> =
            tables.flat_map(|table| table.keys()).map(String::as_str).collect();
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
}
