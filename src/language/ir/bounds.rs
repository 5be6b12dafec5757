//! Infers the bounds of each slot over a whole fight. They decide which states fit in 32-bit whole numbers.

use std::collections::HashSet;

use super::graph::{Bounds, Graph, Op};
use super::growth::{cell_limits, cell_of};
use super::lower::{Detail, Lowered, Phase, SlotBounds, Write, in_lanes, lower};
use super::slots::Slots;
use super::values::MatchupValues;
use crate::engine::{FightOutcome, MAX_HEALTH, MAX_ROUNDS, Side};
use crate::language::syntax::tree::{Rules, Type};

/// A whole state that keeps growing is first tried within these bounds, which leave room to add to it.
const WHOLE_STATE: f64 = (1 << 29) as f64;

/// After this many tries at the states' bounds, they are all taken to be any double.
const MAX_TRIES: usize = 6;

/// Loops get this many tries of their own, so that a state is not widened for a local that is still settling.
const MAX_LOCAL_TRIES: usize = 4;

/// After this many tries, what the line-ups still do not agree on is taken to be anything.
const MAX_LINE_UP_TRIES: usize = 4;

/// A sum of doubles may exceed its terms by its rounding errors.
const SUM_MARGIN: f64 = 1.0 + 1e-6;

/// Gives the bounds of each slot as a fight starts.
pub(crate) fn initial_bounds(rules: &Rules, values: &MatchupValues) -> Vec<Bounds> {
    let (slots, names) = (&values.slots, &rules.names);
    let first = |ty, value: f64| Bounds::exactly(in_lanes(ty, value));
    let mut bounds = vec![Bounds::NONE; slots.temporary(0)];
    for (fighter, member) in values.fighters.iter().enumerate() {
        bounds[Slots::HEALTH + fighter] = Bounds::whole(0.0, values.full_health(fighter));
        bounds[slots.max_health() + fighter] = Bounds::exactly(values.full_health(fighter));
        for (state, (declared, &value)) in names.states.iter().zip(&member.own.states).enumerate() {
            bounds[slots.state(state) + fighter] = first(declared.ty, value);
        }
    }
    for (state, declared) in names.fight_states.iter().enumerate() {
        bounds[slots.fight_state(state)] = first(declared.ty, values.shared.fight_states[state]);
    }
    let last_code = if values.usage.has_endings { FightOutcome::Draw.code() } else { 0 };
    bounds[slots.ending()] = Bounds::whole(0.0, last_code.into());
    for side in Side::BOTH {
        bounds[slots.standing(side)] = Bounds::of_bits(values.members(side).len());
    }
    let [goes_further, rounds] = slots.after_fight();
    (bounds[goes_further], bounds[rounds]) =
        (Bounds::CONDITION, Bounds::whole(1.0, MAX_ROUNDS.into()));
    bounds
}

/// Gives the bounds of each slot before the opening. What the heroes carry may be anything that it can be in a fight.
pub(crate) fn opening_bounds(
    values: &MatchupValues,
    initial: &[Bounds],
    during: &[Bounds],
) -> Vec<Bounds> {
    let mut bounds = initial.to_vec();
    let healths =
        (0..values.heroes).filter(|_| values.is_in_a_row).map(|hero| Slots::HEALTH + hero);
    healths.chain(values.carried_slots()).for_each(|slot| bounds[slot] = during[slot]);
    bounds
}

/// Gives the first bounds of each line-up of some fights in a row. What the heroes carry gets the same bounds in all of
/// them, which none of their fights can leave.
pub(crate) fn bounds_in_a_row(rules: &Rules, line_ups: &[MatchupValues]) -> Vec<Vec<Bounds>> {
    let mut initials = Vec::from_iter(line_ups.iter().map(|values| initial_bounds(rules, values)));
    let carried = |values: &MatchupValues, bounds: &[Bounds]| {
        Vec::from_iter(values.carried_slots().map(|it| bounds[it]))
    };
    for tries in 1.. {
        let (first, assumed) = (&line_ups[0], carried(&line_ups[0], &initials[0]));
        let reached = line_ups
            .iter()
            .zip(&initials)
            .map(|(values, initial)| carried(values, &infer_bounds(rules, values, initial).1));
        let found = reached.fold(assumed.clone(), |all, more| joined(&all, &more));
        if found == assumed {
            break;
        }
        let inference = Inference { rules, values: first, initial: &[] };
        let guess = |(index, slot): (usize, usize)| match [assumed[index], found[index]] {
            [_, found] if tries < MAX_LINE_UP_TRIES => found,
            [assumed, found] if assumed == found => found,
            both => inference.next_guess(slot, both, MAX_TRIES).join(both[1]),
        };
        let next = Vec::from_iter(first.carried_slots().enumerate().map(guess));
        for (values, initial) in line_ups.iter().zip(&mut initials) {
            values.carried_slots().zip(&next).for_each(|(slot, &bounds)| initial[slot] = bounds);
        }
    }
    initials
}

