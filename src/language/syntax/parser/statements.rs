//! Blocks, and what stands in them.

use std::mem;

use super::{Parser, expect};
use crate::language::syntax::declarations::{Meaning, Space};
use crate::language::syntax::error::{Result, quoted, refuse};
use crate::language::syntax::tree::{Expr, Form, Function, Type};

const ASSIGNMENTS: [(&str, Option<Function>); 5] = [
    ("=", None),
    ("+=", Some(Function::Add)),
    ("-=", Some(Function::Subtract)),
    ("*=", Some(Function::Multiply)),
    ("/=", Some(Function::Divide)),
];

impl Parser<'_> {
    /// Gives the value of its last statement.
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
            parts.last().map_or(Ok(()), discard)?;
            size += statement.size;
            parts.push(statement);
        }
        self.scope.visible.truncate(visible);
        self.scope.in_brackets = in_brackets;
        let gives = parts.last().map_or(Type::Nothing, |last| last.gives);
        self.make(Form::Block, parts, gives, start)
    }

    fn statement(&mut self) -> Result<Expr> {
        let start = self.tokens.peek().span.start;
        if self.tokens.eat("let") {
            return self.naming(start);
        }
        if self.tokens.eat("repeat") {
            return self.nested(|parser| parser.repeat(start));
        }
        if let Some(count) = self.count(start)? {
            return Ok(count);
        }
        if self.tokens.peek().text == "if" {
            let choice = self.nested(Self::choice)?;
            // So that a line after it can start with a minus sign.
            if self.tokens.peek().starts_line && self.tokens.peek().text == "-" {
                return Ok(choice);
            }
            return self.nested(|parser| parser.continued(choice));
        }
        let target = self.expression()?;
        match ASSIGNMENTS.into_iter().find(|(symbol, _)| self.tokens.eat(symbol)) {
            Some((_, function)) => self.assignment(target, function),
            None => Ok(target),
        }
    }

    fn naming(&mut self, start: usize) -> Result<Expr> {
        let name = self.tokens.name()?;
        if self.local(name.text).is_some() {
            let advice = "to change it, leave out `let`; or choose another name";
            return refuse(&name.span, format!("{} is named already", quoted(name.text)), advice);
        }
        self.tokens.expect("=", "write `let name = value`")?;
        let value = self.expression()?;
        if value.gives == Type::Nothing {
            expect(&value, Type::Number)?;
        }
        let local = self.scope.locals.len();
        self.scope.locals.push((name.text, value.gives));
        self.scope.visible.push(local);
        self.make(Form::Let(local), vec![value], Type::Nothing, start)
    }

    fn repeat(&mut self, start: usize) -> Result<Expr> {
        const ADVICE: &str = "write `repeat 3 { ... }`, or `repeat self.attacks at most 3 { ... }`";
        let count = self.expression()?;
        expect(&count, Type::Number)?;
        let mut limit = count.clone();
        if self.tokens.eat("at") {
            self.tokens.expect("most", ADVICE)?;
            limit = self.expression()?;
        }
        let most = match limit.form {
            Form::Number(most) if most.fract() == 0.0 => most as usize,
            _ => {
                return refuse(
                    &limit.span,
                    "a repeat needs a plain whole number as its limit",
                    ADVICE,
                );
            }
        };
        let body = self.block()?;
        discard(&body)?;
        self.make(Form::Repeat(most), vec![count, body], Type::Nothing, start)
    }

    /// `self.crits += 1`, if that is what comes.
    fn count(&mut self, start: usize) -> Result<Option<Expr>> {
        let resume = self.tokens.at;
        if let Some(who) = self.who()
            && self.tokens.eat(".")
            && let Some(&Meaning::Counter(counter)) =
                self.outline.meanings.get(&(Space::Fighter, self.tokens.take().text))
            && self.tokens.eat("+=")
        {
            self.check_may_act(&self.tokens.since(start))?;
            let amount = self.expression()?;
            expect(&amount, Type::Number)?;
            if matches!(amount.form, Form::Number(amount) if amount.fract() != 0.0) {
                let advice = "count in smaller units, such as hundredths";
                return refuse(&amount.span, "a counter only counts whole numbers", advice);
            }
            return self
                .make(Form::Count(who, counter), vec![amount], Type::Nothing, start)
                .map(Some);
        }
        self.tokens.at = resume;
        Ok(None)
    }

    fn assignment(&mut self, target: Expr, function: Option<Function>) -> Result<Expr> {
        let fixed = |advice| refuse(&target.span, "this cannot be changed", advice);
        let form = match target.form {
            Form::Local(local) => Form::SetLocal(local),
            Form::State(who, state) => {
                self.check_may_act(&target.span)?;
                Form::SetState(who, state)
            }
            Form::Health(_) => return fixed("health changes through `hit`, `damage` and `heal`"),
            Form::Stat(..) | Form::Constant(_) => {
                return fixed("it holds for the whole fight; declare a `state` for what changes");
            }
            _ => return fixed("only a `let` or a `state` can be; to compare, write `==`"),
        };
        let (start, mut value) = (target.span.start, self.expression()?);
        expect(&value, target.gives)?;
        if let Some(function) = function {
            expect(&target, Type::Number)?;
            value = self.make(Form::Apply(function), vec![target, value], Type::Number, start)?;
        }
        self.make(form, vec![value], Type::Nothing, start)
    }

    /// An `if` with all its `else if`s.
    pub(super) fn choice(&mut self) -> Result<Expr> {
        let mut branches = Vec::new();
        let mut otherwise = loop {
            let start = self.tokens.take().span.start;
            let condition = self.expression()?;
            if self.tokens.peek().text == "{" {
                expect(&condition, Type::Flag)?;
            }
            branches.push((start, condition, self.block()?));
            if !self.tokens.eat("else") {
                break self.make(Form::Block, Vec::new(), Type::Nothing, start)?;
            }
            if self.tokens.peek().text != "if" {
                break self.block()?;
            }
        };
        for (start, condition, then) in branches.into_iter().rev() {
            let gives = if then.gives == otherwise.gives { then.gives } else { Type::Nothing };
            if then.gives != Type::Nothing && otherwise.gives != Type::Nothing {
                expect(&otherwise, then.gives)?;
            } else if discard(&then).is_err() && otherwise.parts.is_empty() {
                return refuse(
                    &then.span,
                    "this `if` has a value only when it holds",
                    "add an `else` with the other value",
                );
            } else {
                discard(&then).and(discard(&otherwise))?;
            }
            otherwise = self.make(Form::If, vec![condition, then, otherwise], gives, start)?;
        }
        Ok(otherwise)
    }
}

/// Refuses a value that is worked out for nothing, which is nearly always a slip.
pub(super) fn discard(expr: &Expr) -> Result<()> {
    let advice = match expr.form {
        _ if expr.gives == Type::Nothing => return Ok(()),
        Form::Hit | Form::Damage(_) | Form::Heal(_) => return Ok(()),
        Form::Block => return expr.parts.last().map_or(Ok(()), discard),
        Form::If => return expr.parts[1..].iter().try_for_each(discard),
        Form::Apply(Function::Equal) => "to change a value, write `=`",
        _ => "name it with `let`, or pass it to something such as `hit`",
    };
    refuse(&expr.span, "this value is never used", advice)
}
