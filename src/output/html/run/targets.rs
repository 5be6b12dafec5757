//! The scenario's targets, against this run's figures.

use std::collections::HashMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::Report;
use crate::analysis::{Gallery, Gauged};
use crate::output::html::dot_plot::{Dot, Plot, plots};
use crate::output::html::page::{Finding, Tone, examples, linked, section, shown};
use crate::output::html::unit::{Unit, metric_title, metric_words};
use crate::output::number::grouped;
use crate::output::text::counted;
use crate::scenario::Check;

const MOST_NAMED: usize = 3;
const MOST_ROWS: usize = 8;

pub(super) struct Targets<'a> {
    /// The checks of each target and metric, worst first; those with a miss come first.
    aims: Vec<Vec<Gauged<'a>>>,
    /// The worst miss of each aim, then the second worst, as far as the findings go.
    named: Vec<Gauged<'a>>,
    /// Of the matchups on the map, by index.
    missed: HashMap<usize, Vec<Gauged<'a>>>,
}

impl<'a> Targets<'a> {
    pub fn of(gallery: &'a Gallery<'a>) -> Self {
        let mut missed: HashMap<_, Vec<_>> =
            gallery.map.patches.values().map(|patch| (patch.shown.index, Vec::new())).collect();
        let mut aims: IndexMap<_, Vec<_>> = IndexMap::new();
        for gauged in gallery.targets() {
            let check = gauged.check;
            aims.entry((&check.target, &check.gauge.name, check.is_spread()))
                .or_default()
                .push(gauged);
            if gauged.is_missed()
                && let Some(misses) = only_matchup(check).and_then(|index| missed.get_mut(&index))
            {
                misses.push(gauged);
            }
        }
        let mut aims: Vec<_> = aims.into_values().collect();
        aims.iter_mut().for_each(|aim| aim.sort_by(|a, b| b.excess().total_cmp(&a.excess())));
        aims.sort_by_key(|aim| !aim[0].is_missed());
        let in_turn =
            (0..MOST_NAMED).flat_map(|rank| aims.iter().filter_map(move |aim| aim.get(rank)));
        let named = in_turn.copied().filter(Gauged::is_missed).take(MOST_NAMED).collect();
        Self { aims, named, missed }
    }

    pub fn missed_by(&self, matchup: usize) -> &[Gauged<'a>] {
        self.missed.get(&matchup).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self, matchup: usize) -> bool {
        self.named.iter().any(|gauged| only_matchup(gauged.check) == Some(matchup))
    }
}

fn only_matchup(check: &Check) -> Option<usize> {
    check.matchups().next().filter(|_| !check.is_of_means && !check.is_spread())
}

/// `win rate is 57.8%, and should be 60% to 80%`.
pub(super) fn shortfall(Gauged { check, value }: &Gauged<'_>) -> String {
    let (unit, (metric, _)) = (Unit::of(&check.gauge), metric_words(&check.gauge.name));
    let value = value.map_or("undefined".into(), |value| unit.figure(value));
    let verb = if check.is_spread() { "spreads over" } else { "is" };
    format!("{metric} {verb} {value}, and should be {}", unit.band(check.band))
}

impl Report<'_> {
    /// What a check is about, and the anchor of its card.
    fn subject(&self, check: &Check) -> (String, Option<String>) {
        match only_matchup(check) {
            Some(index) => (self.title_of(index), self.anchor(index)),
            None if check.is_spread() => (shown(&check.target), None),
            None => (shown(&check.subject()), None),
        }
    }

    pub(super) fn target_finding(&self) -> Option<Finding> {
        let all = || self.targets.aims.iter().flatten();
        let checks = Some(all().count() as u64).filter(|&checks| checks > 0)?;
        let missed = all().filter(|gauged| gauged.is_missed()).count() as u64;
        if missed == 0 {
            let evidence = html! { "They make " (counted(checks, "check")) " in all." };
            return Some(Finding {
                tone: Tone::Good,
                claim: "Every target is met".into(),
                evidence,
            });
        }
        let line = |gauged: &Gauged<'_>| {
            let (subject, anchor) = self.subject(gauged.check);
            html! { (linked(&subject, anchor.as_deref())) ": " (shortfall(gauged)) }
        };
        let lines: Vec<_> = self.targets.named.iter().map(line).collect();
        Some(Finding {
            tone: Tone::Bad,
            claim: format!(
                "Targets are missed in {} of {}",
                grouped(missed),
                counted(checks, "check")
            ),
            evidence: examples(&lines, missed),
        })
    }

    pub(super) fn target_plots(&self) -> Markup {
        let aims = &self.targets.aims;
        if aims.is_empty() {
            return html! {};
        }
        let body = plots(aims.iter().map(|aim| self.target_plot(aim)).collect());
        let lead = "Each dot should lie in its shaded band. These are this run's figures as they stand; \
                    fightlab check allows for noise, and plays more fights to settle a close call.";
        section("Targets", lead, body)
    }

    fn target_plot(&self, aim: &[Gauged<'_>]) -> Plot {
        let first = aim[0].check;
        let unit = Unit::of(&first.gauge);
        let dot = |gauged: &Gauged<'_>| {
            let (label, anchor) = match self.subject(gauged.check) {
                _ if first.is_spread() => ("best less worst".into(), None),
                subject => subject,
            };
            let figure = gauged.value.map_or("undefined".into(), |value| unit.figure(value));
            Dot {
                hover: format!("{label}: {figure}; the target is {}", unit.band(gauged.check.band)),
                tone: if gauged.is_missed() { Tone::Bad } else { Tone::Good },
                value: gauged.value,
                band: Some(gauged.check.band.ends()),
                label,
                anchor,
                figure,
                ..Dot::default()
            }
        };
        let dots: Vec<_> = aim.iter().take(MOST_ROWS).map(dot).collect();
        let met = grouped(aim.iter().filter(|gauged| !gauged.is_missed()).count() as u64);
        let (metric, band) = (metric_words(&first.gauge.name).0, unit.band(first.band));
        let spread = if first.is_spread() { " spread" } else { "" };
        let mut note =
            format!("{metric}{spread} {band}: {met} of {} met", grouped(aim.len() as u64));
        if aim.len() > MOST_ROWS {
            note += &format!("; the worst {MOST_ROWS} are drawn");
        }
        Plot::new(shown(&first.target), note, metric_title(&first.gauge.name), unit, dots)
    }
}
