//! What has changed since the baseline of an earlier revision. It is only reported, and fails nothing.

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use crate::commands::Context;
use crate::commands::review::{MatchupMoves, MetricMove, Review};
use crate::engine::Interrupted;
use crate::metrics::Metric;
use crate::scenario::{Baseline, InputDiff, MatchupKey, Scenario};
use crate::stats::sequential::{Drift, DriftState};

const LEAD: &str = "win_rate";

#[derive(Serialize)]
pub(crate) struct Since {
    pub revision: String,
    /// Without a baseline that can be read, every matchup counts as new.
    pub had_baseline: bool,
    /// The baseline is still that of the revision, so the review has all that drifted from it.
    pub covers_drift: bool,
    pub review: Review,
}

/// A scenario's baseline as it was at some revision.
pub(super) struct EarlierBaseline {
    revision: String,
    baseline: Option<Baseline>,
}

impl EarlierBaseline {
    /// History cannot be mended, so a damaged baseline is only warned of.
    pub fn new(revision: &str, path: &Path, bytes: Option<Vec<u8>>, context: &Context) -> Self {
        let baseline = bytes.and_then(|bytes| {
            let baseline = Baseline::parse(&bytes, path).ok();
            if baseline.is_none() {
                context.warn(format!(
                    "{} is damaged or of a newer format at {revision}, so every matchup counts as new\nGive {} another revision.",
                    path.display(),
                    context.option("since")
                ));
            }
            baseline
        });
        Self { revision: revision.into(), baseline }
    }

    /// `current` is today's baseline with the drift from it. `measure` plays the scenario against any other, and records it.
    pub fn review(
        self,
        scenario: &Scenario,
        current: Option<(&Baseline, &Drift)>,
        measure: impl FnOnce(&Baseline) -> Result<(Option<Baseline>, Drift), Interrupted>,
    ) -> Result<Since, Interrupted> {
        let Self { revision, baseline } = self;
        let (model, had_baseline) = (&scenario.model, baseline.is_some());
        let diff = baseline.as_ref().map(|it| InputDiff::since(it, model)).unwrap_or_default();
        let mut earlier = baseline.unwrap_or_default();
        earlier.update_keys(model);
        let by_key = |matchup| (Baseline::key(scenario.entrants(), matchup), matchup);
        let matchups: HashMap<_, _> = scenario.unfiltered_matchups().iter().map(by_key).collect();
        let gone = earlier.matchups.keys().filter(|key| !matchups.contains_key(key));
        for key in Vec::from_iter(gone.cloned()) {
            let is_new = |it: &_| matchups.contains_key(it) && !earlier.matchups.contains_key(it);
            if let Some(new) = diff.new_keys(&key).into_iter().find(is_new)
                && let Some(metrics) = earlier.matchups.swap_remove(&key)
            {
                earlier.matchups.insert(new, metrics);
            }
        }

        let same = current.filter(|(baseline, _)| **baseline == earlier).map(|(_, drift)| drift);
        let measured;
        let (now, drift) = match same {
            // A drift has no figures for a new matchup.
            Some(drift) if drift.added.is_empty() => (None, drift),
            _ => {
                measured = measure(&earlier)?;
                (measured.0.as_ref(), &measured.1)
            }
        };
        let kept = drift.matchups.iter().map(|(key, drifts)| {
            let moved =
                drifts.iter().filter(|it| matches!(it.state, DriftState::Moved | DriftState::Gone));
            let moves = moved.map(|it| MetricMove {
                metric: it.metric.clone(),
                before: it.before,
                after: it.now.map(|now| now.estimate),
            });
            MatchupMoves { key: key.clone(), moves: moves.collect() }
        });
        let lead = Metric::common(LEAD).expect("every game has a win rate");
        let leading = |key: &MatchupKey| {
            let [before, after] =
                [Some(&earlier), now].map(|side| side?.matchups.get(key)?.get(LEAD)?.value);
            let moves = vec![MetricMove { metric: lead.clone(), before, after }];
            MatchupMoves { key: key.clone(), moves }
        };
        let causes = |key: &MatchupKey, moved: &[&str]| diff.causes(model, matchups[key], moved);
        let review = Review {
            added: drift.added.iter().map(leading).collect(),
            removed: drift.removed.iter().map(leading).collect(),
            ..Review::new(diff.edits.clone(), kept.collect(), LEAD, causes)
        };
        Ok(Since { revision, had_baseline, covers_drift: same.is_some(), review })
    }
}
