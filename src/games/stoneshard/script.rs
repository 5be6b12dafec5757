//! A matchup's round as a tree of steps. What cannot happen is left out, and so costs nothing.

use std::sync::Arc;

use super::cast::{Attack, Cast};
use super::constants::Constants;
use super::formulas::{Blow, Quality, Situation};
use super::passes::{Bleed, Block, Heal, Inflict, Land, Swing};
use super::skills::Stacks;
use super::state::{Body, Scratch};
use super::stats::Combatant;
use super::story::Note;
use super::terms::Stat;
use crate::engine::{Column, Counter, Formula, Input, Layout, Operand, Program, Step, Test};

pub(super) struct Script {
    pub cast: Arc<Cast>,
    pub layout: Layout,
    pub bodies: Vec<Body>,
    pub program: Program<Action>,
    /// The same with the steps that only `replay` needs.
    pub narrated: Program<Action>,
    /// The turns that winners rest; `None` where resting restores nothing.
    pub rest_turns: Option<Counter>,
}

/// The steps that the engine does not have.
#[derive(Clone)]
pub(super) enum Action {
    Swing(Swing),
    Block(Block),
    Land(Land),
    Inflict(Inflict),
    Bleed(Bleed),
    Heal(Heal),
    /// For `replay` alone, where the tests hold.
    Tell(Vec<Test>, Note),
}

pub(super) type Steps = Vec<Step<Action>>;

pub(super) fn tell(note: Note) -> Step<Action> {
    tell_if(Vec::new(), note)
}

pub(super) fn tell_if(tests: Vec<Test>, note: Note) -> Step<Action> {
    Step::Own(Action::Tell(tests, note))
}

impl Script {
    pub fn write(cast: Cast) -> Self {
        let cast = Arc::new(cast);
        let healths: Vec<i32> = cast.fighters.iter().map(|it| it.health as i32).collect();
        let mut layout = Layout::new(healths[0], &healths[1..]);
        let bodies: Vec<Body> =
            (0..healths.len()).map(|it| Body::new(&cast, it, &mut layout)).collect();
        let mut writer =
            Writer { cast: &cast, bodies: &bodies, layout, scratch: Vec::new(), can_hit: false };
        let steps = (0..healths.len()).flat_map(|fighter| writer.turn(fighter)).collect();
        let Writer { mut layout, can_hit, .. } = writer;

        // Skills and steps could put off the first attempt, so that the first round would not stand for the rest.
        let rounds_are_alike = cast.fighters.iter().all(|fighter| fighter.skills.is_empty())
            && bodies.iter().all(|body| body.distance.is_none());
        if !can_hit && rounds_are_alike {
            layout.declare_stalemate();
        }
        let (hero, full) = (&cast.fighters[0], cast.fighters[0].health);
        let rest_turns = (hero.rest(&cast.constants))
            .map(|rest| layout.score_wins(move |health| rest.turns(full - health as f64) as u64));
        let narrated = Program::new(steps, &mut layout);
        let program = narrated.without(|action| matches!(action, Action::Tell(..)));
        Self { cast, layout, bodies, program, narrated, rest_turns }
    }
}

/// Writes the steps. Its methods for turns, attacks and blows are in the files of those names.
pub(super) struct Writer<'a> {
    pub cast: &'a Arc<Cast>,
    pub bodies: &'a [Body],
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

/// What a formula depends on, and where that lies.
pub(super) type Facts = Vec<(Fact, Input)>;

/// A fact that is true where its column is not 0; none without a column.
pub(super) fn flag(fact: Fact, column: Option<Column>) -> Option<(Fact, Input)> {
    Some((fact, Input { column: column?, top: 1 }))
}

/// The figures that one step needs, and the steps that work them out just before it.
#[derive(Default)]
pub(super) struct Figures(Steps);

impl Figures {
    pub fn then(mut self, steps: impl IntoIterator<Item = Step<Action>>) -> Steps {
        self.0.extend(steps);
        self.0
    }
}

impl Writer<'_> {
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
            for (index, buff) in self.cast.fighters[fighter].buffs.iter().enumerate() {
                if let Some(state) = self.bodies[fighter].buffs[index]
                    && stats.iter().any(|&stat| buff.changes.get(stat) != 0.0)
                {
                    let top = buff.max_stacks.cast_unsigned();
                    facts.push((fact(index), Input { column: state.stacks, top }));
                }
            }
        }
        facts
    }

    /// A formula's value in each fight. Whatever is not among the `facts` is taken to be as at the start.
    pub fn figure(
        &mut self,
        figures: &mut Figures,
        attack: Attack,
        facts: &Facts,
        formula: impl Fn(&Blow<'_>, &Situation) -> i32 + Send + Sync + 'static,
    ) -> Operand {
        let blow = self.cast.blow(attack);
        let start = Situation::at_start(blow.attacker, blow.defender);
        if facts.is_empty() {
            return Operand::Fixed(formula(&blow, &start));
        }
        let (facts, inputs): (Vec<Fact>, Vec<Input>) = facts.iter().copied().unzip();
        let cast = Arc::clone(self.cast);
        let worked_out = Formula::new(inputs, move |values| {
            let mut now = start;
            facts.iter().zip(values).for_each(|(fact, &value)| fact.learn(value, &mut now));
            formula(&cast.blow(attack), &now)
        });
        let column = self.scratch(Scratch::Figure(figures.0.len()));
        figures.0.push(Step::WorkOut(worked_out, column));
        Operand::Column(column)
    }

    /// The same for a formula of one stat of one fighter.
    pub fn own_figure(
        &mut self,
        figures: &mut Figures,
        fighter: usize,
        stat: Stat,
        formula: impl Fn(&Combatant, &Stacks, &Constants) -> i32 + Send + Sync + 'static,
    ) -> Operand {
        let alone = Attack { attacker: fighter, defender: fighter, hand: None, skill: None };
        let facts = self.buffs_on(alone, &[stat], &[]);
        self.figure(figures, alone, &facts, move |blow, now| {
            formula(blow.attacker, &now.attacker, blow.constants)
        })
    }

    /// The column of the tiles between the hero and a foe, named in either order.
    pub fn distance(&self, one: usize, other: usize) -> Option<Column> {
        self.bodies[one.max(other)].distance
    }

    /// `None` where it always holds.
    pub fn is_within(&self, tiles: i32, one: usize, other: usize) -> Option<Test> {
        self.distance(one, other).map(|distance| Test::at_most(distance, tiles))
    }
}

/// The tests that are not certain to hold.
pub(super) fn all_of<const N: usize>(tests: [Option<Test>; N]) -> Vec<Test> {
    tests.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests;
