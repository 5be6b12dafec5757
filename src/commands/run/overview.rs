//! What a person wants to know of a run, gathered in memory that does not grow with its matchups.

use indexmap::IndexMap;
use serde::{Serialize, Serializer};

use super::chosen::ChosenMetrics;
use super::summary::{MatchupSummary, WinRates};
use crate::scenario::{MatchupSide, Sweep};

/// More rows than this are no longer read, but searched, and a spreadsheet does that better.
const MOST_LISTED: usize = 200;

/// Whoever names metrics wants them listed, since what sums up more matchups has only their win rates.
const MOST_LISTED_ON_REQUEST: usize = 5000;

/// How many matchups a warning or a finding names.
const MOST_EXAMPLES: usize = 3;

/// How many values of a swept axis the overview keeps.
const MOST_AXIS_VALUES: usize = 11;

/// The lowest win rate, in percent, of each band.
pub(crate) const WIN_RATE_BANDS: [u64; 7] = [0, 1, 10, 40, 60, 90, 99];

#[derive(Serialize)]
pub(crate) struct Overview {
    /// The matchups and the fights are totals over all points.
    pub points: usize,
    pub matchups: usize,
    pub fights: u64,
    pub chosen: ChosenMetrics,
    /// It has every matchup, unless there are too many to read.
    pub listing: Option<Vec<MatchupSummary>>,
    /// How many matchups lie in each of the [`WIN_RATE_BANDS`].
    pub bands: [u64; WIN_RATE_BANDS.len()],
    /// Each has the name and the win rates of one side, be it a fighter, a group or a list.
    #[serde(serialize_with = "values")]
    pub heroes: IndexMap<MatchupSide, (String, WinRates)>,
    #[serde(serialize_with = "values")]
    pub foes: IndexMap<MatchupSide, (String, WinRates)>,
    pub swept_columns: Vec<String>,
    pub axes: Vec<AxisSample>,
    /// With two axes it is indexed by a value of each, and otherwise by an axis and a value of it.
    pub sweep_rates: Vec<Vec<WinRates>>,
    pub timed_out: Worst<MatchupSummary>,
    /// These ran out of fights before they reached the precision that was asked for.
    pub imprecise: Worst<MatchupSummary>,
}

/// A few evenly spread values of one swept axis.
#[derive(Serialize)]
pub(crate) struct AxisSample {
    pub path: String,
    pub labels: Vec<String>,
    positions: Vec<usize>,
}

impl Overview {
    pub(super) fn new(sweep: &Sweep, matchups: usize, chosen: &ChosenMetrics) -> Self {
        let most_listed = if chosen.are_named { MOST_LISTED_ON_REQUEST } else { MOST_LISTED };
        let sample = |(axis, (path, length)): (usize, (&str, usize))| {
            // Variants have no order, so a few of them would say nothing of the others.
            let most =
                if sweep.has_only_variants() { MOST_LISTED_ON_REQUEST } else { MOST_AXIS_VALUES };
            let positions = evenly_spread(length, most);
            let labels = positions.iter().map(|&at| sweep.level(axis, at).to_string()).collect();
            AxisSample { path: path.into(), labels, positions }
        };
        let axes: Vec<_> = sweep.axes().enumerate().map(sample).collect();
        let row = |axis: &AxisSample| vec![WinRates::NONE; axis.labels.len()];
        Self {
            points: sweep.points(),
            matchups,
            fights: 0,
            chosen: chosen.clone(),
            listing: (matchups <= most_listed).then(Vec::new),
            bands: Default::default(),
            heroes: IndexMap::new(),
            foes: IndexMap::new(),
            swept_columns: sweep.columns().map(String::from).collect(),
            sweep_rates: match &axes[..] {
                [down, across] => vec![row(across); down.labels.len()],
                _ => axes.iter().map(row).collect(),
            },
            axes,
            timed_out: Worst::NONE,
            imprecise: Worst::NONE,
        }
    }

    pub(super) fn add(&mut self, summary: &MatchupSummary, sweep: &Sweep) {
        let &MatchupSummary { ref names, ref matchup, win_rate, .. } = summary;
        self.fights += summary.fights;
        let percent = summary.wins * 100 / summary.fights;
        self.bands[WIN_RATE_BANDS.partition_point(|&lowest| lowest <= percent) - 1] += 1;
        let hero = (&mut self.heroes, &matchup.hero, &names.hero);
        for (all, side, name) in [hero, (&mut self.foes, &matchup.foe, &names.foe)] {
            let (_, rates) =
                all.entry(side.clone()).or_insert_with(|| (name.clone(), WinRates::NONE));
            rates.add(win_rate);
        }

        let positions = sweep.coordinates(summary.point).zip(&self.axes);
        let values = positions.map(|(at, axis)| axis.positions.binary_search(&at).ok());
        match Vec::from_iter(values)[..] {
            [Some(down), Some(across)] => self.sweep_rates[down][across].add(win_rate),
            [_, _] => {}
            ref values => (self.sweep_rates.iter_mut().zip(values))
                .for_each(|(rates, value)| value.iter().for_each(|&at| rates[at].add(win_rate))),
        }
        if summary.stall_rate() > 0.0 {
            self.timed_out.add(summary, MatchupSummary::timeout_rate);
        }
        if summary.precision.is_some_and(|precision| win_rate.margin() > precision) {
            self.imprecise.add(summary, |summary| summary.win_rate.margin());
        }
        self.listing.iter_mut().for_each(|listing| listing.push(summary.clone()));
    }
}

/// How many matchups have some trouble, and the few that have it worst, worst first.
#[derive(Serialize)]
pub(crate) struct Worst<T> {
    pub count: u64,
    pub examples: Vec<T>,
}

impl<T: Clone> Worst<T> {
    pub const NONE: Self = Self { count: 0, examples: Vec::new() };

    pub fn add(&mut self, matchup: &T, badness: fn(&T) -> f64) {
        self.count += 1;
        let rank = self.examples.partition_point(|example| badness(example) >= badness(matchup));
        if rank < MOST_EXAMPLES {
            self.examples.insert(rank, matchup.clone());
            self.examples.truncate(MOST_EXAMPLES);
        }
    }
}

/// Picks at most `most` positions below `length`, the first and the last among them.
pub(crate) fn evenly_spread(length: usize, most: usize) -> Vec<usize> {
    let gap = (length - 1).div_ceil(most - 1).max(1);
    (0..length - 1).step_by(gap).chain([length - 1]).collect()
}

fn values<K, V: Serialize, S: Serializer>(map: &IndexMap<K, V>, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(map.values())
}
