//! Refusing shards of different runs, and saying how the runs differ.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::error::{listed, refusal};
use super::file::ShardFile;
use crate::commands::CommandError;
use crate::files::folder::shown;
use crate::report::text::printable;

/// How much of a value a message quotes.
const MOST_CHARACTERS: usize = 60;

/// The run is that of most of the shards, or of the first.
pub(super) fn refuse_other_runs(files: &[ShardFile]) -> Result<(), CommandError> {
    let mut runs: IndexMap<_, Vec<&ShardFile>> = IndexMap::new();
    for file in files {
        runs.entry(&file.header.run).or_default().push(file);
    }
    runs.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let others: Vec<_> = runs.values().skip(1).flatten().copied().collect();
    let Some(&other) = others.first() else { return Ok(()) };
    let usual = runs[0][0];
    let (its, ours) = (&other.header.run, &usual.header.run);
    let cause = if its.of != ours.of {
        format!("It is one of {} shards, not of {}.", its.of, ours.of)
    } else if its.scenario != ours.scenario {
        match difference("", &other.saved()?, &usual.saved()?) {
            Some(difference) => format!("Its {difference}."),
            None => "Its scenario is in another order.".into(),
        }
    } else if let Some(difference) = difference("", &json!(its.options), &json!(ours.options)) {
        format!("Its option {difference}.")
    } else {
        "It was played by a fightlab that rolls different dice.".into()
    };
    let (path, name) = (shown(&other.path), other.header.name());
    let mut problem =
        format!("{path}, shard {name}, is of another run than {}\n{cause}", shown(&usual.path));
    if others.len() > 1 {
        let more = listed(others[1..].iter().map(|file| file.path.as_path()));
        problem += &format!("\nAlso of another run: {more}.");
    }
    let remedy =
        "Leave it out, or run it again with the same fightlab, scenario and flags as the others.";
    Err(refusal(problem, remedy))
}

/// Writes `seed is 2, not 1`, for the first value that differs.
fn difference(path: &str, its: &Value, ours: &Value) -> Option<String> {
    match (its, ours) {
        _ if its == ours => None,
        (Value::Object(one), Value::Object(other)) => {
            one.keys().chain(other.keys()).find_map(|key| {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                difference(&path, &its[key], &ours[key])
            })
        }
        (Value::Array(one), Value::Array(other)) if one.len() == other.len() => (0..one.len())
            .find_map(|index| difference(&format!("{path}[{index}]"), &one[index], &other[index])),
        _ => {
            let quoted = |value: &Value| match value {
                Value::Null => Some("absent".into()),
                _ => Some(value.to_string()).filter(|text| text.len() <= MOST_CHARACTERS),
            };
            let text = match (quoted(its), quoted(ours)) {
                (Some(its), Some(ours)) => format!("`{path}` is {its}, not {ours}"),
                _ => format!("`{path}` differs"),
            };
            Some(printable(&text).into())
        }
    }
}
