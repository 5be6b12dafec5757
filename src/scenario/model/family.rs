//! The fighters' names, and who extends whom.

use std::collections::HashMap;
use std::ops::Range;

use super::{ROLES, composed, roles, section};
use crate::engine::contract::{Fields, Role};
use crate::scenario::source::{MAX_DEPTH, Node, Result, document, quoted, wording};

/// A fighter's table, not yet validated.
#[derive(Clone, Copy)]
pub(crate) struct FighterTable<'a> {
    pub name: &'a str,
    pub role: Role,
    pub own: &'a Node,
}

/// The names and the parents of the fighters, by index. No change to a scenario alters them.
#[derive(Default)]
pub(crate) struct Family {
    pub by_name: HashMap<String, usize>,
    /// This is the number of heroes, who come before the monsters.
    pub heroes: usize,
    pub parents: Vec<Option<usize>>,
    pub children: Vec<Vec<usize>>,
    /// A fighter's depth is the number of its ancestors.
    pub depths: Vec<usize>,
    /// These are the fighters that each template makes. The templates come last, after all who can fight.
    pub made: Vec<Range<usize>>,
}

impl<'a> FighterTable<'a> {
    /// Lists the heroes and then the monsters.
    pub fn all(root: &'a Node) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for role in ROLES {
            let section = section(role);
            let Some(written) = root.get(section) else { continue };
            for (name, own) in written.table(section)? {
                if name.trim().is_empty() {
                    return Err(own.key_span.error("a fighter needs a name"));
                }
                own.table(roles::key_path(role, name)).map_err(|error| {
                    error.help(format!("each fighter has a table of its own: [{section}.NAME]"))
                })?;
                all.push(Self { name, role, own });
            }
        }
        Ok(all)
    }
}

impl Family {
    pub fn of(
        tables: &[FighterTable<'_>],
        made: Vec<Range<usize>>,
        fields: &Fields,
    ) -> Result<Self> {
        let fighters = &tables[..tables.len() - made.len()];
        let heroes = fighters.iter().filter(|table| table.role == Role::Hero).count();
        let children = vec![Vec::new(); tables.len()];
        let by_name = HashMap::with_capacity(tables.len());
        let mut family = Self { by_name, heroes, children, made, ..Self::default() };
        for (index, table) in tables.iter().enumerate() {
            if let Some(first) = family.by_name.insert(composed(table.name).into(), index) {
                let error =
                    table.own.key_span.error(format!("{} names two fighters", quoted(table.name)));
                return Err(error
                    .also(&tables[first].own.key_span, "the other")
                    .help("rename one; names are unique across heroes and monsters"));
            }
        }
        for (index, table) in tables.iter().enumerate() {
            let parent = family.parent(table, tables, fields)?;
            family.parents.push(parent);
            if let Some(parent) = parent {
                family.children[parent].push(index);
            }
        }
        family.depths =
            (0..tables.len()).map(|index| family.depth(index, tables)).collect::<Result<_>>()?;
        Ok(family)
    }

    fn parent(
        &self,
        child: &FighterTable<'_>,
        tables: &[FighterTable<'_>],
        fields: &Fields,
    ) -> Result<Option<usize>> {
        let Some(extends) = child.own.get("extends") else { return Ok(None) };
        let name = extends.text("extends")?;
        let Some(&parent) = self.by_name.get(&*composed(name)) else {
            let peers =
                tables.iter().filter(|table| table.role == child.role && table.name != child.name);
            let error = extends.span.error(format!("there is no {} to extend", quoted(name)));
            return Err(error.suggest(name, peers.map(|table| table.name)));
        };
        let names = |role| roles::fields(fields, role).iter().map(|field| &field.name);
        if tables[parent].role != child.role && !names(Role::Hero).eq(names(Role::Monster)) {
            let problem = format!("{} cannot extend {}", quoted(child.name), quoted(name));
            let error = extends.span.error(problem);
            return Err(error.help("heroes and monsters have different fields in this game"));
        }
        Ok(Some(parent))
    }

    fn depth(&self, index: usize, tables: &[FighterTable<'_>]) -> Result<usize> {
        let lineage = || std::iter::successors(Some(index), |&fighter| self.parents[fighter]);
        let depth = lineage().take(MAX_DEPTH + 2).count() - 1;
        if depth <= MAX_DEPTH {
            return Ok(depth);
        }
        let span = |fighter: usize| {
            tables[fighter].own.get("extends").map(|node| node.span.clone()).unwrap_or_default()
        };
        // After as many steps as there are fighters, a lineage that has not ended is inside a cycle.
        let Some(inside) = lineage().nth(tables.len()) else {
            return Err(document::chain_too_long(&span(index)));
        };
        let others = std::iter::successors(self.parents[inside], |&fighter| self.parents[fighter]);
        let mut cycle: Vec<usize> =
            others.take_while(|&fighter| fighter != inside).chain([inside]).collect();
        let earliest = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or(0);
        cycle.rotate_left(earliest);
        let name = |&fighter: &usize| wording::key(tables[fighter].name);
        let mut names: Vec<String> = cycle.iter().take(MAX_DEPTH).map(name).collect();
        names.extend((cycle.len() > MAX_DEPTH).then(|| "...".into()));
        Err(document::cycle(&span(cycle[0]), &names))
    }
}
