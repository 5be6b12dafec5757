//! The parsed form of a rules file, in which every name is resolved and every type is checked.
//!
//! A fighter *stands* until its health reaches 0, and has then *fallen*. The fight is *over* once a side has none
//! standing, or an [`ExprKind::End`] was played. From then on no stage, action, pass or `as` block starts, but what has
//! started runs to its end. [`Stage::Finish`] and [`Stage::Between`] are exempt: in them everything starts.

use std::collections::HashMap;
use std::ops::Range;

use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::{Field, Role};

/// A range of bytes in the file's text.
pub(crate) type TextRange = Range<usize>;

/// One roll may have at most this many dice.
pub(crate) const MAX_DICE: usize = 100;
/// This limits the count of `successes`.
pub(crate) const MAX_POOL: usize = 1000;
/// This limits the count of a `repeat` that has no `at most`.
pub(crate) const MAX_PASSES: usize = 1000;

pub(crate) struct Rules {
    /// The path is relative to the working directory, as messages show it.
    pub path: String,
    pub text: String,
    pub names: Names,
    pub routines: Vec<Routine>,
    /// This holds the index of the routine that plays each [`Stage`] for each [`Role`].
    pub stages: [[Option<usize>; 2]; Stage::ALL.len()],
}

/// Everything that the file declares besides its routines. An [`ExprKind`] refers to these by index, and
/// [`values`](super::values) gives their numbers for a matchup.
#[derive(Default)]
pub(crate) struct Names {
    pub choices: Vec<Choice>,
    pub constants: Vec<Field>,
    pub constant_types: Vec<Type>,
    /// A table's keys are whole numbers in rising order.
    pub tables: Vec<Field>,
    pub charts: Vec<Chart>,
    /// The first stat is always `health`.
    pub stats: Vec<Field>,
    pub stat_types: Vec<Type>,
    pub states: Vec<State>,
    pub fight_states: Vec<State>,
    pub counters: Vec<String>,
    /// This holds where each stat, state and counter is declared.
    pub member_spans: HashMap<String, TextRange>,
    /// Each entry is a stat whose default is a formula, and that formula's routine. It reads only entries before it.
    pub derived_stats: Vec<(usize, usize)>,
}

/// A set of words. In a fight, a word is its index among them.
pub(crate) struct Choice {
    pub name: String,
    pub words: Vec<String>,
}

/// A table whose keys are words.
pub(crate) struct Chart {
    pub field: Field,
    /// This holds the [`Choice`] of each key. There are one or two.
    pub keys: Vec<usize>,
}

pub(crate) struct State {
    pub name: String,
    /// This is a number, a condition or a word.
    pub ty: Type,
    /// This routine gives the first value. It reads only constants, tables and the stats of `self`.
    pub first: usize,
}

/// `self` is the member that a stage is played for. Members come in listed order, the hero's side first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    /// Played once for each member, standing or not.
    Start,
    /// A number, worked out after the opening for each standing member. Without the stage it is 0.
    Initiative,
    /// Played from the highest initiative down, for each member that had one and stands when its turn comes.
    Turn,
    /// Played after the turns for each member that stands when its time comes.
    End,
    /// A fighter or nobody: see [`ExprKind::Foe`]. It never reads `foe` itself.
    Target,
    /// Played first in each round, once, for the first of the hero's side, standing or not.
    Opening,
    /// Played for every member after the fight, however it ended. It changes only states and counters.
    Finish,
    /// Played for every member of the hero's side after `finish`, if another fight follows. It changes only states and
    /// counters, and may heal and revive.
    Between,
}

impl Stage {
    pub const ALL: [Self; 8] = [
        Self::Start,
        Self::Initiative,
        Self::Turn,
        Self::End,
        Self::Target,
        Self::Opening,
        Self::Finish,
        Self::Between,
    ];

    pub fn name(self) -> &'static str {
        ["start", "initiative", "turn", "end", "target", "opening", "finish", "between"]
            [self as usize]
    }
}

