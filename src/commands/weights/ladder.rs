//! Moving one value point by point, and finding how far it goes before any fight changes.
//!
//! This asks nothing of the game. Variants have the same luck, so equal odds give equal tallies,
//! down to the last point of damage, and unequal odds soon give unequal ones.

use std::slice;

use super::{Question, Shape};
use crate::engine::{Interrupted, Side, Tally};
use crate::scenario::{Inputs, Parameter};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, PairedSample};

/// A search looks at this many fights, and at the next number only if those were all alike. Its
/// answer is then confirmed on all the fights.
const PROBE_FIGHTS: [u64; 2] = [128, 4096];

/// How much farther each leap of a search goes than the last.
const LEAP: i64 = 8;

/// No field has more points than this that a designer would tell apart.
const FARTHEST: i64 = 1 << 40;

/// The matchups of a study, played with the value some points from where it is.
pub(super) struct Rung<'a> {
    positions: &'a [usize],
    pub points: i64,
    inputs: Vec<Inputs>,
    samples: Vec<PairedSample>,
}

impl<'a> Rung<'a> {
    pub fn base(question: &Question<'_>, positions: &'a [usize]) -> Result<Self, Interrupted> {
        let Question { scenario, luck, metric, .. } = question;
        let inputs: Vec<_> =
            positions.iter().map(|&at| scenario.inputs_of(&scenario.matchups()[at])).collect();
        let samples = inputs.iter().map(|inputs| luck.sample(inputs, slice::from_ref(metric)));
        Ok(Self { positions, points: 0, samples: samples.collect::<Result<_, _>>()?, inputs })
    }

    pub fn estimate(&self) -> Option<BatchEstimate> {
        BatchEstimate::mean(self.samples.iter().map(|sample| sample.estimates[0].as_ref()))
    }

    /// Whether no fight went otherwise. A reward can still move the metric.
    pub fn is_like(&self, other: &Self) -> bool {
        let value = |sample: &PairedSample| Some(sample.estimates[0].as_ref()?.value);
        let mut pairs = self.samples.iter().zip(&other.samples);
        pairs.all(|(mine, theirs)| mine.tally == theirs.tally && value(mine) == value(theirs))
    }
}

/// How far the fights stay just as they are on some rung.
pub(super) enum Plateau {
    /// They change, but so rarely that no one point can be called the step.
    None,
    /// The first number of points at which they change.
    EndsAt(i64),
    /// As far as the value may go.
    Endless,
}

pub(super) struct Ladder<'a> {
    pub question: &'a Question<'a>,
    pub base: &'a Rung<'a>,
    pub parameter: &'a Parameter,
    /// The side that stays as it is.
    pub held: Option<Side>,
    pub point: f64,
}

impl<'a> Ladder<'a> {
    pub fn value(&self, points: i64) -> f64 {
        self.parameter.moved_by(points as f64, self.point)
    }

    pub fn allows(&self, points: i64) -> bool {
        self.inputs(points).is_some()
    }

