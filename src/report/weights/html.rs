//! `weights --html`: what a point of each value is worth, heaviest first.

use std::cmp::Reverse;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{rate, remark};
use crate::commands::weights::{Shape, Weight, Weights};
use crate::metrics::Metric;
use crate::report::chart::dot_plot::{Dot, Plot};
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, findings, page, section, shown, within};
use crate::report::run::labels::versus;
use crate::report::shift::Notation;
use crate::report::text::counted;
use crate::report::unit::{Unit, change_title, metric_words};
use crate::scenario::Scenario;
use crate::stats::paired::Difference;

const MOST_ROWS: usize = 40;
const MOST_RANKINGS: usize = 60;
const MOST_FINDINGS: usize = 6;

pub(crate) fn weights_html(scenario: &Scenario, metric: &Metric, all: &[Weights<'_>]) -> String {
    let rankings = || all.iter().map(|weights| Ranking { scenario, metric, weights });
    let heaviest = if all.len() <= MOST_FINDINGS {
        rankings().map(|ranking| ranking.finding()).collect()
    } else {
        most_often_heaviest(metric, rankings())
    };
    let figures = rankings().take(MOST_RANKINGS).map(|ranking| ranking.figure());
    let figures = within(figures, all.len(), "ranking");
    let mut lead = format!(
        "The dot is what one more point does to the {}, and the line through it is its 95% interval. A grey dot is within noise.",
        metric_words(&metric.name).0
    );
    if all.len() > MOST_RANKINGS {
        lead += " Only the first rankings are drawn: --hero and --foe pick others, and --mean gives one for each hero.";
    }
    let body = html! {
        (findings(&heaviest))
        (section("Weights", &lead, html! { div.figures { (figures) } }))
    };
    let settings = scenario.settings();
    let facts = [
        counted(all.len() as u64, "ranking"),
        format!("{} a matchup", counted(settings.fights, "fight")),
        format!("seed {}", settings.seed),
    ];
    page("What a point is worth", &facts, body)
}

/// The values that head the most rankings.
fn most_often_heaviest<'a>(
    metric: &Metric,
    rankings: impl ExactSizeIterator<Item = Ranking<'a>>,
) -> Vec<Finding> {
    let all = counted(rankings.len() as u64, "ranking");
    let mut heads: IndexMap<Option<String>, Vec<(String, Option<Difference>)>> = IndexMap::new();
    for ranking in rankings {
        let weight = ranking.heaviest();
        let headed = heads.entry(weight.map(|weight| ranking.name(weight))).or_default();
        headed.push((ranking.subject(), weight.and_then(|weight| weight.per_point)));
    }
    heads.sort_by_key(|_, headed| Reverse(headed.len()));
    let (words, _) = metric_words(&metric.name);
    let finding = |(name, headed): (Option<String>, Vec<(String, Option<Difference>)>)| {
        let count = format!("{} of {all}", grouped(headed.len() as u64));
        let size = |shift: &Option<Difference>| shift.map_or(0.0, |shift| shift.value.abs());
        match name.zip(headed.into_iter().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)))) {
            Some((name, (subject, shift))) => Finding {
                tone: Tone::Plain,
                claim: format!("{name} weighs most in {count}"),
                evidence: html! {
                    "A point moves the " (words) " furthest in " (subject) ": "
                    (Dot::of_shift(name, metric, shift).figure)
                    @if Unit::of(metric) == Unit::Share { " percentage points" } "."
                },
            },
            None => nothing_stands_out(format!("Nothing stands out in {count}"), &words),
        }
    };
    heads.into_iter().take(MOST_FINDINGS).map(finding).collect()
}

fn nothing_stands_out(claim: String, metric: &str) -> Finding {
    let evidence = html! { "No point moves the " (metric) " by more than noise." };
    Finding { tone: Tone::Doubtful, claim, evidence }
}

struct Ranking<'a> {
    scenario: &'a Scenario,
    metric: &'a Metric,
    weights: &'a Weights<'a>,
}

impl Ranking<'_> {
    fn subject(&self) -> String {
        match self.weights.matchups[..] {
            [matchup] => versus(self.scenario, matchup),
            ref several => format!(
                "{}, mean of {}",
                shown(&self.scenario.fighters()[several[0].hero].name),
                counted(several.len() as u64, "matchup")
            ),
        }
    }

    fn name(&self, weight: &Weight) -> String {
        let has_one_owner =
            self.weights.ranked.iter().all(|other| other.parameter.owner == weight.parameter.owner);
        shown(&if has_one_owner { weight.parameter.name() } else { weight.parameter.path.clone() })
    }

    /// Of those that do more than noise.
    fn heaviest(&self) -> Option<&Weight> {
        self.weights.ranked.iter().find(|weight| weight.per_point.is_some_and(Difference::is_clear))
    }

    fn finding(&self) -> Finding {
        let (subject, (words, _)) = (self.subject(), metric_words(&self.metric.name));
        let Some(weight) = self.heaviest() else {
            return nothing_stands_out(format!("{subject}: nothing stands out"), &words);
        };
        let notation = Notation::of(self.metric, [weight.per_point]);
        let after = self.weights.value.zip(weight.per_point).map(|(now, shift)| now + shift.value);
        let evidence = html! {
            @if weight.shape == Shape::AtLimit {
                "It is at its limit."
            } @else {
                "Adding " (Unit::Plain.exact(weight.point)) " takes the " (words) " from "
                (notation.value(self.weights.value)) " to " (notation.value(after)) "."
            }
        };
        Finding {
            tone: Tone::Plain,
            claim: format!("{subject}: {} weighs most", self.name(weight)),
            evidence,
        }
    }

    fn figure(&self) -> Markup {
        let Self { metric, weights, .. } = *self;
        let (idle, rows): (Vec<_>, Vec<_>) =
            weights.ranked.iter().partition(|weight| weight.shape == Shape::NoEffect);
        let mut note = format!(
            "The {} is {}.",
            metric_words(&metric.name).0,
            Notation::of(metric, []).value(weights.value)
        );
        if let more @ 1.. = rows.len().saturating_sub(MOST_ROWS) {
            note += &format!(" Not drawn: {}.", counted(more as u64, "lighter value"));
        }
        let axis = change_title(&metric.name, Unit::of(metric));
        let dots = rows.iter().take(MOST_ROWS).map(|weight| self.dot(weight)).collect();
        let mut plot = Plot::new(self.subject(), note, axis, Unit::Change, dots);
        if !idle.is_empty() {
            let names: Vec<_> = idle.into_iter().map(|weight| self.name(weight)).collect();
            plot.footnote = format!("No effect here: {}.", names.join(", "));
        }
        plot.draw()
    }

    fn dot(&self, weight: &Weight) -> Dot {
        let mut notes = vec![format!("now {}", Unit::Plain.exact(weight.parameter.value))];
        if weight.point != 1.0 {
            notes.push(format!("a point is {}", Unit::Plain.exact(weight.point)));
        }
        let unit = self.weights.unit.map(|unit| &self.weights.ranked[unit]);
        if let Some((worth, unit)) = weight.worth.zip(unit)
            && weight.per_point.is_some_and(Difference::is_clear)
            && unit.parameter.path != weight.parameter.path
        {
            notes.push(format!("worth {} {}", rate(worth.value), self.name(unit)));
        }
        notes.extend(Some(remark(self.metric, weight)).filter(|remark| !remark.is_empty()));
        Dot {
            note: notes.join(" · "),
            ..Dot::of_shift(self.name(weight), self.metric, weight.per_point)
        }
    }
}
