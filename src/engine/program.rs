//! A round as a tree of steps, for games in which fights take different turns.
//!
//! A game writes the tree once for each matchup and leaves out what cannot happen. Branching, counting and timers are
//! the engine's steps; the game adds a few of its own.

use fearless_simd::prelude::*;

use super::choice::remove;
use super::{Chosen, Column, Condition, Formula, Layout, Operand, Test, Wave};

/// What the chosen fights do next. `A` is the game's own kind of step.
#[derive(Clone)]
pub(crate) enum Step<A> {
    /// Those that meet the condition play the body. With `claims`, they then skip the rest of the enclosing body.
    Branch {
        condition: Condition,
        claims: bool,
        body: Vec<Step<A>>,
    },
    /// Sets a column to all ones where the condition holds, and to 0 elsewhere.
    Mark(Condition, Column),
    WorkOut(Formula, Column),
    Adjust(Adjust),
    Own(A),
}

/// Adds to a column, and holds the sum between two bounds. The sum must fit an `i32`.
#[derive(Clone, Copy)]
pub(crate) struct Adjust {
    pub column: Column,
    pub by: Operand,
    pub low: Operand,
    pub high: Operand,
}

impl<A> Step<A> {
    /// Adds, to a sum from 0 to `most`.
    pub fn add_up_to(column: Column, by: impl Into<Operand>, most: i32) -> Self {
        Self::Adjust(Adjust { column, by: by.into(), low: 0.into(), high: most.into() })
    }

    /// Adds or takes away, to no less than 0.
    pub fn add(column: Column, by: impl Into<Operand>) -> Self {
        Self::add_up_to(column, by, i32::MAX)
    }

    pub fn set(column: Column, value: i32) -> Self {
        Self::Adjust(Adjust { column, by: 0.into(), low: value.into(), high: value.into() })
    }

    pub fn raise_to(column: Column, least: i32) -> Self {
        Self::Adjust(Adjust { column, by: 0.into(), low: least.into(), high: i32::MAX.into() })
    }
}

/// `body`, for the fights that meet a condition.
pub(crate) fn when<A>(condition: impl Into<Condition>, body: Vec<Step<A>>) -> Vec<Step<A>> {
    let condition = condition.into();
    if body.is_empty() || condition.always_holds() {
        return body;
    }
    vec![Step::Branch { condition, claims: false, body }]
}

/// For the fights that pass `tests`, the body of the first case whose own tests hold.
pub(crate) fn first_of<A>(
    mut tests: Vec<Test>,
    mut cases: Vec<(Vec<Test>, Vec<Step<A>>)>,
) -> Vec<Step<A>> {
    if let Some(certain) = cases.iter().position(|(tests, _)| tests.is_empty()) {
        cases.truncate(certain + 1);
    }
    let Some((last_tests, last_body)) = cases.pop() else { return Vec::new() };
    if cases.is_empty() {
        tests.extend(last_tests);
        return when(tests, last_body);
    }
    let case =
        |tests: Vec<Test>, claims, body| Step::Branch { condition: tests.into(), claims, body };
    let mut body: Vec<_> = cases.into_iter().map(|(tests, body)| case(tests, true, body)).collect();
    body.push(case(last_tests, false, last_body));
    // A branch even without tests, so that the cases have a mask of their own to claim from.
    vec![case(tests, false, body)]
}

/// Plays a game's own steps.
pub(crate) trait Player<A> {
    fn play<S: Simd>(&mut self, step: &A, wave: &mut Wave<'_, S>, chosen: &Chosen);
}

pub(crate) struct Program<A> {
    steps: Vec<Step<A>>,
    all_ones: Column,
    /// One for each depth of branches.
    masks: Vec<Column>,
}

impl<A> Program<A> {
    pub fn new(steps: Vec<Step<A>>, layout: &mut Layout) -> Self {
        let masks = (0..depth(&steps)).map(|_| layout.add_scratch(0)).collect();
        Self { steps, all_ones: layout.add_scratch(!0), masks }
    }

