//! A target's check as the search sees it: on a scale that has a slope everywhere, with a margin to spare.

use super::sample::SampledMetric;
use super::search::{GoalReading, ScoreLimit};
use crate::metrics::Scale;
use crate::scenario::{Aggregate, Statistic, TargetCheck};

/// An answer keeps this share of a band clear at each of its ends.
const MARGIN: f64 = 0.1;

/// More fights are played until the standard error is this many margins: the first for one matchup,
/// and up to the second for many, where precision costs more.
const FINE_ENOUGH: f64 = 0.16;
const FINE_ENOUGH_FOR_MANY: f64 = 0.5;

/// An estimate must be this many standard errors further in, so that the true value has its margin.
const CAUTION: f64 = 2.5;
const MOST_CAUTION_MARGINS: f64 = 1.5;

/// A value this many standard errors from a limit is surely on that side of it.
const CLEAR: f64 = 3.0;

/// Shares nearer than this to 0 or 1 are not told apart. It is half a fight of a rough sample.
const RARE: f64 = 2.5e-4;

/// A quotient counts a group as at least this part of the largest, so that its logarithm is finite.
const LEAST_PART: f64 = 1e-9;

/// This stands in for the margin on the search's scale where the band has none.
const USUAL_UNIT: f64 = 0.1;

/// A rough sample can show a rate to be far inside its band if a margin is at least so many of its fights.
const FIGHTS_IN_A_MARGIN: f64 = 8.0;

/// How far to keep from the ends of a band.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clearance {
    Margin,
    /// This is just far enough for the true value to be inside.
    Noise,
    None,
}

pub(super) struct Goal<'a> {
    check: &'a TargetCheck,
    /// An end that cannot be crossed is infinite. For a single percentile they are in fractions of a round.
    ends: (f64, f64),
    margin: f64,
    clearance: Clearance,
    /// The scale is linear below this value, and logarithmic above it.
    small: f64,
    /// This is a margin's length on that scale.
    unit: f64,
}

impl<'a> Goal<'a> {
    pub fn new(check: &'a TargetCheck, clearance: Clearance) -> Self {
        let (min, max) = check.band.ends();
        let is_share = check.scale() == Scale::Share;
        let width = match (check.band.min, check.band.max) {
            (Some(min), Some(max)) => max - min,
            _ if check.statistic == Statistic::Ratio => max - 1.0,
            (Some(min), None) if is_share => 1.0 - min,
            (min, max) => min.or(max).unwrap_or_default().abs(),
        };
        let (mut margin, mut ends) = (width * MARGIN, (min, max));
        if is_one_percentile(check) {
            let spare = if clearance == Clearance::Margin { margin } else { 0.0 };
            let inner = ((min + spare).ceil(), (max - spare).floor());
            let (first, last) = if inner.0 <= inner.1 { inner } else { (min.ceil(), max.floor()) };
            (margin, ends) = (MARGIN, (first - 1.0, last));
        }
        if is_share && check.statistic == Statistic::Value {
            ends.0 = if min > 0.0 { min } else { f64::NEG_INFINITY };
            ends.1 = if max < 1.0 { max } else { f64::INFINITY };
        }
        if check.statistic == Statistic::Step && min == 0.0 {
            ends.0 = f64::NEG_INFINITY;
        }
        let small = if is_share && margin > 0.0 { margin.min(RARE) } else { margin.max(RARE) };
        let mut goal = Self { check, ends, margin, clearance, small, unit: 1.0 };
        let inwards =
            [(ends.0, margin), (ends.1, -margin)].into_iter().filter(|(end, _)| end.is_finite());
        let lengths =
            inwards.map(|(end, margin)| (goal.score(end + margin) - goal.score(end)).abs());
        goal.unit = lengths.reduce(f64::min).filter(|&unit| unit > 0.0).unwrap_or(USUAL_UNIT);
        goal
    }

    /// Whether a value keeps the margin from both ends.
    pub fn keeps_margin(&self, value: f64) -> bool {
        let (low, high) = self.ends;
        if is_one_percentile(self.check) {
            return low < value && value <= high;
        }
        (low + self.margin..=high - self.margin).contains(&value)
    }

