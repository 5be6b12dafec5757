//! Builds rolls, and turns dice that are a value into their three numbers.

use super::Parser;
use super::types::first_result;
use crate::language::syntax::declarations::dice_in_quotes;
use crate::language::syntax::error::{Result, refuse};
use crate::language::syntax::tree::{Expr, ExprKind, MAX_DICE, MAX_POOL, RollKind, Type};
use crate::language::syntax::values::dice_entries;

impl Parser<'_> {
    pub(super) fn roll(&mut self, roll: RollKind, parts: Vec<Expr>, start: usize) -> Result<Expr> {
        let plain = |part: usize| match parts.get(part).map(|part| part.kind) {
            Some(ExprKind::Number(number)) => Some(number),
            _ => None,
        };
        if let Some((problem, advice)) = mistake_in(roll, [0, 1, 2].map(plain)) {
            return refuse(&self.tokens.since(start), problem, advice);
        }
        let site = self.site(site_name(roll));
        self.node(ExprKind::Roll(roll, site), parts, start)
    }

    /// Gives the count, the sides and the bonus of a value of [`Type::Dice`]. Each works out the value anew, which
    /// gives the same every time, since a roll is identified by its site.
    pub(super) fn split_dice(&self, dice: &Expr) -> Result<Vec<Expr>> {
        if has_statements(dice) {
            let advice = "keep to formulas here, or write `roll(...)` in each branch";
            return refuse(&dice.span, "dice cannot be chosen by code that changes things", advice);
        }
        (0..3).map(|entry| self.dice_entry(dice.clone(), entry)).collect()
    }

    fn dice_entry(&self, mut dice: Expr, entry: usize) -> Result<Expr> {
        dice.kind = match dice.kind {
            ExprKind::Constant(constant, _) => ExprKind::Constant(constant, entry),
            ExprKind::Stat(stat, _) => ExprKind::Stat(stat, entry),
            ExprKind::Local(local) => ExprKind::Local(local + entry),
            ExprKind::Number(_) => {
                let written = dice_in_quotes(&self.tokens.text[dice.span.clone()], &dice.span)?;
                ExprKind::Number(dice_entries(written)[entry])
            }
            branching => {
                for result in dice.parts.split_off(first_result(&dice)) {
                    dice.parts.push(self.dice_entry(result, entry)?);
                }
                branching
            }
        };
        Ok(Expr { ty: Type::Number, ..dice })
    }
}

/// No routine can have one of these names. The kinds that add up dice share one, so that an edit from `4d6` to `4d6kh3`
/// keeps the luck of every roll.
fn site_name(roll: RollKind) -> &'static str {
    use RollKind::*;
    match roll {
        Chance => "#chance",
        Dice | KeepHighest | KeepLowest | Exploding => "#dice",
        Random => "#random",
        Uniform => "#uniform",
        Successes => "#successes",
    }
}

fn has_statements(expr: &Expr) -> bool {
    use ExprKind::{Damage, Heal, Hit, Revive};
    expr.ty == Type::Nothing
        || matches!(expr.kind, Hit | Damage | Heal | Revive)
        || expr.parts.iter().any(has_statements)
}

/// Finds what is wrong with those parts of a roll that are plain numbers.
fn mistake_in(roll: RollKind, parts: [Option<f64>; 3]) -> Option<(String, String)> {
    use RollKind::*;
    let is_dice = matches!(roll, Dice | KeepHighest | KeepLowest | Exploding);
    let (problem, advice) = match (roll, parts) {
        (Chance, [Some(share), ..]) | (Successes, [_, Some(share), _]) if share > 1.0 => {
            let call = if roll == Chance { "chance(" } else { "successes(count, " };
            let advice = format!("for a percentage, write `{call}{share}%)`");
            return Some(("a chance runs from 0 to 1".into(), advice));
        }
        (Successes, [Some(count), ..]) if count > MAX_POOL as f64 => {
            (format!("this is past the limit of {MAX_POOL} tries"), "add up several pools")
        }
        (_, [Some(count), ..]) if is_dice && count > MAX_DICE as f64 => {
            (format!("this is past the limit of {MAX_DICE} dice"), "add up several rolls")
        }
        (_, [_, Some(sides), _]) if is_dice && sides < 1.0 => {
            ("a die needs at least one side".into(), "write dice as `d20` or `2d6`")
        }
        (KeepHighest | KeepLowest, [Some(count), _, Some(kept)]) if kept < 1.0 || kept > count => (
            format!("{kept} of {count} dice cannot be kept"),
            "keep from one to all, as in `4d6kh3`",
        ),
        (Exploding, [_, Some(1.0), _]) => {
            ("a die of one side would always explode".into(), "give it two or more, as in `d6!`")
        }
        (Exploding, [Some(count), _, Some(depth)])
            if count.max(1.0) * (depth + 1.0) > MAX_POOL as f64 =>
        {
            (
                format!("this could roll more than the limit of {MAX_POOL} dice"),
                "state a lower depth after the `!`, as in `100d6!3`",
            )
        }
        _ => return None,
    };
    Some((problem, advice.into()))
}
