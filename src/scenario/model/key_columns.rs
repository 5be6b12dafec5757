//! The columns that tell one matchup's rows from another's.

use super::{Fighters, Matchup, Model, Tag, tag_names};

/// The columns are `hero`, `foe`, `matchup` if any has a name, and one for each tag of each side.
///
/// Filters do not change the columns, so that a matchup's row is the same alone or among the others.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeyColumns {
    columns: Vec<String>,
    has_names: bool,
    hero_tags: Vec<String>,
    foe_tags: Vec<String>,
}

impl KeyColumns {
    pub fn of(model: &Model) -> Self {
        let (matchups, fighters) = (&model.matchups.all, &model.fighters);
        let tags_of = |side: fn(&Matchup) -> &[usize]| -> Vec<String> {
            let mut takes_part = vec![false; fighters.len()];
            matchups.iter().flat_map(side).for_each(|&fighter| takes_part[fighter] = true);
            let entries = fighters.iter().zip(takes_part).filter(|(_, takes_part)| *takes_part);
            tag_names(entries.map(|(entry, _)| entry)).into_iter().map(String::from).collect()
        };
        let [hero_tags, foe_tags] = Matchup::SIDES.map(tags_of);
        let has_names = matchups.iter().any(|matchup| matchup.name.is_some());
        Self::new(has_names, hero_tags, foe_tags)
    }

    /// Gives the columns that serve the matchups of both.
    pub fn joined(&self, other: &Self) -> Self {
        let both = |mine: &[String], theirs: &[String]| {
            mine.iter().chain(theirs.iter().filter(|tag| !mine.contains(tag))).cloned().collect()
        };
        let hero_tags = both(&self.hero_tags, &other.hero_tags);
        let foe_tags = both(&self.foe_tags, &other.foe_tags);
        Self::new(self.has_names || other.has_names, hero_tags, foe_tags)
    }

    fn new(has_names: bool, hero_tags: Vec<String>, foe_tags: Vec<String>) -> Self {
        let mut columns = vec!["hero".to_owned(), "foe".to_owned()];
        columns.extend(has_names.then(|| "matchup".to_owned()));
        columns.extend(hero_tags.iter().map(|tag| format!("hero.{tag}")));
        columns.extend(foe_tags.iter().map(|tag| format!("foe.{tag}")));
        Self { columns, has_names, hero_tags, foe_tags }
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Gives a cell for each column, which is `None` for a missing name or tag.
    pub fn cells(&self, fighters: &Fighters, matchup: &Matchup) -> Vec<Option<Tag>> {
        let hero = &fighters[matchup.hero];
        let names = [hero.name.clone(), fighters.joined_name(&matchup.foes)];
        let mut cells = Vec::from(names.map(Tag::Text).map(Some));
        cells.extend(
            self.has_names.then(|| matchup.name.as_deref().map(|name| Tag::Text(name.into()))),
        );
        cells.extend(self.hero_tags.iter().map(|tag| hero.tags.get(tag).cloned()));
        for tag in &self.foe_tags {
            let tags = matchup.foes.iter().filter_map(|&foe| fighters[foe].tags.get(tag));
            cells.push(of_pack(tags.collect()));
        }
        cells
    }
}

/// Gives the tag that a pack's members share, or else all their tags, joined as their names are.
fn of_pack(tags: Vec<&Tag>) -> Option<Tag> {
    let &first = tags.first()?;
    if tags.iter().all(|&tag| tag == first) {
        return Some(first.clone());
    }
    Some(Tag::Text(tags.iter().map(ToString::to_string).collect::<Vec<_>>().join(" + ")))
}
