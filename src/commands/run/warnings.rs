//! What went amiss in a run, and what to try next: one warning for each kind, however many matchups have it.

use super::overview::{Overview, Worst};
use super::summary::MatchupSummary;
use crate::commands::Context;
use crate::commands::wording::{counted, grouped, percent, printable};
use crate::engine::{MAX_FIGHTS, MAX_ROUNDS};
use crate::scenario::Sweep;

pub(super) fn timeouts(overview: &Overview, sweep: &Sweep, context: &Context) -> Option<String> {
    let timed_out = &overview.timed_out;
    let worst = timed_out.examples.first()?;
    let max_rounds = worst.max_rounds;
    let examples = examples(timed_out, sweep, |summary| {
        let cause = if summary.had_no_damage { "; neither side ever hurt the other" } else { "" };
        format!("{} of {}s{cause}", percent(summary.timeout_rate()), summary.noun())
    });
    let remedy = if worst.had_no_damage || max_rounds == MAX_ROUNDS {
        "`fightlab explain` shows the hit chances and damage.".into()
    } else {
        format!(
            "Allow longer fights with {} max_rounds={}, or see why with `fightlab explain`.",
            context.option("set"),
            (max_rounds * 10).min(MAX_ROUNDS)
        )
    };
    Some(format!(
        "{} had timeouts: fights still going after round {}, which are neither wins nor losses\n{examples}{remedy}",
        counted(timed_out.count, "matchup"),
        grouped(max_rounds.into()),
    ))
}

pub(super) fn imprecision(overview: &Overview, sweep: &Sweep, context: &Context) -> Option<String> {
    let imprecise = &overview.imprecise;
    let worst = imprecise.examples.first()?;
    let precision = worst.precision?;
    let examples =
        examples(imprecise, sweep, |summary| format!("±{:.6}", summary.win_rate.margin()));
    // The margin shrinks with the square root of the fights; a tenth more leaves room for chance.
    let needed = worst.fights as f64 * (worst.win_rate.margin() / precision).powi(2) * 1.1;
    let round_number = std::iter::successors(Some(1_u64), |power| power.checked_mul(10))
        .flat_map(|power| [1, 2, 5].map(|digit| power.saturating_mul(digit)))
        .find(|&fights| fights as f64 >= needed && fights <= MAX_FIGHTS);
    let remedy = match round_number {
        Some(fights) => format!(
            "Raise the limit with {} {fights}; a matchup still stops once it has enough.",
            context.option("fights")
        ),
        None => "Ask for less precision.".into(),
    };
    Some(format!(
        "{} did not reach the precision of {precision} within {}\n{examples}{remedy}",
        counted(imprecise.count, "matchup"),
        counted(worst.fights, "fight"),
    ))
}

fn examples(
    worst: &Worst<MatchupSummary>,
    sweep: &Sweep,
    figure: fn(&MatchupSummary) -> String,
) -> String {
    let line = |summary: &MatchupSummary| {
        let at = if sweep.is_empty() { "" } else { " at " };
        let name = format!("{}{at}{}", summary.names.title, sweep.describe(summary.point));
        format!("  {}: {}\n", printable(&name), figure(summary))
    };
    let mut lines: String = worst.examples.iter().map(line).collect();
    if let more @ 1.. = worst.count - worst.examples.len() as u64 {
        lines += &format!("  and {} more\n", grouped(more));
    }
    lines
}
