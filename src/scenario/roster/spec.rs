//! One entry of `[rosters]`: which file to read, and how.

use encoding_rs::Encoding;
use serde_json::Value;

use super::fault;
use super::heading::{self, Destination};
use super::numeral::Mark;
use crate::engine::contract::{Field, FieldDefault};
use crate::scenario::model::{Glob, validate};
use crate::scenario::schema::roster_keys;
use crate::scenario::source::{Item, KeyPath, Node, Result, Span, quoted, to_toml};

/// A text of the scenario, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct WrittenText<'a> {
    pub text: &'a str,
    pub span: &'a Span,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Header {
    Sought,
    Absent,
    Row(u32),
}

/// A value that `skip` looks for in a cell.
pub(super) enum Pattern {
    Number(f64),
    Text(Glob),
}

/// Rows count from 0 here, and from 1 in the entry.
pub(super) struct RosterSpec<'a> {
    pub section: &'a str,
    pub fields: &'a [Field],
    pub file: WrittenText<'a>,
    pub sheet: Option<WrittenText<'a>>,
    pub rows: Option<WrittenText<'a>>,
    pub header: Header,
    pub first_row: Option<u32>,
    /// These columns make up a name. There are none if the column headed `name` does.
    pub name: Vec<WrittenText<'a>>,
    /// Each heading comes with what it stands for: the entry's `columns`, and then its `tags`.
    pub columns: Vec<(WrittenText<'a>, Destination)>,
    pub ignore: Vec<WrittenText<'a>>,
    pub skip: Vec<(String, &'a Span, Vec<Pattern>)>,
    pub comments: Option<bool>,
    pub defaults: Option<&'a Node>,
    pub empty: Vec<String>,
    pub leading_number: bool,
    pub round: bool,
    pub decimal: Option<Mark>,
    pub encoding: Option<&'static Encoding>,
    pub node: &'a Node,
    is_in_list: bool,
}

impl<'a> RosterSpec<'a> {
    /// Reads the entries under one key of `[rosters]`.
    pub fn all(node: &'a Node, section: &'a str, fields: &'a [Field]) -> Result<Vec<Self>> {
        let read = |entry| Self::read(entry, section, fields, node.as_list().is_some());
        node.one_or_many().iter().map(read).collect()
    }

    pub fn with_entry<'e>(&'e self, entry: &'e Node) -> Result<RosterSpec<'e>> {
        RosterSpec::read(entry, self.section, self.fields, self.is_in_list)
    }

    fn read(
        node: &'a Node,
        section: &'a str,
        fields: &'a [Field],
        is_in_list: bool,
    ) -> Result<Self> {
        let title = format!("rosters.{section}");
        let file = match &node.item {
            Item::Text(_) => node,
            Item::Table(table) => {
                let described = roster_keys();
                let keys = described.as_object().into_iter().flatten().map(|it| it.0.as_str());
                validate::check_keys(table, &[], &Vec::from_iter(keys), KeyPath::Top(&title))?;
                table.get("file").ok_or_else(|| {
                    let error = node.span.error(format!("`{title}` needs `file`"));
                    error.help("add the roster's path: file = \"bestiary.csv\"")
                })?
            }
            _ => return Err(node.mismatch(title, "a path in quotes, or a table with `file`")),
        };
        let optional = |key| node.get(key).map(|value| written(value, key)).transpose();
        let items = |key| node.get(key).map(Node::one_or_many).unwrap_or_default().iter();
        let list = |key| items(key).map(|item| written(item, key)).collect::<Result<Vec<_>>>();
        let flag = |key| match node.get(key) {
            Some(Node { item: Item::Flag(flag), .. }) => Ok(Some(*flag)),
            Some(other) => Err(other.mismatch(key, "`true` or `false`")),
            None => Ok(None),
        };
        let header = node.get("header").map_or(Ok(Header::Sought), header)?;
        let mut spec = Self {
            section,
            fields,
            file: written(file, "file")?,
            sheet: optional("sheet")?,
            rows: optional("rows")?,
            header,
            first_row: node.get("first_row").map(|row| first_row(row, header)).transpose()?,
            name: list("name")?,
            columns: Vec::new(),
            ignore: list("ignore")?,
            skip: Vec::new(),
            comments: flag("comments")?,
            defaults: node.get("defaults"),
            empty: items("empty").map(|item| cell_text(item, "empty")).collect::<Result<_>>()?,
            leading_number: flag("leading_number")?.unwrap_or(false),
            round: flag("round")?.unwrap_or(false),
            decimal: node.get("decimal").map(decimal).transpose()?,
            encoding: optional("encoding")?.map(encoding).transpose()?,
            node,
            is_in_list,
        };
        for (path, heading) in dotted(node.get("columns"), "columns")? {
            spec.read_column(&path, heading)?;
        }
        for heading in list("tags")? {
            let target = heading::tag(heading.text)
                .ok_or_else(|| heading.span.error("a tag needs a name with a letter or a digit"))?;
            spec.columns.push((heading, target));
        }
        for (heading, values) in dotted(node.get("skip"), "skip")? {
            let patterns = values.one_or_many().iter().map(Pattern::read);
            spec.skip.push((heading, &values.key_span, patterns.collect::<Result<_>>()?));
        }
        spec.defaults.map(|defaults| defaults.table("defaults")).transpose()?;
        Ok(spec)
    }

    fn read_column(&mut self, path: &str, node: &'a Node) -> Result<()> {
        let heading = written(node, &format!("columns.{path}"))?;
        match heading::resolve(path, self.fields) {
            _ if path == "name" && self.name.is_empty() => self.name.push(heading),
            Some(target) => self.columns.push((heading, target)),
            None => {
                let problem = format!("{} have no field {}", self.section, quoted(path));
                let known = heading::with_common(self.fields).map(|field| field.name.as_str());
                let error = node.key_span.error(problem);
                return Err(validate::with_nested_names(error, path, self.fields, known)
                    .help("in `columns` the field comes first: { health = \"HP\" }"));
            }
        }
        Ok(())
    }

    pub fn name_heading(&self) -> &str {
        self.name.first().map_or("name", |name| name.text)
    }

    /// Lists the fields that neither the game nor the entry has a default for.
    pub fn required(&self) -> impl Iterator<Item = &'a Field> {
        let has_default = |key: &str| self.defaults.is_some_and(|it| it.get(key).is_some());
        self.fields.iter().filter(move |field| {
            matches!(field.default, FieldDefault::Required)
                && !has_default(&field.name)
                && !has_default("extends")
        })
    }

    /// Gives the entry as a table, even if it was written as a path alone.
    pub fn entry(&self) -> Node {
        let is_table = self.node.as_table().is_some();
        if is_table { self.node.clone() } else { validate::expand_shorthand(self.node, "file") }
    }

    /// Gives the entry as a line to paste in its place, with these keys added or extended.
    pub fn line_with(&self, additions: &Value) -> String {
        let mut entry = self.entry();
        fault::add(&mut entry, additions);
        self.line_of(&entry)
    }

    pub fn line_of(&self, entry: &Node) -> String {
        let entry = to_toml::inline(entry);
        if self.is_in_list { entry } else { format!("{} = {entry}", self.section) }
    }
}

