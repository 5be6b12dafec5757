//! The studio's page, used with the mouse and the keyboard.

use std::net::TcpListener;
use std::process::Command;

use serde_json::json;

use super::chromium::Chromium;
use super::{DESKTOP, PHONE};
use crate::harness::*;
use crate::studio::{DUEL, Studio};

const REST: &str = r#"
[monsters."</script><img src=x>"]
extends = "ogre"
power = 500

[[targets]]
name = "<b>a hard ogre</b>"
foe = "ogre"
win_rate = { min = 0.2, max = 0.4 }

[tune]
"monsters.ogre.power" = { min = 100, max = 2000 }
"#;

const SLIDER: &str = ".slider [type=range]";

fn shows(browser: &mut Chromium, selector: &str, words: &str) {
    let (selector, words) = (json!(selector), json!(words));
    browser.wait_until(&format!(
        "[...document.querySelectorAll({selector})].some(it => it.checkVisibility() && it.textContent.includes({words}))"
    ));
}

fn first_box(browser: &mut Chromium) -> String {
    browser
        .evaluate("document.querySelector('.slider [type=number]').value")
        .as_str()
        .unwrap()
        .into()
}

/// The tooltip of the map's first cell has the win rate to a tenth of a percent.
fn assert_shows_the_run(browser: &mut Chromium, project: &Project, flags: &str) {
    let win_rate = number(&project.table(&format!("run --no-files {flags}"))[0], "win_rate");
    shows(browser, "#progress", "Up to date");
    let title = browser.evaluate("document.querySelector('button.cell').title");
    let shown: f64 =
        title.as_str().unwrap().split([':', '%']).nth(1).unwrap().trim().parse().unwrap();
    assert!((shown - win_rate * 100.0).abs() <= 0.0501, "{title}, not {win_rate}");
}

fn assert_quiet(browser: &mut Chromium, studio: &Studio) {
    let mut complaints = browser.complaints();
    let own = format!("http://{}/", studio.host());
    complaints.retain(|it| {
        !it["params"]["request"]["url"].as_str().is_some_and(|url| url.starts_with(&own))
    });
    assert_eq!(complaints, [0; 0]);
    assert_eq!(browser.evaluate("document.querySelectorAll('img').length"), 0);
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
}

#[test]
#[ignore = "needs Chromium"]
fn a_designer_drags_tunes_saves_and_survives_a_broken_save_and_a_restart() {
    let scenario = format!("{DUEL}{REST}");
    let project = Project::with(&scenario);
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let start = || Studio::start(&mut project.command(&format!("studio --no-open --port {port}")));
    let (mut studio, mut browser) = (start(), Chromium::start());
    browser.visit(&studio.address, DESKTOP);
    shows(&mut browser, ".slider", "monsters.ogre.power");
    assert_shows_the_run(&mut browser, &project, "");
    shows(&mut browser, "main", "</script><img src=x>");

    browser.drag(SLIDER, &[0.17, 0.2, 0.24, 0.27]);
    let power = first_box(&mut browser);
    assert!((550..650).contains(&power.parse::<u32>().unwrap()), "{power}");
    let set = format!("--set monsters.ogre.power={power}");
    browser.wait_until(&format!(
        "document.querySelector('#changes pre').textContent.includes('power={power}')"
    ));
    assert_shows_the_run(&mut browser, &project, &set);
    browser.click("#undo");
    shows(&mut browser, "#progress", "saved file");
    browser.click("#redo");
    shows(&mut browser, "#progress", "1 unsaved change");
    assert_quiet(&mut browser, &studio);

    browser.visit(&studio.address, DESKTOP);
    shows(&mut browser, ".slider", "saved 420");
    assert_eq!(first_box(&mut browser), power);
    browser.click("button.cell");
    shows(&mut browser, "#matchup dd", &power);
    browser.click("#matchup .close");

    project.write("fightlab.toml", &scenario.replace("dex = 100", "dex = '</script>'"));
    shows(&mut browser, "#trouble", "dex = '</script>'");
    assert_eq!(browser.evaluate("document.querySelector('button.cell').checkVisibility()"), true);
    project.write("fightlab.toml", &scenario);
    browser.wait_until("document.querySelector('#trouble').hidden");
    assert_shows_the_run(&mut browser, &project, &set);

    browser.click("#tune");
    shows(&mut browser, "#notice", "All targets are met");
    shows(&mut browser, "#progress", "Up to date");
    browser.click("#save");
    shows(&mut browser, "#review", "monsters.ogre.power");
    assert_eq!(project.read("fightlab.toml"), scenario);
    browser.click("#confirm");
    shows(&mut browser, "#notice", "Wrote 1 value to fightlab.toml");
    shows(&mut browser, "#progress", "saved file");
    assert_eq!(project.read("fightlab.toml"), scenario.replace("420", &first_box(&mut browser)));
    project.ok("check");
    assert_shows_the_run(&mut browser, &project, "");

    browser.click("#search");
    browser.type_text("img dex");
    shows(&mut browser, ".slider", r#""</script><img src=x>".dex"#);
    browser.evaluate(&format!("document.querySelector({}).focus()", json!(SLIDER)));
    browser.press("ArrowRight");
    shows(&mut browser, "#progress", "1 unsaved change");
    Command::new("sh").args(["-c", &format!("kill -INT {}", studio.child.id())]).status().unwrap();
    assert_eq!(studio.child.wait().unwrap().code(), Some(130));
    shows(&mut browser, "#trouble", "The studio has stopped");
    shows(&mut browser, "#trouble", ".dex=101");
    assert_quiet(&mut browser, &studio);

    let mut studio = start();
    browser.visit(&studio.address, PHONE);
    shows(&mut browser, "#earlier", "1 unsaved change");
    browser.click("#restore");
    shows(&mut browser, "#progress", "1 unsaved change");
    browser.click("#open-fight");
    shows(&mut browser, "#fight-log", "knight vs ogre: fight 0");
    browser.click("#step-on");
    shows(&mut browser, "#fight-log mark", "Round 1");
    assert_quiet(&mut browser, &studio);

    // A server that is killed cannot say so.
    studio.child.kill().unwrap();
    shows(&mut browser, "#trouble", "The studio has stopped");
}
