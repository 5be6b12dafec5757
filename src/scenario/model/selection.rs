//! The `hero`, `foe` and `where` keys of a table, and the pairs of fighters that they pick.

use std::collections::HashMap;

use super::condition::{Condition, Side};
use super::fighters::{FighterDef, Fighters, section};
use crate::engine::contract::{Game, Role};
use crate::scenario::source::{Node, Result, Span, quoted, wording};

/// How many tag comparisons all the `where`s of a scenario may take: about a second's worth.
const MAX_COMPARISONS: usize = 200_000_000;

#[derive(Clone, Debug)]
pub(crate) struct Selection {
    heroes: Vec<usize>,
    foes: Vec<usize>,
    /// Whether the foes fight together, and not one at a time.
    is_pack: bool,
    condition: Option<(Condition, Span)>,
}

impl Selection {
    pub fn read(table: &Node, fighters: &Fighters, game: &dyn Game) -> Result<Self> {
        let heroes = match table.get("hero") {
            Some(node) => fighters.select(node.text("hero")?, Some(Role::Hero), &node.span)?,
            None => fighters.of_role(Some(Role::Hero)).collect(),
        };
        let (foes, is_pack) = match table.get("foe") {
            Some(node) => match node.as_list() {
                Some(members) => (pack(node, members, fighters, game)?, true),
                None => (foes(node, fighters)?, false),
            },
            None => (fighters.of_role(Some(Role::Monster)).collect(), false),
        };
        if foes.is_empty() {
            let error = table.span.error("the scenario has no monsters to fight");
            return Err(error.help("add one as a table, [monsters.ogre], or name a hero as the `foe` of a [[matchups]] entry"));
        }
        let condition =
            table.get("where").map(|node| Ok((Condition::parse(node)?, node.span.clone())));
        Ok(Self { heroes, foes, is_pack, condition: condition.transpose()? })
    }

    pub fn reads_tags(&self) -> bool {
        self.condition.is_some()
    }

    /// How many fighters it names.
    pub fn size(&self) -> usize {
        self.heroes.len() + self.foes.len()
    }

    /// Hands each hero to `visit` with each of its foes or its pack, in written order.
    /// `comparisons` counts the work of `where` over a whole scenario.
    pub fn for_each(
        &self,
        fighters: &Fighters,
        comparisons: &mut usize,
        mut visit: impl FnMut(usize, &[usize]) -> Result<()>,
    ) -> Result<()> {
        let group_size = if self.is_pack { self.foes.len() } else { 1 };
        let groups = || self.foes.chunks(group_size);
        let Some((condition, span)) = &self.condition else {
            return self
                .heroes
                .iter()
                .try_for_each(|&hero| groups().try_for_each(|foes| visit(hero, foes)));
        };
        let entries = |indices: &[usize]| {
            indices.iter().map(|&index| &fighters[index]).collect::<Vec<&FighterDef>>()
        };
        let mut spend = |fighters: usize| {
            *comparisons += fighters * condition.comparisons();
            if *comparisons <= MAX_COMPARISONS {
                return Ok(());
            }
            let limit = wording::number(MAX_COMPARISONS as f64);
            let error =
                span.error(format!("`where` needs more than the limit of {limit} comparisons"));
            Err(error.help("narrow `hero` and `foe` with globs"))
        };
        // Reading a fighter's tags costs as much as many comparisons.
        spend(20 * self.size())?;
        condition.check(&entries(&self.heroes), &entries(&self.foes))?;
        let readings: Vec<_> =
            self.foes.iter().map(|&foe| condition.read(Side::Foe, &fighters[foe])).collect();

        // Heroes with the same tags meet the same foes, so a large roster is searched once for each
        // kind of hero.
        let mut foes_of_kind: HashMap<String, Vec<&[usize]>> = HashMap::new();
        for &hero in &self.heroes {
            let reading = condition.read(Side::Hero, &fighters[hero]);
            let kind = reading.key();
            if !foes_of_kind.contains_key(&kind) {
                spend(self.foes.len())?;
            }
            let met = foes_of_kind.entry(kind).or_insert_with(|| {
                let meets = readings
                    .chunks(group_size)
                    .map(|foes| foes.iter().all(|foe| condition.holds(&reading, foe)));
                groups().zip(meets).filter(|(_, meets)| *meets).map(|(foes, _)| foes).collect()
            });
            met.iter().try_for_each(|foes| visit(hero, foes))?;
        }
        if foes_of_kind.values().all(Vec::is_empty) {
            let error = span.error("this `where` matches no hero and foe");
            return Err(error.help(
                "check the tags' values; a fighter that lacks one of the tags never matches",
            ));
        }
        Ok(())
    }
}

/// A glob ranges over both roles, unless it starts with `heroes.` or `monsters.`.
pub(crate) fn foes(node: &Node, fighters: &Fighters) -> Result<Vec<usize>> {
    let pattern = node.text("foe")?;
    let in_role =
        |role| Some((pattern.strip_prefix(section(role))?.strip_prefix('.')?, Some(role)));
    let narrowed = in_role(Role::Hero)
        .or(in_role(Role::Monster))
        .filter(|_| fighters.position(pattern).is_none());
    let (pattern, role) = narrowed.unwrap_or((pattern, None));
    fighters.select(pattern, role, &node.span)
}

pub(crate) fn pack(
    node: &Node,
    members: &[Node],
    fighters: &Fighters,
    game: &dyn Game,
) -> Result<Vec<usize>> {
    let max_foes = game.fields().max_foes;
    if max_foes == 1 && members.len() > 1 {
        let error =
            node.span.error(format!("a list of foes is a pack, and {} has no packs", game.name()));
        return Err(error.help("to meet them one at a time, write a glob or an entry for each"));
    }
    if !(1..=max_foes).contains(&members.len()) {
        return Err(
            node.mismatch("foe", format!("a name, or a pack of {}", wording::length(1, max_foes)))
        );
    }
    let member = |node: &Node| match foes(node, fighters)?[..] {
        [one] => Ok(one),
        ref several => Err(node
            .span
            .error(format!(
                "{} matches {} fighters",
                quoted(node.as_text().unwrap_or_default()),
                several.len()
            ))
            .help("name each member of a pack")),
    };
    members.iter().map(member).collect()
}
