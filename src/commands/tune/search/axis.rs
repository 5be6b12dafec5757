//! One dimension of the search: how far apart its values are, and which of them are round.

use serde::Serialize;

use crate::scenario::{Domain, Roundness};

/// Changing a value at all costs this much, so that one change of 10% beats five of 2%.
const COST_OF_ANY_CHANGE: f64 = 0.02;

#[derive(Clone, Debug)]
pub(crate) struct SearchAxis {
    pub domain: Domain,
    /// The designer's value, which may lie outside the domain.
    pub origin: f64,
    /// How many of the scenario's values move with it.
    pub weight: f64,
}

impl SearchAxis {
    /// Distances between positions are relative changes, except near zero, where nothing is relative.
    pub fn position(&self, value: f64) -> f64 {
        libm::asinh(value / self.domain.small)
    }

    pub fn value_at(&self, position: f64) -> f64 {
        self.clamped(libm::sinh(position) * self.domain.small)
    }

    pub fn clamped(&self, value: f64) -> f64 {
        value.clamp(self.domain.min, self.domain.max)
    }

    /// Gives the axis with its changes counted from this value.
    pub fn starting_at(&self, origin: f64) -> Self {
        Self { origin, ..self.clone() }
    }

    pub fn start(&self) -> f64 {
        self.clamped(self.origin)
    }

    pub fn distance(&self, from: f64, to: f64) -> f64 {
        (self.position(to) - self.position(from)).abs()
    }

    /// Gives the cost of this value as a change to the design.
    pub fn change(&self, value: f64) -> f64 {
        if value == self.origin {
            return 0.0;
        }
        self.weight * (COST_OF_ANY_CHANGE + self.distance(self.origin, value))
    }

    /// Finds the nearest value that may be an answer: a round one, a bound or the designer's own.
    pub fn snap(&self, value: f64, roundness: Roundness) -> f64 {
        let round = [self.domain.floor(value, roundness), self.domain.ceil(value, roundness)];
        let candidates = [self.origin, round[0], round[1]].map(|candidate| self.clamped(candidate));
        let away = |candidate: &f64| (candidate - value).abs();
        candidates.into_iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(value)
    }

    /// Finds the next possible answer in one direction. At a bound, that is the value itself.
    pub fn next(&self, value: f64, side: Direction, roundness: Roundness) -> f64 {
        let nudge = self.domain.step_at(value, roundness) / 1000.0;
        let round = match side {
            Direction::Down => self.domain.floor(value - nudge, roundness),
            Direction::Up => self.domain.ceil(value + nudge, roundness),
        };
        let passes_origin = (self.origin - value) * (round - self.origin) > 0.0;
        self.clamped(if passes_origin { self.origin } else { round })
    }

    /// Moves about this far in one direction, and at least to the next possible answer.
    pub fn stride(&self, value: f64, side: Direction, distance: f64, roundness: Roundness) -> f64 {
        let far =
            self.snap(self.value_at(self.position(value) + side.sign() * distance), roundness);
        if (far - value) * side.sign() > 0.0 { far } else { self.next(value, side, roundness) }
    }

    pub fn bound(&self, side: Direction) -> f64 {
        if side == Direction::Up { self.domain.max } else { self.domain.min }
    }

    /// Gives the value that lies this share of the way from the lower bound to the upper.
    pub fn across(&self, share: f64) -> f64 {
        let [low, high] = Direction::BOTH.map(|side| self.position(self.bound(side)));
        self.snap(self.value_at(low + share * (high - low)), Roundness::Finest)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Direction {
    Down,
    Up,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Down, Self::Up];

    pub fn other(self) -> Self {
        if self == Self::Up { Self::Down } else { Self::Up }
    }

    fn sign(self) -> f64 {
        if self == Self::Up { 1.0 } else { -1.0 }
    }
}
