//! What each column of a roster is for.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::fault::{Fault, Faults};
use super::grid::{Column, Grid};
use super::guess;
use super::heading::{self, Destination, inside};
use super::json::KEY_HEADING;
use super::numeral::Numeral;
use super::spec::{Pattern, RosterSpec, WrittenText};
use crate::engine::contract::{Kind, Unit};
use crate::scenario::model::{Glob, validate};
use crate::scenario::source::{Content, Member, Node, SheetCell, Span, in_column, quoted};

/// The scenario's own tables of one role, by their composed names, as rows have them.
pub(super) type OwnTables<'a> = HashMap<String, &'a Node>;

/// A sheet whose header has been understood.
pub(super) struct RosterColumns<'a> {
    pub spec: &'a RosterSpec<'a>,
    pub grid: &'a Grid<'a>,
    pub tables: &'a OwnTables<'a>,
    /// These make up a name. There is at least one.
    pub names: Vec<&'a Column>,
    pub used: Vec<RosterColumn>,
    /// These are no field, tag or ignored.
    pub unused: Vec<&'a Column>,
    pub skip: Vec<(u32, &'a [Pattern])>,
}

pub(in crate::scenario) struct RosterColumn {
    pub source: Column,
    pub target: Destination,
    pub path: String,
    /// Its heading has a percent sign.
    pub says_percent: bool,
    /// The entry maps it, rather than its heading.
    pub is_mapped: bool,
}

impl<'a> RosterColumns<'a> {
    pub fn of(
        grid: &'a Grid<'a>,
        spec: &'a RosterSpec<'a>,
        tables: &'a OwnTables<'a>,
    ) -> Result<Self, Faults> {
        let (names, used, unused, skip, mut faults): (_, _, _, _, Vec<Fault>) = Default::default();
        let mut columns = Self { spec, grid, tables, names, used, unused, skip };
        for name in &spec.name {
            columns.names.extend(grid.find(name.text, name.span).map_err(|it| faults.push(it)));
        }
        for (heading, target) in &spec.columns {
            faults.extend(columns.map(*heading, target).err());
        }
        for (heading, span, patterns) in &spec.skip {
            let column = grid.find(heading, span).map_err(|fault| faults.push(fault));
            columns.skip.extend(column.map(|column| (column.index, &patterns[..])));
        }
        if spec.name.is_empty() {
            columns.names.extend(columns.own_names().map_err(|fault| faults.push(fault)));
        }
        Faults::check(faults)?;
        columns.add_the_rest();
        Faults::check(columns.overlaps())?;
        Ok(columns)
    }

