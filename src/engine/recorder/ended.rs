//! Gathers the last values of single fights as they end, and reads their results a wave's worth at a time.

use fearless_simd::Simd;

use super::results::{Amount, FightResults, ResultBuffers, ResultSettings};
use crate::engine::simd::with_simd;
use crate::engine::simulation::{Batch, Played};
use crate::engine::wave::{Cells, Columns, WAVE_FIGHTS};
use crate::engine::{Column, Endings, FightOutcome, Layout, Side, Tally};

pub(in crate::engine) struct EndedFights {
    settings: ResultSettings,
    /// The results are those of the side in this seat.
    own_seat: Side,
    /// These columns of the wave have their last values in `finals`. The fighters' healths come first.
    sources: Vec<Column>,
    finals: Columns,
    len: usize,
    /// Each run of fights has its rounds and its length.
    runs: Vec<(u32, usize)>,
    buffers: ResultBuffers,
}

impl EndedFights {
    pub fn new(layout: &Layout, batch: &Batch<'_>) -> Self {
        let healths = (0..layout.fighters).map(|fighter| layout.health(fighter));
        let maximums = (0..layout.fighters).filter_map(|fighter| layout.maximum(fighter));
        let regained = layout.regained.into_iter().flatten().flatten();
        let scored = layout.win_scores.iter().map(|score| score.column);
        let numbers = batch.purpose.needs_numbers().then_some(layout.numbers());
        let others = maximums.chain(regained).chain(scored).chain(layout.ending).chain(numbers);
        let sources = Vec::from_iter(healths.chain(others));
        let (settings, finals) = (ResultSettings::of(batch), Columns::new(sources.len()));
        Self {
            settings,
            own_seat: batch.own_seat,
            sources,
            finals,
            len: 0,
            runs: Vec::new(),
            buffers: Default::default(),
        }
    }

    pub(super) fn add(
        &mut self,
        layout: &Layout,
        columns: &[Cells],
        lanes: &[i32],
        rounds: u32,
        played: &mut Played,
    ) {
        if self.len + lanes.len() > WAVE_FIGHTS {
            self.add_to_tally(layout, played);
        }
        for (source, finals) in self.sources.iter().zip(self.finals.iter_mut()) {
            finals.gather(self.len, &columns[source.0], lanes);
        }
        self.runs.push((rounds, lanes.len()));
        self.len += lanes.len();
    }

    pub(super) fn add_to_tally(&mut self, layout: &Layout, played: &mut Played) {
        let mut buffers = std::mem::take(&mut self.buffers);
        with_simd!(self.settings.level, simd => simd.vectorize(
            #[inline(always)]
            || match self.has_small_amounts(layout) {
                true => self.read(layout, &mut buffers.0, played),
                false => self.read(layout, &mut buffers.1, played),
            }
        ));
        self.runs.clear();
        (self.buffers, self.len) = (buffers, 0);
    }

    #[inline(always)]
    fn values(&self, column: Column) -> &[i32] {
        let index = self.sources.iter().position(|&it| it == column);
        index.map_or(&[], |index| &self.finals[index].0[..self.len])
    }

    #[inline(always)]
    fn has_small_amounts(&self, layout: &Layout) -> bool {
        let bits = |column| self.values(column).iter().fold(0, |all, it| all | it).cast_unsigned();
        Side::BOTH.into_iter().zip(layout.full_health_by_side()).all(|(side, full)| {
            let [low, high] = layout.regained[side as usize].map_or([0; 2], |it| it.map(bits));
            high == 0 && full + u64::from(low) <= u32::MOST
        })
    }

