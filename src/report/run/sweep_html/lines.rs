//! A sweep as lines with bands.

use std::fmt::Write;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::axis::SweptAxis;
use crate::report::chart::axis::Axis;
use crate::report::chart::frame::{chart, hover_strip, legend};
use crate::report::page::shown;
use crate::report::run::data::{MOST_LINES, Panel, PanelPoint, SweepData};
use crate::report::unit::DisplayUnit;
use crate::stats::interval::Interval;

/// Each has its own dashes as well as its own colour.
const STYLES: [&str; MOST_LINES] = ["s s0", "s s1", "s s2", "s s3", "s s4", "s s5"];

/// More marks than this on a line would only thicken it.
const MOST_DOTTED: usize = 25;

/// More wide bands than this run together into one smear.
const MOST_WIDE_BANDS: usize = 3;

/// A label, and what lies at each mark.
type Line<T> = (String, Vec<Option<T>>);

/// Gives a note on how to read them, and a figure for each hero or each panel.
pub(super) fn lines(data: &SweepData<'_>) -> (Markup, Vec<Markup>) {
    let swept = SweptAxis::of(data, data.across);
    let figures = match data.up {
        Some(up) => {
            let labels = || data.marks[up].iter().map(move |&position| data.value_at(up, position));
            let of_panel = |panel: &Panel| {
                let lines: Vec<_> = labels().zip(panel.samples.iter().cloned()).collect();
                figure(data, &swept, &data.title(panel), &data.path(up), &lines)
            };
            data.panels.values().map(of_panel).collect()
        }
        None => by_hero(data, &swept),
    };
    let lead = html! {
        p.lead {
            "The band of a win rate is its 95% interval. The band of a time to kill, on a chart of up to "
            (MOST_WIDE_BANDS) " lines, holds 90% of the wins."
            @if data.meets_targets.contains(&true) { " Every target is met in the shaded stretches." }
        }
    };
    (lead, figures)
}

fn by_hero(data: &SweepData<'_>, swept: &SweptAxis) -> Vec<Markup> {
    let mut heroes: IndexMap<_, Vec<Line<PanelPoint>>> = IndexMap::new();
    for Panel { matchup, samples, .. } in data.panels.values() {
        let line = (shown(&data.scenario.side_name(&matchup.foe)), samples[0].clone());
        heroes.entry((&matchup.hero, &matchup.name)).or_default().push(line);
    }
    let mut figures = Vec::new();
    for ((hero, name), lines) in heroes {
        let mut title = shown(&data.scenario.side_name(hero));
        title.extend(name.as_deref().map(|name| format!(" ({})", shown(name))));
        figures.extend(
            lines.chunks(MOST_LINES).map(|lines| figure(data, swept, &title, "against", lines)),
        );
    }
    figures
}

fn figure(
    data: &SweepData<'_>,
    swept: &SweptAxis,
    title: &str,
    key: &str,
    lines: &[Line<PanelPoint>],
) -> Markup {
    let of = |metric: fn(&PanelPoint) -> Option<Interval>| -> Vec<Line<Interval>> {
        let values = |samples: &[Option<PanelPoint>]| {
            samples.iter().map(|sample| metric(sample.as_ref()?)).collect()
        };
        lines.iter().map(|(label, samples)| (label.clone(), values(samples))).collect()
    };
    let is_met = |&mark: &usize| {
        let mut samples = lines.iter().filter_map(|(_, samples)| samples[mark]);
        samples.any(|sample| data.meets_targets_at(&sample))
    };
    let met: Vec<usize> = (0..swept.coordinates.len()).filter(is_met).collect();
    let entries: Vec<_> =
        STYLES.into_iter().zip(lines.iter().map(|(label, _)| label.as_str())).collect();
    html! {
        figure.wide {
            figcaption { (title) div.key { (key) (legend(&entries)) } }
            div.figures {
                (draw(swept, "Hero's win rate", DisplayUnit::Share, &of(|sample| Some(sample.win_rate)), &met))
                (draw(swept, "Time to kill (rounds)", DisplayUnit::Plain, &of(|sample| sample.ttk), &met))
            }
        }
    }
}

/// Draws, for each axis, the mean over everything else.
pub(super) fn margins(data: &SweepData<'_>) -> Markup {
    html! {
        @for (axis, rates) in data.margins.iter().enumerate().filter(|(_, rates)| rates.len() > 1) {
            @let values = rates.iter().map(|all| {
                Some(Interval { low: all.lowest, estimate: all.mean(), high: all.highest })
            });
            @let line = ("mean".to_owned(), values.collect());
            figure { (draw(&SweptAxis::of(data, axis), "Hero's win rate", DisplayUnit::Share, &[line], &[])) }
        }
    }
}

fn draw(
    swept: &SweptAxis,
    title: &str,
    unit: DisplayUnit,
    lines: &[Line<Interval>],
    shaded: &[usize],
) -> Markup {
    let has_bands = unit == DisplayUnit::Share || lines.len() <= MOST_WIDE_BANDS;
    let values = lines.iter().flat_map(|(_, values)| values).flatten();
    let tops = values.map(|one| if has_bands { one.high.max(one.estimate) } else { one.estimate });
    let y = Axis::around(title, unit, tops.chain([0.0, 1.0]));
    let x = &swept.axis;
    let hover = |mark: usize| {
        let mut text = format!("At {}", swept.labels[mark]);
        for (label, value) in
            lines.iter().filter_map(|(label, values)| Some((label, values[mark]?)))
        {
            let [low, estimate, high] =
                [value.low, value.estimate, value.high].map(|end| unit.figure(end));
            _ = write!(text, "\n{label}: {estimate} ({low} to {high})");
        }
        text
    };
    let strip = |&mark: &usize| {
        let (from, to) = swept.edges(mark);
        format!("M{} 0V100H{}V0", x.at(from), x.at(to))
    };
    let marks = html! {
        @if !shaded.is_empty() { path.met d=(shaded.iter().map(strip).collect::<String>()) {} }
        @for ((_, values), style) in lines.iter().zip(STYLES) {
            @let [band, line, dots] = outlines(swept, &y, values);
            g class=(style) { @if has_bands { path.area d=(band) {} } path.line d=(line) {} path.points d=(dots) {} }
        }
        g.hover { @for mark in 0..swept.coordinates.len() { (hover_strip(x, swept.edges(mark), &hover(mark))) } }
    };
    chart(x, &y, marks, html! {})
}

/// Gives the paths of the band, the line and its dots. A gap in the values is a gap in each.
fn outlines(swept: &SweptAxis, y: &Axis, values: &[Option<Interval>]) -> [String; 3] {
    let [mut band, mut line, mut dots] = [const { String::new() }; 3];
    let all = swept.coordinates.iter().copied().map(Some).zip(values);
    let all = Vec::from_iter(all.map(|(coordinate, &value)| coordinate.zip(value)));
    for stretch in all.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
        let corners = |end: fn(&Interval) -> f64| {
            stretch.iter().flatten().map(move |(coordinate, value)| {
                format!("{} {} ", swept.axis.at(*coordinate), y.down(end(value)))
            })
        };
        band.push('M');
        band.extend(corners(|value| value.high).chain(corners(|value| value.low).rev()));
        line.push('M');
        line.extend(corners(|value| value.estimate));
        if values.len() <= MOST_DOTTED || stretch.len() == 1 {
            dots.extend(corners(|value| value.estimate).map(|corner| format!("M{corner}h0")));
        }
    }
    [band, line, dots]
}