/// Finds bounds that the slots keep to after the opening, and gives each [`Phase`] as lowered under them. It lowers the
/// phases under assumed bounds, and widens those until the phases stay within them.
pub(crate) fn infer_bounds(
    rules: &Rules,
    values: &MatchupValues,
    initial: &[Bounds],
) -> (Vec<Lowered>, Vec<Bounds>) {
    let inference = Inference { rules, values, initial };
    let mut first = initial.to_vec();
    inference.reconcile(&mut first);
    let mut assumed = inference.play(&[Phase::Opening], &first).1;
    let (mut tries, mut local_tries, locals) = (0, 0, values.slots.locals());
    let (phases, reached) = loop {
        let (phases, reached) = inference.play(&Phase::ALL, &assumed);
        let found = joined(&assumed, &reached);
        if found == assumed {
            break (phases, reached);
        }
        if local_tries < MAX_LOCAL_TRIES && found[locals.clone()] != assumed[locals.clone()] {
            assumed[locals.clone()].copy_from_slice(&found[locals.clone()]);
            local_tries += 1;
            continue;
        }
        tries += 1;
        for (slot, found) in found.into_iter().enumerate() {
            assumed[slot] = inference.next_guess(slot, [assumed[slot], found], tries);
        }
        inference.reconcile(&mut assumed);
    };
    // Widening overshoots, as with `min(stacks + 1, 5)`, so the bounds that were reached are tried once more.
    if reached != assumed {
        let (tighter, again) = inference.play(&Phase::ALL, &reached);
        if joined(&reached, &again) == reached {
            return (tighter, reached);
        }
    }
    (phases, assumed)
}

struct Inference<'a> {
    rules: &'a Rules,
    values: &'a MatchupValues,
    initial: &'a [Bounds],
}

