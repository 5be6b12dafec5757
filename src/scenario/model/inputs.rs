//! One matchup's resolved values, apart from its scenario: how two sets differ, and mixtures of them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::rules::fingerprint;
use super::{FighterDef, Matchup, Model, composed, roles};
use crate::engine::Side;
use crate::engine::contract::{
    CompiledMatchup, Field, FieldDefault, Fighter, Game, Record, Role, Setup, Value,
};
use crate::scenario::source::{Member, join_key, join_members};

/// Holds all that decides a matchup's fights, apart from the seed.
#[derive(Clone)]
pub(crate) struct Inputs {
    game: Arc<dyn Game>,
    pub max_rounds: u32,
    constants: Arc<Record>,
    /// The hero comes first, and then the foes.
    fighters: Vec<Participant>,
    options: Arc<Record>,
}

#[derive(Clone, PartialEq)]
struct Participant {
    name: String,
    role: Role,
    values: Arc<Record>,
}

/// One value that is not the same in two [`Inputs`].
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct ChangedInput {
    pub path: String,
    /// Either side is `None` where the value is left out.
    pub before: Option<Value>,
    pub after: Option<Value>,
    /// These fields default to the value, and changed with it.
    pub followers: Vec<String>,
    #[serde(skip)]
    part: Part,
    /// These lead from the part's record to the value. There are none if the whole part was replaced.
    #[serde(skip)]
    members: Vec<Member>,
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Game,
    MaxRounds,
    Constants,
    Fighter(usize),
    Options,
}

impl Inputs {
    pub fn of(model: &Model, matchup: &Matchup) -> Self {
        let participant = |index: usize| {
            let FighterDef { name, role, values, .. } = &model.fighters[index];
            Participant { name: composed(name).into(), role: *role, values: values.clone() }
        };
        Self {
            game: model.game.clone(),
            max_rounds: model.settings.max_rounds,
            constants: model.constants.values.clone(),
            fighters: matchup.fighters().map(participant).collect(),
            options: matchup.options.clone(),
        }
    }

    pub fn compile(&self) -> Box<dyn CompiledMatchup> {
        self.game.compile(&Setup {
            constants: &self.constants,
            heroes: vec![self.fighters[0].as_fighter()],
            foes: self.fighters[1..].iter().map(Participant::as_fighter).collect(),
            options: &self.options,
        })
    }

    /// Takes one side's fighters from `other`. Gives `None` if the mixture is not valid.
    pub fn with_side_of(mut self, other: &Self, side: Side) -> Option<Self> {
        let range = if side == Side::Hero { 0..1 } else { 1..self.fighters.len() };
        self.fighters[range.clone()].clone_from_slice(&other.fighters[range]);
        self.if_valid()
    }

    /// Lists the values that differ in `after`, which must have fighters of the same names.
    pub fn differences(&self, after: &Self) -> Vec<ChangedInput> {
        let whole = |path: String, part, [before, after]: [Value; 2]| ChangedInput {
            path,
            before: Some(before),
            after: Some(after),
            followers: Vec::new(),
            part,
            members: Vec::new(),
        };
        let sides = [self, after];
        let names = sides.map(|side| Value::Text(fingerprint(&*side.game)));
        if names[0] != names[1] {
            return vec![whole("rules".into(), Part::Game, names)];
        }
        let (fields, mut found) = (self.game.fields(), Vec::new());
        if self.max_rounds != after.max_rounds {
            let limits = sides.map(|side| Value::Number(side.max_rounds.into()));
            found.push(whole("max_rounds".into(), Part::MaxRounds, limits));
        }
        let constants = sides.map(|side| &*side.constants);
        found.extend(between("constants", Part::Constants, &fields.constants, constants));
        for (index, (old, new)) in self.fighters.iter().zip(&after.fighters).enumerate() {
            if self.fighters[..index].iter().any(|earlier| earlier.name == old.name) {
                continue;
            }
            let path = join_key(roles::section(new.role), &new.name);
            let part = Part::Fighter(index);
            if old.role == new.role {
                let fields = roles::fields(fields, new.role);
                found.extend(between(&path, part, fields, [&old.values, &new.values]));
            } else {
                let roles = [old, new].map(|side| Value::Text(roles::section(side.role).into()));
                found.push(whole(path, part, roles));
            }
        }
        let options = sides.map(|side| &*side.options);
        found.extend(between("matchups", Part::Options, &fields.matchup, options));
        found
    }

