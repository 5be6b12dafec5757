//! Warning, before any fight, of attempts that would take hours.
//!
//! A line of a scenario can make each of a million attempts a million fights long, and games differ a hundredfold in
//! speed. So a few short attempts are timed. That changes no result.

use std::time::Instant;

use super::wording::{counted, grouped};
use super::{CommandError, Context};
use crate::engine::contract::{Attempt, InARow};
use crate::engine::{FightSettings, Interrupted};
use crate::scenario::{Contest, Matchup, Scenario};

/// Fewer fights than this take no hours in any game, and so nothing is timed.
const FEWEST_FIGHTS: f64 = 1e8;

const WARNING_HOURS: f64 = 2.0;

/// So many matchups are timed, each on so many attempts, cut down to about so many fights.
const PROBES: usize = 8;
const PROBE_ATTEMPTS: u64 = 256;
const PROBE_LENGTH: f64 = 256.0;

/// Warns if playing each of these matchups `repeats` times over would take hours.
pub(super) fn warn_of_hours(
    scenario: &Scenario,
    matchups: &[Matchup],
    repeats: f64,
    context: &Context,
) -> Result<(), CommandError> {
    let matchups = matchups.iter().filter(|it| it.is_attempt(scenario.entrants()));
    let sizes: Vec<_> = matchups.map(|matchup| (matchup, most_fights(scenario, matchup))).collect();
    let total: f64 = sizes.iter().map(|(_, fights)| fights).sum();
    if total * repeats < FEWEST_FIGHTS {
        return Ok(());
    }
    let (mut seconds, mut timed) = (0.0, 0.0);
    let largest = sizes.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    for (matchup, fights) in sizes.iter().step_by(sizes.len().div_ceil(PROBES)).chain(largest) {
        seconds += seconds_of(scenario, matchup, context)?;
        timed += fights;
    }
    context.control.restart_count();
    let threads = context.runner.install(rayon::current_num_threads) as f64;
    let hours = seconds * total / timed * repeats / threads / 3600.0;
    if hours >= WARNING_HOURS {
        let time = match hours {
            ..48.0 => counted(hours.round() as u64, "hour"),
            _ => counted((hours / 24.0).round() as u64, "day"),
        };
        let attempts = largest.map_or(0, |(matchup, _)| scenario.settings_of(matchup).fights);
        context.warn(format!(
            "this may take about {time}, since each of {} attempts is many fights in a row\nPlay fewer attempts with {}, or with `fights` in their [[matchups]] entry. A few thousand long ones are usually enough.",
            grouped(attempts),
            context.option("fights"),
        ));
    }
    Ok(())
}

/// Counts the most fights that all the attempts of a matchup can have.
fn most_fights(scenario: &Scenario, matchup: &Matchup) -> f64 {
    let each = scenario.contest(matchup).most_fights(scenario.game());
    each * scenario.settings_of(matchup).fights as f64
}

/// Estimates how long one thread takes for all the attempts of a matchup.
fn seconds_of(
    scenario: &Scenario,
    matchup: &Matchup,
    context: &Context,
) -> Result<f64, Interrupted> {
    let (mut contest, game) = (scenario.contest(matchup), scenario.game());
    let whole = contest.most_fights(game);
    let Contest::Attempt(Attempt { rules, .. }) = &mut contest else { return Ok(0.0) };
    let (share, outlives_deaths) = ((PROBE_LENGTH / whole).min(1.0), rules.on_death.is_some());
    rules.in_a_row = rules.in_a_row.map(|in_a_row| match in_a_row {
        InARow::Times(times) => InARow::Times((f64::from(times) * share).ceil() as u32),
        InARow::Minutes(minutes) => InARow::Minutes(minutes * share),
    });
    let parts = whole / contest.most_fights(game);
    let (compiled, settings) = (contest.compile(game), scenario.settings_of(matchup));
    let plan = FightSettings { damage_fights: 0, ..settings.plan() };
    let start = Instant::now();
    let tally = match context.runner.tally(compiled.simulation(), plan, 0..PROBE_ATTEMPTS) {
        // The command itself will meet this error, and say where it is.
        Err(Interrupted::ByError(_)) => return Ok(0.0),
        played => played?,
    };
    let seconds = start.elapsed().as_secs_f64();
    let survivors = if outlives_deaths { tally.fights() - tally.timeouts } else { tally.wins() };
    let survival = survivors as f64 / PROBE_ATTEMPTS as f64;
    Ok(seconds * parts_played(survival, parts) * settings.fights as f64 / PROBE_ATTEMPTS as f64)
}

/// Gives the mean number of an attempt's parts that are begun, if it outlives each with this chance.
fn parts_played(survival: f64, parts: f64) -> f64 {
    if survival == 1.0 { parts } else { (1.0 - survival.powf(parts)) / (1.0 - survival) }
}
