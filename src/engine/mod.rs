//! Plays fights side by side in vector lanes and tallies them. Names no game.
//!
//! A game implements [`Fight`]: a [`Layout`] of columns, and one round over a [`Wave`]. Everything that takes a
//! `S: Simd` is `#[inline(always)]`, because only inlined code is compiled for the chosen instruction set.

mod actions;
mod attempts;
mod blocks;
pub(crate) mod contract;
mod dice;
mod error;
mod fight_dice;
mod generator;
mod health;
mod histogram;
mod kernel;
mod lanes;
mod layout;
mod lookup;
mod outcome;
mod recorder;
mod replay;
mod runner;
mod seats;
mod selection;
mod simd;
mod simulation;
mod tally;
mod value_table;
mod wave;

pub(crate) use actions::{
    ActionSums, ActionTally, ActionTotals, Actor, BlowCredit, HealthSnapshot,
};
pub(crate) use attempts::{
    AfterFight, AfterStep, AttemptBounds, AttemptTally, CompiledAttempt, CompiledLineUp, StageTally,
};
pub(crate) use blocks::{Block, BlockCount, BlockStart, ByteBlock, LARGEST_BLOCK, Lane, position};
pub(crate) use dice::{Chance, FINE_OUTCOMES, Key, OUTCOMES, Roll, SHARED_BITS};
pub(crate) use error::{FailedFight, Interrupted, RuntimeError, try_map_in_order};
pub(crate) use fight_dice::FightDice;
pub use generator::fold_random_words;
pub(crate) use health::Health;
pub use histogram::Bin;
pub(crate) use histogram::Histogram;
pub(crate) use lanes::{Count, Ints, Mask, MaskExt, Reals, Sum, lane_numbers, small_product};
pub(crate) use layout::{Column, Extremes, Layout};
pub(crate) use lookup::{Lookup, LookupTable};
pub(crate) use replay::{Effect, Event, Observer, ReplayedFight};
pub(crate) use runner::{Control, FightSettings, Runner, RunnerError};
pub(crate) use seats::BothSeats;
pub(crate) use selection::{FightSelection, SelectedVectors};
pub use simd::SimdLevel;
pub(crate) use simulation::{Fight, Simulation};
pub(crate) use tally::{
    Counter, Endings, FightOutcome, FightRecord, HealthSums, MemberTally, MemberTotal, Side,
    SideTally, Tally,
};
pub(crate) use value_table::ValueTable;
pub(crate) use wave::{At, Blows, Cells, WAVE_FIGHTS, Wave};

/// The most health, and the largest blow. It leaves a 32-bit lane its sign bit.
pub(crate) const MAX_HEALTH: u32 = 2_000_000_000;
/// The most fighters on one side.
pub(crate) const MAX_MEMBERS: usize = 32;
pub(crate) const MAX_FIGHTS: u64 = 1_000_000_000_000;
pub(crate) const MAX_ROUNDS: u32 = 1_000_000;
