//! `replay`: finding one fight of a run, and playing it again event by event.

use std::io;
use std::ops::Range;

use serde::Serialize;

use super::duration::warn_of_hours;
use super::fault::traced_to;
use super::wording::{counted, grouped, outcome_name, printable};
use super::{CommandError, Context, MatchupNames};
use crate::engine::contract::{CompiledMatchup, numbered};
use crate::engine::{CompiledLineUp, Event, FightOutcome, FightRecord, MAX_FIGHTS, Side};
use crate::scenario::{FilterKey, GameWarnings, KeyColumns, Matchup, Scenario};

/// How many matchups are listed when one must be chosen.
const MOST_CHOICES: usize = 8;

/// Chunks double between these sizes: what is common is found at once, and memory stays flat for what is rare.
const FIRST_CHUNK: u64 = 1 << 10;
const LARGEST_CHUNK: u64 = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sought {
    First(FightOutcome),
    Shortest,
    Longest,
}

impl Sought {
    /// Says how far a fight is from being one that no other could beat, or `None` if it will not do at all.
    fn shortfall(self, record: &FightRecord, most_rounds: u64) -> Option<u64> {
        match self {
            Self::First(outcome) => (record.outcome == outcome).then_some(0),
            Self::Shortest => Some(record.rounds.saturating_sub(1)),
            Self::Longest => Some(most_rounds - record.rounds),
        }
    }
}

pub(crate) struct Request {
    pub scenario: Scenario,
    /// The scenario has been through these. If they leave several matchups, an exact name decides.
    pub filters: Vec<(FilterKey, String)>,
    /// The first fight is the one that is found, or else the one with this number.
    pub find: Option<Sought>,
    pub fight: u64,
    pub count: u64,
}

pub(crate) struct Plan {
    pub subject: Subject,
    request: Request,
    matchup: Matchup,
    compiled: Box<dyn CompiledMatchup>,
    warnings: GameWarnings,
}

/// The matchup that is replayed.
#[derive(Serialize)]
pub(crate) struct Subject {
    pub names: MatchupNames,
    pub key_columns: Vec<String>,
    pub seed: u64,
    /// These two are indexed as the events' actors are. Fighters that share a name are numbered.
    pub fighters: Vec<String>,
    pub full_health: Vec<u32>,
    /// An attempt has a subject for each of its line-ups, whose foe is that line-up. A single fight has none.
    pub line_ups: Vec<Subject>,
}

impl Subject {
    pub(super) fn new(
        scenario: &Scenario,
        matchup: &Matchup,
        compiled: &dyn CompiledMatchup,
        key_columns: &KeyColumns,
    ) -> Self {
        let mut subject = Self {
            names: MatchupNames::new(scenario, matchup, key_columns),
            key_columns: key_columns.columns().into(),
            seed: scenario.settings().seed,
            fighters: fighter_names(scenario, matchup),
            full_health: compiled.simulation().full_health(),
            line_ups: Vec::new(),
        };
        let line_ups = compiled.attempt().into_iter().flat_map(|attempt| &attempt.line_ups);
        subject.line_ups = line_ups.map(|line_up| subject.of_line_up(line_up)).collect();
        subject
    }

    fn of_line_up(&self, line_up: &CompiledLineUp) -> Self {
        let heroes = self.names.members[0];
        let members = [heroes, line_up.fighters.len() - heroes];
        Self {
            names: MatchupNames { foe: line_up.name.clone(), members, ..self.names.clone() },
            key_columns: self.key_columns.clone(),
            seed: self.seed,
            fighters: numbered(&line_up.fighters),
            full_health: line_up.fight.simulation().full_health(),
            line_ups: Vec::new(),
        }
    }

    pub fn is_attempt(&self) -> bool {
        !self.line_ups.is_empty()
    }

    /// The numbers of a side's fighters.
    pub fn members(&self, side: Side) -> Range<usize> {
        let [heroes, foes] = self.names.members;
        if side == Side::Hero { 0..heroes } else { heroes..heroes + foes }
    }

    pub fn side_of(&self, fighter: usize) -> Side {
        if self.members(Side::Hero).contains(&fighter) { Side::Hero } else { Side::Foe }
    }

    /// Sums one side's part of every fighter's health.
    pub fn health_of(&self, side: Side, healths: &[u32]) -> u64 {
        healths[self.members(side)].iter().copied().map(u64::from).sum()
    }
}

#[derive(Serialize)]
pub(crate) struct Outcome {
    pub fights: Range<u64>,
    pub warnings: Vec<String>,
}

/// Takes fights as they are played, since one may have millions of events.
pub(crate) trait EventSink {
    /// Whether each fight is first played in silence, so that `start_fight` can be told how it ends.
    const LOOKS_AHEAD: bool;

    fn start_fight(&mut self, fight: u64, ending: Option<FightOutcome>) -> io::Result<()>;

    fn event(&mut self, event: &Event) -> io::Result<()>;

    fn end_fight(&mut self, _record: &FightRecord) -> io::Result<()> {
        Ok(())
    }

    fn finish(self) -> io::Result<()>;
}

impl Request {
    pub fn prepare(self, context: &Context) -> Result<Plan, CommandError> {
        let (scenario, matchup) = (&self.scenario, self.only_matchup(context)?);
        let (compiled, key_columns) = (scenario.compile(&matchup), scenario.key_columns());
        let subject = Subject::new(scenario, &matchup, &*compiled, &key_columns);
        let warnings = context.warn_before_fights(scenario, std::slice::from_ref(&matchup));
        Ok(Plan { subject, request: self, matchup, compiled, warnings })
    }

