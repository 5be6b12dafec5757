//! Adds ended fights and sampled blows to a tally.

mod ended;
mod swapped;

use fearless_simd::Simd;

use self::ended::Ended;
pub(super) use self::swapped::FoeEndings;
use super::actions::ActionLog;
use super::simulation::Batch;
use super::wave::{Cells, Columns, WAVE_FIGHTS};
use super::{
    Column, FightRecord, Histogram, Ints, Layout, Mask, RuntimeError, Side, SideTally, Tally,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The fight came to an end in this round.
    Decided(u32),
    TimedOut,
}

pub(super) struct Recorder {
    pub tally: Tally,
    pub records: Option<Vec<FightRecord>>,
    pub error: Option<RuntimeError>,
    /// While fights of attempts are played, these columns take their last values, in place of the tally.
    pub finals: Columns,
    /// With this, the results end up as those of the side in the foe's seat.
    pub swapped: Option<FoeEndings>,
    /// These are the [`Layout::finals`] of the line-up that is played.
    pub final_columns: Vec<Column>,
    pub actions: ActionLog,
    sampling: bool,
    /// Each side's blows that are not yet counted. Counting them in bulk keeps scalar work out of the vector loops.
    blows: [(Cells, usize); 2],
    buffers: ended::Buffers,
}

impl Recorder {
    pub fn new(layout: &Layout, max_rounds: u32, keep_records: bool) -> Self {
        let full_health = layout.full_health_by_side();
        let sides = Side::BOTH.map(|side| SideTally {
            attempts: 0,
            hits: 0,
            crits: 0,
            damage: 0,
            damage_per_hit: Histogram::empty(),
            damage_per_fight: Histogram::empty(),
            survivors: Some(0),
            health: Some(Default::default()),
            members: if layout.tallies_members() {
                vec![Default::default(); layout.members(side).len()]
            } else {
                Vec::new()
            },
        });
        let tally = Tally {
            endings: Vec::new(),
            timeouts: 0,
            max_rounds,
            full_health: full_health[Side::Hero as usize],
            full_health_shortfall: 0,
            health_left: Histogram::empty(),
            health_left_total: 0,
            sides,
            counters: vec![0; layout.counters],
            actions: Default::default(),
            attempts: None,
        };
        Self {
            tally,
            records: keep_records.then(Vec::new),
            error: None,
            finals: Columns::default(),
            swapped: None,
            final_columns: Vec::new(),
            actions: ActionLog::default(),
            sampling: false,
            buffers: Default::default(),
            blows: [const { (Cells::ZERO, 0) }; 2],
        }
    }

    #[inline(always)]
    pub fn is_sampling(&self) -> bool {
        self.sampling
    }

    /// Fights that are repeated are only credited.
    pub fn set_sampling(&mut self, sampling: bool, batch: &Batch<'_>) {
        self.actions.is_open = sampling;
        let sampling = sampling && batch.repeats.is_none();
        if self.sampling != sampling {
            Side::BOTH.into_iter().for_each(|side| self.count_blows(side));
            self.sampling = sampling;
        }
    }

    #[inline(always)]
    pub fn sample_blows<S: Simd>(&mut self, side: Side, landed: Mask<S>, amounts: Ints<S>) {
        let (cells, len) = &mut self.blows[side as usize];
        // The remainder removes a bounds check, across which the compiler would pack the mask.
        *len = cells.append::<S>(*len % WAVE_FIGHTS, landed, amounts);
        if *len >= WAVE_FIGHTS {
            self.count_blows(side);
        }
    }

    #[cold]
    fn count_blows(&mut self, side: Side) {
        let (cells, len) = &mut self.blows[side as usize];
        let blows = &cells.0[..std::mem::take(len)];
        if self.sampling {
            self.tally.sides[side as usize].damage_per_hit.add_lanes(blows);
        }
    }

    /// Records the fights in the given lanes.
    pub fn record(
        &mut self,
        layout: &Layout,
        columns: &[Cells],
        first_fight: u64,
        lanes: &[i32],
        ending: Ending,
    ) {
        if !self.finals.is_empty() {
            return self.keep_finals(layout, columns, lanes, ending);
        }
        self.swapped.iter_mut().for_each(|foe| foe.add(layout, columns, lanes, ending));
        let (fights, tally, buffers) =
            (Ended { layout, columns, lanes, ending }, &mut self.tally, &mut self.buffers);
        fights.add_to(tally, buffers);
        if self.sampling || self.records.is_some() {
            fights.find_damage(buffers);
        }
        if self.sampling {
            for (side, damage) in tally.sides.iter_mut().zip(&buffers.damage) {
                side.damage_per_fight.add_all(damage.iter().copied());
            }
        }
        if let Some(records) = &mut self.records {
            fights.list(records, first_fight, tally.max_rounds, buffers);
        }
    }

    /// Puts each fight's last values in the lane in which it began, and its rounds in the column after the layout's.
    #[inline(never)]
    fn keep_finals(&mut self, layout: &Layout, columns: &[Cells], lanes: &[i32], ending: Ending) {
        let numbers = &columns[layout.columns()].0;
        let lanes = lanes.iter().map(|&lane| lane as usize % WAVE_FIGHTS);
        let moves = lanes.map(|lane| (lane, numbers[lane] as usize % WAVE_FIGHTS));
        let round = match ending {
            Ending::Decided(round) => round,
            Ending::TimedOut => self.tally.max_rounds,
        };
        // What every fight has goes together, so that its lane is looked up once.
        let [first, second] = [0, 1].map(|fighter| layout.health(fighter).0);
        let common = self.finals.get_disjoint_mut([first, second, layout.columns()]);
        let [first_healths, second_healths, rounds] = common.expect("two healths and the rounds");
        let healths = [&columns[first].0, &columns[second].0];
        for (from, to) in moves.clone() {
            first_healths.0[to] = healths[0][from];
            second_healths.0[to] = healths[1][from];
            rounds.0[to] = round.cast_signed();
        }
        for column in self.final_columns.iter().filter(|it| ![first, second].contains(&it.0)) {
            let (cells, finals) = (&columns[column.0].0, &mut self.finals[column.0].0);
            moves.clone().for_each(|(from, to)| finals[to] = cells[from]);
        }
    }

    pub fn finish(mut self) -> (Tally, Vec<FightRecord>) {
        Side::BOTH.into_iter().for_each(|side| self.count_blows(side));
        self.tally.actions = self.actions.finish();
        let mut records = self.records.unwrap_or_default();
        self.swapped.into_iter().for_each(|foe| foe.exchange_sides(&mut self.tally, &mut records));
        (self.tally, records)
    }
}
