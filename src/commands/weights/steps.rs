//! Moving one value point by point, and finding how far it goes before any fight changes.
//!
//! This asks nothing of the game. Variants have the same luck, so equal odds give equal tallies,
//! down to the last point of damage, and unequal odds soon give unequal ones.

use std::slice;
use std::sync::OnceLock;

use super::outcome::Response;
use crate::engine::{Interrupted, Side, Tally};
use crate::metrics::Metric;
use crate::scenario::{GameWarnings, Inputs, Parameter, Scenario};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, PairedFights, PairedSample};

/// A probe plays the first number of fights, and the second only if those were all alike.
/// The search's answer is then confirmed on all the fights.
const PROBE_FIGHTS: [u64; 2] = [128, 4096];

/// Each leap of a search goes this many times farther than the last.
const LEAP: i64 = 8;

/// No field has more points than this that a designer would tell apart.
const FARTHEST: i64 = 1 << 40;

/// What all the weights of one request are measured on.
pub(super) struct Experiment<'a> {
    pub scenario: &'a Scenario,
    pub paired: PairedFights<'a>,
    pub metric: &'a Metric,
    pub points: u64,
    /// Only the values as they stand add to these, and not those that a search tries.
    pub warnings: &'a GameWarnings,
}

/// A few fights of one matchup, and the metric over them.
type Probe = (Tally, Option<f64>);

impl Experiment<'_> {
    fn sample(&self, inputs: &Inputs) -> Result<PairedSample, Interrupted> {
        self.paired.sample(inputs, slice::from_ref(self.metric))
    }

    fn probe(&self, inputs: &Inputs, fights: u64) -> Result<Probe, Interrupted> {
        let Self { paired, metric, .. } = self;
        let (compiled, fights) = (inputs.compile(), 0..fights.min(paired.fights));
        let tally = paired.runner.tally(compiled.simulation(), paired.plan(inputs), fights)?;
        let value = inputs.own_formulas.take(metric, &tally, &*compiled);
        Ok((tally, value))
    }
}

/// The matchups of a group, played with one value moved by some points.
pub(super) struct Variant<'a> {
    matchups: &'a [usize],
    points: i64,
    inputs: Vec<Inputs>,
    samples: Vec<PairedSample>,
    /// Each matchup keeps its own probe for each of [`PROBE_FIGHTS`], once a search has needed it.
    probes: Vec<[OnceLock<Probe>; 2]>,
}

impl<'a> Variant<'a> {
    fn new(
        matchups: &'a [usize],
        points: i64,
        inputs: Vec<Inputs>,
        samples: Vec<PairedSample>,
    ) -> Self {
        Self { matchups, points, inputs, samples, probes: vec![Default::default(); matchups.len()] }
    }

    pub fn base(experiment: &Experiment<'_>, matchups: &'a [usize]) -> Result<Self, Interrupted> {
        let scenario = experiment.scenario;
        let inputs: Vec<_> =
            matchups.iter().map(|&at| scenario.inputs_of(&scenario.matchups()[at])).collect();
        let sample =
            |(inputs, &at)| experiment.sample(inputs).map_err(|error| error.in_matchup(at));
        let samples: Vec<PairedSample> =
            inputs.iter().zip(matchups).map(sample).collect::<Result<_, _>>()?;
        experiment.warnings.add(samples.iter().flat_map(|sample| sample.warnings.clone()));
        Ok(Self::new(matchups, 0, inputs, samples))
    }

    fn probe(
        &self,
        experiment: &Experiment<'_>,
        at: usize,
        stage: usize,
    ) -> Result<&Probe, Interrupted> {
        let kept = &self.probes[at][stage];
        if let Some(probe) = kept.get() {
            return Ok(probe);
        }
        let probe = experiment.probe(&self.inputs[at], PROBE_FIGHTS[stage])?;
        Ok(kept.get_or_init(|| probe))
    }

    pub fn estimate(&self) -> Option<BatchEstimate> {
        BatchEstimate::mean(self.samples.iter().map(|sample| sample.estimates[0].as_ref()))
    }

    /// Whether every fight went the same way. The metric is compared too, since a reward can move it alone.
    fn is_like(&self, other: &Self) -> bool {
        let value = |sample: &PairedSample| Some(sample.estimates[0].as_ref()?.value);
        let mut pairs = self.samples.iter().zip(&other.samples);
        pairs.all(|(mine, theirs)| mine.tally == theirs.tally && value(mine) == value(theirs))
    }
}