    /// Whether so many fights could show the goal to be [far](GoalReading::is_far) inside its band, beyond doubt.
    pub fn may_prove_far(&self, fights: u64) -> bool {
        let (statistic, metric) = (self.check.statistic, &self.check.metric);
        let is_open = self.ends.0.is_infinite() || self.ends.1.is_infinite();
        let is_wide = self.margin * fights as f64 >= FIGHTS_IN_A_MARGIN;
        statistic == Statistic::Value && metric.is_outcome_rate() && is_open && is_wide
    }

    /// Reads the goal from a figure for each of the check's matchups in order, and says whether more
    /// fights could overturn the reading. `growth` is how many times larger the largest sample would be.
    pub fn read(&self, mut figures: &[&SampledMetric], growth: f64) -> (GoalReading, bool) {
        let sizes = self.check.groups.iter().map(|group| group.matchups.len());
        let groups: Vec<&[&SampledMetric]> =
            sizes.filter_map(|size| figures.split_off(..size)).collect();
        let members_of = |part: &dyn Fn(&SampledMetric) -> Option<f64>| -> Option<Vec<Vec<f64>>> {
            groups.iter().map(|group| group.iter().map(|each| part(each)).collect()).collect()
        };
        let (Some(members), Some(guides)) =
            (members_of(&|figure| figure.value), members_of(&|figure| self.guide(figure)))
        else {
            return (undefined_reading(&groups, |figure| figure.value.is_none()), false);
        };
        let (statistic, (min, max)) = (self.check.statistic, self.check.band.ends());
        let value = statistic.value(&self.check.group_values(&members));
        let holds = value.is_some_and(|value| (min..=max).contains(&value));
        let values = self.check.group_values(&guides);
        let lacks_a_slope = statistic.is_quotient() && !holds && values.iter().any(|&it| it <= 0.0);
        let Some(estimate) = statistic.value(&values).filter(|_| !lacks_a_slope) else {
            return (undefined_reading(&groups, |figure| figure.value <= Some(0.0)), false);
        };
        let noise = self.noise(&groups, &guides, &values);

        let cost = libm::cbrt(self.check.matchups().count() as f64);
        let fine = (FINE_ENOUGH * cost).min(FINE_ENOUGH_FOR_MANY) * self.margin;
        let last_noise = noise.min(fine).max(noise / growth.sqrt()).max(FINE_ENOUGH * self.margin);
        let caution = (CAUTION * last_noise).min(MOST_CAUTION_MARGINS * self.margin);
        let spare = match self.clearance {
            Clearance::Margin => self.margin + caution,
            Clearance::Noise => caution,
            Clearance::None => 0.0,
        };
        let (low, high) = (self.ends.0 + spare, self.ends.1 - spare);
        let is_close = (estimate - low).abs().min((estimate - high).abs()) < CLEAR * noise;
        let limit = match statistic {
            Statistic::Spread | Statistic::Ratio => ScoreLimit::Spread(self.score(high)),
            _ => ScoreLimit::Band { low: self.score(low), high: self.score(high) },
        };
        let scores = self.scores(&guides, &values);
        let reading = GoalReading { scores, limit, is_defined: true, holds };
        (reading, is_close && noise > fine && self.margin > 0.0)
    }

    /// Gives the standard error of the statistic, to first order, from the values of its members and its groups.
    fn noise(&self, figures: &[&[&SampledMetric]], members: &[Vec<f64>], groups: &[f64]) -> f64 {
        let [from, to] = self.check.statistic.compared(groups);
        let sides = match self.check.statistic {
            Statistic::Value => &[(to, 1.0)][..],
            Statistic::Spread => &[(to, 1.0), (from, -1.0)],
            _ if groups[from] <= 0.0 => &[],
            _ => &[(to, 1.0 / groups[from]), (from, -groups[to] / (groups[from] * groups[from]))],
        };
        let terms = sides.iter().flat_map(|&(group, slope)| {
            let deciding = self.check.aggregate().deciding(&members[group]);
            let figures = deciding.map_or(figures[group], |at| &figures[group][at..=at]);
            figures.iter().map(move |&figure| (figure, slope / figures.len() as f64))
        });
        SampledMetric::noise_of_sum(terms)
    }

