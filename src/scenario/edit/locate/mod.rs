//! Which values a path stands for: their fields, what they are now, and where they were written.
//!
//! This reads the trees and not the validated records, so it also works between two changes of one
//! batch.

mod walk;

use std::slice;

use indexmap::IndexSet;

use super::ValuePath;
use super::path::{KeyPattern, Segment, SegmentKind};
use crate::engine::contract::Field;
use crate::scenario::model::curves::{GEAR, Items, is_free};
use crate::scenario::model::{
    Constants, Entrant, EntrantKind, Entrants, GroupKind, Model, Owner, Tags, nesting, roles,
    settings, tag, tag_names,
};
use crate::scenario::source::{Item, Member, Node, Result, ScenarioError, Span, quoted, wording};
use walk::{PathWalk, indices};

pub(crate) use walk::{Located, PathStep};

/// Finds at least one value. A glob passes over what it cannot follow, such as `shields[1]` of a
/// hero with one shield.
pub(crate) fn locate<'a>(model: &'a Model, path: &ValuePath) -> Result<Vec<Located<'a>>> {
    let Some((first @ Segment { kind: SegmentKind::Key(key), .. }, rest)) =
        path.segments.split_first()
    else {
        return Err(path.span.error("a path starts with a key"));
    };
    let (owners, rest) = match (key.text.as_str(), EntrantKind::of_section(&key.text)) {
        (_, Some(kind)) => {
            let (chosen, rest) = choose_entrants(model.entrants(), kind, path, rest)?;
            (chosen.into_iter().map(Owner::from).collect(), rest)
        }
        ("variables", _) => (vec![Owner::Variables], rest),
        ("items", _) => (choose_items(&model.curves.items, path, rest.first())?, &rest[1..]),
        ("constants", _) => (vec![Owner::Constants], rest),
        ("matchups", _) => {
            let chosen = choose_entries(model, path, rest.first())?;
            (chosen.into_iter().map(Owner::Matchup).collect(), &rest[1..])
        }
        (name, _) if settings::is_setting(name) => (vec![Owner::Settings], &path.segments[..]),
        (name, _) => return Err(unknown_start(model, name, &first.span, path)),
    };
    let mut walk = PathWalk::new(path.span.clone());
    for owner in owners {
        let (fields, table) = fields_and_table(model, owner);
        let common = common_field(owner, fields, rest);
        walk.start(owner, common.map_or(fields, slice::from_ref), table, rest);
    }
    if walk.found.is_empty() {
        return Err(walk.miss.unwrap_or_else(|| path.span.error("this path matches nothing")));
    }
    walk.found.iter_mut().for_each(|located| work_out_default(model, located));
    walk.found.iter_mut().try_for_each(|located| count_newcomer(model, located, path))?;
    Ok(walk.found)
}

/// Finds the key that the rest of a path starts with, if it is one that no game declares.
fn common_field(owner: Owner, fields: &[Field], rest: &[Segment]) -> Option<&'static Field> {
    let SegmentKind::Key(key) = &rest.first()?.kind else { return None };
    match (key.text.as_str(), owner) {
        ("tags", Owner::Fighter(_) | Owner::Group(_)) => Some(&tag::FIELD),
        ("gear", Owner::Fighter(_)) if is_free("gear", fields) => Some(&GEAR),
        _ => None,
    }
}

/// A stat that is left to a formula of the rules has that value, so a change or a search can start from it.
fn work_out_default(model: &Model, located: &mut Located<'_>) {
    if let (Owner::Fighter(index), None) = (located.owner, &located.current)
        && model.game.rules_text().is_some()
        && let Ok(constants) =
            Constants::read(model.constants.tree.clone(), &*model.game, &model.curves)
    {
        let mut fighter = model.fighters[index].clone();
        let validated = fighter.validate(&*model.game, &constants.values, &model.curves);
        // A value that gear has added to is not the formula's own.
        if validated.is_ok() && fighter.values.get(&located.field.name).is_none() {
            let derived = model.game.derived_values(&fighter.values, &constants.values);
            located.current = derived.get(&located.field.name).map(Node::from);
        }
    }
}

