//! Lowers arithmetic, tables and rolls, each with the checks that its bounds cannot rule out.

use super::{Lowering, RuntimeProblem, TraceKind};
use crate::engine::Key;
use crate::language::ir::graph::{FALSE, Graph, NodeId, Rounding, ZERO};
use crate::language::syntax::tree::{Expr, MAX_DICE, Primitive, RollKind, SiteId};

impl Lowering<'_> {
    pub(super) fn apply(&mut self, function: Primitive, parts: &[NodeId], expr: &Expr) -> NodeId {
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
        let graph = &mut self.graph;
        let value = match function {
            Primitive::Add => graph.add(a, b),
            Primitive::Subtract => graph.subtract(a, b),
            Primitive::Multiply => graph.multiply(a, b),
            Primitive::Divide => return self.quotient(a, b, expr),
            Primitive::Power => graph.power(a, b),
            Primitive::Sqrt => {
                let is_negative = graph.less(a, ZERO);
                self.fail_if(is_negative, RuntimeProblem::NotFinite, ZERO, expr);
                self.graph.sqrt(a)
            }
            Primitive::Exp => {
                let base = graph.constant(std::f64::consts::E);
                graph.power(base, a)
            }
            Primitive::Ln => graph.ln(a),
            Primitive::Log => {
                let [of_value, of_base] =
                    [a, b].map(|part| self.apply(Primitive::Ln, &[part], expr));
                return self.quotient(of_value, of_base, expr);
            }
            Primitive::Mod => {
                let quotient = self.quotient(a, b, expr);
                let times = self.graph.floor(quotient);
                let covered = self.apply(Primitive::Multiply, &[times, b], expr);
                let left = self.apply(Primitive::Subtract, &[a, covered], expr);
                // If the quotient was rounded up within tolerance, the tiny remainder has the wrong sign and becomes
                // 0.
                let is_negative = self.graph.compare(b, ZERO, Rounding::Exact);
                let (below, above) = (self.graph.min(left, ZERO), self.graph.max(left, ZERO));
                return self.graph.select(is_negative, below, above);
            }
            _ => return infallible(graph, function, parts),
        };
        self.finite(value, None, expr)
    }

    fn quotient(&mut self, dividend: NodeId, divisor: NodeId, expr: &Expr) -> NodeId {
        let quotient = self.graph.divide(dividend, divisor);
        self.finite(quotient, Some(divisor), expr)
    }

    /// Rows that the key cannot reach fold away.
    pub(super) fn look_up(&mut self, table: usize, key: NodeId, expr: &Expr) -> NodeId {
        let rows = &self.values.tables[table];
        let (mut found, mut next_key) = (ZERO, None);
        let is_below = |this: &mut Self, row_key: f64| {
            let row_key = this.graph.constant(row_key);
            this.graph.less(key, row_key)
        };
        for &(row_key, value) in rows.iter().rev() {
            let value = self.graph.constant(value);
            found = match next_key.replace(row_key).map(|next_key| is_below(self, next_key)) {
                Some(is_below_the_next) => self.graph.select(is_below_the_next, value, found),
                None => value,
            };
        }
        let has_no_row = next_key.map_or(FALSE, |first_key| is_below(self, first_key));
        self.fail_if(has_no_row, RuntimeProblem::NoRow, key, expr);
        found
    }

    pub(super) fn roll(
        &mut self,
        roll: RollKind,
        site: SiteId,
        parts: &[NodeId],
        expr: &Expr,
    ) -> NodeId {
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
        let key = self.key(site, 0);
        let value = match roll {
            RollKind::Chance => {
                if self.traces.is_some() {
                    let unit = self.graph.unit(key);
                    self.trace(|| TraceKind::Chance, [unit, a]);
                }
                return self.graph.chance(key, a);
            }
            RollKind::Dice => self.dice(site, a, b, expr),
            RollKind::Random => {
                let (low, high, one) =
                    (self.graph.ceil(a), self.graph.floor(b), self.graph.constant(1.0));
                let width = self.width(low, high, expr);
                let width = self.graph.max(width, ZERO);
                let sides = self.graph.add(width, one);
                let above_low = self.graph.die(key, sides);
                self.apply(Primitive::Add, &[above_low, low], expr)
            }
            RollKind::Uniform => {
                let (width, unit) = (self.width(a, b, expr), self.graph.unit(key));
                let above_low = self.graph.multiply(unit, width);
                self.apply(Primitive::Add, &[above_low, a], expr)
            }
        };
        self.trace(|| TraceKind::Roll(expr.span.clone()), [value, ZERO]);
        value
    }

    fn width(&mut self, low: NodeId, high: NodeId, expr: &Expr) -> NodeId {
        let is_empty = self.graph.less(high, low);
        self.fail_if(is_empty, RuntimeProblem::EmptyRange, ZERO, expr);
        self.apply(Primitive::Subtract, &[high, low], expr)
    }

    fn dice(&mut self, site: SiteId, count: NodeId, sides: NodeId, expr: &Expr) -> NodeId {
        let graph = &mut self.graph;
        let (count, sides) = (graph.floor(count), graph.floor(sides));
        let (one, most) = (graph.constant(1.0), graph.constant(MAX_DICE as f64));
        let (too_few, too_many) = (graph.less(count, ZERO), graph.less(most, count));
        let (has_dice, has_no_sides) = (graph.less(ZERO, count), graph.less(sides, one));
        let (bad_count, bad_sides) =
            (graph.or(too_few, too_many), graph.and(has_dice, has_no_sides));
        self.fail_if(bad_count, RuntimeProblem::DiceCount, count, expr);
        self.fail_if(bad_sides, RuntimeProblem::DiceSides, sides, expr);
        let (mut sum, sides) = (ZERO, self.graph.max(sides, one));
        for die in 0..MAX_DICE {
            let (key, rolled) = (self.key(site, die), self.graph.constant(die as f64));
            let is_rolled = self.graph.less(rolled, count);
            if is_rolled == FALSE {
                break;
            }
            let from_zero = self.graph.die(key, sides);
            let face = self.graph.add(from_zero, one);
            let face = self.graph.select(is_rolled, face, ZERO);
            sum = self.apply(Primitive::Add, &[sum, face], expr);
        }
        sum
    }

    fn key(&self, site: SiteId, die: usize) -> Key {
        Key::new(&[self.path.as_slice(), &[site.0, die]].concat())
    }
}

