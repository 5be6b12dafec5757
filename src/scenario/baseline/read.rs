//! Reading a baseline. Anything doubtful is refused: a misread one would let a regression through.

use std::path::Path;

use csv::StringRecord;

use super::inputs::{stored, with_entries_labelled};
use super::{Baseline, MAX_BYTES, RecordedMetric};
use crate::scenario::model::MatchupKey;
use crate::scenario::source::wording::choices;
use crate::scenario::source::{Result, ScenarioError, SourceKind, Span, file, quoted};

const KINDS: [&str; 4] = ["format", "input", "metric", "end"];

impl Baseline {
    /// Messages offer `accept` as the command that records a new baseline.
    pub fn load(path: &Path, accept: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let whole = file::read_within(MAX_BYTES, path, &Span::default(), warnings)?;
        if let Some(marker) = conflict_marker(&whole) {
            let remedy =
                format!("neither side describes the merged scenario; record that with `{accept}`");
            return Err(marker.error("the baseline has a merge conflict").help(remedy));
        }
        if let Some((row, format)) = newer_format(&whole) {
            let known = Self::FORMAT;
            let problem = format!(
                "baseline format {format} is newer than format {known}, which this fightlab reads"
            );
            return Err(row.span.error(problem).help("install a newer fightlab"));
        }
        let remedy =
            format!("restore it from version control, or record a new one with `{accept}`");
        Self::read(&whole).map_err(|error| error.help(remedy))
    }

    /// Reads one that is in no file, such as that of an earlier revision.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let (decoded, _) = file::text(bytes, None, path, &Span::default())?;
        Self::read(&Span::of(SourceKind::File(path.into()), decoded.text))
    }

    /// Tells whether the file is in a format that only a later version knows.
    pub fn is_newer(path: &Path) -> bool {
        let whole = file::read_within(MAX_BYTES, path, &Span::default(), &mut Vec::new());
        whole.is_ok_and(|whole| newer_format(&whole).is_some())
    }

    /// Fails unless this text, once saved, would load.
    pub fn verify(text: &str, path: &Path) -> Result<()> {
        let whole = Span::of(SourceKind::File(path.into()), text.into());
        Self::read(&whole).map(drop)
    }

    fn read(whole: &Span) -> Result<Self> {
        let mut baseline = Self::default();
        for row in body(whole)? {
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
        Ok(Self { inputs: with_entries_labelled(baseline.inputs), ..baseline })
    }
}

struct BaselineRow {
    cells: StringRecord,
    span: Span,
}

/// Lists the rows that hold anything.
fn rows(whole: &Span) -> impl Iterator<Item = BaselineRow> {
    let text = whole.text();
    // A spreadsheet in much of the world saves with semicolons.
    let first = text.trim_start().trim_start_matches('"').strip_prefix("kind");
    let after = first.and_then(|rest| rest.trim_start_matches('"').bytes().next());
    let delimiter = after.filter(|byte| b";\t".contains(byte)).unwrap_or(b',');
    let mut reader = csv::ReaderBuilder::new();
    reader.has_headers(false).flexible(true).delimiter(delimiter);
    // Records of any length, from text in memory, cannot fail to be read.
    let records = reader.from_reader(text.as_bytes()).into_records().map_while(|cells| cells.ok());
    let row = move |cells: StringRecord| {
        let after_the_last = cells.position().map_or(0, |position| position.byte() as usize);
        let rest = text.get(after_the_last..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len();
        let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
        BaselineRow { cells, span: whole.part(start..start + length) }
    };
    records.filter(|cells| cells.iter().any(|cell| !cell.trim().is_empty())).map(row)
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
fn newer_format(whole: &Span) -> Option<(BaselineRow, u64)> {
    let mut rows = rows(whole);
    let header = rows.next()?;
    let column = |name| header.cells.iter().position(|cell| cell == name);
    let (kind, value) = (column("kind")?, column("value")?);
    let row = rows.find(|row| row.cells.get(kind) == Some("format"))?;
    let format = row.cells.get(value)?.trim().parse().ok()?;
    (format > Baseline::FORMAT).then_some((row, format))
}

/// Gives the rows between `format` and `end`, after checking that none is missing. The text is parsed twice,
/// since its rows would take many times its memory.
fn body(whole: &Span) -> Result<impl Iterator<Item = BaselineRow>> {
    let Some(header) = rows(whole).next() else {
        return Err(whole.error("the baseline is empty"));
    };
    if header.cells != Baseline::COLUMNS[..] {
        let error = header.damaged("it does not start with a baseline's header");
        return Err(error.expected(Baseline::COLUMNS.join(",")));
    }
    let (mut last, mut count, mut has_end, mut ragged) = (header, 0_usize, false, None);
    for row in rows(whole).skip(1) {
        let (cells, columns) = (row.cells.len(), Baseline::COLUMNS.len());
        if cells != columns && ragged.is_none() {
            ragged = Some(row.damaged(&format!("this row has {cells} cells, and not {columns}")));
        }
        has_end |= row.cell("kind") == "end";
        (last, count) = (row, count + 1);
    }
    if !has_end {
        return Err(last.span.error("the baseline is truncated: it has no `end` row"));
    }
    if let Some(error) = ragged {
        return Err(error);
    }
    let mut body = rows(whole).skip(1);
    let Some((format, found)) = body.next().zip(count.checked_sub(2)) else {
        return Err(last.damaged("it has no `format` row"));
    };
    if format.cell("kind") != "format" || format.number("value")? != Some(Baseline::FORMAT as f64) {
        return Err(format.damaged("this row should give its format, 1"));
    }
    if last.cell("kind") != "end" {
        return Err(last.damaged("it goes on after its `end` row"));
    }
    if last.number("value")? != Some(found as f64) {
        let written = quoted(last.cell("value"));
        let error = last.damaged(&format!("it was written with {written} rows, and has {found}"));
        return Err(error.help("a merge of two branches does this; accept the merged scenario"));
    }
    Ok(body.take(found))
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
        stored(cell.strip_prefix('\'').filter(|_| is_guarded).unwrap_or(cell))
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
