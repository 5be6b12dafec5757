//! The named groups of a scenario, and how to find one. `nesting` reads what they hold.

use std::collections::HashMap;
use std::ops::Index;
use std::sync::Arc;

use super::entrant::{Entrant, GroupKind};
use super::{Fighters, Tags, composed, validate};
use crate::engine::contract::Record;
use crate::scenario::source::{KeyPath, Node, Result, Span, quoted};

/// One group as its scenario defines it.
#[derive(Clone, Debug)]
pub(crate) struct GroupDef {
    pub name: String,
    pub kind: GroupKind,
    pub tree: Node,
    pub tags: Tags,
    /// These name other entrants, and so mean the same in another scenario.
    pub values: Arc<Record>,
    pub holds: Vec<Held>,
}

/// An entrant that a group names.
#[derive(Clone, Debug)]
pub(crate) struct Held {
    pub entrant: Entrant,
    /// It counts this often towards the group's size. In a party that is its number of copies, which may be 0. In a
    /// gauntlet it is 1 for the first name of each stage, and 0 for the others.
    pub count: usize,
    pub span: Span,
}

/// Holds the groups kind by kind, in written order. It is cheap to clone and change.
#[derive(Clone, Default)]
pub(crate) struct Groups {
    all: Arc<Vec<Arc<GroupDef>>>,
    by_name: Arc<HashMap<String, usize>>,
    /// In this order, each group comes after all those that it holds.
    pub inner_first: Arc<[usize]>,
}

impl GroupDef {
    /// Gives the table's one key besides `tags`. `example` shows how to write it.
    pub fn contents(&self, key: &str, example: &str) -> Result<&Node> {
        let key_path = self.key_path();
        self.tree
            .table(key_path)
            .map_err(|error| error.help(format!("give it a table, with {example}")))?;
        validate::record(&self.tree, &[], &[key, "tags"], key_path)?;
        self.tree.get(key).ok_or_else(|| {
            let error = self.tree.key_span.error(format!("`{key_path}` needs `{key}`"));
            error.help(format!("add {example}"))
        })
    }

    pub fn key_path(&self) -> KeyPath<'_> {
        match self.kind {
            GroupKind::Party => KeyPath::Key(&KeyPath::Top("parties"), &self.name),
            GroupKind::Gauntlet => KeyPath::Key(&KeyPath::Top("gauntlets"), &self.name),
        }
    }
}

impl Groups {
    /// Finds the groups' names and tables. They hold nothing yet.
    pub fn named_in(root: &Node, fighters: &Fighters) -> Result<Self> {
        let (mut all, mut by_name) = (Vec::<Arc<GroupDef>>::new(), HashMap::new());
        for kind in GroupKind::ALL {
            let (section, noun) = (kind.section(), kind.noun());
            let Some(written) = root.get(section) else { continue };
            for (name, tree) in written.table(section)? {
                if name.trim().is_empty() {
                    return Err(tree.key_span.error(format!("a {noun} needs a name")));
                }
                let fighter =
                    fighters.position(name).or_else(|| fighters.template_named(name, None));
                let fighter = fighter.map(|at| ("fighter", &fighters[at].own));
                let group = by_name.insert(composed(name).into_owned(), all.len());
                let group = group.map(|at| (all[at].kind.noun(), &all[at].tree));
                if let Some((other_noun, other)) = fighter.or(group) {
                    let problem = format!("{} names a {noun} and a {other_noun}", quoted(name));
                    let error = tree.key_span.error(problem).also(&other.key_span, "the other");
                    return Err(
                        error.help("rename one, so that `hero` and `foe` can tell them apart")
                    );
                }
                let (name, tree) = (name.clone(), tree.clone());
                let (tags, values, holds) = Default::default();
                all.push(Arc::new(GroupDef { name, kind, tree, tags, values, holds }));
            }
        }
        Ok(Self { all: all.into(), by_name: by_name.into(), inner_first: Arc::default() })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &GroupDef> {
        self.all.iter().map(|group| &**group)
    }

    pub fn get_mut(&mut self, index: usize) -> &mut GroupDef {
        Arc::make_mut(&mut Arc::make_mut(&mut self.all)[index])
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.by_name.get(&*composed(name)).copied()
    }
}

impl Index<usize> for Groups {
    type Output = GroupDef;

    fn index(&self, index: usize) -> &GroupDef {
        &self.all[index]
    }
}
