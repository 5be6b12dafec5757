//! Gathers a game's warnings from any number of matchups and threads, so that each is told once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::source::{printable, quoted};
use crate::engine::contract::Warning;

/// A warning names at most this many fighters besides its own.
const MOST_OTHERS: usize = 3;

/// What it tells does not depend on the order in which the warnings were added.
#[derive(Default)]
pub(crate) struct GameWarnings(Mutex<BTreeMap<String, Topic>>);

struct Topic {
    worst: Warning,
    fighters: BTreeSet<String>,
    is_told: bool,
}

impl GameWarnings {
    pub fn add(&self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            let mut topics = self.topics();
            let topic = topics.entry(warning.topic.clone()).or_insert_with(|| Topic {
                worst: warning.clone(),
                fighters: BTreeSet::new(),
                is_told: false,
            });
            topic.fighters.extend(warning.fighter.clone());
            if rank(&warning) > rank(&topic.worst) {
                topic.worst = warning;
            }
        }
    }

    /// Gives the worst warning on each topic.
    pub fn worst(&self) -> Vec<Warning> {
        self.topics().values().map(|topic| topic.worst.clone()).collect()
    }

    /// Words each topic that no earlier call has. The text is safe to print.
    pub fn take_untold(&self) -> Vec<String> {
        let mut texts = Vec::new();
        for topic in self.topics().values_mut().filter(|topic| !topic.is_told) {
            topic.is_told = true;
            texts.push(topic.text());
        }
        texts
    }

    fn topics(&self) -> MutexGuard<'_, BTreeMap<String, Topic>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The text breaks a tie, since the order of arrival depends on the threads.
fn rank(warning: &Warning) -> (i64, Reverse<&str>) {
    (warning.severity, Reverse(warning.problem.as_str()))
}

impl Topic {
    fn text(&self) -> String {
        let Warning { fighter, problem, remedy, .. } = &self.worst;
        let others = || self.fighters.iter().filter(|&name| Some(name) != fighter.as_ref());
        let mut named = Vec::from_iter(others().take(MOST_OTHERS).map(|name| quoted(name)));
        if let more @ 1.. = others().count() - named.len() {
            named.push(format!("and {more} more"));
        }
        let mut lines = vec![problem.clone()];
        if !named.is_empty() {
            lines.push(format!("The same goes for {}.", named.join(", ")));
        }
        lines.push(remedy.clone());
        Vec::from_iter(lines.iter().map(|line| printable(line))).join("\n")
    }
}
