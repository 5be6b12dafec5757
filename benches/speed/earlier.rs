//! Whole runs against those of an earlier build, which `FIGHTLAB_EARLIER` names.

use std::cell::RefCell;
use std::env;
use std::path::PathBuf;

use crate::command::{FIGHTLAB, Run};
use crate::race::{Contender, race};

/// These are the release's own copies, which both builds can read.
const FOLDER: &str = "tests/compat/af5c74b/scenarios";

const SCENARIOS: [(&str, &str); 8] = [
    ("grinweld/reference.toml", "--fights 4e6"),
    ("grinweld/launch.toml", ""),
    ("stoneshard/builds.toml", ""),
    ("helbreath/builds.toml", ""),
    ("custom/reference.toml", "--fights 2e6"),
    ("custom/d20.toml", ""),
    ("custom/arpg.toml", ""),
    ("custom/tactics.toml", ""),
];

/// `FIGHTLAB_SCENARIOS` may list other scenarios in place of these, as `PATH` lists folders.
pub fn runs() {
    let Some(earlier) = env::var_os("FIGHTLAB_EARLIER") else {
        return println!("  not timed: set FIGHTLAB_EARLIER to the program of an earlier build");
    };
    let scenarios = match env::var_os("FIGHTLAB_SCENARIOS") {
        Some(paths) => Vec::from_iter(env::split_paths(&paths).map(|path| (path, ""))),
        None => SCENARIOS.map(|(name, flags)| (PathBuf::from(FOLDER).join(name), flags)).into(),
    };
    println!("  {:<28}{:>12}{:>12}   times as fast", "one thread", "earlier, s", "now, s");
    for (path, flags) in scenarios {
        let (path, flags) = (path.to_str().unwrap(), format!("--threads 1 {flags}"));
        let contender = |program| -> Contender<'_> {
            let run = RefCell::new(Run::with(program, path, &flags));
            Box::new(move || {
                run.borrow_mut().seconds();
                1
            })
        };
        let laps = race(&[contender(earlier.as_ref()), contender(FIGHTLAB.as_ref())]);
        let [before, now] = [0, 1].map(|at| 1.0 / laps[at].median());
        let name = path.trim_start_matches(FOLDER).trim_start_matches('/');
        println!("  {name:<28}{before:>12.3}{now:>12.3}   {}", laps[1].over(&laps[0]).summary(2));
    }
}
