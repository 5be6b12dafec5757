//! `tune --html`: the new values, and each target before and after.

use maud::html;

use super::text::{binding_lines, change, conclusion, conflict_lines, number_of};
use crate::commands::tune::{JudgedCheck, Outcome, TunedValue, TunedVariable};
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::chart::target::{TargetView, count_note};
use crate::report::number::grouped;
use crate::report::page::{
    Finding, MOST_NAMED, Tone, count_with_verb, examples, findings, page, round_robin, section,
    shown, table,
};
use crate::report::text::{counted, printable};
use crate::report::unit::DisplayUnit;
use crate::stats::sequential::Verdict;

const MOST_VALUES: usize = 200;

pub(crate) fn tuned_html(outcome: &Outcome) -> String {
    let row = |value: &TunedValue| {
        let figures = [value.before.to_string(), value.after.to_string(), change(value)];
        let figures = figures.map(|figure| figure.replace('-', "−"));
        [shown(&value.path)].into_iter().chain(figures).collect()
    };
    let rows: Vec<_> = outcome.changed_values().map(row).collect();
    let count = outcome.values().count();
    let all = counted(count as u64, "value");
    let changes =
        if rows.len() == count { all } else { format!("{} of {all}", grouped(rows.len() as u64)) };
    let more = html! {
        @if rows.len() > MOST_VALUES { p.aside { "These are the first " (MOST_VALUES) "; --format csv has them all." } }
    };
    let aims = worst_first(outcome);
    let targets = plots(aims.iter().map(|checks| target_plot(outcome, checks)).collect());
    let lead = "Each ring is a figure before, and each dot the same figure after. The shaded band is the target.";
    let body = html! {
        (findings(&headlines(outcome, &aims, &changes)))
        (section("Targets", lead, targets))
        @if !rows.is_empty() {
            (section("Values", "", html! {
                (table("What to change", &["value", "before", "after", "change"], 1, &rows[..rows.len().min(MOST_VALUES)], more))
                (variable_plot(outcome).draw())
            }))
        }
    };
    let facts = [
        counted(outcome.after.len() as u64, "check"),
        format!("confirmed on fresh fights of seed {}", outcome.fresh_seed),
    ];
    page("Tuning", &facts, body)
}

/// Sorts the checks of each aim, with those furthest from being met first.
fn worst_first(outcome: &Outcome) -> Vec<Vec<usize>> {
    let is_met = |check: usize| outcome.after[check].verdict == Verdict::Pass;
    let excess = |check: usize| outcome.after[check].band.excess(outcome.after[check].value);
    let mut aims = outcome.aims.clone();
    for checks in &mut aims {
        checks.sort_by(|&a, &b| is_met(a).cmp(&is_met(b)).then(excess(b).total_cmp(&excess(a))));
    }
    aims
}

fn headlines(outcome: &Outcome, aims: &[Vec<usize>], changes: &str) -> Vec<Finding> {
    let tone = match outcome.verdict {
        Verdict::Fail if outcome.stop.is_some() => Tone::Doubtful,
        verdict => tone(verdict),
    };
    let failed =
        outcome.before.iter().filter(|judged| judged.verdict == Verdict::Fail).count() as u64;
    let evidence = html! {
        @if outcome.verdict == Verdict::Pass { "It takes a change to " } @else { "The closest it came changes " }
        (changes) ". Before, " (counted(failed, "check")) " clearly failed."
    };
    let mut findings = vec![Finding { tone, claim: conclusion(outcome).into(), evidence }];
    let line = |index: usize| {
        let check = &outcome.after[index];
        let (view, evidence) = (view_of(check), check.evidence.as_ref());
        format!("{}: {}", view.heading(&check.subject), view.describe(check.value, evidence))
    };
    let mut list = |claim: String, lines: Vec<String>, count: usize| {
        let evidence = examples(lines.iter().map(|line| printable(line)), count);
        findings.extend((count > 0).then_some(Finding { tone: Tone::Doubtful, claim, evidence }));
    };
    if outcome.verdict == Verdict::Pass {
        let lines = outcome.narrow.iter().copied().take(MOST_NAMED).map(line).collect();
        list("With little room to spare".into(), lines, outcome.narrow.len());
        return findings;
    }
    let is_unmet = |check: &usize| outcome.after[*check].verdict != Verdict::Pass;
    let unmet = || aims.iter().map(|checks| checks.iter().copied().filter(is_unmet));
    let (named, count) = (round_robin(unmet(), MOST_NAMED), unmet().flatten().count());
    let claim = format!("{} not met", count_with_verb(count as u64, "check is", "checks are"));
    list(claim, named.into_iter().map(line).collect(), count);
    let (conflicts, bounds) = (conflict_lines(outcome), binding_lines(outcome));
    let claim = "Targets that conflict: loosen one, or let more values vary";
    list(claim.into(), conflicts, outcome.conflicts.len());
    list("Bounds that bind: widen them to come closer".into(), bounds, outcome.binding.len());
    findings
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Pass => Tone::Good,
        Verdict::Fail => Tone::Bad,
        Verdict::Undecided => Tone::Doubtful,
    }
}

fn view_of(check: &JudgedCheck) -> TargetView<'_> {
    let JudgedCheck { ref target, ref metric, band, statistic, .. } = *check;
    TargetView { target, metric, band, statistic }
}

fn target_plot(outcome: &Outcome, checks: &[usize]) -> Plot {
    let view = view_of(&outcome.after[checks[0]]);
    let tone = |&index: &usize| tone(outcome.after[index].verdict);
    let dot = |index: &usize| {
        let [before, value] = [&outcome.before, &outcome.after].map(|judged| judged[*index].value);
        let [from, to] = [before, value].map(|value| view.figure(value));
        let label = shown(&outcome.after[*index].subject);
        Dot {
            hover: Some(format!("{label}: {from} before, {to} after")),
            figure: format!("{from} → {to}"),
            tone: tone(index),
            before,
            value,
            label,
            ..Dot::default()
        }
    };
    view.plot(&count_note(checks.iter().map(tone), "met"), checks.iter().map(dot))
}

/// Shows where each number that moved lies between its bounds.
fn variable_plot(outcome: &Outcome) -> Plot {
    let moved = outcome.variables.iter().filter(|tuned| tuned.variable.origin != tuned.number);
    let dots = moved.take(MOST_VALUES).map(|&TunedVariable { ref variable, number, .. }| {
        let (min, max) = (variable.domain.min, variable.domain.max);
        let place = |number: f64| (max > min).then(|| (number - min) / (max - min));
        let [from, to, least, most] =
            [variable.origin, number, min, max].map(|number| number_of(variable, number));
        Dot {
            label: shown(&variable.name),
            note: format!("{least} to {most}"),
            hover: Some(format!("{}: {from} before, {to} after", shown(&variable.name))),
            figure: format!("{from} → {to}"),
            before: place(variable.origin),
            value: place(number),
            band: Some((0.0, 1.0)),
            ..Dot::default()
        }
    });
    let axis = "From the lower bound to the upper".into();
    let caption = "How much of its room each took".into();
    Plot::new(caption, String::new(), axis, DisplayUnit::Share, dots.collect())
}
