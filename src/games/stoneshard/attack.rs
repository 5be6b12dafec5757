//! The steps of a whole attack: the hands of a basic attack, a skill, the counters that they draw, and buffs.

use super::cast::Attack;
use super::formulas::{Quality, percent_of};
use super::script::{Figures, Steps, Writer, all_of, tell, tell_if};
use super::skills::SkillKind;
use super::state::Scratch;
use super::story::Note;
use super::terms::{Ailment, Stat};
use super::turn::Choice;
use crate::engine::{Condition, Key, Step, Test, Threshold, when};

/// Why a fighter strikes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// Its own turn. The others come in the turn of the one who is struck.
    Turn,
    Counter,
    Opportunity,
}

/// One swing's place in a round.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub attack: Attack,
    pub occasion: Occasion,
    /// 0, or 1 for the hand that follows.
    pub swing: usize,
    /// The blow that Dual Wielding Training adds to a skill.
    pub trained: bool,
}

/// What a swing's dice decide.
#[derive(Clone, Copy)]
pub(super) enum Dice {
    Swing,
    Block,
    Counter,
    Effect(Ailment),
    Trigger(usize),
}

impl Site {
    /// A turn has one action, so its rolls do not depend on the skill, the hand or the target that it uses.
    pub fn key(self, dice: Dice) -> Key {
        let target = if self.occasion == Occasion::Turn { 0 } else { self.attack.defender };
        let (kind, which) = match dice {
            Dice::Swing => (0, 0),
            Dice::Block => (1, 0),
            Dice::Counter => (2, 0),
            Dice::Effect(ailment) => (3, ailment as usize),
            Dice::Trigger(trigger) => (4, trigger),
        };
        Key::new(&[self.attack.attacker, self.occasion as usize, target, self.swing, kind, which])
    }
}

