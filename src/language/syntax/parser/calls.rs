//! Calls: of the file's own routines and tables, and of the built-in functions.

use super::{Parser, expect};
use crate::language::syntax::declarations::{Meaning, Space};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tokens::Token;
use crate::language::syntax::tree::{Expr, Form, Function, MAX_DICE, Roll, Type, Who};

#[derive(Clone, Copy)]
enum BuiltIn {
    Pure(Function),
    Rolls(Roll),
    Hit,
    Miss,
    /// Takes `self` or `foe` first.
    Aimed(fn(Who) -> Form),
}

/// Each with the names of what it takes.
const BUILT_IN: &[(&str, &[&str], BuiltIn)] = {
    use BuiltIn::*;
    use Function::*;
    &[
        ("hit", &["amount", "critical"], Hit),
        ("miss", &[], Miss),
        ("damage", &["foe", "amount"], Aimed(Form::Damage)),
        ("heal", &["self", "amount"], Aimed(Form::Heal)),
        ("chance", &["share"], Rolls(Roll::Chance)),
        ("dice", &["count", "sides"], Rolls(Roll::Dice)),
        ("random", &["low", "high"], Rolls(Roll::Random)),
        ("uniform", &["low", "high"], Rolls(Roll::Uniform)),
        ("floor", &["x"], Pure(Floor)),
        ("ceil", &["x"], Pure(Ceil)),
        ("trunc", &["x"], Pure(Trunc)),
        ("round", &["x"], Pure(Round)),
        ("min", &["a", "b"], Pure(Min)),
        ("max", &["a", "b"], Pure(Max)),
        ("clamp", &["x", "low", "high"], Pure(Clamp)),
        ("abs", &["x"], Pure(Abs)),
        ("mod", &["x", "divisor"], Pure(Mod)),
        ("sqrt", &["x"], Pure(Sqrt)),
        ("exp", &["x"], Pure(Exp)),
        ("ln", &["x"], Pure(Ln)),
        ("log", &["x", "base"], Pure(Log)),
    ]
};

impl<'a> Parser<'a> {
    /// Reads on from after the `(`.
    pub(super) fn call(&mut self, name: &Token<'a>) -> Result<Expr> {
        let start = name.span.start;
        match self.outline.meanings.get(&(Space::File, name.text)) {
            Some(&Meaning::Routine(routine)) => self.call_routine(name, routine),
            Some(&Meaning::Table(table)) => {
                let parts = self.arguments()?;
                self.check_arguments(name, &parts, &[Type::Number], &["key"])?;
                self.make(Form::Lookup(table), parts, Type::Number, start)
            }
            _ => match BUILT_IN.iter().find(|built_in| built_in.0 == name.text) {
                Some(&(_, takes, built_in)) => self.call_built_in(name, takes, built_in),
                None if name.text == "pow" => {
                    refuse(&name.span, "there is no `pow`", "write `base ^ exponent`")
                }
                None => unknown(
                    &name.span,
                    format!("unknown function {}", quoted(name.text)),
                    self.callables(),
                ),
            },
        }
    }

    pub(super) fn callables(&self) -> impl Iterator<Item = &str> {
        let routines = self.outline.headings.iter().map(|heading| heading.name.text);
        let routines =
            routines.filter(|&name| self.outline.meanings.contains_key(&(Space::File, name)));
        let tables = self.outline.names.tables.iter().map(|table| table.name.as_str());
        routines.chain(tables).chain(BUILT_IN.iter().map(|built_in| built_in.0))
    }

    fn call_routine(&mut self, name: &Token<'a>, index: usize) -> Result<Expr> {
        self.read_routine(index, &name.span)?;
        let (site, parts) = (self.site(name.text), self.arguments()?);
        let routine = self.routine(index);
        self.check_arguments(
            name,
            &parts,
            &routine.parameters,
            &routine.locals[..routine.parameters.len()],
        )?;
        if routine.acts {
            self.check_may_act(&name.span)?;
        }
        let gives = if routine.acts { Type::Nothing } else { routine.body.gives };
        self.make(Form::Call(index, site), parts, gives, name.span.start)
    }

