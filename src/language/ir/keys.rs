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
//! # Values
//!
//! `u` is the key's roll, strictly between 0 and 1. It is a fine roll where `MatchupValues::is_fine` says so.
//!
//! | Roll | Gives |
//! |---|---|
//! | A die | `floor(u × sides) + 1` |
//! | `roll(...)` | The sum of its dice, of which there may be 1,000, and the bonus |
//! | Keep highest or lowest | The sum of those kept, among the dice that a plain sum would roll |
//! | Exploding | The same dice. The `n`th further roll of a die has `die + 1000 × n` in its key |
//! | `pick` | The member that has `floor(u × count)` others of the set before it |
//! | `successes` | The least `k` for which the chance of at most `k` successes is `u` or more |
//!
//! `finish` and `between` roll with the words of the fight's last round, as `start` does with those of the first.
