//! report.html: findings, the map of win rates, rankings and targets, and a card for each matchup.

mod attempts;
mod card;
mod context;
mod findings;
mod map;
mod ranking;
mod targets;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::data::{MatchupCard, RunData};
use super::labels::title;
use crate::commands::run::Outcome;
use crate::report::number::grouped;
use crate::report::page::{self, MOST_BYTES, section};
use crate::report::text::counted;
use context::{RunPage, SortedChecks};
use ranking::Ranking;

/// Drawing takes time as well as room, so no more cards than this get charts.
const MOST_CHARTED: usize = 150;

pub(super) fn run_page(data: &RunData<'_>, outcome: &Outcome, label: Option<&str>) -> String {
    let checks = SortedChecks::new(data, &outcome.checks);
    let wanted = by_interest(data, &checks);
    let with_cards = wanted.iter().map(|card| card.index).collect();
    let mut page = RunPage { data, overview: &outcome.overview, checks, with_cards };
    let rankings = [Ranking::of_heroes(&page), Ranking::of_foes(&page)];
    let mut top = above_cards(&page, &rankings);
    let (cards, charted) = cards(&page, &wanted, MOST_BYTES.saturating_sub(top.0.len()));
    if cards.len() < wanted.len() {
        page.with_cards = cards.keys().copied().collect();
        top = above_cards(&page, &rankings);
    }
    let body = html! {
        (top)
        (left_out(&page, charted))
        div.cards.only[page.has_one_matchup()] { @for card in cards.values() { (card) } }
    };
    let scenario = data.scenario;
    let matchups = counted(scenario.matchups().len() as u64, "matchup");
    let seed = format!("seed {}", scenario.settings().seed);
    let facts = [matchups, counted(outcome.overview.fights, "fight"), seed];
    page::page(&title(scenario, "balance report", label), &facts, body)
}

/// Orders the cards: first those that the findings name, then those that miss a target, and then the closest fights.
fn by_interest<'a>(data: &'a RunData<'a>, checks: &SortedChecks<'_>) -> Vec<&'a MatchupCard> {
    let mut mapped: Vec<_> = data.grid.cells.values().map(|cell| &cell.closest).collect();
    let rank = |card: &MatchupCard| {
        let index = card.index;
        (!checks.names(index), checks.missed_by(index).is_empty(), card.imbalance().to_bits())
    };
    mapped.sort_by_cached_key(|card| rank(card));
    let troubled = [&data.stalled, &data.hopeless, &data.trivial];
    let all = troubled.into_iter().flat_map(|worst| &worst.examples).chain(mapped);
    let distinct: IndexMap<_, _> = all.map(|card| (card.index, &**card)).collect();
    distinct.into_values().collect()
}

fn above_cards(page: &RunPage<'_>, rankings: &[Ranking; 2]) -> Markup {
    html! {
        (page::findings(&findings::findings(page, rankings)))
        @if !page.has_one_matchup() { (map::map(page)) }
        (targets::target_plots(page))
        (ranking::rankings(rankings))
    }
}

/// Draws as many cards as fit in `room` bytes, with charts on as many as still fit, and counts those with charts.
fn cards(
    page: &RunPage<'_>,
    wanted: &[&MatchupCard],
    mut room: usize,
) -> (BTreeMap<usize, Markup>, usize) {
    // The first few get their charts even if that costs others their cards.
    const ALWAYS_CHARTED: usize = 30;
    let (mut cards, mut charted) = (Vec::new(), 0);
    for (rank, &card) in wanted.iter().enumerate() {
        let drawn = card::card(page, card, rank < ALWAYS_CHARTED);
        let Some(left) = room.checked_sub(drawn.0.len()) else { break };
        (room, charted) = (left, charted + usize::from(rank < ALWAYS_CHARTED));
        cards.push((card, drawn));
    }
    for (card, plain) in cards.iter_mut().take(MOST_CHARTED).skip(ALWAYS_CHARTED) {
        let drawn = card::card(page, card, true);
        let Some(left) = (room + plain.0.len()).checked_sub(drawn.0.len()) else { break };
        (room, charted, *plain) = (left, charted + 1, drawn);
    }
    (cards.into_iter().map(|(card, drawn)| (card.index, drawn)).collect(), charted)
}

fn left_out(page: &RunPage<'_>, charted: usize) -> Markup {
    let matchups = page.data.scenario.matchups().len();
    let count = |count: usize| grouped(count as u64);
    if charted == matchups {
        return html! {};
    }
    let body = html! {
        p {
            "To stay under 5 MB, it has charts for " (count(charted)) " of the " (count(matchups))
            " matchups: those that the findings name, those that miss a target, and then the closest fights. "
            @if page.with_cards.len() < matchups {
                "It has no figures for " (count(matchups - page.with_cards.len())) " of them. "
            }
            "All the figures are in summary.csv. For the charts of any matchup, run it alone from this report's folder:"
        }
        code { "fightlab run run.json --hero NAME --foe NAME --out alone --open" }
    };
    section("What this report leaves out", "", body)
}
