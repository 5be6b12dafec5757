//! What a report shows of a run. However many matchups there are, it keeps a few thousand.

mod atlas;
mod map;
mod sketch;
mod targets;

use std::sync::Arc;

use indexmap::IndexMap;

pub(crate) use atlas::{MOST_LINES, Sample, Sheet, SweepReport};
pub(crate) use map::{HeatCell, Lane, gathered_by};
pub(crate) use sketch::{Bars, ChartBins};
pub(crate) use targets::Gauged;

use crate::commands::run::overview::Headline;
use crate::commands::run::play::Played;
use crate::metrics::Metric;
use crate::scenario::{Scenario, ScenarioError};
use map::Map;
use targets::Readings;

/// A hero who wins less often than this has no hope, and one who fails as rarely has no fight.
pub(crate) const NEGLIGIBLE: f64 = 0.01;

/// How many matchups a finding names.
const MOST_EXAMPLES: usize = 3;

/// All that is shown of one matchup.
pub(crate) struct MatchupCard {
    /// Among the scenario's matchups.
    pub index: usize,
    pub headline: Headline,
    pub sketch: ChartBins,
}

/// One matchup on its way from the thread that played it.
pub(crate) struct Observation {
    headline: Headline,
    sketch: ChartBins,
    readings: Vec<Option<f64>>,
}

/// Turns matchups into observations, on any thread.
pub(crate) struct Observer {
    /// Those that a target names.
    metrics: Vec<Metric>,
    sketches: bool,
}

impl Observer {
    pub fn observe(&self, played: &Played<'_>) -> Observation {
        let read = |metric: &Metric| metric.take(&played.tally, &*played.compiled);
        Observation {
            headline: Headline::of(played),
            sketch: if self.sketches { ChartBins::of(&played.tally) } else { ChartBins::default() },
            readings: self.metrics.iter().map(read).collect(),
        }
    }
}

/// The win rates of several matchups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    pub matchups: u64,
    pub lowest: f64,
    pub highest: f64,
    total: f64,
}

impl Spread {
    fn of(win_rate: f64) -> Self {
        Self { matchups: 1, lowest: win_rate, highest: win_rate, total: win_rate }
    }

    pub fn merge(&mut self, other: Self) {
        self.matchups += other.matchups;
        self.lowest = self.lowest.min(other.lowest);
        self.highest = self.highest.max(other.highest);
        self.total += other.total;
    }

    pub fn mean(self) -> f64 {
        self.total / self.matchups as f64
    }
}

/// How many matchups are lopsided in one way, and the worst of them, worst first.
#[derive(Default)]
pub(crate) struct Lopsided {
    pub count: u64,
    pub examples: Vec<Arc<MatchupCard>>,
}

impl Lopsided {
    fn add(&mut self, portrait: &Arc<MatchupCard>, badness: fn(&Headline) -> f64) {
        self.count += 1;
        let own = badness(&portrait.headline);
        let place = self.examples.partition_point(|example| badness(&example.headline) >= own);
        self.examples.insert(place, portrait.clone());
        self.examples.truncate(MOST_EXAMPLES);
    }
}

/// All that a report needs.
pub(crate) enum ReportData<'a> {
    Run(Box<RunReport<'a>>),
    Sweep(Box<SweepReport<'a>>),
}

impl<'a> ReportData<'a> {
    pub fn start(scenario: &'a Scenario) -> Result<(Observer, Self), ScenarioError> {
        let (metrics, readings) = Readings::for_targets(scenario)?;
        let sketches = scenario.sweep().is_empty();
        let exhibit = if sketches {
            Self::Run(RunReport::new(scenario, readings).into())
        } else {
            Self::Sweep(SweepReport::new(scenario, readings).into())
        };
        Ok((Observer { metrics, sketches }, exhibit))
    }

    /// Matchups come in the scenario's order.
    pub fn add(&mut self, observation: Observation) {
        match self {
            Self::Run(gallery) => gallery.add(observation),
            Self::Sweep(atlas) => atlas.add(observation.headline, &observation.readings),
        }
    }
}

/// Of a run without a sweep.
pub(crate) struct RunReport<'a> {
    pub scenario: &'a Scenario,
    pub fights: u64,
    pub map: Map<'a>,
    pub heroes: IndexMap<usize, Spread>,
    pub foes: IndexMap<&'a [usize], Spread>,
    pub hopeless: Lopsided,
    pub trivial: Lopsided,
    pub stalled: Lopsided,
    readings: Readings,
    added: usize,
}

impl<'a> RunReport<'a> {
    fn new(scenario: &'a Scenario, readings: Readings) -> Self {
        Self {
            scenario,
            fights: 0,
            map: Map::new(scenario),
            heroes: IndexMap::new(),
            foes: IndexMap::new(),
            hopeless: Lopsided::default(),
            trivial: Lopsided::default(),
            stalled: Lopsided::default(),
            readings,
            added: 0,
        }
    }

    fn add(&mut self, Observation { headline, sketch, readings }: Observation) {
        let portrait = Arc::new(MatchupCard { index: self.added, headline, sketch });
        let headline = &portrait.headline;
        self.added += 1;
        self.fights += headline.fights;
        self.readings.add(&readings);
        let matchup = &self.scenario.matchups()[portrait.index];
        self.map.add(matchup, &portrait);

        let win_rate = headline.win_rate.estimate;
        let spread = Spread::of(win_rate);
        self.heroes.entry(matchup.hero).and_modify(|all| all.merge(spread)).or_insert(spread);
        self.foes.entry(&matchup.foes).and_modify(|all| all.merge(spread)).or_insert(spread);
        if headline.timeout_rate() >= NEGLIGIBLE {
            self.stalled.add(&portrait, Headline::timeout_rate);
        } else if win_rate < NEGLIGIBLE {
            self.hopeless.add(&portrait, |headline| -headline.win_rate.estimate);
        } else if win_rate > 1.0 - NEGLIGIBLE {
            self.trivial.add(&portrait, |headline| headline.win_rate.estimate);
        }
    }

    /// Every check of every target, with this run's value.
    pub fn targets(&self) -> Vec<Gauged<'_>> {
        self.readings.gauged()
    }
}
