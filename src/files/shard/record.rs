//! A piece as a line of a shard. Releases have written these types, so they may only gain optional keys.

use std::iter::repeat;

use serde::{Deserialize, Serialize};

use super::header::{line, mark};
use crate::commands::run::shard::{Piece, dice_probes};
use crate::commands::{CommandError, Context};
use crate::engine::contract::Warning;
use crate::engine::{
    ActionTally, AttemptTally, Endings, HealthSums, Histogram, MAX_FIGHTS, MAX_ROUNDS, MemberTally,
    SideTally, Tally,
};
use crate::scenario::Scenario;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub matchup: usize,
    /// These are the first fight, and the one after the last.
    pub fights: [u64; 2],
    /// The wins and the losses are by round, from the first.
    wins: Vec<u64>,
    losses: Vec<u64>,
    /// These are by round too, if there are any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    draws: Vec<u64>,
    timeouts: u64,
    max_rounds: u32,
    full_health: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    full_health_shortfall: Option<u128>,
    health_left: u128,
    /// Each side has its attempts, hits, crits and health removed.
    hero: [u128; 4],
    foe: [u128; 4],
    counters: Vec<u128>,
    /// In these three, the hero's side comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    survivors: Option<[u128; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    members: Option<[Vec<MemberTally>; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<[HealthSums; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bins: Option<Box<Distributions>>,
    #[serde(default, skip_serializing_if = "ActionTally::is_empty")]
    actions: ActionTally,
    /// With this, the fights are attempts, and the lists above may have several rounds to an entry.
    #[serde(skip_serializing_if = "Option::is_none")]
    attempts: Option<Box<AttemptTally>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Warning>,
}

#[derive(Serialize, Deserialize)]
struct Distributions {
    health_left: Bins,
    /// The hero's comes first, and then the foe's.
    damage_per_hit: [Bins; 2],
    damage_per_fight: [Bins; 2],
}

#[derive(Serialize, Deserialize)]
struct Bins {
    width: u64,
    /// They begin with the bin that starts at 0.
    counts: Vec<u64>,
    /// Values that lie far from 0 have narrower bins as well. A release that knows nothing of these merges the others.
    #[serde(skip_serializing_if = "Option::is_none")]
    narrow: Option<NarrowBins>,
}

#[derive(Serialize, Deserialize)]
struct NarrowBins {
    start: u64,
    width: u64,
    counts: Vec<u64>,
}

pub(super) fn piece_line(piece: &Piece, with_distributions: bool) -> Vec<u8> {
    line(&record_of(piece, with_distributions))
}

fn record_of(piece: &Piece, with_distributions: bool) -> Record {
    let tally = &piece.tally;
    let [heroes, foes] = &tally.sides;
    let [hero, foe] =
        tally.sides.each_ref().map(|side| [side.attempts, side.hits, side.crits, side.damage]);
    let distributions = || Distributions {
        health_left: Bins::of(&tally.health_left),
        damage_per_hit: tally.sides.each_ref().map(|side| Bins::of(&side.damage_per_hit)),
        damage_per_fight: tally.sides.each_ref().map(|side| Bins::of(&side.damage_per_fight)),
    };
    Record {
        matchup: piece.matchup,
        fights: [piece.fights.start, piece.fights.end],
        wins: tally.endings.iter().map(|ended| ended.wins).collect(),
        losses: tally.endings.iter().map(|ended| ended.losses).collect(),
        draws: match tally.draws() {
            0 => Vec::new(),
            _ => tally.endings.iter().map(|ended| ended.draws).collect(),
        },
        timeouts: tally.timeouts,
        max_rounds: tally.max_rounds,
        full_health: tally.full_health,
        full_health_shortfall: Some(tally.full_health_shortfall).filter(|&it| it > 0),
        health_left: tally.health_left_total,
        hero,
        foe,
        counters: tally.counters.clone(),
        survivors: heroes.survivors.zip(foes.survivors).map(Into::into),
        members: (!heroes.members.is_empty()).then(|| [heroes, foes].map(|it| it.members.clone())),
        health: heroes.health.zip(foes.health).map(Into::into),
        bins: with_distributions.then(|| distributions().into()),
        actions: tally.actions.clone(),
        attempts: tally.attempts.clone(),
        warnings: piece.warnings.clone(),
    }
}

