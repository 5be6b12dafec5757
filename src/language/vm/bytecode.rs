//! Turns a graph into instructions. Unused nodes are dropped, and the others share as few registers as they can.

use indexmap::IndexMap;

use super::regions::Regions;
use super::schedule::sink_values;
use super::tables::PreparedTable;
use crate::engine::Key;
use crate::language::ir::graph::{
    Bounds, Flow, Graph, INPUTS, LineEstimate, NodeId, Op, RoundedLine, SideEffect, ZERO,
};
use crate::language::ir::keys::KeyRecipe;
use crate::language::ir::lower::{CreditPoint, Lowered, RuntimeCheck, TracePoint, WatchedLimit};

/// These two lists come first. A value that is the same in every lane is worked out for one vector.
pub(super) const ALL_VECTORS: usize = 0;
pub(super) const ONE_VECTOR: usize = 1;

pub(crate) struct Bytecode {
    pub instructions: Vec<Instruction>,
    /// Each constant has a register of its own.
    pub constants: Vec<(Register, f64)>,
    /// This counts the registers for whole numbers, then those for doubles.
    pub registers: [usize; 2],
    /// This counts the lists of vectors.
    pub lists: usize,
    pub loops: Vec<LoopBounds>,
    lines: IndexMap<RoundedLine, Option<LineEstimate>>,
    pub tables: Vec<PreparedTable>,
    /// Each recipe has its keys, if no loop changes them.
    pub keys: Vec<(KeyRecipe, Option<[Key; 2]>)>,
    pub checks: Vec<RuntimeCheck>,
    pub limits: Vec<WatchedLimit>,
    pub credits: Vec<CreditPoint>,
    pub traces: Vec<TracePoint>,
}

