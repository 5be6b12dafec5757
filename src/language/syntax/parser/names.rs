//! Resolves a name in a body, and says what may have been meant by one that is not declared.

use super::Parser;
use super::sets::GROUPS;
use crate::language::syntax::declarations::{DECLARATION_WORDS, Owner, Symbol};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Expr, ExprKind, TextRange, Type};

const BUILT_IN_VALUES: [(&str, ExprKind); 3] =
    [("round", ExprKind::Round), ("won", ExprKind::Won), ("lost", ExprKind::Lost)];

impl<'a> Parser<'a> {
    /// Reads the name after a fighter and its `.`. A counter comes back as an addition that still lacks its amount.
    pub(super) fn member(&mut self, who: Expr, start: usize) -> Result<Expr> {
        let who = self.coerce(who, Type::Fighter)?;
        let (Token { text, span, .. }, names) = (self.tokens.name()?, &self.declared.names);
        let kind = match self.declared.members.get(text).copied() {
            Some(Symbol::Stat(stat)) => {
                self.read_default_of(stat, &span)?;
                ExprKind::Stat(stat, 0)
            }
            Some(Symbol::State(state)) => {
                self.read_routine(names.states[state].first, &span)?;
                ExprKind::State(state)
            }
            Some(Symbol::Counter(counter)) if self.tokens.peek().text == "+=" => {
                ExprKind::AddToCounter(counter)
            }
            Some(_) => {
                let problem = format!("{} is a counter, which can only grow", quoted(text));
                let advice =
                    "add to it with `+=`; for a value that the rules read, declare a `state`";
                return refuse(&span, problem, advice);
            }
            None if text == "health" => ExprKind::Health,
            None if text == "position" => ExprKind::Position,
            None if text == "max_health" => {
                self.read_default_of(0, &span)?;
                ExprKind::MaxHealth
            }
            None if self.declared.fight_members.contains_key(text) => {
                let problem = format!("{} belongs to the whole fight", quoted(text));
                return refuse(&span, problem, format!("write `fight.{text}`"));
            }
            None => {
                let problem = format!("no `stat`, `state` or `counter` is called {}", quoted(text));
                let stats = names.stats.iter().map(|stat| &stat.name);
                let own = stats.chain(names.states.iter().map(|state| &state.name));
                let valid = own.chain(&names.counters).map(String::as_str);
                return unknown(&span, problem, valid.chain(["max_health", "position"]));
            }
        };
        self.node(kind, vec![who], start)
    }

    /// Reading a stat's default settles its type, and puts it before the defaults that use it.
    fn read_default_of(&mut self, stat: usize, used_at: &TextRange) -> Result<()> {
        let routine = self.declared.stat_formulas.get(&stat).copied();
        routine.map_or(Ok(()), |routine| self.read_routine(routine, used_at))
    }

    /// A designer's own names come before the language's, so that a new built-in name breaks no file.
    pub(super) fn named(&mut self, name: &Token<'a>) -> Result<Expr> {
        let start = name.span.start;
        if let Some(local) = self.local(name.text) {
            return self.leaf(ExprKind::Local(local), start);
        }
        if name.text == "fight" && self.tokens.eat(".") {
            return self.fight_state(start);
        }
        if let Some(stat) = self.stat_in_default(name.text) {
            self.read_default_of(stat, &name.span)?;
            let own = self.leaf(ExprKind::Own, start)?;
            return self.node(ExprKind::Stat(stat, 0), vec![own], start);
        }
        let groups = GROUPS.map(|(name, group)| (name, ExprKind::Members(group)));
        let built_in = BUILT_IN_VALUES.into_iter().chain(groups).find(|it| it.0 == name.text);
        match (self.declared.globals.get(name.text), built_in) {
            (Some(&Symbol::Constant(constant)), _) => {
                self.leaf(ExprKind::Constant(constant, 0), start)
            }
            (_, Some((_, kind))) => self.leaf(kind, start),
            _ => self.refuse_name(name),
        }
    }

