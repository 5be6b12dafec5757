//! The values that a variable may take, and which of them are round.

use crate::scenario::model::decimal;

/// A quotient this close to a whole number is that number.
const EPSILON: f64 = 1e-9;

#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Domain {
    pub min: f64,
    pub max: f64,
    pub whole: bool,
    /// A step that the designer gives replaces every [`Roundness`].
    pub step: Option<f64>,
    /// This is above zero. Smaller values count as near zero, and get no finer steps.
    pub small: f64,
}

/// How round a number is, roundest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Roundness {
    /// Examples are 470 and 1.2.
    TwoDigits,
    /// Examples are 475 and 1.25.
    Fives,
    ThreeDigits,
    FourDigits,
    /// It keeps six digits.
    Finest,
}

impl Roundness {
    pub const ALL: [Self; 5] =
        [Self::TwoDigits, Self::Fives, Self::ThreeDigits, Self::FourDigits, Self::Finest];

    /// An answer is tried in each of these. Two digits are left out, as they could move 1,200 by 4%.
    pub const ANSWERS: [Self; 4] = [Self::Fives, Self::ThreeDigits, Self::FourDigits, Self::Finest];

    /// Gives the step between values from 1 to 10.
    fn step(self) -> f64 {
        match self {
            Self::TwoDigits => 0.1,
            Self::Fives => 0.05,
            Self::ThreeDigits => 0.01,
            Self::FourDigits => 0.001,
            Self::Finest => 0.000_01,
        }
    }
}

impl Domain {
    pub fn step_at(&self, value: f64, roundness: Roundness) -> f64 {
        self.step.unwrap_or_else(|| {
            let magnitude = libm::exp10(libm::log10(value.abs().max(self.small)).floor());
            let step = decimal::product(magnitude, roundness.step());
            if self.whole { step.max(1.0) } else { step }
        })
    }

    /// Gives the greatest round number that is not above the value, whether or not it is within bounds.
    pub fn floor(&self, value: f64, roundness: Roundness) -> f64 {
        let step = self.step_at(value, roundness);
        decimal::product((value / step + EPSILON).floor(), step) + 0.0
    }

    pub fn ceil(&self, value: f64, roundness: Roundness) -> f64 {
        0.0 - self.floor(-value, roundness)
    }

    /// Gives the nearest round number. Halves go up.
    pub fn round(&self, value: f64, roundness: Roundness) -> f64 {
        let (below, above) = (self.floor(value, roundness), self.ceil(value, roundness));
        if value - below < (above - value) * (1.0 - EPSILON) { below } else { above }
    }

    /// Rounds the bounds inwards, as coarsely as `roundest` allows while two values remain. Gives `None` if no value
    /// remains.
    pub fn inwards(self, roundest: Roundness) -> Option<Self> {
        let at = |roundness| Self {
            min: self.ceil(self.min, roundness),
            max: self.floor(self.max, roundness),
            ..self
        };
        let mut domains = Roundness::ALL[roundest as usize..].iter().copied().map(at);
        let finest = Some(at(Roundness::Finest)).filter(|domain| domain.min <= domain.max);
        domains.find(|domain| domain.min < domain.max).or(finest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const REAL: Domain = Domain { min: 0.0, max: 1e9, whole: false, step: None, small: 0.01 };

    #[test]
    fn each_roundness_keeps_its_digits_and_no_error_of_a_double() {
        assert_eq!(
            Roundness::ALL.map(|roundness| REAL.round(1.163_478, roundness)),
            [1.2, 1.15, 1.16, 1.163, 1.163_48]
        );
        let whole = Domain { whole: true, ..REAL };
        assert_eq!(
            Roundness::ALL.map(|roundness| whole.round(473.6, roundness)),
            [470.0, 475.0, 474.0, 474.0, 474.0]
        );
        assert_eq!(
            [REAL.floor(0.3, Roundness::Fives), REAL.ceil(-0.071_2, Roundness::TwoDigits)],
            [0.3, -0.071]
        );
    }

    #[test]
    fn bounds_move_inwards_or_leave_nothing() {
        let bounds = |domain: Domain| {
            domain.inwards(Roundness::ThreeDigits).map(|domain| (domain.min, domain.max))
        };
        let whole = Domain { whole: true, ..REAL };
        assert_eq!(bounds(Domain { min: 2045.4, max: 3798.6, ..whole }), Some((2050.0, 3790.0)));
        assert_eq!(bounds(Domain { min: 2045.4, max: 2048.0, ..whole }), Some((2046.0, 2048.0)));
        assert_eq!(bounds(Domain { min: 1.2, max: 1.8, ..whole }), None);
        assert_eq!(
            bounds(Domain { min: 101.0, max: 199.0, step: Some(25.0), ..whole }),
            Some((125.0, 175.0))
        );
    }
}
