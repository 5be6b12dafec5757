//! The heat map of heroes against foes, grouped by their tags.

use maud::{Markup, html};

use super::context::RunPage;
use crate::report::chart::frame::legend;
use crate::report::chart::heat_map::{Heading, HeadingGroup, HeatTile, colour_key, heat_map};
use crate::report::page::{section, shown};
use crate::report::run::data::{GridCell, GridHeader, NEGLIGIBLE, grouped_by_tag};
use crate::report::run::labels::{mean_and_range, win_rate};
use crate::scenario::Tag;

pub(super) fn map(page: &RunPage<'_>) -> Markup {
    let grid = &page.data.grid;
    let parts = grid.parts();
    let any = |has: fn(&HeatTile) -> bool| grid.cells.values().any(|cell| has(&tile(page, cell)));
    let marks = [
        any(|tile| tile.is_missed).then_some(("missed", "misses a target")),
        any(|tile| tile.is_stalled).then_some(("stalled", "stalled")),
    ];
    let body = html! {
        div.keys { (colour_key()) (legend(&marks.into_iter().flatten().collect::<Vec<_>>())) }
        div.maps {
            @for [rows, columns] in &parts {
                @let (rows, row_tags) = blocks(&grid.rows, rows);
                @let (columns, column_tags) = blocks(&grid.columns, columns);
                figure {
                    @if parts.len() > 1 && !(row_tags.is_empty() && column_tags.is_empty()) {
                        figcaption { (caption(&row_tags, &column_tags)) }
                    }
                    (heat_map(&rows, &columns, |row, column| {
                        grid.cells.get(&(row, column)).map(|cell| tile(page, cell))
                    }))
                }
            }
        }
    };
    let lead = if grid.is_pooled {
        "There are too many matchups to give each a cell, so a cell is the hero's mean win rate, in percent, \
         over all that its row and column share. It leads to the closest fight among them."
    } else {
        "The hero's win rate, in percent. Choose a cell for that matchup's charts and replays."
    };
    section("Who wins", lead, body)
}

fn tile(page: &RunPage<'_>, GridCell { win_rates, closest }: &GridCell) -> HeatTile {
    let (summary, is_alone) = (&closest.summary, win_rates.matchups == 1);
    let title = page.title_of(closest.index);
    let mut hover = format!("{title}: {}", win_rate(summary.win_rate));
    if !is_alone {
        hover = format!("{}. Closest is {hover}", mean_and_range(win_rates));
    }
    HeatTile {
        win_rate: win_rates.mean(),
        hover,
        anchor: page.anchor(closest.index),
        is_missed: is_alone && !page.checks.missed_by(closest.index).is_empty(),
        is_stalled: is_alone && summary.stall_rate() >= NEGLIGIBLE,
    }
}

/// Groups one side of one part by the first tag that joins some of it but not all, and names the tags that all share.
fn blocks(headers: &[GridHeader<'_>], keys: &[usize]) -> (Vec<HeadingGroup>, String) {
    let members = || keys.iter().map(|&key| &headers[key]);
    let tags = &headers[keys[0]].tags;
    let is_shared = |name: &str| members().all(|header| header.tags.get(name) == tags.get(name));
    let shared: Vec<&str> = tags.keys().copied().filter(|name| is_shared(name)).collect();
    let mut groupings = tags.keys().map(|&name| (Some(name), grouped_by_tag(name, members())));
    let (grouping, groups) = groupings
        .find(|(_, groups)| (2..=keys.len() * 2 / 3).contains(&groups.len()))
        .unwrap_or((None, vec![(String::new(), (0..keys.len()).collect())]));
    let heading = |member: usize| {
        let (key, header) = (keys[member], &headers[keys[member]]);
        let note = described(header, |name| Some(name) != grouping && !shared.contains(&name));
        Heading { key, label: shown(&header.label), note }
    };
    let blocks = groups.into_iter().map(|(label, members)| HeadingGroup {
        label: shown(&label),
        headings: members.into_iter().map(heading).collect(),
    });
    (blocks.collect(), described(&headers[keys[0]], |name| shared.contains(&name)))
}

/// Writes `melee, level 3`.
fn described(header: &GridHeader<'_>, wanted: impl Fn(&str) -> bool) -> String {
    let tags = header.tags.iter().filter(|(name, _)| wanted(name)).map(|(name, tag)| match tag {
        Tag::Text(text) => text.clone(),
        Tag::Number(number) => format!("{name} {number}"),
    });
    shown(&tags.collect::<Vec<_>>().join(", "))
}

fn caption(heroes: &str, foes: &str) -> String {
    match (heroes, foes) {
        (_, "") => heroes.into(),
        ("", _) => format!("against {foes}"),
        _ => format!("{heroes} against {foes}"),
    }
}
