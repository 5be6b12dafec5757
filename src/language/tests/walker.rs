//! The oracle: one fight at a time, straight down the tree, in doubles and with real branches.
//!
//! It shares the parser, the engine's dice, the list of fine rolls and the scalar boundary rule with the product, and nothing else.

use fearless_simd::prelude::*;

use crate::engine::contract::rounding::{ceil, floor, less, round, trunc};
use crate::engine::{
    At, Blows, Column, Counter, Fight, Ints, Key, Layout, Mask, MaskExt, Observer, RuntimeError,
    Side, Wave,
};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::tree::{
    Expr, ExprKind, Primitive, RollKind, Routine, Rules, Stage, TextRange,
};

pub struct Walker<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    layout: Layout,
    /// The halves of a double, for each state and side.
    states: Vec<[Column; 2]>,
    counters: Vec<Counter>,
}

impl<'a> Walker<'a> {
    pub fn new(rules: &'a Rules, values: &'a MatchupValues) -> Self {
        let [hero, foe] = Side::BOTH.map(|side| values.full_health(side) as i32);
        let mut layout = Layout::new(&[hero], &[foe]);
        Side::BOTH.into_iter().for_each(|side| layout.allow_healing(side));
        let firsts = values.initial_states.iter().flat_map(|first| [first.to_bits(); 2]);
        let states = firsts
            .map(|bits| [bits as i32, (bits >> 32) as i32].map(|half| layout.add_column(half)))
            .collect();
        let counters = (0..2 * rules.names.counters.len()).map(|_| layout.add_counter()).collect();
        Self { rules, values, layout, states, counters }
    }
}

impl Fight for Walker<'_> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        for fight in 0..wave.fights() {
            let (at, lane) = (Wave::<S>::vector_at(fight), fight % Ints::<S>::LEN);
            let mut walk = Walk { game: self, wave, at, lane, actor: 0, path: Vec::new() };
            if let Err(span) = walk.play_round() {
                let (line, column) = self.rules.line_and_column(&span);
                let (problem, [remedy, hero, foe]) =
                    (format!(":{line}:{column}:"), Default::default());
                return wave.fail(RuntimeError { problem, remedy, hero, foe });
            }
        }
    }
}

/// This is a value, or the place of the expression that has none.
type Walked = Result<f64, TextRange>;

/// One round of the fight in one lane. A condition is any number but 0.
struct Walk<'a, 'w, S: Simd> {
    game: &'a Walker<'a>,
    wave: &'a mut Wave<'w, S>,
    at: At,
    lane: usize,
    actor: usize,
    path: Vec<usize>,
}

impl<S: Simd> Walk<'_, '_, S> {
    fn only(&self) -> Mask<S> {
        Mask::<S>::from_bitmask(self.wave.simd(), 1 << self.lane)
    }

    fn alone(&self, value: f64) -> Ints<S> {
        self.only().keep(Ints::<S>::splat(self.wave.simd(), value as i32))
    }

    fn get(&self, column: Column) -> i32 {
        self.wave.get(column, self.at)[self.lane]
    }

    fn set(&mut self, column: Column, value: i32) {
        self.wave.lanes_mut(column, self.at)[self.lane] = value;
    }

    fn health(&self, side: usize) -> f64 {
        self.get(self.game.layout.health(side)).into()
    }

    fn play_round(&mut self) -> Result<(), TextRange> {
        if self.wave.round() == 1 {
            self.stage(Stage::Start, 0)?;
            self.stage(Stage::Start, 1)?;
        }
        let first =
            usize::from(less(self.stage(Stage::Initiative, 0)?, self.stage(Stage::Initiative, 1)?));
        let stages =
            [(Stage::Turn, first), (Stage::Turn, 1 - first), (Stage::End, 0), (Stage::End, 1)];
        stages.into_iter().try_for_each(|(stage, actor)| self.stage(stage, actor).map(drop))
    }

    fn is_over(&self) -> bool {
        self.health(0) == 0.0 || self.health(1) == 0.0
    }

    fn stage(&mut self, stage: Stage, actor: usize) -> Walked {
        (self.actor, self.path) = (actor, vec![actor, stage as usize]);
        match self.game.rules.stage(stage, self.game.values.fighters[actor].role) {
            Some(routine) if !self.is_over() => self.call(routine, Vec::new()),
            _ => Ok(0.0),
        }
    }

