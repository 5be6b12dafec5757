//! Checks types, and gives text in quotes the type that its place calls for.

use super::Parser;
use crate::language::syntax::declarations::{dice_in_quotes, word_in_quotes};
use crate::language::syntax::error::{Result, quoted, refuse, unknown};
use crate::language::syntax::tree::{Expr, ExprKind, Type};

impl Parser<'_> {
    /// Checks that a value has a type. Text in quotes becomes a word of that choice, or dice.
    pub(super) fn coerce(&self, mut expr: Expr, wanted: Type) -> Result<Expr> {
        let choices = &self.declared.names.choices;
        match (expr.ty, wanted) {
            (Type::Quoted, Type::Word(_) | Type::Dice) => {}
            (Type::Word(found), Type::Word(wanted)) if found != wanted => {
                let [found, wanted] = [found, wanted].map(|choice| quoted(&choices[choice].name));
                let problem = format!("expected a word of {wanted}, found one of {found}");
                return refuse(&expr.span, problem, "declare the two with the same `choice`");
            }
            _ => return expect_type(&expr, wanted).map(|()| expr),
        }
        let (text, span) = (&self.tokens.text[expr.span.clone()], &expr.span);
        match (expr.kind, wanted) {
            (ExprKind::Number(_), Type::Word(choice)) => {
                expr.kind = ExprKind::Number(word_in_quotes(&choices[choice], text, span)? as f64);
            }
            (ExprKind::Number(_), _) => _ = dice_in_quotes(text, span)?,
            _ => {
                for result in expr.parts.split_off(first_result(&expr)) {
                    expr.parts.push(self.coerce(result, wanted)?);
                }
            }
        }
        Ok(Expr { ty: wanted, ..expr })
    }

    /// Checks a value that is kept, where no type is called for. A word must then be of only one choice.
    pub(super) fn settle(&self, expr: Expr) -> Result<Expr> {
        match expr.ty {
            Type::Quoted => {}
            Type::Nothing | Type::List(_) => return self.coerce(expr, Type::Number),
            _ => return Ok(expr),
        }
        let (mut first, choices) = (&expr, &self.declared.names.choices);
        while !first.parts.is_empty() {
            first = &first.parts[first_result(first)];
        }
        let span = first.span.start + 1..first.span.end - 1;
        let word = &self.tokens.text[span.clone()];
        let has_it = |&choice: &usize| choices[choice].words.iter().any(|other| other == word);
        let problem = format!("no `choice` has the word {}", quoted(word));
        match Vec::from_iter((0..choices.len()).filter(has_it))[..] {
            [choice] => self.coerce(expr, Type::Word(choice)),
            [] if choices.is_empty() => {
                refuse(&span, problem, "declare one, as in `choice element { fire, ice }`")
            }
            [] => unknown(&span, problem, choices.iter().flat_map(|choice| &choice.words)),
            _ => {
                let advice =
                    "compare it or pass it on at once, or give the choices different words";
                refuse(&span, format!("several choices have the word {}", quoted(word)), advice)
            }
        }
    }

    /// Gives two values the same type, which is that of the first unless only the second knows its own.
    pub(super) fn unify(&self, first: Expr, second: Expr) -> Result<[Expr; 2]> {
        let is_known = matches!(second.ty, Type::Word(_) | Type::Dice);
        let ty = if first.ty == Type::Quoted && is_known { second.ty } else { first.ty };
        Ok([self.coerce(first, ty)?, self.coerce(second, ty)?])
    }
}

/// Gives the index of the first part that an `if` or a block can have as its value.
pub(super) fn first_result(expr: &Expr) -> usize {
    if expr.kind == ExprKind::If { 1 } else { expr.parts.len() - 1 }
}

pub(super) fn expect_type(expr: &Expr, wanted: Type) -> Result<()> {
    let advice = match (wanted, expr.ty) {
        _ if wanted == expr.ty => return Ok(()),
        (_, Type::Nothing) if expr.kind == ExprKind::If => {
            "to give a value, an `if` needs one in each branch, and an `else`"
        }
        (_, Type::Nothing) => {
            "this does something but has no value, so put it on a line of its own"
        }
        (_, Type::List(_)) => "ask what is in it, as in `has(self.skills, \"mend\")`",
        (Type::List(_), _) => "name a stat that is declared as a `list of` words",
        (_, Type::Dice) => "roll them, as in `roll(self.weapon)`",
        (Type::Dice, _) => "name a stat of the kind `dice`, or write them in quotes: `\"2d6\"`",
        (Type::Fighter, Type::Set) => "choose one with `first`, `pick`, `lowest` or `highest`",
        (Type::Fighter, _) => "write `self`, `foe`, or one of a set, such as `first(allies)`",
        (Type::Set, _) => "write `allies`, `foes` or `everyone`, and narrow it with `where`",
        (Type::Flag, Type::Fighter) => "ask whether it is somebody, with `exists(...)`",
        (Type::Flag, Type::Set) => "ask whether it has a member, with `any(...)`",
        (_, Type::Fighter) => "name one of its values, as in `foe.health`",
        (_, Type::Set) => "write `count(set)`, or `sum(set, it.health)`",
        (Type::Word(_) | Type::Quoted, _) => "write a word in quotes, as in `\"fire\"`",
        (_, Type::Word(_) | Type::Quoted) => "compare it with `==`, or look it up in a table",
        (Type::Flag, _) => "compare it, as in `x > 0`, or roll for it, as in `chance(25%)`",
        _ => "turn it into a number with `if condition { 1 } else { 0 }`",
    };
    refuse(&expr.span, format!("expected {}, found {}", wanted.noun(), expr.ty.noun()), advice)
}
