//! `weights --html`: what a point of each value is worth, heaviest first.

use std::cmp::Reverse;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::text::{no_effect, rate, remark};
use crate::commands::weights::{Outcome, Response, Weight, WeightRanking};
use crate::commands::wording::counted_range;
use crate::metrics::Metric;
use crate::report::chart::dot_plot::{Dot, Plot};
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, as_many_as_fit, findings, page, section, shown};
use crate::report::shift::Notation;
use crate::report::text::counted;
use crate::report::unit::{DisplayUnit, change_title, metric_words};

const MOST_ROWS: usize = 40;
const MOST_RANKINGS: usize = 60;
const MOST_FINDINGS: usize = 6;

pub(crate) fn weights_html(outcome: &Outcome) -> String {
    let Outcome { metric, rankings: all, .. } = outcome;
    let heaviest = if all.len() <= MOST_FINDINGS {
        all.iter().map(|ranking| finding(outcome, ranking)).collect()
    } else {
        most_often_heaviest(outcome)
    };
    let figures = all.iter().take(MOST_RANKINGS).map(|ranking| figure(outcome, ranking));
    let figures = as_many_as_fit(figures, all.len(), "ranking");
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
    let facts = [
        counted(all.len() as u64, "ranking"),
        format!("{} a matchup", counted_range(&outcome.fights, "fight")),
        format!("seed {}", outcome.seed),
    ];
    page("What a point is worth", &facts, body)
}

/// Names the values that head the most rankings.
fn most_often_heaviest(outcome: &Outcome) -> Vec<Finding> {
    let (metric, all) = (&outcome.metric, counted(outcome.rankings.len() as u64, "ranking"));
    let mut heads: IndexMap<Option<String>, Vec<&WeightRanking>> = IndexMap::new();
    for ranking in &outcome.rankings {
        let name = ranking.heaviest().map(|weight| shown(&weight.name));
        heads.entry(name).or_default().push(ranking);
    }
    heads.sort_by_key(|_, headed| Reverse(headed.len()));
    let (words, _) = metric_words(&metric.name);
    let gain = |ranking: &WeightRanking| ranking.heaviest()?.per_point;
    let size = |ranking: &WeightRanking| gain(ranking).map_or(0.0, |gain| gain.value.abs());
    let finding = |(name, headed): (Option<String>, Vec<&WeightRanking>)| {
        let count = format!("{} of {all}", grouped(headed.len() as u64));
        match name.zip(headed.into_iter().max_by(|a, b| size(a).total_cmp(&size(b)))) {
            Some((name, ranking)) => Finding {
                tone: Tone::Plain,
                claim: format!("{name} weighs most in {count}"),
                evidence: html! {
                    "A point moves the " (words) " furthest in " (subject(outcome, ranking)) ": "
                    (Dot::of_shift(name, metric, gain(ranking)).figure)
                    @if DisplayUnit::of(metric) == DisplayUnit::Share { " percentage points" } "."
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

fn subject(outcome: &Outcome, ranking: &WeightRanking) -> String {
    let (first, count) = (&ranking.matchups[0], ranking.matchups.len() as u64);
    let hero = shown(&first.hero);
    match first.name.as_ref().filter(|_| first.name != outcome.usual_name) {
        _ if count > 1 => format!("{hero}, mean of {}", counted(count, "matchup")),
        Some(name) => format!("{hero} vs {} ({})", shown(&first.foe), shown(name)),
        None => format!("{hero} vs {}", shown(&first.foe)),
    }
}

fn finding(outcome: &Outcome, ranking: &WeightRanking) -> Finding {
    let (subject, (words, _)) = (subject(outcome, ranking), metric_words(&outcome.metric.name));
    let Some(weight) = ranking.heaviest() else {
        return nothing_stands_out(format!("{subject}: nothing stands out"), &words);
    };
    let notation = Notation::of(&outcome.metric, [weight.per_point]);
    let after = ranking.value.zip(weight.per_point).map(|(now, gain)| now + gain.value);
    let evidence = html! {
        @if weight.response == Response::AtLimit {
            "It is at its limit."
        } @else {
            "Adding " (DisplayUnit::Plain.exact(weight.point)) " takes the " (words) " from "
            (notation.value(ranking.value)) " to " (notation.value(after)) "."
        }
    };
    let claim = format!("{subject}: {} weighs most", shown(&weight.name));
    Finding { tone: Tone::Plain, claim, evidence }
}

fn figure(outcome: &Outcome, ranking: &WeightRanking) -> Markup {
    let metric = &outcome.metric;
    let (idle, rows): (Vec<_>, Vec<_>) =
        ranking.weights.iter().partition(|weight| weight.response == Response::NoEffect);
    let now = Notation::of(metric, []).value(ranking.value);
    let mut note = format!("The {} is {now}.", metric_words(&metric.name).0);
    if let more @ 1.. = rows.len().saturating_sub(MOST_ROWS) {
        note += &format!(" Not drawn: {}.", counted(more as u64, "lighter value"));
    }
    let axis = change_title(&metric.name, DisplayUnit::of(metric));
    let dots = rows.iter().take(MOST_ROWS).map(|weight| dot(metric, ranking, weight)).collect();
    let mut plot = Plot::new(subject(outcome, ranking), note, axis, DisplayUnit::Change, dots);
    if !idle.is_empty() {
        plot.footnote = no_effect(idle.iter().map(|weight| shown(&weight.name)));
    }
    plot.draw()
}

fn dot(metric: &Metric, ranking: &WeightRanking, weight: &Weight) -> Dot {
    let mut notes = vec![format!("now {}", DisplayUnit::Plain.exact(weight.value))];
    if weight.point != 1.0 {
        notes.push(format!("a point is {}", DisplayUnit::Plain.exact(weight.point)));
    }
    if let Some((worth, unit)) = weight.worth.zip(ranking.unit())
        && weight.is_clear()
        && unit.path != weight.path
    {
        let less = if ranking.counts_fewer { " less" } else { "" };
        notes.push(format!("worth {}{less} {}", rate(worth.value), shown(&unit.name)));
    }
    notes.extend(Some(remark(metric, weight)).filter(|remark| !remark.is_empty()));
    Dot { note: notes.join(" · "), ..Dot::of_shift(shown(&weight.name), metric, weight.per_point) }
}
