//! `check --html`: each value against its band, and each drift against its tolerance.

use std::cmp::Reverse;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::sections::Section;
use super::{CheckReport, Checked, Finding, Kind, Status};
use crate::output::html::dot_plot::{Dot, Plot, plots};
use crate::output::html::page::{self, Tone, capitalised, findings, page, section, shown, within};
use crate::output::html::unit::{Unit, change_title, metric_title, metric_words};
use crate::output::{counted, grouped, printable};
use crate::scenario::Gauge;

const MOST_ROWS: usize = 10;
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
        let lead = "Each dot should lie in its shaded target or tolerance. Its line is as far as noise could reach.";
        section(&shown(&self.name), lead, body)
    }

    /// One for each metric of each target, and for each metric that drifted; the worst first.
    fn plots(&self) -> Vec<Plot> {
        let mut groups: IndexMap<_, (&Gauge, Vec<&Finding>)> = IndexMap::new();
        for finding in &self.findings {
            let Some(gauge) = &finding.gauge else { continue };
            let target = match &finding.kind {
                Kind::Target { target, is_spread, .. } => Some((target, *is_spread)),
                _ => None,
            };
            groups.entry((target, &gauge.name)).or_insert((gauge, Vec::new())).1.push(finding);
        }
        for (_, findings) in groups.values_mut() {
            findings.sort_by(|a, b| {
                let gating = |finding: &Finding| finding.status.max(Status::Reported);
                gating(b).cmp(&gating(a)).then(b.dot().excess().total_cmp(&a.dot().excess()))
            });
        }
        groups.retain(|(target, metric), (_, findings)| {
            target.is_some() || *metric == "win_rate" || findings[0].status > Status::Reported
        });
        groups.sort_by_key(|_, (_, findings)| Reverse(findings[0].status.max(Status::Reported)));
        let plot = |(gauge, findings): (&Gauge, Vec<&Finding>)| {
            let (first, (metric, _)) = (findings[0], metric_words(&gauge.name));
            let passed = findings.iter().filter(|finding| finding.status == Status::Passed).count();
            let mut note =
                format!("{} of {} passed", grouped(passed as u64), grouped(findings.len() as u64));
            if findings.len() > MOST_ROWS {
                note += &format!("; the worst {MOST_ROWS} are drawn");
            }
            let dots = findings.iter().take(MOST_ROWS).map(|finding| finding.dot()).collect();
            match &first.kind {
                Kind::Target { target, band, is_spread, .. } => {
                    let (unit, spread) = (Unit::of(gauge), if *is_spread { " spread" } else { "" });
                    let note = format!("{metric}{spread} {}: {note}", unit.band(*band));
                    Plot::new(shown(target), note, metric_title(&gauge.name), unit, dots)
                }
                _ => {
                    let caption = format!("{} against the baseline", capitalised(&metric));
                    Plot::new(
                        caption,
                        note,
                        change_title(&gauge.name, Unit::of(gauge)),
                        Unit::Change,
                        dots,
                    )
                }
            }
        };
        groups.into_values().map(plot).collect()
    }
}

impl Finding {
    fn dot(&self) -> Dot {
        let scale = self.gauge.as_ref().map_or(1.0, |gauge| Unit::of(gauge).change_scale());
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
            Kind::Matchup => return Dot::default(),
        };
        let placed = self.now.zip(origin).map(|(now, origin)| {
            [now.low, now.estimate, now.high].map(|value| (value - origin) * scale)
        });
        Dot {
            label: shown(&self.subject),
            hover: printable(&super::sections::cut(self.message())).into(),
            tone: tone(self.status),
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
