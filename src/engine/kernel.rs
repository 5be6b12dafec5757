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

/// Every [`Fight`] implements it. An error names the first fight of the wave, which need not be the one that failed.
pub(crate) trait Kernel: Send + Sync {
    fn layout(&self) -> &Layout;

    /// Plays the fights to their ends, from the columns as they are.
    fn play_fights(
        &self,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Interrupted>;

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
    pub(super) first_fight: u64,
    pub(super) live: usize,
}

impl<F: Fight> Kernel for F {
    fn layout(&self) -> &Layout {
        Fight::layout(self)
    }

    fn play_fights(
        &self,
        data: WaveData<'_>,
        batch: &Batch<'_>,
        watcher: Option<&mut Watcher<'_>>,
    ) -> Result<(), Interrupted> {
        if let Some(watcher) = watcher {
            let mut observer: &mut dyn FnMut(Event) = watcher;
            return play_rounds(Fallback::new(), self, data, batch, &mut observer);
        }
        with_simd!(batch.level, simd => simd.vectorize(
            #[inline(always)]
            || play_rounds(simd, self, data, batch, &mut NoObserver)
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
    observer: &mut O,
) -> Result<(), Interrupted> {
    let (layout, first_fight) = (Fight::layout(fight), data.first_fight);
    let last_round = if layout.stalemate && !O::WATCHING { 1 } else { batch.settings.max_rounds };
    let (mut wave, mut ended) = (Wave::new(simd, layout, data, last_round), Cells::ZERO);
    while !wave.is_over() && wave.round() < last_round {
        batch.control.check()?;
        wave.begin_round();
        fight.round(&mut wave, observer);
        check_rules(&mut wave, batch, first_fight)?;
        wave.end_round(&mut ended);
    }
    wave.time_out();
    Ok(())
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
    let first_fight = data.first_fight;
    let mut wave = Wave::new(simd, Fight::layout(fight), data, batch.settings.max_rounds);
    fight.after_fight(after, &mut wave, observer);
    check_rules(&mut wave, batch, first_fight)
}

#[inline(always)]
fn check_rules<S: Simd>(
    wave: &mut Wave<'_, S>,
    batch: &Batch<'_>,
    fight: u64,
) -> Result<(), Interrupted> {
    let Some(error) = wave.take_error() else { return Ok(()) };
    let (seed, round) = (batch.settings.seed, wave.round());
    let failed = FailedFight { error, seed, fight, round, in_attempt: None, matchup: None };
    Err(Interrupted::ByError(Box::new(failed)))
}
