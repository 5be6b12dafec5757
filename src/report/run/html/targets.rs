//! The scenario's targets, against this run's figures.

use std::collections::HashMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::Report;
use crate::report::chart::aim::{Aim, tally};
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, examples, in_turn, linked, section, shown};
use crate::report::run::data::{Gauged, RunReport};
use crate::report::text::counted;
use crate::scenario::Check;

const MOST_NAMED: usize = 3;

pub(super) struct Targets<'a> {
    /// The checks of each target and metric, worst first; those with a miss come first.
    aims: Vec<Vec<Gauged<'a>>>,
    /// The worst misses of each aim, as far as the findings go.
    named: Vec<Gauged<'a>>,
    /// Of the matchups on the map, by index.
    missed: HashMap<usize, Vec<Gauged<'a>>>,
}

impl<'a> Targets<'a> {
    pub fn of(gallery: &'a RunReport<'a>) -> Self {
        let mut missed: HashMap<_, Vec<_>> =
            gallery.map.patches.values().map(|patch| (patch.shown.index, Vec::new())).collect();
        let mut aims: IndexMap<_, Vec<_>> = IndexMap::new();
        for gauged in gallery.targets() {
            let check = gauged.check;
            aims.entry((&check.target, &check.metric.name, check.is_spread()))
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
        let misses = aims.iter().map(|aim| aim.iter().copied().filter(Gauged::is_missed));
        let named = in_turn(misses, MOST_NAMED);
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

pub(super) fn shortfall(gauged: &Gauged<'_>) -> String {
    Aim::of(gauged.check).standing(gauged.value)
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

    fn target_plot(&self, checks: &[Gauged<'_>]) -> Plot {
        let aim = Aim::of(checks[0].check);
        let tone = |gauged: &Gauged<'_>| if gauged.is_missed() { Tone::Bad } else { Tone::Good };
        let dot = |gauged: &Gauged<'_>| {
            let (label, anchor) = self.subject(gauged.check);
            Dot {
                hover: format!("{label}: {}", shortfall(gauged)),
                tone: tone(gauged),
                value: gauged.value,
                figure: aim.figure(gauged.value),
                label,
                anchor,
                ..Dot::default()
            }
        };
        aim.plot(&tally(checks.iter().map(tone), "met"), checks.iter().map(dot))
    }
}
