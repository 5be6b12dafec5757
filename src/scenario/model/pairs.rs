//! The `hero`, `foe` and `where` keys of a table, and the pairs of fighters that they pick.

use std::collections::HashMap;

use super::selector::Selector;
use super::{Condition, FighterDef, Fighters};
use crate::engine::Side;
use crate::engine::contract::{Game, Role};
use crate::scenario::source::{Node, Result, Span, wording};

/// All the `where`s of a scenario may compare this many tags, which takes about a second.
const MAX_COMPARISONS: usize = 200_000_000;

pub(crate) struct EntryPairs {
    heroes: Vec<usize>,
    foes: Vec<usize>,
    /// A pack's members fight together, and other foes one at a time.
    is_pack: bool,
    condition: Option<(Condition, Span)>,
}

impl EntryPairs {
    pub fn read(table: &Node, fighters: &Fighters, game: &dyn Game) -> Result<Self> {
        let Selector { fighters: heroes, .. } = match table.get("hero") {
            Some(node) => Selector::hero(node, fighters)?,
            None => Selector::all(Role::Hero, fighters),
        };
        let Selector { fighters: foes, is_pack, .. } = match table.get("foe") {
            Some(node) => Selector::foe(node, fighters, game, &[])?,
            None => Selector::all(Role::Monster, fighters),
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

    /// Counts the fighters that it names.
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
            let visit_all = |&hero: &usize| groups().try_for_each(|foes| visit(hero, foes));
            return self.heroes.iter().try_for_each(visit_all);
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
        let foe_values: Vec<_> =
            self.foes.iter().map(|&foe| condition.read(Side::Foe, &fighters[foe])).collect();

        // Heroes with the same tags meet the same foes, so a large roster is searched once for each
        // kind of hero.
        let mut foes_of_kind: HashMap<String, Vec<&[usize]>> = HashMap::new();
        for &hero in &self.heroes {
            let values = condition.read(Side::Hero, &fighters[hero]);
            let kind = format!("{values:?}");
            if !foes_of_kind.contains_key(&kind) {
                spend(self.foes.len())?;
            }
            let met = foes_of_kind.entry(kind).or_insert_with(|| {
                let holds = |foe| condition.holds(&values, foe);
                let meets = foe_values.chunks(group_size).map(|foes| foes.iter().all(holds));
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
