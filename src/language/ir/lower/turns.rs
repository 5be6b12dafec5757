//! Lowers the turns of a round, in the order of their initiative.

use super::Lowering;
use super::loops::{Loop, Pass};
use crate::engine::contract::rounding::less;
use crate::language::ir::graph::{Bounds, Columns, NodeId, Op, SideEffect, TRUE, ZERO};
use crate::language::syntax::tree::Stage;

/// A value that is packed with a fighter's number must have a size below this.
const MOST_PACKED: f64 = (1 << 23) as f64;

/// The initiative of one fighter, or in a loop, of several.
struct Initiative {
    who: NodeId,
    value: NodeId,
    as_double: NodeId,
    store: NodeId,
}

impl Lowering<'_> {
    pub(super) fn turns(&mut self) {
        if let [hero, foe] = self.players()[..] {
            return self.two_turns([hero, foe]);
        }
        if !self.has_stage(Stage::Turn) && !self.has_stage(Stage::Initiative) {
            return;
        }
        let (standing, initiatives) = (self.standing(), self.initiatives());
        let Some(order) = self.fixed_order(&initiatives) else {
            return self.sorted_turns(standing, &initiatives);
        };
        initiatives.iter().for_each(|initiative| self.graph.remove(initiative.store));
        self.stage_for_each(Stage::Turn, &order, |this, who| {
            let stands = this.stands_if_going_on(who);
            let stood = if this.values.usage.revives { this.has(standing, who) } else { TRUE };
            this.graph.and(stands, stood)
        });
    }

    /// Each lane needs its own order, so the hero's turn is lowered twice: before the foe's for the lanes in which the
    /// hero leads, and after it for the others. That keeps every stat a constant.
    fn two_turns(&mut self, pair: [usize; 2]) {
        let [hero, foe] = pair.map(|fighter| self.graph.constant(fighter as f64));
        let [of_hero, of_foe] = [hero, foe].map(|who| self.stage(Stage::Initiative, who));
        let foe_leads = self.graph.less(of_hero, of_foe);
        let hero_leads = self.graph.not(foe_leads);
        for (who, is_due) in [(hero, hero_leads), (foe, TRUE), (hero, foe_leads)] {
            self.when(is_due, |this| this.stage(Stage::Turn, who));
        }
    }

    /// Works out the initiative of each member that stands, and stores it in the slots of the order.
    fn initiatives(&mut self) -> Vec<Initiative> {
        let (mut initiatives, plan) = (Vec::new(), self.stage_loop(Stage::Initiative));
        let columns = Columns::new(self.values.slots.order(), 0..plan.passes);
        self.each_fighter(&self.players(), &plan, Self::stands_if_going_on, |this, who| {
            let value = this.stage(Stage::Initiative, who);
            let as_double = this.graph.widen(value);
            let store = this.graph.effect(SideEffect::Scatter(columns), &[TRUE, who, value]);
            initiatives.push(Initiative { who, value, as_double, store });
        });
        initiatives
    }

    /// Gives the order if it is the same in every fight.
    fn fixed_order(&self, initiatives: &[Initiative]) -> Option<Vec<usize>> {
        let (graph, mut order) = (&self.graph, Vec::<(usize, f64)>::new());
        for &Initiative { who, value, .. } in initiatives {
            let index = graph.index_of(who);
            if graph.value(value).is_none() && (index.is_none() || graph.index_of(value) != index) {
                return None;
            }
            for pass in index.map_or(0..1, |index| graph[index].bounds.indices()) {
                let [fighter, own] = [who, value].map(|id| graph.entry(id, pass as i32));
                let ahead = order.iter().rposition(|&(_, other)| !less(other, own));
                order.insert(ahead.map_or(0, |last| last + 1), (fighter as usize, own));
            }
        }
        Some(order.into_iter().map(|(fighter, _)| fighter).collect())
    }

    /// Sorts each lane's members, and then plays the first of each lane, the second, and so on. The fallen are sorted
    /// to the back, so a round has only as many passes as some fight has members left.
    fn sorted_turns(&mut self, standing: [NodeId; 2], initiatives: &[Initiative]) {
        let bounds = initiatives
            .iter()
            .map(|it| self.graph[it.value].bounds)
            .fold(Bounds::NONE, Bounds::join);
        let is_packed = !bounds.wide && bounds.size() < MOST_PACKED;
        let range = is_packed.then_some([bounds.low as i32, bounds.high as i32]);
        if !is_packed {
            initiatives.iter().for_each(|it| self.graph.nodes[it.store.0].inputs[2] = it.as_double);
        }
        self.graph.effect(SideEffect::Sort { range }, &[TRUE, standing[0], standing[1]]);
        let count = self.size_of_words(standing);
        let plan = Loop { ends_early: true, ..self.stage_loop(Stage::Turn) };
        let columns = Columns::new(self.values.slots.order(), 0..plan.passes);
        let due = |this: &mut Self, pass: Pass| [this.graph.less(pass.number, count), ZERO];
        self.lower_loop(&plan, due, |this, pass, _| {
            let who = this.graph.read(
                Op::Gather(columns),
                &[pass.number],
                Bounds::of_indices(0..plan.passes),
                false,
            );
            let stands = this.stands_if_going_on(who);
            this.when(stands, |this| this.stage(Stage::Turn, who));
        });
    }
}
