//! One matchup's resolved values, apart from its scenario: how two sets differ, and mixtures of them.

use std::sync::Arc;

use indexmap::IndexMap;

use super::changed_input::{ChangedInput, Part, between};
use super::contest::Contest;
use super::expansion::{Definition, Expansion};
use super::own_metrics::OwnFormulas;
use super::rules::fingerprint;
use super::{Entrant, EntrantKind, Entrants, Matchup, Model, composed, nesting, roles};
use crate::engine::Side;
use crate::engine::contract::{CompiledMatchup, Field, Game, Record, Value};
use crate::scenario::source::join_key;

/// Holds all that decides a matchup's fights and metrics, apart from the seed.
#[derive(Clone)]
pub(crate) struct Inputs {
    game: Arc<dyn Game>,
    /// This is the scenario's limit, which holds unless `options` has one.
    usual_max_rounds: u32,
    constants: Arc<Record>,
    sides: [SideInputs; 2],
    /// This is the path of the `[[matchups]]` entry, by its name if it has one.
    entry: String,
    option_fields: Arc<[Field]>,
    options: Arc<Record>,
    pub own_formulas: OwnFormulas,
}

#[derive(Clone)]
struct SideInputs {
    /// These are the names in the matchup itself.
    lineup: Vec<String>,
    /// These are all the entrants that they lead to, by name.
    entrants: IndexMap<String, Participant>,
}

#[derive(Clone)]
struct Participant {
    kind: EntrantKind,
    values: Arc<Record>,
}

impl Inputs {
    pub fn of(model: &Model, matchup: &Matchup) -> Self {
        Self {
            game: model.game.clone(),
            usual_max_rounds: model.settings.max_rounds,
            constants: model.constants.values.clone(),
            sides: Side::BOTH.map(|side| SideInputs::of(matchup.side(side), model.entrants())),
            entry: matchup.name.as_ref().map_or("matchups".into(), |it| join_key("matchups", it)),
            option_fields: model.matchups.fields.clone(),
            options: matchup.options.clone(),
            own_formulas: OwnFormulas::of(model, matchup),
        }
    }

    pub fn max_rounds(&self) -> u32 {
        self.own_max_rounds().unwrap_or(self.usual_max_rounds)
    }

    fn own_max_rounds(&self) -> Option<u32> {
        Some(self.options.get("max_rounds")?.as_number()? as u32)
    }

    pub fn compile(&self) -> Box<dyn CompiledMatchup> {
        self.contest().expect("only valid inputs are handed out").compile(&*self.game)
    }

