//! Lowers what visits each member of a set: `for`, `where`, `sum`, `lowest` and `highest`.

use super::Lowering;
use super::loops::{Carried, Loop};
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, Columns, FALSE, NOBODY, NodeId, Op, TRUE, ZERO};
use crate::language::ir::slots::Slots;
use crate::language::syntax::tree::{Expr, ExprKind, Primitive};

impl<'a> Lowering<'a> {
    /// Lowers a pass for each member of a set, with that member in a local.
    fn visit(
        &mut self,
        (set, local, expr): (NodeId, usize, &'a Expr),
        carried: &[Carried],
        mut body: impl FnMut(&mut Self, NodeId),
    ) {
        let (words, size, has_effects) =
            (self.words(set), expr.parts[1].size, !self.frame.is_formula);
        let mut members = Vec::from_iter(self.possible_members(words));
        if let Some(pair) = self.values.pair.filter(|_| has_effects) {
            members.retain(|member| pair.contains(member));
        }
        let plan = Loop { passes: members.len(), size, ends_early: false, has_effects, carried };
        let due = |this: &mut Self, who| this.has(words, who);
        self.each_fighter(&members, &plan, due, |this, who| {
            this.define_local(local, who);
            this.visiting(who, |this| body(this, who));
        });
    }

    /// Works out the second part of an expression for each member of a set, and passes the member and the value on.
    fn formula_over(
        &mut self,
        (set, local, expr): (NodeId, usize, &'a Expr),
        totals: &[Carried],
        mut gather: impl FnMut(&mut Self, NodeId, NodeId),
    ) {
        let (formula, outer) = (&expr.parts[1], self.frame);
        self.frame.is_formula = true;
        let carried = [totals, &self.carried_by_pass(local, formula)].concat();
        // A replay would drown in a line for each member.
        let traces = self.traces.take();
        self.visit((set, local, expr), &carried, |this, who| {
            let value = this.expr(formula);
            gather(this, who, value);
        });
        (self.traces, self.frame) = (traces, outer);
    }

    pub(super) fn for_each(&mut self, local: usize, expr: &'a Expr) -> NodeId {
        let (set, body) = (self.expr(&expr.parts[0]), &expr.parts[1]);
        let carried = self.carried_by_pass(local, body);
        self.visit((set, local, expr), &carried, |this, _| this.play_pass(expr));
        ZERO
    }

    /// The member's own local is new in each pass, even if the body assigns to it.
    fn carried_by_pass(&mut self, local: usize, body: &Expr) -> Vec<Carried> {
        let own = self.frame.first_local + local;
        self.carried_by(body).into_iter().filter(|carried| carried.variable() != own).collect()
    }

    pub(super) fn filter(&mut self, local: usize, expr: &'a Expr) -> NodeId {
        let set = self.expr(&expr.parts[0]);
        let found = Side::BOTH.map(|_| self.push_variable(ZERO));
        let bounds = Side::BOTH.map(|side| match self.words(set)[side as usize] {
            ZERO => Bounds::exactly(0.0),
            _ => Bounds::of_bits(self.values.members(side).len()),
        });
        let carried =
            [0, 1].map(|side| Carried::Bounded { variable: found[side], bounds: bounds[side] });
        let mut tests = Vec::new();
        self.formula_over((set, local, expr), &carried, |this, who, holds| {
            tests.push([who, holds]);
            // The bit of one who is not in the set may be anything, and is dropped below.
            for (side, variable) in Side::BOTH.into_iter().zip(found) {
                let bit = this.bit(side, who);
                this.variables[variable].value =
                    this.include([this.variables[variable].value, holds, bit]);
            }
        });
        let words = Side::BOTH.map(|side| {
            let passing = self
                .compared_at_once(side, &tests)
                .unwrap_or(self.variables[found[side as usize]].value);
            self.include([ZERO, self.words(set)[side as usize], passing])
        });
        self.variables.truncate(found[0]);
        self.set_of(words, FALSE)
    }

    /// Gives a side's word in one instruction, if each member's test only holds its health or a state against a constant.
    fn compared_at_once(&mut self, side: Side, tests: &[[NodeId; 2]]) -> Option<NodeId> {
        let (members, mut base, mut flipped) = (self.values.members(side), None, 0);
        let mut limits = vec![f64::from(i32::MIN); members.len()];
        for &[who, holds] in tests {
            let fighter = self.graph.value(who)? as usize;
            if !members.contains(&fighter) {
                continue;
            }
            let (position, mut is_flipped) = (fighter - members.start, holds == TRUE);
            if self.graph.value(holds).is_none() {
                let (value, limit, is_below) = self.graph.as_threshold(holds)?;
                let Op::Load(slot) = self.graph[value].op else { return None };
                let family = self.values.slots.family(slot);
                let is_own =
                    family.len() > 1 && slot == family.start + fighter && self.load(slot) == value;
                if !is_own || *base.get_or_insert(family.start) != family.start {
                    return None;
                }
                (limits[position], is_flipped) = (limit, !is_below);
            }
            flipped |= i32::from(is_flipped) << position;
        }
        Some(self.below(Columns::new(base?, members), &limits, flipped))
    }

    /// Gives the word of a side's members whose slots are below their limits, with some bits turned over.
    pub(super) fn below(&mut self, columns: Columns, limits: &[f64], flipped: i32) -> NodeId {
        self.flush(columns.slots());
        let (limits, bounds) = (self.graph.add_table(0, limits), Bounds::of_bits(columns.count));
        self.graph.read(Op::Below { columns, limits, flipped }, &[], bounds, false)
    }

    pub(super) fn sum(&mut self, local: usize, expr: &'a Expr) -> NodeId {
        let set = self.expr(&expr.parts[0]);
        let total = self.push_variable(ZERO);
        self.formula_over(
            (set, local, expr),
            &[self.carried_number(total, local)],
            |this, _, term| {
                let more = this.apply(Primitive::Add, &[this.variables[total].value, term], expr);
                this.assign(total, more);
            },
        );
        let value = self.variables[total].value;
        self.variables.truncate(total);
        value
    }

    pub(super) fn best(&mut self, local: usize, expr: &'a Expr, is_highest: bool) -> NodeId {
        let set = self.expr(&expr.parts[0]);
        if let Some(columns) = self.whole_columns(set, local, &expr.parts[1]) {
            return self.one_of(set, Op::Best { columns, is_highest }, ZERO);
        }
        let [leader, lead] = [NOBODY, ZERO].map(|first| self.push_variable(first));
        let bounds = self.anyone_or_nobody();
        let carried =
            [Carried::Bounded { variable: leader, bounds }, self.carried_number(lead, local)];
        self.formula_over((set, local, expr), &carried, |this, who, value| {
            let (is_first, best) =
                (this.is_nobody(this.variables[leader].value), this.variables[lead].value);
            let beats = if is_highest {
                this.graph.less(best, value)
            } else {
                this.graph.less(value, best)
            };
            let leads = this.graph.or(is_first, beats);
            this.when(leads, |this| {
                this.assign(leader, who);
                this.assign(lead, value);
                ZERO
            });
        });
        let mut who = self.variables[leader].value;
        self.variables.truncate(leader);
        if self.has_a_member(set) {
            who = self.narrowed(who, self.possible_members(self.words(set)));
        }
        self.note_pick(set, who)
    }

    /// Gives the columns that a formula reads, if it is only a member's health or a state, and that is whole.
    fn whole_columns(&mut self, set: NodeId, local: usize, formula: &Expr) -> Option<Columns> {
        let base = match formula.kind {
            ExprKind::Health => Slots::HEALTH,
            ExprKind::State(state) => self.values.slots.state(state),
            _ => return None,
        };
        let columns = Columns::new(base, self.possible_members(self.words(set)));
        if formula.parts[0].kind != ExprKind::Local(local) || columns.count == 0 {
            return None;
        }
        let bounds = self.in_columns(columns);
        let has_columns =
            self.memory.bounds.during[columns.slots()].iter().any(|it| it.low != it.high);
        (has_columns && !bounds.wide).then_some(columns)
    }
}
