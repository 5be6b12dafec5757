//! Fights in a row, as plain data. An attempt stands where a fight does: it is checked, compiled, played and tallied.

use super::Setup;

/// The metrics that only attempts have.
pub(crate) const KILLS_MEAN: &str = "kills_mean";
pub(crate) const DEATHS_MEAN: &str = "deaths_mean";
pub(crate) const KILLS_PER_HOUR: &str = "kills_per_hour";
pub(crate) const DEATHS_PER_HOUR: &str = "deaths_per_hour";
pub(crate) const RESTING_SHARE: &str = "resting_share";

/// One side's way through some stages, perhaps over and over.
pub(crate) struct Attempt<'a> {
    /// Each is compiled once, so none should be listed twice. All have the same hero's side.
    pub line_ups: Vec<LineUp<'a>>,
    /// There are from 1 to [`Attempt::MAX_STAGES`]. A foe that is no gauntlet is one stage.
    pub stages: Vec<Stage>,
    pub rules: AttemptRules,
}

/// The fighters of one fight of an attempt.
pub(crate) struct LineUp<'a> {
    /// This is the name of the foe or of its party.
    pub name: String,
    pub setup: Setup<'a>,
}

/// The line-ups that a stage may hold, as indices into [`Attempt::line_ups`], each with its weight.
///
/// The weights are finite and not negative, and at least one is above 0. They stay in the written order, with those of
/// 0, so that an attempt keeps its luck when a weight changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stage(pub Vec<(usize, f64)>);

/// A matchup's `in_a_row`, `between` and `on_death`. The default is a gauntlet that has none of them.
///
/// Times are from 0 to [`Attempt::MAX_SECONDS`], and are played to the nearest millisecond. Shares are from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct AttemptRules {
    pub in_a_row: Option<InARow>,
    pub between: Between,
    /// The seconds that a death takes, after which the side starts afresh. Without them a death ends the attempt.
    pub on_death: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum InARow {
    /// The stages are begun so many times, at least once. A time that ends in a death counts.
    Times(u32),
    /// No fight starts after so many minutes, which are above 0.
    Minutes(f64),
}

/// What follows a won fight that is not the last, in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Between {
    pub seconds: f64,
    /// Each standing member gets back this share of its maximum health.
    pub heal: f64,
    /// The standing members rest until they are full if they have less than this share of their health.
    pub rest_below: f64,
    /// A rest restores this share of the maximum in a second. Without it the game's own rest is played.
    pub rest_per_second: Option<f64>,
}

/// What a game says of one hero's side before it plays fights in a row.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Timing {
    /// This is above 0, and the same against any foe. It is `None` in a game without a clock.
    pub round_seconds: Option<f64>,
    pub own_rest: OwnRest,
}

/// How a side rests where `rest_per_second` is not given.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum OwnRest {
    /// The game has no rest of its own.
    Absent,
    /// No rest takes longer than so many seconds.
    AtMost(f64),
    /// The side would never be full again. The text gives the reason, such as "its `health_restoration` is 0".
    Endless(String),
}

impl Attempt<'_> {
    pub const MAX_STAGES: usize = 1000;
    pub const MAX_FIGHTS: u32 = 1_000_000;
    /// An attempt's `minutes`, and each pause in it, are at most a week.
    pub const MAX_SECONDS: f64 = 604_800.0;
}

impl AttemptRules {
    /// The most fights that an attempt can have. A fight takes at least a round.
    pub fn most_fights(&self, stages: usize, round_seconds: Option<f64>) -> f64 {
        match self.in_a_row {
            None => stages as f64,
            Some(InARow::Times(times)) => f64::from(times) * stages as f64,
            Some(InARow::Minutes(minutes)) => {
                let pause = self.between.seconds.min(self.on_death.unwrap_or(f64::INFINITY));
                let [limit, pause] = [minutes * 60.0, pause].map(milliseconds).map(f64::from);
                (limit / (round_seconds.unwrap_or(0.0) * 1000.0 + pause)).ceil().max(1.0)
            }
        }
    }
}

/// Rounds a time of at most [`Attempt::MAX_SECONDS`] to the unit in which it is played.
pub(crate) fn milliseconds(seconds: f64) -> i32 {
    super::rounding::round(seconds * 1000.0) as i32
}