/// A name that a group does not hold counts 0 in it, so a change or a search can bring it in.
fn count_newcomer(model: &Model, located: &mut Located<'_>, path: &ValuePath) -> Result<()> {
    if matches!(located.owner, Owner::Group(_))
        && !located.is_tag()
        && let Some(PathStep { member: Member::Key(name), is_new, .. }) = located.steps.last_mut()
        && *is_new
    {
        model
            .entrants()
            .find_member(name, path.segments.last().map_or(&path.span, |last| &last.span))?;
        (*is_new, located.current) = (false, Some(Node::unwritten(Item::Integer(0))));
    }
    Ok(())
}

/// Finds every value of an owner that is no list or table, in the order of their fields.
pub(crate) fn leaves(model: &Model, owner: Owner) -> Vec<Located<'_>> {
    let (fields, table) = fields_and_table(model, owner);
    let mut walk = PathWalk::new(Span::default());
    walk.goes_to_leaves = true;
    walk.start(owner, fields, table, &[Segment::wildcard(false)]);
    walk.found.iter_mut().for_each(|located| work_out_default(model, located));
    walk.found
}

/// A fighter's table includes what it inherits.
fn fields_and_table(model: &Model, owner: Owner) -> (&[Field], &Node) {
    let fields = model.game.fields();
    match owner {
        Owner::Settings => (&settings::FIELDS, model.tree(owner)),
        Owner::Variables => (&model.curves.variables.fields, model.tree(owner)),
        Owner::Item(_) => (&model.curves.items.fields, model.tree(owner)),
        Owner::Constants => (&fields.constants, model.tree(owner)),
        Owner::Matchup(_) => (&model.matchups.fields, model.tree(owner)),
        Owner::Group(index) => (nesting::fields(model.groups[index].kind), model.tree(owner)),
        Owner::Fighter(index) => {
            let fighter = &model.fighters[index];
            (roles::fields(fields, fighter.role), &fighter.merged)
        }
    }
}

fn unknown_start(model: &Model, key: &str, span: &Span, path: &ValuePath) -> ScenarioError {
    let error = span.error(format!("a path cannot start with {}", quoted(key)));
    let (fields, mut in_constants) = (model.game.fields(), PathWalk::new(Span::default()));
    in_constants.start(Owner::Constants, &fields.constants, &model.constants.tree, &path.segments);
    let of_entrant = model.entrants().position(key).map(|it| model.entrants().kind(it).section());
    let of_constant = in_constants.found.first().map(|_| "constants");
    let of_variable = model.curves.variables.values.0.get(key).map(|_| "variables");
    let of_item = model.curves.items.position(key).map(|_| "items");
    if let Some(section) = of_entrant.or(of_constant).or(of_variable).or(of_item) {
        let meant = quoted(&format!("{section}.{}", path.span.text()));
        return error.help(format!("did you mean {meant}?"));
    }
    let settings = settings::FIELDS.iter().map(|field| field.name.as_str());
    let groups = GroupKind::ALL.map(GroupKind::section);
    let sections =
        ["constants", "heroes", "monsters"].into_iter().chain(groups).chain(["matchups"]);
    let curves = ["variables", "items"].into_iter().filter(|_| model.has_curves());
    error.suggest(key, sections.chain(curves).chain(settings))
}

