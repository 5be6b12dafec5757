//! The report as a page: each value against its band, and each drift against its tolerance.

use std::cmp::Reverse;
use std::io::{self, Write};

use maud::{Markup, html};

use super::figures;
use super::sentences::{advice, message, test_counts};
use super::tables::{by_target_and_metric, severity, tables};
use crate::commands::check::{Outcome, ScenarioResult, Status, TestKind, TestResult};
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::chart::target::{MOST_ROWS, TargetView, count_note};
use crate::report::page::{
    self, Tone, as_many_as_fit, capitalised, count_with_verb, findings, page, section, shown,
};
use crate::report::table::text::{LONGEST_WARNING, TextTable, cut};
use crate::report::text::{counted, printable, truncated};
use crate::report::unit::{DisplayUnit, change_title, metric_words};

const MOST_TABLE_ROWS: usize = 50;
const MOST_SCENARIOS: usize = 100;
const MOST_WARNINGS: usize = 100;

pub(crate) fn html(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut scenarios = outcome.worst_first();
    scenarios.truncate(MOST_SCENARIOS);
    let verdicts = scenarios.iter().map(|scenario| verdict(scenario));
    let verdicts: Vec<_> = verdicts.chain(warnings(outcome)).collect();
    let body = html! {
        (findings(&verdicts))
        (as_many_as_fit(scenarios.iter().map(|scenario| details(scenario)), outcome.scenarios.len(), "scenario"))
    };
    let mut facts = vec![counted(outcome.scenarios.len() as u64, "scenario")];
    if let count @ 1.. = outcome.passed_over.len() as u64 {
        facts.push(format!("{} with nothing to check", counted(count, "file")));
    }
    out.write_all(
        page(&format!("Balance check: {}", outcome.status.word()), &facts, body).as_bytes(),
    )
}

fn verdict(scenario: &ScenarioResult) -> page::Finding {
    let evidence = html! {
        @if scenario.error.is_some() { "It could not be checked." } @else { (printable(&test_counts(scenario))) }
        ul { @for advice in advice(scenario) { li { (advice.replace('`', "")) } } }
    };
    let claim = format!("{}: {}", shown(&scenario.name), scenario.status.word());
    page::Finding { tone: tone(scenario.status), claim, evidence }
}

/// Gives a finding for each warning, which names its scenario if it has one.
fn warnings(outcome: &Outcome) -> Vec<page::Finding> {
    let general = outcome.warnings.iter().map(|warning| (None, warning));
    let of_scenarios = outcome.worst_first().into_iter().flat_map(|scenario| {
        scenario.warnings.iter().map(move |warning| (Some(&scenario.name), warning))
    });
    let all: Vec<_> = general.chain(of_scenarios).collect();
    let finding = |claim, evidence| page::Finding { tone: Tone::Doubtful, claim, evidence };
    let mut findings = Vec::new();
    for (scenario, warning) in all.iter().take(MOST_WARNINGS) {
        let claim = scenario.map_or("Warning".into(), |name| format!("{}: warning", shown(name)));
        let warning = truncated(warning, LONGEST_WARNING, "…");
        findings
            .push(finding(claim, html! { @for line in warning.lines() { (printable(line)) br; } }));
    }
    if let more @ 1.. = all.len().saturating_sub(MOST_WARNINGS) as u64 {
        let claim = format!("And {}", counted(more, "more warning"));
        findings.push(finding(claim, html! { "The JSON report has them all." }));
    }
    findings
}

fn details(scenario: &ScenarioResult) -> Markup {
    if let Some(error) = &scenario.error {
        let lines = html! { pre { @for line in error.lines() { (printable(line)) "\n" } } };
        return section(&shown(&scenario.name), "", lines);
    }
    // The inputs that differ are the cause of any drift, so they come first.
    let (causes, tables): (Vec<_>, Vec<_>) = tables(scenario, MOST_TABLE_ROWS)
        .into_iter()
        .partition(|table| table.columns.contains(&"path"));
    let body = html! {
        @for section in &causes { (table(section)) }
        (plots(test_plots(scenario)))
        @for section in &tables { (table(section)) }
    };
    let lead = "Each dot should lie in its shaded target or tolerance. Its line is as far as noise could reach, \
                and a grey dot lies outside by no more than that.";
    section(&shown(&scenario.name), lead, body)
}

/// Gives a plot for each metric of each target, and for each metric that drifted, the worst first.
fn test_plots(scenario: &ScenarioResult) -> Vec<Plot> {
    let mut groups = by_target_and_metric(scenario.tests.iter());
    groups.retain(|tests| {
        let worst = tests[0];
        worst.is_target() || worst.metric_name() == "win_rate" || worst.status > Status::Reported
    });
    groups.sort_by_key(|tests| Reverse(severity(tests[0])));
    groups.iter().filter_map(|tests| plot(tests)).collect()
}

fn plot(tests: &[&TestResult]) -> Option<Plot> {
    let metric = tests[0].metric.as_ref()?;
    let verb = match tests.iter().filter(|test| test.status == Status::Reported).count() {
        0 => "passed".into(),
        count => format!("passed, and {} not gated", count_with_verb(count as u64, "is", "are")),
    };
    let note = count_note(tests.iter().map(|test| tone(test.status)), &verb);
    let dots = tests.iter().take(MOST_ROWS).map(|test| dot(test));
    if let &TestKind::Target { ref target, band, statistic, .. } = &tests[0].kind {
        return Some(TargetView { target, metric, band, statistic }.plot(&note, dots));
    }
    let caption = format!("{} against the baseline", capitalised(&metric_words(&metric.name).0));
    let axis = change_title(&metric.name, DisplayUnit::of(metric));
    Some(Plot::new(caption, note, axis, DisplayUnit::Change, dots.collect()))
}

fn dot(test: &TestResult) -> Dot {
    let scale = test.metric.as_ref().map_or(1.0, |metric| DisplayUnit::of(metric).change_scale());
    let (band, origin, scale, figure) = match test.kind {
        TestKind::Target { band, .. } => (band.ends(), Some(0.0), 1.0, figures::now(test)),
        TestKind::Drift { before, tolerance, .. } => {
            // The baseline's own rounding is no change.
            let is_still = test.change().is_some_and(|change| change.abs() < tolerance / 1000.0);
            let figure =
                if is_still { "0".into() } else { figures::change(test).replace('-', "−") };
            ((-tolerance * scale, tolerance * scale), before, scale, figure)
        }
        TestKind::Matchup { .. } => return Dot::default(),
    };
    let placed = test.value.zip(origin).map(|(now, origin)| {
        [now.low, now.estimate, now.high].map(|value| (value - origin) * scale)
    });
    let is_excused = !test.is_target() && test.status == Status::Passed && test.excess() > 0.0;
    Dot {
        label: shown(&test.subject),
        hover: Some(printable(&cut(&message(test))).into()),
        tone: if is_excused { Tone::Faint } else { tone(test.status) },
        value: placed.map(|[_, estimate, _]| estimate),
        range: placed.map(|[low, _, high]| (low, high)),
        band: Some(band),
        figure,
        ..Dot::default()
    }
}

fn tone(status: Status) -> Tone {
    match status {
        Status::Passed => Tone::Good,
        Status::Reported | Status::Accepted => Tone::Plain,
        Status::Undecided => Tone::Doubtful,
        Status::Failed | Status::Error => Tone::Bad,
    }
}

fn table(section: &TextTable) -> Markup {
    let notes = html! { @for note in &section.notes { p.aside { (printable(note)) } } };
    page::table(&section.heading, section.columns, section.text_columns, &section.rows, notes)
}
