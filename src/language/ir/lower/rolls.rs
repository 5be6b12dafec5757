//! Lowers rolls, with the keys that [`keys`](crate::language::ir::keys) describes.

use super::loops::{Carried, Loop, Pass};
use super::{Lowering, RuntimeProblem, TraceKind};
use crate::engine::Key;
use crate::language::ir::fine_rolls::FEW_VALUES;
use crate::language::ir::graph::{Bounds, NodeId, Op, Source, TRUE, ZERO};
use crate::language::ir::keys::{EXPLOSION_STEP, KeyRecipe, PathPart, member_factor};
use crate::language::syntax::tree::Primitive::{Add, Subtract};
use crate::language::syntax::tree::{Expr, MAX_DICE, MAX_POOL, RollKind, SiteId, Stage};

/// A die counts as this many operations, where that decides whether dice are written out.
const DIE_SIZE: usize = 5;

/// All that the current code adds to the keys of its rolls.
pub(super) struct RollPath {
    /// This holds where the stage is played for one of the foe's side.
    side: NodeId,
    factor: NodeId,
    /// This counts the members that are being visited.
    depth: usize,
    pub parts: Vec<PathPart>,
}

impl RollPath {
    pub fn new(side: NodeId, factor: NodeId, stage: Stage) -> Self {
        Self { side, factor, depth: 0, parts: vec![PathPart::Fixed(stage as usize)] }
    }
}

