//! Reporting fights from the side that sits in the foe's seat.

use super::Ending;
use crate::engine::wave::{Cells, WAVE_FIGHTS};
use crate::engine::{Column, FightOutcome, FightRecord, Histogram, Layout, Side, Tally};

/// What a tally knows only of the hero's seat, for the foe's.
pub(in crate::engine) struct FoeEndings {
    full_health: u64,
    /// These three are over the fights that the foe's seat won.
    shortfall: u128,
    health_left: Histogram,
    health_left_total: u128,
    /// Where records are kept, each has the side's health and its maximum here.
    of_records: Option<Vec<[u64; 2]>>,
}

impl FoeEndings {
    pub fn new(layout: &Layout, keep_records: bool) -> Self {
        Self {
            full_health: layout.full_health_by_side()[Side::Foe as usize],
            shortfall: 0,
            health_left: Histogram::empty(),
            health_left_total: 0,
            of_records: keep_records.then(Vec::new),
        }
    }

    #[inline(never)]
    pub(super) fn add(
        &mut self,
        layout: &Layout,
        columns: &[Cells],
        lanes: &[i32],
        ending: Ending,
    ) {
        let mut won = Vec::with_capacity(lanes.len());
        for &lane in lanes {
            let cell = |column: Column| columns[column.0].0[lane as usize % WAVE_FIGHTS];
            let value = |column| u64::from(cell(column).cast_unsigned());
            let health_of = |side| layout.members(side).map(|it| value(layout.health(it))).sum();
            let maximum = |it| layout.maximum(it).map_or_else(|| layout.highest_health(it), value);
            let [health, full]: [u64; 2] =
                [health_of(Side::Foe), layout.members(Side::Foe).map(maximum).sum()];
            let has_won = match layout.ending.and_then(|it| FightOutcome::from_code(cell(it))) {
                _ if ending == Ending::TimedOut => false,
                Some(forced) => forced == FightOutcome::Loss,
                None => health_of(Side::Hero) == 0,
            };
            if has_won {
                won.push(health);
                self.health_left_total += u128::from(health);
                self.shortfall += u128::from(self.full_health - full);
            }
            self.of_records.iter_mut().for_each(|all| all.push([health, full]));
        }
        self.health_left.add_all(won.into_iter());
    }

    /// Exchanges the sides in a tally and its records. The game's counters and actions stay as they are.
    pub(super) fn exchange_sides(self, tally: &mut Tally, records: &mut [FightRecord]) {
        let full =
            u128::from(tally.full_health) * u128::from(tally.wins()) - tally.full_health_shortfall;
        tally.health_mut(Side::Hero).after_losses = [tally.health_left_total, full];
        tally.health_mut(Side::Foe).after_losses = [0; 2];
        // Every field is named, so that a new one cannot be forgotten.
        let Tally {
            endings,
            timeouts: _,
            max_rounds: _,
            full_health,
            full_health_shortfall,
            health_left,
            health_left_total,
            sides,
            counters: _,
            actions: _,
            attempts: _,
        } = tally;
        endings.iter_mut().for_each(|it| std::mem::swap(&mut it.wins, &mut it.losses));
        (*full_health, *full_health_shortfall) = (self.full_health, self.shortfall);
        (*health_left, *health_left_total) = (self.health_left, self.health_left_total);
        sides.reverse();
        for (record, [health, full]) in records.iter_mut().zip(self.of_records.unwrap_or_default())
        {
            record.outcome = match record.outcome {
                FightOutcome::Win => FightOutcome::Loss,
                FightOutcome::Loss => FightOutcome::Win,
                undecided => undecided,
            };
            (record.hero_health, record.hero_full_health) = (health, full);
            record.damage.reverse();
        }
    }
}
