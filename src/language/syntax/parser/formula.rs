//! Parses a stand-alone formula, in which no name is declared.

use super::{Parser, expect_type};
use crate::language::formula::{Name, Use};
use crate::language::syntax::error::{Remedy, Result, refuse};
use crate::language::syntax::tokens::{TokenKind, Tokens};
use crate::language::syntax::tree::{Expr, ExprKind, Primitive, Type};

/// Each use of a name becomes an [`ExprKind::Local`], which counts through the list of names.
pub(crate) fn parse_formula(text: &str) -> Result<(Expr, Vec<Name>)> {
    let mut parser = Parser::new(Tokens::new(text), Default::default());
    parser.scope.free_names = Some(Vec::new());
    let expr = parser.formula().map_err(|mut error| {
        error.problem = error.problem.replace("the end of the file", "the end of the formula");
        if error.problem.starts_with("expected a value") && error.span.is_empty() {
            error.remedy = Remedy::Advice("finish it with a number or a name".into());
        }
        error
    })?;
    Ok((expr, parser.scope.free_names.unwrap_or_default()))
}

impl Parser<'_> {
    fn formula(&mut self) -> Result<Expr> {
        self.tokens.expect("=", "a formula starts with one `=`")?;
        let expr = self.bracketed_expression()?;
        if self.tokens.peek().kind != TokenKind::End {
            let advice = "join the two with an operator such as `*`";
            return self.tokens.unexpected("the end of the formula", advice);
        }
        expect_type(&expr, Type::Number).map(|()| expr)
    }

    /// Reads a name with its dots, if this is a formula and one comes next.
    pub(super) fn free_name(&mut self) -> Result<Option<Expr>> {
        let (first, position) = (self.tokens.peek().clone(), self.tokens.at);
        if self.scope.free_names.is_none() || !(first.is_name() || first.text == "foe") {
            return Ok(None);
        }
        self.tokens.take();
        if self.tokens.peek().text == "(" {
            self.tokens.at = position;
            return Ok(None);
        }
        let mut text = first.text.to_owned();
        while self.tokens.eat(".") {
            text = format!("{text}.{}", self.tokens.name()?.text);
        }
        let (start, span) = (first.span.start, self.tokens.since(first.span.start));
        let sign = self.tokens.peek().text;
        let used_as = match self.compared_word()? {
            Some(word) => Use::Word(word),
            None if self.stands_as_condition(position) => Use::Flag,
            None => Use::Number,
        };
        let is_negated = sign == "!=" && used_as != Use::Number;
        let ty = if used_as == Use::Number { Type::Number } else { Type::Flag };
        self.scope.free_names.get_or_insert_default().push(Name { text, span, used_as });
        self.scope.locals.push((first.text, ty));
        let name = self.leaf(ExprKind::Local(self.scope.locals.len() - 1), start)?;
        if is_negated {
            return self.node(ExprKind::Apply(Primitive::Not), vec![name], start).map(Some);
        }
        Ok(Some(name))
    }

    /// Takes `== "tank"` or `!= 'tank'`. Either quote will do, since a formula itself stands in quotes.
    fn compared_word(&mut self) -> Result<Option<String>> {
        let position = self.tokens.at;
        let is_comparison = self.tokens.eat("==") || self.tokens.eat("!=");
        let opening = self.tokens.peek().span.clone();
        let rest = &self.tokens.text[opening.start..];
        if !is_comparison || !rest.starts_with(['"', '\'']) {
            self.tokens.at = position;
            return Ok(None);
        }
        let (quote, rest) = rest.split_at(1);
        let Some((word, _)) = rest.split_once(quote).filter(|(word, _)| !word.contains('#')) else {
            let advice = format!("close it with {quote}, before any `#`");
            return refuse(&opening, "this text has no end", advice);
        };
        let end = opening.start + word.len() + 2;
        while self.tokens.peek().kind != TokenKind::End && self.tokens.peek().span.start < end {
            self.tokens.take();
        }
        Ok(Some(word.into()))
    }

    /// Whether the name that starts at token `position`, and has just been taken, is a whole condition.
    fn stands_as_condition(&mut self, position: usize) -> bool {
        let (after, resume) = (self.tokens.peek().text, self.tokens.at);
        self.tokens.at = position - 1;
        let before = self.tokens.peek().text;
        self.tokens.at = resume;
        match before {
            "if" | "and" | "or" | "not" => ["{", "and", "or", ")"].contains(&after),
            "(" => ["and", "or"].contains(&after),
            _ => false,
        }
    }
}
