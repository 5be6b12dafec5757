//! The second pass, which parses each body into a tree and checks its names, types and size on the way.

mod assignments;
mod calls;
mod expressions;
mod formula;
mod names;
mod nodes;
mod rolls;
mod sets;
mod statements;
mod types;

use std::collections::HashMap;
use std::mem;

pub(crate) use self::formula::parse_formula;
use self::types::expect_type;
use super::declarations::{Declarations, Owner, Purpose, RoutineHeader, kind_of};
use super::error::{Result, give_up, quoted, refuse};
use super::tokens::{Token, Tokens};
use super::tree::{Expr, ExprKind, Routine, Rules, SiteId, Stage, TextRange, Type};
use super::{growth, placement};
use crate::language::formula::Name;

const MAX_BYTES: usize = 128 << 10;
/// This limits how deep brackets, blocks and calls may nest.
const MAX_NESTING: usize = 64;

pub(crate) fn parse(path: &str, text: &str) -> Result<Rules> {
    if text.len() > MAX_BYTES {
        let advice = "fighters belong in the scenario";
        return refuse(&(0..0), "the rules are larger than the limit of 128 KiB", advice);
    }
    let mut tokens = Tokens::new(text);
    let declared = Declarations::read(&mut tokens)?;
    let mut parser = Parser::new(tokens, declared);
    // A default is read before its uses, so that it does not count towards their nesting.
    let mut order = Vec::from_iter(0..parser.routines.len());
    let purposes = Vec::from_iter(parser.declared.headers.iter().map(|header| header.purpose));
    order.sort_by_key(|&index| !matches!(purposes[index], Purpose::Default { .. }));
    for index in order {
        let read = parser.read_routine(index, &(0..0));
        parser.declared.mistakes.note(read)?;
    }
    let stages = Stage::ALL.map(|stage| parser.declared.routines_of(stage));
    let routines = parser.routines.into_iter().flatten().collect();
    let Declarations { names, mut mistakes, .. } = parser.declared;
    let rules = Rules { path: path.into(), text: text.into(), names, routines, stages };
    for checked in placement::check(&rules).into_iter().chain(growth::check(&rules)) {
        mistakes.note(checked)?;
    }
    mistakes.finish().map(|()| rules)
}

struct Parser<'a> {
    tokens: Tokens<'a>,
    declared: Declarations<'a>,
    /// There is one for each header. A routine is parsed when it is first called, since the caller needs its type.
    routines: Vec<Option<Routine>>,
    /// These routines are being parsed, each for a call in the one before it.
    call_stack: Vec<usize>,
    scope: Scope<'a>,
    nesting: usize,
}

/// The state of the routine that is being parsed.
#[derive(Default)]
struct Scope<'a> {
    has_effects: bool,
    /// In the formula of a default, a stat needs no `self.`.
    default_of: Option<Owner>,
    /// Within the formula that a set's members are put to, this is its `it`. No earlier local can be changed there.
    member: Option<usize>,
    /// This counts the statements that could not be read.
    failures: usize,
    locals: Vec<(&'a str, Type)>,
    /// These are the locals whose blocks are still open.
    visible: Vec<usize>,
    sites: HashMap<&'a str, u32>,
    /// While a `(` is open, a line break ends nothing.
    in_brackets: bool,
    /// Only a stand-alone formula has this list.
    free_names: Option<Vec<Name>>,
}

impl<'a> Parser<'a> {
    fn new(tokens: Tokens<'a>, declared: Declarations<'a>) -> Self {
        let routines = declared.headers.iter().map(|_| None).collect();
        let (call_stack, scope) = Default::default();
        Self { tokens, declared, routines, call_stack, scope, nesting: 0 }
    }

    fn read_routine(&mut self, index: usize, called_at: &TextRange) -> Result<()> {
        if self.routines[index].is_some() {
            return Ok(());
        }
        self.check_no_cycle(index, called_at)?;
        let RoutineHeader { name, purpose, parameters, body } =
            self.declared.headers[index].clone();
        let has_effects = purpose.has_effects();
        let outer = mem::replace(&mut self.scope, Scope { has_effects, ..Scope::default() });
        let resume = mem::replace(&mut self.tokens.at, body);
        for (name, ty) in parameters {
            self.add_local(name, ty);
        }
        self.call_stack.push(index);
        let read = self.body(&name, purpose);
        self.call_stack.pop();
        let is_echo = self.is_echo(body, 0);
        if read.is_err() || self.scope.failures > 0 {
            self.declared.mistakes.doubtful.extend((!has_effects).then_some(name.text));
        }
        let body = read.or_else(|error| {
            if error.is_final || !is_echo {
                self.declared.mistakes.note(Err(error))?;
            }
            self.leaf(ExprKind::Number(0.0), name.span.start)
        });
        // The caller looks back over its own tokens even after a mistake that ends the reading.
        self.tokens.at = resume;
        let body = body?;
        if let Purpose::Default { owner, .. } = purpose {
            self.settle_default(owner, index, body.ty);
        }
        // Dice take three locals, and none of those is worth showing alone.
        let shown = |(name, ty): (&str, Type)| if ty == Type::Dice { "" } else { name }.to_owned();
        let locals = mem::replace(&mut self.scope, outer).locals.into_iter().map(shown).collect();
        self.routines[index] = Some(Routine { name: name.text.into(), has_effects, locals, body });
        Ok(())
    }

