//! `replay`: finding one fight of a run, and playing it again event by event.

pub(crate) mod find;
