//! Parses `let`, and the statements that change a local, a state, a counter or a health.

use super::expressions::operator;
use super::{Parser, expect_type};
use crate::language::syntax::error::{Result, refuse};
use crate::language::syntax::tree::{Expr, ExprKind, Type};

impl Parser<'_> {
    pub(super) fn let_statement(&mut self, start: usize) -> Result<Expr> {
        let name = self.new_name()?;
        self.tokens.expect("=", "write `let name = value`")?;
        let value = self.expression()?;
        let value = self.settle(value)?;
        let local = self.add_local(name.text, value.ty);
        if value.ty != Type::Dice {
            return self.node(ExprKind::Let(local), vec![value], start);
        }
        let entries = (local..).zip(self.split_dice(&value)?);
        let named =
            entries.map(|(local, entry)| self.node(ExprKind::Let(local), vec![entry], start));
        self.node(ExprKind::Block, named.collect::<Result<_>>()?, start)
    }

    /// Reads the value after a target and a symbol such as `+=`.
    pub(super) fn assignment(&mut self, mut target: Expr, symbol: &str) -> Result<Expr> {
        let (kind, start) = (self.change_of(&target)?, target.span.start);
        if let ExprKind::AddToCounter(_) = kind {
            target.parts.push(self.counter_amount()?);
            return self.node(kind, target.parts, start);
        }
        let operation = operator(symbol.trim_end_matches('=')).map(|(operation, _)| operation);
        let naming = if operation.is_some() { self.name_fighter(&mut target)? } else { None };
        let value = self.expression()?;
        let (mut parts, mut value) = (target.parts.clone(), self.coerce(value, target.ty)?);
        if let Some(operation) = operation {
            expect_type(&target, Type::Number)?;
            value = self.node(operation, vec![target, value], start)?;
        }
        parts.push(value);
        let change = self.node(kind, parts, start)?;
        match naming {
            Some(naming) => self.node(ExprKind::Block, vec![naming, change], start),
            None => Ok(change),
        }
    }

    /// Gives the kind of statement that changes a target.
    fn change_of(&self, target: &Expr) -> Result<ExprKind> {
        let fixed = |advice| refuse(&target.span, "this cannot be changed", advice);
        let is_own = target.parts.first().is_some_and(|who| who.kind == ExprKind::Own);
        let kind = match target.kind {
            ExprKind::Local(_) if matches!(target.ty, Type::Set | Type::Dice) => {
                return fixed("sets and dice keep their first value; name the new one with `let`");
            }
            ExprKind::Local(local) if self.scope.member.is_none_or(|it| local > it) => {
                return Ok(ExprKind::SetLocal(local));
            }
            ExprKind::Local(local) => ExprKind::SetLocal(local),
            ExprKind::State(state) => ExprKind::SetState(state),
            ExprKind::FightState(state) => ExprKind::SetFightState(state),
            ExprKind::AddToCounter(counter) if target.parts.len() == 1 => {
                ExprKind::AddToCounter(counter)
            }
            ExprKind::Health if is_own => ExprKind::SetHealth,
            ExprKind::MaxHealth if is_own => ExprKind::SetMaxHealth,
            ExprKind::Health => return fixed("health changes through `hit`, `damage` and `heal`"),
            ExprKind::MaxHealth => return fixed("a fighter can set only its own, in `start`"),
            ExprKind::Stat(..) | ExprKind::Constant(..) => {
                return fixed("it holds for the whole fight; declare a `state` for what changes");
            }
            _ => return fixed("only a `let` or a `state` can be; to compare, write `==`"),
        };
        self.check_effects_allowed(&target.span).map(|()| kind)
    }

    /// `pick(foes).poison += 1` reads and sets one fighter's state, so that fighter is first put in a local.
    fn name_fighter(&mut self, target: &mut Expr) -> Result<Option<Expr>> {
        use ExprKind::{Foe, Let, Local, Own};
        let Some(who) =
            target.parts.first_mut().filter(|it| !matches!(it.kind, Own | Foe | Local(_)))
        else {
            return Ok(None);
        };
        let (local, start) = (self.add_local("", Type::Fighter), who.span.start);
        let named = Expr { span: who.span.clone(), ..self.leaf(Local(local), start)? };
        self.node(Let(local), vec![std::mem::replace(who, named)], start).map(Some)
    }

    fn counter_amount(&mut self) -> Result<Expr> {
        let amount = self.expression_of(Type::Number)?;
        if matches!(amount.kind, ExprKind::Number(amount) if amount.fract() != 0.0) {
            let advice = "count in smaller units, such as hundredths";
            return refuse(&amount.span, "a counter only counts whole numbers", advice);
        }
        Ok(amount)
    }
}
