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
use crate::analysis::Judged;
use crate::scenario::{Check, Dial, Motion};

/// `fair fights: win_rate`, or `no build dominates: win_rate spread`.
fn aim_title(check: &Check) -> String {
    format!("{}: {}", check.target, metric_title(check))
}

fn metric_title(check: &Check) -> String {
    format!("{}{}", check.gauge.name, if check.is_spread() { " spread" } else { "" })
}

/// The aim, and for a band also the matchup or group.
fn check_title(check: &Check) -> String {
    let subject =
        if check.is_spread() { String::new() } else { format!(" of {}", check.subject()) };
    aim_title(check) + &subject
}

fn estimate(judged: &Judged) -> Option<f64> {
    judged.interval.as_ref().ok().map(|interval| interval.estimate)
}

fn wanted(check: &Check) -> String {
    figures::wanted(check.band, check.gauge.scale)
}

/// A dial's number: `470`, `×1.15` or `+2`.
fn number_of(dial: &Dial, number: f64) -> String {
    match dial.motion {
        Motion::Value => number.to_string(),
        Motion::Scale => format!("×{number}"),
        Motion::Offset => format!("{number:+}"),
    }
}

fn kind_of(dial: &Dial) -> &'static str {
    match dial.motion {
        Motion::Value => "value",
        Motion::Scale => "scale",
        Motion::Offset => "offset",
    }
}
