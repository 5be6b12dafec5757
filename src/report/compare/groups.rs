//! What a change did to each group of matchups, for the terminal.

use crate::commands::compare::{ComparedGroups, Move, Outcome, Presence};
use crate::report::groups::group_columns;
use crate::report::shift::Notation;
use crate::report::table::terminal::{Column, grid};
use crate::report::text::{counted, paragraph};

/// Gives a table for each chief metric, and then a note.
pub(super) fn group_parts(outcome: &Outcome, all: &ComparedGroups, width: usize) -> Vec<String> {
    let (groups, mut parts) = (Vec::from_iter(&all.groups), Vec::new());
    for (nth, &index) in all.chief_metrics.iter().enumerate() {
        let moves = || groups.iter().map(|group| group.figures[index]);
        let says_nothing = |it: Move| it.before.into_iter().chain(it.after).all(|it| it == 0.0);
        let is_optional = nth > 0 && all.chief_metrics.len() < outcome.metrics.len();
        if groups.is_empty() || is_optional && moves().all(says_nothing) {
            continue;
        }
        let metric = &outcome.metrics[index];
        let notation = Notation::of_means(metric, moves().map(|moved| moved.difference));
        let remark = |moved: Move| match moved.difference {
            Some(it) if !it.is_clear() && it.margin() != Some(0.0) => "within noise",
            _ => "",
        };
        let mut columns = group_columns(&all.by, &groups);
        columns.extend([
            Column::figures("before", moves().map(|moved| notation.value(moved.before))),
            Column::figures("after", moves().map(|moved| notation.value(moved.after))),
            Column::figures("change", moves().map(|moved| notation.shift(moved.difference))),
            Column::figures("±", moves().map(|moved| notation.margin(moved.difference))),
            Column::figures("", moves().map(remark)).spare(3),
        ]);
        let heading = format!("{}, the mean of each group", metric.name);
        parts.push(paragraph(&heading, width, 0) + &grid(columns, width));
    }
    let mut note = paragraph("± is the 95% margin of a change. Shares change in points.", width, 0);
    let one_sided = outcome.matchups.iter().filter(|it| it.presence != Presence::Both).count();
    if one_sided > 0 {
        let matchups = counted(one_sided as u64, "matchup");
        let left_out = format!("The groups leave out {matchups} that only one side has.");
        note += &paragraph(&left_out, width, 0);
    }
    parts.push(note);
    parts
}
