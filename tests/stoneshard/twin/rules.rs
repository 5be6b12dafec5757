//! The rules that no field can switch off, so that a test can take one out of the twin.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    SpellsAlwaysHit,
    FumbleComesFirst,
    OnlyPhysicalIsScaled,
    FumblesInflictNothing,
    SpellsAreNotBlocked,
    BlockComesBeforeProtection,
    ProtectionCountsOnce,
    ControlShortens,
    DazingTheDazedStuns,
    DazeStopsSkills,
    StunStopsActions,
    StunStopsDodge,
    StunStopsBlock,
    StunStopsCounters,
    StunStopsTheOtherHand,
    ImmobiliseStopsSteps,
    TheFirstTurnIsFree,
    OneCounterATurn,
    OnlyMeleeIsCountered,
    AttacksOfOpportunity,
    OnlyTheAdjacentGetAnOpportunity,
    AStepCloserGivesAnOpportunity,
    AStepCloserLeavesTheAdjacent,
    TheFirstLivingFoeIsTheTarget,
}

/// Which rules a twin plays by.
pub trait Rules: Copy {
    fn has(self, rule: Rule) -> bool;
}

/// The questions compile away, so the benchmark's baseline pays nothing for them.
#[derive(Clone, Copy)]
pub struct All;

impl Rules for All {
    fn has(self, _: Rule) -> bool {
        true
    }
}

#[derive(Clone, Copy)]
pub struct Without(pub Rule);

impl Rules for Without {
    fn has(self, rule: Rule) -> bool {
        rule != self.0
    }
}
