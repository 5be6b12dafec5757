//! A program of instructions, and how a graph becomes one.

use std::ops::Range;

use indexmap::IndexSet;

use super::places::SlotPlaces;
use super::regions::Regions;
use super::schedule::sink_values;
use super::steps::Steps;
use super::tables::PreparedTable;
use super::widths::Width;
use crate::engine::Key;
use crate::language::ir::graph::{
    Bounds, INPUTS, LineEstimate, Lines, NodeId, Op, RoundedLine, SideEffect,
};
use crate::language::ir::keys::KeyRecipe;
use crate::language::ir::lower::{CreditPoint, Lowered, RuntimeCheck, TracePoint, WatchedLimit};
use crate::language::ir::slots::Slots;

/// These two lists come first. A value that is the same in every lane is worked out for one group of blocks.
pub(super) const ALL_BLOCKS: usize = 0;
pub(super) const ONE_GROUP: usize = 1;

pub(crate) struct Bytecode {
    pub instructions: Vec<Instruction>,
    /// These two are by [`Width`]. Each constant has a register of its own.
    pub registers: [usize; 4],
    pub constants: [Vec<(u32, f64)>; 4],
    /// This counts the lists of blocks.
    pub lists: usize,
    pub loops: Vec<LoopBounds>,
    pub slots: SlotPlaces,
    lines: Lines,
    pub tables: Vec<PreparedTable>,
    /// Each recipe has its keys, if no loop changes them.
    pub keys: Vec<(KeyRecipe, Option<[Key; 2]>)>,
    pub checks: Vec<RuntimeCheck>,
    pub limits: Vec<WatchedLimit>,
    pub credits: IndexSet<CreditPoint>,
    pub traces: Vec<TracePoint>,
}

pub(crate) struct Instruction {
    pub op: Op,
    pub inputs: [Register; INPUTS],
    pub output: Register,
    /// It works in lanes of this width.
    pub width: Width,
    /// It is played for the blocks in this list.
    pub list: usize,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Register {
    pub index: u32,
    pub width: Width,
    /// This is 0 for a uniform value, and otherwise has every bit set.
    pub lane_mask: u16,
    /// These are the value's bounds, if it is a byte.
    pub bounds: [i8; 2],
}

impl Register {
    #[inline(always)]
    pub fn is_uniform(self) -> bool {
        self.lane_mask == 0
    }

    /// Gives those who a fighter can be, if it is somebody.
    #[inline(always)]
    pub fn fighters(self) -> Range<usize> {
        self.bounds[0].max(0) as usize..self.bounds[1].max(0) as usize + 1
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct LoopBounds {
    pub passes: usize,
    /// These are the instructions that start and end it, and the list of its body.
    pub start: usize,
    pub end: usize,
    pub list: usize,
}

impl Bytecode {
    /// `bounds` are those of each slot over the whole fight. A slot that never changes is not stored.
    pub fn new(
        Lowered { mut graph, checks, limits, credits, traces, .. }: Lowered,
        slots: &Slots,
        bounds: &[Bounds],
    ) -> Self {
        for index in 0..graph.nodes.len() {
            let is_constant = |slot| bounds.get(slot).is_some_and(|it: &Bounds| it.low == it.high);
            let is_needless = match graph.nodes[index].op {
                Op::Effect(SideEffect::Store(slot)) => is_constant(slot),
                Op::Effect(SideEffect::Scatter(columns)) => columns.slots().all(is_constant),
                _ => false,
            };
            if is_needless {
                graph.remove(NodeId(index));
            }
        }
        sink_values(&mut graph);
        let lines = std::mem::take(&mut graph.lines);
        let regions = Regions::of(&graph);
        let played = graph.nodes.iter().zip(&regions.needed_in).filter(|it| it.1.is_some());
        let slots = SlotPlaces::new(&graph, played.map(|it| it.0), slots, bounds);
        let tables = Vec::from_iter(graph.tables.iter().map(PreparedTable::new));
        let steps = Steps::of(&graph, &regions, &slots, &tables);
        let with_keys =
            |recipe: &KeyRecipe| (recipe.clone(), recipe.is_fixed().then(|| recipe.keys(&[])));
        let mut bytecode = Self {
            instructions: Vec::new(),
            registers: [0; 4],
            constants: Default::default(),
            lists: steps.lists(),
            loops: steps.loops.clone(),
            slots,
            lines,
            tables,
            keys: graph.keys.iter().map(with_keys).collect(),
            checks,
            limits,
            credits,
            traces,
        };
        bytecode.allocate(&steps);
        bytecode
    }

    #[inline(always)]
    pub fn line(&self, line: usize) -> (&RoundedLine, LineEstimate) {
        let Some((line, &Some(estimate))) = self.lines.get_index(line) else {
            unreachable!("only a line with an estimate is used")
        };
        (line, estimate)
    }
}
