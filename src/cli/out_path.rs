//! Where a scenario's results go when `--out` does not say.

use std::path::{Component, Path, PathBuf};

use crate::commands::run::shard::Shard;

/// Joins `results/` and the scenario's path from the working directory, less a leading `scenarios/` and the extension.
/// A scenario that lies outside keeps only its stem.
pub(super) fn default_folder(scenario: &Path) -> PathBuf {
    let inside = from_working_directory(scenario).unwrap_or_default();
    let parent = inside.strip_prefix("scenarios").unwrap_or(&inside);
    // The stem of `...toml` is `..`, which would lead out of `results/`.
    let stem =
        scenario.file_stem().filter(|stem| *stem != "." && *stem != "..").or(scenario.file_name());
    Path::new("results").join(parent).join(stem.unwrap_or_default())
}

/// Gives `results/launch.shards/2-of-8`, so that each shard has a folder, and none lies inside that of a whole run.
pub(super) fn default_shard_folder(scenario: &Path, shard: Shard) -> PathBuf {
    let mut all = default_folder(scenario).into_os_string();
    all.push(".shards");
    Path::new(&all).join(format!("{}-of-{}", shard.number, shard.count))
}

/// Gives the folder of a file as seen from the working directory, or `None` if it lies outside.
fn from_working_directory(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?;
    // A plain relative path counts as inside even through a link, since that is how its writer sees it.
    if folder.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Some(folder.components().filter(|part| *part != Component::CurDir).collect());
    }
    Some(folder.canonicalize().ok()?.strip_prefix(Path::new(".").canonicalize().ok()?).ok()?.into())
}
