//! The little that findings need of each matchup.

use crate::commands::run::{AttemptSummary, MatchupSummary};
use crate::engine::Side;
use crate::metrics::Interval;
use crate::report::page::shown;

/// A matchup is hopeless if the hero wins less often than this, trivial if the hero fails less often, and stalled
/// if at least this share of its fights time out.
pub(super) const NEGLIGIBLE: f64 = 0.01;

pub(crate) struct Brief {
    pub win_rate: Interval,
    pub draw_rate: f64,
    pub stall_rate: f64,
    pub had_no_damage: bool,
    pub survives_death: bool,
    pub noun: &'static str,
    /// It has a value for each special metric.
    pub special: Vec<Option<f64>>,
    pub survivors: Option<f64>,
    /// This is the member of a party of heroes who survives least, and how often.
    pub frailest: Option<(String, f64)>,
    /// This is the stage of several that ends most attempts, and its share of those that end early.
    pub deadliest: Option<(String, f64)>,
}

impl Brief {
    pub fn new(summary: &MatchupSummary, special: Vec<Option<f64>>) -> Self {
        let is_party = summary.names.members[0] > 1;
        let heroes = summary.members.iter().filter(|it| is_party && it.side == Side::Hero);
        let rates = heroes.filter_map(|member| Some((&member.name, member.survival_rate?)));
        let frailest = rates.min_by(|a, b| a.1.total_cmp(&b.1));
        Self {
            win_rate: summary.win_rate,
            draw_rate: summary.draw_rate(),
            stall_rate: summary.stall_rate(),
            had_no_damage: summary.had_no_damage,
            survives_death: summary.survives_death(),
            noun: summary.noun(),
            special,
            survivors: summary.hero_survivors_mean,
            frailest: frailest.map(|(name, rate)| (shown(name), rate)),
            deadliest: summary.attempt.as_deref().and_then(deadliest_stage),
        }
    }
}

fn deadliest_stage(attempt: &AttemptSummary) -> Option<(String, f64)> {
    let endings = attempt.stages.iter().map(|stage| stage.endings(attempt.survives_death));
    let all: u64 = endings.clone().sum();
    let (at, most) = endings.enumerate().rev().max_by_key(|&(_, endings)| endings)?;
    let stage = format!("stage {} ({})", at + 1, shown(&attempt.stages[at].name));
    (attempt.stages.len() > 1 && most > 0).then(|| (stage, most as f64 / all as f64))
}
