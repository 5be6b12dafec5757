//! Plays a batch of fights.

use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::kernel::{Kernel, Watcher, WaveData};
use super::recorder::{FoeEndings, Recorder};
use super::wave::{Columns, WAVE_FIGHTS, start};
use super::{
    AfterFight, Control, Event, Extremes, FightRecord, FightSettings, Interrupted, Layout,
    Observer, ReplayedFight, Tally, Wave,
};

/// One matchup's rules, as a game writes them.
pub(crate) trait Fight: Send + Sync {
    fn layout(&self) -> &Layout;

    /// Plays one round of every fight in the wave. Mark it `#[inline(always)]`.
    fn round<S: Simd, O: Observer>(&self, wave: &mut Wave<'_, S>, observer: &mut O);

    /// Plays one step of what follows a fight of an attempt. Mark it `#[inline(always)]`.
    #[inline(always)]
    fn after_fight<S: Simd, O: Observer>(&self, _: AfterFight, _: &mut Wave<'_, S>, _: &mut O) {}
}

/// One matchup's rules as a trait object, for the layers above. Every [`Fight`] implements it, and so does an attempt,
/// which counts as one fight here.
pub(crate) trait Simulation: Send + Sync {
    /// Plays a batch for the [`Runner`](super::Runner), counts it as played, and fills `records` with each fight's
    /// result, in no order.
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

    /// The most fights in a row that one of these can have, which tells how much work it may be.
    fn most_fights(&self) -> u64;

    /// Scales down a sample whose size was chosen for single fights, since a long attempt both costs and tells more.
    fn sample_size(&self, fights: u64) -> u64 {
        fights.div_ceil((self.most_fights() / 32).clamp(1, 16))
    }

    /// This is `None` for an attempt, and for a matchup in both seats.
    fn kernel(&self) -> Option<&dyn Kernel>;
}

/// The fights that one thread plays at a time.
pub(crate) struct Batch<'a> {
    pub(super) settings: FightSettings,
    pub(super) fights: Range<u64>,
    /// Whether the results are those of the side in the foe's seat.
    pub(super) is_swapped: bool,
    /// With this, only the fights at these offsets are played, for a second time, and only their actions are of use.
    pub(super) repeats: Option<&'a [i32]>,
    pub(super) level: Level,
    pub(super) control: &'a Control,
}

impl<'a> Batch<'a> {
    pub(super) fn of_replay(settings: FightSettings, fight: u64, control: &'a Control) -> Self {
        Self {
            settings,
            fights: fight..fight + 1,
            is_swapped: false,
            repeats: None,
            level: Level::fallback(),
            control,
        }
    }

    pub(super) fn count_played(&self, fights: u64) {
        self.control.count_played(if self.repeats.is_none() { fights } else { 0 });
    }

    /// Finds the lowest fight that fails, by bisection. It is among the `reach` fights from that which `error` names.
    #[cold]
    pub(super) fn lowest_failure(
        &self,
        error: Interrupted,
        reach: u64,
        play: &dyn Fn(&Batch<'_>) -> Result<(), Interrupted>,
    ) -> Interrupted {
        let Interrupted::ByError(failed) = &error else { return error };
        let play = |fights| play(&Batch { fights, ..*self });
        let mut suspects = failed.fight..self.fights.end.min(failed.fight + reach);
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
}

impl<F: Fight> Simulation for F {
    fn play(
        &self,
        batch: &Batch<'_>,
        records: Option<&mut Vec<FightRecord>>,
    ) -> Result<Tally, Interrupted> {
        let again = |batch: &Batch<'_>| play_waves(self, batch, false, None).map(drop);
        let (tally, kept) = play_waves(self, batch, records.is_some(), None)
            .map_err(|error| batch.lowest_failure(error, WAVE_FIGHTS as u64, &again))?;
        if let Some(records) = records {
            *records = kept;
        }
        batch.count_played(tally.fights());
        Ok(tally)
    }

    fn full_health(&self) -> Vec<u32> {
        Fight::layout(self).full_healths().collect()
    }

    fn extremes(&self) -> Extremes {
        Fight::layout(self).extremes()
    }

    fn replay(
        &self,
        settings: FightSettings,
        fight: u64,
        control: &Control,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<ReplayedFight, Interrupted> {
        let batch = Batch::of_replay(settings, fight, control);
        let (_, records) = play_waves(self, &batch, true, Some(on_event))?;
        Ok(ReplayedFight { full_health: self.full_health(), record: records[0] })
    }

    fn most_fights(&self) -> u64 {
        1
    }

    fn kernel(&self) -> Option<&dyn Kernel> {
        Some(self)
    }
}

fn play_waves(
    kernel: &dyn Kernel,
    batch: &Batch<'_>,
    keep_records: bool,
    mut watcher: Option<&mut Watcher<'_>>,
) -> Result<(Tally, Vec<FightRecord>), Interrupted> {
    let (layout, settings) = (kernel.layout(), batch.settings);
    let mut recorder = Recorder::new(layout, settings.max_rounds, keep_records);
    recorder.swapped = batch.is_swapped.then(|| FoeEndings::new(layout, keep_records));
    recorder.records.iter_mut().for_each(|it| it.reserve(batch.fights.clone().count()));
    // A last column numbers the fights, where their records are kept.
    let mut columns = Columns::new(layout.columns() + usize::from(keep_records));
    let mut first_fight = batch.fights.start;
    let last = batch.repeats.map_or(batch.fights.end, |fights| first_fight + fights.len() as u64);
    while first_fight < last {
        // A wave is sampled whole or not at all.
        let sampled = first_fight < settings.damage_fights;
        let limit = if sampled { settings.damage_fights } else { u64::MAX };
        let end = last.min(first_fight + WAVE_FIGHTS as u64).min(limit);
        let live = (end - first_fight) as usize;
        recorder.set_sampling(sampled, batch);
        start::seed(batch, layout, &mut columns, (first_fight - batch.fights.start) as usize, live);
        start::fill(layout, &mut columns, live);
        let data = WaveData { columns: &mut columns, recorder: &mut recorder, first_fight, live };
        kernel.play_fights(data, batch, watcher.as_deref_mut())?;
        first_fight = end;
    }
    Ok(recorder.finish())
}

#[cfg(test)]
mod party_tests;
#[cfg(test)]
mod tests;
