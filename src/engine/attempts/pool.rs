//! The attempts that are under way: those that are being played, and those that wait for a wave to fill.

use std::mem::take;
use std::ops::Range;

use crate::engine::wave::{Columns, WAVE_FIGHTS, moves};
use crate::engine::{Column, Layout, Side};

/// These columns last for one fight and what follows it. The first holds the roll for the next line-up, and then that
/// line-up.
pub(super) const LINE_UP: Column = Column(0);
/// The milliseconds in which another fight may start. It is 0 or less once the attempt is over, for any reason.
pub(super) const TIME_LEFT: Column = Column(1);
/// This holds the code of the fight's outcome, or 0 in an empty lane.
pub(super) const OUTCOME: Column = Column(2);
pub(super) const FOE_SURVIVORS: Column = Column(3);

/// From here on the columns stay with their attempt, which this one numbers from the first of the batch.
pub(super) const ATTEMPT: Column = Column(4);
pub(super) const FIGHTS: Column = Column(5);
pub(super) const DEATHS: Column = Column(6);
/// How often the stages have ended, with the last or with a death.
pub(super) const TIMES: Column = Column(7);
pub(super) const ROUNDS: WideColumn = [Column(8), Column(HIGH_BITS)];
/// The milliseconds between fights.
pub(super) const PAUSED: WideColumn = [Column(9), Column(15)];
/// The health that each side has removed.
pub(super) const DAMAGE: [WideColumn; 2] = [[Column(10), Column(16)], [Column(11), Column(17)]];
/// The stage of the next fight, and the furthest of any so far, both from 0.
pub(super) const STAGE: Column = Column(12);
pub(super) const FURTHEST: Column = Column(13);
/// The sums' high bits follow, so that all the columns that often stay 0 are neighbours.
pub(super) const HIGH_BITS: usize = 14;
/// The hero's side follows, in the order of [`Layout::carried`](crate::engine::Layout::carried).
pub(super) const CARRIED: usize = 18;

/// The low 31 bits of a sum, and the rest.
pub(super) type WideColumn = [Column; 2];

/// Gives each hero's column for its maximum health, if that varies.
#[inline(always)]
pub(super) fn maximums(layout: &Layout) -> impl Iterator<Item = Option<Column>> {
    let heroes = layout.members(Side::Hero);
    let mut next = CARRIED + heroes.len();
    heroes.map(move |hero| {
        layout.maximum(hero)?;
        next += 1;
        Some(Column(next - 1))
    })
}

/// Up to a wave of attempts.
pub(super) struct Group {
    pub columns: Columns,
    pub len: usize,
    /// These columns have only ever held 0. Leaving them alone speeds up attempts of a few short fights.
    pub zeros: Range<usize>,
}

impl Group {
    pub fn new(carried: usize, stages: usize) -> Self {
        let zeros = if stages > 1 { HIGH_BITS } else { STAGE.0 }..CARRIED;
        Self { columns: Columns::new(CARRIED + carried), len: 0, zeros }
    }

    #[inline(always)]
    pub fn lanes(&self, column: Column) -> &[i32] {
        &self.columns[column.0].0[..self.len]
    }

    #[inline(always)]
    pub fn value(&self, column: Column, lane: usize) -> i32 {
        self.columns[column.0].0[lane]
    }

    #[inline(always)]
    pub fn sum(&self, [low, high]: WideColumn, lane: usize) -> u64 {
        (self.value(high, lane) as u64) << 31 | self.value(low, lane) as u64
    }

    /// Fills the free lanes with the next of some new attempts, whose carried columns have these values.
    pub fn admit(&mut self, attempts: &mut impl ExactSizeIterator<Item = i32>, carried: &[i32]) {
        let lanes = self.len..WAVE_FIGHTS.min(self.len + attempts.len());
        self.len = lanes.end;
        let starts = [0; CARRIED].into_iter().chain(carried.iter().copied());
        for (column, start) in starts.enumerate().skip(FIGHTS.0) {
            if !self.zeros.contains(&column) {
                self.columns[column].0[lanes.clone()].fill(start);
            }
        }
        self.columns[ATTEMPT.0].0[lanes].iter_mut().zip(attempts).for_each(|(cell, it)| *cell = it);
    }

