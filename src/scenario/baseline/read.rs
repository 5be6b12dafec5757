//! Reading a baseline. Anything doubtful is refused: a misread one would let a regression through.

use std::path::Path;

use csv::StringRecord;

use super::{Baseline, RecordedMetric};
use crate::scenario::model::MatchupKey;
use crate::scenario::source::wording::choices;
use crate::scenario::source::{
    MAX_FILE_BYTES, Result, ScenarioError, SourceKind, Span, file, quoted,
};

const KINDS: [&str; 4] = ["format", "input", "metric", "end"];

impl Baseline {
    /// Messages offer `accept` as the command that records a new baseline.
    pub fn load(path: &Path, accept: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let whole = file::read(path, &Span::default(), warnings)?;
        if let Some(marker) = conflict_marker(&whole) {
            let remedy =
                format!("neither side describes the merged scenario; record that with `{accept}`");
            return Err(marker.error("the baseline has a merge conflict").help(remedy));
        }
        let rows = rows(&whole);
        if let Some((row, format)) = newer_format(&rows) {
            let known = Self::FORMAT;
            let problem = format!(
                "baseline format {format} is newer than format {known}, which this fightlab reads"
            );
            return Err(row.span.error(problem).help("install a newer fightlab"));
        }
        let remedy =
            format!("restore it from version control, or record a new one with `{accept}`");
        Self::read(&rows, &whole).map_err(|error| error.help(remedy))
    }

    /// Tells whether the file is in a format that only a later version knows.
    pub fn is_newer(path: &Path) -> bool {
        let whole = file::read(path, &Span::default(), &mut Vec::new());
        whole.is_ok_and(|whole| newer_format(&rows(&whole)).is_some())
    }

    /// Fails unless this text, once saved, would load.
    pub fn verify(text: &str, path: &Path) -> Result<()> {
        if text.len() as u64 > MAX_FILE_BYTES {
            let error = ScenarioError::new("the baseline would be larger than the limit of 64 MiB");
            return Err(error.help("list fewer matchups, or split the scenario with `extends`"));
        }
        let whole = Span::of(SourceKind::File(path.into()), text.into());
        Self::read(&rows(&whole), &whole).map(drop)
    }

    fn read(rows: &[BaselineRow], whole: &Span) -> Result<Self> {
        let mut baseline = Self::default();
        for row in body(rows, whole)? {
            let is_new = match row.cell("kind") {
                "input" => baseline.inputs.insert(row.text("name"), row.text("value")).is_none(),
                "metric" => {
                    let metrics = baseline.matchups.entry(row.key()?).or_default();
                    metrics.insert(row.text("name"), row.recorded()?).is_none()
                }
                kind if KINDS.contains(&kind) => false,
                kind => {
                    let error = row.damaged(&format!("{} is no kind of row", quoted(kind)));
                    return Err(error.expected(choices(&KINDS)));
                }
            };
            if !is_new {
                return Err(row.damaged("this row is there twice"));
            }
        }
        Ok(baseline)
    }
}

struct BaselineRow {
    cells: StringRecord,
    span: Span,
}