    #[inline(always)]
    fn read<T: Amount>(&self, layout: &Layout, results: &mut FightResults<T>, played: &mut Played) {
        let [win, loss, _, timeout] = FightOutcome::ALL.map(FightOutcome::code);
        results.resize(self.len);
        for side in Side::BOTH {
            self.read_side(layout, side, results, &mut played.tally);
        }
        let [heroes, foes] = &results.health;
        for (code, (&heroes, &foes)) in results.outcomes.iter_mut().zip(heroes.iter().zip(foes)) {
            let unless_lost = if foes == T::default() { win } else { timeout };
            *code = if heroes == T::default() { loss } else { unless_lost };
        }
        let forced = layout.ending.map_or(&[][..], |column| self.values(column));
        for (code, &forced) in results.outcomes.iter_mut().zip(forced) {
            *code = if forced > 0 { forced } else { *code };
        }
        for score in &layout.win_scores {
            played.tally.counters[score.counter.0] +=
                score.sum(self.values(score.column), &results.outcomes);
        }
        if self.own_seat == Side::Foe {
            results.exchange_sides();
        }
        let counts = self.add_endings(&results.outcomes, &mut played.tally);
        for (outcome, sides) in FightOutcome::WITH_HEALTH_SUMS {
            let fights = counts[outcome.index()];
            for &side in sides.iter().filter(|_| fights > 0) {
                played
                    .tally
                    .health_mut(side)
                    .add_after(outcome, results.health_after(outcome, fights, side));
            }
        }
        let rounds =
            self.runs.iter().flat_map(|&(rounds, len)| std::iter::repeat_n(rounds.into(), len));
        let offsets = self.values(layout.numbers());
        results.add_to(played, self.settings, (offsets, counts[FightOutcome::Win.index()]), rounds);
    }

    /// Adds a side's members to the tally, and gives each fight the side's health and all that it has lost.
    #[inline(always)]
    fn read_side<T: Amount>(
        &self,
        layout: &Layout,
        side: Side,
        results: &mut FightResults<T>,
        tally: &mut Tally,
    ) {
        let own = &mut tally.sides[side.seen_from(self.own_seat) as usize];
        for (position, fighter) in layout.members(side).enumerate() {
            let maximum =
                (layout.maximum(fighter).map(|it| self.values(it)), layout.highest_health(fighter));
            own.add_member(
                position,
                results.add_member((side, position), &self.finals[fighter].0, maximum),
            );
        }
        // Damage is the health that is missing now, and what was regained on the way.
        let (start, lost) = (
            T::from_u64(layout.start_health[side as usize]),
            &mut results.damage[side.other() as usize],
        );
        for (lost, &left) in lost.iter_mut().zip(&results.health[side as usize]) {
            *lost = start.wrapping_sub(left);
        }
        if let Some([low, high]) = layout.regained[side as usize] {
            for (lost, (&low, &high)) in
                lost.iter_mut().zip(self.values(low).iter().zip(self.values(high)))
            {
                *lost = lost.wrapping_add(T::from_wide(low, high));
            }
        }
    }

    /// Returns how many fights had each outcome.
    #[inline(always)]
    fn add_endings(&self, mut outcomes: &[i32], tally: &mut Tally) -> [u64; 4] {
        let mut all = Endings::default();
        for &(rounds, len) in &self.runs {
            let mut counts = [0_u32; 3];
            for &code in outcomes.split_off(..len).expect("the runs add up") {
                for (count, outcome) in counts.iter_mut().zip(FightOutcome::ALL) {
                    *count = count.wrapping_add(u32::from(code == outcome.code()));
                }
            }
            if counts != [0; 3] {
                let ([wins, losses, draws], round) = (counts.map(u64::from), rounds as usize - 1);
                tally.endings.resize(tally.endings.len().max(round + 1), Endings::default());
                for sum in [&mut tally.endings[round], &mut all] {
                    *sum = [*sum, Endings { wins, losses, draws }].into_iter().sum();
                }
            }
        }
        let timeouts = self.len as u64 - all.wins - all.losses - all.draws;
        tally.timeouts += timeouts;
        [all.wins, all.losses, all.draws, timeouts]
    }
}
