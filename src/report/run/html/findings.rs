//! What a run shows, in plain words.

use std::sync::Arc;

use maud::html;

use super::context::RunPage;
use super::ranking::Ranking;
use super::targets::target_finding;
use crate::commands::run::{MatchupSummary, WinRates, Worst};
use crate::report::number::{grouped, percent};
use crate::report::page::{Finding, Tone, count_with_verb, examples};
use crate::report::run::data::{MatchupCard, NEGLIGIBLE};
use crate::report::run::labels::win_rate;
use crate::report::unit::DisplayUnit;

pub(super) fn findings(page: &RunPage<'_>, [heroes, foes]: &[Ranking; 2]) -> Vec<Finding> {
    let mut findings = Vec::from_iter(only_matchup(page));
    findings.extend(target_finding(page));
    findings.extend(extremes(heroes, ["strongest", "weakest"], "The first wins"));
    findings.extend(extremes(foes, ["hardest", "easiest"], "Against the first, heroes win"));
    findings.extend(troubles(page));
    findings
}

fn only_matchup(page: &RunPage<'_>) -> Option<Finding> {
    let (_, cell) = page.data.grid.cells.first().filter(|_| page.has_one_matchup())?;
    let summary = &cell.closest.summary;
    let title = page.title_of(0);
    let rounds = |mean| DisplayUnit::Plain.figure(mean);
    let evidence = html! {
        @if let Some((ttk, left)) = summary.ttk_mean.zip(summary.health_left_mean) {
            "On average, a win takes " (rounds(ttk)) " rounds and leaves " (percent(left))
            " of the hero's health. "
        }
        @if let Some(ttd) = summary.ttd_mean { "A loss takes " (rounds(ttd)) " rounds." }
        @if summary.draws > 0 { " " (percent(summary.draw_rate())) " of " (summary.noun()) "s are drawn." }
    };
    let claim =
        format!("{title}: the hero wins {} of {}s", win_rate(summary.win_rate), summary.noun());
    Some(Finding { tone: Tone::Plain, claim, evidence })
}

fn troubles(page: &RunPage<'_>) -> Vec<Finding> {
    let data = page.data;
    let [rarely, nearly_always] =
        [NEGLIGIBLE, 1.0 - NEGLIGIBLE].map(|share| DisplayUnit::Share.exact(share));
    let last_round = grouped(data.scenario.settings().max_rounds.into());
    let wins = |summary: &MatchupSummary| format!("{} won", win_rate(summary.win_rate));
    let stalls = |summary: &MatchupSummary| {
        let cause = if summary.had_no_damage { "; neither side ever hurts the other" } else { "" };
        format!("{} time out{cause}", DisplayUnit::Share.figure(summary.timeout_rate()))
    };
    let stalled = format!("At least {rarely} of fights are still going after round {last_round}.");
    let hopeless = format!("The hero wins under {rarely} of fights.");
    let trivial = format!("The hero wins over {nearly_always} of fights.");
    let kinds = [
        finding(page, &data.stalled, "stalled", &stalled, stalls),
        finding(page, &data.hopeless, "hopeless", &hopeless, wins),
        finding(page, &data.trivial, "trivial", &trivial, wins),
    ];
    let mut findings: Vec<_> = kinds.into_iter().flatten().collect();
    if findings.is_empty() && !page.has_one_matchup() {
        let mut all = WinRates::NONE;
        page.overview.heroes.values().for_each(|(_, rates)| all.merge(rates));
        findings.push(Finding {
            tone: Tone::Good,
            claim: "No matchup is hopeless, trivial or stalled".into(),
            evidence: html! { "Win rates run from " (percent(all.lowest)) " to " (percent(all.highest)) "." },
        });
    }
    findings
}

fn finding(
    page: &RunPage<'_>,
    worst: &Worst<Arc<MatchupCard>>,
    adjective: &str,
    meaning: &str,
    figure: impl Fn(&MatchupSummary) -> String,
) -> Option<Finding> {
    let lines = worst.examples.iter();
    let lines: Vec<_> =
        lines.map(|one| html! { (page.link(one)) ": " (figure(&one.summary)) }).collect();
    let these_are = count_with_verb(worst.count, "matchup is", "matchups are");
    (worst.count > 0).then(|| Finding {
        tone: Tone::Doubtful,
        claim: format!("{these_are} {adjective}"),
        evidence: html! { (meaning) (examples(&lines, worst.count)) },
    })
}

fn extremes(ranking: &Ranking, [most, least]: [&str; 2], wins: &str) -> Option<Finding> {
    let [(first, best), .., (last, worst)] = &ranking.entries[..] else { return None };
    let noun = &ranking.noun;
    let [first_mean, last_mean] =
        [best, worst].map(|rates| DisplayUnit::Share.figure(rates.mean()));
    let (claim, evidence) = if first_mean == last_mean {
        (format!("No {noun} stands out"), format!("The mean win rate is {first_mean} for each."))
    } else {
        (
            format!("The {most} {noun} is {first}, and the {least} is {last}"),
            format!("{wins} {first_mean} of fights; for the second it is {last_mean}."),
        )
    };
    Some(Finding { tone: Tone::Plain, claim, evidence: html! { (evidence) } })
}
