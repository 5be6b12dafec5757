//! What changes a fight: blows, damage, heals, states and counters.

use super::{Lowering, Subject, Trouble, counter_slot, state_slot};
use crate::engine::{MAX_HEALTH, Side};
use crate::rules::custom::graph::{Bounds, Effect, FALSE, Id, ZERO};
use crate::rules::custom::tree::{Expr, Form, Who};

impl Lowering<'_> {
    pub(super) fn effect(&mut self, expr: &Expr, parts: &[Id]) -> Id {
        match expr.form {
            _ if self.guard == FALSE => {}
            Form::Hit => return self.hit(parts[0], parts[1]),
            Form::Damage(who) => return self.damage(self.side(who), parts[0]),
            Form::Heal(who) => return self.heal(self.side(who), parts[0]),
            Form::SetState(who, state) => {
                let slot = state_slot(state, self.side(who));
                self.slots[slot] = self.graph.select(self.guard, parts[0], self.slots[slot]);
                let (owner, rules) = (if who == Who::Own { "self" } else { "foe" }, self.rules);
                self.note_value(
                    || format!("{owner}.{}", rules.names.states[state].name),
                    parts[0],
                    &expr.parts[0],
                );
            }
            Form::Count(who, counter) => {
                let is_negative = self.graph.less(parts[0], ZERO);
                self.fail_if(is_negative, Trouble::NegativeCount, parts[0], expr);
                let amount = self.amount(parts[0]);
                self.graph.effect(
                    Effect::Count(counter_slot(counter, self.side(who))),
                    &[self.guard, amount],
                    Bounds::NOTHING,
                );
            }
            _ => {
                let fighting = self.both_stand();
                self.graph.effect(
                    Effect::Miss(self.actor),
                    &[self.guard, self.slots[0], self.slots[1]],
                    Bounds::NOTHING,
                );
                self.note_where(fighting, Subject::Miss, [ZERO; 2]);
            }
        }
        ZERO
    }

    fn hit(&mut self, amount: Id, is_critical: Id) -> Id {
        let (target, amount, fighting) =
            (self.actor.other(), self.amount(amount), self.both_stand());
        let before = self.slots[target as usize];
        let inputs = [self.guard, before, self.slots[self.actor as usize], amount, is_critical];
        let after = self.graph.effect(Effect::Blow(self.actor), &inputs, self.health(target));
        self.slots[target as usize] = after;
        self.note_where(fighting, Subject::Blow, [amount, is_critical]);
        self.change(before, after, amount)
    }

    fn damage(&mut self, target: Side, amount: Id) -> Id {
        let (amount, fighting) = (self.amount(amount), self.both_stand());
        let (before, applies) = (self.slots[target as usize], self.graph.and(self.guard, fighting));
        let left = self.graph.subtract(before, amount);
        let left = self.graph.max(left, ZERO);
        let after = self.graph.select(applies, left, before);
        self.slots[target as usize] = after;
        self.note_where(fighting, Subject::Damage(target), [amount, ZERO]);
        self.change(before, after, amount)
    }

    fn heal(&mut self, target: Side, amount: Id) -> Id {
        let (amount, before) = (self.amount(amount), self.slots[target as usize]);
        if amount == ZERO {
            return ZERO;
        }
        let (stands, full) =
            (self.graph.less(ZERO, before), self.graph.constant(self.values.full_health(target)));
        let after = self.graph.effect(
            Effect::Heal(target),
            &[self.guard, before, full, amount],
            self.health(target),
        );
        self.slots[target as usize] = after;
        self.note_where(stands, Subject::Heal(target), [amount, ZERO]);
        self.change(after, before, amount)
    }

    fn amount(&mut self, value: Id) -> Id {
        let held = self.graph.clamp(value, 0.0, MAX_HEALTH.into());
        self.graph.round(held)
    }

    fn health(&self, side: Side) -> Bounds {
        Bounds::whole(0.0, self.values.full_health(side))
    }

    /// How far an amount moved a health.
    fn change(&mut self, higher: Id, lower: Id, amount: Id) -> Id {
        if higher == lower {
            return ZERO;
        }
        let change = self.graph.subtract(higher, lower);
        self.graph.restrict(change, 0.0, self.graph[amount].bounds.high);
        change
    }
}
