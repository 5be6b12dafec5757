//! Heroes and monsters: each one's values, and how to find one.

use std::ops::{Index, Range};
use std::sync::Arc;

use super::curves::{Curves, FighterContext, Sources, Subject};
use super::each::{self, MadeFighters};
use super::family::{Family, FighterTable};
use super::{Glob, Tags, composed, roles, section, tag, validate};
use crate::engine::contract::{Fighter, Game, InvalidValues, Record, Role};
use crate::scenario::source::{Node, Result, ScenarioError, Span, quoted, wording};

/// `extends` can multiply a file's size many times over; this keeps the result within memory.
const MAX_INHERITED_VALUES: usize = 20_000_000;

/// A change copies the chunks that it touches and shares the others.
const CHUNK: usize = 256;

/// One fighter as its scenario defines it.
#[derive(Clone, Debug)]
pub(crate) struct FighterDef {
    pub name: String,
    pub role: Role,
    pub values: Arc<Record>,
    pub tags: Tags,
    /// This is its own table, as written.
    pub own: Node,
    /// This is its own table, laid over what it inherits.
    pub merged: Node,
    pub sources: Sources,
}

impl FighterDef {
    /// Leaves the values to [`Self::validate`].
    fn read(written: &FighterTable<'_>, parent: Option<&Self>) -> Result<Self> {
        let FighterTable { name, role, own } = *written;
        let merged = inheriting(own, parent);
        let tags = tag::read(&merged, roles::key_path(role, name))?;
        let (values, sources) = Default::default();
        Ok(Self { name: name.into(), role, values, tags, own: own.clone(), merged, sources })
    }

    pub fn subject<'a>(&'a self, game: &'a dyn Game, constants: &'a Record) -> Subject<'a> {
        let (fields, key_path) =
            (roles::fields(game.fields(), self.role), roles::key_path(self.role, &self.name));
        let fighter = Some(FighterContext { tags: &self.tags, game, constants });
        Subject { tree: &self.merged, fields, key_path, fighter }
    }

    pub fn as_fighter(&self) -> Fighter<'_> {
        Fighter { name: &self.name, role: self.role, values: &self.values }
    }

    pub fn to_json(&self) -> serde_json::Value {
        let mut table = serde_json::json!(*self.values);
        if !self.tags.is_empty() {
            table["tags"] = serde_json::json!(self.tags);
        }
        table
    }

    /// Works `values` out from `merged`. A template has none.
    pub fn validate(&mut self, game: &dyn Game, constants: &Record, curves: &Curves) -> Result<()> {
        let other_keys = ["extends", "tags", "gear", "each"];
        let (values, sources) = curves.record(self.subject(game, constants), &other_keys)?;
        (self.values, self.sources) = (values.into(), sources);
        Ok(())
    }

    pub fn check(&self, game: &dyn Game, constants: &Record) -> Result<()> {
        game.check_fighter(&self.as_fighter(), constants).map_err(|invalid| self.error(invalid))
    }

    pub fn check_foe(&self, foe: &Self, game: &dyn Game, constants: &Record) -> Result<()> {
        game.check_pair([self.as_fighter(), foe.as_fighter()], constants).map_err(|mut invalid| {
            invalid.problem = format!("against {}, {}", quoted(&foe.name), invalid.problem);
            self.error(invalid)
        })
    }

    fn error(&self, invalid: InvalidValues) -> ScenarioError {
        validate::locate_error(invalid, &self.merged, roles::key_path(self.role, &self.name))
    }
}

/// Monsters can fight each other, so a scenario needs no heroes if no matchup falls back on them.
fn names_every_hero(root: &Node) -> bool {
    let entries = root.get("matchups").and_then(Node::as_list).unwrap_or_default();
    !entries.is_empty() && entries.iter().all(|entry| entry.get("hero").is_some())
}

fn inheriting(own: &Node, parent: Option<&FighterDef>) -> Node {
    parent.map_or_else(|| own.clone(), |parent| own.over(&parent.merged))
}

/// The heroes and then the monsters, each in written order. It reads like a slice, and is cheap to
/// clone and change. The templates have the indices past its end.
#[derive(Clone)]
pub(crate) struct Fighters {
    chunks: Arc<Vec<Arc<Vec<Arc<FighterDef>>>>>,
    family: Arc<Family>,
}

impl Fighters {
    pub fn read(root: &Node, game: &dyn Game, constants: &Record, curves: &Curves) -> Result<Self> {
        let written = FighterTable::all(root)?;
        let made = MadeFighters::of(&written, game.fields())?;
        let (written, made) = made.arrange(written);
        let templates = written.len() - made.len()..;
        let family = Family::of(&written, made, game.fields())?;
        if family.heroes == 0 && (written.is_empty() || !names_every_hero(root)) {
            let span = root.get("heroes").map_or(&root.span, |heroes| &heroes.key_span);
            let error = span.error("the scenario has no heroes");
            return Err(error.help("add one as a table: [heroes.knight]"));
        }
        let mut parents_first = Vec::from_iter(0..written.len());
        parents_first.sort_by_key(|&index| family.depths[index]);
        let (mut entries, mut inherited) = (vec![None::<Arc<FighterDef>>; written.len()], 0);
        for index in parents_first {
            let parent = family.parents[index].and_then(|parent| entries[parent].as_deref());
            inherited += parent.map_or(0, |parent| parent.merged.size());
            if inherited > MAX_INHERITED_VALUES {
                let limit = wording::number(MAX_INHERITED_VALUES as f64);
                let problem = format!("fighters inherit more than the limit of {limit} values");
                return Err(written[index].own.key_span.error(problem));
            }
            let mut entry = FighterDef::read(&written[index], parent)?;
            if !templates.contains(&index) {
                entry.validate(game, constants, curves)?;
                entry.check(game, constants)?;
            }
            entries[index] = Some(Arc::new(entry));
        }
        let chunk =
            |entries: &mut [Option<_>]| entries.iter_mut().filter_map(Option::take).collect();
        let chunks = entries.chunks_mut(CHUNK).map(chunk).map(Arc::new).collect();
        Ok(Self { chunks: Arc::new(chunks), family: Arc::new(family) })
    }