    fn call(&mut self, routine: &Routine, mut locals: Vec<f64>) -> Walked {
        locals.resize(routine.locals.len(), f64::NAN);
        if routine.has_effects && self.is_over() {
            Ok(0.0)
        } else {
            self.walk(&routine.body, routine, &mut locals)
        }
    }

    fn walk(&mut self, expr: &Expr, routine: &Routine, locals: &mut [f64]) -> Walked {
        let mut part =
            |this: &mut Self, index: usize| this.walk(&expr.parts[index], routine, locals);
        match expr.kind {
            ExprKind::If => {
                return if part(self, 0)? != 0.0 { part(self, 1) } else { part(self, 2) };
            }
            ExprKind::And => return Ok(flag(part(self, 0)? != 0.0 && part(self, 1)? != 0.0)),
            ExprKind::Or => return Ok(flag(part(self, 0)? != 0.0 || part(self, 1)? != 0.0)),
            ExprKind::Repeat(Some(most)) => {
                for pass in 0..most.min(floor(part(self, 0)?) as usize) {
                    if routine.has_effects && self.is_over() {
                        break;
                    }
                    self.path.push(pass);
                    part(self, 1)?;
                    self.path.pop();
                }
                return Ok(0.0);
            }
            _ => {}
        }
        let parts =
            (0..expr.parts.len()).map(|index| part(self, index)).collect::<Result<Vec<_>, _>>()?;
        let value = match expr.kind {
            ExprKind::Local(local) => Some(locals[local]),
            ExprKind::Let(local) | ExprKind::SetLocal(local) => {
                locals[local] = parts[0];
                Some(0.0)
            }
            ExprKind::Call(routine, site) => {
                self.path.push(site.0);
                let value = self.call(&self.game.rules.routines[routine], parts)?;
                self.path.pop();
                Some(value)
            }
            kind => self.evaluate(kind, &parts),
        };
        value.and_then(finite).ok_or(expr.span.clone())
    }

    fn evaluate(&mut self, kind: ExprKind, parts: &[f64]) -> Option<f64> {
        let (actor, Walker { values, states, counters, .. }) = (self.actor, self.game);
        let who = parts.first().map_or(0, |&who| who as usize);
        let amount = parts.get(1).map_or(0.0, |&value| round(value).clamp(0.0, 2e9));
        Some(match kind {
            ExprKind::Number(number) => number,
            ExprKind::Flag(holds) => flag(holds),
            ExprKind::Own => actor as f64,
            ExprKind::Foe => (1 - actor) as f64,
            ExprKind::MaxHealth => values.fighters[who].stats[0],
            ExprKind::Constant(constant, _) => values.constants[constant],
            ExprKind::Round => self.wave.round().into(),
            ExprKind::Stat(stat, _) => values.fighters[who].stats[stat],
            ExprKind::State(state) => {
                let [low, high] = states[2 * state + who].map(|half| self.get(half) as u32);
                f64::from_bits(u64::from(low) | u64::from(high) << 32)
            }
            ExprKind::Health => self.health(who),
            ExprKind::Block => parts.last().copied().unwrap_or(0.0),
            ExprKind::Apply(function) => apply(function, parts)?,
            ExprKind::Lookup(table) => {
                values.tables[table].iter().rfind(|row| !less(parts[0], row.0))?.1
            }
            ExprKind::Roll(roll, site) => {
                let key = |die| Key::new(&[&self.path[..], &[site.0, die]].concat());
                rolled(roll, parts, |die| self.unit(key(die)))?
            }
            ExprKind::SetState(state) => {
                let ([low, high], bits) = (states[2 * state + who], parts[1].to_bits());
                self.set(low, bits as i32);
                self.set(high, (bits >> 32) as i32);
                0.0
            }
            ExprKind::AddToCounter(_) if less(parts[1], 0.0) => return None,
            ExprKind::AddToCounter(counter) => {
                self.wave.add(counters[2 * counter + who], amount as u128);
                0.0
            }
            ExprKind::Heal if self.health(who) > 0.0 => {
                let (side, health) = (who, self.health(who));
                let restored = amount.min(values.fighters[side].stats[0] - health);
                self.set(self.game.layout.health(side), (health + restored) as i32);
                self.wave.note_regained(Side::BOTH[side], self.at, self.alone(restored));
                restored
            }
            _ if self.is_over() => 0.0,
            ExprKind::Miss => self.attempt(None),
            ExprKind::Hit => self.attempt(Some((amount, parts[2] != 0.0))),
            ExprKind::Damage => self.hurt(who, amount),
            _ => unreachable!("{kind:?} is walked"),
        })
    }

