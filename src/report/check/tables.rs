//! What a person reads of one scenario: a few short tables, failures first, however large it is.

use indexmap::IndexMap;

use super::figures;
use super::sentences::remark;
use crate::commands::check::{ScenarioResult, Status, TestKind, TestResult};
use crate::report::number::grouped;
use crate::report::page::round_robin;
use crate::report::table::text::{TextTable, cut};
use crate::report::text::counted;
use crate::stats::sequential::Verdict;

impl TextTable {
    /// Says how many rows there would have been.
    fn of_total(mut self, total: usize) -> Self {
        if total > self.rows.len() {
            let more = grouped((total - self.rows.len()) as u64);
            self.notes.insert(0, format!("And {more} more; --json FILE has them all."));
        }
        self
    }
}

/// Groups tests by their target, if any, and their metric. Each group has its worst first.
pub(super) fn by_target_and_metric<'a>(
    tests: impl Iterator<Item = &'a TestResult>,
) -> Vec<Vec<&'a TestResult>> {
    let mut groups: IndexMap<_, Vec<&TestResult>> = IndexMap::new();
    for test in tests {
        let target = match &test.kind {
            TestKind::Target { target, statistic, band, .. } => {
                Some((target, *statistic, <[f64; 2]>::from(band.ends()).map(f64::to_bits)))
            }
            _ => None,
        };
        groups.entry((target, test.metric_name())).or_default().push(test);
    }
    for tests in groups.values_mut() {
        tests.sort_by(|a, b| severity(b).cmp(&severity(a)).then(b.excess().total_cmp(&a.excess())));
    }
    groups.into_values().collect()
}

