//! The oracle: one fight at a time, straight down the tree, in doubles and with real branches.
//!
//! It shares the parser, the engine's dice and the scalar boundary rule with the product, and nothing else.

use fearless_simd::prelude::*;

use crate::engine::contract::rounding::{ceil, floor, less, round, trunc};
use crate::engine::{
    Blows, Column, Counter, Fight, Ints, Key, Layout, Mask, Observer, RuntimeError, Side, Wave,
};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::tree::{
    Expr, ExprKind, Primitive, RollKind, Routine, Rules, Stage, TextRange, Who,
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
        let mut layout = Layout::new(hero, &[foe]);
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
            let (simd, at, lane) =
                (wave.simd(), Wave::<S>::vector_at(fight), fight % Ints::<S>::LEN);
            let get = |column| wave.get(column, at)[lane];
            let double = |&[low, high]: &[Column; 2]| {
                f64::from_bits(u64::from(get(low) as u32) | (get(high) as u64) << 32)
            };
            let mut walk = Walk {
                rules: self.rules,
                values: self.values,
                unit: &|key| {
                    (f64::from(wave.draw(key, at).rolls()[0].place()[lane]) + 0.5) / 4_294_967_296.0
                },
                round: wave.round(),
                health: [0, 1].map(|side| get(self.layout.health(side)).into()),
                states: self.states.iter().map(double).collect(),
                entries: Vec::new(),
                actor: 0,
                path: Vec::new(),
            };
            let ended = walk.play_round();
            let Walk { health, states, entries, .. } = walk;
            if let Err(span) = ended {
                let ((line, column), [remedy, hero, foe]) =
                    (self.rules.line_and_column(&span), Default::default());
                return wave.fail(RuntimeError {
                    problem: format!(":{line}:{column}:"),
                    remedy,
                    hero,
                    foe,
                });
            }
            let only = Mask::<S>::from_bitmask(simd, 1 << lane);
            let alone =
                |value: i32| only.select(Ints::<S>::splat(simd, value), Ints::<S>::splat(simd, 0));
            let halves = states
                .iter()
                .flat_map(|state| [state.to_bits() as i32, (state.to_bits() >> 32) as i32]);
            let healths = [0, 1].map(|side| (self.layout.health(side), health[side] as i32));
            for (column, value) in self.states.iter().flatten().copied().zip(halves).chain(healths)
            {
                wave.set(column, at, only.select(alone(value), wave.get(column, at)));
            }
            for entry in entries {
                match entry {
                    TallyEntry::Attempt(side, landed) => {
                        let mut blows = Blows::new(simd);
                        blows.attempts.add(only);
                        if let Some((amount, critical)) = landed {
                            blows.hits.add(only);
                            blows.crits.add(only & Mask::<S>::splat(simd, critical));
                            wave.sample_blows(Side::BOTH[side], only, alone(amount as i32));
                        }
                        wave.add_blows(Side::BOTH[side], blows);
                    }
                    TallyEntry::Regain(side, amount) => {
                        wave.note_regained(Side::BOTH[side], at, alone(amount as i32))
                    }
                    TallyEntry::Count(counter, amount) => {
                        wave.add(self.counters[counter], amount as u128)
                    }
                }
            }
        }
    }
}

enum TallyEntry {
    Attempt(usize, Option<(f64, bool)>),
    Regain(usize, f64),
    Count(usize, f64),
}

/// One round of one fight. A condition is any number but 0.
struct Walk<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    unit: &'a dyn Fn(Key) -> f64,
    round: u32,
    health: [f64; 2],
    states: Vec<f64>,
    entries: Vec<TallyEntry>,
    actor: usize,
    path: Vec<usize>,
}

