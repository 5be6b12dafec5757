//! What a node of the graph can do.
//!
//! A set of fighters is two words, one for each side, with a bit for each position.

use std::ops::Range;

use super::{Bits, NodeId, QuantiseInput, Rounding, ZERO};
use crate::engine::{Key, Side};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    Constant,
    Round,
    /// Holds in the round after which a fight is a timeout.
    LastRound,
    /// Holds in the lanes that have a fight.
    HoldsFight,
    /// Gives a loop's current pass, from 0.
    Pass(usize),
    /// Reads one of the [`Slots`](crate::language::ir::slots::Slots).
    Load(usize),
    /// Takes a fighter, and reads its slot.
    Gather(Columns),
    /// Takes an index, and gives that entry of one of [`Graph::tables`](super::Graph::tables).
    Table(usize),

    /// Takes a factor and whether the side is the foe's. Gives one of [`Graph::keys`](super::Graph::keys) for each lane.
    Key(usize),
    /// Takes the same, and gives that key's roll as a number from -2^31 to 2^31.
    Draw(usize),
    /// Rolls a number strictly between 0 and 1.
    Unit(Source),
    /// Takes a key, and does the same with a fine roll, for which there are no shortcuts.
    FineUnit,
    /// Takes the sides as its second input, and rolls a whole number below them.
    Die(Source),
    /// Evaluates one of [`Graph::lines`](super::Graph::lines) at a roll, or without one at its input, and adds `plus`.
    Estimate {
        key: Option<Source>,
        line: usize,
        plus: i32,
    },
    /// Holds for this many of a roll's 2^32 outcomes, starting at `first` and wrapping round the end.
    Chance {
        key: Source,
        first: u32,
        outcomes: u32,
    },
    /// Takes a mask, a [`Self::Draw`], a count, and a chance as a double.
    Successes,

    Add,
    Subtract,
    Multiply,
    Min,
    Max,
    Divide,
    Power,
    Sqrt,
    Ln,
    Widen,
    /// Gives a whole number in lanes of another width. Only the bytecode has it.
    Convert,
    Floor(Rounding),
    /// Computes `floor(source × scale + offset + half)` in one pass, with the same bits as the separate operations.
    Quantise {
        source: QuantiseInput,
        scale: Bits,
        offset: Bits,
        half: Bits,
        rounding: Rounding,
    },
    Less,
    Unequal,
    LessReal(Rounding),
    NotFinite,
    And,
    AndNot,
    Or,
    /// Takes a condition and two values.
    Select,
    /// Takes a condition, a whole number and a factor, and multiplies where the condition holds.
    MultiplyIf,
    BothPositive,
    /// Takes a mask, the target's health, its opponent's health and an amount. Gives the target's new health.
    Damage(Side),

    /// Holds a set's two words together while it is lowered, and is never played.
    Set,
    /// Gives the word of those whose slot is below their entry of a table, with the `flipped` bits turned over.
    Below {
        columns: Columns,
        limits: usize,
        flipped: i32,
    },
    /// Takes three words, and gives the first with the bits that both others have.
    Include,
    /// This and the next five take a set. This holds if it has members of both sides.
    BothSides,
    Size,
    First,
    /// Also takes a fighter or nobody.
    Has,
    /// Also takes a number, and gives the member that has so many before it.
    Nth,
    /// Gives the first member with the best value in its slot, which must be whole.
    Best {
        columns: Columns,
        is_highest: bool,
    },

    /// Every side effect takes a mask as its first input. Effects are never merged, dropped or reordered.
    Effect(SideEffect),
    Flow(Flow),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SideEffect {
    /// Takes the target's and the actor's health, an amount, whether it is critical and whether it lands. Gives the
    /// target's health. This and the next two serve duels in which the healths alone say who stands.
    ///
    /// In sampled fights, a `point` says what is credited with an effect.
    Blow {
        side: Side,
        point: usize,
    },
    /// Takes both fighters' health.
    Miss {
        side: Side,
        point: usize,
    },
    /// Takes a health, its maximum and an amount. Gives the health.
    Heal(Side),
    /// Takes a target, an actor, an amount, whether it is critical and whether it lands. If the target stands and the
    /// fight goes on, it changes the slots of the health and of who stands. Gives the health removed.
    Strike {
        is_blow: bool,
        can_fell: bool,
        /// Both conditions are known to hold wherever the mask does.
        is_allowed: bool,
        /// The rules may have ended the fight.
        reads_ending: bool,
        point: usize,
    },
    /// Takes a target, an actor and a change in the target's health that was no damage, and tells the engine of it.
    Regain {
        sides: [bool; 2],
        is_healing: bool,
    },
    Count(usize),
    /// Ignores its mask.
    Store(usize),
    /// Takes a fighter and a value, and writes that fighter's slot.
    Scatter(Columns),
    /// Takes a set, and replaces the initiatives in the slots of the order with the fighters, those of the set first.
    /// With a range they are whole, and it is less than 2^24 wide. Otherwise they are doubles. It ignores its mask.
    Sort {
        range: Option<[i32; 2]>,
    },
    /// Fails the fight where its mask holds. Takes a double for the message, and the actor.
    Check(usize),
    /// Notes a double that a limit cuts where the mask holds. Takes the actor too.
    Cut(usize),
    /// Takes the actor, the target, a change in the target's health, and the health left.
    Credit {
        point: usize,
        kind: CreditKind,
    },
    /// Takes two doubles, the actor and the target.
    Trace(usize),
}

