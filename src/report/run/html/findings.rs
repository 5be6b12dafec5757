//! What a run shows, in plain words.

use maud::html;

use super::Report;
use super::ranking::Ranking;
use crate::commands::run::overview::Headline;
use crate::report::number::{grouped, percent};
use crate::report::page::{Finding, Tone, agreeing, examples};
use crate::report::run::data::{Lopsided, NEGLIGIBLE};
use crate::report::run::terminal::win_rate;
use crate::report::unit::Unit;

impl Report<'_> {
    pub(super) fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.only_matchup());
        findings.extend(self.target_finding());
        findings.extend(extremes(&self.heroes, ["strongest", "weakest"], "The first wins"));
        findings.extend(extremes(
            &self.foes,
            ["hardest", "easiest"],
            "Against the first, heroes win",
        ));
        findings.extend(self.lopsided());
        findings
    }

    fn only_matchup(&self) -> Option<Finding> {
        let (_, patch) = self.gallery.map.patches.first().filter(|_| self.is_of_one())?;
        let headline = &patch.shown.headline;
        let title = self.title_of(0);
        let rounds = |mean| Unit::Plain.figure(mean);
        let evidence = html! {
            @if let Some((ttk, left)) = headline.ttk_mean.zip(headline.health_left_mean) {
                "On average, a win takes " (rounds(ttk)) " rounds and leaves " (percent(left))
                " of the hero's health. "
            }
            @if let Some(ttd) = headline.ttd_mean { "A loss takes " (rounds(ttd)) " rounds." }
        };
        let claim = format!("{title}: the hero wins {} of fights", win_rate(headline.win_rate));
        Some(Finding { tone: Tone::Plain, claim, evidence })
    }

    fn lopsided(&self) -> Vec<Finding> {
        let gallery = self.gallery;
        let [rarely, nearly_always] =
            [NEGLIGIBLE, 1.0 - NEGLIGIBLE].map(|share| Unit::Share.exact(share));
        let last_round = grouped(gallery.scenario.settings().max_rounds.into());
        let wins = |headline: &Headline| format!("{} won", win_rate(headline.win_rate));
        let stalls = |headline: &Headline| {
            let cause = if headline.bloodless { "; neither side ever hurts the other" } else { "" };
            format!("{} time out{cause}", Unit::Share.figure(headline.timeout_rate()))
        };
        let stalled =
            format!("At least {rarely} of fights are still going after round {last_round}.");
        let hopeless = format!("The hero wins under {rarely} of fights.");
        let trivial = format!("The hero wins over {nearly_always} of fights.");
        let kinds = [
            self.finding(&gallery.stalled, "stalled", &stalled, stalls),
            self.finding(&gallery.hopeless, "hopeless", &hopeless, wins),
            self.finding(&gallery.trivial, "trivial", &trivial, wins),
        ];
        let mut findings: Vec<_> = kinds.into_iter().flatten().collect();
        if findings.is_empty() && !self.is_of_one() {
            let lowest = gallery.heroes.values().map(|hero| hero.lowest).fold(1.0, f64::min);
            let highest = gallery.heroes.values().map(|hero| hero.highest).fold(0.0, f64::max);
            findings.push(Finding {
                tone: Tone::Good,
                claim: "No matchup is hopeless, trivial or stalled".into(),
                evidence: html! { "Win rates run from " (percent(lowest)) " to " (percent(highest)) "." },
            });
        }
        findings
    }

    fn finding(
        &self,
        lopsided: &Lopsided,
        adjective: &str,
        meaning: &str,
        figure: impl Fn(&Headline) -> String,
    ) -> Option<Finding> {
        let lines = lopsided.examples.iter();
        let lines: Vec<_> =
            lines.map(|one| html! { (self.link(one)) ": " (figure(&one.headline)) }).collect();
        (lopsided.count > 0).then(|| Finding {
            tone: Tone::Doubtful,
            claim: format!(
                "{} {adjective}",
                agreeing(lopsided.count, "matchup is", "matchups are")
            ),
            evidence: html! { (meaning) (examples(&lines, lopsided.count)) },
        })
    }
}

fn extremes(ranking: &Ranking, [most, least]: [&str; 2], wins: &str) -> Option<Finding> {
    let [(first, best), .., (last, worst)] = &ranking.entries[..] else { return None };
    let noun = &ranking.noun;
    let [first_mean, last_mean] = [best, worst].map(|spread| Unit::Share.figure(spread.mean()));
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
