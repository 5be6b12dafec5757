//! A matchup whose sides take turns in the hero's seat, reported from the side that the scenario calls the hero.
//!
//! Fight `2k` is fight `k` of the matchup as it is written. Fight `2k + 1` is fight `k` with the sides swapped, under
//! another seed, so that the fights stay independent of each other.

use std::collections::HashMap;
use std::ops::Range;

use super::contract::{CompiledMatchup, ExplanationSection, Game, Ratio, Setup, Total, Warning};
use super::kernel::Kernel;
use super::simulation::{Batch, Played, Purpose};
use super::{
    Actor, Control, Counter, Effect, Event, Extremes, FightSettings, Interrupted, ReplayedFight,
    Side, Simulation,
};

/// These are the first bits of the fraction of √2, so that no seed that anybody picks has another's swapped fights.
const SWAPPED_SEED: u64 = 0x6a09_e667_f3bc_c908;

pub(crate) struct BothSeats {
    /// The first is the matchup as it is written.
    seatings: [Box<dyn CompiledMatchup>; 2],
    heroes: usize,
    /// A counter of the first seating leads to the one that counts the same in the second.
    counters: HashMap<Counter, Counter>,
}

impl<'a> Setup<'a> {
    pub fn swapped(&self) -> Self {
        Self { heroes: self.foes.clone(), foes: self.heroes.clone(), ..*self }
    }
}

impl BothSeats {
    /// The game must be able to play both seatings.
    pub fn compile(game: &dyn Game, setup: &Setup<'_>) -> Self {
        let seatings = [game.compile(setup), game.compile(&setup.swapped())];
        let counter = |seating: usize, name: &str| match seatings[seating].metric(name)?.numerator[..]
        {
            [(_, Total::Counter(counter))] => Some(counter),
            _ => None,
        };
        // A game counts a thing for both sides under the names `hero_THING` and `foe_THING`.
        let pair = |name: &str| {
            let other = match name.split_once('_')? {
                ("hero", thing) => format!("foe_{thing}"),
                ("foe", thing) => format!("hero_{thing}"),
                _ => return None,
            };
            counter(0, name).zip(counter(1, &other))
        };
        let counters = game.metrics(&[]).iter().filter_map(|metric| pair(&metric.name)).collect();
        Self { seatings, heroes: setup.heroes.len(), counters }
    }

    /// Gives what a total of the first seating is in the second. What is counted only for the hero's seat has none.
    fn when_swapped(&self, total: Total) -> Option<Total> {
        Some(match total {
            Total::Counter(counter) => Total::Counter(*self.counters.get(&counter)?),
            Total::Survivors(side) => Total::Survivors(side.other()),
            Total::Damage(side) => Total::Damage(side.other()),
            Total::Attempts(side) => Total::Attempts(side.other()),
            Total::Hits(side) => Total::Hits(side.other()),
            Total::Crits(side) => Total::Crits(side.other()),
            other => other,
        })
    }

    /// Plays those of a batch's fights that have this seating.
    fn play_seating(&self, seating: u64, batch: &Batch<'_>) -> Result<Played, Interrupted> {
        let Range { start, end } = batch.fights;
        let fights = among_first(start, seating)..among_first(end, seating);
        let (mut purpose, repeats) = (batch.purpose, &mut Vec::new());
        if let Purpose::Repeat(offsets) = purpose {
            let own = offsets.iter().map(|&it| start + it as u64).filter(|it| it % 2 == seating);
            repeats.extend(own.map(|fight| (fight / 2 - fights.start) as i32));
            purpose = Purpose::Repeat(repeats);
        }
        let (settings, own_seat) =
            (settings_of(seating, batch.settings), Side::BOTH[seating as usize]);
        let first_offset = (2 * fights.start + seating - start) as i32;
        let part = Batch { settings, fights, own_seat, purpose, ..*batch };
        let played = self.seatings[seating as usize].simulation().play(&part);
        let mut played = played.map_err(|error| renumbered(error, seating, batch.settings))?;
        played.records.iter_mut().for_each(|it| it.fight = 2 * it.fight + seating);
        played.by_outcome.iter_mut().flatten().for_each(|it| *it = 2 * *it + first_offset);
        Ok(played)
    }
}

/// Counts the fights with this seating among so many first ones.
fn among_first(fights: u64, seating: u64) -> u64 {
    (fights + 1 - seating) / 2
}

fn settings_of(seating: u64, settings: FightSettings) -> FightSettings {
    let damage_fights = among_first(settings.damage_fights, seating);
    FightSettings { seed: settings.seed ^ (seating * SWAPPED_SEED), damage_fights, ..settings }
}

fn renumbered(mut error: Interrupted, seating: u64, settings: FightSettings) -> Interrupted {
    if let Interrupted::ByError(failed) = &mut error {
        (failed.seed, failed.fight) = (settings.seed, 2 * failed.fight + seating);
    }
    error
}

