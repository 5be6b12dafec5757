//! Resolves a name in a body, and says what may have been meant by one that is not declared.

use super::Parser;
use crate::language::syntax::declarations::{Namespace, Symbol};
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
        let kind = match self.declared.symbol(Namespace::Fighter, text) {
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
        let kind = match (self.local(name.text), self.declared.symbol(Namespace::File, name.text)) {
            (Some(local), _) => ExprKind::Local(local),
            (_, Some(Symbol::Constant(constant))) => ExprKind::Constant(constant),
            _ if name.text == "round" => ExprKind::Round,
            _ => return self.refuse_name(name),
        };
        self.node(kind, Vec::new(), name.span.start)
    }

    fn refuse_name(&self, &Token { text, ref span, .. }: &Token<'_>) -> Result<Expr> {
        let shown = quoted(text);
        let is_member = self.declared.symbol(Namespace::Fighter, text).is_some();
        match text {
            _ if is_member || text.ends_with("health") => {
                let advice = format!("write `self.{text}` or `foe.{text}`");
                refuse(span, format!("whose {shown}?"), advice)
            }
            _ if self.callables().any(|callable| callable == text) => {
                refuse(span, format!("{shown} needs its brackets"), format!("write `{text}(...)`"))
            }
            _ if self.scope.locals.iter().any(|local| local.0 == text) => {
                let advice = "move its `let` above that block";
                refuse(span, format!("{shown} ended with its block"), advice)
            }
            "return" => {
                refuse(span, "there is no `return`", "the last line of a `fn` is its value")
            }
            "while" | "for" | "loop" => {
                let advice = "write `repeat count at most 10 { ... }`";
                refuse(span, format!("there is no {shown}"), advice)
            }
            "const" | "stat" | "state" | "counter" | "table" | "fn" | "action" => {
                let advice = "move it out of this block; or name a value here with `let`";
                refuse(span, format!("{shown} cannot stand inside a block"), advice)
            }
            _ => {
                let locals = self.scope.visible.iter().map(|&local| self.scope.locals[local].0);
                let constants = self.declared.names.constants.iter().map(|field| &*field.name);
                let valid = locals.chain(constants).chain(["round", "self", "foe"]);
                let is_assigned = self.tokens.peek().text == "=";
                let hint = if is_assigned { "; a new one starts with `let`" } else { "" };
                unknown(span, format!("unknown name {shown}{hint}"), valid)
            }
        }
    }
}
