//! The phrases that the terminal, the page and the tables share.

use crate::commands::tune::{
    Direction, JudgedCheck, Outcome, TunedValue, TunedVariable, VariableSummary,
};
use crate::scenario::VariableKind;

/// Gives `win_rate`, or `win_rate spread`.
pub(super) fn metric_title(check: &JudgedCheck) -> String {
    format!("{}{}", check.metric.name, if check.is_spread { " spread" } else { "" })
}

fn aim_title(check: &JudgedCheck) -> String {
    format!("{}: {}", check.target, metric_title(check))
}

/// Gives `fair fights: win_rate of knight vs ogre`, or `no build dominates: win_rate spread`.
pub(super) fn check_title(check: &JudgedCheck) -> String {
    let aim = aim_title(check);
    if check.is_spread { aim } else { format!("{aim} of {}", check.subject) }
}

/// Spells a variable's number as `470`, `×1.15` or `+2`.
pub(super) fn number_of(variable: &VariableSummary, number: f64) -> String {
    match variable.kind {
        VariableKind::Value => number.to_string(),
        VariableKind::Scale => format!("×{number}"),
        VariableKind::Offset => format!("{number:+}"),
    }
}

pub(super) fn kind_of(variable: &VariableSummary) -> &'static str {
    match variable.kind {
        VariableKind::Value => "value",
        VariableKind::Scale => "scale",
        VariableKind::Offset => "offset",
    }
}

/// A small whole number, such as a class, changes in points, and any other in percent.
pub(super) fn change(&TunedValue { before, after, .. }: &TunedValue) -> String {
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
