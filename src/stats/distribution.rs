//! The distributions that a tally holds.

pub use crate::engine::Bin;
use crate::engine::{Endings, Side, Tally};

/// Something that differs from fight to fight, or from blow to blow.
///
/// The damage distributions rest on the scenario's first `damage_fights` fights, the others on all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Distribution {
    /// The round in which each win came.
    RoundsOfWins,
    /// The round in which each loss came.
    RoundsOfLosses,
    /// The health of the hero's side after each win.
    HealthLeft,
    /// Each blow that the hero landed, after defences and before it is cut to the target's health.
    HeroDamagePerHit,
    /// The same for the foe's blows.
    FoeDamagePerHit,
    /// The health that the hero removed in a whole fight.
    HeroDamagePerFight,
    /// The health that the foe removed in a whole fight.
    FoeDamagePerFight,
    /// The round in which each draw came.
    RoundsOfDraws,
}

impl Distribution {
    /// Every distribution. A later version may add more.
    pub const ALL: &[Self] = &[
        Self::RoundsOfWins,
        Self::RoundsOfLosses,
        Self::HealthLeft,
        Self::HeroDamagePerHit,
        Self::FoeDamagePerHit,
        Self::HeroDamagePerFight,
        Self::FoeDamagePerFight,
        Self::RoundsOfDraws,
    ];

    /// The bins that hold anything, lowest first.
    pub(crate) fn bins(self, tally: &Tally) -> Vec<Bin> {
        let histogram = match self {
            Self::RoundsOfWins => return bins_by_round(tally, |ended| ended.wins),
            Self::RoundsOfLosses => return bins_by_round(tally, |ended| ended.losses),
            Self::RoundsOfDraws => return bins_by_round(tally, |ended| ended.draws),
            Self::HealthLeft => &tally.health_left,
            Self::HeroDamagePerHit => &tally.side(Side::Hero).damage_per_hit,
            Self::FoeDamagePerHit => &tally.side(Side::Foe).damage_per_hit,
            Self::HeroDamagePerFight => &tally.side(Side::Hero).damage_per_fight,
            Self::FoeDamagePerFight => &tally.side(Side::Foe).damage_per_fight,
        };
        histogram.bins().collect()
    }
}

fn bins_by_round(tally: &Tally, count: fn(Endings) -> u64) -> Vec<Bin> {
    let width = tally.round_width();
    let bin = |(last, ended): (u64, Endings)| {
        let high = last.next_multiple_of(width);
        Bin { low: high - width + 1, high, count: count(ended) }
    };
    tally.by_round().map(bin).filter(|bin| bin.count > 0).collect()
}
