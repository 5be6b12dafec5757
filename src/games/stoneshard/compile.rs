//! A matchup's round as a tree of steps. What cannot happen is left out, and so costs nothing.

use std::sync::Arc;

use super::condition::RangeTest;
use super::constants::StoneshardConstants;
use super::fighters::{Attack, MatchupFighters};
use super::formulas::{Blow, Quality, Situation};
use super::lane_value::LaneValue;
use super::recovery::Recovery;
use super::skills::Stacks;
use super::state::{FighterState, Scratch};
use super::stats::StoneshardFighter;
use super::steps::{RoundStep, StepTree, Steps};
use super::tabulated::{FormulaInput, TabulatedFormula};
use super::terms::Stat;
use crate::engine::{Column, Counter, Layout};

pub(super) struct StoneshardKernel {
    pub fighters: Arc<MatchupFighters>,
    pub layout: Layout,
    pub states: Vec<FighterState>,
    pub steps: StepTree,
    /// The same steps, with the notes that only `replay` and the totals of actions need.
    pub steps_with_notes: StepTree,
    /// The turns that winners rest to full health; `None` where resting restores none.
    pub rest_turns: Option<Counter>,
    /// The turns that they rest to full energy; `None` also where the hero spends none.
    pub energy_rest_turns: Option<Counter>,
    /// It is `None` for a single fight.
    pub recovery: Option<Recovery>,
}

impl StoneshardKernel {
    pub fn compile(fighters: MatchupFighters) -> Self {
        let fighters = Arc::new(fighters);
        let healths: Vec<i32> = fighters.all.iter().map(|it| it.health as i32).collect();
        let mut layout = Layout::new(&healths[..1], &healths[1..]);
        let states: Vec<FighterState> =
            (0..healths.len()).map(|it| FighterState::new(&fighters, it, &mut layout)).collect();
        let mut compiler = StepCompiler {
            fighters: &fighters,
            states: &states,
            layout,
            scratch: Vec::new(),
            can_hit: false,
        };
        let steps = (0..healths.len()).flat_map(|fighter| compiler.turn(fighter)).collect();
        let StepCompiler { mut layout, can_hit, .. } = compiler;

        // Skills and steps could put off the first attempt, and a hero who comes wounded could take medicine. The first
        // round would then not stand for the rest.
        let rounds_are_alike = !fighters.is_in_attempt
            && fighters.all.iter().all(|fighter| fighter.skills.is_empty())
            && states.iter().all(|state| state.distance.is_none());
        if !can_hit && rounds_are_alike {
            layout.declare_stalemate();
        }
        let (hero, constants) = (&fighters.all[0], &fighters.constants);
        // Shards store the counters in this order.
        let [rest_turns, energy_rest_turns] = [
            hero.health_rest(constants).zip(Some(states[0].health.column)),
            hero.energy_rest(constants).zip(states[0].energy),
        ]
        .map(|pool| pool.map(|(rest, left)| layout.score_wins(left, move |it| rest.turns(it))));
        let recovery =
            fighters.is_in_attempt.then(|| Recovery::new(hero, &states[0], constants, &mut layout));
        let steps_with_notes = StepTree::new(steps, &mut layout);
        let steps = steps_with_notes.without_notes();
        Self {
            fighters,
            layout,
            states,
            steps,
            steps_with_notes,
            rest_turns,
            energy_rest_turns,
            recovery,
        }
    }
}

/// Compiles the steps. Its methods for turns, attacks and blows are in the files of those names.
pub(super) struct StepCompiler<'a> {
    pub fighters: &'a Arc<MatchupFighters>,
    pub states: &'a [FighterState],
    pub layout: Layout,
    scratch: Vec<(Scratch, Column)>,
    pub can_hit: bool,
}

/// A part of a [`Situation`] that may differ from fight to fight.
#[derive(Clone, Copy)]
pub(super) enum Fact {
    AttackerStacks(usize),
    DefenderStacks(usize),
    Stunned,
    Immobilised,
    Quality,
    Power,
    Fired(usize),
}

impl Fact {
    fn learn(self, value: u32, now: &mut Situation) {
        match self {
            Self::AttackerStacks(buff) => now.attacker[buff] = value as u16,
            Self::DefenderStacks(buff) => now.defender[buff] = value as u16,
            Self::Stunned => now.stunned = value > 0,
            Self::Immobilised => now.immobilised = value > 0,
            Self::Quality => now.quality = Quality::ALL[value as usize],
            Self::Power => now.power = value.into(),
            Self::Fired(trigger) => now.fired[trigger] = value > 0,
        }
    }
}

