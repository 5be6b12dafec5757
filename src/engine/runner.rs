//! Spreading batches of fights over threads.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use fearless_simd::Level;

use super::simulation::Batch;
use super::{FightRecord, Interrupted, SimdLevel, Simulation, Tally};

/// The most fights that one thread takes at a time.
const BATCH_FIGHTS: u64 = 16_384;

/// All that decides a matchup's tally, besides the matchup and which fights are played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct FightSettings {
    pub seed: u64,
    pub max_rounds: u32,
    /// Fights below this index also fill the damage histograms.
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

    pub fn check(&self) -> Result<(), Interrupted> {
        if self.stop.load(Ordering::Relaxed) { Err(Interrupted::OnRequest) } else { Ok(()) }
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
        let play = |batch: &Batch<'_>| simulation.play(batch, None);
        let lowest_failure = AtomicU64::new(u64::MAX);
        self.install(|| {
            self.spread(settings, fights, &lowest_failure, &play, |all, more| all.merge(&more))
        })
    }

    /// Plays the given fights and keeps each one's result, in order. Memory grows with the range.
    pub fn records(
        &self,
        simulation: &dyn Simulation,
        settings: FightSettings,
        fights: Range<u64>,
    ) -> Result<Vec<FightRecord>, Interrupted> {
        let play = |batch: &Batch<'_>| {
            let mut records = Vec::new();
            simulation.play(batch, Some(&mut records))?;
            records.sort_unstable_by_key(|record| record.fight);
            Ok(records)
        };
        let lowest_failure = AtomicU64::new(u64::MAX);
        self.install(|| {
            self.spread(settings, fights, &lowest_failure, &play, |all, more| all.extend(more))
        })
    }

    /// Halves the range down to batches, so that only a logarithm of their results is alive at once.
    fn spread<T: Send>(
        &self,
        settings: FightSettings,
        fights: Range<u64>,
        lowest_failure: &AtomicU64,
        play: &(impl Fn(&Batch<'_>) -> Result<T, Interrupted> + Sync),
        append: fn(&mut T, T),
    ) -> Result<T, Interrupted> {
        self.control.check()?;
        if fights.start > lowest_failure.load(Ordering::Relaxed) {
            // This error is never reported, because that of the earlier fights comes first.
            return Err(Interrupted::OnRequest);
        }
        let count = fights.end - fights.start;
        if count <= BATCH_FIGHTS {
            let start = fights.start;
            let result =
                play(&Batch { settings, fights, level: self.level, control: &self.control })
                    .inspect_err(|_| _ = lowest_failure.fetch_min(start, Ordering::Relaxed))?;
            self.control.fights_played.fetch_add(count, Ordering::Relaxed);
            return Ok(result);
        }
        let middle = fights.start + count.div_ceil(BATCH_FIGHTS) / 2 * BATCH_FIGHTS;
        let (first, second) = rayon::join(
            || self.spread(settings, fights.start..middle, lowest_failure, play, append),
            || self.spread(settings, middle..fights.end, lowest_failure, play, append),
        );
        let mut all = first?;
        append(&mut all, second?);
        Ok(all)
    }
}
