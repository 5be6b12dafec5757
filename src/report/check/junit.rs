//! The report as JUnit XML: a suite for each scenario, and a test for each finding.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{CheckReport, Checked, Status};
use crate::report::text::printable;

impl CheckReport {
    pub fn junit(&self) -> String {
        let mut report = Report::new("fightlab check");
        report.add_test_suites(self.scenarios.iter().map(suite));
        report.to_string().expect("writing to memory cannot fail")
    }
}

fn suite(checked: &Checked) -> TestSuite {
    let mut suite = TestSuite::new(line(&checked.name));
    let mut add = |name: &str, status: Status, message: &str, details: &str| {
        let mut outcome = match status {
            Status::Passed | Status::Accepted => TestCaseStatus::success(),
            Status::Reported => TestCaseStatus::skipped(),
            Status::Failed | Status::Undecided => {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            }
            Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let details: Vec<String> = details.lines().map(line).collect();
        outcome
            .set_type(status.word())
            .set_message(line(message))
            .set_description(details.join("\n"));
        let mut case = TestCase::new(line(name), outcome);
        case.set_classname(line(&checked.name));
        suite.add_test_case(case);
    };
    if let Some(error) = &checked.error {
        add("scenario", Status::Error, error.lines().next().unwrap_or_default(), error);
    }
    for finding in &checked.findings {
        let message = finding.message();
        add(&finding.test, finding.status, &message, &message);
    }
    let changes = checked.inputs.iter().map(|change| {
        let [before, now] = [&change.before, &change.now].map(|v| v.as_deref().unwrap_or("(none)"));
        line(&format!("{} was {before} and is {now}", change.path)) + "\n"
    });
    if !checked.inputs.is_empty() {
        suite.set_system_out(changes.collect::<String>());
    }
    suite
}

/// XML has no way to write the two noncharacters, nor most control characters.
fn line(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
