//! What one more point of each value is worth, and how many points of another value that equals.

mod ladder;

use std::sync::atomic::{AtomicU64, Ordering};

use indexmap::{IndexMap, IndexSet};
use rayon::prelude::*;

use self::ladder::{Ladder, Plateau, Rung};
use crate::engine::contract::Unit;
use crate::engine::{Interrupted, Side, try_map_in_order};
use crate::metrics::Metric;
use crate::scenario::{Matchup, Owner, Parameter, Scenario};
use crate::stats::paired::BatchEstimate;
use crate::stats::paired::{Difference, PairedFights};

/// Unless told otherwise, exchange rates are in the stat that players count in, if the game has it.
const USUAL_UNITS: [&str; 2] = ["str", "strength"];

/// Otherwise they prefer a unit whose margin is at most this part of its weight.
const LOOSEST_UNIT: f64 = 0.25;

/// Which values to weigh.
pub(crate) enum Subject {
    /// Every number of each matchup's own hero or foes. The other side stays as it is, even where
    /// it extends this one.
    Side(Side),
    Constants,
    /// These, changed as `--set` would change them.
    Parameters(Vec<Parameter>),
}

pub(crate) struct Question<'a> {
    pub scenario: &'a Scenario,
    pub luck: PairedFights<'a>,
    pub metric: Metric,
    /// Over how many points to measure, as far as a value has room for them.
    pub stride: u64,
    /// The name or path of the value in which to give exchange rates.
    pub unit: Option<&'a str>,
}

/// Some values to weigh in one matchup, or in the mean of several.
pub(crate) struct Study {
    /// Positions in the scenario's matchups.
    positions: Vec<usize>,
    /// Each with the side that must not follow it.
    pub parameters: Vec<(Parameter, Option<Side>)>,
}

/// The answer to one [`Study`].
pub(crate) struct Weights<'a> {
    pub matchups: Vec<&'a Matchup>,
    /// The metric as things are.
    pub value: Option<f64>,
    /// The heaviest first.
    pub ranked: Vec<Weight>,
    /// The place in `ranked` of the exchange rates' unit.
    pub unit: Option<usize>,
}

pub(crate) struct Weight {
    pub parameter: Parameter,
    /// How much of the value counts as one point.
    pub point: f64,
    /// `None` where the metric is undefined, or the value cannot move.
    pub per_point: Option<Difference>,
    /// How many points of the unit do as much.
    pub worth: Option<Difference>,
    pub shape: Shape,
}

/// How the fights answer to a value from here on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Slope,
    /// Nothing changes before this value, which brings this gain.
    StepAhead {
        at: f64,
        gain: Option<Difference>,
    },
    /// The next point is a step, after which nothing changes until `then`, or ever.
    StepNow {
        at: f64,
        then: Option<f64>,
    },
    /// Nothing changes from this value up.
    Capped {
        from: f64,
    },
    /// It may not be higher, so the weight is that of the last point.
    AtLimit,
    NoEffect,
}

impl Study {
    /// One for each matchup, or with `by_hero` one for each hero. None is without a value.
    pub fn all(scenario: &Scenario, subjects: &[Subject], by_hero: bool) -> Vec<Self> {
        let matchups = scenario.matchups();
        let mut parameters_at = vec![Vec::new(); matchups.len()];
        let mut of_owner = IndexMap::new();
        for subject in subjects {
            if let Subject::Parameters(parameters) = subject {
                for parameter in parameters {
                    scenario
                        .reach(parameter)
                        .into_iter()
                        .for_each(|at| parameters_at[at].push((parameter.clone(), None)));
                }
                continue;
            }
            for (matchup, parameters) in matchups.iter().zip(&mut parameters_at) {
                let (owners, held): (IndexSet<Owner>, _) = match subject {
                    Subject::Side(Side::Hero) => {
                        ([Owner::Fighter(matchup.hero)].into(), Some(Side::Foe))
                    }
                    Subject::Side(Side::Foe) => (
                        matchup.foes.iter().copied().map(Owner::Fighter).collect(),
                        Some(Side::Hero),
                    ),
                    _ => ([Owner::Constants].into(), None),
                };
                for owner in owners {
                    let own =
                        of_owner.entry(owner).or_insert_with(|| scenario.parameters_of(owner));
                    parameters.extend(own.iter().map(|parameter| (parameter.clone(), held)));
                }
            }
        }
        let mut groups: IndexMap<usize, (Vec<usize>, IndexMap<_, _>)> = IndexMap::new();
        for (position, parameters) in parameters_at.into_iter().enumerate() {
            let group =
                groups.entry(if by_hero { matchups[position].hero } else { position }).or_default();
            group.0.push(position);
            for (parameter, held) in parameters {
                group.1.entry(parameter.path.clone()).or_insert((parameter, held));
            }
        }
        let asked = groups.into_values().filter(|(_, parameters)| !parameters.is_empty());
        asked
            .map(|(positions, parameters)| Self {
                positions,
                parameters: parameters.into_values().collect(),
            })
            .collect()
    }
}

