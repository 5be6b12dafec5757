//! Player against player: the tiers of each round robin, and whether the hero's seat decides fights.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::round_robin::RoundRobin;
use super::summary::MatchupSummary;
use crate::commands::wording::{percent, printable};
use crate::metrics::Interval;
use crate::scenario::{Aggregate, MatchupSide, Scenario, SweepValue};
use crate::stats::ratings::Ratings;

/// A seat is worth a warning if it scores this far from one half, and by more than so many 95% margins.
const LEAST_ADVANTAGE: f64 = 0.02;
const CLEAR_MARGINS: f64 = 2.5;

/// One round robin, at one point of a sweep.
#[derive(Serialize)]
pub(crate) struct TierList {
    /// This is the name of its matchups.
    pub name: Option<String>,
    pub swept: Vec<SweepValue>,
    /// The ratings refer to these by index.
    pub units: Vec<String>,
    pub ratings: Ratings,
}

type MatchupId = (Option<Arc<str>>, MatchupSide, MatchupSide);

#[derive(Clone, Copy)]
struct Played {
    /// A win scores 1, and a draw or a timeout one half.
    score: Interval,
    swaps_seats: bool,
    entry: usize,
}

/// It keeps only the matchups of the latest point, and of those only the ones whose foe is a player.
pub(super) struct Players<'a> {
    scenario: &'a Scenario,
    round_robins: &'a [RoundRobin],
    players: HashSet<&'a MatchupSide>,
    point: usize,
    played: IndexMap<MatchupId, Played>,
    tiers: Vec<TierList>,
    /// This is the largest advantage of a seat so far, the words for it, and the index of its matchup's entry.
    advantage: Option<(f64, String, usize)>,
}

impl<'a> Players<'a> {
    pub fn new(scenario: &'a Scenario, round_robins: &'a [RoundRobin]) -> Self {
        let heroes = scenario.matchups().iter().map(|matchup| &matchup.hero);
        let players = heroes.chain(round_robins.iter().flat_map(|it| &it.units)).collect();
        let (played, tiers) = Default::default();
        Self { scenario, round_robins, players, point: 0, played, tiers, advantage: None }
    }

    pub fn add(&mut self, summary: &MatchupSummary) {
        let MatchupSummary { matchup, fights, wins, losses, .. } = summary;
        if summary.point != self.point {
            self.close_point();
            self.point = summary.point;
        }
        if summary.attempt.is_none() && self.players.contains(&matchup.foe) {
            let score =
                Interval::wilson((fights + wins - losses) as f64 / (2 * fights) as f64, *fights);
            let id = (matchup.name.clone(), matchup.hero.clone(), matchup.foe.clone());
            let played = Played { score, swaps_seats: matchup.swaps_seats(), entry: matchup.entry };
            self.played.insert(id, played);
        }
    }

    /// Gives the tiers, and any warning about the seats.
    pub fn finish(mut self) -> (Vec<TierList>, Option<String>) {
        self.close_point();
        let with_remedy = |(_, problem, entry): (_, String, usize)| {
            let swapped = self.scenario.clone().set(&format!("matchups[{entry}].seats=both"));
            let remedy = if swapped.is_ok() {
                "Add seats = \"both\" to the [[matchups]] entry, so that each side has that seat in half of the fights."
            } else {
                "The game cannot swap this entry's seats, so read each pair both ways round, as the tiers do."
            };
            format!("{problem}\n{remedy}")
        };
        (self.tiers, self.advantage.map(with_remedy))
    }

    fn close_point(&mut self) {
        let tiers = Vec::from_iter(self.round_robins.iter().filter_map(|it| self.tier_list(it)));
        self.tiers.extend(tiers);
        let played = std::mem::take(&mut self.played);
        for ((name, hero, foe), there) in &played {
            let Some(back) = played.get(&(name.clone(), foe.clone(), hero.clone())) else {
                continue;
            };
            let seat = Aggregate::Mean.interval(&[there.score, back.score]);
            let advantage = (seat.estimate - 0.5).abs();
            let to_beat = self.advantage.as_ref().map_or(LEAST_ADVANTAGE, |largest| largest.0);
            // Two units show it more plainly than one that meets itself.
            let rank = advantage + if hero == foe { 0.0 } else { LEAST_ADVANTAGE };
            if !(there.swaps_seats || back.swaps_seats)
                && advantage > LEAST_ADVANTAGE.max(CLEAR_MARGINS * seat.margin())
                && rank > to_beat
            {
                self.advantage =
                    Some((rank, self.warning([hero, foe], [there, back]), there.entry));
            }
        }
    }

    /// Gives `None` if a swept tag has taken a pair out of the round robin.
    fn tier_list(&self, RoundRobin { name, units }: &RoundRobin) -> Option<TierList> {
        let as_hero = |hero: &MatchupSide, foe: &MatchupSide| {
            Some(self.played.get(&(name.clone(), hero.clone(), foe.clone()))?.score)
        };
        let of_the_foe = |it: Interval| Interval {
            low: 1.0 - it.high,
            estimate: 1.0 - it.estimate,
            high: 1.0 - it.low,
        };
        let score = |unit, other| match [as_hero(unit, other), as_hero(other, unit).map(of_the_foe)]
        {
            _ if unit == other => Some(Interval::exactly(0.5)),
            [Some(there), Some(back)] => Some(Aggregate::Mean.interval(&[there, back])),
            [there, back] => there.or(back),
        };
        let row = |unit| units.iter().map(|other| score(unit, other)).collect();
        let scores = units.iter().map(row).collect::<Option<Vec<Vec<_>>>>()?;
        Some(TierList {
            name: name.as_deref().map(String::from),
            swept: self.scenario.sweep().levels(self.point),
            units: units.iter().map(|unit| self.scenario.side_name(unit)).collect(),
            ratings: Ratings::of(&scores),
        })
    }

    fn warning(&self, sides: [&MatchupSide; 2], played: [&Played; 2]) -> String {
        let [one, other] = sides.map(|side| printable(&self.scenario.side_name(side)).into_owned());
        let [there, back] = played.map(|it| percent(it.score.estimate));
        let example = match sides[0] == sides[1] {
            true => format!("`{one}` scores {there} against itself"),
            false => format!(
                "`{one}` scores {there} against `{other}`, and `{other}` {back} against `{one}`"
            ),
        };
        let sweep = self.scenario.sweep();
        let (at, point) = (if sweep.is_empty() { "" } else { " at " }, sweep.describe(self.point));
        let cause = match played[0].score.estimate + played[1].score.estimate > 1.0 {
            true => {
                "the hero's side moves first, or wins ties, and that decides fights between players"
            }
            false => "the hero's seat is a handicap in fights between players",
        };
        format!("{cause}\nAs the hero, {example}{at}{}.", printable(&point))
    }
}