/// How far the fights stay just as they are in some variant.
enum Plateau {
    /// They change, but so rarely that no one point can be called the step.
    None,
    /// They first change at this number of points.
    EndsAt(i64),
    /// They stay the same as far as the value may go.
    Endless,
}

pub(super) struct StepSearch<'a> {
    pub experiment: &'a Experiment<'a>,
    pub base: &'a Variant<'a>,
    pub parameter: &'a Parameter,
    /// This side stays as it is.
    pub held: Option<Side>,
    pub point: f64,
}

impl<'a> StepSearch<'a> {
    /// Measures the gain per point, and how the fights respond.
    pub fn weigh(&self) -> Result<(Option<BatchEstimate>, Response), Interrupted> {
        let (base, stride) = (self.base, self.experiment.points as i64);
        let per_point =
            |variant: &Variant<'_>| Some(self.gain(variant)?.over(variant.points as f64));
        // A plateau's far end is confirmed on all the fights, so a point that lies on it need not be played.
        let ahead = self.plateau(base, 1)?;
        let is_flat = match ahead {
            Plateau::None => false,
            Plateau::EndsAt(step) => step > stride,
            Plateau::Endless => self.allows(1),
        };
        if is_flat {
            // No fight was seen to differ, but a rare one may, so this 0 keeps its margin.
            let nothing = base.estimate().map(|it| it.minus(&it).over(self.towards(stride) as f64));
            return Ok((nothing, self.response_on(ahead)?));
        }
        let Some(next) = self.play_towards(stride)? else {
            let lower = self.play_towards(-stride)?;
            let response = match &lower {
                Some(lower) if lower.is_like(base) => self.response_below()?,
                _ => Response::AtLimit,
            };
            return Ok((lower.as_ref().and_then(per_point), response));
        };
        let response = if next.is_like(base) {
            self.response_on(self.plateau(&next, 1)?)?
        } else if next.points == 1 {
            let at = self.value(1);
            match self.plateau(&next, 1)? {
                Plateau::EndsAt(step) if step > 2 => {
                    Response::StepNow { at, then: Some(self.value(step)) }
                }
                Plateau::Endless if self.allows(2) => Response::StepNow { at, then: None },
                _ => Response::Slope,
            }
        } else {
            Response::Slope
        };
        Ok((per_point(&next), response))
    }

    fn gain(&self, variant: &Variant<'_>) -> Option<BatchEstimate> {
        let (base, metrics) = (self.base, slice::from_ref(self.experiment.metric));
        let gains = Vec::from_iter((0..base.samples.len()).flat_map(|at| {
            let inputs = [&base.inputs[at], &variant.inputs[at]];
            variant.samples[at].gains_over(&base.samples[at], inputs, metrics)
        }));
        BatchEstimate::mean(gains.iter().map(Option::as_ref))
    }

    fn value(&self, points: i64) -> f64 {
        self.parameter.moved_by(points as f64, self.point)
    }

    fn allows(&self, points: i64) -> bool {
        self.inputs(points).is_some()
    }

    /// Gives this many points up or down, or the most on the way that are valid.
    fn towards(&self, points: i64) -> i64 {
        if self.allows(points) {
            return points;
        }
        let (mut allowed, mut beyond) = (0_i64, points);
        while allowed.abs_diff(beyond) > 1 {
            let middle = allowed.midpoint(beyond);
            if self.allows(middle) { allowed = middle } else { beyond = middle }
        }
        allowed
    }

