//! Waiting until a scenario, or a file that it names, is saved.
//!
//! The files are looked at by name, which follows editors that save by replacing a file. That happens whenever the
//! system tells of a change in their folders, and also once a second, since a network drive may tell of none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::engine::{Control, Interrupted};
use crate::scenario::Scenario;

/// A save may take several writes, so it counts once the files have been still for this long.
const PAUSE: Duration = Duration::from_millis(100);

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// It has the time of the last save and the length, and is `None` while the file is missing.
type Stamp = Option<(Option<SystemTime>, u64)>;

pub(crate) struct Watcher {
    scenario: PathBuf,
    others: Vec<PathBuf>,
    own_output: Option<PathBuf>,
    files: Vec<PathBuf>,
    seen: Vec<Stamp>,
    load_error: Option<String>,
    events: (SyncSender<()>, Receiver<()>),
    /// Dropping it ends the events.
    _folders: Option<RecommendedWatcher>,
}

impl Watcher {
    /// `others` are further files to watch. `own_output` is one that the caller rewrites, and that a scenario could name.
    pub fn new(scenario: &Path, others: Vec<PathBuf>, own_output: Option<PathBuf>) -> Self {
        let (scenario, files) = (scenario.to_owned(), vec![scenario.to_owned()]);
        let (seen, events) = (Vec::new(), mpsc::sync_channel(1));
        Self { scenario, others, own_output, files, seen, load_error: None, events, _folders: None }
    }

    /// Notes the files as they are now. The caller reads them after this, so that no save is missed.
    pub fn start(&mut self) {
        let loaded = Scenario::load(&self.scenario);
        if let Ok(loaded) = &loaded {
            self.files = [loaded.files(), &self.others].concat();
        }
        self.load_error = loaded.err().map(|error| error.to_string());
        let own_output = self.own_output.as_ref().and_then(|path| path.canonicalize().ok());
        self.files.retain(|file| own_output.is_none() || file.canonicalize().ok() != own_output);
        let sender = self.events.0.clone();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if !event.is_ok_and(|event| event.kind.is_access()) {
                _ = sender.try_send(());
            }
        });
        for file in self.files.iter().filter_map(|file| std::path::absolute(file).ok()) {
            if let (Ok(watcher), Some(folder)) = (&mut watcher, file.parent()) {
                _ = watcher.watch(folder, RecursiveMode::NonRecursive);
            }
        }
        (self._folders, self.seen) = (watcher.ok(), self.stamps());
    }

    /// Returns after the first save since [`Self::start`].
    pub fn wait(&self, control: &Control) -> Result<(), Interrupted> {
        let mut next_look = Instant::now() + LOOK_EVERY;
        loop {
            control.check()?;
            if self.events.1.recv_timeout(PAUSE).is_ok() || Instant::now() >= next_look {
                let started = Instant::now();
                if self.stamps() != self.seen || self.has_another_error() {
                    break;
                }
                next_look = Instant::now() + LOOK_EVERY.max(started.elapsed() * 4);
            }
        }
        loop {
            let before = self.stamps();
            std::thread::sleep(PAUSE);
            control.check()?;
            if self.stamps() == before {
                return Ok(());
            }
        }
    }

    /// A broken scenario does not say which files it names, and one may not exist yet.
    fn has_another_error(&self) -> bool {
        self.load_error.is_some()
            && Scenario::load(&self.scenario).err().map(|it| it.to_string()) != self.load_error
    }

    fn stamps(&self) -> Vec<Stamp> {
        let stamp =
            |file: &PathBuf| file.metadata().ok().map(|data| (data.modified().ok(), data.len()));
        self.files.iter().map(stamp).collect()
    }
}
