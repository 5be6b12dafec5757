//! A closer look at one matchup of a run: its fighters' stats, the steps to its odds, and a typical fight.

use rayon::prelude::*;

use crate::commands::fault::traced_to;
use crate::commands::replay::Subject;
use crate::commands::{CommandError, Context};
use crate::engine::contract::{
    CompiledMatchup, ExplanationSection, Field, FieldDefault, Kind, Record, Role, Value,
};
use crate::engine::{
    Control, Event, FightOutcome, FightRecord, FightSettings, Interrupted, Side, try_map_in_order,
};
use crate::scenario::{KeyColumns, Matchup, Scenario};

/// The typical fight is one of the first so many.
const CANDIDATES: u64 = 31;

/// Nobody reads more of one fight.
const MOST_EVENTS: usize = 150;

/// This is a fighter's name, with the paths and values of the stats that differ from their defaults.
type FighterStats = (String, Vec<(String, String)>);

pub(crate) struct Inspection {
    pub stats: [Vec<FighterStats>; 2],
    pub odds: Vec<ExplanationSection>,
    pub subject: Subject,
    /// This is the number of the fight. It has no record if its events were cut short.
    pub fight: u64,
    pub events: Vec<Event>,
    pub record: Option<FightRecord>,
}

impl Inspection {
    /// Takes the positions of some matchups. Those that are `known` are taken from there.
    pub fn all(
        scenario: &Scenario,
        matchups: &[usize],
        known: &mut [Option<Self>],
        context: &Context,
    ) -> Result<Vec<Self>, CommandError> {
        let key_columns = scenario.key_columns();
        let with_known =
            |&position: &usize| (position, known.get_mut(position).and_then(Option::take));
        let jobs = Vec::from_iter(matchups.iter().map(with_known));
        let inspect = |(position, known): (usize, Option<Self>)| {
            let matchup = &scenario.matchups()[position];
            let anew =
                || Self::of(scenario, matchup, &*scenario.compile(matchup), &key_columns, context);
            known.map_or_else(anew, Ok).map_err(traced_to(scenario, matchup))
        };
        context.runner.install(|| try_map_in_order(jobs.into_par_iter(), inspect))
    }

    pub(super) fn of(
        scenario: &Scenario,
        matchup: &Matchup,
        compiled: &dyn CompiledMatchup,
        key_columns: &KeyColumns,
        context: &Context,
    ) -> Result<Self, Interrupted> {
        let (simulation, settings) = (compiled.simulation(), scenario.settings_of(matchup));
        let plan = FightSettings { damage_fights: 0, ..settings.plan() };
        let candidates = 0..settings.fights.min(CANDIDATES);
        let fight = typical(context.runner.records(simulation, plan, candidates)?);
        let (control, mut events) = (Control::default(), Vec::new());
        // The fight has just been played without a fault, so only the limit can interrupt it.
        let replayed = simulation.replay(plan, fight, &control, &mut |event| match events.len() {
            MOST_EVENTS => control.stop(),
            _ => events.push(event),
        });
        Ok(Self {
            stats: Side::BOTH.map(|side| stats(scenario, matchup, side)),
            odds: compiled.explain(),
            subject: Subject::new(scenario, matchup, compiled, key_columns),
            fight,
            events,
            record: replayed.ok().filter(|_| control.check().is_ok()).map(|it| it.record),
        })
    }
}

/// Picks the fight of median length among those with the commonest outcome.
fn typical(mut records: Vec<FightRecord>) -> u64 {
    let count = |outcome: &FightOutcome| records.iter().filter(|it| it.outcome == *outcome).count();
    let commonest = FightOutcome::ALL.into_iter().max_by_key(count);
    records.retain(|record| Some(record.outcome) == commonest);
    records.sort_by_key(|record| (record.rounds, record.fight));
    records[records.len() / 2].fight
}

fn stats(scenario: &Scenario, matchup: &Matchup, side: Side) -> Vec<FighterStats> {
    let fields = scenario.game().fields();
    let of_fighter = |index: usize| {
        let fighter = &scenario.fighters()[index];
        let fields = if fighter.role == Role::Hero { &fields.hero } else { &fields.monster };
        (fighter.name.clone(), stated("", &fighter.values, fields))
    };
    scenario.entrants().fighters_of(matchup.side(side)).into_iter().map(of_fighter).collect()
}

/// It goes by the values and not by what was written, since a run.json writes them all.
fn stated(prefix: &str, record: &Record, fields: &[Field]) -> Vec<(String, String)> {
    let mut all = Vec::new();
    for (name, value) in &record.0 {
        let (field, path) = (fields.iter().find(|it| it.name == *name), format!("{prefix}{name}"));
        match (value, field.map(|field| (&field.kind, &field.default))) {
            (_, Some((_, FieldDefault::Value(default)))) if default == value => {}
            (Value::List(items), _) if items.is_empty() => {}
            (Value::Table(inner), Some((Kind::Table { fields, .. }, _))) => {
                all.extend(stated(&(path + "."), inner, fields));
            }
            (Value::Table(inner), _) => all.extend(stated(&(path + "."), inner, &[])),
            _ => all.push((path, text(value))),
        }
    }
    all
}

fn text(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Number(number) => ((number * 1e6).round() / 1e6).to_string(),
        Value::Flag(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Text(text) => text.clone(),
        Value::List(items) => joined(items.iter().map(text).collect()),
        // A lone word says enough, as `weapon` does for `{ kind = "weapon" }`.
        Value::Table(Record(only)) if only.len() == 1 && matches!(only[0], Value::Text(_)) => {
            text(&only[0])
        }
        Value::Table(record) => {
            joined(record.0.iter().map(|(key, value)| format!("{key} {}", text(value))).collect())
        }
    }
}
