//! The oracle: one fight at a time, straight down the tree, in doubles and with real branches.
//!
//! It shares the parser, the engine's dice, the list of fine rolls and the scalar boundary rule with the product, and
//! nothing else. This file plays the stages; `code` walks their trees, and `effects` changes the fight.

mod code;
mod effects;
mod numbers;

use fearless_simd::prelude::*;

use crate::engine::contract::rounding::less;
use crate::engine::{
    At, Column, Counter, Fight, FightOutcome, Ints, Key, Layout, Observer, RuntimeError, Side, Wave,
};
use crate::language::ir::values::MatchupValues;
use crate::language::syntax::tree::{Expr, ExprKind, Rules, SiteId, Stage, TextRange};
use crate::language::vm::compiled::CompiledRules;

pub struct Walker<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    layout: Layout,
    /// Each fighter has the halves of a double for each state. The fight's own states come last.
    states: Vec<Vec<[Column; 2]>>,
    maximums: Vec<Option<Column>>,
    ending: Column,
    counters: Vec<Counter>,
}

impl<'a> Walker<'a> {
    /// A tally names the highest that a maximum health can be, so that much is taken from the compiler's bounds.
    pub fn new(compiled: &'a CompiledRules) -> Self {
        let (rules, values) = (&*compiled.rules, &compiled.values);
        let highest =
            |fighter: usize| compiled.bounds[1][values.slots.max_health() + fighter].high as i32;
        let healths = Vec::from_iter(values.fighters.iter().map(|it| it.own.stats[0][0] as i32));
        let mut layout = Layout::new(&healths[..values.heroes], &healths[values.heroes..]);
        Side::BOTH.into_iter().for_each(|side| layout.allow_setting_health(side));
        let is_rolled = |expr: &Expr| expr.kind == ExprKind::SetMaxHealth;
        let varies = rules.routines.iter().any(|routine| count(&routine.body, &is_rolled) > 0);
        let maximum = |fighter| varies.then(|| layout.vary_maximum(fighter, highest(fighter)));
        let maximums = (0..healths.len()).map(maximum).collect();
        let mut halves = |first: &f64| {
            [first.to_bits(), first.to_bits() >> 32].map(|half| layout.add_column(half as i32))
        };
        let firsts = values.fighters.iter().map(|it| &it.own.states);
        let firsts = firsts.chain([&values.shared.fight_states]);
        let states = firsts.map(|firsts| firsts.iter().map(&mut halves).collect()).collect();
        let counters = (0..2 * rules.names.counters.len()).map(|_| layout.add_counter()).collect();
        let ending = layout.allow_endings();
        Self { rules, values, layout, states, maximums, ending, counters }
    }
}

/// Counts the expressions of some sort within one.
pub fn count(expr: &Expr, is_one: &impl Fn(&Expr) -> bool) -> u32 {
    u32::from(is_one(expr)) + expr.parts.iter().map(|part| count(part, is_one)).sum::<u32>()
}

impl Fight for Walker<'_> {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, _: &mut O) {
        for fight in 0..wave.fights() {
            let (at, lane) = (Wave::<S>::vector_at(fight), fight % Ints::<S>::LEN);
            let mut walk = Walk { game: self, wave, at, lane, now: Now::default() };
            if let Err(span) = walk.play_round() {
                let (line, column) = self.rules.line_and_column(&span);
                let (problem, [remedy, hero, foe]) =
                    (format!(":{line}:{column}:"), Default::default());
                return wave.fail(RuntimeError { problem, remedy, hero, foe });
            }
        }
    }
}

#[derive(Clone)]
enum Value {
    /// A condition is 1 or 0, and a word is its index.
    Number(f64),
    Fighter(Option<usize>),
    Set(Vec<usize>),
}

const NOTHING: Value = Value::Number(0.0);

impl Value {
    fn number(&self) -> f64 {
        if let Self::Number(number) = self { *number } else { panic!("this is no number") }
    }

    fn fighter(&self) -> Option<usize> {
        if let Self::Fighter(who) = self { *who } else { panic!("this is no fighter") }
    }

    fn set(&self) -> &[usize] {
        if let Self::Set(members) = self { members } else { panic!("this is no set") }
    }
}

/// The error is the place of the expression that has no value.
type Walked<T = Value> = Result<T, TextRange>;

/// One round of the fight in one lane.
struct Walk<'a, 'w, S: Simd> {
    game: &'a Walker<'a>,
    wave: &'a mut Wave<'w, S>,
    at: At,
    lane: usize,
    now: Now,
}

/// All that lasts no longer than a round.
#[derive(Default)]
struct Now {
    standing: Vec<bool>,
    outcome: Option<FightOutcome>,
    open_togethers: usize,
    is_finishing: bool,
    own: usize,
    foe: Option<usize>,
    /// Whether the stage or the `as` block has a use for `foe`. If not, none is chosen.
    wants_foe: bool,
    path: Vec<usize>,
    /// The first is the member that the stage is played for, and the others are those that loops and sets are at.
    visited: Vec<usize>,
}

