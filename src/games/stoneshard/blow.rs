//! The steps of one swing: its rolls, the defences, its effects and its triggers.

use super::attack::{Occasion, RollPurpose, SwingSite};
use super::compile::{Fact, Facts, StepCompiler, flag};
use super::condition::{BranchCondition, RangeTest};
use super::fighters::Attack;
use super::formulas::{Quality, just_below};
use super::lane_value::{LaneValue, Threshold};
use super::passes::{BlockPass, InflictPass, LandPass, SwingPass};
use super::replay::ReplayNote;
use super::skills::{On, Trigger};
use super::state::Scratch;
use super::steps::{Action, RoundStep, Steps, note, note_if, when};
use super::tabulated::FormulaInput;
use super::terms::{Ailment, DamageGroup, Stat};
use crate::engine::Column;

/// The attacker's stats that size a blow.
const OFFENCE: [Stat; 2] = [Stat::DamagePercent, Stat::CritEfficiency];

fn threshold(percent: f64) -> i32 {
    Threshold::of(percent / 100.0)
}

fn quality_fact(column: Column) -> (Fact, FormulaInput) {
    (Fact::Quality, FormulaInput { column, top: Quality::Crit as u32 })
}

impl StepCompiler<'_> {
    pub fn blow(&mut self, site: SwingSite) -> Steps {
        let (attack, blow) = (site.attack, self.fighters.blow(site.attack));
        let may_be_blocked = self.states[attack.defender].blocks && blow.can_be_blocked();
        let power = may_be_blocked.then(|| self.scratch(Scratch::Power));
        let mut facts = self.buffs_on(attack, &OFFENCE, &self.defences(attack));
        let start = blow.at_start();
        let sizes = Quality::LANDED.map(|quality| blow.damage(&start.with(quality)) as i32);
        self.expect_sizes(attack, sizes);

        let sizes_are_fixed = facts.is_empty() && power.is_none();
        let mut steps = self.swing(site, sizes_are_fixed.then_some(sizes));
        if !sizes_are_fixed {
            let quality = self.scratch(Scratch::Quality);
            facts.push(quality_fact(quality));
            if let Some(column) = power {
                steps.extend(self.block(site, column));
                let top = self.most_power_spent(attack);
                facts.push((Fact::Power, FormulaInput { column, top }));
            }
            let mut figures = Vec::new();
            let amount = self.figure(&mut figures, attack, &facts, |it, now| it.damage(now) as i32);
            let (name, target) = (site.name(self.fighters), self.states[attack.defender].health);
            let land = LandPass { name, attack, target, quality, amount };
            steps.extend(figures.into_iter().chain([RoundStep::Act(Action::Land(land))]));
        }
        let quality = self.scratch(Scratch::Quality);
        steps.push(note(ReplayNote::Damage { attack, quality, power }));
        steps.extend(self.effects(site));
        steps
    }

    /// The defender's stats that size a blow.
    fn defences(&self, attack: Attack) -> Vec<Stat> {
        let damage = self.fighters.blow(attack).base_damage();
        let types = (0..damage.len()).filter(|&kind| damage[kind] > 0.0);
        let resistances = types
            .flat_map(|it| [Stat::TypeResistance(it), Stat::GroupResistance(DamageGroup::of(it))]);
        resistances.chain([Stat::Protection]).collect()
    }

    /// Declares the blows that can come at the start. A buff may make a larger one.
    fn expect_sizes(&mut self, attack: Attack, sizes: [i32; 3]) {
        let blow = self.fighters.blow(attack);
        let start = blow.at_start();
        let (fumble, crit) = (blow.fumble_chance(&start), blow.crit_chance(&start));
        let occurs = [fumble > 0.0, fumble < 100.0 && crit < 100.0, fumble < 100.0 && crit > 0.0];
        for (size, _) in sizes.into_iter().zip(occurs).filter(|&(_, occurs)| occurs) {
            self.layout.expect_blow(self.states[attack.attacker].health.side, size.cast_unsigned());
        }
    }

    fn swing(&mut self, site: SwingSite, sizes: Option<[i32; 3]>) -> Steps {
        let (attack, defender) = (site.attack, &self.states[site.attack.defender]);
        let mut aim = Facts::new();
        if attack.hand.is_some() {
            aim = self.buffs_on(attack, &[Stat::Accuracy], &[Stat::Dodge]);
            aim.extend(flag(Fact::Immobilised, defender.ailment(Ailment::Immobilise)));
            let dodges = self.fighters.all[attack.defender].stats.get(Stat::Dodge) != 0.0
                || !aim.is_empty()
                || self.fighters.all[attack.defender].buffs.iter().any(|it| it.at_start);
            aim.extend(flag(Fact::Stunned, defender.ailment(Ailment::Stun)).filter(|_| dodges));
        }
        let mut figures = Vec::new();
        let hit = self.figure(&mut figures, attack, &aim, |it, now| threshold(it.hit_chance(now)));
        let facts = self.buffs_on(attack, &[Stat::Fumble], &[]);
        let fumble =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.fumble_chance(now)));
        let facts = self.buffs_on(attack, &[Stat::Crit], &[]);
        let crit =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.crit_chance(now)));
        let possible = |chance: LaneValue| (chance != Threshold::NEVER.into()).then_some(chance);
        self.can_hit |= possible(hit).is_some();
        figures.push(RoundStep::Act(Action::Swing(SwingPass {
            name: site.name(self.fighters),
            site,
            key: site.key(RollPurpose::Swing),
            attacker: self.states[attack.attacker].health.column,
            target: self.states[attack.defender].health,
            hit,
            fumble: possible(fumble),
            crit: possible(crit),
            quality: self.scratch(Scratch::Quality),
            sizes,
        })));
        figures
    }

    fn block(&mut self, site: SwingSite, power: Column) -> Steps {
        let (attack, mut figures) = (site.attack, Vec::new());
        let mut facts = self.buffs_on(attack, &[], &[Stat::Block]);
        facts.extend(flag(Fact::Stunned, self.states[attack.defender].ailment(Ailment::Stun)));
        let chance =
            self.figure(&mut figures, attack, &facts, |it, now| threshold(it.block_chance(now)));
        let full =
            self.own_figure(&mut figures, attack.defender, Stat::BlockPower, |it, stacks, _| {
                it.block_power(stacks) as i32
            });
        let facts = self.buffs_on(attack, &OFFENCE, &[]);
        let costs = Quality::LANDED.map(|quality| {
            self.figure(&mut figures, attack, &facts, move |it, now| {
                it.power_to_block(&now.with(quality)) as i32
            })
        });
        let (key, quality) = (site.key(RollPurpose::Block), self.scratch(Scratch::Quality));
        let spent = self.states[attack.defender].power_spent;
        let block = BlockPass { key, chance, quality, costs, full, spent, power };
        figures.push(RoundStep::Act(Action::Block(block)));
        figures
    }

    /// No block of this attack spends more, which keeps its table short.
    fn most_power_spent(&self, attack: Attack) -> u32 {
        let blow = self.fighters.blow(attack);
        let mut most =
            blow.defender.block_power(&blow.defender.stacks_for_most(Stat::BlockPower, 1.0));
        if self.buffs_on(attack, &OFFENCE, &[]).is_empty() {
            let start = blow.at_start();
            let costs = Quality::LANDED.map(|quality| blow.power_to_block(&start.with(quality)));
            most = most.min(costs.into_iter().fold(1.0, f64::max));
        }
        most as u32
    }

    /// Triggers are all tested before the blow inflicts anything, and give their rewards after.
    fn effects(&mut self, site: SwingSite) -> Steps {
        let blow = self.fighters.blow(site.attack);
        let (mut steps, mut rewards, mut armed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, trigger) in blow.attacker.triggers.iter().enumerate() {
            let Some(condition) = self.trigger_condition(site, index, trigger) else { continue };
            let fired = self.scratch(Scratch::Fired(index));
            if let Some(roll) = condition.roll {
                let rolled = ReplayNote::Roll(trigger.name.clone(), roll);
                steps.push(note_if(condition.tests.clone(), rolled));
            }
            steps.push(RoundStep::Mark(condition, fired));
            let fires = ReplayNote::Remark(format!("{} fires", trigger.name));
            steps.push(note_if(vec![RangeTest::nonzero(fired)], fires));
            rewards.extend(when(vec![RangeTest::nonzero(fired)], self.rewards(site, trigger)));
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

    /// The condition under which a trigger fires, or `None` if this blow can never set it off.
    fn trigger_condition(
        &mut self,
        site: SwingSite,
        index: usize,
        trigger: &Trigger,
    ) -> Option<BranchCondition> {
        let blow = self.fighters.blow(site.attack);
        if !blow.sets_off(trigger) {
            return None;
        }
        let [attacker, defender] =
            [site.attack.attacker, site.attack.defender].map(|it| &self.states[it]);
        let least = if trigger.on == On::Crit { Quality::Crit } else { Quality::Normal };
        let mut tests = vec![RangeTest::at_least(self.scratch(Scratch::Quality), least as i32)];
        if trigger.on == On::Kill {
            tests.push(RangeTest::is(defender.health.column, 0));
        }
        if let Some(ailment) = trigger.target_has {
            tests.push(RangeTest::nonzero(defender.ailment(ailment)?));
        }
        if let Some(percent) = trigger.energy_below {
            let low = just_below(percent, blow.attacker.energy);
            tests.push(RangeTest::at_most(attacker.energy?, low));
        }
        if let Some(percent) = trigger.health_below {
            let low = just_below(percent, blow.attacker.health);
            tests.push(RangeTest::at_most(attacker.health.column, low));
        }
        let roll = (site.key(RollPurpose::Trigger(index)), threshold(trigger.chance).into());
        Some(BranchCondition { tests, roll: (trigger.chance < 100.0).then_some(roll) })
    }

    fn rewards(&mut self, site: SwingSite, trigger: &Trigger) -> Steps {
        let attacker = site.attack.attacker;
        let mut steps = Vec::new();
        if let Some(energy) = self.states[attacker].energy.filter(|_| trigger.restores_energy > 0) {
            let full = self.fighters.all[attacker].energy as i32;
            steps.push(RoundStep::add_up_to(energy, trigger.restores_energy, full));
            steps.push(note(ReplayNote::Figure("energy back to", energy)));
        }
        if let Some(buff) = trigger.buff {
            steps.extend(self.gain_buff(attacker, buff, site.occasion));
        }
        steps
    }

    fn inflict(&mut self, site: SwingSite, ailment: Ailment, mut facts: Facts) -> Steps {
        let (attack, defender) = (site.attack, &self.states[site.attack.defender]);
        let Some(timer) = defender.ailment(ailment) else { return Vec::new() };
        let mut figures = Vec::new();
        facts.extend(self.buffs_on(attack, &[Stat::Inflicts(ailment)], &[ailment.resisted_by()]));
        let chances = [Quality::Normal, Quality::Crit].map(|quality| {
            self.figure(&mut figures, attack, &facts, move |it, now| {
                threshold(it.effect_chance(ailment, &now.with(quality)))
            })
        });
        let turns = self.turns(&mut figures, site, ailment);
        let stun = defender.ailment(Ailment::Stun).filter(|_| ailment == Ailment::Daze);
        let stun = stun.map(|timer| (timer, self.turns(&mut figures, site, Ailment::Stun)));
        let wounded_by = defender.wounded_by.filter(|_| ailment == Ailment::Bleed);
        figures.push(RoundStep::Act(Action::Inflict(InflictPass {
            ailment,
            key: site.key(RollPurpose::Effect(ailment)),
            quality: self.scratch(Scratch::Quality),
            chances,
            timer,
            turns,
            stun,
            in_own_turn: site.occasion != Occasion::Turn,
            wounded_by: wounded_by.map(|column| (column, attack.attacker as i32)),
        })));
        figures
    }

    /// How long a condition lasts. One that comes in its bearer's turn gets a turn more, as that turn does not count.
    fn turns(&mut self, figures: &mut Steps, site: SwingSite, ailment: Ailment) -> LaneValue {
        let mut facts = Facts::new();
        if ailment.resisted_by() == Stat::ControlResistance {
            facts = self.buffs_on(site.attack, &[], &[Stat::ControlResistance]);
        }
        if self.fighters.blow(site.attack).skill.is_some_and(|skill| skill.crit.extra_turns > 0.0) {
            facts.push(quality_fact(self.scratch(Scratch::Quality)));
        }
        let uncounted = i32::from(site.occasion != Occasion::Turn);
        self.figure(figures, site.attack, &facts, move |it, now| {
            it.effect_turns(ailment, now) as i32 + uncounted
        })
    }
}
