//! One entry of `[rosters]`: which file to read, and how.

use encoding_rs::Encoding;
use serde_json::{Value, json};

use super::heading::{self, Destination};
use super::numeral::Mark;
use crate::engine::contract::{Field, Role};
use crate::scenario::model::{section, tag, validate};
use crate::scenario::source::{Item, Node, Result, Span, Table, quoted, wording};

const KEYS: [&str; 9] =
    ["file", "sheet", "name", "columns", "tags", "ignore", "defaults", "decimal", "encoding"];

/// A text of the scenario, and where it stands.
#[derive(Clone, Copy)]
pub(super) struct WrittenText<'a> {
    pub text: &'a str,
    pub span: &'a Span,
}

pub(super) struct RosterSpec<'a> {
    pub role: Role,
    pub fields: &'a [Field],
    pub file: WrittenText<'a>,
    pub sheet: Option<WrittenText<'a>>,
    /// The heading over the fighters' names, unless it is `name`.
    pub name: Option<WrittenText<'a>>,
    /// Headings, and what each stands for: the entry's `columns` and then its `tags`.
    pub columns: Vec<(WrittenText<'a>, Destination<'a>)>,
    pub ignore: Vec<WrittenText<'a>>,
    pub defaults: Option<&'a Node>,
    pub decimal: Option<Mark>,
    pub encoding: Option<&'static Encoding>,
    node: &'a Node,
    is_in_list: bool,
}

impl<'a> RosterSpec<'a> {
    /// The entries under one key of `[rosters]`.
    pub fn all(node: &'a Node, role: Role, fields: &'a [Field]) -> Result<Vec<Self>> {
        let read = |entry| Self::read(entry, role, fields, node.as_list().is_some());
        node.one_or_many().iter().map(read).collect()
    }

    fn read(node: &'a Node, role: Role, fields: &'a [Field], is_in_list: bool) -> Result<Self> {
        let title = format!("rosters.{}", section(role));
        let file = match &node.item {
            Item::Text(_) => node,
            Item::Table(table) => {
                if let Some((key, value)) = table.iter().find(|(key, _)| !KEYS.contains(&&***key)) {
                    let problem = format!("unknown key {} in `{title}`", quoted(key));
                    return Err(value.key_span.error(problem).suggest(key, KEYS));
                }
                table.get("file").ok_or_else(|| {
                    let error = node.span.error(format!("`{title}` needs `file`"));
                    error.help("add the roster's path: file = \"bestiary.csv\"")
                })?
            }
            _ => return Err(node.mismatch(title, "a path in quotes, or a table with `file`")),
        };
        let optional = |key| node.get(key).map(|value| written(value, key)).transpose();
        let list = |key| {
            let items = node.get(key).map(Node::one_or_many).unwrap_or_default();
            items.iter().map(|item| written(item, key)).collect::<Result<Vec<_>>>()
        };
        let mut spec = Self {
            role,
            fields,
            file: written(file, "file")?,
            sheet: optional("sheet")?,
            name: optional("name")?,
            columns: Vec::new(),
            ignore: list("ignore")?,
            defaults: node.get("defaults"),
            decimal: node.get("decimal").map(decimal).transpose()?,
            encoding: optional("encoding")?.map(encoding).transpose()?,
            node,
            is_in_list,
        };
        if let Some(columns) = node.get("columns") {
            spec.read_columns(columns.table("columns")?, "")?;
        }
        for heading in list("tags")? {
            let target = heading::resolve(&format!("{}.{}", tag::FIELD.name, heading.text), fields)
                .filter(|target| target.members.len() > 1)
                .ok_or_else(|| heading.span.error("a tag needs a name with a letter or a digit"))?;
            spec.columns.push((heading, target));
        }
        spec.defaults.map(|defaults| defaults.table("defaults")).transpose()?;
        Ok(spec)
    }

    fn read_columns(&mut self, table: &'a Table, prefix: &str) -> Result<()> {
        for (key, node) in table {
            let path = format!("{prefix}{key}");
            if let Some(inner) = node.as_table() {
                self.read_columns(inner, &format!("{path}."))?;
                continue;
            }
            let heading = written(node, &format!("columns.{path}"))?;
            match heading::resolve(&path, self.fields) {
                _ if path == "name" && self.name.is_none() => self.name = Some(heading),
                Some(target) => self.columns.push((heading, target)),
                None => {
                    let problem = format!("{} have no field {}", section(self.role), quoted(&path));
                    let known = heading::with_common(self.fields).map(|field| field.name.as_str());
                    let error = node.key_span.error(problem);
                    return Err(validate::with_nested_names(error, &path, self.fields, known)
                        .help("in `columns` the field comes first: { health = \"HP\" }"));
                }
            }
        }
        Ok(())
    }

    pub fn name_heading(&self) -> &str {
        self.name.map_or("name", |name| name.text)
    }

    /// The entry as a line to paste in its place, with these keys added or extended.
    pub fn line_with(&self, additions: Value) -> String {
        let mut entry = match self.node.as_text() {
            Some(file) => json!({ "file": file }),
            None => as_json(self.node),
        };
        for (key, more) in additions.as_object().into_iter().flatten() {
            match (&mut entry[key], more.clone()) {
                (Value::Object(old), Value::Object(more)) => old.extend(more),
                (Value::Array(old), Value::Array(more)) => old.extend(more),
                (old @ Value::String(_), Value::Array(more)) => {
                    *old = [old.take()].into_iter().chain(more).collect();
                }
                (old, more) => *old = more,
            }
        }
        let entry = as_toml(&entry);
        if self.is_in_list { entry } else { format!("{} = {entry}", section(self.role)) }
    }
}

fn written<'a>(node: &'a Node, key: &str) -> Result<WrittenText<'a>> {
    Ok(WrittenText { text: node.text(key)?, span: &node.span })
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

fn as_json(node: &Node) -> Value {
    match &node.item {
        Item::Integer(_) | Item::Float(_) => {
            json!(node.as_number().map(crate::engine::contract::Value::Number))
        }
        Item::Flag(flag) => json!(flag),
        Item::Text(text) => json!(**text),
        Item::List(items) => items.iter().map(as_json).collect(),
        Item::Table(table) => {
            table.iter().map(|(key, node)| (key.clone(), as_json(node))).collect()
        }
    }
}

fn as_toml(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", items.iter().map(as_toml).collect::<Vec<_>>().join(", "))
        }
        Value::Object(table) => {
            let pair =
                |(key, value): (&String, _)| format!("{} = {}", wording::key(key), as_toml(value));
            format!("{{ {} }}", table.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
