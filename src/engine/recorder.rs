//! Adds ended fights and sampled blows to a tally.

mod ended;
mod results;

use fearless_simd::Level;
use fearless_simd::prelude::*;

pub(super) use self::ended::EndedFights;
pub(super) use self::results::{Amount, FightResults, ResultBuffers, ResultSettings};
use super::actions::ActionLog;
use super::simulation::{Batch, Played, Purpose};
use super::wave::{Cells, Columns, WAVE_FIGHTS};
use super::{At, Column, Histogram, LARGEST_BLOCK, Layout, RuntimeError, Side, SideTally, Tally};

pub(super) struct Recorder {
    pub played: Played,
    pub error: Option<RuntimeError>,
    pub actions: ActionLog,
    pub destination: Destination,
    pub noted: NotedBlows,
    own_seat: Side,
    is_sampling: bool,
    level: Level,
    /// Each side's blows that are not yet counted. Counting them in bulk keeps scalar work out of the vector loops.
    blows: [(Cells, usize); 2],
}

/// The blows of one pass over a credited wave. They are counted after it, so that its loop keeps its registers.
#[derive(Default)]
pub(super) struct NotedBlows {
    /// These are negative where no blow has landed.
    pub amounts: Cells,
    /// This is the target's health before the blow.
    pub healths: Cells,
}

/// Where the last values of the fights go.
pub(super) enum Destination {
    Nowhere,
    Tally(Box<EndedFights>),
    /// For an attempt, each fight's values in some columns go to the lane in which it began.
    Finals(Columns, Vec<Column>),
}

impl Recorder {
    pub fn new(layout: &Layout, batch: &Batch<'_>) -> Self {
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
                vec![Default::default(); layout.members(side.seen_from(batch.own_seat)).len()]
            } else {
                Vec::new()
            },
        });
        let tally = Tally {
            endings: Vec::new(),
            timeouts: 0,
            max_rounds: batch.settings.max_rounds,
            full_health: layout.full_health_by_side()[batch.own_seat as usize],
            full_health_shortfall: 0,
            health_left: Histogram::empty(),
            health_left_total: 0,
            sides,
            counters: vec![0; layout.counters],
            actions: Default::default(),
            attempts: None,
        };
        let is_sampling = batch.purpose == Purpose::Sample;
        Self {
            played: Played { tally, records: Vec::new(), by_outcome: Default::default() },
            error: None,
            actions: ActionLog::new(matches!(batch.purpose, Purpose::Sample | Purpose::Repeat(_))),
            destination: Destination::Nowhere,
            noted: NotedBlows::default(),
            own_seat: batch.own_seat,
            is_sampling,
            level: batch.level,
            blows: [const { (Cells::ZERO, 0) }; 2],
        }
    }

    /// Gives the totals of the side in a seat.
    #[inline(always)]
    pub fn side(&mut self, seat: Side) -> &mut SideTally {
        &mut self.played.tally.sides[seat.seen_from(self.own_seat) as usize]
    }

    #[inline(always)]
    pub fn is_sampling(&self) -> bool {
        self.is_sampling
    }

    /// Takes so many lanes of the noted blows into a side's histogram, if the fights are sampled.
    pub fn sample_blows<S: Simd>(&mut self, simd: S, side: Side, lanes: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut len = self.blows[side as usize].1;
                for at in At::all::<S>(if self.is_sampling { lanes } else { 0 }) {
                    let (amounts, cells) =
                        (self.noted.amounts.get(simd, at), &mut self.blows[side as usize].0);
                    // The remainder removes a bounds check, across which the compiler would pack the mask.
                    len = cells.append::<S>(len % WAVE_FIGHTS, amounts.simd_gt(-1), amounts);
                    if len >= WAVE_FIGHTS {
                        len = self.count_blows(side, len);
                    }
                }
                self.blows[side as usize].1 = len;
            },
        );
    }

    /// Counts up to a column's worth, and returns how many are left.
    #[cold]
    fn count_blows(&mut self, side: Side, len: usize) -> usize {
        let (cells, counted) = (&mut self.blows[side as usize].0, WAVE_FIGHTS.min(len));
        let tally = &mut self.played.tally.sides[side.seen_from(self.own_seat) as usize];
        let overhang: [i32; LARGEST_BLOCK] = *cells.0.last_chunk().expect("a column has one");
        tally.damage_per_hit.add_lanes(self.level, cells, counted);
        cells.0[..LARGEST_BLOCK].copy_from_slice(&overhang);
        len - counted
    }

    /// Records the fights in the given lanes, which have played so many rounds.
    pub fn record(&mut self, layout: &Layout, columns: &[Cells], lanes: &[i32], rounds: u32) {
        match &mut self.destination {
            Destination::Nowhere => {}
            Destination::Tally(ended) => {
                ended.add(layout, columns, lanes, rounds, &mut self.played)
            }
            Destination::Finals(finals, kept) => {
                keep_finals(layout, columns, lanes, rounds, (finals, kept))
            }
        }
    }

    pub fn finish(mut self, layout: &Layout) -> Played {
        if self.is_sampling {
            Side::BOTH
                .into_iter()
                .for_each(|side| _ = self.count_blows(side, self.blows[side as usize].1));
        }
        if let Destination::Tally(ended) = &mut self.destination {
            ended.add_to_tally(layout, &mut self.played);
        }
        self.played.tally.actions = self.actions.finish();
        self.played
    }
}

/// Puts each fight's last values in the lane in which it began, and its rounds in the column after the layout's.
#[inline(never)]
fn keep_finals(
    layout: &Layout,
    columns: &[Cells],
    lanes: &[i32],
    round: u32,
    (finals, kept): (&mut [Cells], &[Column]),
) {
    let numbers = &columns[layout.numbers().0].0;
    let lanes = lanes.iter().map(|&lane| lane as usize % WAVE_FIGHTS);
    let moves = lanes.map(|lane| (lane, numbers[lane] as usize % WAVE_FIGHTS));
    // What every fight has goes together, so that its lane is looked up once.
    let [first, second] = [0, 1].map(|fighter| layout.health(fighter).0);
    let common = finals.get_disjoint_mut([first, second, layout.columns()]);
    let [first_healths, second_healths, rounds] = common.expect("two healths and the rounds");
    let healths = [&columns[first].0, &columns[second].0];
    for (from, to) in moves.clone() {
        first_healths.0[to] = healths[0][from];
        second_healths.0[to] = healths[1][from];
        rounds.0[to] = round.cast_signed();
    }
    for column in kept.iter().filter(|it| ![first, second].contains(&it.0)) {
        let (cells, finals) = (&columns[column.0].0, &mut finals[column.0].0);
        moves.clone().for_each(|(from, to)| finals[to] = cells[from]);
    }
}
