//! Parses operators by precedence, and the values that they join.

use std::mem;

use super::{Parser, expect_type};
use crate::language::syntax::declarations::is_share;
use crate::language::syntax::error::{Result, refuse};
use crate::language::syntax::tokens::TokenKind;
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, RollKind, Type, one_line};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Precedence {
    None,
    Where,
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
        left = self.binary_operators(start, left, outer)?;
        while outer == Precedence::None && self.eat_where() {
            expect_type(&left, Type::Set)?;
            let read = |parser: &mut Self| parser.nested(|it| it.tighter_than(Precedence::Where));
            let (it, condition) = self.member_formula(Type::Flag, read)?;
            left = self.node(ExprKind::Where(it), vec![left, condition], start)?;
        }
        Ok(left)
    }

    /// A file that has a name `where` may start a statement with it.
    fn eat_where(&mut self) -> bool {
        let next = self.tokens.peek();
        let is_operator = next.text == "where" && !(next.starts_line && self.is_own_name("where"));
        is_operator && self.scope.free_names.is_none() && self.tokens.eat("where")
    }

    fn binary_operators(
        &mut self,
        start: usize,
        mut left: Expr,
        outer: Precedence,
    ) -> Result<Expr> {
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
            if precedence == Precedence::Comparison {
                self.check_units(&left, &right).and(self.check_units(&right, &left))?;
            }
            (left, previous) = (self.binary(kind, [left, right], start)?, precedence);
        }
        Ok(left)
    }

    /// The types of its two sides decide what an operator means.
    fn binary(&self, kind: ExprKind, [mut left, right]: [Expr; 2], start: usize) -> Result<Expr> {
        let is_equality = matches!(kind, ExprKind::Apply(Primitive::Equal | Primitive::Unequal));
        if is_equality && left.ty == Type::Quoted && !matches!(right.ty, Type::Word(_)) {
            left = self.settle(left)?;
        }
        let takes = match (kind, left.ty) {
            (ExprKind::Or, Type::Fighter) => Type::Fighter,
            (ExprKind::And | ExprKind::Or, _) => Type::Flag,
            (_, Type::Quoted) if is_equality => right.ty,
            (_, Type::Flag | Type::Fighter | Type::Word(_)) if is_equality => left.ty,
            _ => Type::Number,
        };
        let parts = vec![self.coerce(left, takes)?, self.coerce(right, takes)?];
        match (takes, kind) {
            (Type::Fighter, ExprKind::Or) => self.node(ExprKind::OrElse, parts, start),
            (Type::Fighter, ExprKind::Apply(Primitive::Equal)) => {
                self.node(ExprKind::Same, parts, start)
            }
            (Type::Fighter, _) => {
                let same = self.node(ExprKind::Same, parts, start)?;
                self.node(ExprKind::Apply(Primitive::Not), vec![same], start)
            }
            _ => self.node(kind, parts, start),
        }
    }

    /// Refuses `self.health < 30%`, which reads well but would never hold.
    fn check_units(&self, health: &Expr, other: &Expr) -> Result<()> {
        let (names, text) =
            (&self.declared.names, |expr: &Expr| &self.tokens.text[expr.span.clone()]);
        if health.kind != ExprKind::Health {
            return Ok(());
        }
        match other.kind {
            ExprKind::Number(_) if text(other).ends_with('%') => {}
            ExprKind::Constant(constant, _) if is_share(&names.constants[constant]) => {}
            ExprKind::Stat(stat, _) if is_share(&names.stats[stat]) => {}
            _ => return Ok(()),
        }
        let [share, who] = [other, &health.parts[0]].map(|expr| one_line(text(expr)));
        let advice = format!("write `{share} * {who}.max_health`");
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
        let mut value = self.value()?;
        while self.tokens.peek().text == "." && matches!(value.ty, Type::Fighter | Type::Set) {
            self.tokens.take();
            value = self.member(value, start)?;
        }
        Ok(value)
    }

    fn value(&mut self) -> Result<Expr> {
        if let Some(name) = self.free_name()? {
            return Ok(name);
        }
        let token = self.tokens.peek().clone();
        let (start, position) = (token.span.start, self.tokens.at);
        if token.text == "if" {
            return self.if_else();
        }
        match self.tokens.take().kind {
            TokenKind::Number(number) => self.number(number, start),
            TokenKind::Dice { count, sides, rule } => {
                let numbers = [count, sides].into_iter().chain(rule.map(|rule| rule.1));
                let parts =
                    numbers.map(|number| self.number(number, start)).collect::<Result<_>>()?;
                self.roll(rule.map_or(RollKind::Dice, |rule| rule.0), parts, start)
            }
            TokenKind::Quoted => Ok(Expr { ty: Type::Quoted, ..self.number(0.0, start)? }),
            _ if token.text == "self" => self.leaf(ExprKind::Own, start),
            _ if token.text == "foe" => self.leaf(ExprKind::Foe, start),
            _ if ["true", "false"].contains(&token.text) => {
                self.leaf(ExprKind::Flag(token.text == "true"), start)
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
        self.leaf(ExprKind::Number(number), start)
    }

    pub(super) fn bracketed_expression(&mut self) -> Result<Expr> {
        let outer = mem::replace(&mut self.scope.in_brackets, true);
        let result = self.expression();
        self.scope.in_brackets = outer;
        result
    }
}
