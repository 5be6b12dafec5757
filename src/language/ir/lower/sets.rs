//! Lowers sets of fighters, and the formulas and loops over them.

use std::ops::Range;

use super::Lowering;
use super::loops::{Carried, Loop};
use super::turns::MOST_PACKED;
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, Columns, FALSE, NOBODY, NodeId, Op, TRUE, ZERO};
use crate::language::ir::keys::PathPart;
use crate::language::ir::slots::Slots;
use crate::language::syntax::tree::{Expr, ExprKind, Group, Primitive, SiteId};

/// A set has one word for each side.
type Words = [NodeId; 2];

impl<'a> Lowering<'a> {
    /// The set is known to have a member wherever `proof` holds, and if that is not [`TRUE`], to have only the standing.
    fn set_of(&mut self, [heroes, foes]: Words, proof: NodeId) -> NodeId {
        self.graph.node(Op::Set, &[heroes, foes, proof], Bounds::WORD)
    }

    /// Code that cannot be reached gives [`ZERO`] for a set, whose inputs make it an empty one.
    fn words(&self, set: NodeId) -> Words {
        [0, 1].map(|side| self.graph[set].inputs[side])
    }

    pub(super) fn group(&mut self, group: Group) -> NodeId {
        let (words, proof) = if matches!(group, Group::AllAllies | Group::AllFoes) {
            let all = |side| (u32::MAX >> (32 - self.values.members(side).len())).cast_signed();
            (Side::BOTH.map(all).map(|word| self.graph.constant(word.into())), TRUE)
        } else {
            (self.standing(), self.goes_on())
        };
        let words = Side::BOTH.map(|side| {
            let own =
                if matches!(group, Group::Allies | Group::AllAllies) { side } else { side.other() };
            let is_in = if group == Group::Everyone { TRUE } else { self.is_on(own, self.actor) };
            self.graph.select(is_in, words[side as usize], ZERO)
        });
        self.set_of(words, proof)
    }

    pub(super) fn choose_set(&mut self, holds: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        let [then, otherwise] = [then, otherwise].map(|set| self.graph[set].inputs);
        let words = [0, 1].map(|side| self.graph.select(holds, then[side], otherwise[side]));
        self.set_of(words, if then[2] == otherwise[2] { then[2] } else { FALSE })
    }

    /// Gives the first word with the bits that both the others have.
    pub(super) fn include(&mut self, [word, some, bits]: [NodeId; 3]) -> NodeId {
        match [word, some, bits].map(|id| self.graph.value(id).map(|value| value as i32)) {
            [_, Some(0), _] | [_, _, Some(0)] => word,
            [Some(word), Some(some), Some(bits)] => {
                self.graph.constant((word | some & bits).into())
            }
            _ => self.graph.node(Op::Include, &[word, some, bits], Bounds::WORD),
        }
    }

    /// Gives a fighter's bit in the word of a side, or 0 if it is on the other.
    pub(super) fn bit(&mut self, side: Side, who: NodeId) -> NodeId {
        let values = self.values;
        self.graph
            .table(who, |it| (i32::from(values.side_of(it) == side) << values.position(it)).into())
    }

    pub(super) fn has(&mut self, words: Words, who: NodeId) -> NodeId {
        let values = self.values;
        let sides = Vec::from_iter(values.sides_of(self.graph[who].bounds.indices()));
        let words =
            Side::BOTH.map(|side| if sides.contains(&side) { words[side as usize] } else { ZERO });
        match words.map(|word| self.graph.value(word).map(|word| word as i32)) {
            [Some(heroes), Some(foes)] if self.graph[who].bounds.low >= 0.0 => {
                let word = |it| if values.side_of(it) == Side::Hero { heroes } else { foes };
                self.graph.table(who, |it| (-(word(it) >> values.position(it) & 1)).into())
            }
            _ => self.graph.node(Op::Has, &[words[0], words[1], who], Bounds::CONDITION),
        }
    }

