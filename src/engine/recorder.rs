//! Adds ended fights and sampled blows to a tally.

use fearless_simd::Simd;

use super::layout::HERO_HEALTH;
use super::wave::{Cells, WAVE_FIGHTS};
use super::{
    Endings, FightOutcome, FightRecord, Histogram, Ints, Layout, Mask, RuntimeError, Side,
    SideTally, Tally,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The fight was won or lost in this round.
    Decided(u32),
    TimedOut,
}

pub(super) struct Recorder {
    pub tally: Tally,
    pub records: Option<Vec<FightRecord>>,
    pub error: Option<RuntimeError>,
    sampling: bool,
    /// Each side's blows that are not yet counted. Counting them in bulk keeps scalar work out of the vector loops.
    blows: Box<[(Cells, usize); 2]>,
    /// A buffer for each side's damage in the fights that are being recorded.
    damage: [Vec<u64>; 2],
}

impl Recorder {
    pub fn new(layout: &Layout, max_rounds: u32, keep_records: bool) -> Self {
        let full_health = layout.full_health_by_side();
        let sides = Side::BOTH.map(|_| SideTally {
            attempts: 0,
            hits: 0,
            crits: 0,
            damage: 0,
            damage_per_hit: Histogram::empty(),
            damage_per_fight: Histogram::empty(),
        });
        let tally = Tally {
            endings: Vec::new(),
            timeouts: 0,
            max_rounds,
            full_health: full_health[Side::Hero as usize] as u32,
            health_left: Histogram::empty(),
            health_left_total: 0,
            sides,
            counters: vec![0; layout.counters],
        };
        Self {
            tally,
            records: keep_records.then(Vec::new),
            error: None,
            sampling: false,
            damage: Default::default(),
            blows: Box::new([const { (Cells::ZERO, 0) }; 2]),
        }
    }

    #[inline(always)]
    pub fn is_sampling(&self) -> bool {
        self.sampling
    }

    pub fn set_sampling(&mut self, sampling: bool) {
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
        let blows = cells.0[..std::mem::take(len)].iter().map(|blow| blow.cast_unsigned().into());
        if self.sampling {
            self.tally.sides[side as usize].damage_per_hit.add_all(blows);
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
        let full_health = layout.full_health_by_side();
        for (side, damage) in Side::BOTH.into_iter().zip(&mut self.damage) {
            let tally = &mut self.tally.sides[side as usize];
            let (start, terms) =
                (full_health[side.other() as usize], layout.health_lost_terms(side.other()));
            let mut total = i128::from(start) * lanes.len() as i128;
            for (column, weight) in terms.clone() {
                total +=
                    i128::from(weight) * i128::from(values(&columns[column.0], lanes).sum::<u64>());
            }
            tally.damage += total.cast_unsigned();
            if self.sampling || self.records.is_some() {
                damage.clear();
                damage.resize(lanes.len(), start);
                for (column, weight) in terms {
                    for (damage, value) in damage.iter_mut().zip(values(&columns[column.0], lanes))
                    {
                        *damage = damage.wrapping_add_signed(weight * value.cast_signed());
                    }
                }
            }
            if self.sampling {
                tally.damage_per_fight.add_all(damage.iter().copied());
            }
        }
        let hero_healths = values(&columns[HERO_HEALTH.0], lanes);
        match ending {
            Ending::TimedOut => self.tally.timeouts += lanes.len() as u64,
            Ending::Decided(round) => {
                // Exactly the lost fights have no health left.
                let (wins, health_left) = self.tally.health_left.add_nonzero(hero_healths.clone());
                self.tally.health_left_total += u128::from(health_left);
                for score in &layout.win_scores {
                    let fights = values(&columns[score.column.0], lanes).zip(hero_healths.clone());
                    let scores = fights.map(|(value, health)| u128::from(score.of(value, health)));
                    self.tally.counters[score.counter.0] += scores.sum::<u128>();
                }
                let endings = &mut self.tally.endings;
                endings.resize(endings.len().max(round as usize), Endings::default());
                endings[round as usize - 1].wins += wins;
                endings[round as usize - 1].losses += lanes.len() as u64 - wins;
            }
        }
        let Some(records) = &mut self.records else { return };
        let numbers = values(&columns[layout.columns()], lanes);
        for (index, (number, hero_health)) in numbers.zip(hero_healths).enumerate() {
            let (outcome, rounds) = match ending {
                Ending::TimedOut => (FightOutcome::Timeout, self.tally.max_rounds),
                Ending::Decided(round) if hero_health == 0 => (FightOutcome::Loss, round),
                Ending::Decided(round) => (FightOutcome::Win, round),
            };
            let damage = self.damage.each_ref().map(|damage| damage[index]);
            let (fight, hero_health) = (first_fight + number, hero_health as u32);
            records.push(FightRecord { fight, outcome, rounds, hero_health, damage });
        }
    }

    pub fn finish(mut self) -> (Tally, Vec<FightRecord>) {
        Side::BOTH.into_iter().for_each(|side| self.count_blows(side));
        (self.tally, self.records.unwrap_or_default())
    }
}

#[inline(always)]
fn values(cells: &Cells, lanes: &[i32]) -> impl Iterator<Item = u64> + Clone {
    lanes.iter().map(|&lane| cells.0[lane as usize % WAVE_FIGHTS].cast_unsigned().into())
}