/// Lists the rows that hold anything.
fn rows(whole: &Span) -> Vec<BaselineRow> {
    let text = whole.text();
    // A spreadsheet in much of the world saves with semicolons.
    let first = text.trim_start().trim_start_matches('"').strip_prefix("kind");
    let after = first.and_then(|rest| rest.trim_start_matches('"').bytes().next());
    let delimiter = after.filter(|byte| b";\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    // Records of any length, from text in memory, cannot fail to be read.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(|cells| cells.ok());
    let row = |cells: StringRecord| {
        let after_the_last = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(after_the_last..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
        BaselineRow { cells, span: whole.part(start..start + length) }
    };
    records.filter(|cells| cells.iter().any(|cell| !cell.trim().is_empty())).map(row).collect()
}

/// Finds the first line that git has marked as a merge conflict.
fn conflict_marker(whole: &Span) -> Option<Span> {
    let markers = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
    let mut lines = whole.text().split_inclusive('\n').scan(0, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some(whole.part(start..start + line.trim_end_matches(['\r', '\n']).len()))
    });
    lines.find(|line| markers.iter().any(|marker| line.text().starts_with(marker)))
}

/// A later format needs to keep only a row of the kind `format`, with its number under `value`.
fn newer_format(rows: &[BaselineRow]) -> Option<(&BaselineRow, u64)> {
    let column = |name| rows.first()?.cells.iter().position(|cell| cell == name);
    let (kind, value) = (column("kind")?, column("value")?);
    let row = rows.iter().find(|row| row.cells.get(kind) == Some("format"))?;
    let format = row.cells.get(value)?.trim().parse().ok()?;
    (format > Baseline::FORMAT).then_some((row, format))
}

/// Gives the rows between `format` and `end`, after checking that none is missing.
fn body<'a>(rows: &'a [BaselineRow], whole: &Span) -> Result<&'a [BaselineRow]> {
    let Some((header, rows)) = rows.split_first() else {
        return Err(whole.error("the baseline is empty"));
    };
    if header.cells != Baseline::COLUMNS[..] {
        let error = header.damaged("it does not start with a baseline's header");
        return Err(error.expected(Baseline::COLUMNS.join(",")));
    }
    let ragged = rows.iter().find(|row| row.cells.len() != header.cells.len());
    if !rows.iter().any(|row| row.cell("kind") == "end") {
        let span = &rows.last().unwrap_or(header).span;
        return Err(span.error("the baseline is truncated: it has no `end` row"));
    }
    if let Some(row) = ragged {
        let (cells, columns) = (row.cells.len(), header.cells.len());
        return Err(row.damaged(&format!("this row has {cells} cells, and not {columns}")));
    }
    let [format, body @ .., end] = rows else {
        return Err(rows[0].damaged("it has no `format` row"));
    };
    if format.cell("kind") != "format" || format.number("value")? != Some(Baseline::FORMAT as f64) {
        return Err(format.damaged("this row should give its format, 1"));
    }
    if end.cell("kind") != "end" {
        return Err(end.damaged("it goes on after its `end` row"));
    }
    if end.number("value")? != Some(body.len() as f64) {
        let (written, found) = (quoted(end.cell("value")), body.len());
        return Err(end.damaged(&format!("it was written with {written} rows, and has {found}")));
    }
    Ok(body)
}

impl BaselineRow {
    fn damaged(&self, how: &str) -> ScenarioError {
        self.span.error(format!("the baseline is damaged: {how}"))
    }

    fn cell(&self, column: &str) -> &str {
        let index = Baseline::COLUMNS.iter().position(|name| *name == column);
        index.and_then(|index| self.cells.get(index)).unwrap_or_default()
    }

    /// Drops the apostrophe that keeps a spreadsheet from running the cell as a formula.
    fn text(&self, column: &str) -> String {
        let cell = self.cell(column);
        let first = cell.chars().find(|&character| character != '\'' && !character.is_whitespace());
        let is_guarded = matches!(first, Some('=' | '+' | '-' | '@'));
        Baseline::stored(cell.strip_prefix('\'').filter(|_| is_guarded).unwrap_or(cell))
    }

    fn number(&self, column: &str) -> Result<Option<f64>> {
        let cell = self.cell(column).trim();
        match cell.parse() {
            _ if cell.is_empty() => Ok(None),
            Ok(number) if f64::is_finite(number) => Ok(Some(number)),
            _ => Err(self.damaged(&format!("its `{column}`, {}, is not a number", quoted(cell)))),
        }
    }

    fn key(&self) -> Result<MatchupKey> {
        match ["hero", "foe", "name"].into_iter().find(|column| self.cell(column).is_empty()) {
            Some(column) => Err(self.damaged(&format!("this row has no `{column}`"))),
            None => Ok(MatchupKey {
                hero: self.text("hero"),
                foe: self.text("foe"),
                name: self.text("matchup"),
                members: Vec::new(),
            }),
        }
    }

    fn recorded(&self) -> Result<RecordedMetric> {
        let (value, low, high) = (self.number("value")?, self.number("low")?, self.number("high")?);
        let fights = self.number("fights")?.filter(|&count| count >= 0.0 && count.fract() == 0.0);
        let fights = fights.ok_or_else(|| self.damaged("its `fights` is not a count"))? as u64;
        // An interval is open above only where it is wide, and so reaches down to 0 or is open below.
        let lacks_a_bound = high.map_or(low.is_some_and(|low| low != 0.0), |_| low.is_none());
        if lacks_a_bound {
            return Err(self.damaged("this row lacks a bound"));
        }
        let is_bounded = low.or(high).is_some();
        let (low, high) = (low.unwrap_or(f64::NEG_INFINITY), high.unwrap_or(f64::INFINITY));
        match value {
            Some(value) if !(low..=high).contains(&value) => {
                Err(self.damaged("its `value` does not lie between its `low` and its `high`"))
            }
            None if is_bounded || fights > 0 => Err(self.damaged("this row has no `value`")),
            _ => Ok(RecordedMetric { value, low, high, fights }),
        }
    }
}
