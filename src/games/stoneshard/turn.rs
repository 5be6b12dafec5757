//! The steps of one fighter's turn: the choice of an action, the tactics, and the timers.

use super::attack::Occasion;
use super::formulas::just_below;
use super::passes::{Bleed, Heal};
use super::script::{Action, Figures, Steps, Writer, all_of, tell, tell_if};
use super::state::Scratch;
use super::story::Note;
use super::terms::{Ailment, Stat};
use crate::engine::contract::rounding::{ceil, floor};
use crate::engine::{Adjust, Column, Operand, Step, Test, first_of, when};

/// A full energy meter. Two still fit a lane.
const METER: i32 = 1_000_000_000;

/// An action, and what must hold for it.
pub(super) type Choice = (Vec<Test>, Steps);

impl Writer<'_> {
    pub fn turn(&mut self, actor: usize) -> Steps {
        let body = &self.bodies[actor];
        let mut steps = self.recover_block_power(actor);
        if let Some(stun) = body.ailment(Ailment::Stun) {
            steps.push(tell_if(vec![Test::nonzero(stun)], Note::deed(actor, "is stunned")));
        }
        let mut choices = Vec::new();
        choices.extend(self.bandage(actor));
        choices.extend(self.medicine(actor));
        choices.extend(self.step_away(actor, &mut steps));
        let targets = self.cast.opponents(actor);
        if targets.len() == 1 {
            choices.extend(self.against(actor, targets.start));
        } else {
            for target in targets {
                let against = first_of(Vec::new(), self.against(actor, target));
                choices.push((vec![self.bodies[target].is_alive()], against));
            }
        }
        steps.extend(first_of(all_of([body.is_free_of(Ailment::Stun)]), choices));
        steps.extend(self.end_of_turn(actor));
        // Nothing that the dead do reaches a health, so skipping them pays only where many are.
        let in_pack = actor > 0 && self.bodies.len() > 2;
        when(all_of([in_pack.then(|| body.is_alive())]), steps)
    }

    /// The first usable skill, else a basic attack, else a step closer.
    fn against(&mut self, actor: usize, target: usize) -> Vec<Choice> {
        let skills = 0..self.cast.fighters[actor].skills.len();
        let mut choices: Vec<Choice> = skills.map(|it| self.use_skill(actor, target, it)).collect();
        if let Some(reach) = self.reach(actor) {
            let in_reach = all_of([self.is_within(reach, actor, target)]);
            choices.push((in_reach, self.basic_attack(actor, target, Occasion::Turn)));
        }
        if let Some(distance) = self.distance(actor, target) {
            let mobile = self.bodies[actor].is_free_of(Ailment::Immobilise);
            let mut steps = self.move_by(actor, -1);
            steps.push(tell(Note::deed(actor, "steps closer").showing("distance", distance)));
            choices.push((all_of([Some(Test::at_least(distance, 2)), mobile]), steps));
        }
        choices.push((Vec::new(), vec![tell(Note::deed(actor, "waits"))]));
        choices
    }

    /// The foes all come from one side, so the hero's step changes the distance to each of them.
    fn move_by(&self, actor: usize, tiles: i32) -> Steps {
        let distances = self.cast.opponents(actor).filter_map(|it| self.distance(actor, it));
        let (by, low, high) = (tiles.into(), 1.into(), METER.into());
        distances.map(|column| Step::Adjust(Adjust { column, by, low, high })).collect()
    }

    fn bandage(&mut self, actor: usize) -> Option<Choice> {
        let body = &self.bodies[actor];
        let (left, bleeding) = (body.bandages?, body.ailment(Ailment::Bleed)?);
        let mut deed = vec![
            Step::set(bleeding, 0),
            tell(Note::deed(actor, "bandages its wound").showing("bandages left", left)),
        ];
        deed.extend(self.heal(
            actor,
            "bandage",
            self.cast.fighters[actor].tactics.bandage_restores,
        ));
        Some(self.tactic(actor, left, vec![Test::nonzero(bleeding)], None, deed))
    }

    fn medicine(&mut self, actor: usize) -> Option<Choice> {
        let (body, fighter) = (&self.bodies[actor], &self.cast.fighters[actor]);
        let left = body.medicines?;
        let is_low = Test::at_most(
            body.health.column,
            just_below(fighter.tactics.medicine_below, fighter.health),
        );
        let mut deed =
            vec![tell(Note::deed(actor, "takes medicine").showing("medicines left", left))];
        deed.extend(self.heal(actor, "medicine", fighter.tactics.medicine_restores));
        Some(self.tactic(actor, left, vec![is_low], None, deed))
    }

    /// Adds to `before` what its test needs worked out.
    fn step_away(&mut self, actor: usize, before: &mut Steps) -> Option<Choice> {
        let body = &self.bodies[actor];
        let left = body.steps_away?;
        let enemies = self.cast.opponents(actor);
        let threat = if enemies.len() == 1 {
            self.is_within(1, actor, enemies.start)
        } else {
            let threatened = self.scratch(Scratch::Threatened);
            before.push(Step::set(threatened, 0));
            for enemy in enemies {
                let near =
                    all_of([Some(self.bodies[enemy].is_alive()), self.is_within(1, actor, enemy)]);
                before.extend(when(near, vec![Step::set(threatened, 1)]));
            }
            Some(Test::nonzero(threatened))
        };
        let mobile = body.is_free_of(Ailment::Immobilise);
        let mut deed = self.move_by(actor, self.cast.fighters[actor].tactics.step_tiles);
        deed.push(tell(Note::deed(actor, "steps away").showing("steps left", left)));
        Some(self.tactic(actor, left, all_of([threat, mobile]), mobile, deed))
    }

    /// A non-combat action. It first draws the attacks of opportunity, which may leave its user unable to do it.
    fn tactic(
        &mut self,
        actor: usize,
        left: Column,
        mut applies: Vec<Test>,
        still_able: Option<Test>,
        mut deed: Steps,
    ) -> Choice {
        let mut steps = Vec::new();
        for enemy in self.cast.opponents(actor) {
            if self.cast.fighters[enemy].armed_hands().any(|(_, weapon)| !weapon.is_ranged()) {
                let can_strike = all_of([
                    Some(self.bodies[enemy].is_alive()),
                    self.bodies[enemy].is_free_of(Ailment::Stun),
                    self.is_within(1, actor, enemy),
                ]);
                steps.extend(when(
                    can_strike,
                    self.basic_attack(enemy, actor, Occasion::Opportunity),
                ));
            }
        }
        deed.insert(0, Step::add(left, -1));
        steps
            .extend(when(all_of([self.bodies[actor].is_free_of(Ailment::Stun), still_able]), deed));
        applies.push(Test::at_least(left, 1));
        (applies, steps)
    }

    fn heal(&mut self, actor: usize, item: &'static str, restores: f64) -> Steps {
        if restores == 0.0 {
            return Vec::new();
        }
        let (body, mut figures) = (&self.bodies[actor], Figures::default());
        self.layout.allow_healing(body.health.side);
        let amount =
            self.own_figure(&mut figures, actor, Stat::HealingEfficiency, move |it, stacks, _| {
                it.healing(restores, stacks) as i32
            });
        let heal = Heal { fighter: actor, item, health: body.health, amount };
        figures.then([Step::Own(Action::Heal(heal))])
    }

    fn recover_block_power(&mut self, actor: usize) -> Steps {
        let Some(column) = self.bodies[actor].power_spent else { return Vec::new() };
        let mut figures = Figures::default();
        let by = self.own_figure(&mut figures, actor, Stat::BlockPower, |it, stacks, constants| {
            -it.block_recovery(stacks, constants) as i32
        });
        // A buff that has ended may have left more spent than the pool now holds.
        let high =
            self.own_figure(&mut figures, actor, Stat::BlockPower, |it, stacks, constants| {
                (it.block_power(stacks) - it.block_recovery(stacks, constants)) as i32
            });
        figures.then([Step::Adjust(Adjust { column, by, low: 0.into(), high })])
    }

    /// What began in this turn was given a turn too many, so every timer ticks.
    fn end_of_turn(&mut self, actor: usize) -> Steps {
        let (body, fighter) = (&self.bodies[actor], &self.cast.fighters[actor]);
        let mut steps = Vec::new();
        for ailment in Ailment::ALL {
            let Some(turns) = body.ailment(ailment) else { continue };
            if ailment == Ailment::Bleed {
                steps.push(Step::Own(Action::Bleed(Bleed {
                    fighter: actor,
                    health: body.health,
                    turns,
                    damage: fighter.bleed_damage(&self.cast.constants) as i32,
                    opponents: self
                        .cast
                        .opponents(actor)
                        .map(|it| self.bodies[it].health.column)
                        .collect(),
                })));
            } else {
                if ailment != Ailment::Stun {
                    let ends = Note::deed(actor, format!("is no longer {}", ailment.adjective()));
                    steps.push(tell_if(vec![Test::is(turns, 1)], ends));
                }
                steps.push(Step::add(turns, -1));
            }
        }
        steps.extend(body.cooldowns.iter().flatten().map(|&turns| Step::add(turns, -1)));
        steps.extend(self.restore_energy(actor));
        for (buff, state) in fighter.buffs.iter().zip(&body.buffs) {
            let Some((stacks, Some(turns))) = state.map(|it| (it.stacks, it.turns)) else {
                continue;
            };
            let ends = Note::deed(actor, format!("loses {}", buff.name));
            steps.extend(when(vec![Test::is(turns, 1)], vec![Step::set(stacks, 0), tell(ends)]));
            steps.push(Step::add(turns, -1));
        }
        steps
    }

    fn restore_energy(&mut self, actor: usize) -> Steps {
        let (body, fighter) = (&self.bodies[actor], &self.cast.fighters[actor]);
        let (Some(energy), Some(meter)) = (body.energy, body.energy_meter) else {
            return Vec::new();
        };
        let (full, per_meter) =
            (fighter.energy as i32, fighter.energy_per_meter(&self.cast.constants));
        let mut figures = Figures::default();
        let stat = Stat::EnergyRestoration;
        // Rounded up, so that three turns of a third fill the meter.
        let part = self.own_figure(&mut figures, actor, stat, |it, stacks, _| {
            let meters = it.energy_meters(stacks);
            ceil((meters - floor(meters)) * f64::from(METER) - 0.01) as i32
        });
        let mut steps = vec![Step::add(meter, part)];
        if fighter.most(stat) >= 100.0 {
            let whole: Operand =
                self.own_figure(&mut figures, actor, stat, move |it, stacks, _| {
                    (floor(it.energy_meters(stacks)) * per_meter).min(it.energy) as i32
                });
            steps.push(Step::add_up_to(energy, whole, full));
        }
        let restore =
            vec![Step::add(meter, -METER), Step::add_up_to(energy, per_meter as i32, full)];
        steps.extend(when(vec![Test::at_least(meter, METER)], restore));
        figures.then(steps)
    }
}
