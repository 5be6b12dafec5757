//! Weights as text for the terminal.

use crate::commands::weights::{Outcome, Response, Weight, WeightRanking};
use crate::metrics::{Metric, Scale};
use crate::report::number::{brief, decimals_to_show};
use crate::report::shift::Notation;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, paragraph};
use crate::stats::paired::Difference;

pub(crate) fn weights_text(Outcome { metric, rankings, .. }: &Outcome, width: usize) -> String {
    let mut parts = Vec::from_iter(rankings.iter().map(|each| ranking_text(metric, each, width)));
    let in_points = if metric.scale == Scale::Share { ", in points" } else { "" };
    let legend = format!(
        "`change` is what one more point does to {}{in_points}, and ± its 95% margin.",
        metric.name
    );
    parts.push(paragraph(&legend, width, 0));
    parts.join("\n")
}

fn ranking_text(metric: &Metric, ranking: &WeightRanking, width: usize) -> String {
    let subject = match &ranking.matchups[..] {
        [matchup] => matchup.title.clone(),
        all => format!("{}, mean of {}", all[0].hero, counted(all.len() as u64, "matchup")),
    };
    let now = Notation::of(metric, []).value(ranking.value);
    let whose =
        ranking.fighter.as_ref().map(|name| format!(" Stats of {name}:")).unwrap_or_default();
    let line = |text: String| paragraph(&text, width, 2);
    let mut text = line(format!("{subject}: {} is {now}.{whose}", metric.name));

    let (idle, rows): (Vec<_>, Vec<_>) =
        ranking.weights.iter().partition(|weight| weight.response == Response::NoEffect);
    if !rows.is_empty() {
        text += &weights_grid(metric, &rows, width);
    }
    if let Some(Weight { name, .. }) = ranking.unit() {
        let points = if ranking.counts_fewer { "points less" } else { "points" };
        text +=
            &line(format!("Worth: how many {points} of {name} do as much as one point of this."));
    }
    if !idle.is_empty() {
        text += &line(no_effect(idle.iter().map(|weight| weight.name.clone())));
    }
    text
}

fn weights_grid(metric: &Metric, rows: &[&Weight], width: usize) -> String {
    let each = || rows.iter().copied();
    let has_odd_points = each().any(|weight| weight.point != 1.0);
    let point = |weight: &Weight| if has_odd_points { brief(weight.point) } else { String::new() };
    let notation = |weight: &Weight| Notation::of(metric, [weight.per_point]);
    // A flat stretch has an interval too, but its note says more.
    let measured = |weight: &Weight| match weight.response {
        Response::StepAhead { .. } | Response::Capped { .. } => None,
        _ => weight.per_point,
    };
    let worth = |weight: &Weight| match weight.worth {
        Some(worth) if measured(weight).is_some_and(Difference::is_clear) => rate(worth.value),
        _ => String::new(),
    };
    let columns = vec![
        Column::text("value", each().map(|weight| &weight.name)),
        Column::figures("now", each().map(|weight| brief(weight.value))),
        Column::figures("point", each().map(point)),
        Column::figures("change", each().map(|weight| notation(weight).shift(weight.per_point))),
        Column::figures("±", each().map(|weight| notation(weight).margin(measured(weight)))),
        Column::figures("worth", each().map(worth)),
        Column::text("", each().map(|weight| remark(metric, weight))),
    ];
    grid(columns, width)
}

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
