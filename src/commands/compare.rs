//! What a change did to each matchup, and how much of that each changed value does alone.

use std::collections::HashMap;

use rayon::prelude::*;

use crate::engine::{Interrupted, try_map_in_order};
use crate::metrics::{Metric, Scale};
use crate::scenario::{Alteration, Inputs, Matchup, Scenario};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, PairedSample};
use crate::stats::paired::{Difference, PairedFights};

/// One side of a comparison. A filter may leave it no matchups.
#[derive(Clone, Copy)]
pub(crate) struct Version<'a> {
    pub scenario: &'a Scenario,
    pub matchups: &'a [Matchup],
}

pub(crate) struct Comparison<'a> {
    /// Before, then after.
    pub versions: [Version<'a>; 2],
    /// The first ranks the matchups.
    pub metrics: Vec<Metric>,
    /// Once played: the largest movers, then those that came or went, then the untouched.
    pub matchups: Vec<Compared<'a>>,
    with_causes: bool,
}

pub(crate) struct Compared<'a> {
    /// Before, then after; at least one.
    matchups: [Option<&'a Matchup>; 2],
    pub alterations: Vec<Alteration>,
    /// One for each metric.
    pub moves: Vec<Move>,
    /// Only where several values changed.
    pub causes: Option<Causes>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Presence {
    Both,
    Added,
    Removed,
}

#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub before: Option<f64>,
    pub after: Option<f64>,
    pub shift: Option<Difference>,
}

/// Each list of shifts has one for each metric.
pub(crate) struct Causes {
    /// For each alteration; `None` for one that is not valid without the others.
    pub alone: Vec<Option<Vec<Option<Difference>>>>,
    /// The whole move, less all of those.
    pub interplay: Vec<Option<Difference>>,
}

impl<'a> Comparison<'a> {
    /// Pairs up the matchups by their names, and plays nothing yet.
    pub fn new(versions: [Version<'a>; 2], metrics: Vec<Metric>, with_causes: bool) -> Self {
        let [before, after] = versions;
        let mut unmatched: HashMap<_, _> =
            before.matchups.iter().map(|old| (before.scenario.names_of(old), old)).collect();
        let mut pairs: Vec<_> = (after.matchups.iter())
            .map(|new| [unmatched.remove(&after.scenario.names_of(new)), Some(new)])
            .collect();
        let removed = before
            .matchups
            .iter()
            .filter(|old| unmatched.contains_key(&before.scenario.names_of(old)));
        pairs.extend(removed.map(|old| [Some(old), None]));
        let compared = |matchups| {
            let alterations = match inputs(versions, matchups) {
                [Some(before), Some(after)] => before.alterations(&after),
                _ => Vec::new(),
            };
            Compared { matchups, alterations, moves: Vec::new(), causes: None }
        };
        Self { versions, metrics, matchups: pairs.into_iter().map(compared).collect(), with_causes }
    }

    /// How many variants of matchups [`Self::play`] will play, at most.
    pub fn variants(&self) -> u64 {
        let of_one = |matchup: &Compared<'_>| match matchup.alterations.len() as u64 {
            0 => 1,
            several @ 2.. if self.with_causes => 2 + several,
            _ => 2,
        };
        self.matchups.iter().map(of_one).sum()
    }

    pub fn play(&mut self, luck: PairedFights<'_>) -> Result<(), Interrupted> {
        let Self { versions, metrics, matchups, with_causes } = self;
        luck.runner.install(|| {
            try_map_in_order(matchups.par_iter_mut(), |matchup| {
                matchup.play(inputs(*versions, matchup.matchups), metrics, luck, *with_causes)
            })
        })?;
        let sizes = |matchup: &Compared<'_>| {
            let sizes =
                matchup.moves.iter().zip(&*metrics).map(|(moved, metric)| moved.size(metric));
            let lead = matchup.moves[0].shift.map_or(0.0, |shift| shift.value.abs());
            // Sizes are never negative, so their bits sort as they do.
            (lead.to_bits(), sizes.fold(0.0, f64::max).to_bits())
        };
        matchups.sort_by_cached_key(|matchup| {
            let is_altered = !matchup.alterations.is_empty();
            std::cmp::Reverse((is_altered, matchup.presence() != Presence::Both, sizes(matchup)))
        });
        Ok(())
    }

    /// A matchup as it is after the change, or before it if it was removed.
    pub fn latest(&self, matchup: &Compared<'a>) -> (&'a Scenario, &'a Matchup) {
        let sides = self.versions.iter().zip(matchup.matchups);
        let mut present = sides.filter_map(|(version, matchup)| Some((version.scenario, matchup?)));
        present.next_back().expect("a matchup is on at least one side")
    }
}

