//! Which random number each roll gets, and how that becomes its value. Results and stored shards depend on all of it.
//!
//! # Keys
//!
//! A roll's key is `Key::new(path + [site, die])`, [times](crate::engine::Key::times) one factor for each member that it is rolled
//! for. `die` counts a roll's dice from 0.
//!
//! The path starts as `[side, stage]`, with the side of the member that the stage is played for. These extend it, for
//! the code within them:
//!
//! | Within | The path gains |
//! |---|---|
//! | A call, or an `as` block | Its site |
//! | A pass of a `repeat` | The pass, from 0 |
//! | `target`, as a stage, an `as` block or an action starts | `SiteId::new("target", 0)` |
//! | `target`, as a pass starts | `SiteId::new("target", 1 + n)`, where `n` loops (`repeat` or `for`) start earlier in the routine's text |
//!
//! The first factor is for the member that the stage is played for, and `as` does not change it. It is
//! `Key::new([0, side, position])`, with the position from 0, except that position 0 has no factor. Each enclosing
//! `for`, and each enclosing formula over a set, then has the factor `Key::new([depth, side, position])` of the member
//! that it visits, where the outermost has depth 1. Depth counts through calls, `as` and `target`. A `target` that is
//! worked out as a pass starts lies within that pass. Factors, unlike a longer path, cost one product in lanes whose
//! members differ.
//!
//! `target` is not worked out for a stage or an `as` block in which nothing reads `foe`.
//!
//! # Values
//!
//! `u` is the key's roll, strictly between 0 and 1. It is a fine roll where `MatchupValues::is_fine` says so.
//!
//! | Roll | Gives |
//! |---|---|
//! | A die | `floor(u × sides) + 1` |
//! | `roll(...)` | The sum of its dice and the bonus |
//! | Keep highest or lowest | The sum of those kept, among the dice that a plain sum would roll |
//! | Exploding | The same dice. The `n`th further roll of a die has `die + 1000 × n` in its key |
//! | `pick` | The member that has `floor(u × count)` others of the set before it |
//! | `successes` | The least `k` for which the chance of at most `k` successes is `u` or more |
//!
//! `finish` rolls with the words of the fight's last round, as `start` does with those of the first. `between` has words
//! of its own.

use crate::engine::{Key, Side};
use crate::language::syntax::tree::{Expr, ExprKind, Routine, SiteId};

/// The keys of an exploding die's rolls are this far apart.
pub(super) const EXPLOSION_STEP: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PathPart {
    Fixed(usize),
    /// This is the current pass of one of the graph's loops.
    Pass(usize),
}

/// All of a key but its side and its factors.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct KeyRecipe(pub Vec<PathPart>);

impl KeyRecipe {
    pub fn is_fixed(&self) -> bool {
        self.0.iter().all(|part| matches!(part, PathPart::Fixed(_)))
    }

    /// Gives the key for each side. `passes` are the loops' current passes.
    pub fn keys(&self, passes: &[usize]) -> [Key; 2] {
        let parts = self.0.iter().map(|&part| match part {
            PathPart::Fixed(part) => part,
            PathPart::Pass(of) => passes[of],
        });
        Side::BOTH.map(|side| Key::of([side as usize].into_iter().chain(parts.clone())))
    }
}

/// Depth 0 is for the member that a stage is played for.
pub(super) fn member_factor(depth: usize, side: Side, position: usize) -> Key {
    if (depth, position) == (0, 0) {
        Key::from_lane(1)
    } else {
        Key::new(&[depth, side as usize, position])
    }
}

/// Gives what `target` adds to the path as a pass of this loop starts, or else as anything else does.
pub(super) fn target_site(pass_of: Option<(&Routine, &Expr)>) -> SiteId {
    let earlier = pass_of.map(|(routine, of)| 1 + loops_before(&routine.body, of.span.start));
    SiteId::new("target", earlier.unwrap_or(0))
}

fn loops_before(expr: &Expr, place: usize) -> u32 {
    let is_one =
        matches!(expr.kind, ExprKind::Repeat(_) | ExprKind::For(_)) && expr.span.start < place;
    u32::from(is_one) + expr.parts.iter().map(|part| loops_before(part, place)).sum::<u32>()
}
