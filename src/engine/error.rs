//! Why fights can end without a result, and how the same reason is given on any number of threads.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Interrupted {
    /// [`Control::stop`](super::Control::stop) was called.
    #[error("interrupted")]
    OnRequest,
    /// The rules failed, and this is the lowest of the requested fights in which they did.
    #[error("{0}")]
    ByError(Box<FailedFight>),
}

/// Something that a game's rules cannot work out, such as a division by zero.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RuntimeError {
    pub problem: String,
    pub remedy: String,
    pub hero: String,
    pub foe: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FailedFight {
    pub error: RuntimeError,
    pub seed: u64,
    pub fight: u64,
    pub round: u32,
    /// If the fight is an attempt, this says when in it the rules failed.
    pub in_attempt: Option<String>,
    /// This is the matchup's position in its scenario, once [`Interrupted::in_matchup`] has told it.
    pub matchup: Option<usize>,
}

impl Interrupted {
    /// The engine does not know which matchup it plays, so whoever chose one says it with this.
    pub fn in_matchup(mut self, position: usize) -> Self {
        if let Self::ByError(failed) = &mut self {
            failed.matchup = Some(position);
        }
        self
    }
}

impl fmt::Display for FailedFight {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { error: RuntimeError { problem, remedy, hero, foe }, fight, round, .. } = self;
        let when = match &self.in_attempt {
            Some(when) => format!("{when} of attempt {fight}"),
            None => format!("in round {round} of fight {fight}"),
        };
        write!(formatter, "{problem}\nIt happens {when}, {hero} against {foe}.\n{remedy}")
    }
}

/// Maps the items in parallel. Of several errors it gives the first item's, where rayon would give any.
pub(crate) fn try_map_in_order<I: IndexedParallelIterator, T: Send, E: Send>(
    items: I,
    work: impl Fn(I::Item) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let first_failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        (index < first_failed.load(Ordering::Relaxed)).then(|| {
            work(item).inspect_err(|_| _ = first_failed.fetch_min(index, Ordering::Relaxed))
        })
    };
    let results: Vec<_> = items.enumerate().map(attempt).collect();
    results.into_iter().flatten().collect()
}
