//! Operators, by precedence, and the values that they join.

use std::mem;

use super::{Parser, expect_type};
use crate::language::syntax::declarations::{Namespace, Symbol};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::fields::{is_share, type_of};
use crate::language::syntax::tokens::{Token, TokenKind};
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, RollKind, Type, Who, one_line};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    None,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

fn operator(text: &str) -> Option<(ExprKind, Precedence)> {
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

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.tighter_than(Precedence::None))
    }

    /// An expression whose first value has been read.
    pub(super) fn continued(&mut self, first: Expr) -> Result<Expr> {
        self.operators(first.span.start, first, Precedence::None)
    }

    fn tighter_than(&mut self, floor: Precedence) -> Result<Expr> {
        let (start, first) = (self.tokens.peek().span.start, self.prefixed()?);
        self.operators(start, first, floor)
    }

    fn operators(&mut self, start: usize, mut left: Expr, floor: Precedence) -> Result<Expr> {
        let mut previous = Precedence::None;
        while let Some((kind, precedence)) =
            operator(self.tokens.peek().text).filter(|&(_, precedence)| precedence > floor)
        {
            let sign = self.tokens.take();
            if sign.text == "-" && sign.starts_line && !self.scope.in_brackets {
                let advice = "to subtract, end the line above with the `-`; for a negative value, write `(-x)`";
                return refuse(
                    &sign.span,
                    "this `-` could continue the line above or start a new one",
                    advice,
                );
            }
            if precedence == Precedence::Comparison && previous == Precedence::Comparison {
                return refuse(
                    &sign.span,
                    "comparisons cannot be chained",
                    "write `a < b and b < c`",
                );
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
            let ty = if precedence <= Precedence::Comparison { Type::Flag } else { Type::Number };
            (left, previous) = (self.make(kind, vec![left, right], ty, start)?, precedence);
        }
        Ok(left)
    }

    /// `self.health < 30%` reads well, and would never hold.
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

    fn prefixed(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        if self.tokens.eat("not") {
            let condition = self.nested(|parser| parser.tighter_than(Precedence::And))?;
            expect_type(&condition, Type::Flag)?;
            return self.make(ExprKind::Apply(Primitive::Not), vec![condition], Type::Flag, start);
        }
        if self.tokens.eat("-") {
            let zero = self.number(0.0, start)?;
            let value = self.nested(|parser| parser.tighter_than(Precedence::Product))?;
            expect_type(&value, Type::Number)?;
            return self.make(
                ExprKind::Apply(Primitive::Subtract),
                vec![zero, value],
                Type::Number,
                start,
            );
        }
        self.value()
    }

    fn value(&mut self) -> Result<Expr> {
        let token = self.tokens.peek().clone();
        let start = token.span.start;
        if let Some(who) = self.who() {
            return self.member(who, &token);
        }
        match (token.kind, token.text) {
            (_, "if") => return self.if_else(),
            (TokenKind::Number(_) | TokenKind::Dice { .. }, _) | (_, "(" | "true" | "false") => {}
            _ if token.is_name() => {}
            _ => {
                return self
                    .tokens
                    .unexpected("a value", "write a number, a name, or a roll such as `d20`");
            }
        }
        self.tokens.take();
        match (token.kind, token.text) {
            (TokenKind::Number(number), _) => self.number(number, start),
            (TokenKind::Dice { count, sides }, _) => {
                let parts = vec![self.number(count, start)?, self.number(sides, start)?];
                self.roll(RollKind::Dice, parts, start)
            }
            (_, "true" | "false") => {
                self.make(ExprKind::Flag(token.text == "true"), Vec::new(), Type::Flag, start)
            }
            (_, "(") => {
                let inner = self.bracketed(Self::expression)?;
                self.tokens
                    .expect(")", "close the `(` before this, or join the two with an operator")?;
                Ok(inner)
            }
            _ if self.tokens.eat_on_this_line("(") => self.call(&token),
            _ => self.named(&token),
        }
    }

    fn number(&self, number: f64, start: usize) -> Result<Expr> {
        self.make(ExprKind::Number(number), Vec::new(), Type::Number, start)
    }

    pub(super) fn bracketed<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = mem::replace(&mut self.scope.in_brackets, true);
        let result = read(self);
        self.scope.in_brackets = outer;
        result
    }

    pub(super) fn who(&mut self) -> Option<Who> {
        if self.tokens.eat("self") {
            Some(Who::Own)
        } else {
            self.tokens.eat("foe").then_some(Who::Foe)
        }
    }

    fn member(&mut self, who: Who, owner: &Token<'_>) -> Result<Expr> {
        self.tokens
            .expect(".", &format!("name one of its values, as in `{}.health`", owner.text))?;
        let (name, names) = (self.tokens.name()?, &self.declared.names);
        let (kind, ty) =
            match (self.declared.symbols.get(&(Namespace::Fighter, name.text)), name.text) {
                (Some(&Symbol::Stat(stat)), _) => {
                    (ExprKind::Stat(who, stat), type_of(&names.stats[stat]))
                }
                (Some(&Symbol::State(state)), _) => {
                    (ExprKind::State(who, state), type_of(&names.states[state]))
                }
                (Some(_), _) => {
                    let advice =
                        "add to it with `+=`; for a value that the rules read, declare a `state`";
                    return refuse(
                        &name.span,
                        format!("{} is a counter, which can only grow", quoted(name.text)),
                        advice,
                    );
                }
                (None, "health") => (ExprKind::Health(who), Type::Number),
                (None, "max_health") => (ExprKind::Stat(who, 0), Type::Number),
                (None, _) => {
                    let fields =
                        names.stats.iter().chain(&names.states).map(|field| field.name.as_str());
                    let valid = fields
                        .chain(names.counters.iter().map(String::as_str))
                        .chain(["max_health"]);
                    return unknown(
                        &name.span,
                        format!("no `stat`, `state` or `counter` is called {}", quoted(name.text)),
                        valid,
                    );
                }
            };
        self.make(kind, Vec::new(), ty, owner.span.start)
    }

    /// A designer's own names come before the language's, so that a new built-in name breaks no file.
    fn named(&self, name: &Token<'a>) -> Result<Expr> {
        let (symbols, constants, shown) =
            (&self.declared.symbols, &self.declared.names.constants, quoted(name.text));
        let (kind, ty) = match (self.local(name.text), symbols.get(&(Namespace::File, name.text))) {
            (Some(local), _) => (ExprKind::Local(local), self.scope.locals[local].1),
            (_, Some(&Symbol::Constant(constant))) => {
                (ExprKind::Constant(constant), type_of(&constants[constant]))
            }
            _ if name.text == "round" => (ExprKind::Round, Type::Number),
            _ if symbols.contains_key(&(Namespace::Fighter, name.text))
                || name.text.ends_with("health") =>
            {
                return refuse(
                    &name.span,
                    format!("whose {shown}?"),
                    format!("write `self.{0}` or `foe.{0}`", name.text),
                );
            }
            _ if self.callables().any(|callable| callable == name.text) => {
                return refuse(
                    &name.span,
                    format!("{shown} needs its brackets"),
                    format!("write `{}(...)`", name.text),
                );
            }
            _ if self.scope.locals.iter().any(|local| local.0 == name.text) => {
                return refuse(
                    &name.span,
                    format!("{shown} ended with its block"),
                    "move its `let` above that block",
                );
            }
            _ if name.text == "return" => {
                return refuse(
                    &name.span,
                    "there is no `return`",
                    "the last line of a `fn` is its value",
                );
            }
            _ if ["while", "for", "loop"].contains(&name.text) => {
                return refuse(
                    &name.span,
                    format!("there is no {shown}"),
                    "write `repeat count at most 10 { ... }`",
                );
            }
            _ if ["const", "stat", "state", "counter", "table", "fn", "action"]
                .contains(&name.text) =>
            {
                let advice = "move it out of this block; or name a value here with `let`";
                return refuse(&name.span, format!("{shown} cannot stand inside a block"), advice);
            }
            _ => {
                let locals = self.scope.visible.iter().map(|&local| self.scope.locals[local].0);
                let valid = locals.chain(constants.iter().map(|field| field.name.as_str()));
                let is_assigned = self.tokens.peek().text == "=";
                let hint = if is_assigned { "; a new one starts with `let`" } else { "" };
                return unknown(
                    &name.span,
                    format!("unknown name {shown}{hint}"),
                    valid.chain(["round", "self", "foe"]),
                );
            }
        };
        self.make(kind, Vec::new(), ty, name.span.start)
    }
}
