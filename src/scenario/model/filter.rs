//! A request's choice of a hero and a foe among the matchups. A saved run records it under `only`.

use std::slice;

use indexmap::IndexSet;

use super::selector::Selector;
use super::{Fighters, Matchup, validate};
use crate::scenario::source::{KeyPath, Node, Result, Span, quoted};

/// Holds a name or a glob for each side that is narrowed, and where that was written.
#[derive(Clone)]
pub(crate) struct Filter {
    pub hero: Option<(String, Span)>,
    pub foe: Option<(String, Span)>,
}

impl Filter {
    pub fn read(table: &Node) -> Result<Self> {
        validate::record(table, &[], &["hero", "foe"], KeyPath::Top("only"))?;
        let side = |key| {
            let read = |node: &Node| Ok((node.text(key)?.to_owned(), node.span.clone()));
            table.get(key).map(read).transpose()
        };
        Ok(Self { hero: side("hero")?, foe: side("foe")? })
    }

    pub fn apply(&self, matchups: &[Matchup], fighters: &Fighters) -> Result<Vec<Matchup>> {
        let mut kept: Vec<&Matchup> = matchups.iter().collect();
        if let Some(hero) = &self.hero {
            kept =
                narrowed(&kept, hero, "hero", fighters, |matchup| slice::from_ref(&matchup.hero))?;
        }
        if let Some(foe) = &self.foe {
            let noun = if self.hero.is_some() { "foe of that hero" } else { "foe" };
            kept = narrowed(&kept, foe, noun, fighters, |matchup| &matchup.foes)?;
        }
        Ok(kept.into_iter().cloned().collect())
    }
}

fn narrowed<'a>(
    matchups: &[&'a Matchup],
    (pattern, span): &(String, Span),
    noun: &str,
    fighters: &Fighters,
    side: fn(&Matchup) -> &[usize],
) -> Result<Vec<&'a Matchup>> {
    let selector = Selector::of_filter(pattern, fighters);
    let mut kept = matchups.to_vec();
    kept.retain(|matchup| selector.picks(side(matchup), fighters));
    if kept.is_empty() {
        let sides =
            matchups.iter().flat_map(|matchup| side(matchup).chunks(1).chain([side(matchup)]));
        let valid: IndexSet<String> = sides.map(|side| fighters.joined_name(side)).collect();
        let error = span.error(format!("{} matches no {noun} in the matchups", quoted(pattern)));
        return Err(error.suggest(pattern, valid.iter().map(String::as_str)));
    }
    Ok(kept)
}
