//! Finding the shards of a run, and making sure that each is there once and that none is of another run.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::error::{listed, refusal, unreadable};
use super::file::ShardFile;
use crate::commands::CommandError;
use crate::files::recognise::{Contents, FileKind};
use crate::report::run::ResultFile;
use crate::report::text::{printable, printable_path};

/// How much of a value a message quotes.
const MOST_CHARACTERS: usize = 60;

/// Gives at least one shard, and all those of its run, sorted by number.
pub(super) fn find_shards(paths: &[PathBuf]) -> Result<Vec<ShardFile>, CommandError> {
    let (mut files, mut empty) = (Vec::new(), Vec::new());
    for path in paths {
        let found = shards_at(path)?;
        empty.extend(found.is_empty().then_some(path.as_path()));
        for path in found {
            files.push(ShardFile::open(path)?);
        }
    }
    refuse_other_runs(&files)?;
    files.sort_by_key(|file| file.header.shard);
    if let Some(pair) = files.windows(2).find(|pair| pair[0].header.shard == pair[1].header.shard) {
        let (name, one, other) =
            (pair[0].header.name(), printable_path(&pair[0].path), printable_path(&pair[1].path));
        let problem = format!("shard {name} is repeated: {one} and {other}");
        return Err(refusal(problem, "Name each shard once."));
    }
    let count = files.first().map_or(0, |file| file.header.run.of);
    let is_here =
        |number: &u32| files.binary_search_by_key(number, |file| file.header.shard).is_ok();
    let numbers: Vec<_> = (1..=count).filter(|number| !is_here(number)).collect();
    if !numbers.is_empty() {
        return Err(missing(&numbers, count, &empty));
    }
    if files.is_empty() || !empty.is_empty() {
        let remedy = format!(
            "Name only folders in which `fightlab run --shard I/N` has left a {}, or the folder that holds them.",
            ResultFile::Shard.name()
        );
        let problem = format!("there is no finished shard in {}", listed(empty.into_iter()));
        return Err(refusal(problem, &remedy));
    }
    Ok(files)
}

fn shards_at(path: &Path) -> Result<Vec<PathBuf>, CommandError> {
    let inside =
        |folder: &Path| Some(folder.join(ResultFile::Shard.name())).filter(|file| file.is_file());
    if path.is_file() {
        // A file that neither is named nor begins like a shard must not be called a damaged one.
        let is_shard = path.ends_with(ResultFile::Shard.name())
            || matches!(
                FileKind::Result(ResultFile::Shard).contents_of(path),
                Ok(Contents::Own) | Err(_)
            );
        return Ok(Vec::from_iter(is_shard.then(|| path.into())));
    }
    if let Some(file) = inside(path) {
        return Ok(vec![file]);
    }
    let entries = match path.read_dir() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| unreadable(path, &error))?,
    };
    // A hidden folder is the stage of a task that is still running, or was killed.
    let visible =
        entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = visible.filter_map(|entry| inside(&entry.path())).collect();
    files.sort();
    Ok(files)
}

fn missing(numbers: &[u32], count: u32, empty: &[&Path]) -> CommandError {
    let first = format!("{}/{count}", numbers[0]);
    let (mut problem, folders, more) = match numbers {
        [_] => (format!("shard {first} is missing"), "its folder", ""),
        _ => (
            format!("shards {} of {count} are missing", ranges(numbers)),
            "their folders",
            " and so on",
        ),
    };
    if !empty.is_empty() {
        problem += &format!("\nThere is no finished shard in {}.", listed(empty.iter().copied()));
    }
    let remedy = format!(
        "Name {folders} too, or repeat the same `fightlab run` with --shard {first}{more}."
    );
    refusal(problem, &remedy)
}

/// Writes `2,5-7`, as Slurm's `--array` takes it.
fn ranges(numbers: &[u32]) -> String {
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(numbers.chunk_by(|one, next| one + 1 == *next).map(range)).join(",")
}

/// The run is that of most of the shards, or of the first.
fn refuse_other_runs(files: &[ShardFile]) -> Result<(), CommandError> {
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
    let (path, name) = (printable_path(&other.path), other.header.name());
    let mut problem = format!(
        "{path}, shard {name}, is of another run than {}\n{cause}",
        printable_path(&usual.path)
    );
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
