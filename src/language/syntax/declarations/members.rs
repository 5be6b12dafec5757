//! Reads the declarations of constants, stats, states and counters.

use std::ops::Range;

use super::choices::find_choice;
use super::fields::{self, DeclaredField};
use super::{Declarations, Owner, Purpose, RoutineHeader, Symbol, starts_declaration};
use crate::engine::contract::FieldDefault;
use crate::language::syntax::error::{Result, quoted, refuse};
use crate::language::syntax::tokens::{Token, Tokens};
use crate::language::syntax::tree::{State, Type, one_line};

impl<'a> Declarations<'a> {
    /// Reads what follows a keyword such as `stat`, with commas between the names.
    pub(super) fn values(&mut self, tokens: &mut Tokens<'a>, keyword: &str) -> Result<()> {
        check_finished(tokens)?;
        loop {
            let name = tokens.name()?;
            match keyword {
                "const" => self.constant(tokens, &name),
                "stat" if name.text == "health" && tokens.peek().text == "=" => {
                    self.health(tokens, &name)
                }
                "stat" => self.stat(tokens, &name),
                "counter" => self.counter(tokens, &name),
                _ => self.state(tokens, &name, keyword),
            }?;
            if !tokens.eat(",") {
                return Ok(());
            }
        }
    }

    fn constant(&mut self, tokens: &mut Tokens<'a>, name: &Token<'a>) -> Result<()> {
        let DeclaredField { field, ty, .. } = fields::field(tokens, name, &self.names, false)?;
        if matches!(field.default, FieldDefault::Required) {
            return needs_value(name, "const");
        }
        if matches!(ty, Some(Type::List(_))) {
            let advice = "make it a `stat`, or a table by words";
            return refuse(&name.span, "a constant cannot be a list", advice);
        }
        self.declare(name, Symbol::Constant(self.names.constants.len()))?;
        self.names.constants.push(field);
        self.names.constant_types.extend(ty);
        Ok(())
    }

    fn stat(&mut self, tokens: &mut Tokens<'a>, name: &Token<'a>) -> Result<()> {
        let DeclaredField { field, ty, formula } = fields::field(tokens, name, &self.names, true)?;
        let stat = self.names.stats.len();
        self.declare(name, Symbol::Stat(stat))?;
        self.names.stats.push(field);
        self.names.stat_types.push(ty.unwrap_or(Type::Number));
        if let Some(formula) = formula {
            let routine = self.formula(name, Owner::Stat(stat), ty, formula);
            self.stat_formulas.insert(stat, routine);
        }
        Ok(())
    }

    /// `health` comes first among the stats, so even a default that is one other stat has to be a formula.
    fn health(&mut self, tokens: &mut Tokens<'a>, name: &Token<'a>) -> Result<()> {
        let follows = |default: &FieldDefault| matches!(default, FieldDefault::SameAs(other) if other == "health");
        if !matches!(self.names.stats[0].default, FieldDefault::Required) {
            return refuse(&name.span, "`health` is declared twice", "remove one of the two");
        }
        if let Some(stat) = self.names.stats.iter().find(|stat| follows(&stat.default)) {
            let problem = format!("{} defaults to `health` before this", quoted(&stat.name));
            return refuse(&name.span, problem, "move this line above that stat");
        }
        let start = tokens.peek_second().span.start;
        let formula = first_value(tokens, "`health` has only its default, and no bounds")?;
        let text = one_line(&tokens.text[tokens.since(start)]);
        self.names.stats[0].default = FieldDefault::Absent(format!("`{text}`"));
        self.names.member_spans.insert("health".into(), name.span.clone());
        let routine = self.formula(name, Owner::Stat(0), Some(Type::Number), formula);
        self.stat_formulas.insert(0, routine);
        Ok(())
    }

    fn counter(&mut self, tokens: &mut Tokens<'a>, name: &Token<'a>) -> Result<()> {
        if ["=", ":"].contains(&tokens.peek().text) {
            let advice = format!("write only `counter {}`", name.text);
            return refuse(&tokens.peek().span, "a counter always starts at 0", advice);
        }
        self.declare(name, Symbol::Counter(self.names.counters.len()))?;
        self.names.counters.push(name.text.into());
        Ok(())
    }

    /// Nothing would enforce a state's bounds, so the only kind that it may name is a choice.
    fn state(&mut self, tokens: &mut Tokens<'a>, name: &Token<'a>, keyword: &str) -> Result<()> {
        const PROBLEM: &str =
            "a state has only its first value, and no bounds or kind but a `choice`";
        let mut ty = None;
        if tokens.eat(":") {
            let kind = tokens.name()?;
            if fields::KINDS.contains(&kind.text) {
                let advice = format!("write `{keyword} {} = 0`, or `= false`", name.text);
                return refuse(&kind.span, PROBLEM, advice);
            }
            ty = Some(Type::Word(find_choice(&self.names, &kind)?));
        }
        if tokens.peek().text != "=" {
            return needs_value(name, keyword);
        }
        let formula = first_value(tokens, PROBLEM)?;
        let (own, shared) = (self.names.states.len(), self.names.fight_states.len());
        let (symbol, owner) = match keyword {
            "state" => (Symbol::State(own), Owner::State(own)),
            _ => (Symbol::FightState(shared), Owner::FightState(shared)),
        };
        self.declare(name, symbol)?;
        let first = self.formula(name, owner, ty, formula);
        let state = State { name: name.text.into(), ty: ty.unwrap_or(Type::Number), first };
        match owner {
            Owner::State(_) => self.names.states.push(state),
            _ => self.names.fight_states.push(state),
        }
        Ok(())
    }

    /// Leaves a formula for the second pass, and gives its routine.
    fn formula(
        &mut self,
        name: &Token<'a>,
        owner: Owner,
        ty: Option<Type>,
        tokens: Range<usize>,
    ) -> usize {
        let purpose = Purpose::Default { owner, ty, end: tokens.end };
        let (name, body) = (name.clone(), tokens.start);
        self.headers.push(RoutineHeader { name, purpose, parameters: Vec::new(), body });
        self.headers.len() - 1
    }
}

/// Refuses a line that ends in `=` or an operator above a block such as `turn { ... }`, which would pass for the rest of
/// its formula. Only an `if` opens a block within a formula.
fn check_finished(tokens: &mut Tokens<'_>) -> Result<()> {
    let first = tokens.at;
    tokens.skip_formula(&[]);
    let taken = tokens.taken_since(first);
    if let Some(block) = taken.iter().position(|token| ["{", "if"].contains(&token.text))
        && taken[block].text == "{"
        && let Some([last, _]) = taken[..block].windows(2).find(|it| starts_declaration(&it[1]))
    {
        let problem = format!("a value is missing after {}", quoted(last.text));
        return refuse(&last.span, problem, "finish this line with one, such as `0`");
    }
    tokens.at = first;
    Ok(())
}

/// Passes over `= FORMULA`, and gives the formula's tokens. Bounds after it are refused with `problem`.
fn first_value(tokens: &mut Tokens<'_>, problem: &str) -> Result<Range<usize>> {
    tokens.take();
    let first = tokens.at;
    tokens.skip_formula(&[",", "from", "to"]);
    if ["from", "to"].contains(&tokens.peek().text) {
        return refuse(&tokens.peek().span, problem, "hold the value with `clamp` instead");
    }
    Ok(first..tokens.at)
}

fn needs_value(name: &Token<'_>, keyword: &str) -> Result<()> {
    let advice = format!("write `{keyword} {} = 0`, or `= false`", name.text);
    refuse(&name.span, format!("{} needs a value", quoted(name.text)), advice)
}