    fn only_matchup(&self, context: &Context) -> Result<Matchup, CommandError> {
        let scenario = &self.scenario;
        let mut matchups = scenario.matchups().to_vec();
        // A filter for `wolf` also keeps the lists with a wolf, and the lone wolf has no other name.
        for (side, key) in Side::BOTH.into_iter().zip([FilterKey::Hero, FilterKey::Foe]) {
            let is_exact =
                |it: &Matchup| self.filters.contains(&(key, scenario.side_name(it.side(side))));
            if matchups.iter().any(is_exact) {
                matchups.retain(is_exact);
            }
        }
        if let [only] = &matchups[..] {
            return Ok(only.clone());
        }
        let count = grouped(matchups.len() as u64);
        let mut message = format!("replay shows one matchup, and there are {count}\n");
        for matchup in matchups.iter().take(MOST_CHOICES) {
            message += &format!("  {}\n", printable(&scenario.title(matchup)));
        }
        if let more @ 1.. = matchups.len().saturating_sub(MOST_CHOICES) {
            message += &format!("  and {} more\n", grouped(more as u64));
        }
        let [hero, foe, name] = ["hero", "foe", "matchup"].map(|name| context.option(name));
        message += &format!("Choose one with {hero} NAME {foe} NAME");
        if matchups.iter().any(|matchup| matchup.name.is_some()) {
            message += &format!(", and if need be {name} NAME");
        }
        Err(CommandError::Message(message + "."))
    }
}

pub(super) fn fighter_names(scenario: &Scenario, matchup: &Matchup) -> Vec<String> {
    let fighters = Side::BOTH.map(|side| scenario.entrants().members(matchup.side(side))).concat();
    numbered(&Vec::from_iter(fighters.iter().map(|&it| scenario.fighters()[it].name.clone())))
}

impl Plan {
    /// Works out which fights to replay. It is a step of its own, since only the search has progress to show.
    pub fn find_fights(&self, context: &Context) -> Result<Range<u64>, CommandError> {
        let first = match self.request.find {
            Some(sought) => self.search(sought, context)?,
            None => self.request.fight,
        };
        Ok(first..(first + self.request.count).min(MAX_FIGHTS))
    }

    /// Finds the number of the fight that fits best among a run's fights. Of equals, it takes the first.
    fn search(&self, sought: Sought, context: &Context) -> Result<u64, CommandError> {
        let (simulation, settings) =
            (self.compiled.simulation(), self.request.scenario.settings_of(&self.matchup));
        context.expect_fights(settings.fights);
        let mut best: Option<(u64, u64)> = None;
        let most_rounds = simulation.most_fights() * u64::from(settings.max_rounds);
        // A common outcome is found in the first chunk, however many fights there are.
        let warns_at = if matches!(sought, Sought::First(_)) { FIRST_CHUNK } else { 0 };
        let mut start = 0;
        while start < settings.fights && !matches!(best, Some((0, _))) {
            if start == warns_at {
                let matchups = std::slice::from_ref(&self.matchup);
                warn_of_hours(&self.request.scenario, matchups, 1.0, context)?;
            }
            let end = (start + start.clamp(FIRST_CHUNK, LARGEST_CHUNK)).min(settings.fights);
            let records = context.runner.records(simulation, settings.plan(), start..end);
            let records = records.map_err(traced_to(&self.request.scenario, &self.matchup))?;
            let ranked = records
                .iter()
                .filter_map(|record| Some((sought.shortfall(record, most_rounds)?, record.fight)));
            best = ranked.chain(best).min();
            start = end;
        }
        best.map(|(_, fight)| fight).ok_or_else(|| {
            let noun =
                if let Sought::First(outcome) = sought { outcome_name(outcome) } else { "fight" };
            let (fights, option) = (counted(settings.fights, "fight"), context.option("fights"));
            CommandError::Message(format!(
                "there is no {noun} in {fights}\nSearch more of them with {option}."
            ))
        })
    }

    pub fn execute<S: EventSink>(
        &self,
        fights: Range<u64>,
        mut sink: S,
        context: &Context,
    ) -> Result<Outcome, CommandError> {
        let (simulation, control) = (self.compiled.simulation(), &context.control);
        let plan = self.request.scenario.settings_of(&self.matchup).plan();
        let traced = traced_to(&self.request.scenario, &self.matchup);
        for fight in fights.clone() {
            let ahead = S::LOOKS_AHEAD.then(|| simulation.replay(plan, fight, control, &mut drop));
            let ending = ahead.transpose().map_err(&traced)?.map(|replay| replay.record.outcome);
            sink.start_fight(fight, ending).map_err(CommandError::Output)?;
            let mut written = Ok(());
            let played = simulation.replay(plan, fight, control, &mut |event| {
                if written.is_ok() {
                    written = sink.event(&event).inspect_err(|_| control.stop());
                }
            });
            written.map_err(CommandError::Output)?;
            sink.end_fight(&played.map_err(&traced)?.record).map_err(CommandError::Output)?;
        }
        sink.finish().map_err(CommandError::Output)?;
        self.warnings.add(self.compiled.warnings());
        context.warn_once(&self.warnings);
        Ok(Outcome { fights, warnings: context.take_warnings() })
    }
}