/// Gives the tables that have anything to say, with at most `most` rows each.
pub(super) fn tables(scenario: &ScenarioResult, most: usize) -> Vec<TextTable> {
    let is_open = TestResult::is_undecided;
    let missed = |test: &TestResult| test.status == Status::Failed && !is_open(test);
    let drifted = |test: &TestResult| missed(test) || test.status == Status::Accepted;
    let ungated = |test: &TestResult| test.status == Status::Reported && !is_open(test);
    let is_reviewed = scenario.since.as_ref().is_some_and(|since| since.covers_drift);
    let unless_reviewed = if is_reviewed { 0 } else { most };
    let mut tables = vec![
        targets(scenario, "Targets missed", most, missed),
        matchups(scenario, unless_reviewed),
        drifts(scenario, "Moved from the baseline", unless_reviewed, drifted),
        targets(scenario, "Targets too close to call", most, is_open),
        drifts(scenario, "May have moved", most, is_open),
        changed_inputs(scenario, unless_reviewed),
        drifts(scenario, "Differs, but is not gated", most, ungated),
        targets_met(scenario, most),
    ];
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn targets(
    scenario: &ScenarioResult,
    heading: &str,
    most: usize,
    pick: impl Fn(&TestResult) -> bool,
) -> TextTable {
    let groups =
        by_target_and_metric(scenario.tests.iter().filter(|test| test.is_target() && pick(test)));
    let total = groups.iter().map(Vec::len).sum();
    let columns = &["target", "of", "metric", "is", "interval", "wanted"];
    let mut table = TextTable::new(heading, columns, 3);
    for test in round_robin(groups, most) {
        let TestKind::Target { target, statistic, evidence, .. } = &test.kind else { continue };
        table.push([
            target.clone(),
            test.subject.clone(),
            test.metric_name().into(),
            figures::now(test),
            figures::interval(test),
            figures::band(test),
        ]);
        let remark = remark(test);
        if !remark.is_empty() {
            let mut about = format!("{}, {}", cut(target), test.metric_name());
            // Evidence belongs to one row, and a target may have several.
            if evidence.is_some() && statistic.key() != Some(&test.subject) {
                about += &format!(", {}", cut(&test.subject));
            }
            let note = format!("{about}: {}.", cut(&remark));
            table.notes.extend((!table.notes.contains(&note)).then_some(note));
        }
    }
    table.of_total(total)
}

/// Gives one row for each metric of each target, with the lowest and highest values that passed.
fn targets_met(scenario: &ScenarioResult, most: usize) -> TextTable {
    let mut met: IndexMap<_, Vec<&TestResult>> = IndexMap::new();
    for test in scenario.tests.iter().filter(|test| test.status == Status::Passed) {
        if let TestKind::Target { target, statistic, verdict: Verdict::Pass, .. } = &test.kind {
            let metric = statistic.title(test.metric_name());
            met.entry((target, metric, figures::band(test))).or_default().push(test);
        }
    }
    let columns = &["target", "metric", "checks", "is", "wanted"];
    let mut table = TextTable::new("Targets met", columns, 2);
    for ((target, metric, wanted), tests) in met.iter_mut().take(most) {
        let estimate = |test: &TestResult| test.value.map_or(0.0, |now| now.estimate);
        tests.sort_by(|a, b| estimate(a).total_cmp(&estimate(b)));
        let mut ends = vec![figures::now(tests[0]), figures::now(tests[tests.len() - 1])];
        ends.dedup();
        let count = grouped(tests.len() as u64);
        table.push([(*target).clone(), metric.clone(), count, ends.join(" to "), wanted.clone()]);
    }
    table.of_total(met.len())
}

fn matchups(scenario: &ScenarioResult, most: usize) -> TextTable {
    let changed =
        scenario.tests.iter().filter(|test| matches!(test.kind, TestKind::Matchup { .. }));
    let mut table = TextTable::new("Matchups that came or went", &["matchup", "change"], 2);
    for test in changed.clone().take(most) {
        table.push([test.subject.clone(), remark(test)]);
    }
    table.of_total(changed.count())
}

/// Where they do not all fit, each matchup shows its first few metrics, which are the chief ones.
fn drifts(
    scenario: &ScenarioResult,
    heading: &str,
    most: usize,
    pick: impl Fn(&TestResult) -> bool,
) -> TextTable {
    let mut by_matchup: IndexMap<&str, Vec<&TestResult>> = IndexMap::new();
    for test in &scenario.tests {
        if matches!(test.kind, TestKind::Drift { stands_out: true, .. }) && pick(test) {
            by_matchup.entry(&test.subject).or_default().push(test);
        }
    }
    let win_rate_move = |tests: &[&TestResult]| {
        tests[0].change().filter(|_| tests[0].metric_name() == "win_rate").map_or(0.0, f64::abs)
    };
    by_matchup.sort_by(|_, a, _, b| win_rate_move(b).total_cmp(&win_rate_move(a)));
    let total = by_matchup.values().map(Vec::len).sum();
    let each = if total <= most { most } else { (most / by_matchup.len()).max(1) };

    let heading = format!("{heading}, in {}", counted(by_matchup.len() as u64, "matchup"));
    let columns = &["matchup", "metric", "was", "is", "change", "tolerance"];
    let mut table = TextTable::new(&heading, columns, 2);
    let shown = by_matchup.values().flat_map(|tests| tests.iter().take(each).enumerate());
    for (index, test) in shown.take(most) {
        table.push([
            if index == 0 { test.subject.clone() } else { String::new() },
            test.metric_name().into(),
            figures::before(test),
            figures::now(test),
            figures::change(test),
            if test.status == Status::Reported { String::new() } else { figures::tolerance(test) },
        ]);
        let remark = remark(test);
        let note = format!("{}: {remark}.", test.metric_name());
        if !remark.is_empty() && !test.is_undecided() && !table.notes.contains(&note) {
            table.notes.push(cut(&note));
        }
    }
    table.of_total(total)
}

fn changed_inputs(scenario: &ScenarioResult, most: usize) -> TextTable {
    let heading = "Inputs that differ from the baseline's";
    let mut table = TextTable::new(heading, &["path", "was", "is"], 3);
    for change in scenario.changed_inputs.iter().take(most) {
        let [before, now] =
            [&change.before, &change.now].map(|value| value.clone().unwrap_or("(none)".into()));
        table.push([change.path.clone(), before, now]);
    }
    table.of_total(scenario.changed_inputs.len())
}

/// Ranks a test by its status, with all the statuses that need no attention as one.
pub(super) fn severity(test: &TestResult) -> Status {
    test.status.max(Status::Reported)
}
