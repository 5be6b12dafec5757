//! Playing one matchup before and after a change.

use super::outcome::{ComparedMatchup, Move, MoveCause, Presence};
use crate::commands::MatchupNames;
use crate::engine::Interrupted;
use crate::metrics::Metric;
use crate::scenario::{ChangedInput, Inputs};
use crate::stats::fault::unless_faulty;
use crate::stats::paired::{BatchEstimate, Difference, PairedFights, PairedSample};

pub(super) struct MatchupPair {
    names: MatchupNames,
    /// These are the values before and after. At least one side has them.
    inputs: [Option<Inputs>; 2],
    changes: Vec<ChangedInput>,
    plays_causes: bool,
}

impl MatchupPair {
    pub fn new(names: MatchupNames, inputs: [Option<Inputs>; 2], with_causes: bool) -> Self {
        let changes = match &inputs {
            [Some(before), Some(after)] => before.differences(after),
            _ => Vec::new(),
        };
        Self { plays_causes: with_causes && changes.len() > 1, names, inputs, changes }
    }

    /// Counts the variants that [`Self::play`] plays at most.
    pub fn variants(&self) -> u64 {
        let alone = if self.plays_causes { self.changes.len() as u64 } else { 0 };
        if self.changes.is_empty() { 1 } else { 2 + alone }
    }

    pub fn play(
        self,
        metrics: &[Metric],
        fights: PairedFights<'_>,
    ) -> Result<ComparedMatchup, Interrupted> {
        let Self { names, inputs: [old, new], changes, plays_causes } = self;
        let presence = match (&old, &new) {
            (None, _) => Presence::Added,
            (_, None) => Presence::Removed,
            _ => Presence::Both,
        };
        let sample = |inputs: &Option<Inputs>| {
            inputs.as_ref().map(|inputs| fights.sample(inputs, metrics)).transpose()
        };
        let is_untouched = presence == Presence::Both && changes.is_empty();
        let before = sample(&old)?;
        let after = if is_untouched { before.clone() } else { sample(&new)? };

        let gain = |sample: &Option<PairedSample>, metric: usize| {
            Some(estimate(sample, metric)?.minus(estimate(&before, metric)?))
        };
        let difference = |sample: &Option<PairedSample>, metric: usize| {
            let gain = gain(sample, metric)?;
            // The same values play the same fights, so this 0 is known and not measured.
            Some(if is_untouched { Difference::NONE } else { gain.difference_in(&metrics[metric]) })
        };
        let moves = (0..metrics.len()).map(|metric| Move {
            before: estimate(&before, metric).map(|estimate| estimate.value),
            after: estimate(&after, metric).map(|estimate| estimate.value),
            difference: difference(&after, metric),
        });

        let play_alone = |change: &ChangedInput| match (&old, &new) {
            _ if changes.len() == 1 => Ok(after.clone()),
            (Some(old), Some(new)) if plays_causes => {
                unless_faulty(sample(&old.with_difference(change, new))).map(Option::flatten)
            }
            _ => Ok(None),
        };
        let alone: Vec<_> = changes.iter().map(play_alone).collect::<Result<_, _>>()?;
        let interplay = |metric: usize| {
            let mut rest = gain(&after, metric)?;
            for sample in alone.iter().filter(|sample| sample.is_some()) {
                rest = rest.minus(&gain(sample, metric)?);
            }
            Some(rest.difference())
        };
        let causes = changes.into_iter().zip(&alone).map(|(change, sample)| {
            let effects = (0..metrics.len()).map(|metric| difference(sample, metric));
            MoveCause { change, alone: sample.is_some().then(|| effects.collect()) }
        });
        let interplay = plays_causes.then(|| (0..metrics.len()).map(interplay).collect());
        Ok(ComparedMatchup {
            names,
            presence,
            moves: moves.collect(),
            causes: causes.collect(),
            interplay,
        })
    }
}

fn estimate(sample: &Option<PairedSample>, metric: usize) -> Option<&BatchEstimate> {
    sample.as_ref()?.estimates[metric].as_ref()
}
