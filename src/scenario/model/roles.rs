//! What differs between heroes and monsters in a scenario.

use crate::engine::contract::{Field, Fields, Role};
use crate::scenario::source::KeyPath;

pub(crate) const ROLES: [Role; 2] = [Role::Hero, Role::Monster];

/// Gives the top-level key of a role's fighters.
pub(crate) fn section(role: Role) -> &'static str {
    match role {
        Role::Hero => "heroes",
        Role::Monster => "monsters",
    }
}

pub(crate) fn of_section(key: &str) -> Option<Role> {
    ROLES.into_iter().find(|&role| section(role) == key)
}

pub(crate) fn fields(fields: &Fields, role: Role) -> &[Field] {
    match role {
        Role::Hero => &fields.hero,
        Role::Monster => &fields.monster,
    }
}

pub(crate) fn key_path(role: Role, name: &str) -> KeyPath<'_> {
    match role {
        Role::Hero => KeyPath::Key(&KeyPath::Top("heroes"), name),
        Role::Monster => KeyPath::Key(&KeyPath::Top("monsters"), name),
    }
}