impl<'a> Question<'a> {
    /// Counts each value in `done` once it is weighed.
    pub fn answer(
        &self,
        studies: &[Study],
        done: &AtomicU64,
    ) -> Result<Vec<Weights<'a>>, Interrupted> {
        self.luck
            .runner
            .install(|| try_map_in_order(studies.par_iter(), |study| self.study(study, done)))
    }

    fn study(&self, study: &Study, done: &AtomicU64) -> Result<Weights<'a>, Interrupted> {
        let base = Rung::base(self, &study.positions)?;
        let weigh_one = |(parameter, held): &(Parameter, Option<Side>)| {
            let ladder = Ladder {
                question: self,
                base: &base,
                parameter,
                held: *held,
                point: point(parameter),
            };
            let (gain, shape) = self.weigh(&ladder)?;
            let per_point = gain.as_ref().map(|gain| gain.difference_in(&self.metric));
            done.fetch_add(1, Ordering::Relaxed);
            Ok((
                Weight {
                    parameter: parameter.clone(),
                    point: ladder.point,
                    per_point,
                    worth: None,
                    shape,
                },
                gain,
            ))
        };
        let weighed =
            try_map_in_order::<_, _, Interrupted>(study.parameters.par_iter(), weigh_one)?;
        let (mut ranked, gains): (Vec<Weight>, Vec<Option<BatchEstimate>>) =
            weighed.into_iter().unzip();

        let unit = self.unit_among(&ranked);
        if let Some(unit) = unit {
            for (weight, gain) in ranked.iter_mut().zip(&gains) {
                weight.worth = gain
                    .as_ref()
                    .zip(gains[unit].as_ref())
                    .and_then(|(gain, unit)| gain.in_units_of(unit));
            }
            ranked[unit].worth = Some(Difference::exactly(1.0));
        }
        ranked.sort_by_key(|weight| std::cmp::Reverse(weight.rank()));
        let is_unit = |weight: &Weight| {
            unit.is_some_and(|unit| study.parameters[unit].0.path == weight.parameter.path)
        };
        Ok(Weights {
            matchups: study.positions.iter().map(|&at| &self.scenario.matchups()[at]).collect(),
            value: base.estimate().map(|estimate| estimate.value),
            unit: ranked.iter().position(is_unit),
            ranked,
        })
    }

    /// The gain per point, and the shape.
    fn weigh(&self, ladder: &Ladder<'_>) -> Result<(Option<BatchEstimate>, Shape), Interrupted> {
        let (base, stride) = (ladder.base, self.stride as i64);
        let gain = |rung: &Rung<'_>| Some(rung.estimate()?.minus(&base.estimate()?));
        let per_point = |rung: &Rung<'_>| Some(gain(rung)?.over(rung.points as f64));
        let Some(next) = ladder.climb_towards(stride)? else {
            let lower = ladder.climb_towards(-stride)?;
            let shape = match &lower {
                Some(lower) if lower.is_like(base) => ladder.shape_below()?,
                _ => Shape::AtLimit,
            };
            return Ok((lower.as_ref().and_then(per_point), shape));
        };
        let shape = if next.is_like(base) {
            match ladder.plateau(&next, 1)? {
                Plateau::None => Shape::Slope,
                Plateau::Endless => ladder.shape_below()?,
                Plateau::EndsAt(step) => Shape::StepAhead {
                    at: ladder.value(step),
                    gain: ladder
                        .climb(step)?
                        .and_then(|rung| Some(gain(&rung)?.difference_in(&self.metric))),
                },
            }
        } else if next.points == 1 {
            let at = ladder.value(1);
            match ladder.plateau(&next, 1)? {
                Plateau::EndsAt(step) if step > 2 => {
                    Shape::StepNow { at, then: Some(ladder.value(step)) }
                }
                Plateau::Endless if ladder.allows(2) => Shape::StepNow { at, then: None },
                _ => Shape::Slope,
            }
        } else {
            Shape::Slope
        };
        Ok((per_point(&next), shape))
    }

    /// The one asked for, or else a value whose every point counts alike.
    fn unit_among(&self, weights: &[Weight]) -> Option<usize> {
        let is_clear = |weight: &Weight| weight.per_point.is_some_and(Difference::is_clear);
        if let Some(name) = self.unit {
            return weights
                .iter()
                .position(|weight| weight.parameter.is_called(name) && is_clear(weight));
        }
        let is_fit = |weight: &Weight| is_clear(weight) && weight.shape == Shape::Slope;
        let is_usual =
            |weight: &Weight| USUAL_UNITS.iter().any(|name| weight.parameter.is_called(name));
        let usual = weights.iter().position(|weight| is_fit(weight) && is_usual(weight));
        let is_well_known = |weight: &Weight| {
            let within =
                |shift: Difference| shift.margin() < Some(shift.value.abs() * LOOSEST_UNIT);
            is_fit(weight) && weight.per_point.is_some_and(within)
        };
        usual
            .or_else(|| weights.iter().position(is_well_known))
            .or_else(|| weights.iter().position(is_fit))
    }
}

impl Weight {
    /// Sizes are never negative, so their bits sort as they do.
    fn rank(&self) -> (u64, u64, bool) {
        let size =
            |shift: Option<Difference>| shift.map_or(0.0, |shift| shift.value.abs()).to_bits();
        let ahead = if let Shape::StepAhead { gain, .. } = self.shape { gain } else { None };
        (size(self.per_point), size(ahead), self.shape != Shape::NoEffect)
    }
}

/// 1, except where that would be a leap: a share moves by a hundredth, and a small factor or
/// duration by a tenth or a hundredth.
fn point(parameter: &Parameter) -> f64 {
    let (bounds, size) = (parameter.bounds, parameter.value.abs());
    let is_counted =
        parameter.owner != Owner::Constants && size.fract() == 0.0 && bounds.max > 10.0;
    match bounds.unit {
        _ if bounds.whole => 1.0,
        Unit::Share => 0.01,
        Unit::Percent => 1.0,
        Unit::Plain if is_counted => 1.0,
        _ if size >= 10.0 => 1.0,
        _ if size >= 1.0 => 0.1,
        _ => 0.01,
    }
}
