//! Splits the totals of actions by the outcomes of their fights.
//!
//! Totals that followed each fight to its end would need several columns for every action. It is cheaper to play the
//! fights of each rarer outcome once more, by themselves, and to leave what remains to the commonest.

use std::mem::take;

use super::sampled_fights;
use crate::engine::simulation::Batch;
use crate::engine::{FightOutcome, Interrupted, Simulation, Tally};

/// Plays a batch, and fills [`Tally::actions`] from those of its fights that are sampled.
pub(in crate::engine) fn play_with_actions(
    simulation: &dyn Simulation,
    batch: &Batch<'_>,
) -> Result<Tally, Interrupted> {
    let (start, end) = (batch.fights.start, batch.fights.end);
    let middle = sampled_fights(batch.settings.damage_fights, simulation.most_fights());
    if middle <= start {
        return simulation.play(batch, None);
    }
    let mut tally = play_sampled(simulation, &Batch { fights: start..middle.min(end), ..*batch })?;
    if middle < end {
        tally.merge(&simulation.play(&Batch { fights: middle..end, ..*batch }, None)?);
    }
    Ok(tally)
}

fn play_sampled(simulation: &dyn Simulation, batch: &Batch<'_>) -> Result<Tally, Interrupted> {
    let (mut records, mut by_outcome) = (Vec::new(), [const { Vec::new() }; 4]);
    let mut tally = simulation.play(batch, Some(&mut records))?;
    for record in records {
        by_outcome[record.outcome.index()].push((record.fight - batch.fights.start) as i32);
    }
    let (actions, unsplit) = (&mut tally.actions, FightOutcome::Win.index());
    actions.fights = by_outcome.each_ref().map(|fights| fights.len() as u64);
    let commonest = (0..4).max_by_key(|&outcome| actions.fights[outcome]).unwrap_or(0);
    actions.totals.values_mut().for_each(|totals| totals[commonest] = take(&mut totals[unsplit]));
    for (outcome, fights) in by_outcome.iter().enumerate() {
        if outcome != commonest && !fights.is_empty() {
            let again = Batch { fights: batch.fights.clone(), repeats: Some(fights), ..*batch };
            for (action, own) in simulation.play(&again, None)?.actions.totals {
                let totals = actions.totals.entry(action).or_default();
                (totals[outcome], totals[commonest]) =
                    (own[unsplit], totals[commonest].minus(own[unsplit]));
            }
        }
    }
    Ok(tally)
}
