//! Whether the targets still hold. Like a run's report, this makes no allowance for noise.

use std::collections::HashMap;

use super::outcome::{ComparedMatchup, ComparedTargets};
use crate::commands::run::CheckResult;
use crate::metrics::Metric;
use crate::scenario::{Matchup, Scenario};

impl ComparedTargets {
    /// `played` starts with the `chosen` matchups of `after`, in their order.
    pub(super) fn new(
        after: &Scenario,
        chosen: &[Matchup],
        played: &[ComparedMatchup],
        metrics: &[Metric],
    ) -> Self {
        let key = |matchup: &Matchup| matchup.key(after.entrants());
        let by_key: HashMap<_, _> = chosen.iter().map(key).zip(played).collect();
        let compared = Vec::from_iter(after.matchups().iter().map(|it| by_key.get(&key(it))));
        let mut targets = Self::default();
        // A change of tags may leave a target without matchups, which is for `check` to refuse.
        for check in after.checks().unwrap_or_default() {
            let metric = metrics.iter().position(|metric| metric.name == check.metric.name);
            match metric.filter(|_| check.matchups().all(|at| compared[at].is_some())) {
                None => targets.unjudged += 1,
                Some(metric) => {
                    let moved = |at: usize| Some(compared[at]?.moves[metric]);
                    targets.checks.push([
                        CheckResult::new(after, check.clone(), |at| moved(at)?.before),
                        CheckResult::new(after, check, |at| moved(at)?.after),
                    ]);
                }
            }
        }
        targets
    }
}
