//! Why shards cannot be written or merged, each with the shard's name and what to do.

use std::io;
use std::path::Path;

use serde_json::{Value, json};

use super::file::ShardFile;
use super::header::{FORMAT, Header};
use crate::commands::CommandError;
use crate::files::folder::shown;
use crate::report::run::ResultFile;
use crate::report::text::printable;
use crate::scenario::ScenarioError;

/// How many names a message lists.
const MOST_NAMES: usize = 10;

/// How much of a value a message quotes.
const MOST_CHARACTERS: usize = 60;

#[derive(Debug, thiserror::Error)]
#[error("{problem}\n{remedy}")]
pub(crate) struct ShardError {
    problem: String,
    remedy: String,
}

impl From<ShardError> for CommandError {
    fn from(error: ShardError) -> Self {
        Self::Message(error.to_string())
    }
}

impl ShardError {
    fn new(problem: String, remedy: impl Into<String>) -> Self {
        Self { problem, remedy: remedy.into() }
    }

    pub(super) fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::new(
            format!("cannot read {}: {error}", shown(path)),
            "Name the folders of the shards.",
        )
    }

    pub(super) fn damaged(path: &Path, how: &str) -> Self {
        Self::new(
            format!("{} is damaged: {how}", shown(path)),
            "Copy it again as it was written, or delete it and run its shard again.",
        )
    }

    pub(super) fn newer(path: &Path, format: u64) -> Self {
        let path = shown(path);
        Self::new(
            format!(
                "{path} has shard format {format}, which is newer than format {FORMAT}, which this fightlab reads"
            ),
            "Merge with the fightlab that played it, or a newer one.",
        )
    }

    pub(super) fn unsaveable(error: &ScenarioError) -> Self {
        Self::new(
            format!("a shard carries its scenario, and `merge` could not load this one\n{error}"),
            "Run it without --shard, or divide it into several scenarios.",
        )
    }

    pub(super) fn unloadable(path: &Path, error: &ScenarioError) -> Self {
        Self::new(
            format!("cannot load the scenario in {}\n{error}", shown(path)),
            "Merge with the fightlab that played it.",
        )
    }

    pub(super) fn misfit(path: &Path) -> Self {
        Self::new(
            format!(
                "{} and the other shards do not add up to the fights of their scenario",
                shown(path)
            ),
            "Merge with the fightlab that played them, or run them again.",
        )
    }

    pub(super) fn occupied(folder: &Path, other: &Header) -> Self {
        Self::new(
            format!(
                "{} is the folder of shard {} of this run, which would be lost",
                shown(folder),
                name(other)
            ),
            "Give each shard a folder of its own, or leave --out to its default.",
        )
    }

    pub(super) fn in_the_way(path: &Path) -> Self {
        let problem = format!("the results would take the place of {}", shown(path));
        Self::new(problem, "Choose another folder with --out.")
    }

    pub(super) fn repeated(first: &ShardFile, second: &ShardFile) -> Self {
        let [one, other] = [first, second].map(|file| shown(&file.path));
        Self::new(
            format!("shard {} is repeated: {one} and {other}", name(&first.header)),
            "Name each shard once.",
        )
    }

    pub(super) fn missing(numbers: &[u32], count: u32, empty: &[&Path]) -> Self {
        let first = format!("{}/{count}", numbers[0]);
        let mut error = if let [_] = numbers {
            Self::new(
                format!("shard {first} is missing"),
                format!(
                    "Name its folder too, or repeat the same `fightlab run` with --shard {first}."
                ),
            )
        } else {
            Self::new(
                format!("shards {} of {count} are missing", ranges(numbers)),
                format!(
                    "Name their folders too, or repeat the same `fightlab run` with --shard {first} and so on."
                ),
            )
        };
        if !empty.is_empty() {
            error.problem +=
                &format!("\nThere is no finished shard in {}.", listed(empty.iter().copied()));
        }
        error
    }

    pub(super) fn no_shard_in(folders: &[&Path]) -> Self {
        Self::new(
            format!("there is no finished shard in {}", listed(folders.iter().copied())),
            format!(
                "Name only folders in which `fightlab run --shard I/N` has left a {}, or the folder that holds them.",
                ResultFile::Shard.name()
            ),
        )
    }

    /// Fails if the scenarios, which tell how the runs differ, cannot be read.
    pub(super) fn foreign(others: &[&ShardFile], usual: &ShardFile) -> Result<Self, Self> {
        let other = others[0];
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
        let (path, name) = (shown(&other.path), name(&other.header));
        let mut problem =
            format!("{path}, shard {name}, is of another run than {}\n{cause}", shown(&usual.path));
        if let [_, more @ ..] = others
            && !more.is_empty()
        {
            let more = listed(more.iter().map(|file| file.path.as_path()));
            problem += &format!("\nAlso of another run: {more}.");
        }
        let remedy = "Leave it out, or run it again with the same fightlab, scenario and flags as the others.";
        Ok(Self::new(problem, remedy))
    }
}

fn name(header: &Header) -> String {
    format!("{}/{}", header.shard, header.run.of)
}

fn listed<'a>(paths: impl ExactSizeIterator<Item = &'a Path>) -> String {
    let more = paths.len().saturating_sub(MOST_NAMES);
    let names = Vec::from_iter(paths.take(MOST_NAMES).map(shown)).join(", ");
    if more == 0 { names } else { format!("{names} and {more} more") }
}

/// Writes `2,5-7`, as Slurm's `--array` takes it.
fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|one, next| one + 1 == *next).map(range)).join(",")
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
