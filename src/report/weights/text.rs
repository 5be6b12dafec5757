//! Weights as text for the terminal.

use super::wording::{no_effect, rate, remark};
use crate::commands::weights::{Outcome, Response, Weight, WeightRanking};
use crate::metrics::{Metric, Scale};
use crate::report::number::brief;
use crate::report::shift::Notation;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, printable, wrap};
use crate::stats::paired::Difference;

pub(crate) fn weights_text(Outcome { metric, rankings, .. }: &Outcome, width: usize) -> String {
    let mut parts = Vec::from_iter(rankings.iter().map(|each| ranking_text(metric, each, width)));
    let in_points = if metric.scale == Scale::Share { ", in points" } else { "" };
    let legend = format!(
        "`change` is what one more point does to {}{in_points}, and ± its 95% margin.",
        printable(&metric.name)
    );
    parts.push(wrap(&legend, width, 0) + "\n");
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
    let line = |text: String| wrap(&printable(&text), width, 2) + "\n";
    let mut text = line(format!("{subject}: {} is {now}.{whose}", metric.name));

    let (idle, rows): (Vec<_>, Vec<_>) =
        ranking.weights.iter().partition(|weight| weight.response == Response::NoEffect);
    if !rows.is_empty() {
        text += &weights_grid(metric, &rows, width);
    }
    if let Some(Weight { name, .. }) = ranking.unit() {
        text += &line(format!("Worth: how many points of {name} do as much as one point of this."));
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
