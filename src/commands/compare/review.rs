//! A comparison, arranged for whoever reviews the change.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::outcome::{ComparedMatchup, Move, Outcome, Presence};
use crate::commands::review::{MatchupMoves, MetricMove, Review};
use crate::metrics::Metric;
use crate::scenario::{InputDiff, Matchup, MatchupKey, Scenario};

impl Outcome {
    /// `diff` leads from the earlier scenario to `after`.
    pub(super) fn reviewed(&self, diff: &InputDiff, after: &Scenario) -> Review {
        let by_key = |matchup| (key_in(after, matchup), matchup);
        let current: HashMap<_, _> = after.unfiltered_matchups().iter().map(by_key).collect();
        let causes = |key: &MatchupKey, moved: &[&str]| {
            current.get(key).map_or(Vec::new(), |matchup| diff.causes(&after.model, matchup, moved))
        };
        let having = |presence| self.matchups.iter().filter(move |it| it.presence == presence);

        // With the same luck on both sides, even a move too small to matter is clear.
        let matters = |(metric, moved): &(&Metric, Move)| {
            let tolerance = after.targets.tolerances.of(metric);
            let is_small = |(was, is): (f64, f64)| (is - was).abs() <= tolerance.around(was);
            let is_first = metric.name == self.metrics[0].name;
            moved.is_clear() && (is_first || !moved.before.zip(moved.after).is_some_and(is_small))
        };
        let mut kept = Vec::from_iter(having(Presence::Both).map(|matchup| {
            let moves = matchup.distinct_moves(&self.metrics).into_iter();
            listed(key(matchup), moves.filter(matters))
        }));
        let mut added: IndexMap<_, _> = having(Presence::Added).map(|it| (key(it), it)).collect();
        let mut removed = Vec::new();
        for old in having(Presence::Removed) {
            let keys = diff.new_keys(&key(old));
            let Some((key, new)) = keys.iter().find_map(|key| added.shift_remove_entry(key)) else {
                removed.push(old);
                continue;
            };
            // The two were played apart, so no interval tells a move from noise. Only the first metric is shown.
            let moved = Move { after: new.moves[0].after, ..old.moves[0] };
            let differs = moved.before != moved.after;
            kept.push(listed(key, differs.then_some((&self.metrics[0], moved))));
        }
        let leading = |it: &ComparedMatchup| listed(key(it), [(&self.metrics[0], it.moves[0])]);
        Review {
            added: added.into_values().map(leading).collect(),
            removed: removed.into_iter().map(leading).collect(),
            ..Review::new(diff.edits.clone(), kept, &self.metrics[0].name, causes)
        }
    }
}

fn key(matchup: &ComparedMatchup) -> MatchupKey {
    let names = matchup.names.clone();
    MatchupKey { hero: names.hero, foe: names.foe, name: names.name.unwrap_or_default() }
}

fn key_in(scenario: &Scenario, matchup: &Matchup) -> MatchupKey {
    let [hero, foe] = [&matchup.hero, &matchup.foe].map(|side| scenario.side_name(side));
    MatchupKey { hero, foe, name: matchup.name.as_deref().unwrap_or_default().into() }
}

fn listed<'a>(
    key: MatchupKey,
    moves: impl IntoIterator<Item = (&'a Metric, Move)>,
) -> MatchupMoves {
    let moves = moves.into_iter().map(|(metric, Move { before, after, .. })| MetricMove {
        metric: metric.clone(),
        before,
        after,
    });
    MatchupMoves { key, moves: moves.collect() }
}