    fn contest(&self) -> Option<Contest<'_>> {
        let sides = self
            .sides
            .each_ref()
            .map(|side| (side.lineup.iter().filter_map(|name| side.look_up(name)).collect(), side));
        Contest::new(sides, &self.constants, &self.options)
    }

    /// Takes one side's fighters from `other`. Gives `None` if the mixture is not valid.
    pub fn with_side_of(mut self, other: &Self, side: Side) -> Option<Self> {
        self.sides[side as usize] = other.sides[side as usize].clone();
        self.if_valid()
    }

    /// Lists the values that differ in `after`, whose sides must have the same names.
    pub fn differences(&self, after: &Self) -> Vec<ChangedInput> {
        let both = [self, after];
        let names = both.map(|it| Value::Text(fingerprint(&*it.game)));
        if names[0] != names[1] {
            return vec![ChangedInput::whole("rules".into(), Part::Game, names)];
        }
        let mut found = Vec::new();
        if self.usual_max_rounds != after.usual_max_rounds
            && both.iter().any(|it| it.own_max_rounds().is_none())
        {
            let limits = both.map(|it| Value::Number(it.usual_max_rounds.into()));
            found.push(ChangedInput::whole("max_rounds".into(), Part::MaxRounds, limits));
        }
        let (fields, constants) = (&self.game.fields().constants, both.map(|it| &*it.constants));
        found.extend(between("constants", &Part::Constants, fields, constants));
        for (index, (old, new)) in self.sides.iter().zip(&after.sides).enumerate() {
            // An entrant who stands on both sides is listed once, with the hero's.
            let is_listed = |name: &str| {
                index > 0 && both.iter().all(|it| it.sides[0].entrants.contains_key(name))
            };
            for (name, old) in old.entrants.iter().filter(|(name, _)| !is_listed(name)) {
                if let Some(new) = new.entrants.get(name) {
                    found.extend(self.entrant_differences(name, [old, new]));
                }
            }
        }
        let options = both.map(|it| &*it.options);
        let options = between(&self.entry, &Part::Options, &self.option_fields, options);
        // Both sets play the same number of fights, whatever their entries say.
        let fights = join_key(&self.entry, "fights");
        found.extend(options.into_iter().filter(|change| change.path != fights));
        for (path, values) in self.own_formulas.differences(&after.own_formulas) {
            found.push(ChangedInput::whole(path, Part::OwnFormulas, values));
        }
        found
    }

    /// Tells whether nothing differs that a fight depends on. The sides must have the same names.
    pub fn has_the_fights_of(&self, other: &Self) -> bool {
        self.differences(other).iter().all(|change| matches!(change.part, Part::OwnFormulas))
    }

    fn entrant_differences(&self, name: &str, both: [&Participant; 2]) -> Vec<ChangedInput> {
        let [old, new] = both;
        let (path, part) = (join_key(new.kind.section(), name), Part::Entrant(name.into()));
        let fields = match new.kind {
            _ if old.kind != new.kind => {
                let sections = both.map(|it| Value::Text(it.kind.section().into()));
                return vec![ChangedInput::whole(path, part, sections)];
            }
            EntrantKind::Fighter(role) => roles::fields(self.game.fields(), role),
            EntrantKind::Group(kind) => {
                let values = both.map(|it| Value::Table(Record::clone(&it.values)));
                if is_reordered(&values[0], &values[1]) {
                    return vec![ChangedInput::whole(path, part, values)];
                }
                let found =
                    between(&path, &part, nesting::fields(kind), both.map(|it| &*it.values));
                return found.into_iter().filter_map(with_zero_for_absent).collect();
            }
        };
        between(&path, &part, fields, both.map(|it| &*it.values))
    }

    /// Applies one difference alone. Gives `None` if it is not valid without the others.
    pub fn with_difference(&self, difference: &ChangedInput, after: &Self) -> Option<Self> {
        let mut mixed = self.clone();
        match &difference.part {
            Part::Game => return Some(after.clone()),
            Part::OwnFormulas => {
                mixed.own_formulas =
                    self.own_formulas.with_difference(&difference.path, &after.own_formulas);
            }
            Part::MaxRounds => mixed.usual_max_rounds = after.usual_max_rounds,
            Part::Constants => mixed.constants = difference.applied_to(&self.constants)?,
            Part::Options => mixed.options = difference.applied_to(&self.options)?,
            Part::Entrant(name) => {
                for (side, after) in mixed.sides.iter_mut().zip(&after.sides) {
                    side.apply(difference, name, after)?;
                }
            }
        }
        mixed.if_valid()
    }

    /// Each value is within its bounds, but a mixture of two valid sets may not work together.
    fn if_valid(self) -> Option<Self> {
        let (game, constants) = (&self.game, &self.constants);
        game.check_constants(constants).ok()?;
        let contest = self.contest()?;
        for fighter in contest.setups().flat_map(|setup| setup.heroes.iter().chain(&setup.foes)) {
            game.check_fighter(fighter, constants).ok()?;
        }
        contest.check(&**game).ok()?;
        Some(self)
    }
}

impl<'a> Expansion<'a> for &'a SideInputs {
    fn look_up(self, name: &str) -> Option<Definition<'a>> {
        let (name, Participant { kind, values }) = self.entrants.get_key_value(&*composed(name))?;
        Some(Definition { name, kind: *kind, values })
    }
}

impl SideInputs {
    fn of(side: &[Entrant], entrants: Entrants<'_>) -> Self {
        let name = |entrant: Entrant| composed(entrants.name(entrant)).into_owned();
        let participant = |entrant: Entrant| {
            let (kind, values) = (entrants.kind(entrant), entrants.values(entrant).clone());
            (name(entrant), Participant { kind, values })
        };
        Self {
            lineup: side.iter().copied().map(name).collect(),
            entrants: entrants.within(side).into_iter().map(participant).collect(),
        }
    }

    /// Changes the entrant of this name, if it is here. Any that a group gains by it are as they are in `after`.
    fn apply(&mut self, difference: &ChangedInput, name: &str, after: &Self) -> Option<()> {
        let Some(own) = self.entrants.get_mut(name) else { return Some(()) };
        match difference.members[..] {
            [] => *own = after.entrants.get(name)?.clone(),
            _ => own.values = difference.applied_to(&own.values)?,
        }
        for (name, new) in &after.entrants {
            self.entrants.entry(name.clone()).or_insert_with(|| new.clone());
        }
        Some(())
    }
}

/// A name that a group lacks counts 0 in it. Gives `None` if that leaves no difference.
fn with_zero_for_absent(mut change: ChangedInput) -> Option<ChangedInput> {
    for value in [&mut change.before, &mut change.after] {
        value.get_or_insert(Value::Number(0.0));
    }
    (change.before != change.after).then_some(change)
}

/// Tells whether some table has its shared keys in another order. Tables are equal in any order, but a group's order
/// decides who stands where.
fn is_reordered(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Table(Record(old)), Value::Table(Record(new))) => {
            let shared = || old.iter().filter_map(|(key, old)| Some((old, new.get_full(key)?)));
            !shared().map(|(_, (position, ..))| position).is_sorted()
                || shared().any(|(old, (.., new))| is_reordered(old, new))
        }
        (Value::List(old), Value::List(new)) => {
            old.iter().zip(new).any(|(old, new)| is_reordered(old, new))
        }
        _ => false,
    }
}
