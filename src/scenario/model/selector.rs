//! What a `hero` or a `foe` picks, wherever it is written.
//!
//! A name picks that fighter or group. A glob picks the fighters that it matches, which in `hero` are only heroes, and
//! after a section's name, as in `parties.*`, those of that section. The three places differ only here:
//!
//! | | `monsters.*` | `["wolf", "wolf"]` | Lists that `wolf` picks | Lists that `wolf*` picks | Groups that `wolf*` picks |
//! |---|---|---|---|---|---|
//! | `[[matchups]]` | The monsters | Makes that list | None | None | None |
//! | `[[targets]]` | The monsters | Picks that list | None | Those whose joined name matches | None |
//! | A filter | A plain glob | Is refused | Those with a wolf | Those whose joined name or member matches | Those whose name matches |

use indexmap::IndexSet;

use super::entrant::{Entrant, EntrantKind, side_key};
use super::entrants::Entrants;
use super::expansion::MAX_MEMBERS;
use super::{Glob, Matchup};
use crate::engine::Side;
use crate::engine::contract::Role;
use crate::scenario::source::{Node, Result, Span, quoted, wording};

#[derive(Default)]
pub(crate) struct Selector {
    /// The entrants that it names are in ascending order, unless they make up a list.
    pub entrants: Vec<Entrant>,
    pub is_list: bool,
    /// It picks the lists whose joined name matches one of these.
    list_names: Vec<Glob>,
    picks_lists_by_member: bool,
}

impl Selector {
    pub fn all(role: Role, entrants: Entrants<'_>) -> Self {
        let all = entrants.fighters.of_role(Some(role)).map(Entrant::Fighter);
        Self { entrants: all.collect(), ..Self::default() }
    }

    /// Refuses a side that picks no entrant, unless it picks the list of one of `matchups`.
    pub fn read(
        node: &Node,
        side: Side,
        entrants: Entrants<'_>,
        matchups: &[Matchup],
    ) -> Result<Self> {
        if let Some(members) = node.as_list() {
            let entrants = list(node, members, side, entrants)?;
            return Ok(Self { entrants, is_list: true, ..Self::default() });
        }
        let pattern = node.text(side_key(side))?;
        let lists = Self { list_names: vec![Glob::new(pattern)], ..Self::default() };
        match picked(pattern, side, entrants, &node.span) {
            Ok(picked)
                if side == Side::Hero && entrants.kind(picked[0]) == EntrantKind::GAUNTLET =>
            {
                let name = quoted(entrants.name(picked[0]));
                let error =
                    node.span.error(format!("{name} is a gauntlet, which cannot be the hero"));
                Err(error.help("name it in `foe`; for several heroes at once, make a party"))
            }
            Ok(entrants) => Ok(Self { entrants, ..lists }),
            Err(_) if matchups.iter().any(|it| lists.picks(it.side(side), entrants)) => Ok(lists),
            Err(error) => Err(error),
        }
    }

    /// A filter's selector may pick nothing.
    pub fn of_filter(pattern: &str, entrants: Entrants<'_>) -> Self {
        let exact = entrants.position(pattern);
        let glob = exact.is_none().then(|| Glob::new(pattern));
        let picked = match (&glob, section_of(pattern, entrants)) {
            (None, _) => Vec::from_iter(exact),
            (_, Some((kind @ EntrantKind::Group(_), rest))) => {
                entrants.select(rest, true, kind, &Span::default()).unwrap_or_default()
            }
            (Some(glob), _) => match entrants.fighters.template_named(pattern, None) {
                Some(template) => {
                    entrants.fighters.made_by(template).map(Entrant::Fighter).collect()
                }
                None => entrants.all().filter(|&it| glob.matches(entrants.name(it))).collect(),
            },
        };
        Self {
            entrants: picked,
            is_list: false,
            list_names: glob.into_iter().chain([Glob::literal(pattern)]).collect(),
            picks_lists_by_member: true,
        }
    }

    /// Tells whether it picks this side of a matchup.
    pub fn picks(&self, side: &[Entrant], entrants: Entrants<'_>) -> bool {
        let is_named = |entrant: &Entrant| self.entrants.binary_search(entrant).is_ok();
        match side {
            _ if self.is_list => side == self.entrants,
            [alone] => is_named(alone),
            list if self.picks_lists_by_member && list.iter().any(is_named) => true,
            list => self.list_names.iter().any(|glob| glob.matches(&entrants.joined_name(list))),
        }
    }
}

