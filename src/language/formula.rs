//! A stand-alone formula, such as `= 400 * growth ^ (level - 1)`: one expression of the rules language, without rolls.
//!
//! Its names are free, so the caller says what they mean. This is all that a scenario may use of the language.

use std::f64::consts::E;

use super::ir::graph::power;
pub(crate) use super::syntax::error::{CompileError, Remedy};
use super::syntax::error::{Result, quoted, refuse};
use super::syntax::parser::parse_formula;
pub(crate) use super::syntax::tree::Primitive;
use super::syntax::tree::{Expr, ExprKind, TextRange};
use crate::engine::contract::rounding::{ceil, floor, less, round, trunc};

#[derive(Debug)]
pub(crate) struct Formula {
    text: String,
    names: Vec<Name>,
    root: Term,
}

/// One use of a name, which may have dots, as `hero.xp_needed` has.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub text: String,
    pub span: TextRange,
    pub used_as: Use,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Use {
    Number,
    /// The name stands alone as a condition, as in `if boss { 2 } else { 1 }`. Its value is 1 or 0.
    Flag,
    /// The name is compared with this text, as in `build == "tank"`. Its value is 1 if they are the same, and else 0.
    Word(String),
}

#[derive(Debug)]
enum Term {
    Number(f64),
    Name(usize),
    Apply(Primitive, Vec<Term>, TextRange),
    /// The parts are a condition and two branches.
    If(Box<[Term; 3]>),
}

/// A kind of number that a formula can be worked out in. A condition is 1 where it holds and 0 where it does not.
pub(crate) trait Arithmetic: Sized {
    fn number(value: f64) -> Self;

    /// Gives `None` where there is no finite result. `Min` and `Max` may have more than two parts.
    fn apply(function: Primitive, parts: &[Self]) -> Option<Self>;

    /// Gives the value of an `if`. `branch(true)` works out its first branch, and `branch(false)` its `else`.
    fn choose(condition: Self, branch: impl FnMut(bool) -> Result<Self>) -> Result<Self>;
}

impl Formula {
    /// Whether a field's text is meant as a formula.
    pub fn is_meant(text: &str) -> bool {
        text.trim_start().starts_with('=')
    }

    /// Reads text that starts with `=`. Every range counts bytes from the start of this text.
    pub fn parse(text: &str) -> Result<Self> {
        let (expr, names) = parse_formula(text)?;
        Ok(Self { text: text.into(), names, root: Term::of(&expr)? })
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Lists every use of a name, in the order of the text.
    pub fn names(&self) -> &[Name] {
        &self.names
    }

    /// `value_of` is given an index into [`names`](Self::names). A branch that is not taken is not worked out.
    pub fn evaluate<N: Arithmetic>(&self, value_of: &dyn Fn(usize) -> N) -> Result<N> {
        self.value(&self.root, value_of)
    }

    fn value<N: Arithmetic>(&self, term: &Term, value_of: &dyn Fn(usize) -> N) -> Result<N> {
        match term {
            Term::Number(number) => Ok(N::number(*number)),
            Term::Name(name) => Ok(value_of(*name)),
            Term::If(parts) => {
                let branch = |holds| self.value(&parts[if holds { 1 } else { 2 }], value_of);
                N::choose(self.value(&parts[0], value_of)?, branch)
            }
            Term::Apply(function, parts, span) => {
                let parts = parts.iter().map(|part| self.value(part, value_of));
                let result = N::apply(*function, &parts.collect::<Result<Vec<_>>>()?);
                result.map_or_else(|| self.refuse_result(*function, span), Ok)
            }
        }
    }

    fn refuse_result<N>(&self, function: Primitive, span: &TextRange) -> Result<N> {
        let shown = quoted(&self.text[span.clone()]);
        if matches!(function, Primitive::Divide | Primitive::Mod) {
            let advice = "keep the divisor from 0, as in `max(x, 1)`, or guard it with `if x != 0`";
            return refuse(span, format!("{shown} divides by zero"), advice);
        }
        let advice = "look for a power that is too large, or a root or logarithm of too little";
        refuse(span, format!("{shown} has no finite value"), advice)
    }
}

impl Term {
    fn of(expr: &Expr) -> Result<Self> {
        let part = |index: usize| Self::of(&expr.parts[index]);
        Ok(match expr.kind {
            ExprKind::Number(number) => Self::Number(number),
            ExprKind::Flag(holds) => Self::Number(holds.into()),
            ExprKind::Local(name) => Self::Name(name),
            ExprKind::Apply(function) => {
                let parts = expr.parts.iter().map(Self::of).collect::<Result<_>>()?;
                Self::Apply(function, parts, expr.span.clone())
            }
            ExprKind::And => Self::If(Box::new([part(0)?, part(1)?, Self::Number(0.0)])),
            ExprKind::Or => Self::If(Box::new([part(0)?, Self::Number(1.0), part(1)?])),
            ExprKind::If => Self::If(Box::new([part(0)?, part(1)?, part(2)?])),
            ExprKind::Block if expr.parts.len() == 1 => part(0)?,
            ExprKind::Roll(..) => {
                let advice = "it is worked out once, before any fight, so write the average";
                return refuse(&expr.span, "a formula cannot roll", advice);
            }
            _ => {
                let problem = "this belongs in a rules file, not in a formula";
                let advice = "write one expression, and name its parts in [variables]";
                return refuse(&expr.span, problem, advice);
            }
        })
    }
}

impl Arithmetic for f64 {
    fn number(value: f64) -> Self {
        value
    }

    fn apply(function: Primitive, parts: &[Self]) -> Option<Self> {
        use Primitive::*;
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(0.0));
        let value = match function {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            Divide => a / b,
            Power => power(a, b),
            Mod => {
                let left = Self::apply(Subtract, &[a, floor(a / b) * b])?;
                if b < 0.0 { left.min(0.0) } else { left.max(0.0) }
            }
            Min => parts.iter().copied().fold(a, f64::min),
            Max => parts.iter().copied().fold(a, f64::max),
            Clamp => a.max(b).min(parts[2]),
            Abs => a.abs(),
            Floor => floor(a),
            Ceil => ceil(a),
            Trunc => trunc(a),
            Round => round(a),
            Sqrt if less(a, 0.0) => return None,
            Sqrt => a.max(0.0).sqrt(),
            Exp => power(E, a),
            Ln => libm::log(a),
            Log => Self::apply(Ln, &[a])? / Self::apply(Ln, &[b])?,
            Less => less(a, b).into(),
            AtMost => (!less(b, a)).into(),
            Greater => less(b, a).into(),
            AtLeast => (!less(a, b)).into(),
            Equal => (!less(a, b) && !less(b, a)).into(),
            Unequal => (less(a, b) || less(b, a)).into(),
            Not => (a == 0.0).into(),
        };
        value.is_finite().then_some(value)
    }

    fn choose(condition: Self, mut branch: impl FnMut(bool) -> Result<Self>) -> Result<Self> {
        branch(condition != 0.0)
    }
}
