//! Moves each value down to its first use, after the mask that it is used under. Only there can a region skip it.
//!
//! So `let patient = lowest(...)` costs nothing in the vectors in which a later `if` finds that nobody can heal.

use crate::language::ir::graph::{Graph, GraphNode, NodeId, Op};

/// Masks come first. The last input of a blow is whether it lands.
const INPUT_ORDER: [usize; 6] = [0, 5, 1, 2, 3, 4];

/// Effects keep their order. No value crosses the edge of a loop, and none that reads a column crosses an effect.
pub(super) fn sink_values(graph: &mut Graph) {
    let nodes = std::mem::take(&mut graph.nodes);
    let (new_ids, placed) = (vec![None; nodes.len()], Vec::with_capacity(nodes.len()));
    let mut schedule = Schedule { nodes: &nodes, new_ids, placed, waiting: Vec::new() };
    let (mut readers, mut others) = (Vec::new(), Vec::new());
    for (index, node) in nodes.iter().enumerate() {
        match node.op {
            Op::Constant => schedule.place(index),
            Op::Effect(_) | Op::Flow(_) => {
                INPUT_ORDER.iter().for_each(|&input| schedule.place(node.inputs[input].0));
                readers.drain(..).for_each(|reader| schedule.place(reader));
                if let Op::Flow(_) = node.op {
                    others.drain(..).for_each(|other| schedule.place(other));
                }
                schedule.place(index);
            }
            op if op.reads_columns() => readers.push(index),
            _ => others.push(index),
        }
    }
    graph.nodes = schedule.placed;
}

struct Schedule<'a> {
    nodes: &'a [GraphNode],
    new_ids: Vec<Option<NodeId>>,
    placed: Vec<GraphNode>,
    waiting: Vec<usize>,
}

impl Schedule<'_> {
    /// Places a node after its inputs. A chain of them can be too long for recursion.
    fn place(&mut self, index: usize) {
        let waiting = &mut self.waiting;
        waiting.extend(self.new_ids[index].is_none().then_some(index));
        while let Some(&index) = waiting.last() {
            let node = self.nodes[index];
            let mut inputs = INPUT_ORDER.iter().map(|&input| node.inputs[input].0);
            match inputs.find(|&input| input != index && self.new_ids[input].is_none()) {
                Some(input) => waiting.push(input),
                None if self.new_ids[index].is_some() => _ = waiting.pop(),
                None => {
                    self.new_ids[index] = Some(NodeId(self.placed.len()));
                    let inputs = node.inputs.map(|id| self.new_ids[id.0].expect("it is placed"));
                    self.placed.push(GraphNode { inputs, ..node });
                }
            }
        }
    }
}
