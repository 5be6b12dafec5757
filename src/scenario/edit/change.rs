//! One change: `PATH=VALUE`, `PATH+=NUMBER`, `PATH-=NUMBER` or `PATH*=FACTOR`.

use indexmap::IndexSet;

use super::ValuePath;
use super::locate::{Located, locate};
use crate::engine::contract::{Kind, Number, Unit, rounding};
use crate::scenario::model::curves::{expression, formula_text};
use crate::scenario::model::numbers::{self, in_unit};
use crate::scenario::model::{Model, decimal, settings};
use crate::scenario::source::{
    Cursor, Item, Member, Node, Result, ScenarioError, Span, from_toml, printable, quoted, wording,
};

#[derive(Clone)]
pub(crate) struct Change {
    pub path: ValuePath,
    pub operation: Operation,
    pub operand: Node,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Operation {
    Replace,
    Add,
    Subtract,
    Multiply,
}

impl Operation {
    pub const ADJUSTMENTS: [Self; 3] = [Self::Add, Self::Subtract, Self::Multiply];

    pub fn sign(self) -> &'static str {
        ["=", "+=", "-=", "*="][self as usize]
    }

    pub fn parse(cursor: &mut Cursor<'_>) -> Option<Self> {
        Self::ADJUSTMENTS
            .into_iter()
            .chain([Self::Replace])
            .find(|operation| cursor.eat(operation.sign()))
    }

    fn on_formula(self, expression: &str, amount: f64) -> String {
        let sign = match self {
            Self::Multiply => '*',
            Self::Subtract => '-',
            _ => '+',
        };
        format!("= ({expression}) {sign} {amount}")
    }
}

impl Change {
    pub fn parse(origin: &str, text: &str) -> Result<Self> {
        let whole = Span::of_argument(origin, text);
        let cursor = &mut Cursor::new(text, &whole);
        let path = ValuePath::parse(cursor)?;
        let Some(operation) = Operation::parse(cursor) else {
            let error = cursor.here().error("a change needs a path, an operator and a value");
            return Err(error
                .expected("`=`, `+=`, `-=` or `*=`")
                .help("for example: monsters.ogre.power=450"));
        };
        let start = cursor.start();
        cursor.take(cursor.rest().trim_end().len());
        Ok(Self { operand: operand(cursor.since(start))?, path, operation })
    }

    /// Writes it so that [`Self::parse`] reads it again.
    pub fn text(&self) -> String {
        // Without the space, the end of the path would pass for a part of the operator.
        let space = if self.path.text.ends_with(['*', '+', '-', '/']) { " " } else { "" };
        format!("{}{space}{}{}", self.path.text, self.operation.sign(), inline_toml(&self.operand))
    }

    /// Gives the new value, which is validated later with all the others. Gives `None` if the change is arithmetic and
    /// the value is no number.
    pub fn applied_to(&self, located: &Located<'_>) -> Result<Option<Node>> {
        if self.operation == Operation::Replace {
            return Ok(Some(self.operand.clone()));
        }
        let field = match located.kind.number() {
            Some(number) => number,
            _ if located.is_tag() => Number::real(f64::MIN, f64::MAX),
            _ => return Ok(None),
        };
        let Some(current) = &located.current else { return Ok(None) };
        let (current, operand) = match located.is_count() {
            true => (settings::as_integer(current), numbers::counted(&self.operand)),
            false => (current.clone(), self.operand.clone()),
        };
        let formula = formula_text(&current).filter(|_| !located.is_tag());
        let Some(before) = in_unit(&current, field.unit).or(formula.map(|_| 0.0)) else {
            return Ok(None);
        };
        // A factor of "110%" is 1.1, whatever the field measures.
        let unit = if self.operation == Operation::Multiply { Unit::Share } else { field.unit };
        let Some(amount) = in_unit(&operand, unit).filter(|amount| amount.is_finite()) else {
            let error =
                operand.span.error(format!("cannot adjust a value by {}", operand.summary()));
            let percentage = in_unit(&operand, Unit::Percent).filter(|percent| percent.is_finite());
            let remedy = percentage.map(|_| "for a tenth more, write `*=1.1`");
            return Err(error.expected("a number").help_if(remedy));
        };
        if let Some(formula) = formula {
            let text = self.operation.on_formula(&expression(formula), amount);
            return Ok(Some(Node::new(Item::Text(text.into()), operand.span)));
        }
        let (exactly, in_decimals): (fn(_, _) -> _, f64) = match self.operation {
            Operation::Multiply => (i128::checked_mul, decimal::product(before, amount)),
            Operation::Subtract => (i128::checked_sub, decimal::sum(before, -amount)),
            _ => (i128::checked_add, decimal::sum(before, amount)),
        };
        // Whole numbers need no doubles, which would lose a seed's last digits.
        let exact = match (current.item, operand.item) {
            (Item::Integer(before), Item::Integer(amount)) => exactly(before, amount),
            _ => None,
        };
        let after = if field.whole { rounding::round(in_decimals) } else { in_decimals };
        Ok(Some(Node::new(exact.map_or(Item::Float(after), Item::Integer), operand.span)))
    }

