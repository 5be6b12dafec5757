//! The steps of one swing: its rolls, the defences, its effects and its triggers.

use super::attack::{Dice, Occasion, Site};
use super::cast::Attack;
use super::formulas::{Quality, Situation, just_below};
use super::passes::{Block, Inflict, Land, Swing};
use super::script::{Action, Fact, Facts, Figures, Steps, Writer, flag, tell, tell_if};
use super::skills::{On, Trigger};
use super::state::Scratch;
use super::story::Note;
use super::terms::{Ailment, Group, Stat};
use crate::engine::{Column, Condition, Input, Operand, Step, Test, Threshold, when};

/// The attacker's stats that size a blow.
const OFFENCE: [Stat; 2] = [Stat::DamagePercent, Stat::CritEfficiency];

fn threshold(percent: f64) -> i32 {
    Threshold::of(percent / 100.0)
}

impl Writer<'_> {
    pub fn blow(&mut self, site: Site) -> Steps {
        let (attack, blow) = (site.attack, self.cast.blow(site.attack));
        let power = self.bodies[attack.defender].power_spent.filter(|_| blow.can_be_blocked());
        let power = power.map(|spent| (spent, self.scratch(Scratch::Power)));
        let mut facts = self.buffs_on(attack, &OFFENCE, &self.defences(attack));
        let start = Situation::at_start(blow.attacker, blow.defender);
        let sizes = Quality::LANDED.map(|quality| blow.damage(&start.with(quality)) as i32);
        self.expect_sizes(attack, sizes);

        let mut steps;
        if facts.is_empty() && power.is_none() {
            steps = self.swing(site, Some(sizes));
        } else {
            steps = self.swing(site, None);
            let quality = self.scratch(Scratch::Quality);
            facts.push((Fact::Quality, Input { column: quality, top: Quality::Crit as u32 }));
            if let Some((spent, column)) = power {
                steps.extend(self.block(site, spent, column));
                facts.push((Fact::Power, Input { column, top: self.most_power_spent(attack) }));
            }
            let mut figures = Figures::default();
            let amount = self.figure(&mut figures, attack, &facts, |it, now| it.damage(now) as i32);
            let land = Land { target: self.bodies[attack.defender].health, quality, amount };
            steps.extend(figures.then([Step::Own(Action::Land(land))]));
        }
        let quality = self.scratch(Scratch::Quality);
        steps.push(tell(Note::Damage { attack, quality, power: power.map(|(_, column)| column) }));
        steps.extend(self.effects(site));
        steps
    }

    /// The defender's stats that size a blow.
    fn defences(&self, attack: Attack) -> Vec<Stat> {
        let damage = self.cast.blow(attack).base_damage();
        let types = (0..damage.len()).filter(|&kind| damage[kind] > 0.0);
        let resistances =
            types.flat_map(|it| [Stat::TypeResistance(it), Stat::GroupResistance(Group::of(it))]);
        resistances.chain([Stat::Protection]).collect()
    }

    /// Sizes the histogram's bins for the blows that can come at the start. They widen if a buff makes a larger one.
    fn expect_sizes(&mut self, attack: Attack, sizes: [i32; 3]) {
        let blow = self.cast.blow(attack);
        let start = Situation::at_start(blow.attacker, blow.defender);
        let (fumble, crit) = (blow.fumble_chance(&start), blow.crit_chance(&start));
        let occurs = [fumble > 0.0, fumble < 100.0 && crit < 100.0, fumble < 100.0 && crit > 0.0];
        for (size, _) in sizes.into_iter().zip(occurs).filter(|&(_, occurs)| occurs) {
            self.layout.expect_blow(self.bodies[attack.attacker].health.side, size.cast_unsigned());
        }
    }

    fn swing(&mut self, site: Site, sizes: Option<[i32; 3]>) -> Steps {
        let (attack, defender) = (site.attack, &self.bodies[site.attack.defender]);
        let mut aim = Facts::new();
        if attack.hand.is_some() {
            aim = self.buffs_on(attack, &[Stat::Accuracy], &[Stat::Dodge]);
            aim.extend(flag(Fact::Immobilised, defender.ailment(Ailment::Immobilise)));
            let dodges = self.cast.fighters[attack.defender].stats.get(Stat::Dodge) != 0.0
                || !aim.is_empty()
                || self.cast.fighters[attack.defender].buffs.iter().any(|it| it.at_start);
            aim.extend(flag(Fact::Stunned, defender.ailment(Ailment::Stun)).filter(|_| dodges));
        }
        let mut figures = Figures::default();
        let hit = self.figure(&mut figures, attack, &aim, |it, now| threshold(it.hit_chance(now)));
        let facts = self.buffs_on(attack, &[Stat::Fumble], &[]);
        let fumble =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.fumble_chance(now)));
        let facts = self.buffs_on(attack, &[Stat::Crit], &[]);
        let crit =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.crit_chance(now)));
        let possible = |chance: Operand| (chance != Threshold::NEVER.into()).then_some(chance);
        self.can_hit |= possible(hit).is_some();
        figures.then([Step::Own(Action::Swing(Swing {
            site,
            key: site.key(Dice::Swing),
            attacker: self.bodies[attack.attacker].health.column,
            target: self.bodies[attack.defender].health,
            hit,
            fumble: possible(fumble),
            crit: possible(crit),
            quality: self.scratch(Scratch::Quality),
            sizes,
        }))])
    }

    fn block(&mut self, site: Site, spent: Column, power: Column) -> Steps {
        let (attack, mut figures) = (site.attack, Figures::default());
        let mut facts = self.buffs_on(attack, &[], &[Stat::Block]);
        facts.extend(flag(Fact::Stunned, self.bodies[attack.defender].ailment(Ailment::Stun)));
        let chance =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.block_chance(now)));
        let pool =
            self.own_figure(&mut figures, attack.defender, Stat::BlockPower, |it, stacks, _| {
                it.block_power(stacks) as i32
            });
        let facts = self.buffs_on(attack, &OFFENCE, &[]);
        let costs = Quality::LANDED.map(|quality| {
            self.figure(&mut figures, attack, &facts, move |it, now| {
                it.power_to_block(&now.with(quality)) as i32
            })
        });
        let (key, quality) = (site.key(Dice::Block), self.scratch(Scratch::Quality));
        let block = Block { key, chance, quality, costs, pool, spent, power };
        figures.then([Step::Own(Action::Block(block))])
    }

    /// No block of this attack spends more, which keeps its table short.
    fn most_power_spent(&self, attack: Attack) -> u32 {
        let blow = self.cast.blow(attack);
        let mut most =
            blow.defender.block_power(&blow.defender.stacks_for_most(Stat::BlockPower, 1.0));
        if self.buffs_on(attack, &OFFENCE, &[]).is_empty() {
            let start = Situation::at_start(blow.attacker, blow.defender);
            let costs = Quality::LANDED.map(|quality| blow.power_to_block(&start.with(quality)));
            most = most.min(costs.into_iter().fold(1.0, f64::max));
        }
        most as u32
    }

    /// Triggers are all tested before the blow inflicts anything, and give their rewards after.
    fn effects(&mut self, site: Site) -> Steps {
        let blow = self.cast.blow(site.attack);
        let (mut steps, mut rewards, mut armed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, trigger) in blow.attacker.triggers.iter().enumerate() {
            let Some(condition) = self.trigger_condition(site, index, trigger) else { continue };
            let fired = self.scratch(Scratch::Fired(index));
            if let Some(roll) = condition.roll {
                steps
                    .push(tell_if(condition.tests.clone(), Note::Roll(trigger.name.clone(), roll)));
            }
            steps.push(Step::Mark(condition, fired));
            steps.push(tell_if(
                vec![Test::nonzero(fired)],
                Note::Remark(format!("{} fires", trigger.name)),
            ));
            rewards.extend(when(vec![Test::nonzero(fired)], self.rewards(site, trigger)));
            armed.push((index, fired));
        }
        for ailment in Ailment::ALL.into_iter().filter(|&ailment| blow.may_inflict(ailment)) {
            let adds = |&&(index, _): &&(usize, Column)| {
                blow.attacker.triggers[index].effects[ailment as usize] > 0.0
            };
            let triggers = armed.iter().filter(adds);
            let facts =
                triggers.filter_map(|&(index, fired)| flag(Fact::Fired(index), Some(fired)));
            steps.extend(self.inflict(site, ailment, facts.collect()));
        }
        steps.extend(rewards);
        steps
    }

    /// `None` if this blow can never set it off.
    fn trigger_condition(
        &mut self,
        site: Site,
        index: usize,
        trigger: &Trigger,
    ) -> Option<Condition> {
        let blow = self.cast.blow(site.attack);
        if !blow.sets_off(trigger) {
            return None;
        }
        let [attacker, defender] =
            [site.attack.attacker, site.attack.defender].map(|it| &self.bodies[it]);
        let least = if trigger.on == On::Crit { Quality::Crit } else { Quality::Normal };
        let mut tests = vec![Test::at_least(self.scratch(Scratch::Quality), least as i32)];
        if trigger.on == On::Kill {
            tests.push(Test::is(defender.health.column, 0));
        }
        if let Some(ailment) = trigger.target_has {
            tests.push(Test::nonzero(defender.ailment(ailment)?));
        }
        if let Some(percent) = trigger.energy_below {
            tests.push(Test::at_most(attacker.energy?, just_below(percent, blow.attacker.energy)));
        }
        if let Some(percent) = trigger.health_below {
            tests.push(Test::at_most(
                attacker.health.column,
                just_below(percent, blow.attacker.health),
            ));
        }
        let roll = (site.key(Dice::Trigger(index)), threshold(trigger.chance).into());
        Some(Condition { tests, roll: (trigger.chance < 100.0).then_some(roll) })
    }

    fn rewards(&mut self, site: Site, trigger: &Trigger) -> Steps {
        let attacker = site.attack.attacker;
        let mut steps = Vec::new();
        if let Some(energy) = self.bodies[attacker].energy.filter(|_| trigger.restores_energy > 0) {
            let full = self.cast.fighters[attacker].energy as i32;
            steps.push(Step::add_up_to(energy, trigger.restores_energy, full));
            steps.push(tell(Note::Figure("energy back to", energy)));
        }
        if let Some(buff) = trigger.buff {
            steps.extend(self.gain_buff(attacker, buff, site.occasion));
        }
        steps
    }

    fn inflict(&mut self, site: Site, ailment: Ailment, mut facts: Facts) -> Steps {
        let (attack, defender) = (site.attack, &self.bodies[site.attack.defender]);
        let Some(timer) = defender.ailment(ailment) else { return Vec::new() };
        let mut figures = Figures::default();
        facts.extend(self.buffs_on(attack, &[Stat::Inflicts(ailment)], &[ailment.resisted_by()]));
        let chances = [Quality::Normal, Quality::Crit].map(|quality| {
            self.figure(&mut figures, attack, &facts, move |it, now| {
                threshold(it.effect_chance(ailment, &now.with(quality)))
            })
        });
        let turns = self.turns(&mut figures, site, ailment);
        let stun = defender.ailment(Ailment::Stun).filter(|_| ailment == Ailment::Daze);
        let stun = stun.map(|timer| (timer, self.turns(&mut figures, site, Ailment::Stun)));
        figures.then([Step::Own(Action::Inflict(Inflict {
            ailment,
            key: site.key(Dice::Effect(ailment)),
            quality: self.scratch(Scratch::Quality),
            chances,
            timer,
            turns,
            stun,
            in_own_turn: site.occasion != Occasion::Turn,
        }))])
    }

    /// What a condition's timer is set to: a turn more if it comes in its bearer's turn, which does not count.
    fn turns(&mut self, figures: &mut Figures, site: Site, ailment: Ailment) -> Operand {
        let mut facts = Facts::new();
        if ailment.resisted_by() == Stat::ControlResistance {
            facts = self.buffs_on(site.attack, &[], &[Stat::ControlResistance]);
        }
        if self.cast.blow(site.attack).skill.is_some_and(|skill| skill.crit.extra_turns > 0.0) {
            let column = self.scratch(Scratch::Quality);
            facts.push((Fact::Quality, Input { column, top: Quality::Crit as u32 }));
        }
        let uncounted = i32::from(site.occasion != Occasion::Turn);
        self.figure(figures, site.attack, &facts, move |it, now| {
            it.effect_turns(ailment, now) as i32 + uncounted
        })
    }
}
