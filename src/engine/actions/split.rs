//! Splits the totals of actions by the outcomes of their fights.
//!
//! Totals that followed each fight to its end would need several columns for every action. It is cheaper to play the
//! fights of each rarer outcome once more, by themselves, and to leave what remains to the commonest.

use std::mem::take;

use super::sampled_fights;
use crate::engine::simulation::{Batch, Played, Purpose};
use crate::engine::{FightOutcome, Interrupted, Simulation, Tally};

/// Plays a batch, and fills [`Tally::actions`] from those of its fights that are sampled.
pub(in crate::engine) fn play_with_actions(
    simulation: &dyn Simulation,
    batch: &Batch<'_>,
) -> Result<Tally, Interrupted> {
    let (start, end) = (batch.fights.start, batch.fights.end);
    let middle = sampled_fights(batch.settings.damage_fights, simulation.most_fights());
    if middle <= start {
        return Ok(simulation.play(batch)?.tally);
    }
    let sampled = Batch { fights: start..middle.min(end), purpose: Purpose::Sample, ..*batch };
    let mut tally = play_sampled(simulation, &sampled)?;
    if middle < end {
        tally.merge(&simulation.play(&Batch { fights: middle..end, ..*batch })?.tally);
    }
    Ok(tally)
}

fn play_sampled(simulation: &dyn Simulation, batch: &Batch<'_>) -> Result<Tally, Interrupted> {
    let Played { mut tally, by_outcome, .. } = simulation.play(batch)?;
    let fights = [tally.wins(), tally.losses(), tally.draws(), tally.timeouts];
    let (actions, unsplit) = (&mut tally.actions, FightOutcome::Win.index());
    let commonest = (0..4).max_by_key(|&outcome| fights[outcome]).unwrap_or(0);
    actions.fights = fights;
    actions.totals.values_mut().for_each(|totals| totals[commonest] = take(&mut totals[unsplit]));
    for outcome in (0..4).filter(|&outcome| outcome != commonest && fights[outcome] > 0) {
        let purpose = Purpose::Repeat(&by_outcome[outcome]);
        let again = Batch { fights: batch.fights.clone(), purpose, ..*batch };
        for (action, own) in simulation.play(&again)?.tally.actions.totals {
            let totals = actions.totals.entry(action).or_default();
            (totals[outcome], totals[commonest]) =
                (own[unsplit], totals[commonest].minus(own[unsplit]));
        }
    }
    Ok(tally)
}