/// Lowers a function that has a finite value wherever its inputs do, and so needs no check.
fn infallible(graph: &mut Graph, function: Primitive, parts: &[NodeId]) -> NodeId {
    let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
    let mut opposite_of = |function| {
        let holds = infallible(graph, function, parts);
        graph.not(holds)
    };
    match function {
        Primitive::AtMost => opposite_of(Primitive::Greater),
        Primitive::AtLeast => opposite_of(Primitive::Less),
        Primitive::Equal => opposite_of(Primitive::Unequal),
        Primitive::Not => graph.not(a),
        Primitive::Less => graph.less(a, b),
        Primitive::Greater => graph.less(b, a),
        Primitive::Unequal => {
            let (below, above) = (graph.less(a, b), graph.less(b, a));
            graph.or(below, above)
        }
        Primitive::Min => parts[1..].iter().fold(a, |least, &part| graph.min(least, part)),
        Primitive::Max => parts[1..].iter().fold(a, |most, &part| graph.max(most, part)),
        Primitive::Clamp => {
            let raised = graph.max(a, b);
            graph.min(raised, parts[2])
        }
        Primitive::Abs => {
            let negated = graph.subtract(ZERO, a);
            let size = graph.max(a, negated);
            graph.max(size, ZERO)
        }
        Primitive::Floor => graph.floor(a),
        Primitive::Ceil => graph.ceil(a),
        Primitive::Round => graph.round(a),
        Primitive::Trunc => {
            let is_negative = graph.compare(a, ZERO, Rounding::Exact);
            let (up, down) = (graph.ceil(a), graph.floor(a));
            graph.select(is_negative, up, down)
        }
        _ => unreachable!("{function:?} needs a check"),
    }
}
