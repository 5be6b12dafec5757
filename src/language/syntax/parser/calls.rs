//! Parses calls of the file's own routines and tables, and of the built-in functions.

use super::Parser;
use super::sets::SET_FUNCTIONS;
use crate::language::syntax::declarations::{Purpose, Symbol};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Ending, Expr, ExprKind, Primitive, RollKind, SiteId, Type};

/// Each built-in function has a name, and the names of its parameters, which also say their types. A call fills in its
/// own site or stat.
const BUILT_IN: &[(&str, &[&str], ExprKind)] = {
    use ExprKind::{
        Apply, Count, Damage, End, Exists, First, Has, Heal, Hit, Miss, Pick, Revive, Roll,
    };
    use Primitive::*;
    &[
        ("hit", &["foe", "amount", "critical"], Hit),
        ("miss", &["foe"], Miss),
        ("damage", &["foe", "amount"], Damage),
        ("heal", &["self", "amount"], Heal),
        ("revive", &["who", "amount"], Revive),
        ("win", &[], End(Ending::Win)),
        ("lose", &[], End(Ending::Lose)),
        ("draw", &[], End(Ending::Draw)),
        ("first", &["set"], First),
        ("pick", &["set"], Pick(SiteId(0))),
        ("count", &["set"], Count),
        ("any", &["set"], Count),
        ("exists", &["who"], Exists),
        ("has", &["list", "word"], Has(0)),
        ("chance", &["share"], Roll(RollKind::Chance, SiteId(0))),
        ("dice", &["count", "sides"], Roll(RollKind::Dice, SiteId(0))),
        ("roll", &["dice"], Roll(RollKind::Dice, SiteId(0))),
        ("random", &["low", "high"], Roll(RollKind::Random, SiteId(0))),
        ("uniform", &["low", "high"], Roll(RollKind::Uniform, SiteId(0))),
        ("successes", &["count", "chance"], Roll(RollKind::Successes, SiteId(0))),
        ("floor", &["x"], Apply(Floor)),
        ("ceil", &["x"], Apply(Ceil)),
        ("trunc", &["x"], Apply(Trunc)),
        ("round", &["x"], Apply(Round)),
        ("min", &["a", "b"], Apply(Min)),
        ("max", &["a", "b"], Apply(Max)),
        ("clamp", &["x", "low", "high"], Apply(Clamp)),
        ("abs", &["x"], Apply(Abs)),
        ("mod", &["x", "divisor"], Apply(Mod)),
        ("sqrt", &["x"], Apply(Sqrt)),
        ("exp", &["x"], Apply(Exp)),
        ("ln", &["x"], Apply(Ln)),
        ("log", &["x", "base"], Apply(Log)),
    ]
};

impl<'a> Parser<'a> {
    /// Reads a call whose `(` has been taken.
    pub(super) fn call(&mut self, name: &Token<'a>) -> Result<Expr> {
        let built_in = BUILT_IN.iter().find(|built_in| built_in.0 == name.text);
        match (self.declared.globals.get(name.text).copied(), built_in) {
            (Some(Symbol::Routine(routine)), _) => self.call_routine(name, routine),
            (Some(Symbol::Table(table)), _) => {
                let parts = self.arguments()?;
                let parts = self.check_arguments(name, parts, &[Type::Number], &["key"])?;
                self.node(ExprKind::Lookup(table), parts, name.span.start)
            }
            (Some(Symbol::Chart(chart)), _) => {
                let (parts, declared) = (self.arguments()?, &self.declared.names);
                let key = |&key: &usize| (Type::Word(key), declared.choices[key].name.as_str());
                let (types, names): (Vec<_>, Vec<_>) =
                    declared.charts[chart].keys.iter().map(key).unzip();
                let parts = self.check_arguments(name, parts, &types, &names)?;
                self.node(ExprKind::Chart(chart), parts, name.span.start)
            }
            (_, Some(&(_, parameters, kind))) => self.call_built_in(name, parameters, kind),
            _ if SET_FUNCTIONS.contains(&name.text) => self.set_function(name),
            _ if name.text == "pow" => {
                refuse(&name.span, "there is no `pow`", "write `base ^ exponent`")
            }
            _ => {
                let problem = format!("unknown function {}", quoted(name.text));
                unknown(&name.span, problem, self.callables())
            }
        }
    }

    pub(super) fn callables(&self) -> impl Iterator<Item = &str> {
        let (headers, names) = (self.declared.headers.iter(), &self.declared.names);
        let routines =
            headers.filter(|it| matches!(it.purpose, Purpose::Function | Purpose::Action));
        let tables = names.tables.iter().chain(names.charts.iter().map(|chart| &chart.field));
        let own = routines.map(|it| it.name.text).chain(tables.map(|table| table.name.as_str()));
        own.chain(BUILT_IN.iter().map(|built_in| built_in.0)).chain(SET_FUNCTIONS)
    }

