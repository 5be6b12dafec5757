//! Keeps the slots that fit 8 or 16 bits in narrow columns while a program runs. Between programs, and for wider slots
//! throughout, the wave's own columns hold them.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::compiled::CompiledRules;
use super::execution::Execution;
use super::order::key_width;
use super::registers::Kept;
use super::widths::Width;
use crate::engine::{Block, ByteBlock, Cells, Lane, Side, Wave};
use crate::language::ir::graph::{Bounds, Columns, Graph, GraphNode, Op, SideEffect};
use crate::language::ir::slots::Slots;

/// Where one program keeps its slots.
pub(crate) struct SlotPlaces {
    /// Each slot has its width, and its index among the narrow columns of that width.
    places: Vec<(Width, usize)>,
    order: usize,
    /// This counts the columns of bytes, then those of 16 bits.
    counts: [usize; 2],
    /// These narrow slots come from the wave, and go back to it.
    loaded: Vec<usize>,
    stored: Vec<usize>,
}

impl SlotPlaces {
    /// `bounds` are those of each slot over the whole fight.
    pub fn new<'a>(
        graph: &Graph,
        played: impl Iterator<Item = &'a GraphNode>,
        slots: &Slots,
        bounds: &[Bounds],
    ) -> Self {
        // Each slot in use has whether it is written. Those that one instruction may choose among share a width.
        let (mut used, mut widths) = (BTreeMap::new(), BTreeMap::new());
        let first_alike = |slot: usize| match slot {
            _ if slot == slots.standing(Side::Foe) => slots.standing(Side::Hero),
            _ if (slots.order()..slots.order() + slots.fighters).contains(&slot) => slots.order(),
            _ => slots.family(slot).start,
        };
        for node in played {
            for (range, is_written, least) in accesses(node, graph, slots) {
                for slot in range {
                    *used.entry(slot).or_insert(false) |= is_written;
                    let held = bounds.get(slot).map_or(Width::Byte, |&it| Width::of(it));
                    let width = widths.entry(first_alike(slot)).or_insert(least);
                    *width = least.max(held).max(*width).min(Width::Int);
                }
            }
        }
        let len = used.last_key_value().map_or(0, |(last, _)| last + 1).max(slots.order() + 1);
        let width_of = |slot| widths.get(&first_alike(slot)).copied().unwrap_or(Width::Int);
        let mut this = Self {
            places: (0..len).map(|slot| (width_of(slot), 0)).collect(),
            order: slots.order(),
            counts: [0; 2],
            loaded: Vec::new(),
            stored: Vec::new(),
        };
        for (slot, is_written) in used {
            let (width, index) = &mut this.places[slot];
            let Some(count) = this.counts.get_mut(*width as usize) else { continue };
            (*index, *count) = (*count, *count + 1);
            let lasts = slot <= slots.ending();
            this.loaded.extend((lasts || slots.after_fight().contains(&slot)).then_some(slot));
            this.stored.extend((lasts && is_written).then_some(slot));
        }
        this
    }

    #[inline(always)]
    pub fn width(&self, slot: usize) -> Width {
        self.places[slot].0
    }

    pub fn of_healths(&self) -> Width {
        self.width(Slots::HEALTH)
    }

    pub fn of_order(&self) -> Width {
        self.width(self.order)
    }
}

/// Lists the slots that a node uses, whether it writes them, and the width that it needs them to have.
fn accesses(node: &GraphNode, graph: &Graph, slots: &Slots) -> Vec<(Range<usize>, bool, Width)> {
    let input = |place: usize| graph[node.inputs[place]].bounds;
    match node.op {
        Op::Load(slot) => vec![(slot..slot + 1, false, Width::of(node.bounds))],
        Op::Gather(columns) => vec![(columns.slots(), false, Width::of(node.bounds))],
        Op::Best { columns, .. } | Op::Below { columns, .. } => {
            vec![(columns.slots(), false, Width::Byte)]
        }
        Op::Effect(SideEffect::Store(slot)) => vec![(slot..slot + 1, true, Width::of(input(1)))],
        Op::Effect(SideEffect::Scatter(columns)) => {
            vec![(columns.slots(), true, Width::of(input(2)))]
        }
        Op::Effect(SideEffect::Sort { range }) => {
            let width = range.map_or(Width::Int, |range| key_width(range, slots.fighters));
            vec![(slots.order()..slots.order() + slots.fighters, true, width)]
        }
        Op::Effect(SideEffect::Strike { reads_ending, .. }) => {
            let (standing, ending) = (slots.standing(Side::Hero), slots.ending());
            vec![
                (Columns::new(Slots::HEALTH, input(1).indices()).slots(), true, Width::Byte),
                (standing..standing + 2, true, Width::Byte),
                (ending..ending + usize::from(reads_ending), false, Width::Byte),
            ]
        }
        _ => Vec::new(),
    }
}