impl Lowering<'_> {
    pub(super) fn member_factor(&mut self, depth: usize, who: NodeId) -> NodeId {
        let values = self.values;
        self.graph.table(who, |it| {
            member_factor(depth, values.side_of(it), values.position(it)).lane().into()
        })
    }

    /// Lowers code whose rolls are also keyed by a member of a set.
    pub(super) fn visiting(&mut self, who: NodeId, lower: impl FnOnce(&mut Self)) {
        self.path.depth += 1;
        let (outer, own) = (self.path.factor, self.member_factor(self.path.depth, who));
        self.path.factor =
            match [outer, own].map(|id| self.graph.value(id).map(|it| Key::from_lane(it as i32))) {
                [Some(outer), Some(own)] => self.graph.constant(outer.times(own).lane().into()),
                _ => self.graph.node(Op::Multiply, &[outer, own], Bounds::WORD),
            };
        lower(self);
        (self.path.factor, self.path.depth) = (outer, self.path.depth - 1);
    }

    fn source(&mut self, site: SiteId, die: PathPart) -> Source {
        let recipe = self.recipe(site, die);
        match [self.path.side, self.path.factor].map(|id| self.graph.value(id)) {
            [Some(side), Some(factor)] if recipe.is_fixed() => Source::Key(
                recipe.keys(&[])[usize::from(side != 0.0)].times(Key::from_lane(factor as i32)),
            ),
            _ if [self.path.side, self.path.factor].iter().all(|&id| self.graph[id].is_uniform) => {
                Source::Shared(self.keyed(Op::Key, recipe))
            }
            _ => Source::Drawn(self.keyed(Op::Draw, recipe)),
        }
    }

    fn recipe(&self, site: SiteId, die: PathPart) -> KeyRecipe {
        KeyRecipe([self.path.parts.as_slice(), &[PathPart::Fixed(site.0), die]].concat())
    }

    fn keyed(&mut self, op: fn(usize) -> Op, recipe: KeyRecipe) -> NodeId {
        let (recipe, _) = self.graph.keys.insert_full(recipe);
        self.graph.node(op(recipe), &[self.path.factor, self.path.side], Bounds::WORD)
    }

    pub(super) fn roll(
        &mut self,
        roll: RollKind,
        site: SiteId,
        parts: &[NodeId],
        expr: &Expr,
    ) -> NodeId {
        let [a, b, c] = [0, 1, 2].map(|part| parts.get(part).copied().unwrap_or(ZERO));
        let only = PathPart::Fixed(0);
        let value = match roll {
            RollKind::Chance => return self.chance(site, a),
            RollKind::Dice => {
                let sum = self.dice(site, a, b, expr);
                self.apply(Add, &[sum, c], expr)
            }
            RollKind::Random => {
                let low = self.per_entry(&[a], |this, it| this.graph.ceil(it[0]));
                let high = self.per_entry(&[b], |this, it| this.graph.floor(it[0]));
                let sides = self.per_entry(&[low, high], |this, it| {
                    let (width, one) = (this.width(it[0], it[1], expr), this.graph.constant(1.0));
                    let width = this.graph.max(width, ZERO);
                    this.graph.add(width, one)
                });
                let above_low = self.die(site, only, sides, expr);
                self.apply(Add, &[above_low, low], expr)
            }
            RollKind::Uniform => {
                let width = self.per_entry(&[a, b], |this, it| this.width(it[0], it[1], expr));
                let source = self.source(site, only);
                let unit = self.wide_unit(source, expr);
                let above_low = self.graph.multiply(unit, width);
                self.apply(Add, &[above_low, a], expr)
            }
            RollKind::KeepHighest => self.kept_dice(site, [a, b, c], true, expr),
            RollKind::KeepLowest => self.kept_dice(site, [a, b, c], false, expr),
            RollKind::Exploding => self.exploding_dice(site, [a, b, c], expr),
            RollKind::Successes => self.successes(site, a, b, expr),
        };
        self.trace(|| TraceKind::Roll(expr.span.clone()), [value, ZERO]);
        value
    }

    fn chance(&mut self, site: SiteId, share: NodeId) -> NodeId {
        let source = self.source(site, PathPart::Fixed(0));
        if self.traces.is_some() {
            let unit = self.graph.unit(source);
            self.trace(|| TraceKind::Chance, [unit, share]);
        }
        if self.graph.index_of(share).is_none() {
            return self.graph.chance(source, share);
        }
        let draw = self.keyed(Op::Draw, self.recipe(site, PathPart::Fixed(0)));
        self.graph.tabled_chance(draw, share)
    }

    fn is_fine(&self, source: Source, expr: &Expr) -> bool {
        match source {
            Source::Key(key) => self.values.is_fine(key, &expr.span),
            _ => self.values.fine_places.contains(&expr.span.start),
        }
    }

    /// Rolls a number between 0 and 1 whose low bits may matter.
    fn wide_unit(&mut self, source: Source, expr: &Expr) -> NodeId {
        self.graph.wide_rolls.insert(source, expr.span.start);
        if self.is_fine(source, expr) {
            self.graph.fine_unit(source)
        } else {
            self.graph.unit(source)
        }
    }

    /// Rolls a whole number from 0 to `sides - 1`.
    pub(super) fn die(
        &mut self,
        site: SiteId,
        die: PathPart,
        sides: NodeId,
        expr: &Expr,
    ) -> NodeId {
        let (source, Bounds { low, high, wide }) =
            (self.source(site, die), self.graph[sides].bounds);
        // The hero's turn is lowered twice, and both copies must roll alike even if their bounds differ.
        let unit = if high > FEW_VALUES || self.is_fine(source, expr) {
            self.wide_unit(source, expr)
        } else if low != high && !wide {
            return self.graph.small_die(source, sides);
        } else {
            self.graph.unit(source)
        };
        self.graph.die(unit, sides)
    }

    fn face(&mut self, site: SiteId, die: PathPart, sides: NodeId, expr: &Expr) -> NodeId {
        let (from_zero, one) = (self.die(site, die, sides, expr), self.graph.constant(1.0));
        self.graph.add(from_zero, one)
    }

    fn width(&mut self, low: NodeId, high: NodeId, expr: &Expr) -> NodeId {
        let is_empty = self.graph.less(high, low);
        self.fail_if(is_empty, RuntimeProblem::EmptyRange, ZERO, expr);
        self.apply(Subtract, &[high, low], expr)
    }

    /// Rounds a count down, and checks that it is from 0 to `most`.
    fn checked_count(
        &mut self,
        count: NodeId,
        most: usize,
        problem: RuntimeProblem,
        expr: &Expr,
    ) -> NodeId {
        let count = self.per_entry(&[count], |this, it| this.graph.floor(it[0]));
        let most = self.graph.constant(most as f64);
        let (too_few, too_many) = (self.graph.less(count, ZERO), self.graph.less(most, count));
        let is_bad = self.graph.or(too_few, too_many);
        self.fail_if(is_bad, problem, count, expr);
        count
    }

    fn dice(&mut self, site: SiteId, count: NodeId, sides: NodeId, expr: &Expr) -> NodeId {
        let count = self.checked_count(count, MAX_DICE, RuntimeProblem::DiceCount, expr);
        let sides = self.per_entry(&[sides], |this, it| this.graph.floor(it[0]));
        let one = self.graph.constant(1.0);
        let (has_dice, has_no_sides) = (self.graph.less(ZERO, count), self.graph.less(sides, one));
        let bad_sides = self.graph.and(has_dice, has_no_sides);
        self.fail_if(bad_sides, RuntimeProblem::DiceSides, sides, expr);
        let sides = self.graph.max(sides, one);
        let (Bounds { low, high, .. }, most_sides) =
            (self.graph[count].bounds, self.graph[sides].bounds);
        let (passes, sum) = (MAX_DICE.min(high as usize), self.push_variable(ZERO));
        // The sum is a double if one more die could make it so.
        let wide =
            most_sides.wide || Bounds::whole(0.0, most_sides.high * (passes as f64 + 1.0)).wide;
        let bounds =
            Bounds { low: 0.0, high: (most_sides.high * passes as f64).min(f64::MAX), wide };
        let carried = &[Carried::Bounded { variable: sum, bounds }];
        let plan = Loop {
            passes,
            size: DIE_SIZE,
            ends_early: (low as usize) < passes,
            has_effects: false,
            carried,
        };
        let due = |this: &mut Self, pass: Pass| [this.graph.less(pass.number, count); 2];
        self.lower_loop(&plan, due, |this, pass, is_rolled| {
            let face = this.face(site, pass.in_path, sides, expr);
            let face = this.graph.select(is_rolled, face, ZERO);
            this.variables[sum].value = this.apply(Add, &[this.variables[sum].value, face], expr);
        });
        let total = self.variables[sum].value;
        self.variables.truncate(sum);
        total
    }

    /// Keeps the fewer of those that are added up and those that are dropped in order, as each die is rolled.
    fn kept_dice(
        &mut self,
        site: SiteId,
        parts: [NodeId; 3],
        keeps_highest: bool,
        expr: &Expr,
    ) -> NodeId {
        let [count, _, kept] = parts.map(|part| self.graph[part].bounds.low as usize);
        let drops = count - kept < kept;
        let (mut extremes, mut all, wants_highest) =
            (Vec::<NodeId>::new(), ZERO, keeps_highest != drops);
        for die in 0..count {
            let mut face = self.face(site, PathPart::Fixed(die), parts[1], expr);
            all = self.apply(Add, &[all, face], expr);
            for held in &mut extremes {
                let (lower, higher) = (self.graph.min(*held, face), self.graph.max(*held, face));
                (*held, face) = if wants_highest { (higher, lower) } else { (lower, higher) };
            }
            extremes.push(face);
            extremes.truncate(kept.min(count - kept));
        }
        let part = extremes.into_iter().fold(ZERO, |sum, face| self.apply(Add, &[sum, face], expr));
        if !drops {
            return part;
        }
        let sum = self.apply(Subtract, &[all, part], expr);
        self.graph.restrict(sum, kept as f64, kept as f64 * self.graph[parts[1]].bounds.high);
        sum
    }

    fn exploding_dice(&mut self, site: SiteId, parts: [NodeId; 3], expr: &Expr) -> NodeId {
        let ([count, _, depth], sides) =
            (parts.map(|part| self.graph[part].bounds.low as usize), parts[1]);
        let mut sum = ZERO;
        for die in 0..count {
            let mut is_rolled = TRUE;
            for further in 0..=depth {
                let face =
                    self.face(site, PathPart::Fixed(die + EXPLOSION_STEP * further), sides, expr);
                let shown = self.graph.select(is_rolled, face, ZERO);
                sum = self.apply(Add, &[sum, shown], expr);
                let stops = self.graph.less(face, sides);
                let explodes = self.graph.not(stops);
                is_rolled = self.graph.and(is_rolled, explodes);
            }
        }
        sum
    }

    fn successes(&mut self, site: SiteId, count: NodeId, chance: NodeId, expr: &Expr) -> NodeId {
        let count = self.checked_count(count, MAX_POOL, RuntimeProblem::Pool, expr);
        let most = self.graph.constant(MAX_POOL as f64);
        let count = self.graph.clamp(count, ZERO, most);
        // This makes a whole number of a count that was a double.
        let count = self.graph.floor(count);
        let (Bounds { low, high, .. }, odds) =
            (self.graph[count].bounds, self.graph[chance].bounds);
        let bounds = Bounds::whole(
            if odds.low >= 1.0 { low } else { 0.0 },
            if odds.high > 0.0 { high } else { 0.0 },
        );
        let inputs = [
            self.reached(),
            self.keyed(Op::Draw, self.recipe(site, PathPart::Fixed(0))),
            count,
            self.graph.widen(chance),
        ];
        self.graph.node(Op::Successes, &inputs, bounds)
    }
}