    pub fn text(&self, cell: &SheetCell) -> &'a str {
        self.grid.text(cell)
    }

    /// Gives the addition to the entry that leaves out the rows with this row's text in this column.
    pub fn skipping(&self, row: &[SheetCell], column: &Column) -> Value {
        let text = self.grid.text_in(row, column.index);
        let number = text.parse::<i32>().ok().filter(|number| number.to_string() == text);
        let pattern = number.map_or_else(|| json!(guess::escaped(text)), Value::from);
        json!({ "skip": { self.grid.name_of(column): [pattern] } })
    }

    /// Gives a row's cell for a value, unless it counts as empty.
    pub fn cell<'r>(&self, row: &'r [SheetCell], column: &RosterColumn) -> Option<&'r SheetCell> {
        let is_list = matches!(column.target.kind, Kind::List { .. });
        let is_empty = |text: &str| {
            text == "[]" && self.grid.sheet.json.is_some() && !is_list
                || !self.spec.empty.is_empty() && self.spec.empty.contains(&text.to_lowercase())
        };
        in_column(row, column.source.index).filter(|cell| !is_empty(self.text(cell)))
    }

    /// Gives the part of a text that is to be read as a number.
    pub fn number_in<'t>(&self, text: &'t str) -> &'t str {
        let has_note = self.spec.leading_number && Numeral::parse(text).is_none();
        has_note.then(|| Numeral::leading(text)).flatten().unwrap_or(text)
    }

    /// A workbook's 1.5 that is only shown as 150% is still 1.5 in a field that may be a factor.
    pub fn is_factor(&self, column: &RosterColumn, cell: &SheetCell) -> bool {
        column.may_be_factor() && cell.content == Content::Number && self.text(cell).ends_with('%')
    }

    fn own_names(&self) -> Result<&'a Column, Fault> {
        let grid = self.grid;
        let is_keyed = |it: &&Column| grid.sheet.json.is_some() && it.heading == KEY_HEADING;
        if let Some(keys) = grid.columns.first().filter(is_keyed) {
            return Ok(keys);
        }
        if let Some(first) = grid.called("name").first() {
            let choice = json!({ "name": grid.name_of(first) });
            return grid.find("name", &Span::default()).map_err(|it| it.error.mended_by(choice));
        }
        let is_free = |it: &&Column| self.target_of(it).is_none() && self.uses(it).next().is_none();
        let likeliest = guess::names(grid, &Vec::from_iter(grid.columns.iter().filter(is_free)));
        let span = likeliest.or(grid.columns.first()).map_or(self.spec.file.span, |it| &it.span);
        let error = span.error("the roster has no column headed `name`");
        let Some(column) = likeliest else {
            return Err(error.help("add one, with each fighter's name").into());
        };
        let error = error.help("head the fighters' names `name`, or say which column has them");
        let fault = error.mended_by(json!({ "name": grid.name_of(column) }));
        Err(Fault { may_follow: grid.sheet.header.is_none(), ..fault })
    }

    /// A heading with no column of its own may stand for those nested in it, as `loot` does for `loot.club`.
    fn map(&mut self, heading: WrittenText<'_>, target: &Destination) -> Result<(), Fault> {
        let (grid, fields, before) = (self.grid, self.spec.fields, self.used.len());
        let found = grid.find(heading.text, heading.span);
        if found.is_err() || grid.sheet.json.is_some() {
            for column in &grid.columns {
                let path = inside(&column.heading, heading.text).map(|rest| target.path() + rest);
                if let Some(target) = path.and_then(|path| heading::resolve(&path, fields)) {
                    self.add(column, target, true);
                }
            }
        }
        match found {
            Ok(column) => self.add(column, target.clone(), true),
            Err(fault) if self.used.len() == before => return Err(fault),
            Err(_) => {}
        }
        Ok(())
    }

    fn add(&mut self, source: &Column, target: Destination, is_mapped: bool) {
        let (says_percent, source, path) =
            (source.heading.contains('%'), source.clone(), target.path());
        self.used.push(RosterColumn { source, target, path, says_percent, is_mapped });
    }

    fn uses(&self, column: &Column) -> impl Iterator<Item = &RosterColumn> {
        let index = column.index;
        self.used.iter().filter(move |it| it.source.index == index)
    }

    /// Gives a use to the columns that the entry does not map.
    fn add_the_rest(&mut self) {
        let (grid, spec, first_name) = (self.grid, self.spec, self.names[0].index);
        let ignored = Vec::from_iter(spec.ignore.iter().map(|item| ignored_by(item.text, grid)));
        for column in grid.columns.iter().filter(|column| column.index != first_name) {
            let own = self.target_of(column);
            let is_field = own.is_some();
            let is_mapped = |own: &Destination| {
                self.used.iter().any(|it| it.is_mapped && it.target.members == own.members)
            };
            let own = own.filter(|own| !is_mapped(own));
            // A field's column stays that field's when it is also made a tag.
            let stays = own.as_ref().is_some_and(|own| !own.is_in("tags"));
            if ignored.iter().any(|hides| hides(column, is_field, own.as_ref()))
                || self.uses(column).any(|it| !stays || !it.target.is_in("tags"))
            {
                continue;
            }
            let is_mentioned = self.names.iter().any(|name| name.index == column.index)
                || self.skip.iter().any(|&(index, _)| index == column.index);
            match own {
                Some(target) => self.add(column, target, false),
                None if is_mentioned => {}
                None => self.unused.push(column),
            }
        }
    }

    pub fn target_of(&self, column: &Column) -> Option<Destination> {
        let (text, fields) = (Some(&column.heading).filter(|it| !it.is_empty())?, self.spec.fields);
        // A table's name in the row above heads the columns under it and to its right.
        let group = column.group.and_then(|group| heading::resolve(self.text(&group), fields));
        let is_in_table = group.is_some_and(|it| matches!(it.kind, Kind::Table { .. }));
        let in_group = heading::resolve(&column.grouped, fields).filter(|_| is_in_table);
        let is_directly_under = column.group.is_some_and(|group| group.column == column.index);
        let alone = heading::resolve(text, fields);
        let target = if is_directly_under { in_group.or(alone) } else { alone.or(in_group) }?;
        // A column of plain labels that is called `tags` is one tag, rather than the table of them all.
        let is_pair = |text: &&str| text.contains(['=', ':', '{']);
        let labels = if target.path() == "tags" { self.grid.sample(column) } else { Vec::new() };
        if !labels.is_empty() && !labels.iter().any(is_pair) {
            return heading::tag("tags");
        }
        // `Health %` is something other than health.
        let is_plain = matches!(target.kind, Kind::Number(number) if !matches!(number.unit, Unit::Share | Unit::Percent));
        (!is_plain || !text.contains('%')).then_some(target)
    }

    /// Refuses two columns for one value, or for a value and a part of it.
    fn overlaps(&mut self) -> Vec<Fault> {
        // Beside `weapon.upgrade`, a bare `weapon` is the key that it is short for.
        let paths = Vec::from_iter(self.used.iter().map(|it| it.path.clone()));
        for RosterColumn { target, path, .. } in &mut self.used {
            if let Some(field) = validate::shorthand_field(&target.kind).cloned()
                && paths.iter().any(|other| inside(other, path).is_some())
            {
                target.members.push(Member::Key(field.name));
                (target.kind, *path) = (field.kind, target.path());
            }
        }
        // In JSON, one object may have an empty list where another has items.
        let nests = |a: &str, b: &str| {
            self.grid.sheet.json.is_none() && inside(a, b).or(inside(b, a)).is_some()
        };
        let clash = |(index, later): (usize, &RosterColumn)| {
            let overlaps =
                |it: &&RosterColumn| it.path == later.path || nests(&it.path, &later.path);
            let earlier = self.used[..index].iter().find(overlaps)?;
            let mut remedy =
                json!({ "ignore": [guess::escaped(self.grid.name_of(&later.source))] });
            if !earlier.is_mapped && earlier.path == later.path {
                remedy["columns"] = json!({ &earlier.path: self.grid.name_of(&earlier.source) });
            }
            let problem = format!("two columns give {}", quoted(&later.path));
            let error = later.source.span.error(problem).also(&earlier.source.span, "the other");
            let error = error.help("choose one in `columns` and ignore the other, or rename one");
            Some(if later.is_mapped { error.into() } else { error.mended_by(remedy) })
        };
        self.used.iter().enumerate().filter_map(clash).collect()
    }
}

