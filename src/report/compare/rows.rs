//! What the terminal and the page both say of a comparison.

use indexmap::IndexMap;

use super::INTERPLAY;
use crate::commands::compare::{Causes, Compared, Comparison};
use crate::metrics::Metric;
use crate::report::shift::value_text;
use crate::report::text::matchup_title;
use crate::scenario::Alteration;
use crate::stats::paired::Difference;

pub(super) fn title(comparison: &Comparison<'_>, matchup: &Compared<'_>) -> String {
    let (scenario, matchup) = comparison.latest(matchup);
    matchup_title(scenario, matchup)
}

/// Each changed value's name, what it was and what it is.
pub(super) fn alteration_rows(matchups: &[&Compared<'_>]) -> Vec<Vec<String>> {
    let described = |alteration: &Alteration| {
        let [before, after] =
            [&alteration.before, &alteration.after].map(|value| value_text(value.as_ref()));
        ((alteration.path.clone(), before, after), cause_name(alteration))
    };
    let all: IndexMap<_, _> =
        matchups.iter().flat_map(|matchup| &matchup.alterations).map(described).collect();
    all.into_iter().map(|((_, before, after), name)| vec![name, before, after]).collect()
}

fn cause_name(alteration: &Alteration) -> String {
    match alteration.followers.as_slice() {
        [] => alteration.path.clone(),
        followers => format!("{} (with {})", alteration.path, followers.join(", ")),
    }
}

/// A cause, its part in the move, and a remark.
type CauseRow<'a> = (&'a str, Option<Difference>, &'a str);

/// Each changed value's part in the move of the first metric, or else of one that did move.
pub(super) fn cause_rows<'a>(
    comparison: &'a Comparison<'_>,
    matchup: &'a Compared<'_>,
    causes: &Causes,
) -> (&'a Metric, Vec<CauseRow<'a>>) {
    let has_moved = |&index: &usize| {
        let alone = (0..matchup.alterations.len()).map(|cause| matchup.alone(cause, index));
        alone.chain([matchup.moves[index].shift]).flatten().any(|shift| shift.is_clear())
    };
    let index = (0..comparison.metrics.len()).find(has_moved).unwrap_or(0);
    let mut rows: Vec<_> = (matchup.alterations.iter().enumerate())
        .map(|(cause, alteration)| {
            let remark = if causes.alone[cause].is_some() { "" } else { "not valid alone" };
            (alteration.path.as_str(), matchup.alone(cause, index), remark)
        })
        .collect();
    rows.sort_by_key(|(_, shift, _)| {
        std::cmp::Reverse(shift.map(|shift| shift.value.abs().to_bits()))
    });
    rows.extend([
        (INTERPLAY, causes.interplay[index], ""),
        ("all together", matchup.moves[index].shift, ""),
    ]);
    (&comparison.metrics[index], rows)
}
