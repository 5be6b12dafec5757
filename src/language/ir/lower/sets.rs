//! Lowers sets of fighters.

use std::ops::Range;

use super::Lowering;
use crate::engine::Side;
use crate::language::ir::graph::{Bounds, FALSE, NodeId, Op, TRUE, ZERO};
use crate::language::ir::keys::PathPart;
use crate::language::syntax::tree::{Expr, Group, SiteId};

/// A set has one word for each side.
type Words = [NodeId; 2];

impl Lowering<'_> {
    /// The set is known to have a member wherever `proof` holds, and if that is not [`TRUE`], to have only the standing.
    pub(super) fn set_of(&mut self, [heroes, foes]: Words, proof: NodeId) -> NodeId {
        self.graph.node(Op::Set, &[heroes, foes, proof], Bounds::WORD)
    }

    /// Code that cannot be reached gives [`ZERO`] for a set, whose inputs make it an empty one.
    pub(super) fn words(&self, set: NodeId) -> Words {
        [0, 1].map(|side| self.graph[set].inputs[side])
    }

    /// Gives the word that has all of a side's members.
    pub(super) fn whole_side(&self, side: Side) -> i32 {
        (u32::MAX >> (32 - self.values.members(side).len())).cast_signed()
    }

    pub(super) fn group(&mut self, group: Group) -> NodeId {
        let (words, proof) = if matches!(group, Group::AllAllies | Group::AllFoes) {
            (Side::BOTH.map(|side| self.graph.constant(self.whole_side(side).into())), TRUE)
        } else {
            (self.standing(), self.goes_on())
        };
        let words = Side::BOTH.map(|side| {
            let own =
                if matches!(group, Group::Allies | Group::AllAllies) { side } else { side.other() };
            let is_in = if group == Group::Everyone { TRUE } else { self.is_on(own, self.actor) };
            self.graph.select(is_in, words[side as usize], ZERO)
        });
        self.set_of(words, proof)
    }

    pub(super) fn choose_set(&mut self, holds: NodeId, then: NodeId, otherwise: NodeId) -> NodeId {
        let [then, otherwise] = [then, otherwise].map(|set| self.graph[set].inputs);
        let words = [0, 1].map(|side| self.graph.select(holds, then[side], otherwise[side]));
        self.set_of(words, if then[2] == otherwise[2] { then[2] } else { FALSE })
    }

    /// Gives the first word with the bits that both the others have.
    pub(super) fn include(&mut self, [word, some, bits]: [NodeId; 3]) -> NodeId {
        match [word, some, bits].map(|id| self.graph.value(id).map(|value| value as i32)) {
            [_, Some(0), _] | [_, _, Some(0)] => word,
            [Some(word), Some(some), Some(bits)] => {
                self.graph.constant((word | some & bits).into())
            }
            _ => {
                // A word that may be negative may have any of the 32 bits.
                let [own, of_some, of_bits] =
                    [word, some, bits].map(|id| match self.graph[id].bounds {
                        Bounds { low: 0.0.., high, .. } => {
                            32 - (high as u32).leading_zeros() as usize
                        }
                        _ => 32,
                    });
                let bounds = Bounds::of_bits(own.max(of_some.min(of_bits)));
                self.graph.node(Op::Include, &[word, some, bits], bounds)
            }
        }
    }

    /// Gives a fighter's bit in the word of a side, or 0 if it is on the other.
    pub(super) fn bit(&mut self, side: Side, who: NodeId) -> NodeId {
        let values = self.values;
        self.graph
            .table(who, |it| (i32::from(values.side_of(it) == side) << values.position(it)).into())
    }

    pub(super) fn has(&mut self, words: Words, who: NodeId) -> NodeId {
        let values = self.values;
        let sides = Vec::from_iter(values.sides_of(self.graph[who].bounds.indices()));
        let words =
            Side::BOTH.map(|side| if sides.contains(&side) { words[side as usize] } else { ZERO });
        match words.map(|word| self.graph.value(word).map(|word| word as i32)) {
            [Some(heroes), Some(foes)] if self.graph[who].bounds.low >= 0.0 => {
                let word = |it| if values.side_of(it) == Side::Hero { heroes } else { foes };
                self.graph.table(who, |it| (-(word(it) >> values.position(it) & 1)).into())
            }
            _ => self.graph.node(Op::Has, &[words[0], words[1], who], Bounds::CONDITION),
        }
    }

    /// Gives the neighbouring fighters that a set can hold.
    pub(super) fn possible_members(&self, words: Words) -> Range<usize> {
        let ends = Side::BOTH.into_iter().filter_map(|side| {
            let members = self.values.members(side);
            match self.graph.value(words[side as usize]).map(|word| word as i32) {
                Some(0) => None,
                Some(word) => Some(
                    members.start + word.trailing_zeros() as usize
                        ..members.start + 32 - word.leading_zeros() as usize,
                ),
                None => Some(members),
            }
        });
        ends.reduce(|heroes, foes| heroes.start..foes.end).unwrap_or(0..0)
    }

    pub(super) fn size(&mut self, set: NodeId) -> NodeId {
        let size = self.size_of_words(self.words(set));
        let least = self.graph.constant(self.has_a_member(set).into());
        self.graph.max(size, least)
    }

    pub(super) fn size_of_words(&mut self, words: Words) -> NodeId {
        if let [Some(heroes), Some(foes)] = words.map(|word| self.graph.value(word)) {
            return self
                .graph
                .constant(((heroes as i32).count_ones() + (foes as i32).count_ones()).into());
        }
        self.graph.node(
            Op::Size,
            &words,
            Bounds::whole(0.0, self.possible_members(words).len() as f64),
        )
    }

    pub(super) fn has_a_member(&self, set: NodeId) -> bool {
        let proof = self.graph[set].inputs[2];
        let is_fixed = |word| self.graph.value(word).is_some_and(|word| word != 0.0);
        proof == TRUE || proof == self.guard.started || self.words(set).into_iter().any(is_fixed)
    }

    /// Adds an operation that gives one of a set's members, or nobody.
    pub(super) fn one_of(&mut self, set: NodeId, op: Op, input: NodeId) -> NodeId {
        let [heroes, foes] = self.words(set);
        let mut bounds = Bounds::of_indices(self.possible_members([heroes, foes]));
        if !self.has_a_member(set) {
            bounds.low = -1.0;
        }
        let who = self.graph.read(op, &[heroes, foes, input], bounds, false);
        self.note_pick(set, who)
    }

    pub(super) fn note_pick(&mut self, set: NodeId, who: NodeId) -> NodeId {
        let proof = self.graph[set].inputs[2];
        if proof != TRUE && proof == self.guard.started {
            self.standing_picks.insert(who, proof);
        }
        who
    }

    pub(super) fn first(&mut self, set: NodeId) -> NodeId {
        let (words, members) = (self.words(set), self.possible_members(self.words(set)));
        if words.iter().all(|&word| self.graph.value(word).is_some()) && !members.is_empty() {
            return self.graph.constant(members.start as f64);
        }
        self.one_of(set, Op::First, ZERO)
    }

    pub(super) fn pick(&mut self, set: NodeId, site: SiteId, expr: &Expr) -> NodeId {
        let (size, one) = (self.size(set), self.graph.constant(1.0));
        let sides = self.graph.max(size, one);
        let before = self.die(site, PathPart::Fixed(0), sides, expr);
        self.one_of(set, Op::Nth, before)
    }
}
