//! What a person reads of one scenario: a few short tables, failures first, however large it is.

use indexmap::IndexMap;

use super::{Checked, Finding, Kind, Status};
use crate::report::number::grouped;
use crate::report::page::in_turn;
use crate::report::text::counted;

/// A longer cell is cut.
const LONGEST_CELL: usize = 200;

pub(super) struct Section {
    pub heading: String,
    /// The first `text_columns` hold names, and the others figures.
    pub columns: &'static [&'static str],
    pub text_columns: usize,
    pub rows: Vec<Vec<String>>,
    /// Sentences to follow the table.
    pub notes: Vec<String>,
}

impl Section {
    fn new(heading: String, columns: &'static [&'static str], text_columns: usize) -> Self {
        Self { heading, columns, text_columns, rows: Vec::new(), notes: Vec::new() }
    }

    fn push<const N: usize>(&mut self, row: [String; N]) {
        self.rows.push(row.into_iter().map(cut).collect());
    }

    /// Says how many rows there would have been.
    fn of_total(mut self, total: usize) -> Self {
        if total > self.rows.len() {
            let more = grouped((total - self.rows.len()) as u64);
            self.notes.insert(0, format!("And {more} more; --json FILE has them all."));
        }
        self
    }
}

pub(super) fn cut(text: String) -> String {
    match text.char_indices().nth(LONGEST_CELL) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// Gathers findings by their target, if any, and their metric. Each lot has its worst first.
pub(super) fn by_aim<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Vec<&'a Finding>> {
    let mut aims: IndexMap<_, Vec<&Finding>> = IndexMap::new();
    for finding in findings {
        let target = match &finding.kind {
            Kind::Target { target, is_spread, band, .. } => {
                Some((target, *is_spread, <[f64; 2]>::from(band.ends()).map(f64::to_bits)))
            }
            _ => None,
        };
        aims.entry((target, finding.metric())).or_default().push(finding);
    }
    for findings in aims.values_mut() {
        findings
            .sort_by(|a, b| b.gating().cmp(&a.gating()).then(b.excess().total_cmp(&a.excess())));
    }
    aims.into_values().collect()
}

impl Checked {
    /// Those that have anything to say, with at most `most` rows each.
    pub(super) fn sections(&self, most: usize) -> Vec<Section> {
        let is_open =
            |finding: &Finding| matches!(finding.kind, Kind::Target { was_undecided: true, .. });
        let drifted =
            |finding: &Finding| matches!(finding.status, Status::Failed | Status::Accepted);
        let mut sections = vec![
            self.targets("Targets missed", most, |f| f.status == Status::Failed && !is_open(f)),
            self.matchups(most),
            self.movements("Moved from the baseline", most, drifted),
            self.targets("Targets too close to call", most, is_open),
            self.inputs(most),
            self.movements("Differs, but is not gated", most, |f| f.status == Status::Reported),
            self.targets_met(most),
        ];
        sections.retain(|section| !section.rows.is_empty());
        sections
    }

    /// `Targets: 45 passed, 1 failed. Baseline: 1,200 passed.`
    pub(super) fn counts(&self) -> String {
        let part = |label: &str, of_targets: bool| {
            let findings = || self.findings.iter().filter(|f| f.is_target() == of_targets);
            let statuses = [
                Status::Failed,
                Status::Undecided,
                Status::Accepted,
                Status::Passed,
                Status::Reported,
            ];
            let count = |status: Status| {
                let count = findings().filter(|finding| finding.status == status).count() as u64;
                let word = if status == Status::Reported { "not gated" } else { status.word() };
                (count > 0).then(|| format!("{} {word}", grouped(count)))
            };
            let counts: Vec<String> = statuses.into_iter().filter_map(count).collect();
            (!counts.is_empty()).then(|| format!("{label}: {}.", counts.join(", ")))
        };
        let written = self.accepted.as_ref().map(|path| format!("Wrote {}.", cut(path.clone())));
        let parts = [part("Targets", true), part("Baseline", false), written];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// What to do next.
    pub(super) fn advice(&self) -> Vec<&'static str> {
        let any = |status, of_targets| {
            self.findings.iter().any(|f| f.status == status && f.is_target() == of_targets)
        };
        let mut advice = Vec::new();
        if any(Status::Failed, false) {
            if self.inputs.is_empty() {
                advice.push(
                    "No input differs from the baseline's, so the rules themselves have changed.",
                );
            }
            advice.push("If the change is meant, run `fightlab check --accept` on this scenario and commit the baseline.");
        }
        if any(Status::Undecided, true) {
            advice.push("To decide, move the value or its bound, raise --max-fights, or pass --undecided pass|fail.");
        }
        advice
    }

