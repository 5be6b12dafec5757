//! `compare --html`: the largest moves with their intervals, and what caused them.

use maud::{Markup, html};

use super::html_groups::{group_plots, target_finding, target_plots};
use super::text::{cause_rows, change_rows};
use crate::commands::compare::{ComparedMatchup, Move, Outcome, Presence};
use crate::commands::wording::counted_range;
use crate::metrics::Metric;
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::number::grouped;
use crate::report::page::{
    Finding, Tone, capitalised, count_with_verb, examples, findings, page, section, shown, table,
};
use crate::report::shift::Notation;
use crate::report::text::counted;
use crate::report::unit::{DisplayUnit, change_title, metric_title, metric_words};

const MOST_MATCHUPS: usize = 30;
const MOST_IN_DETAIL: usize = 6;
const MOST_ROWS: usize = 50;

pub(crate) fn comparison_html(outcome: &Outcome) -> String {
    let facts = &[
        counted(outcome.matchups.len() as u64, "matchup"),
        format!("{} a side", counted_range(&outcome.fights, "fight")),
        format!("seed {}", outcome.seed),
    ];
    let is_altered = |matchup: &&ComparedMatchup| !matchup.causes.is_empty();
    let altered: Vec<_> = outcome.matchups.iter().filter(is_altered).collect();
    let changes = change_rows(&altered);
    let more = html! {
        @if let more @ 1.. = changes.len().saturating_sub(MOST_ROWS) { p.aside { "And " (grouped(more as u64)) " more." } }
    };
    let body = html! {
        (findings(&headlines(outcome, &altered)))
        @if !altered.is_empty() {
            (table("What changed", &["value", "from", "to"], 1, &changes[..changes.len().min(MOST_ROWS)], more))
            (target_plots(outcome))
            (group_plots(outcome))
            (moves(outcome, &altered))
            @for matchup in altered.iter().take(MOST_IN_DETAIL) { (detail(outcome, matchup)) }
        }
        @if altered.len() > MOST_IN_DETAIL {
            p.aside {
                "Only the " (MOST_IN_DETAIL) " largest movers are shown in detail. "
                "--hero and --foe show others, and --format csv has every figure."
            }
        }
    };
    page("Before and after", facts, body)
}

fn headlines(outcome: &Outcome, altered: &[&ComparedMatchup]) -> Vec<Finding> {
    let metric = &outcome.metrics[0];
    let (words, _) = metric_words(&metric.name);
    let moved: Vec<_> = altered.iter().filter(|matchup| matchup.moves[0].is_clear()).collect();
    let lines = moved.iter().map(|it| format!("{}: {}", title(it), from_to(metric, it.moves[0])));
    let named = examples(lines, moved.len());
    let all = counted(outcome.matchups.len() as u64, "matchup");
    let (claim, evidence) = match (altered.len() as u64, moved.len() as u64) {
        (0, _) => {
            ("No matchup has changed".into(), html! { "Those on both sides have the same values." })
        }
        (reached, 0) => (
            format!("The {words} moved by no more than noise"),
            html! { "The change reaches " (grouped(reached)) " of " (all) "." },
        ),
        (_, count) if count == outcome.matchups.len() as u64 => {
            let place = if count == 1 { String::new() } else { format!(" in all {all}") };
            (format!("The {words} moved{place}"), named)
        }
        (_, count) => (format!("The {words} moved in {} of {all}", grouped(count)), named),
    };
    let mut findings = vec![Finding { tone: Tone::Plain, claim, evidence }];
    findings.extend(target_finding(outcome));
    for (presence, word) in [(Presence::Added, "new"), (Presence::Removed, "gone")] {
        let all = || outcome.matchups.iter().filter(|matchup| matchup.presence == presence);
        let count = all().count();
        findings.extend((count > 0).then(|| Finding {
            tone: Tone::Doubtful,
            claim: format!(
                "{} {word}",
                count_with_verb(count as u64, "matchup is", "matchups are")
            ),
            evidence: examples(all().map(title), count),
        }));
    }
    findings
}

