//! `tune` and `ranges` for the terminal: the values, the targets, and what stands in the way.

use crate::commands::ranges::{self, RangeStop, SafeRange};
use crate::commands::tune::{Direction, JudgedCheck, Outcome, Stop, TunedValue, TunedVariable};
use crate::report::figures;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, paragraph};
use crate::scenario::{SearchVariable, VariableKind};
use crate::stats::sequential::Verdict;

/// A list of findings stops after this many.
const MOST_LISTED: usize = 12;

pub(crate) fn tuned_text(outcome: &Outcome, width: usize) -> String {
    let changed = outcome.changed_values().count();
    let changes = format!("{changed} of {}", counted(outcome.values().count() as u64, "value"));
    let mut blocks = vec![match (outcome.verdict, changed) {
        (Verdict::Pass, 0) => "Nothing needs to change.\n".into(),
        (Verdict::Pass, _) => format!("Change {changes}:\n"),
        _ if outcome.stop.is_some() => format!("The best so far changes {changes}:\n"),
        (_, 0) => "No change comes closer.\n".into(),
        _ => format!("The closest it came changes {changes}:\n"),
    }];
    blocks.extend((changed > 0).then(|| values_grid(outcome, width)));
    blocks.extend([targets_grid(outcome, width), missed_checks(&outcome.after, width)]);
    if outcome.verdict == Verdict::Pass {
        let narrow = outcome.narrow.iter().map(|&check| standing(&outcome.after[check])).collect();
        blocks.push(list("Met, but with less than a tenth of the band to spare:", narrow, width));
    } else {
        let heading = "Targets that conflict; loosen one of each, or let more values vary:";
        blocks.push(list(heading, conflict_lines(outcome), width));
        let heading = "Bounds that bind; widen them to come closer:";
        blocks.push(list(heading, binding_lines(outcome), width));
    }
    let test = format!("by the test of `check` on fresh fights (seed {})", outcome.fresh_seed);
    let ending = match (outcome.verdict, outcome.stop) {
        (Verdict::Pass, _) => &format!(", {test}.{}", unjudged(outcome.left_out)),
        (_, Some(Stop::Time)) => ". Allow more with --time.",
        (_, Some(Stop::Request)) => ".",
        (Verdict::Fail, None) => ", as far as the search can tell.",
        (Verdict::Undecided, None) => &format!(", {test}."),
    };
    blocks.push(paragraph(&format!("{}{ending}", conclusion(outcome)), width, 0));
    if outcome.verdict == Verdict::Pass && outcome.stop.is_some() {
        let note = "The search was cut short. A whole one may find a smaller or rounder change.";
        blocks.push(paragraph(note, width, 0));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n")
}

pub(super) fn conclusion(outcome: &Outcome) -> &'static str {
    match (outcome.verdict, outcome.stop) {
        (Verdict::Pass, _) if outcome.left_out == 0 => "All targets are met",
        (Verdict::Pass, _) => "The targets that the filters keep are met",
        (_, Some(Stop::Time)) => "The time ran out before the targets were shown to be met",
        (_, Some(Stop::Request)) => {
            "The search was stopped before the targets were shown to be met"
        }
        (Verdict::Fail, None) => "The targets cannot be met within these bounds",
        (Verdict::Undecided, None) => "Some targets are too close to call",
    }
}

/// Gives a sentence to append, which is empty if every check was judged.
fn unjudged(left_out: usize) -> String {
    match left_out as u64 {
        0 => String::new(),
        count => format!(" The filters leave out {}, which may fail.", counted(count, "check")),
    }
}

fn values_grid(outcome: &Outcome, width: usize) -> String {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for TunedVariable { variable, number, values, .. } in &outcome.variables {
        let is_shared = variable.kind != VariableKind::Value;
        if is_shared && values.iter().any(TunedValue::is_changed) {
            rows.push([variable.name.clone(), "".into(), "".into(), number_of(variable, *number)]);
        }
        for value in values.iter().filter(|value| value.is_changed()) {
            let path = format!("{}{}", if is_shared { "· " } else { "" }, value.path);
            rows.push([path, value.before.to_string(), value.after.to_string(), change(value)]);
        }
    }
    let column = |index: usize| rows.iter().map(move |row| &row[index]);
    let columns = vec![
        Column::text("value", column(0)),
        Column::figures("before", column(1)),
        Column::figures("after", column(2)),
        Column::figures("change", column(3)),
    ];
    grid(columns, width)
}

/// Each metric of each target has a row, with the least and the most of its checks.
fn targets_grid(Outcome { aims, before, after, .. }: &Outcome, width: usize) -> String {
    let firsts = || aims.iter().map(|checks| &after[checks[0]]);
    let is_met = |check: &&usize| after[**check].verdict == Verdict::Pass;
    let met = |checks: &Vec<usize>| match checks.iter().filter(is_met).count() {
        passed if passed == checks.len() => "yes".to_owned(),
        0 => "no".into(),
        passed => format!("{passed}/{}", checks.len()),
    };
    let columns = vec![
        Column::text("target", firsts().map(|check| &check.target)),
        Column::text("metric", firsts().map(metric_title)),
        Column::figures("wanted", firsts().map(wanted)),
        Column::figures("before", aims.iter().map(|checks| extent(checks, before))),
        Column::figures("after", aims.iter().map(|checks| extent(checks, after))),
        Column::figures("met", aims.iter().map(met)),
    ];
    grid(columns, width)
}

fn extent(aim: &[usize], checks: &[JudgedCheck]) -> String {
    let values: Option<Vec<f64>> = aim.iter().map(|&check| checks[check].value).collect();
    let [least, most] = [f64::min, f64::max]
        .map(|pick| figure(values.iter().flatten().copied().reduce(pick), &checks[aim[0]]));
    if least == most { least } else { format!("{least}–{most}") }
}

