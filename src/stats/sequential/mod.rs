//! Whether targets are met and whether anything has drifted, with a bound on being wrong by chance.
//!
//! Every verdict follows from intervals, and is right if they all hold. So the risk of a wrong one
//! is shared out over every interval that could be taken: each metric, of each matchup, at each look.

pub(super) mod bounds;
mod drift;
mod noise;
mod record;
mod sample;
mod targets;
mod verdict;

pub(crate) use drift::{Drift, DriftState, FEWEST_GATED, MetricDrift, measure_drift};
pub(crate) use noise::{NoisyRow, noisy_rows};
pub(crate) use targets::{judge_some_targets, judge_targets};
pub(crate) use verdict::{Judgement, Undefined, Verdict};

/// The most fights for a matchup that is a close call, unless a request says otherwise.
pub(crate) const DEFAULT_MAX_FIGHTS: u64 = 100_000_000;

/// The chance that any verdict on a scenario is wrong.
const RISK: f64 = 1e-4;
const TARGETS_RISK: f64 = RISK / 2.0;
/// This risk is taken twice: when a baseline is recorded, and when it is checked.
const BASELINE_RISK: f64 = RISK / 4.0;