    /// The same program without the idle steps, such as those that only narrate, or the branches that lead to
    /// nothing else.
    pub fn without(&self, is_idle: fn(&A) -> bool) -> Self
    where
        A: Clone,
    {
        Self { steps: pruned(&self.steps, is_idle), masks: self.masks.clone(), ..*self }
    }

    /// One round of every fight.
    pub fn play<S: Simd>(&self, wave: &mut Wave<'_, S>, player: &mut impl Player<A>) {
        play(&self.steps, &self.masks, wave, &Chosen::everyone(wave, self.all_ones), player);
    }

    /// Every step, with each branch before its body.
    #[cfg(test)]
    pub fn steps(&self) -> Vec<&Step<A>> {
        let (mut found, mut waiting) = (Vec::new(), Vec::from_iter(self.steps.iter().rev()));
        while let Some(step) = waiting.pop() {
            found.push(step);
            if let Step::Branch { body, .. } = step {
                waiting.extend(body.iter().rev());
            }
        }
        found
    }
}

fn depth<A>(steps: &[Step<A>]) -> usize {
    let of =
        |step: &Step<A>| if let Step::Branch { body, .. } = step { 1 + depth(body) } else { 0 };
    steps.iter().map(of).max().unwrap_or(0)
}

fn pruned<A: Clone>(steps: &[Step<A>], is_idle: fn(&A) -> bool) -> Vec<Step<A>> {
    // From the back, since a claim matters only if a step follows it.
    let mut kept = Vec::new();
    for step in steps.iter().rev() {
        match step {
            Step::Own(own) if is_idle(own) => {}
            Step::Branch { condition, claims, body } => {
                let (claims, body) = (*claims && !kept.is_empty(), pruned(body, is_idle));
                if claims || !body.is_empty() {
                    kept.push(Step::Branch { condition: condition.clone(), claims, body });
                }
            }
            other => kept.push(other.clone()),
        }
    }
    kept.reverse();
    kept
}

fn play<S: Simd, A>(
    steps: &[Step<A>],
    masks: &[Column],
    wave: &mut Wave<'_, S>,
    chosen: &Chosen,
    player: &mut impl Player<A>,
) {
    for step in steps {
        match step {
            Step::Branch { condition, claims, body } => {
                let mut part = Chosen::nobody(masks[0]);
                condition.choose(wave, chosen, &mut part);
                if !part.is_empty() {
                    if *claims {
                        remove(wave, chosen, &part);
                    }
                    play(body, &masks[1..], wave, &part, player);
                }
            }
            Step::Mark(condition, column) => {
                condition.choose(wave, chosen, &mut Chosen::nobody(*column));
            }
            Step::WorkOut(formula, column) => formula.work_out(wave, chosen, *column),
            Step::Adjust(adjust) => adjust.play(wave, chosen),
            Step::Own(own) => player.play(own, wave, chosen),
        }
    }
}

impl Adjust {
    fn play<S: Simd>(&self, wave: &mut Wave<'_, S>, chosen: &Chosen) {
        use Operand::Fixed;
        wave.pass(
            #[inline(always)]
            |wave| match *self {
                // The same code twice, so that the common case has no branch in its loop.
                Self { column, by: by @ Fixed(_), low: low @ Fixed(_), high: high @ Fixed(_) } => {
                    Self { column, by, low, high }.each_vector(wave, chosen);
                }
                any => any.each_vector(wave, chosen),
            },
        );
    }

    #[inline(always)]
    fn each_vector<S: Simd>(self, wave: &mut Wave<'_, S>, chosen: &Chosen) {
        let mask = chosen.mask();
        for at in chosen.vectors::<S>() {
            let old = wave.get(self.column, at);
            let sum = old + self.by.read(wave, at);
            let new = sum.min(self.high.read(wave, at)).max(self.low.read(wave, at));
            wave.set(self.column, at, old ^ ((old ^ new) & wave.get(mask, at)));
        }
    }
}
