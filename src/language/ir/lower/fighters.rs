//! Lowers fighters as values: who they can be, what is read of them, and the choice of `foe`.

use std::ops::Range;

use super::{Lowering, RuntimeProblem, in_lanes};
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, FALSE, NOBODY, NodeId, Op, TRUE, ZERO};
use crate::language::ir::keys::{PathPart, target_site};
use crate::language::ir::slots::Slots;
use crate::language::syntax::tree::{Expr, ExprKind, Group, Stage};

/// A choice among fighters is looked into this deep for the side that they are on.
const MOST_CHOICES: usize = 6;

impl<'a> Lowering<'a> {
    pub(super) fn anyone_or_nobody(&self) -> Bounds {
        Bounds::whole(-1.0, self.values.fighters.len() as f64 - 1.0)
    }

    pub(super) fn is_nobody(&mut self, who: NodeId) -> NodeId {
        self.graph.less(who, ZERO)
    }

    /// Checks that a fighter is somebody. The result's bounds are those who it can be.
    pub(super) fn somebody(&mut self, who: NodeId, expr: &Expr) -> NodeId {
        let is_nobody = self.is_nobody(who);
        if is_nobody == FALSE {
            return who;
        }
        if !self.graph.excludes(self.guard.conditions, is_nobody) {
            let problem = if expr.kind == ExprKind::Foe {
                RuntimeProblem::NoFoe
            } else {
                RuntimeProblem::Nobody
            };
            self.fail_if(is_nobody, problem, ZERO, expr);
        }
        self.narrowed(who, self.candidates(who, MOST_CHOICES))
    }

    /// Holds a fighter to some neighbours, for code that only they reach.
    pub(super) fn narrowed(&mut self, who: NodeId, among: Range<usize>) -> NodeId {
        let [first, last] = [among.start, among.end.max(among.start + 1) - 1].map(|it| it as f64);
        if self.graph.index_of(who).is_some() {
            return self.graph.mapped(who, |fighter| fighter.clamp(first, last));
        }
        let [first, last] = [first, last].map(|fighter| self.graph.constant(fighter));
        self.graph.clamp(who, first, last)
    }

    /// Gives those who a fighter can be, if it is somebody. Its bounds would reach down to nobody, over the heroes.
    fn candidates(&self, who: NodeId, depth: usize) -> Range<usize> {
        let (node, all) = (self.graph[who], self.graph[who].bounds.indices());
        let [first, second, third, ..] = node.inputs;
        match node.op {
            Op::First | Op::Nth | Op::Best { .. } => self.possible_members([first, second]),
            Op::Select if depth > 0 => {
                let [one, other] = [second, third].map(|it| self.candidates(it, depth - 1));
                match (one.is_empty(), other.is_empty()) {
                    (true, _) => other,
                    (_, true) => one,
                    _ => one.start.min(other.start)..one.end.max(other.end),
                }
            }
            _ => all,
        }
    }

    pub(super) fn or_else(&mut self, first: NodeId, second: NodeId) -> NodeId {
        let is_nobody = self.is_nobody(first);
        let first = self.narrowed(first, self.candidates(first, MOST_CHOICES));
        self.graph.select(is_nobody, second, first)
    }

    /// Gives whether one fighter exists, or whether two are the same.
    pub(super) fn compare_fighters(&mut self, fighters: &[NodeId]) -> NodeId {
        if let &[one, other] = fighters {
            return self.equal(one, other);
        }
        let is_nobody = self.is_nobody(fighters[0]);
        self.graph.not(is_nobody)
    }

    pub(super) fn equal(&mut self, one: NodeId, other: NodeId) -> NodeId {
        let differs = self.graph.unequal(one, other);
        if one == other { TRUE } else { self.graph.not(differs) }
    }

    pub(super) fn is_foe_side(&mut self, who: NodeId) -> NodeId {
        let last_hero = self.graph.constant(self.values.heroes as f64 - 1.0);
        self.per_entry(&[last_hero, who], |this, it| this.graph.less(it[0], it[1]))
    }

    /// Gives the lanes in which a fighter is on a side.
    pub(super) fn is_on(&mut self, side: Side, who: NodeId) -> NodeId {
        let is_foe = self.is_foe_side(who);
        if side == Side::Foe { is_foe } else { self.graph.not(is_foe) }
    }