    fn call_built_in(
        &mut self,
        name: &Token<'a>,
        takes: &[&str],
        built_in: BuiltIn,
    ) -> Result<Expr> {
        let (start, mut types) = (name.span.start, vec![Type::Number; takes.len()]);
        let form = match built_in {
            BuiltIn::Pure(function) => Form::Apply(function),
            BuiltIn::Rolls(roll) => {
                let parts = self.arguments()?;
                self.check_arguments(name, &parts, &types, takes)?;
                return self.roll(roll, parts, start);
            }
            BuiltIn::Hit => Form::Hit,
            BuiltIn::Miss => Form::Miss,
            BuiltIn::Aimed(form) => {
                let advice = format!("write `{0}(self, amount)` or `{0}(foe, amount)`", name.text);
                let Some(who) = self.who() else {
                    return self.tokens.unexpected("`self` or `foe`", &advice);
                };
                self.tokens.expect(",", &advice)?;
                types.pop();
                form(who)
            }
        };
        let mut parts = self.arguments()?;
        match form {
            Form::Apply(Function::Min | Function::Max) => {
                types.resize(parts.len().max(2), Type::Number)
            }
            Form::Apply(_) => {}
            _ => self.check_may_act(&name.span)?,
        }
        if form == Form::Hit {
            types[1] = Type::Flag;
            if parts.len() == 1 {
                parts.push(self.make(Form::Flag(false), Vec::new(), Type::Flag, start)?);
            }
        }
        self.check_arguments(name, &parts, &types, takes)?;
        self.make(form, parts, if form == Form::Miss { Type::Nothing } else { Type::Number }, start)
    }

    pub(super) fn roll(&mut self, roll: Roll, parts: Vec<Expr>, start: usize) -> Result<Expr> {
        let span = self.tokens.since(start);
        match (roll, parts[0].form, parts.get(1).map(|part| part.form)) {
            (Roll::Chance, Form::Number(share), _) if share > 1.0 => {
                return refuse(
                    &span,
                    "a chance runs from 0 to 1",
                    format!("for a percentage, write `chance({share}%)`"),
                );
            }
            (Roll::Dice, Form::Number(count), _) if count > MAX_DICE as f64 => {
                return refuse(
                    &span,
                    format!("this is past the limit of {MAX_DICE} dice"),
                    "add up several rolls",
                );
            }
            (Roll::Dice, _, Some(Form::Number(sides))) if sides < 1.0 => {
                return refuse(
                    &span,
                    "a die needs at least one side",
                    "write dice as `d20` or `2d6`",
                );
            }
            _ => {}
        }
        // No routine can have one of these names.
        let site = self.site(["#chance", "#dice", "#random", "#uniform"][roll as usize]);
        self.make(
            Form::Roll(roll, site),
            parts,
            if roll == Roll::Chance { Type::Flag } else { Type::Number },
            start,
        )
    }

    fn arguments(&mut self) -> Result<Vec<Expr>> {
        let mut parts = Vec::new();
        while !self.tokens.eat(")") {
            parts.push(self.bracketed(Self::expression)?);
            if self.tokens.peek().text != ")" && !self.tokens.eat(",") {
                return self.tokens.unexpected(
                    "`,` or `)`",
                    "close the `(` before this, or put a comma between the values",
                );
            }
        }
        Ok(parts)
    }

    fn check_arguments(
        &self,
        name: &Token<'_>,
        parts: &[Expr],
        types: &[Type],
        names: &[impl AsRef<str>],
    ) -> Result<()> {
        if parts.len() != types.len() {
            let amount = if parts.len() < types.len() { "few" } else { "many" };
            let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
            let problem = format!("too {amount} values for {}", quoted(name.text));
            return refuse(
                &self.tokens.since(name.span.start),
                problem,
                format!("write `{}({})`", name.text, names.join(", ")),
            );
        }
        parts.iter().zip(types).try_for_each(|(part, &takes)| expect(part, takes))
    }
}
