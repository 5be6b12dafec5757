//! The warning that a baseline could hide a move.

use crate::commands::wording::{counted, decimals_to_show, printable, rounded};
use crate::metrics::Scale;
use crate::scenario::{Baseline, Scenario};
use crate::stats::sequential::{NoisyRow, noisy_rows};

const MOST_NAMED: usize = 5;

/// `name` is the scenario's.
pub(super) fn noise_warning(
    name: &str,
    baseline: &Baseline,
    scenario: &Scenario,
) -> Option<String> {
    let rows = Some(noisy_rows(baseline, scenario)).filter(|rows| !rows.is_empty())?;
    let mut lines = vec![format!("{name}: its baseline is too noisy to show every move")];
    lines.extend(rows.iter().take(MOST_NAMED).map(line));
    if let more @ 1.. = rows.len().saturating_sub(MOST_NAMED) as u64 {
        lines.push(format!("And so for {}.", counted(more, "more metric")));
    }
    if scenario.game().rules_text().is_some()
        && rows.iter().any(|row| row.metric.scale == Scale::Real)
    {
        lines.push("One large, rare fight can do this. Give such a pay-out its own counter, and hold an amount with `min` and a divisor with `max(1, ...)`.".into());
    }
    lines
        .push("Raise `fights` for the next baseline, or set a tolerance of half that move.".into());
    Some(lines.join("\n"))
}

fn line(row: &NoisyRow<'_>) -> String {
    let figure = |value: f64| rounded(value, decimals_to_show(value.abs(), 0, 10.0), f64::round);
    let amount = match row.metric.scale {
        Scale::Share => format!("by {:.1} points", row.unseen.min(1.0) * 100.0),
        _ if row.unseen.is_finite() => {
            format!("from {} by {}", figure(row.value), figure(row.unseen))
        }
        _ => "by any amount".into(),
    };
    printable(&format!("`{}` of {} could move {amount} unseen.", row.metric.name, row.matchup))
        .into()
}
