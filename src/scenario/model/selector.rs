//! What a `hero` or a `foe` picks, wherever it is written.
//!
//! A name picks that fighter, and a glob all that it matches. The three places differ only here:
//!
//! | | `monsters.*` | `["wolf", "wolf"]` | Packs that `wolf` picks | Packs that `wolf*` picks |
//! |---|---|---|---|---|
//! | `[[matchups]]` | The monsters | Makes that pack | None | None |
//! | `[[targets]]` | The monsters | Picks that pack | None | Those whose joined name matches |
//! | A filter | A plain glob | Is refused | Those with a wolf | Those whose joined name or member matches |

use super::{Fighters, Glob, Matchup, roles};
use crate::engine::contract::{Game, Role};
use crate::scenario::source::{Node, Result, Span, quoted, wording};

#[derive(Default)]
pub(crate) struct Selector {
    /// The fighters that it names are in ascending order, unless they make up a pack.
    pub fighters: Vec<usize>,
    pub is_pack: bool,
    /// It picks the packs whose joined name matches one of these.
    pack_names: Vec<Glob>,
    picks_packs_by_member: bool,
}

impl Selector {
    pub fn all(role: Role, fighters: &Fighters) -> Self {
        Self { fighters: fighters.of_role(Some(role)).collect(), ..Self::default() }
    }

    pub fn hero(node: &Node, fighters: &Fighters) -> Result<Self> {
        let fighters = fighters.select(node.text("hero")?, Some(Role::Hero), &node.span)?;
        Ok(Self { fighters, ..Self::default() })
    }

    /// Refuses a `foe` that picks no fighter, unless it picks the pack of one of `matchups`.
    pub fn foe(
        node: &Node,
        fighters: &Fighters,
        game: &dyn Game,
        matchups: &[Matchup],
    ) -> Result<Self> {
        if let Some(members) = node.as_list() {
            let fighters = pack(node, members, fighters, game)?;
            return Ok(Self { fighters, is_pack: true, ..Self::default() });
        }
        let packs = Self { pack_names: vec![Glob::new(node.text("foe")?)], ..Self::default() };
        match foes(node, fighters) {
            Ok(fighters) => Ok(Self { fighters, ..packs }),
            Err(_) if matchups.iter().any(|matchup| packs.picks(&matchup.foes, fighters)) => {
                Ok(packs)
            }
            Err(error) => Err(error),
        }
    }

    /// A filter's selector may pick nothing.
    pub fn of_filter(pattern: &str, fighters: &Fighters) -> Self {
        let glob = fighters.position(pattern).is_none().then(|| Glob::new(pattern));
        Self {
            fighters: fighters.select(pattern, None, &Span::default()).unwrap_or_default(),
            is_pack: false,
            pack_names: glob.into_iter().chain([Glob::literal(pattern)]).collect(),
            picks_packs_by_member: true,
        }
    }

    /// Tells whether it picks this side of a matchup.
    pub fn picks(&self, side: &[usize], fighters: &Fighters) -> bool {
        let is_named = |index: &usize| self.fighters.binary_search(index).is_ok();
        match side {
            _ if self.is_pack => side == self.fighters,
            [alone] => is_named(alone),
            pack if self.picks_packs_by_member && pack.iter().any(is_named) => true,
            pack => self.pack_names.iter().any(|glob| glob.matches(&fighters.joined_name(pack))),
        }
    }
}

/// A glob ranges over both roles, unless it starts with `heroes.` or `monsters.`.
fn foes(node: &Node, fighters: &Fighters) -> Result<Vec<usize>> {
    let pattern = node.text("foe")?;
    if let Some((section, rest)) = pattern.split_once('.')
        && let Some(role) = roles::of_section(section)
        && fighters.position(pattern).is_none()
    {
        return fighters.select(rest, Some(role), &node.span);
    }
    fighters.select(pattern, None, &node.span)
}

fn pack(node: &Node, members: &[Node], fighters: &Fighters, game: &dyn Game) -> Result<Vec<usize>> {
    let max_foes = game.fields().sides.max_foes;
    if max_foes == 1 && members.len() > 1 {
        let problem = format!("a list of foes is a pack, and {} has no packs", game.name());
        let error = node.span.error(problem);
        return Err(error.help("to meet them one at a time, write a glob or an entry for each"));
    }
    if !(1..=max_foes).contains(&members.len()) {
        let expected = format!("a name, or a pack of {}", wording::length(1, max_foes));
        return Err(node.mismatch("foe", expected));
    }
    let member = |node: &Node| match foes(node, fighters)?[..] {
        [one] => Ok(one),
        ref several => {
            let problem =
                format!("{} matches {} fighters", quoted(node.text("foe")?), several.len());
            Err(node.span.error(problem).help("name each member of a pack"))
        }
    };
    members.iter().map(member).collect()
}
