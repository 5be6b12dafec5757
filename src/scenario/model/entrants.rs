//! A scenario's fighters and groups seen as one: their names, their tags and who is within whom.

use std::sync::Arc;

use indexmap::IndexSet;

use super::entrant::{Entrant, EntrantKind, GroupKind};
use super::expansion::{Definition, Expansion};
use super::groups::Groups;
use super::{Fighters, Glob, Tags};
use crate::engine::contract::{Fighter, Record};
use crate::scenario::source::{Result, Span, quoted};

#[derive(Clone, Copy)]
pub(crate) struct Entrants<'a> {
    pub fighters: &'a Fighters,
    pub groups: &'a Groups,
}

impl<'a> Expansion<'a> for Entrants<'a> {
    fn look_up(self, name: &str) -> Option<Definition<'a>> {
        Some(self.definition(self.position(name)?))
    }
}

impl<'a> Entrants<'a> {
    /// Lists them in ascending order.
    pub fn all(self) -> impl Iterator<Item = Entrant> + use<> {
        let fighters = (0..self.fighters.len()).map(Entrant::Fighter);
        fighters.chain((0..self.groups.len()).map(Entrant::Group))
    }

    pub fn of_kind(self, kind: EntrantKind) -> Vec<Entrant> {
        self.all().filter(|&entrant| self.kind(entrant) == kind).collect()
    }

