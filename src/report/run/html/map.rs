//! The heat map of heroes against foes, grouped by their tags.

use maud::{Markup, html};

use super::Report;
use crate::report::chart::frame::legend;
use crate::report::chart::heat_map::{Block, Heading, Tile, colour_key, heat_map};
use crate::report::page::{section, shown};
use crate::report::run::data::{HeatCell, Lane, NEGLIGIBLE, gathered_by};
use crate::report::run::terminal::win_rate;
use crate::report::text::counted;
use crate::report::unit::Unit;
use crate::scenario::Tag;

impl Report<'_> {
    pub(super) fn map(&self) -> Markup {
        let map = &self.gallery.map;
        let parts = map.parts();
        let any = |has: fn(&Tile) -> bool| map.patches.values().any(|patch| has(&self.tile(patch)));
        let marks = [
            any(|tile| tile.is_missed).then_some(("missed", "misses a target")),
            any(|tile| tile.is_stalled).then_some(("stalled", "stalled")),
        ];
        let body = html! {
            div.keys { (colour_key()) (legend(&marks.into_iter().flatten().collect::<Vec<_>>())) }
            div.maps {
                @for [rows, columns] in &parts {
                    @let (rows, row_tags) = blocks(&map.rows, rows);
                    @let (columns, column_tags) = blocks(&map.columns, columns);
                    figure {
                        @if parts.len() > 1 && !(row_tags.is_empty() && column_tags.is_empty()) {
                            figcaption { (caption(&row_tags, &column_tags)) }
                        }
                        (heat_map(&rows, &columns, |row, column| {
                            map.patches.get(&(row, column)).map(|patch| self.tile(patch))
                        }))
                    }
                }
            }
        };
        let lead = if map.is_pooled {
            "There are too many matchups to give each a cell, so a cell is the hero's mean win rate, in percent, \
             over all that its row and column share. It leads to the closest fight among them."
        } else {
            "The hero's win rate, in percent. Choose a cell for that matchup's charts and replays."
        };
        section("Who wins", lead, body)
    }

    fn tile(&self, HeatCell { win_rates, shown }: &HeatCell) -> Tile {
        let (headline, is_alone) = (&shown.headline, win_rates.matchups == 1);
        let title = self.title_of(shown.index);
        let mut hover = format!("{title}: {}", win_rate(headline.win_rate));
        if !is_alone {
            let [mean, lowest, highest] = [win_rates.mean(), win_rates.lowest, win_rates.highest]
                .map(|share| Unit::Share.figure(share));
            let matchups = counted(win_rates.matchups, "matchup");
            hover =
                format!("{mean} over {matchups}, from {lowest} to {highest}. Closest is {hover}");
        }
        Tile {
            win_rate: win_rates.mean(),
            hover,
            anchor: self.anchor(shown.index),
            is_missed: is_alone && !self.targets.missed_by(shown.index).is_empty(),
            is_stalled: is_alone && headline.timeout_rate() >= NEGLIGIBLE,
        }
    }
}

/// One side of one part, grouped by the first tag that gathers some lanes and not all; and the tags that all share.
fn blocks(lanes: &[Lane<'_>], keys: &[usize]) -> (Vec<Block>, String) {
    let members = || keys.iter().map(|&key| &lanes[key]);
    let tags = &lanes[keys[0]].tags;
    let is_shared = |name: &str| members().all(|lane| lane.tags.get(name) == tags.get(name));
    let shared: Vec<&str> = tags.keys().copied().filter(|name| is_shared(name)).collect();
    let mut groupings = tags.keys().map(|&name| (Some(name), gathered_by(name, members())));
    let (grouping, groups) = groupings
        .find(|(_, groups)| (2..=keys.len() * 2 / 3).contains(&groups.len()))
        .unwrap_or((None, vec![(String::new(), (0..keys.len()).collect())]));
    let heading = |member: usize| {
        let (key, lane) = (keys[member], &lanes[keys[member]]);
        let note = described(lane, |name| Some(name) != grouping && !shared.contains(&name));
        Heading { key, label: shown(&lane.label), note }
    };
    let blocks = groups.into_iter().map(|(label, members)| Block {
        label: shown(&label),
        lanes: members.into_iter().map(heading).collect(),
    });
    (blocks.collect(), described(&lanes[keys[0]], |name| shared.contains(&name)))
}

/// `melee, level 3`.
fn described(lane: &Lane<'_>, wanted: impl Fn(&str) -> bool) -> String {
    let tags = lane.tags.iter().filter(|(name, _)| wanted(name)).map(|(name, tag)| match tag {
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
