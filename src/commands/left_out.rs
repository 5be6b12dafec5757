//! The checks that a filter keeps from being judged.

use crate::scenario::{Scenario, ScenarioError, TargetCheck};

#[derive(Default)]
pub(super) struct LeftOut {
    pub checks: usize,
    /// So many of them cover several matchups, and so may concern some that were kept.
    of_groups: usize,
}

impl LeftOut {
    pub fn of(scenario: &Scenario, kept: &[TargetCheck]) -> Result<Self, ScenarioError> {
        if scenario.matchups().len() == scenario.unfiltered_matchups().len() {
            return Ok(Self::default());
        }
        let all = scenario.targets.unfiltered_checks(&scenario.model)?;
        let of_groups = |checks: &[TargetCheck]| {
            checks.iter().filter(|check| check.only_matchup().is_none()).count()
        };
        Ok(Self { checks: all.len() - kept.len(), of_groups: of_groups(&all) - of_groups(kept) })
    }

    pub fn warning(&self) -> Option<String> {
        (self.of_groups > 0).then(|| {
            format!(
                "the filters leave out matchups that {} of the scenario's checks of groups need, so those are not checked",
                self.of_groups
            )
        })
    }
}
