//! What the page of a sweep keeps: evenly spread values of its two longest axes for the first few matchups, and
//! means over all the rest.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use super::card::NEGLIGIBLE;
use crate::commands::run::{MatchupSummary, WinRates, evenly_spread};
use crate::report::page::shown;
use crate::report::run::labels::versus;
use crate::scenario::{Lineup, Matchup, Scenario};
use crate::stats::interval::Interval;

/// A second axis with more positions than this makes a heat map, and not a line for each.
pub(crate) const MOST_LINES: usize = 6;

const MOST_MARKS: usize = 101;
const MOST_PANELS: usize = 120;
const MOST_LINE_SAMPLES: usize = 8000;
const MOST_MAP_SAMPLES: usize = 32_000;

/// One matchup at one point.
#[derive(Clone, Copy)]
pub(crate) struct PanelPoint {
    pub point: usize,
    pub win_rate: Interval,
    /// This is the mean, between the 5th and 95th percentiles.
    pub ttk: Option<Interval>,
}

/// One chart: a matchup, at one position on each axis but the two longest.
pub(crate) struct Panel {
    pub matchup: Matchup,
    /// It has each of those axes, with the position on it.
    pub fixed: Vec<(usize, usize)>,
    /// They are indexed by the mark on the second axis, and then by that on the first.
    pub samples: Vec<Vec<Option<PanelPoint>>>,
}

pub(crate) struct SweepData<'a> {
    pub scenario: &'a Scenario,
    pub stalled: u64,
    /// These are the longest axis and the next longest.
    pub across: usize,
    pub up: Option<usize>,
    /// The marks of an axis are the positions on it that are drawn.
    pub marks: Vec<Vec<usize>>,
    /// Each mark of each axis has the win rates of all that lies there.
    pub margins: Vec<Vec<WinRates>>,
    pub panels: IndexMap<PanelKey, Panel>,
    /// Whether there was no room for some matchup's panel.
    pub is_short_of_panels: bool,
    /// These have the lowest win rate and the highest.
    pub extremes: Option<[MatchupSummary; 2]>,
    /// It is copied from the outcome, once the run is over.
    pub meets_targets: Vec<bool>,
}

type PanelKey = (Option<Arc<str>>, Lineup, Lineup, Vec<(usize, usize)>);

impl<'a> SweepData<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        let lengths: Vec<usize> = scenario.sweep().axes().map(|(_, positions)| positions).collect();
        let mut order: Vec<usize> = (0..lengths.len()).collect();
        order.sort_by_key(|&axis| Reverse(lengths[axis]));
        let marks = Vec::from_iter(lengths.iter().map(|&length| evenly_spread(length, MOST_MARKS)));
        Self {
            scenario,
            stalled: 0,
            across: order[0],
            up: order.get(1).copied(),
            margins: marks.iter().map(|marks| vec![WinRates::NONE; marks.len()]).collect(),
            marks,
            panels: IndexMap::new(),
            is_short_of_panels: false,
            extremes: None,
            meets_targets: Vec::new(),
        }
    }

    pub fn is_map(&self) -> bool {
        self.rows() > MOST_LINES
    }

    fn rows(&self) -> usize {
        self.up.map_or(1, |up| self.marks[up].len())
    }

    pub fn add(&mut self, summary: MatchupSummary) {
        self.stalled += u64::from(summary.stall_rate() >= NEGLIGIBLE);

        let win_rate = summary.win_rate.estimate;
        let positions: Vec<usize> = self.scenario.sweep().coordinates(summary.point).collect();
        let marks = self.marks.iter().zip(&positions);
        let marks = Vec::from_iter(marks.map(|(marks, at)| marks.binary_search(at).ok()));
        for (margin, mark) in self.margins.iter_mut().zip(&marks) {
            mark.iter().for_each(|&mark| margin[mark].add(summary.win_rate));
        }
        if let Some((row, column)) = self.up.map_or(Some(0), |up| marks[up]).zip(marks[self.across])
            && let Some(panel) = self.panel(&summary.matchup, positions)
        {
            let ttk = summary.ttk_mean.zip(summary.ttk_range);
            let ttk = ttk.map(|(estimate, (low, high))| Interval { low, estimate, high });
            panel.samples[row][column] =
                Some(PanelPoint { point: summary.point, win_rate: summary.win_rate, ttk });
        }

        let [lowest, highest] =
            self.extremes.get_or_insert_with(|| [summary.clone(), summary.clone()]);
        if win_rate < lowest.win_rate.estimate {
            *lowest = summary;
        } else if win_rate > highest.win_rate.estimate {
            *highest = summary;
        }
    }

    fn panel(&mut self, matchup: &Matchup, positions: Vec<usize>) -> Option<&mut Panel> {
        let is_further = |&(axis, _): &(usize, usize)| axis != self.across && Some(axis) != self.up;
        let fixed: Vec<_> = positions.into_iter().enumerate().filter(is_further).collect();
        let key = (matchup.name.clone(), matchup.hero.clone(), matchup.foe.clone(), fixed);
        let (rows, columns) = (self.rows(), self.marks[self.across].len());
        let most_samples = if self.is_map() { MOST_MAP_SAMPLES } else { MOST_LINE_SAMPLES };
        let is_full = self.panels.len() >= MOST_PANELS.min(most_samples / (rows * columns));
        if is_full && !self.panels.contains_key(&key) {
            self.is_short_of_panels = true;
            return None;
        }
        Some(self.panels.entry(key).or_insert_with_key(|(.., fixed)| {
            let samples = vec![vec![None; columns]; rows];
            Panel { matchup: matchup.clone(), fixed: fixed.clone(), samples }
        }))
    }

    pub fn path(&self, axis: usize) -> String {
        self.scenario.sweep().axes().nth(axis).map(|(path, _)| shown(path)).unwrap_or_default()
    }

    pub fn value_at(&self, axis: usize, position: usize) -> String {
        shown(&self.scenario.sweep().level(axis, position).to_string())
    }

    /// Writes `knight vs ogre, heroes.knight.wc = 20`.
    pub fn title(&self, panel: &Panel) -> String {
        let fixed = panel.fixed.iter().map(|&(axis, position)| {
            format!(", {} = {}", self.path(axis), self.value_at(axis, position))
        });
        versus(self.scenario, &panel.matchup) + &fixed.collect::<String>()
    }

    pub fn meets_targets_at(&self, sample: &PanelPoint) -> bool {
        self.meets_targets.get(sample.point) == Some(&true)
    }
}