/// A `fn`, an `action`, a stage, or the formula of a default.
pub(crate) struct Routine {
    pub name: String,
    /// A routine that may change the fight gives no value.
    pub has_effects: bool,
    /// The parameters come first, then each `let`, `it` and name of a `for`. A local that the parser made up has an
    /// empty name, and is not shown.
    pub locals: Vec<String>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Flag,
    Nothing,
    /// A member of either side, or nobody. A local, a parameter, an `if` and a `fn` can hold or give one.
    Fighter,
    /// Some members, always in listed order with the hero's side first. Who is in it is settled when it is worked out.
    /// A local, a parameter, an `if` and a `fn` can hold or give one, but no `SetLocal` changes one.
    Set,
    /// A word of this [`Choice`], which is a whole number in a fight. A word in quotes is an [`ExprKind::Number`].
    Word(usize),
    /// Only the parser sees this type: it turns dice into three numbers.
    Dice,
    /// Only the parser sees this type: it turns a list of words of this [`Choice`] into an [`ExprKind::Has`].
    List(usize),
    /// Only the parser sees this type: a word in quotes has it until its choice is known.
    Quoted,
}

impl Type {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Flag => "a condition",
            Self::Nothing => "no value",
            Self::Fighter => "a fighter",
            Self::Set => "a set of fighters",
            Self::Word(_) | Self::Quoted => "a word",
            Self::Dice => "dice",
            Self::List(_) => "a list",
        }
    }

    pub fn format(self, value: f64) -> String {
        match self {
            Self::Flag => (value != 0.0).to_string(),
            // Adding zero turns -0.0 into 0.0.
            _ => CompactNumber(value + 0.0).to_string(),
        }
    }
}

/// A statement is an expression of [`Type::Nothing`]. The parts are evaluated from first to last.
#[derive(Clone)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub parts: Vec<Expr>,
    pub ty: Type,
    pub span: TextRange,
    /// This counts the operations, with every call inlined. A loop's body counts once.
    pub size: usize,
    /// This is the most passes that its innermost loop could play.
    pub passes: usize,
    /// This is the depth of nesting, including that of the routines it calls.
    pub height: usize,
}

