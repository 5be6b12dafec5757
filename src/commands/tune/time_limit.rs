//! Stopping a piece of work when its time is up.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use crate::engine::Control;

/// Gives the work's result, and whether the time ran out. It then stops the work as a user would.
pub(super) fn within<T>(
    time: Option<Duration>,
    control: &Control,
    work: impl FnOnce() -> T,
) -> (T, bool) {
    let Some(time) = time else { return (work(), false) };
    let (working, done) = channel::<()>();
    std::thread::scope(|scope| {
        let timer = scope.spawn(move || {
            let is_up = done.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
            is_up.then(|| control.stop()).is_some()
        });
        let result = work();
        drop(working);
        (result, timer.join().unwrap_or(false))
    })
}