    fn check_no_cycle(&self, index: usize, called_at: &TextRange) -> Result<()> {
        let Some(first) = self.call_stack.iter().position(|&waiting| waiting == index) else {
            return Ok(());
        };
        let (headers, cycle) = (&self.declared.headers, self.call_stack[first..].iter());
        let names = Vec::from_iter(cycle.chain([&index]).map(|&it| headers[it].name.text));
        let (name, chain) = (quoted(names[0]), names.join(" -> "));
        if matches!(headers[index].purpose, Purpose::Default { .. }) {
            let problem = format!("{name} depends on itself: {chain}");
            return refuse(called_at, problem, "work one of them out from other values");
        }
        let advice = "recursion is not allowed: use `repeat`, or another name if a built-in function was meant";
        refuse(called_at, format!("{name} calls itself: {chain}"), advice)
    }

    fn body(&mut self, name: &Token<'a>, purpose: Purpose) -> Result<Expr> {
        if let Purpose::Default { owner, ty, end } = purpose {
            self.scope.default_of = Some(owner);
            return self.default(ty, end);
        }
        let body = self.block()?;
        match (purpose, body.ty) {
            _ if purpose.has_effects() => statements::check_not_wasted(&body).map(|()| body),
            (_, Type::Nothing) => {
                let advice = "end it with its result, and give each `if` there an `else`";
                refuse(&name.span, format!("{} gives no value", quoted(name.text)), advice)
            }
            (Purpose::Stage(Stage::Target), _) => self.coerce(body, Type::Fighter),
            (Purpose::Stage(_), _) => self.coerce(body, Type::Number),
            (_, Type::Dice) => {
                refuse(&name.span, "a `fn` cannot give dice", "roll them in it, with `roll(...)`")
            }
            _ => self.settle(body),
        }
    }

    fn default(&mut self, declared: Option<Type>, end: usize) -> Result<Expr> {
        self.tokens.eat("+");
        let formula = self.expression()?;
        if self.tokens.at != end {
            let advice = "start a new line here, or join the two with an operator such as `*`";
            return self.tokens.unexpected("the end of the default", advice);
        }
        let formula = match declared {
            Some(ty) => self.coerce(formula, ty),
            None => self.settle(formula),
        }?;
        if !matches!(formula.ty, Type::Number | Type::Flag | Type::Word(_)) {
            let problem = format!("a default that is worked out cannot be {}", formula.ty.noun());
            return refuse(&formula.span, problem, "give it a number, a condition or a word");
        }
        Ok(formula)
    }

    /// Gives a stat or a state the type of its default's formula.
    fn settle_default(&mut self, owner: Owner, routine: usize, ty: Type) {
        let names = &mut self.declared.names;
        match owner {
            Owner::State(state) => names.states[state].ty = ty,
            Owner::FightState(state) => names.fight_states[state].ty = ty,
            Owner::Stat(stat) => {
                names.derived_stats.push((stat, routine));
                if mem::replace(&mut names.stat_types[stat], ty) != ty {
                    names.stats[stat].kind = kind_of(ty, names);
                }
            }
        }
    }

    /// Whether an error in the tokens from `first` on may only follow from another: a statement among them has failed,
    /// or one of their names is in doubt. `failures` is the count of [`Scope::failures`] at `first`.
    fn is_echo(&self, first: usize, failures: usize) -> bool {
        let doubtful = &self.declared.mistakes.doubtful;
        self.scope.failures > failures
            || self.tokens.taken_since(first).iter().any(|token| doubtful.contains(token.text))
    }

    fn routine(&self, index: usize) -> &Routine {
        self.routines[index].as_ref().expect("a routine is read before it is used")
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let problem = format!("this is nested deeper than the limit of {MAX_NESTING}");
            return give_up(&self.tokens.peek().span, problem, "name the inner parts with `let`");
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    fn site(&mut self, kind: &'a str) -> SiteId {
        let count = self.scope.sites.entry(kind).or_default();
        *count += 1;
        SiteId::new(kind, *count - 1)
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.scope.visible.iter().rev().copied().find(|&local| self.scope.locals[local].0 == name)
    }

    /// Makes a local visible until the end of its block.
    fn add_local(&mut self, name: &'a str, ty: Type) -> usize {
        let local = self.scope.locals.len();
        self.scope.locals.push((name, ty));
        self.scope.visible.push(local);
        if ty == Type::Dice {
            self.scope.locals.extend([("", Type::Number); 2]);
        }
        local
    }

    fn check_effects_allowed(&self, span: &TextRange) -> Result<()> {
        let advice = match self.scope {
            Scope { member: Some(_), .. } => "to act on each member, write `for x in set { ... }`",
            Scope { has_effects: true, .. } => return Ok(()),
            _ => {
                "a `fn`, `initiative` or `target` only works out a value; move this to an `action` or a `turn`"
            }
        };
        refuse(span, "nothing can be changed from here", advice)
    }
}
