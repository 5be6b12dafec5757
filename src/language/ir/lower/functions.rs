//! Arithmetic, tables and rolls, each with the checks that its bounds cannot rule out.

use super::{Lowering, Subject, Trouble};
use crate::engine::Key;
use crate::language::ir::graph::{BROKEN, FALSE, Id, Rounding, ZERO};
use crate::language::syntax::tree::{Expr, Function, MAX_DICE, Roll, Site};

impl Lowering<'_> {
    pub(super) fn apply(&mut self, function: Function, parts: &[Id], expr: &Expr) -> Id {
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
        let graph = &mut self.graph;
        let value = match function {
            Function::Add => graph.add(a, b),
            Function::Subtract => graph.subtract(a, b),
            Function::Multiply => graph.multiply(a, b),
            Function::Divide => return self.quotient(a, b, expr),
            Function::Power => graph.power(a, b),
            Function::Sqrt => {
                let is_negative = graph.less(a, ZERO);
                self.fail_if(is_negative, Trouble::NotFinite, ZERO, expr);
                self.graph.sqrt(a)
            }
            Function::Exp => {
                let base = graph.constant(std::f64::consts::E);
                graph.power(base, a)
            }
            Function::Ln => graph.ln(a),
            Function::Log => {
                let [of_value, of_base] =
                    [a, b].map(|part| self.apply(Function::Ln, &[part], expr));
                return self.quotient(of_value, of_base, expr);
            }
            Function::Mod => {
                let quotient = self.quotient(a, b, expr);
                let times = self.graph.floor(quotient);
                let covered = self.apply(Function::Multiply, &[times, b], expr);
                let left = self.apply(Function::Subtract, &[a, covered], expr);
                // Where a hair was missing to the last multiple, that hair has the wrong sign.
                let is_negative = self.graph.compare(b, ZERO, Rounding::Exact);
                let (below, above) = (self.graph.min(left, ZERO), self.graph.max(left, ZERO));
                return self.graph.select(is_negative, below, above);
            }
            _ => return self.total(function, parts, [a, b]),
        };
        self.checked(value, Trouble::NotFinite, ZERO, expr)
    }

    /// The functions that have a value wherever their inputs do.
    fn total(&mut self, function: Function, parts: &[Id], [a, b]: [Id; 2]) -> Id {
        let graph = &mut self.graph;
        let opposite = match function {
            Function::Min => {
                return parts[1..].iter().fold(a, |least, &part| graph.min(least, part));
            }
            Function::Max => return parts[1..].iter().fold(a, |most, &part| graph.max(most, part)),
            Function::Clamp => {
                let raised = graph.max(a, b);
                return graph.min(raised, parts[2]);
            }
            Function::Abs => {
                let negated = graph.subtract(ZERO, a);
                let size = graph.max(a, negated);
                return graph.max(size, ZERO);
            }
            Function::Floor => return graph.floor(a),
            Function::Ceil => return graph.ceil(a),
            Function::Round => return graph.round(a),
            Function::Trunc => {
                let (is_negative, up, down) =
                    (graph.compare(a, ZERO, Rounding::Exact), graph.ceil(a), graph.floor(a));
                return graph.select(is_negative, up, down);
            }
            Function::Less => return graph.less(a, b),
            Function::Greater => return graph.less(b, a),
            Function::Unequal => {
                let (below, above) = (graph.less(a, b), graph.less(b, a));
                return graph.or(below, above);
            }
            Function::AtMost => graph.less(b, a),
            Function::AtLeast => graph.less(a, b),
            Function::Equal => self.total(Function::Unequal, parts, [a, b]),
            _ => a,
        };
        self.graph.not(opposite)
    }

    fn quotient(&mut self, dividend: Id, divisor: Id, expr: &Expr) -> Id {
        let quotient = self.graph.divide(dividend, divisor);
        self.checked(quotient, Trouble::Division, divisor, expr)
    }

    fn checked(&mut self, value: Id, trouble: Trouble, witness: Id, expr: &Expr) -> Id {
        let is_broken = self.graph.not_finite(value);
        self.fail_if(is_broken, trouble, witness, expr);
        if value == BROKEN { ZERO } else { value }
    }

    /// Rows that the key cannot reach fold away.
    pub(super) fn look_up(&mut self, table: usize, key: Id, expr: &Expr) -> Id {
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
        self.fail_if(has_no_row, Trouble::NoRow, key, expr);
        found
    }

    pub(super) fn roll(&mut self, roll: Roll, site: Site, parts: &[Id], expr: &Expr) -> Id {
        let (a, b) = (parts[0], parts.get(1).copied().unwrap_or(ZERO));
        let key = self.key(site, 0);
        let value = match roll {
            Roll::Chance => {
                if self.notes.is_some() {
                    let unit = self.graph.unit(key);
                    self.note(|| Subject::Chance, [unit, a]);
                }
                return self.graph.chance(key, a);
            }
            Roll::Dice => self.dice(site, a, b, expr),
            Roll::Random => {
                let (low, high, one) =
                    (self.graph.ceil(a), self.graph.floor(b), self.graph.constant(1.0));
                let width = self.width(low, high, expr);
                let width = self.graph.max(width, ZERO);
                let sides = self.graph.add(width, one);
                let above_low = self.graph.die(key, sides);
                self.apply(Function::Add, &[above_low, low], expr)
            }
            Roll::Uniform => {
                let (width, unit) = (self.width(a, b, expr), self.graph.unit(key));
                let above_low = self.graph.multiply(unit, width);
                self.apply(Function::Add, &[above_low, a], expr)
            }
        };
        self.note(|| Subject::Roll(expr.span.clone()), [value, ZERO]);
        value
    }

    fn width(&mut self, low: Id, high: Id, expr: &Expr) -> Id {
        let is_empty = self.graph.less(high, low);
        self.fail_if(is_empty, Trouble::EmptyRange, ZERO, expr);
        self.apply(Function::Subtract, &[high, low], expr)
    }

    fn dice(&mut self, site: Site, count: Id, sides: Id, expr: &Expr) -> Id {
        let graph = &mut self.graph;
        let (count, sides) = (graph.floor(count), graph.floor(sides));
        let (one, most) = (graph.constant(1.0), graph.constant(MAX_DICE as f64));
        let (too_few, too_many) = (graph.less(count, ZERO), graph.less(most, count));
        let (has_dice, has_no_sides) = (graph.less(ZERO, count), graph.less(sides, one));
        let (bad_count, bad_sides) =
            (graph.or(too_few, too_many), graph.and(has_dice, has_no_sides));
        self.fail_if(bad_count, Trouble::DiceCount, count, expr);
        self.fail_if(bad_sides, Trouble::DiceSides, sides, expr);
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
            sum = self.apply(Function::Add, &[sum, face], expr);
        }
        sum
    }

    fn key(&self, site: Site, die: usize) -> Key {
        Key::new(&[self.path.as_slice(), &[site.0, die]].concat())
    }
}
