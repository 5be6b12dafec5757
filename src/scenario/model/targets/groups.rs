//! How `within` parts a target's matchups, and how `mean_by`, `min_by` or `max_by` groups those of each part.

use std::cell::OnceCell;
use std::sync::Arc;

use indexmap::IndexMap;

use super::check::MatchupGroup;
use super::statistic::{Aggregate, Statistic};
use crate::scenario::model::key_columns::KeyColumns;
use crate::scenario::model::{Model, Tag, composed};
use crate::scenario::source::{Node, Result, quoted};

const LEAVE_OUT: &str = "leave it out with `matchups`, `hero`, `foe` or `where`";

/// The label of one part of `within`, which is `None` for a target without it.
type Part = Option<Arc<str>>;

/// The groups of one check, and their part.
type CheckGroups = (Part, Vec<MatchupGroup>);

/// A group goes by its label. A matchup that stands alone also goes by its index, since two can have one title.
type GroupKey = (String, Option<usize>);

pub(super) struct Grouping<'a> {
    by: Option<(Aggregate, &'a Node)>,
    /// Each part has the matchups of its groups.
    parts: IndexMap<Part, IndexMap<GroupKey, Vec<usize>>>,
    /// Each label has the value in its first column, and they are in the order of their first matchups.
    tags: IndexMap<String, Tag>,
}

/// A column's position and name, and where the target names it.
type Column<'a> = (usize, &'a str, &'a Node);

impl<'a> Grouping<'a> {
    /// `covered` are indices into the unfiltered matchups.
    pub fn of(
        target: &'a Node,
        covered: &[usize],
        model: &Model,
        key_columns: &OnceCell<KeyColumns>,
    ) -> Result<Self> {
        let (all, entrants) = (&model.matchups.all, model.entrants());
        let key_columns = || key_columns.get_or_init(|| KeyColumns::of(model));
        let by = grouping_key(target)?;
        let columns_of = |key| target.get(key).map(|node| columns(node, key, key_columns()));
        let group_columns = by.and_then(|(by, _)| columns_of(by.key())).transpose()?;
        let part_columns = columns_of("within").transpose()?.filter(|columns| !columns.is_empty());
        let mut grouping = Self { by, parts: IndexMap::new(), tags: IndexMap::new() };
        for &index in covered {
            let title = || all[index].title(entrants);
            let has_columns = group_columns.is_some() || part_columns.is_some();
            let cells =
                if has_columns { key_columns().cells(entrants, &all[index]) } else { Vec::new() };
            let part = part_columns.as_ref().map(|columns| label(columns, &cells, title));
            let part = part.transpose()?.map(Arc::from);
            let group = match &group_columns {
                Some(columns) => (label(columns, &cells, title)?, None),
                None => (title(), Some(index)),
            };
            if let Some([(column, ..)]) = group_columns.as_deref()
                && let Some(tag) = &cells[*column]
            {
                grouping.tags.insert(group.0.clone(), tag.clone());
            }
            grouping.parts.entry(part).or_default().entry(group).or_default().push(index);
        }
        Ok(grouping)
    }

    pub fn aggregate(&self) -> Option<Aggregate> {
        self.by.map(|(aggregate, _)| aggregate)
    }

    /// Gives the groups of each check that a statistic makes. A part with one group has nothing to compare, and makes
    /// none. `asked` is where the target asks for the statistic.
    pub fn groups_for(&self, statistic: Statistic, asked: &Node) -> Result<Vec<CheckGroups>> {
        let order = (statistic == Statistic::Step).then(|| self.order(asked)).transpose()?;
        let mut checks = Vec::new();
        for (part, groups) in &self.parts {
            let groups = groups.iter().map(|((label, _), matchups)| MatchupGroup {
                label: label.clone(),
                matchups: matchups.clone(),
            });
            match &order {
                Some(order) => checks.extend(steps(part, groups.collect(), order, asked)?),
                None if statistic == Statistic::Value => {
                    checks.extend(groups.map(|group| (part.clone(), vec![group])));
                }
                None => checks.extend((groups.len() > 1).then(|| (part.clone(), groups.collect()))),
            }
        }
        if checks.is_empty() {
            let (part, groups) = self.parts.first().expect("a target covers a matchup");
            let (only, key) = (quoted(&groups.keys()[0].0), statistic.key().unwrap_or_default());
            let error = asked.span.error(format!("{only} alone has no {key}"));
            let place = if part.is_some() { ", in one part of `within`" } else { "" };
            return Err(error.help(format!("a {key} needs two matchups, or two groups{place}")));
        }
        Ok(checks)
    }

