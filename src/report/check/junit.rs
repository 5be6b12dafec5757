//! The report as JUnit XML: a suite for each scenario, and a case for each test.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::sentences::message;
use crate::commands::check::{Outcome, ScenarioResult, Status};
use crate::report::text::printable;

pub(crate) fn junit(outcome: &Outcome) -> String {
    let mut report = Report::new("fightlab check");
    report.add_test_suites(outcome.scenarios.iter().map(suite));
    report.to_string().expect("writing to memory cannot fail")
}

fn suite(scenario: &ScenarioResult) -> TestSuite {
    let mut suite = TestSuite::new(line(&scenario.name));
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
        case.set_classname(line(&scenario.name));
        suite.add_test_case(case);
    };
    if let Some(error) = &scenario.error {
        add("scenario", Status::Error, error.lines().next().unwrap_or_default(), error);
    }
    for test in &scenario.tests {
        let message = message(test);
        add(&test.name, test.status, &message, &message);
    }
    let changes = scenario.changed_inputs.iter().map(|change| {
        let [before, now] = [&change.before, &change.now].map(|v| v.as_deref().unwrap_or("(none)"));
        line(&format!("{} was {before} and is {now}", change.path)) + "\n"
    });
    if !scenario.changed_inputs.is_empty() {
        suite.set_system_out(changes.collect::<String>());
    }
    suite
}

/// XML has no way to write the two noncharacters, nor most control characters.
fn line(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
