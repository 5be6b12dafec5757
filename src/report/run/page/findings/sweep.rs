//! What a sweep shows: where the targets are met, what each axis does, and its two ends.

use super::brief::NEGLIGIBLE;
use crate::commands::run::{MatchupSummary, WinRates, evenly_spread};
use crate::metrics::Metric;
use crate::report::number::grouped;
use crate::report::page::{Tone, count_with_verb, shown};
use crate::report::run::labels::{versus, win_rate};
use crate::report::run::page::note::{Example, Note};
use crate::report::shell::set_options;
use crate::report::text::{counted, printable};
use crate::report::unit::DisplayUnit;
use crate::scenario::{Scenario, Sweep};

/// An axis is judged by at most so many of its values.
const MOST_MARKS: usize = 1001;

pub(crate) struct SweepFindings {
    stalled: u64,
    /// Each axis has some of its positions, rising, with the win rates of all that lies there.
    margins: Vec<Vec<(usize, WinRates)>>,
    /// These have the lowest win rate and the highest.
    extremes: Option<[MatchupSummary; 2]>,
}

impl SweepFindings {
    pub fn new(sweep: &Sweep) -> Self {
        let marks = |(_, length)| {
            evenly_spread(length, MOST_MARKS).into_iter().map(|at| (at, WinRates::NONE)).collect()
        };
        Self { stalled: 0, margins: sweep.axes().map(marks).collect(), extremes: None }
    }

    pub fn add(&mut self, sweep: &Sweep, summary: &MatchupSummary) {
        self.stalled += u64::from(summary.stall_rate() >= NEGLIGIBLE);
        for (marks, position) in self.margins.iter_mut().zip(sweep.coordinates(summary.point)) {
            if let Ok(mark) = marks.binary_search_by_key(&position, |&(at, _)| at) {
                marks[mark].1.add(summary.win_rate);
            }
        }
        let [lowest, highest] =
            self.extremes.get_or_insert_with(|| [summary.clone(), summary.clone()]);
        if summary.win_rate.estimate < lowest.win_rate.estimate {
            lowest.clone_from(summary);
        } else if summary.win_rate.estimate > highest.win_rate.estimate {
            highest.clone_from(summary);
        }
    }

    pub fn word(&self, scenario: &Scenario, meets_targets: &[bool]) -> Vec<Note> {
        let sweep = scenario.sweep();
        let mut notes = Vec::from_iter(targets(sweep, meets_targets));
        notes.extend((0..self.margins.len()).filter_map(|axis| self.effect(sweep, axis)));
        if let Some([lowest, highest]) = &self.extremes
            && lowest.win_rate.estimate < highest.win_rate.estimate
        {
            notes.extend([
                extreme(scenario, lowest, "lowest"),
                extreme(scenario, highest, "highest"),
            ]);
        }
        let is_targeted =
            Metric::common("timeout_rate").is_some_and(|it| scenario.targets.names(&it));
        if self.stalled > 0 && !is_targeted {
            let claim = count_with_verb(self.stalled, "matchup is", "matchups are") + " stalled";
            notes.push(Note::new(Tone::Doubtful, claim, "The timeout rate shows where.".into()));
        }
        notes
    }

    fn effect(&self, sweep: &Sweep, axis: usize) -> Option<Note> {
        let means = self.margins[axis].iter().map(|(position, rates)| (rates.mean(), *position));
        let lowest = means.clone().min_by(|a, b| a.0.total_cmp(&b.0))?;
        let highest = means.max_by(|a, b| a.0.total_cmp(&b.0))?;
        let [from, to] = [lowest, highest].map(|(mean, position)| {
            let value = shown(&sweep.level(axis, position).to_string());
            format!("{} at {value}", DisplayUnit::Share.figure(mean))
        });
        let (path, points) = (shown(sweep.axes().nth(axis)?.0), (highest.0 - lowest.0) * 100.0);
        let claim = format!("{path} moves the win rate by {points:.1} percentage points");
        let evidence = format!("On average it runs from {from} to {to}.");
        (lowest.1 != highest.1).then(|| Note::new(Tone::Plain, claim, evidence))
    }
}

fn targets(sweep: &Sweep, meets_targets: &[bool]) -> Option<Note> {
    let points = Some(meets_targets.len()).filter(|&points| points > 0)?;
    let met = || (0..points).filter(|&point| meets_targets[point]);
    let example = |point| Example::new(printable(&sweep.describe(point)).into(), String::new());
    let all = counted(points as u64, "point");
    Some(match met().count() {
        0 => {
            let evidence = format!("fightlab tune searches between and beyond these {all}.");
            Note::new(Tone::Bad, "No point meets every target".into(), evidence)
        }
        count => {
            let claim = format!("Every target is met at {} of {all}", grouped(count as u64));
            Note::new(Tone::Good, claim, String::new()).with_examples(met().map(example), count)
        }
    })
}

fn extreme(scenario: &Scenario, summary: &MatchupSummary, which: &str) -> Note {
    let (sweep, title) = (scenario.sweep(), versus(scenario, &summary.matchup));
    let evidence = format!(
        "{title} at {}. For that point's own report, run this in the report's folder.",
        printable(&sweep.describe(summary.point))
    );
    let changes = set_options(&sweep.changes_at(summary.point));
    let command = Some(format!("fightlab run run.json --no-sweep{changes} --out point"));
    let claim = format!("The {which} win rate is {}", win_rate(summary.win_rate));
    Note { command, ..Note::new(Tone::Plain, claim, evidence) }
}
