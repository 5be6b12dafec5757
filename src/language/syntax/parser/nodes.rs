//! Builds each expression with its type, and holds the tree to its limits.

use super::Parser;
use crate::engine::contract::Kind;
use crate::language::syntax::error::{Result, give_up};
use crate::language::syntax::tree::{
    Expr, ExprKind, MAX_DICE, MAX_PASSES, Primitive, RollKind, Type,
};

/// This limits the tree's depth, in which each link of `a + b + c` or `else if` counts too. It bounds all recursion.
const MAX_HEIGHT: usize = 256;
/// This limits [`Expr::size`] for one routine.
pub(super) const MAX_SIZE: usize = 20_000;
/// This limits [`Expr::passes`], so that no round takes hours.
const MAX_NESTED_PASSES: usize = 2_000_000;
/// The limits take a set to have this many members, since the file is read before any party.
const ASSUMED_MEMBERS: usize = 16;

impl Parser<'_> {
    /// Builds an expression that runs from `start` to the last token taken, and checks it against the limits.
    pub(super) fn node(&self, kind: ExprKind, parts: Vec<Expr>, start: usize) -> Result<Expr> {
        let (span, ty) = (self.tokens.since(start), self.result_type(kind, &parts));
        if matches!(kind, ExprKind::Own | ExprKind::Foe) {
            return Ok(Expr { kind, parts, ty, span, size: 0, passes: 1, height: 0 });
        }
        let called = match kind {
            ExprKind::Call(routine, _) => Some(&self.routine(routine).body),
            _ => None,
        };
        let within = || parts.iter().chain(called);
        let size =
            1 + within().map(|part| part.size).sum::<usize>() + self.extra_size(kind, &parts);
        let height = 1 + within().map(|part| part.height).max().unwrap_or(0);
        let of_body = match kind {
            ExprKind::Repeat(most) => most.unwrap_or(MAX_PASSES).saturating_mul(parts[1].passes),
            ExprKind::For(_) => ASSUMED_MEMBERS * parts[1].passes,
            _ if is_for_each_member(kind) => ASSUMED_MEMBERS * parts[1].passes,
            _ => 1,
        };
        let passes = within().map(|part| part.passes).fold(of_body, usize::max);
        if size > MAX_SIZE {
            let problem = format!(
                "with its calls written out, this is past the limit of {MAX_SIZE} operations"
            );
            return give_up(&span, problem, "call less, or turn what recurs into a `repeat`");
        }
        if passes > MAX_NESTED_PASSES {
            let problem =
                format!("this could play more than the limit of {MAX_NESTED_PASSES} passes");
            return give_up(&span, problem, "repeat less, or give each `repeat` a lower `at most`");
        }
        if height > MAX_HEIGHT {
            let problem = format!(
                "this chain of operations and calls is longer than the limit of {MAX_HEIGHT}"
            );
            return give_up(&span, problem, "name its parts with `let`");
        }
        Ok(Expr { kind, parts, ty, span, size, passes, height })
    }

    pub(super) fn leaf(&self, kind: ExprKind, start: usize) -> Result<Expr> {
        self.node(kind, Vec::new(), start)
    }

    /// Counts the operations that one expression stands for, beyond itself and its parts.
    fn extra_size(&self, kind: ExprKind, parts: &[Expr]) -> usize {
        let names = &self.declared.names;
        let plain = |part: usize| match parts[part].kind {
            ExprKind::Number(number) => MAX_DICE.min(number as usize),
            _ => MAX_DICE,
        };
        let words = |part: &Expr| match (part.kind, part.ty) {
            (ExprKind::Number(_), _) => 1,
            (_, Type::Word(choice)) => names.choices[choice].words.len(),
            _ => 1,
        };
        match kind {
            ExprKind::Roll(RollKind::Dice, _) => plain(0),
            ExprKind::Roll(RollKind::KeepHighest | RollKind::KeepLowest, _) => plain(0) * plain(2),
            ExprKind::Roll(RollKind::Exploding, _) => plain(0) * (1 + plain(2)),
            ExprKind::Lookup(table) => match &names.tables[table].kind {
                Kind::Table { fields, .. } => fields.len(),
                _ => 0,
            },
            ExprKind::Chart(_) | ExprKind::Has(_) => parts.iter().map(words).sum(),
            _ if is_for_each_member(kind) => (ASSUMED_MEMBERS - 1) * parts[1].size,
            _ => 0,
        }
    }

    fn result_type(&self, kind: ExprKind, parts: &[Expr]) -> Type {
        use ExprKind::*;
        use Primitive::{AtLeast, AtMost, Equal, Greater, Less, Not, Unequal};
        let names = &self.declared.names;
        match kind {
            Constant(constant, _) => names.constant_types[constant],
            Stat(stat, _) => names.stat_types[stat],
            State(state) => names.states[state].ty,
            FightState(state) => names.fight_states[state].ty,
            Local(local) => self.scope.locals[local].1,
            Call(routine, _) if !self.routine(routine).has_effects => self.routine(routine).body.ty,
            If if parts[1].ty == parts[2].ty => parts[1].ty,
            Block => parts.last().map_or(Type::Nothing, |last| last.ty),
            Own | Foe | Lowest(_) | Highest(_) | First | Pick(_) | OrElse => Type::Fighter,
            Members(_) | Where(_) => Type::Set,
            Apply(Less | AtMost | Greater | AtLeast | Equal | Unequal | Not) => Type::Flag,
            Flag(_) | And | Or | Roll(RollKind::Chance, _) => Type::Flag,
            Won | Lost | Exists | Same | Has(_) => Type::Flag,
            Number(_) | Round | Apply(_) | Lookup(_) | Chart(_) | Roll(..) => Type::Number,
            Health | MaxHealth | Position | Sum(_) | Count => Type::Number,
            Hit | Damage | Heal | Revive => Type::Number,
            Call(..) | If | Repeat(_) | For(_) | As(_) | Together | Miss | End(_) => Type::Nothing,
            Let(_) | SetLocal(_) | SetState(_) | SetFightState(_) => Type::Nothing,
            AddToCounter(_) | SetHealth | SetMaxHealth => Type::Nothing,
        }
    }
}

fn is_for_each_member(kind: ExprKind) -> bool {
    use ExprKind::{Highest, Lowest, Sum, Where};
    matches!(kind, Where(_) | Sum(_) | Lowest(_) | Highest(_))
}
