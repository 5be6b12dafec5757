//! Work on each of a great many fighters.

use rayon::prelude::*;

use super::error::Result;

/// Below this, starting threads takes longer than the work.
const WORTH_THREADS: usize = 10_000;

/// Each item's result, in order, or else the error of the first that fails.
pub(super) fn try_map<T: Sync, U: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U> + Send + Sync,
) -> Result<Vec<U>> {
    if items.len() < WORTH_THREADS {
        return items.iter().map(work).collect();
    }
    items.par_iter().map(work).collect::<Vec<_>>().into_iter().collect()
}
