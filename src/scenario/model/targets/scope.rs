//! Which matchups a target covers, and how `mean_by` groups them.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::check::MatchupGroup;
use crate::engine::Side;
use crate::scenario::model::key_columns::KeyColumns;
use crate::scenario::model::selector::Selector;
use crate::scenario::model::{Condition, Glob, Matchup, Model, composed};
use crate::scenario::source::{Node, Result, quoted};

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

/// Lists the covered matchups, as indices into the unfiltered ones.
pub(super) fn covered(target: &Node, model: &Model) -> Result<Vec<usize>> {
    let (all, fighters) = (&model.matchups.all, &model.fighters);
    let mut covered: Vec<usize> = (0..all.len()).collect();
    let mut earlier: Option<&Node> = None;
    for key in ["matchups", "hero", "foe", "where"] {
        let Some(node) = target.get(key) else { continue };
        let keep: Keep<'_> = match key {
            "matchups" => by_name(node, all)?,
            "hero" => {
                let selector = Selector::hero(node, fighters)?;
                Box::new(move |matchup| selector.picks(&[matchup.hero], fighters))
            }
            "foe" => {
                let selector = Selector::foe(node, fighters, &*model.game, all)?;
                Box::new(move |matchup| selector.picks(&matchup.foes, fighters))
            }
            _ => by_tags(node, &covered, model)?,
        };
        covered.retain(|&index| keep(&all[index]));
        if covered.is_empty() {
            let error = node.span.error("this target matches no matchup");
            let error = earlier.iter().fold(error, |error, earlier| {
                error.also(&earlier.span, "among those that this leaves")
            });
            return Err(error.help("a target picks from the [[matchups]]; it does not add any"));
        }
        earlier = Some(node);
    }
    Ok(covered)
}

fn by_name<'a>(node: &Node, all: &'a [Matchup]) -> Result<Keep<'a>> {
    let names: IndexSet<&str> = all.iter().filter_map(|matchup| matchup.name.as_deref()).collect();
    let mut wanted = HashSet::new();
    for node in node.one_or_many() {
        let pattern = node.text("matchups")?;
        let glob = Glob::new(pattern);
        let matched: Vec<&str> = match names.get(pattern) {
            Some(&name) => vec![name],
            None => names.iter().copied().filter(|name| glob.matches(name)).collect(),
        };
        if matched.is_empty() {
            let error = node.span.error(format!("no matchup is named {}", quoted(pattern)));
            return Err(if names.is_empty() {
                error.help("give a [[matchups]] entry that `name`, or select by `hero` and `foe`")
            } else {
                error.suggest(pattern, names)
            });
        }
        wanted.extend(matched);
    }
    Ok(Box::new(move |matchup| matchup.name.as_deref().is_some_and(|name| wanted.contains(name))))
}

fn by_tags<'a>(node: &Node, covered: &[usize], model: &'a Model) -> Result<Keep<'a>> {
    let (condition, fighters) = (Condition::parse(node)?, &model.fighters);
    let matchups = || covered.iter().map(|&index| &model.matchups.all[index]);
    let heroes: Vec<_> = matchups().map(|matchup| &fighters[matchup.hero]).collect();
    let foes: Vec<_> =
        matchups().flat_map(|matchup| &matchup.foes).map(|&foe| &fighters[foe]).collect();
    condition.check(&heroes, &foes)?;
    Ok(Box::new(move |matchup| {
        let hero = condition.read(Side::Hero, &fighters[matchup.hero]);
        let holds =
            |&foe: &usize| condition.holds(&hero, &condition.read(Side::Foe, &fighters[foe]));
        matchup.foes.iter().all(holds)
    }))
}

/// Groups the covered matchups by their `mean_by` columns. Without those, each is a group of its own.
pub(super) fn groups(target: &Node, covered: &[usize], model: &Model) -> Result<Vec<MatchupGroup>> {
    let (all, fighters) = (&model.matchups.all, &model.fighters);
    let Some(mean_by) = target.get("mean_by") else {
        let alone = |&index: &usize| MatchupGroup {
            label: all[index].title(fighters),
            matchups: vec![index],
        };
        return Ok(covered.iter().map(alone).collect());
    };
    let key_columns = KeyColumns::of(model);
    let names = key_columns.columns();
    let mut columns = Vec::new();
    for node in mean_by.one_or_many() {
        let name = node.text("mean_by")?;
        let Some(column) = names.iter().position(|column| column == name) else {
            let error = node.span.error(format!("no matchup has {} to group by", quoted(name)));
            return Err(error.suggest(name, names.iter().map(String::as_str)));
        };
        columns.push((column, node));
    }
    let mut groups: IndexMap<String, Vec<usize>> = IndexMap::new();
    for &index in covered {
        let cells = key_columns.cells(fighters, &all[index]);
        let part = |&(column, node): &(usize, &Node)| match &cells[column] {
            Some(cell) => Ok(format!("{} = {}", names[column], composed(&cell.to_string()))),
            None => {
                let (title, column) = (quoted(&all[index].title(fighters)), quoted(&names[column]));
                let error =
                    node.span.error(format!("{title} has no {column}, so it belongs to no group"));
                Err(error
                    .help("give it one, or leave it out with `matchups`, `hero`, `foe` or `where`"))
            }
        };
        let parts = columns.iter().map(part).collect::<Result<Vec<_>>>()?;
        let label = if parts.is_empty() { "all".into() } else { parts.join(", ") };
        groups.entry(label).or_default().push(index);
    }
    Ok(groups.into_iter().map(|(label, matchups)| MatchupGroup { label, matchups }).collect())
}
