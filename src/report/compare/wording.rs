//! What the terminal and the page both say of a comparison.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::commands::compare::{ComparedMatchup, MoveCause, Outcome};
use crate::engine::contract::Value;
use crate::metrics::Metric;
use crate::report::text::{printable, truncated};
use crate::stats::paired::Difference;

/// This names the part of a move that no changed value accounts for alone.
pub(super) const INTERPLAY: &str = "interplay";

/// A list or table of more characters than this is cut short.
const LONGEST_VALUE: usize = 40;

pub(super) fn title(matchup: &ComparedMatchup) -> String {
    printable(&matchup.names.title).into()
}

/// Lists each changed value once: its name, what it was and what it is.
pub(super) fn change_rows(matchups: &[&ComparedMatchup]) -> Vec<Vec<String>> {
    let mut rows = IndexMap::new();
    for MoveCause { change, .. } in matchups.iter().flat_map(|matchup| &matchup.causes) {
        let name = match change.followers.as_slice() {
            [] => change.path.clone(),
            followers => format!("{} (with {})", change.path, followers.join(", ")),
        };
        rows.insert((&change.path, value_text(&change.before), value_text(&change.after)), name);
    }
    rows.into_iter().map(|((_, before, after), name)| vec![name, before, after]).collect()
}

fn value_text(value: &Option<Value>) -> String {
    let text = value.as_ref().map_or("none".into(), |value| serde_json::json!(value).to_string());
    truncated(&text, LONGEST_VALUE, "...")
}

/// A cause, its part in the move, and a remark.
pub(super) type CauseRow<'a> = (&'a str, Option<Difference>, &'a str);

/// Gives each changed value's part in the move of the first metric, or else of one that did move.
/// There is nothing to give unless several values were played alone.
pub(super) fn cause_rows<'a>(
    outcome: &'a Outcome,
    matchup: &'a ComparedMatchup,
) -> Option<(&'a Metric, Vec<CauseRow<'a>>)> {
    let interplay = matchup.interplay.as_ref()?;
    let has_moved = |&index: &usize| {
        let alone = matchup.causes.iter().map(|cause| cause.effect_on(index));
        alone.chain([matchup.moves[index].difference]).flatten().any(Difference::is_clear)
    };
    let index = (0..outcome.metrics.len()).find(has_moved).unwrap_or(0);
    let mut rows = Vec::new();
    for cause in &matchup.causes {
        let remark = if cause.alone.is_some() { "" } else { "not valid alone" };
        rows.push((cause.change.path.as_str(), cause.effect_on(index), remark));
    }
    rows.sort_by_key(|(_, effect, _)| Reverse(effect.map(|effect| effect.value.abs().to_bits())));
    rows.push((INTERPLAY, interplay[index], ""));
    rows.push(("all together", matchup.moves[index].difference, ""));
    Some((&outcome.metrics[index], rows))
}