impl Walk<'_> {
    fn play_round(&mut self) -> Result<(), TextRange> {
        if self.round == 1 {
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
        self.health.contains(&0.0)
    }

    fn stage(&mut self, stage: Stage, actor: usize) -> Result<f64, TextRange> {
        (self.actor, self.path) = (actor, vec![actor, stage as usize]);
        match self.rules.stage(stage, self.values.fighters[actor].role) {
            Some(routine) if !self.is_over() => self.call(routine, Vec::new()),
            _ => Ok(0.0),
        }
    }

    fn call(&mut self, routine: &Routine, mut locals: Vec<f64>) -> Result<f64, TextRange> {
        locals.resize(routine.locals.len(), f64::NAN);
        if routine.has_effects && self.is_over() {
            Ok(0.0)
        } else {
            self.walk(&routine.body, routine, &mut locals)
        }
    }

    fn walk(
        &mut self,
        expr: &Expr,
        routine: &Routine,
        locals: &mut [f64],
    ) -> Result<f64, TextRange> {
        let mut part =
            |this: &mut Self, index: usize| this.walk(&expr.parts[index], routine, locals);
        match expr.kind {
            ExprKind::If => {
                return if part(self, 0)? != 0.0 { part(self, 1) } else { part(self, 2) };
            }
            ExprKind::And => return Ok(flag(part(self, 0)? != 0.0 && part(self, 1)? != 0.0)),
            ExprKind::Or => return Ok(flag(part(self, 0)? != 0.0 || part(self, 1)? != 0.0)),
            ExprKind::Repeat(most) => {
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
                let value = self.call(&self.rules.routines[routine], parts)?;
                self.path.pop();
                Some(value)
            }
            kind => self.evaluate(kind, &parts),
        };
        value.and_then(finite).ok_or(expr.span.clone())
    }

    fn evaluate(&mut self, kind: ExprKind, parts: &[f64]) -> Option<f64> {
        let actor = self.actor;
        let side = |who| if who == Who::Own { actor } else { 1 - actor };
        let amount = parts.first().map_or(0.0, |&value| round(value).clamp(0.0, 2e9));
        Some(match kind {
            ExprKind::Number(number) => number,
            ExprKind::Flag(holds) => flag(holds),
            ExprKind::Constant(constant) => self.values.constants[constant],
            ExprKind::Round => self.round.into(),
            ExprKind::Stat(who, stat) => self.values.fighters[side(who)].stats[stat],
            ExprKind::State(who, state) => self.states[2 * state + side(who)],
            ExprKind::Health(who) => self.health[side(who)],
            ExprKind::Block => parts.last().copied().unwrap_or(0.0),
            ExprKind::Apply(function) => apply(function, parts)?,
            ExprKind::Lookup(table) => {
                self.values.tables[table].iter().rfind(|row| !less(parts[0], row.0))?.1
            }
            ExprKind::Roll(roll, site) => {
                let unit = |die| (self.unit)(Key::new(&[&self.path[..], &[site.0, die]].concat()));
                rolled(roll, parts, unit)?
            }
            ExprKind::SetState(who, state) => {
                std::mem::replace(&mut self.states[2 * state + side(who)], parts[0])
            }
            ExprKind::Count(..) if less(parts[0], 0.0) => return None,
            ExprKind::Count(who, counter) => {
                self.record(TallyEntry::Count(2 * counter + side(who), amount), 0.0)
            }
            ExprKind::Heal(who) if self.health[side(who)] > 0.0 => {
                let restored =
                    amount.min(self.values.fighters[side(who)].stats[0] - self.health[side(who)]);
                self.health[side(who)] += restored;
                self.record(TallyEntry::Regain(side(who), restored), restored)
            }
            _ if self.is_over() => 0.0,
            ExprKind::Miss => self.record(TallyEntry::Attempt(actor, None), 0.0),
            ExprKind::Hit => {
                let removed = self.hurt(1 - actor, amount);
                self.record(TallyEntry::Attempt(actor, Some((amount, parts[1] != 0.0))), removed)
            }
            ExprKind::Damage(who) => self.hurt(side(who), amount),
            _ => unreachable!("{kind:?} is walked"),
        })
    }

    fn record(&mut self, entry: TallyEntry, value: f64) -> f64 {
        self.entries.push(entry);
        value
    }

    fn hurt(&mut self, side: usize, amount: f64) -> f64 {
        let removed = amount.min(self.health[side]);
        self.health[side] -= removed;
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
