//! The steps of one fighter's turn: the choice of an action, the tactics, and the timers.

use std::ops::Range;

use super::attack::Occasion;
use super::compile::{StepCompiler, all_of};
use super::condition::RangeTest;
use super::formulas::just_below;
use super::passes::{BleedPass, HealPass};
use super::replay::ReplayNote;
use super::state::Scratch;
use super::steps::{Action, Adjust, RoundStep, Steps, first_of, note, note_event, note_if, when};
use super::terms::{Ailment, Stat};
use crate::engine::Column;
use crate::engine::contract::rounding::{ceil, floor};

/// The value of a full energy meter. Twice this still fits a lane.
pub(super) const METER: i32 = 1_000_000_000;

/// An action, and what must hold for it.
pub(super) type Choice = (Vec<RangeTest>, Steps);

impl StepCompiler<'_> {
    pub fn turn(&mut self, actor: usize) -> Steps {
        let state = &self.states[actor];
        let mut steps = self.recover_block_power(actor);
        if let Some(stun) = state.ailment(Ailment::Stun) {
            let skipped = ReplayNote::event(actor, "is stunned");
            steps.push(note_if(vec![RangeTest::nonzero(stun)], skipped));
        }
        let mut choices = Vec::new();
        choices.extend(self.bandage(actor));
        choices.extend(self.medicine(actor));
        choices.extend(self.step_away(actor, &mut steps));
        let targets = self.fighters.opponents(actor);
        if targets.len() == 1 {
            choices.extend(self.against(actor, targets.start));
        } else {
            for target in targets {
                let against = first_of(Vec::new(), self.against(actor, target));
                choices.push((vec![self.states[target].is_alive()], against));
            }
        }
        steps.extend(first_of(all_of([state.is_free_of(Ailment::Stun)]), choices));
        steps.extend(self.end_of_turn(actor));
        // Nothing that the dead do reaches a health, so skipping them pays only where many are.
        let in_pack = actor > 0 && self.states.len() > 2;
        when(all_of([in_pack.then(|| state.is_alive())]), steps)
    }

    /// The first usable skill, else a basic attack, else a step closer.
    fn against(&mut self, actor: usize, target: usize) -> Vec<Choice> {
        let skills = 0..self.fighters.all[actor].skills.len();
        let mut choices: Vec<Choice> = skills.map(|it| self.use_skill(actor, target, it)).collect();
        if let Some(reach) = self.reach(actor) {
            let in_reach = all_of([self.is_within(reach, actor, target)]);
            choices.push((in_reach, self.basic_attack(actor, target, Occasion::Turn)));
        }
        choices.extend(self.step_closer(actor, target));
        choices.push((Vec::new(), vec![note(ReplayNote::event(actor, "waits"))]));
        choices
    }

    /// The step nears every enemy but an adjacent one, which gets an attack of opportunity and is left a tile behind.
    fn step_closer(&mut self, actor: usize, target: usize) -> Option<Choice> {
        let distance = self.distance(actor, target)?;
        // The enemies before the target are dead.
        let others = target + 1..self.fighters.opponents(actor).end;
        let mut effects = vec![RoundStep::add(distance, -1)];
        for other in others.clone().filter_map(|it| self.distance(actor, it)) {
            effects.push(RoundStep::add(other, -1));
            effects.extend(when(vec![RangeTest::is(other, 0)], vec![RoundStep::set(other, 2)]));
        }
        effects.push(note_event(actor, "steps closer", ("distance", distance)));
        let mobile = self.states[actor].is_free_of(Ailment::Immobilise);
        let steps = self.after_opportunities(actor, others, mobile, effects);
        Some((all_of([Some(RangeTest::at_least(distance, 2)), mobile]), steps))
    }

    fn bandage(&mut self, actor: usize) -> Option<Choice> {
        let state = &self.states[actor];
        let (left, bleeding) = (state.bandages?, state.ailment(Ailment::Bleed)?);
        let bandages = note_event(actor, "bandages its wound", ("bandages left", left));
        let mut effects = vec![RoundStep::set(bleeding, 0), bandages];
        let restores = self.fighters.all[actor].tactics.bandage_restores;
        effects.extend(self.heal(actor, "bandage", restores));
        Some(self.tactic(actor, left, vec![RangeTest::nonzero(bleeding)], None, effects))
    }

    fn medicine(&mut self, actor: usize) -> Option<Choice> {
        let (state, fighter) = (&self.states[actor], &self.fighters.all[actor]);
        let left = state.medicines?;
        let low = just_below(fighter.tactics.medicine_below, fighter.health);
        let is_low = RangeTest::at_most(state.health.column, low);
        let mut effects = vec![note_event(actor, "takes medicine", ("medicines left", left))];
        effects.extend(self.heal(actor, "medicine", fighter.tactics.medicine_restores));
        Some(self.tactic(actor, left, vec![is_low], None, effects))
    }

    /// Adds to `before` the steps that work out whether an enemy is adjacent.
    fn step_away(&mut self, actor: usize, before: &mut Steps) -> Option<Choice> {
        let state = &self.states[actor];
        let left = state.steps_away?;
        let mobile = state.is_free_of(Ailment::Immobilise);
        let mut applies = self.any_living_enemy(actor, Some(1), before);
        applies.extend(mobile);
        // The foes all come from one side, so the hero's step takes it further from each of them.
        let distances = self.fighters.opponents(actor).filter_map(|it| self.distance(actor, it));
        let tiles = self.fighters.all[actor].tactics.step_tiles;
        let mut effects = Vec::from_iter(distances.map(|it| RoundStep::add(it, tiles)));
        effects.push(note_event(actor, "steps away", ("steps left", left)));
        Some(self.tactic(actor, left, applies, mobile, effects))
    }

    /// The tests that some enemy lives, within `tiles` if those are given. A pack needs steps that go `before` them.
    fn any_living_enemy(
        &mut self,
        actor: usize,
        tiles: Option<i32>,
        before: &mut Steps,
    ) -> Vec<RangeTest> {
        let counts = |enemy: usize| {
            let near = tiles.and_then(|tiles| self.is_within(tiles, actor, enemy));
            all_of([Some(self.states[enemy].is_alive()), near])
        };
        let mut each = Vec::from_iter(self.fighters.opponents(actor).map(counts));
        if each.len() == 1 {
            return each.remove(0);
        }
        let any = self.scratch(Scratch::AnyEnemy);
        before.push(RoundStep::set(any, 0));
        before.extend(each.into_iter().flat_map(|it| when(it, vec![RoundStep::set(any, 1)])));
        vec![RangeTest::nonzero(any)]
    }

    fn tactic(
        &mut self,
        actor: usize,
        left: Column,
        mut applies: Vec<RangeTest>,
        still_able: Option<RangeTest>,
        mut effects: Steps,
    ) -> Choice {
        applies.push(RangeTest::at_least(left, 1));
        effects.insert(0, RoundStep::add(left, -1));
        let enemies = self.fighters.opponents(actor);
        (applies, self.after_opportunities(actor, enemies, still_able, effects))
    }

    /// A non-combat action. It first draws the attacks of opportunity, which may leave its user unable to do it.
    fn after_opportunities(
        &mut self,
        actor: usize,
        enemies: Range<usize>,
        still_able: Option<RangeTest>,
        effects: Steps,
    ) -> Steps {
        let mut steps = Vec::new();
        for enemy in enemies {
            if self.fighters.all[enemy].armed_hands().any(|(_, weapon)| !weapon.is_ranged()) {
                let can_strike = all_of([
                    Some(self.states[enemy].is_alive()),
                    self.states[enemy].is_free_of(Ailment::Stun),
                    self.is_within(1, actor, enemy),
                ]);
                let attack = self.basic_attack(enemy, actor, Occasion::Opportunity);
                steps.extend(when(can_strike, attack));
            }
        }
        if steps.is_empty() {
            return effects;
        }
        steps.extend(when(
            all_of([self.states[actor].is_free_of(Ailment::Stun), still_able]),
            effects,
        ));
        steps
    }

    fn heal(&mut self, actor: usize, item: &'static str, restores: f64) -> Steps {
        if restores == 0.0 {
            return Vec::new();
        }
        let (state, mut figures) = (&self.states[actor], Vec::new());
        self.layout.allow_healing(state.health.side);
        let amount =
            self.own_figure(&mut figures, actor, Stat::HealingEfficiency, move |it, stacks, _| {
                it.healing(restores, stacks) as i32
            });
        let heal = HealPass { fighter: actor, item, health: state.health, amount };
        figures.push(RoundStep::Act(Action::Heal(heal)));
        figures
    }

    fn recover_block_power(&mut self, actor: usize) -> Steps {
        let Some(column) = self.states[actor].power_spent else { return Vec::new() };
        let mut figures = Vec::new();
        let by = self.own_figure(&mut figures, actor, Stat::BlockPower, |it, stacks, constants| {
            -it.block_recovery(stacks, constants) as i32
        });
        // A buff that has ended may have left more spent than the pool now holds.
        let high =
            self.own_figure(&mut figures, actor, Stat::BlockPower, |it, stacks, constants| {
                (it.block_power(stacks) - it.block_recovery(stacks, constants)) as i32
            });
        figures.push(RoundStep::Adjust(Adjust { column, by, low: 0.into(), high }));
        figures
    }

    /// What began in this turn was given a turn too many, so every timer ticks.
    fn end_of_turn(&mut self, actor: usize) -> Steps {
        let (state, fighter) = (&self.states[actor], &self.fighters.all[actor]);
        let mut steps = Vec::new();
        for ailment in Ailment::ALL {
            let Some(turns) = state.ailment(ailment) else { continue };
            if ailment == Ailment::Bleed {
                let opponents = self.fighters.opponents(actor);
                let opponents = opponents.map(|it| self.states[it].health.column).collect();
                let (health, damage) =
                    (state.health, fighter.bleed_damage(&self.fighters.constants) as i32);
                self.layout.expect_damage(health.side.other(), damage);
                let wounded_by = state.wounded_by.expect("it can bleed");
                let bleed =
                    BleedPass { fighter: actor, health, turns, damage, wounded_by, opponents };
                steps.push(RoundStep::Act(Action::Bleed(bleed)));
            } else {
                if ailment != Ailment::Stun {
                    let ends =
                        ReplayNote::event(actor, format!("is no longer {}", ailment.adjective()));
                    steps.push(note_if(vec![RangeTest::is(turns, 1)], ends));
                }
                steps.push(RoundStep::add(turns, -1));
            }
        }
        steps.extend(state.cooldowns.iter().flatten().map(|&turns| RoundStep::add(turns, -1)));
        steps.extend(self.restore_energy(actor));
        for (buff, buff_state) in fighter.buffs.iter().zip(&state.buffs) {
            let Some((stacks, Some(turns))) = buff_state.map(|it| (it.stacks, it.turns)) else {
                continue;
            };
            let ends = ReplayNote::event(actor, format!("loses {}", buff.name));
            let expire = vec![RoundStep::set(stacks, 0), note(ends)];
            steps.extend(when(vec![RangeTest::is(turns, 1)], expire));
            steps.push(RoundStep::add(turns, -1));
        }
        steps
    }

    fn restore_energy(&mut self, actor: usize) -> Steps {
        let (state, fighter) = (&self.states[actor], &self.fighters.all[actor]);
        let (Some(energy), Some(meter)) = (state.energy, state.energy_meter) else {
            return Vec::new();
        };
        let (full, per_meter) =
            (fighter.energy as i32, fighter.energy_per_meter(&self.fighters.constants));
        let mut figures = Vec::new();
        let stat = Stat::EnergyRestoration;
        // Rounded up, so that three turns of a third fill the meter.
        let part = self.own_figure(&mut figures, actor, stat, |it, stacks, _| {
            let meters = it.energy_meters(stacks);
            ceil((meters - floor(meters)) * f64::from(METER) - 0.01) as i32
        });
        let mut steps = vec![RoundStep::add(meter, part)];
        if fighter.most(stat) >= 100.0 {
            let whole = self.own_figure(&mut figures, actor, stat, move |it, stacks, _| {
                (floor(it.energy_meters(stacks)) * per_meter).min(it.energy) as i32
            });
            steps.push(RoundStep::add_up_to(energy, whole, full));
        }
        let gain = RoundStep::add_up_to(energy, per_meter as i32, full);
        let restore = vec![RoundStep::add(meter, -METER), gain];
        steps.extend(when(vec![RangeTest::at_least(meter, METER)], restore));
        if actor > 0 {
            return [figures, steps].concat();
        }
        // The turn of the last kill restores nothing, and it shows in how long the hero then rests.
        let mut guarded = Vec::new();
        let goes_on = self.any_living_enemy(actor, None, &mut guarded);
        guarded.extend(when(goes_on, [figures, steps].concat()));
        guarded
    }
}