impl Writer<'_> {
    /// The range of a fighter's longest weapon.
    pub fn reach(&self, fighter: usize) -> Option<i32> {
        self.cast.fighters[fighter].armed_hands().map(|(_, weapon)| weapon.range).max()
    }

    /// For a target within [`reach`](Self::reach). Each weapon that reaches it swings.
    pub fn basic_attack(&mut self, attacker: usize, defender: usize, occasion: Occasion) -> Steps {
        let (fighter, mut steps) = (&self.cast.fighters[attacker], Vec::new());
        let may_be_countered_twice = occasion == Occasion::Turn && fighter.dual_wields();
        if may_be_countered_twice {
            steps.extend(self.forget_counter(defender));
        }
        for (swing, (hand, weapon)) in fighter.armed_hands().enumerate() {
            let attack = Attack { attacker, defender, hand: Some(hand), skill: None };
            let site = Site { attack, occasion, swing, trained: false };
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
    fn can_follow_up(&self, site: Site) -> Option<Test> {
        let follows = site.swing > 0 && site.occasion == Occasion::Turn;
        self.bodies[site.attack.attacker].is_free_of(Ailment::Stun).filter(|_| follows)
    }

    pub fn use_skill(&mut self, actor: usize, target: usize, index: usize) -> Choice {
        let (body, fighter) = (&self.bodies[actor], &self.cast.fighters[actor]);
        let (skill, cooldown) = (&fighter.skills[index], body.cooldowns[index]);
        let attack = self.cast.skill_attack(actor, target, index);
        let weapon = attack.and_then(|attack| self.cast.blow(attack).weapon);
        let range = skill.range.or(weapon.map(|weapon| weapon.range));
        let energy = body.energy.filter(|_| skill.energy > 0);
        let buff = skill.buff.and_then(|buff| body.buffs[buff]);
        let usable = all_of([
            body.is_free_of(Ailment::Daze),
            cooldown.map(|turns| Test::is(turns, 0)),
            energy.map(|energy| Test::at_least(energy, skill.energy)),
            range.and_then(|tiles| self.is_within(tiles, actor, target)),
            buff.filter(|_| attack.is_none()).map(|buff| Test::is(buff.stacks, 0)),
        ]);

        let mut steps = Vec::from_iter(energy.map(|energy| Step::add(energy, -skill.energy)));
        steps.extend(cooldown.map(|turns| Step::set(turns, skill.cooldown + 1)));
        let site = attack.map(|attack| Site {
            attack,
            occasion: Occasion::Turn,
            swing: 0,
            trained: false,
        });
        match site {
            Some(site) => steps.extend(self.blow(site)),
            None => steps.push(tell(Note::Opening(actor, skill.name.clone()))),
        }
        if skill.kind == SkillKind::Spell {
            steps.extend(self.spell_fumble(actor, index));
        }
        steps.extend(energy.map(|energy| tell(Note::Figure("energy left", energy))));
        if let Some(buff) = skill.buff {
            steps.extend(self.gain_buff(actor, buff, Occasion::Turn));
        }
        if let Some(site) = site {
            steps.extend(self.after_skill(site));
        }
        (usable, steps)
    }

    fn spell_fumble(&mut self, actor: usize, index: usize) -> Steps {
        let (body, fighter) = (&self.bodies[actor], &self.cast.fighters[actor]);
        if fighter.most(Stat::Fumble) <= 0.0 {
            return Vec::new();
        }
        let constants = &self.cast.constants;
        let cost = percent_of(fighter.skills[index].energy.into(), constants.fumble_spell_energy);
        let mut steps =
            Vec::from_iter(body.energy.map(|it| Step::add(it, -cost.min(fighter.energy) as i32)));
        steps
            .extend(body.cooldowns[index].map(|it| Step::add(it, constants.fumble_spell_cooldown)));
        let turns = constants.fumble_spell_cooldown;
        steps.push(tell(Note::Remark(format!(
            "the fumble costs {cost} energy and {turns} cooldown more"
        ))));
        when(vec![Test::is(self.scratch(Scratch::Quality), Quality::Fumble as i32)], steps)
    }

    /// The counter to a skill, and the blow of the other hand.
    fn after_skill(&mut self, skill: Site) -> Steps {
        let Attack { attacker, defender, hand, .. } = skill.attack;
        let fighter = &self.cast.fighters[attacker];
        let other = hand.filter(|_| fighter.dual_wielding_training).map(|hand| hand.other());
        let Some(weapon) = other.and_then(|hand| fighter.weapon(hand)) else {
            return self.counter(skill, false);
        };
        let attack = Attack { hand: other, skill: None, ..skill.attack };
        let site = Site { attack, swing: 1, trained: true, ..skill };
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
        self.reach(fighter).filter(|_| self.cast.fighters[fighter].most(Stat::Counter) > 0.0)
    }

    fn forget_counter(&mut self, defender: usize) -> Steps {
        let can_counter = self.counter_reach(defender).is_some();
        Vec::from_iter(can_counter.then(|| Step::set(self.scratch(Scratch::Countered), 0)))
    }

    /// The defender's answer to a swing, which may be one of two.
    fn counter(&mut self, site: Site, one_of_two: bool) -> Steps {
        let Attack { attacker, defender, .. } = site.attack;
        let provokes = site.occasion == Occasion::Turn && self.cast.blow(site.attack).is_melee();
        let Some(reach) = self.counter_reach(defender).filter(|_| provokes) else {
            return Vec::new();
        };
        let countered = one_of_two.then(|| self.scratch(Scratch::Countered));
        let tests = all_of([
            Some(self.bodies[defender].is_alive()),
            self.bodies[defender].is_free_of(Ailment::Stun),
            self.is_within(reach, attacker, defender),
            countered.filter(|_| site.swing > 0).map(|countered| Test::is(countered, 0)),
        ]);
        let mut figures = Figures::default();
        let chance = self.own_figure(&mut figures, defender, Stat::Counter, |it, stacks, _| {
            Threshold::of(it.stat(Stat::Counter, stacks) / 100.0)
        });
        let roll = (site.key(Dice::Counter), chance);
        let mut answer = Vec::from_iter(countered.map(|countered| Step::set(countered, 1)));
        answer.extend(self.basic_attack(defender, attacker, Occasion::Counter));
        let mut steps = vec![tell_if(tests.clone(), Note::Roll("counter".into(), roll))];
        steps.extend(when(Condition { tests, roll: Some(roll) }, answer));
        figures.then(steps)
    }

    pub fn gain_buff(&mut self, fighter: usize, index: usize, occasion: Occasion) -> Steps {
        let buff = &self.cast.fighters[fighter].buffs[index];
        let Some(state) = self.bodies[fighter].buffs[index] else { return Vec::new() };
        let mut steps = vec![Step::add_up_to(state.stacks, buff.stacks, buff.max_stacks)];
        if let Some((column, turns)) = state.turns.zip(buff.turns) {
            steps.push(Step::raise_to(column, turns + i32::from(occasion == Occasion::Turn)));
        }
        let gains = Note::deed(fighter, format!("gains {}", buff.name));
        steps.push(tell(gains.showing("stacks", state.stacks)));
        steps
    }

    fn wear_stances(&self, fighter: usize) -> Steps {
        let (constants, mut steps) = (&self.cast.constants, Vec::new());
        for (buff, state) in
            self.cast.fighters[fighter].buffs.iter().zip(&self.bodies[fighter].buffs)
        {
            let Some(state) = state.filter(|_| buff.stance) else { continue };
            let mut wear = vec![Step::add(state.stacks, -constants.stance_stacks_taken)];
            if let Some(turns) = state.turns {
                wear.push(Step::add(turns, constants.stance_turns_added));
                wear.extend(when(vec![Test::is(state.stacks, 0)], vec![Step::set(turns, 0)]));
            }
            let note = Note::deed(fighter, format!("draws on {}", buff.name));
            wear.push(tell(note.showing("stacks left", state.stacks)));
            steps.extend(when(vec![Test::at_least(state.stacks, 1)], wear));
        }
        steps
    }
}
