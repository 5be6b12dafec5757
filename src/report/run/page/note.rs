//! Findings and tables as plain text, which both the page's scripts and its static form show.

use serde::Serialize;

use crate::report::page::{MOST_NAMED, Tone, shown};
use crate::report::run::labels::versus;
use crate::scenario::Scenario;

#[derive(Default, Serialize)]
pub(crate) struct Note {
    pub tone: Tone,
    pub claim: String,
    pub evidence: String,
    pub examples: Vec<Example>,
    /// This counts the examples that are left out.
    pub more: usize,
    pub command: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Example {
    pub subject: String,
    pub text: String,
    /// This is the number of the matchup that the subject leads to.
    pub matchup: Option<usize>,
}

/// A table whose first `names` columns hold names, and the others figures.
#[derive(Default, Serialize)]
pub(crate) struct Listing {
    pub caption: String,
    pub note: String,
    pub columns: Vec<String>,
    pub names: usize,
    pub rows: Vec<Vec<String>>,
    /// Each row may have a share from 0 to 1, which is drawn beside its first figure.
    pub bars: Vec<f64>,
}

impl Note {
    pub fn new(tone: Tone, claim: String, evidence: String) -> Self {
        Self { tone, claim, evidence, ..Self::default() }
    }

    pub fn with_examples(self, all: impl Iterator<Item = Example>, count: usize) -> Self {
        let examples = Vec::from_iter(all.take(MOST_NAMED));
        Self { more: count - examples.len(), examples, ..self }
    }
}

impl Example {
    pub fn new(subject: String, text: String) -> Self {
        Self { subject, text, matchup: None }
    }

    pub fn of_matchup(scenario: &Scenario, matchup: usize, text: String) -> Self {
        let subject = versus(scenario, &scenario.matchups()[matchup]);
        Self { subject, text, matchup: Some(matchup) }
    }
}

impl Listing {
    pub fn new(caption: &str, columns: &[&str], names: usize) -> Self {
        let columns = columns.iter().copied().map(String::from).collect();
        Self { caption: caption.into(), columns, names, ..Self::default() }
    }
}

/// Sets a name of the user's apart from the sentence around it.
pub(super) fn quoted(name: &str) -> String {
    format!("“{}”", shown(name))
}
