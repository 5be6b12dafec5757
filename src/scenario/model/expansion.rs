//! From the names on a side to the fighters who stand there.
//!
//! It goes by names and values alone, so that it serves a scenario and a mixture of two scenarios alike. A mixture may
//! hold what no scenario can, such as a party that holds itself, and then there is no result.

use crate::engine::contract::{Record, SideLimits, Value};
use crate::scenario::source::MAX_DEPTH;

pub(crate) const MAX_MEMBERS: usize = SideLimits::PARTIES.max_foes;

/// What a name stands for. `F` is however the caller knows a fighter.
pub(crate) enum Definition<'a, F> {
    Fighter(F),
    Party(&'a Record),
}

/// Expands definitions, given the way to look up the names in them.
pub(crate) struct Expansion<'a, F>(pub &'a dyn Fn(&str) -> Option<Definition<'a, F>>);

impl<'a, F: Clone> Expansion<'a, F> {
    /// Lists the fighters of a side in order, each as often as it stands there.
    pub fn members(&self, side: impl IntoIterator<Item = Definition<'a, F>>) -> Option<Vec<F>> {
        let mut members = Vec::new();
        side.into_iter().try_for_each(|entrant| self.add_members(entrant, 0, &mut members))?;
        Some(members)
    }

    fn add_members(
        &self,
        entrant: Definition<'a, F>,
        depth: usize,
        members: &mut Vec<F>,
    ) -> Option<()> {
        let party = match entrant {
            Definition::Fighter(fighter) => {
                members.push(fighter);
                return Some(());
            }
            Definition::Party(party) if depth < MAX_DEPTH => party,
            Definition::Party(_) => return None,
        };
        let start = members.len();
        for name in names_in(party.get("members")?) {
            self.add_members((self.0)(name)?, depth + 1, members)?;
            if members.len() - start > MAX_MEMBERS {
                return None;
            }
        }
        (members.len() > start).then_some(())
    }
}

/// Lists a list's names, or each name of a table as often as it counts.
fn names_in(names: &Value) -> Vec<&str> {
    let counted = names.as_table().into_iter().flat_map(|table| &table.0);
    let counted = counted.flat_map(|(name, count)| {
        std::iter::repeat_n(name.as_str(), count.as_number().unwrap_or_default() as usize)
    });
    let listed = names.as_list().into_iter().flatten().filter_map(Value::as_text);
    counted.chain(listed).collect()
}
