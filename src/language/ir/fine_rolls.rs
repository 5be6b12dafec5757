//! Finds the rolls whose low bits the rules could read. They are lowered again as fine rolls, which cost more.
//!
//! A plain roll is independent of the others only in its top bits. Those are all that matter to a roll that is just
//! compared, or scaled and rounded to one of a few thousand values, and the graph has its own nodes for both.

use std::collections::HashSet;

use super::graph::{Graph, Op, SideEffect, Source};
use super::slots::Slots;
use crate::engine::SHARED_BITS;

/// A roll with no more values than this has only the bits that a fine roll would share with it.
pub(crate) const FEW_VALUES: f64 = (1 << SHARED_BITS) as f64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Unused,
    Used,
    /// It is part of a number that `mod` divides.
    Divided,
}

/// Lists the wide rolls that are used as doubles, or whose remainder is taken, with their places in the text.
pub(crate) fn fine_rolls(graph: &Graph, slots: &Slots) -> Vec<(Source, usize)> {
    let mut usages = vec![Usage::Unused; graph.nodes.len()];
    graph.dividends.iter().for_each(|dividend| usages[dividend.0] = Usage::Divided);
    let (mut rolls, mut divided_slots) = (Vec::new(), HashSet::new());
    // What a loop carries may be divided earlier in its body than it is stored, which shows only in a second sweep.
    let sweeps = if graph.loops.is_empty() { 1 } else { 2 };
    for (index, node) in (0..sweeps).flat_map(|_| graph.nodes.iter().enumerate().rev()) {
        let least = match node.op {
            Op::Effect(SideEffect::Store(slot)) if divided_slots.contains(&slot) => Usage::Divided,
            Op::Effect(_) | Op::Flow(_) => Usage::Used,
            _ => Usage::Unused,
        };
        let usage = usages[index].max(least);
        for input in node.inputs {
            usages[input.0] = usages[input.0].max(usage);
        }
        let has_many_values = node.bounds.high - node.bounds.low >= FEW_VALUES;
        match (node.op, usage) {
            (Op::Unit(roll), Usage::Used | Usage::Divided) => rolls.push(roll),
            (Op::Estimate { key: Some(roll), .. }, Usage::Divided) if has_many_values => {
                rolls.push(roll)
            }
            (Op::Load(slot), Usage::Divided) if slot > slots.ending() => {
                _ = divided_slots.insert(slot)
            }
            _ => {}
        }
    }
    rolls.into_iter().filter_map(|roll| Some((roll, *graph.wide_rolls.get(&roll)?))).collect()
}
