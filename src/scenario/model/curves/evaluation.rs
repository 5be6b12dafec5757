//! Working out the formulas of one table: what each name means, and in which order.

use indexmap::{IndexMap, IndexSet};

use super::formulas::{
    ParsedFormulas, expression, formula_text, located, replace_formulas, span_within,
};
use super::variables::Variables;
use crate::engine::contract::{
    Field, FieldDefault, Game, Kind, Number, Record, Unit, Value, rounding,
};
use crate::language::formula::{Name, Use};
use crate::scenario::model::glob::composed;
use crate::scenario::model::{Tag, Tags, validate};
use crate::scenario::source::{
    KeyPath, MAX_DEPTH, Member, Node, Result, ScenarioError, join_members, quoted, wording,
};

/// A table whose numbers may be formulas: that of a fighter, the constants, the variables or a matchup.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub tree: &'a Node,
    pub fields: &'a [Field],
    pub key_path: KeyPath<'a>,
    pub fighter: Option<FighterContext<'a>>,
}

/// Only a fighter has tags and gear, and stats that its game derives.
#[derive(Clone, Copy)]
pub(crate) struct FighterContext<'a> {
    pub tags: &'a Tags,
    pub game: &'a dyn Game,
    pub constants: &'a Record,
}

impl<'a> Subject<'a> {
    pub fn tags(self) -> Option<&'a Tags> {
        self.fighter.map(|fighter| fighter.tags)
    }
}

pub(super) struct Evaluation<'a> {
    pub subject: Subject<'a>,
    pub variables: &'a Variables,
    formulas: &'a ParsedFormulas,
    /// This has the value of each of the table's own formulas that has been worked out.
    pub results: IndexMap<Vec<Member>, FormulaResult>,
    /// Each of these formulas waits for the next.
    waiting: Vec<Vec<Member>>,
    pub tags_read: IndexSet<usize>,
    pub variables_read: IndexSet<usize>,
}

pub(super) struct FormulaResult {
    pub formula: Node,
    pub bounds: Number,
    pub value: f64,
}

/// A value of the table that a name leads to.
struct Slot<'a> {
    members: Vec<Member>,
    kind: &'a Kind,
    written: Option<Node>,
    /// A field's default may need the table around it, and that table's fields. A map's entry has none.
    default: Option<(&'a Field, &'a [Field], Node)>,
}

impl<'a> Evaluation<'a> {
    pub fn new(
        subject: Subject<'a>,
        variables: &'a Variables,
        formulas: &'a ParsedFormulas,
    ) -> Self {
        let (results, waiting, tags_read, variables_read) = Default::default();
        Self { subject, variables, formulas, results, waiting, tags_read, variables_read }
    }

    /// Gives the table with a number for each formula.
    pub fn tree(&mut self) -> Result<Node> {
        let (mut tree, fields) = (self.subject.tree.clone(), self.subject.fields);
        replace_formulas(&mut tree, fields, &mut Vec::new(), &mut |members, node, bounds| {
            self.own_formula(members, node, bounds)
        })?;
        Ok(tree)
    }

    fn own_formula(&mut self, members: &[Member], node: &Node, bounds: Number) -> Result<f64> {
        if let Some(result) = self.results.get(members) {
            return Ok(result.value);
        }
        if let Some(first) = self.waiting.iter().position(|waiting| waiting == members) {
            return Err(self.cycle(first, node));
        }
        if self.waiting.len() == MAX_DEPTH {
            let problem = format!("this chain of formulas is longer than the limit of {MAX_DEPTH}");
            return Err(node.span.error(problem).help("write a number somewhere along it"));
        }
        self.waiting.push(members.into());
        let value = self.value_of(node, bounds, members)?;
        self.waiting.pop();
        self.results.insert(members.into(), FormulaResult { formula: node.clone(), bounds, value });
        Ok(value)
    }

    /// Works out a formula for the value at `members`: the table's own formula, or that of an item.
    pub fn value_of(&mut self, node: &Node, bounds: Number, members: &[Member]) -> Result<f64> {
        let formula = self.formulas.of(node)?;
        let read = |name| self.read(name, node, members);
        let values = formula.names().iter().map(read).collect::<Result<Vec<f64>>>()?;
        if bounds.unit == Unit::Percent && self.holds_share(node, formula.names()) {
            let problem =
                format!("{}5% is 0.05, but this field counts 5 for 5%", self.context(members));
            let remedy =
                "in this formula and its variables, write 5 for 5%, and 1.1 for a tenth more";
            return Err(node.span.error(problem).help(remedy));
        }
        let value: f64 = (formula.evaluate(&|name| values[name]))
            .map_err(|error| located(*error, node, &self.context(members)))?;
        Ok(if bounds.whole { rounding::round(value) } else { value } + 0.0)
    }

