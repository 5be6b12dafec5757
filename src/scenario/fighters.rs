//! Heroes and monsters: who extends whom, and each one's values.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexMap;

use super::bulk;
use super::error::{Result, ScenarioError};
use super::glob::{Glob, composed};
use super::source::Place;
use super::tag::{self, Tag};
use super::tree::{MAX_DEPTH, Node};
use super::validate::{self, Trail};
use super::wording::{self, quoted};
use crate::rules::{Field, Fields, Fighter, Game, Record, Role};

/// `extends` can multiply a file's size many times over; this keeps the result within memory.
const MAX_INHERITED_VALUES: usize = 20_000_000;

/// A change copies the chunks that it touches and shares the others.
const CHUNK: usize = 256;

/// One fighter of a scenario.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub name: String,
    pub role: Role,
    pub values: Arc<Record>,
    pub tags: IndexMap<String, Tag>,
    /// What its own table says.
    pub(super) own: Node,
    /// That, laid over what it inherits.
    pub(super) merged: Node,
}

impl Entry {
    pub fn as_fighter(&self) -> Fighter<'_> {
        Fighter { name: &self.name, role: self.role, values: &self.values }
    }

    /// Makes `values` follow `merged`.
    pub(super) fn validate(&mut self, game: &dyn Game) -> Result<()> {
        let trail = Trail::Key(&Trail::Top(section(self.role)), &self.name);
        self.values = validate::record(
            &self.merged,
            fields(game.fields(), self.role),
            &["extends", "tags"],
            trail,
        )?
        .into();
        Ok(())
    }

    pub(super) fn check(&self, game: &dyn Game, constants: &Record) -> Result<()> {
        let trail = Trail::Key(&Trail::Top(section(self.role)), &self.name);
        game.check_fighter(&self.as_fighter(), constants)
            .map_err(|fault| validate::fault(fault, &self.merged, trail))
    }

    pub(super) fn check_foe(&self, foe: &Self, game: &dyn Game, constants: &Record) -> Result<()> {
        game.check_pair([self.as_fighter(), foe.as_fighter()], constants).map_err(|mut fault| {
            fault.problem = format!("against {}, {}", quoted(&foe.name), fault.problem);
            let trail = Trail::Key(&Trail::Top(section(self.role)), &self.name);
            validate::fault(fault, &self.merged, trail)
        })
    }
}

/// The top-level key of a role's fighters.
pub(super) fn section(role: Role) -> &'static str {
    match role {
        Role::Hero => "heroes",
        Role::Monster => "monsters",
    }
}

pub(super) fn fields(fields: &Fields, role: Role) -> &[Field] {
    match role {
        Role::Hero => &fields.hero,
        Role::Monster => &fields.monster,
    }
}

/// The heroes and then the monsters, each in written order. It reads like a slice, and is cheap to
/// clone and change.
#[derive(Clone)]
pub(crate) struct Fighters {
    chunks: Arc<Vec<Arc<Vec<Arc<Entry>>>>>,
    family: Arc<Family>,
}

/// What no change alters.
#[derive(Default)]
struct Family {
    by_name: HashMap<String, usize>,
    heroes: usize,
    parents: Vec<Option<usize>>,
    children: Vec<Vec<usize>>,
    depths: Vec<usize>,
}

impl Fighters {
    pub(super) fn read(root: &Node, game: &dyn Game, constants: &Record) -> Result<Self> {
        let mut entries = Vec::new();
        for role in [Role::Hero, Role::Monster] {
            let Some(tables) = root.get(section(role)) else { continue };
            for (name, own) in tables.table(section(role))? {
                entries.push(entry(name, role, own)?);
            }
        }
        let family = Family::of(&entries, game.fields())?;
        if family.heroes == 0 {
            let place = root.get("heroes").map_or(&root.place, |heroes| &heroes.key_place);
            return Err(place
                .error("the scenario has no heroes")
                .help("add one as a table: [heroes.knight]"));
        }
        let mut entries = entries.into_iter().map(Arc::new).peekable();
        let chunks = std::iter::from_fn(|| {
            entries.peek().is_some().then(|| Arc::new(entries.by_ref().take(CHUNK).collect()))
        });
        let mut fighters = Self { chunks: Arc::new(chunks.collect()), family: Arc::new(family) };

        let mut inherited = 0;
        let parents_first = fighters.with_descendants(0..fighters.len());
        for &index in &parents_first {
            inherited += fighters.parent(index).map_or(0, |parent| fighters[parent].merged.size());
            if inherited > MAX_INHERITED_VALUES {
                let limit = wording::number(MAX_INHERITED_VALUES as f64);
                return Err(fighters[index]
                    .own
                    .key_place
                    .error(format!("fighters inherit more than the limit of {limit} values")));
            }
            fighters.inherit(index)?;
        }
        let values = bulk::try_map(&parents_first, |&index| {
            let mut entry = fighters[index].clone();
            entry.validate(game)?;
            entry.check(game, constants).map(|()| entry.values)
        })?;
        for (index, values) in parents_first.into_iter().zip(values) {
            fighters.get_mut(index).values = values;
        }
        Ok(fighters)
    }