    fn play_towards(&self, points: i64) -> Result<Option<Variant<'a>>, Interrupted> {
        match self.towards(points) {
            0 => Ok(None),
            allowed => self.play(allowed),
        }
    }

    /// Gives `None` if the value may not be there.
    fn play(&self, points: i64) -> Result<Option<Variant<'a>>, Interrupted> {
        let Some(inputs) = self.inputs(points) else { return Ok(None) };
        let sample = |at: usize| match self.is_reached(&inputs, at) {
            true => self.experiment.sample(&inputs[at]),
            false => Ok(self.base.samples[at].clone()),
        };
        let samples = unless_faulty((0..inputs.len()).map(sample).collect())?;
        Ok(samples.map(|samples| Variant::new(self.base.matchups, points, inputs, samples)))
    }

    /// Gives the response of a value whose next point changes nothing, from the plateau above it.
    fn response_on(&self, plateau: Plateau) -> Result<Response, Interrupted> {
        Ok(match plateau {
            Plateau::None => Response::Slope,
            Plateau::Endless => self.response_below()?,
            Plateau::EndsAt(step) => {
                let gain = self.play(step)?.and_then(|variant| self.gain(&variant));
                let gain = gain.map(|gain| gain.difference_in(self.experiment.metric));
                Response::StepAhead { at: self.value(step), gain }
            }
        })
    }

    /// Tells a cap from no effect, for a value that does nothing from here up.
    fn response_below(&self) -> Result<Response, Interrupted> {
        Ok(match self.plateau(self.base, -1)? {
            Plateau::Endless => Response::NoEffect,
            Plateau::EndsAt(points) => Response::Capped { from: self.value(points + 1) },
            Plateau::None => Response::Capped { from: self.parameter.value },
        })
    }

    /// Searches from a variant, upwards for a `direction` of 1 and downwards for -1.
    fn plateau(&self, from: &Variant<'_>, direction: i64) -> Result<Plateau, Interrupted> {
        let points = |distance: i64| from.points + direction * distance;
        let ending = |beyond: i64| match beyond < FARTHEST && self.allows(points(beyond)) {
            true => Plateau::EndsAt(points(beyond)),
            false => Plateau::Endless,
        };
        let bound =
            if direction > 0 { self.parameter.bounds.max } else { self.parameter.bounds.min };
        let room = ((bound - self.value(from.points)).abs() / self.point) as i64;
        // The smallest probes nearly always find the right place, and all the fights then confirm it.
        for stages in 1..=PROBE_FIGHTS.len() {
            let is_alike = |distance| self.is_alike(from, points(distance), stages);
            if !is_alike(1)? {
                return Ok(ending(1));
            }
            let leap = |alike: i64| (alike * LEAP).min(room).max(alike + 1);
            let (mut alike, mut beyond) = (1, leap(1));
            while beyond < FARTHEST && is_alike(beyond)? {
                (alike, beyond) = (beyond, leap(beyond));
            }
            while beyond < FARTHEST && beyond - alike > 1 {
                let middle = alike.midpoint(beyond);
                if is_alike(middle)? { alike = middle } else { beyond = middle }
            }
            if self.play(points(alike))?.is_some_and(|last| last.is_like(from)) {
                return Ok(ending(beyond));
            }
        }
        Ok(Plateau::None)
    }

    /// Compares a value with a variant, on so many of [`PROBE_FIGHTS`]. A value that is not allowed is not alike.
    fn is_alike(
        &self,
        from: &Variant<'_>,
        points: i64,
        stages: usize,
    ) -> Result<bool, Interrupted> {
        let Some(inputs) = self.inputs(points) else { return Ok(false) };
        for (stage, &fights) in PROBE_FIGHTS[..stages].iter().enumerate() {
            for at in (0..inputs.len()).filter(|&at| self.is_reached(&inputs, at)) {
                let probe = unless_faulty(self.experiment.probe(&inputs[at], fights))?;
                if probe.as_ref() != Some(from.probe(self.experiment, at, stage)?) {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn inputs(&self, points: i64) -> Option<Vec<Inputs>> {
        let (value, bounds) = (self.value(points), self.parameter.bounds);
        // Building an error message takes longer than a probe does.
        if !(bounds.min..=bounds.max).contains(&value) {
            return None;
        }
        let changed = self.experiment.scenario.with_numbers([(self.parameter, value)]).ok()?;
        let inputs = |(&at, base): (&usize, &Inputs)| {
            let inputs = changed.inputs_of(changed.matchups().get(at)?);
            let Some(side) = self.held else { return Some(inputs) };
            inputs.with_side_of(base, side)
        };
        self.base.matchups.iter().zip(&self.base.inputs).map(inputs).collect()
    }

    fn is_reached(&self, inputs: &[Inputs], at: usize) -> bool {
        !self.base.inputs[at].differences(&inputs[at]).is_empty()
    }
}
