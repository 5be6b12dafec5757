//! A rules file once it is read: every name is resolved and every type fits.

use std::ops::Range;

use crate::engine::contract::{Field, Role};

/// Bytes of the file's text.
pub(crate) type TextRange = Range<usize>;

/// The most dice in one roll.
pub(crate) const MAX_DICE: usize = 100;

pub(crate) struct Rules {
    pub text: String,
    pub names: Names,
    pub routines: Vec<Routine>,
    /// For each [`Stage`] and [`Role`], the routine that plays it.
    pub stages: [[Option<usize>; 2]; 4],
}

/// What the file declares, besides its routines.
#[derive(Default)]
pub(crate) struct Names {
    pub constants: Vec<Field>,
    /// Each is a table whose keys are whole numbers, rising.
    pub tables: Vec<Field>,
    /// The first is `health`.
    pub stats: Vec<Field>,
    pub states: Vec<Field>,
    pub counters: Vec<String>,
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

/// A formula, an action or a stage.
pub(crate) struct Routine {
    pub name: String,
    /// Whether it may change anything. One that may gives no value.
    pub has_effects: bool,
    pub parameters: Vec<Type>,
    /// The names of the parameters, then of each `let`.
    pub locals: Vec<String>,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Type {
    Number,
    Flag,
    Nothing,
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

/// Statements are expressions too, of [`Type::Nothing`]. The parts are worked out from first to last.
#[derive(Clone)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub parts: Vec<Expr>,
    pub ty: Type,
    pub span: TextRange,
    /// The operations in it, with every call and repeat written out.
    pub size: usize,
    /// How deep it nests, through calls too.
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
    /// A condition and two branches.
    If,
    Block,
    /// A count and a body, and the most passes.
    Repeat(usize),
    Let(usize),
    SetLocal(usize),
    SetState(Who, usize),
    Count(Who, usize),
    /// An amount, and whether it is critical.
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

/// Names a roll or a call within its routine by its kind and how many of that kind come before it. So it keeps its
/// luck through any edit that leaves those alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SiteId(pub usize);

impl SiteId {
    /// FNV-1a, in 32 bits on every platform.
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

    /// A stretch of the text on one line, without its comments.
    pub fn excerpt(&self, span: &TextRange) -> String {
        one_line(&self.text[span.clone()])
    }

    /// From 1.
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
