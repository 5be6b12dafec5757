//! A round as a tree of steps, because fights take different turns.
//!
//! The tree is compiled once for each matchup, and leaves out what cannot happen.

use fearless_simd::prelude::*;

use super::condition::{BranchCondition, RangeTest};
use super::lane_value::LaneValue;
use super::passes::{BleedPass, BlockPass, HealPass, InflictPass, LandPass, SwingPass};
use super::replay::ReplayNote;
use super::tabulated::TabulatedFormula;
use crate::engine::{Column, FightSelection, Layout, Mask, Wave};

pub(super) type Steps = Vec<RoundStep>;

/// What the selected fights do next.
#[derive(Clone)]
pub(super) enum RoundStep {
    /// The fights that meet the condition play the body. With `claims`, they then skip the rest of the enclosing body.
    Branch {
        condition: BranchCondition,
        claims: bool,
        body: Steps,
    },
    /// Sets a column to all ones where the condition holds, and to 0 elsewhere.
    Mark(BranchCondition, Column),
    WorkOut(TabulatedFormula, Column),
    Adjust(Adjust),
    Act(Action),
}

/// A step that rolls, changes a health or takes a note.
#[derive(Clone)]
pub(super) enum Action {
    Swing(SwingPass),
    Block(BlockPass),
    Land(LandPass),
    Inflict(InflictPass),
    Bleed(BleedPass),
    Heal(HealPass),
    /// A note for `replay`, which is taken where the tests hold. One that opens a skill is also credited as its use.
    Note(Vec<RangeTest>, ReplayNote),
}

pub(super) fn note(note: ReplayNote) -> RoundStep {
    note_if(Vec::new(), note)
}

pub(super) fn note_if(tests: Vec<RangeTest>, note: ReplayNote) -> RoundStep {
    RoundStep::Act(Action::Note(tests, note))
}

