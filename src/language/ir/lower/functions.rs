//! Lowers arithmetic and tables, each with the checks that its bounds cannot rule out.

use super::{Lowering, RuntimeProblem};
use crate::language::ir::graph::{Bounds, NOT_FINITE, NodeId, Rounding, TRUE, ZERO};
use crate::language::syntax::tree::Expr;
use crate::language::syntax::tree::Primitive::{self, *};

impl Lowering<'_> {
    pub(super) fn apply(&mut self, function: Primitive, parts: &[NodeId], expr: &Expr) -> NodeId {
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
        let graph = &mut self.graph;
        let value = match function {
            Add => graph.add(a, b),
            Subtract => graph.subtract(a, b),
            Multiply => graph.multiply(a, b),
            Divide if matches!(graph[b].bounds, Bounds { wide: false, low: 0.0, high: 1.0.. }) => {
                // A whole divisor that is not 0 is at least 1, which bounds the quotient.
                let one = graph.constant(1.0);
                let (is_zero, divisor) = (graph.less(b, one), graph.max(b, one));
                self.fail_if(is_zero, RuntimeProblem::Division, b, expr);
                self.graph.divide(a, divisor)
            }
            Divide => graph.divide(a, b),
            Power => graph.power(a, b),
            Sqrt => {
                let is_negative = graph.less(a, ZERO);
                self.fail_if(is_negative, RuntimeProblem::NotFinite, ZERO, expr);
                self.graph.sqrt(a)
            }
            Exp => {
                let base = graph.constant(std::f64::consts::E);
                graph.power(base, a)
            }
            Ln => graph.ln(a),
            Log => {
                let [of_value, of_base] = [a, b].map(|part| self.apply(Ln, &[part], expr));
                self.apply(Divide, &[of_value, of_base], expr)
            }
            Mod => {
                graph.dividends.push(a);
                let quotient = self.apply(Divide, &[a, b], expr);
                let times = self.graph.floor(quotient);
                let covered = self.apply(Multiply, &[times, b], expr);
                let left = self.apply(Subtract, &[a, covered], expr);
                // If the quotient was rounded up within tolerance, a tiny remainder of the wrong sign becomes 0.
                let is_negative = self.graph.compare(b, ZERO, Rounding::Exact);
                let (below, above) = (self.graph.min(left, ZERO), self.graph.max(left, ZERO));
                self.graph.select(is_negative, below, above)
            }
            Not => graph.not(a),
            Less => graph.less(a, b),
            Greater => graph.less(b, a),
            Unequal => graph.unequal(a, b),
            Min => parts[1..].iter().fold(a, |least, &part| graph.min(least, part)),
            Max => parts[1..].iter().fold(a, |most, &part| graph.max(most, part)),
            Clamp => graph.clamp(a, b, parts[2]),
            Abs => {
                let negated = graph.subtract(ZERO, a);
                let size = graph.max(a, negated);
                graph.max(size, ZERO)
            }
            Floor => graph.floor(a),
            Ceil => graph.ceil(a),
            Round => graph.round(a),
            Trunc => {
                let is_negative = graph.compare(a, ZERO, Rounding::Exact);
                let (up, down) = (graph.ceil(a), graph.floor(a));
                graph.select(is_negative, up, down)
            }
            AtMost => self.opposite_of(Greater, parts, expr),
            AtLeast => self.opposite_of(Less, parts, expr),
            Equal => self.opposite_of(Unequal, parts, expr),
        };
        // The other functions are finite wherever their inputs are, or have checked their own steps.
        let (problem, operand) = match function {
            Divide => (RuntimeProblem::Division, b),
            Add | Subtract | Multiply | Power | Sqrt | Exp | Ln => {
                (RuntimeProblem::NotFinite, ZERO)
            }
            _ => return value,
        };
        let is_not_finite = self.graph.not_finite(value);
        self.fail_if(is_not_finite, problem, operand, expr);
        if value == NOT_FINITE { ZERO } else { value }
    }

    fn opposite_of(&mut self, comparison: Primitive, parts: &[NodeId], expr: &Expr) -> NodeId {
        let holds = self.apply(comparison, parts, expr);
        self.graph.not(holds)
    }

    /// Rows that the key cannot reach fold away.
    pub(super) fn look_up(&mut self, table: usize, key: NodeId, expr: &Expr) -> NodeId {
        let rows = &self.values.shared.tables[table];
        let (mut found, mut is_below) = (ZERO, TRUE);
        for &(row_key, value) in rows.iter().rev() {
            let [value, row_key] = [value, row_key].map(|number| self.graph.constant(number));
            found = self.graph.select(is_below, value, found);
            is_below = self.graph.less(key, row_key);
        }
        self.fail_if(is_below, RuntimeProblem::NoRow, key, expr);
        found
    }

    pub(super) fn cell(&mut self, chart: usize, words: &[NodeId]) -> NodeId {
        let (names, cells) = (&self.rules.names, &self.values.shared.charts[chart]);
        let rows = names.choices[names.charts[chart].keys[0]].words.len();
        let (width, column) = (cells.len() / rows, words.get(1).copied().unwrap_or(ZERO));
        self.grid([words[0], column], [rows, width], |row, column| cells[row * width + column])
    }

    /// Looks a value up by two indices, each of which is below its size.
    pub(super) fn grid(
        &mut self,
        indices: [NodeId; 2],
        [rows, width]: [usize; 2],
        cell: impl Fn(usize, usize) -> f64,
    ) -> NodeId {
        let [row, column] = [(indices[0], rows), (indices[1], width)].map(|(index, size)| {
            let last = self.graph.constant(size as f64 - 1.0);
            self.graph.clamp(index, ZERO, last)
        });
        self.per_entry(&[row, column], |this, indices| {
            let graph = &mut this.graph;
            match [0, 1].map(|it| graph.value(indices[it])) {
                [Some(row), _] => graph.table(indices[1], |column| cell(row as usize, column)),
                [_, Some(column)] => graph.table(indices[0], |row| cell(row, column as usize)),
                _ => {
                    let start = graph.table(indices[0], |row| (row * width) as f64);
                    let index = graph.add(start, indices[1]);
                    graph.table(index, |index| cell(index / width, index % width))
                }
            }
        })
    }

    /// Lowers a function without rolls. If its inputs are constants and tables of one index, as the stats of one fighter
    /// are, it is worked out for each entry and becomes a table too.
    pub(super) fn per_entry(
        &mut self,
        inputs: &[NodeId],
        function: impl Fn(&mut Self, &[NodeId]) -> NodeId,
    ) -> NodeId {
        self.tabulate(inputs, &function).unwrap_or_else(|| function(self, inputs))
    }

    fn tabulate(
        &mut self,
        inputs: &[NodeId],
        function: &dyn Fn(&mut Self, &[NodeId]) -> NodeId,
    ) -> Option<NodeId> {
        let graph = &self.graph;
        let mut varying = inputs.iter().filter(|&&input| graph.value(input).is_none());
        let index = graph.index_of(*varying.next()?)?;
        if varying.any(|&input| graph.index_of(input) != Some(index)) {
            return None;
        }
        let Bounds { low, high, .. } = graph[index].bounds;
        let entry = |at| {
            let constant = |&input: &NodeId| self.graph.constant(self.graph.entry(input, at));
            let constants = Vec::from_iter(inputs.iter().map(constant));
            self.trial = Some(false);
            let value = function(self, &constants);
            self.graph.value(value).filter(|_| self.trial.take() == Some(false))
        };
        let entries = Option::<Vec<_>>::from_iter((low as i32..=high as i32).map(entry));
        self.trial = None;
        Some(self.graph.tabulated(index, &entries?))
    }
}