    /// Puts the labels in the order of a step: numbers rise, and texts stay as they first appear.
    fn order(&self, asked: &Node) -> Result<IndexMap<String, Tag>> {
        let Some((_, by)) = self.by.filter(|(_, by)| by.one_or_many().len() == 1) else {
            let error = asked.span.error("a step needs its groups in the order of one column");
            return Err(error.help(
                "group by one, as in mean_by = [\"foe.tier\"], and put any others in `within`",
            ));
        };
        let number = |tag: &Tag| if let Tag::Number(number) = *tag { Some(number) } else { None };
        let first =
            |is_number| self.tags.iter().find(|(_, tag)| number(tag).is_some() == is_number);
        if let (Some((numeric, _)), Some((text, _))) = (first(true), first(false)) {
            let (numeric, text) = (quoted(numeric), quoted(text));
            let problem =
                format!("{numeric} is a number and {text} is text, so a step has no order");
            return Err(by.span.error(problem).help(format!("make it a number, or {LEAVE_OUT}")));
        }
        let mut order = self.tags.clone();
        order.sort_by(|_, a, _, b| number(a).unwrap_or(0.0).total_cmp(&number(b).unwrap_or(0.0)));
        Ok(order)
    }
}

/// Pairs each group of one part with the next.
fn steps(
    part: &Part,
    mut groups: Vec<MatchupGroup>,
    order: &IndexMap<String, Tag>,
    asked: &Node,
) -> Result<Vec<CheckGroups>> {
    let place = |group: &MatchupGroup| order.get_index_of(&group.label).expect("it has a tag");
    groups.sort_by_key(place);
    // A leap over a missing group is two steps, which the band was not written for.
    if let Some(pair) = groups.windows(2).find(|pair| place(&pair[1]) > place(&pair[0]) + 1) {
        let missing = &order.keys()[place(&pair[0]) + 1];
        let [part, missing, from, to] =
            [part.as_deref().unwrap_or_default(), missing, &pair[0].label, &pair[1].label]
                .map(quoted);
        let problem = format!("{part} has no {missing}, so {from} to {to} is not one step");
        return Err(asked.span.error(problem).help(format!("add that matchup, or {LEAVE_OUT}")));
    }
    Ok(groups.windows(2).map(|pair| (part.clone(), pair.to_vec())).collect())
}

fn grouping_key(target: &Node) -> Result<Option<(Aggregate, &Node)>> {
    let mut given = Aggregate::ALL.into_iter().filter_map(|by| Some((by, target.get(by.key())?)));
    match (given.next(), given.next()) {
        (Some((first, _)), Some((second, node))) => {
            let problem = format!("this target has both `{}` and `{}`", first.key(), second.key());
            Err(node.key_span.error(problem).help("write a target for each"))
        }
        (only, _) => Ok(only),
    }
}

fn columns<'a>(list: &'a Node, key: &str, key_columns: &KeyColumns) -> Result<Vec<Column<'a>>> {
    let column = |node: &'a Node| {
        let name = node.text(key)?;
        Ok((key_columns.position(name, &node.span)?, name, node))
    };
    list.one_or_many().iter().map(column).collect()
}

/// Gives `hero.build = melee, foe.tier = 2`, or `all` for no columns.
fn label(
    columns: &[Column<'_>],
    cells: &[Option<Tag>],
    title: impl Fn() -> String,
) -> Result<String> {
    let part = |&(position, name, node): &Column<'_>| match &cells[position] {
        Some(cell) => Ok(format!("{name} = {}", composed(&cell.to_string()))),
        None => {
            let (title, name) = (quoted(&title()), quoted(name));
            let error =
                node.span.error(format!("{title} has no {name}, so it belongs to no group"));
            Err(error.help(format!("give it one, or {LEAVE_OUT}")))
        }
    };
    let parts = columns.iter().map(part).collect::<Result<Vec<_>>>()?;
    Ok(if parts.is_empty() { "all".into() } else { parts.join(", ") })
}
