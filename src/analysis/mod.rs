//! From a scenario to figures: playing its matchups, and the metrics and intervals of their tallies. No I/O.

mod batches;
mod check;
mod compare;
mod distribution;
mod fault;
mod find;
mod gallery;
mod interval;
mod metric;
mod overview;
mod paired;
mod play;
mod precision;
mod shard;
mod survey;
mod tune;
mod walk;
mod weights;

pub(crate) use batches::Batches;
pub(crate) use check::{Drift, FEWEST_GATED, InputChange, Movement, State, blind_spot, measure};
pub(crate) use check::{Judged, MAX_CHECK_FIGHTS, Undefined, Verdict, judge_targets};
pub(crate) use compare::{Causes, Compared, Comparison, Move, Presence, Version};
pub use distribution::{Bin, Distribution};
pub(crate) use find::{Sought, find_fight};
pub(crate) use gallery::{
    Atlas, Bars, Exhibit, Gallery, Gauged, Lane, Lopsided, MOST_LINES, NEGLIGIBLE, Patch, Portrait,
    Sample, Sheet, Sketch, Spread, gathered_by,
};
pub(crate) use interval::Interval;
pub(crate) use metric::{Measure, Metric, Parts};
pub(crate) use overview::{Headline, Overview, Standing, WIN_RATE_BANDS, Worst};
pub(crate) use paired::{Luck, Shift};
pub(crate) use play::{Played, gather_all, play_all};
pub(crate) use shard::{Piece, Shard, dice_probes};
pub(crate) use survey::Survey;
pub(crate) use tune::{End, Problem, Side, Stop, Tuned};
pub(crate) use weights::{Question, Shape, Study, Subject, Weight, Weights};
