//! Finds the rolls whose low bits the rules could read. They are lowered again as fine rolls, which cost more.
//!
//! A plain roll is independent of the others only in its top bits. Those are all that matter to a roll that is just
//! compared, or scaled and rounded to one of a few thousand values, and the graph has its own nodes for both.

use super::graph::Op;
use super::lower::Lowered;
use crate::engine::{Key, SHARED_BITS};

/// A roll with no more values than this has only the bits that a fine roll would share with it.
pub(crate) const FEW_VALUES: f64 = (1 << SHARED_BITS) as f64;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Usage {
    Unused,
    Used,
    /// It is part of a number that `mod` divides.
    Divided,
}

/// Lists the wide rolls that are used as doubles, or whose remainder is taken.
pub(crate) fn fine_rolls(Lowered { graph, slots, .. }: &Lowered) -> Vec<Key> {
    let mut usages = vec![Usage::Unused; graph.nodes.len()];
    slots.iter().for_each(|[_, after]| usages[after.0] = Usage::Used);
    graph.dividends.iter().for_each(|dividend| usages[dividend.0] = Usage::Divided);
    let mut keys = Vec::new();
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        let least = if matches!(node.op, Op::Effect(_)) { Usage::Used } else { Usage::Unused };
        let usage = usages[index].max(least);
        for input in node.inputs {
            usages[input.0] = usages[input.0].max(usage);
        }
        let has_many_values = node.bounds.high - node.bounds.low >= FEW_VALUES;
        match (node.op, usage) {
            (Op::Unit(key), Usage::Used | Usage::Divided) => keys.push(key),
            (Op::Estimate { key: Some(key), .. }, Usage::Divided) if has_many_values => {
                keys.push(key)
            }
            _ => {}
        }
    }
    keys.retain(|key| graph.wide_rolls.contains(key));
    keys
}