    pub fn len(&self) -> usize {
        self.family.parents.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Entry> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    pub(super) fn get_mut(&mut self, index: usize) -> &mut Entry {
        let chunk = Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index / CHUNK]);
        Arc::make_mut(&mut chunk[index % CHUNK])
    }

    pub(super) fn parent(&self, index: usize) -> Option<usize> {
        self.family.parents[index]
    }

    /// The fighters of one role, or all of them.
    pub(super) fn of_role(&self, role: Option<Role>) -> std::ops::Range<usize> {
        match role {
            Some(Role::Hero) => 0..self.family.heroes,
            Some(Role::Monster) => self.family.heroes..self.len(),
            None => 0..self.len(),
        }
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.family.by_name.get(&*composed(name)).copied()
    }

    /// The fighter of this very name, or else all that it matches as a glob; never none.
    pub(super) fn select(
        &self,
        pattern: &str,
        role: Option<Role>,
        place: &Place,
    ) -> Result<Vec<usize>> {
        match self.position(pattern).filter(|index| self.of_role(role).contains(index)) {
            Some(index) => Ok(vec![index]),
            None => self.select_by_glob(pattern, role, place),
        }
    }

    pub(super) fn select_by_glob(
        &self,
        pattern: &str,
        role: Option<Role>,
        place: &Place,
    ) -> Result<Vec<usize>> {
        let glob = Glob::new(pattern);
        let matches: Vec<usize> =
            self.of_role(role).filter(|&index| glob.matches(&self[index].name)).collect();
        if matches.is_empty() { Err(self.no_match(pattern, role, place)) } else { Ok(matches) }
    }

    fn no_match(&self, pattern: &str, role: Option<Role>, place: &Place) -> ScenarioError {
        let noun = match role {
            Some(Role::Hero) => "hero",
            Some(Role::Monster) => "monster",
            None => "monster or hero",
        };
        let verb = if Glob::is_pattern(pattern) { "matches" } else { "is named" };
        let error = place.error(format!("no {noun} {verb} {}", quoted(pattern)));
        match self.position(pattern) {
            Some(other) => error.help(format!(
                "{} is one of the {}",
                quoted(pattern),
                section(self[other].role)
            )),
            None => {
                error.suggest(pattern, self.of_role(role).map(|index| self[index].name.as_str()))
            }
        }
    }

    /// These fighters and all that extend them, once each, parents first.
    pub(super) fn with_descendants(&self, fighters: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut reached: indexmap::IndexSet<usize> = fighters.into_iter().collect();
        let mut next = 0;
        while let Some(&index) = reached.get_index(next) {
            reached.extend(&self.family.children[index]);
            next += 1;
        }
        let mut reached = Vec::from_iter(reached);
        reached.sort_by_key(|&index| (self.family.depths[index], index));
        reached
    }

    /// Makes a fighter's `merged` and `tags` follow its own table and its parent, which must be up
    /// to date.
    pub(super) fn inherit(&mut self, index: usize) -> Result<()> {
        let own = &self[index].own;
        let merged =
            self.parent(index).map_or_else(|| own.clone(), |parent| own.over(&self[parent].merged));
        let entry = self.get_mut(index);
        entry.tags = tag::read(&merged, Trail::Key(&Trail::Top(section(entry.role)), &entry.name))?;
        entry.merged = merged;
        Ok(())
    }
}

impl Index<usize> for Fighters {
    type Output = Entry;

