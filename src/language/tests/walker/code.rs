//! Walks one routine's tree.

use fearless_simd::prelude::*;

use super::numbers::{apply, finite, flag, rolled};
use super::{NOTHING, Value, Walk, Walked, best, count};
use crate::engine::contract::rounding::{floor, less};
use crate::language::syntax::tree::{Expr, ExprKind, Group, Routine, Type};

struct Frame<'r> {
    routine: &'r Routine,
    locals: Vec<Value>,
}

impl<S: Simd> Walk<'_, '_, S> {
    pub(super) fn call(&mut self, routine: &Routine, mut locals: Vec<Value>) -> Walked {
        locals.resize(routine.locals.len(), Value::Number(f64::NAN));
        self.walk(&routine.body, &mut Frame { routine, locals })
    }

    fn walk(&mut self, expr: &Expr, frame: &mut Frame<'_>) -> Walked {
        let mut part = |walk: &mut Self, index: usize| walk.walk(&expr.parts[index], frame);
        match expr.kind {
            ExprKind::If if part(self, 0)?.number() != 0.0 => part(self, 1),
            ExprKind::If => part(self, 2),
            ExprKind::And | ExprKind::Or | ExprKind::OrElse => {
                let first = part(self, 0)?;
                let settles = match expr.kind {
                    ExprKind::And => first.number() == 0.0,
                    ExprKind::Or => first.number() != 0.0,
                    _ => first.fighter().is_some(),
                };
                if settles { Ok(first) } else { part(self, 1) }
            }
            ExprKind::Repeat(most) => {
                let passes = floor(part(self, 0)?.number()) as usize;
                if most.is_none() && passes > 1000 {
                    return Err(expr.parts[0].span.clone());
                }
                for pass in 0..passes.min(most.unwrap_or(passes)) {
                    self.on_path(pass, |walk| walk.pass(expr, frame))?;
                }
                Ok(NOTHING)
            }
            ExprKind::For(local) => {
                for &member in part(self, 0)?.set() {
                    frame.locals[local] = Value::Fighter(Some(member));
                    self.visiting(member, |walk| walk.pass(expr, frame))?;
                }
                Ok(NOTHING)
            }
            ExprKind::As(site) => {
                let who = part(self, 0)?.fighter().ok_or(expr.parts[0].span.clone())?;
                let outer = (self.now.own, self.now.foe, self.now.wants_foe);
                if self.may_start() {
                    (self.now.own, self.now.wants_foe) = (who, self.mentions_foe(&expr.parts[1]));
                    self.on_path(site.0, |walk| walk.choose_foe(0).and_then(|()| part(walk, 1)))?;
                }
                (self.now.own, self.now.foe, self.now.wants_foe) = outer;
                Ok(NOTHING)
            }
            ExprKind::Together => {
                self.now.open_togethers += 1;
                part(self, 0)?;
                self.now.open_togethers -= 1;
                self.judge();
                Ok(NOTHING)
            }
            ExprKind::Where(it)
            | ExprKind::Sum(it)
            | ExprKind::Lowest(it)
            | ExprKind::Highest(it) => self.over_set(expr, it, frame),
            _ => {
                let parts = (0..expr.parts.len()).map(|index| part(self, index));
                let parts = parts.collect::<Walked<Vec<_>>>()?;
                self.operation(expr, parts, frame)
            }
        }
    }

    fn pass(&mut self, of: &Expr, frame: &mut Frame<'_>) -> Walked {
        if frame.routine.has_effects {
            if !self.may_start() {
                return Ok(NOTHING);
            }
            let is_earlier = |other: &Expr| {
                matches!(other.kind, ExprKind::Repeat(_) | ExprKind::For(_))
                    && other.span.start < of.span.start
            };
            self.replace_fallen_foe(1 + count(&frame.routine.body, &is_earlier))?;
        }
        self.walk(&of.parts[1], frame)
    }

    fn over_set(&mut self, expr: &Expr, it: usize, frame: &mut Frame<'_>) -> Walked {
        let mut scored = Vec::new();
        for &member in self.walk(&expr.parts[0], frame)?.set() {
            frame.locals[it] = Value::Fighter(Some(member));
            let score = self.visiting(member, |walk| walk.walk(&expr.parts[1], frame))?;
            scored.push((member, score.number()));
        }
        Ok(match expr.kind {
            ExprKind::Where(_) => {
                Value::Set(scored.iter().filter(|it| it.1 != 0.0).map(|it| it.0).collect())
            }
            ExprKind::Lowest(_) => Value::Fighter(best(&scored, |best, next| less(next, best))),
            ExprKind::Highest(_) => Value::Fighter(best(&scored, less)),
            _ => {
                let sum = scored.iter().fold(0.0, |sum, it| sum + it.1);
                Value::Number(finite(sum).ok_or(expr.span.clone())?)
            }
        })
    }

