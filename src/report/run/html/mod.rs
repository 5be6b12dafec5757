//! report.html: findings, the map of win rates, rankings and targets, and a card for each matchup.

mod card;
mod findings;
mod map;
mod ranking;
mod targets;

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use maud::{Markup, html};

use super::data::{MatchupCard, RunReport};
use crate::report::number::grouped;
use crate::report::page::{MOST_BYTES, capitalised, findings, linked, page, section, shown};
use crate::report::text::counted;
use crate::scenario::{Matchup, Scenario};
use ranking::Ranking;
use targets::Targets;

/// Drawing takes time too.
const MOST_CHARTED: usize = 150;

struct Report<'a> {
    gallery: &'a RunReport<'a>,
    targets: Targets<'a>,
    heroes: Ranking,
    foes: Ranking,
    /// The matchups that have a card, by index.
    carded: HashSet<usize>,
}

pub(super) fn gallery_report(gallery: &RunReport<'_>, label: Option<&str>) -> String {
    let targets = Targets::of(gallery);
    let portraits = by_interest(gallery, &targets);
    let mut report = Report {
        gallery,
        targets,
        heroes: Ranking::of_heroes(gallery),
        foes: Ranking::of_foes(gallery),
        carded: portraits.iter().map(|portrait| portrait.index).collect(),
    };
    let mut overview = report.overview();
    let (cards, charted) = report.cards(&portraits, MOST_BYTES.saturating_sub(overview.0.len()));
    if cards.len() < portraits.len() {
        report.carded = cards.keys().copied().collect();
        overview = report.overview();
    }
    let body = html! {
        (overview)
        (report.left_out(charted))
        div.cards.only[report.is_of_one()] { @for card in cards.values() { (card) } }
    };
    let scenario = gallery.scenario;
    let matchups = counted(scenario.matchups().len() as u64, "matchup");
    let seed = format!("seed {}", scenario.settings().seed);
    let facts = [matchups, counted(gallery.fights, "fight"), seed];
    page(&title(scenario, "balance report", label), &facts, body)
}

/// `Grinweld balance report`. The scenario's path is left out, since a run.json gives the same bytes.
pub(super) fn title(scenario: &Scenario, kind: &str, label: Option<&str>) -> String {
    let label = label.map(|label| format!(": {}", shown(label))).unwrap_or_default();
    format!("{} {kind}{label}", capitalised(&shown(scenario.game().name())))
}

/// `knight vs ogre`, and the matchup's name where those of a scenario differ.
pub(crate) fn versus(scenario: &Scenario, matchup: &Matchup) -> String {
    let (hero, foe) = (&scenario.fighters()[matchup.hero].name, scenario.foe_name(matchup));
    let matchups = scenario.matchups();
    let is_usual = [matchups.first(), matchups.last()]
        .iter()
        .all(|other| other.is_some_and(|other| other.name == matchup.name));
    let name = matchup.name.as_deref().filter(|_| !is_usual);
    let name = name.map(|name| format!(" ({})", shown(name))).unwrap_or_default();
    format!("{} vs {}{name}", shown(hero), shown(&foe))
}

/// Those that the findings name, those that miss a target, and then the closest fights.
fn by_interest<'a>(gallery: &'a RunReport<'a>, targets: &Targets<'_>) -> Vec<&'a MatchupCard> {
    let mut mapped: Vec<_> = gallery.map.patches.values().map(|patch| &patch.shown).collect();
    let rank = |portrait: &MatchupCard| {
        let index = portrait.index;
        (!targets.names(index), targets.missed_by(index).is_empty(), portrait.imbalance().to_bits())
    };
    mapped.sort_by_cached_key(|portrait| rank(portrait));
    let lopsided = [&gallery.stalled, &gallery.hopeless, &gallery.trivial];
    let all = lopsided.into_iter().flat_map(|lopsided| &lopsided.examples).chain(mapped);
    let distinct: IndexMap<_, _> = all.map(|portrait| (portrait.index, &**portrait)).collect();
    distinct.into_values().collect()
}

impl Report<'_> {
    fn is_of_one(&self) -> bool {
        self.gallery.scenario.matchups().len() == 1
    }

    fn anchor(&self, matchup: usize) -> Option<String> {
        self.carded.contains(&matchup).then(|| format!("m{matchup}"))
    }

    fn title_of(&self, matchup: usize) -> String {
        versus(self.gallery.scenario, &self.gallery.scenario.matchups()[matchup])
    }

    fn link(&self, portrait: &MatchupCard) -> Markup {
        let title = self.title_of(portrait.index);
        linked(&title, self.anchor(portrait.index).as_deref())
    }

    fn overview(&self) -> Markup {
        html! {
            (findings(&self.findings()))
            @if !self.is_of_one() { (self.map()) }
            (self.target_plots())
            (self.rankings())
        }
    }

    /// As many cards as fit in `room` bytes, with charts on as many as still fit, and how many have them.
    fn cards(
        &self,
        portraits: &[&MatchupCard],
        mut room: usize,
    ) -> (BTreeMap<usize, Markup>, usize) {
        // The first few get their charts even if that costs others their cards.
        const ALWAYS_CHARTED: usize = 30;
        let (mut cards, mut charted) = (Vec::new(), 0);
        for (rank, &portrait) in portraits.iter().enumerate() {
            let card = self.card(portrait, rank < ALWAYS_CHARTED);
            let Some(left) = room.checked_sub(card.0.len()) else { break };
            (room, charted) = (left, charted + usize::from(rank < ALWAYS_CHARTED));
            cards.push((portrait, card));
        }
        for (portrait, plain) in cards.iter_mut().take(MOST_CHARTED).skip(ALWAYS_CHARTED) {
            let card = self.card(portrait, true);
            let Some(left) = (room + plain.0.len()).checked_sub(card.0.len()) else { break };
            (room, charted, *plain) = (left, charted + 1, card);
        }
        (cards.into_iter().map(|(portrait, card)| (portrait.index, card)).collect(), charted)
    }

    fn left_out(&self, charted: usize) -> Markup {
        let matchups = self.gallery.scenario.matchups().len();
        let count = |count: usize| grouped(count as u64);
        if charted == matchups {
            return html! {};
        }
        let body = html! {
            p {
                "To stay under 5 MB, it has charts for " (count(charted)) " of the " (count(matchups))
                " matchups: those that the findings name, those that miss a target, and then the closest fights. "
                @if self.carded.len() < matchups {
                    "It has no figures for " (count(matchups - self.carded.len())) " of them. "
                }
                "All the figures are in summary.csv. For the charts of any matchup, run it alone from this report's folder:"
            }
            code { "fightlab run run.json --hero NAME --foe NAME --out alone --open" }
        };
        section("What this report leaves out", "", body)
    }
}
