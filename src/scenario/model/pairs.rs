//! The `hero`, `foe` and `where` keys of a table, and the pairs of sides that they pick.

use std::collections::HashMap;

use super::Condition;
use super::entrant::{Entrant, side_key};
use super::entrants::Entrants;
use super::selector::Selector;
use crate::engine::Side;
use crate::engine::contract::Role;
use crate::scenario::source::{Node, Result, Span, wording};

/// All the `where`s of a scenario may compare this many tags, which takes about a second.
const MAX_COMPARISONS: usize = 200_000_000;

pub(crate) struct EntryPairs {
    sides: [Selector; 2],
    condition: Option<(Condition, Span)>,
}

impl EntryPairs {
    pub fn read(table: &Node, entrants: Entrants<'_>) -> Result<Self> {
        let side = |side: Side, usual: Role| match table.get(side_key(side)) {
            Some(node) => Selector::read(node, side, entrants, &[]),
            None => Ok(Selector::all(usual, entrants)),
        };
        let (heroes, foes) = (side(Side::Hero, Role::Hero)?, side(Side::Foe, Role::Monster)?);
        if foes.entrants.is_empty() {
            let error = table.span.error("the scenario has no monsters to fight");
            return Err(error.help("add one as a table, [monsters.ogre], or name a hero as the `foe` of a [[matchups]] entry"));
        }
        let condition =
            table.get("where").map(|node| Ok((Condition::parse(node)?, node.span.clone())));
        Ok(Self { sides: [heroes, foes], condition: condition.transpose()? })
    }

    pub fn reads_tags(&self) -> bool {
        self.condition.is_some()
    }

    /// Counts the entrants that it names.
    pub fn size(&self) -> usize {
        self.sides.iter().map(|side| side.entrants.len()).sum()
    }

    /// A list's members fight together, and other entrants one at a time.
    fn lineups(&self, side: Side) -> std::slice::Chunks<'_, Entrant> {
        let Selector { entrants, is_list, .. } = &self.sides[side as usize];
        entrants.chunks(if *is_list { entrants.len() } else { 1 })
    }

    /// Hands each hero's side to `visit` with each of its foes, in written order.
    /// `comparisons` counts the work of `where` over a whole scenario.
    pub fn for_each(
        &self,
        entrants: Entrants<'_>,
        comparisons: &mut usize,
        mut visit: impl FnMut(&[Entrant], &[Entrant]) -> Result<()>,
    ) -> Result<()> {
        let Some((condition, span)) = &self.condition else {
            let visit_all = |hero| self.lineups(Side::Foe).try_for_each(|foe| visit(hero, foe));
            return self.lineups(Side::Hero).try_for_each(visit_all);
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
        let [hero_tags, foe_tags] = (self.sides.each_ref())
            .map(|side| Vec::from_iter(side.entrants.iter().map(|&it| entrants.tags(it))));
        condition.check(&hero_tags, &foe_tags, entrants)?;
        let read = |side: Side, lineup: &[Entrant]| condition.read(side, lineup, entrants);
        let foe_values = Vec::from_iter(self.lineups(Side::Foe).flat_map(|it| read(Side::Foe, it)));
        let foes_together = foe_values.len() / self.lineups(Side::Foe).len();

        // Heroes with the same tags meet the same foes, so a large roster is searched once for each
        // kind of hero.
        let mut foes_of_kind: HashMap<String, Vec<&[Entrant]>> = HashMap::new();
        for hero in self.lineups(Side::Hero) {
            let values = read(Side::Hero, hero);
            let kind = format!("{values:?}");
            if !foes_of_kind.contains_key(&kind) {
                spend(hero.len() * foe_values.len())?;
            }
            let met = foes_of_kind.entry(kind).or_insert_with(|| {
                let foes = self.lineups(Side::Foe).zip(foe_values.chunks(foes_together));
                let met = foes.filter(|(_, foe)| condition.holds_for_all(&values, foe));
                met.map(|(foe, _)| foe).collect()
            });
            met.iter().try_for_each(|foe| visit(hero, foe))?;
        }
        if foes_of_kind.values().all(Vec::is_empty) {
            let error = span.error("this `where` matches no hero and foe");
            return Err(
                error.help("check the tags' values; whoever lacks one of the tags never matches")
            );
        }
        Ok(())
    }
}
