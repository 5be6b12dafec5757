//! Parses blocks and statements.

use std::mem;

use super::nodes::MAX_SIZE;
use super::{Parser, expect_type};
use crate::language::syntax::error::{Result, give_up, refuse};
use crate::language::syntax::tokens::{Token, TokenKind};
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, Type};

impl Parser<'_> {
    /// A block has the value of its last statement.
    pub(super) fn block(&mut self) -> Result<Expr> {
        self.expect_block()?;
        let start = self.tokens.take().span.start;
        let (visible, in_brackets) =
            (self.scope.visible.len(), mem::take(&mut self.scope.in_brackets));
        let (mut parts, mut size) = (Vec::<Expr>::new(), 0);
        // A block that is too large is refused as soon as that shows.
        while size <= MAX_SIZE && !self.tokens.eat("}") {
            let Some(statement) = self.statement_or_skip()? else { continue };
            self.declared.mistakes.note(parts.last().map_or(Ok(()), check_not_wasted))?;
            size += statement.size;
            parts.push(statement);
        }
        self.scope.visible.truncate(visible);
        self.scope.in_brackets = in_brackets;
        self.node(ExprKind::Block, parts, start)
    }

    /// Reads a statement. One with a mistake is passed over, so that the mistakes after it are found too.
    fn statement_or_skip(&mut self) -> Result<Option<Expr>> {
        let (first, visible, failures) =
            (self.tokens.at, self.scope.visible.len(), self.scope.failures);
        let named = (self.tokens.peek().text == "let").then(|| self.tokens.peek_second().text);
        let error = match self.statement().and_then(|it| self.tokens.end_statement().map(|()| it)) {
            Ok(statement) => return Ok(Some(statement)),
            Err(error) if error.is_final || self.scope.free_names.is_some() => return Err(error),
            Err(error) => error,
        };
        let is_echo = self.is_echo(first, failures);
        self.declared.mistakes.note(if is_echo { Ok(()) } else { Err(error) })?;
        self.declared.mistakes.doubtful.extend(named);
        self.scope.visible.truncate(visible);
        self.scope.failures += 1;
        self.tokens.at = first;
        self.tokens.skip_formula(&[]);
        self.tokens.eat(";");
        if self.tokens.peek().kind == TokenKind::End {
            // Only a default's braces are not known to be closed by now.
            let advice = "add the `}` that a block lacks";
            return give_up(&self.tokens.peek().span, "the file ends within a block", advice);
        }
        Ok(None)
    }

    /// Reads what stands before a block, such as a condition. After a mistake it gives `None` and moves on to the block,
    /// so that the mistakes in there are found too.
    pub(super) fn before_block<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let (first, failures) = (self.tokens.at, self.scope.failures);
        let error = match read(self).and_then(|it| self.expect_block().map(|()| it)) {
            Ok(read) => return Ok(Some(read)),
            Err(error) if error.is_final || self.scope.free_names.is_some() => return Err(error),
            Err(error) => error,
        };
        let is_echo = self.is_echo(first, failures);
        let failed_at = mem::replace(&mut self.tokens.at, first);
        self.tokens.skip_formula(&["{"]);
        // A block before the mistake belongs to an `if` within the formula, and has been read.
        if self.tokens.peek().text != "{" || self.tokens.at < failed_at {
            self.tokens.at = failed_at;
            return Err(error);
        }
        self.declared.mistakes.note(if is_echo { Ok(()) } else { Err(error) })?;
        self.scope.failures += 1;
        Ok(None)
    }

    fn expect_block(&self) -> Result<()> {
        if self.tokens.peek().text == "{" {
            return Ok(());
        }
        self.tokens.unexpected("`{`", "what follows goes between `{` and `}`")
    }

    pub(super) fn expression_of(&mut self, ty: Type) -> Result<Expr> {
        let expr = self.expression()?;
        expect_type(&expr, ty).map(|()| expr)
    }

    fn statement(&mut self) -> Result<Expr> {
        let Token { text, span, .. } = self.tokens.peek().clone();
        let start = span.start;
        if self.tokens.eat("let") {
            return self.let_statement(start);
        }
        if ["repeat", "for", "as", "together"].contains(&text) && !self.is_own_name(text) {
            if ["as", "together"].contains(&text) {
                self.check_effects_allowed(&span)?;
            } else if self.scope.member.is_some() {
                let advice = "put the loop in a `fn`, and pass `it` to that";
                return refuse(&span, "a loop cannot stand in the formula for a set", advice);
            }
            self.tokens.take();
            return self.nested(|parser| match text {
                "repeat" => parser.repeat(start),
                "for" => parser.for_each(start),
                "as" => parser.play_as(start),
                _ => parser.with_body(ExprKind::Together, Vec::new(), start),
            });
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

    fn repeat(&mut self, start: usize) -> Result<Expr> {
        let Some((count, most)) = self.before_block(Self::passes)? else { return self.block() };
        self.with_body(ExprKind::Repeat(most), vec![count], start)
    }

    /// Reads the count of a `repeat`, and its limit.
    fn passes(&mut self) -> Result<(Expr, Option<usize>)> {
        const ADVICE: &str = "write `repeat 3 { ... }`, or `repeat self.attacks at most 3 { ... }`";
        let count = self.expression_of(Type::Number)?;
        let mut limit = Some(count.clone()).filter(|it| matches!(it.kind, ExprKind::Number(_)));
        if self.tokens.eat("at") {
            self.tokens.expect("most", ADVICE)?;
            limit = Some(self.expression()?);
        }
        let most = match limit {
            None => None,
            Some(Expr { kind: ExprKind::Number(most), ty: Type::Number, .. })
                if most.fract() == 0.0 =>
            {
                Some(most as usize)
            }
            Some(limit) => {
                let problem = "a repeat needs a plain whole number as its limit";
                return refuse(&limit.span, problem, ADVICE);
            }
        };
        Ok((count, most))
    }

    fn play_as(&mut self, start: usize) -> Result<Expr> {
        let who = self.before_block(|parser| parser.expression_of(Type::Fighter))?;
        let Some(who) = who else { return self.block() };
        let site = self.site("#as");
        self.with_body(ExprKind::As(site), vec![who], start)
    }

    /// Reads the block that is a statement's last part.
    pub(super) fn with_body(
        &mut self,
        kind: ExprKind,
        mut parts: Vec<Expr>,
        start: usize,
    ) -> Result<Expr> {
        let body = self.block()?;
        check_not_wasted(&body)?;
        parts.push(body);
        self.node(kind, parts, start)
    }

    /// In `if x = 3 {`, the mistake is the `=` rather than the type of `x`.
    fn condition(&mut self) -> Result<Expr> {
        let condition = self.expression()?;
        self.expect_block().and(expect_type(&condition, Type::Flag)).map(|()| condition)
    }

    /// Parses an `if` with all its `else if`s.
    pub(super) fn if_else(&mut self) -> Result<Expr> {
        let mut branches = Vec::new();
        let mut otherwise = loop {
            let start = self.tokens.take().span.start;
            let condition = self.before_block(Self::condition)?;
            let condition = condition.map_or_else(|| self.leaf(ExprKind::Flag(true), start), Ok)?;
            branches.push((start, condition, self.block()?));
            if !self.tokens.eat("else") {
                break self.leaf(ExprKind::Block, start)?;
            }
            if self.tokens.peek().text != "if" {
                break self.block()?;
            }
        };
        for (start, condition, mut then) in branches.into_iter().rev() {
            if then.ty != Type::Nothing && otherwise.ty != Type::Nothing {
                [then, otherwise] = self.unify(then, otherwise)?;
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
        ExprKind::Hit | ExprKind::Damage | ExprKind::Heal | ExprKind::Revive => return Ok(()),
        ExprKind::Block => return expr.parts.last().map_or(Ok(()), check_not_wasted),
        ExprKind::If => return expr.parts[1..].iter().try_for_each(check_not_wasted),
        ExprKind::Apply(Primitive::Equal) | ExprKind::Same => "to change a value, write `=`",
        _ => "name it with `let`, or pass it to something such as `hit`",
    };
    refuse(&expr.span, "this value is never used", advice)
}
