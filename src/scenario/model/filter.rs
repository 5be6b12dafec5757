//! A request's choice of a hero and a foe among the matchups. A saved run records it under `only`.

use indexmap::IndexSet;

use super::entrants::Entrants;
use super::selector::{SIDE_KEYS, Selector};
use super::{Matchup, validate};
use crate::engine::Side;
use crate::scenario::source::{KeyPath, Node, Result, Span, quoted};

/// Holds a name or a glob for the hero and for the foe, each with where it was written.
#[derive(Clone)]
pub(crate) struct Filter(pub [Option<(String, Span)>; 2]);

impl Filter {
    pub fn read(table: &Node) -> Result<Self> {
        validate::record(table, &[], &SIDE_KEYS, KeyPath::Top("only"))?;
        let side = |key| {
            let read = |node: &Node| Ok((node.text(key)?.to_owned(), node.span.clone()));
            table.get(key).map(read).transpose()
        };
        Ok(Self([side("hero")?, side("foe")?]))
    }

    pub fn to_json(&self) -> serde_json::Value {
        let sides = SIDE_KEYS.into_iter().zip(&self.0);
        sides.filter_map(|(key, side)| Some((key, side.as_ref()?.0.clone()))).collect()
    }

    pub fn apply(&self, matchups: &[Matchup], entrants: Entrants<'_>) -> Result<Vec<Matchup>> {
        let mut kept: Vec<&Matchup> = matchups.iter().collect();
        let nouns = ["hero", if self.0[0].is_some() { "foe of that hero" } else { "foe" }];
        for ((given, side), noun) in self.0.iter().zip(Side::BOTH).zip(nouns) {
            let Some((pattern, span)) = given else { continue };
            let selector = Selector::of_filter(pattern, entrants);
            let is_picked = |matchup: &&Matchup| selector.picks(matchup.side(side), entrants);
            if !kept.iter().any(is_picked) {
                let sides = kept.iter().map(|matchup| &matchup.side(side)[..]);
                let sides = sides.flat_map(|side| side.chunks(1).chain([side]));
                let valid: IndexSet<_> = sides.map(|side| entrants.joined_name(side)).collect();
                let problem = format!("{} matches no {noun} in the matchups", quoted(pattern));
                return Err(span.error(problem).suggest(pattern, valid.iter().map(String::as_str)));
            }
            kept.retain(is_picked);
        }
        Ok(kept.into_iter().cloned().collect())
    }
}
