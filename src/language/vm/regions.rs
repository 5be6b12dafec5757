//! Finds the regions of a graph: the nodes that are needed only where some mask holds, and that cost enough to be worth
//! skipping for the blocks in which it holds nowhere.
//!
//! A region changes no result, since a node may hold anything in the lanes that do not need it.

use foldhash::HashMap;

use super::widths::Width;
use crate::language::ir::graph::{Flow, Graph, GraphNode, NodeId, Op, SideEffect, TRUE};

/// The choices are made for blocks of this many lanes, whatever the processor has.
const LANES: i32 = 32;
/// Listing a region's blocks costs about as much as this, in the units of [`cost`].
const COST_OF_A_LIST: f64 = 2.0;
/// A comparison whose odds are unknown is taken to hold this often. Such a guess may be far off, and so is also taken
/// to skip this share of the blocks at least.
const GUESSED_ODDS: f64 = 0.45;
const LEAST_GUESSED_SKIPS: f64 = 0.05;
/// One that depends on the round tends to fail in all the fights of a wave at once.
const LEAST_TIMED_SKIPS: f64 = 0.3;

pub(super) struct Region {
    pub parent: usize,
    pub mask: NodeId,
    pub is_negated: bool,
    /// Its blocks can be listed once this node has been played.
    pub ready: usize,
    /// It is the body of this loop.
    pub body_of: Option<usize>,
    depth: usize,
}

/// Region 0 is the whole wave. Each other comes after its parent.
pub(super) struct Regions<'a> {
    graph: &'a Graph,
    pub all: Vec<Region>,
    /// Each node that is needed at all has a region that holds every lane in which it is used.
    pub needed_in: Vec<Option<usize>>,
    known: HashMap<(usize, NodeId, bool), usize>,
}

