//! Which matchups a target covers.

use std::collections::HashMap;

use indexmap::IndexMap;

use crate::engine::Side;
use crate::scenario::model::entrant::side_key;
use crate::scenario::model::selector::{Selector, names_picked};
use crate::scenario::model::{Condition, Entrant, Entrants, Matchup, Model};
use crate::scenario::source::{Node, Result, ScenarioError};

type Keep<'a> = Box<dyn Fn(&Matchup) -> bool + 'a>;

/// Labels a target that has no name. It leaves out the bounds and the target's position, so that editing those does not
/// rename a test.
pub(super) fn describe(target: &Node) -> String {
    let part = |key| {
        let texts: Vec<_> =
            target.get(key)?.one_or_many().iter().filter_map(Node::as_text).collect();
        Some(format!("{key} {}", texts.join(" + ")))
    };
    let parts: Vec<String> =
        ["matchups", "hero", "foe", "where"].into_iter().filter_map(part).collect();
    if parts.is_empty() { "all matchups".into() } else { parts.join(", ") }
}

/// The unfiltered matchups, indexed so that a target for one fighter costs no more than that fighter's matchups.
pub(super) struct Scope<'a> {
    model: &'a Model,
    by_name: IndexMap<&'a str, Vec<usize>>,
    by_side: [SideIndex<'a>; 2],
}

/// What one of a target's `matchups`, `hero` and `foe` picks.
struct Selection<'a> {
    node: &'a Node,
    /// The picked matchups are in these lists, once each.
    lists: Vec<&'a [usize]>,
    keep: Keep<'a>,
}

impl<'a> Scope<'a> {
    pub fn of(model: &'a Model) -> Self {
        let all = &model.matchups.all;
        let mut by_name: IndexMap<_, Vec<usize>> = IndexMap::new();
        for (index, matchup) in all.iter().enumerate() {
            if let Some(name) = matchup.name.as_deref() {
                by_name.entry(name).or_default().push(index);
            }
        }
        let by_side = Side::BOTH.map(|side| SideIndex::of(all, side));
        Self { model, by_name, by_side }
    }

    /// Lists the covered matchups, as indices into the unfiltered ones.
    pub fn covered(&self, target: &Node) -> Result<Vec<usize>> {
        let (matchups, entrants) = (&self.model.matchups, self.model.entrants());
        let mut selections = Vec::new();
        if let Some(node) = target.get("matchups") {
            selections.push(self.named(node)?);
        }
        for index in &self.by_side {
            if let Some(node) = target.get(side_key(index.side)) {
                let selector = Selector::read(node, index.side, entrants, &matchups.all)?;
                selections.push(index.select(node, selector, entrants));
            }
        }
        let mut covered = self.picked_by_all(&selections);
        if covered.is_empty() {
            let leaves_none = |&last: &usize| self.picked_by_all(&selections[..=last]).is_empty();
            let last = (0..selections.len()).find(leaves_none).expect("a scenario has matchups");
            return Err(no_match(selections[last].node, selections[..last].last()));
        }
        if let Some(node) = target.get("where") {
            let among = covered.iter().map(|&index| &matchups.all[index]);
            let condition = Condition::among(node, among, entrants)?;
            covered.retain(|&index| condition.holds_in(&matchups.all[index], entrants));
            if covered.is_empty() {
                return Err(no_match(node, selections.last()));
            }
        }
        Ok(covered)
    }

    fn picked_by_all(&self, selections: &[Selection<'_>]) -> Vec<usize> {
        let all = &self.model.matchups.all;
        let lists = selections.iter().map(|selection| &selection.lists);
        let fewest = lists.min_by_key(|lists| lists.iter().map(|list| list.len()).sum::<usize>());
        let mut picked = fewest.map_or_else(|| (0..all.len()).collect(), |lists| lists.concat());
        picked.retain(|&index| selections.iter().all(|selection| (selection.keep)(&all[index])));
        picked.sort_unstable();
        picked
    }

    fn named<'s>(&'s self, node: &'s Node) -> Result<Selection<'s>> {
        let wanted = names_picked(node.one_or_many(), &self.by_name.keys().copied().collect())?;
        let lists = wanted.iter().map(|&name| &self.by_name[name][..]).collect();
        let keep =
            move |matchup: &Matchup| matchup.name.as_deref().is_some_and(|it| wanted.contains(it));
        Ok(Selection { node, lists, keep: Box::new(keep) })
    }
}

/// The matchups of each entrant or list on one side.
struct SideIndex<'a> {
    side: Side,
    matchups: HashMap<&'a [Entrant], Vec<usize>>,
    lists: Vec<&'a [Entrant]>,
}

impl<'a> SideIndex<'a> {
    fn of(all: &'a [Matchup], side: Side) -> Self {
        let mut matchups: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, matchup) in all.iter().enumerate() {
            matchups.entry(&matchup.side(side)[..]).or_default().push(index);
        }
        let lists = matchups.keys().copied().filter(|members| members.len() > 1).collect();
        Self { side, matchups, lists }
    }

    fn select<'s>(
        &'s self,
        node: &'s Node,
        selector: Selector,
        entrants: Entrants<'s>,
    ) -> Selection<'s> {
        let sides: Vec<&[Entrant]> = if selector.is_list {
            vec![&selector.entrants[..]]
        } else {
            let lists = self.lists.iter().copied().filter(|list| selector.picks(list, entrants));
            selector.entrants.chunks(1).chain(lists).collect()
        };
        let lists = sides.into_iter().filter_map(|side| Some(&self.matchups.get(side)?[..]));
        let (lists, side) = (lists.collect(), self.side);
        let keep = move |matchup: &Matchup| selector.picks(matchup.side(side), entrants);
        Selection { node, lists, keep: Box::new(keep) }
    }
}

fn no_match(node: &Node, earlier: Option<&Selection<'_>>) -> ScenarioError {
    let error =
        earlier.iter().fold(node.span.error("this target matches no matchup"), |error, it| {
            error.also(&it.node.span, "among those that this leaves")
        });
    error.help("a target picks from the [[matchups]]; it does not add any")
}
