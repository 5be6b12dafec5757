//! One message for a roster that does not load.
//!
//! The remedies of its faults are tried, which may uncover more faults, until it loads or nothing helps. So the entry
//! that the message offers is known to work.

use indexmap::IndexSet;
use serde_json::Value;

use super::fault::{self, Fault, Faults};
use super::spec::RosterSpec;
use crate::scenario::source::{ScenarioError, wording::counted};

const MOST_ATTEMPTS: usize = 12;

/// An entry that needed more changes at once would be too long to paste.
const MOST_REMEDIES: usize = 200;

/// With the first fault's excerpt and the entry, this many more fill a screen.
const MOST_LISTED: usize = 12;

/// What an entry that works makes of its file.
pub(super) struct Trial {
    pub fighters: usize,
    pub skipped_rows: usize,
    /// These additions would give a use to every column.
    pub tidying: Value,
}

pub(super) fn message(
    spec: &RosterSpec<'_>,
    Faults(mut faults): Faults,
    attempt: impl Fn(&RosterSpec<'_>) -> Result<Trial, Faults>,
) -> ScenarioError {
    let first = faults[0].error.clone();
    let mut listed = IndexSet::from([first.in_one_line()]);
    let (mut entry, mut verdict) = (spec.entry(), None);
    for _ in 0..MOST_ATTEMPTS {
        let problems = faults.iter().filter(|fault| !fault.may_follow);
        listed.extend(problems.map(|fault| fault.error.in_one_line()));
        let remedies: IndexSet<&Value> = faults.iter().map(|fault| &fault.additions).collect();
        if remedies.len() > MOST_REMEDIES {
            break;
        }
        let before = entry.to_json();
        for Fault { removal, .. } in faults.iter().filter(|fault| fault.removal.is_written()) {
            entry = fault::without(&entry, removal).unwrap_or(entry);
        }
        remedies.into_iter().for_each(|additions| fault::add(&mut entry, additions));
        if entry.to_json() == before {
            break;
        }
        let outcome = spec.with_entry(&entry).map_err(Faults::from).and_then(|it| attempt(&it));
        faults = match outcome {
            Ok(trial) => {
                verdict = Some((loads(&trial), entry.clone()));
                vec![Fault { may_follow: true, ..first.clone().mended_by(trial.tidying) }]
            }
            Err(Faults(faults)) => faults,
        };
    }
    let is_of_use = entry.to_json() != spec.entry().to_json() && !faults[0].may_follow;
    let partly = "No entry mends all of this, so the file must change. This one mends a part:";
    let verdict = verdict.or(is_of_use.then(|| (partly.into(), entry)));

    let mut lines = Vec::new();
    if listed.len() > 1 {
        lines.push(format!("The roster has {}:", counted(listed.len() as u64 - 1, "more problem")));
        lines.extend(listed.iter().skip(1).take(MOST_LISTED).map(|line| format!("  {line}")));
        let unlisted = listed.len().saturating_sub(1 + MOST_LISTED) as u64;
        lines.extend((unlisted > 0).then(|| format!("  and {}", counted(unlisted, "other"))));
    }
    lines.extend(verdict.into_iter().flat_map(|(words, entry)| [words, spec.line_of(&entry)]));
    first.followed_by(lines)
}

fn loads(trial: &Trial) -> String {
    let skipped = match trial.skipped_rows {
        0 => String::new(),
        rows => format!(" and leaves out {}", counted(rows as u64, "row")),
    };
    let fighters = counted(trial.fighters as u64, "fighter");
    format!("This entry loads {fighters}{skipped}. Check its guesses, and paste it into [rosters]:")
}
