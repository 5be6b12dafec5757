//! Why the targets cannot be met: which of them conflict, and which bounds are in the way.

use super::axis::{Axis, Side};
use super::search::{Candidate, Search};
use super::terrain::{Depth, Terrain};
use crate::engine::Interrupted;
use crate::scenario::Roundness;

/// The rounds of combat for each try at some of the targets, and for all tries together.
const PATIENCE_EACH: u64 = 60_000_000;
const PATIENCE: u64 = 600_000_000;

/// Sets of aims that cannot be met together, though any fewer of them can. An aim is the goals of
/// one metric of one target. The answer is as good as the search, and when patience runs out a set
/// may hold more aims than it needs.
pub(super) fn conflicts(
    terrain: &mut dyn Terrain,
    axes: &[Axis],
    aims: &[Vec<usize>],
    closest: &Candidate,
    seed: u64,
) -> Result<Vec<Vec<usize>>, Interrupted> {
    let fails = |aim: usize| aims[aim].iter().any(|&goal| !closest.readings[goal].holds);
    let deadline = terrain.effort() + PATIENCE;
    // `None` once there is no time to find out.
    let mut can_meet = |set: &[usize]| {
        if !set.iter().any(|&aim| fails(aim)) {
            return Ok(Some(true));
        }
        if set.len() == aims.len() || terrain.effort() > deadline {
            return Ok((set.len() == aims.len()).then_some(false));
        }
        let mut goals: Vec<usize> = set.iter().flat_map(|&aim| aims[aim].iter().copied()).collect();
        goals.sort_unstable();
        let found = Search::new(terrain, axes, &goals, seed)
            .explore(closest.point.clone(), PATIENCE_EACH)?;
        Ok::<_, Interrupted>(Some(found.is_some_and(|found| found.holds())))
    };

    let (mut conflicts, mut rest) = (Vec::new(), Vec::new());
    for aim in 0..aims.len() {
        match can_meet(&[aim])? {
            Some(false) => conflicts.push(vec![aim]),
            _ => rest.push(aim),
        }
    }
    while can_meet(&rest)? == Some(false) {
        let mut needed = rest.clone();
        // Those that hold are the likeliest to be innocent.
        needed.sort_by_key(|&aim| fails(aim));
        for aim in needed.clone() {
            let others: Vec<usize> = needed.iter().copied().filter(|&other| other != aim).collect();
            if can_meet(&others)? == Some(false) {
                needed = others;
            }
        }
        needed.sort_unstable();
        rest.retain(|aim| !needed.contains(aim));
        conflicts.push(needed);
    }
    Ok(conflicts)
}

/// The axes that stand at a bound and would do a failing goal good beyond it.
pub(super) fn binding_bounds(
    search: &mut Search<'_>,
    closest: &Candidate,
) -> Result<Vec<(usize, Side)>, Interrupted> {
    let Some(here) = search.visit(closest.point.clone(), Depth::Rough)? else {
        return Ok(Vec::new());
    };
    let mut binding = Vec::new();
    for (index, axis) in search.axes.iter().enumerate() {
        let value = closest.point[index];
        for side in Side::BOTH.into_iter().filter(|&side| axis.bound(side) == value) {
            let inside = axis.stride(value, side.other(), 0.05, Roundness::Finest);
            let Some(there) = search.visit_beside(&here, index, inside, Depth::Rough)? else {
                continue;
            };
            let suffers = |&goal: &usize| {
                !closest.readings[goal].holds
                    && there.readings[goal].penalty() > here.readings[goal].penalty()
            };
            if search.reach[index].readings.iter().any(suffers) {
                binding.push((index, side));
            }
        }
    }
    Ok(binding)
}
