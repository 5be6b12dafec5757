//! What `tune` and `ranges` found, for people and for programs.

mod html;
mod ranges;
mod rows;
mod text;

pub(crate) use html::tuned_html;
pub(crate) use ranges::{ranges_rows, ranges_text};
pub(crate) use rows::{is_tuned_csv, tuned_csv, tuned_rows};
pub(crate) use text::{missed_checks, tuned_text};

use super::check::figures;
use crate::scenario::{Check, SearchVariable, VariableKind};
use crate::stats::sequential::Judgement;

/// `fair fights: win_rate`, or `no build dominates: win_rate spread`.
fn aim_title(check: &Check) -> String {
    format!("{}: {}", check.target, metric_title(check))
}

fn metric_title(check: &Check) -> String {
    format!("{}{}", check.metric.name, if check.is_spread() { " spread" } else { "" })
}

/// The aim, and for a band also the matchup or group.
fn check_title(check: &Check) -> String {
    let subject =
        if check.is_spread() { String::new() } else { format!(" of {}", check.subject()) };
    aim_title(check) + &subject
}

fn estimate(judged: &Judgement) -> Option<f64> {
    judged.interval.as_ref().ok().map(|interval| interval.estimate)
}

fn wanted(check: &Check) -> String {
    figures::wanted(check.band, check.metric.scale)
}

/// A variable's number: `470`, `×1.15` or `+2`.
fn number_of(variable: &SearchVariable, number: f64) -> String {
    match variable.motion {
        VariableKind::Value => number.to_string(),
        VariableKind::Scale => format!("×{number}"),
        VariableKind::Offset => format!("{number:+}"),
    }
}

fn kind_of(variable: &SearchVariable) -> &'static str {
    match variable.motion {
        VariableKind::Value => "value",
        VariableKind::Scale => "scale",
        VariableKind::Offset => "offset",
    }
}