/// The facts that a formula depends on, each with its column.
pub(super) type Facts = Vec<(Fact, FormulaInput)>;

/// A fact that is true where its column is not 0; none without a column.
pub(super) fn flag(fact: Fact, column: Option<Column>) -> Option<(Fact, FormulaInput)> {
    Some((fact, FormulaInput { column: column?, top: 1 }))
}

impl StepCompiler<'_> {
    pub fn scratch(&mut self, purpose: Scratch) -> Column {
        if let Some(&(_, column)) = self.scratch.iter().find(|known| known.0 == purpose) {
            return column;
        }
        let column = self.layout.add_scratch(0);
        self.scratch.push((purpose, column));
        column
    }

    /// The buffs that come and go, and change one of these stats of the attacker or of the defender.
    pub fn buffs_on(&self, attack: Attack, attacker: &[Stat], defender: &[Stat]) -> Facts {
        let sides = [
            (attack.attacker, attacker, Fact::AttackerStacks as fn(usize) -> Fact),
            (attack.defender, defender, Fact::DefenderStacks as fn(usize) -> Fact),
        ];
        let mut facts = Vec::new();
        for (fighter, stats, fact) in sides {
            for (index, buff) in self.fighters.all[fighter].buffs.iter().enumerate() {
                if let Some(buff_state) = self.states[fighter].buffs[index]
                    && stats.iter().any(|&stat| buff.changes.get(stat) != 0.0)
                {
                    let top = buff.max_stacks.cast_unsigned();
                    facts.push((fact(index), FormulaInput { column: buff_state.stacks, top }));
                }
            }
        }
        facts
    }

    /// A formula's value in each fight; the step that works it out is added to `figures`.
    /// Whatever is not among the `facts` is taken to be as at the start.
    pub fn figure(
        &mut self,
        figures: &mut Steps,
        attack: Attack,
        facts: &Facts,
        formula: impl Fn(&Blow<'_>, &Situation) -> i32 + Send + Sync + 'static,
    ) -> LaneValue {
        let blow = self.fighters.blow(attack);
        let start = blow.at_start();
        if facts.is_empty() {
            return LaneValue::Fixed(formula(&blow, &start));
        }
        let (facts, inputs): (Vec<Fact>, Vec<FormulaInput>) = facts.iter().copied().unzip();
        let fighters = Arc::clone(self.fighters);
        let worked_out = TabulatedFormula::new(inputs, move |values| {
            let mut now = start;
            facts.iter().zip(values).for_each(|(fact, &value)| fact.learn(value, &mut now));
            formula(&fighters.blow(attack), &now)
        });
        let column = self.scratch(Scratch::Figure(figures.len()));
        figures.push(RoundStep::WorkOut(worked_out, column));
        LaneValue::Column(column)
    }

    /// The value in each fight of a formula that depends on one stat of one fighter.
    pub fn own_figure(
        &mut self,
        figures: &mut Steps,
        fighter: usize,
        stat: Stat,
        formula: impl Fn(&StoneshardFighter, &Stacks, &StoneshardConstants) -> i32
        + Send
        + Sync
        + 'static,
    ) -> LaneValue {
        let alone = Attack { attacker: fighter, defender: fighter, hand: None, skill: None };
        let facts = self.buffs_on(alone, &[stat], &[]);
        self.figure(figures, alone, &facts, move |blow, now| {
            formula(blow.attacker, &now.attacker, blow.constants)
        })
    }

    /// The column of the tiles between the hero and a foe, named in either order.
    pub fn distance(&self, one: usize, other: usize) -> Option<Column> {
        self.states[one.max(other)].distance
    }

    /// The test that two fighters are within this many tiles, or `None` if they always are.
    pub fn is_within(&self, tiles: i32, one: usize, other: usize) -> Option<RangeTest> {
        self.distance(one, other).map(|distance| RangeTest::at_most(distance, tiles))
    }
}

/// Collects the tests, where `None` stands for one that always holds.
pub(super) fn all_of<const N: usize>(tests: [Option<RangeTest>; N]) -> Vec<RangeTest> {
    tests.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests;