impl<'a> Regions<'a> {
    pub fn of(graph: &'a Graph) -> Self {
        let whole =
            Region { parent: 0, mask: TRUE, is_negated: false, ready: 0, body_of: None, depth: 0 };
        let mut regions = Self {
            graph,
            all: vec![whole],
            needed_in: vec![None; graph.nodes.len()],
            known: HashMap::default(),
        };
        let bodies = regions.loop_bodies();
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            let own = match node.op {
                Op::Flow(_) => Some(bodies[index]),
                Op::Effect(_) => Some(regions.under(bodies[index], node.inputs[0])),
                _ => None,
            };
            own.into_iter().for_each(|region| regions.need(NodeId(index), region));
            if let Some(region) = regions.needed_in[index] {
                regions.need_inputs(node, region);
            }
        }
        regions
    }

    /// Gives the innermost loop's body for each node.
    fn loop_bodies(&mut self) -> Vec<usize> {
        let (mut bodies, mut current) = (Vec::new(), 0);
        for (index, node) in self.graph.nodes.iter().enumerate() {
            if matches!(node.op, Op::Flow(Flow::End(of)) if self.all[current].body_of == Some(of)) {
                current = self.all[current].parent;
            }
            bodies.push(current);
            if let Op::Flow(Flow::Enter { of, .. }) = node.op {
                let (mask, depth) = (node.inputs[0], self.all[current].depth + 1);
                self.all.push(Region {
                    parent: current,
                    mask,
                    is_negated: false,
                    ready: index,
                    body_of: Some(of),
                    depth,
                });
                current = self.all.len() - 1;
            }
        }
        bodies
    }

    fn need_inputs(&mut self, node: &GraphNode, region: usize) {
        let [mask, ..] = node.inputs;
        let graph = self.graph;
        let inputs = node.inputs.into_iter().enumerate();
        for (place, input) in inputs.filter(|&(_, input)| graph[input].op != Op::Constant) {
            let within = match (node.op, place) {
                _ if input.0 < mask.0 || self.graph[input].is_uniform => region,
                (Op::Select | Op::And | Op::AndNot, 1) | (Op::Damage(_), 3) => {
                    self.under(region, mask)
                }
                (Op::Select, 2) => self.part(region, mask, true),
                (Op::Effect(SideEffect::Blow { .. } | SideEffect::Strike { .. }), 3 | 4) => {
                    let tried = self.under(region, mask);
                    self.under(tried, node.inputs[5])
                }
                (Op::Effect(SideEffect::Heal(_)), 3) | (Op::Effect(SideEffect::Blow { .. }), 5) => {
                    self.under(region, mask)
                }
                _ => region,
            };
            self.need(input, within);
        }
    }

    fn need(&mut self, id: NodeId, region: usize) {
        let uses = [region, self.needed_in[id.0].unwrap_or(region)];
        let [mut region, mut other] = uses;
        while region != other || region != 0 && self.all[region].ready >= id.0 {
            if self.all[region].depth < self.all[other].depth {
                (region, other) = (other, region);
            }
            if region == other {
                other = self.all[other].parent;
            }
            region = self.all[region].parent;
        }
        // Both uses may lie under a mask that they came to by different ways. A guard has to be right in every block
        // that its effect is played for, so the nodes that make one up stay in the enclosing region.
        if !matches!(self.graph[id].op, Op::And | Op::AndNot | Op::Effect(_) | Op::Flow(_)) {
            let is_shared = |it: &(NodeId, bool)| {
                it.0.0 < id.0 && self.masks_within(uses[1], region).any(|other| other == *it)
            };
            let shared = Vec::from_iter(self.masks_within(uses[0], region).filter(is_shared));
            for (mask, is_negated) in shared.into_iter().rev() {
                region = self.part(region, mask, is_negated);
            }
        }
        self.needed_in[id.0] = Some(region);
    }

    /// Lists the masks that a region adds to one that encloses it, innermost first, with whether each is negated.
    fn masks_within(&self, inner: usize, outer: usize) -> impl Iterator<Item = (NodeId, bool)> {
        let regions = std::iter::successors(Some(inner), |&it| Some(self.all[it].parent));
        let parts = regions.take_while(move |&it| it != outer).map(|it| &self.all[it]);
        parts.filter(|it| it.body_of.is_none()).map(|it| (it.mask, it.is_negated))
    }

    /// Gives the part of a region in which a mask holds, as a part of those in which its first terms hold.
    fn under(&mut self, region: usize, mask: NodeId) -> usize {
        let mut enclosing = region;
        while enclosing != 0
            && (self.all[enclosing].mask, self.all[enclosing].is_negated) != (mask, false)
        {
            enclosing = self.all[enclosing].parent;
        }
        if enclosing != 0 || mask == TRUE {
            return region;
        }
        let GraphNode { op, inputs: [first, second, ..], .. } = self.graph[mask];
        let mut parent =
            if matches!(op, Op::And | Op::AndNot) { self.under(region, first) } else { region };
        if op == Op::And && matches!(self.graph[second].op, Op::And | Op::AndNot) {
            parent = self.under(parent, self.graph[second].inputs[0]);
        }
        self.part(parent, mask, false)
    }

    fn part(&mut self, parent: usize, mask: NodeId, is_negated: bool) -> usize {
        if let Some(&known) = self.known.get(&(parent, mask, is_negated)) {
            return known;
        }
        let (ready, depth) = (self.all[parent].ready.max(mask.0), self.all[parent].depth + 1);
        let own = self.all.len();
        self.all.push(Region { parent, mask, is_negated, ready, body_of: None, depth });
        self.known.insert((parent, mask, is_negated), own);
        self.need(mask, parent);
        own
    }

    /// Gives for each region whether it gets a list of its own, rather than its parent's.
    pub fn worth_listing(&self) -> Vec<bool> {
        let mut costs = vec![0.0; self.all.len()];
        for (node, region) in self.graph.nodes.iter().zip(&self.needed_in) {
            region.iter().for_each(|&region| costs[region] += cost(node));
        }
        for (index, region) in self.all.iter().enumerate().skip(1).rev() {
            costs[region.parent] += costs[index];
        }
        let odds = odds(self.graph);
        // Each region has its chance for a lane, and the share of the blocks that its list leaves out.
        let (mut reach, mut listed) = (vec![(1.0_f64, 0.0)], vec![false]);
        for (region, cost) in self.all.iter().zip(costs).skip(1) {
            let ((outer, skipped), mask) = (reach[region.parent], self.graph[region.mask]);
            let (own, least_skips) = match mask.op {
                _ if region.body_of.is_some() => (1.0, 0.0),
                _ if region.is_negated => opposite(odds[region.mask.0]),
                Op::And => odds[mask.inputs[1].0],
                Op::AndNot => opposite(odds[mask.inputs[1].0]),
                _ => odds[region.mask.0],
            };
            let skips = (0..LANES).fold(1.0, |all, _| all * (1.0 - outer * own));
            let gain = (skips - skipped).max(least_skips);
            let is_listed = region.body_of.is_some() || cost * gain >= COST_OF_A_LIST;
            reach.push((outer * own, if is_listed { skips } else { skipped }));
            listed.push(is_listed);
        }
        listed
    }
}

