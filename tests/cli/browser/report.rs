//! Using a run's report: regrouping, filtering, sorting, the keyboard, and a new model.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::chromium::Chromium;
use super::{DESKTOP, OPEN_MATCHUP};
use crate::harness::*;
use crate::report::{items, tagged};

const CELLS: &str = "[...document.querySelectorAll('.heat .cell')].map(it => it.title)";

fn opened(scenario: &str, flags: &str) -> (Project, Chromium) {
    let (project, mut browser) = (Project::with(scenario), Chromium::start());
    project.ok(&format!("run --out out {flags}"));
    browser.load(&project.path("out/report.html"), DESKTOP);
    (project, browser)
}

fn choose(browser: &mut Chromium, picker: &str, value: &str) {
    browser.evaluate(&format!(
        "{{ const it = document.querySelector('select[name=\"{picker}\"]');
            it.value = {}; it.dispatchEvent(new Event('change')) }}",
        json!(value)
    ));
}

/// Reads the number after the last `: ` of a tooltip.
fn figure_in(title: &Value) -> f64 {
    let figure = title.as_str().unwrap().rsplit(": ").next().unwrap();
    figure.split([',', '%']).next().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs Chromium"]
fn regrouping_gives_the_means_of_by_and_the_address_keeps_the_view() {
    let (project, mut browser) = opened(&tagged(9, 30), "");
    for (picker, value) in
        [("rows", "hero.build"), ("columns", "foe.tier"), ("metric", "rounds_mean")]
    {
        choose(&mut browser, picker, value);
    }
    let groups = project.table("run --by hero.build,foe.tier --metric rounds_mean --no-files");
    let cells = browser.evaluate(CELLS);
    assert_eq!(items(&cells).len(), 9);
    for (cell, group) in items(&cells).iter().zip(&groups) {
        let subject = format!("{}, tier {}: ", group["hero.build"], group["foe.tier"]);
        assert!(cell.as_str().unwrap().starts_with(&subject), "{cell}");
        assert!((figure_in(cell) / number(group, "rounds_mean") - 1.0).abs() < 0.005, "{cell}");
    }
    let hovers = browser.evaluate("document.querySelector('#lines .hover').textContent");
    assert!(hovers.as_str().unwrap().starts_with("At 0\nmelee: "), "{hovers}");
    let first = json!(hovers.as_str().unwrap().lines().nth(1));
    assert_eq!(figure_in(&first), figure_in(&cells[0]));

    let address = browser.evaluate("location.pathname + location.hash");
    let mut other = Chromium::start();
    other.load(&PathBuf::from(address.as_str().unwrap()), DESKTOP);
    assert_eq!(other.evaluate(CELLS), cells);

    // A cell of several matchups leads to them: three heroes against ten monsters.
    browser.click(".heat .cell");
    assert_eq!(items(&browser.evaluate(CELLS)).len(), 30);
    browser.click("#table th:nth-child(2) button");
    let listed = browser
        .evaluate("[...document.querySelectorAll('#table td:nth-child(2)')].map(it => it.title)");
    let listed = Vec::from_iter(items(&listed).iter().map(figure_in));
    assert!(listed.is_sorted_by(|a, b| a >= b) && listed[0] > listed[11], "{listed:?}");
    assert_eq!(browser.complaints(), [0; 0]);
}

#[test]
#[ignore = "needs Chromium"]
fn colour_is_centred_on_the_band_and_a_sweep_has_each_point_where_it_belongs() {
    let scenario = format!("{ROSTER}[[targets]]\nwin_rate = {{ min = 0.6, max = 0.8 }}");
    let sweeps = "--sweep heroes.knight.vit=1000:1300:50 --sweep monsters.ogre.power=400:470:10";
    let (project, mut browser) = opened(&scenario, &format!("--hero knight --foe ogre {sweeps}"));
    let cells = browser.evaluate(CELLS);
    let looks = browser
        .evaluate("[...document.querySelectorAll('.heat .cell')].map(it => it.classList[1])");
    let summary = project.rows("out/summary.csv");
    assert_eq!(items(&cells).len(), summary.len());
    for (at, row) in summary.iter().enumerate() {
        let rate = number(row, "win_rate");
        assert!((figure_in(&cells[at]) - rate * 100.0).abs() < 0.051, "{}", cells[at]);
        assert_eq!(
            looks[at],
            ["below", "within", "above"][usize::from(rate >= 0.6) + usize::from(rate > 0.8)]
        );
    }
}

#[test]
#[ignore = "needs Chromium"]
fn the_keyboard_opens_a_matchup_which_a_new_model_leaves_open() {
    let (_project, mut browser) = opened(ROSTER, "");
    browser.evaluate("document.querySelector('.heat [tabindex=\"0\"]').focus()");
    ["ArrowDown", "ArrowRight", "Enter"].into_iter().for_each(|key| browser.press(key));
    assert_eq!(browser.evaluate(OPEN_MATCHUP), "cleric vs imp");
    assert_eq!(browser.evaluate("document.activeElement.id"), "matchup");

    browser.click("#matchup details.part summary");
    let after = browser.evaluate(
        "{ const model = structuredClone(shown.model), drawer = document.querySelector('#matchup');
           const focus = document.activeElement, place = focus.getBoundingClientRect().top;
           model.metrics[0].values[3] = 0.25;
           model.metrics[0].changes = [null, null, null, { value: -0.125, bounds: [-0.135, -0.115] }];
           fightlab.show(model);
           [drawer.scrollTop > 0, Math.abs(focus.getBoundingClientRect().top - place) < 2, document.activeElement === focus,
            ...['details.part', '.tiles b', '.tiles .change'].map(it => drawer.querySelector(it)).map(it => it.open ?? it.textContent)] }",
    );
    assert_eq!(after, json!([true, true, true, true, "25.0%", "−12.5 ±1.0 points"]));

    browser.press("Escape");
    assert!(browser.evaluate(OPEN_MATCHUP).is_null());
    assert_eq!(browser.evaluate("document.activeElement.textContent"), "25−12.5");
    assert_eq!(browser.complaints(), [0; 0]);
}
