//! Parses calls of the file's own routines and tables, and of the built-in functions.

use super::{Parser, expect_type};
use crate::language::syntax::declarations::{Namespace, Symbol};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Expr, ExprKind, MAX_DICE, Primitive, RollKind, Type, Who};

#[derive(Clone, Copy)]
enum BuiltIn {
    Pure(Primitive),
    Rolls(RollKind),
    Hit,
    Miss,
    /// The first argument is `self` or `foe`.
    Targeted(fn(Who) -> ExprKind),
}

/// Each built-in function has a name, and the names of its parameters for messages.
const BUILT_IN: &[(&str, &[&str], BuiltIn)] = {
    use BuiltIn::*;
    use Primitive::*;
    &[
        ("hit", &["amount", "critical"], Hit),
        ("miss", &[], Miss),
        ("damage", &["foe", "amount"], Targeted(ExprKind::Damage)),
        ("heal", &["self", "amount"], Targeted(ExprKind::Heal)),
        ("chance", &["share"], Rolls(RollKind::Chance)),
        ("dice", &["count", "sides"], Rolls(RollKind::Dice)),
        ("random", &["low", "high"], Rolls(RollKind::Random)),
        ("uniform", &["low", "high"], Rolls(RollKind::Uniform)),
        ("floor", &["x"], Pure(Floor)),
        ("ceil", &["x"], Pure(Ceil)),
        ("trunc", &["x"], Pure(Trunc)),
        ("round", &["x"], Pure(Round)),
        ("min", &["a", "b"], Pure(Min)),
        ("max", &["a", "b"], Pure(Max)),
        ("clamp", &["x", "low", "high"], Pure(Clamp)),
        ("abs", &["x"], Pure(Abs)),
        ("mod", &["x", "divisor"], Pure(Mod)),
        ("sqrt", &["x"], Pure(Sqrt)),
        ("exp", &["x"], Pure(Exp)),
        ("ln", &["x"], Pure(Ln)),
        ("log", &["x", "base"], Pure(Log)),
    ]
};

impl<'a> Parser<'a> {
    /// Reads a call whose `(` has been taken.
    pub(super) fn call(&mut self, name: &Token<'a>) -> Result<Expr> {
        let built_in = BUILT_IN.iter().find(|built_in| built_in.0 == name.text);
        match (self.declared.symbol(Namespace::File, name.text), built_in) {
            (Some(Symbol::Routine(routine)), _) => self.call_routine(name, routine),
            (Some(Symbol::Table(table)), _) => {
                let parts = self.arguments()?;
                self.check_arguments(name, &parts, &[Type::Number], &["key"])?;
                self.node(ExprKind::Lookup(table), parts, name.span.start)
            }
            (_, Some(&(_, parameters, built_in))) => self.call_built_in(name, parameters, built_in),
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
        let routines = self.declared.headers.iter().map(|header| header.name.text);
        let routines =
            routines.filter(|&name| self.declared.symbol(Namespace::File, name).is_some());
        let tables = self.declared.names.tables.iter().map(|table| table.name.as_str());
        routines.chain(tables).chain(BUILT_IN.iter().map(|built_in| built_in.0))
    }

    fn call_routine(&mut self, name: &Token<'a>, index: usize) -> Result<Expr> {
        self.read_routine(index, &name.span)?;
        let (site, parts) = (self.site(name.text), self.arguments()?);
        let routine = self.routine(index);
        let names = &routine.locals[..routine.parameters.len()];
        self.check_arguments(name, &parts, &routine.parameters, names)?;
        if routine.has_effects {
            self.check_effects_allowed(&name.span)?;
        }
        self.node(ExprKind::Call(index, site), parts, name.span.start)
    }

    fn call_built_in(
        &mut self,
        name: &Token<'a>,
        parameters: &[&str],
        built_in: BuiltIn,
    ) -> Result<Expr> {
        let (start, mut types) = (name.span.start, vec![Type::Number; parameters.len()]);
        let kind = match built_in {
            BuiltIn::Pure(function) => ExprKind::Apply(function),
            BuiltIn::Rolls(roll) => {
                let parts = self.arguments()?;
                self.check_arguments(name, &parts, &types, parameters)?;
                return self.roll(roll, parts, start);
            }
            BuiltIn::Hit => ExprKind::Hit,
            BuiltIn::Miss => ExprKind::Miss,
            BuiltIn::Targeted(kind) => {
                let advice = format!("write `{0}(self, amount)` or `{0}(foe, amount)`", name.text);
                let Some(who) = self.who() else {
                    return self.tokens.unexpected("`self` or `foe`", &advice);
                };
                self.tokens.expect(",", &advice)?;
                types.pop();
                kind(who)
            }
        };
        let mut parts = self.arguments()?;
        match kind {
            ExprKind::Apply(Primitive::Min | Primitive::Max) => {
                types.resize(parts.len().max(2), Type::Number)
            }
            ExprKind::Apply(_) => {}
            _ => self.check_effects_allowed(&name.span)?,
        }
        if kind == ExprKind::Hit {
            types[1] = Type::Flag;
            if parts.len() == 1 {
                parts.push(self.node(ExprKind::Flag(false), Vec::new(), start)?);
            }
        }
        self.check_arguments(name, &parts, &types, parameters)?;
        self.node(kind, parts, start)
    }

    pub(super) fn roll(&mut self, roll: RollKind, parts: Vec<Expr>, start: usize) -> Result<Expr> {
        let span = &self.tokens.since(start);
        match (roll, parts[0].kind, parts.get(1).map(|part| part.kind)) {
            (RollKind::Chance, ExprKind::Number(share), _) if share > 1.0 => {
                let advice = format!("for a percentage, write `chance({share}%)`");
                refuse(span, "a chance runs from 0 to 1", advice)
            }
            (RollKind::Dice, ExprKind::Number(count), _) if count > MAX_DICE as f64 => {
                let problem = format!("this is past the limit of {MAX_DICE} dice");
                refuse(span, problem, "add up several rolls")
            }
            (RollKind::Dice, _, Some(ExprKind::Number(sides))) if sides < 1.0 => {
                refuse(span, "a die needs at least one side", "write dice as `d20` or `2d6`")
            }
            _ => {
                // No routine can have one of these names.
                let site = self.site(["#chance", "#dice", "#random", "#uniform"][roll as usize]);
                self.node(ExprKind::Roll(roll, site), parts, start)
            }
        }
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut parts = Vec::new();
        while !self.tokens.eat(")") {
            parts.push(self.bracketed_expression()?);
            if self.tokens.peek().text != ")" && !self.tokens.eat(",") {
                return self.tokens.unexpected(
                    "`,` or `)`",
                    "close the `(` before this, or put a comma between the values",
                );
            }
        }
        Ok(parts)
    }

    fn check_arguments(
        &self,
        name: &Token<'_>,
        parts: &[Expr],
        types: &[Type],
        names: &[impl AsRef<str>],
    ) -> Result<()> {
        if parts.len() != types.len() {
            let amount = if parts.len() < types.len() { "few" } else { "many" };
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            let problem = format!("too {amount} values for {}", quoted(name.text));
            let advice = format!("write `{}({})`", name.text, names.join(", "));
            return refuse(&self.tokens.since(name.span.start), problem, advice);
        }
        parts.iter().zip(types).try_for_each(|(part, &ty)| expect_type(part, ty))
    }
}
