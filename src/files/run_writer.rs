//! The sink that streams a run into its folder's stage.

use std::fs::File;
use std::io::{self, BufWriter, Seek};

use super::folder::OutputFolder;
use crate::commands::CommandError;
use crate::commands::run::{MatchupSummary, Outcome, Sink};
use crate::report::run::{
    FileOptions, FormattedMatchup, PageData, ResultFile, RunTables, Workbook,
};
use crate::report::table::{Rows, TableWriter};
use crate::scenario::Scenario;

const BUFFER_BYTES: usize = 1 << 16;

type Writer = TableWriter<BufWriter<File>>;

pub(super) struct RunWriter<'a> {
    folder: &'a OutputFolder,
    options: &'a FileOptions,
    tables: Vec<(ResultFile, Writer)>,
    echo: Option<Writer>,
    fights: Option<Writer>,
    workbook: Option<Workbook>,
    page: Option<PageData<'a>>,
}

impl<'a> RunWriter<'a> {
    pub fn start(
        folder: &'a OutputFolder,
        options: &'a FileOptions,
        tables: &RunTables,
        scenario: &'a Scenario,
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
            page: options.report.then(|| PageData::new(scenario)),
        })
    }

    /// Ends the files, adds the workbook's warnings to the outcome, and returns the echo ready to be read.
    pub fn finish(self, outcome: &mut Outcome) -> Result<Option<File>, CommandError> {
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
            let html = page.render(outcome, self.options.label.as_deref());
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
        let tables = self.tables.iter_mut().map(|(file, writer)| (*file, writer));
        let echo = self.echo.iter_mut().map(|writer| (ResultFile::Summary, writer));
        for ((file, writer), mut rows) in tables.chain(echo).zip(formatted.rows) {
            writer.write(&mut rows).map_err(self.folder.error_in(file))?;
            if let Some(workbook) = &mut self.workbook {
                workbook
                    .add(file, rows.kept)
                    .map_err(self.folder.error_in(ResultFile::Workbook))?;
            }
        }
        if let Some(page) = &mut self.page {
            page.add(summary, formatted.bins);
        }
        Ok(())
    }

    fn fights(&mut self, mut rows: Rows<'t>) -> Result<(), CommandError> {
        let written = self.fights.iter_mut().try_for_each(|writer| writer.write(&mut rows));
        written.map_err(self.folder.error_in(ResultFile::Fights))
    }
}
