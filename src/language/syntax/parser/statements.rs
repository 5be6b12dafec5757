//! Parses blocks and statements.

use std::mem;

use super::expressions::operator;
use super::{Parser, expect_type};
use crate::language::syntax::declarations::Symbol;
use crate::language::syntax::error::{Result, quoted, refuse};
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, Type};

impl Parser<'_> {
    /// A block has the value of its last statement.
    pub(super) fn block(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        self.tokens.expect("{", "what follows goes between `{` and `}`")?;
        let (visible, in_brackets) =
            (self.scope.visible.len(), mem::take(&mut self.scope.in_brackets));
        let (mut parts, mut size) = (Vec::<Expr>::new(), 0);
        // A block that is too large is refused as soon as that shows.
        while size <= super::MAX_SIZE && !self.tokens.eat("}") {
            let statement = self.statement()?;
            self.tokens.end_statement()?;
            parts.last().map_or(Ok(()), check_not_wasted)?;
            size += statement.size;
            parts.push(statement);
        }
        self.scope.visible.truncate(visible);
        self.scope.in_brackets = in_brackets;
        self.node(ExprKind::Block, parts, start)
    }

    fn statement(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        if self.tokens.eat("let") {
            return self.let_statement(start);
        }
        if self.tokens.eat("repeat") {
            return self.nested(|parser| parser.repeat(start));
        }
        if let Some(count) = self.counter_increment(start)? {
            return Ok(count);
        }
        if self.tokens.peek().text == "if" {
            let first = self.nested(Self::if_else)?;
            // A `-` that starts the line after an `if` begins a new statement, and is no subtraction.
            if self.tokens.peek().starts_line && self.tokens.peek().text == "-" {
                return Ok(first);
            }
            return self.nested(|parser| parser.expression_from(first));
        }
        let target = self.expression()?;
        match ["=", "+=", "-=", "*=", "/="].into_iter().find(|symbol| self.tokens.eat(symbol)) {
            Some(symbol) => self.assignment(target, symbol),
            None => Ok(target),
        }
    }

    fn let_statement(&mut self, start: usize) -> Result<Expr> {
        let name = self.tokens.name()?;
        if self.local(name.text).is_some() {
            let advice = "to change it, leave out `let`; or choose another name";
            return refuse(&name.span, format!("{} is named already", quoted(name.text)), advice);
        }
        self.tokens.expect("=", "write `let name = value`")?;
        let value = self.expression()?;
        if value.ty == Type::Nothing {
            expect_type(&value, Type::Number)?;
        }
        let local = self.scope.locals.len();
        self.scope.locals.push((name.text, value.ty));
        self.scope.visible.push(local);
        self.node(ExprKind::Let(local), vec![value], start)
    }

    fn repeat(&mut self, start: usize) -> Result<Expr> {
        const ADVICE: &str = "write `repeat 3 { ... }`, or `repeat self.attacks at most 3 { ... }`";
        let count = self.expression()?;
        expect_type(&count, Type::Number)?;
        let mut limit = count.clone();
        if self.tokens.eat("at") {
            self.tokens.expect("most", ADVICE)?;
            limit = self.expression()?;
        }
        let problem = "a repeat needs a plain whole number as its limit";
        let most = match limit.kind {
            ExprKind::Number(most) if most.fract() == 0.0 => most as usize,
            _ => return refuse(&limit.span, problem, ADVICE),
        };
        let body = self.block()?;
        check_not_wasted(&body)?;
        self.node(ExprKind::Repeat(most), vec![count, body], start)
    }

    /// Parses a statement such as `self.crits += 1`, if one comes next.
    fn counter_increment(&mut self, start: usize) -> Result<Option<Expr>> {
        let resume = self.tokens.at;
        if let Some(who) = self.who()
            && self.tokens.eat(".")
            && let Some(&Symbol::Counter(counter)) =
                self.declared.members.get(self.tokens.take().text)
            && self.tokens.eat("+=")
        {
            self.check_effects_allowed(&self.tokens.since(start))?;
            let amount = self.expression()?;
            expect_type(&amount, Type::Number)?;
            if matches!(amount.kind, ExprKind::Number(amount) if amount.fract() != 0.0) {
                let advice = "count in smaller units, such as hundredths";
                return refuse(&amount.span, "a counter only counts whole numbers", advice);
            }
            return self.node(ExprKind::Count(who, counter), vec![amount], start).map(Some);
        }
        self.tokens.at = resume;
        Ok(None)
    }

    fn assignment(&mut self, target: Expr, symbol: &str) -> Result<Expr> {
        let fixed = |advice| refuse(&target.span, "this cannot be changed", advice);
        let kind = match target.kind {
            ExprKind::Local(local) => ExprKind::SetLocal(local),
            ExprKind::State(who, state) => {
                self.check_effects_allowed(&target.span)?;
                ExprKind::SetState(who, state)
            }
            ExprKind::Health(_) => {
                return fixed("health changes through `hit`, `damage` and `heal`");
            }
            ExprKind::Stat(..) | ExprKind::Constant(_) => {
                return fixed("it holds for the whole fight; declare a `state` for what changes");
            }
            _ => return fixed("only a `let` or a `state` can be; to compare, write `==`"),
        };
        let (start, mut value) = (target.span.start, self.expression()?);
        expect_type(&value, target.ty)?;
        if let Some((operation, _)) = operator(symbol.trim_end_matches('=')) {
            expect_type(&target, Type::Number)?;
            value = self.node(operation, vec![target, value], start)?;
        }
        self.node(kind, vec![value], start)
    }

    /// Parses an `if` with all its `else if`s.
    pub(super) fn if_else(&mut self) -> Result<Expr> {
        let mut branches = Vec::new();
        let mut otherwise = loop {
            let start = self.tokens.take().span.start;
            let condition = self.expression()?;
            if self.tokens.peek().text == "{" {
                expect_type(&condition, Type::Flag)?;
            }
            branches.push((start, condition, self.block()?));
            if !self.tokens.eat("else") {
                break self.node(ExprKind::Block, Vec::new(), start)?;
            }
            if self.tokens.peek().text != "if" {
                break self.block()?;
            }
        };
        for (start, condition, then) in branches.into_iter().rev() {
            if then.ty != Type::Nothing && otherwise.ty != Type::Nothing {
                expect_type(&otherwise, then.ty)?;
            } else if check_not_wasted(&then).is_err() && otherwise.parts.is_empty() {
                let advice = "add an `else` with the other value";
                return refuse(&then.span, "this `if` has a value only when it holds", advice);
            } else {
                check_not_wasted(&then).and(check_not_wasted(&otherwise))?;
            }
            otherwise = self.node(ExprKind::If, vec![condition, then, otherwise], start)?;
        }
        Ok(otherwise)
    }
}

/// Refuses a value that is never used, which is nearly always a slip.
pub(super) fn check_not_wasted(expr: &Expr) -> Result<()> {
    let advice = match expr.kind {
        _ if expr.ty == Type::Nothing => return Ok(()),
        ExprKind::Hit | ExprKind::Damage(_) | ExprKind::Heal(_) => return Ok(()),
        ExprKind::Block => return expr.parts.last().map_or(Ok(()), check_not_wasted),
        ExprKind::If => return expr.parts[1..].iter().try_for_each(check_not_wasted),
        ExprKind::Apply(Primitive::Equal) => "to change a value, write `=`",
        _ => "name it with `let`, or pass it to something such as `hit`",
    };
    refuse(&expr.span, "this value is never used", advice)
}