impl Simulation for BothSeats {
    fn play(&self, batch: &Batch<'_>) -> Result<Played, Interrupted> {
        let [even, odd] = match [0, 1].map(|seating| self.play_seating(seating, batch)) {
            [Err(Interrupted::ByError(even)), Err(Interrupted::ByError(odd))] => {
                return Err(Interrupted::ByError(if even.fight < odd.fight { even } else { odd }));
            }
            [even, odd] => [even?, odd?],
        };
        let mut by_outcome = even.by_outcome;
        by_outcome.iter_mut().zip(odd.by_outcome).for_each(|(all, more)| all.extend(more));
        let (records, mut tallies) =
            ([even.records, odd.records].concat(), [even.tally, odd.tally]);
        // Where maximums are rolled, each seating has a bound of its own on them.
        let full_health = tallies[0].full_health.max(tallies[1].full_health);
        for tally in &mut tallies {
            let raised = full_health - std::mem::replace(&mut tally.full_health, full_health);
            tally.full_health_shortfall += u128::from(raised) * u128::from(tally.wins());
        }
        let [mut tally, mut swapped] = tallies;
        let counted = std::mem::take(&mut swapped.counters);
        self.counters.iter().for_each(|(own, other)| tally.counters[own.0] += counted[other.0]);
        let fighters = self.full_health().len();
        let unswapped = |((actor, action), totals): ((Actor, String), _)| {
            let (side, fighter) = (actor.side.other(), (actor.fighter + self.heroes) % fighters);
            ((Actor { side, fighter, ..actor }, action), totals)
        };
        swapped.actions.totals = swapped.actions.totals.into_iter().map(unswapped).collect();
        tally.merge(&swapped);
        Ok(Played { tally, records, by_outcome })
    }

    fn full_health(&self) -> Vec<u32> {
        self.seatings[0].simulation().full_health()
    }

    fn extremes(&self) -> Extremes {
        fn larger<T: Ord + Copy>(own: [T; 2], swapped: [T; 2]) -> [T; 2] {
            Side::BOTH.map(|side| own[side as usize].max(swapped[side.other() as usize]))
        }
        let [own, swapped] = self.seatings.each_ref().map(|it| it.simulation().extremes());
        Extremes {
            full_health: larger(own.full_health, swapped.full_health),
            can_heal: larger(own.can_heal, swapped.can_heal),
            expected_blow: larger(own.expected_blow, swapped.expected_blow),
            damage_per_round: larger(own.damage_per_round, swapped.damage_per_round),
            ..own
        }
    }

    fn replay(
        &self,
        settings: FightSettings,
        fight: u64,
        control: &Control,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<ReplayedFight, Interrupted> {
        let (seating, full_health) = (fight % 2, self.full_health());
        let (fighters, shift) = (full_health.len(), seating as usize * self.heroes);
        if seating == 1 {
            on_event(Event {
                round: 1,
                actor: self.heroes,
                target: self.heroes,
                action: "takes the hero's seat".into(),
                stages: Vec::new(),
                effect: Effect::Other,
                health: full_health.clone(),
            });
        }
        let mut from_the_hero = |mut event: Event| {
            event.actor = (event.actor + shift) % fighters;
            event.target = (event.target + shift) % fighters;
            event.health.rotate_right(shift);
            on_event(event);
        };
        (self.seatings[seating as usize].simulation())
            .replay(settings_of(seating, settings), fight / 2, control, &mut from_the_hero)
            .map_err(|error| renumbered(error, seating, settings))?;
        let played = self.play_seating(seating, &Batch::of_replay(settings, fight, control))?;
        Ok(ReplayedFight { full_health, record: played.records[0] })
    }

    fn most_fights(&self) -> u64 {
        1
    }

    fn kernel(&self) -> Option<&dyn Kernel> {
        None
    }
}

impl CompiledMatchup for BothSeats {
    fn simulation(&self) -> &dyn Simulation {
        self
    }

    fn explain(&self) -> Vec<ExplanationSection> {
        let [mut all, mut swapped] = self.seatings.each_ref().map(|it| it.explain());
        swapped.iter_mut().for_each(|section| section.title += " (seats swapped)");
        all.append(&mut swapped);
        all
    }

    fn metric(&self, name: &str) -> Option<Ratio> {
        let ratio = self.seatings[0].metric(name)?;
        let mut totals = ratio.numerator.iter().map(|term| term.1).chain([ratio.denominator]);
        totals.all(|total| self.when_swapped(total).is_some()).then_some(ratio)
    }

    fn most_added(&self, rounds: u32) -> HashMap<Total, f64> {
        let [own, swapped] = self.seatings.each_ref().map(|it| it.most_added(rounds));
        let larger = |(total, most): (Total, f64)| {
            Some((total, most.max(*swapped.get(&self.when_swapped(total)?)?)))
        };
        own.into_iter().filter_map(larger).collect()
    }

    fn warnings(&self) -> Vec<Warning> {
        self.seatings.iter().flat_map(|it| it.warnings()).collect()
    }

    fn has_unworkable_formula(&self) -> bool {
        self.seatings.iter().any(|it| it.has_unworkable_formula())
    }
}
