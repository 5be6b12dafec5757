//! What each action did in the sampled fights, by how those fights ended.
//!
//! While [`Wave::is_credited`](super::Wave::is_credited), a game credits each action under its name in a replay. It does
//! so for a whole wave, before any of its fights has an outcome; [`split`] sorts that out afterwards.

mod split;
mod sums;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub(super) use self::split::play_with_actions;
pub(crate) use self::sums::{ActionSums, BlowCredit, HealthSnapshot};
use super::{FightOutcome, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u128; 6]", into = "[u128; 6]")]
pub(crate) struct ActionTotals {
    pub uses: u128,
    pub hits: u128,
    pub crits: u128,
    /// These two are the health that it removed, and that it restored.
    pub damage: u128,
    pub healing: u128,
    pub kills: u128,
}

impl From<[u128; 6]> for ActionTotals {
    fn from([uses, hits, crits, damage, healing, kills]: [u128; 6]) -> Self {
        Self { uses, hits, crits, damage, healing, kills }
    }
}

impl From<ActionTotals> for [u128; 6] {
    fn from(it: ActionTotals) -> Self {
        [it.uses, it.hits, it.crits, it.damage, it.healing, it.kills]
    }
}

impl ActionTotals {
    pub fn plus(self, other: Self) -> Self {
        self.with(other, u128::saturating_add)
    }

    pub fn minus(self, other: Self) -> Self {
        self.with(other, u128::saturating_sub)
    }

    fn with(self, other: Self, combine: impl Fn(u128, u128) -> u128) -> Self {
        let (own, other) = (<[u128; 6]>::from(self), <[u128; 6]>::from(other));
        std::array::from_fn(|total| combine(own[total], other[total])).into()
    }
}

/// Shards store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Actor {
    /// The side that the totals count for. What a fighter does to its own side counts for the other.
    pub side: Side,
    /// This is 0 except for the foes of an attempt.
    pub line_up: usize,
    pub fighter: usize,
}

/// Shards store it, so it may only gain optional keys. Each array is in the order of [`FightOutcome::ALL`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ActionTally {
    pub fights: [u64; 4],
    #[serde(with = "as_list")]
    pub totals: BTreeMap<(Actor, String), [ActionTotals; 4]>,
}

impl ActionTally {
    pub fn is_empty(&self) -> bool {
        self.fights == [0; 4]
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.fights.iter_mut().zip(other.fights).for_each(|(mine, theirs)| *mine += theirs);
        for (action, theirs) in &other.totals {
            let mine = self.totals.entry(action.clone()).or_default();
            mine.iter_mut().zip(theirs).for_each(|(mine, &theirs)| *mine = mine.plus(theirs));
        }
    }
}

/// A key of a JSON object can only be text.
mod as_list {
    use serde::{Deserializer, Serializer};

    use super::*;

    type Totals = BTreeMap<(Actor, String), [ActionTotals; 4]>;

    pub fn serialize<S: Serializer>(totals: &Totals, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(totals)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Totals, D::Error> {
        Vec::deserialize(from).map(Totals::from_iter)
    }
}

/// Gathers what is credited in one batch.
pub(super) struct ActionLog {
    pub is_open: bool,
    /// This is the line-up that an attempt's wave meets.
    pub line_up: usize,
    /// Each line-up has its actions, with the totals of each fighter for each side.
    actions: Vec<Vec<(String, Vec<[ActionTotals; 2]>)>>,
    /// Actions mostly come in the same order, so the search for a name starts at the latest.
    latest: usize,
}

impl ActionLog {
    pub fn new(is_open: bool) -> Self {
        Self { is_open, line_up: 0, actions: Vec::new(), latest: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, actor: Actor, action: &str, totals: ActionTotals) {
        if self.is_open && totals != ActionTotals::default() {
            let sum = self.totals_of(actor, action);
            *sum = sum.plus(totals);
        }
    }

    fn totals_of(
        &mut self,
        Actor { side, line_up, fighter }: Actor,
        action: &str,
    ) -> &mut ActionTotals {
        self.actions.resize_with(self.actions.len().max(line_up + 1), Vec::new);
        let known = &mut self.actions[line_up];
        let start = self.latest.min(known.len());
        let found = (start..known.len()).chain(0..start).find(|&index| known[index].0 == action);
        self.latest = found.unwrap_or_else(|| {
            known.push((action.into(), Vec::new()));
            known.len() - 1
        });
        let by_fighter = &mut known[self.latest].1;
        if by_fighter.len() <= fighter {
            by_fighter.resize(fighter + 1, Default::default());
        }
        &mut by_fighter[fighter][side as usize]
    }

    /// Gives all the totals as those of wins, until [`split`] has moved them.
    pub fn finish(self) -> ActionTally {
        let mut tally = ActionTally::default();
        for (line_up, actions) in self.actions.into_iter().enumerate() {
            for (name, by_fighter) in actions {
                for (fighter, by_side) in by_fighter.into_iter().enumerate() {
                    for (side, totals) in Side::BOTH.into_iter().zip(by_side) {
                        if totals != ActionTotals::default() {
                            let action = (Actor { side, line_up, fighter }, name.clone());
                            tally.totals.entry(action).or_default()[FightOutcome::Win.index()] =
                                totals;
                        }
                    }
                }
            }
        }
        tally
    }
}

/// Gives how many of a matchup's first fights are sampled, if each may be so many in a row. Sampling is slow, so of long
/// attempts it covers about as many single fights as it does in any other matchup.
pub(super) fn sampled_fights(damage_fights: u64, most_in_a_row: u64) -> u64 {
    const LONGEST_SHORT: u64 = 32;
    const FEWEST_LONG: u64 = 128;
    match most_in_a_row {
        ..=LONGEST_SHORT => damage_fights,
        _ => damage_fights.div_ceil(most_in_a_row).max(damage_fights.min(FEWEST_LONG)),
    }
}
