//! Weights as a table for programs, and as text for the terminal.

pub(crate) mod html;

use std::io::{self, Write};

use super::number::{brief, decimals_to_show};
use super::shift::{Notation, metric_cell, shift_cells};
use super::table::Cell;
use super::table::terminal::{Column, grid};
use super::table::{Encoding, TableWriter};
use super::text::{counted, matchup_title, printable, wrap};
use crate::commands::weights::{Shape, Weight, Weights};
use crate::metrics::{Metric, Scale};
use crate::scenario::{Owner, Scenario};
use crate::stats::paired::Difference;

const COLUMNS: &[&str] = &[
    "metric",
    "metric_value",
    "path",
    "value",
    "point",
    "weight",
    "weight_low",
    "weight_high",
    "exchange_rate",
    "exchange_rate_low",
    "exchange_rate_high",
    "exchange_unit",
    "shape",
    "next_step",
    "step_gain",
    "step_gain_low",
    "step_gain_high",
    "note",
];

/// A row for each matchup and value.
pub(crate) fn write_weights(
    scenario: &Scenario,
    metric: &Metric,
    all: &[Weights<'_>],
    encoding: Encoding,
    out: impl Write,
) -> io::Result<()> {
    let key = scenario.identity();
    let table = super::table::Table::keyed(encoding, key.columns(), COLUMNS);
    let mut writer = TableWriter::start(&table, out)?;
    for weights in all {
        // A mean over matchups keeps the cells that they all share.
        let keys = weights.matchups.iter().map(|matchup| {
            Vec::from_iter(key.cells(scenario, matchup).into_iter().map(Cell::from))
        });
        let shared = keys.reduce(|mine, theirs| {
            let if_same = |(mine, theirs)| if mine == theirs { mine } else { Cell::Empty };
            mine.into_iter().zip(theirs).map(if_same).collect()
        });
        let mut rows = table.rows(&shared.unwrap_or_default());
        let unit = weights
            .unit
            .map_or(Cell::Empty, |unit| Cell::text(&weights.ranked[unit].parameter.path));
        for weight in &weights.ranked {
            let (shape, next_step, gain) = match weight.shape {
                Shape::Slope => ("slope", None, None),
                Shape::StepAhead { at, gain } => ("step", Some(at), gain),
                Shape::StepNow { at, .. } => ("step", Some(at), weight.per_point),
                Shape::Capped { .. } => ("capped", None, None),
                Shape::AtLimit => ("limit", None, None),
                Shape::NoEffect => ("none", None, None),
            };
            let mut cells = vec![Cell::text(&metric.name), metric_cell(metric, weights.value)];
            cells.push(Cell::text(&weight.parameter.path));
            cells.extend([weight.parameter.value, weight.point].map(Cell::Exact));
            cells.extend([weight.per_point, weight.worth].into_iter().flat_map(shift_cells));
            cells.extend([
                unit.clone(),
                Cell::text(shape),
                next_step.map_or(Cell::Empty, Cell::Exact),
            ]);
            cells.extend(shift_cells(gain));
            cells.push(note(weight).map_or(Cell::Empty, Cell::text));
            rows.push(&cells);
        }
        writer.write(&mut rows)?;
    }
    writer.finish().map(drop)
}

fn note(weight: &Weight) -> Option<String> {
    Some(match weight.shape {
        Shape::Slope => return None,
        Shape::StepAhead { at, .. } => format!("next step at {at}"),
        Shape::StepNow { at, then: Some(then) } => format!("next step at {at}, then at {then}"),
        Shape::StepNow { at, then: None } => format!("next step at {at}, then capped"),
        Shape::Capped { from } => format!("capped from {from} up"),
        Shape::AtLimit if weight.per_point.is_some() => {
            "at its limit; this is the last point".into()
        }
        Shape::AtLimit => "at its limit".into(),
        Shape::NoEffect => "no effect".into(),
    })
}

pub(crate) fn weights_text(
    scenario: &Scenario,
    metric: &Metric,
    all: &[Weights<'_>],
    width: usize,
) -> String {
    let mut parts: Vec<_> =
        all.iter().map(|weights| ranking(scenario, metric, weights, width)).collect();
    let in_points = if metric.scale == Scale::Share { ", in points" } else { "" };
    let legend = format!(
        "`change` is what one more point does to {}{in_points}, and ± its 95% margin.",
        printable(&metric.name)
    );
    parts.push(wrap(&legend, width, 0) + "\n");
    parts.join("\n")
}

fn ranking(scenario: &Scenario, metric: &Metric, weights: &Weights<'_>, width: usize) -> String {
    let owners: Vec<Owner> = weights.ranked.iter().map(|weight| weight.parameter.owner).collect();
    let has_one_owner = owners.windows(2).all(|pair| pair[0] == pair[1]);
    let name = |weight: &Weight| {
        if has_one_owner { weight.parameter.name() } else { weight.parameter.path.clone() }
    };
    let (idle, rows): (Vec<&Weight>, Vec<_>) =
        weights.ranked.iter().partition(|weight| weight.shape == Shape::NoEffect);

    let subject = match weights.matchups[..] {
        [matchup] => matchup_title(scenario, matchup),
        ref several => format!(
            "{}, mean of {}",
            scenario.fighters()[several[0].hero].name,
            counted(several.len() as u64, "matchup")
        ),
    };
    let now = Notation::of(metric, []).value(weights.value);
    let whose = match owners[0] {
        Owner::Fighter(index) if has_one_owner => {
            format!(" Stats of {}:", scenario.fighters()[index].name)
        }
        _ => String::new(),
    };
    let line = |text: String| wrap(&printable(&text), width, 2) + "\n";
    let mut text = line(format!("{subject}: {} is {now}.{whose}", metric.name));

    let unit = weights.unit.map(|unit| name(&weights.ranked[unit])).unwrap_or_default();
    let each = |cell: &dyn Fn(&Weight, Notation) -> String| -> Vec<String> {
        rows.iter().map(|weight| cell(weight, Notation::of(metric, [weight.per_point]))).collect()
    };
    let has_odd_points = rows.iter().any(|weight| weight.point != 1.0);
    // A flat stretch has an interval too, but its note says more.
    let measured = |weight: &Weight| {
        let is_flat = matches!(weight.shape, Shape::StepAhead { .. } | Shape::Capped { .. });
        weight.per_point.filter(|_| !is_flat)
    };
    let worth = |weight: &Weight| {
        weight.worth.filter(|_| measured(weight).is_some_and(Difference::is_clear))
    };
    let columns = vec![
        Column::text("value", rows.iter().map(|weight| name(weight))),
        Column::figures("now", each(&|weight, _| brief(weight.parameter.value))),
        Column::figures(
            "point",
            each(&|weight, _| if has_odd_points { brief(weight.point) } else { String::new() }),
        ),
        Column::figures("change", each(&|weight, notation| notation.shift(weight.per_point))),
        Column::figures("±", each(&|weight, notation| notation.margin(measured(weight)))),
        Column::figures(
            "worth",
            each(&|weight, _| worth(weight).map(|worth| rate(worth.value)).unwrap_or_default()),
        ),
        Column::text("", each(&|weight, _| remark(metric, weight))),
    ];
    if !rows.is_empty() {
        text += &grid(columns, width);
    }
    if weights.unit.is_some() {
        text += &line(format!("Worth: how many points of {unit} do as much as one point of this."));
    }
    if !idle.is_empty() {
        text += &line(format!(
            "No effect here: {}.",
            idle.into_iter().map(name).collect::<Vec<_>>().join(", ")
        ));
    }
    text
}

/// About three digits.
pub(super) fn rate(worth: f64) -> String {
    format!(
        "{worth:.0$}",
        decimals_to_show(worth.abs(), 0, if worth.abs() < 1.0 { 10.0 } else { 100.0 })
    )
}

pub(super) fn remark(metric: &Metric, weight: &Weight) -> String {
    match (note(weight), weight.shape, weight.per_point) {
        (Some(note), Shape::StepAhead { gain: gain @ Some(_), .. }, _) => {
            format!("{note}: {}", Notation::of(metric, [gain]).shift(gain))
        }
        (Some(note), ..) => note,
        (None, _, None) => "undefined".into(),
        (None, _, Some(shift)) => if shift.is_clear() { "" } else { "within noise" }.into(),
    }
}
