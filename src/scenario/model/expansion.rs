//! From the names on a side to the fighters who stand there, and from a foe's name to its stages.
//!
//! It goes by names and values alone, so that it serves a scenario and a mixture of two scenarios alike. A mixture may
//! hold what no scenario can, such as a party that holds itself, and then there is no result.

use indexmap::IndexMap;

use super::entrant::{EntrantKind, GroupKind};
use crate::engine::contract::{Attempt, Fighter, Record, SideLimits, Stage, Value};
use crate::scenario::source::MAX_DEPTH;

pub(crate) const MAX_MEMBERS: usize = SideLimits::PARTIES.max_foes;

/// What a name stands for.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub name: &'a str,
    pub kind: EntrantKind,
    pub values: &'a Record,
}

/// The foes that an attempt meets.
#[derive(Default)]
pub(crate) struct Course<'a> {
    /// Each has the names that it was written with, and its fighters.
    pub line_ups: IndexMap<Vec<&'a str>, Vec<Fighter<'a>>>,
    pub stages: Vec<Stage>,
}

/// Whatever can look up the names within a group.
pub(crate) trait Expansion<'a>: Copy {
    fn look_up(self, name: &str) -> Option<Definition<'a>>;

    /// Lists the fighters of a side in order, each as often as it stands there. A gauntlet has none.
    fn fighters_in(self, side: &[Definition<'a>]) -> Option<Vec<Fighter<'a>>> {
        let mut fighters = Vec::new();
        side.iter().try_for_each(|&entrant| add_fighters(self, entrant, 0, &mut fighters))?;
        Some(fighters)
    }

    /// A side that is no gauntlet is one stage.
    fn course_of(self, side: &[Definition<'a>]) -> Option<Course<'a>> {
        let mut course = Course::default();
        add_stages(self, side, 0, &mut course)?;
        Some(course)
    }
}

pub(crate) fn is_gauntlet(side: &[Definition<'_>]) -> bool {
    matches!(side, [only] if only.kind == EntrantKind::GAUNTLET)
}

fn add_fighters<'a>(
    names: impl Expansion<'a>,
    Definition { name, kind, values }: Definition<'a>,
    depth: usize,
    fighters: &mut Vec<Fighter<'a>>,
) -> Option<()> {
    let start = fighters.len();
    match kind {
        EntrantKind::Fighter(role) => fighters.push(Fighter { name, role, values }),
        EntrantKind::Group(GroupKind::Party) if depth < MAX_DEPTH => {
            for name in names_in(values.get("members")?) {
                add_fighters(names, names.look_up(name)?, depth + 1, fighters)?;
                if fighters.len() - start > MAX_MEMBERS {
                    return None;
                }
            }
        }
        EntrantKind::Group(_) => return None,
    }
    (fighters.len() > start).then_some(())
}

fn add_stages<'a>(
    names: impl Expansion<'a>,
    side: &[Definition<'a>],
    depth: usize,
    course: &mut Course<'a>,
) -> Option<()> {
    if !is_gauntlet(side) {
        return add_stage(names, [(side.to_vec(), 1.0)], course);
    }
    for stage in side[0].values.list("stages").iter() {
        if let Some(stage) = stage.as_table() {
            let choice = |(name, weight): (&String, &Value)| {
                Some((vec![names.look_up(name)?], weight.as_number()?))
            };
            let choices: Vec<_> =
                stage.table("one_of").0.iter().map(choice).collect::<Option<_>>()?;
            add_stage(names, choices, course)?;
        } else {
            let side = names_in(stage).into_iter().map(|name| names.look_up(name));
            let side: Vec<_> = side.collect::<Option<_>>().filter(|_| depth < MAX_DEPTH)?;
            add_stages(names, &side, depth + 1, course)?;
        }
    }
    Some(())
}

/// Adds a stage of these sides, each with its weight.
fn add_stage<'a>(
    names: impl Expansion<'a>,
    choices: impl IntoIterator<Item = (Vec<Definition<'a>>, f64)>,
    course: &mut Course<'a>,
) -> Option<()> {
    let mut stage = Vec::new();
    for (side, weight) in choices {
        let key = side.iter().map(|entrant| entrant.name).collect();
        stage.push((course.line_ups.insert_full(key, names.fighters_in(&side)?).0, weight));
    }
    let is_playable = stage.iter().any(|&(_, weight)| weight > 0.0);
    course.stages.push(Stage(stage));
    (is_playable && course.stages.len() <= Attempt::MAX_STAGES).then_some(())
}

/// Lists one name, a list's names, or each name of a table as often as it counts.
fn names_in(names: &Value) -> Vec<&str> {
    let counted = names.as_table().into_iter().flat_map(|table| &table.0);
    let counted = counted.flat_map(|(name, count)| {
        std::iter::repeat_n(name.as_str(), count.as_number().unwrap_or_default() as usize)
    });
    let listed = names.as_list().into_iter().flatten().filter_map(Value::as_text);
    counted.chain(listed).chain(names.as_text()).collect()
}
