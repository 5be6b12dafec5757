//! The second pass, which parses each body into a tree and checks its names, types and size on the way.

mod calls;
mod expressions;
mod formula;
mod names;
mod statements;

use std::collections::HashMap;
use std::mem;

pub(crate) use self::formula::parse_formula;
use super::declarations::{Declarations, RoutineHeader};
use super::error::{Result, quoted, refuse};
use super::fields::type_of;
use super::tokens::Tokens;
use super::tree::{
    Expr, ExprKind, MAX_DICE, Primitive, RollKind, Routine, Rules, SiteId, Stage, TextRange, Type,
};
use crate::engine::contract::Kind;

const MAX_BYTES: usize = 128 << 10;
/// This limits how deep brackets, blocks and calls may nest.
const MAX_NESTING: usize = 64;
/// This limits the tree's depth, in which each link of `a + b + c` or `else if` counts too. It bounds all recursion.
const MAX_HEIGHT: usize = 256;
/// This limits [`Expr::size`] for one routine.
const MAX_SIZE: usize = 20_000;

pub(crate) fn parse(path: &str, text: &str) -> Result<Rules> {
    if text.len() > MAX_BYTES {
        let advice = "fighters belong in the scenario";
        return refuse(&(0..0), "the rules are larger than the limit of 128 KiB", advice);
    }
    let mut tokens = Tokens::new(text);
    let declared = Declarations::read(&mut tokens)?;
    let mut parser = Parser::new(tokens, declared);
    for index in 0..parser.routines.len() {
        parser.read_routine(index, &(0..0))?;
    }
    for routine in parser.declared.routines_of(Stage::Initiative).into_iter().flatten() {
        expect_type(&parser.routine(routine).body, Type::Number)?;
    }
    let stages = Stage::ALL.map(|stage| parser.declared.routines_of(stage));
    let routines = parser.routines.into_iter().flatten().collect();
    let names = parser.declared.names;
    Ok(Rules { path: path.into(), text: text.into(), names, routines, stages })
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
    locals: Vec<(&'a str, Type)>,
    /// These are the locals whose blocks are still open.
    visible: Vec<usize>,
    sites: HashMap<&'a str, u32>,
    /// While a `(` is open, a line break ends nothing.
    in_brackets: bool,
    /// Only a stand-alone formula has this list.
    free_names: Option<Vec<crate::language::formula::Name>>,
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
        if let Some(first) = self.call_stack.iter().position(|&waiting| waiting == index) {
            let cycle = self.call_stack[first..].iter().chain([&index]);
            let names: Vec<_> =
                cycle.map(|&routine| self.declared.headers[routine].name.text).collect();
            let advice = "recursion is not allowed: use `repeat`, or another name if a built-in function was meant";
            let problem = format!("{} calls itself: {}", quoted(names[0]), names.join(" -> "));
            return refuse(called_at, problem, advice);
        }
        let RoutineHeader { name, has_effects, parameters, body } =
            self.declared.headers[index].clone();
        let visible = (0..parameters.len()).collect();
        let scope = Scope { has_effects, visible, locals: parameters, ..Scope::default() };
        let (outer, resume) =
            (mem::replace(&mut self.scope, scope), mem::replace(&mut self.tokens.at, body));
        self.call_stack.push(index);
        let body = self.block()?;
        self.call_stack.pop();
        self.tokens.at = resume;
        if has_effects {
            statements::check_not_wasted(&body)?;
        } else if body.ty == Type::Nothing {
            let advice = "end it with its result, and give each `if` there an `else`";
            return refuse(&name.span, format!("{} gives no value", quoted(name.text)), advice);
        }
        let locals = mem::replace(&mut self.scope, outer).locals;
        let locals = locals.into_iter().map(|(name, _)| name.into()).collect();
        self.routines[index] = Some(Routine { name: name.text.into(), has_effects, locals, body });
        Ok(())
    }

    fn routine(&self, index: usize) -> &Routine {
        self.routines[index].as_ref().expect("a routine is read before it is used")
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == MAX_NESTING {
            let problem = format!("this is nested deeper than the limit of {MAX_NESTING}");
            return refuse(&self.tokens.peek().span, problem, "name the inner parts with `let`");
        }
        self.nesting += 1;
        let result = read(self);
        self.nesting -= 1;
        result
    }

    /// Builds an expression that runs from `start` to the last token taken, and checks it against the limits.
    fn node(&self, kind: ExprKind, parts: Vec<Expr>, start: usize) -> Result<Expr> {
        let span = self.tokens.since(start);
        let mut size = parts.iter().fold(1_usize, |size, part| size.saturating_add(part.size));
        let mut height = parts.iter().map(|part| part.height).max().unwrap_or(0);
        match kind {
            ExprKind::Repeat(most) => {
                size = size.saturating_add(most.saturating_sub(1).saturating_mul(1 + parts[1].size))
            }
            ExprKind::Call(routine, _) => {
                size += self.routine(routine).body.size;
                height = height.max(self.routine(routine).body.height);
            }
            ExprKind::Roll(RollKind::Dice, _) => {
                size += match parts[0].kind {
                    ExprKind::Number(count) => MAX_DICE.min(count as usize),
                    _ => MAX_DICE,
                };
            }
            ExprKind::Lookup(table) => {
                if let Kind::Table { fields, .. } = &self.declared.names.tables[table].kind {
                    size += fields.len();
                }
            }
            _ => {}
        }
        if size > MAX_SIZE {
            let problem = format!(
                "with its repeats and calls written out, this is past the limit of {MAX_SIZE} operations"
            );
            return refuse(&span, problem, "repeat less, or call less from within repeats");
        }
        if height >= MAX_HEIGHT {
            let problem = format!(
                "this chain of operations and calls is longer than the limit of {MAX_HEIGHT}"
            );
            return refuse(&span, problem, "name its parts with `let`");
        }
        Ok(Expr { ty: self.result_type(kind, &parts), kind, parts, span, size, height: height + 1 })
    }

    fn result_type(&self, kind: ExprKind, parts: &[Expr]) -> Type {
        use ExprKind::*;
        use Primitive::{AtLeast, AtMost, Equal, Greater, Less, Not, Unequal};
        let names = &self.declared.names;
        match kind {
            Constant(constant) => type_of(&names.constants[constant]),
            Stat(_, stat) => type_of(&names.stats[stat]),
            State(_, state) => type_of(&names.states[state]),
            Local(local) => self.scope.locals[local].1,
            Call(routine, _) if !self.routine(routine).has_effects => self.routine(routine).body.ty,
            If if parts[1].ty == parts[2].ty => parts[1].ty,
            Block => parts.last().map_or(Type::Nothing, |last| last.ty),
            Apply(Less | AtMost | Greater | AtLeast | Equal | Unequal | Not) => Type::Flag,
            Flag(_) | And | Or | Roll(RollKind::Chance, _) => Type::Flag,
            Number(_) | Round | Health(_) | Apply(_) | Lookup(_) | Roll(..) => Type::Number,
            Hit | Damage(_) | Heal(_) => Type::Number,
            Call(..) | If | Repeat(_) | Miss => Type::Nothing,
            Let(_) | SetLocal(_) | SetState(..) | Count(..) => Type::Nothing,
        }
    }

    fn site(&mut self, kind: &'a str) -> SiteId {
        let count = self.scope.sites.entry(kind).or_default();
        *count += 1;
        SiteId::new(kind, *count - 1)
    }

    fn local(&self, name: &str) -> Option<usize> {
        self.scope.visible.iter().rev().copied().find(|&local| self.scope.locals[local].0 == name)
    }

    fn check_effects_allowed(&self, span: &TextRange) -> Result<()> {
        if self.scope.has_effects {
            return Ok(());
        }
        let advice =
            "a `fn` or `initiative` only works out a value; move this to an `action` or a `turn`";
        refuse(span, "nothing can be changed from here", advice)
    }
}

fn expect_type(expr: &Expr, wanted: Type) -> Result<()> {
    let advice = match (wanted, expr.ty) {
        _ if wanted == expr.ty => return Ok(()),
        (_, Type::Nothing) if expr.kind == ExprKind::If => {
            "to give a value, an `if` needs one in each branch, and an `else`"
        }
        (_, Type::Nothing) => {
            "this does something but has no value, so put it on a line of its own"
        }
        (Type::Flag, _) => "compare it, as in `x > 0`, or roll for it, as in `chance(25%)`",
        _ => "turn it into a number with `if condition { 1 } else { 0 }`",
    };
    refuse(&expr.span, format!("expected {}, found {}", wanted.noun(), expr.ty.noun()), advice)
}