#[derive(Default)]
pub(super) struct NarrowColumns {
    bytes: Vec<Cells<i8>>,
    shorts: Vec<Cells<i16>>,
}

impl NarrowColumns {
    #[inline(always)]
    pub fn load<S: Simd>(
        &mut self,
        compiled: &CompiledRules,
        slots: &SlotPlaces,
        wave: &mut Wave<'_, S>,
    ) {
        self.bytes.resize_with(slots.counts[0].max(self.bytes.len()), Cells::default);
        self.shorts.resize_with(slots.counts[1].max(self.shorts.len()), Cells::default);
        let (simd, fights) = (wave.simd(), wave.fights());
        for &slot in &slots.loaded {
            let wide = &wave.columns_mut(compiled.columns[slot][0], 1)[0];
            match slots.places[slot] {
                (Width::Byte, index) => convert(simd, fights, wide, &mut self.bytes[index]),
                (_, index) => convert(simd, fights, wide, &mut self.shorts[index]),
            }
        }
    }

    #[inline(always)]
    pub fn store<S: Simd>(
        &self,
        compiled: &CompiledRules,
        slots: &SlotPlaces,
        wave: &mut Wave<'_, S>,
    ) {
        let (simd, fights) = (wave.simd(), wave.fights());
        for &slot in &slots.stored {
            let wide = &mut wave.columns_mut(compiled.columns[slot][0], 1)[0];
            match slots.places[slot] {
                (Width::Byte, index) => convert(simd, fights, &self.bytes[index], wide),
                (_, index) => convert(simd, fights, &self.shorts[index], wide),
            }
        }
    }
}

#[inline(always)]
fn convert<S: Simd, T: Lane, U: Lane>(simd: S, fights: usize, from: &Cells<T>, to: &mut Cells<U>) {
    for block in 0..fights.div_ceil(ByteBlock::<S>::LEN) {
        let lane = block * ByteBlock::<S>::LEN;
        Block::<S, T>::load(simd, from, lane).to::<U>().store(to, lane);
    }
}

/// A whole width, with the columns that have it.
pub(super) trait Whole: Lane + Kept {
    /// Gives the columns of some neighbouring slots, which must have this width.
    fn columns<'a, S: Simd>(
        execution: Execution<'_, S>,
        slots: Range<usize>,
        narrow: &'a mut NarrowColumns,
        wave: &'a mut Wave<'_, S>,
    ) -> &'a mut [Cells<Self>];
}

macro_rules! narrow_whole {
    ($lane:ty, $columns:ident) => {
        impl Whole for $lane {
            #[inline(always)]
            fn columns<'a, S: Simd>(
                execution: Execution<'_, S>,
                slots: Range<usize>,
                narrow: &'a mut NarrowColumns,
                _: &'a mut Wave<'_, S>,
            ) -> &'a mut [Cells<Self>] {
                let (_, index) = execution.program.slots.places[slots.start];
                &mut narrow.$columns[index..][..slots.end - slots.start]
            }
        }
    };
}
narrow_whole!(i8, bytes);
narrow_whole!(i16, shorts);

impl Whole for i32 {
    #[inline(always)]
    fn columns<'a, S: Simd>(
        execution: Execution<'_, S>,
        slots: Range<usize>,
        _: &'a mut NarrowColumns,
        wave: &'a mut Wave<'_, S>,
    ) -> &'a mut [Cells] {
        wave.columns_mut(execution.compiled.columns[slots.start][0], slots.end - slots.start)
    }
}
