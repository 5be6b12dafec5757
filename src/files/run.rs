//! Executing a run, a merge or a shard into a folder, for any front end.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;
use std::time::Instant;

use serde_json::Value;

use super::folder::{Cleanup, OutputFolder};
use super::shard::{ShardSet, ShardWriter, dice_mark};
use crate::commands::run::{Inspection, MatchupSummary, Outcome, Plan, Sink, TallySource, shard};
use crate::commands::wording::grouped;
use crate::commands::{CommandError, Context};
use crate::report::run::{
    FileOptions, FormattedMatchup, PageData, ResultFile, RunTables, SPREADSHEET_ROWS, Workbook,
};
use crate::report::table::{Encoding, Rows, TableWriter};
use crate::scenario::Scenario;

const BUFFER_BYTES: usize = 1 << 16;

type Writer = TableWriter<BufWriter<File>>;

/// Which files are wanted, and where.
pub(crate) struct Destination<'a> {
    pub folder: &'a Path,
    pub options: FileOptions,
    /// The caller also gets the summary in this encoding, as [`StagedRun::echo`].
    pub echo: Option<Encoding>,
    pub cleanup: Cleanup,
    /// The command began then, and loading its input counts towards its time.
    pub started: Instant,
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
        // Windows will not remove the stage while a file in it is open.
        drop(self.echo);
        self.folder.commit(context).map(|()| self.outcome)
    }
}

impl Destination<'_> {
    fn open(&self, files: &[ResultFile]) -> Result<OutputFolder, CommandError> {
        OutputFolder::open(self.folder, files, self.cleanup.clone(), self.started)
    }

    /// Plays the fights, unless `shards` have them. Both ways write the same bytes.
    pub fn stage_run(
        &self,
        mut plan: Plan,
        shards: Option<&ShardSet>,
        context: &Context,
    ) -> Result<StagedRun, CommandError> {
        let folder = self.open(&self.options.files(&plan))?;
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
        let mut writer = RunWriter::start(&folder, &self.options, &tables, &plan)?;
        let mut tallies = shards.map(ShardSet::tallies).transpose()?;
        let source = tallies.as_mut().map(|tallies| tallies as &mut dyn TallySource);
        plan.inspects = self.options.report;
        let mut outcome = plan.execute(source, &&tables, &mut writer, context)?;
        tallies.map(|tallies| tallies.finish()).transpose()?;
        if let Some(rows) = tables.tier_rows(&outcome.tiers) {
            writer.write(ResultFile::Tiers, rows)?;
        }
        let echo = writer.finish(&mut outcome, &scenario, context)?;
        folder.sync(&run_json).map_err(folder.error_in(ResultFile::Run))?;
        Ok(StagedRun { outcome, echo, folder })
    }

    pub fn write_shard(
        &self,
        plan: &shard::Plan,
        context: &Context,
    ) -> Result<shard::Outcome, CommandError> {
        let folder = self.open(&[ResultFile::Shard])?;
        let (saved, dice) = (plan.scenario().to_json(), dice_mark(plan.scenario(), context)?);
        let mut writer = ShardWriter::start(&folder, plan.shard, &saved, dice, &self.options)?;
        let outcome = plan.execute(&mut writer, context)?;
        writer.finish()?;
        folder.commit(context).map(|()| outcome)
    }
}

fn write_run_json(saved: &Value, folder: &OutputFolder) -> io::Result<File> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, folder.create(ResultFile::Run)?);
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

/// The sink that streams a run into its folder's stage.
struct RunWriter<'a> {
    folder: &'a OutputFolder,
    options: &'a FileOptions,
    tables: Vec<(ResultFile, Writer)>,
    echo: Option<Writer>,
    fights: Option<Writer>,
    workbook: Option<Workbook>,
    page: Option<PageData>,
}