/// A condition's chance, and the share of the blocks that it is taken to skip even so.
type Odds = (f64, f64);

fn opposite((chance, least_skips): Odds) -> Odds {
    (1.0 - chance, least_skips)
}

fn odds(graph: &Graph) -> Vec<Odds> {
    let (mut odds, mut is_timed): (Vec<Odds>, Vec<bool>) = Default::default();
    for (index, node) in graph.nodes.iter().enumerate() {
        let is_input_timed = |input: &NodeId| is_timed.get(input.0) == Some(&true);
        is_timed.push(node.op == Op::Round || node.inputs.iter().any(is_input_timed));
        let of = |input: usize| odds[node.inputs[input].0];
        let guess =
            (GUESSED_ODDS, if is_timed[index] { LEAST_TIMED_SKIPS } else { LEAST_GUESSED_SKIPS });
        let own = match node.op {
            Op::And => (of(0).0 * of(1).0, of(0).1.max(of(1).1)),
            Op::AndNot => (of(0).0 * (1.0 - of(1).0), of(0).1.max(of(1).1)),
            Op::Or => ((of(0).0 + of(1).0).min(1.0), of(0).1.max(of(1).1)),
            Op::Unequal => (2.0 * GUESSED_ODDS, guess.1),
            Op::BothPositive | Op::BothSides | Op::HoldsFight => (1.0, 0.0),
            _ => graph.probability(NodeId(index)).map_or(guess, |chance| (chance, 0.0)),
        };
        odds.push(own);
    }
    odds
}

/// Gives the time that skipping a node saves, where a simple instruction on 32 bits takes 3. A narrower one is skipped only
/// with all the blocks before or after it.
fn cost(node: &GraphNode) -> f64 {
    match node.op {
        _ if node.is_uniform => 0.0,
        Op::Power | Op::Ln | Op::Successes => 100.0,
        Op::FineUnit => 30.0,
        Op::Effect(SideEffect::Strike { .. } | SideEffect::Regain { .. }) => 15.0,
        Op::Quantise { .. } => 12.0,
        Op::Best { columns, .. } => 1.5 * columns.count as f64,
        Op::Below { columns, .. }
        | Op::Gather(columns)
        | Op::Effect(SideEffect::Scatter(columns)) => columns.count as f64,
        Op::Estimate { .. } | Op::Die(_) | Op::LessReal(_) | Op::Nth => 7.0,
        Op::Chance { .. } | Op::Draw(_) => 4.0,
        _ => [0.3, 0.6, 3.0, 6.0][Width::of(node.bounds) as usize],
    }
}
