//! The fighters' names, and who extends whom.

use std::collections::HashMap;

use super::fighters::{self, section};
use super::glob::composed;
use super::validate::KeyPath;
use crate::engine::contract::{Fields, Role};
use crate::scenario::source::{MAX_DEPTH, Node, Result, quoted, wording};

/// A fighter's table, not yet validated.
pub(crate) struct Written<'a> {
    pub name: &'a str,
    pub role: Role,
    pub own: &'a Node,
}

/// What no change to a scenario alters. Fighters are known by their indices.
pub(crate) struct Family {
    pub by_name: HashMap<String, usize>,
    /// How many there are. They come first.
    pub heroes: usize,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// How many ancestors each has.
    pub depths: Vec<usize>,
}

impl<'a> Written<'a> {
    /// The heroes and then the monsters.
    pub fn all(root: &'a Node) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for role in [Role::Hero, Role::Monster] {
            let section = section(role);
            let Some(tables) = root.get(section) else { continue };
            for (name, own) in tables.table(section)? {
                if name.trim().is_empty() {
                    return Err(own.key_span.error("a fighter needs a name"));
                }
                own.table(KeyPath::Key(&KeyPath::Top(section), name)).map_err(|error| {
                    error.help(format!("each fighter has a table of its own: [{section}.NAME]"))
                })?;
                all.push(Self { name, role, own });
            }
        }
        Ok(all)
    }
}

impl Family {
    pub fn of(entries: &[Written<'_>], fields: &Fields) -> Result<Self> {
        let heroes = entries.iter().filter(|entry| entry.role == Role::Hero).count();
        let mut family = Self {
            by_name: HashMap::with_capacity(entries.len()),
            heroes,
            parents: Vec::with_capacity(entries.len()),
            children: vec![Vec::new(); entries.len()],
            depths: Vec::new(),
        };
        for (index, entry) in entries.iter().enumerate() {
            if let Some(first) = family.by_name.insert(composed(entry.name).into(), index) {
                let error =
                    entry.own.key_span.error(format!("{} names two fighters", quoted(entry.name)));
                return Err(error
                    .also(&entries[first].own.key_span, "the other")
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
        child: &Written<'_>,
        extends: &Node,
        entries: &[Written<'_>],
        fields: &Fields,
    ) -> Result<usize> {
        let name = extends.text("extends")?;
        let Some(&parent) = self.by_name.get(&*composed(name)) else {
            let peers =
                entries.iter().filter(|entry| entry.role == child.role && entry.name != child.name);
            let error = extends.span.error(format!("there is no {} to extend", quoted(name)));
            return Err(error.suggest(name, peers.map(|entry| entry.name)));
        };
        let names = |role| fighters::fields(fields, role).iter().map(|field| &field.name);
        if entries[parent].role != child.role && !names(Role::Hero).eq(names(Role::Monster)) {
            let error = extends.span.error(format!(
                "{} cannot extend {}",
                quoted(child.name),
                quoted(name)
            ));
            return Err(error.help("heroes and monsters have different fields in this game"));
        }
        Ok(parent)
    }

    fn depth(&self, index: usize, entries: &[Written<'_>]) -> Result<usize> {
        let line = || std::iter::successors(Some(index), |&fighter| self.parents[fighter]);
        let depth = line().take(MAX_DEPTH + 2).count() - 1;
        if depth <= MAX_DEPTH {
            return Ok(depth);
        }
        let span = |fighter: usize| {
            entries[fighter].own.get("extends").map(|node| node.span.clone()).unwrap_or_default()
        };
        // After as many steps as there are fighters, a line that has not ended is inside a cycle.
        let Some(inside) = line().nth(entries.len()) else {
            return Err(span(index).error(format!(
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
            .map(|&fighter| wording::key(entries[fighter].name))
            .collect();
        names.extend((cycle.len() > MAX_DEPTH).then(|| "...".into()));
        let error = span(cycle[0]).error(format!(
            "`extends` makes a cycle: {} -> {}",
            names.join(" -> "),
            names[0]
        ));
        Err(error.help("remove one `extends` of the cycle"))
    }
}
