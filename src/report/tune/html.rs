//! `tune --html`: the new values, and each target before and after.

use maud::{Markup, html};

use super::text::{change, obstacle_lines};
use super::{estimate, number_of};
use crate::commands::tune::{Problem, Tuned};
use crate::report::chart::aim::{Aim, tally};
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::number::grouped;
use crate::report::page::{
    Finding, Tone, agreeing, examples, findings, in_turn, page, section, shown, table,
};
use crate::report::run::data::Gauged;
use crate::report::text::{counted, printable};
use crate::report::unit::Unit;
use crate::stats::sequential::Verdict;

const MOST_VALUES: usize = 200;
const MOST_NAMED: usize = 3;

pub(crate) fn tuned_html(problem: &Problem, tuned: &Tuned) -> String {
    let values = problem.values(&tuned.numbers);
    let changed = values.iter().filter(|(parameter, value)| parameter.value != *value);
    let row = |path: &str, before: f64, after: f64| {
        let figures = [before.to_string(), after.to_string(), change(before, after)];
        [shown(path)].into_iter().chain(figures.map(|figure| figure.replace('-', "−"))).collect()
    };
    let rows: Vec<_> =
        changed.map(|(parameter, value)| row(&parameter.path, parameter.value, *value)).collect();
    let all = counted(values.len() as u64, "value");
    let changes = if rows.len() == values.len() {
        all
    } else {
        format!("{} of {all}", grouped(rows.len() as u64))
    };
    let more = html! {
        @if rows.len() > MOST_VALUES { p.aside { "These are the first " (MOST_VALUES) "; --format csv has them all." } }
    };
    let aims = worst_first(problem, tuned);
    let targets = plots(aims.iter().map(|checks| target_plot(problem, tuned, checks)).collect());
    let lead = "Each ring is a figure before, and each dot the same figure after. The shaded band is the target.";
    let body = html! {
        (findings(&headlines(problem, tuned, &aims, &changes)))
        (section("Targets", lead, targets))
        @if !rows.is_empty() {
            (section("Values", "", html! {
                (table("What to change", &["value", "before", "after", "change"], 1, &rows[..rows.len().min(MOST_VALUES)], more))
                (variable_plot(problem, tuned).draw())
            }))
        }
    };
    let facts = [
        counted(problem.checks.len() as u64, "check"),
        format!("confirmed on fresh fights of seed {}", tuned.fresh_seed),
    ];
    page("Tuning", &facts, body)
}

/// The checks of each target and metric, with those furthest from being met first.
fn worst_first(problem: &Problem, tuned: &Tuned) -> Vec<Vec<usize>> {
    let is_met = |check: usize| tuned.after[check].verdict == Verdict::Pass;
    let excess = |check: usize| {
        Gauged { check: &problem.checks[check], value: estimate(&tuned.after[check]) }.excess()
    };
    let mut aims = problem.aims(&Vec::from_iter(0..problem.checks.len()));
    for checks in &mut aims {
        checks.sort_by(|&a, &b| is_met(a).cmp(&is_met(b)).then(excess(b).total_cmp(&excess(a))));
    }
    aims
}

fn headlines(problem: &Problem, tuned: &Tuned, aims: &[Vec<usize>], changes: &str) -> Vec<Finding> {
    let claim = match tuned.verdict() {
        Verdict::Pass => "All targets are met",
        Verdict::Fail => "The targets cannot be met within these bounds",
        Verdict::Undecided => "Some targets are too close to call",
    };
    let failed =
        tuned.before.iter().filter(|judged| judged.verdict == Verdict::Fail).count() as u64;
    let evidence = html! {
        @if tuned.verdict() == Verdict::Pass { "It takes a change to " } @else { "The closest it came changes " }
        (changes) ". Before, " (counted(failed, "check")) " clearly failed."
    };
    let mut findings = vec![Finding { tone: tone(tuned.verdict()), claim: claim.into(), evidence }];
    let line = |index: usize| {
        let check = &problem.checks[index];
        let subject = if check.is_spread() { check.target.to_string() } else { check.subject() };
        format!("{}: {}", shown(&subject), Aim::of(check).standing(estimate(&tuned.after[index])))
    };
    let mut list = |claim: String, lines: Vec<String>, count: usize| {
        let named: Vec<Markup> =
            lines.iter().take(MOST_NAMED).map(|line| html! { (printable(line)) }).collect();
        let evidence = examples(&named, count as u64);
        findings.extend((count > 0).then_some(Finding { tone: Tone::Doubtful, claim, evidence }));
    };
    if tuned.verdict() == Verdict::Pass {
        let lines = tuned.narrow.iter().copied().take(MOST_NAMED).map(line).collect();
        list("With little room to spare".into(), lines, tuned.narrow.len());
        return findings;
    }
    let is_unmet = |check: &usize| tuned.after[*check].verdict != Verdict::Pass;
    let unmet = || aims.iter().map(|checks| checks.iter().copied().filter(is_unmet));
    let (named, count) = (in_turn(unmet(), MOST_NAMED), unmet().flatten().count());
    let claim = format!("{} not met", agreeing(count as u64, "check is", "checks are"));
    list(claim, named.into_iter().map(line).collect(), count);
    let claims = [
        "Targets that conflict: loosen one, or let more values vary",
        "Bounds that bind: widen them to come closer",
    ];
    for (claim, lines) in claims.into_iter().zip(obstacle_lines(problem, tuned)) {
        let count = lines.len();
        list(claim.into(), lines, count);
    }
    findings
}

fn tone(verdict: Verdict) -> Tone {
    match verdict {
        Verdict::Pass => Tone::Good,
        Verdict::Fail => Tone::Bad,
        Verdict::Undecided => Tone::Doubtful,
    }
}

fn target_plot(problem: &Problem, tuned: &Tuned, checks: &[usize]) -> Plot {
    let aim = Aim::of(&problem.checks[checks[0]]);
    let tone = |&index: &usize| tone(tuned.after[index].verdict);
    let dot = |index: &usize| {
        let [before, value] = [&tuned.before, &tuned.after].map(|judged| estimate(&judged[*index]));
        let [from, to] = [before, value].map(|value| aim.figure(value));
        let label = shown(&problem.checks[*index].subject());
        Dot {
            hover: format!("{label}: {from} before, {to} after"),
            figure: format!("{from} → {to}"),
            tone: tone(index),
            before,
            value,
            label,
            ..Dot::default()
        }
    };
    aim.plot(&tally(checks.iter().map(tone), "met"), checks.iter().map(dot))
}

/// Where each number that moved lies between its bounds.
fn variable_plot(problem: &Problem, tuned: &Tuned) -> Plot {
    let moved = problem
        .variables
        .iter()
        .zip(&tuned.numbers)
        .filter(|(variable, number)| variable.origin != **number);
    let dots = moved.take(MOST_VALUES).map(|(variable, &number)| {
        let (min, max) = (variable.domain.min, variable.domain.max);
        let place = |number: f64| (max > min).then(|| (number - min) / (max - min));
        let [from, to, least, most] =
            [variable.origin, number, min, max].map(|number| number_of(variable, number));
        Dot {
            label: shown(&variable.name),
            note: format!("{least} to {most}"),
            hover: format!("{}: {from} before, {to} after", shown(&variable.name)),
            figure: format!("{from} → {to}"),
            before: place(variable.origin),
            value: place(number),
            band: Some((0.0, 1.0)),
            ..Dot::default()
        }
    });
    let axis = "From the lower bound to the upper".into();
    Plot::new(
        "How much of its room each took".into(),
        String::new(),
        axis,
        Unit::Share,
        dots.collect(),
    )
}
