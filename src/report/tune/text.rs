//! `tune`'s answer for the terminal: the values, the targets before and after, and what stands in the way.

use super::{aim_title, check_title, estimate, figures, metric_title, number_of, wanted};
use crate::commands::tune::{Problem, Side, Tuned};
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, printable, wrap};
use crate::scenario::{Check, VariableKind};
use crate::stats::sequential::{Judgement, Verdict};

/// A list of findings stops after this many.
const MOST_LISTED: usize = 12;

pub(crate) fn tuned_text(problem: &Problem, tuned: &Tuned, width: usize) -> String {
    let values = problem.values(&tuned.numbers);
    let changed = values.iter().filter(|(parameter, value)| parameter.value != *value).count();
    let changes = format!("{changed} of {}", counted(values.len() as u64, "value"));
    let test = format!("by the test of `check` on fresh fights (seed {})", tuned.fresh_seed);
    let (headline, verdict) = match (tuned.verdict(), changed) {
        (Verdict::Pass, 0) => {
            ("Nothing needs to change.".into(), format!("All targets are met, {test}."))
        }
        (Verdict::Pass, _) => {
            (format!("Change {changes}:"), format!("All targets are met, {test}."))
        }
        (verdict, _) => (
            if changed == 0 {
                "No change comes closer.".into()
            } else {
                format!("The closest it came changes {changes}:")
            },
            match verdict {
                Verdict::Fail => {
                    "The targets cannot be met within these bounds, as far as the search can tell."
                        .into()
                }
                _ => format!("Some targets are too close to call, {test}."),
            },
        ),
    };
    let mut blocks = vec![format!("{headline}\n")];
    blocks.extend((changed > 0).then(|| values_grid(problem, tuned, width)));
    blocks.push(targets_grid(problem, tuned, width));
    blocks.push(missed_checks(problem, &tuned.after, width));
    if tuned.verdict() == Verdict::Pass {
        let narrow =
            tuned.narrow.iter().map(|&check| standing(&problem.checks[check], &tuned.after[check]));
        blocks.push(list("Met, but with less than a tenth of the band to spare:", narrow, width));
    } else {
        blocks.extend(obstacles(problem, tuned, width));
    }
    blocks.push(wrap(&verdict, width, 0) + "\n");
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

fn values_grid(problem: &Problem, tuned: &Tuned, width: usize) -> String {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for (index, (variable, &number)) in problem.variables.iter().zip(&tuned.numbers).enumerate() {
        let mut changed = problem
            .values_of(index, number)
            .filter(|(parameter, value)| parameter.value != *value)
            .peekable();
        let is_shared = variable.motion != VariableKind::Value;
        if is_shared && changed.peek().is_some() {
            rows.push([
                variable.name.clone(),
                String::new(),
                String::new(),
                number_of(variable, number),
            ]);
        }
        for (parameter, value) in changed {
            let path = format!("{}{}", if is_shared { "· " } else { "" }, parameter.path);
            rows.push([
                path,
                parameter.value.to_string(),
                value.to_string(),
                change(parameter.value, value),
            ]);
        }
    }
    let column = |index: usize| rows.iter().map(move |row| row[index].clone());
    let columns = vec![
        Column::text("value", column(0)),
        Column::figures("before", column(1)),
        Column::figures("after", column(2)),
        Column::figures("change", column(3)),
    ];
    grid(columns, width)
}

/// In points for a small whole number, such as a class, and else in percent.
pub(super) fn change(before: f64, after: f64) -> String {
    let is_small_whole = before.fract() == 0.0
        && after.fract() == 0.0
        && before.abs() < 50.0
        && (after - before).abs() <= 5.0;
    if is_small_whole || before == 0.0 {
        return format!("{:+}", after - before);
    }
    let percent = (after - before) / before.abs() * 100.0;
    format!("{percent:+.*}%", usize::from(percent.abs() < 10.0))
}

/// A row for each metric of each target, with the least and the most of its checks.
fn targets_grid(problem: &Problem, tuned: &Tuned, width: usize) -> String {
    let aims = problem.aims(&Vec::from_iter(0..problem.checks.len()));
    let firsts = || aims.iter().map(|checks| &*problem.checks[checks[0]]);
    let extent = |checks: &Vec<usize>, judged: &[Judgement]| {
        let values: Option<Vec<f64>> =
            checks.iter().map(|&check| estimate(&judged[check])).collect();
        let Some(values) = values else { return "undefined".into() };
        let scale = problem.checks[checks[0]].metric.scale;
        let [least, most] = [f64::min, f64::max].map(|pick| {
            figures::value(values.iter().copied().reduce(pick).unwrap_or_default(), scale)
        });
        if least == most { least } else { format!("{least}–{most}") }
    };
    let met = |checks: &Vec<usize>| match (
        checks.iter().filter(|&&check| tuned.after[check].verdict == Verdict::Pass).count(),
        checks.len(),
    ) {
        (passed, all) if passed == all => "yes".into(),
        (0, _) => "no".into(),
        (passed, all) => format!("{passed}/{all}"),
    };
    let columns = vec![
        Column::text("target", firsts().map(|check| &*check.target)),
        Column::text("metric", firsts().map(metric_title)),
        Column::figures("wanted", firsts().map(wanted)),
        Column::figures("before", aims.iter().map(|checks| extent(checks, &tuned.before))),
        Column::figures("after", aims.iter().map(|checks| extent(checks, &tuned.after))),
        Column::figures("met", aims.iter().map(met)),
    ];
    grid(columns, width)
}

/// The checks that did not pass, those that fail first; empty if there are none.
pub(crate) fn missed_checks(problem: &Problem, judged: &[Judgement], width: usize) -> String {
    let with = |verdict| (0..judged.len()).filter(move |&check| judged[check].verdict == verdict);
    let line = |check: usize| {
        let remark = match judged[check].verdict {
            Verdict::Undecided => ": too close to call",
            _ if !problem.reaches(check) => ": no tunable value reaches it",
            _ => "",
        };
        standing(&problem.checks[check], &judged[check]) + remark
    };
    list("Not met:", with(Verdict::Fail).chain(with(Verdict::Undecided)).map(line), width)
}

fn standing(check: &Check, judged: &Judgement) -> String {
    let value = estimate(judged)
        .map_or("undefined".into(), |value| figures::value(value, check.metric.scale));
    format!("{} is {value} (wanted: {})", check_title(check), wanted(check))
}

/// The targets that conflict, and the bounds that bind.
pub(super) fn obstacle_lines(problem: &Problem, tuned: &Tuned) -> [Vec<String>; 2] {
    let conflict = |aims: &Vec<Vec<usize>>| {
        let title = |checks: &Vec<usize>| match checks[..] {
            [only] => check_title(&problem.checks[only]),
            _ => aim_title(&problem.checks[checks[0]]),
        };
        let titles: Vec<String> =
            aims.iter().map(|checks| format!("\"{}\"", title(checks))).collect();
        match &aims[..] {
            [checks] if checks.len() == 1 => format!("{} is out of reach even alone", titles[0]),
            [_] => format!("{} cannot hold for all its matchups at once, even alone", titles[0]),
            _ => format!("{} conflicts with {}", titles[0], titles[1..].join(" and ")),
        }
    };
    let bound = |&(index, side): &(usize, Side)| {
        let (variable, end) =
            (&problem.variables[index], if side == Side::Down { "lower" } else { "upper" });
        format!(
            "{} is at its {end} bound, {}",
            variable.name,
            number_of(variable, tuned.numbers[index])
        )
    };
    [tuned.conflicts.iter().map(conflict).collect(), tuned.binding.iter().map(bound).collect()]
}

fn obstacles(problem: &Problem, tuned: &Tuned, width: usize) -> [String; 2] {
    let [conflicts, bounds] = obstacle_lines(problem, tuned);
    [
        list(
            "Targets that conflict; loosen one of each, or let more values vary:",
            conflicts.into_iter(),
            width,
        ),
        list("Bounds that bind; widen them to come closer:", bounds.into_iter(), width),
    ]
}

fn list(heading: &str, items: impl Iterator<Item = String>, width: usize) -> String {
    let mut items: Vec<String> = items.collect();
    if items.is_empty() {
        return String::new();
    }
    if items.len() > MOST_LISTED {
        let more = items.len() - (MOST_LISTED - 1);
        items.splice(MOST_LISTED - 1.., [format!("and {more} more")]);
    }
    let lines = items.iter().map(|item| wrap(&format!("  {}", printable(item)), width, 4) + "\n");
    wrap(heading, width, 0) + "\n" + &lines.collect::<String>()
}
