//! report.html for a sweep: lines with bands, or heat maps.

mod findings;
mod lines;
mod maps;

use maud::{Markup, html};

use super::data::{Sample, Sheet, SweepReport};
use super::html::{title, versus};
use crate::report::chart::axis::Axis;
use crate::report::page::{findings, page, section, shown, within};
use crate::report::text::counted;
use crate::report::unit::Unit;
use crate::scenario::Level;

const MOST_LARGE_MAPS: usize = 6;

pub(super) fn sweep_report(atlas: &SweepReport<'_>, label: Option<&str>) -> String {
    let (scenario, sweep) = (atlas.scenario, atlas.scenario.sweep());
    let (lead, figures) = if atlas.is_map() { maps::maps(atlas) } else { lines::lines(atlas) };
    let count = figures.len();
    let figures = html! { div.figures.many[atlas.is_map() && count > MOST_LARGE_MAPS] { (within(figures.into_iter(), count, "chart")) } };
    let has_several = atlas.sheets.len() > 1 || atlas.is_short_of_sheets;
    let heading = match has_several {
        _ if atlas.is_short_of_sheets => "The first matchups",
        true => "Each matchup",
        false => "The sweep",
    };
    let body = html! {
        (findings(&findings::findings(atlas)))
        @if has_several {
            (section(
                "Each value on its own",
                "The line is the mean over all matchups and any other swept values, and its band runs from the lowest of them to the highest.",
                html! { div.figures { (lines::margins(atlas)) } },
            ))
        }
        (section(heading, "", html! { (lead) (figures) }))
        (left_out(atlas))
    };
    let facts = [
        counted(sweep.points() as u64, "point"),
        counted(atlas.matchups, "matchup") + " in all",
        counted(atlas.fights, "fight"),
        format!("seed {}", scenario.settings().seed),
    ];
    page(&title(scenario, "sweep", label), &facts, body)
}

fn left_out(atlas: &SweepReport<'_>) -> Markup {
    let axes = atlas.scenario.sweep().axes().zip(&atlas.marks);
    let thinned: Vec<_> = axes.filter(|((_, places), marks)| marks.len() < *places).collect();
    if thinned.is_empty() && !atlas.is_short_of_sheets {
        return html! {};
    }
    let body = html! {
        p {
            "To stay small, "
            @for ((path, places), marks) in thinned {
                "it draws " (marks.len()) " evenly spread values of the " (counted(places as u64, "value"))
                " of " (shown(path)) "; "
            }
            @if atlas.is_short_of_sheets { "it draws only the first matchups, and --hero and --foe pick others; " }
            "summary.csv has every figure."
        }
    };
    section("What this report leaves out", "", body)
}

fn path_of(atlas: &SweepReport<'_>, axis: usize) -> String {
    atlas.scenario.sweep().axes().nth(axis).map(|(path, _)| shown(path)).unwrap_or_default()
}

fn level_at(atlas: &SweepReport<'_>, axis: usize, place: usize) -> String {
    shown(&atlas.scenario.sweep().level(axis, place).to_string())
}

/// `knight vs ogre, heroes.knight.wc = 20`.
fn sheet_title(atlas: &SweepReport<'_>, sheet: &Sheet) -> String {
    let fixed = sheet.fixed.iter().map(|&(axis, place)| {
        format!(", {} = {}", path_of(atlas, axis), level_at(atlas, axis, place))
    });
    versus(atlas.scenario, &sheet.matchup) + &fixed.collect::<String>()
}

fn meets_targets(atlas: &SweepReport<'_>, sample: &Sample) -> bool {
    atlas.meets_targets.get(sample.point) == Some(&true)
}

/// An axis of the sweep, as it is drawn.
struct Ruler {
    axis: Axis,
    /// For each mark: where it lies, and its value as text.
    spots: Vec<f64>,
    labels: Vec<String>,
}

impl Ruler {
    /// Numbers that only rise or only fall are drawn to scale, and anything else evenly spaced.
    fn of(atlas: &SweepReport<'_>, axis: usize) -> Self {
        let (marks, title) = (&atlas.marks[axis], path_of(atlas, axis));
        let labels: Vec<_> = marks.iter().map(|&place| level_at(atlas, axis, place)).collect();
        let number = |&place: &usize| match atlas.scenario.sweep().level(axis, place) {
            Level::Whole(whole) => Some(whole as f64),
            Level::Number(number) => Some(number),
            Level::Text(_) => None,
        };
        let is_in_order = |spots: &Vec<f64>| {
            spots.len() > 1
                && (spots.is_sorted_by(|a, b| a < b) || spots.is_sorted_by(|a, b| a > b))
        };
        let Some(spots) = marks.iter().map(number).collect::<Option<Vec<_>>>().filter(is_in_order)
        else {
            let spots = (0..marks.len()).map(|mark| mark as f64).collect();
            return Self { axis: Axis::of_names(title, &labels), spots, labels };
        };
        let ends = [edges(&spots, 0).0, edges(&spots, spots.len() - 1).1];
        let axis = Axis::between(title, Unit::Plain, ends[0].min(ends[1]), ends[0].max(ends[1]));
        let is_whole = spots.iter().all(|spot| spot.fract() == 0.0);
        Self { axis: if is_whole { axis.whole() } else { axis }, spots, labels }
    }

    fn edges(&self, mark: usize) -> (f64, f64) {
        edges(&self.spots, mark)
    }
}

/// Halfway to each neighbour, and at an end as far out as the smallest gap allows.
fn edges(spots: &[f64], mark: usize) -> (f64, f64) {
    let gaps = || spots.windows(2).map(|pair| pair[1] - pair[0]);
    let margin = || gaps().min_by(|a, b| a.abs().total_cmp(&b.abs())).unwrap_or(1.0) / 2.0;
    let spot = spots[mark];
    (
        mark.checked_sub(1).map_or_else(|| spot - margin(), |before| spots[before].midpoint(spot)),
        spots.get(mark + 1).map_or_else(|| spot + margin(), |after| after.midpoint(spot)),
    )
}
