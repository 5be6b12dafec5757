//! The chief figures of one matchup, and the win rates of several.

use serde::Serialize;

use super::actions::ActionSummary;
use super::attempts::AttemptSummary;
use super::chosen::ChosenMetrics;
use super::members::MemberSummary;
use super::parallel::ReadyMatchup;
use crate::commands::MatchupNames;
use crate::engine::{Side, Tally};
use crate::metrics::{Interval, Metric};
use crate::scenario::{KeyColumns, Matchup, SweepValue};

#[derive(Clone, Serialize)]
pub(crate) struct MatchupSummary {
    pub names: MatchupNames,
    /// Matchups are grouped by this, since a hero and a monster may have the same name.
    #[serde(skip)]
    pub matchup: Matchup,
    /// These are the sweep's point, and its value for each swept column.
    pub point: usize,
    pub swept: Vec<SweepValue>,
    pub max_rounds: u32,
    pub precision: Option<f64>,
    pub fights: u64,
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
    pub timeouts: u64,
    pub win_rate: Interval,
    pub ttk_mean: Option<f64>,
    /// It runs from the 5th to the 95th percentile.
    pub ttk_range: Option<(f64, f64)>,
    pub ttd_mean: Option<f64>,
    pub health_left_mean: Option<f64>,
    pub hero_survivors_mean: Option<f64>,
    pub hero_damage_per_round: Option<f64>,
    /// Whether neither side ever removed any health.
    pub had_no_damage: bool,
    /// It has a value for each metric that the run shows.
    pub shown: Vec<Option<f64>>,
    pub members: Vec<MemberSummary>,
    pub actions: Vec<ActionSummary>,
    /// With this, each of the fights above is an attempt at several in a row.
    pub attempt: Option<Box<AttemptSummary>>,
}

impl MatchupSummary {
    pub(super) fn new(
        ready: &ReadyMatchup<'_>,
        tally: &Tally,
        columns: &KeyColumns,
        chosen: &ChosenMetrics,
        values: &[Option<f64>],
    ) -> Self {
        let &ReadyMatchup { scenario, point, matchup, .. } = ready;
        let metric = |name| Metric::take_common(name, tally);
        Self {
            names: MatchupNames::new(scenario, matchup, columns),
            matchup: matchup.clone(),
            point,
            swept: scenario.sweep().levels(point),
            max_rounds: ready.settings.max_rounds,
            precision: ready.settings.precision,
            fights: tally.fights(),
            wins: tally.wins(),
            losses: tally.losses(),
            draws: tally.draws(),
            timeouts: tally.timeouts,
            win_rate: Interval::of_share(tally.wins(), tally.fights()),
            ttk_mean: metric("ttk_mean"),
            ttk_range: metric("ttk_p05").zip(metric("ttk_p95")),
            ttd_mean: metric("ttd_mean"),
            health_left_mean: metric("health_left_mean"),
            hero_survivors_mean: metric("hero_survivors_mean"),
            hero_damage_per_round: metric("hero_damage_per_round"),
            had_no_damage: Side::BOTH.iter().all(|&side| tally.side(side).damage == 0),
            shown: chosen.positions.iter().map(|&at| values[at]).collect(),
            members: MemberSummary::all(scenario, matchup, tally),
            actions: ActionSummary::all(ready, tally),
            attempt: AttemptSummary::new(ready, tally).map(Box::new),
        }
    }

    /// What its `fights` are called.
    pub fn noun(&self) -> &'static str {
        if self.attempt.is_some() { "attempt" } else { "fight" }
    }

    /// Whether a loss is an attempt that had a death and went on, which may be as the designer means it.
    pub fn survives_death(&self) -> bool {
        self.attempt.as_ref().is_some_and(|attempt| attempt.survives_death)
    }

    pub fn draw_rate(&self) -> f64 {
        self.draws as f64 / self.fights as f64
    }

    pub fn timeout_rate(&self) -> f64 {
        self.timeouts as f64 / self.fights as f64
    }

    /// Gives the share of fights that got stuck. A matchup with its own `max_rounds` has none, since its timeouts are meant.
    pub fn stall_rate(&self) -> f64 {
        if self.matchup.sets_max_rounds() { 0.0 } else { self.timeout_rate() }
    }

    /// Whether the hero won some fights, but not all.
    pub fn is_contested(&self) -> bool {
        0 < self.wins && self.wins < self.fights
    }
}

/// The hero's win rates in several matchups, such as all those of one foe.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct WinRates {
    pub matchups: u64,
    pub lowest: f64,
    pub highest: f64,
    /// These are the sums of the lower bounds, the estimates and the upper bounds.
    totals: [f64; 3],
}

impl WinRates {
    pub const NONE: Self = Self { matchups: 0, lowest: 1.0, highest: 0.0, totals: [0.0; 3] };

    pub fn add(&mut self, Interval { low, estimate, high }: Interval) {
        let totals = [low, estimate, high];
        self.merge(&Self { matchups: 1, lowest: estimate, highest: estimate, totals });
    }

    pub fn merge(&mut self, other: &Self) {
        self.matchups += other.matchups;
        self.lowest = self.lowest.min(other.lowest);
        self.highest = self.highest.max(other.highest);
        self.totals.iter_mut().zip(other.totals).for_each(|(total, more)| *total += more);
    }

    pub fn mean(&self) -> f64 {
        self.mean_interval().estimate
    }

    /// Gives the mean win rate, between the means of the bounds.
    pub fn mean_interval(&self) -> Interval {
        let [low, estimate, high] = self.totals.map(|total| total / self.matchups as f64);
        Interval { low, estimate, high }
    }
}
