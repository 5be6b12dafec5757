//! Runtime errors of the rules at values that a search chose.

use crate::engine::Interrupted;

/// Treats such a value as one that is not allowed. It is no error, since the user did not ask for it.
pub(crate) fn unless_faulty<T>(played: Result<T, Interrupted>) -> Result<Option<T>, Interrupted> {
    match played {
        Err(Interrupted::ByError(_)) => Ok(None),
        played => played.map(Some),
    }
}
