//! One value that differs between two sets of a matchup's values: finding such values, and applying one.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::engine::contract::{Field, FieldDefault, Record, Value};
use crate::scenario::source::{Member, join_members};

#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct ChangedInput {
    pub path: String,
    /// Either side is `None` where the value is left out.
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// These fields default to the value, and changed with it.
    pub followers: Vec<String>,
    #[serde(skip)]
    pub(super) part: Part,
    /// These lead from the part's record to the value. There are none if the whole part was replaced.
    #[serde(skip)]
    pub(super) members: Vec<Member>,
}

#[derive(Clone, Debug)]
pub(super) enum Part {
    Game,
    MaxRounds,
    Constants,
    /// This is the fighter or the group of that name.
    Entrant(String),
    Options,
    OwnFormulas,
}

impl ChangedInput {
    /// Stands for a part that is replaced whole.
    pub(super) fn whole(path: String, part: Part, values: [impl Into<Option<Value>>; 2]) -> Self {
        let [before, after] = values.map(Into::into);
        Self { path, before, after, followers: Vec::new(), part, members: Vec::new() }
    }

    pub(super) fn applied_to(&self, record: &Record) -> Option<Arc<Record>> {
        let mut root = Value::Table(record.clone());
        put(&mut root, &self.members, self.after.clone())?;
        for follower in &self.followers {
            put(&mut root, &[Member::Key(follower.clone())], self.after.clone())?;
        }
        if let Value::Table(record) = root { Some(record.into()) } else { None }
    }
}

fn put(container: &mut Value, members: &[Member], value: Option<Value>) -> Option<()> {
    match (container, members) {
        (Value::Table(record), [Member::Key(key)]) => match value {
            Some(value) => drop(record.0.insert(key.clone(), value)),
            None => drop(record.0.shift_remove(key)),
        },
        (Value::Table(record), [Member::Key(key), rest @ ..]) => {
            put(record.0.get_mut(key)?, rest, value)?
        }
        (Value::List(items), [Member::Index(at), rest @ ..]) => {
            put(items.get_mut(*at)?, rest, value)?
        }
        (item, []) => *item = value?,
        _ => return None,
    }
    Some(())
}

/// Lists the differences between two records of the same fields.
pub(super) fn between(
    root: &str,
    part: &Part,
    fields: &[Field],
    records: [&Record; 2],
) -> Vec<ChangedInput> {
    if records[0] == records[1] {
        return Vec::new();
    }
    let values = |name: &str| records.map(|record| record.0.get(name));
    let mut found: Vec<ChangedInput> = Vec::new();
    for field in fields {
        if let FieldDefault::SameAs(leader) = &field.default
            && values(leader) == values(&field.name)
            && let Some(led) = found.iter_mut().find(|found| {
                found.members == [Member::Key(leader.clone())] || found.followers.contains(leader)
            })
        {
            led.followers.push(field.name.clone());
            continue;
        }
        let members = vec![Member::Key(field.name.clone())];
        for (members, [before, after]) in smallest_differences(members, values(&field.name)) {
            let (before, after) = (before.cloned(), after.cloned());
            let (path, part) = (join_members(root, &members), part.clone());
            found.push(ChangedInput { path, before, after, followers: Vec::new(), part, members });
        }
    }
    found
}

type Both<'a> = [Option<&'a Value>; 2];

/// A list that changed its length is one difference.
fn smallest_differences(members: Vec<Member>, values: Both<'_>) -> Vec<(Vec<Member>, Both<'_>)> {
    let within = |member, values| smallest_differences([&members[..], &[member]].concat(), values);
    match values {
        [before, after] if before == after => Vec::new(),
        [Some(Value::Table(Record(before))), Some(Value::Table(Record(after)))] => {
            let keys: IndexSet<&String> = before.keys().chain(after.keys()).collect();
            let at =
                |key: &String| within(Member::Key(key.clone()), [before.get(key), after.get(key)]);
            keys.into_iter().flat_map(at).collect()
        }
        [Some(Value::List(before)), Some(Value::List(after))] if before.len() == after.len() => {
            let at =
                |index: usize| within(Member::Index(index), [before.get(index), after.get(index)]);
            (0..before.len()).flat_map(at).collect()
        }
        _ => vec![(members, values)],
    }
}
