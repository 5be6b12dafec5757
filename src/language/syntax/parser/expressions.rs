//! Parses operators by precedence, and the values that they join.

use std::mem;

use super::{Parser, expect_type};
use crate::language::syntax::error::{Result, refuse};
use crate::language::syntax::fields::is_share;
use crate::language::syntax::tokens::TokenKind;
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, RollKind, Type, one_line};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    None,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

pub(super) fn operator(text: &str) -> Option<(ExprKind, Precedence)> {
    let (function, precedence) = match text {
        "or" => return Some((ExprKind::Or, Precedence::Or)),
        "and" => return Some((ExprKind::And, Precedence::And)),
        "<" => (Primitive::Less, Precedence::Comparison),
        "<=" => (Primitive::AtMost, Precedence::Comparison),
        ">" => (Primitive::Greater, Precedence::Comparison),
        ">=" => (Primitive::AtLeast, Precedence::Comparison),
        "==" => (Primitive::Equal, Precedence::Comparison),
        "!=" => (Primitive::Unequal, Precedence::Comparison),
        "+" => (Primitive::Add, Precedence::Sum),
        "-" => (Primitive::Subtract, Precedence::Sum),
        "*" => (Primitive::Multiply, Precedence::Product),
        "/" => (Primitive::Divide, Precedence::Product),
        "^" => (Primitive::Power, Precedence::Power),
        _ => return None,
    };
    Some((ExprKind::Apply(function), precedence))
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.tighter_than(Precedence::None))
    }

    /// Parses the rest of an expression whose first value has been read.
    pub(super) fn expression_from(&mut self, first: Expr) -> Result<Expr> {
        self.operators(first.span.start, first, Precedence::None)
    }

    fn tighter_than(&mut self, outer: Precedence) -> Result<Expr> {
        let (start, first) = (self.tokens.peek().span.start, self.unary()?);
        self.operators(start, first, outer)
    }

    fn operators(&mut self, start: usize, mut left: Expr, outer: Precedence) -> Result<Expr> {
        let mut previous = Precedence::None;
        while let Some((kind, precedence)) =
            operator(self.tokens.peek().text).filter(|&(_, precedence)| precedence > outer)
        {
            let sign = self.tokens.take();
            if sign.text == "-" && sign.starts_line && !self.scope.in_brackets {
                let advice = "to subtract, end the line above with the `-`; for a negative value, write `(-x)`";
                let problem = "this `-` could continue the line above or start a new one";
                return refuse(&sign.span, problem, advice);
            }
            if precedence == Precedence::Comparison && previous == Precedence::Comparison {
                let advice = "write `a < b and b < c`";
                return refuse(&sign.span, "comparisons cannot be chained", advice);
            }
            // Powers group from the right.
            let right = if precedence == Precedence::Power {
                self.nested(|parser| parser.tighter_than(Precedence::Product))
            } else {
                self.tighter_than(precedence)
            }?;
            let takes = match kind {
                ExprKind::And | ExprKind::Or => Type::Flag,
                ExprKind::Apply(Primitive::Equal | Primitive::Unequal) if left.ty == Type::Flag => {
                    Type::Flag
                }
                _ => Type::Number,
            };
            expect_type(&left, takes).and(expect_type(&right, takes))?;
            if precedence == Precedence::Comparison {
                self.check_units(&left, &right).and(self.check_units(&right, &left))?;
            }
            (left, previous) = (self.node(kind, vec![left, right], start)?, precedence);
        }
        Ok(left)
    }

    /// Refuses `self.health < 30%`, which reads well but would never hold.
    fn check_units(&self, health: &Expr, other: &Expr) -> Result<()> {
        let (names, text) =
            (&self.declared.names, |expr: &Expr| &self.tokens.text[expr.span.clone()]);
        let ExprKind::Health(who) = health.kind else { return Ok(()) };
        match other.kind {
            ExprKind::Number(_) if text(other).ends_with('%') => {}
            ExprKind::Constant(constant) if is_share(&names.constants[constant]) => {}
            ExprKind::Stat(_, stat) if is_share(&names.stats[stat]) => {}
            _ => return Ok(()),
        }
        let advice = format!("write `{} * {}.max_health`", one_line(text(other)), who.name());
        refuse(&other.span, "health is in points, and this is a share", advice)
    }

    fn unary(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        if self.tokens.eat("not") {
            let condition = self.nested(|parser| parser.tighter_than(Precedence::And))?;
            expect_type(&condition, Type::Flag)?;
            return self.node(ExprKind::Apply(Primitive::Not), vec![condition], start);
        }
        if self.tokens.eat("-") {
            let zero = self.number(0.0, start)?;
            let value = self.nested(|parser| parser.tighter_than(Precedence::Product))?;
            expect_type(&value, Type::Number)?;
            return self.node(ExprKind::Apply(Primitive::Subtract), vec![zero, value], start);
        }
        self.value()
    }

    fn value(&mut self) -> Result<Expr> {
        if let Some(name) = self.free_name()? {
            return Ok(name);
        }
        let token = self.tokens.peek().clone();
        let (start, position) = (token.span.start, self.tokens.at);
        if let Some(who) = self.who() {
            return self.member(who, &token);
        }
        if token.text == "if" {
            return self.if_else();
        }
        match self.tokens.take().kind {
            TokenKind::Number(number) => self.number(number, start),
            TokenKind::Dice { count, sides } => {
                let parts = vec![self.number(count, start)?, self.number(sides, start)?];
                self.roll(RollKind::Dice, parts, start)
            }
            _ if ["true", "false"].contains(&token.text) => {
                self.node(ExprKind::Flag(token.text == "true"), Vec::new(), start)
            }
            _ if token.text == "(" => {
                let inner = self.bracketed_expression()?;
                let advice = "close the `(` before this, or join the two with an operator";
                self.tokens.expect(")", advice).map(|()| inner)
            }
            _ if !token.is_name() => {
                self.tokens.at = position;
                self.tokens.unexpected("a value", "write a number, a name, or a roll such as `d20`")
            }
            _ if self.tokens.eat_on_this_line("(") => self.call(&token),
            _ => self.named(&token),
        }
    }

    fn number(&self, number: f64, start: usize) -> Result<Expr> {
        self.node(ExprKind::Number(number), Vec::new(), start)
    }

    pub(super) fn bracketed_expression(&mut self) -> Result<Expr> {
        let outer = mem::replace(&mut self.scope.in_brackets, true);
        let result = self.expression();
        self.scope.in_brackets = outer;
        result
    }
}