    /// Gives the neighbouring fighters that a set can hold.
    pub(super) fn possible_members(&self, words: Words) -> Range<usize> {
        let ends = Side::BOTH.into_iter().filter_map(|side| {
            let members = self.values.members(side);
            match self.graph.value(words[side as usize]).map(|word| word as i32) {
                Some(0) => None,
                Some(word) => Some(
                    members.start + word.trailing_zeros() as usize
                        ..members.start + 32 - word.leading_zeros() as usize,
                ),
                None => Some(members),
            }
        });
        ends.reduce(|heroes, foes| heroes.start..foes.end).unwrap_or(0..0)
    }

    pub(super) fn size(&mut self, set: NodeId) -> NodeId {
        let size = self.size_of_words(self.words(set));
        let least = self.graph.constant(self.has_a_member(set).into());
        self.graph.max(size, least)
    }

    pub(super) fn size_of_words(&mut self, words: Words) -> NodeId {
        if let [Some(heroes), Some(foes)] = words.map(|word| self.graph.value(word)) {
            return self
                .graph
                .constant(((heroes as i32).count_ones() + (foes as i32).count_ones()).into());
        }
        self.graph.node(
            Op::Size,
            &words,
            Bounds::whole(0.0, self.possible_members(words).len() as f64),
        )
    }

    fn has_a_member(&self, set: NodeId) -> bool {
        let proof = self.graph[set].inputs[2];
        let is_fixed = |word| self.graph.value(word).is_some_and(|word| word != 0.0);
        proof == TRUE || proof == self.guard.started || self.words(set).into_iter().any(is_fixed)
    }

    /// Adds an operation that gives one of a set's members, or nobody.
    fn one_of(&mut self, set: NodeId, op: Op, input: NodeId) -> NodeId {
        let [heroes, foes] = self.words(set);
        let mut bounds = Bounds::of_indices(self.possible_members([heroes, foes]));
        if !self.has_a_member(set) {
            bounds.low = -1.0;
        }
        let who = self.graph.read(op, &[heroes, foes, input], bounds, false);
        self.note_pick(set, who)
    }

    fn note_pick(&mut self, set: NodeId, who: NodeId) -> NodeId {
        let proof = self.graph[set].inputs[2];
        if proof != TRUE && proof == self.guard.started {
            self.standing_picks.insert(who, proof);
        }
        who
    }

    pub(super) fn first(&mut self, set: NodeId) -> NodeId {
        let (words, members) = (self.words(set), self.possible_members(self.words(set)));
        if words.iter().all(|&word| self.graph.value(word).is_some()) && !members.is_empty() {
            return self.graph.constant(members.start as f64);
        }
        self.one_of(set, Op::First, ZERO)
    }

    pub(super) fn pick(&mut self, set: NodeId, site: SiteId, expr: &Expr) -> NodeId {
        let (size, one) = (self.size(set), self.graph.constant(1.0));
        let sides = self.graph.max(size, one);
        let before = self.die(site, PathPart::Fixed(0), sides, expr);
        self.one_of(set, Op::Nth, before)
    }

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
        let bounds = self
            .words(set)
            .map(|word| if word == ZERO { Bounds::exactly(0.0) } else { Bounds::WORD });
        let carried =
            [0, 1].map(|side| Carried::Bounded { variable: found[side], bounds: bounds[side] });
        self.formula_over((set, local, expr), &carried, |this, who, holds| {
            // The bit of one who is not in the set may be anything, and is dropped below.
            for (side, variable) in Side::BOTH.into_iter().zip(found) {
                let bit = this.bit(side, who);
                this.variables[variable].value =
                    this.include([this.variables[variable].value, holds, bit]);
            }
        });
        let words = [0, 1].map(|side| {
            self.include([ZERO, self.words(set)[side], self.variables[found[side]].value])
        });
        self.variables.truncate(found[0]);
        self.set_of(words, FALSE)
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
        if let Some(columns) = self.packed_columns(set, local, &expr.parts[1]) {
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

    /// Gives the columns that a formula reads, if it is only a member's health or a state, and that is small and whole.
    fn packed_columns(&mut self, set: NodeId, local: usize, formula: &Expr) -> Option<Columns> {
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
        (has_columns && !bounds.wide && bounds.size() < MOST_PACKED).then_some(columns)
    }
}
