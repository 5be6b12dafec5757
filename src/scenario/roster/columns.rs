//! What each column of a roster is for.

use std::sync::Arc;

use serde_json::json;

use super::heading::{self, Destination, folded};
use super::spec::{RosterSpec, WrittenText};
use crate::engine::contract::{Kind, Unit};
use crate::scenario::model::Glob;
use crate::scenario::source::{
    Member, Result, ScenarioError, Sheet, SheetCell, SourceKind, Span, in_column, quoted,
};

/// As many as a spreadsheet has.
const MAX_COLUMNS: u32 = 16_384;

/// A sheet whose header has been understood.
pub(super) struct RosterColumns<'a> {
    pub spec: &'a RosterSpec<'a>,
    pub sheet: &'a Sheet,
    pub header: &'a [SheetCell],
    /// The heading over the names.
    pub name: &'a SheetCell,
    pub used: Vec<RosterColumn<'a>>,
    /// The headings of the columns that are no field, tag or ignored.
    pub skipped: Vec<&'a SheetCell>,
    whole: Span,
}

pub(super) struct RosterColumn<'a> {
    pub heading: &'a SheetCell,
    pub target: Destination<'a>,
    /// Its heading has a percent sign.
    pub says_percent: bool,
}

impl<'a> RosterColumns<'a> {
    pub fn of(sheet: &'a Arc<Sheet>, spec: &'a RosterSpec<'a>) -> Result<Self> {
        let header = sheet.row(sheet.header.unwrap_or(0));
        let whole = Span::of(SourceKind::Sheet(sheet.clone()), sheet.text.clone());
        let (used, skipped) = (Vec::new(), Vec::new());
        let mut columns = Self { spec, sheet, header, name: &header[0], used, skipped, whole };
        if let Some(beyond) = header.iter().find(|cell| cell.column >= MAX_COLUMNS) {
            return Err(columns.error(beyond, "the header is past the limit of 16,384 columns"));
        }
        columns.name = match spec.name {
            Some(heading) => columns.named_by(heading)?,
            None => columns.find("name")?.ok_or_else(|| columns.no_names())?,
        };
        for (heading, target) in &spec.columns {
            columns.add(columns.named_by(*heading)?, target.clone());
        }
        columns.add_the_rest();
        columns.check_overlaps()?;

        Ok(columns)
    }

