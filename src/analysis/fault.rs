//! Rules that break down at values which an analysis made up.

use crate::engine::Interrupted;

/// Such a value counts as one that is not allowed, and is no error: nobody asked for it.
pub(super) fn unless_faulty<T>(played: Result<T, Interrupted>) -> Result<Option<T>, Interrupted> {
    match played {
        Err(Interrupted::ByFault(_)) => Ok(None),
        played => played.map(Some),
    }
}