impl<'a> RunWriter<'a> {
    fn start(
        folder: &'a OutputFolder,
        options: &'a FileOptions,
        tables: &RunTables,
        plan: &Plan,
    ) -> Result<Self, CommandError> {
        let start = |file, table, created: io::Result<File>| {
            let out = created.map(|created| BufWriter::with_capacity(BUFFER_BYTES, created));
            out.and_then(|out| TableWriter::start(table, out)).map_err(folder.error_in(file))
        };
        let create = |file, table| start(file, table, folder.create(file));
        let files = tables.files.iter().map(|(file, table)| Ok((*file, create(*file, table)?)));
        let echo =
            tables.echo.as_ref().map(|echo| start(ResultFile::Summary, echo, folder.scratch()));
        let fights = options.per_fight.then(|| create(ResultFile::Fights, &tables.fights));
        let workbook = options.workbook.then(|| Workbook::new(&tables.files));
        Ok(Self {
            folder,
            options,
            tables: files.collect::<Result<_, CommandError>>()?,
            echo: echo.transpose()?,
            fights: fights.transpose()?,
            workbook: workbook.transpose().map_err(folder.error_in(ResultFile::Workbook))?,
            page: options.report.then(|| PageData::new(plan)),
        })
    }

    fn write(&mut self, file: ResultFile, mut rows: Rows<'_>) -> Result<(), CommandError> {
        let mut writers = self.tables.iter_mut().filter(|(own, _)| *own == file);
        let written = writers.try_for_each(|(_, writer)| writer.write(&mut rows));
        written.map_err(self.folder.error_in(file))?;
        let added = self.workbook.as_mut().map_or(Ok(()), |workbook| workbook.add(file, rows.kept));
        added.map_err(self.folder.error_in(ResultFile::Workbook))
    }

    /// Ends the files, adds the workbook's warnings to the outcome, and returns the echo ready to be read.
    fn finish(
        self,
        outcome: &mut Outcome,
        scenario: &Scenario,
        context: &Context,
    ) -> Result<Option<File>, CommandError> {
        let folder = self.folder;
        if let Some(workbook) = self.workbook {
            let (bytes, warnings) =
                workbook.finish().map_err(folder.error_in(ResultFile::Workbook))?;
            folder.write(ResultFile::Workbook, &bytes)?;
            outcome.result_warnings.extend(warnings);
        }
        let fights = self.fights.map(|writer| (ResultFile::Fights, writer));
        for (file, writer) in self.tables.into_iter().chain(fights) {
            let synced = writer.finish().and_then(|out| folder.sync(out.get_ref()));
            synced.map_err(folder.error_in(file))?;
        }
        if let Some(page) = self.page {
            let mut known = std::mem::take(&mut outcome.inspections);
            let inspect =
                |matchups: &[usize]| Inspection::all(scenario, matchups, &mut known, context);
            let html = page.report(outcome, self.options.label.as_deref(), inspect)?;
            folder.write(ResultFile::Report, html.as_bytes())?;
        }
        let rewound = |writer: Writer| {
            let mut file = writer.finish()?.into_inner()?;
            file.rewind().map(|()| file)
        };
        self.echo.map(rewound).transpose().map_err(folder.error_in(ResultFile::Summary))
    }
}

impl<'t> Sink<&'t RunTables> for RunWriter<'_> {
    fn matchup(
        &mut self,
        summary: MatchupSummary,
        formatted: FormattedMatchup<'t>,
    ) -> Result<(), CommandError> {
        let mut all = formatted.rows.into_iter();
        for (index, rows) in (0..self.tables.len()).zip(&mut all) {
            self.write(self.tables[index].0, rows)?;
        }
        if let Some((writer, mut rows)) = self.echo.as_mut().zip(all.next()) {
            writer.write(&mut rows).map_err(self.folder.error_in(ResultFile::Summary))?;
        }
        if let Some(page) = &mut self.page {
            page.add(&summary, &formatted.values, &[]);
            page.keep(summary, formatted.bins);
        }
        Ok(())
    }

    fn fights(&mut self, mut rows: Rows<'t>) -> Result<(), CommandError> {
        let written = self.fights.iter_mut().try_for_each(|writer| writer.write(&mut rows));
        written.map_err(self.folder.error_in(ResultFile::Fights))
    }
}
