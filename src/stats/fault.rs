//! Rules that break down at values which an analysis made up.

use crate::engine::Interrupted;

/// Such a value counts as one that is not allowed, and is no error: nobody asked for it.
pub(crate) fn unless_faulty<T>(played: Result<T, Interrupted>) -> Result<Option<T>, Interrupted> {
    match played {
        Err(Interrupted::ByError(_)) => Ok(None),
        played => played.map(Some),
    }
}
