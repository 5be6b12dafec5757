//! The scenario's targets, against this run's figures.

use maud::{Markup, html};

use super::context::RunPage;
use crate::commands::run::CheckResult;
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::chart::target::{TargetView, count_note};
use crate::report::number::grouped;
use crate::report::page::{Finding, Tone, examples, linked, section};
use crate::report::text::counted;
use crate::scenario::TargetCheck;

pub(super) fn shortfall(result: &CheckResult) -> String {
    TargetView::of(&result.check).describe(result.value, result.evidence.as_ref())
}

/// Says what a check is about, and gives the anchor of its card.
fn subject(page: &RunPage<'_>, check: &TargetCheck) -> (String, Option<String>) {
    match check.only_matchup() {
        Some(index) => (page.title_of(index), page.anchor(index)),
        None => (TargetView::of(check).heading(&check.subject()), None),
    }
}

pub(super) fn target_finding(page: &RunPage<'_>) -> Option<Finding> {
    let all = || page.checks.groups.iter().flatten();
    let checks = Some(all().count() as u64).filter(|&checks| checks > 0)?;
    let missed = all().filter(|result| result.is_missed).count() as u64;
    if missed == 0 {
        let evidence = html! { "They make " (counted(checks, "check")) " in all." };
        return Some(Finding { tone: Tone::Good, claim: "Every target is met".into(), evidence });
    }
    let line = |result: &&CheckResult| {
        let (subject, anchor) = subject(page, &result.check);
        html! { (linked(&subject, anchor.as_deref())) ": " (shortfall(result)) }
    };
    let lines: Vec<_> = page.checks.named.iter().map(line).collect();
    Some(Finding {
        tone: Tone::Bad,
        claim: format!("Targets are missed in {} of {}", grouped(missed), counted(checks, "check")),
        evidence: examples(&lines, missed),
    })
}

pub(super) fn target_plots(page: &RunPage<'_>) -> Markup {
    let groups = &page.checks.groups;
    if groups.is_empty() {
        return html! {};
    }
    let body = plots(groups.iter().map(|group| target_plot(page, group)).collect());
    let lead = "Each dot should lie in its shaded band. These are this run's figures as they stand; \
                fightlab check allows for noise, and plays more fights to settle a close call.";
    section("Targets", lead, body)
}

fn target_plot(page: &RunPage<'_>, checks: &[&CheckResult]) -> Plot {
    let view = TargetView::of(&checks[0].check);
    let tone = |result: &&CheckResult| if result.is_missed { Tone::Bad } else { Tone::Good };
    let dot = |result: &&CheckResult| {
        let (label, anchor) = subject(page, &result.check);
        Dot {
            hover: format!("{label}: {}", shortfall(result)),
            tone: tone(result),
            value: result.value,
            figure: view.figure(result.value),
            label,
            anchor,
            ..Dot::default()
        }
    };
    view.plot(&count_note(checks.iter().map(tone), "met"), checks.iter().map(dot))
}
