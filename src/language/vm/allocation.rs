//! Gives the values of a program's steps as few registers as they can share.

use super::bytecode::{Bytecode, Instruction, Register};
use super::steps::{Step, Steps, Value};
use crate::language::ir::graph::{Flow, Op};

impl Bytecode {
    pub(super) fn allocate(&mut self, steps: &Steps<'_>) {
        let mut assigned = vec![Register::default(); steps.values.len()];
        for (register, &value) in assigned.iter_mut().zip(&steps.values) {
            if value.node.op == Op::Constant {
                *register = self.register(value, None);
                self.constants[value.width as usize].push((register.index, value.node.bounds.low));
            }
        }
        let mut free: [Vec<u32>; 4] = Default::default();
        for (step, freed) in steps.all.iter().zip(last_uses(steps)) {
            let (Step { op, inputs, output, width, list }, value) =
                (step, steps.values[step.output]);
            if value.node.op != Op::Constant {
                assigned[*output] = self.register(value, free[value.width as usize].pop());
            }
            let (inputs, output) = (inputs.map(|input| assigned[input]), assigned[*output]);
            self.instructions.push(Instruction {
                op: *op,
                inputs,
                output,
                width: *width,
                list: *list,
            });
            for register in freed.into_iter().map(|value| assigned[value]) {
                free[register.width as usize].push(register.index);
            }
        }
    }

    fn register(&mut self, Value { node, width, .. }: Value<'_>, reused: Option<u32>) -> Register {
        let index = reused.unwrap_or_else(|| {
            self.registers[width as usize] += 1;
            self.registers[width as usize] as u32 - 1
        });
        let lane_mask = if node.is_uniform { 0 } else { u16::MAX };
        Register {
            index,
            width,
            lane_mask,
            bounds: [node.bounds.low as i8, node.bounds.high as i8],
        }
    }
}

/// Gives the values whose registers are free after each step. A value that a loop reads from outside lasts to its end.
fn last_uses(steps: &Steps<'_>) -> Vec<Vec<usize>> {
    let (mut lives, mut open) = (vec![None::<[usize; 2]>; steps.values.len()], Vec::new());
    for (index, step) in steps.all.iter().enumerate() {
        match step.op {
            Op::Flow(Flow::Start(of)) => open.push(steps.loops[of]),
            Op::Flow(Flow::End(_)) => _ = open.pop(),
            _ => {}
        }
        for input in step.inputs {
            if let Some([made, last]) = &mut lives[input] {
                let entered = open.iter().find(|it| it.start > *made);
                *last = entered.map_or(index, |it| it.end).max(*last);
            }
        }
        if steps.values[step.output].node.op != Op::Constant {
            lives[step.output] = Some([index; 2]);
        }
    }
    let mut freed = vec![Vec::new(); steps.all.len()];
    for (value, life) in lives.into_iter().enumerate() {
        life.iter().for_each(|&[_, last]| freed[last].push(value));
    }
    freed
}
