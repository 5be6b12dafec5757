//! `[[matchups]]` entries, and the matchups that they stand for.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::filter::Filter;
use super::pairs::EntryPairs;
use super::{Fighters, Matchup, validate};
use crate::engine::contract::{Game, Record};
use crate::scenario::source::{KeyPath, Node, Result, ScenarioError, quoted, wording};

pub(crate) const MAX_MATCHUPS: usize = 1_000_000;

/// The entries may list this many matchups, repeats included.
const MAX_LISTED: usize = 10 * MAX_MATCHUPS;

/// An entry has these keys in every game.
const KEYS: [&str; 4] = ["name", "hero", "foe", "where"];

/// One `[[matchups]]` entry.
#[derive(Clone)]
pub(crate) struct MatchupEntry {
    pub tree: Node,
    pub name: Option<Arc<str>>,
    pub options: Arc<Record>,
    pairs: Arc<EntryPairs>,
}

#[derive(Clone, Default)]
pub(crate) struct Matchups {
    /// A scenario without entries gets an empty one, which stands for every hero against every monster.
    pub entries: Arc<Vec<MatchupEntry>>,
    pub filters: Arc<Vec<Filter>>,
    /// These are the matchups before any filter.
    pub all: Arc<Vec<Matchup>>,
    /// These are the matchups that the filters leave. There is at least one.
    pub kept: Arc<Vec<Matchup>>,
}

impl MatchupEntry {
    /// Lists the common keys that it has, as they were written, and then the game's own, resolved.
    pub fn to_json(&self) -> Value {
        let common = KEYS.into_iter().filter_map(|key| Some((key, self.tree.get(key)?.to_json())));
        let own = self.options.0.iter().map(|(key, value)| (key.as_str(), json!(value)));
        common.chain(own).collect()
    }
}

impl Matchups {
    pub fn read(root: &Node, fighters: &Fighters, game: &dyn Game) -> Result<Self> {
        let everyone = [Node::new(Node::empty_table().item, root.span.clone())];
        let tables = table_list(root, "matchups")?;
        let tables = if tables.is_empty() { &everyone } else { tables };
        let (mut entries, mut named) = (Vec::new(), 0);
        for (index, tree) in tables.iter().enumerate() {
            let options = options(tree, index, game)?;
            let name = name(tree, "matchup")?;
            let pairs = Arc::new(EntryPairs::read(tree, fighters, game)?);
            named += pairs.size();
            if named > MAX_LISTED {
                return Err(too_many(tree));
            }
            entries.push(MatchupEntry { tree: tree.clone(), name, options, pairs });
        }
        let filters: Result<Vec<_>> = table_list(root, "only")?.iter().map(Filter::read).collect();
        let mut matchups =
            Self { entries: entries.into(), filters: filters?.into(), ..Self::default() };
        matchups.pair(fighters)?;
        Ok(matchups)
    }

    pub fn depend_on_tags(&self) -> bool {
        self.entries.iter().any(|entry| entry.pairs.reads_tags())
    }

    /// Rebuilds the matchups from the entries and the fighters' tags.
    pub fn pair(&mut self, fighters: &Fighters) -> Result<()> {
        let mut all = Vec::new();
        let mut first_listed: HashMap<_, &MatchupEntry> = HashMap::new();
        let (mut comparisons, mut listed) = (0, 0);
        for entry in self.entries.iter() {
            entry.pairs.for_each(fighters, &mut comparisons, |hero, foes| {
                listed += 1;
                // One entry never repeats itself, which spares the largest scenarios the search.
                let first = match self.entries.len() {
                    1 => entry,
                    _ => *first_listed
                        .entry((entry.name.as_deref(), hero, foes.to_vec()))
                        .or_insert(entry),
                };
                if std::ptr::eq(first, entry) {
                    let (name, options) = (entry.name.clone(), entry.options.clone());
                    all.push(Matchup { name, hero, foes: foes.to_vec(), options });
                } else if first.options != entry.options {
                    return Err(clash(
                        first,
                        entry,
                        &fighters[hero].name,
                        &fighters.joined_name(foes),
                    ));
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
            self.kept = filter.apply(&self.kept, fighters)?.into();
        }
        Ok(())
    }

    pub fn keep(&mut self, filter: Filter, fighters: &Fighters) -> Result<()> {
        self.kept = filter.apply(&self.kept, fighters)?.into();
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

pub(crate) fn options(tree: &Node, index: usize, game: &dyn Game) -> Result<Arc<Record>> {
    let key_path = KeyPath::Index(&KeyPath::Top("matchups"), index);
    validate::record(tree, &game.fields().matchup, &KEYS, key_path).map(Arc::new)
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
