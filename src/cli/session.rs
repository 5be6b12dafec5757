//! Stopping cleanly on Ctrl-C and other signals.

use std::sync::Arc;
use std::time::Duration;

use super::failure::INTERRUPTED;
use crate::engine::Control;
use crate::files::folder::Cleanup;

/// How long a command gets to stop by itself. It cannot while it waits for a pipe.
const GRACE: Duration = Duration::from_millis(500);

/// What a command shares with the signal handler.
#[derive(Clone, Default)]
pub(super) struct Session {
    pub control: Arc<Control>,
    pub cleanup: Cleanup,
}

impl Session {
    /// This must come before any other thread starts, since threads inherit which signals are blocked.
    pub fn start() -> Self {
        #[cfg(unix)]
        block_needless_signals();
        let session = Self::default();
        let shared = session.clone();
        // Without a handler a signal still ends the program, and the next run sweeps up after it.
        _ = ctrlc::set_handler(move || {
            shared.control.stop();
            std::thread::sleep(GRACE);
            shared.cleanup.now();
            std::process::exit(INTERRUPTED.into());
        });
        session
    }
}

#[cfg(unix)]
fn block_needless_signals() {
    use std::io::IsTerminal;

    use nix::sys::signal::{SigSet, Signal};

    // A write past the limit on file size then fails like any other, instead of killing the process.
    let mut blocked = SigSet::from(Signal::SIGXFSZ);
    // The handler would undo `nohup`, which leaves standard error on no terminal.
    if !std::io::stderr().is_terminal() {
        blocked.add(Signal::SIGHUP);
    }
    _ = blocked.thread_block();
}
