//! One value that a path matches.

use crate::engine::contract::{Field, Kind};
use crate::scenario::model::{Model, Owner, tag};
use crate::scenario::source::{Member, Node, join_members};

pub(crate) struct Located<'a> {
    pub owner: Owner,
    /// These lead from the owner's table to the value. There is at least one.
    pub steps: Vec<PathStep>,
    /// The value is this field, or an item of it.
    pub field: &'a Field,
    pub kind: &'a Kind,
    /// An inherited value has its span in an ancestor, and a default has none. It is `None` if there is no value at
    /// all.
    pub current: Option<Node>,
}

#[derive(Clone, Debug)]
pub(crate) struct PathStep {
    pub member: Member,
    /// An owner that lacks the table or list writes this first. It is a full copy of a list or a default, which would
    /// be replaced whole, and empty for a table that merges with its parent's.
    pub container: Node,
    /// It is true for a key of the designer's choosing that its table does not have yet.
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