    /// Applies one difference alone. Gives `None` if it is not valid without the others.
    pub fn with_difference(&self, difference: &ChangedInput, after: &Self) -> Option<Self> {
        let mut mixed = self.clone();
        match difference.part {
            Part::Game => return Some(after.clone()),
            Part::MaxRounds => mixed.max_rounds = after.max_rounds,
            Part::Constants => mixed.constants = difference.applied_to(&self.constants)?,
            Part::Options => mixed.options = difference.applied_to(&self.options)?,
            Part::Fighter(index) => {
                let mut new = after.fighters[index].clone();
                if !difference.members.is_empty() {
                    new.values = difference.applied_to(&self.fighters[index].values)?;
                }
                let copies = mixed.fighters.iter_mut().filter(|fighter| fighter.name == new.name);
                copies.for_each(|fighter| *fighter = new.clone());
            }
        }
        mixed.if_valid()
    }

    /// Each value is within its bounds, but a mixture of two valid sets may not work together.
    fn if_valid(self) -> Option<Self> {
        let Self { game, constants, fighters, .. } = &self;
        game.check_constants(constants).ok()?;
        for fighter in fighters {
            game.check_fighter(&fighter.as_fighter(), constants).ok()?;
        }
        for foe in &fighters[1..] {
            game.check_pair([fighters[0].as_fighter(), foe.as_fighter()], constants).ok()?;
        }
        Some(self)
    }
}

impl Participant {
    fn as_fighter(&self) -> Fighter<'_> {
        Fighter { name: &self.name, role: self.role, values: &self.values }
    }
}

impl ChangedInput {
    fn applied_to(&self, record: &Record) -> Option<Arc<Record>> {
        let mut root = Value::Table(record.clone());
        put(&mut root, &self.members, self.after.clone())?;
        for follower in &self.followers {
            put(&mut root, &[Member::Key(follower.clone())], self.after.clone())?;
        }
        if let Value::Table(record) = root { Some(record.into()) } else { None }
    }
}

fn put(container: &mut Value, members: &[Member], value: Option<Value>) -> Option<()> {
    match (container, members) {
        (Value::Table(record), [Member::Key(key)]) => match value {
            Some(value) => drop(record.0.insert(key.clone(), value)),
            None => drop(record.0.shift_remove(key)),
        },
        (Value::Table(record), [Member::Key(key), rest @ ..]) => {
            put(record.0.get_mut(key)?, rest, value)?
        }
        (Value::List(items), [Member::Index(at), rest @ ..]) => {
            put(items.get_mut(*at)?, rest, value)?
        }
        (item, []) => *item = value?,
        _ => return None,
    }
    Some(())
}

/// Lists the differences between two records of the same fields.
fn between(root: &str, part: Part, fields: &[Field], records: [&Record; 2]) -> Vec<ChangedInput> {
    if records[0] == records[1] {
        return Vec::new();
    }
    let values = |name: &str| records.map(|record| record.0.get(name));
    let mut found: Vec<ChangedInput> = Vec::new();
    for field in fields {
        if let FieldDefault::SameAs(leader) = &field.default
            && values(leader) == values(&field.name)
            && let Some(led) = found.iter_mut().find(|found| {
                found.members == [Member::Key(leader.clone())] || found.followers.contains(leader)
            })
        {
            led.followers.push(field.name.clone());
            continue;
        }
        let members = vec![Member::Key(field.name.clone())];
        for (members, [before, after]) in smallest_differences(members, values(&field.name)) {
            let (before, after) = (before.cloned(), after.cloned());
            let path = join_members(root, &members);
            found.push(ChangedInput { path, before, after, followers: Vec::new(), part, members });
        }
    }
    found
}

type Both<'a> = [Option<&'a Value>; 2];

/// A list that changed its length is one difference.
fn smallest_differences(members: Vec<Member>, values: Both<'_>) -> Vec<(Vec<Member>, Both<'_>)> {
    let within = |member, values| smallest_differences([&members[..], &[member]].concat(), values);
    match values {
        [before, after] if before == after => Vec::new(),
        [Some(Value::Table(Record(before))), Some(Value::Table(Record(after)))] => {
            let keys: IndexSet<&String> = before.keys().chain(after.keys()).collect();
            let at =
                |key: &String| within(Member::Key(key.clone()), [before.get(key), after.get(key)]);
            keys.into_iter().flat_map(at).collect()
        }
        [Some(Value::List(before)), Some(Value::List(after))] if before.len() == after.len() => {
            let at =
                |index: usize| within(Member::Index(index), [before.get(index), after.get(index)]);
            (0..before.len()).flat_map(at).collect()
        }
        _ => vec![(members, values)],
    }
}
