//! How a fight's columns decide its outcome.

use fearless_simd::prelude::*;

use super::lanes::lane_numbers;
use super::{At, FightOutcome, Ints, Mask, Side, Wave};

impl FightOutcome {
    pub const ALL: [Self; 4] = [Self::Win, Self::Loss, Self::Draw, Self::Timeout];

    /// These outcomes have [sums of health](super::HealthSums), for these sides.
    pub(super) const WITH_HEALTH_SUMS: [(Self, &[Side]); 2] =
        [(Self::Loss, &[Side::Foe]), (Self::Timeout, &Side::BOTH)];

    /// What a game writes in the column of [`Layout::allow_endings`](super::Layout::allow_endings). It is never 0.
    pub const fn code(self) -> i32 {
        self as i32
    }

    /// Its place in [`Self::ALL`].
    pub const fn index(self) -> usize {
        self as usize - 1
    }

    pub(super) fn from_code(code: i32) -> Option<Self> {
        Self::ALL.get((code as usize).wrapping_sub(1)).copied()
    }
}

impl<S: Simd> Wave<'_, S> {
    /// The lanes that hold a fight. Rules that act on the fallen or on ended fights must keep to these, since the
    /// other lanes look like fights in which everyone has fallen.
    #[inline(always)]
    pub fn holds_fight(&self, at: At) -> Mask<S> {
        lane_numbers(self.simd()).simd_lt(self.fights() as i32 - at.0 as i32)
    }

    /// The lanes in which none of a side stands.
    #[inline(always)]
    pub fn has_fallen(&self, side: Side, at: At) -> Mask<S> {
        let mut healths = Ints::<S>::splat(self.simd(), 0);
        for fighter in self.layout().members(side) {
            healths |= self.get(self.layout().health(fighter), at);
        }
        healths.simd_eq(0)
    }
}
