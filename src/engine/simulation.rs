//! Plays a batch of fights. This is where a game's generic vector code becomes a trait object.

use std::ops::Range;

use fearless_simd::{Fallback, Level, Simd};

use super::recorder::Recorder;
use super::replay::NoObserver;
use super::simd::with_simd;
use super::wave::{Cells, WAVE_FIGHTS};
use super::{
    Control, Event, Extremes, FailedFight, FightRecord, FightSettings, Interrupted, Layout,
    Observer, ReplayedFight, Tally, Wave,
};

/// One matchup's rules, as a game writes them.
pub(crate) trait Fight: Send + Sync {
    fn layout(&self) -> &Layout;

    /// Plays one round of every fight in the wave. Mark it `#[inline(always)]`.
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O);
}

/// One matchup's rules as a trait object, for the layers above. Every [`Fight`] implements it.
pub(crate) trait Simulation: Send + Sync {
    /// Plays a batch for the [`Runner`](super::Runner), and fills `records` with each fight's result, in no order.
    fn play(
        &self,
        batch: &Batch<'_>,
        records: Option<&mut Vec<FightRecord>>,
    ) -> Result<Tally, Interrupted>;

    /// Every fighter's health at the start.
    fn full_health(&self) -> Vec<u32>;

    fn extremes(&self) -> Extremes;

    /// Plays one fight and reports each event, up to its end or to an error in the rules.
    fn replay(
        &self,
        settings: FightSettings,
        fight: u64,
        control: &Control,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<ReplayedFight, Interrupted>;
}

/// The fights that one thread plays at a time.
pub(crate) struct Batch<'a> {
    pub(super) settings: FightSettings,
    pub(super) fights: Range<u64>,
    pub(super) level: Level,
    pub(super) control: &'a Control,
}

impl<F: Fight> Simulation for F {
    fn play(
        &self,
        batch: &Batch<'_>,
        records: Option<&mut Vec<FightRecord>>,
    ) -> Result<Tally, Interrupted> {
        let mut recorder =
            Recorder::new(self.layout(), batch.settings.max_rounds, records.is_some());
        play_batch(self, batch, &mut recorder)
            .map_err(|error| lowest_failure(self, batch, error))?;
        let (tally, kept) = recorder.finish();
        if let Some(records) = records {
            *records = kept;
        }
        Ok(tally)
    }

    fn full_health(&self) -> Vec<u32> {
        self.layout().full_healths().collect()
    }

    fn extremes(&self) -> Extremes {
        self.layout().extremes()
    }

    fn replay(
        &self,
        settings: FightSettings,
        fight: u64,
        control: &Control,
        mut on_event: &mut dyn FnMut(Event),
    ) -> Result<ReplayedFight, Interrupted> {
        let batch = Batch { settings, fights: fight..fight + 1, level: Level::fallback(), control };
        let mut recorder = Recorder::new(self.layout(), settings.max_rounds, true);
        play_waves(Fallback::new(), self, &batch, &mut recorder, &mut on_event)?;
        let (_, records) = recorder.finish();
        Ok(ReplayedFight { full_health: self.full_health(), record: records[0] })
    }
}

#[inline(never)]
fn play_batch(
    fight: &impl Fight,
    batch: &Batch<'_>,
    recorder: &mut Recorder,
) -> Result<(), Interrupted> {
    with_simd!(batch.level, simd => simd.vectorize(
        #[inline(always)]
        || play_waves(simd, fight, batch, recorder, &mut NoObserver)
    ))
}

/// Finds the lowest fight that fails, by bisection, since a wave only knows that one of its fights did.
#[cold]
fn lowest_failure(fight: &impl Fight, batch: &Batch<'_>, error: Interrupted) -> Interrupted {
    let Interrupted::ByError(failed) = &error else { return error };
    let play = |fights| {
        let mut recorder = Recorder::new(fight.layout(), batch.settings.max_rounds, false);
        play_batch(fight, &Batch { fights, ..*batch }, &mut recorder)
    };
    let mut suspects = failed.fight..batch.fights.end.min(failed.fight + WAVE_FIGHTS as u64);
    while suspects.end - suspects.start > 1 {
        let middle = suspects.start.midpoint(suspects.end);
        match play(suspects.start..middle) {
            Ok(()) => suspects.start = middle,
            Err(Interrupted::ByError(_)) => suspects.end = middle,
            Err(stopped) => return stopped,
        }
    }
    play(suspects).err().unwrap_or(error)
}

/// An error names the first fight of its wave, which need not be the one that failed.
#[inline(always)]
fn play_waves<S: Simd, O: Observer>(
    simd: S,
    fight: &impl Fight,
    batch: &Batch<'_>,
    recorder: &mut Recorder,
    observer: &mut O,
) -> Result<(), Interrupted> {
    let (layout, settings) = (fight.layout(), batch.settings);
    let last_round = if layout.stalemate && !O::WATCHING { 1 } else { settings.max_rounds };
    let mut columns = Wave::<S>::storage(layout, recorder);
    let mut ended = Cells::ZERO;
    let mut first = batch.fights.start;
    while first < batch.fights.end {
        // A wave is sampled whole or not at all.
        let sampled = first < settings.damage_fights;
        let end = batch.fights.end.min(first + WAVE_FIGHTS as u64).min(if sampled {
            settings.damage_fights
        } else {
            u64::MAX
        });
        recorder.set_sampling(sampled);
        let mut wave = Wave::start(
            simd,
            layout,
            &mut columns,
            recorder,
            settings.seed,
            last_round,
            first..end,
        );
        while !wave.is_over() && wave.round() < last_round {
            batch.control.check()?;
            wave.begin_round();
            fight.round(&mut wave, observer);
            if let Some(error) = wave.take_error() {
                let failed = FailedFight {
                    error,
                    seed: settings.seed,
                    fight: first,
                    round: wave.round(),
                    matchup: None,
                };
                return Err(Interrupted::ByError(Box::new(failed)));
            }
            wave.end_round(&mut ended);
        }
        wave.time_out();
        first = end;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
