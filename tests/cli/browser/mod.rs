//! The reports in a real browser: `cargo test --test cli browser -- --ignored`.

mod chromium;
mod report;
mod studio;

use chromium::Chromium;

use crate::harness::*;
use crate::pages::PAGES;
use crate::report::{AWKWARD, TARGETS, tagged};

const PHONE: u32 = 360;
const DESKTOP: u32 = 1280;

const OPEN_MATCHUP: &str = "document.querySelector('#matchup h2')?.textContent ?? null";

/// It loads in silence, draws something, needs no sideways scrolling and has a dark look.
fn assert_sound(browser: &mut Chromium, project: &Project, page: &str, width: u32) {
    browser.load(&project.path(page), width);
    assert_eq!(browser.evaluate("document.querySelectorAll('img, u').length"), 0);
    assert_eq!(
        browser.evaluate(
            "[...document.querySelectorAll('svg, table')].some(it => it.checkVisibility())"
        ),
        true
    );
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    assert_eq!(
        browser.evaluate(
            r"/\b(NaN|inf|undefined|null)\b/.test(document.querySelector('#page').innerHTML)"
        ),
        false
    );
    let [light, dark] = ["light", "dark"].map(|scheme| {
        browser.prefer(scheme);
        browser.evaluate("getComputedStyle(document.body).backgroundColor")
    });
    assert_ne!(light, dark);
    assert_eq!(browser.complaints(), [0; 0], "{page}");
}

#[test]
#[ignore = "needs Chromium"]
fn a_cell_leads_to_its_matchup_and_back() {
    let mut browser = Chromium::start();
    for (scenario, title) in [
        (format!("{ROSTER}{TARGETS}"), "cleric vs imp"),
        (AWKWARD.into(), "=1+1 vs <b>Fée</b> & \"<img src=x>\""),
        (tagged(40, 50), "h39 vs m49"),
    ] {
        let project = Project::with(&scenario);
        project.ok("run --out out");
        for width in [PHONE, DESKTOP] {
            assert_sound(&mut browser, &project, "out/report.html", width);
            assert!(browser.evaluate(OPEN_MATCHUP).is_null());
            browser.evaluate(&format!(
                "[...document.querySelectorAll('.cell')].find(it => it.title.startsWith({})).id = 'it'",
                serde_json::json!(format!("{title}: "))
            ));
            browser.click("#it");
            assert_eq!(browser.evaluate(OPEN_MATCHUP), title);
            browser.click("#matchup .close");
            assert!(browser.evaluate(OPEN_MATCHUP).is_null());
            assert_eq!(browser.complaints(), [0; 0]);
        }
    }
}

#[test]
#[ignore = "needs Chromium"]
fn every_kind_of_report_loads_in_silence() {
    let mut browser = Chromium::start();
    let project = Project::with(&format!("{ROSTER}{TARGETS}"));
    for (command, page) in PAGES {
        project.verdict(command);
        assert_sound(&mut browser, &project, page, PHONE);
        assert_sound(&mut browser, &project, page, DESKTOP);
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_request_or_an_error_would_be_noticed() {
    let mut browser = Chromium::start();
    let project = Project::empty();
    project.write("local.css", "");
    for page in ["<link rel=stylesheet href=local.css>", "<svg><path d=M0,NaN /></svg>"] {
        project.write("page.html", page);
        browser.load(&project.path("page.html"), DESKTOP);
        assert!(!browser.complaints().is_empty(), "{page}");
    }
}
