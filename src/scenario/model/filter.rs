//! `--hero` and `--foe`, which `run.json` records under `only`.

use indexmap::IndexSet;

use super::fighters::Fighters;
use super::glob::{Glob, composed};
use super::matchups::{Matchup, foe_name};
use super::validate::{self, KeyPath};
use crate::scenario::source::{Node, Result, Span, quoted};

/// A name or glob for each side that is narrowed, with the place where it was written.
#[derive(Clone)]
pub(crate) struct Filter {
    pub hero: Option<(String, Span)>,
    pub foe: Option<(String, Span)>,
}

impl Filter {
    pub fn of_flags(hero: Option<&str>, foe: Option<&str>) -> Self {
        let flag = |flag, pattern: &str| (pattern.to_owned(), Span::of_flag(flag, pattern));
        Self { hero: hero.map(|hero| flag("--hero", hero)), foe: foe.map(|foe| flag("--foe", foe)) }
    }

    pub fn read(table: &Node) -> Result<Self> {
        validate::record(table, &[], &["hero", "foe"], KeyPath::Top("only"))?;
        let side = |key| {
            table
                .get(key)
                .map(|node| Ok((node.text(key)?.to_owned(), node.span.clone())))
                .transpose()
        };
        Ok(Self { hero: side("hero")?, foe: side("foe")? })
    }

    /// A pack is kept if its whole name matches, or a member's.
    pub fn apply(&self, matchups: &[Matchup], fighters: &Fighters) -> Result<Vec<Matchup>> {
        let name = |fighter: usize| fighters[fighter].name.clone();
        let mut kept: Vec<&Matchup> = matchups.iter().collect();
        if let Some(hero) = &self.hero {
            kept = narrowed(&kept, hero, "hero", fighters, |matchup| vec![name(matchup.hero)])?;
        }
        if let Some(foe) = &self.foe {
            let noun = if self.hero.is_some() { "foe of that hero" } else { "foe" };
            kept = narrowed(&kept, foe, noun, fighters, |matchup| {
                let whole = (matchup.foes.len() > 1).then(|| foe_name(&matchup.foes, fighters));
                matchup.foes.iter().map(|&foe| name(foe)).chain(whole).collect()
            })?;
        }
        Ok(kept.into_iter().cloned().collect())
    }
}

fn narrowed<'a>(
    matchups: &[&'a Matchup],
    (pattern, span): &(String, Span),
    noun: &str,
    fighters: &Fighters,
    names: impl Fn(&Matchup) -> Vec<String>,
) -> Result<Vec<&'a Matchup>> {
    let glob = fighters.position(pattern).is_none().then(|| Glob::new(pattern));
    let matches = |name: &String| {
        composed(name) == composed(pattern) || glob.as_ref().is_some_and(|glob| glob.matches(name))
    };
    let kept: Vec<&Matchup> =
        matchups.iter().copied().filter(|matchup| names(matchup).iter().any(matches)).collect();
    if kept.is_empty() {
        let valid: IndexSet<String> = matchups.iter().flat_map(|matchup| names(matchup)).collect();
        let error = span.error(format!("{} matches no {noun} in the matchups", quoted(pattern)));
        return Err(error.suggest(pattern, valid.iter().map(String::as_str)));
    }
    Ok(kept)
}
