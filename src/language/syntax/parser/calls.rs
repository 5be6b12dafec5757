//! Parses calls of the file's own routines and tables, and of the built-in functions.

use super::{Parser, expect_type};
use crate::language::syntax::declarations::Symbol;
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{
    Expr, ExprKind, MAX_DICE, Primitive, RollKind, SiteId, Type, Who,
};

/// Each built-in function has a name, and the names of its parameters for messages. A call fills in its own target
/// or site.
const BUILT_IN: &[(&str, &[&str], ExprKind)] = {
    use ExprKind::{Apply, Damage, Heal, Hit, Miss, Roll};
    use Primitive::*;
    &[
        ("hit", &["amount", "critical"], Hit),
        ("miss", &[], Miss),
        ("damage", &["foe", "amount"], Damage(Who::Foe)),
        ("heal", &["self", "amount"], Heal(Who::Own)),
        ("chance", &["share"], Roll(RollKind::Chance, SiteId(0))),
        ("dice", &["count", "sides"], Roll(RollKind::Dice, SiteId(0))),
        ("random", &["low", "high"], Roll(RollKind::Random, SiteId(0))),
        ("uniform", &["low", "high"], Roll(RollKind::Uniform, SiteId(0))),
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
                self.check_arguments(name, &parts, &[Type::Number], &["key"])?;
                self.node(ExprKind::Lookup(table), parts, name.span.start)
            }
            (_, Some(&(_, parameters, kind))) => self.call_built_in(name, parameters, kind),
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
        let routines = routines.filter(|&name| self.declared.globals.contains_key(name));
        let tables = self.declared.names.tables.iter().map(|table| table.name.as_str());
        routines.chain(tables).chain(BUILT_IN.iter().map(|built_in| built_in.0))
    }

    fn call_routine(&mut self, name: &Token<'a>, index: usize) -> Result<Expr> {
        self.read_routine(index, &name.span)?;
        let (site, parts) = (self.site(name.text), self.arguments()?);
        let header = &self.declared.headers[index];
        let (names, types): (Vec<_>, Vec<_>) = header.parameters.iter().copied().unzip();
        self.check_arguments(name, &parts, &types, &names)?;
        if header.has_effects {
            self.check_effects_allowed(&name.span)?;
        }
        self.node(ExprKind::Call(index, site), parts, name.span.start)
    }

    fn call_built_in(
        &mut self,
        name: &Token<'a>,
        names: &[&str],
        mut kind: ExprKind,
    ) -> Result<Expr> {
        let (start, mut types) = (name.span.start, vec![Type::Number; names.len()]);
        if let ExprKind::Damage(target) | ExprKind::Heal(target) = &mut kind {
            let advice = format!("write `{0}(self, amount)` or `{0}(foe, amount)`", name.text);
            *target = self
                .who()
                .map_or_else(|| self.tokens.unexpected("`self` or `foe`", &advice), Ok)?;
            self.tokens.expect(",", &advice)?;
            types.pop();
        }
        let mut parts = self.arguments()?;
        match kind {
            ExprKind::Apply(Primitive::Min | Primitive::Max) => {
                types.resize(parts.len().max(2), Type::Number)
            }
            ExprKind::Apply(_) | ExprKind::Roll(..) => {}
            _ => self.check_effects_allowed(&name.span)?,
        }
        if kind == ExprKind::Hit {
            types[1] = Type::Flag;
            if parts.len() == 1 {
                parts.push(self.node(ExprKind::Flag(false), Vec::new(), start)?);
            }
        }
        self.check_arguments(name, &parts, &types, names)?;
        match kind {
            ExprKind::Roll(roll, _) => self.roll(roll, parts, start),
            _ => self.node(kind, parts, start),
        }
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
                let advice = "close the `(` before this, or put a comma between the values";
                return self.tokens.unexpected("`,` or `)`", advice);
            }
        }
        Ok(parts)
    }

    fn check_arguments(
        &self,
        name: &Token<'_>,
        parts: &[Expr],
        types: &[Type],
        names: &[&str],
    ) -> Result<()> {
        if parts.len() != types.len() {
            let amount = if parts.len() < types.len() { "few" } else { "many" };
            let problem = format!("too {amount} values for {}", quoted(name.text));
            let advice = format!("write `{}({})`", name.text, names.join(", "));
            return refuse(&self.tokens.since(name.span.start), problem, advice);
        }
        parts.iter().zip(types).try_for_each(|(part, &ty)| expect_type(part, ty))
    }
}
