//! All the shards of one run: finding them, making sure of them, and adding up their pieces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde_json::Value;

use super::ShardError;
use super::file::{Records, ShardFile};
use super::record::Record;
use crate::commands::run::options::RunOptions;
use crate::engine::Tally;
use crate::files::result_file::ResultFile;
use crate::scenario::Scenario;

/// For reading, shared among the shards.
const BUFFERS_BYTES: usize = 1 << 26;

/// Each shard once, whole and of the same run.
pub(crate) struct ShardSet {
    /// By number; at least one.
    files: Vec<ShardFile>,
    /// The scenario, as for run.json.
    pub saved: Value,
    pub scenario: Scenario,
}

impl ShardSet {
    /// Each path is a shard's file, its folder, or a folder of such folders.
    pub fn open(paths: &[PathBuf]) -> Result<Self, ShardError> {
        let (mut files, mut barren) = (Vec::new(), Vec::new());
        for path in paths {
            let found = shards_at(path)?;
            barren.extend(found.is_empty().then_some(path.as_path()));
            for path in found {
                files.push(ShardFile::open(path)?);
            }
        }
        refuse_strangers(&files)?;
        files.sort_by_key(|file| file.header.shard);
        if let Some(pair) =
            files.windows(2).find(|pair| pair[0].header.shard == pair[1].header.shard)
        {
            return Err(ShardError::repeated(&pair[0], &pair[1]));
        }
        let count = files.first().map_or(0, |file| file.header.run.of);
        let is_here =
            |number: &u32| files.binary_search_by_key(number, |file| file.header.shard).is_ok();
        let missing: Vec<_> = (1..=count).filter(|number| !is_here(number)).collect();
        if !missing.is_empty() {
            return Err(ShardError::missing(&missing, count, &barren));
        }
        let (Some(first), []) = (files.first(), &barren[..]) else {
            return Err(ShardError::barren(&barren));
        };
        let saved = first.saved()?;
        let scenario = Scenario::parse(&saved.to_string())
            .map_err(|error| ShardError::unloadable(&first.path, &error))?;
        Ok(Self { files, saved, scenario })
    }

    pub fn paths(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Those that the shards were played with.
    pub fn options(&self) -> RunOptions {
        (&self.files[0].header.run.options).into()
    }

    /// The [`dice_mark`](super::dice_mark) of the program that played them.
    pub fn dice(&self) -> &str {
        &self.files[0].header.run.dice
    }

    pub fn tallies(&self) -> Result<Tallies<'_>, ShardError> {
        let open = |file| ShardFile::records(file, BUFFERS_BYTES / self.files.len());
        let mut tallies = Tallies {
            set: self,
            with_distributions: self.options().needs_distributions(&self.scenario),
            readers: self.files.iter().map(open).collect::<Result<_, _>>()?,
            heads: BTreeMap::new(),
        };
        (0..self.files.len()).try_for_each(|shard| tallies.advance(shard))?;
        Ok(tallies)
    }

    /// For pieces that are each sound, and together are not a matchup's fights.
    pub fn misfit(&self) -> ShardError {
        ShardError::misfit(&self.files[0].path)
    }
}

fn shards_at(path: &Path) -> Result<Vec<PathBuf>, ShardError> {
    let inside =
        |folder: &Path| Some(folder.join(ResultFile::Shard.name())).filter(|file| file.is_file());
    if path.is_file() {
        // A file that neither is named nor begins like a shard must not be called a damaged one.
        let is_shard = path.ends_with(ResultFile::Shard.name())
            || ResultFile::Shard.is_at(path).unwrap_or(true);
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
fn refuse_strangers(files: &[ShardFile]) -> Result<(), ShardError> {
    let mut runs: IndexMap<_, Vec<&ShardFile>> = IndexMap::new();
    for file in files {
        runs.entry(&file.header.run).or_default().push(file);
    }
    runs.sort_by(|_, one, _, other| other.len().cmp(&one.len()));
    let strangers: Vec<_> = runs.values().skip(1).flatten().copied().collect();
    if strangers.is_empty() { Ok(()) } else { Err(ShardError::foreign(&strangers, runs[0][0])?) }
}

/// Goes through all the shards side by side, with one piece of each in memory. It assumes nothing of how the pieces
/// were dealt.
pub(crate) struct Tallies<'a> {
    set: &'a ShardSet,
    with_distributions: bool,
    readers: Vec<Records<'a>>,
    /// Each shard's next piece, by its matchup, its first fight and the shard's index.
    heads: BTreeMap<(usize, u64, usize), Record>,
}

impl Tallies<'_> {
    /// Matchups must be asked for in order.
    pub fn of(&mut self, matchup: usize) -> Result<Tally, ShardError> {
        let (mut whole, mut next_fight) = (None::<Tally>, 0);
        while let Some(head) = self.heads.first_entry().filter(|head| head.key().0 <= matchup) {
            let ((own_matchup, first, shard), record) = head.remove_entry();
            if (own_matchup, first) != (matchup, next_fight) {
                return Err(self.set.misfit());
            }
            next_fight = record.fights[1];
            let tally = record.tally(self.with_distributions);
            let tally = tally.ok_or_else(|| self.set.files[shard].unsound())?;
            match &mut whole {
                None => whole = Some(tally),
                Some(whole) if whole.max_rounds == tally.max_rounds => whole.merge(&tally),
                Some(_) => return Err(self.set.files[shard].unsound()),
            }
            self.advance(shard)?;
        }
        whole.ok_or_else(|| self.set.misfit())
    }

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
