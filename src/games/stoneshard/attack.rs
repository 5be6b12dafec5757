//! The steps of a whole attack: the hands of a basic attack, a skill, the counters that they draw, and buffs.

use super::compile::{StepCompiler, all_of};
use super::condition::{BranchCondition, RangeTest};
use super::fighters::{Attack, MatchupFighters};
use super::formulas::{Quality, percent_of};
use super::lane_value::Threshold;
use super::replay::ReplayNote;
use super::skills::SkillKind;
use super::state::Scratch;
use super::steps::{RoundStep, Steps, note, note_event, note_if, when};
use super::terms::{Ailment, Stat};
use super::turn::Choice;
use crate::engine::Key;

/// Why a fighter strikes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// It is the fighter's own turn. The other occasions come in the turn of the one who is struck.
    Turn,
    Counter,
    Opportunity,
}

/// One swing's place in a round.
#[derive(Clone, Copy)]
pub(super) struct SwingSite {
    pub attack: Attack,
    pub occasion: Occasion,
    /// This is 0 for the first hand to swing, and 1 for the second.
    pub swing: usize,
    /// The blow that Dual Wielding Training adds to a skill.
    pub trained: bool,
}

impl SwingSite {
    pub fn name(self, fighters: &MatchupFighters) -> String {
        let blow = fighters.blow(self.attack).name();
        match self.occasion {
            Occasion::Turn if self.trained => format!("Dual Wielding Training ({blow})"),
            Occasion::Turn => blow,
            Occasion::Counter => format!("counter ({blow})"),
            Occasion::Opportunity => format!("attack of opportunity ({blow})"),
        }
    }
}

/// What a swing's dice decide.
#[derive(Clone, Copy)]
pub(super) enum RollPurpose {
    Swing,
    Block,
    Counter,
    Effect(Ailment),
    Trigger(usize),
}

impl SwingSite {
    /// A turn has one action, so its rolls do not depend on the skill, the hand or the target that it uses.
    pub fn key(self, purpose: RollPurpose) -> Key {
        let target = if self.occasion == Occasion::Turn { 0 } else { self.attack.defender };
        let (kind, which) = match purpose {
            RollPurpose::Swing => (0, 0),
            RollPurpose::Block => (1, 0),
            RollPurpose::Counter => (2, 0),
            RollPurpose::Effect(ailment) => (3, ailment as usize),
            RollPurpose::Trigger(trigger) => (4, trigger),
        };
        Key::new(&[self.attack.attacker, self.occasion as usize, target, self.swing, kind, which])
    }
}