    /// Finds the stat that a bare name means in a default. Only an earlier one hides a constant of the same name.
    fn stat_in_default(&self, name: &str) -> Option<usize> {
        let stat = match self.declared.members.get(name) {
            Some(&Symbol::Stat(stat)) => stat,
            _ if ["health", "max_health"].contains(&name) => 0,
            _ => return None,
        };
        let is_constant = matches!(self.declared.globals.get(name), Some(Symbol::Constant(_)));
        let is_earlier = match self.scope.default_of? {
            Owner::Stat(own) => stat < own || own == 0 && stat > 0,
            Owner::State(_) => true,
            Owner::FightState(_) => false,
        };
        (is_earlier || !is_constant).then_some(stat)
    }

    fn fight_state(&mut self, start: usize) -> Result<Expr> {
        let (Token { text, span, .. }, states) =
            (self.tokens.name()?, &self.declared.names.fight_states);
        let problem = format!("no `fight state` is called {}", quoted(text));
        match self.declared.fight_members.get(text) {
            Some(&Symbol::FightState(state)) => {
                self.read_routine(states[state].first, &span)?;
                self.leaf(ExprKind::FightState(state), start)
            }
            _ if states.is_empty() => {
                refuse(&span, problem, format!("declare it: `fight state {text} = 0`"))
            }
            _ => unknown(&span, problem, states.iter().map(|state| &state.name)),
        }
    }

    /// Whether the file gives a word a meaning of its own here.
    pub(super) fn is_own_name(&self, word: &str) -> bool {
        self.local(word).is_some() || self.declared.globals.contains_key(word)
    }

    /// Reads the name of a new local.
    pub(super) fn new_name(&mut self) -> Result<Token<'a>> {
        let name = self.tokens.name()?;
        if self.local(name.text).is_some() {
            let advice = "to change it, leave out `let`; or choose another name";
            return refuse(&name.span, format!("{} is named already", quoted(name.text)), advice);
        }
        Ok(name)
    }

    fn refuse_name(&self, &Token { text, ref span, .. }: &Token<'_>) -> Result<Expr> {
        let shown = quoted(text);
        let is_member = self.declared.members.contains_key(text);
        let names = &self.declared.names;
        let (problem, advice) = match text {
            "it" => {
                let advice = "use it after `where`, or as in `lowest(foes, it.health)`; elsewhere, name a fighter";
                ("`it` stands for a member of a set, and there is none here".into(), advice.into())
            }
            _ if self.declared.fight_members.contains_key(text) => {
                (format!("{shown} belongs to the whole fight"), format!("write `fight.{text}`"))
            }
            _ if is_member && self.scope.member.is_some() => {
                (format!("whose {shown}?"), format!("write `it.{text}`, or `self.{text}`"))
            }
            _ if is_member || text.ends_with("health") => {
                (format!("whose {shown}?"), format!("write `self.{text}` or `foe.{text}`"))
            }
            _ if self.callables().any(|callable| callable == text) => {
                (format!("{shown} needs its brackets"), format!("write `{text}(...)`"))
            }
            _ if self.scope.locals.iter().any(|local| local.0 == text) => {
                (format!("{shown} ended with its block"), "move its `let` above that block".into())
            }
            _ if names.choices.iter().flat_map(|it| &it.words).any(|word| word == text) => {
                (format!("the word {shown} needs its quotes"), format!("write `\"{text}\"`"))
            }
            "return" => {
                ("there is no `return`".into(), "the last line of a `fn` is its value".into())
            }
            "while" | "loop" => {
                (format!("there is no {shown}"), "write `repeat count at most 10 { ... }`".into())
            }
            _ if DECLARATION_WORDS.contains(&text) => {
                let advice = "move it out of this block; or name a value here with `let`";
                (format!("{shown} cannot stand inside a block"), advice.into())
            }
            _ => {
                let locals = self.scope.visible.iter().map(|&local| self.scope.locals[local].0);
                let constants = names.constants.iter().map(|field| &*field.name);
                let stats = names.stats.iter().filter(|_| self.scope.default_of.is_some());
                let own = locals.chain(stats.map(|stat| &*stat.name)).chain(constants);
                let valid = own.chain(["round", "self", "foe"]).chain(GROUPS.map(|it| it.0));
                let is_assigned = self.tokens.peek().text == "=";
                let hint = if is_assigned { "; a new one starts with `let`" } else { "" };
                return unknown(span, format!("unknown name {shown}{hint}"), valid);
            }
        };
        refuse(span, problem, advice)
    }
}