    /// Moves the attempts in some rising lanes to the end of another group, which may carry fewer columns.
    pub fn move_to(&mut self, other: &mut Self, lanes: &[i32]) {
        // The columns that every attempt needs go together, so that their loop unrolls.
        const COMMON: usize = STAGE.0 - OUTCOME.0;
        let [common, other_common] = [&mut self.columns, &mut other.columns].map(|columns| {
            columns[OUTCOME.0..].first_chunk_mut::<COMMON>().expect("a group has them")
        });
        let places = (other.len..other.len + lanes.len()).rev();
        for (place, (gap, last)) in places.zip(moves(lanes, self.len)) {
            for (cells, moved) in common.iter_mut().zip(&mut *other_common) {
                (moved.0[place % WAVE_FIGHTS], cells.0[gap]) = (cells.0[gap], cells.0[last]);
            }
        }
        for column in (STAGE.0..self.zeros.start).chain(self.zeros.end..self.columns.len()) {
            let cells = &mut self.columns[column];
            if let Some(moved) = other.columns.get_mut(column) {
                moved.gather(other.len, cells, lanes);
            }
            moves(lanes, self.len).for_each(|(gap, last)| cells.0[gap] = cells.0[last]);
        }
        (self.len, other.len) = (self.len - lanes.len(), other.len + lanes.len());
    }
}

/// The lasting columns of some attempts. It has none while it is empty.
type Queue = Vec<Vec<i32>>;

/// The waiting attempts, by the line-up that they meet next.
pub(super) struct Pool {
    queues: Vec<Queue>,
    /// The line-ups whose queues are not empty.
    waited_for: Vec<usize>,
    /// Emptied queues are used again, so that memory follows the line-ups in play rather than all of them.
    spare: Vec<Queue>,
    /// For each line-up, a group's lanes that meet it. They are kept only to save allocating them.
    lanes: Vec<Vec<u16>>,
}

impl Pool {
    pub fn new(line_ups: usize) -> Self {
        let (queues, lanes) = (vec![Vec::new(); line_ups], vec![Vec::new(); line_ups]);
        Self { queues, waited_for: Vec::new(), spare: Vec::new(), lanes }
    }

    /// The line-up that most attempts wait for, and their number.
    pub fn fullest(&self) -> Option<(usize, usize)> {
        let lengths = self.waited_for.iter().map(|&it| (it, self.queues[it][0].len()));
        lengths.max_by_key(|&(_, len)| len)
    }

    /// Empties a group whose attempts all meet one line-up.
    pub fn add_all(&mut self, group: &mut Group, line_up: usize) {
        let (len, columns) = (take(&mut group.len), &group.columns[ATTEMPT.0..]);
        for (waiting, cells) in self.queue(line_up, columns.len()).iter_mut().zip(columns) {
            waiting.extend_from_slice(&cells.0[..len]);
        }
    }

    /// Empties a group whose attempts meet the line-ups in its [`LINE_UP`] column.
    pub fn add_each(&mut self, group: &mut Group) {
        let mut met = Vec::new();
        for (lane, &line_up) in (0..).zip(group.lanes(LINE_UP)) {
            let lanes = &mut self.lanes[line_up as usize];
            met.extend(lanes.is_empty().then_some(line_up as usize));
            lanes.push(lane);
        }
        let columns = &group.columns[ATTEMPT.0..];
        for line_up in met {
            let mut lanes = take(&mut self.lanes[line_up]);
            for (waiting, cells) in self.queue(line_up, columns.len()).iter_mut().zip(columns) {
                waiting.extend(lanes.iter().map(|&lane| cells.0[usize::from(lane) % WAVE_FIGHTS]));
            }
            lanes.clear();
            self.lanes[line_up] = lanes;
        }
        group.len = 0;
    }

    /// Fills an empty group from a queue that is not empty.
    pub fn take(&mut self, line_up: usize, group: &mut Group) {
        let queue = &mut self.queues[line_up];
        group.len = queue[0].len().min(WAVE_FIGHTS);
        let left = queue[0].len() - group.len;
        for (waiting, cells) in queue.iter_mut().zip(&mut group.columns[ATTEMPT.0..]) {
            cells.0[..group.len].copy_from_slice(&waiting[left..]);
            waiting.truncate(left);
        }
        if left == 0 {
            self.spare.push(take(queue));
            self.waited_for.retain(|&it| it != line_up);
        }
    }

    fn queue(&mut self, line_up: usize, columns: usize) -> &mut Queue {
        if self.queues[line_up].is_empty() {
            self.queues[line_up] = self.spare.pop().unwrap_or_else(|| vec![Vec::new(); columns]);
            self.waited_for.push(line_up);
        }
        &mut self.queues[line_up]
    }
}
