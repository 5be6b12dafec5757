//! Turns a graph into instructions. Unused nodes are dropped, and the others share as few registers as they can.

use indexmap::IndexMap;

use crate::language::ir::graph::{
    Bounds, INPUTS, LineEstimate, NodeId, Op, RoundedLine, SideEffect, ZERO,
};
use crate::language::ir::lower::{Lowered, RuntimeCheck, TracePoint, WatchedLimit};

pub(crate) struct Bytecode {
    pub instructions: Vec<Instruction>,
    /// Each constant has a register of its own.
    pub constants: Vec<(Register, f64)>,
    /// This counts the registers for whole numbers, then those for doubles.
    pub registers: [usize; 2],
    pub lines: IndexMap<RoundedLine, Option<LineEstimate>>,
    pub checks: Vec<RuntimeCheck>,
    pub limits: Vec<WatchedLimit>,
    pub traces: Vec<TracePoint>,
}

pub(crate) struct Instruction {
    pub op: Op,
    pub inputs: [Register; INPUTS],
    pub output: Register,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Register {
    pub index: u32,
    pub wide: bool,
    pub is_constant: bool,
}

impl Bytecode {
    /// `bounds` are those of each slot over the whole fight. A slot that never changes is not stored.
    pub fn new(lowered: Lowered, bounds: &[Bounds]) -> Self {
        let Lowered { mut graph, slots, checks, limits, traces } = lowered;
        for (slot, ([before, after], bounds)) in slots.into_iter().zip(bounds).enumerate() {
            if before != after && bounds.low != bounds.high {
                let after = if bounds.wide { graph.widen(after) } else { after };
                graph.effect(SideEffect::Store(slot), &[ZERO, after]);
            }
        }
        let mut last_use = vec![None; graph.nodes.len()];
        for (index, node) in graph.nodes.iter().enumerate().rev() {
            if matches!(node.op, Op::Effect(_)) || last_use[index].is_some() {
                for id in [NodeId(index)].iter().chain(&node.inputs) {
                    last_use[id.0].get_or_insert(index);
                }
            }
        }
        let (mut instructions, mut constants, mut registers) = (Vec::new(), Vec::new(), [0; 2]);
        let mut assigned = vec![Register::default(); graph.nodes.len()];
        let mut free: [Vec<u32>; 2] = Default::default();
        for (index, node) in graph.nodes.iter().enumerate() {
            if last_use[index].is_none() {
                continue;
            }
            let (wide, is_constant) = (node.bounds.wide, node.op == Op::Constant);
            let reused = if is_constant { None } else { free[usize::from(wide)].pop() };
            let register = reused.unwrap_or_else(|| {
                registers[usize::from(wide)] += 1;
                registers[usize::from(wide)] as u32 - 1
            });
            assigned[index] = Register { index: register, wide, is_constant };
            if is_constant {
                constants.push((assigned[index], node.bounds.low));
                continue;
            }
            let inputs = node.inputs.map(|input| assigned[input.0]);
            instructions.push(Instruction { op: node.op, inputs, output: assigned[index] });
            for id in node.inputs.into_iter().chain([NodeId(index)]) {
                let register = assigned[id.0];
                if !register.is_constant && last_use[id.0].take_if(|last| *last == index).is_some()
                {
                    free[usize::from(register.wide)].push(register.index);
                }
            }
        }
        Self { instructions, constants, registers, lines: graph.lines, checks, limits, traces }
    }
}