    fn holds_share(&self, node: &Node, names: &[Name]) -> bool {
        let is_share = |name: &Name| {
            let index = self.variables.values.0.get_index_of(&name.text);
            let bounds = index.and_then(|index| self.variables.fields[index].kind.number());
            bounds.is_some_and(|bounds| bounds.unit == Unit::Share)
        };
        formula_text(node).is_some_and(|text| expression(text).contains('%'))
            || names.iter().any(is_share)
    }

    pub fn path(&self, members: &[Member]) -> String {
        join_members(&self.subject.key_path.to_string(), members)
    }

    fn context(&self, members: &[Member]) -> String {
        format!("for `{}`, ", self.path(members))
    }

    /// Gives what a name stands for in a formula, as the formula uses it.
    fn read(&mut self, name: &Name, node: &Node, members: &[Member]) -> Result<f64> {
        let tag = self.subject.tags().and_then(|tags| tags.get_full(&name.text));
        // Among themselves, the variables are the fields.
        let is_outside = !std::ptr::eq(self.subject.tree, &self.variables.tree);
        let variable = self.variables.values.0.get_full(&name.text).filter(|_| is_outside);
        // A formula reads only the other fields, so that `level = "= level"` can take a tag.
        let is_other = |slot: &Slot<'_>| {
            tag.is_none() && variable.is_none() || self.waiting.last() != Some(&slot.members)
        };
        let slot = self.slot(&name.text).filter(is_other);
        let refuse = |this: &Self, problem: String| {
            let problem = format!("{}{} {problem}", this.context(members), quoted(&name.text));
            span_within(node, &name.span).error(problem)
        };
        let value = match (tag, &slot, variable) {
            (Some((index, _, tag)), None, None) => {
                self.tags_read.insert(index);
                match tag {
                    Tag::Number(number) => Value::Number(*number),
                    Tag::Text(text) => Value::Text(text.clone()),
                }
            }
            (None, Some(slot), None) => self.field_value(slot)?.ok_or_else(|| {
                refuse(self, "is not written, and has no fixed default".into())
                    .help("give it a value, or use the fields that it comes from")
            })?,
            (None, None, Some((index, _, value))) => {
                self.variables_read.insert(index);
                value.clone()
            }
            (None, None, None) => return Err(self.unknown(name, node, members)),
            _ => {
                let meanings = [tag.map(|_| "a tag"), slot.map(|_| "a field")];
                let meanings = meanings.into_iter().chain([variable.map(|_| "a variable")]);
                let meanings = Vec::from_iter(meanings.flatten()).join(" and ");
                let noun = if variable.is_some() { "variable" } else { "tag" };
                let remedy = format!("give the {noun} another name");
                return Err(refuse(self, format!("is {meanings}")).help(remedy));
            }
        };
        if let (Use::Word(word), Some(Slot { kind: Kind::Choice(words), .. })) =
            (&name.used_as, slot)
            && !words.contains(word)
        {
            let error = refuse(self, format!("is never {}", wording::string(word)));
            return Err(error.suggest(word, words.iter().map(String::as_str)));
        }
        used_as(&value, name)
            .map_err(|(kind, remedy)| refuse(self, format!("is {kind}")).help(remedy))
    }

    /// Follows a name, which may have dots, down the fields and the tree.
    fn slot(&self, name: &str) -> Option<Slot<'a>> {
        let mut keys = name.split('.');
        let Subject { tree, fields, .. } = self.subject;
        let first = Slot::in_table(Vec::new(), fields, tree.clone(), keys.next()?)?;
        keys.try_fold(first, Slot::inner)
    }

    fn field_value(&mut self, slot: &Slot<'a>) -> Result<Option<Value>> {
        let Slot { members, kind, written, default } = slot;
        match (written, default) {
            (Some(node), _) => match kind.number().filter(|_| formula_text(node).is_some()) {
                Some(bounds) => self.own_formula(members, node, bounds).map(Value::Number),
                // No formula can read a list or a table, so an empty list stands for any.
                None if node.as_list().is_some() || node.as_table().is_some() => {
                    Ok(Value::List(Vec::new()))
                }
                None => validate::value(node, kind, KeyPath::Top(&self.path(members))),
            }
            .map(Some),
            (None, Some((field, siblings, table))) => match &field.default {
                FieldDefault::SameAs(other) => {
                    let outer = members[..members.len() - 1].to_vec();
                    let followed = Slot::in_table(outer, siblings, table.clone(), other);
                    followed.map_or(Ok(None), |followed| self.field_value(&followed))
                }
                FieldDefault::Empty => Ok(Some(Value::List(Vec::new()))),
                default => Ok(default.value().cloned()),
            },
            (None, None) => Ok(None),
        }
    }

    fn unknown(&self, name: &Name, node: &Node, members: &[Member]) -> ScenarioError {
        let problem =
            format!("{}there is nothing called {}", self.context(members), quoted(&name.text));
        let tags = self.subject.tags().into_iter().flat_map(Tags::keys);
        let mut valid: IndexSet<String> = tags.cloned().collect();
        valid.extend(self.variables.fields.iter().map(|field| field.name.clone()));
        for Field { name, kind, .. } in self.subject.fields {
            match kind {
                Kind::Table { fields, .. } => {
                    valid.extend(fields.iter().map(|inner| format!("{name}.{}", inner.name)))
                }
                Kind::List { .. } | Kind::Map(_) => {}
                _ => valid.extend([name.clone()]),
            }
        }
        let error = span_within(node, &name.span).error(problem);
        let column = name.text.trim_end_matches(|it: char| it.is_ascii_digit());
        let is_address =
            column.len() < name.text.len() && column.bytes().all(|it| it.is_ascii_uppercase());
        if is_address && node.span.cell().is_some() {
            return error.help("save the formula's value, or use the workbook itself");
        }
        error.suggest(&name.text, valid.iter().map(String::as_str))
    }

    fn cycle(&self, first: usize, node: &Node) -> ScenarioError {
        let cycle = self.waiting[first..].iter().chain([&self.waiting[first]]);
        let names = Vec::from_iter(cycle.map(|members| join_members("", members))).join(" -> ");
        let problem = format!("in `{}`, formulas make a cycle: {names}", self.subject.key_path);
        node.span.error(problem).help(
            "write one of them without the others; to adjust a value, use a variable or an item",
        )
    }
}