/// Finds the matchups' names that some names or globs pick, each at least one. An empty name stands for none, and no
/// glob picks it.
pub(crate) fn names_picked<'a>(
    patterns: &[Node],
    known: &IndexSet<&'a str>,
) -> Result<IndexSet<&'a str>> {
    let (mut picked, names) = (IndexSet::new(), known.iter().copied().filter(|it| !it.is_empty()));
    for node in patterns {
        let pattern = node.text("matchups")?;
        let glob = Glob::new(pattern);
        let matched = match known.get(pattern) {
            Some(&exact) => vec![exact],
            None => names.clone().filter(|name| glob.matches(name)).collect(),
        };
        if matched.is_empty() {
            let error = node.span.error(format!("no matchup is named {}", quoted(pattern)));
            return Err(match names.clone().next() {
                None => error
                    .help("give a [[matchups]] entry that `name`, or select by `hero` and `foe`"),
                Some(_) => error.suggest(pattern, names),
            });
        }
        picked.extend(matched);
    }
    Ok(picked)
}

/// Finds at least one entrant by a name or a glob.
fn picked(pattern: &str, side: Side, entrants: Entrants<'_>, span: &Span) -> Result<Vec<Entrant>> {
    let role = (side == Side::Hero).then_some(Role::Hero);
    let (exact, section) = (entrants.position(pattern), section_of(pattern, entrants));
    let is_monster = |entrant| entrants.kind(entrant) == EntrantKind::Fighter(Role::Monster);
    // In `hero`, a glob that matches heroes beats a monster of that very name, and a section.
    let is_for_heroes = role.is_some() && (exact.is_some_and(is_monster) || section.is_some()) && {
        let glob = Glob::new(pattern);
        entrants.fighters.of_role(role).any(|hero| glob.matches(&entrants.fighters[hero].name))
    };
    match (exact, section) {
        (Some(exact), _) if !is_for_heroes => Ok(vec![exact]),
        (_, Some((kind, rest))) if !is_for_heroes => entrants.select(rest, true, kind, span),
        _ => match entrants.fighters.select(pattern, role, span) {
            Ok(fighters) => Ok(fighters.into_iter().map(Entrant::Fighter).collect()),
            Err(error) => Err(error.help_if(group_hint(pattern, entrants))),
        },
    }
}

/// Splits `monsters.wolf*` into its kind and its glob. A section of groups counts only if the scenario has groups.
fn section_of<'p>(pattern: &'p str, entrants: Entrants<'_>) -> Option<(EntrantKind, &'p str)> {
    let (section, rest) = pattern.split_once('.')?;
    let kind = EntrantKind::of_section(section)?;
    (matches!(kind, EntrantKind::Fighter(_)) || entrants.groups.len() > 0).then_some((kind, rest))
}

/// Points to the group that was probably meant by a pattern that picks no fighter.
fn group_hint(pattern: &str, entrants: Entrants<'_>) -> Option<String> {
    let glob = Glob::new(pattern);
    if let Some(group) = entrants.groups.iter().find(|group| glob.matches(&group.name)) {
        let section = group.kind.section();
        let meant = quoted(&format!("{section}.{pattern}"));
        return Some(format!("a glob passes over {section} unless it names them: {meant}"));
    }
    let names: Vec<&str> = entrants.groups.iter().map(|group| group.name.as_str()).collect();
    let group = &entrants.groups[entrants.groups.position(wording::nearest(pattern, &names)?)?];
    Some(format!("there is a {} named {}", group.kind.noun(), quoted(&group.name)))
}

fn list(node: &Node, members: &[Node], side: Side, entrants: Entrants<'_>) -> Result<Vec<Entrant>> {
    let key = side_key(side);
    if !(1..=MAX_MEMBERS).contains(&members.len()) {
        return Err(node.mismatch(key, format!("a name, or a list of 1 to {MAX_MEMBERS}")));
    }
    let member = |node: &Node| match picked(node.text(key)?, side, entrants, &node.span)?[..] {
        [one] => entrants.as_member(one, &node.span),
        ref several => {
            let problem = format!("{} matches {} names", quoted(node.text(key)?), several.len());
            Err(node.span.error(problem).help("name each member of a list"))
        }
    };
    members.iter().map(member).collect()
}