impl RosterColumn {
    pub fn is_number(&self) -> bool {
        self.target.kind.number().is_some()
    }

    pub fn may_be_factor(&self) -> bool {
        matches!(self.target.kind, Kind::Number(number) if number.unit == Unit::Plain && !number.whole)
    }
}

/// Gives the test of one item of `ignore`. It takes a column, whether that is a field's, and the value it would give.
fn ignored_by(item: &str, grid: &Grid<'_>) -> impl Fn(&Column, bool, Option<&Destination>) -> bool {
    let (named, text) = (grid.called(item), item.trim().to_lowercase());
    let glob = Glob::new(&text);
    move |column, is_field, own| {
        let heading = column.heading.to_lowercase();
        let is_alike = heading::folded(&text) == heading::folded(&heading) && !heading.is_empty();
        // Ignoring `Crit %` must not ignore `crit` too.
        let is_named =
            if is_alike { !is_field } else { named.iter().any(|it| it.index == column.index) };
        // A glob passes over a field's own column, unless it spells out the table, as `gems.*` does.
        let spells_table = |own: &Destination| matches!(&own.members[..], [Member::Key(table), _, ..] if inside(&text, table).is_some());
        let may_match = own.is_none_or(|own| own.is_in_map || spells_table(own));
        is_named
            || heading == text && !heading.is_empty()
            || may_match && glob.matches(&heading)
            || own.is_none() && text.contains('.') && glob.matches(&column.grouped.to_lowercase())
            || grid.sheet.json.is_some() && inside(&heading, &text).is_some()
    }
}
