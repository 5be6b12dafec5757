//! Refuses the attempts that a game cannot play, or that would not end.

use super::explanation::CompactNumber;
use super::{Attempt, AttemptRules, Between, Game, InARow, InvalidValues, OwnRest, Timing};

/// Time is tallied in nanoseconds, which round a shorter round too coarsely.
const SHORTEST_ROUND: f64 = 0.001;

impl Attempt<'_> {
    /// Takes values that are each within their bounds, and is cheap enough for every matchup. The error's paths are
    /// keys of the `[[matchups]]` entry, such as `between.rest_below`.
    pub fn check(&self, game: &dyn Game) -> Result<(), InvalidValues> {
        let timing = game.timing(&self.line_ups[0].setup);
        if self.rules.on_death.is_some() && self.rules.in_a_row.is_none() {
            return Err(invalid(
                &["on_death"],
                "`on_death` starts the stages again, but they are played only once".into(),
                "say how often or how long, as in `in_a_row = { times = 3 }`",
            ));
        }
        match timing.round_seconds {
            None => check_without_clock(&self.rules)?,
            Some(seconds) if (SHORTEST_ROUND..=Self::MAX_SECONDS).contains(&seconds) => {}
            Some(seconds) => {
                return Err(invalid(
                    &["in_a_row", "foe"],
                    format!("a round takes {} seconds", CompactNumber(seconds)),
                    "for fights in a row, a round must take from 0.001 seconds to a week",
                ));
            }
        }
        check_rest(&self.rules.between, &timing)?;
        game.check_attempt(self)?;
        self.check_length(&timing)
    }

    fn check_length(&self, timing: &Timing) -> Result<(), InvalidValues> {
        let most = self.rules.most_fights(self.stages.len(), timing.round_seconds);
        if most <= Self::MAX_FIGHTS.into() {
            return Ok(());
        }
        let (key, verb, allowed) = match self.rules.in_a_row {
            Some(InARow::Minutes(minutes)) => {
                ("minutes", "has time for", minutes * f64::from(Self::MAX_FIGHTS) / most)
            }
            _ => ("times", "has", f64::from(Self::MAX_FIGHTS) / self.stages.len() as f64),
        };
        let allowed = CompactNumber(if allowed >= 1.0 { allowed.floor() } else { allowed * 0.99 });
        Err(invalid(
            &[&format!("in_a_row.{key}")],
            format!("an attempt {verb} {} fights, and the limit is a million", CompactNumber(most)),
            &format!("lower `{key}` to {allowed} or less, and raise `fights` for more attempts"),
        ))
    }
}

fn check_without_clock(rules: &AttemptRules) -> Result<(), InvalidValues> {
    let Between { seconds, rest_below, rest_per_second, .. } = rules.between;
    let timed_keys = [
        (matches!(rules.in_a_row, Some(InARow::Minutes(_))), "in_a_row.minutes", "use `times`"),
        (seconds > 0.0, "between.seconds", "leave it out"),
        (rest_per_second.is_some(), "between.rest_per_second", "use `heal`"),
        (rest_below > 0.0, "between.rest_below", "use `heal`"),
        (rules.on_death.is_some_and(|it| it > 0.0), "on_death.seconds", "write `on_death = {}`"),
    ];
    let in_use = timed_keys.into_iter().find(|&(is_used, ..)| is_used);
    let Some((_, path, instead)) = in_use else { return Ok(()) };
    Err(invalid(
        &[path],
        format!("`{path}` needs a clock, and these rules have none"),
        &format!("{instead}, or give the rules a constant `round_seconds` above 0"),
    ))
}

fn check_rest(between: &Between, timing: &Timing) -> Result<(), InvalidValues> {
    let problem = match (between.rest_per_second, &timing.own_rest) {
        _ if between.rest_below == 0.0 => return Ok(()),
        (Some(rate), _) if rate * Attempt::MAX_SECONDS >= 1.0 => return Ok(()),
        (None, &OwnRest::AtMost(seconds)) if seconds <= Attempt::MAX_SECONDS => return Ok(()),
        (Some(0.0), _) => "a rest that heals nothing never ends".into(),
        (Some(_), _) | (None, OwnRest::AtMost(_)) => {
            "a rest could take over a week, which is the limit".into()
        }
        (None, OwnRest::Absent) => "a rest never ends, since this game has none of its own".into(),
        (None, OwnRest::Endless(reason)) => format!("a rest never ends, since {reason}"),
    };
    let remedy = "say how fast a rest heals, as in `rest_per_second = \"2%\"`";
    Err(invalid(&["between.rest_per_second", "between.rest_below"], problem, remedy))
}

fn invalid(paths: &[&str], problem: String, remedy: &str) -> InvalidValues {
    let paths = paths.iter().map(|&path| path.into()).collect();
    InvalidValues { paths, problem, remedy: remedy.into() }
}
