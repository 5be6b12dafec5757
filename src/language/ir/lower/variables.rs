//! The locals of each call, and the values that the compiler keeps beside them.

use super::Lowering;
use crate::language::ir::graph::{NodeId, TRUE};

#[derive(Clone, Copy)]
pub(super) struct Variable {
    pub value: NodeId,
    /// These count the masks and the loops that were open when it was made.
    masks: usize,
    pub loops: usize,
}

impl Lowering<'_> {
    fn new_variable(&self, value: NodeId) -> Variable {
        Variable { value, masks: self.masks.len(), loops: self.passes.len() }
    }

    pub(super) fn push_variable(&mut self, value: NodeId) -> usize {
        self.variables.push(self.new_variable(value));
        self.variables.len() - 1
    }

    pub(super) fn define_local(&mut self, local: usize, value: NodeId) {
        self.variables[self.frame.first_local + local] = self.new_variable(value);
    }

    /// An assignment applies only under the conditions that were opened since the variable was made.
    pub(super) fn assign(&mut self, variable: usize, value: NodeId) {
        let Variable { value: held, masks, .. } = self.variables[variable];
        let here = self.masks[masks..].iter().fold(TRUE, |all, &mask| self.graph.and(all, mask));
        self.variables[variable].value = self.graph.select(here, value, held);
    }
}
