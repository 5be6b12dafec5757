//! One dimension of the search: how far apart its values are, and which of them are round.

use crate::scenario::{Domain, Roundness};

/// What it costs to touch a value at all, so that one change of 10% beats five of 2%.
const COST_OF_TOUCHING: f64 = 0.02;

#[derive(Clone, Debug)]
pub(super) struct Axis {
    pub domain: Domain,
    /// The designer's value, which may lie outside the domain.
    pub origin: f64,
    /// How many of the scenario's values move with it.
    pub weight: f64,
}

impl Axis {
    /// Distances between positions are relative changes, except near zero, where nothing is relative.
    pub fn position(&self, value: f64) -> f64 {
        libm::asinh(value / self.domain.small)
    }

    pub fn value_at(&self, position: f64) -> f64 {
        self.held(libm::sinh(position) * self.domain.small)
    }

    pub fn held(&self, value: f64) -> f64 {
        value.clamp(self.domain.min, self.domain.max)
    }

    /// Where the search starts.
    pub fn home(&self) -> f64 {
        self.held(self.origin)
    }

    pub fn distance(&self, from: f64, to: f64) -> f64 {
        (self.position(to) - self.position(from)).abs()
    }

    /// How much this value changes the design.
    pub fn change(&self, value: f64) -> f64 {
        if value == self.origin {
            return 0.0;
        }
        self.weight * (COST_OF_TOUCHING + self.distance(self.origin, value))
    }

    /// The nearest value that may be an answer: a round one, a bound or the designer's own.
    pub fn snap(&self, value: f64, grain: Roundness) -> f64 {
        let round = [self.domain.floor(value, grain), self.domain.ceil(value, grain)];
        let candidates = [self.origin, round[0], round[1]].map(|candidate| self.held(candidate));
        let away = |candidate: &f64| (candidate - value).abs();
        candidates.into_iter().min_by(|a, b| away(a).total_cmp(&away(b))).unwrap_or(value)
    }

    /// The next such value on one side; the value itself at a bound.
    pub fn next(&self, value: f64, side: Side, grain: Roundness) -> f64 {
        let nudge = self.domain.step_at(value, grain) / 1000.0;
        let round = match side {
            Side::Down => self.domain.floor(value - nudge, grain),
            Side::Up => self.domain.ceil(value + nudge, grain),
        };
        let passes_origin = (self.origin - value) * (round - self.origin) > 0.0;
        self.held(if passes_origin { self.origin } else { round })
    }

    /// A value about this far to one side, and at least the next one.
    pub fn stride(&self, value: f64, side: Side, distance: f64, grain: Roundness) -> f64 {
        let far = self.snap(self.value_at(self.position(value) + side.sign() * distance), grain);
        if (far - value) * side.sign() > 0.0 { far } else { self.next(value, side, grain) }
    }

    pub fn bound(&self, side: Side) -> f64 {
        match side {
            Side::Down => self.domain.min,
            Side::Up => self.domain.max,
        }
    }

    /// The value this share of the way from the lower bound to the upper.
    pub fn across(&self, share: f64) -> f64 {
        let [low, high] = Side::BOTH.map(|side| self.position(self.bound(side)));
        self.snap(self.value_at(low + share * (high - low)), Roundness::Finest)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Down,
    Up,
}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Down, Self::Up];

    pub(super) fn towards(from: f64, to: f64) -> Self {
        if to < from { Self::Down } else { Self::Up }
    }

    pub(super) fn other(self) -> Self {
        match self {
            Self::Down => Self::Up,
            Self::Up => Self::Down,
        }
    }

    fn sign(self) -> f64 {
        match self {
            Self::Down => -1.0,
            Self::Up => 1.0,
        }
    }
}
