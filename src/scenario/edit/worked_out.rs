//! The numbers behind values that are not written as numbers: formulas, and defaults that follow formulas or gear.

use super::locate::Located;
use crate::engine::contract::FieldDefault;
use crate::scenario::model::{Model, Owner};
use crate::scenario::source::{Item, Member, Node};

/// Tells whether a value is left to a default that formulas or gear may have a part in.
pub(super) fn follows_curves(model: &Model, located: &Located<'_>) -> bool {
    let Some((subject, sources)) = model.subject(located.owner) else { return false };
    let is_template = matches!(located.owner, Owner::Fighter(it) if model.fighters.is_template(it));
    (is_template || !sources.are_plain())
        && matches!(located.field.default, FieldDefault::SameAs(_))
        && subject.tree.at(located.members()).is_none()
}

/// Gives the value as its number before any gear. A template's value becomes one for each of its fighters, unless
/// they all agree. An item's formula has no number of its own.
pub(super) fn as_numbers<'a>(model: &Model, located: &Located<'a>) -> Vec<Located<'a>> {
    let members: Vec<Member> = located.members().cloned().collect();
    let owners = match located.owner {
        Owner::Fighter(index) => model.fighters.made_by(index).map(Owner::Fighter).collect(),
        owner => vec![owner],
    };
    let number = |owner| {
        let (subject, _) = model.subject(owner)?;
        Some((owner, model.curves.number_before_gear(subject, &members)?))
    };
    let mut numbers: Vec<(Owner, f64)> = owners.into_iter().filter_map(number).collect();
    if let Some(&(_, first)) = numbers.first()
        && numbers.iter().all(|&(_, number)| number == first)
    {
        numbers = vec![(located.owner, first)];
    }
    let span = located.current.as_ref().map(|node| node.span.clone()).unwrap_or_default();
    let with = |(owner, number)| {
        let current = Some(Node::new(Item::Float(number), span.clone()));
        Located { owner, current, ..located.clone() }
    };
    numbers.into_iter().map(with).collect()
}
