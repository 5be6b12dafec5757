//! `tune --html`: the new values, and each target before and after.

use maud::{Markup, html};

use super::text::{change, obstacle_lines, standing};
use super::{estimate, number_of};
use crate::analysis::{Problem, Tuned, Verdict};
use crate::output::html::dot_plot::{Dot, Plot, plots};
use crate::output::html::page::{Finding, Tone, examples, findings, page, section, shown, table};
use crate::output::html::unit::{Unit, metric_title, metric_words};
use crate::output::{counted, grouped, printable};

const MOST_ROWS: usize = 15;
const MOST_VALUES: usize = 200;
const MOST_NAMED: usize = 5;

pub(crate) fn tuned_html(problem: &Problem, tuned: &Tuned) -> String {
    let values = problem.values(&tuned.numbers);
    let changed = values.iter().filter(|(knob, value)| knob.value != *value);
    let row = |path: &str, before: f64, after: f64| {
        vec![shown(path), before.to_string(), after.to_string(), change(before, after)]
    };
    let rows: Vec<_> = changed.map(|(knob, value)| row(&knob.path, knob.value, *value)).collect();
    let changes =
        format!("{} of {}", grouped(rows.len() as u64), counted(values.len() as u64, "value"));
    let more = html! {
        @if rows.len() > MOST_VALUES { p.aside { "These are the first " (MOST_VALUES) "; --format csv has them all." } }
    };
    let aims = problem.aims(&Vec::from_iter(0..problem.checks.len()));
    let targets =
        plots(aims.into_iter().map(|checks| target_plot(problem, tuned, checks)).collect());
    let lead = "Each ring is a figure before, and each dot the same figure after. The shaded band is the target.";
    let body = html! {
        (findings(&headlines(problem, tuned, &changes)))
        (section("Targets", lead, targets))
        @if !rows.is_empty() {
            (section("Values", "", html! {
                (table("What to change", &["value", "before", "after", "change"], 1, &rows[..rows.len().min(MOST_VALUES)], more))
                (dial_plot(problem, tuned).draw())
            }))
        }
    };
    let facts = [
        counted(problem.checks.len() as u64, "check"),
        format!("confirmed on fresh fights of seed {}", tuned.fresh_seed),
    ];
    page("Tuning", &facts, body)
}

fn headlines(problem: &Problem, tuned: &Tuned, changes: &str) -> Vec<Finding> {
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
    let line = |check: usize| standing(&problem.checks[check], &tuned.after[check]);
    let unmet = (0..tuned.after.len()).filter(|&check| tuned.after[check].verdict != Verdict::Pass);
    let lists = if tuned.verdict() == Verdict::Pass {
        vec![("With little room to spare", tuned.narrow.iter().copied().map(line).collect())]
    } else {
        let [conflicts, bounds] = obstacle_lines(problem, tuned);
        vec![
            ("Not met", unmet.map(line).collect()),
            ("Targets that conflict: loosen one, or let more values vary", conflicts),
            ("Bounds that bind: widen them to come closer", bounds),
        ]
    };
    for (claim, lines) in
        lists.into_iter().filter(|(_, lines): &(_, Vec<String>)| !lines.is_empty())
    {
        let named: Vec<Markup> =
            lines.iter().take(MOST_NAMED).map(|line| html! { (printable(line)) }).collect();
        let evidence = examples(&named, lines.len() as u64);
        findings.push(Finding { tone: Tone::Doubtful, claim: claim.into(), evidence });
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

fn target_plot(problem: &Problem, tuned: &Tuned, checks: Vec<usize>) -> Plot {
    let first = &problem.checks[checks[0]];
    let unit = Unit::of(&first.gauge);
    let dot = |&index: &usize| {
        let (check, after) = (&problem.checks[index], &tuned.after[index]);
        let values = [estimate(&tuned.before[index]), estimate(after)];
        let [from, to] =
            values.map(|value| value.map_or("undefined".into(), |value| unit.figure(value)));
        let label = shown(&check.subject());
        Dot {
            hover: format!("{label}: {from} before, {to} after"),
            figure: format!("{from} → {to}"),
            tone: tone(after.verdict),
            before: values[0],
            value: values[1],
            band: Some(check.band.ends()),
            label,
            ..Dot::default()
        }
    };
    let mut dots: Vec<_> = checks.iter().map(dot).collect();
    let met = dots.iter().filter(|dot| dot.tone == Tone::Good).count();
    let travel = |dot: &Dot| dot.before.zip(dot.value).map_or(0.0, |(from, to)| (to - from).abs());
    dots.sort_by(|a, b| {
        (a.tone == Tone::Good).cmp(&(b.tone == Tone::Good)).then(travel(b).total_cmp(&travel(a)))
    });
    let (metric, spread) =
        (metric_words(&first.gauge.name).0, if first.is_spread() { " spread" } else { "" });
    let mut note =
        format!("{metric}{spread} {}: {met} of {} met", unit.band(first.band), dots.len());
    if dots.len() > MOST_ROWS {
        note += &format!("; drawn are {MOST_ROWS}, those that are missed or moved most");
    }
    dots.truncate(MOST_ROWS);
    Plot::new(shown(&first.target), note, metric_title(&first.gauge.name), unit, dots)
}

/// Where each number that moved lies between its bounds.
fn dial_plot(problem: &Problem, tuned: &Tuned) -> Plot {
    let moved =
        problem.dials.iter().zip(&tuned.numbers).filter(|(dial, number)| dial.origin != **number);
    let dots = moved.take(MOST_VALUES).map(|(dial, &number)| {
        let (min, max) = (dial.span.min, dial.span.max);
        let place = |number: f64| (max > min).then(|| (number - min) / (max - min));
        let [from, to, least, most] =
            [dial.origin, number, min, max].map(|number| number_of(dial, number));
        Dot {
            label: shown(&dial.name),
            note: format!("{least} to {most}"),
            hover: format!("{}: {from} before, {to} after", shown(&dial.name)),
            figure: format!("{from} → {to}"),
            before: place(dial.origin),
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
