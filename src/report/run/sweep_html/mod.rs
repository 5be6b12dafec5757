//! report.html for a sweep: lines with bands, or heat maps.

mod axis;
mod findings;
mod lines;
mod maps;

use maud::{Markup, html};

use super::data::SweepData;
use super::labels::title;
use crate::commands::run::Overview;
use crate::report::page::{as_many_as_fit, findings, page, section, shown};
use crate::report::text::counted;

const MOST_LARGE_MAPS: usize = 6;

pub(super) fn sweep_page(data: &SweepData<'_>, overview: &Overview, label: Option<&str>) -> String {
    let scenario = data.scenario;
    let (lead, figures) = if data.is_map() { maps::maps(data) } else { lines::lines(data) };
    let count = figures.len();
    let figures = html! { div.figures.many[data.is_map() && count > MOST_LARGE_MAPS] { (as_many_as_fit(figures.into_iter(), count, "chart")) } };
    let has_several = data.panels.len() > 1 || data.is_short_of_panels;
    let heading = match has_several {
        _ if data.is_short_of_panels => "The first matchups",
        true => "Each matchup",
        false => "The sweep",
    };
    let body = html! {
        (findings(&findings::findings(data)))
        @if has_several {
            (section(
                "Each value on its own",
                "The line is the mean over all matchups and any other swept values, and its band runs from the lowest of them to the highest.",
                html! { div.figures { (lines::margins(data)) } },
            ))
        }
        (section(heading, "", html! { (lead) (figures) }))
        (left_out(data))
    };
    let facts = [
        counted(overview.points as u64, "point"),
        counted(overview.matchups as u64, "matchup") + " in all",
        counted(overview.fights, "fight"),
        format!("seed {}", scenario.settings().seed),
    ];
    page(&title(scenario, "sweep", label), &facts, body)
}

fn left_out(data: &SweepData<'_>) -> Markup {
    let axes = data.scenario.sweep().axes().zip(&data.marks);
    let thinned: Vec<_> = axes.filter(|((_, positions), marks)| marks.len() < *positions).collect();
    if thinned.is_empty() && !data.is_short_of_panels {
        return html! {};
    }
    let body = html! {
        p {
            "To stay small, "
            @for ((path, positions), marks) in thinned {
                "it draws " (marks.len()) " evenly spread values of the " (counted(positions as u64, "value"))
                " of " (shown(path)) "; "
            }
            @if data.is_short_of_panels { "it draws only the first matchups, and --hero and --foe pick others; " }
            "summary.csv has every figure."
        }
    };
    section("What this report leaves out", "", body)
}