/// Where the first part is said to be *somebody*, it is a fighter, and nobody there is a fault of the rules.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExprKind {
    Number(f64),
    Flag(bool),
    /// A constant and one of its entries. Dice have three (count, sides, bonus), and the other kinds one.
    Constant(usize, usize),
    Local(usize),
    Round,
    /// Whether the side of `self` has won, or lost. After a draw or a timeout neither holds. Only `finish` reaches them.
    Won,
    Lost,
    FightState(usize),

    /// `self`, who is always somebody.
    Own,
    /// `foe` is chosen by [`Stage::Target`] for the role of `self`, or else is the first standing foe. It is chosen as a
    /// stage or an `as` block starts, and again as an action or a pass (not one in a formula) starts while it does not
    /// stand. The new choice lasts until that stage or block ends. In `finish` and `between` there is no `target`: it is
    /// the first standing foe, or else the first listed.
    Foe,
    /// A set, as seen from the side of `self`.
    Members(Group),
    /// The parts are a set and a condition. Here and in the next three, the second part is a formula without effects,
    /// which is worked out for each member of the set in order, with that member in the given local.
    Where(usize),
    /// The parts are a set and a number. It gives the total, which is 0 for an empty set.
    Sum(usize),
    /// The parts are a set and a number. It gives nobody for an empty set. A later member replaces the best so far only
    /// if its number is less, or greater, as [`Primitive::Less`] compares.
    Lowest(usize),
    Highest(usize),
    /// The part is a set. It gives the first member, or nobody.
    First,
    /// The part is a set. It rolls a die with a side for each member, and gives that member, or nobody.
    Pick(SiteId),
    /// The part is a set. It gives the number of members.
    Count,
    /// The part is a fighter. It holds unless that is nobody.
    Exists,
    /// The parts are two fighters. It holds if they are the same member, or both nobody.
    Same,
    /// The parts are two fighters. It gives the first, and works out the second only if the first is nobody.
    OrElse,

    /// The part is somebody, here and in the next four. These are a stat and one of its entries, as for a constant.
    Stat(usize, usize),
    State(usize),
    Health,
    /// This is the stat `health`, until a [`Self::SetMaxHealth`] changes it.
    MaxHealth,
    /// This counts from 1 in the fighter's own side.
    Position,
    /// The parts are somebody and a word. The stat is a list, with an entry for each word of its choice: 1 or 0.
    Has(usize),

    Apply(Primitive),
    Lookup(usize),
    /// The parts are one or two words. With two, the cell is `first * words of the second + second`.
    Chart(usize),
    Roll(RollKind, SiteId),
    Call(usize, SiteId),
    And,
    Or,
    /// The parts are a condition and two branches.
    If,
    Block,
    /// The parts are a count and a body. The number is the limit of passes. Without one, the parser has seen that the
    /// count does not grow with the fight, and a count above [`MAX_PASSES`] is a fault.
    Repeat(Option<usize>),
    /// The parts are a set and a body. Each member of the set has a pass, in the given local, even if it has fallen since.
    For(usize),
    /// The parts are somebody, standing or not, and a body that is played with that fighter as `self` and with a `foe` of
    /// its own. Afterwards `self` and `foe` are what they were.
    As(SiteId),
    /// The part is a body, in which nobody falls: whoever stands as it starts, or is revived in it, stands at 0 health
    /// too, and can be hit and healed. As the outermost one closes, those at 0 fall. If neither side stands, it is a draw.
    Together,

    Let(usize),
    SetLocal(usize),
    SetFightState(usize),
    /// The parts are somebody, standing or not, and a value, here and in the next.
    SetState(usize),
    AddToCounter(usize),
    /// The parts are `self` and an amount, which is rounded and held to 0 to the maximum. It is nobody's damage or
    /// healing, and does nothing to the fallen or once the fight is over. Only `start` reaches it, and the next.
    SetHealth,
    /// The parts are `self` and an amount, which is rounded and held to at least 1. It does nothing to the fallen or once
    /// the fight is over. A fighter at full health stays so, and any other keeps its health, up to the new maximum.
    SetMaxHealth,
    /// The parts are somebody, an amount and whether it is critical. This and the next two do nothing, and count no
    /// attempt, if that fighter has fallen or the fight is over. Whether `self` stands does not matter.
    Hit,
    /// The part is somebody.
    Miss,
    /// The parts are somebody and an amount, here and in the next two. Each gives the change in health.
    Damage,
    /// It does nothing to the fallen, but works when the fight is over.
    Heal,
    /// A fallen fighter stands again with the amount, up to its maximum, unless that is 0. It does nothing to one who
    /// stands, nor once the fight is over, except in `between`.
    Revive,
    /// The fight is over with this outcome for the side of `self`, also within `together`, unless it was over already.
    End(Ending),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    /// These three have only the standing. `self` is among its allies.
    Allies,
    Foes,
    Everyone,
    AllAllies,
    AllFoes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Win,
    Lose,
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Primitive {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Mod,
    Min,
    Max,
    Clamp,
    Abs,
    Floor,
    Ceil,
    Trunc,
    Round,
    Sqrt,
    Exp,
    Ln,
    Log,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
    Not,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RollKind {
    Chance,
    /// The parts are a count and the sides. `roll(...)` has a third, the bonus, which is added.
    Dice,
    Random,
    Uniform,
    /// The parts are three plain whole numbers: a count up to [`MAX_DICE`], the sides, and how many of the dice are
    /// added up, from 1 to the count.
    KeepHighest,
    KeepLowest,
    /// The parts are three plain whole numbers: a count, at least two sides, and a depth. A die that shows its highest
    /// side is rolled again and added, at most `depth` more times. `count * (depth + 1)` is at most [`MAX_POOL`].
    Exploding,
    /// The parts are a count, which is rounded down and is a fault outside 0 to [`MAX_POOL`], and a chance, which is held
    /// to 0 to 1. It gives how many of that many tries succeed.
    Successes,
}

/// Identifies a roll or a call within its routine, by its kind and by how many of that kind come before it. A roll
/// therefore keeps its random numbers through any edit that leaves those two alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SiteId(pub usize);

impl SiteId {
    /// The hash is FNV-1a, in 32 bits on every platform.
    pub fn new(kind: &str, earlier: u32) -> Self {
        let bytes = kind.bytes().chain(earlier.to_le_bytes());
        let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        Self(bytes.fold(0x811c_9dc5, mix) as usize)
    }
}

impl Rules {
    pub fn stage(&self, stage: Stage, role: Role) -> Option<&Routine> {
        self.stages[stage as usize][role as usize].map(|routine| &self.routines[routine])
    }

    /// Gives a range of the text on one line, without its comments.
    pub fn excerpt(&self, span: &TextRange) -> String {
        one_line(&self.text[span.clone()])
    }

    /// Gives `game.rules:3:7`.
    pub fn place(&self, span: &TextRange) -> String {
        let (line, column) = self.line_and_column(span);
        format!("{}:{line}:{column}", self.path)
    }

    /// Lines and columns count from 1.
    pub fn line_and_column(&self, span: &TextRange) -> (usize, usize) {
        let before = &self.text[..span.start];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (1 + before.matches('\n').count(), 1 + line.chars().count())
    }
}

pub(crate) fn one_line(text: &str) -> String {
    let code = text.lines().map(|line| line.split('#').next().unwrap_or_default());
    code.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}