    /// The rung this many points up or down, or the farthest on the way where the value may be.
    pub fn climb_towards(&self, points: i64) -> Result<Option<Rung<'a>>, Interrupted> {
        if self.allows(points) {
            return self.climb(points);
        }
        let (mut allowed, mut beyond) = (0_i64, points);
        while allowed.abs_diff(beyond) > 1 {
            let middle = allowed.midpoint(beyond);
            if self.allows(middle) { allowed = middle } else { beyond = middle }
        }
        if allowed == 0 { Ok(None) } else { self.climb(allowed) }
    }

    /// `None` if the value may not be there.
    pub fn climb(&self, points: i64) -> Result<Option<Rung<'a>>, Interrupted> {
        let Some(inputs) = self.inputs(points) else { return Ok(None) };
        let Question { luck, metric, .. } = self.question;
        let sample = |at: usize| {
            if self.is_reached(&inputs, at) {
                luck.sample(&inputs[at], slice::from_ref(metric))
            } else {
                Ok(self.base.samples[at].clone())
            }
        };
        let samples = unless_faulty((0..inputs.len()).map(sample).collect())?;
        Ok(samples.map(|samples| Rung { positions: self.base.positions, points, inputs, samples }))
    }

    /// For a value that does nothing from here up: did it, lower down?
    pub fn shape_below(&self) -> Result<Shape, Interrupted> {
        Ok(match self.plateau(self.base, -1)? {
            Plateau::Endless => Shape::NoEffect,
            Plateau::EndsAt(points) => Shape::Capped { from: self.value(points + 1) },
            Plateau::None => Shape::Capped { from: self.parameter.value },
        })
    }

    /// Searches from a rung, upwards for a `direction` of 1 and downwards for -1.
    pub fn plateau(&self, from: &Rung<'_>, direction: i64) -> Result<Plateau, Interrupted> {
        let points = |distance: i64| from.points + direction * distance;
        let mut probe = Probe { ladder: self, from, known: Vec::new() };
        let (mut alike, mut beyond) = (0, 1);
        while beyond < FARTHEST && probe.is_alike(points(beyond))? {
            (alike, beyond) = (beyond, beyond * LEAP);
        }
        while beyond < FARTHEST && beyond - alike > 1 {
            let middle = alike.midpoint(beyond);
            if probe.is_alike(points(middle))? { alike = middle } else { beyond = middle }
        }
        if alike > 0 && !self.climb(points(alike))?.is_some_and(|last| last.is_like(from)) {
            return Ok(Plateau::None);
        }
        let ends = beyond < FARTHEST && self.allows(points(beyond));
        Ok(if ends { Plateau::EndsAt(points(beyond)) } else { Plateau::Endless })
    }

    fn inputs(&self, points: i64) -> Option<Vec<Inputs>> {
        let (value, bounds) = (self.value(points), self.parameter.bounds);
        // Building an error message takes longer than a probe does.
        if !(bounds.min..=bounds.max).contains(&value) {
            return None;
        }
        let changed = self.question.scenario.with_numbers([(self.parameter, value)]).ok()?;
        let inputs = |(&position, base): (&usize, &Inputs)| {
            let inputs = changed.inputs_of(changed.matchups().get(position)?);
            match self.held {
                Some(side) => inputs.with_side_of(base, side),
                None => Some(inputs),
            }
        };
        self.base.positions.iter().zip(&self.base.inputs).map(inputs).collect()
    }

    fn is_reached(&self, inputs: &[Inputs], at: usize) -> bool {
        !self.base.inputs[at].alterations(&inputs[at]).is_empty()
    }
}

/// A few fights of one matchup, and the metric over them.
type Glimpse = (Tally, Option<f64>);

/// Compares other values with one rung, on few fights.
struct Probe<'a> {
    ladder: &'a Ladder<'a>,
    from: &'a Rung<'a>,
    /// The rung's own glimpses, for each of [`PROBE_FIGHTS`] that was needed so far.
    known: Vec<Vec<Glimpse>>,
}

impl Probe<'_> {
    /// A value that is not allowed is not alike.
    fn is_alike(&mut self, points: i64) -> Result<bool, Interrupted> {
        let Some(inputs) = self.ladder.inputs(points) else { return Ok(false) };
        for (stage, fights) in PROBE_FIGHTS.into_iter().enumerate() {
            if self.known.len() == stage {
                let glimpses = self.from.inputs.iter().map(|inputs| self.glimpse(inputs, fights));
                self.known.push(glimpses.collect::<Result<_, _>>()?);
            }
            for (at, known) in self.known[stage].iter().enumerate() {
                if self.ladder.is_reached(&inputs, at)
                    && unless_faulty(self.glimpse(&inputs[at], fights))?.as_ref() != Some(known)
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn glimpse(&self, inputs: &Inputs, fights: u64) -> Result<Glimpse, Interrupted> {
        let Question { luck, metric, .. } = self.ladder.question;
        let compiled = inputs.compile();
        let tally = luck.runner.tally(
            compiled.simulation(),
            luck.plan(inputs),
            0..fights.min(luck.fights),
        )?;
        let value = metric.take(&tally, &*compiled);
        Ok((tally, value))
    }
}
