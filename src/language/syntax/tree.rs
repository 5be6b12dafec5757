//! The parsed form of a rules file, in which every name is resolved and every type is checked.

use std::collections::HashMap;
use std::ops::Range;

use crate::engine::contract::explanation::CompactNumber;
use crate::engine::contract::{Field, Role};

/// A range of bytes in the file's text.
pub(crate) type TextRange = Range<usize>;

/// One roll may have at most this many dice.
pub(crate) const MAX_DICE: usize = 100;

pub(crate) struct Rules {
    /// The path is relative to the working directory, as messages show it.
    pub path: String,
    pub text: String,
    pub names: Names,
    pub routines: Vec<Routine>,
    /// This holds the index of the routine that plays each [`Stage`] for each [`Role`].
    pub stages: [[Option<usize>; 2]; 4],
}

/// Everything that the file declares besides its routines. An [`ExprKind`] refers to these by index.
#[derive(Default)]
pub(crate) struct Names {
    pub constants: Vec<Field>,
    /// A table's keys are whole numbers in rising order.
    pub tables: Vec<Field>,
    /// The first stat is always `health`.
    pub stats: Vec<Field>,
    pub states: Vec<Field>,
    pub counters: Vec<String>,
    /// This holds where each stat, state and counter is declared.
    pub member_spans: HashMap<String, TextRange>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Start,
    Initiative,
    Turn,
    End,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Start, Self::Initiative, Self::Turn, Self::End];

    pub fn name(self) -> &'static str {
        ["start", "initiative", "turn", "end"][self as usize]
    }
}

/// A `fn`, an `action` or a stage.
pub(crate) struct Routine {
    pub name: String,
    /// A routine that may change the fight gives no value.
    pub has_effects: bool,
    /// The parameters come first, then each `let`.
    pub locals: Vec<String>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Flag,
    Nothing,
}

impl Type {
    pub fn noun(self) -> &'static str {
        ["a number", "a condition", "no value"][self as usize]
    }

    pub fn format(self, value: f64) -> String {
        match self {
            Self::Flag => (value != 0.0).to_string(),
            // Adding zero turns -0.0 into 0.0.
            _ => CompactNumber(value + 0.0).to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Who {
    Own,
    Foe,
}

impl Who {
    pub fn name(self) -> &'static str {
        if self == Self::Own { "self" } else { "foe" }
    }
}

/// A statement is an expression of [`Type::Nothing`]. The parts are evaluated from first to last.
#[derive(Clone)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub parts: Vec<Expr>,
    pub ty: Type,
    pub span: TextRange,
    /// This counts the operations, with every call inlined and every repeat unrolled.
    pub size: usize,
    /// This is the depth of nesting, including that of the routines it calls.
    pub height: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExprKind {
    Number(f64),
    Flag(bool),
    Constant(usize),
    Local(usize),
    Round,
    Stat(Who, usize),
    State(Who, usize),
    Health(Who),
    Apply(Primitive),
    Lookup(usize),
    Roll(RollKind, SiteId),
    Call(usize, SiteId),
    And,
    Or,
    /// The parts are a condition and two branches.
    If,
    Block,
    /// The parts are a count and a body. The number is the limit of passes.
    Repeat(usize),
    Let(usize),
    SetLocal(usize),
    SetState(Who, usize),
    Count(Who, usize),
    /// The parts are an amount and whether it is critical.
    Hit,
    Miss,
    Damage(Who),
    Heal(Who),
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
    Dice,
    Random,
    Uniform,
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