/// Makes a checksum that tells this program's fights from those of one that rolls different dice.
pub(crate) fn dice_mark(scenario: &Scenario, context: &Context) -> Result<String, CommandError> {
    let probes = dice_probes(scenario, context)?;
    // The checksum leaves out what the first release did not count, so that its shards still match.
    let marked = |probe| {
        let (survivors, members, health, actions) = Default::default();
        line(&Record { survivors, members, health, actions, ..record_of(probe, true) })
    };
    let lines: Vec<u8> = probes.iter().flat_map(marked).collect();
    Ok(mark(&lines))
}

impl Record {
    /// Gives `None` unless its figures fit together.
    pub fn tally(self, with_distributions: bool) -> Option<Tally> {
        let [first, end] = self.fights;
        let counted =
            self.wins.iter().chain(&self.losses).chain(&self.draws).chain([&self.timeouts]);
        let is_sound = (first < end && end <= MAX_FIGHTS)
            && counted.map(|&count| u128::from(count)).sum::<u128>() == u128::from(end - first)
            && self.wins.len() == self.losses.len()
            && (self.draws.is_empty() || self.draws.len() == self.wins.len())
            && match &self.attempts {
                Some(attempts) => attempts.is_sound(end - first, self.wins.len()),
                None => self.wins.len() <= self.max_rounds.min(MAX_ROUNDS) as usize,
            }
            && self.bins.is_some() == with_distributions;
        let wins: u128 = self.wins.iter().map(|&count| u128::from(count)).sum();
        let full_health_shortfall = self.full_health_shortfall.unwrap_or(0);
        wins.checked_mul(self.full_health.into())?.checked_sub(full_health_shortfall)?;
        let histogram =
            |pick: &dyn Fn(&Distributions) -> &Bins| match self.bins.as_deref().map(pick) {
                Some(bins) => bins.histogram(),
                None => Some(Histogram::empty()),
            };
        let side = |index: usize, [attempts, hits, crits, damage]: [u128; 4]| {
            let damage_per_hit = histogram(&|bins| &bins.damage_per_hit[index])?;
            let damage_per_fight = histogram(&|bins| &bins.damage_per_fight[index])?;
            let survivors = self.survivors.map(|sides| sides[index]);
            let members = self.members.as_ref().map_or(Vec::new(), |sides| sides[index].clone());
            Some(SideTally {
                attempts,
                hits,
                crits,
                damage,
                damage_per_hit,
                damage_per_fight,
                survivors,
                members,
                health: self.health.map(|sides| sides[index]),
            })
        };
        let endings = self.wins.iter().zip(&self.losses).zip(self.draws.iter().chain(repeat(&0)));
        is_sound.then_some(Tally {
            endings: endings
                .map(|((&wins, &losses), &draws)| Endings { wins, losses, draws })
                .collect(),
            timeouts: self.timeouts,
            max_rounds: self.max_rounds,
            full_health: self.full_health,
            full_health_shortfall,
            health_left: histogram(&|bins| &bins.health_left)?,
            health_left_total: self.health_left,
            sides: [side(0, self.hero)?, side(1, self.foe)?],
            counters: self.counters,
            actions: self.actions,
            attempts: self.attempts,
        })
    }
}

impl Bins {
    fn of(histogram: &Histogram) -> Self {
        let mut from_zero = histogram.clone();
        from_zero.cover_from_zero(0);
        let (start, width) = (histogram.start(), histogram.width());
        let narrow = (width < from_zero.width()).then(|| NarrowBins {
            start,
            width,
            counts: histogram.counts(),
        });
        Self { width: from_zero.width(), counts: from_zero.counts(), narrow }
    }

    fn histogram(&self) -> Option<Histogram> {
        match &self.narrow {
            Some(narrow) => Histogram::from_counts(narrow.start, narrow.width, &narrow.counts),
            None => Histogram::from_counts(0, self.width, &self.counts),
        }
    }
}
