//! A game's generic vector code as a trait object, which plays one wave. Single fights and attempts both use it, so a
//! round is compiled once for each instruction set.

use fearless_simd::{Fallback, Simd};

use super::recorder::Recorder;
use super::replay::NoObserver;
use super::simd::with_simd;
use super::simulation::Batch;
use super::wave::Cells;
use super::{AfterFight, Event, FailedFight, Fight, Interrupted, Layout, Observer, Wave};

/// Is told of the events of the only fight of a wave.
pub(super) type Watcher<'a> = dyn FnMut(Event) + 'a;

/// Every [`Fight`] implements it. An error names the first fight of the batch, which need not be the one that failed.
pub(crate) trait Kernel: Send + Sync {
    fn layout(&self) -> &Layout;

    /// Plays the fights from the columns as they are, and returns where it stopped.
    fn play_fights(
        &self,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        pause: Pause,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<Pause, Interrupted>;

    fn play_after_fights(
        &self,
        after: AfterFight,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Interrupted>;
}

/// All of a wave that does not depend on the instruction set.
pub(crate) struct WaveData<'a> {
    pub(super) columns: &'a mut [Cells],
    pub(super) recorder: &'a mut Recorder,
    pub(super) live: usize,
    /// The fights have played so many rounds.
    pub(super) round: u32,
}

/// A round and a number of fights left. A wave stops on reaching either, and then tells both as they are.
#[derive(Clone, Copy)]
pub(crate) struct Pause {
    pub(super) round: u32,
    pub(super) fights: usize,
}

impl Pause {
    pub(super) const NEVER: Self = Self { round: u32::MAX, fights: 0 };
}

impl<F: Fight> Kernel for F {
    fn layout(&self) -> &Layout {
        Fight::layout(self)
    }

    fn play_fights(
        &self,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        pause: Pause,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<Pause, Interrupted> {
        if let Some(watcher) = watcher {
            let mut observer: &mut dyn FnMut(Event) = watcher;
            return play_rounds(Fallback::new(), self, data, batch, pause, &mut observer);
        }
        with_simd!(batch.level, simd => simd.vectorize(
            #[inline(always)]
            || play_rounds(simd, self, data, batch, pause, &mut NoObserver)
        ))
    }

    fn play_after_fights(
        &self,
        after: AfterFight,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Interrupted> {
        if let Some(watcher) = watcher {
            let mut observer: &mut dyn FnMut(Event) = watcher;
            return play_after(Fallback::new(), self, after, data, batch, &mut observer);
        }
        with_simd!(batch.level, simd => simd.vectorize(
            #[inline(always)]
            || play_after(simd, self, after, data, batch, &mut NoObserver)
        ))
    }
}

#[inline(always)]
fn play_rounds<S: Simd, O: Observer>(
    simd: S,
    fight: &impl Fight,
    data: WaveData<'_>,
    batch: &Batch<'_>,
    pause: Pause,
    observer: &mut O,
) -> Result<Pause, Interrupted> {
    let (layout, max_rounds) = (Fight::layout(fight), batch.settings.max_rounds);
    let last_round = if layout.stalemate && !O::WATCHING { 1 } else { max_rounds };
    let (mut wave, mut ended) = (Wave::new(simd, layout, data, last_round), Cells::ZERO);
    while wave.fights() > pause.fights && wave.round() < last_round.min(pause.round) {
        batch.control.check()?;
        wave.begin_round();
        fight.round(&mut wave, observer);
        check_rules(&mut wave, batch)?;
        wave.end_round(&mut ended);
    }
    if wave.is_last_round() {
        wave.time_out(max_rounds);
    }
    Ok(Pause { round: wave.round(), fights: wave.fights() })
}

#[inline(always)]
fn play_after<S: Simd, O: Observer>(
    simd: S,
    fight: &impl Fight,
    after: AfterFight,
    data: WaveData<'_>,
    batch: &Batch<'_>,
    observer: &mut O,
) -> Result<(), Interrupted> {
    let mut wave = Wave::new(simd, Fight::layout(fight), data, batch.settings.max_rounds);
    fight.after_fight(after, &mut wave, observer);
    check_rules(&mut wave, batch)
}

#[inline(always)]
fn check_rules<S: Simd>(wave: &mut Wave<'_, S>, batch: &Batch<'_>) -> Result<(), Interrupted> {
    let Some(error) = wave.take_error() else { return Ok(()) };
    let (seed, fight, round) = (batch.settings.seed, batch.fights.start, wave.round());
    let failed = FailedFight { error, seed, fight, round, in_attempt: None, matchup: None };
    Err(Interrupted::ByError(Box::new(failed)))
}