fn inputs(versions: [Version<'_>; 2], matchups: [Option<&Matchup>; 2]) -> [Option<Inputs>; 2] {
    [0, 1].map(|side| matchups[side].map(|matchup| versions[side].scenario.inputs_of(matchup)))
}

impl Compared<'_> {
    pub fn presence(&self) -> Presence {
        match self.matchups {
            [None, _] => Presence::Added,
            [_, None] => Presence::Removed,
            _ => Presence::Both,
        }
    }

    /// What one alteration does alone to one metric.
    pub fn alone(&self, alteration: usize, metric: usize) -> Option<Difference> {
        match &self.causes {
            Some(causes) => causes.alone[alteration].as_ref()?[metric],
            None => self.moves[metric].shift.filter(|_| self.alterations.len() == 1),
        }
    }

    fn play(
        &mut self,
        inputs: [Option<Inputs>; 2],
        metrics: &[Metric],
        luck: PairedFights<'_>,
        with_causes: bool,
    ) -> Result<(), Interrupted> {
        let sample =
            |inputs: Option<&Inputs>| inputs.map(|inputs| luck.sample(inputs, metrics)).transpose();
        let is_untouched = self.presence() == Presence::Both && self.alterations.is_empty();
        let before = sample(inputs[0].as_ref())?;
        let after = if is_untouched { before.clone() } else { sample(inputs[1].as_ref())? };
        let moved = |(index, metric): (usize, _)| {
            let [before, after] =
                [&before, &after].map(|side| side.as_ref()?.estimates[index].as_ref());
            // The same values play the same fights, so this 0 is known and not measured.
            let shift = before.zip(after).map(|(before, after)| {
                if is_untouched {
                    Difference::NONE
                } else {
                    after.minus(before).difference_in(metric)
                }
            });
            let [before, after] = [before, after].map(|side| Some(side?.value));
            Move { before, after, shift }
        };
        self.moves = metrics.iter().enumerate().map(moved).collect();

        if let ([Some(old), Some(new)], Some(before), Some(after)) = (&inputs, &before, &after)
            && with_causes
            && self.alterations.len() > 1
        {
            let alone = self.alterations.iter().map(|each| {
                unless_faulty(sample(old.altered(each, new).as_ref())).map(Option::flatten)
            });
            let alone: Vec<_> = alone.collect::<Result<_, _>>()?;
            self.causes = Some(Causes::of(before, after, &alone, metrics));
        }
        Ok(())
    }
}

impl Causes {
    fn of(
        before: &PairedSample,
        after: &PairedSample,
        alone: &[Option<PairedSample>],
        metrics: &[Metric],
    ) -> Self {
        let gain = |sample: &PairedSample, index: usize| -> Option<BatchEstimate> {
            Some(sample.estimates[index].as_ref()?.minus(before.estimates[index].as_ref()?))
        };
        let shifts = |sample: &PairedSample| {
            let shift = |(index, metric)| Some(gain(sample, index)?.difference_in(metric));
            metrics.iter().enumerate().map(shift).collect()
        };
        let rest = |index: usize| {
            let less = |rest: BatchEstimate, sample| Some(rest.minus(&gain(sample, index)?));
            Some(alone.iter().flatten().try_fold(gain(after, index)?, less)?.difference())
        };
        Self {
            alone: alone.iter().map(|sample| sample.as_ref().map(shifts)).collect(),
            interplay: (0..metrics.len()).map(rest).collect(),
        }
    }
}

impl Move {
    /// Whether it moved by more than noise, or came to be defined or ceased to be.
    pub fn is_clear(self) -> bool {
        self.shift.map_or(self.before.is_some() != self.after.is_some(), Difference::is_clear)
    }

    /// From 0 to 1, so that metrics can be ranked: a share's move as it is, others' against the value.
    pub fn size(self, metric: &Metric) -> f64 {
        match self.before.zip(self.after) {
            _ if !self.is_clear() => 0.0,
            Some((before, after)) if metric.scale == Scale::Share => (after - before).abs(),
            Some((before, after)) => (after - before).abs() / before.abs().max(after.abs()),
            None => 1.0,
        }
    }
}
