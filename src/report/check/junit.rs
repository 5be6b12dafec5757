//! The report as JUnit XML, written case by case: a suite for each scenario, and a case for each test.

use std::io::{self, Write};

use quick_xml::events::{BytesDecl, BytesText, Event};
use quick_xml::writer::Writer;

use super::sentences::message;
use crate::commands::check::{Outcome, ScenarioResult, Status};
use crate::report::table::text::cut;
use crate::report::text::printable;

const TITLE: &str = "fightlab check";

type Xml<'a> = Writer<&'a mut dyn Write>;

pub(crate) fn junit(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    // The warnings of no scenario need a suite of their own.
    let mut general = ScenarioResult::default();
    (general.name, general.warnings) = (TITLE.into(), outcome.warnings.clone());
    let suites =
        || outcome.scenarios.iter().chain(Some(&general).filter(|it| !it.warnings.is_empty()));
    let [tests, skipped, failures, errors] = counts(suites());
    let mut xml = Writer::new_with_indent(out, b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites")
        .with_attributes([("name", TITLE), ("tests", &*tests), ("skipped", &*skipped)])
        .with_attributes([("failures", &*failures), ("errors", &*errors)])
        .write_inner_content(|xml| suites().try_for_each(|scenario| write_suite(xml, scenario)))?;
    xml.write_indent()
}

/// Names the element that marks a case which did not pass.
fn marker(status: Status) -> Option<&'static str> {
    match status {
        Status::Passed | Status::Accepted => None,
        Status::Reported => Some("skipped"),
        Status::Failed | Status::Undecided => Some("failure"),
        Status::Error => Some("error"),
    }
}

/// Counts all the cases, and then the skipped ones, the failures and the errors.
fn counts<'a>(scenarios: impl Iterator<Item = &'a ScenarioResult>) -> [String; 4] {
    let mut counts = [0; 4];
    for scenario in scenarios {
        let (warnings, errors) = (scenario.warnings.len(), usize::from(scenario.error.is_some()));
        let marked =
            |name| scenario.tests.iter().filter(|test| marker(test.status) == Some(name)).count();
        counts[0] += scenario.tests.len() + warnings + errors;
        counts[1] += marked("skipped") + warnings;
        counts[2] += marked("failure");
        counts[3] += errors;
    }
    counts.map(|count: usize| count.to_string())
}

fn write_suite(xml: &mut Xml<'_>, scenario: &ScenarioResult) -> io::Result<()> {
    let [tests, skipped, failures, errors] = counts([scenario].into_iter());
    let name = line(&scenario.name);
    xml.create_element("testsuite")
        .with_attributes([("name", &*name), ("tests", &*tests), ("skipped", &*skipped)])
        .with_attributes([("errors", &*errors), ("failures", &*failures)])
        .write_inner_content(|xml| write_cases(xml, &name, scenario))
        .map(drop)
}

fn write_cases(xml: &mut Xml<'_>, suite: &str, scenario: &ScenarioResult) -> io::Result<()> {
    if let Some(error) = &scenario.error {
        write_case(xml, suite, "scenario", Status::Error, error)?;
    }
    // GitLab shows neither a suite's output nor a passed case's, but it does show why a case was skipped.
    for (index, warning) in scenario.warnings.iter().enumerate() {
        let name = format!("warning {}: {}", index + 1, cut(first_line(warning)));
        write_case(xml, suite, &name, Status::Reported, warning)?;
    }
    for test in &scenario.tests {
        let details = marker(test.status).map(|_| line(&message(test))).unwrap_or_default();
        write_case(xml, suite, &test.name, test.status, &details)?;
    }
    if !scenario.changed_inputs.is_empty() {
        let changes = scenario.changed_inputs.iter().map(|change| {
            let [before, now] =
                [&change.before, &change.now].map(|value| value.as_deref().unwrap_or("(none)"));
            line(&format!("{} was {before} and is {now}", change.path)) + "\n"
        });
        let changes: String = changes.collect();
        xml.create_element("system-out").write_text_content(BytesText::new(&changes))?;
    }
    Ok(())
}

fn write_case(
    xml: &mut Xml<'_>,
    suite: &str,
    name: &str,
    status: Status,
    details: &str,
) -> io::Result<()> {
    let case = xml.create_element("testcase");
    let case = case.with_attributes([("name", &*line(name)), ("classname", suite)]);
    let Some(marker) = marker(status) else { return case.write_empty().map(drop) };
    let details = details.lines().map(line).collect::<Vec<_>>().join("\n");
    let write_marker = |xml: &mut Xml<'_>| {
        xml.create_element(marker)
            .with_attributes([("message", first_line(&details)), ("type", status.word())])
            .write_text_content(BytesText::new(&details))
            .map(drop)
    };
    case.write_inner_content(write_marker).map(drop)
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default()
}

/// XML has no way to write the two noncharacters, nor most control characters.
fn line(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
