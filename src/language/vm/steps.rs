//! Lists the steps of a program: the nodes that are needed, the conversions between their widths, and after each mask
//! the regions that it lets be listed.

use super::bytecode::{ALL_BLOCKS, LoopBounds, ONE_GROUP};
use super::places::SlotPlaces;
use super::regions::Regions;
use super::tables::PreparedTable;
use super::widths::{Signature, Width};
use crate::language::ir::graph::{Flow, Graph, GraphNode, INPUTS, NodeId, Op, ZERO};

/// An instruction that has no registers yet. Its inputs and its output are indices of values.
pub(super) struct Step {
    pub op: Op,
    pub inputs: [usize; INPUTS],
    pub output: usize,
    pub width: Width,
    pub list: usize,
}

/// A node in one width.
#[derive(Clone, Copy)]
pub(super) struct Value<'a> {
    pub node: &'a GraphNode,
    pub width: Width,
    /// It is valid in the blocks of this list, and only while that is the list of an enclosing region.
    list: usize,
}

pub(super) struct Steps<'a> {
    graph: &'a Graph,
    pub all: Vec<Step>,
    pub values: Vec<Value<'a>>,
    pub loops: Vec<LoopBounds>,
    /// Each list has the one that it is taken from.
    parents: Vec<usize>,
    /// Each node has its values, of which the first is the one that it gives itself.
    of_node: Vec<Vec<usize>>,
}

impl<'a> Steps<'a> {
    pub fn of(
        graph: &'a Graph,
        regions: &Regions<'_>,
        slots: &SlotPlaces,
        tables: &[PreparedTable],
    ) -> Self {
        let unplaced = |&passes| LoopBounds { passes, ..LoopBounds::default() };
        let mut steps = Self {
            graph,
            all: Vec::new(),
            values: Vec::new(),
            loops: graph.loops.iter().map(unplaced).collect(),
            parents: vec![ALL_BLOCKS; ONE_GROUP + 1],
            of_node: vec![Vec::new(); graph.nodes.len()],
        };
        let (mut lists, mut selections) = (Vec::<usize>::new(), Vec::new());
        for (region, is_listed) in regions.all.iter().zip(regions.worth_listing()) {
            let (from, own) =
                (lists.get(region.parent).map_or(ALL_BLOCKS, |it| *it), steps.lists());
            lists.push(if is_listed { own } else { from });
            steps.parents.extend(is_listed.then_some(from));
            if let Some(of) = region.body_of {
                steps.loops[of].list = own;
            } else if is_listed {
                selections.push((region, own));
            }
        }
        selections.sort_by_key(|(region, _)| region.ready);
        let mut selections = selections.into_iter().peekable();
        for (index, node) in graph.nodes.iter().enumerate() {
            if let Some(region) = regions.needed_in[index].filter(|_| node.op != Op::Constant) {
                steps.add(NodeId(index), Signature::of(node, graph, slots, tables), lists[region]);
            }
            while let Some((region, list)) = selections.next_if(|(it, _)| it.ready == index) {
                steps.select(region.mask, list, region.is_negated);
            }
        }
        steps
    }

    pub fn lists(&self) -> usize {
        self.parents.len()
    }

    fn add(&mut self, id: NodeId, signature: Signature, list: usize) {
        let node = &self.graph[id];
        let inputs =
            std::array::from_fn(|it| self.input(node.inputs[it], signature.inputs[it], list));
        match node.op {
            Op::Flow(Flow::Start(of)) => self.loops[of].start = self.all.len(),
            Op::Flow(Flow::End(of)) => self.loops[of].end = self.all.len(),
            _ => {}
        }
        let output = self.value(id, signature.output, list);
        let list = if node.is_uniform { ONE_GROUP } else { list };
        self.all.push(Step { op: node.op, inputs, output, width: signature.lanes, list });
    }

    fn select(&mut self, mask: NodeId, list: usize, is_negated: bool) {
        let from = self.parents[list];
        let [mask, unused] = [mask, ZERO].map(|id| self.input(id, Some(Width::Byte), from));
        let inputs = [mask, unused, unused, unused, unused, unused];
        let op = Op::Flow(Flow::Select { list, is_negated });
        self.all.push(Step { op, inputs, output: unused, width: Width::Byte, list: from });
    }

    /// Gives a node's value for a step that is played for a list, and converts it first if need be.
    fn input(&mut self, id: NodeId, width: Option<Width>, list: usize) -> usize {
        let (node, known) = (&self.graph[id], &self.of_node[id.0]);
        let fits = |&(index, &value): &(usize, &usize)| {
            let value = self.values[value];
            width.is_none_or(|width| width == value.width)
                && (index == 0 || self.is_within(list, value.list))
        };
        if let Some((_, &value)) = known.iter().enumerate().find(|it| fits(it)) {
            return value;
        }
        let width = width.unwrap_or(Width::of(node.bounds));
        if node.op == Op::Constant {
            return self.value(id, width, ALL_BLOCKS);
        }
        let (source, own) = (known[0], self.values[known[0]].list);
        let output = self.value(id, width, list);
        let list = match node.is_uniform {
            true => ONE_GROUP,
            false if self.is_within(own, list) => own,
            false => list,
        };
        self.all.push(Step { op: Op::Convert, inputs: [source; INPUTS], output, width, list });
        output
    }

    fn value(&mut self, id: NodeId, width: Width, list: usize) -> usize {
        self.of_node[id.0].push(self.values.len());
        self.values.push(Value { node: &self.graph[id], width, list });
        self.values.len() - 1
    }

    fn is_within(&self, mut list: usize, outer: usize) -> bool {
        while list > outer {
            list = self.parents[list];
        }
        list == outer
    }
}
