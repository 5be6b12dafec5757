//! What a person wants to know of a run, gathered in memory that does not grow with its matchups.

use indexmap::IndexMap;
use indexmap::map::Entry;

use super::{Interval, Metric, Played};
use crate::engine::Side;
use crate::scenario::{Pairing, Scenario};

/// More rows than this are no longer read, but searched, and a spreadsheet does that better.
const MOST_HEADLINES: usize = 200;

/// How many matchups a warning names.
const MOST_EXAMPLES: usize = 3;

/// The lowest win rate, in percent, of each band.
pub(crate) const WIN_RATE_BANDS: [u64; 7] = [0, 1, 10, 40, 60, 90, 99];

/// The chief figures of one matchup.
#[derive(Clone, Copy)]
pub(crate) struct Headline<'a> {
    pub pairing: &'a Pairing,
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

impl<'a> Headline<'a> {
    pub fn of(played: &Played<'a>) -> Self {
        let tally = &played.tally;
        let metric = |name| Metric::take_common(name, tally);
        Self {
            pairing: played.pairing,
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

/// The hero's win rates in all the matchups of one hero, or of one foe.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    /// The first of them, which has the name.
    pub first: &'a Pairing,
    pub matchups: u64,
    /// The sums of the lower bounds, the estimates and the upper bounds.
    totals: [f64; 3],
}

impl<'a> Standing<'a> {
    /// The mean win rate, between the means of the bounds.
    pub fn win_rate(self) -> Interval {
        let [low, estimate, high] = self.totals.map(|total| total / self.matchups as f64);
        Interval { low, estimate, high }
    }

    fn add<K>(entry: Entry<'_, K, Self>, headline: &Headline<'a>) {
        let standing =
            entry.or_insert(Self { first: headline.pairing, matchups: 0, totals: [0.0; 3] });
        standing.matchups += 1;
        let Interval { low, estimate, high } = headline.win_rate;
        for (total, share) in standing.totals.iter_mut().zip([low, estimate, high]) {
            *total += share;
        }
    }
}

/// How many matchups have some trouble, and the few that have it worst, worst first.
#[derive(Default)]
pub(crate) struct Worst<'a> {
    pub count: u64,
    pub examples: Vec<Headline<'a>>,
}

impl<'a> Worst<'a> {
    fn add(&mut self, headline: Headline<'a>, badness: fn(&Headline<'a>) -> f64) {
        self.count += 1;
        let place = self.examples.partition_point(|example| badness(example) >= badness(&headline));
        self.examples.insert(place, headline);
        self.examples.truncate(MOST_EXAMPLES);
    }
}

pub(crate) struct Overview<'a> {
    pub scenario: &'a Scenario,
    pub fights: u64,
    /// Every matchup, unless there are too many to read.
    pub headlines: Option<Vec<Headline<'a>>>,
    /// How many matchups lie in each of the [`WIN_RATE_BANDS`].
    pub bands: [u64; WIN_RATE_BANDS.len()],
    pub heroes: IndexMap<usize, Standing<'a>>,
    pub foes: IndexMap<&'a [usize], Standing<'a>>,
    pub timed_out: Worst<'a>,
    /// The matchups that ran out of fights before they reached the precision asked for.
    pub imprecise: Worst<'a>,
}

impl<'a> Overview<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self {
            scenario,
            fights: 0,
            headlines: (scenario.pairings().len() <= MOST_HEADLINES).then(Vec::new),
            bands: Default::default(),
            heroes: IndexMap::new(),
            foes: IndexMap::new(),
            timed_out: Worst::default(),
            imprecise: Worst::default(),
        }
    }

    pub fn add(&mut self, headline: Headline<'a>) {
        self.fights += headline.fights;
        if let Some(headlines) = &mut self.headlines {
            headlines.push(headline);
        }
        let percent = headline.wins * 100 / headline.fights;
        self.bands[WIN_RATE_BANDS.partition_point(|&lowest| lowest <= percent) - 1] += 1;
        Standing::add(self.heroes.entry(headline.pairing.hero), &headline);
        Standing::add(self.foes.entry(&headline.pairing.foes), &headline);
        if headline.timeouts > 0 {
            self.timed_out.add(headline, Headline::timeout_rate);
        }
        if self
            .scenario
            .settings()
            .precision
            .is_some_and(|precision| headline.win_rate.margin() > precision)
        {
            self.imprecise.add(headline, |headline| headline.win_rate.margin());
        }
    }
}