/// Follows a name or glob, tag selectors, or both, and hands back the rest of the path.
fn choose_entrants<'p>(
    entrants: Entrants<'_>,
    kind: EntrantKind,
    path: &ValuePath,
    segments: &'p [Segment],
) -> Result<(Vec<Entrant>, &'p [Segment])> {
    let (mut chosen, mut rest) = match segments {
        [Segment { kind: SegmentKind::Key(key), span }, rest @ ..] => {
            if let Some(template) = template_at(entrants, kind, key, rest) {
                return Ok((vec![template], rest));
            }
            (entrants.select(&key.text, key.prefers_exact(), kind, span)?, rest)
        }
        [Segment { kind: SegmentKind::Tag(_), .. }, ..] => (entrants.of_kind(kind), segments),
        _ => {
            let noun = if let EntrantKind::Group(kind) = kind { kind.noun() } else { "fighter" };
            let error = path.span.error(format!("this path names no {noun}"));
            return Err(error.expected("a name, a glob or `[tag=value]`"));
        }
    };
    while let [Segment { kind: SegmentKind::Tag(selector), span }, after @ ..] = rest {
        let accepts = |&entrant: &Entrant| {
            entrants.tags(entrant).get(&selector.tag).is_some_and(|tag| selector.accepts(tag))
        };
        if !chosen.iter().any(accepts) {
            let candidates: Vec<_> = chosen.iter().map(|&entrant| entrants.tags(entrant)).collect();
            return Err(none_accepted(&selector.tag, &candidates, kind.section(), span));
        }
        chosen.retain(accepts);
        rest = after;
    }
    Ok((chosen, rest))
}

/// Finds the template that a key names, unless tags go on to choose among its fighters.
fn template_at(
    entrants: Entrants<'_>,
    kind: EntrantKind,
    key: &KeyPattern,
    rest: &[Segment],
) -> Option<Entrant> {
    let EntrantKind::Fighter(role) = kind else { return None };
    let has_selector = matches!(rest.first(), Some(Segment { kind: SegmentKind::Tag(_), .. }));
    let template = entrants.fighters.template_named(&key.text, Some(role));
    template.filter(|_| key.prefers_exact() && !has_selector).map(Entrant::Fighter)
}

fn none_accepted(tag: &str, candidates: &[&Tags], section: &str, span: &Span) -> ScenarioError {
    let tags = candidates.iter().filter_map(|tags| tags.get(tag));
    let values: IndexSet<String> = tags.map(ToString::to_string).collect();
    if values.is_empty() {
        let error = span.error(format!("none of these {section} has the tag {}", quoted(tag)));
        return error.suggest(tag, tag_names(candidates.iter().copied()));
    }
    let error = span.error(format!("this selector matches none of the {section}"));
    error.help(format!("their {} is {}", quoted(tag), wording::choices(&Vec::from_iter(values))))
}

fn choose_items(items: &Items, path: &ValuePath, segment: Option<&Segment>) -> Result<Vec<Owner>> {
    let Some(Segment { kind: SegmentKind::Key(key), span }) = segment else {
        return Err(path.span.error("this path names no item").expected("a name or a glob"));
    };
    let exact = items.position(&key.text).filter(|_| key.prefers_exact());
    let chosen = exact.map_or_else(|| key.matches(&Vec::from_iter(items.names())), |it| vec![it]);
    if chosen.is_empty() {
        return Err(items.no_match(&key.text, span));
    }
    Ok(chosen.into_iter().map(Owner::Item).collect())
}

/// A path picks `[[matchups]]` entries by index or by name.
fn choose_entries(
    model: &Model,
    path: &ValuePath,
    segment: Option<&Segment>,
) -> Result<Vec<usize>> {
    let entries = model.matchups.entries.iter();
    let names: Vec<&str> = entries.map(|entry| entry.name.as_deref().unwrap_or("")).collect();
    let chosen = match segment.map(|segment| &segment.kind) {
        Some(SegmentKind::Key(key)) => key.matches(&names),
        Some(SegmentKind::Index(index)) => indices(*index, names.len()).collect(),
        _ => Vec::new(),
    };
    if chosen.is_empty() {
        let span = segment.map_or(&path.span, |segment| &segment.span);
        let error = span.error("this names no [[matchups]] entry");
        let error = error.expected(format!("a name, or an index below {}", names.len()));
        return Err(error.suggest(span.text(), names.into_iter().filter(|name| !name.is_empty())));
    }
    Ok(chosen)
}