    fn targets(&self, heading: &str, most: usize, pick: impl Fn(&Finding) -> bool) -> Section {
        let aims = by_aim(self.findings.iter().filter(|f| f.is_target() && pick(f)));
        let total = aims.iter().map(Vec::len).sum();
        let columns = &["target", "of", "metric", "is", "interval", "wanted"];
        let mut section = Section::new(heading.into(), columns, 3);
        for finding in in_turn(aims, most) {
            let Kind::Target { target, .. } = &finding.kind else { continue };
            section.push([
                target.clone(),
                finding.subject.clone(),
                finding.metric().into(),
                finding.shown_now(),
                finding.shown_interval(),
                finding.shown_wanted(),
            ]);
            if !finding.remark.is_empty() {
                let [target, remark] = [target, &finding.remark].map(|text| cut(text.clone()));
                let note = format!("{target}, {}: {remark}.", finding.metric());
                section.notes.extend((!section.notes.contains(&note)).then_some(note));
            }
        }
        section.of_total(total)
    }

    /// One row for each metric of each target, with the lowest and highest values that passed.
    fn targets_met(&self, most: usize) -> Section {
        let mut met: IndexMap<_, Vec<&Finding>> = IndexMap::new();
        for finding in self.findings.iter().filter(|finding| finding.status == Status::Passed) {
            if let Kind::Target { target, is_spread, was_undecided: false, .. } = &finding.kind {
                let metric = finding.metric().to_owned() + if *is_spread { " spread" } else { "" };
                met.entry((target, metric, finding.shown_wanted())).or_default().push(finding);
            }
        }
        let columns = &["target", "metric", "checks", "is", "wanted"];
        let mut section = Section::new("Targets met".into(), columns, 2);
        for ((target, metric, wanted), findings) in met.iter_mut().take(most) {
            let estimate = |finding: &Finding| finding.now.map_or(0.0, |now| now.estimate);
            findings.sort_by(|a, b| estimate(a).total_cmp(&estimate(b)));
            let mut ends = vec![findings[0].shown_now(), findings[findings.len() - 1].shown_now()];
            ends.dedup();
            let count = grouped(findings.len() as u64);
            section.push([
                (*target).clone(),
                metric.clone(),
                count,
                ends.join(" to "),
                wanted.clone(),
            ]);
        }
        section.of_total(met.len())
    }

    fn matchups(&self, most: usize) -> Section {
        let changed: Vec<_> =
            self.findings.iter().filter(|f| matches!(f.kind, Kind::CompiledMatchup)).collect();
        let heading = "Matchups that came or went".into();
        let mut section = Section::new(heading, &["matchup", "change"], 2);
        for finding in changed.iter().take(most) {
            section.push([finding.subject.clone(), finding.remark.clone()]);
        }
        section.of_total(changed.len())
    }

    /// Where they do not all fit, each matchup shows its first few metrics, which are the chief ones.
    fn movements(&self, heading: &str, most: usize, pick: impl Fn(&Finding) -> bool) -> Section {
        let mut by_matchup: IndexMap<&str, Vec<&Finding>> = IndexMap::new();
        for finding in &self.findings {
            if matches!(finding.kind, Kind::Drift { stands_out: true, .. }) && pick(finding) {
                by_matchup.entry(&finding.subject).or_default().push(finding);
            }
        }
        let win_rate_move = |findings: &[&Finding]| {
            findings[0]
                .change()
                .filter(|_| findings[0].metric() == "win_rate")
                .map_or(0.0, f64::abs)
        };
        by_matchup.sort_by(|_, a, _, b| win_rate_move(b).total_cmp(&win_rate_move(a)));
        let total = by_matchup.values().map(Vec::len).sum();
        let each = if total <= most { most } else { (most / by_matchup.len()).max(1) };

        let heading = format!("{heading}, in {}", counted(by_matchup.len() as u64, "matchup"));
        let columns = &["matchup", "metric", "was", "is", "change", "tolerance"];
        let mut section = Section::new(heading, columns, 2);
        let shown = by_matchup.values().flat_map(|findings| findings.iter().take(each).enumerate());
        for (index, finding) in shown.take(most) {
            section.push([
                if index == 0 { finding.subject.clone() } else { String::new() },
                finding.metric().into(),
                finding.shown_before(),
                finding.shown_now(),
                finding.shown_change(),
                if finding.status == Status::Reported {
                    String::new()
                } else {
                    finding.shown_tolerance()
                },
            ]);
            let note = format!("{}: {}.", finding.metric(), finding.remark);
            if !finding.remark.is_empty() && !section.notes.contains(&note) {
                section.notes.push(cut(note));
            }
        }
        section.of_total(total)
    }

    fn inputs(&self, most: usize) -> Section {
        let heading = "Inputs that differ from the baseline's".into();
        let mut section = Section::new(heading, &["path", "was", "is"], 3);
        for change in self.inputs.iter().take(most) {
            let [before, now] =
                [&change.before, &change.now].map(|value| value.clone().unwrap_or("(none)".into()));
            section.push([change.path.clone(), before, now]);
        }
        section.of_total(self.inputs.len())
    }
}

impl Finding {
    /// Its status, but with all that lets a check pass as one.
    pub(super) fn gating(&self) -> Status {
        self.status.max(Status::Reported)
    }

    pub(super) fn is_target(&self) -> bool {
        matches!(self.kind, Kind::Target { .. })
    }

    pub(super) fn metric(&self) -> &str {
        self.metric.as_ref().map_or("", |metric| &metric.name)
    }
}
