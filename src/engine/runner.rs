//! Spreading batches of fights over threads.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use fearless_simd::Level;

use super::actions::play_with_actions;
use super::simulation::{Batch, Purpose};
use super::{FightRecord, Interrupted, Side, SimdLevel, Simulation, Tally};

/// Between these sizes, a batch is as large as the threads allow, since its waves thin out at its end.
const BATCH_FIGHTS: [u64; 2] = [1 << 14, 1 << 16];
const BATCH_ATTEMPTS: [u64; 2] = [32, 1 << 18];

/// All that decides a matchup's tally, besides the matchup and which fights are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FightSettings {
    pub seed: u64,
    pub max_rounds: u32,
    /// Fights below this index also fill the damage histograms and the totals of actions.
    pub damage_fights: u64,
}

/// Lets another thread watch the progress or stop the work.
#[derive(Debug, Default)]
pub(crate) struct Control {
    stop: AtomicBool,
    fights_played: AtomicU64,
}

impl Control {
    /// Makes all work end in [`Interrupted`] within a round.
    pub fn stop(&self) {
        self.stop.store(true, Ordering::Relaxed);
    }

    /// Lets work go on after a stop, to sum up what was done. Returns whether there was one.
    pub fn resume(&self) -> bool {
        self.stop.swap(false, Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.stop.load(Ordering::Relaxed) { Err(Interrupted::OnRequest) } else { Ok(()) }
    }

    pub(super) fn count_played(&self, fights: u64) {
        self.fights_played.fetch_add(fights, Ordering::Relaxed);
    }

    pub fn restart_count(&self) {
        self.fights_played.store(0, Ordering::Relaxed);
    }

    pub fn fights_played(&self) -> u64 {
        self.fights_played.load(Ordering::Relaxed)
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum RunnerError {
    #[error("this processor has no {}; choose one of: auto, {}", .0.name(), available_levels())]
    MissingLevel(SimdLevel),
    #[error("cannot start the worker threads ({0}); ask for fewer")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

fn available_levels() -> String {
    SimdLevel::available().iter().map(|level| level.name()).collect::<Vec<_>>().join(", ")
}

/// The threads and the instruction set. Neither shows in any result.
pub(crate) struct Runner {
    pool: rayon::ThreadPool,
    level: Level,
    control: Arc<Control>,
}

impl Runner {
    /// With no number of threads, takes one for each core.
    pub fn new(
        threads: Option<usize>,
        simd: SimdLevel,
        control: Arc<Control>,
    ) -> Result<Self, RunnerError> {
        let level = simd.detect().ok_or(RunnerError::MissingLevel(simd))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0)).build()?;
        Ok(Self { pool, level, control })
    }

    /// Runs `work` on the runner's threads. A parallel iterator over matchups belongs in here: idle threads then
    /// take whole matchups while there are any, and batches of the last ones after that.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        // Through a trait object, rayon's machinery is compiled once and not for each caller.
        let (mut work, mut result) = (Some(work), None);
        let erased: &mut (dyn FnMut() + Send) = &mut || result = work.take().map(|work| work());
        self.pool.install(erased);
        result.expect("the pool has run the work")
    }

    /// Plays the given fights of one matchup.
    pub fn tally(
        &self,
        simulation: &dyn Simulation,
        settings: FightSettings,
        fights: Range<u64>,
    ) -> Result<Tally, Interrupted> {
        self.tally_part(simulation, settings, fights, 1)
    }

    /// Does the same for one of so many ranges that are played at once, and so leaves the others their threads.
    pub fn tally_part(
        &self,
        simulation: &dyn Simulation,
        settings: FightSettings,
        fights: Range<u64>,
        parts: u64,
    ) -> Result<Tally, Interrupted> {
        let play = |batch: &Batch<'_>| play_with_actions(simulation, batch);
        let job = self.job(simulation, settings, &fights, parts);
        self.install(|| self.spread(&job, fights, &play, |all, more| all.merge(&more)))
    }

    /// Plays the given fights and keeps each one's result, in order. Memory grows with the range.
    pub fn records(
        &self,
        simulation: &dyn Simulation,
        settings: FightSettings,
        fights: Range<u64>,
    ) -> Result<Vec<FightRecord>, Interrupted> {
        let play = |batch: &Batch<'_>| {
            let batch = Batch { fights: batch.fights.clone(), purpose: Purpose::Records, ..*batch };
            let mut records = simulation.play(&batch)?.records;
            records.sort_unstable_by_key(|record| record.fight);
            Ok(records)
        };
        let job = self.job(simulation, settings, &fights, 1);
        self.install(|| self.spread(&job, fights, &play, |all, more| all.extend(more)))
    }

    fn job(
        &self,
        simulation: &dyn Simulation,
        settings: FightSettings,
        fights: &Range<u64>,
        parts: u64,
    ) -> Job {
        let (count, each) = (fights.end - fights.start, simulation.most_fights());
        let threads = (self.pool.current_num_threads() as u64).div_ceil(parts);
        // Sampled fights take longer than the others, so a thread that is done early needs a batch to take over.
        let ([fewest, most], least_batches) =
            if each > 1 { (BATCH_ATTEMPTS, threads) } else { (BATCH_FIGHTS, 3 * threads - 2) };
        let batches = count.div_ceil(most).max(least_batches).next_multiple_of(threads);
        let batch_size = count.div_ceil(batches).max(BATCH_FIGHTS[0] / each).max(fewest);
        Job { settings, batch_size, lowest_failure: AtomicU64::new(u64::MAX) }
    }

    /// Halves the range down to batches, so that only a logarithm of their results is alive at once.
    fn spread<T: Send>(
        &self,
        job: &Job,
        fights: Range<u64>,
        play: &(impl Fn(&Batch<'_>) -> Result<T, Interrupted> + Sync),
        append: fn(&mut T, T),
    ) -> Result<T, Interrupted> {
        let Job { settings, batch_size, ref lowest_failure } = *job;
        self.control.check()?;
        if fights.start > lowest_failure.load(Ordering::Relaxed) {
            // This error is never reported, because that of the earlier fights comes first.
            return Err(Interrupted::OnRequest);
        }
        let (start, count) = (fights.start, fights.end - fights.start);
        if count <= batch_size {
            let (level, control) = (self.level, &*self.control);
            return play(&Batch {
                settings,
                fights,
                own_seat: Side::Hero,
                purpose: Purpose::Tally,
                level,
                control,
            })
            .inspect_err(|_| _ = lowest_failure.fetch_min(start, Ordering::Relaxed));
        }
        let middle = start + count.div_ceil(batch_size) / 2 * batch_size;
        let (first, second) = rayon::join(
            || self.spread(job, start..middle, play, append),
            || self.spread(job, middle..fights.end, play, append),
        );
        let mut all = first?;
        append(&mut all, second?);
        Ok(all)
    }
}

/// What all the batches of one range of fights share.
struct Job {
    settings: FightSettings,
    batch_size: u64,
    lowest_failure: AtomicU64,
}
