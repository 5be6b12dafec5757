//! What went amiss in a run, and what to try next: one warning for each kind, however many matchups have it.

use super::overview::{Headline, Overview, Worst};
use crate::engine::{MAX_FIGHTS, MAX_ROUNDS};
use crate::report::number::{grouped, percent};
use crate::report::text::{counted, matchup_title, printable};

pub(crate) fn run_warnings(overview: &Overview<'_>) -> Vec<String> {
    [timeouts(overview), imprecision(overview)].into_iter().flatten().collect()
}

fn timeouts(overview: &Overview<'_>) -> Option<String> {
    let worst = overview.timed_out.examples.first()?;
    let max_rounds = worst.settings.max_rounds;
    let examples = examples(overview, &overview.timed_out, |headline| {
        let cause = if headline.bloodless { "; neither side ever hurt the other" } else { "" };
        format!("{} of fights{cause}", percent(headline.timeout_rate()))
    });
    let remedy = if worst.bloodless || max_rounds == MAX_ROUNDS {
        "`fightlab explain` shows the hit chances and damage.".into()
    } else {
        format!(
            "Allow longer fights with --set max_rounds={}, or see why with `fightlab explain`.",
            (max_rounds * 10).min(MAX_ROUNDS)
        )
    };
    Some(format!(
        "{} had timeouts: fights still going after round {}, which are neither wins nor losses\n{examples}{remedy}",
        counted(overview.timed_out.count, "matchup"),
        grouped(max_rounds.into()),
    ))
}

fn imprecision(overview: &Overview<'_>) -> Option<String> {
    let worst = overview.imprecise.examples.first()?;
    let precision = worst.settings.precision?;
    let examples = examples(overview, &overview.imprecise, |headline| {
        format!("±{:.6}", headline.win_rate.margin())
    });
    // The margin shrinks with the square root of the fights; a tenth more leaves room for chance.
    let needed = worst.fights as f64 * (worst.win_rate.margin() / precision).powi(2) * 1.1;
    let round_number = std::iter::successors(Some(1_u64), |power| power.checked_mul(10))
        .flat_map(|power| [1, 2, 5].map(|digit| power.saturating_mul(digit)))
        .find(|&fights| fights as f64 >= needed && fights <= MAX_FIGHTS);
    let remedy = match round_number {
        Some(fights) => format!(
            "Raise the limit with --fights {fights}; a matchup still stops once it has enough."
        ),
        None => "Ask for less precision.".into(),
    };
    Some(format!(
        "{} did not reach the precision of {precision} within {}\n{examples}{remedy}",
        counted(overview.imprecise.count, "matchup"),
        counted(worst.fights, "fight"),
    ))
}

fn examples(
    overview: &Overview<'_>,
    worst: &Worst,
    figure: impl Fn(&Headline) -> String,
) -> String {
    let line = |headline: &Headline| {
        let sweep = overview.scenario.sweep();
        let point = if sweep.is_empty() {
            String::new()
        } else {
            format!(" at {}", printable(&sweep.describe(headline.point)))
        };
        format!(
            "  {}{point}: {}\n",
            matchup_title(overview.scenario, &headline.matchup),
            figure(headline)
        )
    };
    let mut lines: String = worst.examples.iter().map(line).collect();
    if let more @ 1.. = worst.count - worst.examples.len() as u64 {
        lines += &format!("  and {} more, in summary.csv\n", grouped(more));
    }
    lines
}