    fn unit(&self, key: Key) -> f64 {
        if self.game.values.fine_rolls.contains(&key) {
            let units = self.wave.fine_unit(key, self.at);
            return [units.0, units.1][self.lane / S::f64s::LEN][self.lane % S::f64s::LEN];
        }
        let place = self.wave.draw(key, self.at).rolls()[0].place()[self.lane];
        (f64::from(place) + 0.5) / 4_294_967_296.0
    }

    fn attempt(&mut self, landed: Option<(f64, bool)>) -> f64 {
        let (side, only, simd) = (Side::BOTH[self.actor], self.only(), self.wave.simd());
        let mut blows = Blows::new(simd);
        blows.attempts.add(only);
        if let Some((amount, critical)) = landed {
            blows.hits.add(only);
            blows.crits.add(only & Mask::<S>::splat(simd, critical));
            self.wave.sample_blows(side, only, self.alone(amount));
        }
        self.wave.add_blows(side, blows);
        landed.map_or(0.0, |(amount, _)| self.hurt(1 - self.actor, amount))
    }

    fn hurt(&mut self, side: usize, amount: f64) -> f64 {
        let removed = amount.min(self.health(side));
        self.set(self.game.layout.health(side), (self.health(side) - removed) as i32);
        removed
    }
}

fn flag(holds: bool) -> f64 {
    -f64::from(u8::from(holds))
}

fn finite(value: f64) -> Option<f64> {
    value.is_finite().then_some(value)
}

fn apply(function: Primitive, parts: &[f64]) -> Option<f64> {
    let (a, b) = (parts[0], parts[parts.len().min(2) - 1]);
    Some(match function {
        Primitive::Add => a + b,
        Primitive::Subtract => a - b,
        Primitive::Multiply => a * b,
        Primitive::Divide => a / b,
        Primitive::Power if b == 2.0 => a * a,
        Primitive::Power if a < 0.0 && !less(a, 0.0) => libm::pow(0.0, b),
        Primitive::Power => libm::pow(a, b),
        Primitive::Mod => {
            let left = finite(a - finite(floor(finite(a / b)?) * b)?)?;
            if b < 0.0 { left.min(0.0) } else { left.max(0.0) }
        }
        Primitive::Min => parts.iter().copied().fold(a, f64::min),
        Primitive::Max => parts.iter().copied().fold(a, f64::max),
        Primitive::Clamp => a.max(b).min(parts[2]),
        Primitive::Abs => a.abs(),
        Primitive::Floor => floor(a),
        Primitive::Ceil => ceil(a),
        Primitive::Trunc => trunc(a),
        Primitive::Round => round(a),
        Primitive::Sqrt if less(a, 0.0) => return None,
        Primitive::Sqrt => a.max(0.0).sqrt(),
        Primitive::Exp => return apply(Primitive::Power, &[std::f64::consts::E, a]),
        Primitive::Ln => libm::log(a),
        Primitive::Log => finite(libm::log(a))? / finite(libm::log(b))?,
        Primitive::Less => flag(less(a, b)),
        Primitive::AtMost => flag(!less(b, a)),
        Primitive::Greater => flag(less(b, a)),
        Primitive::AtLeast => flag(!less(a, b)),
        Primitive::Equal => flag(!less(a, b) && !less(b, a)),
        Primitive::Unequal => flag(less(a, b) || less(b, a)),
        Primitive::Not => flag(a == 0.0),
    })
}

fn rolled(roll: RollKind, parts: &[f64], unit: impl Fn(usize) -> f64) -> Option<f64> {
    match roll {
        RollKind::KeepHighest
        | RollKind::KeepLowest
        | RollKind::Exploding
        | RollKind::Successes => None,
        RollKind::Chance => Some(flag(unit(0) < parts[0])),
        RollKind::Uniform => {
            (!less(parts[1], parts[0])).then(|| parts[0] + unit(0) * (parts[1] - parts[0]))
        }
        RollKind::Random => {
            let (low, high) = (ceil(parts[0]), floor(parts[1]));
            (low <= high).then(|| low + (unit(0) * (high - low + 1.0)).floor())
        }
        RollKind::Dice => {
            let (count, sides) = (floor(parts[0]), floor(parts[1]));
            let is_sound = count == 0.0 || (1.0..=100.0).contains(&count) && sides >= 1.0;
            is_sound.then(|| (0..count as usize).map(|die| (unit(die) * sides).floor() + 1.0).sum())
        }
    }
}
