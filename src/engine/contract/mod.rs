//! The contract that a game fulfils: its fields as data, its checks, its metrics and its compiled matchups.

mod attempt;
mod attempt_checks;
mod dice;
pub(crate) mod explanation;
mod field;
mod game;
pub(crate) mod rounding;
mod value;

pub(crate) use attempt::{
    Attempt, AttemptRules, Between, DEATHS_MEAN, DEATHS_PER_HOUR, InARow, KILLS_MEAN,
    KILLS_PER_HOUR, LineUp, OwnRest, RESTING_SHARE, Stage, Timing, milliseconds,
};
pub(crate) use dice::DiceExpression;
pub(crate) use explanation::{ExplanationSection, ExplanationStep};
pub(crate) use field::{Field, FieldDefault, Fields, Kind, Number, Origin, SideLimits, Unit};
pub(crate) use game::{
    CompiledMatchup, Fighter, Game, GameMetric, InvalidValues, Ratio, Role, Setup,
    TTK_SECONDS_MEAN, Total, Warning, numbered,
};
pub(crate) use value::{Record, Value};
