//! Plays a batch of fights.

use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::kernel::{Kernel, Pause, Watcher, WaveData};
use super::recorder::{Destination, EndedFights, Recorder};
use super::wave::{Columns, Parked, WAVE_FIGHTS, start};
use super::{
    AfterFight, Control, Event, Extremes, FightRecord, FightSettings, Interrupted, Layout,
    Observer, ReplayedFight, Side, Tally, Wave,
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
    /// Plays a batch for the [`Runner`](super::Runner), and counts it as played.
    fn play(&self, batch: &Batch<'_>) -> Result<Played, Interrupted>;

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
    /// The results are those of the side in this seat.
    pub(super) own_seat: Side,
    pub(super) purpose: Purpose<'a>,
    pub(super) level: Level,
    pub(super) control: &'a Control,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose<'a> {
    Tally,
    /// The blows are counted too, the actions are credited, and each fight's outcome is kept.
    Sample,
    /// Only the fights at these offsets are played, for a second time, and only their actions are of use.
    Repeat(&'a [i32]),
    Records,
}

impl Purpose<'_> {
    /// Whether an ended fight must be known by its number.
    pub fn needs_numbers(self) -> bool {
        matches!(self, Self::Sample | Self::Records)
    }
}

/// What a batch gives. All but the tally is empty unless its [`Purpose`] asks for that.
pub(crate) struct Played {
    pub(super) tally: Tally,
    /// These are in no order.
    pub(super) records: Vec<FightRecord>,
    /// Each outcome has the offsets of its fights, in no order either.
    pub(super) by_outcome: [Vec<i32>; 4],
}

impl<'a> Batch<'a> {
    pub(super) fn of_replay(settings: FightSettings, fight: u64, control: &'a Control) -> Self {
        Self {
            settings,
            fights: fight..fight + 1,
            own_seat: Side::Hero,
            purpose: Purpose::Records,
            level: Level::fallback(),
            control,
        }
    }

    /// How many fights are played.
    pub(super) fn len(&self) -> usize {
        match self.purpose {
            Purpose::Repeat(offsets) => offsets.len(),
            _ => (self.fights.end - self.fights.start) as usize,
        }
    }

    pub(super) fn count_played(&self, fights: u64) {
        self.control.count_played(if let Purpose::Repeat(_) = self.purpose { 0 } else { fights });
    }

    /// Finds the lowest fight that fails, by bisection.
    #[cold]
    pub(super) fn lowest_failure(
        &self,
        error: Interrupted,
        play: &dyn Fn(&Batch<'_>) -> Result<Played, Interrupted>,
    ) -> Interrupted {
        let Interrupted::ByError(_) = &error else { return error };
        let play = |fights| play(&Batch { fights, purpose: Purpose::Tally, ..*self });
        let mut suspects = self.fights.clone();
        while suspects.end - suspects.start > 1 {
            let middle = suspects.start.midpoint(suspects.end);
            match play(suspects.start..middle) {
                Ok(_) => suspects.start = middle,
                Err(Interrupted::ByError(_)) => suspects.end = middle,
                Err(stopped) => return stopped,
            }
        }
        play(suspects).err().unwrap_or(error)
    }
}

impl<F: Fight> Simulation for F {
    fn play(&self, batch: &Batch<'_>) -> Result<Played, Interrupted> {
        let play = |batch: &Batch<'_>| play_waves(self, batch, None);
        let played = play(batch).map_err(|error| batch.lowest_failure(error, &play))?;
        batch.count_played(batch.len() as u64);
        Ok(played)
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
        let records = play_waves(self, &batch, Some(on_event))?.records;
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
    mut watcher: Option<&mut Watcher<'_>>,
) -> Result<Played, Interrupted> {
    let (layout, fights) = (kernel.layout(), batch.len());
    let mut recorder = Recorder::new(layout, batch);
    if !matches!(batch.purpose, Purpose::Repeat(_)) {
        recorder.destination = Destination::Tally(Box::new(EndedFights::new(layout, batch)));
    }
    let mut columns = Columns::new(layout.columns() + usize::from(batch.purpose.needs_numbers()));
    let (mut parked, mut begun) = (Parked::new(layout, columns.len(), fights), 0);
    while begun < fights || parked.len() > 0 {
        let is_new = begun < fights && parked.len() < WAVE_FIGHTS;
        let live = WAVE_FIGHTS.min(if is_new { fights - begun } else { parked.len() });
        start::fill(layout, &mut columns, begun, live);
        let (round, pause) = if is_new {
            start::seed(batch, layout, &mut columns, begun, live);
            begun += live;
            (0, parked.pause)
        } else {
            parked.take(&mut columns, live);
            (parked.pause.round, Pause::NEVER)
        };
        let data = WaveData { columns: &mut columns, recorder: &mut recorder, live, round };
        let left = kernel.play_fights(data, batch, pause, watcher.as_deref_mut())?;
        parked.add(&columns, left);
    }
    Ok(recorder.finish(layout))
}

#[cfg(test)]
mod party_tests;
#[cfg(test)]
mod tests;
