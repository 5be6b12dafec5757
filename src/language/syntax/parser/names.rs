//! Resolves a name in a body, and says what may have been meant by one that is not declared.

use super::Parser;
use crate::language::syntax::declarations::{DECLARATION_WORDS, Symbol};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Expr, ExprKind, Who};

impl Parser<'_> {
    /// Takes `self` or `foe`, if one of them comes next.
    pub(super) fn who(&mut self) -> Option<Who> {
        [Who::Own, Who::Foe].into_iter().find(|who| self.tokens.eat(who.name()))
    }

    /// Reads the `.name` after `self` or `foe`.
    pub(super) fn member(&mut self, who: Who, owner: &Token<'_>) -> Result<Expr> {
        let advice = format!("name one of its values, as in `{}.health`", owner.text);
        self.tokens.expect(".", &advice)?;
        let (Token { text, span, .. }, names) = (self.tokens.name()?, &self.declared.names);
        let kind = match self.declared.members.get(text).copied() {
            Some(Symbol::Stat(stat)) => ExprKind::Stat(who, stat),
            Some(Symbol::State(state)) => ExprKind::State(who, state),
            Some(_) => {
                let problem = format!("{} is a counter, which can only grow", quoted(text));
                let advice =
                    "add to it with `+=`; for a value that the rules read, declare a `state`";
                return refuse(&span, problem, advice);
            }
            None if text == "health" => ExprKind::Health(who),
            None if text == "max_health" => ExprKind::Stat(who, 0),
            None => {
                let problem = format!("no `stat`, `state` or `counter` is called {}", quoted(text));
                let fields = names.stats.iter().chain(&names.states).map(|field| &field.name);
                let valid = fields.chain(&names.counters).map(String::as_str);
                return unknown(&span, problem, valid.chain(["max_health"]));
            }
        };
        self.node(kind, Vec::new(), owner.span.start)
    }

    /// A designer's own names come before the language's, so that a new built-in name breaks no file.
    pub(super) fn named(&self, name: &Token<'_>) -> Result<Expr> {
        let kind = match (self.local(name.text), self.declared.globals.get(name.text).copied()) {
            (Some(local), _) => ExprKind::Local(local),
            (_, Some(Symbol::Constant(constant))) => ExprKind::Constant(constant),
            _ if name.text == "round" => ExprKind::Round,
            _ => return self.refuse_name(name),
        };
        self.node(kind, Vec::new(), name.span.start)
    }

    fn refuse_name(&self, &Token { text, ref span, .. }: &Token<'_>) -> Result<Expr> {
        let shown = quoted(text);
        let is_member = self.declared.members.contains_key(text);
        let (problem, advice) = match text {
            _ if is_member || text.ends_with("health") => {
                (format!("whose {shown}?"), format!("write `self.{text}` or `foe.{text}`"))
            }
            _ if self.callables().any(|callable| callable == text) => {
                (format!("{shown} needs its brackets"), format!("write `{text}(...)`"))
            }
            _ if self.scope.locals.iter().any(|local| local.0 == text) => {
                (format!("{shown} ended with its block"), "move its `let` above that block".into())
            }
            "return" => {
                ("there is no `return`".into(), "the last line of a `fn` is its value".into())
            }
            "while" | "for" | "loop" => {
                (format!("there is no {shown}"), "write `repeat count at most 10 { ... }`".into())
            }
            _ if DECLARATION_WORDS.contains(&text) => {
                let advice = "move it out of this block; or name a value here with `let`";
                (format!("{shown} cannot stand inside a block"), advice.into())
            }
            _ => {
                let locals = self.scope.visible.iter().map(|&local| self.scope.locals[local].0);
                let constants = self.declared.names.constants.iter().map(|field| &*field.name);
                let valid = locals.chain(constants).chain(["round", "self", "foe"]);
                let is_assigned = self.tokens.peek().text == "=";
                let hint = if is_assigned { "; a new one starts with `let`" } else { "" };
                return unknown(span, format!("unknown name {shown}{hint}"), valid);
            }
        };
        refuse(span, problem, advice)
    }
}
