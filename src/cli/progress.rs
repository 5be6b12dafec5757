//! A progress bar, for a terminal only, and a last word on how long the work took.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::console;
use crate::commands::{Context, Progress};
use crate::engine::Control;
use crate::report::text::counted;

/// Work that ends sooner than this shows no bar at all.
const REDRAW_EVERY: Duration = Duration::from_millis(125);

const TEMPLATE: &str = "{wide_bar} {percent:>3}%  {elapsed} so far, about {eta} left ";
const OPEN_ENDED: &str = "{spinner} {human_pos} fights in {elapsed} so far ";

pub(super) fn note_effort(quiet: bool, control: &Control, started: Instant) {
    let fights = control.fights_played();
    if !quiet && fights > 0 {
        console::note(&format!("\n{} took {:.1?}.", counted(fights, "fight"), started.elapsed()));
    }
}

/// Does a command's work while showing its progress.
pub(super) fn show_progress<T>(quiet: bool, context: &Context, work: impl FnOnce() -> T) -> T {
    if quiet || !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, finished) = mpsc::channel();
        // The work matters more than the bar, so it goes on even if the thread cannot start.
        _ = std::thread::Builder::new().spawn_scoped(scope, move || draw_bar(context, &finished));
        work()
    })
}

fn draw_bar(context: &Context, finished: &Receiver<()>) {
    let mut bar = None;
    while finished.recv_timeout(REDRAW_EVERY) == Err(RecvTimeoutError::Timeout) {
        let Progress { done, total } = context.progress();
        let template = if total.is_some() { TEMPLATE } else { OPEN_ENDED };
        let bar = bar.get_or_insert_with(ProgressBar::no_length);
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.update(|state| {
            state.set_len(total.unwrap_or(0));
            state.set_pos(done);
        });
    }
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
}