    pub fn len(&self) -> usize {
        self.family.parents.len() - self.family.made.len()
    }

    pub fn templates(&self) -> Range<usize> {
        self.len()..self.family.parents.len()
    }

    pub fn is_template(&self, index: usize) -> bool {
        index >= self.len()
    }

    pub fn template_named(&self, name: &str, role: Option<Role>) -> Option<usize> {
        let index = *self.family.by_name.get(&*composed(name))?;
        (self.is_template(index) && role.is_none_or(|it| it == self[index].role)).then_some(index)
    }

    pub fn template_of(&self, index: usize) -> Option<usize> {
        self.parent(index).filter(|&parent| self.made_by(parent).contains(&index))
    }

    /// Gives the fighters that a template makes. Any other fighter stands for itself.
    pub fn made_by(&self, index: usize) -> Range<usize> {
        let template = index.checked_sub(self.len());
        template.map_or(index..index + 1, |template| self.family.made[template].clone())
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &FighterDef> + Clone {
        (0..self.len()).map(|index| &self[index])
    }

    pub fn get_mut(&mut self, index: usize) -> &mut FighterDef {
        let chunk = Arc::make_mut(&mut Arc::make_mut(&mut self.chunks)[index / CHUNK]);
        Arc::make_mut(&mut chunk[index % CHUNK])
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        self.family.parents[index]
    }

    /// Gives the indices of one role's fighters, or of all fighters.
    pub fn of_role(&self, role: Option<Role>) -> Range<usize> {
        match role {
            Some(Role::Hero) => 0..self.family.heroes,
            Some(Role::Monster) => self.family.heroes..self.len(),
            None => 0..self.len(),
        }
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.family.by_name.get(&*composed(name)).copied().filter(|&index| !self.is_template(index))
    }

    /// Finds the fighter of exactly this name, those of the template of this name, or else all that it matches as a
    /// glob. It is an error to find none.
    pub fn select(&self, pattern: &str, role: Option<Role>, span: &Span) -> Result<Vec<usize>> {
        let fighter = self.position(pattern).filter(|index| self.of_role(role).contains(index));
        match fighter.or_else(|| self.template_named(pattern, role)) {
            Some(index) => Ok(self.made_by(index).collect()),
            None => self.select_by_glob(pattern, role, span),
        }
    }

    pub fn select_by_glob(
        &self,
        pattern: &str,
        role: Option<Role>,
        span: &Span,
    ) -> Result<Vec<usize>> {
        let glob = Glob::new(pattern);
        let matches: Vec<usize> =
            self.of_role(role).filter(|&index| glob.matches(&self[index].name)).collect();
        if matches.is_empty() { Err(self.no_match(pattern, role, span)) } else { Ok(matches) }
    }

    fn no_match(&self, pattern: &str, role: Option<Role>, span: &Span) -> ScenarioError {
        let noun = match role {
            Some(Role::Hero) => "hero",
            Some(Role::Monster) => "monster",
            None => "monster or hero",
        };
        let verb = if Glob::is_pattern(pattern) { "matches" } else { "is named" };
        let error = span.error(format!("no {noun} {verb} {}", quoted(pattern)));
        if let Some(other) = self.position(pattern) {
            let section = section(self[other].role);
            return error.help(format!("{} is one of the {section}", quoted(pattern)));
        }
        let templates =
            self.templates().filter(|&it| role.is_none_or(|role| role == self[it].role));
        error.suggest(
            pattern,
            templates.chain(self.of_role(role)).map(|index| self[index].name.as_str()),
        )
    }

    /// Lists these fighters and all that extend them, once each, with parents first.
    pub fn with_descendants(&self, fighters: impl IntoIterator<Item = usize>) -> Vec<usize> {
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

    /// Rebuilds a fighter's `merged` and `tags` from its own table and its parent, which must be up to date.
    pub fn inherit(&mut self, index: usize) -> Result<()> {
        // A made fighter has used up its `each`, so those who extend it inherit none.
        let lineage = std::iter::successors(Some(index), |&fighter| self.parent(fighter));
        let templates = lineage.take_while(|&fighter| self.is_template(fighter));
        for each in templates.filter_map(|template| self[template].own.get("each")) {
            each::check_tags(&self[index].own, each)?;
        }
        let merged = inheriting(&self[index].own, self.parent(index).map(|parent| &self[parent]));
        let entry = self.get_mut(index);
        entry.tags = tag::read(&merged, roles::key_path(entry.role, &entry.name))?;
        entry.merged = merged;
        Ok(())
    }
}

impl Index<usize> for Fighters {
    type Output = FighterDef;

    fn index(&self, index: usize) -> &FighterDef {
        &self.chunks[index / CHUNK][index % CHUNK]
    }
}
