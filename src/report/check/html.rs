//! `check --html`: each value against its band, and each drift against its tolerance.

use std::cmp::Reverse;

use maud::{Markup, html};

use super::sections::{Section, by_aim};
use super::{CheckReport, Checked, Finding, Kind, Status};
use crate::report::chart::aim::{Aim, MOST_ROWS, tally};
use crate::report::chart::dot_plot::{Dot, Plot, plots};
use crate::report::page::{
    self, Tone, agreeing, capitalised, findings, page, section, shown, within,
};
use crate::report::text::{counted, printable};
use crate::report::unit::{Unit, change_title, metric_words};

const MOST_TABLE_ROWS: usize = 50;
const MOST_SCENARIOS: usize = 100;

impl CheckReport {
    pub fn html(&self) -> String {
        let mut scenarios = self.worst_first();
        scenarios.truncate(MOST_SCENARIOS);
        let verdicts: Vec<_> = scenarios.iter().map(|checked| checked.verdict()).collect();
        let body = html! {
            (findings(&verdicts))
            (within(scenarios.iter().map(|checked| checked.details()), self.scenarios.len(), "scenario"))
        };
        let mut facts = vec![counted(self.scenarios.len() as u64, "scenario")];
        if let count @ 1.. = self.passed_over.len() as u64 {
            facts.push(format!("{} with nothing to check", counted(count, "file")));
        }
        page(&format!("Balance check: {}", self.status().word()), &facts, body)
    }
}

impl Checked {
    fn verdict(&self) -> page::Finding {
        let evidence = html! {
            @if self.error.is_some() { "It could not be checked." } @else { (printable(&self.counts())) }
            ul { @for advice in self.advice() { li { (advice.replace('`', "")) } } }
        };
        let claim = format!("{}: {}", shown(&self.name), self.status().word());
        page::Finding { tone: tone(self.status()), claim, evidence }
    }

    fn details(&self) -> Markup {
        if let Some(error) = &self.error {
            let lines = html! { pre { @for line in error.lines() { (printable(line)) "\n" } } };
            return section(&shown(&self.name), "", lines);
        }
        // The inputs that differ are the cause of any drift, so they come first.
        let (causes, tables): (Vec<_>, Vec<_>) = self
            .sections(MOST_TABLE_ROWS)
            .into_iter()
            .partition(|table| table.columns.contains(&"path"));
        let body = html! {
            @for section in &causes { (table(section)) }
            (plots(self.plots()))
            @for section in &tables { (table(section)) }
        };
        let lead = "Each dot should lie in its shaded target or tolerance. Its line is as far as noise could reach, \
                    and a grey dot lies outside by no more than that.";
        section(&shown(&self.name), lead, body)
    }

    /// One for each metric of each target, and for each metric that drifted; the worst first.
    fn plots(&self) -> Vec<Plot> {
        let mut aims = by_aim(self.findings.iter());
        aims.retain(|findings| {
            let worst = findings[0];
            worst.is_target() || worst.metric() == "win_rate" || worst.status > Status::Reported
        });
        aims.sort_by_key(|findings| Reverse(findings[0].gating()));
        aims.iter().filter_map(|findings| plot(findings)).collect()
    }
}

fn plot(findings: &[&Finding]) -> Option<Plot> {
    let metric = findings[0].metric.as_ref()?;
    let verb = match findings.iter().filter(|finding| finding.status == Status::Reported).count() {
        0 => "passed".into(),
        count => format!("passed, and {} not gated", agreeing(count as u64, "is", "are")),
    };
    let tally = tally(findings.iter().map(|finding| tone(finding.status)), &verb);
    let dots = findings.iter().take(MOST_ROWS).map(|finding| finding.dot());
    if let &Kind::Target { ref target, band, is_spread, .. } = &findings[0].kind {
        return Some(Aim { target, metric, band, is_spread }.plot(&tally, dots));
    }
    let caption = format!("{} against the baseline", capitalised(&metric_words(&metric.name).0));
    let axis = change_title(&metric.name, Unit::of(metric));
    Some(Plot::new(caption, tally, axis, Unit::Change, dots.collect()))
}

impl Finding {
    fn dot(&self) -> Dot {
        let scale = self.metric.as_ref().map_or(1.0, |metric| Unit::of(metric).change_scale());
        let (band, origin, scale, figure) = match self.kind {
            Kind::Target { band, .. } => (band.ends(), Some(0.0), 1.0, self.shown_now()),
            Kind::Drift { before, tolerance, .. } => {
                // The baseline's own rounding is no change.
                let is_still =
                    self.change().is_some_and(|change| change.abs() < tolerance / 1000.0);
                let figure =
                    if is_still { "0".into() } else { self.shown_change().replace('-', "−") };
                ((-tolerance * scale, tolerance * scale), before, scale, figure)
            }
            Kind::CompiledMatchup => return Dot::default(),
        };
        let placed = self.now.zip(origin).map(|(now, origin)| {
            [now.low, now.estimate, now.high].map(|value| (value - origin) * scale)
        });
        let is_excused = !self.is_target() && self.status == Status::Passed && self.excess() > 0.0;
        Dot {
            label: shown(&self.subject),
            hover: printable(&super::sections::cut(self.message())).into(),
            tone: if is_excused { Tone::Faint } else { tone(self.status) },
            value: placed.map(|[_, estimate, _]| estimate),
            range: placed.map(|[low, _, high]| (low, high)),
            band: Some(band),
            figure,
            ..Dot::default()
        }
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

fn table(section: &Section) -> Markup {
    let notes = html! { @for note in &section.notes { p.aside { (printable(note)) } } };
    page::table(&section.heading, section.columns, section.text_columns, &section.rows, notes)
}
