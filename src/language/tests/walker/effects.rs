//! Reads and changes the fighters of one fight, in the engine's columns.

use fearless_simd::prelude::*;

use super::Walk;
use crate::engine::contract::rounding::{less, round};
use crate::engine::{Blows, Column, FightOutcome, Ints, Mask, MaskExt, MemberTotal, Side, Wave};
use crate::language::syntax::tree::{Ending, ExprKind};

impl<S: Simd> Walk<'_, '_, S> {
    /// `parts` are those after the fighter.
    pub(super) fn on_fighter(&mut self, kind: ExprKind, who: usize, parts: &[f64]) -> Option<f64> {
        let (game, stands) = (self.game, self.now.standing[who]);
        let amount = parts.first().map_or(0.0, |&value| round(value).clamp(0.0, 2e9));
        Some(match kind {
            ExprKind::Stat(stat, entry) => game.values.fighters[who].own.stats[stat][entry],
            ExprKind::Has(stat) => game.values.fighters[who].own.stats[stat][parts[0] as usize],
            ExprKind::State(state) => self.state(who, state),
            ExprKind::Health => self.health(who),
            ExprKind::MaxHealth => self.max_health(who),
            ExprKind::Position => 1.0 + self.position(who) as f64,
            ExprKind::SetState(state) => self.set_state(who, state, parts[0]),
            ExprKind::AddToCounter(_) if less(parts[0], 0.0) => return None,
            ExprKind::AddToCounter(counter) => {
                let counter = game.counters[2 * counter + self.side(who) as usize];
                self.wave.add(counter, amount as u128);
                0.0
            }
            ExprKind::Heal if stands => self.restore(who, amount),
            _ if self.now.outcome.is_some() => 0.0,
            ExprKind::Revive if !stands => {
                self.now.standing[who] = amount > 0.0;
                self.restore(who, amount)
            }
            ExprKind::Revive => 0.0,
            _ if !stands => 0.0,
            ExprKind::Miss => self.attempt(who, None),
            ExprKind::Hit => self.attempt(who, Some((amount, parts[1] != 0.0))),
            ExprKind::Damage => self.hurt(who, amount),
            ExprKind::SetHealth => self.set_health(who, amount),
            ExprKind::SetMaxHealth => {
                let (health, maximum) = (self.health(who), amount.max(1.0));
                let was_full = health == self.max_health(who);
                self.set(game.maximums[who].unwrap(), maximum as i32);
                self.set_health(who, if was_full { maximum } else { health })
            }
            _ => unreachable!("{kind:?} is walked"),
        })
    }

    pub(super) fn end(&mut self, ending: Ending) -> f64 {
        let side = self.side(self.now.own);
        let outcome = match ending {
            Ending::Win => self.win_of(side),
            Ending::Lose => self.win_of(side.other()),
            Ending::Draw => FightOutcome::Draw,
        };
        self.now.outcome.get_or_insert(outcome);
        0.0
    }

    pub(super) fn win_of(&self, side: Side) -> FightOutcome {
        if side == Side::Hero { FightOutcome::Win } else { FightOutcome::Loss }
    }

    /// Those at 0 fall, unless a `together` is open, and that may end the fight.
    pub(super) fn judge(&mut self) {
        if self.now.open_togethers > 0 {
            return;
        }
        self.now.standing =
            (0..self.now.standing.len()).map(|who| self.health(who) > 0.0).collect();
        let stands = |side| self.game.layout.members(side).any(|who| self.now.standing[who]);
        let outcome = match Side::BOTH.map(stands) {
            [true, true] => None,
            [true, false] => Some(FightOutcome::Win),
            [false, true] => Some(FightOutcome::Loss),
            [false, false] => Some(FightOutcome::Draw),
        };
        self.now.outcome = self.now.outcome.or(outcome);
    }

    fn attempt(&mut self, who: usize, landed: Option<(f64, bool)>) -> f64 {
        let (side, only, simd) = (self.side(self.now.own), self.only(), self.wave.simd());
        let mut blows = Blows::new(simd);
        blows.attempts.add(only);
        if let Some((amount, critical)) = landed {
            blows.hits.add(only);
            blows.crits.add(only & Mask::<S>::splat(simd, critical));
            if self.wave.is_sampled() {
                let amounts = self.alone(amount) | !only.to_vector();
                self.wave.noted_blows().set::<S>(Wave::<S>::vector_at(0), amounts);
                self.wave.sample_blows(side, Ints::<S>::LEN);
            }
        }
        self.wave.add_blows(side, blows);
        landed.map_or(0.0, |(amount, _)| self.hurt(who, amount))
    }

    fn hurt(&mut self, who: usize, amount: f64) -> f64 {
        let removed = amount.min(self.health(who));
        self.set(self.game.layout.health(who), (self.health(who) - removed) as i32);
        self.credit(who, MemberTotal::DamageTaken, removed);
        if self.side(who) != self.side(self.now.own) {
            self.credit(self.now.own, MemberTotal::DamageDealt, removed);
        }
        self.judge();
        removed
    }

    fn restore(&mut self, who: usize, amount: f64) -> f64 {
        let restored = amount.min(self.max_health(who) - self.health(who));
        self.set(self.game.layout.health(who), (self.health(who) + restored) as i32);
        self.wave.note_regained(self.side(who), self.at, self.alone(restored));
        self.credit(self.now.own, MemberTotal::Healing, restored);
        restored
    }

    fn set_health(&mut self, who: usize, amount: f64) -> f64 {
        let healths = [self.health(who), amount.min(self.max_health(who))];
        self.set(self.game.layout.health(who), healths[1] as i32);
        self.wave.note_set_health(self.side(who), self.at, healths.map(|it| self.alone(it)));
        self.judge();
        0.0
    }

    fn credit(&mut self, who: usize, total: MemberTotal, amount: f64) {
        if self.game.layout.tallies_members() {
            self.wave.add_to_member(who, total, amount as u128);
        }
    }

    pub(super) fn health(&self, who: usize) -> f64 {
        self.get(self.game.layout.health(who)).into()
    }

    fn max_health(&self, who: usize) -> f64 {
        let stat = self.game.values.fighters[who].own.stats[0][0];
        self.game.maximums[who].map_or(stat, |column| self.get(column).into())
    }

    pub(super) fn state(&self, owner: usize, state: usize) -> f64 {
        let [low, high] = self.game.states[owner][state].map(|half| self.get(half) as u32);
        f64::from_bits(u64::from(low) | u64::from(high) << 32)
    }

    pub(super) fn set_state(&mut self, owner: usize, state: usize, value: f64) -> f64 {
        let [low, high] = self.game.states[owner][state];
        self.set(low, value.to_bits() as i32);
        self.set(high, (value.to_bits() >> 32) as i32);
        0.0
    }

    fn only(&self) -> Mask<S> {
        Mask::<S>::from_bitmask(self.wave.simd(), 1 << self.lane)
    }

    fn alone(&self, value: f64) -> Ints<S> {
        self.only().keep(Ints::<S>::splat(self.wave.simd(), value as i32))
    }

    fn get(&self, column: Column) -> i32 {
        self.wave.get(column, self.at)[self.lane]
    }

    pub(super) fn set(&mut self, column: Column, value: i32) {
        self.wave.lanes_mut(column, self.at)[self.lane] = value;
    }
}
