//! All the shards of one run, and adding up their pieces.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::error::refusal;
use super::file::{ShardFile, ShardReader};
use super::find::find_shards;
use super::record::{Record, dice_mark};
use crate::commands::run::{Plan, TallySource};
use crate::commands::{CommandError, Context};
use crate::engine::Tally;
use crate::report::run::FileOptions;
use crate::report::text::printable_path;
use crate::scenario::{GameWarnings, Scenario};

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
        let files = find_shards(paths)?;
        let saved = files[0].saved()?;
        let scenario = Scenario::parse(&saved.to_string()).map_err(|error| {
            let problem =
                format!("cannot load the scenario in {}\n{error}", printable_path(&files[0].path));
            refusal(problem, "Merge with the fightlab that played it.")
        })?;
        Ok(Self { files, saved, scenario })
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// Gives the options that the shards were played with.
    pub fn options(&self) -> FileOptions {
        self.files[0].header.run.options.clone()
    }

    /// Plans the run that the shards add up to, whose results are to go into `folder`. It shows any named `metrics`.
    pub fn prepare(
        &self,
        folder: &Path,
        metrics: &[String],
        context: &Context,
    ) -> Result<Plan, CommandError> {
        // Results take the place of what an earlier run left in their folder, and a shard is that too.
        if let Ok(folder) = folder.canonicalize() {
            let is_inside = |file: &&ShardFile| {
                file.path.canonicalize().is_ok_and(|path| path.parent() == Some(&folder))
            };
            if let Some(file) = self.files.iter().find(is_inside) {
                let problem =
                    format!("the results would take the place of {}", printable_path(&file.path));
                return Err(refusal(problem, "Choose another folder with --out."));
            }
        }
        if dice_mark(&self.scenario, context)? != self.files[0].header.run.dice {
            context.warn(
                "the shards were played by a fightlab that rolls different dice from this one\n\
                 Their results hold, but only that fightlab can repeat or replay their fights.",
            );
        }
        let mut request = self.options().request(self.scenario.clone());
        request.view.metrics = metrics.into();
        request.prepare(context)
    }

    pub fn tallies(&self) -> Result<Tallies<'_>, CommandError> {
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

    fn misfit(&self) -> String {
        format!(
            "{} and the other shards do not add up to the fights of their scenario\n\
             Merge with the fightlab that played them, or run them again.",
            printable_path(&self.files[0].path)
        )
    }
}

/// Goes through all the shards side by side, with one piece of each in memory. It assumes nothing of how the pieces
/// were dealt.
pub(crate) struct Tallies<'a> {
    set: &'a ShardSet,
    with_distributions: bool,
    readers: Vec<ShardReader<'a>>,
    /// It has each shard's next piece, by its matchup, its first fight and the shard's index.
    heads: BTreeMap<(usize, u64, usize), Record>,
}

impl Tallies<'_> {
    /// Fails if any piece is left over.
    pub fn finish(self) -> Result<(), CommandError> {
        self.heads.keys().next().map_or(Ok(()), |&(.., shard)| Err(self.set.files[shard].unsound()))
    }

    fn advance(&mut self, shard: usize) -> Result<(), CommandError> {
        if let Some(record) = self.readers[shard].next_record()? {
            self.heads.insert((record.matchup, record.fights[0], shard), record);
        }
        Ok(())
    }
}

impl TallySource for Tallies<'_> {
    fn tally(&mut self, matchup: usize, warnings: &GameWarnings) -> Result<Tally, CommandError> {
        let (mut whole, mut next_fight) = (None::<Tally>, 0);
        while let Some(head) = self.heads.first_entry().filter(|head| head.key().0 <= matchup) {
            let ((own_matchup, first, shard), record) = head.remove_entry();
            if (own_matchup, first) != (matchup, next_fight) {
                return Err(CommandError::Message(self.set.misfit()));
            }
            next_fight = record.fights[1];
            warnings.add(record.warnings.iter().cloned());
            let tally = record.tally(self.with_distributions);
            let tally = tally.ok_or_else(|| self.set.files[shard].unsound())?;
            match &mut whole {
                None => whole = Some(tally),
                Some(whole) if whole.max_rounds == tally.max_rounds => whole.merge(&tally),
                Some(_) => return Err(self.set.files[shard].unsound()),
            }
            self.advance(shard)?;
        }
        whole.ok_or_else(|| CommandError::Message(self.set.misfit()))
    }

    fn misfit(&self) -> Option<String> {
        Some(self.set.misfit())
    }
}