/// What is credited by an effect of its own. A blow, a miss and a strike credit themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum CreditKind {
    Call,
    /// The target is the same in every lane.
    Damage,
    Heal,
}

/// The nodes between a loop's start and its end are played once for each pass. Values leave them only through slots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Flow {
    Start(usize),
    /// Takes a mask, and plays the rest of the pass only for the blocks in which it holds. If there are none and
    /// `is_last`, the loop is over.
    Enter {
        of: usize,
        is_last: bool,
    },
    End(usize),
    /// Takes a mask, and fills this list with the blocks in which it holds, or fails. Only the bytecode has it.
    Select {
        list: usize,
        is_negated: bool,
    },
}

/// Where a roll comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    /// The key is the same in every lane and pass.
    Key(Key),
    /// The node is an [`Op::Key`] that is the same in every lane, and the first input of whatever reads it.
    Shared(NodeId),
    /// The node is an [`Op::Draw`], and the first input of whatever reads it.
    Drawn(NodeId),
}

impl Source {
    pub fn input(self) -> NodeId {
        if let Self::Shared(node) | Self::Drawn(node) = self { node } else { ZERO }
    }
}

/// The slots that hold one value for some neighbouring fighters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Columns {
    /// This is the slot of fighter 0, whether or not it is among them.
    pub base: usize,
    pub first: usize,
    pub count: usize,
}

impl Columns {
    pub fn new(base: usize, fighters: Range<usize>) -> Self {
        Self { base, first: fighters.start, count: fighters.len() }
    }

    pub fn slots(self) -> Range<usize> {
        self.base + self.first..self.base + self.first + self.count
    }
}

impl Op {
    /// Whether an effect can change what it gives.
    pub fn reads_columns(self) -> bool {
        use Op::*;
        matches!(self, Load(_) | Gather(_) | Below { .. } | Best { .. })
    }

    /// Whether it can differ from lane to lane even if its inputs do not.
    pub(super) fn reads_lanes(self) -> bool {
        use Op::*;
        self.reads_columns()
            || matches!(self, HoldsFight | Draw(_) | Unit(_) | FineUnit | Die(_) | Chance { .. })
            || matches!(self, Estimate { key: Some(_), .. } | Effect(_) | Flow(_))
    }
}
