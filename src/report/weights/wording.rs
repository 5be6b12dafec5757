//! The phrases that the terminal, the page and the table share.

use crate::commands::weights::{Response, Weight};
use crate::metrics::Metric;
use crate::report::number::decimals_to_show;
use crate::report::shift::Notation;

pub(super) fn note(weight: &Weight) -> Option<String> {
    Some(match weight.response {
        Response::Slope => return None,
        Response::StepAhead { at, .. } => format!("next step at {at}"),
        Response::StepNow { at, then: Some(then) } => format!("next step at {at}, then at {then}"),
        Response::StepNow { at, then: None } => format!("next step at {at}, then capped"),
        Response::Capped { from } => format!("capped from {from} up"),
        Response::AtLimit if weight.per_point.is_some() => {
            "at its limit; this is the last point".into()
        }
        Response::AtLimit => "at its limit".into(),
        Response::NoEffect => "no effect".into(),
    })
}

/// Shows an exchange rate to about three digits.
pub(super) fn rate(worth: f64) -> String {
    let decimals = decimals_to_show(worth.abs(), 0, if worth.abs() < 1.0 { 10.0 } else { 100.0 });
    format!("{worth:.decimals$}")
}

pub(super) fn remark(metric: &Metric, weight: &Weight) -> String {
    match (note(weight), weight.response, weight.per_point) {
        (Some(note), Response::StepAhead { gain: gain @ Some(_), .. }, _) => {
            format!("{note}: {}", Notation::of(metric, [gain]).shift(gain))
        }
        (Some(note), ..) => note,
        (None, _, None) => "undefined".into(),
        (None, _, Some(shift)) => if shift.is_clear() { "" } else { "within noise" }.into(),
    }
}

pub(super) fn no_effect(names: impl Iterator<Item = String>) -> String {
    format!("No effect here: {}.", Vec::from_iter(names).join(", "))
}