fn title(matchup: &ComparedMatchup) -> String {
    shown(&matchup.names.title)
}

fn from_to(metric: &Metric, moved: Move) -> String {
    let notation = Notation::of(metric, [moved.difference]);
    format!("{} → {}", notation.value(moved.before), notation.value(moved.after))
}

fn labelled(label: String, metric: &Metric, moved: Move) -> Dot {
    Dot { figure: from_to(metric, moved), label, ..Dot::default() }
}

/// Draws a move as a percentage of the value before it.
fn relative_dot(&(metric, moved): &(&Metric, Move)) -> Dot {
    let mut dot = labelled(metric_title(&metric.name), metric, moved);
    let scale = moved.before.filter(|&before| before != 0.0).map(|before| 100.0 / before.abs());
    if let Some((difference, scale)) = moved.difference.zip(scale) {
        dot.value = Some(difference.value * scale);
        dot.range = difference.bounds.map(|(low, high)| (low * scale, high * scale));
    }
    dot
}

/// Draws the first metric of the largest movers: where it was and is, and by how much it moved.
fn moves(outcome: &Outcome, altered: &[&ComparedMatchup]) -> Markup {
    let metric = &outcome.metrics[0];
    let (name, unit) = (&metric.name, DisplayUnit::of(metric));
    let rows = altered.iter().take(MOST_MATCHUPS);
    let rows = rows.map(|matchup| (title(matchup), matchup.moves[0]));
    let levels = rows.clone().map(|(label, moved)| Dot {
        before: moved.before,
        value: moved.after,
        ..labelled(label, metric, moved)
    });
    let shifts = rows.map(|(label, moved)| Dot::of_shift(label, metric, moved.difference));
    let both = vec![
        plot("Before ○ and after ●", metric_title(name), unit, levels.collect()),
        plot("The change", change_title(name, unit), DisplayUnit::Change, shifts.collect()),
    ];
    let mut lead = "Both sides had the same luck. The line through a change is its 95% interval, \
                    and a grey dot is within noise."
        .to_owned();
    if altered.len() > MOST_MATCHUPS {
        let reached = grouped(altered.len() as u64);
        lead += &format!(
            " Of the {reached} matchups that the change reaches, these {MOST_MATCHUPS} moved most."
        );
    }
    section(&capitalised(&metric_words(name).0), &lead, plots(both))
}

fn detail(outcome: &Outcome, matchup: &ComparedMatchup) -> Markup {
    let mut moved = matchup.distinct_moves(&outcome.metrics);
    moved.retain(|(_, moved)| moved.is_clear());
    let size = |moved: Move| match moved.before.zip(moved.difference) {
        Some((before, shift)) => (shift.value / before).abs(),
        None => f64::INFINITY,
    };
    moved.sort_by(|a, b| size(b.1).total_cmp(&size(a.1)));
    let mut drawn = Vec::from_iter((!moved.is_empty()).then(|| {
        let dots = moved.iter().take(MOST_ROWS).map(relative_dot).collect();
        let axis = "Change (% of the value before)".into();
        plot("All that moved by more than noise", axis, DisplayUnit::Change, dots)
    }));
    if let Some((metric, mut rows)) = cause_rows(outcome, matchup) {
        // The last two are the interplay and the whole.
        rows.drain(MOST_ROWS.min(rows.len() - 2)..rows.len() - 2);
        let dot = |(cause, shift, remark): (&str, _, &str)| Dot {
            note: remark.into(),
            ..Dot::of_shift(shown(cause), metric, shift)
        };
        let axis = change_title(&metric.name, DisplayUnit::of(metric));
        let dots = rows.into_iter().map(dot).collect();
        drawn.push(plot("What each value does alone", axis, DisplayUnit::Change, dots));
    }
    let lead = if moved.is_empty() { "No metric moved by more than noise." } else { "" };
    section(&title(matchup), lead, plots(drawn))
}

fn plot(caption: &str, axis: String, unit: DisplayUnit, dots: Vec<Dot>) -> Plot {
    Plot::new(caption.into(), String::new(), axis, unit, dots)
}