    /// Walks an expression whose parts have all been worked out.
    fn operation(&mut self, expr: &Expr, mut parts: Vec<Value>, frame: &mut Frame<'_>) -> Walked {
        Ok(match expr.kind {
            ExprKind::Local(local) => frame.locals[local].clone(),
            ExprKind::Let(local) | ExprKind::SetLocal(local) => {
                frame.locals[local] = parts.remove(0);
                NOTHING
            }
            ExprKind::Block => parts.pop().unwrap_or(NOTHING),
            ExprKind::Call(routine, site) => self.on_path(site.0, |walk| {
                let routine = &walk.game.rules.routines[routine];
                if routine.has_effects {
                    if !walk.may_start() {
                        return Ok(NOTHING);
                    }
                    walk.replace_fallen_foe(0)?;
                }
                walk.call(routine, parts)
            })?,
            ExprKind::Own => Value::Fighter(Some(self.now.own)),
            ExprKind::Foe => Value::Fighter(self.now.foe),
            ExprKind::Members(group) => Value::Set(self.members(group)),
            ExprKind::First => Value::Fighter(parts[0].set().first().copied()),
            ExprKind::Pick(site) => {
                let place = self.unit(site, 0, &expr.span) * parts[0].set().len() as f64;
                Value::Fighter(parts[0].set().get(place as usize).copied())
            }
            ExprKind::Count => Value::Number(parts[0].set().len() as f64),
            ExprKind::Exists => Value::Number(flag(parts[0].fighter().is_some())),
            ExprKind::Same => Value::Number(flag(parts[0].fighter() == parts[1].fighter())),
            _ => {
                let number = match parts.first() {
                    Some(&Value::Fighter(who)) => {
                        let numbers = Vec::from_iter(parts[1..].iter().map(Value::number));
                        self.on_fighter(expr.kind, who.ok_or(expr.parts[0].span.clone())?, &numbers)
                    }
                    _ => self.on_numbers(expr, &Vec::from_iter(parts.iter().map(Value::number))),
                };
                Value::Number(number.and_then(finite).ok_or(expr.span.clone())?)
            }
        })
    }

    fn members(&self, group: Group) -> Vec<usize> {
        let is_in = |&who: &usize| {
            let (stands, is_ally) =
                (self.now.standing[who], self.side(who) == self.side(self.now.own));
            match group {
                Group::Allies => stands && is_ally,
                Group::Foes => stands && !is_ally,
                Group::Everyone => stands,
                Group::AllAllies => is_ally,
                Group::AllFoes => !is_ally,
            }
        };
        (0..self.now.standing.len()).filter(is_in).collect()
    }

    fn on_numbers(&mut self, expr: &Expr, parts: &[f64]) -> Option<f64> {
        let (shared, of_fight) = (&self.game.values.shared, self.now.standing.len());
        Some(match expr.kind {
            ExprKind::Number(number) => number,
            ExprKind::Flag(holds) => flag(holds),
            ExprKind::Constant(constant, entry) => shared.constants[constant][entry],
            ExprKind::Round => self.wave.round().into(),
            ExprKind::Won => flag(self.now.outcome == Some(self.win_of(self.side(self.now.own)))),
            ExprKind::Lost => {
                flag(self.now.outcome == Some(self.win_of(self.side(self.now.own).other())))
            }
            ExprKind::FightState(state) => self.state(of_fight, state),
            ExprKind::SetFightState(state) => self.set_state(of_fight, state, parts[0]),
            ExprKind::End(ending) => self.end(ending),
            ExprKind::Apply(function) => apply(function, parts)?,
            ExprKind::Lookup(table) => {
                shared.tables[table].iter().rfind(|row| !less(parts[0], row.0))?.1
            }
            ExprKind::Chart(chart) => {
                let cell = expr.parts.iter().zip(parts).fold(0, |cell, (key, &word)| {
                    let Type::Word(choice) = key.ty else { panic!("a chart's key is a word") };
                    cell * self.game.rules.names.choices[choice].words.len() + word as usize
                });
                shared.charts[chart][cell]
            }
            ExprKind::Roll(roll, site) => {
                rolled(roll, parts, |die| self.unit(site, die, &expr.span))?
            }
            kind => unreachable!("{kind:?} is walked"),
        })
    }
}