/// Notes an event of a fighter's own, with the figure that a column holds.
pub(super) fn note_event(actor: usize, action: &str, figure: (&'static str, Column)) -> RoundStep {
    note(ReplayNote::Event { actor, action: action.into(), figure: Some(figure) })
}

/// Adds to a column, and holds the sum between two bounds. The sum must fit an `i32`.
#[derive(Clone, Copy)]
pub(super) struct Adjust {
    pub column: Column,
    pub by: LaneValue,
    pub low: LaneValue,
    pub high: LaneValue,
}

impl RoundStep {
    /// Adds to a column, and clamps the sum to between 0 and `most`.
    pub fn add_up_to(column: Column, by: impl Into<LaneValue>, most: i32) -> Self {
        Self::Adjust(Adjust { column, by: by.into(), low: 0.into(), high: most.into() })
    }

    /// Adds to a column or subtracts from it, to no less than 0.
    pub fn add(column: Column, by: impl Into<LaneValue>) -> Self {
        Self::add_up_to(column, by, i32::MAX)
    }

    pub fn set(column: Column, value: i32) -> Self {
        Self::Adjust(Adjust { column, by: 0.into(), low: value.into(), high: value.into() })
    }

    pub fn raise_to(column: Column, least: i32) -> Self {
        Self::Adjust(Adjust { column, by: 0.into(), low: least.into(), high: i32::MAX.into() })
    }
}

/// Plays `body` in the fights that meet a condition.
pub(super) fn when(condition: impl Into<BranchCondition>, body: Steps) -> Steps {
    let condition = condition.into();
    if body.is_empty() || condition.always_holds() {
        return body;
    }
    vec![RoundStep::Branch { condition, claims: false, body }]
}

/// In the fights that pass `tests`, plays the body of the first case whose own tests hold.
pub(super) fn first_of(
    mut tests: Vec<RangeTest>,
    mut cases: Vec<(Vec<RangeTest>, Steps)>,
) -> Steps {
    if let Some(certain) = cases.iter().position(|(tests, _)| tests.is_empty()) {
        cases.truncate(certain + 1);
    }
    let Some((last_tests, last_body)) = cases.pop() else { return Vec::new() };
    if cases.is_empty() {
        tests.extend(last_tests);
        return when(tests, last_body);
    }
    let case = |tests: Vec<RangeTest>, claims, body| RoundStep::Branch {
        condition: tests.into(),
        claims,
        body,
    };
    let mut body: Vec<_> = cases.into_iter().map(|(tests, body)| case(tests, true, body)).collect();
    body.push(case(last_tests, false, last_body));
    // This is a branch even without tests, so that the cases have a mask of their own to claim from.
    vec![case(tests, false, body)]
}

pub(super) struct StepTree {
    steps: Steps,
    all_ones: Column,
    /// There is one mask column for each depth of branches.
    masks: Vec<Column>,
}

impl StepTree {
    pub fn new(steps: Steps, layout: &mut Layout) -> Self {
        let masks = (0..depth(&steps)).map(|_| layout.add_scratch(0)).collect();
        Self { steps, all_ones: layout.add_scratch(!0), masks }
    }

    /// A copy without the steps that only `replay` needs, or the branches that lead to nothing else.
    pub fn without_notes(&self) -> Self {
        Self { steps: without_notes(&self.steps), masks: self.masks.clone(), ..*self }
    }

    /// Plays one round of every fight, and leaves each [`Action`] to `act`.
    pub fn play<S: Simd>(
        &self,
        wave: &mut Wave<'_, S>,
        act: &mut impl FnMut(&Action, &mut Wave<'_, S>, &FightSelection),
    ) {
        play(&self.steps, &self.masks, wave, &FightSelection::all(wave, self.all_ones), act);
    }

    #[cfg(test)]
    pub fn count(&self) -> usize {
        fn count(step: &RoundStep) -> usize {
            let RoundStep::Branch { body, .. } = step else { return 1 };
            1 + body.iter().map(count).sum::<usize>()
        }
        self.steps.iter().map(count).sum()
    }
}

fn depth(steps: &[RoundStep]) -> usize {
    let of = |step: &RoundStep| {
        if let RoundStep::Branch { body, .. } = step { 1 + depth(body) } else { 0 }
    };
    steps.iter().map(of).max().unwrap_or(0)
}

fn without_notes(steps: &[RoundStep]) -> Steps {
    // This goes from the back, since a claim matters only if a step follows it.
    let mut kept = Vec::new();
    for step in steps.iter().rev() {
        match step {
            RoundStep::Act(Action::Note(_, note)) if !matches!(note, ReplayNote::Opening(..)) => {}
            RoundStep::Branch { condition, claims, body } => {
                let (claims, body) = (*claims && !kept.is_empty(), without_notes(body));
                if claims || !body.is_empty() {
                    kept.push(RoundStep::Branch { condition: condition.clone(), claims, body });
                }
            }
            other => kept.push(other.clone()),
        }
    }
    kept.reverse();
    kept
}

fn play<S: Simd>(
    steps: &[RoundStep],
    masks: &[Column],
    wave: &mut Wave<'_, S>,
    selection: &FightSelection,
    act: &mut impl FnMut(&Action, &mut Wave<'_, S>, &FightSelection),
) {
    for step in steps {
        match step {
            RoundStep::Branch { condition, claims, body } => {
                let mut part = FightSelection::empty(masks[0]);
                condition.choose(wave, selection, &mut part);
                if !part.is_empty() {
                    if *claims {
                        selection.remove(wave, &part);
                    }
                    play(body, &masks[1..], wave, &part, act);
                }
            }
            RoundStep::Mark(condition, column) => {
                condition.choose(wave, selection, &mut FightSelection::empty(*column));
            }
            RoundStep::WorkOut(formula, column) => formula.work_out(wave, selection, *column),
            RoundStep::Adjust(adjust) => adjust.play(wave, selection),
            RoundStep::Act(action) => act(action, wave, selection),
        }
    }
}

impl Adjust {
    fn play<S: Simd>(&self, wave: &mut Wave<'_, S>, selection: &FightSelection) {
        use LaneValue::Fixed;
        wave.pass(
            #[inline(always)]
            |wave| match *self {
                // The loop is inlined twice, so that the common case has no branch in it.
                Self { column, by: by @ Fixed(_), low: low @ Fixed(_), high: high @ Fixed(_) } => {
                    Self { column, by, low, high }.each_vector(wave, selection);
                }
                any => any.each_vector(wave, selection),
            },
        );
    }

    #[inline(always)]
    fn each_vector<S: Simd>(self, wave: &mut Wave<'_, S>, selection: &FightSelection) {
        let mask = selection.mask();
        for at in selection.vectors::<S>() {
            let old = wave.get(self.column, at);
            let sum = old + self.by.read(wave, at);
            let new = sum.min(self.high.read(wave, at)).max(self.low.read(wave, at));
            wave.set(self.column, at, Mask::<S>::from_vector(wave.get(mask, at)).select(new, old));
        }
    }
}