impl<S: Simd> Walk<'_, '_, S> {
    fn play_round(&mut self) -> Walked<()> {
        let everyone = 0..self.game.values.fighters.len();
        self.now.standing = everyone.clone().map(|who| self.health(who) > 0.0).collect();
        if self.wave.round() == 1 {
            everyone.clone().try_for_each(|who| self.stage(Stage::Start, who).map(drop))?;
        }
        self.stage(Stage::Opening, 0)?;
        let mut waiting = Vec::new();
        for who in everyone.clone() {
            if self.now.standing[who] {
                waiting.push((who, self.stage(Stage::Initiative, who)?.number()));
            }
        }
        while let Some(next) = best(&waiting, less) {
            waiting.retain(|&(who, _)| who != next);
            self.stage_if_standing(Stage::Turn, next)?;
        }
        everyone.clone().try_for_each(|who| self.stage_if_standing(Stage::End, who))?;
        if self.now.outcome.is_some() || self.wave.is_last_round() {
            self.now.is_finishing = true;
            everyone.into_iter().try_for_each(|who| self.stage(Stage::Finish, who).map(drop))?;
        }
        self.set(self.game.ending, self.now.outcome.map_or(0, FightOutcome::code));
        Ok(())
    }

    fn stage_if_standing(&mut self, stage: Stage, who: usize) -> Walked<()> {
        if self.now.standing[who] { self.stage(stage, who).map(drop) } else { Ok(()) }
    }

    fn stage(&mut self, stage: Stage, who: usize) -> Walked {
        let routine = self.game.rules.stage(stage, self.game.values.fighters[who].role);
        let Some(routine) = routine.filter(|_| self.may_start()) else { return Ok(NOTHING) };
        self.now.path = vec![self.side(who) as usize, stage as usize];
        (self.now.own, self.now.visited) = (who, vec![who]);
        self.now.wants_foe = self.mentions_foe(&routine.body);
        self.choose_foe(0)?;
        self.call(routine, Vec::new())
    }

    fn may_start(&self) -> bool {
        self.now.outcome.is_none() || self.now.is_finishing
    }

    fn mentions_foe(&self, expr: &Expr) -> bool {
        let (called, parts) = match expr.kind {
            ExprKind::Foe => return true,
            ExprKind::As(_) => (None, &expr.parts[..1]),
            ExprKind::Call(routine, _) => {
                (Some(&self.game.rules.routines[routine].body), &expr.parts[..])
            }
            _ => (None, &expr.parts[..]),
        };
        parts.iter().chain(called).any(|part| self.mentions_foe(part))
    }

    /// `place` tells apart the choices that share a path.
    fn choose_foe(&mut self, place: u32) -> Walked<()> {
        if !self.now.wants_foe {
            return Ok(());
        }
        let own = self.now.own;
        let mut foes = self.game.layout.members(self.side(own).other());
        let listed_first = foes.start;
        self.now.foe =
            match self.game.rules.stage(Stage::Target, self.game.values.fighters[own].role) {
                Some(target) if !self.now.is_finishing => {
                    let site = SiteId::new("target", place).0;
                    self.on_path(site, |walk| walk.call(target, Vec::new()))?.fighter()
                }
                _ => foes.find(|&foe| self.now.standing[foe]).or(Some(listed_first)),
            };
        Ok(())
    }

    fn replace_fallen_foe(&mut self, place: u32) -> Walked<()> {
        if self.now.foe.is_some_and(|foe| self.now.standing[foe]) {
            Ok(())
        } else {
            self.choose_foe(place)
        }
    }

    fn on_path<T>(&mut self, step: usize, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.now.path.push(step);
        let walked = walk(self);
        self.now.path.pop();
        walked
    }

    fn visiting<T>(&mut self, member: usize, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.now.visited.push(member);
        let walked = walk(self);
        self.now.visited.pop();
        walked
    }

    fn side(&self, who: usize) -> Side {
        if who < self.game.values.heroes { Side::Hero } else { Side::Foe }
    }

    fn position(&self, who: usize) -> usize {
        who - self.game.layout.members(self.side(who)).start
    }

    fn unit(&self, site: SiteId, die: usize, roll: &TextRange) -> f64 {
        let mut key = Key::new(&[&self.now.path[..], &[site.0, die]].concat());
        for (depth, &member) in self.now.visited.iter().enumerate() {
            if (depth, self.position(member)) != (0, 0) {
                key = key.times(Key::new(&[
                    depth,
                    self.side(member) as usize,
                    self.position(member),
                ]));
            }
        }
        if self.game.values.is_fine(key, roll) {
            let units =
                self.wave.fine_unit(Ints::<S>::splat(self.wave.simd(), key.lane()), self.at);
            return [units.0, units.1][self.lane / S::f64s::LEN][self.lane % S::f64s::LEN];
        }
        let place = self.wave.draw(key, self.at).rolls()[0].place()[self.lane];
        (f64::from(place) + 0.5) / 4_294_967_296.0
    }
}

/// Gives the first fighter whose number no later one beats.
fn best(scored: &[(usize, f64)], is_beaten: fn(f64, f64) -> bool) -> Option<usize> {
    let better = |best: (usize, f64), next: (usize, f64)| {
        if is_beaten(best.1, next.1) { next } else { best }
    };
    scored.iter().copied().reduce(better).map(|(who, _)| who)
}