impl<'a> Slot<'a> {
    fn in_table(
        mut members: Vec<Member>,
        fields: &'a [Field],
        table: Node,
        key: &str,
    ) -> Option<Self> {
        let field = fields.iter().find(|field| field.name == key)?;
        members.push(Member::Key(key.into()));
        let written = table.get(key).cloned();
        Some(Self { members, kind: &field.kind, written, default: Some((field, fields, table)) })
    }

    fn inner(mut self, key: &str) -> Option<Self> {
        let default = self.default.map(|(field, ..)| field);
        let table = table_of(self.written.as_ref(), self.kind, default);
        match self.kind {
            Kind::Table { fields, .. } => Self::in_table(self.members, fields, table, key),
            Kind::Map(kind) => {
                self.members.push(Member::Key(key.into()));
                let written = Some(table.get(key)?.clone());
                Some(Self { members: self.members, kind, written, default: None })
            }
            _ => None,
        }
    }
}

/// Gives the table that a value is or stands for, or else the default one of its field.
pub(super) fn table_of(written: Option<&Node>, kind: &Kind, field: Option<&Field>) -> Node {
    match (written, kind) {
        (Some(bare), Kind::Table { shorthand: Some(key), .. }) if bare.as_table().is_none() => {
            validate::expand_shorthand(bare, key)
        }
        (Some(node), _) => node.clone(),
        (None, _) => {
            field.and_then(|field| field.default.value()).map_or_else(Node::empty_table, Node::from)
        }
    }
}

/// Fails with what the value is, and how a formula may use it.
fn used_as(
    value: &Value,
    Name { text: name, used_as, .. }: &Name,
) -> Result<f64, (&'static str, String)> {
    match (value, used_as) {
        (Value::Number(number), Use::Number) => Ok(*number),
        (Value::Flag(holds), Use::Flag) => Ok((*holds).into()),
        (Value::Text(text), Use::Word(word)) => Ok((composed(text) == composed(word)).into()),
        (Value::Number(_), _) => Err(("a number", format!("compare it with one: `{name} > 0`"))),
        (Value::Flag(_), _) => {
            Err(("`true` or `false`", format!("write `if {name} {{ 1 }} else {{ 0 }}`")))
        }
        (Value::Text(text), _) => {
            Err(("text", format!("compare it: `if {name} == '{text}' {{ 1 }} else {{ 0 }}`")))
        }
        _ => Err(("a list or a table", format!("name one value of a table, as in `{name}.KEY`"))),
    }
}
