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
    /// A batch that is credited has the columns of [`NotedBlows`], and then those of each side's blows that are not yet
    /// counted. Counting them in bulk keeps scalar work out of the vector loops.
    blows: Columns,
    uncounted: [usize; 2],
    own_seat: Side,
    is_sampling: bool,
    level: Level,
}

/// The blows of one pass over a credited wave. They are counted after it, so that its loop keeps its registers.
pub(super) struct NotedBlows<'a> {
    /// These are negative where no blow has landed.
    pub amounts: &'a mut Cells,
    /// This is the target's health before the blow.
    pub healths: &'a mut Cells,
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
        let is_credited = is_sampling || matches!(batch.purpose, Purpose::Repeat(_));
        Self {
            played: Played { tally, records: Vec::new(), by_outcome: Default::default() },
            error: None,
            actions: ActionLog::new(is_credited),
            destination: Destination::Nowhere,
            blows: if is_credited { Columns::new(4) } else { Columns::default() },
            uncounted: [0; 2],
            own_seat: batch.own_seat,
            is_sampling,
            level: batch.level,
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

    /// The batch must be credited.
    #[inline(always)]
    pub fn noted(&mut self) -> NotedBlows<'_> {
        let [amounts, healths, ..] = &mut *self.blows else { unreachable!("it is credited") };
        NotedBlows { amounts, healths }
    }

    /// Takes so many lanes of the noted blows into a side's histogram, if the fights are sampled.
    pub fn sample_blows<S: Simd>(&mut self, simd: S, side: Side, lanes: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (true, [noted, _, by_side @ ..]) = (self.is_sampling, &mut *self.blows) else {
                    return;
                };
                let (cells, mut len) = (&mut by_side[side as usize], self.uncounted[side as usize]);
                let tally = &mut self.played.tally.sides[side.seen_from(self.own_seat) as usize];
                for at in At::all::<S>(lanes) {
                    let amounts = noted.get(simd, at);
                    // The remainder removes a bounds check, across which the compiler would pack the mask.
                    len = cells.append::<S>(len % WAVE_FIGHTS, amounts.simd_gt(-1), amounts);
                    if len >= WAVE_FIGHTS {
                        count_column(&mut tally.damage_per_hit, self.level, cells);
                        len -= WAVE_FIGHTS;
                    }
                }
                self.uncounted[side as usize] = len;
            },
        );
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
        for (side, cells) in Side::BOTH.into_iter().zip(self.blows.iter_mut().skip(2)) {
            let tally = &mut self.played.tally.sides[side.seen_from(self.own_seat) as usize];
            tally.damage_per_hit.add_lanes(self.level, cells, self.uncounted[side as usize]);
        }
        if let Destination::Tally(ended) = &mut self.destination {
            ended.add_to_tally(layout, &mut self.played);
        }
        self.played.tally.actions = self.actions.finish();
        self.played
    }
}

/// Counts a full column, and moves its overhang to the front.
#[cold]
fn count_column(histogram: &mut Histogram, level: Level, cells: &mut Cells) {
    let overhang: [i32; LARGEST_BLOCK] = *cells.0.last_chunk().expect("a column has one");
    histogram.add_lanes(level, cells, WAVE_FIGHTS);
    cells.0[..LARGEST_BLOCK].copy_from_slice(&overhang);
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
