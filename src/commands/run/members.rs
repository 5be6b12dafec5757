//! What each member of a party did, and what became of it.

use serde::Serialize;

use crate::engine::{MemberTotal, Side, Tally};
use crate::metrics::quotient;
use crate::scenario::{Matchup, Scenario};

/// Its figures are over every fight. They are `None` if a shard of an older release did not count them.
#[derive(Clone, Serialize)]
pub(crate) struct MemberSummary {
    #[serde(skip)]
    pub side: Side,
    /// It counts from 1 within the side.
    pub position: usize,
    pub name: String,
    pub survival_rate: Option<f64>,
    /// This is a share of the member's maximum, and the fallen count as 0.
    pub health_left_mean: Option<f64>,
    pub damage_dealt_mean: Option<f64>,
    pub damage_taken_mean: Option<f64>,
    pub healing_mean: Option<f64>,
}

impl MemberSummary {
    /// Lists the heroes and then the foes. A duel has none, since the summary says it all, and an attempt has only heroes.
    pub(super) fn all(scenario: &Scenario, matchup: &Matchup, tally: &Tally) -> Vec<Self> {
        if matchup.is_duel(scenario.entrants()) {
            return Vec::new();
        }
        let mut members = Vec::new();
        for side in Side::BOTH.into_iter().take(if tally.attempts.is_some() { 1 } else { 2 }) {
            for (index, fighter) in
                scenario.entrants().members(matchup.side(side)).into_iter().enumerate()
            {
                members.push(Self::new(side, index, &scenario.fighters()[fighter].name, tally));
            }
        }
        members
    }

    fn new(side: Side, index: usize, name: &str, tally: &Tally) -> Self {
        use MemberTotal::*;
        let total = |total: MemberTotal| Some(tally.side(side).members.get(index)?[total as usize]);
        let fights = tally.fights().into();
        let mean = |of| quotient(total(of)?, fights);
        let health = total(HealthLeft).zip(total(FullHealth));
        Self {
            side,
            position: index + 1,
            name: name.into(),
            survival_rate: mean(Survivals),
            health_left_mean: health.and_then(|(left, full)| quotient(left, full)),
            damage_dealt_mean: mean(DamageDealt),
            damage_taken_mean: mean(DamageTaken),
            healing_mean: mean(Healing),
        }
    }
}
