//! Gives the slots their columns, and tells the engine what the rules may do.

use crate::engine::{Column, Layout, Side};
use crate::language::ir::graph::{Bounds, Graph, Op, SideEffect};
use crate::language::ir::lower::Lowered;
use crate::language::ir::slots::Slots;
use crate::language::ir::values::MatchupValues;

/// A bound this many times the target's health says little of the blows that do occur.
const OVERKILL: f64 = 64.0;

/// Gives each slot's columns. A double takes two, with its low bits first. Where lanes choose their fighters, the
/// columns of one state lie side by side. A slot that is never loaded or stored gets any column.
pub(super) fn lay_out(
    layout: &mut Layout,
    values: &MatchupValues,
    [initial, during]: [&[Bounds]; 2],
    phases: &[Lowered],
) -> Vec<[Column; 2]> {
    let (slots, is_tracked) = (&values.slots, values.usage.tracks_standing);
    let varies = |it: &Bounds| it.low < it.high;
    let mut columns = vec![[layout.health(0); 2]; during.len()];
    for fighter in 0..slots.fighters {
        columns[Slots::HEALTH + fighter] = [layout.health(fighter); 2];
    }
    let maximums = slots.family(slots.max_health());
    // Fights in a row must all carry the same columns, even if only one of their foes sets a maximum.
    if during[maximums.clone()].iter().any(varies)
        || values.is_in_a_row && values.usage.sets_maximums
    {
        Side::BOTH.into_iter().for_each(|side| layout.allow_setting_health(side));
        for (fighter, slot) in maximums.enumerate() {
            columns[slot] = [layout.vary_maximum(fighter, during[slot].high as i32); 2];
            if values.is_in_a_row && fighter >= values.heroes {
                layout.keep_result(columns[slot][0]);
            }
        }
    }
    let mut next = slots.state(0);
    while next < slots.ending() {
        let family = if is_tracked { slots.family(next) } else { next..next + 1 };
        let (is_used, wide) = (during[family.clone()].iter().any(varies), during[next].wide);
        for half in 0..usize::from(is_used) << usize::from(wide) {
            for slot in family.clone() {
                let first = initial[slot].low + 0.0;
                let start =
                    if wide { (first.to_bits() >> (32 * half)) as i32 } else { first as i32 };
                let (column, halves) = (layout.add_column(start), &mut columns[slot]);
                halves[half] = column;
                let is_heroes =
                    slot < slots.fight_state(0) && slot % slots.fighters < values.heroes;
                if values.is_in_a_row && !is_heroes {
                    layout.keep_result(column);
                } else if values.is_in_a_row && varies(&during[slot]) {
                    layout.carry(column);
                }
            }
        }
        next = family.end;
    }
    if values.usage.has_endings {
        columns[slots.ending()] = [layout.allow_endings(); 2];
    }
    for side in Side::BOTH.into_iter().filter(|_| is_tracked) {
        columns[slots.standing(side)] = [layout.add_scratch(0); 2];
    }
    for slot in slots.after_fight().into_iter().filter(|_| values.is_in_a_row) {
        columns[slot] = [layout.add_scratch(0); 2];
    }
    phases
        .iter()
        .flat_map(|lowered| &lowered.graph.nodes)
        .for_each(|node| allow_regaining(layout, node.op));
    add_scratch(layout, slots, &mut columns, phases);
    columns
}

/// Gives two columns to each slot of the order and of the loops that is in use.
fn add_scratch(
    layout: &mut Layout,
    slots: &Slots,
    columns: &mut Vec<[Column; 2]>,
    phases: &[Lowered],
) {
    let mut used = Vec::new();
    for node in phases.iter().flat_map(|lowered| &lowered.graph.nodes) {
        match node.op {
            Op::Effect(SideEffect::Sort { .. }) => {
                used.extend(slots.order()..slots.order() + slots.fighters)
            }
            Op::Effect(SideEffect::Store(slot)) if slot > slots.order() => used.push(slot),
            _ => {}
        }
    }
    used.sort_unstable();
    used.dedup();
    columns.resize(columns.len().max(used.last().map_or(0, |last| last + 1)), columns[0]);
    for half in [0, 1] {
        used.iter().for_each(|&slot| columns[slot][half] = layout.add_scratch(0));
    }
}

fn allow_regaining(layout: &mut Layout, op: Op) {
    match op {
        Op::Effect(SideEffect::Heal(side)) => layout.allow_healing(side),
        Op::Effect(SideEffect::Regain { sides, is_healing }) => {
            for side in Side::BOTH.into_iter().filter(|&side| sides[side as usize]) {
                if is_healing {
                    layout.allow_healing(side)
                } else {
                    layout.allow_setting_health(side)
                }
            }
        }
        _ => {}
    }
}

pub(super) fn expect_blows(layout: &mut Layout, graph: &Graph, values: &MatchupValues) {
    for node in &graph.nodes {
        let fighters = |input: usize| graph[node.inputs[input]].bounds.indices();
        let mut expect_blow = |side: Side, health: f64| {
            let amount = graph[node.inputs[3]];
            if !amount.is_loose && amount.bounds.high <= OVERKILL * health {
                layout.expect_blow(side, amount.bounds.high as u32);
            }
        };
        match node.op {
            Op::Effect(SideEffect::Blow { side, .. }) => {
                expect_blow(side, values.full_health(side.other() as usize))
            }
            Op::Effect(SideEffect::Strike { is_blow: true, .. }) => {
                let health = fighters(1).map(|it| values.full_health(it)).fold(0.0, f64::max);
                values.sides_of(fighters(2)).for_each(|side| expect_blow(side, health));
            }
            _ => {}
        }
    }
}