    /// Explains why an adjustment found no number, from the first value that it did find.
    pub fn nothing_to_adjust(&self, located: &Located<'_>) -> ScenarioError {
        let path = quoted(self.path.span.text());
        let error = self.path.span.error(match &located.current {
            Some(current) => format!("{path} is {}, not a number to adjust", current.summary()),
            None => format!("{path} has no value to adjust"),
        });
        match located.kind {
            Kind::List { .. } => error.help("end the path with `[*]` to adjust each item"),
            Kind::Table { .. } | Kind::Map(_) => {
                error.help("end the path with `.*` to adjust each value")
            }
            kind => error.help(format!("set it with `=` to {}", wording::kind(kind))),
        }
    }
}

fn inline_toml(value: &Node) -> String {
    match &value.item {
        Item::List(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(inline_toml)).join(", "))
        }
        Item::Table(table) => {
            let pairs = table
                .iter()
                .map(|(key, value)| format!("{} = {}", serde_json::json!(key), inline_toml(value)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        _ => value.to_json().to_string(),
    }
}

/// Reads a TOML value. A shell strips quotes, so a bare word is text.
pub(crate) fn operand(span: Span) -> Result<Node> {
    let text = span.text();
    if text.is_empty() {
        let error = span.error("a value is missing");
        return Err(error.expected("a number, a word, a list or a table"));
    }
    match from_toml::value(&span) {
        Ok(node) => Ok(node),
        Err(error) if text.starts_with(['[', '{', '"', '\'']) => {
            Err(error
                .help("a shell strips quotes, so quote the whole change: \"PATH=['one', 'two']\""))
        }
        Err(_) => {
            // TOML refuses `.5`, which is a fine number on a command line.
            let number = text.parse().ok().filter(|number: &f64| number.is_finite());
            let item = number.map_or_else(|| Item::Text(text.into()), Item::Float);
            Ok(Node::new(item, span))
        }
    }
}

/// Takes the rest of an argument, as values between separators.
pub(crate) fn operands(cursor: &mut Cursor<'_>, separator: &str) -> Result<Vec<Node>> {
    let mut values = Vec::new();
    loop {
        let start = cursor.start();
        let part = cursor.rest().split(separator).next().unwrap_or_default();
        cursor.take(part.trim_end().len());
        values.push(operand(cursor.since(start))?);
        if !cursor.eat(separator) {
            return Ok(values);
        }
    }
}

/// A change may add a tag, or a key to a table of the designer's own names, but so may a misspelling.
/// There is no warning if anything that the path matches has the key already.
pub(crate) fn new_key_warning(model: &Model, path: &ValuePath) -> Option<String> {
    let matches = locate(model, path).ok()?;
    let depth = |located: &Located<'_>| located.steps.iter().position(|step| step.is_new);
    if !matches.iter().all(|located| depth(located).is_some()) {
        return None;
    }
    let (table, rest) = matches[0].steps.split_at(depth(&matches[0])?);
    let Member::Key(key) = &rest[0].member else { return None };

    let trees = model.fighters.iter().map(|entry| &entry.merged).chain([&model.constants.tree]);
    let tables = trees.filter_map(|tree| tree.at(table.iter().map(|it| &it.member))?.as_table());
    let known: IndexSet<&str> = tables.flat_map(|table| table.keys()).map(String::as_str).collect();
    let others: Vec<&str> = known.into_iter().filter(|name| name != key).collect();
    let remedy = match wording::nearest(key, &others) {
        Some(name) => format!("Did you mean {}?", quoted(name)),
        None if others.is_empty() => "Check its spelling.".into(),
        None => format!("Check its spelling: it is not {}.", wording::choices(&others)),
    };
    let noun = if matches[0].is_tag() { "tag" } else { "key" };
    let problem = format!("{} adds the new {noun} {}", quoted(&path.text), quoted(key));
    Some(format!("{}\n{}", printable(&problem), printable(&remedy)))
}
