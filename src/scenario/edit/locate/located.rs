//! One value that a path matches.

use crate::engine::contract::{Field, Kind};
use crate::scenario::model::{Model, Owner, tag};
use crate::scenario::source::{Member, Node, join_members};

/// One concrete value.
pub(crate) struct Located<'a> {
    pub owner: Owner,
    /// From the owner's table to the value; at least one.
    pub steps: Vec<PathStep>,
    /// The field that it is, or is an item of.
    pub field: &'a Field,
    pub kind: &'a Kind,
    /// Its place says where it was written, which for an inherited value is in an ancestor and for
    /// a default is nowhere. `None` if it has no value at all.
    pub current: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct PathStep {
    pub member: Member,
    /// What the owner must write before it can write this member, if it does not yet have the table
    /// or list: a copy of one that is a default or would be replaced whole, and nothing of one that
    /// would merge.
    pub container: Node,
    /// Whether it is a key of the designer's choosing that its table does not have yet.
    pub is_new: bool,
}

impl Located<'_> {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.steps.iter().map(|step| &step.member)
    }

    /// Gives what tells this value from every other of the scenario.
    pub fn address(&self) -> (Owner, Vec<Member>) {
        (self.owner, self.members().cloned().collect())
    }

    /// Spells the path that matches this value alone.
    pub fn path(&self, model: &Model) -> String {
        join_members(&model.path_to(self.owner), self.members())
    }

    pub fn is_tag(&self) -> bool {
        std::ptr::eq(self.field, &*tag::FIELD)
    }
}
