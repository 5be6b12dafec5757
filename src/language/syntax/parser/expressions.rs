//! Operators, by precedence, and the values that they join.

use std::mem;

use super::{Parser, expect};
use crate::language::syntax::declarations::{Meaning, Space};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::fields::{is_share, type_of};
use crate::language::syntax::tokens::{Kind, Token};
use crate::language::syntax::tree::{Expr, Form, Function, Roll, Type, Who, one_line};

/// How tightly an operator binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Grip {
    None,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Power,
}

fn operator(text: &str) -> Option<(Form, Grip)> {
    let (function, grip) = match text {
        "or" => return Some((Form::Or, Grip::Or)),
        "and" => return Some((Form::And, Grip::And)),
        "<" => (Function::Less, Grip::Comparison),
        "<=" => (Function::AtMost, Grip::Comparison),
        ">" => (Function::Greater, Grip::Comparison),
        ">=" => (Function::AtLeast, Grip::Comparison),
        "==" => (Function::Equal, Grip::Comparison),
        "!=" => (Function::Unequal, Grip::Comparison),
        "+" => (Function::Add, Grip::Sum),
        "-" => (Function::Subtract, Grip::Sum),
        "*" => (Function::Multiply, Grip::Product),
        "/" => (Function::Divide, Grip::Product),
        "^" => (Function::Power, Grip::Power),
        _ => return None,
    };
    Some((Form::Apply(function), grip))
}

impl<'a> Parser<'a> {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| parser.tighter_than(Grip::None))
    }

    /// An expression whose first value has been read.
    pub(super) fn continued(&mut self, first: Expr) -> Result<Expr> {
        self.operators(first.span.start, first, Grip::None)
    }

    fn tighter_than(&mut self, floor: Grip) -> Result<Expr> {
        let (start, first) = (self.tokens.peek().span.start, self.prefixed()?);
        self.operators(start, first, floor)
    }

    fn operators(&mut self, start: usize, mut left: Expr, floor: Grip) -> Result<Expr> {
        let mut last_grip = Grip::None;
        while let Some((form, grip)) =
            operator(self.tokens.peek().text).filter(|&(_, grip)| grip > floor)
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
            if grip == Grip::Comparison && last_grip == Grip::Comparison {
                return refuse(
                    &sign.span,
                    "comparisons cannot be chained",
                    "write `a < b and b < c`",
                );
            }
            // Powers group from the right.
            let right = if grip == Grip::Power {
                self.nested(|parser| parser.tighter_than(Grip::Product))
            } else {
                self.tighter_than(grip)
            }?;
            let takes = match form {
                Form::And | Form::Or => Type::Flag,
                Form::Apply(Function::Equal | Function::Unequal) if left.gives == Type::Flag => {
                    Type::Flag
                }
                _ => Type::Number,
            };
            expect(&left, takes).and(expect(&right, takes))?;
            if grip == Grip::Comparison {
                self.check_units(&left, &right).and(self.check_units(&right, &left))?;
            }
            let gives = if grip <= Grip::Comparison { Type::Flag } else { Type::Number };
            (left, last_grip) = (self.make(form, vec![left, right], gives, start)?, grip);
        }
        Ok(left)
    }

    /// `self.health < 30%` reads well, and would never hold.
    fn check_units(&self, health: &Expr, other: &Expr) -> Result<()> {
        let (names, text) =
            (&self.outline.names, |expr: &Expr| &self.tokens.text[expr.span.clone()]);
        let Form::Health(who) = health.form else { return Ok(()) };
        match other.form {
            Form::Number(_) if text(other).ends_with('%') => {}
            Form::Constant(constant) if is_share(&names.constants[constant]) => {}
            Form::Stat(_, stat) if is_share(&names.stats[stat]) => {}
            _ => return Ok(()),
        }
        let advice = format!("write `{} * {}.max_health`", one_line(text(other)), who.name());
        refuse(&other.span, "health is in points, and this is a share", advice)
    }

    fn prefixed(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        if self.tokens.eat("not") {
            let condition = self.nested(|parser| parser.tighter_than(Grip::And))?;
            expect(&condition, Type::Flag)?;
            return self.make(Form::Apply(Function::Not), vec![condition], Type::Flag, start);
        }
        if self.tokens.eat("-") {
            let zero = self.number(0.0, start)?;
            let value = self.nested(|parser| parser.tighter_than(Grip::Product))?;
            expect(&value, Type::Number)?;
            return self.make(
                Form::Apply(Function::Subtract),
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
            (_, "if") => return self.choice(),
            (Kind::Number(_) | Kind::Dice { .. }, _) | (_, "(" | "true" | "false") => {}
            _ if token.is_name() => {}
            _ => {
                return self
                    .tokens
                    .unexpected("a value", "write a number, a name, or a roll such as `d20`");
            }
        }
        self.tokens.take();
        match (token.kind, token.text) {
            (Kind::Number(number), _) => self.number(number, start),
            (Kind::Dice { count, sides }, _) => {
                let parts = vec![self.number(count, start)?, self.number(sides, start)?];
                self.roll(Roll::Dice, parts, start)
            }
            (_, "true" | "false") => {
                self.make(Form::Flag(token.text == "true"), Vec::new(), Type::Flag, start)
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
        self.make(Form::Number(number), Vec::new(), Type::Number, start)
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
        let (name, names) = (self.tokens.name()?, &self.outline.names);
        let (form, gives) =
            match (self.outline.meanings.get(&(Space::Fighter, name.text)), name.text) {
                (Some(&Meaning::Stat(stat)), _) => {
                    (Form::Stat(who, stat), type_of(&names.stats[stat]))
                }
                (Some(&Meaning::State(state)), _) => {
                    (Form::State(who, state), type_of(&names.states[state]))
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
                (None, "health") => (Form::Health(who), Type::Number),
                (None, "max_health") => (Form::Stat(who, 0), Type::Number),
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
        self.make(form, Vec::new(), gives, owner.span.start)
    }

    /// A designer's own names come before the language's, so that a new built-in name breaks no file.
    fn named(&self, name: &Token<'a>) -> Result<Expr> {
        let (meanings, constants, shown) =
            (&self.outline.meanings, &self.outline.names.constants, quoted(name.text));
        let (form, gives) = match (self.local(name.text), meanings.get(&(Space::File, name.text))) {
            (Some(local), _) => (Form::Local(local), self.scope.locals[local].1),
            (_, Some(&Meaning::Constant(constant))) => {
                (Form::Constant(constant), type_of(&constants[constant]))
            }
            _ if name.text == "round" => (Form::Round, Type::Number),
            _ if meanings.contains_key(&(Space::Fighter, name.text))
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
        self.make(form, Vec::new(), gives, name.span.start)
    }
}