impl Inference<'_> {
    /// Lowers the phases, and gives the bounds of all that each slot then holds.
    fn play(&self, phases: &[Phase], assumed: &[Bounds]) -> (Vec<Lowered>, Vec<Bounds>) {
        let opening = opening_bounds(self.values, self.initial, assumed);
        let lower_phase = |&phase: &Phase| {
            let before = if phase == Phase::Opening { &opening } else { assumed };
            lower(
                self.rules,
                self.values,
                phase,
                SlotBounds { before, during: assumed },
                Detail::None,
            )
        };
        let phases = Vec::from_iter(phases.iter().map(lower_phase));
        let mut reached = self.initial.to_vec();
        for Lowered { graph, writes, .. } in &phases {
            for write in writes {
                let written = written(graph, write);
                reached[write.slots.clone()].iter_mut().for_each(|it| *it = it.join(written));
            }
        }
        self.limit(&mut reached, assumed, &phases);
        self.reconcile(&mut reached);
        (phases, reached)
    }

    /// Holds each slot that keeps counting to what it can come to.
    fn limit(&self, reached: &mut [Bounds], assumed: &[Bounds], phases: &[Lowered]) {
        let (slots, limits) = (&self.values.slots, cell_limits(self.values, phases));
        for (slot, bounds) in reached.iter_mut().enumerate() {
            let cell = cell_of(self.values, slot);
            let Some(&[base, total]) = limits.get(&cell) else { continue };
            if slots.locals().contains(&slot) {
                *bounds = of_local(*bounds, assumed[slot], base + total);
            } else if !bounds.wide && !self.outlasts_fights(cell) {
                let sharing = if self.values.usage.tracks_standing {
                    slots.family(slot)
                } else {
                    slot..slot + 1
                };
                let limit =
                    self.initial[sharing].iter().map(|it| it.size()).fold(base, f64::max) + total;
                (bounds.low, bounds.high) = (bounds.low.max(-limit), bounds.high.min(limit));
            }
        }
    }

    /// What the heroes carry may count on for so many fights that their rounds limit nothing.
    fn outlasts_fights(&self, cell: usize) -> bool {
        let slots = &self.values.slots;
        self.values.is_in_a_row
            && cell < slots.fight_state(0)
            && cell % slots.fighters < self.values.heroes
    }

    /// Keeps each health to its maximum. Where lanes choose their fighters, a state is a double for all or for none.
    fn reconcile(&self, bounds: &mut [Bounds]) {
        let slots = &self.values.slots;
        for fighter in 0..slots.fighters {
            bounds[Slots::HEALTH + fighter].high = bounds[slots.max_health() + fighter].high;
        }
        if self.values.usage.tracks_standing {
            for family in bounds[..slots.fight_state(0)].chunks_mut(slots.fighters) {
                let wide = family.iter().any(|it| it.wide);
                family.iter_mut().for_each(|it| it.wide = wide);
            }
        }
    }

    fn next_guess(&self, slot: usize, [assumed, found]: [Bounds; 2], tries: usize) -> Bounds {
        let (slots, names) = (&self.values.slots, &self.rules.names);
        let ty = match slot {
            _ if slot < slots.state(0) && found != assumed && tries > 1 => {
                return Bounds::whole(
                    if slot < slots.max_health() { 0.0 } else { 1.0 },
                    MAX_HEALTH.into(),
                );
            }
            _ if slot < slots.state(0) => return found,
            _ if slot < slots.fight_state(0) => names.states[slot / slots.fighters - 2].ty,
            _ if slot < slots.ending() => names.fight_states[slot - slots.fight_state(0)].ty,
            _ if slots.locals().contains(&slot) && found != Bounds::NONE => Type::Number,
            _ => return found,
        };
        match (ty, tries) {
            (Type::Flag, MAX_TRIES..) => Bounds::CONDITION,
            (Type::Word(choice), MAX_TRIES..) => {
                Bounds::of_indices(0..names.choices[choice].words.len())
            }
            (_, MAX_TRIES..) => Bounds::ANY,
            (Type::Number, 2..) => widened(assumed, found),
            _ => found,
        }
    }
}

fn joined(some: &[Bounds], others: &[Bounds]) -> Vec<Bounds> {
    some.iter().zip(others).map(|(one, &other)| one.join(other)).collect()
}

/// A value that the slot already held adds nothing, so this looks past each choice that may keep it.
fn written(graph: &Graph, write: &Write) -> Bounds {
    let (mut bounds, mut pending, mut seen) = (Bounds::NONE, vec![write.value], HashSet::new());
    while let Some(id) = pending.pop() {
        match graph[id].op {
            _ if !seen.insert(id) => {}
            Op::Load(slot) if write.slots == (slot..slot + 1) => {}
            Op::Select => pending.extend(&graph[id].inputs[1..3]),
            _ => bounds = bounds.join(graph[id].bounds),
        }
    }
    bounds
}

/// A loop has few passes, so a bound that did not hold goes straight to the local's limit.
fn of_local(found: Bounds, assumed: Bounds, limit: f64) -> Bounds {
    let (found, assumed) =
        (found.join(SlotBounds::LEAST_LOCAL), assumed.join(SlotBounds::LEAST_LOCAL));
    let limit = if found.wide { (limit * SUM_MARGIN).min(f64::MAX) } else { limit }.max(1.0);
    let low = if found.low < assumed.low { -limit } else { found.low.max(-limit) };
    let high = if found.high > assumed.high { limit } else { found.high.min(limit) };
    Bounds { low, high, wide: found.wide || Bounds::whole(low, high).wide }
}

/// Moves each bound that did not hold as far out as it can go.
fn widened(assumed: Bounds, found: Bounds) -> Bounds {
    let wide = found.wide
        || found.low < assumed.low.min(-WHOLE_STATE)
        || found.high > assumed.high.max(WHOLE_STATE);
    let limit = if wide { f64::MAX } else { WHOLE_STATE };
    Bounds {
        low: if found.low < assumed.low { -limit } else { assumed.low },
        high: if found.high > assumed.high { limit } else { assumed.high },
        wide,
    }
}
