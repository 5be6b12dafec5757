//! All that the search knows of a game: how far each goal is from being met at any point.

use crate::engine::Interrupted;

/// Steps aim this far inside a goal's limit, so that one which falls a little short still meets it.
const AIM_INSIDE: f64 = 0.25;

/// The penalty turns from a square into a line here, at about the edge of the designer's band. Small misses
/// are then shared out evenly, and a hopeless goal does not drag the others out of their bands.
pub(super) const KNEE: f64 = 1.5;

/// A goal is far from its limits when it lies so many margins inside them, as 1% does below a limit of 10%.
const FAR: f64 = 20.0;

/// A metric without a value is worse than any value.
const UNDEFINED_PENALTY: f64 = 1e4;

/// Reading the objective plays fights, which may be cancelled or run into an error of the rules.
pub(crate) type Interruptible<T> = Result<T, Interrupted>;

/// A point holds a value for each axis.
pub(crate) type SearchPoint = Vec<f64>;

/// A trial has a reading for each of its goals, or `None` where its values do not make a valid scenario.
pub(crate) type Readings = Option<Vec<GoalReading>>;

pub(crate) trait Objective {
    /// The same trial always gives the same readings.
    fn read(&mut self, trials: &[Trial<'_>], accuracy: Accuracy) -> Interruptible<Vec<Readings>>;

    /// Lists the goals that an axis can move.
    fn goals_of(&self, axis: usize) -> &[usize];

    /// Whether each axis moves so much, as a growth rate does, that the search must be sparing with its readings.
    fn has_broad_axes(&self) -> bool {
        false
    }

    /// Budgets count rounds of combat, because that clock reads the same on every machine.
    fn rounds_played(&self) -> u64;
}

pub(crate) struct Trial<'a> {
    pub point: SearchPoint,
    pub goals: &'a [usize],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Accuracy {
    /// Plays a small sample, always of the same fights.
    Rough,
    /// Plays more fights for each goal that is too close to its limit to call.
    Precise,
}

/// One goal at one point. Its unit is the margin, a tenth of the band, on a scale that is steep near 0 and 100%.
#[derive(Clone, Debug)]
pub(crate) struct GoalReading {
    /// A band holds for each score, and a spread between all of them.
    pub scores: Vec<f64>,
    pub limit: ScoreLimit,
    /// Where the metric is undefined, the scores and the limit only lead towards a point where it has a value.
    pub is_defined: bool,
    /// Whether the target holds as the designer wrote it, with no room to spare.
    pub holds: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum ScoreLimit {
    Band { low: f64, high: f64 },
    Spread(f64),
}

impl GoalReading {
    /// A goal is met when it holds with a margin to spare.
    pub fn is_met(&self) -> bool {
        self.is_inside_by(0.0)
    }

    /// Such a goal needs neither slopes nor precision.
    pub fn is_far(&self) -> bool {
        self.is_inside_by(FAR)
    }

    fn is_inside_by(&self, room: f64) -> bool {
        let (least, most) = self.extremes();
        self.is_defined
            && match self.limit {
                ScoreLimit::Band { low, high } => low + room <= least && most <= high - room,
                ScoreLimit::Spread(width) => most - least <= width - room,
            }
    }

    pub fn penalty(&self) -> f64 {
        let huber = |miss| if miss < KNEE { miss * miss / (2.0 * KNEE) } else { miss - KNEE / 2.0 };
        let aim = self.aim();
        let misses = self.scores.iter().map(|&score| beyond(score, aim).abs());
        misses.map(huber).sum::<f64>() + if self.is_defined { 0.0 } else { UNDEFINED_PENALTY }
    }

    /// Gives the window in which all the scores should lie. For a spread, it is the one that suits them best.
    pub fn aim(&self) -> (f64, f64) {
        match self.limit {
            ScoreLimit::Band { low, high } => {
                let inside = AIM_INSIDE.min((high - low) / 2.0);
                (low + inside, high - inside)
            }
            ScoreLimit::Spread(width) => {
                let half = (width - AIM_INSIDE).max(0.0) / 2.0;
                let (mut low, mut high) = self.extremes();
                for _ in 0..24 {
                    let centre = (low + high) / 2.0;
                    let window = (centre - half, centre + half);
                    let pull = |&score: &f64| beyond(score, window).clamp(-KNEE, KNEE);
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

    fn extremes(&self) -> (f64, f64) {
        let widen = |(least, most): (f64, f64), &score: &f64| (least.min(score), most.max(score));
        self.scores.iter().fold((f64::INFINITY, f64::NEG_INFINITY), widen)
    }
}

/// Measures how far a score lies above a window, or as a negative number below it.
pub(super) fn beyond(score: f64, (low, high): (f64, f64)) -> f64 {
    score - score.max(low).min(high)
}