    pub fn name(self, entrant: Entrant) -> &'a str {
        match entrant {
            Entrant::Fighter(index) => &self.fighters[index].name,
            Entrant::Group(index) => &self.groups[index].name,
        }
    }

    pub fn kind(self, entrant: Entrant) -> EntrantKind {
        match entrant {
            Entrant::Fighter(index) => EntrantKind::Fighter(self.fighters[index].role),
            Entrant::Group(index) => EntrantKind::Group(self.groups[index].kind),
        }
    }

    pub fn values(self, entrant: Entrant) -> &'a Arc<Record> {
        match entrant {
            Entrant::Fighter(index) => &self.fighters[index].values,
            Entrant::Group(index) => &self.groups[index].values,
        }
    }

    /// A group has only its own tags, and none of its members'.
    pub fn tags(self, entrant: Entrant) -> &'a Tags {
        match entrant {
            Entrant::Fighter(index) => &self.fighters[index].tags,
            Entrant::Group(index) => &self.groups[index].tags,
        }
    }

    /// Names a side of a matchup as its column does: `ogre`, `ambush` or `wolf + wolf`.
    pub fn joined_name(self, side: &[Entrant]) -> String {
        side.iter().map(|&entrant| self.name(entrant)).collect::<Vec<_>>().join(" + ")
    }

    pub fn position(self, name: &str) -> Option<Entrant> {
        let fighter = self.fighters.position(name).map(Entrant::Fighter);
        fighter.or_else(|| self.groups.position(name).map(Entrant::Group))
    }

    /// Finds the entrant of exactly this name.
    pub fn find(self, name: &str, span: &Span) -> Result<Entrant> {
        self.position(name).ok_or_else(|| {
            if let Some(template) = self.fighters.template_named(name, None) {
                let first = quoted(&self.fighters[self.fighters.made_by(template).start].name);
                let error = span
                    .error(format!("{} is a template, which makes several fighters", quoted(name)));
                return error.help(format!("name one of them, such as {first}"));
            }
            let error =
                span.error(format!("no fighter, party or gauntlet is named {}", quoted(name)));
            error.suggest(name, self.all().map(|entrant| self.name(entrant)))
        })
    }

    /// Finds the fighter or the party of exactly this name, for a place in one fight.
    pub fn find_member(self, name: &str, span: &Span) -> Result<Entrant> {
        self.as_member(self.find(name, span)?, span)
    }

    /// Refuses a gauntlet that is named at `span`.
    pub fn as_member(self, entrant: Entrant, span: &Span) -> Result<Entrant> {
        if self.kind(entrant) != EntrantKind::GAUNTLET {
            return Ok(entrant);
        }
        let name = quoted(self.name(entrant));
        let error = span
            .error(format!("{name} is a gauntlet, and only a fighter or a party can stand here"));
        Err(error.help(
            "a gauntlet is several fights; it stands alone, as a `foe` or as a stage of another",
        ))
    }

    /// Finds at least one entrant of a kind by a glob. If `prefers_exact`, one of exactly that name is found alone.
    pub fn select(
        self,
        pattern: &str,
        prefers_exact: bool,
        kind: EntrantKind,
        span: &Span,
    ) -> Result<Vec<Entrant>> {
        let fighters = match kind {
            EntrantKind::Group(kind) => {
                return self.select_groups(pattern, prefers_exact, kind, span);
            }
            EntrantKind::Fighter(role) if prefers_exact => {
                self.fighters.select(pattern, Some(role), span)?
            }
            EntrantKind::Fighter(role) => {
                self.fighters.select_by_glob(pattern, Some(role), span)?
            }
        };
        Ok(fighters.into_iter().map(Entrant::Fighter).collect())
    }

    fn select_groups(
        self,
        pattern: &str,
        prefers_exact: bool,
        kind: GroupKind,
        span: &Span,
    ) -> Result<Vec<Entrant>> {
        let (candidates, glob) = (self.of_kind(EntrantKind::Group(kind)), Glob::new(pattern));
        let exact = self.position(pattern).filter(|it| prefers_exact && candidates.contains(it));
        let picks =
            |&it: &Entrant| exact.map_or_else(|| glob.matches(self.name(it)), |one| one == it);
        let picked: Vec<_> = candidates.iter().copied().filter(picks).collect();
        if !picked.is_empty() {
            return Ok(picked);
        }
        let verb = if Glob::is_pattern(pattern) { "matches" } else { "is named" };
        let error = span.error(format!("no {} {verb} {}", kind.noun(), quoted(pattern)));
        Err(match candidates[..] {
            [] => error.help(format!("add one as a table: [{}.NAME]", kind.section())),
            _ => error.suggest(pattern, candidates.iter().map(|&it| self.name(it))),
        })
    }

    /// Lists the fighters of a side in order, each as often as it stands there. A gauntlet gives its first line-up.
    pub fn members(self, side: &[Entrant]) -> Vec<usize> {
        self.line_ups(side).swap_remove(0)
    }

    /// Lists the fighters who may take part on a side, once each.
    pub fn fighters_of(self, side: &[Entrant]) -> IndexSet<usize> {
        self.line_ups(side).into_iter().flatten().collect()
    }

    fn line_ups(self, side: &[Entrant]) -> Vec<Vec<usize>> {
        if let [Entrant::Fighter(alone)] = *side {
            return vec![vec![alone]];
        }
        let course = self.course_of(&self.definitions(side)).expect("the groups are valid");
        let positions = |line_up: &Vec<Fighter<'_>>| {
            line_up.iter().filter_map(|fighter| self.fighters.position(fighter.name)).collect()
        };
        course.line_ups.values().map(positions).collect()
    }

    pub fn definitions(self, side: &[Entrant]) -> Vec<Definition<'a>> {
        side.iter().map(|&entrant| self.definition(entrant)).collect()
    }

    fn definition(self, entrant: Entrant) -> Definition<'a> {
        Definition {
            name: self.name(entrant),
            kind: self.kind(entrant),
            values: self.values(entrant),
        }
    }

    /// Lists a side's entrants and all that they name at any depth, once each.
    pub fn within(self, side: &[Entrant]) -> IndexSet<Entrant> {
        let mut reached: IndexSet<Entrant> = side.iter().copied().collect();
        let mut next = 0;
        while let Some(&entrant) = reached.get_index(next) {
            if let Entrant::Group(index) = entrant {
                reached.extend(self.groups[index].holds.iter().map(|held| held.entrant));
            }
            next += 1;
        }
        reached
    }

    /// Widens a test to the groups that name, at any depth, an entrant that passes it.
    pub fn or_holding<T: Fn(Entrant) -> bool>(self, test: T) -> impl Fn(Entrant) -> bool + use<T> {
        let passes = move |entrant: Entrant, groups: &[bool]| {
            test(entrant) || matches!(entrant, Entrant::Group(index) if groups[index])
        };
        let mut groups = vec![false; self.groups.len()];
        for &index in self.groups.inner_first.iter() {
            groups[index] = self.groups[index].holds.iter().any(|it| passes(it.entrant, &groups));
        }
        move |entrant| passes(entrant, &groups)
    }
}
