//! One swing of the twin.

use super::prepare::{BLEED, DAZE, IMMOBILISE, STUN, Strike};
use super::{Battle, Rule, Rules, scaled};

const LARGEST_BLOW: i64 = 2_000_000_000;

impl<R: Rules, F: FnMut(usize, i64)> Battle<'_, R, F> {
    /// Returns whether it was fumbled.
    pub fn strike(&mut self, me: usize, target: usize, strike: &Strike) -> bool {
        let side = me.min(1);
        self.deeds[side].swings += 1;
        if !(strike.is_spell && self.rules.has(Rule::SpellsAlwaysHit)) {
            let defender = &self.states[target];
            let mut dodge = defender.stats.dodge;
            if defender.has(STUN) && self.rules.has(Rule::StunStopsDodge) {
                dodge = 0.0;
            } else if defender.has(IMMOBILISE) {
                dodge += self.constants.immobilise_dodge;
            }
            if !self.roll(self.states[me].stats.accuracy - dodge) {
                return false;
            }
        }
        let mut fumbled = self.roll(self.states[me].stats.fumble + strike.fumble);
        let critical = !(fumbled && self.rules.has(Rule::FumbleComesFirst))
            && self.roll(self.states[me].stats.crit);
        fumbled &= !critical;
        self.deeds[side].hits += 1;
        self.deeds[side].crits += u64::from(critical);
        let size = self.size(me, target, strike, fumbled, critical);
        (self.on_blow)(side, size);
        self.hurt(target, size);
        if !(fumbled && self.rules.has(Rule::FumblesInflictNothing)) {
            self.aftermath(me, target, strike, critical);
        }
        fumbled
    }

    fn size(
        &mut self,
        me: usize,
        target: usize,
        strike: &Strike,
        fumbled: bool,
        critical: bool,
    ) -> i64 {
        let defender = &self.states[target];
        let blockable = if strike.is_spell {
            !self.rules.has(Rule::SpellsAreNotBlocked)
        } else {
            !strike.is_ranged || self.actors[target].shield
        };
        let blocks = blockable
            && !(defender.has(STUN) && self.rules.has(Rule::StunStopsBlock))
            && self.roll(defender.stats.block);
        let (attacker, defender) = (&self.states[me].stats, &self.states[target]);
        let pool =
            if blocks { (defender.stats.block_power - defender.power_spent).max(0) } else { 0 };
        let (mut power, mut protection) = (pool, defender.stats.protection.max(0));
        let percent = strike.percent + attacker.damage_percent;
        let (mut other, mut stopped, mut total) = (None, 0, 0);
        for &(kind, mut amount) in &strike.damage {
            let physical = kind < 4;
            if percent != 100.0 {
                amount = scaled(amount, percent);
            }
            if strike.is_spell {
                amount = if critical { scaled(amount, strike.crit_percent) } else { amount };
            } else if physical || !self.rules.has(Rule::OnlyPhysicalIsScaled) {
                if fumbled {
                    amount = scaled(amount, self.constants.fumble_damage);
                } else if critical {
                    amount = scaled(amount, attacker.crit_efficiency + strike.crit_percent);
                }
            }
            if !physical {
                let worth = self.constants.block_other;
                let can_stop = *other.get_or_insert((power as f64 * worth + 0.999_999) as i64);
                let taken = amount.min(can_stop - stopped);
                (stopped, amount) = (stopped + taken, amount - taken);
            } else if self.rules.has(Rule::BlockComesBeforeProtection) {
                amount = take(take(amount, &mut power), &mut protection);
            } else {
                amount = take(take(amount, &mut protection), &mut power);
            }
            if !self.rules.has(Rule::ProtectionCountsOnce) {
                protection = defender.stats.protection;
            }
            let resistance = defender.stats.resistances[kind].min(self.constants.resistance_cap);
            total += if resistance == 0.0 { amount } else { scaled(amount, 100.0 - resistance) };
        }
        if stopped > 0 {
            power =
                (power - (stopped as f64 / self.constants.block_other + 0.999_999) as i64).max(0);
        }
        if self.constants.block_is_pool {
            self.states[target].power_spent += pool - power;
        }
        total.min(LARGEST_BLOW)
    }

    pub fn hurt(&mut self, target: usize, size: i64) {
        let health = &mut self.states[target].health;
        let removed = size.min(*health);
        *health -= removed;
        self.deeds[usize::from(target == 0)].damage += removed as u64;
        if target > 0 && removed > 0 && *health == 0 {
            self.foes_alive -= 1;
        }
    }

    /// Triggers and effects.
    fn aftermath(&mut self, me: usize, target: usize, strike: &Strike, critical: bool) {
        let (mut chances, mut fired) = (strike.effects, 0_u32);
        for (index, trigger) in strike.triggers.iter().enumerate() {
            let (attacker, defender) = (&self.states[me], &self.states[target]);
            if (critical || !trigger.needs_crit)
                && (defender.health == 0 || !trigger.needs_kill)
                && trigger.target_has.is_none_or(|condition| defender.has(condition))
                && (attacker.energy as f64) < trigger.energy_below
                && (attacker.health as f64) < trigger.health_below
                && self.roll(trigger.chance)
            {
                fired |= 1 << index;
                chances.iter_mut().zip(trigger.effects).for_each(|(chance, more)| *chance += more);
            }
        }
        for (condition, mut chance) in chances.into_iter().enumerate() {
            chance += if critical { strike.crit_effects[condition] } else { 0.0 };
            chance += if strike.is_spell { 0.0 } else { self.states[me].stats.effects[condition] };
            if chance > 0.0 {
                let resistance = self.states[target].stats.condition_resistances[condition];
                if self.roll(chance * (1.0 - resistance * 0.01)) {
                    self.inflict(target, condition, if critical { strike.crit_turns } else { 0 });
                }
            }
        }
        for (index, trigger) in strike.triggers.iter().enumerate() {
            if fired & 1 << index != 0 {
                self.states[me].energy =
                    (self.states[me].energy + trigger.energy).min(self.actors[me].energy);
                trigger.buff.into_iter().for_each(|buff| self.gain(me, buff));
            }
        }
    }

    fn inflict(&mut self, target: usize, condition: usize, extra_turns: i64) {
        if condition == DAZE
            && self.states[target].has(DAZE)
            && self.rules.has(Rule::DazingTheDazedStuns)
        {
            self.inflict(target, STUN, extra_turns);
        }
        let state = &mut self.states[target];
        let mut turns = self.constants.turns[condition] + extra_turns;
        if matches!(condition, STUN | DAZE) && self.rules.has(Rule::ControlShortens) {
            turns = scaled(turns, 100.0 - state.stats.condition_resistances[condition]).max(1);
        }
        if condition == BLEED && !state.has(BLEED) {
            state.bleeding_since = self.turn;
        }
        state.conditions[condition].start(turns, self.turn);
    }
}

/// What is left of `amount` once `pool` has paid for all that it can.
fn take(amount: i64, pool: &mut i64) -> i64 {
    let taken = amount.min(*pool);
    *pool -= taken;
    amount - taken
}
