//! What each action did in the sampled fights of a matchup.

use indexmap::IndexMap;
use serde::Serialize;

use super::parallel::ReadyMatchup;
use crate::commands::replay::fighter_names;
use crate::engine::contract::numbered;
use crate::engine::{ActionTotals, FightOutcome, Side, Tally};

/// One action of one fighter, in the fights with one outcome.
#[derive(Clone, Serialize)]
pub(crate) struct ActionSummary {
    /// What a fighter does to its own side counts for the other.
    pub side: Side,
    /// These two are named as in a replay.
    pub actor: String,
    pub action: String,
    pub outcome: FightOutcome,
    /// This counts all the sampled fights with that outcome, whether or not they had the action.
    pub fights: u64,
    pub totals: ActionTotals,
}

impl ActionSummary {
    /// Foes of one name are pooled over an attempt's line-ups.
    pub(super) fn all(ready: &ReadyMatchup<'_>, tally: &Tally) -> Vec<Self> {
        let line_ups = match ready.compiled.attempt() {
            _ if tally.actions.is_empty() => return Vec::new(),
            Some(attempt) => attempt.line_ups.iter().map(|it| numbered(&it.fighters)).collect(),
            None => vec![fighter_names(ready.scenario, ready.matchup)],
        };
        let mut pooled = IndexMap::<_, [ActionTotals; 4]>::new();
        for ((actor, action), totals) in &tally.actions.totals {
            // A shard may hold anything.
            let Some(name) = line_ups.get(actor.line_up).and_then(|it| it.get(actor.fighter))
            else {
                continue;
            };
            let sums = pooled.entry((actor.side, name, action)).or_default();
            sums.iter_mut().zip(totals).for_each(|(sum, &more)| *sum = sum.plus(more));
        }
        let mut all = Vec::new();
        for ((side, actor, action), totals) in pooled {
            for outcome in FightOutcome::ALL {
                let (fights, totals) =
                    (tally.actions.fights[outcome.index()], totals[outcome.index()]);
                if fights > 0 {
                    let (actor, action) = (actor.clone(), action.clone());
                    all.push(Self { side, actor, action, outcome, fights, totals });
                }
            }
        }
        all
    }
}
