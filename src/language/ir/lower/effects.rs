//! Lowers the statements that change a fight, and keeps track of who stands and whether the fight goes on.

use super::{Limit, Lowering, RuntimeProblem, TraceKind};
use crate::engine::{FightOutcome, MAX_HEALTH, Side};
use crate::language::ir::graph::{Bounds, Columns, FALSE, NodeId, Op, SideEffect, TRUE, ZERO};
use crate::language::ir::slots::{Slots, counter_slot};
use crate::language::syntax::tree::{Ending, Expr, ExprKind};

impl<'a> Lowering<'a> {
    pub(super) fn effect(&mut self, expr: &Expr, parts: &[NodeId]) -> NodeId {
        let (names, slots) = (&self.rules.names, &self.values.slots);
        let who = match expr.kind {
            ExprKind::End(_) | ExprKind::SetFightState(_) => self.actor,
            _ => self.somebody(parts[0], &expr.parts[0]),
        };
        let reached = self.reached();
        match expr.kind {
            _ if reached == FALSE => {}
            ExprKind::Hit => return self.hit(who, parts[1], parts[2]),
            ExprKind::Miss => self.miss(who),
            ExprKind::Damage => return self.damage(who, parts[1]),
            ExprKind::Heal => return self.heal(who, parts[1]),
            ExprKind::Revive => return self.revive(who, parts[1]),
            ExprKind::SetHealth | ExprKind::SetMaxHealth => self.set_health(who, parts[1], expr),
            ExprKind::End(ending) => self.end(ending),
            ExprKind::SetState(state) => {
                let value = self.graph.narrowed_by(reached, parts[1]);
                self.set_member(reached, slots.state(state), who, value);
                if self.traces.is_some() {
                    let owner = self.rules.excerpt(&expr.parts[0].span);
                    self.trace_value(
                        format_args!("{owner}.{}", names.states[state].name),
                        parts[1],
                        &expr.parts[1],
                    );
                }
            }
            ExprKind::SetFightState(state) => {
                self.set_where(reached, slots.fight_state(state), parts[0]);
                self.trace_value(
                    format_args!("fight.{}", names.fight_states[state].name),
                    parts[0],
                    &expr.parts[0],
                );
            }
            ExprKind::AddToCounter(counter) => self.add_to_counter(counter, who, parts[1], expr),
            kind => unreachable!("{kind:?} is no effect"),
        }
        ZERO
    }

    fn add_to_counter(&mut self, counter: usize, who: NodeId, value: NodeId, expr: &Expr) {
        let (reached, is_negative) = (self.reached(), self.graph.less(value, ZERO));
        self.fail_if(is_negative, RuntimeProblem::NegativeCount, value, expr);
        self.watch(Limit::CounterStep, value, &expr.parts[1], TRUE);
        let amount = self.amount(value);
        for side in self.values.sides_of(self.graph[who].bounds.indices()) {
            let is_on_it = self.is_on(side, who);
            let mask = self.graph.and(reached, is_on_it);
            self.graph.effect(SideEffect::Count(counter_slot(counter, side)), &[mask, amount]);
        }
    }

    pub(super) fn amount(&mut self, value: NodeId) -> NodeId {
        self.per_entry(&[value], |this, value| {
            let most = this.graph.constant(MAX_HEALTH.into());
            let held = this.graph.clamp(value[0], ZERO, most);
            this.graph.round(held)
        })
    }

    pub(super) fn goes_on(&mut self) -> NodeId {
        if !self.values.usage.tracks_standing {
            let [hero, foe] = self.duel_healths();
            return self.graph.both_positive(hero, foe);
        }
        let (standing, is_open) = (self.standing(), self.is_open());
        let both_stand = self.graph.node(Op::BothSides, &standing, Bounds::CONDITION);
        self.graph.and(both_stand, is_open)
    }

    /// Gives the lanes in which the rules have not ended the fight.
    fn is_open(&mut self) -> NodeId {
        let (ending, one) = (self.load(self.values.slots.ending()), self.graph.constant(1.0));
        self.graph.less(ending, one)
    }

    /// Gives the set of all who stand.
    pub(super) fn standing(&mut self) -> [NodeId; 2] {
        Side::BOTH.map(|side| self.load(self.values.slots.standing(side)))
    }

    pub(super) fn stands(&mut self, who: NodeId) -> NodeId {
        let standing = self.standing();
        self.has(standing, who)
    }

    /// While a fight of two goes on, both stand.
    pub(super) fn stands_if_going_on(&mut self, who: NodeId) -> NodeId {
        if self.values.fighters.len() == 2 { TRUE } else { self.stands(who) }
    }

    /// Lets exactly those stand who have health.
    pub(super) fn count_standing(&mut self) {
        if self.values.usage.tracks_standing {
            for side in Side::BOTH {
                let columns = Columns::new(Slots::HEALTH, self.values.members(side));
                let word = self.below(columns, &vec![1.0; columns.count], self.whole_side(side));
                self.set(self.values.slots.standing(side), word);
            }
        }
    }

    pub(super) fn together(&mut self, body: &'a Expr) -> NodeId {
        let is_inner = std::mem::replace(&mut self.is_together, true);
        self.expr(body);
        self.is_together = is_inner;
        if !is_inner {
            self.count_standing();
            self.health_changes += 1;
            let [heroes, foes] = self.standing();
            let anyone = self.include([heroes, foes, TRUE]);
            let none_stands = self.equal(anyone, ZERO);
            let draw = self.graph.constant(FightOutcome::Draw.code().into());
            self.set_ending(none_stands, draw);
        }
        ZERO
    }

    fn end(&mut self, ending: Ending) {
        use FightOutcome::{Draw, Loss, Win};
        let (name, outcomes) = match ending {
            Ending::Win => ("win", [Win, Loss]),
            Ending::Lose => ("lose", [Loss, Win]),
            Ending::Draw => ("draw", [Draw, Draw]),
        };
        let [of_heroes, of_foes] =
            outcomes.map(|outcome| self.graph.constant(outcome.code().into()));
        let (is_foe_side, goes_on) = (self.is_foe_side(self.actor), self.goes_on());
        let code = self.graph.select(is_foe_side, of_foes, of_heroes);
        self.trace_on(self.actor, goes_on, TraceKind::Ending(name), [ZERO; 2]);
        self.set_ending(goes_on, code);
    }

    fn set_ending(&mut self, condition: NodeId, code: NodeId) {
        let (reached, is_open) = (self.reached(), self.is_open());
        let ends =
            [condition, is_open].into_iter().fold(reached, |all, it| self.graph.and(all, it));
        self.set_where(ends, self.values.slots.ending(), code);
        self.health_changes += 1;
    }
}