/// Lists the checks that did not pass, those that fail first. The text is empty if there are none.
pub(crate) fn missed_checks(checks: &[JudgedCheck], width: usize) -> String {
    let with = |verdict| checks.iter().filter(move |check| check.verdict == verdict);
    let line = |check: &JudgedCheck| match check.verdict {
        Verdict::Undecided => standing(check) + ": too close to call",
        _ if !check.is_tunable => standing(check) + ": no tunable value reaches it",
        _ => standing(check),
    };
    list("Not met:", with(Verdict::Fail).chain(with(Verdict::Undecided)).map(line).collect(), width)
}

fn standing(check: &JudgedCheck) -> String {
    let (title, value) = (check_title(check), figure(check.value, check));
    let evidence = check.evidence.as_ref().map(|it| figures::evidence_text(it, check.metric.scale));
    let evidence = evidence.map(|text| format!("; {text}")).unwrap_or_default();
    format!("{title} is {value} (wanted: {}){evidence}", wanted(check))
}

fn figure(value: Option<f64>, check: &JudgedCheck) -> String {
    figures::value_or_undefined(value, check.scale())
}

fn wanted(check: &JudgedCheck) -> String {
    figures::wanted(check.band, check.scale())
}

fn list(heading: &str, mut items: Vec<String>, width: usize) -> String {
    if items.is_empty() {
        return String::new();
    }
    if items.len() > MOST_LISTED {
        let more = items.len() - (MOST_LISTED - 1);
        items.splice(MOST_LISTED - 1.., [format!("and {more} more")]);
    }
    let lines = items.iter().map(|item| paragraph(&format!("  {item}"), width, 4));
    paragraph(heading, width, 0) + &lines.collect::<String>()
}

fn metric_title(check: &JudgedCheck) -> String {
    check.statistic.title(&check.metric.name)
}

fn aim_title(check: &JudgedCheck) -> String {
    format!("{}: {}", check.target, metric_title(check))
}

/// Gives `fair fights: win_rate of knight vs ogre`, or `no build dominates: win_rate spread`.
fn check_title(check: &JudgedCheck) -> String {
    format!("{}: {}", check.target, check.title)
}

/// Spells a variable's number as `470`, `×1.15` or `+2`.
pub(super) fn number_of(variable: &SearchVariable, number: f64) -> String {
    match variable.kind {
        VariableKind::Value => number.to_string(),
        VariableKind::Scale => format!("×{number}"),
        VariableKind::Offset => format!("{number:+}"),
    }
}

/// A small whole number, such as a class, changes in points, and any other in percent.
pub(super) fn change(&TunedValue { before, after, .. }: &TunedValue) -> String {
    let is_whole = before.fract() == 0.0 && after.fract() == 0.0;
    if (is_whole && before.abs() < 50.0 && (after - before).abs() <= 5.0) || before == 0.0 {
        return format!("{:+}", after - before);
    }
    let percent = (after - before) / before.abs() * 100.0;
    format!("{percent:+.*}%", usize::from(percent.abs() < 10.0))
}

pub(super) fn conflict_lines(outcome: &Outcome) -> Vec<String> {
    let title = |checks: &Vec<usize>| {
        let title = if checks.len() == 1 { check_title } else { aim_title };
        format!("\"{}\"", title(&outcome.after[checks[0]]))
    };
    let line = |aims: &Vec<Vec<usize>>| {
        let titles: Vec<String> = aims.iter().map(title).collect();
        match &aims[..] {
            [checks] if checks.len() == 1 => format!("{} is out of reach even alone", titles[0]),
            [_] => format!("{} cannot hold for all its matchups at once, even alone", titles[0]),
            _ => format!("{} conflicts with {}", titles[0], titles[1..].join(" and ")),
        }
    };
    outcome.conflicts.iter().map(line).collect()
}

pub(super) fn binding_lines(outcome: &Outcome) -> Vec<String> {
    let line = |&(index, direction): &(usize, Direction)| {
        let TunedVariable { variable, number, .. } = &outcome.variables[index];
        let end = if direction == Direction::Down { "lower" } else { "upper" };
        format!("{} is at its {end} bound, {}", variable.name, number_of(variable, *number))
    };
    outcome.binding.iter().map(line).collect()
}

/// Each value has two lines, since a target's name needs the room.
pub(crate) fn ranges_text(outcome: &ranges::Outcome, width: usize) -> String {
    let mut rows: Vec<[String; 4]> = Vec::new();
    for SafeRange { variable, ends, .. } in &outcome.ranges {
        let [low, high] = ends.map(|end| number_of(variable, end.value));
        let [below, above] = ends.map(|end| match end.stop {
            RangeStop::Bound => "its bound".into(),
            RangeStop::Invalid => "not a valid scenario".into(),
            RangeStop::Breaks { check, .. } => check_title(&outcome.checks[check]),
        });
        let now = number_of(variable, variable.origin);
        rows.push([variable.name.clone(), now, format!("from {low}"), below]);
        rows.push([String::new(), String::new(), format!("to {high}"), above]);
    }
    let column = |index: usize| rows.iter().map(move |row| &row[index]);
    let columns = vec![
        Column::text("value", column(0)),
        Column::figures("now", column(1)),
        Column::figures("safe", column(2)),
        Column::text("what stops it", column(3)),
    ];
    let unjudged = unjudged(outcome.left_out);
    let note = format!("Each range holds while all other values stay as they are.{unjudged}");
    grid(columns, width) + "\n" + &paragraph(&note, width, 0)
}