impl StepCompiler<'_> {
    /// The range of a fighter's longest weapon.
    pub fn reach(&self, fighter: usize) -> Option<i32> {
        self.fighters.all[fighter].armed_hands().map(|(_, weapon)| weapon.range).max()
    }

    /// Attacks a target that is within [`reach`](Self::reach). Each weapon that reaches it swings.
    pub fn basic_attack(&mut self, attacker: usize, defender: usize, occasion: Occasion) -> Steps {
        let (fighter, mut steps) = (&self.fighters.all[attacker], Vec::new());
        let may_be_countered_twice = occasion == Occasion::Turn && fighter.dual_wields();
        if may_be_countered_twice {
            steps.extend(self.forget_counter(defender));
        }
        for (swing, (hand, weapon)) in fighter.armed_hands().enumerate() {
            let attack = Attack { attacker, defender, hand: Some(hand), skill: None };
            let site = SwingSite { attack, occasion, swing, trained: false };
            let mut strike = self.blow(site);
            strike.extend(self.counter(site, may_be_countered_twice));
            let is_shorter = Some(weapon.range) < self.reach(attacker);
            let in_reach = self.is_within(weapon.range, attacker, defender).filter(|_| is_shorter);
            steps.extend(when(all_of([in_reach, self.can_follow_up(site)]), strike));
        }
        steps.extend(self.wear_stances(attacker));
        steps
    }

    /// A counter may have stunned the attacker between its hands.
    fn can_follow_up(&self, site: SwingSite) -> Option<RangeTest> {
        let follows = site.swing > 0 && site.occasion == Occasion::Turn;
        self.states[site.attack.attacker].is_free_of(Ailment::Stun).filter(|_| follows)
    }

    pub fn use_skill(&mut self, actor: usize, target: usize, index: usize) -> Choice {
        let (state, fighter) = (&self.states[actor], &self.fighters.all[actor]);
        let (skill, cooldown) = (&fighter.skills[index], state.cooldowns[index]);
        let attack = self.fighters.skill_attack(actor, target, index);
        let weapon = attack.and_then(|attack| self.fighters.blow(attack).weapon);
        let range = skill.range.or(weapon.map(|weapon| weapon.range));
        let energy = state.energy.filter(|_| skill.energy > 0);
        let buff = skill.buff.and_then(|buff| state.buffs[buff]);
        let usable = all_of([
            state.is_free_of(Ailment::Daze),
            cooldown.map(|turns| RangeTest::is(turns, 0)),
            energy.map(|energy| RangeTest::at_least(energy, skill.energy)),
            range.and_then(|tiles| self.is_within(tiles, actor, target)),
            buff.filter(|_| attack.is_none()).map(|buff| RangeTest::is(buff.stacks, 0)),
        ]);

        let mut steps = Vec::from_iter(energy.map(|energy| RoundStep::add(energy, -skill.energy)));
        steps.extend(cooldown.map(|turns| RoundStep::set(turns, skill.cooldown + 1)));
        let site = attack.map(|attack| SwingSite {
            attack,
            occasion: Occasion::Turn,
            swing: 0,
            trained: false,
        });
        match site {
            Some(site) => steps.extend(self.blow(site)),
            None => steps.push(note(ReplayNote::Opening(actor, skill.name.clone()))),
        }
        if skill.kind == SkillKind::Spell {
            steps.extend(self.spell_fumble(actor, index));
        }
        steps.extend(energy.map(|energy| note(ReplayNote::Figure("energy left", energy))));
        if let Some(buff) = skill.buff {
            steps.extend(self.gain_buff(actor, buff, Occasion::Turn));
        }
        if let Some(site) = site {
            steps.extend(self.after_skill(site));
        }
        (usable, steps)
    }

    fn spell_fumble(&mut self, actor: usize, index: usize) -> Steps {
        let (state, fighter) = (&self.states[actor], &self.fighters.all[actor]);
        if fighter.most(Stat::Fumble) <= 0.0 {
            return Vec::new();
        }
        let constants = &self.fighters.constants;
        let cost = percent_of(fighter.skills[index].energy.into(), constants.fumble_spell_energy);
        let (paid, turns) = (cost.min(fighter.energy) as i32, constants.fumble_spell_cooldown);
        let mut steps = Vec::from_iter(state.energy.map(|it| RoundStep::add(it, -paid)));
        steps.extend(state.cooldowns[index].map(|it| RoundStep::add(it, turns)));
        let remark = format!("the fumble costs {cost} energy and {turns} cooldown more");
        steps.push(note(ReplayNote::Remark(remark)));
        when(vec![RangeTest::is(self.scratch(Scratch::Quality), Quality::Fumble as i32)], steps)
    }

    /// The counter to a skill, and the blow of the other hand.
    fn after_skill(&mut self, skill: SwingSite) -> Steps {
        let Attack { attacker, defender, hand, .. } = skill.attack;
        let fighter = &self.fighters.all[attacker];
        let other = hand.filter(|_| fighter.dual_wielding_training).map(|hand| hand.other());
        let Some(weapon) = other.and_then(|hand| fighter.weapon(hand)) else {
            return self.counter(skill, false);
        };
        let attack = Attack { hand: other, skill: None, ..skill.attack };
        let site = SwingSite { attack, swing: 1, trained: true, ..skill };
        let mut steps = self.forget_counter(defender);
        steps.extend(self.counter(skill, true));
        let mut strike = self.blow(site);
        strike.extend(self.counter(site, true));
        let in_reach = self.is_within(weapon.range, attacker, defender);
        steps.extend(when(all_of([in_reach, self.can_follow_up(site)]), strike));
        steps
    }

    /// The reach of a fighter's counters, if it can make any.
    fn counter_reach(&self, fighter: usize) -> Option<i32> {
        self.reach(fighter).filter(|_| self.fighters.all[fighter].most(Stat::Counter) > 0.0)
    }

    fn forget_counter(&mut self, defender: usize) -> Steps {
        let can_counter = self.counter_reach(defender).is_some();
        Vec::from_iter(can_counter.then(|| RoundStep::set(self.scratch(Scratch::Countered), 0)))
    }

    /// The defender's answer to a swing, which may be one of two.
    fn counter(&mut self, site: SwingSite, one_of_two: bool) -> Steps {
        let Attack { attacker, defender, .. } = site.attack;
        let provokes =
            site.occasion == Occasion::Turn && self.fighters.blow(site.attack).is_melee();
        let Some(reach) = self.counter_reach(defender).filter(|_| provokes) else {
            return Vec::new();
        };
        let countered = one_of_two.then(|| self.scratch(Scratch::Countered));
        let tests = all_of([
            Some(self.states[defender].is_alive()),
            self.states[defender].is_free_of(Ailment::Stun),
            self.is_within(reach, attacker, defender),
            countered.filter(|_| site.swing > 0).map(|countered| RangeTest::is(countered, 0)),
        ]);
        let mut figures = Vec::new();
        let chance = self.own_figure(&mut figures, defender, Stat::Counter, |it, stacks, _| {
            Threshold::of(it.stat(Stat::Counter, stacks) / 100.0)
        });
        let roll = (site.key(RollPurpose::Counter), chance);
        let mut answer = Vec::from_iter(countered.map(|countered| RoundStep::set(countered, 1)));
        answer.extend(self.basic_attack(defender, attacker, Occasion::Counter));
        let mut steps = vec![note_if(tests.clone(), ReplayNote::Roll("counter".into(), roll))];
        steps.extend(when(BranchCondition { tests, roll: Some(roll) }, answer));
        [figures, steps].concat()
    }

    pub fn gain_buff(&mut self, fighter: usize, index: usize, occasion: Occasion) -> Steps {
        let buff = &self.fighters.all[fighter].buffs[index];
        let Some(state) = self.states[fighter].buffs[index] else { return Vec::new() };
        let mut steps = vec![RoundStep::add_up_to(state.stacks, buff.stacks, buff.max_stacks)];
        if let Some((column, turns)) = state.turns.zip(buff.turns) {
            steps.push(RoundStep::raise_to(column, turns + i32::from(occasion == Occasion::Turn)));
        }
        steps.push(note_event(fighter, &format!("gains {}", buff.name), ("stacks", state.stacks)));
        steps
    }

    fn wear_stances(&self, fighter: usize) -> Steps {
        let (constants, mut steps) = (&self.fighters.constants, Vec::new());
        let buffs = &self.fighters.all[fighter].buffs;
        for (buff, state) in buffs.iter().zip(&self.states[fighter].buffs) {
            let Some(state) = state.filter(|_| buff.stance) else { continue };
            let mut wear = vec![RoundStep::add(state.stacks, -constants.stance_stacks_taken)];
            if let Some(turns) = state.turns {
                wear.push(RoundStep::add(turns, constants.stance_turns_added));
                let is_spent = vec![RangeTest::is(state.stacks, 0)];
                wear.extend(when(is_spent, vec![RoundStep::set(turns, 0)]));
            }
            let draws = format!("draws on {}", buff.name);
            wear.push(note_event(fighter, &draws, ("stacks left", state.stacks)));
            steps.extend(when(vec![RangeTest::at_least(state.stacks, 1)], wear));
        }
        steps
    }
}