impl Pattern {
    fn read(node: &Node) -> Result<Self> {
        let text = cell_text(node, "skip")?;
        Ok(match node.as_number() {
            Some(number) => Self::Number(number),
            // As a glob, `???` would leave out every row with three digits.
            None if text.chars().all(|it| it == '?') => Self::Text(Glob::literal(&text)),
            None => Self::Text(Glob::new(&text)),
        })
    }
}

fn written<'a>(node: &'a Node, key: &str) -> Result<WrittenText<'a>> {
    Ok(WrittenText { text: node.text(key)?, span: &node.span })
}

/// Gives, in lower case, the text of a cell that holds this value.
fn cell_text(node: &Node, key: &str) -> Result<String> {
    match &node.item {
        Item::Text(text) => Ok(text.trim().to_lowercase()),
        Item::Integer(_) | Item::Float(_) | Item::Flag(_) => Ok(node.to_json().to_string()),
        _ => Err(node.mismatch(key, "text in quotes, a number, or a list of them")),
    }
}

/// Lists the values of a table at any depth, by their dotted paths.
fn dotted<'a>(table: Option<&'a Node>, name: &str) -> Result<Vec<(String, &'a Node)>> {
    let mut all = Vec::new();
    for (key, node) in table.map(|table| table.table(name)).transpose()?.into_iter().flatten() {
        if node.as_table().is_some() {
            let inner = dotted(Some(node), name)?.into_iter();
            all.extend(inner.map(|(path, node)| (format!("{key}.{path}"), node)));
        } else {
            all.push((key.clone(), node));
        }
    }
    Ok(all)
}

fn row_index(node: &Node) -> Option<u32> {
    let is_row = |number: &f64| (1.0..=1e9).contains(number) && number.fract() == 0.0;
    node.as_number().filter(is_row).map(|number| number as u32 - 1)
}

fn header(node: &Node) -> Result<Header> {
    match node.item {
        Item::Flag(has_one) => Ok(if has_one { Header::Sought } else { Header::Absent }),
        _ => row_index(node)
            .map(Header::Row)
            .ok_or_else(|| node.mismatch("header", "a row's number, from 1, or `false`")),
    }
}

fn first_row(node: &Node, header: Header) -> Result<u32> {
    let is_below_header = |&row: &u32| !matches!(header, Header::Row(header) if row <= header);
    let row = row_index(node).filter(is_below_header);
    row.ok_or_else(|| node.mismatch("first_row", "the number of a row below the header"))
}

fn decimal(node: &Node) -> Result<Mark> {
    match node.as_text() {
        Some(".") => Ok(Mark::Point),
        Some(",") => Ok(Mark::Comma),
        _ => Err(node.mismatch("decimal", "\".\" or \",\"")),
    }
}

fn encoding(label: WrittenText<'_>) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.text.as_bytes()).ok_or_else(|| {
        let error = label.span.error(format!("unknown encoding {}", quoted(label.text)));
        error.expected("a name such as \"windows-1251\", \"shift_jis\", \"gbk\" or \"macintosh\"")
    })
}
