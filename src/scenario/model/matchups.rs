//! `[[matchups]]` entries, and the matchups that they stand for.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::curves::{Curves, Sources};
use super::entrants::Entrants;
use super::entry_keys::{self, SELECTING_KEYS};
use super::filter::Filter;
use super::pairs::EntryPairs;
use super::{Matchup, MatchupSide};
use crate::engine::contract::{Field, Game, Record};
use crate::scenario::source::{Item, Node, Result, ScenarioError, quoted, wording};

pub(crate) const MAX_MATCHUPS: usize = 1_000_000;

/// The entries may list this many matchups, repeats included.
const MAX_LISTED: usize = 10 * MAX_MATCHUPS;

/// One `[[matchups]]` entry.
#[derive(Clone)]
pub(crate) struct MatchupEntry {
    pub tree: Node,
    pub name: Option<Arc<str>>,
    pub options: Arc<Record>,
    pub sources: Sources,
    pairs: Arc<EntryPairs>,
}

#[derive(Clone, Default)]
pub(crate) struct Matchups {
    /// These declare the values that an entry may set.
    pub fields: Arc<[Field]>,
    /// A scenario without entries gets an empty one, which stands for every hero against every monster.
    pub entries: Arc<Vec<MatchupEntry>>,
    pub filters: Arc<Vec<Filter>>,
    /// These are the matchups before any filter.
    pub all: Arc<Vec<Matchup>>,
    /// These are the matchups that the filters leave. There is at least one.
    pub kept: Arc<Vec<Matchup>>,
}

impl MatchupEntry {
    /// Lists the keys that select, as they were written, and then its values, resolved.
    pub fn to_json(&self) -> Value {
        let common =
            SELECTING_KEYS.into_iter().filter_map(|key| Some((key, self.tree.get(key)?.to_json())));
        let own = self.options.0.iter().map(|(key, value)| (key.as_str(), json!(value)));
        common.chain(own).collect()
    }
}

impl Matchups {
    pub fn read(
        root: &Node,
        entrants: Entrants<'_>,
        game: &dyn Game,
        curves: &Curves,
    ) -> Result<Self> {
        let everyone = [Node::new(Node::empty_table().item, root.span.clone())];
        let tables = table_list(root, "matchups")?;
        let tables = if tables.is_empty() { &everyone } else { tables };
        let (fields, mut entries, mut named) = (entry_keys::fields(game), Vec::new(), 0);
        for (index, tree) in tables.iter().enumerate() {
            let (options, sources) = entry_keys::read(tree, index, &fields, curves)?;
            let name = name(tree, "matchup")?;
            let pairs = Arc::new(EntryPairs::read(tree, entrants)?);
            named += pairs.size();
            if named > MAX_LISTED {
                return Err(too_many(tree));
            }
            entries.push(MatchupEntry { tree: tree.clone(), name, options, sources, pairs });
        }
        let filters: Result<Vec<_>> = table_list(root, "only")?.iter().map(Filter::read).collect();
        let mut matchups = Self {
            fields: fields.into(),
            entries: entries.into(),
            filters: filters?.into(),
            ..Self::default()
        };
        matchups.pair(entrants)?;
        Ok(matchups)
    }

    pub fn depend_on_tags(&self) -> bool {
        self.entries.iter().any(|entry| entry.pairs.reads_tags())
    }

    /// Rebuilds the matchups from the entries and the entrants' tags.
    pub fn pair(&mut self, entrants: Entrants<'_>) -> Result<()> {
        let mut all = Vec::new();
        let mut first_listed: HashMap<_, &MatchupEntry> = HashMap::new();
        let (mut comparisons, mut listed) = (0, 0);
        for (index, entry) in self.entries.iter().enumerate() {
            entry.pairs.for_each(entrants, &mut comparisons, |hero, foe| {
                listed += 1;
                let (hero, foe) = (MatchupSide::from(hero), MatchupSide::from(foe));
                // One entry never repeats itself, which spares the largest scenarios the search.
                let first = match self.entries.len() {
                    1 => entry,
                    _ => *first_listed
                        .entry((entry.name.as_deref(), hero.clone(), foe.clone()))
                        .or_insert(entry),
                };
                if std::ptr::eq(first, entry) {
                    let (name, options) = (entry.name.clone(), entry.options.clone());
                    all.push(Matchup { name, hero, foe, entry: index, options });
                } else if first.options != entry.options {
                    let [hero, foe] = [hero, foe].map(|side| entrants.joined_name(&side));
                    return Err(clash(first, entry, &hero, &foe));
                }
                if all.len() > MAX_MATCHUPS || listed > MAX_LISTED {
                    return Err(too_many(&entry.tree));
                }
                Ok(())
            })?;
        }
        self.all = Arc::new(all);
        self.kept = self.all.clone();
        for filter in self.filters.iter() {
            self.kept = filter.apply(&self.kept, entrants)?.into();
        }
        Ok(())
    }

    /// Makes every entry play the scenario's number of fights.
    pub fn drop_own_fights(&mut self, entrants: Entrants<'_>) {
        if self.entries.iter().all(|entry| entry.options.get("fights").is_none()) {
            return;
        }
        for entry in Arc::make_mut(&mut self.entries) {
            Arc::make_mut(&mut entry.options).0.shift_remove("fights");
            if let Item::Table(table) = &mut entry.tree.item {
                Arc::make_mut(table).shift_remove("fights");
            }
        }
        self.pair(entrants).expect("the entries pick what they picked before");
    }

    pub fn keep(&mut self, filter: Filter, entrants: Entrants<'_>) -> Result<()> {
        self.kept = filter.apply(&self.kept, entrants)?.into();
        Arc::make_mut(&mut self.filters).push(filter);
        Ok(())
    }
}

/// Lists the `[[key]]` entries of a scenario.
pub(crate) fn table_list<'a>(root: &'a Node, key: &str) -> Result<&'a [Node]> {
    let Some(node) = root.get(key) else { return Ok(&[]) };
    let remedy = || format!("start each entry with [[{key}]], in double brackets");
    node.as_list().ok_or_else(|| node.mismatch(key, "a list of tables").help(remedy()))
}

/// Reads the `name` of a matchup or a target, which is the `noun`.
pub(crate) fn name(table: &Node, noun: &str) -> Result<Option<Arc<str>>> {
    let Some(node) = table.get("name") else { return Ok(None) };
    let name = node.text("name")?;
    if name.trim().is_empty() {
        let error = node.span.error(format!("a {noun}'s name cannot be blank"));
        return Err(error.help("leave `name` out"));
    }
    Ok(Some(name.into()))
}

fn too_many(tree: &Node) -> ScenarioError {
    let limit = wording::number(MAX_MATCHUPS as f64);
    let error =
        tree.span.error(format!("the scenario lists more than the limit of {limit} matchups"));
    error.help("narrow them with `hero`, `foe` and `where` in [[matchups]] entries")
}

fn clash(first: &MatchupEntry, second: &MatchupEntry, hero: &str, foe: &str) -> ScenarioError {
    let (hero, foe) = (quoted(hero), quoted(foe));
    let problem = format!("{hero} against {foe} is listed twice, with different values");
    let error = second.tree.span.error(problem).also(&first.tree.span, "first listed here");
    error.help("give each entry a `name` of its own, to tell their rows apart")
}