pub(crate) struct Instruction {
    pub op: Op,
    pub inputs: [Register; INPUTS],
    pub output: Register,
    /// It is played for the vectors in this list.
    pub list: usize,
    /// It is one of those that a duel needs, which also have a faster form for a whole tile.
    pub is_plain: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Register {
    pub index: u32,
    pub wide: bool,
    pub is_uniform: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LoopBounds {
    pub passes: usize,
    /// These are the instructions that start and end it, and the list of its body.
    pub start: usize,
    pub end: usize,
    pub list: usize,
}

/// An instruction that has no registers yet.
struct Step {
    op: Op,
    inputs: [NodeId; INPUTS],
    output: Option<NodeId>,
    list: usize,
}

impl Bytecode {
    /// `bounds` are those of each slot over the whole fight. A slot that never changes is not stored.
    pub fn new(
        Lowered { mut graph, checks, limits, credits, traces, .. }: Lowered,
        bounds: &[Bounds],
    ) -> Self {
        for index in 0..graph.nodes.len() {
            let is_constant = |slot| bounds.get(slot).is_some_and(|it: &Bounds| it.low == it.high);
            let is_needless = match graph.nodes[index].op {
                Op::Effect(SideEffect::Store(slot)) => is_constant(slot),
                Op::Effect(SideEffect::Scatter(columns)) => columns.slots().all(is_constant),
                _ => false,
            };
            if is_needless {
                graph.remove(NodeId(index));
            }
        }
        sink_values(&mut graph);
        let with_keys =
            |recipe: &KeyRecipe| (recipe.clone(), recipe.is_fixed().then(|| recipe.keys(&[])));
        let mut bytecode = Self {
            instructions: Vec::new(),
            constants: Vec::new(),
            registers: [0; 2],
            lists: ONE_VECTOR + 1,
            loops: graph
                .loops
                .iter()
                .map(|&passes| LoopBounds { passes, ..LoopBounds::default() })
                .collect(),
            lines: std::mem::take(&mut graph.lines),
            tables: graph.tables.iter().map(PreparedTable::new).collect(),
            keys: graph.keys.iter().map(with_keys).collect(),
            checks,
            limits,
            credits,
            traces,
        };
        let steps = bytecode.steps(&graph);
        bytecode.allocate(&graph, &steps);
        bytecode
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> (&RoundedLine, LineEstimate) {
        let Some((line, &Some(estimate))) = self.lines.get_index(line) else {
            unreachable!("only a line with an estimate is used")
        };
        (line, estimate)
    }

    /// Lists the needed nodes, and after each the regions that it lets be listed.
    fn steps(&mut self, graph: &Graph) -> Vec<Step> {
        let regions = Regions::of(graph);
        let (mut lists, mut selections) = (Vec::<usize>::new(), Vec::new());
        for (region, is_listed) in regions.all.iter().zip(regions.worth_listing()) {
            let from = lists.get(region.parent).copied().unwrap_or(ALL_VECTORS);
            lists.push(if is_listed { self.lists } else { from });
            if let Some(of) = region.body_of {
                self.loops[of].list = self.lists;
            } else if is_listed {
                let op = Op::Flow(Flow::Select { list: self.lists, is_negated: region.is_negated });
                let inputs = [region.mask, ZERO, ZERO, ZERO, ZERO, ZERO];
                selections.push((region.ready, Step { op, inputs, output: None, list: from }));
            }
            self.lists += usize::from(is_listed);
        }
        selections.sort_by_key(|&(ready, _)| ready);
        let (mut steps, mut selections) = (Vec::new(), selections.into_iter().peekable());
        for (index, node) in graph.nodes.iter().enumerate() {
            if let Some(region) = regions.needed_in[index].filter(|_| node.op != Op::Constant) {
                let list = if node.is_uniform { ONE_VECTOR } else { lists[region] };
                match node.op {
                    Op::Flow(Flow::Start(of)) => self.loops[of].start = steps.len(),
                    Op::Flow(Flow::End(of)) => self.loops[of].end = steps.len(),
                    _ => {}
                }
                steps.push(Step {
                    op: node.op,
                    inputs: node.inputs,
                    output: Some(NodeId(index)),
                    list,
                });
            }
            while let Some((_, selection)) = selections.next_if(|&(ready, _)| ready == index) {
                steps.push(selection);
            }
        }
        steps
    }

    /// Gives the nodes whose registers are free after each step. A value that a loop reads from outside lasts to its end.
    fn last_uses(&self, graph: &Graph, steps: &[Step]) -> Vec<Vec<NodeId>> {
        let (mut lives, mut open) = (vec![None::<[usize; 2]>; graph.nodes.len()], Vec::new());
        for (index, step) in steps.iter().enumerate() {
            match step.op {
                Op::Flow(Flow::Start(of)) => open.push(self.loops[of]),
                Op::Flow(Flow::End(_)) => _ = open.pop(),
                _ => {}
            }
            for input in step.inputs {
                if let Some([made, last]) = &mut lives[input.0] {
                    let entered = open.iter().find(|it| it.start > *made);
                    *last = entered.map_or(index, |it| it.end).max(*last);
                }
            }
            step.output.iter().for_each(|output| lives[output.0] = Some([index; 2]));
        }
        let mut freed = vec![Vec::new(); steps.len()];
        for (id, life) in lives.into_iter().enumerate() {
            life.iter().for_each(|&[_, last]| freed[last].push(NodeId(id)));
        }
        freed
    }

    fn allocate(&mut self, graph: &Graph, steps: &[Step]) {
        let mut assigned = vec![None; graph.nodes.len()];
        let mut free: [Vec<u32>; 2] = Default::default();
        for (step, freed) in steps.iter().zip(self.last_uses(graph, steps)) {
            // Only a constant is read before it has a register.
            let inputs = step.inputs.map(|id| {
                *assigned[id.0].get_or_insert_with(|| {
                    let register = self.register(graph, id, None);
                    self.constants.push((register, graph[id].bounds.low));
                    register
                })
            });
            let output = step.output.map_or(Register::default(), |id| {
                let reused = free[usize::from(graph[id].bounds.wide)].pop();
                *assigned[id.0].insert(self.register(graph, id, reused))
            });
            let Step { op, list, .. } = *step;
            self.instructions.push(Instruction {
                op,
                inputs,
                output,
                list,
                is_plain: is_plain(op),
            });
            for register in freed.into_iter().filter_map(|id| assigned[id.0]) {
                free[usize::from(register.wide)].push(register.index);
            }
        }
    }

    fn register(&mut self, graph: &Graph, id: NodeId, reused: Option<u32>) -> Register {
        let (wide, is_uniform) = (graph[id].bounds.wide, graph[id].is_uniform);
        let index = reused.unwrap_or_else(|| {
            self.registers[usize::from(wide)] += 1;
            self.registers[usize::from(wide)] as u32 - 1
        });
        Register { index, wide, is_uniform }
    }
}

fn is_plain(op: Op) -> bool {
    use Op::*;
    use SideEffect::{Credit, Regain, Scatter, Sort, Strike};
    !(matches!(op, Effect(Credit(_) | Strike { .. } | Regain { .. } | Scatter(_) | Sort { .. }))
        || matches!(
            op,
            Pass(_) | LastRound | HoldsFight | Gather(_) | Table(_) | Key(_) | Draw(_) | Successes
        )
        || matches!(
            op,
            WithHealth(_) | Below { .. } | BothSides | Size | First | Has | Nth | Best { .. }
        ))
}
