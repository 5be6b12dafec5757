use std::cell::RefCell;

use serde_json::json;
use tempfile::TempDir;

use super::*;
use crate::commands::fixtures::context;
use crate::commands::{CommandError, Overrides};
use crate::engine::{Interrupted, MAX_FIGHTS};
use crate::stats::sequential::Verdict;

/// Fights of one round, in which the first blow that lands kills and the monsters never miss. By the
/// rules of hitting, the hero beats `even` in exactly 50 fights of 100, and `wall` in none.
const COINS: &str = "
rules = 'grinweld'
fights = 2000
heroes.ace = { vit = 1, dex = 101, weapon_mastery = 100 }
monsters.even = { health = 1, power = 1, dex = 220 }
monsters.wall = { health = 1, power = 1, dex = 99_999 }
";

const ON_ITS_BOUND: &str = "[[targets]]\nfoe = 'even'\nwin_rate.min = 0.5\n";

/// Asks to check a folder of scenarios, each of them [`COINS`] with more lines.
fn request_for(files: &[(&str, &str)]) -> (TempDir, Request) {
    let folder = TempDir::new().unwrap();
    for (name, more) in files {
        std::fs::write(folder.path().join(name), format!("{COINS}{more}")).unwrap();
    }
    let request = Request {
        paths: vec![folder.path().into()],
        overrides: Overrides::default(),
        baseline: BaselineMode::Enforce,
        max_fights: 20_000,
        undecided: Verdict::Undecided,
    };
    (folder, request)
}

#[test]
fn a_request_gives_the_verdicts_that_follow_from_the_odds() {
    let targets = "
        [[targets]]
        name = 'fair'
        foe = 'even'
        win_rate = { min = 0.4, max = 0.6 }
        [[targets]]
        foe = 'wall'
        win_rate.min = 0.1
        ttk_mean.max = 3
    ";
    let targets = format!("{targets}{ON_ITS_BOUND}");
    let files = [("a.toml", "colour = 1"), ("b.toml", &targets), ("c.baseline.csv", "")];
    let (folder, mut request) = request_for(&files);
    request.paths.push(folder.path().join("a.toml"));
    let context = context();
    let outcome = json!(request.prepare(&context).unwrap().execute(&context).unwrap());

    let (refused, checked) = (&outcome["scenarios"][0], &outcome["scenarios"][1]);
    assert_eq!([&outcome, refused, checked].map(|it| &it["status"]), ["error", "error", "failed"]);
    assert!(refused["error"].as_str().unwrap().contains("colour"), "{refused}");
    let orphan = outcome["scenarios"][2]["error"].as_str().unwrap();
    assert!(orphan.contains("c.baseline.csv has no scenario"), "{orphan}");
    let tests = checked["tests"].as_array().unwrap();
    let statuses: Vec<_> = tests.iter().map(|test| &test["status"]).collect();
    assert_eq!(statuses, ["passed", "failed", "failed", "undecided"]);
    assert_eq!(tests[0]["name"], "target fair: ace vs even: win_rate");
    assert_eq!(tests[0]["metric"], json!({ "name": "win_rate", "scale": "share" }));
    assert_eq!(tests[0]["band"], json!({ "min": 0.4, "max": 0.6 }));
    let [low, high] = ["low", "high"].map(|end| tests[0]["value"][end].as_f64().unwrap());
    assert!(0.4 < low && low < 0.5 && 0.5 < high && high < 0.6, "{low} to {high}");
    assert_eq!(tests[1]["value"]["estimate"], 0.0);
    assert_eq!(tests[2]["why_undefined"], "no wins in 20,000 fights of ace vs wall");
}

#[test]
fn accepting_writes_nothing_and_a_baseline_that_cannot_be_saved_is_an_error() {
    let (folder, request) = request_for(&[("a.toml", ON_ITS_BOUND)]);
    let request = Request { baseline: BaselineMode::Accept, undecided: Verdict::Pass, ..request };
    let context = context();
    let mut outcome = request.prepare(&context).unwrap().execute(&context).unwrap();
    assert_eq!((outcome.status, folder.path().read_dir().unwrap().count()), (Status::Passed, 1));

    let offered = RefCell::new(Vec::new());
    outcome.save_baselines(&context, |path, baseline| {
        offered.borrow_mut().push((path.to_owned(), baseline.matchups[1]["win_rate"].value));
        Err(CommandError::Message("the disk is full".into()))
    });
    assert_eq!(offered.take(), [(folder.path().join("a.baseline.csv"), Some(0.0))]);
    assert_eq!(outcome.status, Status::Error);
    assert_eq!(outcome.scenarios[0].error.as_deref(), Some("error: the disk is full"));
}

#[test]
fn another_thread_sees_progress_and_cancels() {
    // A value on its bound is never decided, so only cancelling ends this check.
    let (_folder, request) = request_for(&[("a.toml", ON_ITS_BOUND)]);
    let context = context();
    let plan = Request { max_fights: MAX_FIGHTS, ..request }.prepare(&context).unwrap();
    assert_eq!(context.progress().done, 0);
    let result = std::thread::scope(|scope| {
        let worker = scope.spawn(|| plan.execute(&context));
        while context.progress().done == 0 && !worker.is_finished() {
            std::thread::yield_now();
        }
        context.control.stop();
        worker.join().unwrap()
    });
    assert!(matches!(result, Err(CommandError::Interrupted(Interrupted::OnRequest))));
    assert!(context.progress().done > 0);
}
