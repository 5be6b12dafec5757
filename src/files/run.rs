//! Executing a run, a merge or a shard into a folder, for any front end.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use serde_json::Value;

use super::folder::{Cleanup, OutputFolder};
use super::run_writer::RunWriter;
use super::shard::{ShardSet, ShardWriter, dice_mark};
use crate::commands::run::{Outcome, Plan, TallySource, shard};
use crate::commands::wording::grouped;
use crate::commands::{CommandError, Context};
use crate::report::run::{FileOptions, ResultFile, RunTables, SPREADSHEET_ROWS};
use crate::report::table::Encoding;

/// Which files are wanted, and where.
pub(crate) struct Destination<'a> {
    pub folder: &'a Path,
    pub options: FileOptions,
    /// The caller also gets the summary in this encoding, as [`StagedRun::echo`].
    pub echo: Option<Encoding>,
    pub cleanup: Cleanup,
}

/// A run whose files are whole, but not yet in place. Dropping it leaves the earlier results as they were.
pub(crate) struct StagedRun {
    pub outcome: Outcome,
    /// It is a file, since it may be too large for memory.
    pub echo: Option<File>,
    folder: OutputFolder,
}

impl StagedRun {
    /// Puts the files in place, unless the run has been cancelled meanwhile.
    pub fn commit(self, context: &Context) -> Result<Outcome, CommandError> {
        context.control.check()?;
        self.folder.commit().map(|()| self.outcome)
    }
}

impl Destination<'_> {
    /// Plays the fights, unless `shards` have them. Both ways write the same bytes.
    pub fn stage_run(
        &self,
        plan: Plan,
        shards: Option<&ShardSet>,
        context: &Context,
    ) -> Result<StagedRun, CommandError> {
        let folder = OutputFolder::open(self.folder, &self.options.files(), self.cleanup.clone())?;
        if self.options.per_fight && plan.most_fights >= SPREADSHEET_ROWS {
            context.warn(too_many_rows(plan.most_fights));
        }
        let scenario = plan.request.scenario.clone();
        let run_json = match shards {
            Some(shards) => write_run_json(&shards.saved, &folder),
            None => write_run_json(&scenario.to_json(), &folder),
        };
        let run_json = run_json.map_err(folder.error_in(ResultFile::Run))?;
        let tables = RunTables::new(&plan, &self.options, self.echo);
        let mut writer = RunWriter::start(&folder, &self.options, &tables, &scenario)?;
        let mut tallies = shards.map(ShardSet::tallies).transpose()?;
        let source = tallies.as_mut().map(|tallies| tallies as &mut dyn TallySource);
        let mut outcome = plan.execute(source, &&tables, &mut writer, context)?;
        tallies.map(|tallies| tallies.finish()).transpose()?;
        let echo = writer.finish(&mut outcome)?;
        folder.sync(&run_json).map_err(folder.error_in(ResultFile::Run))?;
        Ok(StagedRun { outcome, echo, folder })
    }

    pub fn write_shard(
        &self,
        plan: &shard::Plan,
        context: &Context,
    ) -> Result<shard::Outcome, CommandError> {
        let folder = OutputFolder::open(self.folder, &[ResultFile::Shard], self.cleanup.clone())?;
        let (saved, dice) = (plan.scenario().to_json(), dice_mark(plan.scenario(), context)?);
        let mut writer = ShardWriter::start(&folder, plan.shard, &saved, dice, &self.options)?;
        let outcome = plan.execute(&mut writer, context)?;
        writer.finish()?;
        context.control.check()?;
        folder.commit().map(|()| outcome)
    }
}

fn write_run_json(saved: &Value, folder: &OutputFolder) -> io::Result<File> {
    let mut out = BufWriter::with_capacity(1 << 16, folder.create(ResultFile::Run)?);
    serde_json::to_writer_pretty(&mut out, saved)?;
    writeln!(out)?;
    Ok(out.into_inner()?)
}

fn too_many_rows(fights: u64) -> String {
    let (file, [fights, rows]) =
        (ResultFile::Fights.name(), [fights, SPREADSHEET_ROWS].map(grouped));
    format!(
        "{file} will have up to {fights} fights, but a spreadsheet opens only {rows} rows\n\
         Lower --fights, choose matchups with --hero and --foe, or read it with another tool."
    )
}
