//! What a scenario means: its settings, constants, fighters, groups, matchups and targets, each validated
//! against the fields that its game declares.

pub(crate) mod changed_input;
pub(crate) mod condition;
pub(crate) mod contest;
pub(crate) mod decimal;
pub(crate) mod entrant;
pub(crate) mod entrants;
pub(crate) mod entry_keys;
pub(crate) mod expansion;
pub(crate) mod family;
pub(crate) mod fighters;
pub(crate) mod filter;
pub(crate) mod gauntlets;
pub(crate) mod glob;
pub(crate) mod groups;
pub(crate) mod inputs;
pub(crate) mod key_columns;
pub(crate) mod matchup;
pub(crate) mod matchups;
pub(crate) mod nesting;
pub(crate) mod numbers;
pub(crate) mod pairs;
pub(crate) mod parties;
pub(crate) mod playable;
pub(crate) mod resolved;
pub(crate) mod roles;
pub(crate) mod rules;
pub(crate) mod selector;
pub(crate) mod settings;
pub(crate) mod tag;
pub(crate) mod targets;
pub(crate) mod validate;

pub(crate) use condition::{Condition, tag_names};
pub(crate) use entrant::{Entrant, EntrantKind, GroupKind, Lineup};
pub(crate) use entrants::Entrants;
pub(crate) use fighters::{FighterDef, Fighters};
pub(crate) use glob::{Glob, composed};
pub(crate) use groups::Groups;
pub(crate) use matchup::{Matchup, MatchupKey};
pub(crate) use matchups::{MAX_MATCHUPS, MatchupEntry, Matchups};
pub(crate) use resolved::{Constants, Model, Owner};
pub(crate) use roles::{ROLES, section};
pub(crate) use settings::Settings;
pub(crate) use tag::{Tag, Tags};