    fn call_routine(&mut self, name: &Token<'a>, index: usize) -> Result<Expr> {
        self.read_routine(index, &name.span)?;
        let (site, parts) = (self.site(name.text), self.arguments()?);
        let header = &self.declared.headers[index];
        let (names, types): (Vec<_>, Vec<_>) = header.parameters.iter().copied().unzip();
        let parts = self.check_arguments(name, parts, &types, &names)?;
        if header.purpose.has_effects() {
            self.check_effects_allowed(&name.span)?;
        }
        self.node(ExprKind::Call(index, site), parts, name.span.start)
    }

    fn call_built_in(&mut self, name: &Token<'a>, names: &[&str], kind: ExprKind) -> Result<Expr> {
        use ExprKind::{Apply, Damage, End, Heal, Hit, Miss, Revive};
        let (start, mut parts) = (name.span.start, self.arguments()?);
        let mut types = Vec::from_iter(names.iter().map(|name| parameter_type(name)));
        if matches!(kind, Hit | Miss | Damage | Heal | Revive | End(_)) {
            self.check_effects_allowed(&name.span)?;
        }
        let first = parts.first().map(|first| first.ty);
        let has_target = matches!(first, Some(Type::Fighter | Type::Set));
        match kind {
            Apply(Primitive::Min | Primitive::Max) => {
                types.resize(parts.len().max(2), Type::Number)
            }
            Hit | Miss if !has_target => {
                let foe = self.leaf(ExprKind::Foe, start)?;
                parts.insert(0, Expr { span: name.span.clone(), ..foe });
            }
            Damage | Heal | Revive if !has_target && parts.len() == 1 => {
                let advice = format!("write `{}({})`", name.text, names.join(", "));
                return refuse(&parts[0].span, "expected a fighter before the amount", advice);
            }
            ExprKind::Has(_) => {
                if let Some(Type::List(choice)) = first {
                    types = vec![Type::List(choice), Type::Word(choice)];
                }
            }
            _ => {}
        }
        if kind == Hit && parts.len() == 2 {
            parts.push(self.leaf(ExprKind::Flag(false), start)?);
        }
        let mut parts = self.check_arguments(name, parts, &types, names)?;
        match kind {
            ExprKind::Roll(roll, _) => self.roll(roll, parts, start),
            ExprKind::Pick(_) => {
                let site = self.site("#pick");
                self.node(ExprKind::Pick(site), parts, start)
            }
            ExprKind::Count if name.text == "any" => self.any(parts, start),
            ExprKind::Has(_) => {
                let ExprKind::Stat(stat, _) = parts[0].kind else {
                    let advice = "write `has(...)` in each branch";
                    return refuse(&parts[0].span, "a list cannot be chosen by `if`", advice);
                };
                parts[0] = parts[0].parts.remove(0);
                self.node(ExprKind::Has(stat), parts, start)
            }
            _ => self.node(kind, parts, start),
        }
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut parts = Vec::new();
        while !self.tokens.eat(")") {
            parts.push(self.bracketed_expression()?);
            if self.tokens.peek().text != ")" && !self.tokens.eat(",") {
                let advice = "close the `(` before this, or put a comma between the values";
                return self.tokens.unexpected("`,` or `)`", advice);
            }
        }
        Ok(parts)
    }

    /// Gives the arguments their types. Dice become three numbers.
    fn check_arguments(
        &self,
        name: &Token<'_>,
        parts: Vec<Expr>,
        types: &[Type],
        names: &[&str],
    ) -> Result<Vec<Expr>> {
        if parts.len() != types.len() {
            let amount = if parts.len() < types.len() { "few" } else { "many" };
            let problem = format!("too {amount} values for {}", quoted(name.text));
            let advice = format!("write `{}({})`", name.text, names.join(", "));
            return refuse(&self.tokens.since(name.span.start), problem, advice);
        }
        let mut checked = Vec::new();
        for (part, &ty) in parts.into_iter().zip(types) {
            let part = self.coerce(part, ty)?;
            checked.extend(if ty == Type::Dice { self.split_dice(&part)? } else { vec![part] });
        }
        Ok(checked)
    }
}

fn parameter_type(name: &str) -> Type {
    match name {
        "self" | "foe" | "who" => Type::Fighter,
        "set" => Type::Set,
        "critical" => Type::Flag,
        "dice" => Type::Dice,
        // A call that gives a list knows its choice.
        "list" => Type::List(usize::MAX),
        _ => Type::Number,
    }
}
