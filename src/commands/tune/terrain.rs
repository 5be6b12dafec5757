//! What the search knows of a game: at any point, how far each goal is from being met.

use crate::engine::Interrupted;

/// Steps aim this far inside a goal's limit, so that one which falls a little short still lands.
pub(super) const AIM_INSIDE: f64 = 0.25;

/// Where the penalty turns from a square into a line: about the edge of the designer's band. Small
/// misses are then shared out evenly, and a hopeless goal does not drag the others out of their bands.
pub(super) const KNEE: f64 = 1.5;

/// A metric without a value is worse than any value.
const UNDEFINED_PENALTY: f64 = 1e4;

/// A value for each axis.
pub(super) type Point = Vec<f64>;

pub(super) trait Terrain {
    /// A reading for each goal of each trial; `None` where the values do not make a valid scenario.
    /// The same trial always gives the same readings.
    fn read(
        &mut self,
        trials: &[Trial<'_>],
        depth: Depth,
    ) -> Result<Vec<Option<Vec<Reading>>>, Interrupted>;

    /// The goals that an axis can move.
    fn goals_of(&self, axis: usize) -> &[usize];

    /// The rounds of combat played so far: a clock that reads the same on every machine.
    fn effort(&self) -> u64;
}

pub(super) struct Trial<'a> {
    pub point: Point,
    pub goals: &'a [usize],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Depth {
    /// A small sample, always with the same luck.
    Rough,
    /// More fights for each goal that is too close to its limit to call.
    Sharp,
}

/// One goal at one point, in margins: tenths of its band, on a scale that keeps its slope near 0 and 100%.
#[derive(Clone, Debug)]
pub(super) struct Reading {
    /// One, or for a spread one for each group.
    pub scores: Vec<f64>,
    pub limit: Limit,
    /// If not, the scores and the limit only show the way to where the metric has a value.
    pub is_defined: bool,
    /// Whether the target holds as the designer wrote it, with no room to spare.
    pub holds: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Limit {
    Band { low: f64, high: f64 },
    Spread(f64),
}

impl Reading {
    /// Whether it holds with room to spare.
    pub fn is_met(&self) -> bool {
        let (least, most) = self.extremes();
        self.is_defined
            && match self.limit {
                Limit::Band { low, high } => low <= least && most <= high,
                Limit::Spread(width) => most - least <= width,
            }
    }

    pub fn penalty(&self) -> f64 {
        self.penalty_within(self.aim()) + if self.is_defined { 0.0 } else { UNDEFINED_PENALTY }
    }

    /// Where all its scores should be. For a spread, that is the window that suits them best.
    pub fn aim(&self) -> (f64, f64) {
        match self.limit {
            Limit::Band { low, high } => {
                let inside = AIM_INSIDE.min((high - low) / 2.0);
                (low + inside, high - inside)
            }
            Limit::Spread(width) => {
                let half = (width - AIM_INSIDE).max(0.0) / 2.0;
                let (mut low, mut high) = self.extremes();
                for _ in 0..24 {
                    let centre = (low + high) / 2.0;
                    let pull = |&score: &f64| {
                        beyond(score, (centre - half, centre + half)).clamp(-KNEE, KNEE)
                    };
                    if self.scores.iter().map(pull).sum::<f64>() > 0.0 {
                        low = centre;
                    } else {
                        high = centre;
                    }
                }
                (high - half, high + half)
            }
        }
    }

    fn penalty_within(&self, window: (f64, f64)) -> f64 {
        let huber = |miss: f64| {
            if miss < KNEE { miss * miss / (2.0 * KNEE) } else { miss - KNEE / 2.0 }
        };
        self.scores.iter().map(|&score| huber(beyond(score, window).abs())).sum()
    }

    fn extremes(&self) -> (f64, f64) {
        let widen = |(least, most): (f64, f64), &score: &f64| (least.min(score), most.max(score));
        self.scores.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
    }
}

/// How far a score lies above a window, or as a negative number below it.
pub(super) fn beyond(score: f64, (low, high): (f64, f64)) -> f64 {
    score - score.max(low).min(high)
}
