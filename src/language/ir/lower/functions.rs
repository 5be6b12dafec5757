//! Lowers arithmetic, tables and rolls, each with the checks that its bounds cannot rule out.

use super::{Lowering, RuntimeProblem, TraceKind};
use crate::engine::Key;
use crate::language::ir::fine_rolls::FEW_VALUES;
use crate::language::ir::graph::{Bounds, FALSE, NOT_FINITE, NodeId, Rounding, TRUE, ZERO};
use crate::language::syntax::tree::Primitive::{self, *};
use crate::language::syntax::tree::{Expr, MAX_DICE, RollKind, SiteId};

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
            Unequal => {
                let (below, above) = (graph.less(a, b), graph.less(b, a));
                graph.or(below, above)
            }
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
        let rows = &self.values.tables[table];
        let (mut found, mut is_below) = (ZERO, TRUE);
        for &(row_key, value) in rows.iter().rev() {
            let [value, row_key] = [value, row_key].map(|number| self.graph.constant(number));
            found = self.graph.select(is_below, value, found);
            is_below = self.graph.less(key, row_key);
        }
        self.fail_if(is_below, RuntimeProblem::NoRow, key, expr);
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
            RollKind::KeepHighest
            | RollKind::KeepLowest
            | RollKind::Exploding
            | RollKind::Successes => {
                unimplemented!("{roll:?} is not lowered yet")
            }
            RollKind::Random => {
                let (low, high, one) =
                    (self.graph.ceil(a), self.graph.floor(b), self.graph.constant(1.0));
                let width = self.width(low, high, expr);
                let width = self.graph.max(width, ZERO);
                let sides = self.graph.add(width, one);
                let above_low = self.die(key, sides);
                self.apply(Add, &[above_low, low], expr)
            }
            RollKind::Uniform => {
                let (width, unit) = (self.width(a, b, expr), self.wide_unit(key));
                let above_low = self.graph.multiply(unit, width);
                self.apply(Add, &[above_low, a], expr)
            }
        };
        self.trace(|| TraceKind::Roll(expr.span.clone()), [value, ZERO]);
        value
    }

    /// Rolls a number between 0 and 1 whose low bits may matter.
    fn wide_unit(&mut self, key: Key) -> NodeId {
        self.graph.wide_rolls.insert(key);
        let is_fine = self.values.fine_rolls.contains(&key);
        if is_fine { self.graph.fine_unit(key) } else { self.graph.unit(key) }
    }

    /// Rolls a whole number from 0 to `sides - 1`.
    fn die(&mut self, key: Key, sides: NodeId) -> NodeId {
        // The hero's turn is lowered twice, and both copies must roll alike even if their bounds differ.
        let is_wide =
            self.graph[sides].bounds.high > FEW_VALUES || self.values.fine_rolls.contains(&key);
        let unit = if is_wide { self.wide_unit(key) } else { self.graph.unit(key) };
        self.graph.die(unit, sides)
    }

    fn width(&mut self, low: NodeId, high: NodeId, expr: &Expr) -> NodeId {
        let is_empty = self.graph.less(high, low);
        self.fail_if(is_empty, RuntimeProblem::EmptyRange, ZERO, expr);
        self.apply(Subtract, &[high, low], expr)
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
            let from_zero = self.die(key, sides);
            let face = self.graph.add(from_zero, one);
            let face = self.graph.select(is_rolled, face, ZERO);
            sum = self.apply(Add, &[sum, face], expr);
        }
        sum
    }

    fn key(&self, site: SiteId, die: usize) -> Key {
        Key::new(&[self.path.as_slice(), &[site.0, die]].concat())
    }
}