    fn index(&self, index: usize) -> &Entry {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}

/// A fighter as written, not yet validated.
fn entry(name: &str, role: Role, own: &Node) -> Result<Entry> {
    if name.trim().is_empty() {
        return Err(own.key_place.error("a fighter needs a name"));
    }
    own.table(Trail::Key(&Trail::Top(section(role)), name)).map_err(|error| {
        error.help(format!("each fighter has a table of its own: [{}.NAME]", section(role)))
    })?;
    let (own, merged) = (own.clone(), own.clone());
    Ok(Entry {
        name: name.into(),
        role,
        values: Arc::default(),
        tags: IndexMap::new(),
        own,
        merged,
    })
}

impl Family {
    fn of(entries: &[Entry], fields: &Fields) -> Result<Self> {
        let heroes = entries.iter().filter(|entry| entry.role == Role::Hero).count();
        let mut family =
            Self { heroes, children: vec![Vec::new(); entries.len()], ..Self::default() };
        for (index, entry) in entries.iter().enumerate() {
            if let Some(first) = family.by_name.insert(composed(&entry.name).into(), index) {
                let error = entry
                    .own
                    .key_place
                    .error(format!("{} names two fighters", quoted(&entry.name)));
                return Err(error
                    .also(&entries[first].own.key_place, "the other")
                    .help("rename one; names are unique across heroes and monsters"));
            }
        }
        for (index, entry) in entries.iter().enumerate() {
            let parent = entry
                .own
                .get("extends")
                .map(|node| family.parent(entry, node, entries, fields))
                .transpose()?;
            family.parents.push(parent);
            if let Some(parent) = parent {
                family.children[parent].push(index);
            }
        }
        family.depths =
            (0..entries.len()).map(|index| family.depth(index, entries)).collect::<Result<_>>()?;
        Ok(family)
    }

    fn parent(
        &self,
        child: &Entry,
        extends: &Node,
        entries: &[Entry],
        fields: &Fields,
    ) -> Result<usize> {
        let name = extends.text("extends")?;
        let Some(&parent) = self.by_name.get(&*composed(name)) else {
            let peers =
                entries.iter().filter(|entry| entry.role == child.role && entry.name != child.name);
            let error = extends.place.error(format!("there is no {} to extend", quoted(name)));
            return Err(error.suggest(name, peers.map(|entry| entry.name.as_str())));
        };
        let names = |role| self::fields(fields, role).iter().map(|field| &field.name);
        if entries[parent].role != child.role && !names(Role::Hero).eq(names(Role::Monster)) {
            let error = extends.place.error(format!(
                "{} cannot extend {}",
                quoted(&child.name),
                quoted(name)
            ));
            return Err(error.help("heroes and monsters have different fields in this game"));
        }
        Ok(parent)
    }

    fn depth(&self, index: usize, entries: &[Entry]) -> Result<usize> {
        let line = || std::iter::successors(Some(index), |&fighter| self.parents[fighter]);
        let depth = line().take(MAX_DEPTH + 2).count() - 1;
        if depth <= MAX_DEPTH {
            return Ok(depth);
        }
        let place = |fighter: usize| {
            entries[fighter].own.get("extends").map(|node| node.place.clone()).unwrap_or_default()
        };
        // After as many steps as there are fighters, a line that has not ended is inside a cycle.
        let Some(inside) = line().nth(entries.len()) else {
            return Err(place(index).error(format!(
                "this chain of `extends` is longer than the limit of {MAX_DEPTH}"
            )));
        };
        let others = std::iter::successors(self.parents[inside], |&fighter| self.parents[fighter]);
        let mut cycle: Vec<usize> =
            others.take_while(|&fighter| fighter != inside).chain([inside]).collect();
        let earliest = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or(0);
        cycle.rotate_left(earliest);
        let mut names: Vec<String> = cycle
            .iter()
            .take(MAX_DEPTH)
            .map(|&fighter| wording::key(&entries[fighter].name))
            .collect();
        names.extend((cycle.len() > MAX_DEPTH).then(|| "...".into()));
        let error = place(cycle[0]).error(format!(
            "`extends` makes a cycle: {} -> {}",
            names.join(" -> "),
            names[0]
        ));
        Err(error.help("remove one `extends` of the cycle"))
    }
}
