//! Streaming a run's tables into its folder's stage.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use serde_json::Value;

use super::folder::{FolderError, OutputFolder};
use super::result_file::ResultFile;
use crate::engine::{Interrupted, Runner};
use crate::report::run::fights::Fights;
use crate::report::run::rows::Results;
use crate::report::run::workbook::Workbook;
use crate::report::table::{Rows, TableWriter};

const BUFFER_BYTES: usize = 1 << 16;

/// A writer for each table of the [`Results`], whose errors name the file.
pub(crate) struct RunWriter<'a> {
    folder: &'a OutputFolder,
    run_json: File,
    workbook: Option<Workbook>,
    tables: Vec<(ResultFile, TableWriter<BufWriter<File>>)>,
    /// The summary for standard output, which gets it only once it is whole and the progress bar has gone.
    echo: Option<TableWriter<BufWriter<File>>>,
}

impl<'a> RunWriter<'a> {
    /// `saved` is the scenario for run.json.
    pub fn start(
        saved: &Value,
        results: &Results<'_>,
        folder: &'a OutputFolder,
    ) -> Result<Self, FolderError> {
        let start = |table, file: io::Result<File>| {
            TableWriter::start(table, BufWriter::with_capacity(BUFFER_BYTES, file?))
        };
        let run_json = write_run_json(saved, folder).map_err(folder.blame(ResultFile::Run))?;
        let mut tables = Vec::new();
        for (file, table) in &results.files {
            tables.push((*file, start(table, folder.create(*file)).map_err(folder.blame(*file))?));
        }
        let echo = results.echo.as_ref().map(|table| start(table, folder.scratch()));
        let echo = echo.transpose().map_err(folder.blame(ResultFile::Summary))?;
        let sheets = results.files.iter().filter(|(_, table)| table.keeps_cells);
        let sheets: Vec<_> = sheets.map(|(file, table)| (*file, &table.columns[..])).collect();
        let workbook = (!sheets.is_empty()).then(|| Workbook::new(&sheets));
        let workbook = workbook.transpose().map_err(folder.blame(ResultFile::Workbook))?;
        Ok(Self { folder, run_json, workbook, tables, echo })
    }

    /// Adds a matchup's fights, given what [`Results::rows`] gave for it.
    pub fn write_fights<E: From<FolderError> + From<Interrupted>>(
        &mut self,
        fights: &Fights,
        rows: &[Rows<'_>],
        runner: &Runner,
    ) -> Result<(), E> {
        let mut tables = self.tables.iter_mut().zip(rows);
        let Some(((file, writer), blank)) =
            tables.find(|((file, _), _)| *file == ResultFile::Fights)
        else {
            return Ok(());
        };
        fights.stream(blank, runner, |rows| {
            Ok(writer.write(rows).map_err(self.folder.blame(*file))?)
        })
    }

    /// Adds what [`Results::rows`] gave for the next matchup.
    pub fn write(&mut self, rows: Vec<Rows<'_>>) -> Result<(), FolderError> {
        let tables = self.tables.iter_mut().map(|(file, writer)| (*file, writer));
        let echo = self.echo.iter_mut().map(|writer| (ResultFile::Summary, writer));
        for ((file, writer), mut rows) in tables.chain(echo).zip(rows) {
            writer.write(&mut rows).map_err(self.folder.blame(file))?;
            if let Some(workbook) = &mut self.workbook {
                workbook.add(file, rows.kept).map_err(self.folder.blame(ResultFile::Workbook))?;
            }
        }
        Ok(())
    }

    /// Writes the workbook, if there is one, and returns a warning for each sheet that it lacks.
    pub fn finish_workbook(&mut self) -> Result<Vec<String>, FolderError> {
        let save = |workbook: Workbook| {
            let ((bytes, warnings), mut file) =
                (workbook.finish()?, self.folder.create(ResultFile::Workbook)?);
            file.write_all(&bytes).and_then(|()| file.sync_data()).map(|()| warnings)
        };
        self.workbook
            .take()
            .map_or(Ok(Vec::new()), save)
            .map_err(self.folder.blame(ResultFile::Workbook))
    }

    /// Ends the files, waiting for the disk if `durable`, and returns the echo ready to be read.
    pub fn finish(self, durable: bool) -> Result<Option<File>, FolderError> {
        let close = |file: &File| if durable { file.sync_data() } else { Ok(()) };
        close(&self.run_json).map_err(self.folder.blame(ResultFile::Run))?;
        for (file, writer) in self.tables {
            writer
                .finish()
                .and_then(|out| close(out.get_ref()))
                .map_err(self.folder.blame(file))?;
        }
        let rewound = |writer: TableWriter<BufWriter<File>>| {
            let mut file = writer.finish()?.into_inner()?;
            file.rewind().map(|()| file)
        };
        self.echo.map(rewound).transpose().map_err(self.folder.blame(ResultFile::Summary))
    }
}

fn write_run_json(saved: &Value, folder: &OutputFolder) -> io::Result<File> {
    let mut out = BufWriter::with_capacity(BUFFER_BYTES, folder.create(ResultFile::Run)?);
    serde_json::to_writer_pretty(&mut out, saved)?;
    writeln!(out)?;
    Ok(out.into_inner()?)
}