    /// Gives the numbers that the search moves, each as smooth as the statistic allows.
    fn scores(&self, members: &[Vec<f64>], groups: &[f64]) -> Vec<f64> {
        let least = LEAST_PART * groups.iter().copied().fold(0.0, f64::max);
        let logarithm = |value: f64| self.score(value.max(least));
        match self.check.statistic {
            Statistic::Spread => groups.iter().map(|&value| self.score(value)).collect(),
            Statistic::Ratio => groups.iter().copied().map(logarithm).collect(),
            Statistic::Step => vec![logarithm(groups[1]) - logarithm(groups[0])],
            Statistic::Value => {
                // A floor under a group's lowest is one under every member, and a step must mind them all. The other
                // end of the band is for one member alone, so the rest count only as far as the middle.
                let (low, high) = self.ends;
                let hold: fn(f64, f64) -> f64 = match self.check.aggregate() {
                    Aggregate::Lowest if low.is_finite() => f64::min,
                    Aggregate::Highest if high.is_finite() => f64::max,
                    _ => return vec![self.score(groups[0])],
                };
                let each = members[0].iter().map(|&value| hold(value, low.midpoint(high)));
                each.chain([groups[0]]).map(|value| self.score(value)).collect()
            }
        }
    }

    /// Gives what is scored of a matchup. A percentile moves within its round, and a matchup that is never
    /// or always won goes on moving slightly beyond 0 or 1, so that the search has a slope to follow.
    fn guide(&self, figure: &SampledMetric) -> Option<f64> {
        let value = figure.value?;
        let lead = match self.check.metric.name.as_str() {
            _ if is_one_percentile(self.check) => return figure.within_round,
            _ if self.check.statistic.is_quotient() => return Some(value),
            "win_rate" => figure.lead,
            "loss_rate" => -figure.lead,
            _ => return Some(value),
        };
        let beyond =
            |lead: f64| self.small * (1.0 - libm::pow(1.0 + libm::exp(lead), -4.0).max(1e-9));
        Some(match value {
            0.0 => -beyond(-lead),
            1.0 => 1.0 + beyond(lead),
            _ => value,
        })
    }

    /// A share scores its log odds and the rest about their logarithm, since fights are nearly linear in those.
    fn score(&self, value: f64) -> f64 {
        let score = match self.check.scale() {
            _ if self.check.statistic == Statistic::Spread || value.is_infinite() => value,
            Scale::Share => {
                let [share, rest] =
                    [value, 1.0 - value].map(|part| (part + self.small).max(f64::MIN_POSITIVE));
                libm::log(share) - libm::log(rest)
            }
            Scale::Real | Scale::Whole => libm::asinh(value / self.small),
            Scale::Factor => libm::log(value.max(f64::MIN_POSITIVE)),
        };
        score / self.unit
    }
}

/// Whether the check's number is the percentile of some one matchup, and so a whole round.
fn is_one_percentile(check: &TargetCheck) -> bool {
    let is_of_one = check.aggregate() != Aggregate::Mean || check.matchups().count() == 1;
    check.metric.scale == Scale::Whole && check.statistic == Statistic::Value && is_of_one
}

/// A time to kill needs wins and a time to die losses, and so does a divisor made of them. In each matchup that `lacks`
/// them, the side that is behind must catch up.
fn undefined_reading(
    groups: &[&[&SampledMetric]],
    lacks: fn(&SampledMetric) -> bool,
) -> GoalReading {
    let behind = |group: &&[&SampledMetric]| {
        let lacking = group.iter().filter(|figure| lacks(figure));
        lacking.map(|figure| 1.0 + figure.lead.abs()).sum::<f64>() / USUAL_UNIT
    };
    let limit = ScoreLimit::Band { low: f64::NEG_INFINITY, high: 0.0 };
    let scores = groups.iter().map(behind).collect();
    GoalReading { scores, limit, is_defined: false, holds: false }
}
