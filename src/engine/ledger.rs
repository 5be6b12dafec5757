//! Booking ended fights and sampled blows into a tally.

use fearless_simd::Simd;

use super::layout::HERO_HEALTH;
use super::wave::{Cells, WAVE_FIGHTS};
use super::{Endings, FightRecord, Histogram, Ints, Layout, Mask, Outcome, Side, SideTally, Tally};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// Won or lost in this round.
    Decided(u32),
    TimedOut,
}

pub(super) struct Ledger {
    pub tally: Tally,
    pub records: Option<Vec<FightRecord>>,
    sampling: bool,
    /// Each side's blows that are not yet counted. Counting them in bulk keeps scalar work out of the vector loops.
    blows: Box<[(Cells, usize); 2]>,
}

impl Ledger {
    pub fn new(layout: &Layout, max_rounds: u32, keep_records: bool) -> Self {
        let full_health = layout.full_health_by_side();
        let sides = Side::BOTH.map(|side| SideTally {
            attempts: 0,
            hits: 0,
            crits: 0,
            damage: 0,
            damage_per_hit: Histogram::covering(layout.largest_blow[side as usize].into()),
            damage_per_fight: Histogram::covering(full_health[side.other() as usize]),
        });
        let tally = Tally {
            endings: Vec::new(),
            timeouts: 0,
            max_rounds,
            full_health: full_health[Side::Hero as usize] as u32,
            health_left: Histogram::covering(full_health[Side::Hero as usize]),
            health_left_total: 0,
            sides,
            counters: vec![0; layout.counters],
        };
        Self {
            tally,
            records: keep_records.then(Vec::new),
            sampling: false,
            blows: Box::new([const { (Cells::ZERO, 0) }; 2]),
        }
    }

    #[inline(always)]
    pub fn is_sampling(&self) -> bool {
        self.sampling
    }

    pub fn set_sampling(&mut self, sampling: bool) {
        self.sampling = sampling;
    }

    #[inline(always)]
    pub fn sample_blows<S: Simd>(&mut self, side: Side, landed: Mask<S>, amounts: Ints<S>) {
        if self.sampling {
            let (cells, len) = &mut self.blows[side as usize];
            *len = cells.append::<S>(*len, landed, amounts);
            if *len >= WAVE_FIGHTS {
                self.count_blows(side);
            }
        }
    }

    #[cold]
    fn count_blows(&mut self, side: Side) {
        let (cells, len) = &mut self.blows[side as usize];
        self.tally.sides[side as usize].damage_per_hit.add_all(&cells.0[..std::mem::take(len)]);
    }

    /// Books the fights in the given lanes.
    pub fn book(
        &mut self,
        layout: &Layout,
        columns: &[Cells],
        first_fight: u64,
        lanes: &[i32],
        ending: Ending,
    ) {
        let (hero, foes) =
            (&columns[HERO_HEALTH.0], &columns[HERO_HEALTH.0 + 1..][..layout.fighters - 1]);
        let full_health = layout.full_health_by_side();
        // Health removed by each side from the fights in some lanes, and what the hero has left in them.
        let totals = |lanes: &[i32]| {
            let left = [sum(hero, lanes), foes.iter().map(|foe| sum(foe, lanes)).sum()];
            let lost = |side: usize| {
                let regained = layout.regained[side].map_or(0, |[low, high]| {
                    u128::from(sum(&columns[low.0], lanes))
                        + (u128::from(sum(&columns[high.0], lanes)) << 31)
                });
                u128::from(full_health[side] * lanes.len() as u64 - left[side]) + regained
            };
            ([lost(Side::Foe as usize), lost(Side::Hero as usize)], left[Side::Hero as usize])
        };

        let (damage, hero_health) = totals(lanes);
        for (side, damage) in self.tally.sides.iter_mut().zip(damage) {
            side.damage += damage;
        }
        match ending {
            Ending::TimedOut => self.tally.timeouts += lanes.len() as u64,
            Ending::Decided(round) => {
                // A lost fight has no health left, so it adds nothing here.
                self.tally.health_left_total += u128::from(hero_health);
                let wins =
                    self.tally.health_left.add_nonzero(lanes.iter().map(|&lane| cell(hero, lane)));
                let endings = &mut self.tally.endings;
                endings.resize(endings.len().max(round as usize), Endings::default());
                endings[round as usize - 1].wins += wins;
                endings[round as usize - 1].losses += lanes.len() as u64 - wins;
            }
        }

        if !self.sampling && self.records.is_none() {
            return;
        }
        for &lane in lanes {
            let (damage, hero_health) = totals(&[lane]);
            let damage = damage.map(|damage| damage as u64);
            if self.sampling {
                self.tally
                    .sides
                    .iter_mut()
                    .zip(damage)
                    .for_each(|(side, damage)| side.damage_per_fight.add(damage));
            }
            if let Some(records) = &mut self.records {
                let (outcome, rounds) = match ending {
                    Ending::TimedOut => (Outcome::Timeout, self.tally.max_rounds),
                    Ending::Decided(round) if hero_health == 0 => (Outcome::Loss, round),
                    Ending::Decided(round) => (Outcome::Win, round),
                };
                let fight = first_fight + cell(&columns[layout.columns()], lane);
                records.push(FightRecord {
                    fight,
                    outcome,
                    rounds,
                    hero_health: hero_health as u32,
                    damage,
                });
            }
        }
    }

    pub fn close(mut self) -> (Tally, Vec<FightRecord>) {
        Side::BOTH.into_iter().for_each(|side| self.count_blows(side));
        (self.tally, self.records.unwrap_or_default())
    }
}

#[inline(always)]
fn cell(cells: &Cells, lane: i32) -> u64 {
    cells.0[lane as usize % WAVE_FIGHTS].cast_unsigned().into()
}

#[inline(always)]
fn sum(cells: &Cells, lanes: &[i32]) -> u64 {
    lanes.iter().map(|&lane| cell(cells, lane)).sum()
}