    pub fn text(&self, cell: &SheetCell) -> &'a str {
        self.sheet.text_of(cell)
    }

    pub fn span(&self, cell: &SheetCell) -> Span {
        self.whole.part(cell.range())
    }

    pub fn error(&self, cell: &SheetCell, problem: impl Into<String>) -> ScenarioError {
        self.span(cell).error(problem)
    }

    /// The one heading that reads like this, or else the one that does but for case and spacing.
    fn find(&self, wanted: &str) -> Result<Option<&'a SheetCell>> {
        let key = folded(wanted);
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<&'a SheetCell> {
            self.header.iter().filter(|cell| fits(self.text(cell))).collect()
        };
        let mut found = those(&|text| text == wanted.trim());
        if found.is_empty() && !key.is_empty() {
            found = those(&|text| folded(text) == key);
        }
        match found[..] {
            [first, second, ..] => Err(self
                .error(second, format!("two columns are headed {}", quoted(wanted)))
                .also(&self.span(first), "the other")
                .help("rename or delete one")),
            _ => Ok(found.pop()),
        }
    }

    fn named_by(&self, heading: WrittenText<'_>) -> Result<&'a SheetCell> {
        self.find(heading.text)?.ok_or_else(|| {
            let problem = format!("{} has no column {}", self.sheet.name(), quoted(heading.text));
            let error = heading.span.error(problem).also(&self.span(&self.header[0]), "its header");
            error.suggest(heading.text, self.header.iter().map(|cell| self.text(cell)))
        })
    }

    fn no_names(&self) -> ScenarioError {
        let is_free =
            |cell: &&SheetCell| heading::resolve(self.text(cell), self.spec.fields).is_none();
        let error = |cell| self.error(cell, "the roster has no column headed `name`");
        match self.header.iter().find(is_free) {
            Some(cell) => error(cell).help(format!(
                "head the fighters' names `name`, or say which column has them: {}",
                self.spec.line_with(json!({ "name": self.text(cell) }))
            )),
            None => error(&self.header[0]).help("add one, with each fighter's name"),
        }
    }

    fn add(&mut self, heading: &'a SheetCell, target: Destination<'a>) {
        let says_percent = self.text(heading).contains('%');
        self.used.push(RosterColumn { heading, target, says_percent });
    }

    /// Gives a use to the headings that the entry does not mention.
    fn add_the_rest(&mut self) {
        let mapped = self.used.len();
        let glob = |text: &str| Glob::new(&text.trim().to_lowercase());
        let ignored: Vec<_> =
            self.spec.ignore.iter().map(|it| (folded(it.text), it.text)).collect();
        let globs: Vec<Glob> = ignored.iter().map(|(_, text)| glob(text)).collect();
        for cell in self.header.iter().filter(|cell| cell.column != self.name.column) {
            let text = self.text(cell);
            let target = self.target_of(cell);
            let by_entry = || self.used[..mapped].iter();
            let mut uses = by_entry().filter(|column| column.heading.column == cell.column);
            // Ignoring `Crit %` must not ignore `crit` too.
            let is_ignored = globs.iter().any(|glob| glob.matches(&text.to_lowercase()))
                || target.is_none() && ignored.iter().any(|(key, _)| *key == folded(text));
            let is_mentioned = uses.clone().next().is_some();
            // A field's column stays that field's when it is also made a tag.
            if is_ignored || uses.any(|column| !column.target.is_in("tags")) {
                continue;
            }
            match target.filter(|it| by_entry().all(|column| column.target.members != it.members)) {
                Some(target) => self.add(cell, target),
                None if is_mentioned => {}
                None => self.skipped.push(cell),
            }
        }
    }

    fn target_of(&self, cell: &SheetCell) -> Option<Destination<'a>> {
        let (text, fields) = (self.text(cell), self.spec.fields);
        let above = cell.row.checked_sub(1).map(|row| self.sheet.row(row)).unwrap_or_default();
        let group = above[..above.partition_point(|group| group.column <= cell.column)].last();
        // A table's name in the row above heads the columns under it and to its right.
        let in_group = group.map(|group| self.text(group)).and_then(|group| {
            heading::resolve(group, fields).filter(|it| matches!(it.kind, Kind::Table { .. }))?;
            heading::resolve(&format!("{group}.{text}"), fields)
        });
        let is_directly_under = in_column(above, cell.column).is_some();
        let alone = heading::resolve(text, fields);
        let target = if is_directly_under { in_group.or(alone) } else { alone.or(in_group) }?;
        // `Health %` is something other than health.
        let is_plain = matches!(target.kind, Kind::Number(number) if !matches!(number.unit, Unit::Share | Unit::Percent));
        (!is_plain || !text.contains('%')).then_some(target)
    }

    /// Refuses two columns for one value, or for a value and a part of it.
    fn check_overlaps(&mut self) -> Result<()> {
        let mut paths: Vec<String> = self.used.iter().map(|column| column.target.path()).collect();
        let is_within = |inner: &str, outer: &str| {
            inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with(['.', '[']))
        };
        // Beside `weapon.upgrade`, a bare `weapon` is the key that it is short for.
        for index in 0..paths.len() {
            let target = &mut self.used[index].target;
            if let Kind::Table { fields, shorthand: Some(key) } = target.kind
                && let Some(field) = fields.iter().find(|field| field.name == *key)
                && paths.iter().any(|path| is_within(path, &paths[index]))
            {
                target.members.push(Member::Key(key.clone()));
                target.kind = &field.kind;
                paths[index] = target.path();
            }
        }
        for (later, path) in paths.iter().enumerate() {
            let overlaps = |it: &String| it == path || is_within(it, path) || is_within(path, it);
            if let Some(earlier) = paths[..later].iter().position(overlaps) {
                return Err(self
                    .error(self.used[later].heading, format!("two columns give {}", quoted(path)))
                    .also(&self.span(self.used[earlier].heading), "the other")
                    .help("rename or delete one"));
            }
        }
        Ok(())
    }
}
