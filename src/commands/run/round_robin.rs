//! Finding the round robins among a scenario's matchups: sets of units that all meet each other.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use crate::scenario::{Matchup, MatchupSide, Scenario};

/// The matchups of one name, or those without, have at most one.
pub(super) struct RoundRobin {
    pub name: Option<Arc<str>>,
    pub units: IndexSet<MatchupSide>,
}

impl RoundRobin {
    pub fn all(scenario: &Scenario) -> Vec<Self> {
        let mut by_name: IndexMap<_, Vec<&Matchup>> = IndexMap::new();
        for matchup in scenario.matchups().iter().filter(|it| !it.is_attempt(scenario.entrants())) {
            by_name.entry(&matchup.name).or_default().push(matchup);
        }
        by_name.values().filter_map(|matchups| Self::among(matchups, scenario)).collect()
    }

    fn among(matchups: &[&Matchup], scenario: &Scenario) -> Option<Self> {
        let heroes = IndexSet::from_iter(matchups.iter().map(|it| it.hero.clone()));
        if !matchups.iter().any(|it| it.hero != it.foe && heroes.contains(&it.foe)) {
            return None;
        }
        // Where each pair meets only once, the last unit need never be the hero.
        let kind = |side: &MatchupSide| scenario.entrants().kind(side[0]);
        let alike = matchups.iter().filter(|it| kind(&it.foe) == kind(&it.hero));
        let mut with_foes = heroes.clone();
        with_foes.extend(alike.map(|it| it.foe.clone()));
        let all_meet = |units: &IndexSet<MatchupSide>| {
            let pair = |it: &&Matchup| {
                let (hero, foe) = (units.get_index_of(&it.hero)?, units.get_index_of(&it.foe)?);
                (hero != foe).then_some((hero.min(foe), hero.max(foe)))
            };
            let pairs = HashSet::<_>::from_iter(matchups.iter().filter_map(pair));
            pairs.len() == units.len() * (units.len() - 1) / 2
        };
        let units = [with_foes, heroes].into_iter().find(all_meet)?;
        Some(Self { name: matchups[0].name.clone(), units })
    }
}
