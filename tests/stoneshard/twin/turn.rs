//! One turn of the twin.

use rand::RngExt;

use super::prepare::{BLEED, DAZE, IMMOBILISE, STUN, Strike};
use super::{Battle, Rule, Rules, Timer, scaled};

impl<R: Rules, F: FnMut(usize, i64)> Battle<'_, R, F> {
    pub fn is_over(&self) -> bool {
        self.foes_alive == 0 || self.states[0].health == 0
    }

    pub fn roll(&mut self, percent: f64) -> bool {
        percent > 0.0 && self.rng.random::<f64>() * 100.0 < percent
    }

    fn distance(&self, one: usize, other: usize) -> i64 {
        self.states[one.max(other)].distance
    }

    fn enemies(&self, me: usize) -> std::ops::Range<usize> {
        if me == 0 { 1..self.states.len() } else { 0..1 }
    }

    fn can_act(&self, me: usize) -> bool {
        self.states[me].health > 0
            && !(self.states[me].has(STUN) && self.rules.has(Rule::StunStopsActions))
    }

    fn can_step(&self, me: usize) -> bool {
        !(self.states[me].has(IMMOBILISE) && self.rules.has(Rule::ImmobiliseStopsSteps))
    }

    pub fn take_turn(&mut self, me: usize) {
        self.turn += 1;
        let state = &mut self.states[me];
        if state.power_spent > 0 {
            let pool = state.stats.block_power.max(0);
            state.power_spent =
                (state.power_spent.min(pool) - scaled(pool, self.constants.block_recovery)).max(0);
        }
        if self.can_act(me) && !self.use_tactic(me) {
            self.act(me);
        }
        if !self.is_over() {
            self.end_turn(me);
        }
    }

    fn use_tactic(&mut self, me: usize) -> bool {
        let (state, actor) = (&self.states[me], &self.actors[me]);
        let tactics = &actor.tactics;
        if state.bandages > 0 && state.has(BLEED) {
            if self.survives_opportunities(me) {
                self.states[me].bandages -= 1;
                self.states[me].conditions[BLEED] = Timer::default();
                self.heal(me, tactics.bandages.restores.unwrap_or(0));
            }
        } else if state.medicines > 0
            && (state.health as f64) * 100.0 < tactics.medicines.below * actor.health as f64
        {
            if self.survives_opportunities(me) {
                self.states[me].medicines -= 1;
                self.heal(me, tactics.medicines.restores.unwrap_or(20));
            }
        } else if state.steps_away > 0
            && self.can_step(me)
            && self.enemies(me).any(|it| self.states[it].health > 0 && self.distance(me, it) == 1)
        {
            if self.survives_opportunities(me) && self.can_step(me) {
                self.states[me].steps_away -= 1;
                self.step(me, tactics.steps_away.tiles);
            }
        } else {
            return false;
        }
        true
    }

    fn survives_opportunities(&mut self, me: usize) -> bool {
        for enemy in self.enemies(me) {
            if self.rules.has(Rule::AttacksOfOpportunity)
                && self.can_act(enemy)
                && self.actors[enemy].hands.iter().any(|hand| !hand.is_ranged)
            {
                let adjacent = !self.rules.has(Rule::OnlyTheAdjacentGetAnOpportunity);
                let distance = if adjacent { 1 } else { self.distance(me, enemy) };
                if distance == 1 {
                    self.basic_attack(enemy, me, distance, false);
                }
            }
        }
        self.can_act(me)
    }

    fn heal(&mut self, me: usize, amount: i64) {
        let state = &mut self.states[me];
        state.health = (state.health + scaled(amount, state.stats.healing_efficiency))
            .min(self.actors[me].health);
    }

    fn step(&mut self, me: usize, tiles: i64) {
        let foes = if me == 0 { self.enemies(0) } else { me..me + 1 };
        for foe in &mut self.states[foes] {
            let is_left_behind = tiles < 0 && foe.distance == 1;
            if !is_left_behind {
                foe.distance += tiles;
            } else if self.rules.has(Rule::AStepCloserLeavesTheAdjacent) {
                foe.distance = 2;
            }
        }
    }

    fn act(&mut self, me: usize) {
        let mut living = self.enemies(me).filter(|&it| self.states[it].health > 0);
        let first = self.rules.has(Rule::TheFirstLivingFoeIsTheTarget);
        let target = if first { living.next() } else { living.next_back() }.unwrap();
        let (state, actor, distance) =
            (&self.states[me], &self.actors[me], self.distance(me, target));
        let dazed = state.has(DAZE) && self.rules.has(Rule::DazeStopsSkills);
        let usable = actor.skills.iter().zip(&state.cooldowns).position(|(skill, cooldown)| {
            !dazed
                && cooldown.left == 0
                && state.energy >= skill.energy
                && distance <= skill.range
                && (skill.strike.is_some() || state.buffs[skill.buff.unwrap()].0 == 0)
        });
        if let Some(skill) = usable {
            self.use_skill(me, target, skill);
        } else if distance <= actor.reach {
            self.basic_attack(me, target, distance, true);
        } else if distance > 1 && self.can_step(me) {
            let is_free = !self.rules.has(Rule::AStepCloserGivesAnOpportunity);
            if is_free || (self.survives_opportunities(me) && self.can_step(me)) {
                self.step(me, -1);
            }
        }
    }

    fn use_skill(&mut self, me: usize, target: usize, index: usize) {
        let actor = &self.actors[me];
        let (skill, mut cooldown) = (&actor.skills[index], actor.skills[index].cooldown);
        self.states[me].energy -= skill.energy;
        if let Some(strike) = &skill.strike {
            let fumbled = self.strike(me, target, strike);
            if fumbled && strike.is_spell {
                let state = &mut self.states[me];
                state.energy =
                    (state.energy - scaled(skill.energy, self.constants.fumble_energy)).max(0);
                cooldown += self.constants.fumble_cooldown;
            }
        }
        self.states[me].cooldowns[index].start(cooldown, self.turn);
        if let Some(buff) = skill.buff {
            self.gain(me, buff);
        }
        let Some(strike) = &skill.strike else { return };
        let countered = self.counter(target, me, strike, false);
        if let Some(other) = skill.follow_up.map(|hand| &actor.hands[hand])
            && self.distance(me, target) <= other.range
            && self.can_go_on(me, target)
        {
            self.strike(me, target, other);
            self.counter(target, me, other, countered);
        }
    }

    fn can_go_on(&self, me: usize, target: usize) -> bool {
        let stunned = self.states[me].has(STUN)
            && self.rules.has(Rule::StunStopsTheOtherHand)
            && self.rules.has(Rule::StunStopsActions)
            && self.rules.has(Rule::StunStopsCounters);
        self.states[me].health > 0 && self.states[target].health > 0 && !stunned
    }

    fn basic_attack(&mut self, me: usize, target: usize, distance: i64, in_own_turn: bool) {
        let (actor, mut countered) = (&self.actors[me], false);
        for hand in &actor.hands {
            if distance <= hand.range && self.can_go_on(me, target) {
                self.strike(me, target, hand);
                countered = in_own_turn && self.counter(target, me, hand, countered);
            }
        }
        for (index, _) in actor.buffs.iter().enumerate().filter(|(_, buff)| buff.stance) {
            let (stacks, timer) = &mut self.states[me].buffs[index];
            if *stacks > 0 {
                *stacks = (*stacks - self.constants.stance_stacks).max(0);
                let lasts = *stacks > 0 && timer.left > 0;
                timer.left = if lasts { timer.left + self.constants.stance_turns } else { 0 };
                self.states[me].refresh_stats(actor);
            }
        }
    }

    /// Whether this swing or an earlier one of the turn has been countered.
    fn counter(&mut self, me: usize, attacker: usize, swing: &Strike, countered: bool) -> bool {
        if countered && self.rules.has(Rule::OneCounterATurn) {
            return true;
        }
        let (state, distance) = (&self.states[me], self.distance(me, attacker));
        let counters = !((swing.is_spell || swing.is_ranged)
            && self.rules.has(Rule::OnlyMeleeIsCountered))
            && state.health > 0
            && !(state.has(STUN) && self.rules.has(Rule::StunStopsCounters))
            && distance <= self.actors[me].reach
            && self.roll(state.stats.counter);
        if counters {
            self.basic_attack(me, attacker, distance, false);
        }
        counters
    }

    pub fn gain(&mut self, me: usize, index: usize) {
        let (actor, state) = (&self.actors[me], &mut self.states[me]);
        let (buff, (stacks, timer)) = (&actor.buffs[index], &mut state.buffs[index]);
        *stacks = (*stacks + buff.stacks).min(buff.max_stacks);
        timer.start(buff.turns.unwrap_or(0), self.turn);
        state.refresh_stats(actor);
    }

    fn end_turn(&mut self, me: usize) {
        let now = if self.rules.has(Rule::TheFirstTurnIsFree) { self.turn } else { u64::MAX };
        let actor = &self.actors[me];
        if self.states[me].has(BLEED) && self.states[me].bleeding_since != now {
            self.hurt(me, actor.bleed_damage);
        }
        let state = &mut self.states[me];
        for timer in state.conditions.iter_mut().chain(&mut state.cooldowns) {
            timer.tick(now);
        }
        if !actor.skills.is_empty() {
            state.meter += state.stats.energy_restoration.max(0.0);
            while state.meter > 99.999_999 {
                state.meter -= 100.0;
                state.energy = (state.energy + actor.energy_per_meter).min(actor.energy);
            }
        }
        for index in 0..state.buffs.len() {
            if state.buffs[index].1.tick(now) {
                state.buffs[index].0 = 0;
                state.refresh_stats(actor);
            }
        }
    }
}
