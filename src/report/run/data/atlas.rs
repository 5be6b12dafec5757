//! What a report shows of a sweep: evenly spread places on its two longest axes, for the first few
//! matchups, and means over all the rest.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::targets::Readings;
use super::{NEGLIGIBLE, Spread};
use crate::commands::run::overview::Headline;
use crate::scenario::{Matchup, Scenario};
use crate::stats::interval::Interval;

/// A second axis with more places than this makes a heat map, and not a line for each.
pub(crate) const MOST_LINES: usize = 6;

const MOST_PLACES: usize = 101;
const MOST_SHEETS: usize = 120;
const MOST_LINE_SAMPLES: usize = 8000;
const MOST_MAP_SAMPLES: usize = 32_000;

/// One matchup at one point.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub point: usize,
    pub win_rate: Interval,
    /// The mean, between the 5th and 95th percentiles.
    pub ttk: Option<Interval>,
}

/// One matchup, at one place on each further axis.
pub(crate) struct Sheet {
    pub matchup: Matchup,
    /// Each further axis, and the place on it.
    pub fixed: Vec<(usize, usize)>,
    /// By the mark on the second axis, and then on the first.
    pub samples: Vec<Vec<Option<Sample>>>,
}

pub(crate) struct SweepReport<'a> {
    pub scenario: &'a Scenario,
    pub fights: u64,
    pub matchups: u64,
    pub stalled: u64,
    /// The longest axis, and the next.
    pub across: usize,
    pub up: Option<usize>,
    /// For each axis, the places that are kept.
    pub marks: Vec<Vec<usize>>,
    /// For each of those, the win rates of all that lies there.
    pub margins: Vec<Vec<Option<Spread>>>,
    pub sheets: Vec<Sheet>,
    /// Whether there was no room for some matchup's sheet.
    pub is_short_of_sheets: bool,
    /// The lowest win rate and the highest.
    pub extremes: Option<[Headline; 2]>,
    /// For each point, whether every target is met; empty if that is not known.
    pub meets_targets: Vec<bool>,
    sheet_of: IndexMap<SheetKey, usize>,
    readings: Readings,
}

type SheetKey = (Option<std::sync::Arc<str>>, usize, Vec<usize>, Vec<(usize, usize)>);

impl<'a> SweepReport<'a> {
    pub(super) fn new(scenario: &'a Scenario, readings: Readings) -> Self {
        let lengths: Vec<usize> = scenario.sweep().axes().map(|(_, places)| places).collect();
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&axis| Reverse(lengths[axis]));
        let spread_out = |&places: &usize| {
            let gap = (places - 1).div_ceil(MOST_PLACES - 1).max(1);
            (0..places - 1).step_by(gap).chain([places - 1]).collect()
        };
        let marks: Vec<Vec<usize>> = lengths.iter().map(spread_out).collect();
        Self {
            scenario,
            fights: 0,
            matchups: 0,
            stalled: 0,
            across: order[0],
            up: order.get(1).copied(),
            margins: marks.iter().map(|marks| vec![None; marks.len()]).collect(),
            marks,
            sheets: Vec::new(),
            is_short_of_sheets: false,
            extremes: None,
            meets_targets: Vec::new(),
            sheet_of: IndexMap::new(),
            readings,
        }
    }

    pub fn is_map(&self) -> bool {
        self.rows() > MOST_LINES
    }

    fn rows(&self) -> usize {
        self.up.map_or(1, |up| self.marks[up].len())
    }

    pub(super) fn add(&mut self, headline: Headline, readings: &[Option<f64>]) {
        self.fights += headline.fights;
        self.matchups += 1;
        self.stalled += u64::from(headline.timeout_rate() >= NEGLIGIBLE);
        self.judge(readings);

        let win_rate = headline.win_rate.estimate;
        let places: Vec<usize> = self.scenario.sweep().coordinates(headline.point).collect();
        let marks =
            places.iter().zip(&self.marks).map(|(place, marks)| marks.binary_search(place).ok());
        let marks: Vec<Option<usize>> = marks.collect();
        for (margin, mark) in self.margins.iter_mut().zip(&marks) {
            match mark.map(|mark| &mut margin[mark]) {
                Some(Some(all)) => all.merge(Spread::of(win_rate)),
                Some(empty) => *empty = Some(Spread::of(win_rate)),
                None => {}
            }
        }
        if let Some((row, column)) = self.up.map_or(Some(0), |up| marks[up]).zip(marks[self.across])
            && let Some(sheet) = self.sheet(&headline.matchup, places)
        {
            let ttk = headline.ttk_mean.zip(headline.ttk_range);
            let ttk = ttk.map(|(estimate, (low, high))| Interval { low, estimate, high });
            sheet.samples[row][column] =
                Some(Sample { point: headline.point, win_rate: headline.win_rate, ttk });
        }

        let [lowest, highest] =
            self.extremes.get_or_insert_with(|| [headline.clone(), headline.clone()]);
        if win_rate < lowest.win_rate.estimate {
            *lowest = headline;
        } else if win_rate > highest.win_rate.estimate {
            *highest = headline;
        }
    }

    /// Where a sweep changes tags, its points need not have the matchups that the targets name.
    fn judge(&mut self, readings: &[Option<f64>]) {
        if readings.is_empty() || self.scenario.sweep().changes_tags() {
            return;
        }
        self.readings.add(readings);
        if self.matchups.is_multiple_of(self.scenario.matchups().len() as u64) {
            self.meets_targets
                .push(!self.readings.gauged().iter().any(|gauged| gauged.is_missed()));
            self.readings.clear();
        }
    }

    fn sheet(&mut self, matchup: &Matchup, places: Vec<usize>) -> Option<&mut Sheet> {
        let is_further = |&(axis, _): &(usize, usize)| axis != self.across && Some(axis) != self.up;
        let fixed: Vec<_> = places.into_iter().enumerate().filter(is_further).collect();
        let key = (matchup.name.clone(), matchup.hero, matchup.foes.clone(), fixed);
        if let Some(&sheet) = self.sheet_of.get(&key) {
            return Some(&mut self.sheets[sheet]);
        }
        let (rows, columns) = (self.rows(), self.marks[self.across].len());
        let most_samples = if self.is_map() { MOST_MAP_SAMPLES } else { MOST_LINE_SAMPLES };
        if self.sheets.len() >= MOST_SHEETS.min(most_samples / (rows * columns)) {
            self.is_short_of_sheets = true;
            return None;
        }
        let samples = vec![vec![None; columns]; rows];
        self.sheets.push(Sheet { matchup: matchup.clone(), fixed: key.3.clone(), samples });
        self.sheet_of.insert(key, self.sheets.len() - 1);
        self.sheets.last_mut()
    }
}
