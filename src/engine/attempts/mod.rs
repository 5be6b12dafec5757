//! Fights in a row, for any game.
//!
//! Attempts wait in a [`pool`], by the line-up that they meet next. The [`player`] takes up to a wave of
//! them, and plays their fights with that line-up's ordinary kernel. Each fight's last values come back in the lane in
//! which it began, so that all that [follows](passes) is vector code too.
//!
//! # What a game must do
//!
//! 1. Answer [`Game::timing`](super::contract::Game::timing), and compile the line-ups in
//!    [`Game::compile_line_ups`](super::contract::Game::compile_line_ups).
//! 2. Name the columns that the hero's side takes into its next fight, with [`Layout::carry`](super::Layout::carry).
//! 3. Play its pay-outs, its recovery and its rest in [`Fight::after_fight`](super::Fight::after_fight).

mod bounds;
mod compiled;
mod course;
mod ended;
mod explanation;
mod passes;
mod player;
mod pool;
mod results;
mod tally;
mod watch;

pub(crate) use bounds::AttemptBounds;
pub(crate) use compiled::{CompiledAttempt, CompiledLineUp};
pub(crate) use tally::{AttemptTally, StageTally};

use super::Column;

/// These name the healing between fights, in a form that no action of a rules file can have.
const HEAL: &str = "between.heal";
const REST: &str = "between.rest";
const NEW_START: &str = "new start";

/// One step of what follows a wave of fights, for [`Fight::after_fight`](super::Fight::after_fight).
///
/// The wave holds each fight's last value of every health, of the carried columns and of those named in
/// [`Layout::keep_result`](super::Layout::keep_result). Every other column is as at a fight's start, and is free to use.
/// The next fight starts from what the steps leave in the heroes' healths and in the carried columns.
///
/// The wave's round is 0. Its dice are independent of the fight's, belong to the attempt and the fight's number in it,
/// and are the same in all three steps. Health that changes here is nobody's damage.
#[derive(Clone, Copy)]
pub(crate) struct AfterFight {
    pub step: AfterStep,
    /// It has every bit set in the lanes that take the step, and is 0 in the others, which must not change. A game must
    /// not write to it. A step may come with no lane chosen, but in a replay the watched lane always is.
    pub chosen: Column,
    /// How many rounds each fight took.
    pub rounds: Column,
    /// It starts at 0, and [`AfterStep::Rest`] puts each rest's milliseconds there, which are at most a week.
    pub rested: Column,
}

/// These come in this order. The engine itself plays `heal` before the rest, and any rest at `rest_per_second`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AfterStep {
    /// Every won fight pays.
    PayOut,
    /// After a won fight that is not the last, the game plays whatever comes between two fights, and lets this much
    /// time pass, which may be none. A side that it leaves fallen loses its next fight in the first round.
    Recover { milliseconds: u32 },
    /// The standing heroes rest by the game's own rules until their health is full.
    Rest,
}
