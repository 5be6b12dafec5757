//! Reading what the groups hold, and validating how they hold each other.

use super::entrant::{Entrant, GroupKind};
use super::entrants::Entrants;
use super::expansion::MAX_MEMBERS;
use super::groups::{GroupDef, Groups, Held};
use super::{Fighters, gauntlets, parties, tag};
use crate::engine::contract::{Attempt, Field};
use crate::scenario::source::{MAX_DEPTH, Node, Result, ScenarioError, Span, quoted, wording};

/// Gives the fields that paths see in a group.
pub(crate) fn fields(kind: GroupKind) -> &'static [Field] {
    match kind {
        GroupKind::Party => &*parties::FIELDS,
        GroupKind::Gauntlet => &*gauntlets::FIELDS,
    }
}

pub(crate) fn read_groups(root: &Node, fighters: &Fighters) -> Result<Groups> {
    let mut groups = Groups::named_in(root, fighters)?;
    let all = 0..groups.len();
    read_again(&mut groups, all, fighters)?;
    Ok(groups)
}

/// Reads these groups from their trees, and then validates all the groups together.
pub(crate) fn read_again(
    groups: &mut Groups,
    stale: impl IntoIterator<Item = usize>,
    fighters: &Fighters,
) -> Result<()> {
    for index in stale {
        let (group, entrants) = (&groups[index], Entrants { fighters, groups });
        let (values, holds) = match group.kind {
            GroupKind::Party => parties::read(group, entrants)?,
            GroupKind::Gauntlet => gauntlets::read(group, entrants)?,
        };
        let tags = tag::read(&group.tree, group.key_path())?;
        let group = groups.get_mut(index);
        (group.values, group.holds, group.tags) = (values.into(), holds, tags);
    }
    let mut search = Search {
        groups,
        path: Vec::new(),
        measures: vec![None; groups.len()],
        inner_first: Vec::new(),
    };
    // The parties come first, so each is measured before any gauntlet that holds it.
    for index in 0..groups.len() {
        search.measure(index, &groups[index].tree.key_span)?;
    }
    groups.inner_first = search.inner_first.into();
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// This counts a party's fighters, or a gauntlet's stages.
    size: usize,
    /// This counts the groups of its kind that hold each other here, itself included.
    height: usize,
}

/// A depth-first search that measures each group once.
struct Search<'a> {
    groups: &'a Groups,
    /// Each of these holds the next, and the last is being measured.
    path: Vec<usize>,
    measures: Vec<Option<Measure>>,
    inner_first: Vec<usize>,
}

impl Search<'_> {
    /// Measures a group that is named at `span`.
    fn measure(&mut self, index: usize, span: &Span) -> Result<Measure> {
        if let Some(first) = self.path.iter().position(|&outer| outer == index) {
            return Err(self.cycle(first, span));
        }
        let (group, known) = (&self.groups[index], self.measures[index]);
        if self.path.len() + known.map_or(1, |known| known.height) > MAX_DEPTH {
            let section = group.kind.section();
            let problem = format!("{section} are nested deeper than the limit of {MAX_DEPTH}");
            return Err(span.error(problem).help("name the fighters themselves"));
        }
        if let Some(known) = known {
            return Ok(known);
        }
        self.path.push(index);
        let mut whole = Measure { size: 0, height: 1 };
        for Held { entrant, count, span } in &group.holds {
            let part = match *entrant {
                Entrant::Group(inner) if self.groups[inner].kind == group.kind => {
                    self.measure(inner, span)?
                }
                // In a gauntlet, a party is one stage as a fighter is, and its depth counts apart.
                _ => Measure { size: 1, height: 0 },
            };
            whole.size += count * part.size;
            whole.height = whole.height.max(part.height + 1);
        }
        check_size(group, whole.size)?;
        self.path.pop();
        self.measures[index] = Some(whole);
        self.inner_first.push(index);
        Ok(whole)
    }

    fn cycle(&self, first: usize, span: &Span) -> ScenarioError {
        let group = &self.groups[self.path[first]];
        let cycle = self.path[first..].iter().chain([&self.path[first]]);
        let names: Vec<_> = cycle.map(|&index| wording::key(&self.groups[index].name)).collect();
        let (noun, name) = (group.kind.noun(), quoted(&group.name));
        let error = span.error(format!("the {noun} {name} holds itself: {}", names.join(" -> ")));
        error.help("remove one name of the cycle")
    }
}

fn check_size(group: &GroupDef, size: usize) -> Result<()> {
    let (key, most, remedy) = match group.kind {
        GroupKind::Party => {
            ("members", MAX_MEMBERS, "take some out, or let one fighter stand for several")
        }
        GroupKind::Gauntlet => {
            ("stages", Attempt::MAX_STAGES, "to repeat stages, give the matchup `in_a_row`")
        }
    };
    let (problem, remedy) = match size {
        0 => (format!("has no {key}"), "it needs at least one"),
        _ if size <= most => return Ok(()),
        _ => {
            let size = wording::number(size as f64);
            (format!("has {size} {key}, over the limit of {most}"), remedy)
        }
    };
    // An argument is the likelier cause, since the file was valid without it.
    let argument = group.holds.iter().map(|held| &held.span).find(|span| span.is_argument());
    let span = argument.unwrap_or(&group.tree.get(key).unwrap_or(&group.tree).span);
    let error = span.error(format!("the {} {} {problem}", group.kind.noun(), quoted(&group.name)));
    Err(error.help(remedy))
}
