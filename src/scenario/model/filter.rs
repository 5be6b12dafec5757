//! A request's choice among the matchups. A saved run records it under `only`.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::entrant::{Entrant, side_key};
use super::entrants::Entrants;
use super::selector::{Selector, names_picked};
use super::{Condition, Matchup, validate};
use crate::engine::Side;
use crate::scenario::source::{KeyPath, Node, Result, quoted};

/// What a filter looks at. Several heroes, foes or names are alternatives, and several conditions must all hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FilterKey {
    Hero,
    Foe,
    Matchup,
    Where,
}

impl FilterKey {
    pub const ALL: [Self; 4] = [Self::Hero, Self::Foe, Self::Matchup, Self::Where];

    /// Gives its key under `only`, which is also the name of its option.
    pub fn name(self) -> &'static str {
        ["hero", "foe", "matchup", "where"][self as usize]
    }
}

/// Holds the texts for each [`FilterKey`].
#[derive(Clone, Default)]
pub(crate) struct Filter(pub [Vec<Node>; 4]);

impl Filter {
    pub fn read(table: &Node) -> Result<Self> {
        let keys = FilterKey::ALL.map(FilterKey::name);
        validate::record(table, &[], &keys, KeyPath::Top("only"))?;
        Ok(Self(keys.map(|key| table.get(key).map_or(Vec::new(), |it| it.one_or_many().into()))))
    }

    pub fn to_json(&self) -> Value {
        let member = |(key, texts): (FilterKey, &Vec<Node>)| match &texts[..] {
            [] => None,
            [only] => Some((key.name(), only.to_json())),
            _ => Some((key.name(), json!(Vec::from_iter(texts.iter().map(Node::to_json))))),
        };
        FilterKey::ALL.into_iter().zip(&self.0).filter_map(member).collect()
    }

    /// Refuses a text that picks none of the matchups which the keys before it leave.
    pub fn apply(&self, matchups: &[Matchup], entrants: Entrants<'_>) -> Result<Vec<Matchup>> {
        let [heroes, foes, names, conditions] = &self.0;
        let mut kept: Vec<&Matchup> = matchups.iter().collect();
        let nouns = ["hero", if heroes.is_empty() { "foe" } else { "foe of that hero" }];
        for ((patterns, side), noun) in [heroes, foes].into_iter().zip(Side::BOTH).zip(nouns) {
            let selector = |node| side_selector(node, side, noun, &kept, entrants);
            let selectors = patterns.iter().map(selector).collect::<Result<Vec<_>>>()?;
            if !selectors.is_empty() {
                kept.retain(|it| selectors.iter().any(|one| one.picks(it.side(side), entrants)));
            }
        }
        if !names.is_empty() {
            let known = kept.iter().map(|it| it.name.as_deref().unwrap_or_default()).collect();
            let wanted = names_picked(names, &known)?;
            kept.retain(|it| wanted.contains(it.name.as_deref().unwrap_or_default()));
        }
        for node in conditions {
            let condition = Condition::among(node, kept.iter().copied(), entrants)?;
            kept.retain(|matchup| condition.holds_in(matchup, entrants));
            if kept.is_empty() {
                let error = node.span.error("this condition holds in none of the matchups");
                return Err(error.help("check the tags' values; whoever lacks a tag never matches"));
            }
        }
        Ok(kept.into_iter().cloned().collect())
    }
}

fn side_selector(
    node: &Node,
    side: Side,
    noun: &str,
    among: &[&Matchup],
    entrants: Entrants<'_>,
) -> Result<Selector> {
    let pattern = node.text(FilterKey::ALL[side as usize].name())?;
    let selector = Selector::of_filter(pattern, entrants);
    if among.iter().any(|matchup| selector.picks(matchup.side(side), entrants)) {
        return Ok(selector);
    }
    let sides = among.iter().map(|matchup| &matchup.side(side)[..]);
    let sides = sides.flat_map(|side| side.chunks(1).chain([side]));
    let valid: IndexSet<_> = sides.map(|side| entrants.joined_name(side)).collect();
    let problem = format!("{} matches no {noun} in the matchups", quoted(pattern));
    let error = node.span.error(problem);
    Err(match entrants.position(pattern) {
        Some(Entrant::Group(_)) => error.help(format!(
            "a party or a gauntlet plays only where a [[matchups]] entry names it, as in `{} = {pattern:?}`",
            side_key(side)
        )),
        _ => error.suggest(pattern, valid.iter().map(String::as_str)),
    })
}
