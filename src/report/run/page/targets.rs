//! The scenario's targets, against this run's figures.

use indexmap::IndexMap;
use serde::Serialize;

use super::note::{Example, Note, quoted};
use crate::commands::run::{CheckResult, evenly_spread};
use crate::report::chart::target::TargetView;
use crate::report::number::grouped;
use crate::report::page::{Tone, capitalised, count_with_verb, shown};
use crate::report::text::counted;
use crate::report::unit::{DisplayUnit, metric_words};
use crate::scenario::{Band, Scenario};

/// A target has at most so many marks, and lists so many misses.
const MOST_MARKS: usize = 300;
const MOST_MISSES: usize = 8;

/// So many targets keep their order, and so stay put while a slider moves. Of more, those that are missed come first.
const MOST_IN_PLACE: usize = 12;

/// One metric of one target.
#[derive(Serialize)]
pub(crate) struct Target {
    pub name: String,
    /// These read `Win rate 70% to 90%` and `38 of 150 met`.
    pub wanted: String,
    pub result: String,
    pub unit: DisplayUnit,
    pub band: Band,
    pub missed: usize,
    /// These are its checks' figures, lowest first.
    pub values: Vec<f64>,
    /// The worst comes first. If nothing misses, it has the check that comes closest.
    pub examples: Vec<Example>,
    pub more: usize,
}

pub(super) fn targets(scenario: &Scenario, results: &[CheckResult]) -> Vec<Target> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    for result in results {
        groups.entry(result.target_key()).or_default().push(result);
    }
    let mut all = Vec::from_iter(groups.into_values().map(|group| Target::new(scenario, group)));
    if all.len() > MOST_IN_PLACE {
        all.sort_by_key(|target| target.missed == 0);
    }
    all
}

impl Target {
    fn new(scenario: &Scenario, mut results: Vec<&CheckResult>) -> Self {
        results.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        let view = TargetView::of(&results[0].check);
        let missed = results.iter().filter(|it| it.is_missed).count();
        let example = |&CheckResult { check, value, evidence, .. }: &&CheckResult| {
            let text = view.describe(*value, evidence.as_ref());
            match check.only_matchup() {
                Some(matchup) => Example::of_matchup(scenario, matchup, view.figure(*value)),
                None => Example::new(view.heading(&check.subject()), text),
            }
        };
        let mut values = Vec::from_iter(results.iter().filter_map(|it| it.value));
        values.retain(|value| value.is_finite());
        values.sort_by(f64::total_cmp);
        if values.len() > MOST_MARKS {
            values = evenly_spread(values.len(), MOST_MARKS).iter().map(|&at| values[at]).collect();
        }
        let [met, all] = [results.len() - missed, results.len()].map(|it| grouped(it as u64));
        let wanted = capitalised(&view.wanted());
        Self {
            name: shown(view.target),
            wanted: match metric_words(&view.metric.name).1 {
                unit if unit.is_empty() || view.statistic.is_quotient() => wanted,
                unit => format!("{wanted} {unit}"),
            },
            result: match results[..] {
                [only] => view.figure(only.value),
                _ => format!("{met} of {all} met"),
            },
            unit: view.unit(),
            band: view.band,
            missed,
            values,
            examples: results.iter().take(missed.clamp(1, MOST_MISSES)).map(example).collect(),
            more: missed.saturating_sub(MOST_MISSES),
        }
    }
}

pub(super) fn verdict(targets: &[Target]) -> Option<Note> {
    let missed = Vec::from_iter(targets.iter().filter(|target| target.missed > 0));
    let claim = match (&missed[..], targets.len()) {
        (_, 0) => return None,
        ([], _) => "Every target is met".into(),
        ([only], 1) => format!("The target {} is missed", quoted(&only.name)),
        (_, all) if missed.len() == all => {
            count_with_verb(all as u64, "target is", "targets are") + " missed, and none is met"
        }
        (_, all) => {
            let verb = if missed.len() == 1 { "is" } else { "are" };
            format!("{} of {} {verb} missed", missed.len(), counted(all as u64, "target"))
        }
    };
    let evidence = "These are this run's figures; fightlab check allows for noise.";
    Some(Note::new(if missed.is_empty() { Tone::Good } else { Tone::Bad }, claim, evidence.into()))
}
