//! What a person wants to know of a run, gathered in memory that does not grow with its matchups.

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::plan::RunPlan;
use super::play::Played;
use crate::engine::Side;
use crate::metrics::Metric;
use crate::scenario::{Matchup, Scenario, Settings};
use crate::stats::interval::Interval;

/// More rows than this are no longer read, but searched, and a spreadsheet does that better.
const MOST_HEADLINES: usize = 200;

/// How many matchups a warning names.
const MOST_EXAMPLES: usize = 3;

/// How many gaps there are between the marks on an axis of a sweep.
const MARK_GAPS: usize = 10;

/// The lowest win rate, in percent, of each band.
pub(crate) const WIN_RATE_BANDS: [u64; 7] = [0, 1, 10, 40, 60, 90, 99];

/// The chief figures of one matchup.
#[derive(Clone)]
pub(crate) struct Headline {
    pub matchup: Matchup,
    /// Of the sweep.
    pub point: usize,
    pub settings: Settings,
    pub fights: u64,
    pub wins: u64,
    pub timeouts: u64,
    pub win_rate: Interval,
    pub ttk_mean: Option<f64>,
    /// The 5th and 95th percentiles.
    pub ttk_range: Option<(f64, f64)>,
    pub ttd_mean: Option<f64>,
    pub health_left_mean: Option<f64>,
    /// Whether neither side ever removed any health.
    pub bloodless: bool,
}

impl Headline {
    pub fn of(played: &Played<'_>) -> Self {
        let tally = &played.tally;
        let metric = |name| Metric::take_common(name, tally);
        Self {
            matchup: played.matchup.clone(),
            point: played.point,
            settings: played.scenario.settings().clone(),
            fights: tally.fights(),
            wins: tally.wins(),
            timeouts: tally.timeouts,
            win_rate: Interval::of_share(tally.wins(), tally.fights()),
            ttk_mean: metric("ttk_mean"),
            ttk_range: metric("ttk_p05").zip(metric("ttk_p95")),
            ttd_mean: metric("ttd_mean"),
            health_left_mean: metric("health_left_mean"),
            bloodless: Side::BOTH.iter().all(|&side| tally.side(side).damage == 0),
        }
    }

    pub fn timeout_rate(&self) -> f64 {
        self.timeouts as f64 / self.fights as f64
    }
}

/// The hero's win rates in all the matchups of one hero, one foe or one part of a sweep.
#[derive(Clone)]
pub(crate) struct Standing {
    /// The first of them, which has the name.
    pub first: Matchup,
    pub matchups: u64,
    /// The sums of the lower bounds, the estimates and the upper bounds.
    totals: [f64; 3],
}

impl Standing {
    /// The mean win rate, between the means of the bounds.
    pub fn win_rate(&self) -> Interval {
        let [low, estimate, high] = self.totals.map(|total| total / self.matchups as f64);
        Interval { low, estimate, high }
    }

    fn add<K>(entry: Entry<'_, K, Self>, headline: &Headline) {
        let standing = entry.or_insert_with(|| Self {
            first: headline.matchup.clone(),
            matchups: 0,
            totals: [0.0; 3],
        });
        standing.matchups += 1;
        let Interval { low, estimate, high } = headline.win_rate;
        for (total, share) in standing.totals.iter_mut().zip([low, estimate, high]) {
            *total += share;
        }
    }
}

/// How many matchups have some trouble, and the few that have it worst, worst first.
#[derive(Default)]
pub(crate) struct Worst {
    pub count: u64,
    pub examples: Vec<Headline>,
}

impl Worst {
    fn add(&mut self, headline: &Headline, badness: fn(&Headline) -> f64) {
        self.count += 1;
        let place = self.examples.partition_point(|example| badness(example) >= badness(headline));
        self.examples.insert(place, headline.clone());
        self.examples.truncate(MOST_EXAMPLES);
    }
}

pub(crate) struct Overview<'a> {
    pub scenario: &'a Scenario,
    /// Over all points of the sweep.
    pub matchups: usize,
    pub fights: u64,
    /// Every matchup, unless there are too many to read.
    pub headlines: Option<Vec<Headline>>,
    /// How many matchups lie in each of the [`WIN_RATE_BANDS`].
    pub bands: [u64; WIN_RATE_BANDS.len()],
    pub heroes: IndexMap<usize, Standing>,
    pub foes: IndexMap<Vec<usize>, Standing>,
    /// For each axis of the sweep, a few evenly spread places.
    pub marks: Vec<Vec<usize>>,
    /// With two axes, by a mark on each; otherwise by an axis and a mark on it.
    pub landscape: IndexMap<[usize; 2], Standing>,
    pub timed_out: Worst,
    /// The matchups that ran out of fights before they reached the precision asked for.
    pub imprecise: Worst,
}

impl<'a> Overview<'a> {
    pub fn new(survey: &RunPlan<'a>) -> Self {
        let marks = |(_, places): (_, usize)| {
            let gap = (places - 1).div_ceil(MARK_GAPS).max(1);
            (0..places - 1).step_by(gap).chain([places - 1]).collect()
        };
        Self {
            scenario: survey.scenario,
            matchups: survey.matchups,
            fights: 0,
            headlines: (survey.matchups <= MOST_HEADLINES).then(Vec::new),
            bands: Default::default(),
            heroes: IndexMap::new(),
            foes: IndexMap::new(),
            marks: survey.scenario.sweep().axes().map(marks).collect(),
            landscape: IndexMap::new(),
            timed_out: Worst::default(),
            imprecise: Worst::default(),
        }
    }

    pub fn add(&mut self, headline: Headline) {
        self.fights += headline.fights;
        let percent = headline.wins * 100 / headline.fights;
        self.bands[WIN_RATE_BANDS.partition_point(|&lowest| lowest <= percent) - 1] += 1;
        Standing::add(self.heroes.entry(headline.matchup.hero), &headline);
        Standing::add(self.foes.entry(headline.matchup.foes.clone()), &headline);
        self.add_to_landscape(&headline);
        if headline.timeouts > 0 {
            self.timed_out.add(&headline, Headline::timeout_rate);
        }
        if headline
            .settings
            .precision
            .is_some_and(|precision| headline.win_rate.margin() > precision)
        {
            self.imprecise.add(&headline, |headline| headline.win_rate.margin());
        }
        if let Some(headlines) = &mut self.headlines {
            headlines.push(headline);
        }
    }

    fn add_to_landscape(&mut self, headline: &Headline) {
        let places = self.scenario.sweep().coordinates(headline.point).enumerate();
        let marked: Vec<_> =
            places.filter(|(axis, place)| self.marks[*axis].contains(place)).collect();
        match (self.marks.len(), &marked[..]) {
            (2, &[(_, down), (_, across)]) => {
                Standing::add(self.landscape.entry([down, across]), headline)
            }
            (2, _) => {}
            _ => marked
                .into_iter()
                .for_each(|mark| Standing::add(self.landscape.entry(mark.into()), headline)),
        }
    }
}
