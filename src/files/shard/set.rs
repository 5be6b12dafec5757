//! All the shards of one run: finding them, making sure of them, and adding up their pieces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::ShardError;
use super::file::{Records, ShardFile};
use super::record::{Record, dice_mark};
use crate::commands::run::{Plan, TallySource};
use crate::commands::{CommandError, Context};
use crate::engine::Tally;
use crate::files::recognise::is_result;
use crate::report::run::{FileOptions, ResultFile};
use crate::scenario::Scenario;

/// The shards share this much memory for reading.
const BUFFERS_BYTES: usize = 1 << 26;

/// It has each shard of one run once, and each is whole.
pub(crate) struct ShardSet {
    /// They are sorted by number, and there is at least one.
    files: Vec<ShardFile>,
    /// This is the scenario, as for run.json.
    pub saved: Value,
    scenario: Scenario,
}

impl ShardSet {
    /// Each path is a shard's file, its folder, or a folder of such folders.
    pub fn open(paths: &[PathBuf]) -> Result<Self, CommandError> {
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
        if let Some(pair) =
            files.windows(2).find(|pair| pair[0].header.shard == pair[1].header.shard)
        {
            return Err(ShardError::repeated(&pair[0], &pair[1]).into());
        }
        let count = files.first().map_or(0, |file| file.header.run.of);
        let is_here =
            |number: &u32| files.binary_search_by_key(number, |file| file.header.shard).is_ok();
        let missing: Vec<_> = (1..=count).filter(|number| !is_here(number)).collect();
        if !missing.is_empty() {
            return Err(ShardError::missing(&missing, count, &empty).into());
        }
        let (Some(first), []) = (files.first(), &empty[..]) else {
            return Err(ShardError::no_shard_in(&empty).into());
        };
        let saved = first.saved()?;
        let scenario = Scenario::parse(&saved.to_string())
            .map_err(|error| ShardError::unloadable(&first.path, &error))?;
        Ok(Self { files, saved, scenario })
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// Gives the options that the shards were played with.
    pub fn options(&self) -> FileOptions {
        (&self.files[0].header.run.options).into()
    }

    /// Plans the run that the shards add up to, whose results are to go into `folder`.
    pub fn prepare(&self, folder: &Path, context: &Context) -> Result<Plan, CommandError> {
        // Results take the place of what an earlier run left in their folder, and a shard is that too.
        if let Ok(folder) = folder.canonicalize() {
            let is_inside = |file: &&ShardFile| {
                file.path.canonicalize().is_ok_and(|path| path.parent() == Some(&folder))
            };
            if let Some(file) = self.files.iter().find(is_inside) {
                return Err(ShardError::in_the_way(&file.path).into());
            }
        }
        if dice_mark(&self.scenario, context)? != self.files[0].header.run.dice {
            context.warn(
                "the shards were played by a fightlab that rolls different dice from this one\n\
                 Their results hold, but only that fightlab can repeat or replay their fights.",
            );
        }
        self.options().request(self.scenario.clone()).prepare(context)
    }

    pub fn tallies(&self) -> Result<Tallies<'_>, ShardError> {
        let open = |file| ShardFile::records(file, BUFFERS_BYTES / self.files.len());
        let mut tallies = Tallies {
            set: self,
            with_distributions: self.options().request(self.scenario.clone()).distributions,
            readers: self.files.iter().map(open).collect::<Result<_, _>>()?,
            heads: BTreeMap::new(),
        };
        (0..self.files.len()).try_for_each(|shard| tallies.advance(shard))?;
        Ok(tallies)
    }
}

fn shards_at(path: &Path) -> Result<Vec<PathBuf>, ShardError> {
    let inside =
        |folder: &Path| Some(folder.join(ResultFile::Shard.name())).filter(|file| file.is_file());
    if path.is_file() {
        // A file that neither is named nor begins like a shard must not be called a damaged one.
        let is_shard = path.ends_with(ResultFile::Shard.name())
            || is_result(ResultFile::Shard, path).unwrap_or(true);
        return Ok(Vec::from_iter(is_shard.then(|| path.into())));
    }
    if let Some(file) = inside(path) {
        return Ok(vec![file]);
    }
    let entries = match path.read_dir() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.map_err(|error| ShardError::unreadable(path, &error))?,
    };
    // A hidden folder is the stage of a task that is still running, or was killed.
    let shown =
        entries.flatten().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<_> = shown.filter_map(|entry| inside(&entry.path())).collect();
    files.sort();
    Ok(files)
}

/// The run is that of most of the shards, or of the first.
fn refuse_other_runs(files: &[ShardFile]) -> Result<(), ShardError> {
    let mut runs: IndexMap<_, Vec<&ShardFile>> = IndexMap::new();
    for file in files {
        runs.entry(&file.header.run).or_default().push(file);
    }
    runs.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let others: Vec<_> = runs.values().skip(1).flatten().copied().collect();
    if others.is_empty() { Ok(()) } else { Err(ShardError::foreign(&others, runs[0][0])?) }
}

/// Goes through all the shards side by side, with one piece of each in memory. It assumes nothing of how the pieces
/// were dealt.
pub(crate) struct Tallies<'a> {
    set: &'a ShardSet,
    with_distributions: bool,
    readers: Vec<Records<'a>>,
    /// It has each shard's next piece, by its matchup, its first fight and the shard's index.
    heads: BTreeMap<(usize, u64, usize), Record>,
}

impl Tallies<'_> {
    /// Fails if any piece is left over.
    pub fn finish(self) -> Result<(), ShardError> {
        self.heads.keys().next().map_or(Ok(()), |&(.., shard)| Err(self.set.files[shard].unsound()))
    }

    fn advance(&mut self, shard: usize) -> Result<(), ShardError> {
        if let Some(record) = self.readers[shard].next()? {
            self.heads.insert((record.matchup, record.fights[0], shard), record);
        }
        Ok(())
    }
}

impl TallySource for Tallies<'_> {
    fn tally(&mut self, matchup: usize) -> Result<Tally, CommandError> {
        let (mut whole, mut next_fight) = (None::<Tally>, 0);
        while let Some(head) = self.heads.first_entry().filter(|head| head.key().0 <= matchup) {
            let ((own_matchup, first, shard), record) = head.remove_entry();
            if (own_matchup, first) != (matchup, next_fight) {
                return Err(CommandError::Message(self.misfit()));
            }
            next_fight = record.fights[1];
            let tally = record.tally(self.with_distributions);
            let tally = tally.ok_or_else(|| self.set.files[shard].unsound())?;
            match &mut whole {
                None => whole = Some(tally),
                Some(whole) if whole.max_rounds == tally.max_rounds => whole.merge(&tally),
                Some(_) => return Err(self.set.files[shard].unsound().into()),
            }
            self.advance(shard)?;
        }
        whole.ok_or_else(|| CommandError::Message(self.misfit()))
    }

    fn misfit(&self) -> String {
        ShardError::misfit(&self.set.files[0].path).to_string()
    }
}