    /// Reads one of a fighter's values.
    pub(super) fn member(&mut self, expr: &Expr, parts: &[NodeId]) -> NodeId {
        let (who, values) = (self.somebody(parts[0], &expr.parts[0]), self.values);
        let stat = |fighter: usize, stat: usize, entry: usize| {
            in_lanes(expr.ty, values.fighters[fighter].own.stats[stat][entry])
        };
        match expr.kind {
            ExprKind::Stat(index, entry) => self.graph.table(who, |it| stat(it, index, entry)),
            ExprKind::Position => self.graph.table(who, |it| values.position(it) as f64 + 1.0),
            ExprKind::Has(list) => {
                let words = values.fighters[0].own.stats[list].len();
                self.grid([who, parts[1]], [values.fighters.len(), words], |it, word| {
                    stat(it, list, word)
                })
            }
            ExprKind::State(state) => self.load_member(values.slots.state(state), who),
            ExprKind::MaxHealth => self.load_member(values.slots.max_health(), who),
            _ => self.load_member(Slots::HEALTH, who),
        }
    }

    /// `pass_of` is the loop whose pass is starting, if one is.
    pub(super) fn choose_foe(&mut self, pass_of: Option<&Expr>) -> NodeId {
        let pair = self.values.pair.or((!self.values.usage.tracks_standing).then_some([0, 1]));
        if let Some(pair) = pair {
            let [hero, foe] = pair.map(|fighter| self.graph.constant(fighter as f64));
            let is_foe_side = self.is_foe_side(self.actor);
            return self.graph.select(is_foe_side, hero, foe);
        }
        if self.is_after_fight() {
            let [standing, listed] =
                [Group::Foes, Group::AllFoes].map(|group| self.first_of(group));
            return self.or_else(standing, listed);
        }
        let site = target_site(pass_of.map(|of| (self.routine(), of)));
        self.path.parts.push(PathPart::Fixed(site.0));
        // An event names its target, which says all that a replay needs of the choice.
        let traces = self.traces.take();
        let foe = self.by_role(Stage::Target, self.actor, |this, routine, who| {
            let outer = std::mem::replace(&mut this.actor, who);
            let foe = match routine {
                Some(routine) => this.enter(routine, &[], |_| {}),
                None => this.first_of(Group::Foes),
            };
            this.actor = outer;
            foe
        });
        self.traces = traces;
        self.path.parts.pop();
        foe
    }

    fn first_of(&mut self, group: Group) -> NodeId {
        let set = self.group(group);
        self.first(set)
    }

    pub(super) fn replace_fallen_foe(&mut self, pass_of: Option<&Expr>) {
        let Some(variable) = self.foe.filter(|_| self.values.usage.tracks_standing) else { return };
        let (foe, standing) = (self.variables[variable].value, self.standing());
        if self.values.pair.is_some() || self.is_known_to_stand(foe) {
            return;
        }
        let stands = if foe == NOBODY { FALSE } else { self.has(standing, foe) };
        let has_fallen = self.graph.not(stands);
        self.when(has_fallen, |this| {
            let next = this.choose_foe(pass_of);
            this.assign(variable, next);
            ZERO
        });
    }

    /// Whether a fighter stands and the fight goes on, in every lane that reaches this code.
    pub(super) fn is_known_to_stand(&mut self, who: NodeId) -> bool {
        let goes_on = self.goes_on();
        let [_, then, otherwise, ..] = self.graph[who].inputs;
        let stands =
            |who| self.standing_picks.get(&who) == Some(&goes_on) && self.guard.started == goes_on;
        stands(who) || self.graph[who].op == Op::Select && stands(then) && stands(otherwise)
    }

    /// Gives bounds that every choice of `foe` for the current fighter keeps to.
    pub(super) fn foe_bounds(&mut self) -> Bounds {
        let now = self.foe.map_or(Bounds::NONE, |foe| self.graph[self.variables[foe].value].bounds);
        if !self.values.usage.tracks_standing || self.values.pair.is_some() {
            return now;
        }
        if self.has_stage(Stage::Target) && !self.is_after_fight() {
            return self.anyone_or_nobody();
        }
        let sides = self.values.sides_of(self.graph[self.actor].bounds.indices());
        sides
            .map(|side| Bounds::of_indices(self.values.members(side.other())))
            .fold(now, Bounds::join)
    }
}
