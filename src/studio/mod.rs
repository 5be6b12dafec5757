//! `fightlab studio`: the report, served to a browser, with sliders that change the scenario.
//!
//! `server` takes the requests that `guard` lets through, and `actions` carries them out on the `session`. That holds
//! the `draft`, which is the saved scenario with the unsaved changes. Each change starts `jobs`, and stops those that it
//! outdates. The page asks for the session's next status, and gets an answer as soon as there is one.

mod actions;
mod draft;
mod guard;
mod jobs;
mod picture;
mod server;
mod session;
mod sliders;

pub(crate) use server::Server;
pub(crate) use session::Options;
