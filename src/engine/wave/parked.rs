//! The long fights of several waves, which wait to be played together.
//!
//! A round costs much the same for a few fights as for a few dozen, so each wave is played only until most of its
//! fights are over. All stop after the same round, since a wave's fights must all be in one.

use super::{Cells, WAVE_FIGHTS};
use crate::engine::Layout;
use crate::engine::kernel::Pause;

/// The first wave sets the round, when it is down to this many fights.
const FEW_FIGHTS: usize = WAVE_FIGHTS / 8;

/// With more state than this, a second copy of it would cost more memory than the time is worth.
const MOST_COLUMNS: usize = 512;

pub(in crate::engine) struct Parked {
    /// Each column that stays with its fight has the values of the waiting fights.
    columns: Vec<(usize, Vec<i32>)>,
    /// This is where a new wave stops.
    pub pause: Pause,
}

impl Parked {
    /// `columns` counts those of the wave.
    pub fn new(layout: &Layout, columns: usize, fights: usize) -> Self {
        let waits = fights > WAVE_FIGHTS && columns <= MOST_COLUMNS;
        let room = || Vec::with_capacity(if waits { WAVE_FIGHTS + FEW_FIGHTS } else { 0 });
        Self {
            columns: layout.lasting(columns).map(|column| (column, room())).collect(),
            pause: Pause { fights: if waits { FEW_FIGHTS } else { 0 }, ..Pause::NEVER },
        }
    }

    pub fn len(&self) -> usize {
        self.columns[0].1.len()
    }

    /// Takes the fights that a wave has left.
    pub fn add(&mut self, columns: &[Cells], left: Pause) {
        if self.pause.fights > 0 {
            self.pause = Pause { fights: 0, ..left };
        }
        for (column, values) in &mut self.columns {
            values.extend_from_slice(&columns[*column].0[..left.fights]);
        }
    }

    /// Moves so many fights to a wave's columns.
    pub fn take(&mut self, columns: &mut [Cells], fights: usize) {
        let left = self.len() - fights;
        for (column, values) in &mut self.columns {
            columns[*column].0[..fights].copy_from_slice(&values[left..]);
            values.truncate(left);
        }
    }
}
