//! `weights --html`: what a point of each value is worth, heaviest first.

use maud::{Markup, html};

use super::dot_plot::{Dot, Plot};
use super::page::{Finding, Tone, findings, page, section, shown, within};
use super::run::versus;
use super::unit::{Unit, change_title, metric_words};
use crate::analysis::{Metric, Shape, Shift, Weight, Weights};
use crate::output::shift::Notation;
use crate::output::text::counted;
use crate::output::weights::{rate, remark};
use crate::scenario::Scenario;

const MOST_ROWS: usize = 40;
const MOST_FINDINGS: usize = 6;

pub(crate) fn weights_html(scenario: &Scenario, metric: &Metric, all: &[Weights<'_>]) -> String {
    let rankings = || all.iter().map(|weights| Ranking { scenario, metric, weights });
    let heaviest: Vec<_> =
        rankings().take(MOST_FINDINGS).map(|ranking| ranking.finding()).collect();
    let figures = within(rankings().map(|ranking| ranking.figure()), all.len(), "ranking");
    let lead = format!(
        "The dot is what one more point does to the {}, and the line through it is its 95% interval. A grey dot is within noise.",
        metric_words(&metric.name).0
    );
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

struct Ranking<'a> {
    scenario: &'a Scenario,
    metric: &'a Metric,
    weights: &'a Weights<'a>,
}

impl Ranking<'_> {
    fn subject(&self) -> String {
        match self.weights.pairings[..] {
            [pairing] => versus(self.scenario, pairing),
            ref several => format!(
                "{}, mean of {}",
                shown(&self.scenario.fighters()[several[0].hero].name),
                counted(several.len() as u64, "matchup")
            ),
        }
    }

    fn name(&self, weight: &Weight) -> String {
        let has_one_owner =
            self.weights.ranked.iter().all(|other| other.knob.owner == weight.knob.owner);
        shown(&if has_one_owner { weight.knob.name() } else { weight.knob.path.clone() })
    }

    fn finding(&self) -> Finding {
        let (subject, (words, _)) = (self.subject(), metric_words(&self.metric.name));
        let is_clear = |weight: &&Weight| weight.per_point.is_some_and(Shift::is_clear);
        let Some(weight) = self.weights.ranked.iter().find(is_clear) else {
            let evidence = html! { "No point moves the " (words) " by more than noise." };
            return Finding {
                tone: Tone::Doubtful,
                claim: format!("{subject}: nothing stands out"),
                evidence,
            };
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
        let axis = change_title(&metric.name, Unit::of_metric(metric));
        let dots = rows.iter().take(MOST_ROWS).map(|weight| self.dot(weight)).collect();
        let mut plot = Plot::new(self.subject(), note, axis, Unit::Change, dots);
        if !idle.is_empty() {
            let names: Vec<_> = idle.into_iter().map(|weight| self.name(weight)).collect();
            plot.footnote = format!("No effect here: {}.", names.join(", "));
        }
        plot.draw()
    }

    fn dot(&self, weight: &Weight) -> Dot {
        let mut notes = vec![format!("now {}", Unit::Plain.exact(weight.knob.value))];
        if weight.point != 1.0 {
            notes.push(format!("a point is {}", Unit::Plain.exact(weight.point)));
        }
        let unit = self.weights.unit.map(|unit| &self.weights.ranked[unit]);
        if let Some((worth, unit)) = weight.worth.zip(unit)
            && weight.per_point.is_some_and(Shift::is_clear)
            && unit.knob.path != weight.knob.path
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
