//! Parses what is done with a set of fighters: `where`, the functions of a set, and `for`.

use super::{Parser, expect_type};
use crate::language::syntax::error::Result;
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Expr, ExprKind, Group, Primitive, Type};

pub(super) const GROUPS: [(&str, Group); 5] = [
    ("allies", Group::Allies),
    ("foes", Group::Foes),
    ("everyone", Group::Everyone),
    ("all_allies", Group::AllAllies),
    ("all_foes", Group::AllFoes),
];

/// These take a set and a formula of `it`.
pub(super) const SET_FUNCTIONS: [&str; 3] = ["lowest", "highest", "sum"];

impl<'a> Parser<'a> {
    /// Reads a formula in which `it` is each member of a set, and gives the local of `it`.
    pub(super) fn member_formula(
        &mut self,
        ty: Type,
        read: impl FnOnce(&mut Self) -> Result<Expr>,
    ) -> Result<(usize, Expr)> {
        let it = self.add_local("it", Type::Fighter);
        let outer = self.scope.member.replace(it);
        let formula = read(self);
        self.scope.member = outer;
        self.scope.visible.retain(|&local| local < it);
        Ok((it, self.coerce(formula?, ty)?))
    }

    /// Reads a call of one of [`SET_FUNCTIONS`] whose `(` has been taken.
    pub(super) fn set_function(&mut self, name: &Token<'a>) -> Result<Expr> {
        let advice = format!("write `{}(foes, it.health)`", name.text);
        let set = self.bracketed_expression()?;
        expect_type(&set, Type::Set)?;
        self.tokens.expect(",", &advice)?;
        let (it, formula) = self.member_formula(Type::Number, Self::bracketed_expression)?;
        self.tokens.eat(",");
        self.tokens.expect(")", &advice)?;
        let kind = match name.text {
            "lowest" => ExprKind::Lowest(it),
            "highest" => ExprKind::Highest(it),
            _ => ExprKind::Sum(it),
        };
        self.node(kind, vec![set, formula], name.span.start)
    }

    /// `any(set)` is short for `count(set) > 0`.
    pub(super) fn any(&self, set: Vec<Expr>, start: usize) -> Result<Expr> {
        let count = self.node(ExprKind::Count, set, start)?;
        let parts = vec![count, self.leaf(ExprKind::Number(0.0), start)?];
        self.node(ExprKind::Apply(Primitive::Greater), parts, start)
    }

    /// Reads `x in set { ... }` after `for`.
    pub(super) fn for_each(&mut self, start: usize) -> Result<Expr> {
        let name = self.new_name()?;
        self.tokens
            .expect("in", "write `for x in foes { ... }`; to count passes, write `repeat`")?;
        let set = self.before_block(|parser| parser.expression_of(Type::Set))?;
        let member = self.add_local(name.text, Type::Fighter);
        let statement = match set {
            Some(set) => self.with_body(ExprKind::For(member), vec![set], start)?,
            None => self.block()?,
        };
        self.scope.visible.pop();
        Ok(statement)
    }
}
